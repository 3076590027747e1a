//! Commands and events. It follows which commands are known to have ended, so as to leave out the
//! waits that wait for nothing.

use super::reader::{gap, unknown, Object, Reader, Replayable};
use super::{MemoryKind, Window, Work};
use crate::capture::log::{Answer, Call};
use crate::opencl::names::CL_MAP_READ;

impl<'r> Reader<'r> {
    pub(super) fn command(&mut self, call: &Call<'r>) -> Replayable {
        if call.kind == "unsupported" {
            return gap("no step makes that call");
        }
        let &Object::Queue(queue) = self.object(call.number_of("queue"))? else { return unknown() };
        let is_ordered = !self.trace.queues[queue].out_of_order;
        let mut after = self.awaited(call)?;
        after.retain(|&other| !is_ordered || self.unfinished[queue].binary_search(&other).is_err());
        let work = self.work(call)?;
        let is_needless = call.answer == Answer::Success
            && after.is_empty()
            && match &work {
                Work::Flush | Work::Finish | Work::Marker => self.unfinished[queue].is_empty(),
                Work::Barrier => is_ordered && self.unfinished[queue].is_empty(),
                Work::Write(bytes, to) => self.start_with(bytes, to),
                _ => false,
            };
        let place = (!is_needless).then_some(self.trace.actions.len());
        self.objects.extend(call.numbers("event").into_iter().map(|it| (it, Object::Event(place))));
        let Some(place) = place else { return Ok(()) };

        self.note_use(&work);
        let has_waited = call.number_of("blocking") != 0;
        match &work {
            Work::Finish => self.finish(self.unfinished[queue].clone()),
            Work::Flush => {}
            _ => self.unfinished[queue].push(place),
        }
        if let (Work::Read(_), &[start, length]) = (&work, &call.numbers("host")[..]) {
            self.arrivals.push((place, start..start.saturating_add(length)));
        }
        let shows_memory = matches!(work, Work::Read(_) | Work::Map(..));
        let action = self.add(work);
        (action.queue, action.after, action.seen) = (queue, after, call.bytes("seen"));
        // Only once a read has ended can it be compared.
        action.blocking = has_waited || shows_memory && !action.is_gated;
        if shows_memory && has_waited {
            self.finish(vec![place]);
        }
        Ok(())
    }

    fn work(&mut self, call: &Call<'r>) -> Replayable<Work<'r>> {
        let (from, to) = (self.window(call, "from")?, self.window(call, "to")?);
        Ok(match (call.kind, from, to, call.bytes("data")) {
            ("launch", ..) => Work::Launch(self.launch(call)?),
            ("transfer", Some(from), Some(to), _) => Work::Copy(from, to),
            ("transfer", Some(from), None, _) => Work::Read(from),
            ("transfer", None, Some(_), _) if self.is_yet_to_arrive(call) => {
                return gap("it writes what an unfinished read is to bring");
            }
            ("transfer", None, Some(to), Some(bytes)) => Work::Write(bytes, to),
            ("fill", _, Some(to), Some(pattern)) => Work::Fill(pattern, to),
            ("map", Some(from), ..) => {
                self.maps.insert(call.number, self.trace.actions.len());
                Work::Map(from, call.number_of("flags"))
            }
            ("unmap", .., left) => {
                let Some(map) = self.maps.remove(&call.number_of("map")) else { return unknown() };
                Work::Unmap(map, left.filter(|left| self.host_wrote(map, left)))
            }
            ("migrate", ..) => {
                let all = call.numbers("of").into_iter().map(|handle| self.memory_of(handle));
                Work::Migrate(all.collect::<Replayable<_>>()?, call.number_of("flags"))
            }
            ("marker", ..) => Work::Marker,
            ("barrier", ..) => Work::Barrier,
            ("flush", ..) => Work::Flush,
            ("finish", ..) => Work::Finish,
            _ => return gap("it is not given memory that OpenCL allocated, or data"),
        })
    }

    /// Makes a write the initial contents of its buffer, where it is the first use and of all of it.
    fn start_with(&mut self, bytes: &'r [u8], to: &Window) -> bool {
        let it = &mut self.trace.memories[to.memory];
        let is_start = matches!(it.kind, MemoryKind::Buffer)
            && to.size == [it.size]
            && !self.used.contains(&to.memory);
        if is_start {
            it.initial = Some(bytes);
        }
        is_start
    }

    fn note_use(&mut self, work: &Work) {
        let memories = match work {
            Work::Launch(launch) => launch.memories().collect(),
            Work::Copy(from, to) => vec![from.memory, to.memory],
            Work::Write(_, it) | Work::Read(it) | Work::Fill(_, it) | Work::Map(it, _) => {
                vec![it.memory]
            }
            _ => Vec::new(),
        };
        self.used.extend(memories.into_iter().map(|memory| self.trace.root(memory)));
    }

    /// To store a view that the host only read would hide another driver's results. But the first
    /// use of memory is a write, even of the bytes that happened to be there.
    fn host_wrote(&self, map: usize, left: &[u8]) -> bool {
        let Work::Map(window, flags) = &self.trace.actions[map].work else { return true };
        let root = self.trace.root(window.memory);
        let is_root = |memory: usize| self.trace.root(memory) == root;
        let has_values = self.trace.memories[root].initial.is_some()
            || self.trace.actions[..map].iter().any(|action| match &action.work {
                Work::Launch(launch) => launch.outputs.iter().copied().any(is_root),
                Work::Write(_, to) | Work::Copy(_, to) | Work::Fill(_, to) => is_root(to.memory),
                _ => false,
            });
        flags & CL_MAP_READ == 0 || !has_values || self.trace.actions[map].seen != Some(left)
    }

    fn is_yet_to_arrive(&self, call: &Call) -> bool {
        let &[start, length] = &call.numbers("host")[..] else { return false };
        self.arrivals
            .iter()
            .any(|(_, it)| it.start < start.saturating_add(length) && start < it.end)
    }

    fn is_unfinished(&self, action: usize) -> bool {
        let queue = self.unfinished.get(self.trace.actions[action].queue);
        self.open_user_events.contains(&action)
            || queue.is_some_and(|it| it.binary_search(&action).is_ok())
    }

    fn awaited(&self, call: &Call) -> Replayable<Vec<usize>> {
        let mut actions = Vec::new();
        for handle in call.numbers("after") {
            let Object::Event(action) = self.object(handle)? else { return unknown() };
            actions.extend(action.filter(|&it| self.is_unfinished(it) && !actions.contains(&it)));
        }
        Ok(actions)
    }

    /// Takes note that these have ended, and with them all that they came after.
    fn finish(&mut self, mut ended: Vec<usize>) {
        while let Some(action) = ended.pop() {
            let queue = self.trace.actions[action].queue;
            let Some(waiting) = self.unfinished.get_mut(queue) else { continue };
            let Ok(place) = waiting.binary_search(&action) else { continue };
            let first = if self.trace.queues[queue].out_of_order { place } else { 0 };
            for gone in waiting.drain(first..=place) {
                ended.extend(&self.trace.actions[gone].after);
                self.arrivals.retain(|(read, _)| *read != gone);
            }
        }
    }

    pub(super) fn wait(&mut self, call: &Call) -> Replayable {
        let after = self.awaited(call)?;
        if !after.is_empty() {
            self.add(Work::Wait).after.clone_from(&after);
            self.finish(after);
        }
        Ok(())
    }

    pub(super) fn user_event(&mut self, call: &Call) -> Replayable {
        let place = self.trace.actions.len();
        self.objects.insert(call.number_of("made"), Object::Event(Some(place)));
        self.add(Work::UserEvent);
        self.open_user_events.insert(place);
        Ok(())
    }

    pub(super) fn signal(&mut self, call: &Call) -> Replayable {
        let &Object::Event(Some(event)) = self.object(call.number_of("of"))? else {
            return unknown();
        };
        if call.number_of("failure") != 0 {
            return gap("what a failed user event does to the commands is up to each driver");
        }
        self.add(Work::Signal(event));
        self.open_user_events.remove(&event);
        Ok(())
    }
}
