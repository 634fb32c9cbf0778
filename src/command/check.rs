//! `check`.

use std::sync::Arc;

use super::job::Job;
use crate::base::{Result, text};
use crate::check::{Checker, Params};
use crate::query::{Cache, Tally, check_file};
use crate::report::{Content, FileReport, Format, Heading, Report};

impl Job<'_> {
    /// Checks the files, or with none the loaded game.
    pub fn check(
        &mut self,
        paths: &[String],
        loaded: Option<&Arc<Checker>>,
        cache: &mut Cache,
    ) -> Result<()> {
        let format = self.format(Content::CheckedFiles)?;
        let loaded = loaded.filter(|_| paths.is_empty());
        let names = loaded.map_or_else(
            || self.games_at(paths),
            |checker| Ok(vec![checker.book.file.span.source.name.clone()]),
        )?;
        if names.is_empty() {
            return Err(text!("name the files or folders to check").into());
        }
        let mut sink = self.sink(format, Heading::default())?;
        let result = names.into_iter().try_for_each(|name| {
            if self.budget.check().is_err() && self.status != super::Status::Answered {
                return Ok(());
            }
            let read = loaded.map_or_else(
                || {
                    self.read_game(&name)
                        .map(|file| (file.source, file.warning))
                },
                |checker| Ok((checker.book.file.span.source.clone(), None)),
            );
            let tally = match read {
                Ok((source, warning)) => {
                    let mut tally = check_file(
                        &loaded.map_or_else(
                            || self.checker(&source),
                            |checker| {
                                Checker::new(checker.book.clone(), Params::default(), &self.budget)
                            },
                        ),
                        cache,
                    );
                    tally.warnings.splice(0..0, warning);
                    cache.tested = tally.symmetry.own.take();
                    tally
                }
                Err(error) => Tally {
                    problems: vec![error],
                    ..Tally::default()
                },
            };
            for problem in &tally.problems {
                self.status = self.status.max(super::Status::of(problem));
                if format == Format::Text || problem.stop().is_some() {
                    self.fail(problem);
                }
            }
            tally
                .warnings
                .iter()
                .filter(|_| format == Format::Text)
                .for_each(|warning| self.diagnose(warning));
            sink.add(&Report::File(FileReport { name, tally }))
        });
        sink.close(result)
    }
}
