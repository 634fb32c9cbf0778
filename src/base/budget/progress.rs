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
    started: Mutex<Instant>,
    positions: AtomicU64,
}

impl Counts {
    pub fn new() -> Self {
        Self {
            started: Mutex::new(Instant::now()),
            positions: AtomicU64::new(0),
        }
    }

    pub fn restart(&self) {
        *lock(&self.started) = Instant::now();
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
        lock(&self.shared.counts.started).elapsed()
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
