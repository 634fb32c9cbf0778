//! A sweep of one setting, as a dot for each start.

use std::collections::{BTreeMap, BTreeSet};

use maud::html;

use super::axis::{Axis, Scale, Tick};
use super::frame::{Figure, LEFT, SIDE, TOP};
use crate::report::Look;
use crate::report::shade::shade;
use crate::report::survey::{Mark, Survey};

const WIDTH: f64 = SIDE * 1.25;
const HEIGHT_FOR_NUMBERS: f64 = SIDE * 0.6;
/// Truths and outcomes have three levels at most.
const HEIGHT_FOR_WORDS: f64 = 120.0;
/// More dots than this would run together, and are drawn smaller.
const MOST_LARGE_DOTS: usize = 400;

pub fn figure(survey: &Survey, subject: &str, look: Look) -> Figure {
    let dots: Vec<(i64, i64)> = survey
        .points
        .iter()
        .filter_map(|point| Some((point.at[0], survey.level(point.mark)?)))
        .collect();
    let starts = Scale::spanning(survey.points.iter().map(|point| point.at[0]));
    let levels = Scale::spanning(dots.iter().map(|&(_, level)| level));
    let is_numeric = survey.marks().any(|mark| survey.number(mark).is_some());
    let (up, height) = if is_numeric {
        (Axis::of_scale(subject, levels), HEIGHT_FOR_NUMBERS)
    } else {
        (axis_of_words(survey, levels, look), HEIGHT_FOR_WORDS)
    };
    // Dots that fall on one pixel are drawn once, which keeps the file of a long sweep small.
    let mut pixels = BTreeSet::new();
    for &(start, level) in &dots {
        let x = LEFT + starts.share(start) * WIDTH;
        let y = TOP + (1.0 - levels.share(level)) * height;
        pixels.insert((x.round() as u32, y.round() as u32));
    }
    let radius = if dots.len() > MOST_LARGE_DOTS {
        "1.5"
    } else {
        "3"
    };
    let fill = shade(1.0);
    Figure {
        width: WIDTH,
        height,
        across: Axis::of_scale(&survey.axes[0], starts),
        up,
        content: html! {
            @for (x, y) in pixels { circle cx=(x) cy=(y) r=(radius) fill=(fill) {} }
        },
    }
}

fn axis_of_words(survey: &Survey, levels: Scale, look: Look) -> Axis {
    let marks: BTreeMap<i64, Mark> = survey
        .marks()
        .filter_map(|mark| Some((survey.level(mark)?, mark)))
        .collect();
    let ticks = marks.into_iter().map(|(level, mark)| Tick {
        share: levels.share(level),
        label: match mark.outcome() {
            Some(outcome) => outcome.name().to_owned(),
            None => look.say(&survey.name(mark)),
        },
    });
    Axis {
        title: String::new(),
        ticks: ticks.collect(),
    }
}
