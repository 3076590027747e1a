//! Writes the calls for each operation that is no command and makes no memory.

use super::c_text::{constant, flags, joined, label, list, status, string};
use super::listing::{emit, Class, Listing, Object};
use super::pattern::posix_pattern;
use crate::opencl::names;
use crate::record::Stage;
use crate::script::op::{Id, LogRule, Op, Recipe, Site};

/// The runtime's variable for the event of a launch that names none.
const UNNAMED_EVENT: &str = "launched";

impl Listing {
    /// With `errors`, one of the calls has to fail with one of them.
    pub fn perform(&mut self, site: Site, ops: &[Op], errors: &[i32]) {
        let (meant_to_fail, before) = (!errors.is_empty(), self.objects.len());
        for (index, op) in ops.iter().enumerate() {
            let (stage, subject) = op.stage();
            self.stage(site, stage, subject);
            if meant_to_fail && index == 0 {
                emit!(self, "expect_error();");
            }
            self.operate(op, meant_to_fail);
        }
        if !meant_to_fail {
            return;
        }
        let name = |code: &i32| names::errors().find(|(_, known)| known == code);
        let codes = errors.iter().map(|code| name(code).map_or(code.to_string(), |it| it.0.into()));
        emit!(self, "expected_error({});", list("cl_int", codes));
        let made = self.objects.keys().rev().take(self.objects.len() - before);
        for number in made.copied().collect::<Vec<_>>() {
            self.discard(number);
        }
    }

    /// Releases an object that may not have been made.
    fn discard(&mut self, number: usize) {
        let Some(object) = self.objects.remove(&number) else { return };
        if let (.., Some(class)) = object.class.spellings() {
            emit!(self, "if ({object})\n    CALL(clRelease{class}({object}));");
        }
    }

    fn operate(&mut self, op: &Op, meant_to_fail: bool) {
        self.has_flushed |= op.flushes();
        if op.ends_watch(meant_to_fail) {
            self.stop_watching();
        }
        match op {
            Op::Context { id, device, sub_device, first } => {
                let mut device = match device {
                    0 => "device".into(),
                    index => format!("other_device({index})"),
                };
                if let Some(unit) = sub_device {
                    let part = self.variable("cl_device_id ", "part", &id.name);
                    emit!(self, "{part} = sub_device({device}, {unit});");
                    device = part;
                }
                let it = self.declare(id, Class::Context, &Object { device, ..Object::default() });
                match self.given_context.filter(|_| *first) {
                    Some(given) => emit!(self, "CALL(clRetainContext({it} = {given}));"),
                    None => emit!(self, "{it} = new_context({});", it.device),
                }
            }
            Op::Queue { id, context, properties } => {
                let it = self.declare(id, Class::Queue, &self.object(context));
                let arguments = joined([&it.context, &it.device, &flags("CL_QUEUE_", *properties)]);
                emit!(self, "MAKE({it}, clCreateCommandQueue({arguments}, &status));");
            }
            Op::Sampler { id, context, normalized, addressing, filter } => {
                let it = self.declare(id, Class::Sampler, &self.object(context));
                let modes =
                    [addressing, filter].map(|it| constant(&["CL_ADDRESS_", "CL_FILTER_"], *it));
                let (context, modes) = (&it.context, joined(modes));
                emit!(
                    self,
                    "MAKE({it}, clCreateSampler({context}, {normalized}, {modes}, &status));"
                );
            }
            Op::Program { id, context, recipe, options, log } => {
                let it = self.declare(id, Class::Program, &self.object(context));
                self.build(id, &it, recipe, options);
                self.judge_build(id, &it, log);
            }
            Op::Kernel { id, program, name } => {
                let program = self.object(program);
                let it = self.declare(id, Class::Kernel, &program);
                emit!(self, "MAKE({it}, clCreateKernel({program}, {}, &status));", string(name));
            }
            Op::Memory { id, context, allocation } => {
                self.allocate(id, self.object(context), allocation, meant_to_fail)
            }
            Op::Store { contents, bytes } => self.store(contents, bytes),
            Op::Enqueue { queue, after, event, blocking, command } => {
                let (queue, after) = (self.object(queue), self.events(after));
                let event = event.as_ref().map(|id| self.declare(id, Class::Event, &queue));
                let watched = command.watched_kernel();
                let event = event.map(|it| it.variable).or(watched.map(|_| UNNAMED_EVENT.into()));
                let place = event.as_ref().map_or("NULL".into(), |it| format!("&{it}"));
                let events = format!("{after}, {place}");
                let blocking = if *blocking { "CL_TRUE" } else { "CL_FALSE" };
                let call = super::commands::Call { queue, events, blocking, meant_to_fail };
                self.command(&call, command);
                if let Some((event, kernel)) = event.zip(watched) {
                    self.watch(event, kernel);
                }
            }
            Op::Flush(queue) => emit!(self, "CALL(clFlush({}));", self.object(queue)),
            Op::Finish(queue) => emit!(self, "CALL(clFinish({}));", self.object(queue)),
            Op::Wait(events) => emit!(self, "CALL(clWaitForEvents({}));", self.events(events)),
            Op::UserEvent { id, context } => {
                let it = self.declare(id, Class::Event, &self.object(context));
                emit!(self, "MAKE({it}, clCreateUserEvent({}, &status));", it.context);
                self.pending.insert(it.variable);
            }
            Op::Signal { event, status: given } => {
                let event = self.object(event);
                emit!(self, "CALL(clSetUserEventStatus({event}, {}));", status(*given));
                if !meant_to_fail {
                    self.pending.shift_remove(&event.variable);
                }
            }
            Op::Callback { id, event, status: awaited } => {
                let (event, awaited) = (self.object(event), status(*awaited));
                let it = self.declare(id, Class::Callback, &event);
                emit!(self, "{it}.object = {event};\n{it}.status = {awaited};");
                emit!(self, "CALL(clSetEventCallback({event}, {awaited}, note_call, &{it}));");
            }
            Op::Destructor { id, memory } => {
                let memory = self.object(memory);
                let it = self.declare(id, Class::Callback, &memory);
                emit!(self, "{it}.object = {memory};\n{it}.status = CL_COMPLETE;");
                emit!(
                    self,
                    "CALL(clSetMemObjectDestructorCallback({memory}, note_destruction, &{it}));"
                );
            }
            Op::Called { callback, expected, after } => {
                let (name, times) = (label(&callback.name), u8::from(*expected));
                emit!(self, "expect_calls(&{}, {name}, {times});", self.object(callback));
                if let Some(other) = after {
                    let (it, earlier) = (self.object(callback), self.object(other));
                    emit!(
                        self,
                        "expect_called_after(&{it}, {name}, &{earlier}, {});",
                        label(&other.name)
                    );
                }
            }
            Op::Sleep(duration) => emit!(self, "pause_for({:?});", duration.as_secs_f64()),
            Op::Listen => emit!(self, "listen_to_kernel();"),
            Op::Printed(lines) => {
                let lines = list("const char *", lines.iter().map(|line| string(line)));
                emit!(self, "expect_printed({lines});");
            }
            Op::Ask(question) => self.ask(question),
            Op::Retain(id) => {
                let it = self.object(id);
                if let (.., Some(class)) = it.class.spellings() {
                    emit!(self, "CALL(clRetain{class}({it}));");
                    self.objects.entry(id.number).and_modify(|it| it.references += 1);
                }
            }
            Op::Release(id) => self.release(id.number),
            Op::UnloadCompiler => emit!(self, "CALL(clUnloadPlatformCompiler(platform));"),
        }
        if op.waits() && !meant_to_fail {
            self.judge_launches();
        }
    }

    fn watch(&mut self, event: String, kernel: &Id) {
        if !self.has_stopped_watching {
            emit!(self, "watch_launch({event}, {});", label(&kernel.name));
            self.watched.insert(event);
        } else if event == UNNAMED_EVENT {
            emit!(self, "CALL(clReleaseEvent({event}));");
        }
    }

    fn judge_launches(&mut self) {
        if !self.watched.is_empty() {
            emit!(self, "judge_launches();");
        }
    }

    fn stop_watching(&mut self) {
        if !std::mem::take(&mut self.watched).is_empty() {
            emit!(self, "forget_launches();");
        }
        self.has_stopped_watching = true;
    }

    fn events(&self, ids: &[Id]) -> String {
        list("cl_event", ids.iter().map(|id| self.object(id)))
    }

    /// Host memory is never freed: a buffer may go on using it.
    fn release(&mut self, number: usize) {
        let Some(object) = self.objects.get_mut(&number).filter(|it| it.references > 0) else {
            return;
        };
        object.references -= 1;
        let it = object.clone();
        if it.references == 0 && self.watched.contains(&it.variable) {
            emit!(self, "forget_launch({it});");
        }
        match it.class.spellings() {
            // One that is still to be completed is needed at the end.
            _ if it.references == 0 && self.pending.contains(&it.variable) => {}
            (.., Some(class)) => emit!(self, "CALL(clRelease{class}({it}));"),
            _ if it.class == Class::Svm => emit!(self, "clSVMFree({}, {it});", it.context),
            _ => {}
        }
    }

    /// Waits for what is still queued, and releases everything, newest first.
    pub fn tear_down(&mut self) {
        self.at("the end".into());
        for event in std::mem::take(&mut self.pending) {
            emit!(self, "clSetUserEventStatus({event}, CL_COMPLETE);");
        }
        let is_queue = |it: &&Object| it.class == Class::Queue && it.references > 0;
        let queues: Vec<Object> = self.objects.values().filter(is_queue).cloned().collect();
        queues.iter().skip(1).for_each(|queue| emit!(self, "CALL(clFlush({queue}));"));
        for queue in &queues {
            if queues.len() > 1 || self.has_flushed {
                emit!(self, "clEnqueueMarkerWithWaitList({queue}, 0, NULL, NULL);");
            }
            emit!(self, "CALL(clFinish({queue}));");
        }
        self.judge_launches();
        self.stage(Site { line: 0, round: "" }, Stage::Teardown, None);
        self.stop_watching();
        self.has_stopped_watching = false;
        while let Some((&number, object)) = self.objects.last_key_value() {
            (0..object.references).for_each(|_| self.release(number));
            self.objects.pop_last();
        }
    }

    /// Leaves the result in `status`.
    fn build(&mut self, id: &Id, it: &Object, recipe: &Recipe, options: &str) {
        let (context, device, mut options) = (&it.context, &it.device, options.to_owned());
        let devices = format!("LIST(cl_device_id, {device})");
        match recipe {
            Recipe::Source { text, includes, .. } => {
                if !includes.is_empty() {
                    options += &format!(" -I {}", self.includes(&id.name, includes));
                }
                let file = self.file(&id.name, "cl", text.as_bytes());
                emit!(self, "{it} = from_file({context}, {});", string(&file));
            }
            Recipe::Il(module) => {
                let (size, module) = (module.len(), self.data(module));
                emit!(self, "{it} = from_il({context}, {module}, {size});");
            }
            Recipe::BinaryOf(original) => {
                emit!(
                    self,
                    "{it} = from_binary_of({context}, {device}, {});",
                    self.object(original)
                )
            }
            Recipe::Link(parts) => {
                let parts = list("cl_program", parts.iter().map(|id| self.object(id)));
                let arguments = joined([context, &devices, &string(&options), &parts]);
                return emit!(self, "{it} = clLinkProgram({arguments}, NULL, NULL, &status);");
            }
        }
        let mut arguments = format!("{it}, {devices}, {}", string(options.trim_start()));
        let mut function = "clBuildProgram";
        if let Recipe::Source { headers: Some(headers), .. } = recipe {
            let mut program = |(name, text): &(&str, &str)| {
                format!("from_file({context}, {})", string(&self.file(name, "cl", text.as_bytes())))
            };
            let programs = list("cl_program", headers.iter().map(&mut program));
            let names = match joined(headers.iter().map(|(name, _)| string(name))) {
                none if none.is_empty() => "NULL".into(),
                names => format!("ARRAY(const char *, {names})"),
            };
            (function, arguments) =
                ("clCompileProgram", format!("{arguments}, {programs}, {names}"));
        }
        if let Recipe::Source { first_options: Some(first), .. } = recipe {
            let first = string(first);
            emit!(self, "status = clBuildProgram({it}, {devices}, {first}, NULL, NULL);");
            return emit!(self, "if (!status)\n    status = {function}({arguments}, NULL, NULL);");
        }
        emit!(self, "if ({it})\n    status = {function}({arguments}, NULL, NULL);");
    }

    fn judge_build(&mut self, id: &Id, it: &Object, rule: &LogRule) {
        if let LogRule::Fails(log) = rule {
            let log = self.pattern(log);
            emit!(self, "expect_refused({it}, {}, {log});", it.device);
            return self.discard(id.number);
        }
        emit!(self, "expect_built({it}, {});", it.device);
        match rule {
            LogRule::Clean => emit!(self, "expect_clean_log();"),
            LogRule::Matches(log) => emit!(self, "expect_log({});", self.pattern(log)),
            LogRule::Any | LogRule::Fails(_) => {}
        }
    }

    pub fn pattern(&mut self, pattern: &regex::Regex) -> String {
        let (text, any_case) = match posix_pattern(pattern.as_str()) {
            Some((text, any_case)) => (string(&text), any_case),
            None => {
                self.leave_out(format!("the pattern `{pattern}`, which POSIX has no form for"));
                ("NULL".into(), false)
            }
        };
        format!("(struct pattern){{{text}, {any_case}}}")
    }
}
