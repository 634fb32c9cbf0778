//! The shades of a map.

use std::collections::BTreeSet;

use super::survey::{Mark, Survey};
use crate::game::Outcome;

/// Light enough for dark text.
const DRAW_DARKNESS: f64 = 0.4;
/// For a start with no answer: a colour that is on no scale of shades.
pub const NO_ANSWER: &str = "#e8a33d";
const LIGHTEST: [u8; 3] = [0xf1, 0xf1, 0xec];
const DARKEST: [u8; 3] = [0x1b, 0x2a, 0x5c];

/// The colour for a darkness from 0 to 1. Shades differ in lightness, so they read in grey too.
pub fn shade(darkness: f64) -> String {
    let [red, green, blue] = std::array::from_fn(|channel| {
        let light = f64::from(LIGHTEST[channel]);
        let dark = f64::from(DARKEST[channel]);
        (light + (dark - light) * darkness) as u8
    });
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub struct Shades<'a> {
    survey: &'a Survey,
    /// The distinct numbers among the marks, rising. A number's shade goes by its rank.
    numbers: Vec<i64>,
}

impl<'a> Shades<'a> {
    pub fn of(survey: &'a Survey) -> Self {
        let numbers: BTreeSet<i64> = survey
            .marks()
            .filter_map(|mark| survey.number(mark))
            .collect();
        Self {
            survey,
            numbers: numbers.into_iter().collect(),
        }
    }

    /// From 0 to 1, if the mark is an answer.
    pub fn darkness(&self, mark: Mark) -> Option<f64> {
        if let Some(number) = self.survey.number(mark) {
            let rank = self.numbers.partition_point(|&less| less < number);
            let top_rank = self.numbers.len().saturating_sub(1).max(1);
            return Some(rank as f64 / top_rank as f64);
        }
        match mark {
            Mark::Truth(true) | Mark::Value(Outcome::Loss, _) => Some(1.0),
            Mark::Value(Outcome::Draw, _) => Some(DRAW_DARKNESS),
            Mark::Unknown | Mark::Failed | Mark::Nothing => None,
            _ => Some(0.0),
        }
    }
}
