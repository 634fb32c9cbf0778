//! What every search is given, and the unit in which its work is counted.

use smallvec::SmallVec;

use crate::base::{Budget, Result};
use crate::game::{Brood, Children, Machine, words_for};
use crate::values::Hand;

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

    pub fn brood(self) -> Brood {
        Brood::new(self.machine.bits())
    }

    /// Replaces `parts` by those of some positions. Both lie end to end.
    #[inline]
    pub fn split(self, positions: &[u64], parts: &mut Vec<u64>) -> Result<()> {
        parts.clear();
        let mut positions = positions.chunks_exact(self.width());
        positions.try_for_each(|position| self.machine.split(position, parts))
    }

    /// Who is to move in the first of some positions. It is Left if that makes no difference.
    pub fn mover(self, positions: &[u64]) -> Hand {
        let turn = self
            .machine
            .sums()
            .turn_bit
            .map_or(0, |bit| positions[bit / 64] >> (bit % 64) & 1);
        Hand::BOTH[turn as usize]
    }

    /// Fills `children` with a player's moves in a position, whoever's turn it says that it is.
    #[inline]
    pub fn moves_of(self, hand: Hand, position: &[u64], children: &mut Children) -> Result<()> {
        children
            .of(self.machine, &self.with_mover(hand, position))
            .map(drop)
    }

    #[inline]
    pub fn with_mover(self, hand: Hand, position: &[u64]) -> SmallVec<[u64; 4]> {
        let mut key = SmallVec::from_slice(position);
        if let Some(bit) = self.machine.sums().turn_bit {
            key[bit / 64] = key[bit / 64] & !(1 << (bit % 64)) | (hand as u64) << (bit % 64);
        }
        key
    }
}

/// Testing the ends and storing the result take as long as writing this many words.
const OVERHEAD: u64 = 16;

/// The work of expanding one position, in words of children written. Methods take turns by this
/// count and not by the clock, so that the turns are the same on any machine and with either engine.
#[inline]
pub fn work_of(children: &Children) -> u64 {
    OVERHEAD + children.words().len() as u64
}

/// The same for many.
#[inline]
pub fn work_of_all(brood: &Brood) -> u64 {
    OVERHEAD * brood.len() as u64 + brood.children.words().len() as u64
}

/// Runs code that is quicker where the width of a key is a constant, as it then is for most games.
#[inline(always)]
pub fn by_width<T>(width: usize, work: impl FnOnce(usize) -> T) -> T {
    match width {
        1 => work(1),
        2 => work(2),
        _ => work(width),
    }
}

/// Visits keys that lie end to end, each with its index, and each some time after `fetch` has.
#[inline(always)]
pub fn fetching(
    keys: &[u64],
    width: usize,
    fetch: impl Fn(usize, &[u64]),
    mut visit: impl FnMut(usize, &[u64]),
) {
    /// About as many fetches as a core can have under way.
    const AHEAD: usize = 24;
    by_width(
        width,
        #[inline(always)]
        |width| {
            let mut ahead = keys.chunks_exact(width).enumerate();
            for (index, key) in ahead.by_ref().take(AHEAD) {
                fetch(index, key);
            }
            for (index, key) in keys.chunks_exact(width).enumerate() {
                if let Some((index, key)) = ahead.next() {
                    fetch(index, key);
                }
                visit(index, key);
            }
        },
    )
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
