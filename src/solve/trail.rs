//! The line of play that a depth-first search is on, and the ways that a search can halt.

use crate::base::{Budget, Error};

/// Positions end to end, from the root.
#[derive(Clone, Debug, Default)]
pub struct Trail {
    words: Vec<u64>,
    width: usize,
    len: usize,
}

#[derive(Debug)]
pub enum Halt {
    /// With the way to the position where it happened, if the search knows one.
    Failed(Error, Box<Trail>),
    /// The trail's last position is also an earlier one.
    Cycle(Box<Trail>),
    /// The trail ends in a finished position that isn't lost, so there are no Grundy numbers.
    NotLost(Box<Trail>),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Halt::Failed(error, Box::default())
    }
}

impl Halt {
    /// Whether this is a fault of the game's, which will be shown.
    pub(super) fn is_final(&self, search: super::Search) -> bool {
        match self {
            Halt::Failed(error, _) => error.is_invalid(),
            Halt::Cycle(_) | Halt::NotLost(_) => search.machine.is_scoring(),
        }
    }

    pub(super) fn along(self, trail: &Trail) -> Self {
        match self {
            Halt::Failed(error, _) if error.is_invalid() => {
                Halt::Failed(error, Box::new(trail.clone()))
            }
            other => other,
        }
    }
}

impl Trail {
    pub fn new(width: usize) -> Self {
        Self {
            words: Vec::new(),
            width,
            len: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn positions(&self) -> std::slice::ChunksExact<'_, u64> {
        self.words.chunks_exact(self.width.max(1))
    }

    #[inline]
    pub fn last(&self) -> &[u64] {
        &self.words[self.words.len() - self.width..]
    }

    /// Adds a position without asking whether it has been here before.
    #[inline]
    pub fn extend(&mut self, position: &[u64], budget: &Budget) -> Result<(), Error> {
        budget.grow(&mut self.words, self.width)?;
        position.iter().for_each(|&word| self.words.push(word));
        self.len += 1;
        Ok(())
    }

    /// Adds a position. A search that goes round a cycle is caught within a few rounds, as in
    /// Brent's method: each position is compared with the one at the last power of two.
    #[inline]
    pub fn push(&mut self, position: &[u64], budget: &Budget) -> Result<(), Halt> {
        let mark = self
            .len
            .checked_ilog2()
            .map(|power| ((1 << power) - 1) * self.width);
        self.extend(position, budget)?;
        match mark {
            Some(mark) if self.words[mark..].iter().zip(position).all(|(a, b)| a == b) => {
                Err(self.cycle())
            }
            _ => Ok(()),
        }
    }

    /// The trail up to its first repetition.
    #[cold]
    fn cycle(&self) -> Halt {
        let mut seen = rustc_hash::FxHashSet::default();
        let len = self
            .positions()
            .position(|position| !seen.insert(position))
            .map_or(self.len, |repeat| repeat + 1);
        Halt::Cycle(Box::new(Self {
            words: self.words[..len * self.width].to_vec(),
            width: self.width,
            len,
        }))
    }

    pub fn clear(&mut self) {
        self.len = 0;
        self.words.clear();
    }

    #[inline]
    pub fn pop(&mut self) {
        self.len -= 1;
        self.words.truncate(self.len * self.width);
    }
}
