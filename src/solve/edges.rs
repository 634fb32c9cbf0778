//! The moves of a listed game, turned round: for each position, those that lead to it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::region::{Region, prefetch};
use super::table::{Parents, Table};
use crate::base::{Budget, Result, broken};
use crate::game::Verdict;

pub struct Edge {
    pub parent: usize,
    pub again: bool,
}

/// Positions are named by their slots in the table.
pub struct Edges {
    /// Where each position's edges end; once they are all added, where they start.
    starts: Region<u32>,
    /// Edges of `edge_bits` each: the parent, above `again_bits` bits for `again`.
    packed: Region<u8>,
    edge_bits: u64,
    again_bits: u32,
    /// For each undecided position, how many of its moves may still not lose. 0 once it is decided.
    open: Region<u8>,
    /// The rest of the counts that don't fit in a byte.
    more_open: FxHashMap<usize, usize>,
}

impl Edges {
    /// Fails if there is no room for `count` edges.
    pub fn new(
        table: &Table<Parents>,
        count: u64,
        has_again: bool,
        budget: &Budget,
    ) -> Result<Self> {
        /// An edge is read as a whole word, which may reach past the last.
        const PADDING: u64 = 16;
        let slots = table.slots();
        let again_bits = u32::from(has_again);
        let edge_bits = u64::from(slots.max(1).ilog2() + 1 + again_bits);
        u32::try_from(count).map_err(|_| budget.out_of_memory())?;
        let edge_bytes = count * edge_bits / 8 + PADDING;
        // For `starts` and `open`, and for the lists of decided positions.
        let other_bytes = 5 * slots as u64 + 4 * table.len() as u64;
        let bytes =
            usize::try_from(edge_bytes + other_bytes).map_err(|_| budget.out_of_memory())?;
        budget.reserve(bytes)?;

        let mut starts = Region::full(slots + 1, budget)?;
        let mut total = 0;
        for slot in 0..slots {
            total += table
                .code_at(slot)
                .map_or(0, |Parents(parents)| parents as u32);
            starts[slot] = total;
        }
        starts[slots] = total;
        assert_eq!(u64::from(total), count, "the edges were miscounted");
        Ok(Self {
            starts,
            packed: Region::full(edge_bytes as usize, budget)?,
            edge_bits,
            again_bits,
            open: Region::full(slots, budget)?,
            more_open: FxHashMap::default(),
        })
    }

    /// Adds all the moves of one position.
    #[inline]
    pub fn add(&mut self, parent: usize, children: &[usize], is_again: impl Fn(usize) -> bool) {
        let starts = &mut *self.starts;
        let packed = &mut *self.packed;
        for &child in children {
            prefetch(
                packed,
                (u64::from(starts[child] - 1) * self.edge_bits / 8) as usize,
            );
        }
        for (index, &child) in children.iter().enumerate() {
            starts[child] -= 1;
            let bit = u64::from(starts[child]) * self.edge_bits;
            let edge = (parent as u64) << self.again_bits | u64::from(is_again(index));
            let Some(bytes) = packed[(bit / 8) as usize..].first_chunk_mut() else {
                past_the_end()
            };
            *bytes = (u64::from_le_bytes(*bytes) | edge << (bit % 8)).to_le_bytes();
        }
        let in_byte = children.len().min(u8::MAX.into());
        self.open[parent] = in_byte as u8;
        if children.len() > in_byte {
            self.more_open.insert(parent, children.len() - in_byte);
        }
    }

    /// The numbers of the edges into a position.
    #[inline]
    pub fn leading_to(&self, child: usize) -> Range<u32> {
        self.starts[child]..self.starts[child + 1]
    }

    #[inline]
    pub fn get(&self, index: u32) -> Edge {
        let bit = u64::from(index) * self.edge_bits;
        let Some(bytes) = self.packed[(bit / 8) as usize..].first_chunk() else {
            past_the_end()
        };
        let edge = u64::from_le_bytes(*bytes) >> (bit % 8) & !(u64::MAX << self.edge_bits);
        Edge {
            parent: (edge >> self.again_bits) as usize,
            again: edge & u64::from(self.again_bits) == 1,
        }
    }

    /// Notes that a move of a position wins or loses, and says whether that has just decided it.
    #[inline]
    pub fn decides(&mut self, parent: usize, of_move: Verdict) -> bool {
        let open = &mut self.open[parent];
        match *open {
            0 => return false,
            _ if matches!(of_move, Verdict::Win(_)) => *open = 0,
            u8::MAX if let Some(more @ 1..) = self.more_open.get_mut(&parent) => *more -= 1,
            _ => *open -= 1,
        }
        *open == 0
    }
}

fn past_the_end() -> ! {
    broken("an edge lies past the end of its table")
}
