//! What a target can do, as far as it tells.

use super::listing::{succeeded, Target};
use super::HealthChecker;
use crate::opencl::limits::{Probe, LIMITS};
use crate::opencl::version_number;
use crate::process::protocol::{Job, Reach};
use crate::process::Transcript;
use crate::record::{DeviceInfo, DeviceType, Outcome, PlatformInfo, Stage};
use crate::script::Unit;
use crate::stack::discover::Compiler;
use crate::stack::health::icd::devices;

/// Before each word that a compiler is made to warn with.
const MARK: &str = "clvet-claims";
/// Stands for the compiler's having read the source at all.
const READ: &str = "source";
const IMAGES: &str = "__IMAGE_SUPPORT__";
const OPENCL_VERSIONS: [(&str, u32); 4] = [("3.0", 300), ("2.1", 210), ("2.0", 200), ("1.2", 120)];

type Described = Result<(PlatformInfo, DeviceInfo), Box<Transcript>>;

impl HealthChecker<'_> {
    /// The error is a failure, or a skip where the driver shows no such device.
    pub(super) fn describe_target(&self, target: &Target) -> Described {
        let (platform, mut info) = match (&target.offline, &target.group.compiler) {
            (Some((platform, info)), _) => {
                let tells = ["cl_*", "cles_*", "__opencl_c_*"].map(String::from).to_vec();
                (platform.clone(), DeviceInfo { tells: Some(tells), ..info.clone() })
            }
            (None, Some(compiler)) => self.describe_compiler(target, compiler)?,
            (None, None) => return self.describe_device(target),
        };
        info.kind = Some(DeviceType::Gpu);
        info.limits.extend(limits_of_names(&info));
        for (name, value) in &target.group.assume.0 {
            info.limits.entry(name.clone()).or_insert(*value);
        }
        Ok((platform, info))
    }

    fn describe_device(&self, target: &Target) -> Described {
        let job = Job::Probe { library: Some(target.library.clone()) };
        let mut probe = self.perform(&target.setting, &job);
        if let Some((platform, info, _)) = devices(&probe).first().filter(|_| probe.passed()) {
            return Ok(((*platform).clone(), (*info).clone()));
        } else if probe.passed() {
            probe.outcome = Outcome::skip(format!("the driver shows no device as {}", target.name));
        }
        Err(probe.into())
    }

    /// A compiler that is a program answers no query, but its macros tell.
    fn describe_compiler(&self, target: &Target, compiler: &Compiler) -> Described {
        let mut c_versions = vec!["1.0", "1.1", "1.2", "3.0"];
        let claims = self.macros(target, compiler, "-cl-std=CL3.0").or_else(|_| {
            c_versions.pop();
            self.macros(target, compiler, "")
        })?;
        let has = |name: &str| claims.iter().any(|claim| claim == name);
        let opencl = OPENCL_VERSIONS.iter().map(|(name, _)| *name).find(|name| has(name));
        let (features, extensions) = (compiler.macros.iter().filter(|name| has(name)).cloned())
            .partition(|name| name.starts_with("__"));
        let asked =
            (!compiler.version.is_empty()).then(|| self.ask(&target.setting, &compiler.version));
        let version = asked.filter(succeeded).map(|asked| asked.output).unwrap_or_default();
        let version = version.trim_matches(|c: char| c.is_whitespace() || c == '\0').to_owned();
        let info = DeviceInfo {
            name: target.name.clone(),
            driver_version: version.clone(),
            version: format!("OpenCL {}", opencl.unwrap_or("1.0")),
            c_versions: c_versions.into_iter().map(String::from).collect(),
            extensions,
            features,
            limits: [("images".into(), has(IMAGES).into())].into(),
            tells: Some(compiler.macros.clone()),
            ..DeviceInfo::default()
        };
        Ok((PlatformInfo { name: compiler.program().into(), version, ..Default::default() }, info))
    }

    /// The macros that are defined, and the versions of OpenCL that are reached. It is enough that
    /// the preprocessor has run.
    fn macros(
        &self,
        target: &Target,
        compiler: &Compiler,
        options: &str,
    ) -> Result<Vec<String>, Box<Transcript>> {
        let names = compiler.macros.iter().map(String::as_str).chain([IMAGES]);
        let defined = names.map(|name| (name, format!("defined({name})")));
        let reached =
            OPENCL_VERSIONS.map(|(name, it)| (name, format!("__OPENCL_VERSION__ >= {it}")));
        let questions = defined.chain(reached).chain([(READ, "1".into())]);
        let source =
            questions.map(|(name, test)| format!("#if {test}\n#warning {MARK} {name}\n#endif\n"));
        let source = String::from_iter(source) + "kernel void clvet_claims(void) {}\n";
        let job = Job::Compile {
            reach: Reach::Command(compiler.command(&target.name)),
            unit: Unit::of_source(source, options),
        };
        let mut built = self.perform(&target.setting, &job);
        let log = built.build_log();
        let marked =
            log.lines().filter_map(|line| line.split_once(MARK)?.1.split_whitespace().next());
        let claims = Vec::from_iter(marked.map(String::from));
        if claims.iter().any(|claim| claim == READ) {
            return Ok(claims);
        } else if built.passed() {
            built.outcome = Outcome::fail(Stage::Build, "the compiler does not print a #warning");
        }
        Err(built.into())
    }
}

/// The limits that follow from a target's versions and extensions.
fn limits_of_names(info: &DeviceInfo) -> Vec<(String, u64)> {
    let newest_c = info.c_versions.iter().filter_map(|version| version_number(version)).max();
    let value = |name: &str, probe: &Probe| match (name, probe) {
        ("gpu" | "count", _) => Some(1),
        ("cpu", _) => Some(0),
        (_, Probe::Version(_)) => version_number(&info.version),
        (_, Probe::NewestOpenClC) => newest_c,
        (_, Probe::Extension(extension)) if info.tells(extension) => {
            Some(info.extensions.iter().any(|has| has == extension).into())
        }
        _ => None,
    };
    LIMITS
        .iter()
        .filter_map(|(name, probe)| Some((name.to_string(), value(name, probe)?)))
        .collect()
}
