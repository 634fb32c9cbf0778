//! A sweep as a coloured table: a strip for one setting, a map for two.
//!
//! Its looks are in attributes, which a word processor keeps. Each cell has its settings in the
//! attribute `data-start`, and its plies to the end in `data-wave`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use maud::{Markup, html};

use super::document;
use crate::base::{Text, text};
use crate::game::Outcome;
use crate::report::Look;
use crate::report::graded::Graded;
use crate::report::markup::write_markup;
use crate::report::shade::{NO_ANSWER, Shades, shade};
use crate::report::survey::{Mark, Point, Survey};

/// A strip is broken into lines of so many starts.
const STRIP_LENGTH: usize = 10;
/// From this darkness on, white reads better on a shade than black does.
const DARK: f64 = 0.62;

struct Table<'a> {
    survey: &'a Survey,
    shades: Shades<'a>,
    look: Look,
}

/// What a front end may read off a cell.
#[derive(Default)]
struct Origin {
    start: Option<String>,
    wave: Option<i64>,
}

fn coloured(fill: &str, is_dark: bool, origin: Origin, label: &str) -> Markup {
    let ink = if is_dark { "color:#fff" } else { "color:#000" };
    html! {
        td align="center" bgcolor=(fill) style=(ink) data-wave=[origin.wave] data-start=[origin.start] { (label) }
    }
}

pub fn write_map(survey: &Survey, title: &str, look: Look, out: &mut dyn Write) -> io::Result<()> {
    let table = Table {
        survey,
        shades: Shades::of(survey),
        look,
    };
    document::begin(title, look, out)?;
    write_markup(html! { h1 { (title) } }, out)?;
    let body = html! {
        table class="map" border="1" cellpadding="4" cellspacing="0" {
            @if survey.axes.len() == 1 { (table.strip()) } @else { (table.map()) }
        }
        (table.key())
    };
    write_markup(body, out)?;
    document::end(look, out)
}

impl Table<'_> {
    fn strip(&self) -> Markup {
        html! {
            @for line in self.survey.points.chunks(STRIP_LENGTH) {
                tr {
                    th scope="row" { (self.survey.axes[0]) }
                    @for point in line { th { (point.at[0]) } }
                }
                tr {
                    td {}
                    @for point in line { (self.cell(point)) }
                }
            }
        }
    }

    /// As in text, the first setting goes down and the second across.
    fn map(&self) -> Markup {
        let columns: BTreeMap<i64, usize> = self.survey.values_on(1).into_iter().zip(0..).collect();
        let mut rows: BTreeMap<i64, BTreeMap<usize, &Point>> = BTreeMap::new();
        for point in &self.survey.points {
            let [down, across] = point.at;
            rows.entry(down)
                .or_default()
                .insert(columns[&across], point);
        }
        html! {
            tr {
                th { (self.survey.axes[0]) " \\ " (self.survey.axes[1]) }
                @for across in columns.keys() { th scope="col" { (across) } }
            }
            @for (down, points) in &rows {
                tr { th scope="row" { (down) } (self.row(points)) }
            }
        }
    }

    /// Where one setting's range depends on the other, a row has gaps.
    fn row(&self, points: &BTreeMap<usize, &Point>) -> Markup {
        let free_from = std::iter::once(0).chain(points.keys().map(|column| column + 1));
        html! {
            @for ((&column, point), free) in points.iter().zip(free_from) {
                @if column > free { td colspan=(column - free) {} }
                (self.cell(point))
            }
        }
    }

    fn cell(&self, point: &Point) -> Markup {
        let settings = self.survey.axes.iter().zip(point.at);
        let start: Vec<String> = settings.map(|(name, at)| format!("{name}={at}")).collect();
        let origin = Origin {
            start: Some(start.join(" ")),
            wave: match point.mark {
                Mark::Value(_, plies) if !self.survey.is_scoring => plies,
                _ => None,
            },
        };
        match Graded::of(self.survey).map(|graded| graded.cell(point)) {
            Some(cell) => coloured(cell.fill, false, origin, &cell.label),
            None => self.painted(point.mark, origin, &self.survey.sign(point.mark)),
        }
    }

    /// Finished starts are greyed, or they would drown the lost ones.
    fn is_over(&self, mark: Mark) -> bool {
        matches!(mark, Mark::Value(_, Some(0))) && !self.survey.is_scoring
    }

    fn painted(&self, mark: Mark, origin: Origin, label: &str) -> Markup {
        let (fill, is_dark) = match (mark.outcome(), self.shades.darkness(mark)) {
            _ if self.is_over(mark) => ("#e4e4e0".to_owned(), false),
            (Some(Outcome::Win), _) => ("#d9f0dd".to_owned(), false),
            (Some(Outcome::Draw), _) => ("#f7e39b".to_owned(), false),
            (Some(Outcome::Loss), _) => ("#b3362c".to_owned(), true),
            (None, Some(darkness)) => (shade(darkness), darkness >= DARK),
            (None, None) => (NO_ANSWER.to_owned(), false),
        };
        coloured(&fill, is_dark, origin, label)
    }

    /// A number speaks for itself.
    fn key(&self) -> Markup {
        if let Some(graded) = Graded::of(self.survey) {
            return html! {
                table class="key" cellpadding="4" cellspacing="4" {
                    @for (cell, meaning) in graded.key() {
                        tr {
                            (coloured(cell.fill, false, Origin::default(), &cell.label))
                            td { (self.look.say(&meaning)) }
                        }
                    }
                }
            };
        }
        let kinds: BTreeSet<Mark> = (self.survey.marks())
            .filter(|mark| !matches!(mark, Mark::Number(_)))
            .map(|mark| match mark {
                Mark::Value(outcome, _) if !self.is_over(mark) => Mark::Value(outcome, None),
                _ => mark,
            })
            .collect();
        let is_numbered = |mark: Mark| matches!(mark, Mark::Value(_, Some(_)));
        let numbers: Text = if self.survey.is_scoring {
            text!("A number is the score for the player to move.")
        } else {
            text!("A number counts the plies to the end under best play.")
        };
        html! {
            @if !kinds.is_empty() {
                table class="key" cellpadding="4" cellspacing="4" {
                    @for &mark in kinds.iter().rev() {
                        @let name = self.survey.name(mark);
                        @let name = if self.is_over(mark) {
                            Text::Joined(vec![text!("the game is over"), name], ": ")
                        } else {
                            name
                        };
                        tr {
                            (self.painted(mark, Origin::default(), &self.survey.sign(mark)))
                            td { (self.look.say(&name)) }
                        }
                    }
                }
            }
            @if self.survey.marks().any(is_numbered) { p { (self.look.say(&numbers)) } }
        }
    }
}
