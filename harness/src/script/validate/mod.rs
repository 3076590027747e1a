//! Checks a script without a device: every name, type, expression and combination of keys.

mod declare;
mod steps;

pub use declare::requires;

use super::layout::{Layout, Layouts};
use super::names::{self, Kind, KERNEL_LIMITS};
use super::needs::device_value;
use super::storage::Storage;
use super::syntax::{Fields, Formula, Script, Word};
use super::MAIN;
use crate::base::yaml::{unknown, Error};
use crate::record::DeviceInfo;
use crate::reference::{name_is_known, Expr};
use indexmap::IndexMap;
use std::sync::Arc;

type Checked = Result<(), Error>;

/// How many names an expression may reach through, one behind another.
const MAX_DEPTH: usize = 100;

pub fn validate(script: &Script) -> Checked {
    if !script.has_steps() {
        return Err(Error::new(
            "the case has no steps; add `steps`, or a program to run such as `command`",
        ));
    }
    let mut validator = Validator { layouts: Layouts::of(script)?, symbols: IndexMap::new() };
    validator.define(Kind::Context, MAIN);
    validator.define(Kind::Queue, MAIN);
    requires(&script.requires)?;
    validator.block(script.block(), None)
}

pub fn identifier(name: &str) -> Result<(), Error> {
    let word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if word && name.starts_with(|c: char| !c.is_ascii_digit()) {
        return Ok(());
    }
    Err(Error::new(format!("`{name}` cannot be a name: use letters, digits and `_`")))
}

fn ensure(holds: bool, message: impl Into<String>) -> Checked {
    holds.then_some(()).ok_or_else(|| Error::new(message))
}

/// A buffer, an image, host or shared memory, or a view.
#[derive(Clone)]
struct Data {
    layout: Arc<Layout>,
    storage: Storage,
    split: bool,
    addressed: bool,
}

/// What is known of a value once its expressions have been followed.
#[derive(Clone, Copy, Default)]
struct Reach {
    /// Whether a driver has a say in it.
    observes: bool,
    depth: usize,
}

#[derive(Clone, Default)]
struct Symbol<'s> {
    data: Option<Data>,
    /// Those that give its value, until they have been followed.
    formulas: Vec<&'s Formula>,
    reach: Option<Reach>,
}

struct Validator<'s> {
    layouts: Layouts,
    symbols: IndexMap<(Kind, String), Symbol<'s>>,
}

impl<'s> Validator<'s> {
    fn define(&mut self, kind: Kind, name: &str) {
        self.symbols.entry((kind, name.into())).or_default();
    }

    fn define_value(&mut self, name: &str, symbol: Symbol<'s>) -> Checked {
        identifier(name)?;
        let free = Expr::parse(name).is_ok_and(|expr| expr.names() == [name]);
        let reserved = ["got", "device", "kernel"].contains(&name) || names::is_null(name);
        let taken = !free || reserved || name.starts_with("CL_");
        ensure(!taken, format!("`{name}` has a meaning in expressions: choose another name"))?;
        let earlier = self.symbols.insert((Kind::Value, name.into()), symbol);
        ensure(earlier.is_none(), format!("`{name}` is declared already; choose another name"))
    }

    fn symbol(&self, kind: Kind, name: &str) -> Option<&Symbol<'s>> {
        self.symbols.get(&(kind, name.to_owned()))
    }

    fn names_of(&self, kind: Kind) -> impl Iterator<Item = &String> {
        self.symbols.keys().filter(move |(known, _)| *known == kind).map(|(_, name)| name)
    }

    fn exists(&self, kind: Kind, name: &str) -> Result<(), Error> {
        match kind {
            Kind::Value => self.data_named(name).map(drop),
            Kind::Kernel => {
                let programs = self.names_of(Kind::Program).cloned().collect();
                let (program, kernel) = names::program_and_kernel(name, programs)?;
                self.exists(Kind::Program, &program).and(identifier(kernel))
            }
            _ if self.symbol(kind, name).is_some() => Ok(()),
            _ => Err(Error::new(unknown(kind.word(), name, self.names_of(kind)))),
        }
    }

    fn all_exist<'w>(&self, kind: Kind, names: impl IntoIterator<Item = &'w Word>) -> Checked {
        names
            .into_iter()
            .try_for_each(|name| self.exists(kind, name).map_err(|why| name.error(why)))
    }

    fn data_named(&self, name: &str) -> Result<Data, Error> {
        self.symbol(Kind::Value, name).and_then(|symbol| symbol.data.clone()).ok_or_else(|| {
            let buffers = self.symbols.iter().filter(|(_, symbol)| symbol.data.is_some());
            Error::new(unknown("buffer", name, buffers.map(|((_, name), _)| name)))
        })
    }

    fn data(&self, name: &Word) -> Result<Data, Error> {
        self.data_named(name).map_err(|cause| name.error(cause))
    }

    /// Memory that is in one piece, and of a kind that `user` can take.
    fn single(&self, name: &Word, user: &str, fits: fn(Storage) -> bool) -> Result<Data, Error> {
        let data = self.data(name)?;
        let what = if data.split { "a split buffer" } else { data.storage.describe() };
        if data.split || !fits(data.storage) {
            return Err(name.error(format!("{user} cannot take `{}`, which is {what}", **name)));
        }
        Ok(data)
    }

    fn formulas<'f>(&mut self, formulas: impl IntoIterator<Item = &'f Formula>) -> Checked {
        formulas.into_iter().try_for_each(|formula| self.formula(formula).map(drop))
    }

    fn formula(&mut self, formula: &Formula) -> Result<Reach, Error> {
        self.follow_formula(formula, &mut Vec::new())
    }

    /// `path` holds the names whose values are waiting for this one.
    fn follow_formula(
        &mut self,
        formula: &Formula,
        path: &mut Vec<String>,
    ) -> Result<Reach, Error> {
        let mut reach = Reach::default();
        for name in formula.parse()?.names() {
            if !name_is_known(name, |name| self.has_value(name).is_ok()) {
                self.has_value(name).map_err(|why| formula.fault(why))?;
            }
            reach.observes |= ["got.", "device.", "kernel."].iter().any(|it| name.starts_with(it));
            let root = names::buffer_and_field(name.strip_prefix("got.").unwrap_or(name)).0;
            let behind = self.follow(root, path).map_err(|error| error.or_at(formula.line))?;
            reach.observes |= behind.observes;
            reach.depth = reach.depth.max(behind.depth);
        }
        Ok(reach)
    }

    fn follow(&mut self, name: &str, path: &mut Vec<String>) -> Result<Reach, Error> {
        let Some(symbol) = self.symbol(Kind::Value, name) else { return Ok(Reach::default()) };
        if let Some(reach) = symbol.reach {
            return Ok(reach);
        }
        if let Some(start) = path.iter().position(|earlier| earlier == name) {
            let circle = path[start..].join(" -> ");
            return Err(Error::new(format!("`{name}` depends on itself: {circle} -> {name}")));
        }
        let too_deep = format!("`{name}` is in a chain of more than {MAX_DEPTH} names; shorten it");
        ensure(path.len() < MAX_DEPTH, &too_deep)?;
        let mut reach = Reach::default();
        path.push(name.into());
        for formula in symbol.formulas.clone() {
            let part = self.follow_formula(formula, path)?;
            reach.observes |= part.observes;
            reach.depth = reach.depth.max(part.depth + 1);
        }
        path.pop();
        ensure(reach.depth <= MAX_DEPTH, too_deep)?;
        self.symbols.entry((Kind::Value, name.into())).or_default().reach = Some(reach);
        Ok(reach)
    }

    /// Whether an expression can use this name, and if not, why.
    fn has_value(&self, name: &str) -> Result<(), Error> {
        if device_value(name, &DeviceInfo::default()).is_some() {
            return Ok(());
        }
        match names::buffer_and_field(name) {
            ("device", limit) => {
                Err(Error::new(unknown("device property", limit, crate::opencl::limit_names())))
            }
            ("kernel", rest) => {
                let (kernel, limit) = rest
                    .rsplit_once('.')
                    .ok_or_else(|| Error::new("write `kernel.NAME.PROPERTY`"))?;
                let known = KERNEL_LIMITS.map(|(name, _)| name);
                if !known.contains(&limit) {
                    return Err(Error::new(unknown("kernel property", limit, known)));
                }
                self.exists(Kind::Kernel, kernel)
            }
            ("got", rest) => {
                let (buffer, field) = names::buffer_and_field(rest);
                self.data_named(buffer)?.layout.field(field).map(drop)
            }
            (root, field) => match self.symbol(Kind::Value, root) {
                Some(Symbol { data: Some(data), .. }) => data.layout.field(field).map(drop),
                Some(_) if field.is_empty() => Ok(()),
                Some(_) => Err(Error::new(format!("`{root}` has no part `{field}`"))),
                None if root.starts_with("CL_") => Err(Error::new(unknown(
                    "constant",
                    root,
                    crate::opencl::names::constants().map(|it| it.0),
                ))),
                None => Err(Error::new(unknown("name", root, self.names_of(Kind::Value)))),
            },
        }
    }

    /// `value` goes with a plain type, and `fields` with a struct.
    fn contents_fit(
        layout: &Layout,
        key: &str,
        value: &Option<Formula>,
        fields: &Fields,
    ) -> Checked {
        if let (Some(value), None) = (value, layout.plain()) {
            return Err(
                value.error(format!("`{}` is a struct: use `fields`, not `{key}`", layout.name))
            );
        }
        fields
            .iter()
            .try_for_each(|(name, it)| layout.field(name).map(drop).map_err(|why| it.error(why)))
    }

    fn contents(&mut self, layout: &Layout, value: &Option<Formula>, fields: &Fields) -> Checked {
        ensure(
            value.is_some() || !fields.is_empty(),
            "the key `value` (or `fields`) is missing; add one",
        )?;
        Self::contents_fit(layout, "value", value, fields)?;
        self.formulas(value.iter().chain(fields.values()))
    }
}
