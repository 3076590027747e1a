//! From a file to its cases.

use super::case::{Case, ParameterValue, Suite, Template};
use super::file::{Details, Parameter, Shape, SuiteFile};
use super::matrix::Matrix;
use super::outside::OutsideKeys;
use super::substitute::{is_name, Unresolved};
use super::MAX_CASES;
use crate::base::input::Source;
use crate::base::yaml::{self, Error, Node, ShortOr, Spanned, Value};
use crate::record::{CaseId, HEALTH_SUITE};
use crate::script::Script;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

const MAX_ID_BYTES: usize = 1000;

/// Appends the cases of a file.
pub fn expand(
    source: &Source,
    file: SuiteFile,
    settings: &BTreeMap<String, String>,
    cases: &mut Vec<Case>,
) -> Result<(), Error> {
    check_name(&file.suite)?;
    if file.suite.value == HEALTH_SUITE {
        return Err(file
            .suite
            .error("the name `health` is kept for health checks; choose another"));
    }
    if file.cases.is_empty() {
        return Err(file.cases.error("the suite has no cases; add one under `cases`"));
    }
    let parameters = file.parameters.into_iter().map(|(name, declared)| {
        Ok((name.value.clone(), parameter(&name, declared, settings.get(&name.value))?))
    });
    let suite = Arc::new(Suite {
        source: source.clone(),
        name: file.suite.value,
        tags: file.tags.0,
        on_request: file.on_request,
        parameters: parameters.collect::<Result<_, Error>>()?,
        files: Mutex::default(),
    });
    file.defaults.iter().try_for_each(check_keys)?;
    for node in file.cases.value {
        expand_template(&suite, with_defaults(node, file.defaults.as_ref())?, cases)?;
    }
    Ok(())
}

fn parameter(
    name: &Spanned<String>,
    declared: Option<ShortOr<Parameter>>,
    setting: Option<&String>,
) -> Result<ParameterValue, Error> {
    if !is_name(name) {
        return Err(name.error(format!(
            "`{}` cannot name a parameter; use letters, digits and `_`",
            name.value
        )));
    }
    let plain = |default| Parameter { default, description: String::new(), path: false };
    let declared = match declared {
        Some(ShortOr::Full(parameter)) => parameter,
        Some(ShortOr::Short(default)) => plain(Some(default)),
        None => plain(None),
    };
    let setting = setting.map(|value| match std::path::absolute(value) {
        Ok(absolute) if declared.path => absolute.display().to_string(),
        _ => value.clone(),
    });
    let value = setting.or(declared.default).map(|value| Node::text(name.line, &value));
    Ok(ParameterValue { value, description: declared.description })
}

fn check_name(name: &Spanned<String>) -> Result<(), Error> {
    if name.trim().is_empty() {
        Err(name.error("the name is empty; write one"))
    } else if name.contains("::") || name.ends_with(':') {
        Err(name.error("a name cannot hold `::` or end in `:`, since ids are joined with those; choose another"))
    } else {
        Ok(())
    }
}

fn check_keys(case: &Node) -> Result<(), Error> {
    let Value::Map(entries) = &case.value else {
        return Err(Error::at(case.line, format!("expected a mapping, found {}", case.describe())));
    };
    let known = [
        yaml::keys_of::<Shape>(),
        yaml::keys_of::<Details>(),
        yaml::keys_of::<OutsideKeys>(),
        yaml::keys_of::<Script>(),
    ]
    .concat();
    match entries.iter().find(|(key, _)| !known.contains(&&*key.value)) {
        Some((key, _)) => Err(key.error(yaml::unknown("key", key, known))),
        None => Ok(()),
    }
}

fn with_defaults(case: Node, defaults: Option<&Node>) -> Result<Node, Error> {
    check_keys(&case)?;
    let inherited = defaults.iter().flat_map(|defaults| defaults.entries());
    let entries = case.entries().iter().chain(inherited.filter(|(key, _)| case.get(key).is_none()));
    Ok(Node { line: case.line, value: Value::Map(entries.cloned().collect()) })
}

fn expand_template(suite: &Arc<Suite>, node: Node, cases: &mut Vec<Case>) -> Result<(), Error> {
    let shape: Shape = yaml::from_node(&node)?;
    check_name(&shape.name)?;
    let template = Arc::new(Template {
        suite: suite.clone(),
        node,
        matrix: Matrix::new(shape.matrix, &|glob| suite.files_matching(glob))?,
    });
    let matrix = &template.matrix;
    let count_before = cases.len();
    if count_before + matrix.points().len() > MAX_CASES {
        return Err(shape.name.error(format!(
            "the suites are over the limit of {MAX_CASES} cases; run fewer suites at a time"
        )));
    }
    shape.exclude.iter().try_for_each(|selector| matrix.check(selector))?;
    for tag in shape.tags.iter() {
        if let ShortOr::Full(tag) = tag {
            matrix.check(&tag.only)?;
        }
    }
    for point in matrix.points() {
        if shape.exclude.iter().any(|selector| matrix.selects(selector, point)) {
            continue;
        }
        let id = CaseId::new(&suite.name, &shape.name, &matrix.label(point));
        if id.len() > MAX_ID_BYTES || id.contains(char::is_control) {
            let message =
                format!("the case's id is over {MAX_ID_BYTES} bytes, or is not one line of plain text; shorten its name, or give its matrix values a `name`");
            return Err(shape.name.error(message));
        }
        let own_tags = shape.tags.iter().filter_map(|tag| match tag {
            ShortOr::Short(name) => Some(name),
            ShortOr::Full(tag) => matrix.selects(&tag.only, point).then_some(&tag.name),
        });
        let tags = suite.tags.iter().chain(own_tags).cloned().collect();
        let Details { mirrors, timeout } = details(&template, point)?;
        let timeout =
            timeout.map(|seconds| crate::base::deadline(*seconds).map_err(|e| seconds.error(e)));
        let (mirrors, timeout) = (mirrors.0, timeout.transpose()?);
        cases.push(Case { id, tags, mirrors, timeout, template: template.clone(), point });
    }
    match cases.len() == count_before {
        true => Err(shape
            .name
            .error("`exclude` leaves no case of the matrix; exclude less, or remove the case")),
        false => Ok(()),
    }
}

fn details(template: &Template, point: usize) -> Result<Details, Error> {
    if template.matrix.lack.is_some() {
        return Ok(Details { mirrors: Default::default(), timeout: None });
    }
    match template.bindings(point).resolve(&template.node, yaml::keys_of::<Details>()) {
        Ok(node) => yaml::from_node(&node),
        Err(Unresolved::Invalid(error)) => Err(error),
        Err(Unresolved::Unset(name)) => {
            Err(Error::at(template.node.line, format!("the parameter `{name}` needs a default, since it is used before the case runs; give it one")))
        }
    }
}
