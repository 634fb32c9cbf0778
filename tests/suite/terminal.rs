//! The REPL on a pseudo-terminal. Each awaited text is one that the echo of the input can't hold.

use rexpect::session::{PtySession, spawn_command};

use crate::support::Sandbox;

struct Terminal(PtySession);

impl Terminal {
    fn open(sandbox: &Sandbox, arguments: &str) -> Self {
        let mut command = sandbox.command(arguments);
        command.env("TERM", "xterm");
        let mut terminal = Self(spawn_command(command, Some(60_000)).unwrap());
        terminal.sees("zug> ");
        terminal
    }

    #[track_caller]
    fn sees(&mut self, text: &str) {
        self.0.exp_string(text).unwrap();
    }

    fn types(&mut self, keys: &str) {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
    }

    /// Enters a line, and waits for the reply and the next prompt.
    #[track_caller]
    fn enters(&mut self, line: &str, reply: &str) {
        self.types(&format!("{line}\r"));
        self.sees(reply);
        self.sees("zug> ");
    }

    fn quits(mut self) {
        self.types(":quit\r");
        self.0.exp_eof().unwrap();
    }
}

#[test]
fn a_repl_that_is_told_to_leave_at_its_prompt_saves() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, "take-away --save kept.table");
    terminal.enters("plies * 1001", "9009");
    let process = terminal.0.process_mut();
    process.signal(rexpect::process::Signal::SIGTERM).unwrap();
    process.wait().unwrap();
    sandbox
        .run("ask take-away win --table kept.table --stats")
        .exits(0)
        .remarks("a saved table");
}

#[test]
fn moves_settings_queries_and_undo() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, "two-heaps");
    terminal.enters("triple_a", "(9, 2)");
    terminal.enters("a * 1001", "9009");
    terminal.enters(":undo", "(3, 2)");
    terminal.enters("b=7", "(3, 7)");
    terminal.enters("win_in(1)", "true");
    terminal.enters("nowhere", "not declared");
    terminal.enters("b * 1001", "7007");
    terminal.quits();
}

#[test]
fn tab_completes_moves_commands_and_words() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, "two-heaps");
    terminal.enters("tri\tb", "(3, 6)");
    terminal.enters("1001 * len(winning_m\t)", "1001\r\n");
    terminal.enters(":hel\t gcd", "gcd(");
    terminal.quits();
}

#[test]
fn an_open_bracket_continues_the_line() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, "two-heaps");
    terminal.enters("sum([1000,\r234])", "1234");
    terminal.quits();
}

#[test]
fn history_is_kept_between_runs() {
    let sandbox = Sandbox::new();
    for keys in ["111 * 111", "\x1b[A\x1b[A"] {
        let mut terminal = Terminal::open(&sandbox, "two-heaps");
        terminal.enters(keys, "12321");
        terminal.quits();
    }
}

#[test]
fn ctrl_c_stops_a_search_and_keeps_the_position() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, "connect-four");
    terminal.enters("4", "to move");
    terminal.types("perft(30)\r");
    // The progress line shows that the search has begun.
    terminal.sees("positions");
    terminal.0.send_control('c').unwrap();
    terminal.sees("interrupted");
    terminal.sees("zug> ");
    terminal.enters("1001 * count(board, empty)", "41041");
    terminal.quits();
}

#[test]
fn a_query_that_was_interrupted_is_right_the_next_time() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, "chomp rows=3 cols=60 --engine interpreter");
    terminal.types("plies\r");
    terminal.sees("positions");
    terminal.0.send_control('c').unwrap();
    terminal.sees("interrupted");
    terminal.sees("zug> ");
    // From benches/baselines/chomp.c.
    terminal.enters("1001 * plies", &(1001 * 119).to_string());
    terminal.quits();
}

#[test]
fn input_is_coloured() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("two-heaps");
    command.env("TERM", "xterm").env_remove("NO_COLOR");
    let mut terminal = Terminal(spawn_command(command, Some(60_000)).unwrap());
    terminal.sees("zug> ");
    terminal.types("not a > 12");
    terminal.sees("\x1b[35mnot\x1b[0m a > \x1b[36m12");
    terminal.types("\r");
    terminal.sees("zug> ");
    terminal.quits();
}

#[test]
fn lines_typed_ahead_are_kept() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, "two-heaps");
    terminal.enters("triple_a\ra * 1001", "9009");
    terminal.quits();
}

#[test]
fn a_completed_path_can_be_loaded() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "my game (1).game",
        format!("game \"Found\"\n{}", crate::support::COUNTDOWN),
    );
    let mut terminal = Terminal::open(&sandbox, "");
    terminal.enters(":load my\t", "Found");
    terminal.quits();
}
