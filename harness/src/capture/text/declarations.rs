//! What the steps of a case use, and the files beside it.

use super::{flow, one_or_many, program_name, queue_name, quoted, values, Writer};
use crate::base::yaml::MAX_FILE_BYTES;
use crate::capture::trace::{MemoryKind, Origin, Sampler, Work};
use crate::opencl::names::*;
use crate::reference::Scalar;

const FLAGS: [(u64, &str); 8] = [
    (CL_MEM_READ_ONLY, "read-only"),
    (CL_MEM_WRITE_ONLY, "write-only"),
    (CL_MEM_USE_HOST_PTR, "use-host-ptr"),
    (CL_MEM_ALLOC_HOST_PTR, "alloc-host-ptr"),
    (CL_MEM_COPY_HOST_PTR, "copy-host-ptr"),
    (CL_MEM_HOST_READ_ONLY, "host-read-only"),
    (CL_MEM_HOST_WRITE_ONLY, "host-write-only"),
    (CL_MEM_HOST_NO_ACCESS, "host-no-access"),
];

impl<'a> Writer<'a> {
    pub(super) fn declare(&mut self) {
        let trace = self.trace;
        let structs = self.structs.iter().map(|(name, field)| format!("{name}: {field}")).collect();
        let queues = self.queues.iter().filter_map(|&queue| {
            let it = trace.queues[queue];
            let keys = [(it.out_of_order, "out-of-order: true"), (it.profiling, "profiling: true")];
            let keys = Vec::from_iter(keys.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
            (queue > 0 || !keys.is_empty())
                .then(|| format!("{}: {}", queue_name(queue), flow(&keys)))
        });
        let queues = queues.collect();
        let samplers = self.samplers.iter().map(|&sampler| {
            let Sampler { normalized, addressing, filter } = trace.samplers[sampler];
            let keys =
                format!("normalized: {normalized}, addressing: {addressing}, filter: {filter}");
            format!("sampler{}: {{{keys}}}", sampler + 1)
        });
        let samplers = samplers.collect();
        let programs = trace.actions.iter().flat_map(|action| match action.work {
            Work::Build(program) => self.program(program),
            _ => Vec::new(),
        });
        let programs = programs.collect();
        let mut buffers =
            Vec::from_iter(self.memories.clone().into_iter().map(|it| self.buffer(it)));
        buffers.append(&mut self.host_memory);
        let sections: [(&str, Vec<String>); 6] = [
            ("structs", structs),
            ("queues", queues),
            ("samplers", samplers),
            ("programs", programs),
            ("buffers", buffers),
            ("steps", std::mem::take(&mut self.steps)),
        ];
        for (key, lines) in sections.into_iter().filter(|(_, lines)| !lines.is_empty()) {
            self.case.lines.push(format!("{key}:"));
            self.case.lines.extend(lines.iter().map(|line| format!("  {line}")));
        }
    }

    /// Returns its name.
    fn file(&mut self, name: &str, bytes: &[u8]) -> String {
        let name = format!("{}{name}", self.prefix);
        // An output directory keeps no empty file.
        self.case.files.insert(name.clone(), if bytes.is_empty() { b"\n" } else { bytes }.into());
        name
    }

    /// The `file` that holds some bytes.
    fn stored(&mut self, name: &str, bytes: &'a [u8]) -> String {
        if let Some(known) = self.stored.get(bytes) {
            return known.clone();
        }
        let files =
            bytes.chunks(MAX_FILE_BYTES as usize).zip(1..).map(|(part, number)| match number {
                1 => self.file(&format!("{name}.bin"), part),
                _ => self.file(&format!("{name}.{number}.bin"), part),
            });
        let files = one_or_many(files);
        self.stored.insert(bytes, files.clone());
        files
    }

    fn program(&mut self, place: usize) -> Vec<String> {
        let (it, name) = (&self.trace.programs[place], program_name(place));
        let mut keys = vec![match &it.origin {
            Origin::Source(text) => {
                format!("file: {}", self.file(&format!("{name}.cl"), text.as_bytes()))
            }
            Origin::Il(module) => format!("il: {}", self.file(&format!("{name}.spv"), module)),
            Origin::BinaryOf(original) => format!("binary-of: {}", program_name(*original)),
            Origin::Link(parts) => {
                format!("link: {}", one_or_many(parts.iter().copied().map(program_name)))
            }
        }];
        if !it.options.is_empty() {
            keys.push(format!("options: {}", quoted(&it.options.replace('$', "$$"))));
        }
        keys.extend(it.headers.as_ref().map(|_| "compile-only: true".into()));
        let headers = it.headers.as_deref().unwrap_or_default();
        for (key, files) in [("includes", &it.includes[..]), ("headers", headers)] {
            keys.extend((!files.is_empty()).then(|| format!("{key}:")));
            for ((included, text), number) in files.iter().zip(1..) {
                let same = self.case.files.iter().find(|(_, bytes)| *bytes == text.as_bytes());
                let file = match same {
                    Some((file, _)) => file.clone(),
                    None if key == "headers" => {
                        self.file(&format!("{name}.{number}.h"), text.as_bytes())
                    }
                    None => self.file(&format!("{name}-{included}"), text.as_bytes()),
                };
                keys.push(format!("  {}: {{file: {file}}}", quoted(included)));
            }
        }
        [format!("{name}:")].into_iter().chain(keys.iter().map(|key| format!("  {key}"))).collect()
    }

    fn contents(&mut self, name: &str, scalar: Scalar, bytes: &'a [u8]) -> String {
        match values::short(scalar, bytes) {
            Some(values) => format!("fill: {values}"),
            None => format!("file: {}", self.stored(name, bytes)),
        }
    }

    fn buffer(&mut self, memory: usize) -> String {
        let (it, name) = (&self.trace.memories[memory], self.trace.name_of(memory));
        let mut keys = match it.image() {
            Some(image) => vec![
                format!("image: {}, type: {}", image.kind, image.pixel),
                format!("shape: {}", one_or_many(image.sizes.iter().rev())),
                format!("channel-order: {}, channel-type: {}", image.order, image.channel),
            ],
            None => vec![format!("type: {}, len: {}", it.scalar(), self.elements(memory, it.size))],
        };
        match it.kind {
            MemoryKind::Part { parent, offset } => {
                let offset = self.elements(parent, offset);
                keys.push(format!("parent: {}, offset: {offset}", self.trace.name_of(parent)));
            }
            MemoryKind::Shared { alignment: 0 } => keys.push("memory: svm".into()),
            MemoryKind::Shared { alignment } => {
                keys.push(format!("memory: svm, alignment: {alignment}"))
            }
            _ => keys.extend(it.initial.map(|bytes| self.contents(&name, it.scalar(), bytes))),
        }
        let is_unwritten = it.initial.is_none() && !matches!(it.kind, MemoryKind::Part { .. });
        keys.extend((is_unwritten && self.trace.starts_with_zeros).then(|| "fill: 0".into()));
        let flags =
            Vec::from_iter(FLAGS.iter().filter(|flag| it.flags & flag.0 != 0).map(|it| it.1));
        keys.extend((!flags.is_empty()).then(|| format!("flags: {}", one_or_many(flags))));
        format!("{name}: {}", flow(&keys))
    }

    /// Declares memory of the host that holds `bytes`, or else has room for `size`. Returns its name.
    pub(super) fn host(
        &mut self,
        role: &str,
        scalar: Scalar,
        size: u64,
        bytes: Option<&'a [u8]>,
    ) -> String {
        // Without a `_` before the number, no buffer of the program has this name.
        let name = format!("{role}{}", self.host_memory.len() + 1);
        let contents = bytes.map_or("poison: false".into(), |it| self.contents(&name, scalar, it));
        let len = size / scalar.size() as u64;
        self.host_memory
            .push(format!("{name}: {{type: {scalar}, len: {len}, memory: host, {contents}}}"));
        name
    }

    /// An expression for some values.
    pub(super) fn expression(&mut self, role: &str, scalar: Scalar, bytes: &'a [u8]) -> String {
        let short = values::short(scalar, bytes);
        short.unwrap_or_else(|| self.host(role, scalar, bytes.len() as u64, Some(bytes)))
    }
}
