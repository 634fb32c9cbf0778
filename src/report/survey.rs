//! The results of a sweep over ints, gathered for a map.

use std::collections::{BTreeMap, BTreeSet};

use super::drawing::{outcome_style, pad, width};
use super::{Body, Look, Row, clean};
use crate::base::{Text, text};
use crate::game::Outcome;
use crate::program::{Type, Value};
use crate::query::Judgement;

/// One result, as little as a picture needs of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Truth(bool),
    Number(i64),
    /// With the plies, or the score.
    Value(Outcome, Option<i64>),
    Nothing,
    Unknown,
    Failed,
}

pub struct Survey {
    /// The names of the swept settings.
    pub axes: Vec<String>,
    /// The second coordinate is 0 in a sweep of one setting.
    pub points: Vec<([i64; 2], Mark)>,
    pub is_scoring: bool,
}

/// A longer sweep streams, and is not kept.
const MOST_POINTS: usize = 1 << 20;

impl Mark {
    /// `None` if the row has no single result that a picture can show.
    fn of(row: &Row) -> Option<Self> {
        Some(match &row.body {
            Body::Failed(_) => Mark::Failed,
            Body::Skipped => Mark::Truth(false),
            Body::Answers(_, Some(_)) => Mark::Unknown,
            Body::Answers(answers, None) => match &answers[..] {
                [] => Mark::Truth(true),
                [only] if only.value.is_none() => Mark::Nothing,
                [only] if only.ty == Type::Bool => Mark::Truth(only.value.is_true()),
                [only] if matches!(only.ty, Type::Int(_)) => Mark::Number(only.value.int()),
                _ => return None,
            },
            Body::Solution(solution) => Self::of_value(solution.value),
            Body::Trial(_) | Body::Proof(_) | Body::Graph(_) => return None,
        })
    }

    fn of_value(value: Judgement) -> Self {
        value.outcome().map_or(Mark::Unknown, |outcome| {
            Mark::Value(
                outcome,
                value.score().or(value.plies().map(|plies| plies as i64)),
            )
        })
    }

    pub fn outcome(self) -> Option<Outcome> {
        if let Mark::Value(outcome, _) = self {
            Some(outcome)
        } else {
            None
        }
    }
}

impl Survey {
    /// Starts with the first row, if it sweeps one or two ints.
    pub fn new(row: &Row) -> Option<Self> {
        let swept = || row.settings.iter().filter(|setting| setting.is_swept);
        let axes: Vec<String> = swept().map(|setting| setting.name.to_string()).collect();
        let suits = matches!(axes.len(), 1 | 2)
            && swept().all(|setting| matches!(setting.value.ty, Type::Int(_)));
        suits.then_some(Self {
            axes,
            points: Vec::new(),
            is_scoring: row.program.scoring,
        })
    }

    /// False if the sweep can't be pictured after all.
    pub fn add(&mut self, row: &Row) -> bool {
        let mut values = row
            .settings
            .iter()
            .filter(|setting| setting.is_swept)
            .map(|setting| &setting.value.value);
        let at = [
            values.next().map_or(0, Value::int),
            values.next().map_or(0, Value::int),
        ];
        self.points.len() < MOST_POINTS
            && Mark::of(row)
                .map(|mark| self.points.push((at, mark)))
                .is_some()
    }

    pub fn values_on(&self, axis: usize) -> BTreeSet<i64> {
        self.points.iter().map(|point| point.0[axis]).collect()
    }

    /// Without the plies.
    pub fn coarse(&self, mark: Mark) -> Mark {
        mark.outcome()
            .filter(|_| !self.is_scoring)
            .map_or(mark, |outcome| Mark::Value(outcome, None))
    }

    /// An answer that is an int, or a score.
    pub fn number(&self, mark: Mark) -> Option<i64> {
        match self.coarse(mark) {
            Mark::Number(n) | Mark::Value(_, Some(n)) => Some(n),
            _ => None,
        }
    }

    /// How high a result stands in a plot.
    pub fn level(&self, mark: Mark) -> Option<i64> {
        let truth = if let Mark::Truth(truth) = mark {
            Some(truth.into())
        } else {
            None
        };
        self.number(mark)
            .or(truth)
            .or(mark.outcome().map(Outcome::sign))
    }

    /// The plot of a sweep of one setting whose answers are numbers, in a screen's width.
    pub fn plot(&self, screen: usize) -> Option<Vec<String>> {
        const HEIGHT: i128 = 12;
        const FEWEST: usize = 10;
        let numbers: Vec<(usize, i128)> = self
            .points
            .iter()
            .enumerate()
            .filter_map(|(at, point)| Some((at, self.number(point.1)?.into())))
            .collect();
        let (low, high) = (
            numbers.iter().map(|point| point.1).min()?,
            numbers.iter().map(|point| point.1).max()?,
        );
        let (step, margin) = (
            (high - low) / HEIGHT + 1,
            low.to_string().len().max(high.to_string().len()),
        );
        let (across, ends) = (
            screen.saturating_sub(margin + 3).min(self.points.len()),
            [self.points.first()?.0[0], self.points.last()?.0[0]],
        );
        (self.axes.len() == 1 && across >= FEWEST && low < high).then_some(())?;
        let mut rows = vec![vec![' '; across]; ((high - low) / step + 1) as usize];
        numbers.iter().for_each(|&(at, n)| {
            rows[((n - low) / step) as usize][at * across / self.points.len()] = '*'
        });
        let line = |(level, row): (usize, &Vec<char>)| {
            format!(
                "{:>margin$} │{}",
                low + step * level as i128,
                String::from_iter(row).trim_end()
            )
        };
        let axis = [
            format!("{:margin$} └{}", "", "─".repeat(across)),
            format!(
                "{:margin$}  {}={}..{}",
                "",
                clean(&self.axes[0]),
                ends[0],
                ends[1]
            ),
        ];
        Some(
            rows.iter()
                .enumerate()
                .rev()
                .map(line)
                .chain(axis)
                .collect(),
        )
    }

    /// `brief` leaves out the plies.
    pub fn label(&self, mark: Mark, brief: bool) -> String {
        match mark {
            Mark::Truth(true) => "#".to_owned(),
            Mark::Truth(false) => ".".to_owned(),
            Mark::Number(n) => n.to_string(),
            Mark::Value(_, Some(score)) if self.is_scoring && !brief => score.to_string(),
            Mark::Value(Outcome::Win, _) if brief => ".".to_owned(),
            Mark::Value(outcome, plies) => {
                let plies = plies
                    .filter(|_| !brief)
                    .map(|plies| plies.to_string())
                    .unwrap_or_default();
                format!("{}{plies}", ["L", "D", "W"][outcome as usize])
            }
            Mark::Nothing => "-".to_owned(),
            Mark::Unknown => "?".to_owned(),
            Mark::Failed => "!".to_owned(),
        }
    }

    fn legend(&self, subject: &str, brief: bool) -> Text {
        match self.points.iter().map(|point| point.1).min() {
            Some(Mark::Truth(_)) => text!("# marks where `{subject}` is true", subject),
            Some(Mark::Value(..)) if brief => text!("L: the mover loses; .: wins; D: a draw"),
            Some(Mark::Value(..)) if self.is_scoring => text!("the score for the mover"),
            Some(Mark::Value(..)) => {
                text!("W: the mover wins; L: loses; D: a draw; then the plies")
            }
            _ => Text::Verbatim(subject.to_owned()),
        }
    }

    /// The map of a sweep of two settings: a line for each value of the first. `None` if it is too wide or too empty.
    pub fn map(&self, subject: &str, look: Look) -> Option<Vec<String>> {
        let (rows, cols, room) = (
            self.values_on(0),
            self.values_on(1),
            look.screen.unwrap_or(200),
        );
        if self.axes.len() != 2 || rows.len().saturating_mul(cols.len()) > 8 * self.points.len() {
            return None;
        }
        let digits = |values: &BTreeSet<i64>| {
            values
                .iter()
                .map(|value| value.to_string().len())
                .max()
                .unwrap_or(0)
        };
        let corner = clean(&format!("{} \\ {}", self.axes[0], self.axes[1]));
        let margin = digits(&rows).max(width(&corner));
        let widest = |brief| {
            self.points
                .iter()
                .map(|point| self.label(point.1, brief).len())
                .max()
                .unwrap_or(1)
        };
        let layouts = [
            (false, widest(false).max(digits(&cols)) + 1),
            (false, widest(false) + 1),
            (true, widest(true) + 1),
            (true, widest(true)),
        ];
        let (brief, step) = layouts
            .into_iter()
            .find(|&(_, step)| margin + 1 + cols.len() * step <= room)
            .filter(|&(brief, step)| step > widest(brief) || step == 1)?;
        let every = if step > digits(&cols) {
            1
        } else {
            (digits(&cols) + 1).div_ceil(step).next_multiple_of(5)
        };
        let ruler = cols
            .iter()
            .step_by(every)
            .map(|value| pad(&format!("{value:>step$}"), step * every));
        let mut lines = vec![format!(
            "{} {}",
            pad(&corner, margin),
            ruler.collect::<String>().trim_end()
        )];
        let marks: BTreeMap<[i64; 2], Mark> = self.points.iter().copied().collect();
        for &row in &rows {
            let cell = |&col: &i64| match marks.get(&[row, col]) {
                Some(&mark) => {
                    let style = mark.outcome().map_or(anstyle::Style::new(), |outcome| {
                        outcome_style(Some(outcome))
                    });
                    look.paint(style, &format!("{:>step$}", self.label(mark, brief)))
                }
                None => " ".repeat(step),
            };
            lines.push(
                format!(
                    "{row:>margin$} {}",
                    cols.iter().map(cell).collect::<String>()
                )
                .trim_end()
                .to_owned(),
            );
        }
        lines.push(look.say(&self.legend(subject, brief)));
        Some(lines)
    }
}
