//! The core needs no operating system, and counts only its own memory. `tests/wasm` has the rest.

use std::hint::black_box;

use zug::{Game, Limits};

use crate::support::{assert_none, files_under, project, read};

/// These compile for WebAssembly and then fail there, or belong to the command line.
const FORBIDDEN: [&str; 12] = [
    "thread::",
    "time::Instant",
    "SystemTime",
    "fs::",
    "env::",
    "process::",
    "stdin(",
    "stdout(",
    "stderr(",
    "clap::",
    "memmap2",
    "sysinfo",
];

/// The folders and files of `src/` that may name them.
const OUTSIDE_THE_CORE: [&str; 5] = ["base/platform", "command", "app", "fuzz", "main.rs"];

#[test]
fn only_the_platform_module_asks_the_system() {
    let source = project("src");
    let mut problems = Vec::new();
    for file in files_under(&source, "rs") {
        let path = file.strip_prefix(&source).unwrap();
        let is_test = path
            .iter()
            .any(|part| part == "tests" || part == "tests.rs");
        if is_test || OUTSIDE_THE_CORE.iter().any(|part| path.starts_with(part)) {
            continue;
        }
        let text = read(&file);
        let code = text
            .lines()
            .take_while(|line| *line != "mod tests {")
            .filter(|line| !line.trim_start().starts_with("//"));
        for line in code {
            let imports_clock = line.contains("std::time::") && line.contains("Instant");
            if imports_clock || FORBIDDEN.iter().any(|name| line.contains(name)) {
                problems.push(format!("{}: {}", path.display(), line.trim()));
            }
        }
    }
    assert_none(&problems);
}

#[test]
fn the_callers_memory_is_not_counted() {
    const LIMIT: usize = 40 << 20;
    // Ones, since pages of zeros would never be held.
    let array = || black_box(vec![1_u8; 3 * LIMIT]);
    let mut limits = Limits::default();
    limits.memory = Some(LIMIT as u64);

    let held_before = array();
    let mut game = Game::load(&read(&project("games/boards/connect-four.game"))).unwrap();
    game.limit(limits);
    let held_since_loading = array();
    game.set("cols=4 rows=4").unwrap();
    assert_eq!(game.ask("draw").unwrap().as_bool(), Some(true));

    let held_between_calls = array();
    assert_eq!(game.ask("positions").unwrap().as_int(), Some(161_029));
    // Large enough that the memory is read before it is built.
    let list = game.ask("len(sorted(1..100_000))").unwrap();
    assert_eq!(list.as_int(), Some(100_000));

    game.set("cols=7 rows=6").unwrap();
    let stopped = game.ask("positions").unwrap_err();
    assert!(stopped.to_string().contains("memory limit"), "{stopped}");
    black_box((held_before, held_since_loading, held_between_calls));
}
