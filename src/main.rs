//! The `zug` command.

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    zug::main()
}

/// WebAssembly gets only the library.
#[cfg(target_family = "wasm")]
fn main() {}
