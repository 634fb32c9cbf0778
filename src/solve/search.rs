//! What every search is given, and the unit in which its work is counted.

use crate::base::{Budget, Result};
use crate::game::{Children, Machine, words_for};

/// A game, and what may be spent on it.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub machine: &'a dyn Machine,
    pub budget: &'a Budget,
}

/// Writes a position of an old layout in a new one.
pub type Rekey<'a> = &'a mut dyn FnMut(&[u64], &mut [u64]) -> Result<()>;

impl Search<'_> {
    /// The words in a key.
    pub fn width(self) -> usize {
        words_for(self.machine.bits())
    }

    pub fn children(self) -> Children {
        Children::new(self.machine.bits())
    }
}

/// The work of expanding one position, in words of children written. Methods take turns by this
/// count and not by the clock, so that a run is the same on any machine and with either engine.
#[inline]
pub fn work_of(children: &Children) -> u64 {
    /// Testing the ends and storing the result take as long as writing this many words.
    const OVERHEAD: u64 = 16;
    OVERHEAD + children.words().len() as u64
}

/// The work of one turn. A method may overshoot it by a few positions.
pub struct Work {
    allowed: u64,
    spent: u64,
}

impl Work {
    pub fn new(allowed: u64) -> Self {
        Self { allowed, spent: 0 }
    }

    #[inline]
    pub fn add(&mut self, work: u64) {
        self.spent += work;
    }

    #[inline]
    pub fn is_used_up(&self) -> bool {
        self.spent >= self.allowed
    }

    pub fn left(&self) -> u64 {
        self.allowed.saturating_sub(self.spent)
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }
}
