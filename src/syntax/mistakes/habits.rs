//! The habits that people bring from other languages, and the slips that beginners make.

use super::Scene;
use crate::base::{Diagnostic, text};
use crate::syntax::ast::TYPE_WORDS;
use crate::syntax::keywords::find_declaration;
use crate::syntax::parser::Rule;
use crate::syntax::token::{Kind, RESERVED, tokens};

impl Scene<'_> {
    /// Mistakes in the form of one kind of declaration.
    pub(super) fn declaration_habit(&self) -> Option<Diagnostic> {
        let (last, source) = (self.before.last()?, &self.chunk.source);
        let following = tokens(&source.text, last.end()..source.text.len())
            .find(|token| !matches!(token.kind, Kind::Newline | Kind::Comment))?;
        if following.text == "begin" && self.expects(Rule::open_brace) {
            return Some(self.written(&following, "{ … }"));
        }
        let (found, is_after_name) = (
            self.after.first()?,
            self.before.len() == 2 && self.before[0].text == self.first,
        );
        let write = |line: String| text!("write `{line}`", line);
        Some(match (self.first, found.text) {
            (word @ ("state" | "param" | "const"), name)
                if is_after_name && found.kind == Kind::Name && TYPE_WORDS.contains(&last.text) =>
            {
                let line = format!("{word} {name}: {} {}", last.text, self.rest_of_line(found));
                self.at(last, text!("the type comes after the name"), write(line.trim_end().to_owned()))
            }
            (word @ ("state" | "param" | "const"), ",") if is_after_name => {
                self.at(found, text!("a `{word}` declares one name", word), text!("give each name a line of its own"))
            }
            ("players", second) if is_after_name && found.kind == Kind::Name => {
                let second = self.after.get(1).map_or(second, |last| last.text);
                self.at(
                    found,
                    text!("a comma goes between the players"),
                    write(format!("players {}, {second}", last.text)),
                )
            }
            ("move", _) if self.before.len() == 1 && last.text == "move" && found.kind != Kind::Name => {
                self.at(found, text!("a move needs a name"), write("move add as \"+1\" { … }".to_owned()))
            }
            ("move", "=" | ":" | ")" | ",") if self.expects(Rule::in_word) => self.at(
                found,
                text!("a move's parameter needs the values that it runs over"),
                write(format!("{} in 1..4", last.text)),
            ),
            ("end", "win" | "won" | "выиграл" | "выигрывает" | "побеждает") => {
                self.written(found, "wins")
            }
            ("end", "lose" | "lost" | "проиграл" | "проигрывает") => self.written(found, "loses"),
            ("end", "if") if matches!(last.text, "wins" | "loses") => {
                self.at(found, text!("an `end` has one result"), text!("write two `end` lines, the narrower first"))
            }
            ("ask" | "expect" | "", "wins" | "loses") => self.at(
                found,
                text!("`{found}` is for an `end`, and is no query", found = found.text),
                text!("ask for `winner`, or `winner == first`; `win` and `loss` speak for the mover"),
            ),
            ("ask", "=") if is_after_name && let Some((values, query)) = self.rest_of_line(found).split_once(':') => {
                self.at(
                    found,
                    text!("an `ask` takes no settings"),
                    write(format!("ask [{0} for {0} in {values} if{query}]", last.text)),
                )
            }
            ("independent", ",") => self.at(
                found,
                text!("`independent` takes one list"),
                text!(
                    "keep the heaps in one state, `state heaps: list[2] of int = [3, 4]`, and write `independent heaps`"
                ),
            ),
            ("show", ",") => {
                self.at(found, text!("`show` takes one text"), text!("values go in holes: `show \"stones: {s}\"`"))
            }
            _ => return None,
        })
    }

    /// `s += 1 or s *= 2`
    fn joined_changes(&self) -> Option<Diagnostic> {
        self.after
            .first()
            .filter(|found| found.is_assignment() && self.expects(Rule::close_brace))?;
        let since = self
            .before
            .iter()
            .rev()
            .take_while(|token| !matches!(token.text, "{" | ";"));
        let joint = since
            .clone()
            .take_while(|token| !token.is_assignment())
            .find(|token| matches!(token.text, "or" | "and" | ","))?;
        since.clone().find(|token| token.is_assignment())?;
        Some(self.at(
            joint,
            text!("`{found}` doesn't join changes", found = joint.text),
            text!("each choice is a `move` of its own; for both changes in one move, put `;` between them"),
        ))
    }

    pub(super) fn habit(&self) -> Option<Diagnostic> {
        let in_line = |word: &str| {
            self.before
                .iter()
                .chain(self.after.first())
                .rfind(|token| token.text == word)
        };
        let (last, found) = (self.before.last(), self.after.first());
        let texts = (
            last.map_or("", |token| token.text),
            found.map_or("", |token| token.text),
        );
        let next = self.after.get(1).map_or("", |token| token.text);
        if let Some(mistake) = self.joined_changes() {
            return Some(mistake);
        }
        if let Some(word) = ["elif", "elsif", "elseif"].into_iter().find_map(in_line) {
            return Some(self.written(word, "else if"));
        }
        if let Some(word) = self.before.iter().rfind(|token| token.text == "for")
            && tokens(&self.chunk.source.text, word.end()..self.chunk.end())
                .next()
                .is_some_and(|next| next.text == "(")
        {
            return Some(self.at(
                word,
                text!("a `for` takes no parentheses"),
                text!("write `{line}`", line = "for i in 1..n { … }"),
            ));
        }
        if let Some(slashes) = in_line("//")
            .filter(|_| texts.1 == "//" || found.is_some_and(|found| found.kind == Kind::Name))
        {
            return Some(self.at(
                slashes,
                text!("`//` divides, and starts no comment"),
                text!("a comment starts with `#`"),
            ));
        }
        let inside_index = self.expects(Rule::close_bracket);
        Some(match texts {
            (_, "=") if next == ">" || next == "<" => self.at(
                found?,
                text!("the `=` comes second"),
                text!("write `{line}`", line = format!("{next}=")),
            ),

            ("<", ">") => self.at(
                last?,
                text!("`{found}` is written differently here", found = "<>"),
                text!("write `{line}`", line = "!="),
            ),
            ("==", "=") => self.at(
                last?,
                text!("`{found}` is written differently here", found = "==="),
                text!("write `{line}`", line = "=="),
            ),
            ("=", ">" | "<" | "+" | "*") => self.at(
                last?,
                text!("the `=` comes second"),
                text!("write `{line}`", line = format!("{}=", texts.1)),
            ),
            (_, "=") if self.first == "expect" && !self.expects(Rule::infix) => return None,
            (_, "=") if self.expects(Rule::infix) => self.at(
                found?,
                text!("`=` stores a value, and compares nothing"),
                text!("to compare, write `==`"),
            ),
            (_, "[") if self.expects(Rule::in_word) && in_line("for").is_some() => self.at(
                found?,
                text!("a `for` runs over a whole name, not over one item"),
                text!(
                    "sweep the item with a setting: `zug ask FILE \"{name}[1]=0..9\" loss`",
                    name = texts.0
                ),
            ),
            ("..", _)
                if self.expects_value()
                    && matches!(texts.1, "" | "]" | ")" | "if" | "," | "{" | ":") =>
            {
                self.at(
                    last?,
                    text!("a range needs both its ends"),
                    text!("write `{line}`", line = "1..100"),
                )
            }
            (before, ":") if inside_index || before == "[" => self.at(
                found?,
                text!("a slice is not written with `:`"),
                text!("write `x[i..j]`, which includes both ends"),
            ),

            (_, ":") if self.expects(Rule::open_brace) => self.at(
                found?,
                text!("a block goes in braces, with no `:`"),
                text!("write `{line}`", line = "{ … }"),
            ),
            (",", _)
                if self.first == "move" && self.expects_name() && found?.kind == Kind::Number =>
            {
                self.at(
                    last?,
                    text!("a parameter runs over one range or list"),
                    text!("a list goes in square brackets: [1, 2, 3]"),
                )
            }
            (_, ",") if self.first.is_empty() && self.expects(Rule::EOI) => self.at(
                found?,
                text!("one value is expected here"),
                text!("a list goes in square brackets: [1, 2, 3]"),
            ),
            ("list" | "array" | "grid", "of") => self.at(
                last?,
                text!("this type needs its size"),
                text!(
                    "write `{line}`",
                    line = format!(
                        "{}[{}] of …",
                        texts.0,
                        if texts.0 == "grid" { "3, 3" } else { "8" }
                    )
                ),
            ),
            ("wins" | "loses" | "win" | "lose", "")
                if self.first == "end"
                    && self
                        .before
                        .iter()
                        .nth_back(1)
                        .is_some_and(|token| token.text == ":") =>
            {
                self.at(
                    last?,
                    text!("the player is missing"),
                    text!("write `{line}`", line = "last_mover wins"),
                )
            }
            ("]", "?") if self.expects(Rule::equals) => self.at(
                found?,
                text!("only a player or an enum can be `empty`"),
                text!("let a value such as 0 stand for nothing, or add a `bool`"),
            ),
            (_, "?") => self.at(
                found?,
                text!("there is no `? :`"),
                text!("write `{line}`", line = "x if condition else y"),
            ),
            ("f", _) if found?.kind == Kind::Quoted => self.at(
                last?,
                text!("a text needs no `f` for its holes"),
                text!("delete it"),
            ),
            (_, "x" | "х")
                if self.expects(Rule::infix)
                    && self
                        .after
                        .get(1)
                        .is_some_and(|next| matches!(next.kind, Kind::Name | Kind::Number)) =>
            {
                self.written(found?, "*")
            }
            (_, "is") => self.written(found?, "=="),
            (_, "mod") => self.written(found?, "%"),
            (_, "div") => self.written(found?, "//"),
            (_, "xor") => self.written(found?, "xor(a, b)"),
            (_, "to") if self.expects(Rule::infix) => self.written(found?, ".."),
            (_, "AND" | "OR" | "And" | "Or") => self.written(found?, &texts.1.to_lowercase()),
            (_, "и") => self.written(found?, "and"),
            (_, "или") => self.written(found?, "or"),
            (_, "then" | "do") if self.expects(Rule::open_brace) => self.written(found?, "{ … }"),
            (_, "if") if self.expects(Rule::when_word) || self.expects(Rule::guard) => {
                self.written(found?, "when")
            }
            ("var" | "int", _) if found?.kind == Kind::Name => self.written(last?, "let"),
            (".", _) | (_, ".")
                if [last?, found?, self.after.get(1).unwrap_or(found?)]
                    .iter()
                    .any(|token| token.kind == Kind::Number) =>
            {
                self.at(
                    found?,
                    text!("all numbers are whole"),
                    text!("`a * 3 // 2` is one and a half times `a`; a range has two dots: `1..4`"),
                )
            }
            (_, "{") if self.expects_value() && (self.first != "move" || texts.0 == "in") => self
                .at(
                    found?,
                    text!("a value can't start with `{`"),
                    text!("a list goes in square brackets: [1, 2, 3]"),
                ),
            (_, word) if RESERVED.contains(&word) && self.expects_name() => self.at(
                found?,
                text!("`{word}` is reserved, and can't be a name", word),
                text!("choose another name"),
            ),
            (_, word)
                if self.expects(Rule::close_brace)
                    && find_declaration(texts.0).is_some()
                    && !word.is_empty() =>
            {
                self.at(
                    last?,
                    text!("`{word}` can't stand inside a block", word = texts.0),
                    text!("close the block with `}` first; a local is made with `let`"),
                )
            }
            (left, right)
                if [last?, found?]
                    .iter()
                    .all(|token| token.kind == Kind::Name && !RESERVED.contains(&token.text))
                    && find_declaration(left).is_none()
                    && !matches!(right, "of" | "wins" | "loses" | "scores")
                    && !self.expects(Rule::in_word)
                    && !self.expects(Rule::of_word) =>
            {
                let both = self.chunk.source.span(last?.start..found?.end());
                Diagnostic::at(&both, text!("two names stand side by side")).hint(text!(
                    "a name has no spaces: `{left}_{right}`; or is an operator or a comma missing?",
                    left,
                    right
                ))
            }
            _ => return None,
        })
    }
}
