//! What the fuzzer runs on arbitrary bytes, and the tests on seeded ones. Each target panics if a
//! promise is broken.

#[cfg(test)]
mod tests;

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use crate::command::Memory;

use crate::base::{Budget, Limits, Source, spawn_deep, tidy};
use crate::command::{Flags, Next, Session, Status};
use crate::syntax::token::{Kind, tokens};
use crate::syntax::{format, parse_file};

/// Few enough that an endless loop doesn't slow the fuzzer down.
const STEPS: u64 = 20_000;

/// Games with every kind of state and of move between them.
const GAMES: [&str; 8] = [
    "tic-tac-toe",
    "nim",
    "kayles",
    "coins-in-a-row",
    "слова",
    "chomp",
    "mu-torere",
    "exam-one-heap",
];

/// A REPL whose files and output are in memory.
struct Repl {
    session: Session,
    host: Memory,
}

/// With the stack that the program has.
fn run<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        spawn_deep(scope, work)
            .expect("a thread starts")
            .join()
            .expect("nothing panics")
    })
}

impl Repl {
    fn new(budget: &Budget) -> Self {
        let time = Some(Duration::from_millis(100));
        let flags = Flags {
            time,
            steps: Some(STEPS),
            threads: Some(1),
            ..Flags::default()
        };
        Self {
            session: Session::new(flags, budget),
            host: Memory::with_screen(80),
        }
    }

    /// Whatever the line, a failure says why, and nothing is written that a terminal would obey.
    fn enter(&mut self, line: &str) -> Status {
        let Next::Continue(status) = self.session.line(line, &mut self.host) else {
            return Status::Answered;
        };
        let said = self.host.take_output();
        assert!(status != Status::Fault, "`{line}` met a fault: {said}");
        assert!(
            status == Status::Answered || !said.trim().is_empty(),
            "`{line}` failed without a word"
        );
        assert!(
            !said.contains(|c: char| c.is_control() && !"\r\n".contains(c)),
            "`{line}` wrote {said:?}"
        );
        status
    }
}

fn with_repl(work: impl FnOnce(&mut Repl) + Send) {
    // Each budget has a thread that watches it, so a thread of the caller's keeps one.
    thread_local! {
        static BUDGET: LazyLock<Budget> = const { LazyLock::new(|| Budget::new(Limits::default())) };
    }
    let budget = BUDGET.with(|budget| Budget::clone(budget));
    run(|| work(&mut Repl::new(&budget)));
}

/// Formatting keeps the syntax tree and the comments, and doing it again changes nothing.
fn formats_well(text: &str) {
    let source = Source::new("a.game", text);
    let Ok(formatted) = format(&source).map(|formatted| Source::new("a.game", formatted)) else {
        return;
    };
    let meaning = |source: &Arc<Source>| {
        let comments =
            tokens(&source.text, 0..source.text.len()).filter(|token| token.kind == Kind::Comment);
        let comments: Vec<_> = comments.map(|comment| comment.text.trim_end()).collect();
        format!("{:?} {comments:?}", parse_file(source))
    };
    assert!(
        meaning(&source) == meaning(&formatted),
        "the meaning has changed:\n{}",
        formatted.text
    );
    assert_eq!(format(&formatted).ok().as_ref(), Some(&formatted.text));
}

/// The bytes are a `.game` file.
pub fn rules(bytes: &[u8]) {
    with_repl(|repl| {
        formats_well(&tidy(&String::from_utf8_lossy(bytes)));
        repl.host.write("a.game", bytes);
        if repl.enter(":load a.game") == Status::Answered {
            repl.enter(":moves");
            repl.enter(":check");
        }
    });
}

/// The first byte picks a game. The rest are settings, moves and queries, in each place where
/// those are typed.
pub fn typed(bytes: &[u8]) {
    let Some((&game, rest)) = bytes.split_first() else {
        return;
    };
    with_repl(|repl| {
        repl.enter(&format!(":load {}", GAMES[usize::from(game) % GAMES.len()]));
        repl.host.write("starts.txt", rest);
        repl.enter(":ask moves --from starts.txt");
        for line in String::from_utf8_lossy(rest).lines().take(4) {
            repl.enter(&format!(":ask over --after \"{line}\""));
            crate::command::complete(line, &[]);
            repl.enter(line);
        }
    });
}

/// The first byte picks a game. The rest are changes to its saved table, which then gets a right
/// checksum.
pub fn table(bytes: &[u8]) {
    let Some((&choice, changes)) = bytes.split_first() else {
        return;
    };
    let (game, work) = match choice % 6 {
        0 => ("take-away", "--all"),
        1 => ("kayles rows=[4,3]", ""),
        2 => ("coins-in-a-row", "--quick"),
        3 => ("tic-tac-toe board=XO./.X./..O", "--opening 1 --quick"),
        4 => ("mu-torere", "--all"),
        _ => ("nim heaps=[1,2,3]", "--all --no-symmetry"),
    };
    with_repl(|repl| {
        repl.enter(&format!(":load {game}"));
        assert_eq!(
            repl.enter(&format!(":solve {work} --save a.table --time 1m")),
            Status::Answered,
            "{game}"
        );
        let (_, mut file) = repl.host.take_written().pop().expect("a table is saved");
        let checksum_bytes = size_of::<u32>();
        file.truncate(file.len() - checksum_bytes);
        for &[high, low, kind, byte] in changes.as_chunks().0 {
            let at = usize::from(u16::from_be_bytes([high, low])) % file.len();
            match kind % 8 {
                0 => file.insert(at, byte),
                1 if file.len() > 1 => {
                    file.remove(at);
                }
                2 => file.truncate(at.max(1)),
                3 => {
                    file.splice(at..at, vec![0xFF; usize::from(byte % 10)]);
                }
                _ => file[at] = byte,
            }
        }
        file.extend(crc32fast::hash(&file).to_le_bytes());
        repl.host.write("a.table", &file);
        repl.enter(&format!(":load {game}"));
        for command in [":solve", ":solve --all --save b.table", ":prove --depth 3"] {
            if repl.enter(&format!("{command} --table a.table")) == Status::Invalid {
                break;
            }
        }
    });
}

/// The bytes steer the writing of a well-typed program, on which the JIT must agree with the
/// interpreter.
#[cfg(feature = "jit")]
pub fn engines(bytes: &[u8]) {
    static BUDGET: LazyLock<Budget> = LazyLock::new(|| {
        Budget::new(Limits {
            steps: Some(100 * STEPS),
            ..Limits::default()
        })
    });
    let sample = crate::compile::differential::Sample::steered_by(bytes);
    if let Ok(Err(difference)) =
        run(|| sample.compare(&sample.rules, bytes.len().is_multiple_of(8), &BUDGET))
    {
        panic!("{}{}\n{difference}", sample.declarations[0], sample.rules);
    }
}
