//! Guesses which move alpha-beta should try first, and learns from how its guesses went.

use crate::base::Result;
use crate::game::{Children, Turn};
use crate::solve::playout::playout;
use crate::solve::region::spread;
use crate::solve::search::{Search, Work};

/// A move as the solver can know it: by a hash of the bits that it changes.
#[derive(Clone, Copy)]
pub struct MoveKind(u16);

const KINDS: usize = 1 << 12;

// The parts of a move's promise, in one unit.
/// For a kind of move that has always succeeded.
const SURE: f32 = 4096.0;
/// For each point that it gains, or that `estimate` gives it.
const POINT: i64 = 4096;
/// Against it, for each eighth of a doubling of the replies.
const REPLY: i64 = 100;
/// For winning every random play.
const PLAYS: f64 = 20_000.0;

/// Fewer random plays tell nothing, and more tell little more.
const FEWEST_PLAYS: u64 = 20;
const MOST_PLAYS: u64 = 2000;

/// The size of a subtree is known for this many plies from the root.
const TRACKED_DEPTH: usize = 256;
/// A running mean gives its newest sample one part in so many, and is kept times that.
const SMOOTHING: u64 = 16;

impl MoveKind {
    #[inline]
    pub fn between(before: &[u64], after: &[u64]) -> Self {
        const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
        let mut hash: u64 = 0;
        for (old, new) in before.iter().zip(after) {
            hash = (hash.rotate_left(29) ^ old ^ new).wrapping_mul(ODD);
        }
        Self(spread(hash, KINDS) as u16)
    }
}

/// The history heuristic's record of one kind of move, in weighted tries.
#[derive(Clone, Copy)]
struct History {
    succeeded: f32,
    tried: f32,
}

/// For each four bits of a position and each of their values, how much likelier than usual a kind
/// of move is to succeed there. A longer position is folded to two words.
type Context = [[f32; 16]; 32];

/// The weights of a context that count in a position.
#[inline]
fn each_weight(position: &[u64], nibbles: usize, mut visit: impl FnMut(usize, usize)) {
    let mut folded = [0; 2];
    for (index, word) in position.iter().enumerate() {
        folded[index % 2] ^= word;
    }
    let mut bits = u128::from(folded[1]) << 64 | u128::from(folded[0]);
    for nibble in 0..nibbles.min(32) {
        visit(nibble, bits as usize & 15);
        bits >>= 4;
    }
}

/// Roughly, for a number from 1 on. They are the exponent of a float and the next three bits.
#[inline]
fn eighths_of_doublings(number: f32) -> u32 {
    (number.to_bits() - 1f32.to_bits()) >> (f32::MANTISSA_DIGITS - 4)
}

/// How many random plays each move of a position gets, and the most work that they may take.
#[derive(Clone, Copy)]
pub struct Care {
    plays: u64,
    work_of_plays: u64,
}

impl Care {
    pub const NONE: Self = Self {
        plays: 0,
        work_of_plays: 0,
    };

    pub fn has_plays(self) -> bool {
        self.plays > 0
    }
}

/// A move that is to be given its place.
#[derive(Clone, Copy)]
pub struct Move<'a> {
    pub parent: &'a [u64],
    pub child: &'a [u64],
    pub turn: Turn,
    pub kind: MoveKind,
    /// 0 if they weren't counted.
    pub replies: u32,
}

#[derive(Clone)]
pub struct MoveOrdering {
    history: Vec<History>,
    /// For each kind of move that has been tried.
    contexts: Vec<Option<Box<Context>>>,
    nibbles: usize,
    /// For each depth, a running mean of the nodes that a position there takes.
    sizes: Vec<u64>,
    replies: Children,
    random: fastrand::Rng,
    work: u64,
}

impl MoveOrdering {
    pub fn new(search: Search) -> Self {
        Self {
            history: vec![
                History {
                    succeeded: 1.0,
                    tried: 2.0
                };
                KINDS
            ],
            contexts: vec![None; KINDS],
            nibbles: search.machine.bits().div_ceil(4),
            sizes: vec![0; TRACKED_DEPTH],
            replies: search.children(),
            random: fastrand::Rng::with_seed(1),
            work: 0,
        }
    }

    /// The same, with dice of its own.
    pub fn fork(&self, seed: u64) -> Self {
        Self {
            random: fastrand::Rng::with_seed(seed + 1),
            ..self.clone()
        }
    }

    /// How likely a kind of move is to succeed in a position, and quickly: about 0 to 1.
    #[inline]
    fn chance(&self, position: &[u64], kind: MoveKind) -> f32 {
        let record = self.history[usize::from(kind.0)];
        // Several sums, so that the additions don't wait for each other.
        let mut sums = [record.succeeded / record.tried, 0.0, 0.0, 0.0];
        if let Some(context) = &self.contexts[usize::from(kind.0)] {
            each_weight(position, self.nibbles, |nibble, value| {
                sums[nibble % 4] += context[nibble][value]
            });
        }
        sums.iter().sum()
    }

    #[inline]
    pub fn usual_nodes(&self, depth: usize) -> u64 {
        self.sizes.get(depth).map_or(0, |mean| mean / SMOOTHING)
    }

    /// A position at this depth has taken so many nodes.
    #[inline]
    pub fn note_size(&mut self, depth: usize, nodes: u64) {
        if let Some(mean) = self.sizes.get_mut(depth) {
            *mean = (*mean * (SMOOTHING - 1) + nodes * SMOOTHING) / SMOOTHING;
        }
    }

    pub fn expect_at_least(&mut self, depth: usize, nodes: u64) {
        if let Some(mean) = self.sizes.get_mut(depth) {
            *mean = (*mean).max(nodes * SMOOTHING);
        }
    }

    /// The last of the moves has succeeded, and the others failed. A success is worth more the
    /// fewer nodes it took against what is usual, and all counts for more where more is at stake.
    #[inline]
    pub fn note_cut_off(&mut self, position: &[u64], depth: usize, moves: &[MoveKind], nodes: u64) {
        /// Past this weight a record is halved, so that it can still change.
        const MEMORY: f32 = 2e6;
        /// From a success that counts in full to one that counts for nothing, with the usual halfway.
        const DOUBLINGS: f32 = 12.0;
        /// The part of its error that a context's weight is moved by, for each doubling of the nodes.
        const RATE: f32 = 0.0005;
        let magnitude = |count: u64| (count + 1).ilog2() as f32;
        let usual = magnitude(self.usual_nodes(depth));
        let weight = (usual + 1.0).powi(2);
        let thrift = (0.5 + (usual - magnitude(nodes)) / DOUBLINGS).clamp(0.0, 1.0);
        for (index, kind) in moves.iter().enumerate() {
            let success = if index + 1 == moves.len() {
                thrift
            } else {
                0.0
            };
            let step = RATE * (usual + 1.0) * (success - self.chance(position, *kind));
            let context = self.contexts[usize::from(kind.0)].get_or_insert_default();
            each_weight(position, self.nibbles, |nibble, value| {
                context[nibble][value] += step
            });
            let record = &mut self.history[usize::from(kind.0)];
            record.tried += weight;
            record.succeeded += weight * success;
            if record.tried > MEMORY {
                record.succeeded /= 2.0;
                record.tried /= 2.0;
            }
        }
    }

    /// Whether enough hangs on each of so many moves for it to pay to count their replies.
    #[inline]
    pub fn counts_replies(&self, depth: usize, moves: usize) -> bool {
        self.usual_nodes(depth) >= 2 * moves as u64
    }

    /// The more nodes hang on each move, the more care its place is worth. Long plays keep within
    /// `work_left`, since those of one position could otherwise outlast a whole solve.
    #[inline]
    pub fn care_at(&self, depth: usize, moves: usize, work_left: u64) -> Care {
        const NODES_FOR_A_PLAY: u64 = 100;
        /// Enough for a play of some forty plies, and what a dozen nodes take.
        const WORK_OF_A_SHORT_PLAY: u64 = 1024;
        if self.usual_nodes(depth) < NODES_FOR_A_PLAY * FEWEST_PLAYS {
            return Care::NONE;
        }
        let nodes_for_a_move = self.usual_nodes(depth) / moves as u64;
        let plays = match nodes_for_a_move / NODES_FOR_A_PLAY {
            ..FEWEST_PLAYS => 0,
            plays => plays.min(MOST_PLAYS),
        };
        Care {
            plays,
            work_of_plays: (work_left / moves as u64).max(plays * WORK_OF_A_SHORT_PLAY),
        }
    }

    /// How likely a move is to reach the goal, and quickly.
    #[inline]
    pub fn promise(&mut self, search: Search, made: Move, care: Care) -> Result<i64> {
        /// Far beyond any real gain, and far from an overflow.
        const MOST_POINTS: i64 = 1 << 30;
        const POINTS_FOR_AGAIN: i64 = 2;
        let Move { child, turn, .. } = made;
        let estimate = search.machine.estimate(child)?.unwrap_or(0);
        let later = if turn.again {
            estimate
        } else {
            estimate.saturating_neg()
        };
        let mut points = turn
            .gain
            .saturating_add(later)
            .clamp(-MOST_POINTS, MOST_POINTS);
        if turn.again {
            points += POINTS_FOR_AGAIN;
        }
        let mut promise = (SURE * self.chance(made.parent, made.kind)) as i64 + points * POINT;
        if !turn.again {
            // A move that leaves few replies is quick to prove.
            let eighths = eighths_of_doublings(made.replies as f32 + 1.0);
            promise -= i64::from(eighths) * REPLY;
        }
        if care.plays > 0 && !search.machine.is_scoring() {
            promise += (self.success(search, child, turn, care)? * PLAYS) as i64;
        }
        Ok(promise)
    }

    /// What random plays after a move bring its maker on average: from -1 if all are lost, to 1.
    fn success(&mut self, search: Search, child: &[u64], turn: Turn, care: Care) -> Result<f64> {
        let mut work = Work::new(care.work_of_plays);
        let mut plays = 0;
        let mut total = 0.0;
        while plays < care.plays && !work.is_used_up() {
            let play = playout(search, child, &mut self.replies, &mut self.random)?;
            work.add(play.work);
            plays += 1;
            total += if turn.again { play.worth } else { -play.worth };
        }
        // A play reads and writes no table, and so takes half of what a search would.
        self.work += work.spent() / 2;
        Ok(total / plays.max(FEWEST_PLAYS) as f64)
    }

    /// The work of looking past moves, since the last call.
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }
}
