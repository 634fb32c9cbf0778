//! The moves of a listed game, turned round: for each position, those that lead to it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::region::{Region, prefetch};
use super::table::Table;
use crate::base::{Budget, Result};

pub struct Edge {
    pub parent: usize,
    pub again: bool,
}

/// Positions are named by their slots in the table.
pub struct Edges {
    /// Where each position's edges start, once they are all added.
    starts: Region<u32>,
    /// Edges of `edge_bits` each, packed.
    packed: Region<u8>,
    edge_bits: usize,
    again_bits: usize,
    /// For each undecided position, how many of its moves may still not lose.
    open: Region<u8>,
    /// The rest of the counts that don't fit in a byte.
    more_open: FxHashMap<usize, usize>,
}

impl Edges {
    /// Each code in the table is one more than the number of edges into its position.
    pub fn new(table: &Table, count: u64, any_again: bool, budget: &Budget) -> Result<Self> {
        let (slots, again_bits) = (table.slots(), usize::from(any_again));
        let count = u32::try_from(count).map_err(|_| budget.out_of_memory())? as usize;
        let edge_bits = slots.max(1).ilog2() as usize + 1 + again_bits;
        let bits = count.checked_mul(edge_bits);
        let bytes = bits.ok_or_else(|| budget.out_of_memory())? / 8 + 16;
        budget.reserve(bytes + 5 * slots + 4 * table.len())?;
        let (mut starts, mut total) = (Region::full(slots + 1, budget)?, 0);
        for slot in 0..=slots {
            total += if slot < slots {
                table.code_at(slot).saturating_sub(1) as u32
            } else {
                0
            };
            starts[slot] = total;
        }
        let (packed, open) = (Region::full(bytes, budget)?, Region::full(slots, budget)?);
        Ok(Self {
            starts,
            packed,
            edge_bits,
            again_bits,
            open,
            more_open: FxHashMap::default(),
        })
    }

    /// Adds all the moves of one position.
    #[inline]
    pub fn add(&mut self, parent: usize, children: &[usize], is_again: impl Fn(usize) -> bool) {
        let (starts, packed) = (&mut *self.starts, &mut *self.packed);
        children
            .iter()
            .for_each(|&child| prefetch(packed, (starts[child] as usize - 1) * self.edge_bits / 8));
        for (index, &child) in children.iter().enumerate() {
            starts[child] -= 1;
            let bit = starts[child] as usize * self.edge_bits;
            let edge = (parent << self.again_bits | usize::from(is_again(index))) as u64;
            if let Some(bytes) = packed[bit / 8..].first_chunk_mut() {
                *bytes = (u64::from_le_bytes(*bytes) | edge << (bit % 8)).to_le_bytes();
            }
        }
        self.open[parent] = children.len().min(u8::MAX.into()) as u8;
        if let Some(more @ 1..) = children.len().checked_sub(u8::MAX.into()) {
            self.more_open.insert(parent, more);
        }
    }

    /// The numbers of the edges into a position.
    #[inline]
    pub fn leading_to(&self, child: usize) -> Range<usize> {
        self.starts[child] as usize..self.starts[child + 1] as usize
    }

    #[inline]
    pub fn get(&self, index: usize) -> Edge {
        let bit = index * self.edge_bits;
        let word = self.packed[bit / 8..]
            .first_chunk()
            .map_or(0, |bytes| u64::from_le_bytes(*bytes));
        let edge = (word >> (bit % 8)) as usize & !(usize::MAX << self.edge_bits);
        Edge {
            parent: edge >> self.again_bits,
            again: edge & self.again_bits == 1,
        }
    }

    /// Notes that a move of a position wins or loses, and says whether that has just decided it.
    #[inline]
    pub fn decides(&mut self, parent: usize, wins: bool) -> bool {
        let open = &mut self.open[parent];
        match *open {
            0 => return false,
            _ if wins => *open = 0,
            u8::MAX if let Some(more @ 1..) = self.more_open.get_mut(&parent) => *more -= 1,
            _ => *open -= 1,
        }
        *open == 0
    }
}
