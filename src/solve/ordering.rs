//! Learns during a search which moves tend to succeed.

use super::region::spread;
use super::{Search, work_of};
use crate::base::Result;
use crate::game::{Children, Turn, Verdict};

/// A move as the solver can know it: by the bits that it changes.
#[derive(Clone, Copy)]
pub struct MoveKind(u16);

const KINDS: usize = 1 << 12;

impl MoveKind {
    #[inline]
    pub fn between(before: &[u64], after: &[u64]) -> Self {
        let mix = |so_far: u64, (a, b): (&u64, &u64)| {
            (so_far.rotate_left(29) ^ a ^ b).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        Self(spread(before.iter().zip(after).fold(0, mix), KINDS) as u16)
    }
}

#[derive(Clone, Copy)]
struct Record {
    succeeded: f32,
    tried: f32,
}

pub struct History(Vec<Record>);

impl History {
    /// What a move that always succeeds promises; and in the same units one point, and an eighth
    /// of a doubling of the replies.
    const SURE: f32 = 4096.0;
    pub const POINT: i64 = 4096;
    pub const REPLY: i64 = 100;
    /// And winning every random play.
    pub const PLAYS: f64 = 20_000.0;

    pub fn new() -> Self {
        Self(vec![
            Record {
                succeeded: 1.0,
                tried: 2.0
            };
            KINDS
        ])
    }

    /// The last of the moves succeeded, and the others failed. A success is worth more the fewer nodes it
    /// took against what is usual at its depth, and all counts for more where more is at stake.
    #[inline]
    pub fn record(&mut self, moves: &[MoveKind], nodes: u64, usual: u64) {
        const MEMORY: f32 = 2e6;
        let [nodes, usual] = [nodes, usual].map(|count| (count + 1).ilog2() as f32);
        let (weight, thrift) = (
            (usual + 1.0).powi(2),
            (0.5 + (usual - nodes) / 24.0).clamp(0.0, 1.0),
        );
        for (index, kind) in moves.iter().enumerate() {
            let record = &mut self.0[usize::from(kind.0)];
            record.tried += weight;
            record.succeeded += if index + 1 == moves.len() {
                weight * thrift
            } else {
                0.0
            };
            if record.tried > MEMORY {
                *record = Record {
                    succeeded: record.succeeded / 2.0,
                    tried: record.tried / 2.0,
                };
            }
        }
    }

    #[inline]
    pub fn promise(&self, kind: MoveKind) -> i64 {
        let record = self.0[usize::from(kind.0)];
        (Self::SURE * record.succeeded / record.tried) as i64
    }
}

/// Looks past a move, to guess whether it will be quick to prove.
pub struct Scout {
    replies: Children,
    random: fastrand::Rng,
    pub work: u64,
}

impl Scout {
    pub fn new(search: Search) -> Self {
        Self {
            replies: search.children(),
            random: fastrand::Rng::with_seed(1),
            work: 0,
        }
    }

    pub fn replies(&mut self, search: Search, position: &[u64]) -> Result<usize> {
        self.replies.of(search.machine, position)?;
        self.work += work_of(&self.replies);
        Ok(self.replies.len())
    }

    /// What random plays after a move bring its maker on average: from -1 if all are lost to 1.
    pub fn success(
        &mut self,
        search: Search,
        after: &[u64],
        turn: Turn,
        plays: u64,
    ) -> Result<f64> {
        let mut total = 0.0;
        for _ in 0..plays {
            let worth = playout(
                search,
                after,
                &mut self.replies,
                &mut self.random,
                &mut self.work,
            )?;
            total += if turn.again { worth } else { -worth };
        }
        Ok(total / plays as f64)
    }
}

/// What one random play from a position brings its mover. Random play goes where no sensible
/// player would, so an error in the rules just ends it.
pub fn playout(
    search: Search,
    start: &[u64],
    children: &mut Children,
    random: &mut fastrand::Rng,
    work: &mut u64,
) -> Result<f64> {
    const LONGEST: usize = 400;
    let (machine, mut position) = (
        search.machine,
        smallvec::SmallVec::<[u64; 4]>::from_slice(start),
    );
    let (mut points, mut sign) = (0.0, 1.0);
    for _ in 0..LONGEST {
        match children.of(machine, &position) {
            Ok(None) => *work += work_of(children),
            Ok(Some(ending)) => {
                return Ok(
                    points + sign * Verdict::of_ending(ending, machine.is_scoring()).worth() as f64
                );
            }
            Err(error) if error.is_invalid() => break,
            Err(error) => return Err(error),
        }
        let index = random.usize(..children.len());
        position.copy_from_slice(children.position(index));
        points += sign * children.turn(index).gain as f64;
        sign = if children.turn(index).again {
            sign
        } else {
            -sign
        };
    }
    Ok(points)
}
