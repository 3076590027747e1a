//! A step for each action.

use super::values::Value;
use super::{flow, one_or_many, program_name, queue_name, Sight, Writer};
use crate::capture::trace::{Argument, Launch, MemoryKind, Window, Work};
use crate::opencl::names::*;
use crate::reference::Scalar;
use crate::script::colour_scalar;

fn event_name(action: usize) -> String {
    format!("e{}", action + 1)
}

fn view_name(map: usize) -> String {
    format!("view{}", map + 1)
}

impl<'a> Writer<'a> {
    fn step(&mut self, action: usize, keys: &[String]) {
        self.case.actions.push(action);
        self.steps.push(match keys {
            [only] => format!("- {only}"),
            _ => format!("- {}", flow(keys)),
        });
    }

    fn queue(&mut self, action: usize) -> String {
        let queue = self.trace.actions[action].queue;
        self.queues.insert(queue);
        queue_name(queue)
    }

    /// A step that goes into a queue, with the keys that all of those have.
    fn command(&mut self, place: usize, mut keys: Vec<String>) {
        let (action, queue) = (&self.trace.actions[place], self.queue(place));
        if action.queue > 0 && !matches!(action.work, Work::Marker | Work::Barrier) {
            keys.push(format!("queue: {queue}"));
        }
        if !action.after.is_empty() {
            let events = action.after.iter().copied().map(event_name);
            keys.push(format!("after: {}", one_or_many(events)));
        }
        keys.extend(self.awaited.contains(&place).then(|| format!("event: {}", event_name(place))));
        let may_block = match &action.work {
            Work::Copy(from, _) => self.is_shared(from.memory),
            work => matches!(work, Work::Write(..) | Work::Read(_) | Work::Map(..)),
        };
        keys.extend((may_block && !action.blocking).then(|| "blocking: false".into()));
        self.step(place, &keys);
    }

    fn is_shared(&self, memory: usize) -> bool {
        matches!(self.trace.memories[memory].kind, MemoryKind::Shared { .. })
    }

    fn scalar(&self, memory: usize) -> Scalar {
        self.trace.memories[memory].scalar()
    }

    /// Its name, which is then declared.
    fn memory(&mut self, memory: usize) -> String {
        if let MemoryKind::Part { parent, .. } = self.trace.memories[memory].kind {
            self.memory(parent);
        }
        self.memories.insert(memory);
        self.trace.name_of(memory)
    }

    /// An image is measured in pixels already.
    pub(super) fn elements(&self, memory: usize, bytes: u64) -> u64 {
        let it = &self.trace.memories[memory];
        bytes / it.image().map_or(it.scalar().size() as u64, |_| 1)
    }

    fn bytes_in(&self, window: &Window) -> u64 {
        let pixel = self.trace.memories[window.memory].image().map_or(1, |it| it.pixel.size());
        window.size.iter().fold(pixel as u64, |all, size| all.saturating_mul(*size))
    }

    /// The first of them counts bytes, and the others rows and slices.
    fn sizes(&self, memory: usize, numbers: &[u64]) -> String {
        let first = numbers.first().map(|bytes| self.elements(memory, *bytes));
        one_or_many(first.into_iter().chain(numbers.iter().skip(1).copied()))
    }

    /// Where a window starts. `side` is `from-`, `to-` or empty.
    fn place(&self, window: &Window, side: &str) -> Vec<String> {
        let Window { memory, origin, pitch, .. } = window;
        let is_given = |numbers: &[u64]| numbers.iter().any(|number| *number > 0);
        let offset =
            is_given(origin).then(|| format!("{side}offset: {}", self.sizes(*memory, origin)));
        let pitches = one_or_many(pitch.iter().map(|bytes| self.elements(*memory, *bytes)));
        offset
            .into_iter()
            .chain(is_given(pitch).then(|| format!("{side}pitch: {pitches}")))
            .collect()
    }

    fn extent(&self, window: &Window) -> Option<String> {
        let Window { memory, size, .. } = window;
        let key = if size.len() == 1 { "count" } else { "region" };
        let is_whole = *size == self.trace.whole(*memory).size;
        (!is_whole).then(|| format!("{key}: {}", self.sizes(*memory, size)))
    }

    /// `first`, and then the keys that select a window.
    fn within(&self, first: &[String], window: &Window, side: &str) -> Vec<String> {
        first.iter().cloned().chain(self.place(window, side)).chain(self.extent(window)).collect()
    }

    pub(super) fn action(&mut self, place: usize) {
        let action = &self.trace.actions[place];
        let mut alone = |text: String| self.step(place, &[text]);
        match &action.work {
            Work::Build(program) => alone(format!("build: {}", program_name(*program))),
            Work::Kernel(program, name) => {
                alone(format!("retain: kernel.{}.{name}", program_name(*program)))
            }
            Work::UserEvent => alone(format!("user-event: {}", event_name(place))),
            Work::Signal(event) => alone(format!("signal: {}", event_name(*event))),
            Work::Wait => alone(format!(
                "wait: {}",
                one_or_many(action.after.iter().copied().map(event_name))
            )),
            Work::Flush | Work::Finish => {
                let key = if matches!(action.work, Work::Flush) { "flush" } else { "finish" };
                let queue = self.queue(place);
                self.step(place, &[format!("{key}: {queue}")]);
            }
            // Declaring it makes the call, and a case needs a step.
            Work::Allocate(memory) => {
                self.memory(*memory);
                self.step(place, &["finish: main".into()]);
            }
            Work::Marker | Work::Barrier => {
                let key = if matches!(action.work, Work::Marker) { "marker" } else { "barrier" };
                self.command(place, vec![format!("{key}: {}", queue_name(action.queue))]);
            }
            Work::Launch(launch) => self.launch(place, launch),
            Work::Write(bytes, to) => self.write(place, bytes, to),
            Work::Read(from) => self.read(place, from, false),
            Work::Copy(from, to) => self.copy(place, from, to),
            Work::Fill(pattern, to) => self.fill(place, pattern, to),
            Work::Map(window, flags) => self.map(place, window, *flags),
            Work::Unmap(map, left) => self.unmap(place, *map, *left),
            Work::Migrate(memories, flags) => {
                let names = one_or_many(memories.iter().map(|memory| self.memory(*memory)));
                let to_host =
                    (flags & CL_MIGRATE_MEM_OBJECT_HOST != 0).then(|| "to-host: true".into());
                self.command(
                    place,
                    [format!("migrate: {names}")].into_iter().chain(to_host).collect(),
                );
            }
        }
        for &memory in &action.probes {
            self.read(place, &self.trace.whole(memory), true);
        }
    }

    fn launch(&mut self, place: usize, launch: &Launch) {
        let Launch { program, kernel, arguments, global, local, offset, .. } = launch;
        let arguments = Vec::from_iter(arguments.iter().map(|argument| self.argument(argument)));
        let mut keys = vec![format!("launch: {}.{kernel}", program_name(*program))];
        keys.extend((!arguments.is_empty()).then(|| format!("args: [{}]", arguments.join(", "))));
        keys.push(format!("global: {}", one_or_many(global)));
        keys.extend((!local.is_empty()).then(|| format!("local: {}", one_or_many(local))));
        let is_moved = offset.iter().any(|number| *number > 0);
        keys.extend(is_moved.then(|| format!("offset: {}", one_or_many(offset))));
        self.command(place, keys);
    }

    fn argument(&mut self, argument: &Argument) -> String {
        match *argument {
            Argument::Memory(memory, 0) => self.memory(memory),
            Argument::Memory(memory, offset) => {
                format!(
                    "{{svm: {}, offset: {}}}",
                    self.memory(memory),
                    self.elements(memory, offset)
                )
            }
            Argument::Sampler(sampler) => {
                self.samplers.insert(sampler);
                format!("sampler{}", sampler + 1)
            }
            Argument::Null => "null".into(),
            Argument::Local(size, scalar) => {
                let scalar =
                    scalar.filter(|it| size % it.size() as u64 == 0).unwrap_or(Scalar::UChar);
                format!("{{local: {scalar}, len: {}}}", size / scalar.size() as u64)
            }
            Argument::Value(bytes, declared) => {
                let value = Value::new(bytes, declared);
                let keys = value.as_vector().unwrap_or_else(|| {
                    let Value { scalar, count, expression } = &value;
                    let name = format!("{scalar}_x{count}");
                    self.structs.insert(name.clone(), format!("{{v: \"{scalar}[{count}]\"}}"));
                    format!("type: {name}, fields: {{v: {expression}}}")
                });
                format!("{{{keys}}}")
            }
        }
    }

    fn write(&mut self, place: usize, bytes: &'a [u8], to: &Window) {
        let from = self.host("data", self.scalar(to.memory), bytes.len() as u64, Some(bytes));
        let name = self.memory(to.memory);
        let mut keys = match self.is_shared(to.memory) {
            true => vec![format!("copy: {from}"), format!("to: {name}")],
            false => vec![format!("write: {name}"), format!("from: {from}")],
        };
        keys.extend(self.place(to, "to-"));
        keys.extend(self.extent(to).filter(|_| to.size.len() > 1));
        self.command(place, keys);
    }

    fn copy(&mut self, place: usize, from: &Window, to: &Window) {
        let names = [
            format!("copy: {}", self.memory(from.memory)),
            format!("to: {}", self.memory(to.memory)),
        ];
        let is_image = |window: &Window| self.trace.memories[window.memory].image().is_some();
        let measure = if is_image(to) && !is_image(from) { to } else { from };
        let places = [self.place(from, "from-"), self.place(to, "to-")].concat();
        self.command(place, names.into_iter().chain(places).chain(self.extent(measure)).collect());
    }

    fn fill(&mut self, place: usize, pattern: &[u8], to: &Window) {
        let it = &self.trace.memories[to.memory];
        let value = match it.image() {
            Some(image) => {
                let channel = constant(&format!("CL_{}", image.channel)).unwrap_or_default();
                let colour = Value::new(pattern, Some(colour_scalar(channel as u32)));
                format!("value: {}", colour.expression)
            }
            None => {
                let fitting = it.known_scalar().filter(|it| pattern.len() <= 16 * it.size());
                Value::new(pattern, fitting).as_vector().unwrap_or_default()
            }
        };
        let first = [format!("fill: {}", self.memory(to.memory)), value];
        self.command(place, self.within(&first, to, ""));
    }

    /// The keys of a check of `subject`, if values are expected there.
    fn check(&mut self, subject: &str, sight: Sight) -> Option<Vec<String>> {
        let (bytes, scalar) = (self.expected.get(&sight)?, self.scalar(sight.1));
        let expected = self.expression("expected", scalar, bytes);
        let mut keys = vec![format!("check: {subject}"), format!("equals: {expected}")];
        let bounds = self.tolerance.bounds(scalar, bytes);
        keys.extend(bounds.map(|(rel, abs)| format!("rel: {rel:e}, abs: {abs:e}")));
        Some(keys)
    }

    /// A check reads by itself, so it takes the place of a plain read.
    fn read(&mut self, place: usize, from: &Window, is_probe: bool) {
        let (action, sight) = (&self.trace.actions[place], (place, from.memory));
        let name = self.memory(from.memory);
        let is_image = self.trace.memories[from.memory].image().is_some();
        let is_plain = from.size.len() == 1 && !is_image && !action.is_gated;
        if is_probe || is_plain && !self.awaited.contains(&place) {
            if let Some(check) = self.check(&name, sight) {
                return self.step(place, &self.within(&check, from, ""));
            }
        }
        let to = self.host("seen", self.scalar(from.memory), self.bytes_in(from), None);
        let verb = if self.is_shared(from.memory) { "copy" } else { "read" };
        let keys = self.within(&[format!("{verb}: {name}"), format!("to: {to}")], from, "from-");
        if is_probe {
            self.step(place, &[format!("finish: {}", queue_name(action.queue))]);
            self.step(place, &keys);
        } else {
            self.command(place, keys);
        }
        if is_probe || action.blocking {
            self.look(&to, sight);
        }
    }

    /// Comes after a step that has shown memory to the host.
    fn look(&mut self, subject: &str, sight: Sight) {
        self.case.sights.push(sight);
        if let Some(check) = self.check(subject, sight) {
            self.step(sight.0, &check);
        }
    }

    fn map(&mut self, place: usize, window: &Window, flags: u64) {
        let access = match flags {
            CL_MAP_READ => "read",
            CL_MAP_WRITE => "write",
            CL_MAP_WRITE_INVALIDATE_REGION => "invalidate",
            _ => "read-write",
        };
        let name = self.memory(window.memory);
        let first = [format!("map: {name}"), format!("as: {}, access: {access}", view_name(place))];
        self.command(place, self.within(&first, window, ""));
        if access.starts_with("read") && self.trace.actions[place].blocking {
            self.look(&view_name(place), (place, window.memory));
        }
    }

    fn unmap(&mut self, place: usize, map: usize, left: Option<&'a [u8]>) {
        if let (Work::Map(window, _), Some(bytes)) = (&self.trace.actions[map].work, left) {
            let value = self.expression("data", self.scalar(window.memory), bytes);
            self.step(place, &[format!("store: {}", view_name(map)), format!("value: {value}")]);
        }
        self.command(place, vec![format!("unmap: {}", view_name(map))]);
    }
}
