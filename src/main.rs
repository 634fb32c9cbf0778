//! The `zug` command.

fn main() -> std::process::ExitCode {
    zug::main()
}
