//! One point of a matrix.
//!
//! A case keeps only its id and its place in the matrix. What it does is built anew on demand, so
//! that a large run holds few scripts at a time.

use super::files_axis;
use super::matrix::{Lack, Matrix};
use super::outside::{self, Outside, OutsideKeys};
use super::substitute::{Bindings, Unresolved};
use crate::base::input::Source;
use crate::base::yaml::{self, Error, FileError, Node};
use crate::record::{CaseId, Origin};
use crate::script::Script;
use indexmap::IndexMap;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

#[derive(Clone)]
pub struct Case {
    pub id: CaseId,
    pub tags: Vec<String>,
    pub mirrors: Vec<String>,
    pub timeout: Option<Duration>,
    pub(super) template: Arc<Template>,
    pub(super) point: usize,
}

/// What a case does.
pub enum Body {
    Steps(Box<Script>),
    /// The script holds only the requirements.
    Outside(Box<Outside>, Box<Script>),
    /// It cannot run until a parameter is set, as this says.
    Unset(String),
}

pub(super) struct Suite {
    pub source: Source,
    pub name: String,
    pub tags: Vec<String>,
    pub on_request: bool,
    pub parameters: IndexMap<String, ParameterValue>,
    /// Read once, so that what runs is what was checked.
    pub files: Mutex<HashMap<String, Vec<u8>>>,
}

pub(super) struct ParameterValue {
    pub value: Option<Node>,
    pub description: String,
}

/// A case as it is written, with its whole matrix.
pub(super) struct Template {
    pub suite: Arc<Suite>,
    pub node: Node,
    pub matrix: Matrix,
}

impl Template {
    pub fn bindings(&self, point: usize) -> Bindings<'_> {
        let axes = self.matrix.values(point).map(|(name, value)| (name, Some(value)));
        Bindings::new(axes.chain(self.suite.parameter_values()).collect())
    }
}

impl Case {
    pub fn origin(&self) -> Origin {
        Origin { file: self.template.suite.source.name(), line: self.template.node.line }
    }

    pub fn suite(&self) -> &str {
        &self.template.suite.name
    }

    /// Where the suite runs only on request, the tags that ask for it.
    pub fn requested_by(&self) -> Option<&[String]> {
        let suite = &self.template.suite;
        suite.on_request.then_some(&suite.tags)
    }

    pub fn is_shipped(&self) -> bool {
        matches!(self.template.suite.source, Source::Shipped(_))
    }

    /// Whether it stands for a matrix whose points are not known, for want of files or of a parameter.
    pub fn lacks_its_matrix(&self) -> bool {
        self.template.matrix.lack.is_some()
    }

    /// Whether it stands for the tests of an outside program.
    pub fn collects_tests(&self) -> bool {
        outside::holds_tests(&self.template.node)
    }

    /// Whether its program runs all its tests or none, and names them only then.
    pub fn tells_tests_by_running(&self) -> bool {
        self.template.node.get("results").is_some()
    }

    /// Builds and checks what the case does.
    pub fn body(&self) -> Result<Body, FileError> {
        match self.resolve() {
            Ok(body) => Ok(body),
            Err(Unresolved::Unset(name)) => {
                let description = &self.template.suite.parameters[name].description;
                Ok(Body::Unset(format!("needs --set {name}=… {description}").trim_end().into()))
            }
            Err(Unresolved::Invalid(mut error)) => {
                let label = self.template.matrix.label(self.point);
                if !label.is_empty() {
                    error.message += &format!(" (at {label})");
                }
                Err(self.error(error))
            }
        }
    }

    pub(super) fn error(&self, error: Error) -> FileError {
        error.or_at(self.template.node.line).in_file(self.template.suite.source.name())
    }

    fn resolve(&self) -> Result<Body, Unresolved<'_>> {
        let Template { suite, node, matrix } = &*self.template;
        match &matrix.lack {
            Some(Lack::Unset(name)) => return Err(Unresolved::Unset(name)),
            Some(Lack::Invalid(error)) => return Err(Unresolved::Invalid(error.clone())),
            None => {}
        }
        let bindings = self.template.bindings(self.point);
        let program = bindings.resolve(node, yaml::keys_of::<OutsideKeys>())?;
        let script = bindings.resolve(node, yaml::keys_of::<Script>())?;
        suite.body(&program, &script).map_err(Unresolved::Invalid)
    }
}

impl Suite {
    fn parameter_values(&self) -> impl Iterator<Item = (&str, Option<&Node>)> {
        self.parameters.iter().map(|(name, set)| (&**name, set.value.as_ref()))
    }

    /// The values of `{glob: PATTERN}`.
    pub fn files_matching(&self, glob: &Node) -> Result<Vec<(String, Node)>, Lack> {
        let resolved = Bindings::new(self.parameter_values().collect()).resolve(glob, &["glob"]);
        let resolved = resolved.map_err(|unresolved| match unresolved {
            Unresolved::Unset(name) => Lack::Unset(name.into()),
            Unresolved::Invalid(error) => Lack::Invalid(error),
        })?;
        let pattern = resolved.get("glob").and_then(Node::as_text).unwrap_or_default();
        files_axis::matching(&outside::beside(&self.source, "."), pattern, glob.line)
            .map_err(Lack::Invalid)
    }

    fn body(&self, program: &Node, script_node: &Node) -> Result<Body, Error> {
        let mut script: Box<Script> = yaml::from_node(script_node)?;
        if program.entries().is_empty() {
            script.prepare(&|path| self.read(path))?;
            return Ok(Body::Steps(script));
        }
        let program = Outside::new(yaml::from_node(program)?, &self.source)?;
        if let Some((key, _)) =
            script_node.entries().iter().find(|(key, _)| &*key.value != "requires")
        {
            return Err(key.error(format!(
                "a case with {} has no `{}`; remove it, or move it to a case of its own",
                outside::PROGRAM_KEYS,
                key.value
            )));
        }
        script.prepare_requirements()?;
        Ok(Body::Outside(Box::new(program), script))
    }

    fn read(&self, path: &str) -> std::io::Result<Vec<u8>> {
        let mut files = crate::base::sync::lock(&self.files);
        if !files.contains_key(path) {
            files.insert(path.into(), self.source.beside(path).bytes()?);
        }
        Ok(files[path].clone())
    }
}
