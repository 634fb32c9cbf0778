//! Mistakes in a file, and its `expect`s.

use std::ops::Deref;
use std::sync::Arc;

use serde::Serialize;

use super::message::{Message, Status};
use super::position::Position;
use super::report::Report;
use super::session::Session;
use crate::base::{Diagnostic, Error, Result, broken};
use crate::check::{Checker, Params, Target};
use crate::query::{Tally, check_file};
use crate::report::{self, Content, FileReport};
use crate::syntax::ast::DeclarationKind;

/// What `zug check` finds in one file.
#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct Checked(Report);

/// One `expect` line, and how it went.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Expectation<'a> {
    /// As it is written.
    pub text: &'a str,
    /// Its first line in the file, counted from 1.
    pub line: usize,
    /// Why it doesn't hold, or isn't known to.
    pub failure: Option<&'a Error>,
}

impl Session {
    /// The errors and then the warnings in the text of a `.game` file. Nothing is searched, so
    /// this is quick enough to follow typing. It fails only if it is stopped.
    ///
    /// ```
    /// let mut session = zug::api::Session::default();
    /// let rules = "param spare = 1\nstate s: int = 3\nmove take when s > 0 { s -= 1 }";
    /// let messages = session.diagnose("my.game", rules)?;
    /// assert_eq!(messages[0].warning(), Some("unused"));
    /// # Ok::<(), zug::Error>(())
    /// ```
    pub fn diagnose(&mut self, name: &str, text: &str) -> Result<Vec<Message>> {
        self.job(|session| {
            let opened = session.open(name, text)?;
            let mut messages = Vec::new();
            for error in static_errors(opened.checker()) {
                if !error.is_invalid() {
                    return Err(error);
                }
                messages.extend(error.messages());
            }
            messages.extend(opened.checker().warnings().into_iter().map(Message));
            Ok(messages)
        })
    }

    /// Checks the file that a position is of, with its own params: the rules, the `expect`s and
    /// the symmetries. What is wrong, a limit included, is in the result.
    pub fn check(&mut self, position: &Position) -> Result<Checked> {
        self.check_as(position.name().to_owned(), position, None)
    }

    /// As [`check`](Self::check), under another name, and after a warning from reading the file.
    pub(crate) fn check_as(
        &mut self,
        name: String,
        position: &Position,
        warning: Option<Diagnostic>,
    ) -> Result<Checked> {
        self.job(|session| {
            let book = position.checker().book.clone();
            let checker = Checker::new(book, Params::default(), session.budget());
            let mut tally = check_file(&checker, &mut session.cache);
            if let Some(warning) = warning {
                tally.warnings.insert(0, warning);
            }
            session.cache.tested = tally.symmetry.own.take();
            // A check gives no answer of its own to cite a theorem for.
            session.take_citation();
            Ok(Checked::new(name, tally))
        })
    }
}

/// The errors in the rules, or else those in the queries. Nothing is searched.
pub fn static_errors(checker: &Arc<Checker>) -> Vec<Error> {
    if let Err(error) = checker.program() {
        return vec![error];
    }
    let declarations = checker.book.declarations();
    declarations
        .filter_map(|declaration| query_error(checker, &declaration.kind))
        .collect()
}

fn query_error(checker: &Arc<Checker>, declaration: &DeclarationKind) -> Option<Error> {
    match declaration {
        DeclarationKind::Ask(_, query) => checker.query(query).err(),
        DeclarationKind::Query(function) => checker.check_named_query(&function.name.text).err(),
        DeclarationKind::Claim(claim) => checker.check_claim(claim).err(),
        DeclarationKind::Expect(settings, query) => {
            let mut sets_param = false;
            for setting in settings {
                match checker.target(setting) {
                    Ok(target) => sets_param |= target == Target::Param,
                    Err(error) => return Some(error),
                }
            }
            // The query is checked in any case, since that notes its locals for an editor.
            let error = checker.condition(query).err();
            // Under other params the types may be others, so a failure under these proves nothing.
            if sets_param { None } else { error }
        }
        _ => None,
    }
}

impl Deref for Checked {
    type Target = Report;

    fn deref(&self) -> &Report {
        &self.0
    }
}

impl AsRef<Report> for Checked {
    fn as_ref(&self) -> &Report {
        &self.0
    }
}

impl Checked {
    fn new(name: String, tally: Tally) -> Self {
        let file = report::Report::File(FileReport { name, tally });
        Self(Report::plain(Content::CheckedFiles, file))
    }

    /// For a file that couldn't be read.
    pub(crate) fn unread(name: String, error: Error) -> Self {
        let tally = Tally {
            problems: vec![error],
            ..Tally::default()
        };
        Self::new(name, tally)
    }

    fn tally(&self) -> &Tally {
        match &self.0.found {
            report::Report::File(file) => &file.tally,
            _ => broken("a checked file holds another kind of result"),
        }
    }

    /// The worst of what was found. Warnings don't count.
    pub fn status(&self) -> Status {
        let statuses = self.errors().iter().map(Error::status);
        statuses.max().unwrap_or_default()
    }

    /// How many `expect`s the file has.
    pub fn expects(&self) -> usize {
        self.tally().expects
    }

    /// How many of them hold.
    pub fn passed(&self) -> usize {
        self.tally().passed
    }

    /// How many `claim`s the file has.
    pub fn claims(&self) -> usize {
        self.tally().claims
    }

    /// How many of them are proved.
    pub fn proved(&self) -> usize {
        self.tally().proved
    }

    /// Those that were tried before a limit or a false symmetry ended the check.
    pub fn expectations(&self) -> Vec<Expectation<'_>> {
        let tally = self.tally();
        let tried = tally.tried.iter().map(|(span, failure)| Expectation {
            text: span.text(),
            line: span.line(),
            failure: failure.map(|place| &tally.problems[place]),
        });
        tried.collect()
    }

    /// Mistakes, false claims and limits, in the order met.
    pub fn errors(&self) -> &[Error] {
        &self.tally().problems
    }

    /// The warnings.
    pub fn warnings(&self) -> Vec<Message> {
        self.tally().warnings.iter().cloned().map(Message).collect()
    }
}
