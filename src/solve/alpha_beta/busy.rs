//! Which positions some thread is searching, so that the others can choose to help or keep away.
//!
//! It is kept by hashes, and only orders the moves.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::solve::region::{hash, spread};

const SLOTS: usize = 1 << 12;

/// Why a thread has taken a move.
#[derive(Clone, Copy, PartialEq)]
pub enum Errand {
    /// It is the likeliest to succeed, and would make the others needless.
    First,
    /// A likelier one has failed, so all the others probably must be searched too.
    Later,
}

/// A hash with the errand in its lowest bit, or 0.
pub struct Busy(Vec<AtomicU64>);

/// To be taken back when the search of its position ends.
#[derive(Clone, Copy)]
pub struct Mark(u64);

impl Busy {
    pub fn new() -> Self {
        Self((0..SLOTS).map(|_| AtomicU64::new(0)).collect())
    }

    fn slot(&self, hash: u64) -> &AtomicU64 {
        &self.0[spread(hash, SLOTS)]
    }

    pub fn errand(&self, key: &[u64]) -> Option<Errand> {
        let hash = hash(key) | 1;
        match self.slot(hash).load(Relaxed) ^ hash {
            0 => Some(Errand::Later),
            1 => Some(Errand::First),
            _ => None,
        }
    }

    /// `None` if its slot is taken.
    pub fn mark(&self, key: &[u64], errand: Errand) -> Option<Mark> {
        let mark = hash(key) & !1 | u64::from(errand == Errand::Later);
        let marked = self.slot(mark).compare_exchange(0, mark, Relaxed, Relaxed);
        marked.ok().map(|_| Mark(mark))
    }

    pub fn unmark(&self, Mark(mark): Mark) {
        self.slot(mark).store(0, Relaxed);
    }
}
