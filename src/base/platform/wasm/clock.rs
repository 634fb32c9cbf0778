//! The host's clock.

use std::ops::{Add, Sub};
use std::sync::OnceLock;
use std::time::Duration;

static CLOCK: OnceLock<fn() -> f64> = OnceLock::new();

/// Hands in the clock, which WebAssembly lacks. `milliseconds` counts from any fixed moment in the
/// past and never goes back, like JavaScript's `performance.now`. Only the first call counts.
///
/// Until then time stands still, and a call that has a time limit fails.
pub fn set_clock(milliseconds: fn() -> f64) {
    CLOCK.get_or_init(|| milliseconds);
}

pub fn has_clock() -> bool {
    CLOCK.get().is_some()
}

/// Stands in for the standard library's, which panics here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instant(Duration);

impl Instant {
    pub fn now() -> Self {
        let milliseconds = CLOCK.get().map_or(0.0, |read| read());
        Self(Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default())
    }

    pub fn elapsed(&self) -> Duration {
        Self::now() - *self
    }

    pub fn saturating_duration_since(&self, earlier: Self) -> Duration {
        self.0.saturating_sub(earlier.0)
    }
}

impl Add<Duration> for Instant {
    type Output = Self;

    fn add(self, time: Duration) -> Self {
        Self(self.0.saturating_add(time))
    }
}

impl Sub for Instant {
    type Output = Duration;

    fn sub(self, earlier: Self) -> Duration {
        self.saturating_duration_since(earlier)
    }
}
