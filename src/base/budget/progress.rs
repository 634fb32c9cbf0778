//! How far a job has come.

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::{Budget, lock};
use crate::base::{Instant, Result};

/// How far a job has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub positions: u64,
    pub elapsed: Duration,
    pub peak_memory: u64,
}

pub(super) struct Counts {
    clock: Mutex<Clock>,
    positions: AtomicU64,
}

struct Clock {
    /// The time that had run when it was last stopped.
    earlier: Duration,
    running_since: Option<Instant>,
}

impl Clock {
    fn started() -> Self {
        Self {
            earlier: Duration::ZERO,
            running_since: Some(Instant::now()),
        }
    }

    fn elapsed(&self) -> Duration {
        self.earlier
            + self
                .running_since
                .map_or(Duration::ZERO, |since| since.elapsed())
    }
}

impl Counts {
    pub fn new() -> Self {
        Self {
            clock: Mutex::new(Clock::started()),
            positions: AtomicU64::new(0),
        }
    }

    pub fn restart(&self) {
        *lock(&self.clock) = Clock::started();
        self.positions.store(0, Relaxed);
    }
}

impl Budget {
    /// Adds to the number of positions looked at, and fails if it is time to stop.
    pub fn spend(&self, positions: u64) -> Result<()> {
        self.shared.counts.positions.fetch_add(positions, Relaxed);
        self.check_after(positions)
    }

    pub(super) fn elapsed(&self) -> Duration {
        lock(&self.shared.counts.clock).elapsed()
    }

    /// Waits for a person, whose time is not the job's.
    pub fn off_the_clock<T>(&self, wait: impl FnOnce() -> T) -> T {
        let clock = &self.shared.counts.clock;
        let earlier = self.elapsed();
        *lock(clock) = Clock {
            earlier,
            running_since: None,
        };
        let result = wait();
        lock(clock).running_since = Some(Instant::now());
        result
    }

    pub fn positions(&self) -> u64 {
        self.shared.counts.positions.load(Relaxed)
    }

    pub fn progress(&self) -> Progress {
        Progress {
            positions: self.positions(),
            elapsed: self.elapsed(),
            peak_memory: self.shared.memory.peak(),
        }
    }
}
