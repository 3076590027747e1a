//! A C program as it is being written, with its variables, files and data.

use super::c_text::{comment, inline_bytes, label, word};
use crate::opencl::{names, ImageLayout};
use crate::record::Stage;
use crate::script::op::{Id, Site};
use crate::script::seen::digest;
use indexmap::{IndexMap, IndexSet};
use std::collections::{BTreeMap, HashMap};

/// Files by their relative paths.
pub type Files = IndexMap<String, Vec<u8>>;

/// A longer run of statements is cut into several functions, for the compiler's sake.
const FUNCTION_LINES: usize = 500;
const DATA_ALIGNMENT: usize = 8;

macro_rules! runtime {
    ($name:literal) => {
        ($name, include_str!(concat!("c/", $name)))
    };
}

const RUNTIME: [(&str, &str); 5] = [
    runtime!("support.h"),
    runtime!("support.c"),
    runtime!("devices.c"),
    runtime!("answers.c"),
    runtime!("compare.c"),
];

/// Each comes with the calls that need it. Before glibc 2.34 the last two need libraries of their own.
const EXTRAS: [((&str, &str), &[&str]); 4] = [
    (runtime!("launches.c"), &["&launched", "watch_launch("]),
    (runtime!("printed.c"), &["listen_to_kernel("]),
    (runtime!("events.c"), &["note_call", "note_destruction", "pause_for(", "run_threads("]),
    (runtime!("loading.c"), &["need_entry_point(", "load_icd("]),
];

/// Appends a statement.
macro_rules! emit {
    ($listing:expr, $($format:tt)*) => {{
        let statement = format!($($format)*);
        $listing.line(statement)
    }};
}
pub(super) use emit;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Class {
    Context,
    Queue,
    Sampler,
    Program,
    Kernel,
    Buffer,
    Image,
    Event,
    #[default]
    Host,
    Svm,
    View,
    ImageView,
    Callback,
}

impl Class {
    /// The start of a variable's name, its type, and the end of `clRetain…` and `clRelease…`.
    pub fn spellings(self) -> (&'static str, &'static str, Option<&'static str>) {
        match self {
            Class::Context => ("context", "cl_context ", Some("Context")),
            Class::Queue => ("queue", "cl_command_queue ", Some("CommandQueue")),
            Class::Sampler => ("sampler", "cl_sampler ", Some("Sampler")),
            Class::Program => ("program", "cl_program ", Some("Program")),
            Class::Kernel => ("kernel", "cl_kernel ", Some("Kernel")),
            Class::Buffer => ("buffer", "cl_mem ", Some("MemObject")),
            Class::Image => ("image", "cl_mem ", Some("MemObject")),
            Class::Event => ("event", "cl_event ", Some("Event")),
            Class::Host => ("heap", "char *", None),
            Class::Svm => ("svm", "char *", None),
            Class::View => ("view", "char *", None),
            Class::ImageView => ("view", "struct mapped_image ", None),
            Class::Callback => ("callback", "struct callback ", None),
        }
    }
}

/// What is known of an object of the script. It is shown as its variable.
#[derive(Clone, Default)]
pub struct Object {
    pub variable: String,
    pub class: Class,
    /// Expressions for its context and its device.
    pub context: String,
    pub device: String,
    pub image: Option<ImageLayout>,
    pub references: usize,
}

impl std::fmt::Display for Object {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.variable)
    }
}

#[derive(Default)]
pub struct Listing {
    /// By their numbers, which is the order that they were made in.
    pub objects: BTreeMap<usize, Object>,
    /// User events that nothing has completed, by their variables.
    pub pending: IndexSet<String>,
    /// The events of the launches that have been watched, by their variables.
    pub watched: IndexSet<String>,
    /// Whether later launches go unwatched, as in a run.
    pub has_stopped_watching: bool,
    /// Whether the end needs a marker to wait for, as in a run.
    pub has_flushed: bool,
    /// A context that is there already, for the script's first.
    pub given_context: Option<&'static str>,
    /// What the program leaves out, for its reader.
    pub limits: IndexSet<String>,
    /// Handles that the run was told, each with an expression for what the program is told.
    pub addresses: HashMap<i128, String>,
    declarations: Vec<String>,
    taken: IndexSet<String>,
    uses: HashMap<String, usize>,
    functions: Vec<String>,
    body: Body,
    data: Vec<u8>,
    offsets: HashMap<u64, usize>,
    files: Files,
}

/// The function that is being written.
#[derive(Default)]
pub struct Body {
    /// Calls of the functions that earlier lines have become.
    parts: Vec<String>,
    lines: Vec<String>,
    stage: Option<(Stage, String)>,
    place: String,
    is_place_shown: bool,
}

fn function_text(signature: &str, lines: &[String]) -> String {
    let indented =
        |line: &String| if line.is_empty() { "\n".into() } else { format!("    {line}\n") };
    let body: String = lines.iter().map(indented).collect();
    format!("{signature} {{\n{}}}\n", body.trim_start_matches('\n'))
}

impl Listing {
    pub fn line(&mut self, statement: String) {
        let body = &mut self.body;
        if !std::mem::replace(&mut body.is_place_shown, true) && !body.place.is_empty() {
            body.lines.extend([String::new(), comment(&body.place)]);
        }
        body.lines.extend(statement.lines().map(String::from));
    }

    /// Says where in the suite the next statements come from.
    pub fn at(&mut self, place: String) {
        if place == self.body.place {
            return;
        }
        (self.body.place, self.body.is_place_shown) = (place, false);
        if self.body.lines.len() > FUNCTION_LINES {
            let (name, lines) =
                (self.identifier("part", "of_it"), std::mem::take(&mut self.body.lines));
            self.functions.push(function_text(&format!("static void {name}(void)"), &lines));
            self.body.parts.push(format!("{name}();"));
        }
    }

    /// Announces a stage as a worker does: with no `subject`, an announcement of the same stage stands.
    pub fn stage(&mut self, site: Site, stage: Stage, subject: Option<&str>) {
        let text = format!("{stage} {}", site.about(subject)).trim_end().to_owned();
        let stands =
            |(last, said): &(Stage, String)| *last == stage && (subject.is_none() || *said == text);
        if !self.body.stage.as_ref().is_some_and(stands) {
            emit!(self, "stage({});", label(&text));
            self.body.stage = Some((stage, text));
        }
    }

    /// Notes, in the program and beside it, something that it does not do.
    pub fn leave_out(&mut self, what: String) {
        self.line(comment(&format!("Left out: {what}.")));
        self.limits.insert(format!("It leaves out {what}."));
    }

    /// Starts a function. Returns the one that was being written, for `end_function`.
    pub fn begin_function(&mut self) -> Body {
        std::mem::take(&mut self.body)
    }

    /// Returns its name.
    pub fn end_function(&mut self, outer: Body, (prefix, name): (&str, &str)) -> String {
        let (body, name) =
            (std::mem::replace(&mut self.body, outer), self.identifier(prefix, name));
        let lines = [body.parts, body.lines].concat();
        self.functions.push(function_text(&format!("static void {name}(void)"), &lines));
        name
    }

    /// One that is like no other. No name of C's, OpenCL's or the runtime's has such a prefix.
    fn identifier(&mut self, prefix: &str, name: &str) -> String {
        let stem = format!("{prefix}_{}", word(name));
        let uses = self.uses.entry(stem.clone()).or_default();
        loop {
            *uses += 1;
            let name = if *uses == 1 { stem.clone() } else { format!("{stem}_{uses}") };
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }

    pub fn variable(&mut self, c_type: &str, prefix: &str, name: &str) -> String {
        let variable = self.identifier(prefix, name);
        self.declarations.push(format!("static {c_type}{variable};\n"));
        variable
    }

    /// Declares an object, in the context and on the device of `kin`.
    pub fn declare(&mut self, id: &Id, class: Class, kin: &Object) -> Object {
        let (prefix, c_type, _) = class.spellings();
        let variable = self.variable(c_type, prefix, &id.name);
        let context = if class == Class::Context { &variable } else { &kin.context }.clone();
        let object = Object { variable, class, context, references: 1, ..kin.clone() };
        self.objects.insert(id.number, object.clone());
        object
    }

    /// One that was never made is NULL.
    pub fn object(&self, id: &Id) -> Object {
        let null =
            || Object { variable: "NULL".into(), device: "device".into(), ..Object::default() };
        self.objects.get(&id.number).cloned().unwrap_or_else(null)
    }

    /// A pointer to these bytes in `data.bin`.
    pub fn data(&mut self, bytes: &[u8]) -> String {
        let key = digest(bytes);
        let known =
            self.offsets.get(&key).copied().filter(|&at| self.data[at..].starts_with(bytes));
        let offset = known.unwrap_or_else(|| {
            let offset = self.data.len().next_multiple_of(DATA_ALIGNMENT);
            self.data.resize(offset, 0);
            self.data.extend(bytes);
            self.offsets.insert(key, offset);
            offset
        });
        format!("data + {offset}")
    }

    /// A pointer to one value.
    pub fn value(&mut self, bytes: &[u8]) -> String {
        inline_bytes(bytes).unwrap_or_else(|| self.data(bytes))
    }

    /// Adds a file unless there is one like it, and returns its name.
    pub fn file(&mut self, name: &str, extension: &str, contents: &[u8]) -> String {
        let mut path = format!("{}.{extension}", word(name));
        for number in 2.. {
            if self.files.entry(path.clone()).or_insert_with(|| contents.into()) == contents {
                break;
            }
            path = format!("{}-{number}.{extension}", word(name));
        }
        path
    }

    /// Adds files under the names that they are included by, and returns their directory.
    pub fn includes(&mut self, program: &str, files: &[(&str, &str)]) -> String {
        let directory = self.identifier("include", program);
        let entry =
            |(name, text): &(&str, &str)| (format!("{directory}/{name}"), text.as_bytes().into());
        self.files.extend(files.iter().map(entry));
        directory
    }

    /// Every file of the program. The statements so far are its `main`.
    pub fn finish(self, heading: &str) -> Files {
        let heading: String = heading.lines().map(|line| comment(line) + "\n").collect();
        let lines = [self.body.parts, self.body.lines].concat();
        let main = function_text("int main(int argc, char **argv)", &lines);
        let mut sections = vec![heading + "#include \"support.h\"\n", self.declarations.concat()];
        sections.extend(self.functions.into_iter().chain([main]));
        sections.retain(|section| !section.is_empty());
        let main = sections.join("\n");

        let is_called = |calls: &[&str]| calls.iter().any(|call| main.contains(call));
        let extras = EXTRAS.iter().filter(|(_, calls)| is_called(calls)).map(|(file, _)| file);
        let runtime = RUNTIME.iter().chain(extras).map(|(name, text)| (*name, text.to_string()));
        let errors = names::errors().map(|(name, code)| format!("NAMED({name}, {code})\n"));
        let texts = [("main.c", main.clone()), ("errors.h", errors.collect())];
        let texts = texts.into_iter().chain(runtime).map(|(name, text)| (name.into(), text.into()));
        texts.chain(self.files).chain([("data.bin".into(), self.data)]).collect()
    }
}
