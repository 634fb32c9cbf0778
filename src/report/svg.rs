//! A sweep as a picture: a plot for one setting, a map for two. Shades differ in lightness, so it reads in grey too.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use super::html::escape;
use super::survey::{Mark, Survey};
use super::{Heading, Look, Renderer, Report};
use crate::base::{Text, text};
use crate::game::Outcome;

pub struct SvgRenderer {
    pub heading: Heading,
    pub look: Look,
    pub title: String,
    pub survey: Option<Survey>,
}

const LEFT: f64 = 80.0;
const TOP: f64 = 50.0;
const SIDE: f64 = 600.0;
const LEGEND: f64 = 220.0;
const DARK: &str = "#1b2a5c";
const LIGHT: &str = "#f1f1ec";

/// Evenly spaced places, some of which have a label.
struct Axis {
    title: String,
    /// From 0 to 1.
    ticks: Vec<(f64, String)>,
}

impl Axis {
    /// Round numbers between two ends, which lie half a step inside.
    fn of_numbers(title: &str, low: i64, high: i64) -> Self {
        let steps = (0..19).flat_map(|power| [1, 2, 5].map(|lead| lead * 10i128.pow(power)));
        let (low, high) = (i128::from(low), i128::from(high));
        let most = if high.abs().max(low.abs()) > 99_999 {
            5
        } else {
            12
        };
        let step = steps
            .into_iter()
            .find(|step| (high - low) / step <= most)
            .unwrap_or(high - low);
        let values = (low.div_euclid(step)..=high.div_euclid(step))
            .map(|n| n * step)
            .filter(|&value| value >= low);
        Self {
            title: title.to_owned(),
            ticks: values
                .map(|value| (share(value, low, high), value.to_string()))
                .collect(),
        }
    }

    fn of_values(title: &str, values: &BTreeSet<i64>) -> Self {
        match values.first().zip(values.last()) {
            Some((&low, &high)) if high.abs_diff(low) < values.len() as u64 => {
                Self::of_numbers(title, low, high)
            }
            _ => {
                let ticks = values.iter().enumerate().step_by(values.len() / 12 + 1);
                Self {
                    title: title.to_owned(),
                    ticks: ticks
                        .map(|(at, value)| {
                            ((at as f64 + 0.5) / values.len() as f64, value.to_string())
                        })
                        .collect(),
                }
            }
        }
    }
}

fn share(value: i128, low: i128, high: i128) -> f64 {
    ((value - low) as f64 + 0.5) / (high - low + 1) as f64
}

fn words(x: f64, y: f64, anchor: &str, more: &str, text: &str) -> String {
    format!(
        "<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\"{more}>{}</text>\n",
        escape(text)
    )
}

fn rectangle(x: f64, y: f64, width: f64, height: f64, paint: &str) -> String {
    format!(
        "<rect x=\"{x:.2}\" y=\"{y:.2}\" width=\"{width:.2}\" height=\"{height:.2}\" {paint}/>\n"
    )
}

impl SvgRenderer {
    fn name(&self, survey: &Survey, mark: Mark) -> String {
        let name = match mark {
            Mark::Truth(truth) => return truth.to_string(),
            Mark::Nothing => return "none".to_owned(),
            Mark::Unknown => text!("unknown"),
            Mark::Failed => text!("error"),
            _ if let Some(n) = survey.number(mark) => return n.to_string(),
            Mark::Value(Outcome::Win, _) => text!("the mover wins"),
            Mark::Value(Outcome::Loss, _) => text!("the mover loses"),
            _ => text!("draw"),
        };
        self.look.say(&name)
    }

    fn frame(
        &self,
        across: Axis,
        up: Axis,
        size: [f64; 2],
        body: &str,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let ([width, height], bottom) = (size, TOP + size[1]);
        let (page_width, page_height) = (
            LEFT + width.max(200.0) + LEGEND,
            bottom.max(TOP + 260.0) + 60.0,
        );
        writeln!(
            out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{page_width:.0}\" height=\"{page_height:.0}\" viewBox=\"0 0 {page_width:.0} {page_height:.0}\" font-family=\"sans-serif\" font-size=\"13\">"
        )?;
        writeln!(out, "<rect width=\"100%\" height=\"100%\" fill=\"white\"/>")?;
        let title = [self.title.as_str(), self.heading.subject()]
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(": ");
        write!(
            out,
            "{}{body}",
            words(
                LEFT,
                30.0,
                "start",
                " font-size=\"17\" font-weight=\"bold\"",
                &title
            )
        )?;
        write!(
            out,
            "{}",
            rectangle(LEFT, TOP, width, height, "fill=\"none\" stroke=\"#444\"")
        )?;
        across.ticks.iter().try_for_each(|(at, label)| {
            write!(
                out,
                "{}",
                words(LEFT + at * width, bottom + 18.0, "middle", "", label)
            )
        })?;
        up.ticks.iter().try_for_each(|(at, label)| {
            write!(
                out,
                "{}",
                words(LEFT - 6.0, bottom - at * height + 4.5, "end", "", label)
            )
        })?;
        let (middle, italic) = (TOP + height / 2.0, " font-style=\"italic\"");
        write!(
            out,
            "{}",
            words(
                LEFT + width / 2.0,
                bottom + 42.0,
                "middle",
                italic,
                &across.title
            )
        )?;
        writeln!(
            out,
            "{}</svg>",
            words(
                18.0,
                middle,
                "middle",
                &format!("{italic} transform=\"rotate(-90 18 {middle:.1})\""),
                &up.title
            )
        )
    }

    fn plot(&self, survey: &Survey, out: &mut dyn Write) -> io::Result<()> {
        let levels: Vec<(i64, i64)> = survey
            .points
            .iter()
            .filter_map(|&([x, _], mark)| Some((x, survey.level(mark)?)))
            .collect();
        let ends = |values: &mut dyn Iterator<Item = i64>| {
            values.fold(None, |ends: Option<[i64; 2]>, n| {
                Some(ends.map_or([n, n], |[low, high]| [low.min(n), high.max(n)]))
            })
        };
        let [[left, right], [low, high]] = [
            ends(&mut survey.points.iter().map(|point| point.0[0])),
            ends(&mut levels.iter().map(|level| level.1)),
        ]
        .map(Option::unwrap_or_default);
        let mut up = Axis::of_numbers(self.heading.subject(), low, high);
        let is_numeric = survey
            .points
            .iter()
            .any(|point| survey.number(point.1).is_some());
        let (size, radius) = (
            [SIDE * 1.25, if is_numeric { SIDE * 0.6 } else { 120.0 }],
            if levels.len() > 400 { 1.5 } else { 3.0 },
        );
        if !is_numeric {
            let names: BTreeMap<i64, Mark> = survey
                .points
                .iter()
                .filter_map(|point| Some((survey.level(point.1)?, point.1)))
                .collect();
            let name = |mark: Mark| {
                mark.outcome().map_or_else(
                    || self.name(survey, mark),
                    |outcome| outcome.name().to_owned(),
                )
            };
            up = Axis {
                title: String::new(),
                ticks: names
                    .into_iter()
                    .map(|(level, mark)| (share(level.into(), low.into(), high.into()), name(mark)))
                    .collect(),
            };
        }
        let pixel = |&(x, y): &(i64, i64)| {
            let (x, y) = (
                share(x.into(), left.into(), right.into()),
                share(y.into(), low.into(), high.into()),
            );
            [LEFT + x * size[0], TOP + (1.0 - y) * size[1]].map(|at| at.round() as u32)
        };
        let mut pixels = BTreeSet::new();
        pixels.extend(levels.iter().map(pixel));
        let dot = |[x, y]: [u32; 2]| {
            format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" fill=\"{DARK}\"/>\n")
        };
        self.frame(
            Axis::of_numbers(&survey.axes[0], left, right),
            up,
            size,
            &pixels.into_iter().map(dot).collect::<String>(),
            out,
        )
    }

    fn map(&self, survey: &Survey, out: &mut dyn Write) -> io::Result<()> {
        let [columns, rows] = [0, 1].map(|axis| survey.values_on(axis));
        let cell = (SIDE / columns.len().max(rows.len()) as f64).min(40.0);
        let size = [cell * columns.len() as f64, cell * rows.len() as f64];
        let places = [&columns, &rows].map(|values| {
            values
                .iter()
                .copied()
                .zip(0u32..)
                .collect::<BTreeMap<_, _>>()
        });
        let kinds: BTreeSet<Mark> = survey
            .points
            .iter()
            .map(|point| survey.coarse(point.1))
            .collect();
        let numbers: Vec<i64> = kinds
            .iter()
            .filter_map(|&mark| survey.number(mark))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        // 0 is the lightest shade, and 1 the darkest.
        let darkness = |mark: Mark| match (mark, survey.number(mark)) {
            (_, Some(n)) => Some(
                numbers.partition_point(|&less| less < n) as f64
                    / numbers.len().saturating_sub(1).max(1) as f64,
            ),
            (Mark::Truth(true) | Mark::Value(Outcome::Loss, _), _) => Some(1.0),
            (Mark::Value(Outcome::Draw, _), _) => Some(0.4),
            (Mark::Unknown | Mark::Failed | Mark::Nothing, _) => None,
            _ => Some(0.0),
        };
        let fill = |mark: Mark| {
            format!(
                "fill=\"{}\"",
                darkness(mark).map_or("#e8a33d".to_owned(), blend)
            )
        };
        let (mut body, mut labels) = (
            String::from("<g shape-rendering=\"crispEdges\">\n"),
            String::new(),
        );
        let is_run = |a: &([i64; 2], Mark), b: &([i64; 2], Mark)| {
            a.0[0] == b.0[0]
                && places[1][&a.0[1]] + 1 == places[1][&b.0[1]]
                && survey.coarse(a.1) == survey.coarse(b.1)
        };
        let corner = |[x, y]: [i64; 2]| {
            (
                LEFT + f64::from(places[0][&x]) * cell,
                TOP + size[1] - f64::from(places[1][&y] + 1) * cell,
            )
        };
        for run in survey.points.chunk_by(is_run) {
            let (x, y) = corner(run[run.len() - 1].0);
            body += &rectangle(x, y, cell, cell * run.len() as f64, &fill(run[0].1));
        }
        for &(at, mark) in survey
            .points
            .iter()
            .filter(|point| cell >= 24.0 && !matches!(point.1, Mark::Truth(_)))
        {
            let ((x, y), ink) = (
                corner(at),
                if darkness(mark) > Some(0.5) {
                    "white"
                } else {
                    "#333"
                },
            );
            labels += &words(
                x + cell / 2.0,
                y + cell / 2.0 + 3.5,
                "middle",
                &format!(" font-size=\"10\" fill=\"{ink}\""),
                &survey.label(mark, false),
            );
        }
        let mut legend: Vec<Mark> = kinds.into_iter().collect();
        legend.sort_by_key(|&mark| survey.number(mark));
        let stride = legend.len().div_ceil(10).max(1);
        for (index, &mark) in legend.iter().step_by(stride).enumerate() {
            let (x, y) = (LEFT + size[0] + 24.0, TOP + 24.0 * index as f64);
            labels += &(rectangle(x, y, 16.0, 16.0, &(fill(mark) + " stroke=\"#444\""))
                + &words(x + 24.0, y + 13.0, "start", "", &self.name(survey, mark)));
        }
        self.frame(
            Axis::of_values(&survey.axes[0], &columns),
            Axis::of_values(&survey.axes[1], &rows),
            size,
            &format!("{body}</g>\n{labels}"),
            out,
        )
    }
}

fn blend(darkness: f64) -> String {
    let channel = |at: usize| {
        let [light, dark] = [LIGHT, DARK]
            .map(|color| f64::from(u8::from_str_radix(&color[at..at + 2], 16).unwrap_or(0)));
        format!("{:02x}", (light + (dark - light) * darkness) as u8)
    };
    format!("#{}", [1, 3, 5].map(channel).concat())
}

impl Renderer for SvgRenderer {
    fn admit(&mut self, report: &Report) -> Result<(), Text> {
        let Report::Row(row) = report else {
            return Ok(());
        };
        if self.survey.is_none() {
            (self.survey, self.title) = (
                Survey::new(row).filter(|_| !self.heading.is_batch),
                row.program.title.clone(),
            );
        }
        match self.survey.take_if(|survey| !survey.add(row)).is_none() && self.survey.is_some() {
            true => Ok(()),
            false => Err(text!(
                "a picture needs a sweep over one or two ints, of up to a million starts, and one answer that is an int or a condition, such as `plies` or `winner == first`"
            )),
        }
    }

    fn add(&mut self, _: &Report, _: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        match &self.survey {
            Some(survey) if survey.axes.len() == 1 => self.plot(survey, out),
            Some(survey) => self.map(survey, out),
            None => Ok(()),
        }
    }
}
