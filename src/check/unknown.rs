//! What to say of a name that stands for nothing.

use super::follow_on;
use super::hints::{habit, write_instead};
use super::scope::Scope;
use crate::base::{Diagnostic, Error, Span, Text, closest, did_you_mean, listing, text};
use crate::program::Cell;
use crate::program::builtins::BUILTINS;
use crate::program::words::WORDS;
use crate::syntax::ast;

const ENDLESS_BY_OTHER_NAMES: [&str; 7] = [
    "repeat",
    "repeated",
    "repetition",
    "forever",
    "infinite",
    "loop",
    "cycle",
];

impl Scope<'_> {
    pub fn unknown(&self, name: &str, at: &Span, args: Option<&[ast::Expr]>) -> Error {
        if self.checker.book.file.unread_names.contains(name) {
            return follow_on();
        }
        if self
            .out_of_reach
            .is_some_and(|locals| locals.contains_key(name))
        {
            let message = text!("`{name}` is a local, and a constant is needed here", name);
            return Error::at(at, message);
        }
        let hint = habit(at, self.context)
            .or_else(|| {
                self.likely_meant(name)
                    .map(|meant| did_you_mean(name, meant))
            })
            .unwrap_or_else(|| self.advice(name, at, args));
        let message = text!("`{name}` is not declared", name = at.quote());
        Diagnostic::at(at, message).hint(hint).into()
    }

    /// The closest of the author's own names, or else of the language's.
    fn likely_meant(&self, name: &str) -> Option<&str> {
        let book = &self.checker.book;
        let own = self
            .locals
            .keys()
            .chain(book.names.keys())
            .chain(&book.players.values)
            .chain(&book.file.unread_names)
            .map(String::as_str);
        let mut others: Vec<&str> = BUILTINS.iter().map(|row| row.name()).collect();
        if self.in_query() {
            others.extend(WORDS.iter().map(|row| row.name()));
            others.extend(book.moves.keys().map(String::as_str));
        }
        closest(name, own).or_else(|| closest(name, others))
    }

    /// For a name that is like no other: a guess from its form and from where it stands.
    fn advice(&self, name: &str, at: &Span, args: Option<&[ast::Expr]>) -> Text {
        let book = &self.checker.book;
        let before = at.source.text[..at.start()].trim_end();
        let is_called = args.is_some();
        let is_cell = Cell::named(name).is_some();
        let wants_move = self.in_query() && !book.moves.is_empty() && before.ends_with("after(");
        let may_be_player =
            name.starts_with(char::is_uppercase) && book.players.values[0] == "first";
        let declare = |line: String| text!("declare it first: `{line}`", line);

        if before.ends_with("//") {
            text!("a comment starts with `#`")
        } else if book.moves.contains_key(name) {
            text!(
                "`{name}` is a move, and rules can't name moves; keep what they need in the state",
                name
            )
        } else if book.strategies.contains_key(name) {
            write_instead(format!("holds({name})"))
        } else if before.ends_with("end when") && ENDLESS_BY_OTHER_NAMES.contains(&name) {
            write_instead("end when endless: …")
        } else if is_cell && !is_called {
            text!("a name such as `b2` is a cell only in a game with a grid or a bounded cell")
        } else if wants_move && !is_cell {
            text!("the moves are {names}", names = listing(book.move_names()))
        } else if may_be_player && !is_called && !self.in_query() {
            let line = format!("players {name}, …");
            text!("if it is a player, name both: `{line}`", line)
        } else if self.bare_words {
            text!("a setting takes a value, such as a number or a list in square brackets")
        } else if is_called {
            declare(format!("fn {name}(x: int) = …"))
        } else if self.in_query() {
            text!("`:help` in the REPL lists the words that a query can use")
        } else {
            declare(format!("state {name}: int = 1"))
        }
    }
}
