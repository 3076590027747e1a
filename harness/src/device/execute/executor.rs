//! Takes a script's operations, announces their stages, and turns what goes wrong into an outcome.

use super::launches::Launches;
use super::objects::{Listener, Object, Objects};
use super::{Event, Events};
use crate::base::sync::lock;
use crate::device::ffi;
use crate::opencl::names::{QueryFunction, CL_COMPLETE};
use crate::record::{Accuracy, Outcome, OutcomeKind, Reason, Stage};
use crate::script::op::{
    Backend, Contents, Expected, Id, Job, MemoryCheck, Op, Progress, Question, Site, Stop, Turn,
};
use crate::script::seen::{Sight, SightKey, Value};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// How long a callback that is due may take to come.
const CALLBACK_PATIENCE: Duration = Duration::from_secs(10);

pub enum Trouble {
    /// A call failed. The step may have expected that.
    Call(ffi::Error),
    /// The same, with a fact by name that tells where to look.
    About(ffi::Error, &'static str, String),
    /// A build failed, with this log.
    Build(ffi::Error, String),
    Stop(Stop),
}

pub type Done<T = ()> = Result<T, Trouble>;

impl From<ffi::Error> for Trouble {
    fn from(error: ffi::Error) -> Trouble {
        Trouble::Call(error)
    }
}

impl From<Stop> for Trouble {
    fn from(stop: Stop) -> Trouble {
        Trouble::Stop(stop)
    }
}

impl Trouble {
    /// The driver gave a wrong answer.
    pub fn wrong(message: String) -> Trouble {
        Trouble::Stop(Outcome::fail(Stage::Check, message).into())
    }

    fn in_stage(self, stage: Stage) -> Stop {
        match self {
            Trouble::Call(error) => error.outcome(stage).into(),
            Trouble::About(error, name, fact) => {
                let mut outcome = error.outcome(stage);
                outcome.add_fact(name, fact);
                outcome.into()
            }
            Trouble::Build(error, log) => {
                Outcome { kind: OutcomeKind::BuildError, log, ..error.outcome(Stage::Build) }.into()
            }
            Trouble::Stop(stop) => stop,
        }
    }
}

pub struct Executor<'a> {
    pub(super) first_context: Arc<ffi::Context>,
    pub(super) scratch: &'a Path,
    pub(super) events: Events<'a>,
    pub(super) objects: Objects,
    /// The worst so far for each function and type.
    pub(super) accuracy: Mutex<Vec<Accuracy>>,
    pub(super) listening: Mutex<Option<ffi::DivertedOutput>>,
    pub(super) launches: Launches,
    /// User events that nothing has completed.
    pending: Mutex<Vec<Arc<ffi::Event>>>,
    announced: Mutex<(Stage, String)>,
    has_flushed: AtomicBool,
}

/// After a failed call, later calls may fail for that reason alone.
fn ran_to_its_end(outcome: &Outcome) -> bool {
    outcome.kind != OutcomeKind::Skip
        && outcome.failures().all(|failure| failure.stage == Some(Stage::Check))
}

/// A failure to release one of its objects is a failure of the case.
pub fn unless_a_release_failed(mut outcome: Outcome) -> Outcome {
    if let Some(error) = ffi::take_release_failure().filter(|_| ran_to_its_end(&outcome)) {
        outcome.then(error.outcome(Stage::Teardown));
    }
    outcome
}

impl<'a> Executor<'a> {
    pub fn new(first_context: Arc<ffi::Context>, scratch: &'a Path, events: Events<'a>) -> Self {
        let (objects, accuracy, listening, launches, pending) = Default::default();
        let announced = Mutex::new((Stage::Context, String::new()));
        Executor {
            first_context,
            scratch,
            events,
            objects,
            accuracy,
            listening,
            launches,
            pending,
            announced,
            has_flushed: AtomicBool::new(false),
        }
    }

    /// With no `subject`, an announcement of the same stage stands: a crash while waiting is most
    /// likely that of the last kernel.
    fn announce(&self, stage: Stage, subject: Option<&str>, site: Site) {
        let mut announced = lock(&self.announced);
        if subject.is_none() && announced.0 == stage {
            return;
        }
        let what = site.about(subject);
        if (stage, &what) != (announced.0, &announced.1) {
            (self.events)(Event::Stage(stage, what.clone()));
            *announced = (stage, what);
        }
    }

    /// Lets go whatever waits for a user event that the script will now never complete.
    fn complete_pending(&self) {
        let pending = std::mem::take(&mut *lock(&self.pending));
        for event in pending {
            // If this fails the wait goes on, and that is reported as the hang that it is.
            let _ = event.set_status(CL_COMPLETE);
        }
    }

    /// Waits for what is still queued, and releases everything.
    pub fn tear_down(self, mut outcome: Outcome) -> Outcome {
        let site = Site { line: 0, round: "" };
        lock(&self.accuracy).drain(..).map(Event::Accuracy).for_each(self.events);
        let queues = self.objects.queues();
        if !queues.is_empty() {
            self.announce(Stage::Launch, None, site);
        }
        self.complete_pending();
        let flushed = queues.iter().skip(1).try_for_each(|queue| queue.flush());
        let needs_markers = queues.len() > 1 || self.has_flushed.load(Relaxed);
        let finish = |queue: Arc<ffi::Queue>| {
            // rusticl 22.3's `clFinish` waits only for what has not been flushed.
            if needs_markers {
                queue.blocking().marker().ok();
            }
            queue.finish()
        };
        let finished = queues.into_iter().map(finish).fold(flushed, Result::and);
        let ended = finished.map_err(Trouble::from).and_then(|()| self.launches.judge());
        if let Some(trouble) = ended.err().filter(|_| ran_to_its_end(&outcome)) {
            outcome.then(trouble.in_stage(Stage::Launch).into_outcome(&|site| site));
        }
        self.announce(Stage::Teardown, None, site);
        self.launches.stop_watching();
        self.objects.release_all();
        unless_a_release_failed(outcome)
    }

    fn context(&self, index: usize, sub_device: Option<usize>) -> Done<ffi::Context> {
        let tested = self.first_context.device;
        let others = if index > 0 { tested.platform.devices()? } else { Vec::new() };
        let mut devices =
            std::iter::once(tested).chain(others.into_iter().filter(|it| *it != tested));
        let device = devices
            .nth(index)
            .ok_or_else(|| Trouble::wrong(format!("the platform has lost its device {index}")))?;
        let Some(unit) = sub_device else { return Ok(ffi::Context::new(&device)?) };
        let lack = || Outcome::skip(format!("needs {} sub-devices", (unit + 1).max(2)));
        ffi::Context::on_sub_device(&device, unit)?.ok_or_else(|| Stop::from(lack()).into())
    }

    pub(super) fn with_events<T>(
        &self,
        ids: &[Id],
        work: impl FnOnce(&[&ffi::Event]) -> T,
    ) -> Done<T> {
        let events = ids.iter().map(|id| self.objects.event(id)).collect::<Done<Vec<_>>>()?;
        Ok(work(&events.iter().map(Arc::as_ref).collect::<Vec<_>>()))
    }

    /// An operation that is `meant_to_fail` is left to the driver, however wrong it is.
    fn operate(&self, op: &Op, meant_to_fail: bool) -> Done {
        let objects = &self.objects;
        self.has_flushed.fetch_or(op.flushes(), Relaxed);
        if op.ends_watch(meant_to_fail) {
            self.launches.stop_watching();
        }
        match op {
            Op::Context { id, first: true, .. } => {
                objects.insert(id, Object::Context(self.first_context.clone()))
            }
            Op::Context { id, device, sub_device, .. } => {
                objects.insert(id, self.context(*device, *sub_device)?)
            }
            Op::Queue { id, context, properties } => {
                objects.insert(id, ffi::Queue::new(&*objects.context(context)?, *properties)?)
            }
            Op::Sampler { id, context, normalized, addressing, filter } => objects
                .insert(id, objects.context(context)?.sampler(*normalized, *addressing, *filter)?),
            Op::Program { id, context, recipe, options, log } => {
                self.program(id, &*objects.context(context)?, recipe, options, log)?
            }
            Op::Kernel { id, program, name } => {
                let program = objects.program(program)?;
                let kernel = program.kernel(name).map_err(|error| match error.name() {
                    "CL_INVALID_KERNEL_NAME" => {
                        Trouble::About(error, "its kernels", program.kernel_names())
                    }
                    _ => error.into(),
                });
                objects.insert(id, Mutex::new(kernel?))
            }
            Op::Memory { id, context, allocation } => {
                objects.insert(id, self.allocate(&*objects.context(context)?, allocation)?)
            }
            Op::Store { contents, bytes } => self.store(contents, bytes)?,
            Op::Enqueue { queue, after, event, blocking, command } => {
                let queue = objects.queue(queue)?;
                let watched = command.watched_kernel();
                let wants_event = event.is_some() || watched.is_some();
                let mut call =
                    self.with_events(after, |after| queue.command(after, *blocking, wants_event))?;
                self.enqueue(&mut call, command, meant_to_fail)?;
                if let Some(made) = call.into_event()? {
                    self.keep_event(Arc::new(made), event.as_ref(), watched);
                }
            }
            Op::Flush(queue) => objects.queue(queue)?.flush()?,
            Op::Finish(queue) => objects.queue(queue)?.finish()?,
            Op::Wait(events) => self.with_events(events, ffi::Event::wait_for)??,
            Op::UserEvent { id, context } => {
                objects.insert(id, ffi::Event::user(&*objects.context(context)?)?);
                let event = objects.event(id)?;
                lock(&self.pending).push(event);
            }
            Op::Signal { event, status } => {
                let event = objects.event(event)?;
                event.set_status(*status)?;
                lock(&self.pending).retain(|pending| !Arc::ptr_eq(pending, &event));
            }
            Op::Callback { id, event, status } => {
                let callback = ffi::Callback::on_status(&*objects.event(event)?, *status)?;
                objects.insert(id, Listener { callback, status: *status })
            }
            Op::Destructor { id, memory } => {
                let callback = ffi::Callback::on_destruction(&*objects.memory(memory)?)?;
                objects.insert(id, Listener { callback, status: CL_COMPLETE })
            }
            Op::Called { callback, expected, after } => {
                self.called(callback, *expected, after.as_ref())?
            }
            Op::Sleep(duration) => std::thread::sleep(*duration),
            Op::Listen => self.listen()?,
            Op::Printed(lines) => self.printed(lines)?,
            Op::Ask(question) => drop(self.answer(question)?),
            Op::Retain(id) => objects.retain(id)?,
            Op::Release(id) => objects.get(id).map(|_| objects.release(id))?,
            Op::UnloadCompiler => self.first_context.device.platform.unload_compiler()?,
        }
        if op.waits() && !meant_to_fail {
            self.launches.judge()?;
        }
        Ok(())
    }

    fn called(&self, id: &Id, expected: bool, after: Option<&Id>) -> Done {
        let Listener { callback, status } = &*self.objects.listener(id)?;
        let calls = callback.calls(if expected { CALLBACK_PATIENCE } else { Duration::ZERO });
        let complaint = match (expected, &calls[..]) {
            (false, []) => return Ok(()),
            (false, _) => "ran too early".into(),
            (true, []) => "did not run".into(),
            (true, [call]) if call.object != callback.object => "was given another object".into(),
            // A later state of the event is a smaller number, and may be what a driver reports.
            (true, [call]) if !(CL_COMPLETE..=*status).contains(&call.status) => {
                format!("was given the status {}, not {status}", call.status)
            }
            (true, [call]) => {
                let Some(other) = after else { return Ok(()) };
                let others = self.objects.listener(other)?.callback.calls(Duration::ZERO);
                if others.iter().any(|earlier| earlier.turn < call.turn) {
                    return Ok(());
                }
                format!("did not run after `{}`", other.name)
            }
            (true, _) => format!("ran {} times", calls.len()),
        };
        Err(Trouble::wrong(format!("the callback `{}` {complaint}", id.name)))
    }

    fn look(&self, site: Site, contents: &Contents) -> Result<Vec<u8>, Stop> {
        self.announce(Stage::Check, contents.parts.first().map(|id| &*id.name), site);
        self.load(contents).map_err(|trouble| trouble.in_stage(Stage::Check))
    }

    fn saw(&self, site: Site, contents: &Contents, bytes: &[u8]) {
        let (place, value) = (SightKey::of_memory(site, contents), Value::of_memory(bytes));
        (self.events)(Event::Seen(Sight { place, value }));
    }

    /// Does `ops`, of which one has to fail with one of `errors`.
    fn refused(&self, site: Site, ops: &[Op], errors: &[i32]) -> Result<(), Stop> {
        let names: Vec<_> =
            errors.iter().map(|&code| ffi::Error { call: "", code }.name()).collect();
        let expected = names.join(" or ");
        let result = ops.iter().try_for_each(|op| {
            let (stage, subject) = op.stage();
            self.announce(stage, subject, site);
            self.operate(op, true)
        });
        for op in ops {
            if let Op::Kernel { id, .. } = op {
                self.objects.release(id);
            }
        }
        let message = match result {
            Err(Trouble::Stop(stop)) => return Err(stop),
            Err(Trouble::Call(error) | Trouble::About(error, ..) | Trouble::Build(error, _))
                if errors.contains(&error.code) =>
            {
                return Ok(())
            }
            Err(Trouble::Call(error) | Trouble::About(error, ..) | Trouble::Build(error, _)) => {
                format!("{error}, not with {expected}")
            }
            Ok(()) => format!("a call that has to fail with {expected} succeeded"),
        };
        Err(Outcome::fail(Stage::Check, message).into())
    }
}

impl Backend for Executor<'_> {
    fn perform(&self, site: Site, ops: &[Op], errors: &[i32]) -> Result<(), Stop> {
        if !errors.is_empty() {
            return self.refused(site, ops, errors);
        }
        ops.iter().try_for_each(|op| {
            let (stage, subject) = op.stage();
            self.announce(stage, subject, site);
            self.operate(op, false).map_err(|trouble| trouble.in_stage(stage))
        })
    }

    fn fetch(&self, site: Site, contents: &Contents) -> Result<Vec<u8>, Stop> {
        self.look(site, contents).inspect(|bytes| self.saw(site, contents, bytes))
    }

    fn check(&self, site: Site, check: &MemoryCheck) -> Result<usize, Stop> {
        let bytes = self.look(site, &check.contents)?;
        self.compare(site, check, &bytes).inspect_err(|_| {
            let (place, value) =
                (SightKey::of_memory(site, &check.contents), Value::of_wrong_memory(&bytes));
            (self.events)(Event::Seen(Sight { place, value }));
        })
    }

    fn ask(&self, site: Site, question: &Question, expected: &Expected) -> Result<Vec<i128>, Stop> {
        self.announce(Stage::Check, Some(question.query.name), site);
        let numbers = self.examine(question, expected).map_err(|it| it.in_stage(Stage::Check))?;
        if question.variable.is_some() || question.query.function == QueryFunction::WorkGroup {
            let (place, value) =
                (SightKey::of_answer(site, question), Value::Numbers(numbers.clone()));
            (self.events)(Event::Seen(Sight { place, value }));
        }
        Ok(numbers)
    }

    fn threads(&self, jobs: Vec<Job>) -> Result<(), Stop> {
        let first_failure = Mutex::new(None);
        let fail = |stop: Stop| {
            lock(&first_failure).get_or_insert(stop);
            self.complete_pending();
        };
        std::thread::scope(|scope| {
            for job in jobs {
                let spawned =
                    std::thread::Builder::new().spawn_scoped(scope, || job().map_err(fail));
                if let Err(error) = spawned {
                    fail(
                        Outcome::fail(Stage::Launch, format!("no thread can be started: {error}"))
                            .because(Reason::OwnFault)
                            .into(),
                    );
                }
            }
        });
        let first = lock(&first_failure).take();
        first.map_or(Ok(()), Err)
    }

    fn note(&self, text: String) {
        (self.events)(Event::Note(text));
    }

    fn step(&self, _: Site, _: Turn, work: &dyn Fn() -> Result<(), Stop>) -> Result<(), Stop> {
        work()
    }

    fn progress(&self, progress: Progress) {
        (self.events)(Event::Progress(progress));
    }

    fn failed(&self, failure: &Outcome) {
        (self.events)(Event::Failed(Box::new(failure.clone())));
    }
}
