//! A sweep of two settings, as a shaded cell for each start. As in text, the first goes down.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};

use super::axis::Axis;
use super::frame::{Figure, LEFT, OUTLINE, SIDE, TOP, hundredths, tenths};
use crate::report::Look;
use crate::report::shade::{NO_ANSWER, Shades, shade};
use crate::report::survey::{Detail, Mark, Point, Survey};

/// A small map doesn't grow to fill the page.
const LARGEST_CELL: f64 = 40.0;
/// A smaller cell has no room for a label.
const SMALLEST_LABELLED_CELL: f64 = 24.0;
/// So many keys fit beside the smallest map.
const MOST_KEYS: usize = 10;
/// The distance between the keys of the legend, and from the frame to them.
const KEY_SPACING: f64 = 24.0;

pub fn figure(survey: &Survey, look: Look) -> Figure {
    let rows = survey.values_on(0);
    let columns = survey.values_on(1);
    let map = Map::new(survey, &columns, &rows);
    Figure {
        width: map.width(),
        height: map.height(),
        across: Axis::of_values(&survey.axes[1], &columns),
        up: Axis::of_values(&survey.axes[0], &rows).reversed(),
        content: html! {
            g shape-rendering="crispEdges" { (map.cells()) }
            @if map.cell >= SMALLEST_LABELLED_CELL { (map.labels()) }
            (map.legend(look))
        },
    }
}

struct Map<'a> {
    survey: &'a Survey,
    /// The side of a cell.
    cell: f64,
    /// The column of each value of the second setting, from the left.
    columns: BTreeMap<i64, u32>,
    /// The row of each value of the first, from the top.
    rows: BTreeMap<i64, u32>,
    /// The marks that have a shade of their own.
    kinds: BTreeSet<Mark>,
    shades: Shades<'a>,
}

impl<'a> Map<'a> {
    fn new(survey: &'a Survey, columns: &BTreeSet<i64>, rows: &BTreeSet<i64>) -> Self {
        let kinds: BTreeSet<Mark> = survey.marks().map(|mark| survey.coarse(mark)).collect();
        Self {
            survey,
            cell: (SIDE / columns.len().max(rows.len()) as f64).min(LARGEST_CELL),
            columns: columns.iter().copied().zip(0..).collect(),
            rows: rows.iter().copied().zip(0..).collect(),
            kinds,
            shades: Shades::of(survey),
        }
    }

    fn width(&self) -> f64 {
        self.cell * self.columns.len() as f64
    }

    fn height(&self) -> f64 {
        self.cell * self.rows.len() as f64
    }

    fn left_of(&self, point: &Point) -> f64 {
        LEFT + f64::from(self.columns[&point.at[1]]) * self.cell
    }

    fn top_of(&self, point: &Point) -> f64 {
        TOP + f64::from(self.rows[&point.at[0]]) * self.cell
    }

    fn fill(&self, mark: Mark) -> String {
        self.shades
            .darkness(mark)
            .map_or_else(|| NO_ANSWER.to_owned(), shade)
    }

    /// Cells of one shade that stand side by side are one rectangle, which keeps the file small.
    fn cells(&self) -> Markup {
        let is_run = |left: &Point, right: &Point| {
            left.at[0] == right.at[0]
                && self.columns[&left.at[1]] + 1 == self.columns[&right.at[1]]
                && self.survey.coarse(left.mark) == self.survey.coarse(right.mark)
        };
        html! {
            @for run in self.survey.points.chunk_by(is_run) {
                @let first = &run[0];
                rect x=(hundredths(self.left_of(first))) y=(hundredths(self.top_of(first)))
                    width=(hundredths(self.cell * run.len() as f64)) height=(hundredths(self.cell))
                    fill=(self.fill(first.mark)) {}
            }
        }
    }

    /// A truth gets none: its shade says it all.
    fn labels(&self) -> Markup {
        let points = self.survey.points.iter();
        html! {
            @for point in points.filter(|point| !matches!(point.mark, Mark::Truth(_))) {
                @let is_dark = self.shades.darkness(point.mark) > Some(0.5);
                @let ink = if is_dark { "white" } else { "#333" };
                text x=(tenths(self.left_of(point) + self.cell / 2.0))
                    y=(tenths(self.top_of(point) + self.cell / 2.0 + 3.5))
                    text-anchor="middle" font-size="10" fill=(ink)
                {
                    (self.survey.label(point.mark, Detail::Full))
                }
            }
        }
    }

    fn legend(&self, look: Look) -> Markup {
        let mut keys: Vec<Mark> = self.kinds.iter().copied().collect();
        keys.sort_by_key(|&mark| self.survey.number(mark));
        let stride = keys.len().div_ceil(MOST_KEYS).max(1);
        let x = LEFT + self.width() + KEY_SPACING;
        html! {
            @for (index, &mark) in keys.iter().step_by(stride).enumerate() {
                @let y = TOP + KEY_SPACING * index as f64;
                rect x=(hundredths(x)) y=(hundredths(y)) width="16.00" height="16.00"
                    fill=(self.fill(mark)) stroke=(OUTLINE) {}
                text x=(tenths(x + KEY_SPACING)) y=(tenths(y + 13.0)) text-anchor="start" {
                    (look.say(&self.survey.name(mark)))
                }
            }
        }
    }
}
