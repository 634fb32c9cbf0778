//! A line with no colon: moves, settings or a query.

use super::commands::is_command;
use crate::api::{split, typed};
use crate::base::{Error, Result, Span, Text, text};
use crate::command::job::Job;
use crate::command::session::{Session, no_game};
use crate::command::subject::Subject;
use crate::command::words::Words;
use crate::program::{Cell, Type};
use crate::syntax::keywords::find_declaration;
use crate::syntax::{is_setting, parse_expression, parse_settings};

fn is_literal(word: &str) -> bool {
    word.parse::<i64>().is_ok() || Cell::named(word).is_some()
}

/// The part before a comment. After a quote, a `#` may be part of a text.
fn before_comment(line: &str) -> Option<&str> {
    let (before, _) = line.split_once(" #")?;
    (!before.contains(['"', '\''])).then_some(before)
}

/// A hint for a line that belongs in a shell or in a file.
fn misplaced(line: &str) -> Option<Text> {
    let mut words = line.split_whitespace();
    match (words.next()?, words.next()?) {
        ("zug", command) => Some(text!("you are in zug already: type `:{command}`", command)),
        (_, "+=" | "-=" | "*=") => Some(text!(
            "play a move, or give a setting such as `s=7`; `:moves` lists the moves"
        )),
        (first, _) if find_declaration(first).is_some() => {
            Some(text!("rules go in the file: `:edit` opens it"))
        }
        _ => None,
    }
}

impl Session {
    /// A line is tried as one move, as settings, as a query, and last as several moves.
    pub(super) fn bare_line(&mut self, line: &str, job: &mut Job) -> Result<()> {
        if self.change(line, job)? {
            return self.echo(job);
        }
        let uncommented = before_comment(line);
        if let Some(uncommented) = uncommented
            && self.change(uncommented, job)?
        {
            return self.echo(job);
        }
        let position = self.loaded()?.position.clone();
        let checker = position.checker();
        let span = typed("query", uncommented.unwrap_or(line));
        let parsed = parse_expression(&span).map_err(Error::from);
        let looks_like_moves = match &parsed {
            Ok(expression) => checker.typed_move(expression).is_some(),
            Err(_) => split(line).iter().all(|word| is_literal(word)),
        };
        let no_query = match parsed.and_then(|expression| checker.query(&expression)) {
            Ok(query) => {
                // A bare number or cell is a move that isn't legal: nobody asks what 7 is.
                let is_bare = is_literal(line) && checker.book.declaration(line).is_none();
                if is_bare || looks_like_moves && query.code.ty == Type::Move {
                    return Err(self.api.illegal(&position, line));
                }
                return self.answer(span, job);
            }
            Err(error) => error,
        };
        let no_moves = match self.api.steps(&position, line) {
            Ok(steps) => {
                for (name, next) in steps {
                    self.loaded()?.advance(name, next);
                }
                return self.echo(job);
            }
            Err(error) => error,
        };
        if is_command(line.split(' ').next().unwrap_or(line)) {
            return Err(no_query.hint(text!("commands start with a colon: `:{line}`", line)));
        }
        if looks_like_moves {
            return Err(no_moves);
        }
        Err(match misplaced(line) {
            Some(hint) => no_query.hint(hint),
            None => no_query,
        })
    }

    /// Plays a move or applies settings. False if the line is neither.
    pub(super) fn change(&mut self, line: &str, job: &mut Job) -> Result<bool> {
        let game = self.game.as_mut().ok_or_else(no_game)?;
        if let Some((name, next)) = self.api.find_step(&game.position, line)? {
            game.advance(name, next);
            return Ok(true);
        }
        if !is_setting(line) {
            return Ok(false);
        }
        let from = game.position.clone();
        let words = Words {
            settings: parse_settings(&typed("setting", line))?,
            others: Vec::new(),
        };
        let start = self.start(from, words, job)?;
        self.loaded()?.advance(line.to_owned(), start);
        Ok(true)
    }

    fn answer(&mut self, query: Span, job: &mut Job) -> Result<()> {
        let subject = Subject {
            position: self.loaded()?.position.clone(),
            api: &mut self.api,
            words: Words {
                settings: Vec::new(),
                others: vec![query],
            },
        };
        job.ask(subject, None)
    }
}
