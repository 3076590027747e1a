//! Asks Oclgrind whether a program's kernels race, or go outside their memory.

use super::replay::Loaded;
use crate::external::DeviceAccess;
use std::time::Duration;

/// It is an interpreter, and a large launch would take it hours.
const PATIENCE: Duration = Duration::from_secs(60);
const MOST_REPORT_LINES: usize = 12;

/// `tested` is the device whose limits the program kept to.
pub fn opinion(case: &Loaded, oclgrind: DeviceAccess, tested: DeviceAccess) -> Vec<String> {
    let mut target = oclgrind.target.clone();
    for (variable, limit) in [
        ("OCLGRIND_MAX_WGSIZE", "max_work_group_size"),
        ("OCLGRIND_LOCAL_MEM_SIZE", "local_mem_size"),
        ("OCLGRIND_CONSTANT_MEM_SIZE", "max_constant_buffer_size"),
        ("OCLGRIND_GLOBAL_MEM_SIZE", "max_mem_alloc_size"),
    ] {
        let value = tested.target.device.info.limits.get(limit).map(|it| *it.min(&(1 << 30)));
        target.setting.variables.extend(value.map(|value| (variable.into(), value.to_string())));
    }
    // Unoptimised, it sees every access that the source makes, and no other. Inlining leaves calls
    // that it cannot carry out.
    let options = "-cl-opt-disable -Dalways_inline=noinline";
    target.setting.variables.insert("OCLGRIND_BUILD_OPTIONS".into(), options.into());
    let limit = oclgrind.limit.min(PATIENCE);
    let transcript = case.run(DeviceAccess { target: &target, limit, ..oclgrind });
    let report = target.setting.undefined.as_ref().and_then(|it| it.find(&transcript.output));
    let Some(report) = report else {
        return vec![match transcript.passed() {
            true => {
                "Oclgrind finds no race and no bad access in the launches that lead there.".into()
            }
            false => format!("Oclgrind gives no opinion: {}.", transcript.outcome.headline()),
        }];
    };
    let lines = transcript.output[report.start()..].lines().take_while(|line| !line.is_empty());
    let lines = lines.map(str::trim).filter(|line| !line.is_empty()).take(MOST_REPORT_LINES);
    let verdict = "The program's kernel is at fault, as Oclgrind reports:".to_owned();
    [verdict].into_iter().chain(lines.map(|line| format!("  {line}"))).collect()
}
