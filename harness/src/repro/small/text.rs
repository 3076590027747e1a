//! The statements of the short form. A method gives None for what that form cannot say.

use super::MOST_BYTES;
use crate::opencl::names::{CL_MEM_USE_HOST_PTR, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE};
use crate::opencl::ImageLayout;
use crate::reference::{Accepted, Scalar};
use crate::repro::c_text::{comment, flags, joined, label, string, word};
use crate::repro::memory::{description_of, format_of};
use crate::repro::values;
use crate::script::op::{
    Allocation, Argument, Command, Contents, Id, LogRule, MemoryCheck, Op, Recipe, Storage,
};
use crate::script::seen::SightKey;
use std::collections::{HashMap, HashSet};

const MOST_STATEMENTS: usize = 300;
const WIDTH: usize = 100;

#[derive(Default)]
pub struct Text {
    pub statements: Vec<String>,
    types: HashMap<String, Scalar>,
    variables: HashMap<usize, String>,
    uses: HashMap<String, usize>,
    images: HashMap<usize, ImageLayout>,
    /// Tests that what the failed `assert` read is as in the run. None in any other step.
    pub sameness: Option<Vec<String>>,
    pub witnessed: HashSet<SightKey>,
    pub limits: Vec<String>,
    pub steps: usize,
    contexts: usize,
    pub queues: usize,
    /// Whether a release would be a step of the case, and so a part of what it tests.
    pub is_releasing_step: bool,
    /// Whether the failure was in the event of a launch.
    pub is_about_an_event: bool,
    pub has_verdict: bool,
    pub has_needs: bool,
    pub has_flushed: bool,
    pub is_beyond: bool,
}

fn sizes(values: &[usize]) -> String {
    format!("(size_t[]){{{}}}", joined(values))
}

impl Text {
    pub fn new(types: HashMap<String, Scalar>) -> Self {
        Self { types, ..Self::default() }
    }

    pub fn add(&mut self, statement: String) {
        self.statements.push(statement);
    }

    fn fresh(&mut self, stem: String) -> String {
        let uses = self.uses.entry(stem.clone()).or_default();
        *uses += 1;
        // No name from a suite has two underscores and a number where this has them.
        if *uses == 1 && !stem.contains("__") {
            stem
        } else {
            format!("{stem}__{uses}")
        }
    }

    /// Declares an object and makes it.
    fn make(&mut self, c_type: &str, id: &Id, call: String) -> String {
        let variable =
            self.fresh(format!("{}_{}", c_type.trim_start_matches("cl_"), word(&id.name)));
        self.add(format!("{c_type} {variable};\nMAKE({variable}, {call});"));
        self.variables.insert(id.number, variable.clone());
        variable
    }

    fn object(&self, id: &Id) -> Option<String> {
        self.variables.get(&id.number).cloned()
    }

    /// Declares an array with these values, and returns its name.
    fn array(
        &mut self,
        (role, name): (&str, &str),
        scalar: Scalar,
        bytes: &[u8],
    ) -> Option<String> {
        let (variable, count) =
            (self.fresh(format!("{role}_{}", word(name))), bytes.len() / scalar.size());
        let start = format!("static cl_{scalar} {variable}[{count}]");
        let first = bytes.get(..scalar.size())?;
        if count > 16 && bytes.chunks(first.len()).all(|value| value == first) {
            let value = values::literals(scalar, first).next()?;
            self.add(format!(
                "{start};\nfor (size_t i = 0; i < {count}; i++) {variable}[i] = {value};"
            ));
            return Some(variable);
        }
        let mut lines = vec![format!("{start} = {{")];
        for literal in values::literals(scalar, bytes.get(..).filter(|_| count * 3 < MOST_BYTES)?) {
            match lines.last_mut().filter(|line| line.len() + literal.len() < WIDTH) {
                Some(line) => *line += &format!("{literal}, "),
                None => lines.push(format!("    {literal}, ")),
            }
        }
        self.add(format!("{}}};", lines.join("\n").trim_end_matches(", ")));
        Some(variable)
    }

    fn input(&mut self, id: &Id, bytes: &[u8]) -> Option<String> {
        self.array(
            ("input", &id.name),
            values::fitting(self.types.get(&*id.name).copied(), bytes),
            bytes,
        )
    }

    /// A pointer to a few values.
    fn value(bytes: &[u8]) -> String {
        let scalar = values::fitting(None, bytes);
        format!("(cl_{scalar}[]){{{}}}", joined(values::literals(scalar, bytes)))
    }

    pub fn operate(&mut self, op: &Op) -> Option<()> {
        match op {
            Op::Context { device: 0, .. } if self.contexts == 0 => {
                self.contexts += 1;
                self.add("cl_context context;\nMAKE(context, clCreateContext(NULL, 1, &device, NULL, NULL, &status));".into());
            }
            Op::Queue { properties, .. }
                if self.queues == 0 && properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0 =>
            {
                self.queues += 1;
                let properties = flags("CL_QUEUE_", *properties);
                self.add(format!("cl_command_queue queue;\nMAKE(queue, clCreateCommandQueue(context, device, {properties}, &status));"));
            }
            Op::Program { id, recipe, options, log: LogRule::Any, .. } => {
                self.program(id, recipe, &string(options))?
            }
            Op::Kernel { id, program, name } => {
                self.make(
                    "cl_kernel",
                    id,
                    format!("clCreateKernel({}, {}, &status)", self.object(program)?, string(name)),
                );
            }
            Op::Memory { id, allocation, .. } => self.allocate(id, allocation)?,
            Op::Store { contents, bytes } => {
                let input = self.input(contents.parts.first()?, bytes)?;
                self.exchange("Write", contents, &input)?;
            }
            Op::Enqueue { after, event: None, command, .. } if after.is_empty() => {
                self.command(command)?
            }
            Op::Flush(_) => {
                self.has_flushed = true;
                self.add("CHECK(clFlush(queue));".into())
            }
            Op::Finish(_) => self.add("CHECK(clFinish(queue));".into()),
            // The end of a block gives its objects back, which only saves memory.
            Op::Release(_) if !self.is_releasing_step => {}
            _ => return None,
        }
        (self.statements.len() <= MOST_STATEMENTS).then_some(())
    }

    fn program(&mut self, id: &Id, recipe: &Recipe, options: &str) -> Option<()> {
        let program = match recipe {
            Recipe::Source { text, first_options: None, includes, headers }
                if includes.is_empty() && headers.iter().all(Vec::is_empty) =>
            {
                let source = self.fresh(format!("source_{}", word(&id.name)));
                let lines: String = text
                    .lines()
                    .map(|line| {
                        format!("\n    {}\\n\"", string(line).strip_suffix('"').unwrap_or_default())
                    })
                    .collect();
                self.add(format!("\nconst char *{source} = \"\"{lines};"));
                let program = self.make(
                    "cl_program",
                    id,
                    format!("clCreateProgramWithSource(context, 1, &{source}, NULL, &status)"),
                );
                self.add(match headers {
                    Some(_) => format!("status = clCompileProgram({program}, 1, &device, {options}, 0, NULL, NULL, NULL, NULL);"),
                    None => format!("status = clBuildProgram({program}, 1, &device, {options}, NULL, NULL);"),
                });
                program
            }
            Recipe::Link(parts) => {
                let units =
                    parts.iter().map(|part| self.object(part)).collect::<Option<Vec<_>>>()?;
                let (program, units) =
                    (self.fresh(format!("program_{}", word(&id.name))), joined(units));
                self.add(format!(
                    "cl_program {program} = clLinkProgram(context, 1, &device, {options}, {}, (cl_program[]){{{units}}}, NULL, NULL, &status);",
                    parts.len()
                ));
                self.variables.insert(id.number, program.clone());
                program
            }
            _ => return None,
        };
        self.add(format!("expect_built({program});\n\n"));
        Some(())
    }

    fn allocate(&mut self, id: &Id, allocation: &Allocation) -> Option<()> {
        let (bits, initial, call, arguments) = match *allocation {
            Allocation::Buffer { flags, size, initial, addressed: false }
                if initial.is_none_or(|it| it.len() == size) =>
            {
                (flags, initial, "Buffer", size.to_string())
            }
            Allocation::Image { flags, layout, initial } if layout.host.row_pitch == 0 => {
                self.images.insert(id.number, layout);
                self.has_needs = true;
                (
                    flags,
                    initial,
                    "Image",
                    format!("&{},\n    &{}", format_of(&layout), description_of(&layout)),
                )
            }
            _ => return None,
        };
        let host = match initial {
            // A static array is not aligned as the run's memory was.
            Some(bytes) => self.input(id, bytes).filter(|_| bits & CL_MEM_USE_HOST_PTR == 0)?,
            None => "NULL".into(),
        };
        self.make(
            "cl_mem",
            id,
            format!(
                "clCreate{call}(context, {}, {arguments}, {host}, &status)",
                flags("CL_MEM_", bits)
            ),
        );
        Some(())
    }

    fn exchange(&mut self, verb: &str, contents: &Contents, host: &str) -> Option<()> {
        let [id] = &contents.parts[..] else { return None };
        let (memory, range) = (self.object(id)?, &contents.range);
        let call = match (contents.storage, self.images.get(&id.number)) {
            (Storage::Buffer, _) => {
                format!("Buffer(queue, {memory}, CL_TRUE, {}, {}", range.start, range.len())
            }
            (Storage::Image, Some(image))
                if range.len() == image.region.iter().product::<usize>() * image.pixel_size =>
            {
                format!(
                    "Image(queue, {memory}, CL_TRUE, {}, {}, 0, 0",
                    sizes(&[0; 3]),
                    sizes(&image.region)
                )
            }
            _ => return None,
        };
        self.add(format!("CHECK(clEnqueue{verb}{call}, {host}, 0, NULL, NULL));"));
        Some(())
    }

    /// Reads memory into a new array, and returns its name.
    fn read(&mut self, contents: &Contents, scalar: Scalar) -> Option<String> {
        let got = self.fresh(format!("got_{}", word(&contents.parts.first()?.name)));
        self.add(format!("\nstatic cl_{scalar} {got}[{}];", contents.range.len() / scalar.size()));
        self.exchange("Read", contents, &got).map(|()| got)
    }

    fn command(&mut self, command: &Command) -> Option<()> {
        let call = match command {
            Command::Launch {
                kernel,
                arguments,
                original_arguments,
                offset,
                global,
                local,
                ..
            } if original_arguments.is_empty() => {
                let kernel = self.object(kernel)?;
                for (index, argument) in arguments.iter().enumerate() {
                    let value = match argument {
                        Argument::Object(memory) => {
                            format!("sizeof(cl_mem), &{}", self.object(memory)?)
                        }
                        Argument::Null => "sizeof(cl_mem), NULL".into(),
                        Argument::Bytes(bytes) => {
                            format!("{}, {}", bytes.len(), Self::value(bytes))
                        }
                        Argument::Local(size) => format!("{size}, NULL"),
                        _ => return None,
                    };
                    self.add(format!("CHECK(clSetKernelArg({kernel}, {index}, {value}));"));
                }
                let [offset, local] =
                    [offset, local].map(|it| it.as_deref().map_or("NULL".into(), sizes));
                format!(
                    "NDRangeKernel(queue, {kernel}, {}, {offset}, {}, {local}",
                    global.len(),
                    sizes(global)
                )
            }
            Command::Fill { memory, storage, pattern, origin, region } => {
                let (memory, value) = (self.object(memory)?, Self::value(pattern));
                match storage {
                    Storage::Buffer => format!(
                        "FillBuffer(queue, {memory}, {value}, {}, {}, {}",
                        pattern.len(),
                        origin[0],
                        region[0]
                    ),
                    Storage::Image => format!(
                        "FillImage(queue, {memory}, {value}, {}, {}",
                        sizes(origin),
                        sizes(region)
                    ),
                    _ => return None,
                }
            }
            _ => return None,
        };
        match command.watched_kernel() {
            Some(kernel) if self.is_about_an_event => self.follow(&call, kernel),
            Some(_) => self.add(format!("CHECK(clEnqueue{call}, 0, NULL, &(cl_event){{0}}));")),
            None => self.add(format!("CHECK(clEnqueue{call}, 0, NULL, NULL));")),
        }
        Some(())
    }

    /// Launches, waits, and asks the event how that went.
    fn follow(&mut self, call: &str, kernel: &Id) {
        let event = self.fresh(format!("event_{}", word(&kernel.name)));
        self.add(format!(
            "cl_event {event};\nCHECK(clEnqueue{call}, 0, NULL, &{event}));\nCHECK(clFinish(queue));\n\
            CHECK(clGetEventInfo({event}, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));\n\
            if (status < 0) printf(\"FAIL: the event of the launch ends with the error %d\\n\", status), exit(1);"
        ));
    }

    pub fn compare(&mut self, check: &MemoryCheck) -> Option<()> {
        let (element, name) = (check.field.element, check.subject);
        let scalar = element.scalar;
        if element.complex
            || scalar == Scalar::Half
            || check.stride != element.lanes * scalar.size()
        {
            return None;
        }
        let accepted = Accepted::new(
            element,
            check.contents.range.len() / check.stride,
            &check.expected,
            &check.tolerance,
        )
        .ok()?;
        let got = self.read(&check.contents, scalar)?;
        let expected = self.array(("expected", name), scalar, &accepted.expected)?;
        let mut is_right = format!("{got}[i] == {expected}[i]");
        if accepted.least != accepted.expected || accepted.greatest != accepted.expected {
            let least = self.array(("least", name), scalar, &accepted.least)?;
            let greatest = self.array(("greatest", name), scalar, &accepted.greatest)?;
            is_right = format!("{least}[i] <= {got}[i] && {got}[i] <= {greatest}[i]");
        }
        if accepted.flags.iter().any(|flags| *flags != 0) {
            self.add(comment("What passes besides: 1 anything, 2 NaN, 4 +0, 8 -0."));
            let also = self.array(("also", name), Scalar::UChar, &accepted.flags)?;
            if scalar.is_float() {
                is_right = format!("isnan({got}[i]) ? {also}[i] & 2 : {got}[i] == 0 ? {also}[i] & (signbit({got}[i]) ? 8 : 4) : {is_right}");
            }
            is_right = format!("{also}[i] & 1 || ({is_right})");
        }
        let (format, cast) = printf_form(scalar);
        self.add(format!(
            "size_t wrong = 0;\nfor (size_t i = 0; i < COUNT({got}); i++)\n    if (!({is_right}) && wrong++ < 20)\n        \
             printf(\"index %zu: got {format}, expected {format}\\n\", i, {cast}{got}[i], {cast}{expected}[i]);\n\
             if (wrong) printf(\"FAIL: %zu of %zu values are wrong in %s\\n\", wrong, COUNT({got}), {}), exit(1);",
            label(name)
        ));
        self.has_verdict = true;
        Some(())
    }

    /// Prints what an `assert` reads, and notes the test that it is as in the run.
    pub fn witness(&mut self, contents: &Contents, bytes: &[u8]) -> Option<()> {
        let name = &*contents.parts.first()?.name;
        let scalar = values::fitting(self.types.get(name).copied(), bytes);
        let (got, (format, cast)) = (self.read(contents, scalar)?, printf_form(scalar));
        let wrong = self.array(("wrong", name), scalar, bytes)?;
        self.add(format!(
            "for (size_t i = 0; i < COUNT({got}) && i < 20; i++) printf(\"%s[%zu]: got {format}\\n\", {}, i, {cast}{got}[i]);",
            label(name)
        ));
        self.sameness.as_mut()?.push(format!("!memcmp({got}, {wrong}, sizeof {wrong})"));
        Some(())
    }
}

fn printf_form(scalar: Scalar) -> (&'static str, &'static str) {
    match scalar {
        Scalar::Float => ("%.9g", ""),
        Scalar::Double => ("%.17g", ""),
        _ if values::is_signed(scalar) => ("%lld", "(long long)"),
        _ => ("%llu", "(unsigned long long)"),
    }
}
