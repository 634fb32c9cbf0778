//! The positions of one measure, in a table of their own.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::AtomicU16;

use serde::{Deserialize, Serialize};

use crate::base::{Budget, Result};
use crate::game::words_for;
use crate::solve::census::Census;
use crate::solve::region::Region;
use crate::solve::table::{Code, Hashed, ValueCode, Writers};

/// The code of a position that has no value yet. A drawn one is at worst solved twice.
pub const UNSOLVED: ValueCode = ValueCode::DRAW;

/// A layer is worked on, written and checked so many slots at a time.
pub const PIECE: usize = if cfg!(test) { 1 << 14 } else { 1 << 18 };

/// What a table is sized for, and what it may hold, in hundredths of its slots.
const USUAL_LOAD: usize = 66;
const GREATEST_LOAD: usize = 90;
/// A layer that has only begun has room for the children that some threads have in hand.
const FEWEST_SLOTS: usize = 1 << 12;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub enum Stage {
    /// Earlier layers may still add to it.
    Open,
    Listed,
    /// Its children are listed too.
    Expanded,
    Solved,
}

/// It is in memory, on disk, or both.
#[derive(Serialize, Deserialize)]
pub struct Layer {
    pub stage: Stage,
    pub len: usize,
    pub slots: usize,
    pub code_bits: u32,
    /// The measures of its children, once it is expanded.
    pub targets: BTreeSet<i64>,
    /// Of the pieces that are solved.
    pub census: Census,
    pub image: Option<Image>,
    #[serde(skip)]
    pub table: Option<Hashed>,
    /// In a search along chains, the record of each slot, while a layer that isn't solved needs it.
    #[serde(skip)]
    pub records: Option<Region<AtomicU16>>,
}

/// Where a layer's table lies on disk.
#[derive(Serialize, Deserialize)]
pub struct Image {
    pub at: u64,
    /// The checksum of each piece. Until the layer is solved, that is of the keys alone.
    pub checks: Vec<u32>,
}

fn slots_for(positions: usize) -> usize {
    (positions / USUAL_LOAD + 1)
        .saturating_mul(100)
        .max(FEWEST_SLOTS)
}

impl Layer {
    pub fn empty() -> Self {
        Self {
            stage: Stage::Open,
            len: 0,
            slots: 0,
            code_bits: ValueCode::FIRST_BITS,
            targets: BTreeSet::new(),
            census: Census::default(),
            image: None,
            table: None,
            records: None,
        }
    }

    /// Its table, if positions may still be added.
    pub fn open_table(&self) -> Option<&Hashed> {
        match self.stage {
            Stage::Open => self.table.as_ref(),
            _ => None,
        }
    }

    /// How many more positions its table may take.
    pub fn room(&self) -> usize {
        // A small one is soon copied, and a full one is slow to search.
        let load = if self.slots < PIECE {
            USUAL_LOAD
        } else {
            GREATEST_LOAD
        };
        (self.slots / 100 * load).saturating_sub(self.len)
    }

    pub fn pieces(&self) -> usize {
        self.slots.div_ceil(PIECE)
    }

    pub fn piece(&self, number: usize) -> Range<usize> {
        number * PIECE..self.slots.min((number + 1) * PIECE)
    }

    pub fn bytes(&self, key_bits: usize) -> usize {
        self.slots * self.slot_bytes(key_bits)
    }

    pub fn slot_bytes(&self, key_bits: usize) -> usize {
        Hashed::stride(key_bits, self.code_bits) * size_of::<u64>()
    }

    /// Moves to a table for about so many positions, or as near as the memory allows, and with room
    /// for `more` than it has. An estimate that is right saves all later copying.
    pub fn resize(
        &mut self,
        expected: usize,
        more: usize,
        key_bits: usize,
        budget: &Budget,
    ) -> Result<()> {
        let needed = self.len + more;
        let fewest = (needed / GREATEST_LOAD + 1)
            .saturating_mul(100)
            .max(self.slots + self.slots / 16);
        let room = usize::try_from(budget.room()).unwrap_or(usize::MAX);
        let affordable = room / 16 * 15 / self.slot_bytes(key_bits);
        let slots = slots_for(expected.max(needed))
            .min(affordable)
            .max(fewest)
            .max(FEWEST_SLOTS);
        self.move_to(slots, self.code_bits, key_bits, budget)
    }

    /// If this fails, nothing has changed.
    pub fn move_to(
        &mut self,
        slots: usize,
        code_bits: u32,
        key_bits: usize,
        budget: &Budget,
    ) -> Result<()> {
        let slot_bytes = Hashed::stride(key_bits, code_bits) * size_of::<u64>();
        budget.reserve(slots.saturating_mul(slot_bytes))?;
        let table = Hashed::new(key_bits, code_bits, slots, budget)?;
        if let Some(old) = &self.table {
            let mut key = vec![0; words_for(key_bits)];
            for slot in (0..old.slots).filter(|&slot| old.code_at(slot) != 0) {
                budget.check()?;
                old.key_at(slot, &mut key);
                table.insert(&key, old.code_at(slot), Writers::One);
            }
        }
        self.slots = table.slots;
        self.code_bits = code_bits;
        self.table = Some(table);
        self.image = None;
        Ok(())
    }
}

/// Marks all the positions among some slots as unsolved.
pub fn forget_codes(table: &Hashed, slots: Range<usize>) {
    for slot in slots.filter(|&slot| table.code_at(slot) > UNSOLVED.to_number()) {
        table.set_at(slot, UNSOLVED.to_number());
    }
}
