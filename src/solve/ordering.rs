//! Learns during a search which moves tend to succeed.

use super::region::spread;

/// A move as the solver can know it: by the bits that it changes.
#[derive(Clone, Copy)]
pub struct MoveKind(u16);

const KINDS: usize = 1 << 12;

impl MoveKind {
    #[inline]
    pub fn between(before: &[u64], after: &[u64]) -> Self {
        let mix =
            |so_far: u64, (a, b): (&u64, &u64)| (so_far.rotate_left(29) ^ a ^ b).wrapping_mul(0x9E37_79B9_7F4A_7C15);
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
    pub const REPLY: i64 = 512;

    pub fn new() -> Self {
        Self(vec![Record { succeeded: 1.0, tried: 2.0 }; KINDS])
    }

    /// A result counts for more the more nodes it took.
    #[inline]
    pub fn record(&mut self, kind: MoveKind, succeeded: bool, nodes: u64) {
        const MEMORY: f32 = 20_000.0;
        let (record, weight) = (&mut self.0[usize::from(kind.0)], nodes.max(1).ilog2().pow(2) as f32 + 1.0);
        record.tried += weight;
        record.succeeded += if succeeded { weight } else { 0.0 };
        if record.tried > MEMORY {
            *record = Record { succeeded: record.succeeded / 2.0, tried: record.tried / 2.0 };
        }
    }

    #[inline]
    pub fn promise(&self, kind: MoveKind) -> i64 {
        let record = self.0[usize::from(kind.0)];
        (Self::SURE * record.succeeded / record.tried) as i64
    }
}
