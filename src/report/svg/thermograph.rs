//! A thermograph as *Winning Ways* draws it: the temperature rises, and Left's gain is to the left.

use std::convert::Infallible;

use maud::{Markup, html};

use super::axis::{Axis, Tick};
use super::frame::{Figure, LEFT, OUTLINE, TOP, tenths};
use crate::base::text;
use crate::report::Look;
use crate::values::{Canonical, Corner, Dyadic, Hand, Thermograph};

const WIDTH: f64 = 480.0;
const HEIGHT: f64 = 320.0;
/// Left's wall is blue, and Right's red.
const COLOURS: [&str; 2] = ["#1f5fbf", "#c0392b"];

/// What the frame shows. Values are counted from the mean, so that a large one costs no precision.
struct Plan<'a> {
    graph: &'a Thermograph,
    /// To either side of the mean.
    reach: f64,
    top: f64,
}

pub fn thermograph(value: &Canonical, look: Look) -> Markup {
    const LONGEST_TITLE: usize = 56;
    let Ok(graph) = value.thermograph(|| Ok::<(), Infallible>(()));
    let heat = graph.temperature.to_float();
    let unit = if heat > 0.0 && heat.is_finite() {
        heat
    } else {
        1.0
    };
    // No wall slopes more than the temperature rises.
    let plan = Plan {
        graph: &graph,
        reach: 1.15 * unit,
        top: 1.4 * unit,
    };
    let corners = || Hand::BOTH.into_iter().flat_map(|hand| graph.corners(hand));
    let values = corners().map(|it| (plan.across(&it.value), it.value));
    let temperatures = corners().map(|it| (plan.up(&it.temperature), it.temperature));
    let freezing = (heat > 0.0).then(|| (plan.up(&graph.temperature), graph.temperature.clone()));
    let mean = (0.5, graph.mean.clone());
    let figure = Figure {
        width: WIDTH,
        height: HEIGHT,
        across: axis(
            look.say(&text!("value")),
            [mean].into_iter().chain(values),
            0.1,
        ),
        up: axis(
            look.say(&text!("temperature")),
            freezing.into_iter().chain(temperatures),
            0.05,
        ),
        content: html! { (plan.walls()) (plan.legend(look)) },
    };
    figure.framed(&value.abridged(LONGEST_TITLE))
}

fn label(number: &Dyadic) -> String {
    const LONGEST: usize = 11;
    let exact = number.to_string();
    if exact.len() <= LONGEST {
        exact
    } else {
        format!("≈{:.3e}", number.to_float())
    }
}

/// Names each of the numbers that lies at least a share of the axis away from all before it.
fn axis(title: String, numbers: impl Iterator<Item = (f64, Dyadic)>, gap: f64) -> Axis {
    let mut ticks: Vec<Tick> = Vec::new();
    for (share, number) in numbers {
        if ticks.iter().all(|tick| (tick.share - share).abs() >= gap) {
            ticks.push(Tick {
                share,
                label: label(&number),
            });
        }
    }
    Axis { title, ticks }
}

impl Plan<'_> {
    fn across(&self, value: &Dyadic) -> f64 {
        (0.5 - (value - &self.graph.mean).to_float() / self.reach / 2.0).clamp(0.0, 1.0)
    }

    fn up(&self, temperature: &Dyadic) -> f64 {
        (temperature.to_float() / self.top).clamp(0.0, 1.0)
    }

    fn walls(&self) -> Markup {
        let point = |across: f64, up: f64| {
            format!(
                "{},{} ",
                tenths(LEFT + across * WIDTH),
                tenths(TOP + (1.0 - up) * HEIGHT)
            )
        };
        let foot_of_mast = point(0.5, self.up(&self.graph.temperature));
        let wall = |hand| {
            let corner = |it: Corner| point(self.across(&it.value), self.up(&it.temperature));
            self.graph.corners(hand).map(corner).collect::<String>() + &foot_of_mast
        };
        html! {
            g fill="none" stroke-width="3" stroke-linejoin="round" stroke-linecap="round" {
                @for hand in Hand::BOTH {
                    polyline points=(wall(hand)) stroke=(COLOURS[hand as usize]) {}
                }
                polyline points={ (foot_of_mast) (point(0.5, 0.97)) } stroke=(OUTLINE) {}
            }
        }
    }

    fn legend(&self, look: Look) -> Markup {
        let lines = [
            (
                text!(
                    "temperature {number}",
                    number = label(&self.graph.temperature)
                ),
                OUTLINE,
            ),
            (
                text!("mean {number}", number = label(&self.graph.mean)),
                OUTLINE,
            ),
            (text!("Left moves first"), COLOURS[0]),
            (text!("Right moves first"), COLOURS[1]),
        ];
        html! {
            @for (row, (line, colour)) in (1..).zip(lines) {
                text x=(tenths(LEFT + WIDTH + 16.0)) y=(tenths(TOP + 22.0 * f64::from(row))) fill=(colour) { (look.say(&line)) }
            }
        }
    }
}
