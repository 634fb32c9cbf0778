//! Feeds the REPL its lines, from a terminal or from a pipe.

use std::collections::VecDeque;
use std::io::ErrorKind;

use super::editor::Assistant;
use super::system::System;
use super::{output, progress, signals};
use crate::base::{Text, text};
use crate::command::{Host, Next, Session, Status};
use crate::report::Look;
use crate::syntax::is_unfinished;

fn remark(system: &mut System, look: Look, message: &Text) {
    system.remark(&(look.say(message) + "\n"));
}

/// Runs the lines that are typed at a terminal.
pub fn converse(
    session: &mut Session,
    words: &[String],
    system: &mut System,
    look: Look,
) -> Status {
    // A file with errors opens the REPL all the same, so that `:edit` can mend it.
    let opened = progress::during(|| session.open(words, system, true));
    if opened != Status::Answered && !session.has_named_game() {
        return opened;
    }
    while !signals::is_told_to_leave() {
        let assistant = Assistant::new(session.vocabulary(), look);
        let line = system.editor.read("zug> ", Some(assistant));
        signals::forget_ctrl_c();
        match line {
            Ok(Some(line)) => {
                if progress::during(|| session.line(&line, system)) == Next::Quit {
                    break;
                }
            }
            Ok(None) => break,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => {
                let message = text!("can't read {name}: {cause}", name = "stdin", cause = error);
                remark(system, look, &message);
                return Status::Invalid;
            }
        }
    }
    Status::Answered
}

/// Runs piped lines, and stops at the first error.
pub fn run_script(
    session: &mut Session,
    words: &[String],
    system: &mut System,
    look: Look,
) -> Status {
    let opened = progress::during(|| session.open(words, system, false));
    if opened != Status::Answered {
        return opened;
    }
    let script = match session.read_script(system) {
        Ok(script) => script,
        Err(status) => return status,
    };
    let lines: VecDeque<String> = script.lines().map(str::to_owned).collect();
    let count = lines.len();
    system.script = Some(lines);
    while let Ok(Some(mut line)) = system.read_line("") {
        // A game in the script takes lines too, so the number comes from how many are left.
        let number = count - system.script.as_ref().map_or(0, VecDeque::len);
        while is_unfinished(&line)
            && let Ok(Some(more)) = system.read_line("")
        {
            line.push('\n');
            line.push_str(&more);
        }
        match progress::during(|| session.line(&line, system)) {
            Next::Quit => break,
            Next::Continue(Status::Answered) if output::is_pipe_closed() => break,
            Next::Continue(Status::Answered) => {}
            Next::Continue(failure) => {
                remark(
                    system,
                    look,
                    &text!("the script stopped at line {number}", number),
                );
                return failure;
            }
        }
    }
    Status::Answered
}
