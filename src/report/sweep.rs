//! The rows of a sweep or a batch, as text.

use std::io::{self, Write};

use super::drawing::outcome_style;
use super::pattern::pattern;
use super::survey::Survey;
use super::{Body, Heading, Look, Row, Table, clean, phrase};
use crate::base::text;
use crate::program::Type;

/// Starts with one result, whose only swept int rises by one.
struct Run {
    first: i64,
    last: i64,
    cells: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// The values of one setting for which `--where` holds, on one line.
    Values,
    /// Held back while it may still become a map.
    Map,
    Table,
}

pub struct SweepText {
    heading: Heading,
    look: Look,
    shape: Shape,
    columns: Vec<String>,
    table: Table,
    run: Option<Run>,
    survey: Option<Survey>,
    rows: u64,
    kept: u64,
    finished: u64,
    failed: u64,
}

/// A map has no more cells than this.
const LARGEST_MAP: u64 = 100_000;

impl SweepText {
    pub fn new(heading: Heading, first: &Row, look: Look) -> Self {
        let swept = first
            .settings
            .iter()
            .filter(|setting| setting.is_swept)
            .map(|setting| setting.name.to_string());
        let columns: Vec<String> = if heading.is_batch {
            heading.settings.clone()
        } else {
            swept.collect()
        };
        let only_filters = heading.questions.is_empty() && heading.filter.is_some();
        let survey = Survey::new(first)
            .filter(|_| !heading.is_batch && (only_filters || heading.filter.is_none()));
        let shape = match columns.len() {
            1 if only_filters => Shape::Values,
            2 if survey.is_some() && !only_filters && !heading.has_census => Shape::Map,
            _ => Shape::Table,
        };
        let solved = [text!("result")]
            .into_iter()
            .filter(|_| heading.solves || heading.tries_strategy)
            .chain(heading.has_census.then(|| text!("positions")));
        let words = columns
            .iter()
            .chain(heading.questions.iter().map(|question| &question.key))
            .map(|word| clean(word));
        let mut table = Table::new();
        if shape != Shape::Values {
            table.add(
                words
                    .chain(solved.map(|word| look.say(&word)))
                    .map(|word| look.paint(anstyle::Style::new().bold(), &word))
                    .collect(),
            );
        }
        Self {
            heading,
            look,
            shape,
            columns,
            table,
            run: None,
            survey,
            rows: 0,
            kept: 0,
            finished: 0,
            failed: 0,
        }
    }

    pub fn add(&mut self, row: &Row, out: &mut dyn Write) -> io::Result<()> {
        self.rows += 1;
        self.survey.take_if(|survey| !survey.add(row));
        if self.shape == Shape::Map && (self.survey.is_none() || self.rows > LARGEST_MAP) {
            self.shape = Shape::Table;
        }
        let Some(results) = self.results(row) else {
            return Ok(());
        };
        let setting = |name: &String| row.settings.iter().rfind(|setting| *setting.name == **name);
        let mut cells: Vec<String> = self
            .columns
            .iter()
            .map(|name| {
                setting(name)
                    .map(|it| phrase::setting(&row.program, it))
                    .unwrap_or_default()
            })
            .collect();
        let only_int = self
            .columns
            .first()
            .and_then(setting)
            .filter(|only| self.columns.len() == 1 && matches!(only.value.ty, Type::Int(_)));
        match (
            self.shape,
            only_int
                .filter(|_| {
                    (self.heading.solves || self.heading.tries_strategy) && !self.heading.is_batch
                })
                .map(|only| only.value.value.int()),
        ) {
            (Shape::Values, _) => {
                let lead = if self.kept == 1 && results.is_empty() {
                    clean(&self.columns[0]) + ":"
                } else {
                    ",".to_owned()
                };
                if results.is_empty() {
                    write!(out, "{lead} {}", cells[0])
                } else {
                    Ok(())
                }
            }
            (_, Some(n)) => match &mut self.run {
                Some(run) if run.cells == results && run.last.checked_add(1) == Some(n) => {
                    run.last = n;
                    Ok(())
                }
                _ => self.end_run(out).map(|()| {
                    self.run = Some(Run {
                        first: n,
                        last: n,
                        cells: results,
                    })
                }),
            },
            (shape, None) => {
                cells.extend(results);
                if shape == Shape::Map {
                    self.table.add(cells);
                    Ok(())
                } else {
                    self.table.stream(cells, self.look.screen.is_some(), out)
                }
            }
        }
    }

    /// The cells after the settings, unless the row is left out.
    fn results(&mut self, row: &Row) -> Option<Vec<String>> {
        let look = self.look;
        self.kept += u64::from(matches!(
            row.body,
            Body::Answers(_, None) | Body::Solution(_)
        ));
        Some(match &row.body {
            Body::Skipped | Body::Proof(_) | Body::Graph(_) => return None,
            Body::Failed(message) => {
                self.failed += 1;
                vec![look.say(&phrase::failure(message))]
            }
            Body::Trial(trial) => {
                self.kept += u64::from(trial.result.is_ok());
                vec![look.say(&super::proof::trial_result(&row.program, trial))]
            }
            Body::Answers(answers, stop) => {
                let known = answers
                    .iter()
                    .map(|answer| phrase::answer(&row.program, answer));
                known
                    .chain(stop.map(|_| look.say(&text!("unknown"))))
                    .collect()
            }
            Body::Solution(solution) => {
                self.finished += u64::from(solution.is_over);
                let result = look.say(&phrase::result(
                    &row.program,
                    solution.value,
                    solution.mover,
                ));
                [look.paint(outcome_style(solution.value.outcome()), &result)]
                    .into_iter()
                    .chain(solution.census.map(|census| census.classes.to_string()))
                    .collect()
            }
        })
    }

    fn end_run(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let Some(Run { first, last, cells }) = self.run.take() else {
            return Ok(());
        };
        let span = if first == last {
            first.to_string()
        } else {
            format!("{first}..{last}")
        };
        self.table.stream(
            [span].into_iter().chain(cells).collect(),
            self.look.screen.is_some(),
            out,
        )
    }

    pub fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.end_run(out)?;
        let (look, rows, kept) = (self.look, self.rows, self.kept);
        let subject = self.heading.subject();
        let count = look.say(&text!("({kept} of {rows})", kept, rows));
        let map = self
            .survey
            .as_ref()
            .and_then(|survey| survey.map(subject, look));
        match self.shape {
            Shape::Values if kept == 0 => writeln!(
                out,
                "{}: {}   {count}",
                clean(&self.columns[0]),
                look.say(&text!("no value"))
            )?,
            Shape::Values => writeln!(out, "   {count}")?,
            Shape::Map if map.is_some() => {}
            _ => {
                self.table.write(out)?;
                self.heading
                    .filter
                    .iter()
                    .try_for_each(|_| writeln!(out, "{count}"))?;
            }
        }
        map.iter()
            .flatten()
            .try_for_each(|line| writeln!(out, "{line}"))?;
        let plot = self
            .survey
            .as_ref()
            .zip(look.screen)
            .and_then(|(survey, screen)| survey.plot(screen));
        plot.iter()
            .flatten()
            .try_for_each(|line| writeln!(out, "{line}"))?;
        let finished = self.finished;
        let notes = [
            self.survey.as_ref().and_then(|survey| pattern(survey, self.heading.filter.is_none().then_some(subject))),
            self.heading
                .tries_strategy
                .then(|| text!("The strategy holds from {kept} of {rows} {rows|start|starts}.", kept, rows)),
            (finished > 0).then(|| {
                text!(
                    "{finished} of the {rows} {rows|start|starts} {finished|was|were} already finished.",
                    finished,
                    rows
                )
            }),
            (self.failed > 0)
                .then(|| text!("{failed} of the {rows} {rows|start|starts} met an error.", failed = self.failed, rows)),
        ];
        notes
            .iter()
            .flatten()
            .try_for_each(|note| writeln!(out, "{}", look.say(note)))
    }
}
