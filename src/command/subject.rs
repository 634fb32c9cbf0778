//! What a command is about.

use super::job::Job;
use super::moves::after;
use super::words::Words;
use crate::base::{Diagnostic, Result, text};
use crate::query::{Base, Cache, Start, Sweep, Usage, not_one_start};
use crate::syntax::ast::DeclarationKind;

/// A command's game, and what was typed after it.
pub struct Subject<'a> {
    pub base: Base,
    pub words: Words,
    pub cache: &'a mut Cache,
}

impl Subject<'_> {
    pub fn expect_no_query(&self) -> Result<()> {
        let Some(other) = self.words.others.first() else {
            return Ok(());
        };
        let (book, word) = (&self.base.checker.book, other.quote());
        let first_state = book
            .declarations()
            .find(|it| matches!(it.kind, DeclarationKind::State(_)))
            .and_then(|it| it.name());
        let hint = match first_state {
            _ if <super::Command as clap::Subcommand>::has_subcommand(&word) => {
                text!("the command comes first: `zug {word} GAME`", word)
            }
            Some(name) if word.starts_with(|c: char| c.is_ascii_digit() || c == '[') => {
                text!("write `{line}`", line = format!("{}={word}", name.text))
            }
            _ => text!("a setting is `name=value`, such as `stones=5`; a query goes with `ask`"),
        };
        Err(Diagnostic::at(other, text!("this is no setting"))
            .hint(hint)
            .into())
    }

    /// The one position that the settings and `--after` give.
    pub fn single(&mut self, job: &mut Job) -> Result<Start> {
        if job.flags.from.is_some() {
            return Err(not_one_start());
        }
        let mut start = Sweep::new(&self.base, &self.words.settings, &job.budget)?.single()?;
        job.warn_once(
            &self.base.checker,
            &start.checker,
            Some(Usage {
                settings: &self.words.settings,
                queries: &[],
            }),
        );
        start.state = after(
            self.cache.analysis(&start.checker)?,
            &start.state,
            job.flags.after.as_deref(),
        )?;
        Ok(start)
    }
}
