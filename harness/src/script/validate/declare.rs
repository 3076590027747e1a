//! Checks what a block declares.

use super::{ensure, identifier, Checked, Data, Reach, Symbol, Validator};
use crate::base::yaml::{unknown, Error};
use crate::opencl::names::{CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR};
use crate::opencl::version_number;
use crate::record::DeviceInfo;
use crate::script::names::{error_codes, Kind};
use crate::script::needs::{device_value, evaluate};
use crate::script::storage::Storage;
use crate::script::syntax::{
    Block, Buffer, Formula, ImageKind, MemoryKind, Program, Requires, Step, Word,
};

pub fn requires(requires: &Requires) -> Checked {
    for version in requires.opencl.iter().chain(&requires.opencl_c) {
        if version.len() != 3 || version_number(version).is_none() {
            return Err(
                version.error(format!("`{}` is not a version; write one like 1.2", **version))
            );
        }
    }
    let names = [(&requires.extensions, "cl"), (&requires.features, "__opencl_c_")];
    for (name, start) in names.iter().flat_map(|(all, start)| all.iter().map(move |it| (it, start)))
    {
        if !name.starts_with(start) || identifier(name).is_err() {
            return Err(name.error(format!(
                "`{}` is not one name that starts with `{start}`; write several as a list",
                **name
            )));
        }
    }
    let device = DeviceInfo::default();
    for formula in requires.formulas() {
        let expr = formula.parse()?;
        if let Some(name) = expr.names().iter().find(|name| device_value(name, &device).is_none()) {
            let known = crate::opencl::limit_names().map(|name| format!("device.{name}"));
            return Err(formula.fault(unknown("name in a requirement", name, known)));
        }
        if expr.names().is_empty() {
            evaluate(formula, &device).map_err(|cause| formula.fault(cause))?;
        }
    }
    Ok(())
}

impl<'s> Validator<'s> {
    /// `condition` is the `if` of the loop whose body this is.
    pub(super) fn block(&mut self, block: Block<'s>, condition: Option<&Formula>) -> Checked {
        let outer = self.symbols.len();
        self.objects(block)?;
        self.values(block)?;
        self.formulas(condition)?;
        for (index, step) in block.steps.iter().enumerate() {
            if let Step::Build(it) = &**step {
                let mut earlier = block.steps[..index].iter();
                if !block.programs.contains_key(&*it.build) {
                    let known = block.programs.keys();
                    return Err(it.build.error(unknown("program of this block", &it.build, known)));
                } else if earlier
                    .any(|step| matches!(&**step, Step::Build(b) if *b.build == *it.build))
                {
                    return Err(it.build.error(format!(
                        "`{}` is built already; remove one of its `build` steps",
                        *it.build
                    )));
                }
            }
            self.step(step).map_err(|error| error.or_at(step.line))?;
        }
        self.leave(outer);
        Ok(())
    }

    pub(super) fn variables(&mut self, variables: &[Word], observes: bool) -> Checked {
        let symbol = Symbol { reach: Some(Reach { observes, depth: 0 }), ..Symbol::default() };
        variables.iter().try_for_each(|name| {
            self.define_value(name, symbol.clone()).map_err(|error| error.or_at(name.line))
        })
    }

    /// Forgets all but the first `outer` names. Events and callbacks outlast their block.
    pub(super) fn leave(&mut self, outer: usize) {
        let inner = self.symbols.split_off(outer).into_iter();
        self.symbols
            .extend(inner.filter(|((kind, _), _)| matches!(kind, Kind::Event | Kind::Callback)));
    }

    fn objects(&mut self, block: Block<'s>) -> Checked {
        for name in block.contexts.keys() {
            self.define(Kind::Context, name);
            self.define(Kind::Queue, name);
        }
        for (name, queue) in block.queues {
            self.all_exist(Kind::Context, &queue.context)?;
            let is_context = |name: &str| self.symbol(Kind::Context, name).is_some();
            if is_context(name) && queue.context_name(name, is_context) != name {
                return Err(
                    queue.error(format!("the queue `{name}` belongs to the context `{name}`; rename the queue, or remove its `context`"))
                );
            }
            self.define(Kind::Queue, name);
        }
        for (name, sampler) in block.samplers {
            self.all_exist(Kind::Context, &sampler.context)?;
            self.define(Kind::Sampler, name);
        }
        for (name, program) in block.programs {
            ensure(!name.contains('.'), "the program's name has a `.` in it; choose another")
                .and_then(|()| self.program(program))
                .map_err(|error| error.or_at(program.line))?;
            self.define(Kind::Program, name);
        }
        Ok(())
    }

    fn program(&self, program: &Program) -> Checked {
        let from_source = program.source.is_some();
        let origins = [
            from_source,
            !program.link.is_empty(),
            program.binary_of.is_some(),
            program.il_hex.is_some(),
        ];
        ensure(
            origins.iter().filter(|&&given| given).count() == 1,
            "the program has no origin, or several; give it one of: `source` or files, `link`, `binary-of`, `il`",
        )?;
        let for_source =
            program.compile_only || !program.defines.is_empty() || !program.includes.is_empty();
        ensure(
            from_source || !for_source,
            "`defines`, `includes` and `compile-only` need a source; add one, or remove them",
        )?;
        ensure(
            program.headers.is_empty() || program.compile_only,
            "`headers` needs `compile-only: true`; add that, or use `includes`",
        )?;
        ensure(
            program.first_options.is_none() || (from_source && !program.compile_only),
            "`first-options` needs a source that is built, not only compiled; remove it, or remove `compile-only`",
        )?;
        let build = program.build();
        let mut texts = [&build.source, &build.options].into_iter().chain(&program.first_options);
        ensure(
            !texts.any(|text| text.contains('\0')),
            "the program has a NUL in it; remove it, or save the file as UTF-8",
        )?;
        for name in program.defines.keys() {
            identifier(name.split('(').next().unwrap_or_default())?;
        }
        for name in program.headers.keys().chain(program.includes.keys()) {
            let inside = name.split('/').all(|part| !["", ".", ".."].contains(&part));
            ensure(
                inside && !name.contains('\0'),
                format!("`{name}` is not a plain relative path; write one with no `..`, `.` or leading `/`"),
            )?;
        }
        self.all_exist(Kind::Program, program.link.iter().chain(&program.binary_of))?;
        self.all_exist(Kind::Context, &program.context)?;
        error_codes(&program.error)?;
        program.il_bytes()?;
        program.log_rule().map(drop)
    }

    fn values(&mut self, block: Block<'s>) -> Checked {
        for (name, formula) in block.lets {
            let symbol = Symbol { formulas: vec![formula], ..Symbol::default() };
            self.define_value(name, symbol).map_err(|error| error.or_at(formula.line))?;
        }
        for (name, buffer) in block.buffers {
            let symbol = self.buffer(buffer);
            symbol
                .and_then(|it| self.define_value(name, it))
                .map_err(|it| it.or_at(buffer.line))?;
        }
        let lets = block.lets.iter().map(|(name, formula)| (name, formula.line));
        for (name, line) in lets.chain(block.buffers.iter().map(|(name, it)| (name, it.line))) {
            self.follow(name, &mut Vec::new()).map_err(|error| error.or_at(line))?;
        }
        Ok(())
    }

    fn buffer(&self, buffer: &'s Buffer) -> Result<Symbol<'s>, Error> {
        let storage = buffer.storage();
        let fits = |storage| !matches!(storage, Storage::Image | Storage::View);
        let parent =
            buffer.parent.as_ref().map(|it| self.single(it, "`parent`", fits)).transpose()?;
        let layout = match (&buffer.element, &parent) {
            (Some(element), _) => self.layouts.get(element)?,
            (None, Some(parent)) => parent.layout.clone(),
            (None, None) => {
                return Err(Error::new("the key `type` is missing; add one such as `type: float`"))
            }
        };
        let dimensions = buffer.dimensions().count();
        let filled = buffer.is_filled();
        ensure(
            buffer.hex.is_none() || buffer.fill.is_none() && buffer.fields.is_empty(),
            "a buffer with `file` or `hex` has no `fill` or `fields`; remove one",
        )?;
        ensure(
            buffer.len.is_none() || dimensions == 1,
            "the buffer has both `len` and `shape`; remove one",
        )?;
        ensure(
            dimensions > 0 || parent.is_some(),
            "the key `len` (or `shape`) is missing; add the number of elements",
        )?;
        ensure(
            buffer.offset.is_none() || parent.is_some(),
            "`offset` needs a `parent`; add the buffer that this one lies in",
        )?;
        ensure(
            !filled || buffer.poison.is_none(),
            "the buffer is filled, so `poison` does nothing; remove one of them",
        )?;
        ensure(
            buffer.alignment == 0 || storage.is_svm(),
            "`alignment` is for shared memory; remove it, or add `memory: svm`",
        )?;
        ensure(
            buffer.flags.is_empty() || storage != Storage::Host,
            "host memory has no `flags`; remove them",
        )?;
        if parent.is_some() {
            let plain = buffer.memory.is_none() && storage == Storage::Buffer && !buffer.split;
            ensure(plain, "only a plain buffer can have a `parent`; remove it")?;
            ensure(
                !filled && buffer.poison.is_none(),
                "its contents are those of its `parent`; fill the parent instead",
            )?;
        }
        if buffer.split {
            ensure(
                storage == Storage::Buffer && dimensions > 1,
                "`split` needs a buffer with a `shape`; write `shape` in place of `len`",
            )?;
        }
        let from_host = buffer.flag_bits() & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) != 0;
        let pitched = from_host && buffer.image.is_some_and(|kind| kind != ImageKind::Lines);
        ensure(
            buffer.pitch.len() <= if pitched { dimensions - 1 } else { 0 },
            "`pitch` is for the rows and slices of a 2D or 3D image with a host pointer; remove it here",
        )?;
        if let Some(kind) = buffer.image {
            let wanted = kind.dimensions();
            ensure(buffer.memory.is_none(), "an image cannot have the key `memory`; remove it")?;
            ensure(
                dimensions == wanted,
                format!("the `shape` does not fit this kind of image; give {wanted} sizes"),
            )?;
            buffer.image_layout(&layout, &[])?;
        } else {
            let format = buffer.channel_order.is_some() || buffer.channel_type.is_some();
            ensure(!format, "channels are for an `image`; add that key, or remove `channel-order` and `channel-type`")?;
        }
        Self::contents_fit(&layout, "fill", &buffer.fill, &buffer.fields)?;
        self.all_exist(Kind::Context, &buffer.context)?;
        error_codes(&buffer.error)?;

        let own = buffer.dimensions().chain(&buffer.fill).chain(buffer.fields.values());
        let mut formulas: Vec<_> = own.chain(&buffer.offset).chain(&*buffer.pitch).collect();
        if let Some(parent) = buffer.parent.as_ref().and_then(|it| self.symbol(Kind::Value, it)) {
            formulas.extend(&parent.formulas);
        }
        let addressed = buffer.memory == Some(MemoryKind::Addressed);
        let data = Data { layout, storage, split: buffer.split, addressed };
        Ok(Symbol { data: Some(data), formulas, reach: None })
    }
}
