//! A row of results for each start that the settings and `--from` give.

use super::job::Job;
use super::moves::after;
use super::sink::Sink;
use super::subject::Subject;
use crate::base::{Error, Result, Source, Stop, text};
use crate::check::{Checker, Target};
use crate::program::State;
use crate::query::{Analysis, Combination, Sweep, Usage, for_each_answer, setting_name};
use crate::report::{Body, Format, Heading, Report, Row};
use crate::syntax::ast::{self, Setting};
use crate::syntax::parse_settings;
use std::sync::Arc;

/// What a command does in each row.
pub trait RowWork: Sync {
    /// Fails if the request makes no sense in a game, whatever the position.
    fn suits(&self, checker: &Arc<Checker>) -> Result<()> {
        checker.program().map(drop)
    }

    /// The queries that it answers, which may set starts of their own.
    fn queries(&self) -> Vec<ast::Expr> {
        Vec::new()
    }

    fn answer(&self, analysis: &mut Analysis, state: &State, row: &Combination) -> Result<Body>;
}

type Answer<'a> = &'a dyn RowWork;

/// So many different errors of a sweep are told in full.
const MOST_TOLD: usize = 20;

impl Job<'_> {
    pub fn rows(
        &mut self,
        mut subject: Subject,
        format: Format,
        mut heading: Heading,
        work: Answer,
    ) -> Result<()> {
        let given = std::mem::take(&mut subject.words.settings);
        let batch = self
            .flags
            .from
            .clone()
            .map(|path| self.read_lines(&path))
            .transpose()?;
        let lines = || batch.iter().flat_map(|batch| settings_lines(batch));
        let known = |setting: &Setting| subject.base.checker.target(setting).is_ok();
        // JSON has no header, and so needn't wait for all the names.
        let in_lines = lines()
            .take(if format == Format::Json {
                1
            } else {
                usize::MAX
            })
            .take_while(|_| self.budget.check().is_ok());
        let names = in_lines
            .flat_map(|line| line.1)
            .flatten()
            .filter(known)
            .map(|it| setting_name(&it));
        for name in given.iter().map(setting_name).chain(names) {
            heading
                .settings
                .extend((!heading.settings.contains(&name)).then_some(name));
        }
        self.budget.check()?;
        heading.is_batch = batch.is_some();
        if heading.is_batch
            && (subject.base.checker.book.has_syntax_errors()
                || given.is_empty() && heading.settings.is_empty())
        {
            subject.base.checker.program()?;
        }
        let mut sink = self.sink(format, heading)?;
        if batch.is_none() {
            let result = self.sweep(&mut subject, &given, work, &mut sink);
            return sink.close(result);
        }
        let mut last_failure = None;
        let result = lines().try_for_each(|(source, settings)| {
            match settings.and_then(|settings| {
                self.sweep(
                    &mut subject,
                    &[&given[..], &settings].concat(),
                    work,
                    &mut sink,
                )
            }) {
                Err(error) if error.is_invalid() => {
                    // An error that no line is to blame for would be the same on every line.
                    let text = Some(error.to_string());
                    if std::mem::replace(&mut last_failure, text.clone()) == text {
                        self.remark(&text!(
                            "the same on line {line}",
                            line = source.whole().line()
                        ));
                        return Ok(());
                    }
                    self.fail(&error.note(text!(
                        "on line {line} of {name}",
                        line = source.whole().line(),
                        name = source.name
                    )));
                    Ok(())
                }
                result => result,
            }
        });
        sink.close(result)
    }

    fn sweep(
        &mut self,
        subject: &mut Subject,
        settings: &[Setting],
        work: Answer,
        sink: &mut Sink,
    ) -> Result<()> {
        let (budget, checker, moves) = (
            self.budget.clone(),
            &subject.base.checker,
            self.flags.after.clone(),
        );
        let sweeps_param = |setting: &Setting| {
            checker
                .target(setting)
                .is_ok_and(|target| target == Target::Param)
                && checker
                    .setting_source(setting)
                    .is_ok_and(|source| source.sweeps)
        };
        let (sweep, in_parallel) = (
            Sweep::new(&subject.base, settings, &budget)?,
            settings.iter().any(sweeps_param),
        );
        if in_parallel && self.flags.save.is_some() {
            return Err(text!(
                "a table is for one choice of params, so --save doesn't go with a sweep over one"
            )
            .into());
        }
        let base = &subject.base.checker;
        let queries = work.queries();
        let usage = self.flags.from.is_none().then_some(Usage {
            settings,
            queries: &queries,
        });
        let tables = subject.cache.tables.clone();
        let answer = |analysis: &mut Analysis, row: &Combination, start: &State| {
            analysis.take_assumptions();
            let state = after(analysis, start, moves.as_deref())?;
            let body = work.answer(analysis, &state, row)?;
            Ok((body, analysis.take_assumptions()))
        };
        // An error that comes in any position, and with the file's own params if those are swept, is no row's.
        let is_general = |error: &Error, row: &Combination| {
            let general = match in_parallel {
                true => work.suits(base),
                false => work
                    .suits(&row.checker)
                    .and_then(|()| tables.iter().try_for_each(|it| it.suits(&row.checker))),
            };
            general.is_err_and(|general| general.to_string() == error.to_string())
        };
        let mut is_empty = true;
        let mut told = Vec::new();
        for_each_answer(
            sweep,
            subject.cache,
            in_parallel,
            &answer,
            &mut |row, result| {
                if std::mem::take(&mut is_empty) {
                    self.warn_once(base, &row.checker, usage);
                }
                let (body, mut rests_on) = match result {
                    Ok(answered) => answered,
                    Err(error) if error.is_limit() => {
                        (Body::Answers(Vec::new(), error.stop()), Vec::new())
                    }
                    Err(error)
                        if error.is_invalid() && row.is_swept() && !is_general(&error, &row) =>
                    {
                        self.status = self.status.max(super::Status::Invalid);
                        let place = error
                            .diagnostics()
                            .first()
                            .and_then(|first| Some(first.span.as_ref()?.range()));
                        if told.len() < MOST_TOLD && !told.contains(&place) {
                            told.push(place);
                            row.blame(error.clone())
                                .diagnostics()
                                .iter()
                                .for_each(|each| self.diagnose(each));
                        }
                        (Body::Failed(error.summary()), Vec::new())
                    }
                    Err(error) if error.is_invalid() && is_general(&error, &row) => {
                        return Err(error);
                    }
                    Err(error) => return Err(row.blame(error)),
                };
                // A trial uses no solver, except to pick whose failure to show.
                if matches!(body, Body::Trial(_)) {
                    rests_on.clear();
                }
                if matches!(&body, Body::Trial(trial) if trial.result.is_err()) {
                    self.status = self.status.max(super::Status::Refuted);
                }
                let stop = match &body {
                    Body::Answers(_, stop) => *stop,
                    Body::Solution(solution) => solution.limit(),
                    _ => None,
                };
                let program = row
                    .checker
                    .program()
                    .map_or_else(|_| Arc::new(row.checker.blank_program()), Arc::clone);
                let has_leant = !rests_on.is_empty();
                let report = Report::Row(Row {
                    program,
                    settings: row.settings,
                    body,
                    rests_on,
                });
                self.owes_symmetry_note |=
                    has_leant && !report.is_unknown() && sink.format != Format::Json;
                sink.add(&report)?;
                match stop {
                    // Another start may fit in memory, but the time is up for all.
                    Some(stop @ Stop::Memory(_)) => {
                        if self.status != super::Status::Unknown {
                            self.fail(&stop.into());
                        }
                        Ok(())
                    }
                    stop => stop.map_or(Ok(()), |stop| Err(stop.into())),
                }
            },
        )?;
        if is_empty {
            self.remark(&text!(
                "the sweep has no values: a range goes from low to high"
            ));
        }
        Ok(())
    }
}

/// The lines of a `--from` file that aren't blank or comments.
fn settings_lines(file: &Source) -> impl Iterator<Item = (Arc<Source>, Result<Vec<Setting>>)> {
    let lines = (1..)
        .zip(file.text.lines())
        .filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    lines.map(|(number, line)| {
        let source = Source::from_line(file.name.clone(), line, number);
        let settings = parse_settings(&source.whole()).map_err(Error::from);
        (source, settings)
    })
}
