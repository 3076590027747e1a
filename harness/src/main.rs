fn main() -> std::process::ExitCode {
    clvet::main()
}
