//! Programs, kernels, their arguments and their launches.

use super::includes::Includes;
use super::reader::{gap, unknown, Object, Reader, Replayable};
use super::{Argument, Launch, Origin, Program, Work};
use crate::base::lines::pattern;
use crate::capture::log::{Answer, Call};
use crate::opencl::names::CL_MEM_READ_ONLY;
use crate::script::signature::{Declarations, Parameter};
use std::collections::BTreeMap;
use std::iter::repeat;

#[derive(Clone)]
pub(super) struct ProgramObject<'r> {
    origin: Origin<'r>,
    /// Its latest build.
    built: Option<usize>,
}

#[derive(Clone)]
pub(super) struct Kernel<'r> {
    program: usize,
    name: String,
    arguments: BTreeMap<u64, Replayable<Argument<'r>>>,
}

impl<'r> Reader<'r> {
    pub(super) fn program(&mut self, call: &Call<'r>) -> Replayable<Object<'r>> {
        let bytes = call.bytes("data").unwrap_or_default();
        let origin = match call.kind {
            "source" => Origin::Source(call.text("data")),
            "il" => Origin::Il(bytes),
            _ => match self.binaries.iter().rfind(|(binary, _)| *binary == bytes) {
                Some((_, program)) => Origin::BinaryOf(*program),
                None => return gap("its program is a binary that this process did not build"),
            },
        };
        Ok(Object::Program(ProgramObject { origin, built: None }))
    }

    fn program_object(&self, handle: u64) -> Replayable<&ProgramObject<'r>> {
        match self.object(handle)? {
            Object::Program(program) => Ok(program),
            _ => unknown(),
        }
    }

    fn built(&self, handle: u64) -> Replayable<usize> {
        self.program_object(handle)?.built.map_or_else(|| gap("its program was not built"), Ok)
    }

    pub(super) fn keep_binary(&mut self, call: &Call<'r>) -> Replayable {
        self.binaries.extend(call.bytes("data").zip(self.built(call.number_of("program")).ok()));
        Ok(())
    }

    fn add_build(&mut self, program: Program<'r>) -> Option<usize> {
        let place = self.trace.programs.len();
        self.trace.programs.push(program);
        self.add(Work::Build(place));
        Some(place)
    }

    pub(super) fn build(&mut self, call: &Call<'r>) -> Replayable {
        let handle = call.number_of("program");
        let object = self.program_object(handle).cloned().and_then(|object| {
            let program = self.as_built(call, object.origin.clone())?;
            Ok(Object::Program(ProgramObject { built: self.add_build(program), ..object }))
        });
        let object = match call.answer {
            Answer::Success => object.unwrap_or_else(Object::Foreign),
            _ => object?,
        };
        self.objects.insert(handle, object);
        Ok(())
    }

    fn as_built(&self, call: &Call, origin: Origin<'r>) -> Replayable<Program<'r>> {
        let options = call.text("options");
        let options = pattern!(r#"(^|\s)-I\s*("[^"]*"|\S+)"#).replace_all(&options, "");
        let options = options.trim().to_owned();
        let Origin::Source(source) = origin else {
            if call.kind == "compile" {
                return gap("no step compiles a program that has no source");
            }
            return Ok(Program { origin, options, includes: Vec::new(), headers: None });
        };
        let names = call.texts("header_name");
        let includes = Includes::of(call, &names);
        let mut headers = Vec::new();
        for (name, handle) in names.iter().zip(call.numbers("header")) {
            let Origin::Source(text) = &self.program_object(handle)?.origin else {
                return gap("one of its headers has no source");
            };
            headers.push((name.clone(), includes.rewritten("", text)?));
        }
        Ok(Program {
            origin: Origin::Source(includes.rewritten("", &source)?),
            options,
            includes: includes.files()?,
            headers: (call.kind == "compile").then_some(headers),
        })
    }

    pub(super) fn link(&mut self, call: &Call) -> Replayable<Object<'r>> {
        let parts = call.numbers("part").into_iter().map(|handle| self.built(handle));
        let origin = Origin::Link(parts.collect::<Replayable<_>>()?);
        let (options, includes) = (call.text("options"), Vec::new());
        let built =
            self.add_build(Program { origin: origin.clone(), options, includes, headers: None });
        Ok(Object::Program(ProgramObject { origin, built }))
    }

    fn parameters(&mut self, program: usize, kernel: &str, count: usize) -> Option<Vec<Parameter>> {
        let it = &self.trace.programs[program];
        match &it.origin {
            Origin::Source(source) => {
                let headers = it.includes.iter().chain(it.headers.iter().flatten());
                let texts = headers.map(|(_, text)| text.as_str()).chain([source.as_str()]);
                let declarations = self.declarations.entry(program);
                declarations
                    .or_insert_with(|| Declarations::of(texts, &it.options))
                    .kernel(kernel, count)
            }
            Origin::Il(_) => None,
            Origin::BinaryOf(original) => self.parameters(*original, kernel, count),
            Origin::Link(parts) => {
                parts.clone().into_iter().find_map(|part| self.parameters(part, kernel, count))
            }
        }
    }

    pub(super) fn kernels(&mut self, call: &Call) -> Replayable {
        let program = self.built(call.number_of("program"));
        for (place, name) in call.texts("name").into_iter().enumerate() {
            if call.answer != Answer::Success {
                self.add(Work::Kernel(program?, name));
                break;
            }
            let kernel = program.clone().map(|program| {
                Object::Kernel(Kernel { program, name, arguments: BTreeMap::new() })
            });
            let handle = call.numbers("made").get(place).copied().unwrap_or_default();
            self.objects.insert(handle, kernel.unwrap_or_else(Object::Foreign));
        }
        Ok(())
    }

    pub(super) fn argument(&mut self, call: &Call<'r>) -> Replayable {
        let (handle, index) = (call.number_of("kernel"), call.number_of("index"));
        let argument = self.value_of(call);
        if let Some(Object::Kernel(kernel)) = self.objects.get_mut(&handle) {
            kernel.arguments.insert(index, argument);
        }
        Ok(())
    }

    /// The call does not say whether its bytes are a handle, so they are where they equal one.
    fn value_of(&self, call: &Call<'r>) -> Replayable<Argument<'r>> {
        if call.kind == "shared-argument" {
            return match (call.number_of("address"), call.number_of("to")) {
                (0, _) => Ok(Argument::Null),
                (_, 0) => gap("an argument points into memory that OpenCL did not allocate"),
                (_, start) => Ok(Argument::Memory(self.memory_of(start)?, call.number_of("to_at"))),
            };
        }
        let Some(bytes) = call.bytes("data") else {
            return Ok(Argument::Local(call.number_of("size"), None));
        };
        let handle = bytes.try_into().ok().map(|bytes| usize::from_ne_bytes(bytes) as u64);
        match handle.and_then(|handle| self.objects.get(&handle)) {
            Some(Object::Memory(memory)) => Ok(Argument::Memory(*memory, 0)),
            Some(Object::Sampler(sampler)) => Ok(Argument::Sampler(*sampler)),
            Some(Object::Foreign(why)) => Err(why.clone()),
            Some(Object::Queue(_)) => gap("an argument is a queue"),
            _ => Ok(Argument::Value(bytes, None)),
        }
    }

    pub(super) fn launch(&mut self, call: &Call) -> Replayable<Launch<'r>> {
        let Object::Kernel(kernel) = self.object(call.number_of("kernel"))?.clone() else {
            return unknown();
        };
        let [global, local, offset] = ["global", "local", "offset"].map(|key| call.numbers(key));
        if global.is_empty() || kernel.arguments.keys().zip(0..).any(|(index, it)| *index != it) {
            return gap("it lacks an argument or its sizes");
        }
        let mut arguments = kernel.arguments.into_values().collect::<Replayable<Vec<_>>>()?;
        let parameters = self.parameters(kernel.program, &kernel.name, arguments.len());
        let parameters = parameters.into_iter().flatten().chain(repeat(Parameter::default()));
        let mut outputs = Vec::new();
        for (argument, parameter) in arguments.iter_mut().zip(parameters) {
            *argument = as_declared(*argument, &parameter)?;
            let Argument::Memory(memory, offset) = *argument else { continue };
            let it = &mut self.trace.memories[memory];
            it.parameter = it.parameter.take().or(parameter.name);
            it.declared = it.declared.or(parameter.scalar);
            it.offset_bits |= offset;
            let is_input = parameter.is_constant || it.flags & CL_MEM_READ_ONLY != 0;
            if !is_input && !outputs.contains(&memory) {
                outputs.push(memory);
            }
        }
        self.launches += 1;
        let (number, program, kernel) = (self.launches, kernel.program, kernel.name);
        Ok(Launch { number, program, kernel, arguments, outputs, global, local, offset })
    }
}

/// Another way to write the same call, which says more.
fn as_declared<'r>(argument: Argument<'r>, parameter: &Parameter) -> Replayable<Argument<'r>> {
    const POINTER: usize = size_of::<usize>();
    Ok(match argument {
        Argument::Local(size, _) if parameter.is_global && size == POINTER as u64 => Argument::Null,
        Argument::Value(bytes, _) if parameter.is_global && bytes == [0; POINTER] => Argument::Null,
        Argument::Value(bytes, _) if parameter.is_global && bytes.len() == POINTER => unknown()?,
        Argument::Local(size, _) => Argument::Local(size, parameter.scalar),
        Argument::Value(bytes, _) => Argument::Value(bytes, parameter.scalar),
        other => other,
    })
}
