//! The limits that were asked for, and their defaults.

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::{Budget, lock};
use crate::base::platform;

/// What a job may use.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// No limit unless given.
    pub time: Option<Duration>,
    /// In bytes. Half of the memory available unless given; in WebAssembly 1 GiB, and at most 2.
    ///
    /// It bounds what the process gains while zug works, so what you hold before a call or take
    /// between calls doesn't count. What another thread takes during a call does, unless
    /// `count_heap_with` lets zug tell it apart.
    pub memory: Option<u64>,
    /// Rounds of loops in one constant, or in the moves of one position. 100 million unless given.
    pub steps: Option<u64>,
    /// All cores unless given.
    pub threads: Option<usize>,
}

/// A few seconds of the interpreter.
const DEFAULT_STEPS: u64 = 100_000_000;

pub(super) struct InForce {
    limits: Mutex<Limits>,
    /// A copy that needs no lock, since it is read for each position.
    steps: AtomicU64,
}

impl InForce {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits: Mutex::new(limits),
            steps: AtomicU64::new(limits.steps.unwrap_or(DEFAULT_STEPS)),
        }
    }

    pub fn set(&self, limits: Limits) {
        *lock(&self.limits) = limits;
        let steps = limits.steps.unwrap_or(DEFAULT_STEPS);
        self.steps.store(steps, Relaxed);
    }

    pub fn set_time(&self, time: Option<Duration>) {
        lock(&self.limits).time = time;
    }
}

impl Budget {
    pub fn limits(&self) -> Limits {
        *lock(&self.shared.limits.limits)
    }

    pub fn steps(&self) -> u64 {
        self.shared.limits.steps.load(Relaxed)
    }

    /// The limit on memory, in bytes.
    pub fn memory(&self) -> u64 {
        let asked = self.limits().memory;
        let limit = asked.unwrap_or_else(platform::default_memory_limit);
        Ord::min(limit, platform::MOST_MEMORY)
    }
}
