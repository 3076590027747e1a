//! Entering and leaving a block: its contexts, queues, samplers, programs and kernels.

use super::frame::{Entry, Frame};
use super::{fault, Proof, Walked, Walker};
use crate::base::sync::lock;
use crate::opencl::names::*;
use crate::script::names::{error_codes, program_and_kernel, Kind};
use crate::script::needs;
use crate::script::op::{Id, LogRule, Op};
use crate::script::syntax::{
    or_main, Addressing, Block, Context, Filter, Program, Queue, Requires, Sampler,
};

impl<'s> Walker<'s> {
    /// Makes an object, and gives it its name.
    fn make<'a>(
        &self,
        frame: &Frame,
        kind: Kind,
        name: &str,
        op: impl FnOnce(Id) -> Op<'a>,
    ) -> Walked<Id> {
        let id = self.new_id(name);
        self.perform(frame, op(id.clone()))?;
        self.own(frame, &id);
        frame.bind(kind, name, Entry::Object(id.clone()));
        Ok(id)
    }

    /// A requirement that cannot be evaluated must not pass for one that is met.
    pub(super) fn requirements_evaluate(&self, requires: &Requires) -> Walked {
        for formula in requires.formulas() {
            needs::evaluate(formula, self.device).map_err(|cause| formula.fault(cause))?;
        }
        Ok(())
    }

    /// Makes a context, and its queue unless the block declares that.
    pub(super) fn context(
        &self,
        frame: &Frame,
        name: &str,
        declared: &Context,
        block: Block,
        first: bool,
    ) -> Walked {
        if first && block.contexts.contains_key(name) {
            return Ok(());
        }
        let (device, sub_device) = (declared.device.into(), declared.sub_device.map(usize::from));
        let op = |id| Op::Context { id, device, sub_device, first };
        let context = self.make(frame, Kind::Context, name, op)?;
        if !block.queues.contains_key(name) {
            self.make(frame, Kind::Queue, name, |id| Op::Queue { id, context, properties: 0 })?;
        }
        Ok(())
    }

    /// Makes all that a block declares. Its values are bound already.
    pub(super) fn declare(&self, frame: &Frame<'_, 's>, block: Block<'s>) -> Walked {
        for (name, it) in block.contexts {
            frame.at(it.line, || self.context(frame, name, it, block, false))?;
        }
        for (name, queue) in block.queues {
            frame.at(queue.line, || self.queue(frame, name, queue))?;
        }
        for (name, sampler) in block.samplers {
            frame.at(sampler.line, || self.sampler(frame, name, sampler))?;
        }
        for (name, program) in block.programs {
            frame.bind(Kind::Program, name, Entry::Unbuilt);
            if !block.builds_later(name) {
                frame.at_step(program.line, &format!("build {name}"), None, || {
                    self.program(frame, name, program)
                })?;
            }
        }
        for (name, buffer) in block.buffers {
            frame.at(buffer.line, || self.make_buffer(frame, name, buffer))?;
        }
        Ok(())
    }

    /// Releases what a block made. Buffers go while commands may still use them, as OpenCL allows;
    /// queues and the host's memory wait.
    pub(super) fn leave(&self, frame: &Frame<'_, 's>, block: Block) -> Walked {
        let lends =
            block.buffers.keys().any(|name| self.data(frame, name).is_ok_and(|it| it.lends));
        if lends || !block.queues.is_empty() || !block.contexts.is_empty() {
            self.finish_queues(frame)?;
        }
        let owned = std::mem::take(&mut *lock(&frame.owned));
        owned.iter().rev().try_for_each(|id| self.release_wholly(frame, id))
    }

    fn queue(&self, frame: &Frame, name: &str, queue: &Queue) -> Walked {
        let context = queue.context_name(name, |name| frame.find(Kind::Context, name).is_some());
        let context = frame.object(Kind::Context, context)?;
        let properties = (u64::from(queue.out_of_order) * CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
            | (u64::from(queue.profiling) * CL_QUEUE_PROFILING_ENABLE);
        self.make(frame, Kind::Queue, name, |id| Op::Queue { id, context, properties }).map(drop)
    }

    fn sampler(&self, frame: &Frame, name: &str, sampler: &Sampler) -> Walked {
        let context = frame.object(Kind::Context, or_main(&sampler.context))?;
        let addressing = match sampler.addressing {
            Some(Addressing::None) => CL_ADDRESS_NONE,
            Some(Addressing::Clamp) => CL_ADDRESS_CLAMP,
            Some(Addressing::ClampToEdge) | None => CL_ADDRESS_CLAMP_TO_EDGE,
            Some(Addressing::Repeat) => CL_ADDRESS_REPEAT,
            Some(Addressing::MirroredRepeat) => CL_ADDRESS_MIRRORED_REPEAT,
        };
        let filter = if sampler.filter == Some(Filter::Linear) {
            CL_FILTER_LINEAR
        } else {
            CL_FILTER_NEAREST
        };
        let normalized = sampler.normalized;
        let op = |id| Op::Sampler { id, context, normalized, addressing, filter };
        self.make(frame, Kind::Sampler, name, op).map(drop)
    }

    pub(super) fn program(&self, frame: &Frame, name: &str, program: &Program) -> Walked {
        let context = frame.object(Kind::Context, or_main(&program.context))?;
        let (recipe, options) = program.recipe(|name| frame.object(Kind::Program, name))?;
        let (errors, log) = (error_codes(&program.error)?, program.log_rule()?);
        let unusable = !errors.is_empty() || matches!(log, LogRule::Fails(_));
        let op = |id| Op::Program { id, context, recipe, options, log };
        if unusable {
            self.backend.perform(frame.site(), &[op(self.new_id(name))], &errors)?;
        } else {
            self.make(frame, Kind::Program, name, op)?;
        }
        if program.is_check() {
            self.reach(Proof::ItRuns);
        }
        Ok(())
    }

    /// The program that has a kernel, and the kernel's own name.
    pub(super) fn program_of<'n>(&self, frame: &Frame, name: &'n str) -> Walked<(Id, &'n str)> {
        let (program, kernel) = program_and_kernel(name, frame.program_names()).map_err(fault)?;
        Ok((frame.object(Kind::Program, &program)?, kernel))
    }

    /// A kernel lasts as long as its program. Each thread has its own, since it sets arguments.
    pub(super) fn kernel(&self, frame: &Frame, name: &str) -> Walked<Id> {
        let (program, name) = self.program_of(frame, name)?;
        let key = format!("{} {name} {}", program.number, frame.thread);
        let home = frame.find(Kind::Program, &program.name).map_or(frame, |(home, _)| home);
        if let Ok(id) = home.object(Kind::Kernel, &key) {
            return Ok(id);
        }
        let id = self.new_id(name);
        self.perform(frame, Op::Kernel { id: id.clone(), program, name })?;
        self.own(home, &id);
        home.bind(Kind::Kernel, &key, Entry::Object(id.clone()));
        Ok(id)
    }

    /// Names an event or a callback until the thread ends, or gives the name again.
    pub(super) fn keep(&self, frame: &Frame, kind: Kind, id: Id) -> Walked {
        let home = frame.of_thread();
        self.own(home, &id);
        if let Some(Entry::Object(earlier)) = home.bind(kind, &id.name.clone(), Entry::Object(id)) {
            lock(&home.owned).retain(|owned| *owned != earlier);
            self.release_wholly(frame, &earlier)?;
        }
        Ok(())
    }

    pub(super) fn named(&self, frame: &Frame<'_, 's>, kind: Kind, name: &str) -> Walked<Id> {
        match kind {
            Kind::Value => self.data(frame, name)?.id(),
            Kind::Kernel => self.kernel(frame, name),
            _ => frame.object(kind, name),
        }
    }
}
