//! The shipped smoke cases, through the library call that other crates use.

fn main() -> std::process::ExitCode {
    clvet::Tests::new().tag("smoke").icd("pocl").icd("rusticl").run()
}
