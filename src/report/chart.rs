//! A sweep as a picture made of characters: a plot for one setting, a map for two.

use std::collections::{BTreeMap, BTreeSet};

use anstyle::Style;

use super::drawing::{outcome_style, pad, width};
use super::survey::{Detail, Mark, Survey};
use super::{Look, clean};
use crate::base::{Text, text};

/// A plot leaves half of a small terminal to the table above it.
const PLOT_HEIGHT: i128 = 12;
/// Fewer columns than this show no shape.
const NARROWEST_PLOT: usize = 10;
/// The room for a map that goes to no terminal.
const WIDEST_MAP: usize = 200;
/// A map with more cells than this for each start would be mostly blank.
const MOST_CELLS_PER_POINT: usize = 8;
/// Where not every column has room for its value, those named are a multiple of this apart.
const RULER_STRIDE: usize = 5;

/// The plot of a sweep of one setting whose answers are numbers, in a screen's width.
pub fn plot(survey: &Survey, screen: usize) -> Option<Vec<String>> {
    let [name] = &survey.axes[..] else {
        return None;
    };
    let numbers: Vec<(usize, i128)> = survey
        .marks()
        .enumerate()
        .filter_map(|(index, mark)| Some((index, survey.number(mark)?.into())))
        .collect();
    let low = numbers.iter().map(|&(_, number)| number).min()?;
    let high = numbers.iter().map(|&(_, number)| number).max()?;
    let margin = low.to_string().len().max(high.to_string().len());
    // A space and the axis follow the margin, and the last column stays free.
    let across = screen.saturating_sub(margin + 3).min(survey.points.len());
    if across < NARROWEST_PLOT || low == high {
        return None;
    }

    let step = (high - low) / PLOT_HEIGHT + 1;
    let level_of = |number: i128| ((number - low) / step) as usize;
    let mut rows = vec![vec![' '; across]; level_of(high) + 1];
    for (index, number) in numbers {
        rows[level_of(number)][index * across / survey.points.len()] = '*';
    }

    let mut lines = Vec::new();
    for (level, row) in rows.iter().enumerate().rev() {
        let number = low + step * level as i128;
        let dots = String::from_iter(row);
        lines.push(format!("{number:>margin$} │{}", dots.trim_end()));
    }
    let first = survey.points.first()?.at[0];
    let last = survey.points.last()?.at[0];
    lines.push(format!("{:margin$} └{}", "", "─".repeat(across)));
    lines.push(format!("{:margin$}  {}={first}..{last}", "", clean(name)));
    Some(lines)
}

/// The map of a sweep of two settings: a line for each value of the first. `None` if it is too
/// wide or too empty.
pub fn map(survey: &Survey, subject: &str, look: Look) -> Option<Vec<String>> {
    let [down, across] = &survey.axes[..] else {
        return None;
    };
    let rows = survey.values_on(0);
    let columns = survey.values_on(1);
    if rows.len().saturating_mul(columns.len()) > MOST_CELLS_PER_POINT * survey.points.len() {
        return None;
    }
    let corner = clean(&format!("{down} \\ {across}"));
    let margin = most_digits(&rows).max(width(&corner));
    let room = look.screen.unwrap_or(WIDEST_MAP).checked_sub(margin + 1)?;
    let (detail, step) = cell_layout(survey, &columns, room)?;

    let marks: BTreeMap<[i64; 2], Mark> = survey
        .points
        .iter()
        .map(|point| (point.at, point.mark))
        .collect();
    let cell = |at: [i64; 2]| {
        let Some(&mark) = marks.get(&at) else {
            return " ".repeat(step);
        };
        let style = match mark.outcome() {
            None => Style::new(),
            outcome => outcome_style(outcome),
        };
        look.paint(style, &format!("{:>step$}", survey.label(mark, detail)))
    };
    let mut lines = vec![format!(
        "{} {}",
        pad(&corner, margin),
        ruler(&columns, step)
    )];
    for &row in &rows {
        let cells: String = columns.iter().map(|&column| cell([row, column])).collect();
        lines.push(format!("{row:>margin$} {cells}").trim_end().to_owned());
    }
    lines.push(look.say(&legend(survey, subject, detail)));
    Some(lines)
}

fn most_digits(values: &BTreeSet<i64>) -> usize {
    let lengths = values.iter().map(|value| value.to_string().len());
    lengths.max().unwrap_or(0)
}

/// The fullest labels that fit in `room`, and the width of a cell.
fn cell_layout(survey: &Survey, columns: &BTreeSet<i64>, room: usize) -> Option<(Detail, usize)> {
    let widest = |detail| {
        let lengths = survey.marks().map(|mark| survey.label(mark, detail).len());
        lengths.max().unwrap_or(1)
    };
    let full = widest(Detail::Full);
    let brief = widest(Detail::Brief);
    let mut layouts = vec![
        (Detail::Full, full.max(most_digits(columns)) + 1),
        (Detail::Full, full + 1),
        (Detail::Brief, brief + 1),
    ];
    // Only single characters can be told apart with no space between them.
    if brief == 1 {
        layouts.push((Detail::Brief, 1));
    }
    layouts
        .into_iter()
        .find(|&(_, step)| columns.len() * step <= room)
}

/// The values over columns that are `step` wide.
fn ruler(columns: &BTreeSet<i64>, step: usize) -> String {
    let digits = most_digits(columns);
    let stride = if step > digits {
        1
    } else {
        (digits + 1).div_ceil(step).next_multiple_of(RULER_STRIDE)
    };
    let line: String = columns
        .iter()
        .step_by(stride)
        .map(|value| pad(&format!("{value:>step$}"), step * stride))
        .collect();
    line.trim_end().to_owned()
}

fn legend(survey: &Survey, subject: &str, detail: Detail) -> Text {
    let mut parts = Vec::new();
    // Answers sort before the marks that stand for none.
    match survey.marks().min() {
        Some(Mark::Truth(_)) => parts.push(text!("# marks where `{subject}` is true", subject)),
        Some(Mark::Value(..)) => parts.push(match detail {
            Detail::Brief => text!("L: the mover loses; .: wins; D: a draw"),
            Detail::Full if survey.is_scoring => text!("the score for the mover"),
            Detail::Full => text!("W: the mover wins; L: loses; D: a draw; then the plies"),
        }),
        _ if subject.is_empty() => {}
        _ => parts.push(Text::Verbatim(subject.to_owned())),
    }
    for gap in [Mark::Unknown, Mark::Failed] {
        if survey.marks().any(|mark| mark == gap) {
            let label = Text::Verbatim(survey.label(gap, detail));
            parts.push(Text::Joined(vec![label, survey.name(gap)], ": "));
        }
    }
    Text::Joined(parts, "; ")
}
