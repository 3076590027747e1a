//! The steps that put a command into a queue.

use super::data::Data;
use super::evaluate::blame;
use super::frame::{Entry, Frame};
use super::{fault, Walked, Walker};
use crate::base::sync::lock;
use crate::base::yaml::{Located, ShortOr};
use crate::opencl::names::*;
use crate::opencl::Placement;
use crate::reference::ElementType;
use crate::script::layout::Layout;
use crate::script::names::{error_codes, is_null, Kind};
use crate::script::op::{Argument, Command, Op, Route, Storage};
use crate::script::storage::colour_scalar;
use crate::script::syntax::{
    self, or_main, CommandKeys, Fill, Formula, Free, Launch, Map, MapAccess, Migrate, Side,
    Transfer, Unmap,
};
use crate::script::MAX_ARGUMENTS;
use std::sync::Arc;

/// An origin and a region.
type Window = ([usize; 3], [usize; 3]);

/// A command has to stay inside its memory, unless the driver is to refuse it. Even then it has to
/// where the driver cannot know the size.
fn keep_inside(data: &Data, place: Placement, region: [usize; 3], keys: &CommandKeys) -> Walked {
    let inside = match data.image {
        Some(image) => (0..3).all(|i| place.origin[i].saturating_add(region[i]) <= image.region[i]),
        None => place.end(region) <= data.part_len() * data.layout.size,
    };
    if inside || (data.storage.is_object() && !keys.error.is_empty()) {
        return Ok(());
    }
    Err(fault(format!("the command goes past the end of `{}`", data.name)))
}

/// OpenCL refuses a command with nothing to do. A marker keeps its place among the events.
fn unless_empty(command: Command, sizes: &[usize], keys: &CommandKeys) -> Command {
    if sizes.contains(&0) && keys.error.is_empty() {
        return Command::Marker;
    }
    command
}

impl<'s> Walker<'s> {
    pub(super) fn enqueue(&self, frame: &Frame, keys: CommandKeys, command: Command) -> Walked {
        self.enqueue_after(frame, Vec::new(), keys, command)
    }

    /// `ops` come first, and share the command's expected error.
    fn enqueue_after(
        &self,
        frame: &Frame,
        mut ops: Vec<Op>,
        keys: CommandKeys,
        command: Command,
    ) -> Walked {
        let queue = frame.object(Kind::Queue, or_main(keys.queue))?;
        let after = frame.objects(Kind::Event, keys.after)?;
        let event = keys.event.map(|name| self.new_id(name));
        ops.push(Op::Enqueue {
            queue,
            after,
            event: event.clone(),
            blocking: keys.blocking,
            command,
        });
        self.backend.perform(frame.site(), &ops, &error_codes(keys.error)?)?;
        event.map_or(Ok(()), |event| self.keep(frame, Kind::Event, event))
    }

    fn argument_list(
        &self,
        frame: &Frame<'_, 's>,
        written: &[Located<ShortOr<syntax::Argument>>],
    ) -> Walked<Vec<Argument>> {
        let mut arguments = Vec::new();
        for (index, argument) in written.iter().enumerate() {
            match &argument.value {
                ShortOr::Short(name) => arguments.extend(self.named_arguments(frame, name)?),
                ShortOr::Full(it) => arguments.extend(self.arguments(frame, it, index)?),
            }
            if arguments.len() > MAX_ARGUMENTS {
                return Err(fault(format!("a launch has at most {MAX_ARGUMENTS} arguments")));
            }
        }
        Ok(arguments)
    }

    pub(super) fn launch(&self, frame: &Frame<'_, 's>, step: &Launch) -> Walked {
        let arguments = self.argument_list(frame, &step.args)?;
        let original_arguments = self.argument_list(frame, &step.original_args)?;
        let given =
            |sizes: &[Formula]| (!sizes.is_empty()).then(|| self.sizes(frame, sizes)).transpose();
        let (global, local, offset) =
            (self.sizes(frame, &*step.global)?, given(&step.local)?, given(&step.offset)?);
        let mut ops = Vec::new();
        let kernel = if step.error.is_empty() {
            self.kernel(frame, &step.launch)?
        } else {
            // A new kernel has no arguments left from an earlier launch, and making it may fail.
            let (program, name) = self.program_of(frame, &step.launch)?;
            let id = self.new_id(name);
            ops.push(Op::Kernel { id: id.clone(), program, name });
            id
        };
        let command = Command::Launch {
            kernel,
            arguments,
            original_arguments,
            offset,
            global: global.clone(),
            local,
            is_watched: !step.no_event && step.error.is_empty(),
        };
        let command = unless_empty(command, &global, &step.keys());
        let Some(lines) = &step.prints else {
            return self.enqueue_after(frame, ops, step.keys(), command);
        };
        // A driver may print as late as the end of the queue, for earlier launches too.
        self.finish_queues(frame)?;
        self.perform(frame, Op::Listen)?;
        self.enqueue_after(frame, ops, step.keys(), command)?;
        self.finish_queues(frame)?;
        self.perform(frame, Op::Printed(lines))
    }

    fn named_arguments(&self, frame: &Frame<'_, 's>, name: &str) -> Walked<Vec<Argument>> {
        if is_null(name) {
            return Ok(vec![Argument::Null]);
        } else if let Ok(sampler) = frame.object(Kind::Sampler, name) {
            return Ok(vec![Argument::Object(sampler)]);
        }
        let data = self.data(frame, name)?;
        let argument = |id| match data.storage.is_svm() {
            true => Argument::Svm { memory: id, offset: 0 },
            false => Argument::Object(id),
        };
        Ok(data.parts.iter().cloned().map(argument).collect())
    }

    fn arguments(
        &self,
        frame: &Frame<'_, 's>,
        it: &syntax::Argument,
        index: usize,
    ) -> Walked<Vec<Argument>> {
        if let Some(name) = &it.local {
            let len = self.size_or(frame, it.len.as_ref(), 1)?;
            return Ok(vec![Argument::Local(len.saturating_mul(self.layouts.get(name)?.size))]);
        } else if let Some(name) = &it.svm {
            let data = self.data(frame, name)?;
            let offset =
                self.selection(frame, &data, &it.offset, &None)?.0.start * data.layout.size;
            return Ok(vec![Argument::Svm { memory: data.id()?, offset }]);
        } else if let Some(name) = &it.address {
            let buffer = self.data(frame, name)?.id()?;
            return Ok(vec![Argument::Address { buffer, as_number: it.element.is_some() }]);
        }
        let layout = self.layouts.get(&it.element.clone().unwrap_or_default())?;
        let bytes = match (&it.values, layout.plain()) {
            (Some(values), Some(element)) => {
                self.evaluate(frame, values)?.to_bytes(element).map_err(blame(values))?
            }
            _ => self.encode(
                frame,
                (&layout, &[]),
                (&it.value, &it.fields),
                &format!("argument {index}"),
            )?,
        };
        let values = bytes.chunks(layout.size).take(MAX_ARGUMENTS + 1);
        Ok(values.map(|value| Argument::Bytes(value.to_vec())).collect())
    }

    fn place(&self, frame: &Frame<'_, 's>, side: &Side, data: &Data) -> Walked<Placement> {
        let unit = if data.image.is_some() { 1 } else { data.layout.size };
        let [x, y, z] = self.triple(frame, side.offset, [0; 3])?;
        let [row_pitch, slice_pitch, _] =
            self.triple(frame, side.pitch, [0; 3])?.map(|it| it.saturating_mul(unit));
        Ok(Placement { origin: [x.saturating_mul(unit), y, z], row_pitch, slice_pitch })
    }

    /// The region that is given, or else all of `data` from `origin`.
    fn region(
        &self,
        frame: &Frame<'_, 's>,
        data: &Data,
        origin: [usize; 3],
        count: &Option<Formula>,
        region: &[Formula],
    ) -> Walked<[usize; 3]> {
        match data.image {
            Some(image) if region.is_empty() => {
                Ok([0, 1, 2].map(|i| image.region[i].saturating_sub(origin[i])))
            }
            Some(_) => self.triple(frame, region, [1; 3]),
            None => {
                let rest = data.part_len().saturating_sub(origin[0] / data.layout.size);
                let [width, rows, slices] =
                    self.triple(frame, region, [self.size_or(frame, count.as_ref(), rest)?, 1, 1])?;
                Ok([width.saturating_mul(data.layout.size), rows, slices])
            }
        }
    }

    pub(super) fn transfer(
        &self,
        frame: &Frame<'_, 's>,
        step: Transfer,
        keys: CommandKeys,
    ) -> Walked {
        let (source, backend) =
            (self.data(frame, step.from.name)?, self.data(frame, step.to.name)?);
        let route =
            Route::between(source.storage, backend.storage, !step.region.is_empty(), step.peer);
        let route = route.ok_or_else(|| fault("OpenCL has no such copy"))?;
        let (from, to) =
            (self.place(frame, &step.from, &source)?, self.place(frame, &step.to, &backend)?);
        // An image has the say in what the region is measured in.
        let (measure, origin) = match source.image.is_none() && backend.image.is_some() {
            true => (&backend, to.origin),
            false => (&source, from.origin),
        };
        let region = self.region(frame, measure, origin, step.count, step.region)?;
        for (data, place) in [(&source, from), (&backend, to)] {
            let image = measure.image.filter(|_| data.image.is_none());
            keep_inside(data, place, image.map_or(region, |image| image.in_bytes(region)), &keys)?;
        }
        let command = Command::Transfer {
            route,
            from: (source.id()?, from),
            to: (backend.id()?, to),
            region,
        };
        let command = unless_empty(command, &region, &keys);
        self.enqueue(frame, keys, command)
    }

    fn window(
        &self,
        frame: &Frame<'_, 's>,
        data: &Data,
        side: Side,
        (count, region): (&Option<Formula>, &[Formula]),
        keys: &CommandKeys,
    ) -> Walked<Window> {
        let place = self.place(frame, &side, data)?;
        let region = self.region(frame, data, place.origin, count, region)?;
        keep_inside(data, place, region, keys)?;
        Ok((place.origin, region))
    }

    pub(super) fn fill(&self, frame: &Frame<'_, 's>, step: &Fill) -> Walked {
        let data = self.data(frame, &step.fill)?;
        let side = Side { name: &step.fill, offset: &step.offset, pitch: &[] };
        let (origin, region) =
            self.window(frame, &data, side, (&step.count, &step.region), &step.keys())?;
        let layout = match (data.image, &step.element) {
            (Some(image), _) => {
                let scalar = colour_scalar(image.channel_type);
                Arc::new(Layout::of(ElementType { scalar, lanes: 4, complex: false }))
            }
            (None, Some(name)) => self.layouts.get(name)?,
            (None, None) => data.layout.clone(),
        };
        let pattern = self.encode(frame, (&layout, &[]), (&step.value, &step.fields), "pattern")?;
        let command =
            Command::Fill { memory: data.id()?, storage: data.storage, pattern, origin, region };
        self.enqueue(frame, step.keys(), unless_empty(command, &region, &step.keys()))
    }

    pub(super) fn map(&self, frame: &Frame<'_, 's>, step: &Map) -> Walked {
        let data = self.data(frame, &step.map)?;
        let side = Side { name: &step.map, offset: &step.offset, pitch: &[] };
        let (origin, region) =
            self.window(frame, &data, side, (&step.count, &step.region), &step.keys())?;
        let flags = match step.access {
            Some(MapAccess::Read) => CL_MAP_READ,
            Some(MapAccess::Write) => CL_MAP_WRITE,
            Some(MapAccess::ReadWrite) | None => CL_MAP_READ | CL_MAP_WRITE,
            Some(MapAccess::Invalidate) => CL_MAP_WRITE_INVALIDATE_REGION,
        };
        let (view, storage) = (self.new_id(&step.view), data.storage);
        let command =
            Command::Map { view: view.clone(), memory: data.id()?, storage, flags, origin, region };
        self.enqueue(frame, step.keys(), command)?;
        if !step.error.is_empty() {
            return Ok(());
        }
        self.own(frame, &view);
        let range = origin[0]..origin[0] + region[0];
        let (shape, initial) = match data.image {
            Some(_) => (region[..data.shape.len()].iter().rev().copied().collect(), None),
            None if region[0] == data.part_len() * data.layout.size => {
                (data.shape.clone(), data.initial_part(&range))
            }
            None => (vec![region[0] / data.layout.size], data.initial_part(&range)),
        };
        let view = Data {
            name: step.view.value.clone(),
            layout: data.layout.clone(),
            shape,
            storage: Storage::View,
            parts: vec![view],
            image: None,
            initial,
            is_filled: data.is_filled,
            lends: true,
            home: data.made()?.clone().into(),
            decoded: Default::default(),
            parent: Some((data, range)),
        };
        frame.bind(Kind::Value, &step.view, Entry::Data(Arc::new(view)));
        Ok(())
    }

    pub(super) fn unmap(&self, frame: &Frame<'_, 's>, step: &Unmap) -> Walked {
        let data = self.data(frame, &step.unmap)?;
        let (parent, _) =
            data.parent.as_ref().ok_or_else(|| fault("only a view can be unmapped"))?;
        let command =
            Command::Unmap { view: data.id()?, memory: parent.id()?, storage: parent.storage };
        self.enqueue_last_use(frame, step.keys(), command, &data)
    }

    pub(super) fn free(&self, frame: &Frame<'_, 's>, step: &Free) -> Walked {
        let data = self.data(frame, &step.free)?;
        self.enqueue_last_use(frame, step.keys(), Command::Free(data.id()?), &data)
    }

    /// Enqueues a command that is the end of `data`, unless it fails.
    fn enqueue_last_use(
        &self,
        frame: &Frame,
        keys: CommandKeys,
        command: Command,
        data: &Data,
    ) -> Walked {
        if keys.error.is_empty() {
            lock(&self.references).remove(&data.id()?.number);
        }
        self.enqueue(frame, keys, command)
    }

    pub(super) fn migrate(&self, frame: &Frame<'_, 's>, step: &Migrate) -> Walked {
        let objects =
            step.migrate.iter().map(|name| self.data(frame, name)?.id()).collect::<Walked<_>>()?;
        let flags = if step.to_host { CL_MIGRATE_MEM_OBJECT_HOST } else { 0 };
        self.enqueue(frame, step.keys(), Command::Migrate { objects, flags })
    }
}
