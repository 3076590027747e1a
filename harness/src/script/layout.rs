//! How an element lies in memory. A struct is the list of its plain fields, however deep.

use super::syntax::{Script, Word};
use crate::base::yaml::{nearest, unknown, Error};
use crate::reference::{ElementType, Scalar};
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

const MAX_STRUCT_BYTES: usize = 1 << 20;
/// Of what describes the fields of all of a case's structs, which can double with each line.
const MAX_FIELD_BYTES: usize = 64 << 20;

#[derive(Debug)]
pub struct Layout {
    pub name: String,
    pub size: usize,
    alignment: usize,
    /// A type that is no struct has one, with no name.
    pub fields: Vec<Field>,
}

#[derive(Debug, Clone)]
pub struct Field {
    /// Such as `a` or `inner.b`.
    pub name: String,
    pub element: ElementType,
    /// Those of an array member.
    pub dimensions: Vec<usize>,
    /// Where each of its elements lies in the struct.
    pub offsets: Vec<usize>,
}

impl Field {
    /// The shape of its values, in an array of structs of shape `outer`.
    pub fn shape(&self, outer: &[usize]) -> Vec<usize> {
        let lanes = Some(self.element.lanes).filter(|&lanes| lanes > 1);
        outer.iter().chain(&self.dimensions).copied().chain(lanes).collect()
    }

    /// Its elements, packed, out of structs that are `stride` bytes apart.
    pub fn gather<'a>(&self, structs: &'a [u8], stride: usize) -> Cow<'a, [u8]> {
        let size = self.element.size();
        if size == stride {
            return structs.into();
        }
        let items = structs.chunks_exact(stride);
        let parts = items.flat_map(|item| self.offsets.iter().map(|&at| &item[at..at + size]));
        parts.flatten().copied().collect()
    }

    /// The reverse of `gather`.
    pub fn scatter(&self, packed: &[u8], structs: &mut [u8], stride: usize) {
        let size = self.element.size();
        let starts = (0..structs.len()).step_by(stride);
        let places = starts.flat_map(|start| self.offsets.iter().map(move |at| start + at));
        for (at, value) in places.zip(packed.chunks_exact(size)) {
            structs[at..at + size].copy_from_slice(value);
        }
    }
}

impl Layout {
    pub fn of(element: ElementType) -> Layout {
        let field = Field { name: String::new(), element, dimensions: vec![], offsets: vec![0] };
        let size = element.size();
        // A complex number is aligned as the vector of two that kernels declare it as.
        Layout { name: element.to_string(), size, alignment: size, fields: vec![field] }
    }

    /// Its type, unless it is a struct.
    pub fn plain(&self) -> Option<ElementType> {
        self.fields.first().filter(|field| field.name.is_empty()).map(|field| field.element)
    }

    /// A field by name; the empty name is the whole of a type that is no struct.
    pub fn field(&self, name: &str) -> Result<&Field, Error> {
        self.fields.iter().find(|field| field.name == name).ok_or_else(|| {
            let names: Vec<_> = self.fields.iter().map(|field| &*field.name).collect();
            Error::new(match (self.plain(), name) {
                (Some(_), _) => format!("`{}` is no struct: it has no field `{name}`", self.name),
                (None, "") => format!(
                    "`{}` is a struct: name one of its fields, {}",
                    self.name,
                    names.join(", ")
                ),
                (None, _) => unknown("field", name, names),
            })
        })
    }

    pub fn has(&self, scalar: Scalar) -> bool {
        self.fields.iter().any(|field| field.element.scalar == scalar)
    }

    /// Appends a member such as `float[3][4]`, as a C compiler would.
    fn append(
        &mut self,
        name: &str,
        declared: &Word,
        known: &Layouts,
        field_bytes: &mut usize,
    ) -> Result<(), Error> {
        let mut parts = declared.split('[');
        let base = parts.next().unwrap_or_default().trim();
        let member = known.named(base).map_err(|cause| declared.error(cause))?;
        let length =
            |part: &str| part.trim().strip_suffix(']')?.trim().parse().ok().filter(|&n| n > 0);
        let dimensions: Vec<usize> = parts.map(length).collect::<Option<_>>().ok_or_else(|| {
            declared.error(format!(
                "`{}` is not a field's type; write one like `float` or `float[3][4]`",
                **declared
            ))
        })?;
        let count = dimensions.iter().fold(1_usize, |count, &n| count.saturating_mul(n));
        let start = self.size.next_multiple_of(member.alignment);
        self.size = start.saturating_add(count.saturating_mul(member.size));
        if self.size > MAX_STRUCT_BYTES {
            return Err(declared.error(format!(
                "the struct is over the limit of {MAX_STRUCT_BYTES} bytes; make it smaller"
            )));
        }
        self.alignment = self.alignment.max(member.alignment);
        for inner in &member.fields {
            let starts = (0..count).map(|index| start + index * member.size);
            let field = Field {
                name: format!("{name}.{}", inner.name).trim_end_matches('.').into(),
                element: inner.element,
                dimensions: [&dimensions[..], &inner.dimensions].concat(),
                offsets: starts
                    .flat_map(|at| inner.offsets.iter().map(move |by| at + by))
                    .collect(),
            };
            *field_bytes += size_of::<Field>()
                + field.name.len()
                + size_of::<usize>() * (field.dimensions.len() + field.offsets.len());
            if *field_bytes > MAX_FIELD_BYTES {
                let limit = MAX_FIELD_BYTES >> 20;
                return Err(declared.error(format!(
                    "with their fields written out, the structs are over {limit} MiB; make them smaller"
                )));
            }
            self.fields.push(field);
        }
        Ok(())
    }
}

/// The types that a script can name.
#[derive(Default)]
pub struct Layouts(HashMap<String, Arc<Layout>>);

impl Layouts {
    pub fn of(script: &Script) -> Result<Layouts, Error> {
        let (mut known, mut field_bytes) = (Layouts::default(), 0);
        for (name, members) in &script.structs {
            let Some((_, first)) = members.first() else {
                return Err(Error::new(format!(
                    "the struct `{name}` has no fields; give it at least one"
                )));
            };
            if known.named(name).is_ok() {
                return Err(first.error(format!("`{name}` is a type already; choose another name")));
            }
            let mut layout = Layout { name: name.clone(), size: 0, alignment: 1, fields: vec![] };
            for (member, declared) in members {
                super::validate::identifier(member).map_err(|cause| declared.error(cause))?;
                layout.append(member, declared, &known, &mut field_bytes)?;
            }
            layout.size = layout.size.next_multiple_of(layout.alignment);
            known.0.insert(name.clone(), Arc::new(layout));
        }
        Ok(known)
    }

    pub fn get(&self, name: &Word) -> Result<Arc<Layout>, Error> {
        self.named(name).map_err(|cause| name.error(cause))
    }

    fn named(&self, name: &str) -> Result<Arc<Layout>, Error> {
        if let Some(layout) = self.0.get(name) {
            return Ok(layout.clone());
        }
        match name.parse::<ElementType>() {
            Ok(element) => Ok(Arc::new(Layout::of(element))),
            Err(_) if nearest(name, self.0.keys()).is_some() => {
                Err(Error::new(unknown("type", name, self.0.keys())))
            }
            Err(error) => Err(Error::new(error.to_string())),
        }
    }
}
