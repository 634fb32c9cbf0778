//! Which values an axis names, and where.

use std::collections::BTreeSet;

/// So many labels fit along a side.
const MOST_TICKS: usize = 12;
/// Fewer fit of numbers from this size on.
const LONG_NUMBER: i128 = 100_000;
const MOST_LONG_TICKS: usize = 5;

pub struct Axis {
    pub title: String,
    pub ticks: Vec<Tick>,
}

pub struct Tick {
    /// How far along the axis, from 0 to 1.
    pub share: f64,
    pub label: String,
}

/// The ints from `low` to `high`, each in the middle of an equal part of an axis.
#[derive(Clone, Copy)]
pub struct Scale {
    low: i128,
    high: i128,
}

impl Scale {
    /// From the least value to the greatest. With no values it holds only 0.
    pub fn spanning(values: impl Iterator<Item = i64> + Clone) -> Self {
        Self {
            low: values.clone().min().unwrap_or(0).into(),
            high: values.max().unwrap_or(0).into(),
        }
    }

    fn count(self) -> i128 {
        self.high - self.low + 1
    }

    /// How far along the axis a value lies, from 0 to 1.
    pub fn share(self, value: impl Into<i128>) -> f64 {
        ((value.into() - self.low) as f64 + 0.5) / self.count() as f64
    }

    /// The least of 1, 2, 5, 10, 20, … whose multiples all have room for a label.
    fn round_step(self) -> i128 {
        let is_long = self.high.abs().max(self.low.abs()) >= LONG_NUMBER;
        let most = if is_long { MOST_LONG_TICKS } else { MOST_TICKS };
        let length = self.high - self.low;
        (0..=i64::MAX.ilog10())
            .flat_map(|power| [1, 2, 5].map(|lead| lead * 10i128.pow(power)))
            .find(|step| length / step <= most as i128)
            .unwrap_or(length)
    }
}

impl Axis {
    /// Names the round numbers of a scale.
    pub fn of_scale(title: &str, scale: Scale) -> Self {
        let step = scale.round_step();
        let ticks = (scale.low.div_euclid(step)..=scale.high.div_euclid(step))
            .map(|multiple| multiple * step)
            .filter(|&value| value >= scale.low)
            .map(|value| Tick {
                share: scale.share(value),
                label: value.to_string(),
            });
        Self {
            title: title.to_owned(),
            ticks: ticks.collect(),
        }
    }

    /// The same, running the other way.
    pub fn reversed(mut self) -> Self {
        self.ticks
            .iter_mut()
            .for_each(|tick| tick.share = 1.0 - tick.share);
        self
    }

    /// For values that stand evenly spaced, whatever the gaps between them.
    pub fn of_values(title: &str, values: &BTreeSet<i64>) -> Self {
        let scale = Scale::spanning(values.iter().copied());
        if scale.count() == values.len() as i128 {
            return Self::of_scale(title, scale);
        }
        let ticks = values
            .iter()
            .enumerate()
            .step_by(values.len() / MOST_TICKS + 1)
            .map(|(place, value)| Tick {
                share: (place as f64 + 0.5) / values.len() as f64,
                label: value.to_string(),
            });
        Self {
            title: title.to_owned(),
            ticks: ticks.collect(),
        }
    }
}
