//! Feeds the REPL its lines, from a terminal or from a pipe.

use std::io::ErrorKind;

use super::editor::Assistant;
use super::system::System;
use super::{output, progress, signals};
use crate::base::text;
use crate::command::{Host, Next, Session, Status};
use crate::report::Look;
use crate::syntax::is_unfinished;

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
        let line = system
            .editor
            .read("zug> ", Some(Assistant::new(session.vocabulary(), look)));
        signals::forget_ctrl_c();
        match line {
            Ok(Some(line)) if progress::during(|| session.line(&line, system)) != Next::Quit => {}
            Ok(_) => return Status::Answered,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => {
                system.remark(
                    &(look.say(&text!(
                        "can't read {name}: {cause}",
                        name = "stdin",
                        cause = error
                    )) + "\n"),
                );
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
    let mut worst = progress::during(|| session.open(words, system, false));
    if worst != Status::Answered {
        return worst;
    }
    let script = match session.read_script(system) {
        Ok(script) => script,
        Err(status) => return status,
    };
    let count = system
        .script
        .insert(script.lines().map(str::to_owned).collect())
        .len();
    while let Ok(Some(mut line)) = system.read_line("") {
        let number = count - system.script.as_ref().map_or(0, |rest| rest.len());
        while let Some(Ok(Some(more))) = is_unfinished(&line).then(|| system.read_line("")) {
            line.extend(["\n", &more]);
        }
        match progress::during(|| session.line(&line, system)) {
            Next::Continue(status) => worst = status,
            Next::Quit => break,
        }
        if worst != Status::Answered || output::is_pipe_closed() {
            if worst != Status::Answered {
                system.remark(
                    &(look.say(&text!("the script stopped at line {number}", number)) + "\n"),
                );
            }
            break;
        }
    }
    worst
}
