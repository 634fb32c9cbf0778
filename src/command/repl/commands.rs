//! The table of `:commands`.

use crate::base::{Diagnostic, Result, closest, listing, text};
use crate::command::words::{RUSSIAN_NAMES, in_full};

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    /// It is the command line's, and is parsed as that is.
    Shared,
    Load,
    Reload,
    Edit,
    Show,
    Moves,
    Best,
    Undo,
    Reset,
    History,
    Help,
    Quit,
}

pub struct ReplCommand {
    pub usage: &'static str,
    pub action: Action,
    pub description: &'static str,
}

impl ReplCommand {
    pub fn name(&self) -> &'static str {
        self.usage
            .trim_start_matches(':')
            .split(' ')
            .next()
            .unwrap_or("")
    }

    pub fn russian_name(&self) -> &'static str {
        let named = RUSSIAN_NAMES
            .iter()
            .find(|(english, _)| *english == self.name());
        named.map_or(self.name(), |(_, russian)| russian)
    }

    /// Its name in each language.
    pub fn names(&self) -> [&'static str; 2] {
        [self.name(), self.russian_name()]
    }
}

const fn row(usage: &'static str, action: Action, description: &'static str) -> ReplCommand {
    ReplCommand {
        usage,
        action,
        description,
    }
}

pub static COMMANDS: &[ReplCommand] = &[
    row(
        ":solve [SETTING…]",
        Action::Shared,
        "who wins from here, and what each move is worth",
    ),
    row(
        ":ask [SETTING…] [QUERY…]",
        Action::Shared,
        "answer queries, or the file's `ask` lines",
    ),
    row(
        ":list QUERY",
        Action::Shared,
        "the reachable positions where the query holds",
    ),
    row(
        ":prove [NAME]",
        Action::Shared,
        "the winner's strategy, or the test of a strategy or a claim that the file declares",
    ),
    row(
        ":guess [RANGE…] [QUERY]",
        Action::Shared,
        "find a formula for the lost positions, and prove it",
    ),
    row(":play", Action::Shared, "play a game from here against zug"),
    row(
        ":match PLAYER PLAYER…",
        Action::Shared,
        "a round robin from here",
    ),
    row(
        ":variants SWEEP… --count N",
        Action::Shared,
        "sheets for a class, each with answers of its own",
    ),
    row(
        ":mark KEY ANSWERS",
        Action::Shared,
        "mark a table of pupils' answers",
    ),
    row(":check [PATH…]", Action::Shared, "run the `expect`s"),
    row(
        ":games [NAME]",
        Action::Shared,
        "list the bundled games, or print one",
    ),
    row(
        ":load GAME [SETTING…]",
        Action::Load,
        "open a file or a bundled game",
    ),
    row(":reload", Action::Reload, "read the file again"),
    row(
        ":edit",
        Action::Edit,
        "open the file in your editor, then reload it",
    ),
    row(":show", Action::Show, "draw the position"),
    row(":moves", Action::Moves, "list the legal moves"),
    row(":best", Action::Best, "play a best move"),
    row(":undo", Action::Undo, "take back the last move or setting"),
    row(":reset", Action::Reset, "go back to the start"),
    row(":history", Action::History, "the moves and settings so far"),
    row(
        ":help [WORD]",
        Action::Help,
        "this list, or what a word means",
    ),
    row(":quit", Action::Quit, "leave"),
];

pub fn is_command(word: &str) -> bool {
    word.chars().count() > 1
        && COMMANDS
            .iter()
            .any(|command| command.name() == in_full(word))
}

/// A unique prefix is enough.
pub fn command_named(typed: &str) -> Result<&'static ReplCommand> {
    let meant = in_full(typed);
    let fitting = COMMANDS
        .iter()
        .filter(|it| it.names().iter().any(|name| name.starts_with(meant)));
    let hint = match &fitting.collect::<Vec<_>>()[..] {
        [only] => return Ok(only),
        [] => match closest(typed, COMMANDS.iter().flat_map(ReplCommand::names)) {
            Some(meant) => text!("did you mean `{meant}`?", meant = format!(":{meant}")),
            None => text!("`:help` lists them"),
        },
        several => {
            let names = several
                .iter()
                .filter_map(|it| it.names().into_iter().find(|name| name.starts_with(meant)));
            let names = listing(names.map(|name| format!(":{name}")));
            text!("type one of {names}", names)
        }
    };
    let error = Diagnostic::new(text!("`:{typed}` is not one command", typed));
    Err(error.hint(hint).into())
}
