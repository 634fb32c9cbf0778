//! The interface between a game's rules and the solver.

use super::outcome::Outcome;
use crate::base::Result;

/// The rules of a two-player game with perfect information and no chance.
///
/// A position is [`bits`](Self::bits) bits in 64-bit words, lowest first, with the spare bits
/// zero. It must say whose turn it is if the rules depend on that. Everything speaks for the
/// player to move.
pub trait Machine: Send + Sync {
    /// The size of a position.
    fn bits(&self) -> usize;

    /// Says how the game has ended, or else adds the position after each legal move to
    /// `children`, which is empty. With no ending and no moves the mover loses, or a scoring
    /// game stops.
    fn expand(&self, position: &[u64], children: &mut Children) -> Result<Option<Ending>>;

    /// Whether the players play for points.
    fn is_scoring(&self) -> bool {
        false
    }

    /// What a play that never ends is worth to the player to move here, if the rules say. A win
    /// must go to the same player from every position.
    ///
    /// With `None` it is a draw; in a scoring game, a score that depends on it is an error.
    fn endless(&self, _position: &[u64]) -> Option<Outcome> {
        None
    }

    /// Replaces each of the positions, which lie end to end, by the one that stands for all
    /// that are symmetric to it.
    fn canonicalize(&self, _positions: &mut [u64]) -> Result<()> {
        Ok(())
    }

    /// How the game has ended, if it has, having no move included. `scratch` may be left in
    /// any state. Worth writing where it is much quicker than listing the moves.
    /// [`solve`](crate::solve()) and [`worth`](crate::worth) use it.
    fn ending(&self, position: &[u64], scratch: &mut Children) -> Result<Option<Ending>> {
        scratch.clear();
        let ending = self.expand(position, scratch)?;
        Ok(ending.or_else(|| (scratch.count == 0).then(|| Ending::when_stuck(self.is_scoring()))))
    }

    /// Adds the independent games that a position is the sum of to `parts`, end to end.
    /// Only [`grundy`](crate::grundy) uses it.
    fn split(&self, position: &[u64], parts: &mut Vec<u64>) -> Result<()> {
        parts.extend_from_slice(position);
        Ok(())
    }

    /// What a search over sums may count on.
    #[doc(hidden)]
    fn sums(&self) -> Sums {
        Sums::default()
    }

    /// A rough size of a part that [`split`](Self::split) gave. It only orders the work.
    #[doc(hidden)]
    fn bulk(&self, _part: &[u64]) -> u32 {
        0
    }

    /// A rough worth of the position, to order moves by. It never changes an exact answer.
    /// Only [`worth`](crate::worth) uses it.
    fn estimate(&self, _position: &[u64]) -> Result<Option<i64>> {
        Ok(None)
    }
}

/// What is known of the parts of a game.
#[derive(Clone, Copy, Default)]
pub struct Sums {
    /// The bit of a position that is set when the second player is to move, unless both have the
    /// same moves. It is clear in a part.
    pub turn_bit: Option<usize>,
    /// Whether the parts are so many that it pays to value only some. Heaps are not.
    pub has_many_parts: bool,
    /// Whether no part is taken to have a cycle, so that two equal ones cancel without a look.
    pub are_short: bool,
}

/// How a finished game stands for the player who would move next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    /// That player has won.
    Win,
    /// That player has lost.
    Loss,
    /// Nobody has won, and nobody gets more points.
    Draw,
    /// That player gets these points; the other gets them if they are negative.
    Score(i64),
}

impl Ending {
    /// How a game ends when no end holds and no move is legal.
    pub(crate) fn when_stuck(scoring: bool) -> Self {
        if scoring { Ending::Draw } else { Ending::Loss }
    }
}

/// What a move does besides changing the position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(C)]
pub struct Turn {
    /// The points that the mover gains.
    pub gain: i64,
    /// Whether the same player moves next.
    pub again: bool,
}

pub fn words_for(bits: usize) -> usize {
    bits.div_ceil(64).max(1)
}

/// The positions after each legal move, in the order of the moves.
#[derive(Clone, Debug)]
pub struct Children {
    width: usize,
    /// Stays at its greatest length, so that compiled code can write into it.
    words: Vec<u64>,
    turns: Vec<Turn>,
    count: usize,
    /// Whether every turn is the default, so that `turns` is not filled.
    plain: bool,
}

impl Children {
    pub(crate) fn new(bits: usize) -> Self {
        Self {
            width: words_for(bits),
            words: Vec::new(),
            turns: Vec::new(),
            count: 0,
            plain: true,
        }
    }

    /// Adds the position after a move that gains nothing and passes the turn.
    pub fn push(&mut self, position: &[u64]) {
        self.push_turn(position, Turn::default());
    }

    /// Adds the position after a move that may gain points or keep the turn.
    pub fn push_turn(&mut self, position: &[u64], turn: Turn) {
        self.make_room(self.count + 1);
        let slot = &mut self.words[self.count * self.width..][..self.width];
        slot.iter_mut()
            .zip(position.iter().chain(std::iter::repeat(&0)))
            .for_each(|(to, from)| *to = *from);
        if self.plain && turn != Turn::default() {
            self.turns[..self.count].fill(Turn::default());
            self.plain = false;
        }
        self.turns[self.count] = turn;
        self.count += 1;
    }

    pub(crate) fn make_room(&mut self, count: usize) {
        if self.turns.len() < count {
            self.turns.resize(count, Turn::default());
            self.words.resize(count * self.width, 0);
        }
    }

    /// All the room there is, to be filled and then [`settle`](Self::settle)d.
    #[cfg(feature = "jit")]
    pub(crate) fn room(&mut self) -> (&mut [u64], &mut [Turn]) {
        (&mut self.words, &mut self.turns)
    }

    pub(crate) fn settle(&mut self, count: usize, plain: bool) {
        (self.count, self.plain) = (count, plain);
    }

    pub(crate) fn clear(&mut self) {
        self.settle(0, true);
    }

    pub(crate) fn len(&self) -> usize {
        self.count
    }

    pub(crate) fn is_plain(&self) -> bool {
        self.plain
    }

    pub(crate) fn words(&self) -> &[u64] {
        &self.words[..self.count * self.width]
    }

    pub(crate) fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words[..self.count * self.width]
    }

    pub(crate) fn position(&self, index: usize) -> &[u64] {
        &self.words[index * self.width..][..self.width]
    }

    pub(crate) fn positions(&self) -> std::slice::ChunksExact<'_, u64> {
        self.words().chunks_exact(self.width)
    }

    pub(crate) fn turn(&self, index: usize) -> Turn {
        if self.plain {
            Turn::default()
        } else {
            self.turns[index]
        }
    }

    /// Fills this with the children of `position`. A position without an ending has some.
    #[inline]
    pub(crate) fn of(&mut self, machine: &dyn Machine, position: &[u64]) -> Result<Option<Ending>> {
        self.clear();
        let ending = machine.expand(position, self)?;
        if ending.is_some() {
            self.clear();
        }
        Ok(ending.or_else(|| (self.count == 0).then(|| Ending::when_stuck(machine.is_scoring()))))
    }

    /// As [`of`](Self::of), with each child in its canonical form.
    #[inline]
    pub(crate) fn canonical_of(
        &mut self,
        machine: &dyn Machine,
        position: &[u64],
    ) -> Result<Option<Ending>> {
        let ending = self.of(machine, position)?;
        if ending.is_none() {
            machine.canonicalize(self.words_mut())?;
        }
        Ok(ending)
    }
}
