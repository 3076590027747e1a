//! Reads a kernel's parameters from its source, through plain macros and typedefs.
//!
//! Drivers give them only for programs built with an option of their own, and leave typedefs as they
//! are. A type decides what is shown, compared or remarked on, never which bytes a driver is given.

use crate::base::lines::pattern;
use crate::reference::Scalar;
use std::collections::{HashMap, HashSet};

/// Each signed integer with its unsigned one. Halves are kept as bits, since a device without
/// `cl_khr_fp16` can still store them.
const INTEGERS: [(Scalar, Scalar); 4] = [
    (Scalar::Char, Scalar::UChar),
    (Scalar::Short, Scalar::UShort),
    (Scalar::Int, Scalar::UInt),
    (Scalar::Long, Scalar::ULong),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parameter {
    /// As a suite can use it.
    pub name: Option<String>,
    /// The one scalar that its type is made of.
    pub scalar: Option<Scalar>,
    /// It points to global or constant memory.
    pub is_global: bool,
    pub is_constant: bool,
}

pub struct Declarations {
    /// The source without its comments, and with `#` alone for each conditional directive.
    code: String,
    /// The words of each macro, typedef and struct. One with several definitions has those of all.
    meanings: HashMap<String, Vec<String>>,
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn scalar_named(word: &str) -> Option<Scalar> {
    match word.trim_end_matches(|c: char| c.is_ascii_digit()) {
        "float" | "cfloat_t" => Some(Scalar::Float),
        "double" | "cdouble_t" => Some(Scalar::Double),
        "half" => Some(Scalar::UShort),
        stem => INTEGERS.into_iter().flat_map(<[_; 2]>::from).find(|it| it.name() == stem),
    }
}

impl Declarations {
    pub fn of<'t>(texts: impl Iterator<Item = &'t str>, options: &str) -> Self {
        let text = Vec::from_iter(texts).join("\n");
        let noise =
            pattern!(r"//[^\n]*|/\*(?s:.*?)\*/|\\\n|__attribute__\s*\(\((?:[^()]|\([^()]*\))*\)\)");
        let text = noise.replace_all(&text, " ");
        let directive = pattern!(r"(?m)^[ \t]*(?:(#)[ \t]*(?:if|endif)|#).*");
        let code = directive.replace_all(&text, "$1").into_owned();
        let mut meanings = HashMap::<String, Vec<String>>::new();
        for (form, text) in [
            (pattern!(r"-D\s*(?<name>\w+)=(?<meaning>\S+)"), options),
            (pattern!(r"#[ \t]*define[ \t]+(?<name>\w+)[ \t](?<meaning>.*)"), &text),
            (pattern!(r"typedef\s(?<meaning>[^;{]*(?:\{[^}]*\})?)\s*\b(?<name>\w+)\s*;"), &code),
            (pattern!(r"struct\s+(?<name>\w+)\s*\{(?<meaning>[^}]*)\}"), &code),
        ] {
            for found in form.captures_iter(text) {
                let meaning = words(&found["meaning"]).map(String::from);
                meanings.entry(found["name"].into()).or_default().extend(meaning);
            }
        }
        Self { code, meanings }
    }

    /// None unless the source has one definition of it, which no macro wrote. `count` settles
    /// whether the parameters under an `#if` are there.
    pub fn kernel(&self, name: &str, count: usize) -> Option<Vec<Parameter>> {
        let definitions = self.code.match_indices(name).filter_map(|(start, _)| {
            let (list, rest) = self.code[start + name.len()..].split_once(')')?;
            let list = list.trim_start().strip_prefix('(')?;
            let is_whole_word =
                !self.code[..start].ends_with(|c: char| c.is_alphanumeric() || c == '_');
            (is_whole_word && rest.trim_start().starts_with('{')).then_some(list)
        });
        let [list] = Vec::from_iter(definitions)[..] else { return None };
        let unconditional = String::from_iter(list.split('#').step_by(2));
        let list = [list, &unconditional].into_iter().find(|it| it.split(',').count() == count)?;
        list.split(',').map(|text| self.parameter(text)).collect()
    }

    /// None where a macro may stand for any number of them.
    fn parameter(&self, text: &str) -> Option<Parameter> {
        let name = words(text).next_back().filter(|name| !self.meanings.contains_key(*name))?;
        let (pointee, _) = text.split_once('*').or(text.rsplit_once(name))?;
        let mut plain = Vec::new();
        self.expand(words(pointee).collect(), &mut HashSet::new(), &mut plain);
        let has = |keyword| plain.iter().any(|word| word.trim_start_matches('_') == keyword);
        let scalars = HashSet::<Scalar>::from_iter(plain.iter().filter_map(|it| scalar_named(it)));
        let scalar = match (&Vec::from_iter(scalars)[..], has("unsigned")) {
            ([], true) => Some(Scalar::UInt),
            ([one], true) => INTEGERS.iter().find(|it| it.0 == *one).map(|it| it.1),
            ([one], false) => Some(*one),
            _ => None,
        };
        let name = name.trim_end_matches("__base").trim_start_matches('_').to_lowercase();
        Some(Parameter {
            name: name.starts_with(|c: char| c.is_ascii_lowercase()).then_some(name),
            scalar,
            is_global: text.contains('*') && (has("global") || has("constant")),
            is_constant: has("const") || has("constant") || has("read_only"),
        })
    }

    fn expand<'s>(
        &'s self,
        all: Vec<&'s str>,
        met: &mut HashSet<&'s str>,
        plain: &mut Vec<&'s str>,
    ) {
        for word in all {
            match self.meanings.get(word) {
                Some(_) if !met.insert(word) => {}
                Some(meaning) => self.expand(meaning.iter().map(|it| &**it).collect(), met, plain),
                None => plain.push(word),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_are_followed_through_macros_typedefs_and_structs() {
        let source = "#define GLOBAL_MEM __global\n typedef unsigned short index;\n\
            typedef struct { float2 a; float b; } pair; typedef struct { int a; float b; } mixed;\n\
            #ifdef WIDE\n#define REAL double\n#else\n#define REAL float\n#endif\n\
            void other_k(int x) {} kernel void k(global int *declared_only);\n\
            kernel __attribute__((reqd_work_group_size(1, 1, 1))) void k(\n\
                GLOBAL_MEM const T *restrict in__base, // the input, (all)\n\
                #if 0\n int absent,\n #endif\n\
                global pair *const out, local index *at, mixed m, REAL r) { other_k(1); }";
        let parameters =
            Declarations::of([source].into_iter(), "-D T=long4").kernel("k", 5).unwrap();
        let facts = parameters
            .iter()
            .map(|it| (it.name.as_deref().unwrap(), it.scalar, it.is_global, it.is_constant));
        assert_eq!(
            Vec::from_iter(facts),
            [
                ("in", Some(Scalar::Long), true, true),
                ("out", Some(Scalar::Float), true, false),
                ("at", Some(Scalar::UShort), false, false),
                ("m", None, false, false),
                ("r", None, false, false),
            ]
        );
    }
}
