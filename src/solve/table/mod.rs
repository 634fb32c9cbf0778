//! A map from positions to codes that picks its own storage, and grows. Keys are exact.

mod code;
mod direct;
mod growth;
mod hashed;

use std::marker::PhantomData;
use std::ops::Range;

pub use code::{Code, Excluded, GrundyNumber, Place, Seen, ValueCode, WinDepth};
pub use growth::MOST_DIRECT_BITS;
pub use hashed::{Hashed, Writers};

use super::keys::Keys;
use super::search::{by_width, fetching};
use crate::base::{Budget, Result};
use crate::game::words_for;
use code::{number_of_rank, rank};
use direct::Direct;
use hashed::Probe;

/// Threads may read and add through `&Table`, within the [`room`](Table::room) that was made.
///
/// A slot is the place of an entry, and holds until the table next grows.
pub struct Table<C> {
    store: Store,
    key_bits: usize,
    code_bits: u32,

    len: usize,
    codes: PhantomData<C>,
}

enum Store {
    Direct(Direct),
    Hashed(Hashed),
}

/// Slots are scanned so many at a time, with a bit for each.
const SCANNED: usize = 64;

#[inline]
fn held<C: Code>(number: u64) -> Option<C> {
    (number != 0).then(|| C::from_number(number))
}

impl<C: Code> Table<C> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn key_bits(&self) -> usize {
        self.key_bits
    }

    pub fn is_direct(&self) -> bool {
        matches!(self.store, Store::Direct(_))
    }

    #[inline]
    pub fn can_hold(&self, code: C) -> bool {
        match &self.store {
            Store::Direct(_) => code.to_number() <= direct::GREATEST_CODE,
            Store::Hashed(hashed) => code.to_number() <= hashed.greatest_code(),
        }
    }

    /// Whether a look-up mostly waits for the memory.
    pub fn misses_cache(&self) -> bool {
        const CACHE_BYTES: usize = 8 << 20;
        matches!(&self.store, Store::Hashed(table) if table.bytes() > CACHE_BYTES)
    }

    #[inline(always)]
    fn probe(&self, key: &[u64]) -> Probe {
        match &self.store {
            Store::Direct(table) => {
                let slot = direct::slot(key[0]);
                Probe {
                    slot,
                    code: table.code_at(slot),
                }
            }
            Store::Hashed(table) => table.probe(key),
        }
    }

    #[inline(always)]
    pub fn get(&self, key: &[u64]) -> Option<C> {
        held(match &self.store {
            Store::Direct(table) => table.code_at(direct::slot(key[0])),
            Store::Hashed(table) => table.code_of(key),
        })
    }

    /// The slot and the code of a key, if it is there.
    #[inline(always)]
    pub fn find(&self, key: &[u64]) -> Option<(usize, C)> {
        let Probe { slot, code } = self.probe(key);
        Some((slot, held(code)?))
    }

    /// The slot of a key that is there.
    #[inline(always)]
    pub fn slot_of(&self, key: &[u64]) -> usize {
        match &self.store {
            Store::Direct(_) => direct::slot(key[0]),
            Store::Hashed(table) => table.slot_of(key),
        }
    }

    /// Starts to fetch the entries of keys that lie end to end.
    #[inline]
    pub fn prefetch(&self, keys: &[u64]) {
        let Store::Hashed(table) = &self.store else {
            return;
        };
        match words_for(self.key_bits) {
            1 => keys.iter().for_each(|&key| table.prefetch(&[key])),
            width => keys.chunks_exact(width).for_each(|key| table.prefetch(key)),
        }
    }

    /// Visits keys that lie end to end, each with its index, while those a little further on are
    /// fetched.
    #[inline(always)]
    pub fn fetching(&self, keys: &[u64], visit: impl FnMut(usize, &[u64])) {
        let width = words_for(self.key_bits);
        match &self.store {
            Store::Direct(table) => fetching(keys, 1, |_, key| table.prefetch(key[0]), visit),
            Store::Hashed(table) => fetching(keys, width, |_, key| table.prefetch(key), visit),
        }
    }

    /// Visits the slot of each key, or an empty one if it isn't there.
    #[inline(always)]
    pub fn each_slot(&self, keys: &[u64], mut visit: impl FnMut(usize)) {
        match &self.store {
            Store::Direct(_) => keys.iter().for_each(|&key| visit(direct::slot(key))),
            Store::Hashed(table) => self.fetching(keys, |_, key| visit(table.probe(key).slot)),
        }
    }

    /// Adds a key unless it is there. If this gives true, the caller must [`count`](Self::count) it.
    #[inline(always)]
    pub fn insert(&self, key: &[u64], code: C, writers: Writers) -> bool {
        match &self.store {
            Store::Direct(table) => table.insert(key[0], code.to_number(), writers),
            Store::Hashed(table) => table.insert(key, code.to_number(), writers),
        }
    }

    pub fn count(&mut self, added: usize) {
        self.len += added;
    }

    /// Gives the key this code, whatever it had.
    #[inline]
    pub fn set(&mut self, key: &[u64], code: C, budget: &Budget) -> Result<()> {
        if self.room() == 0 || !self.can_hold(code) {
            self.make_room_for(1, code, budget)?;
        }
        match self.find(key) {
            Some((slot, _)) => self.set_at(slot, code),
            None => self.len += usize::from(self.insert(key, code, Writers::One)),
        }
        Ok(())
    }

    pub fn slots(&self) -> usize {
        match &self.store {
            Store::Direct(table) => table.slots(),
            Store::Hashed(table) => table.slots,
        }
    }

    #[inline]
    pub fn code_at(&self, slot: usize) -> Option<C> {
        held(match &self.store {
            Store::Direct(table) => table.code_at(slot),
            Store::Hashed(table) => table.code_at(slot),
        })
    }

    /// Changes the code of a slot that holds a key.
    #[inline]
    pub fn set_at(&self, slot: usize, code: C) {
        debug_assert!(self.can_hold(code));
        match &self.store {
            Store::Direct(table) => table.set_at(slot, code.to_number()),
            Store::Hashed(table) => table.set_at(slot, code.to_number()),
        }
    }

    #[inline]
    pub fn key_at(&self, slot: usize, key: &mut [u64]) {
        match &self.store {
            Store::Direct(_) => key[0] = direct::key(slot),
            Store::Hashed(table) => table.key_at(slot, key),
        }
    }

    /// The slots that hold a key.
    pub fn held(&self) -> impl Iterator<Item = usize> {
        self.held_among(0..self.slots())
    }

    /// Those in a range that begins at a multiple of 64, and ends at one or at the last slot.
    pub fn held_among(&self, slots: Range<usize>) -> impl Iterator<Item = usize> {
        debug_assert!(slots.start.is_multiple_of(SCANNED));
        slots.step_by(SCANNED).flat_map(|from| self.held_from(from))
    }

    /// Those among [`SCANNED`] slots. Which they are is a toss-up, so they are found without a
    /// branch.
    #[inline]
    fn held_from(&self, from: usize) -> impl Iterator<Item = usize> + use<C> {
        let slots = from..self.slots().min(from + SCANNED);
        let add = |mask: u64, is_held: bool| mask << 1 | u64::from(is_held);
        let mut mask = match &self.store {
            Store::Direct(table) if !table.is_block_used(from) => 0,
            Store::Direct(table) => slots.rfold(0, |mask, slot| add(mask, table.is_held(slot))),
            Store::Hashed(table) => {
                slots.rfold(0, |mask, slot| add(mask, table.code_at(slot) != 0))
            }
        };
        std::iter::from_fn(move || {
            let next = (mask != 0).then(|| from + mask.trailing_zeros() as usize);
            mask &= mask.wrapping_sub(1);
            next
        })
    }

    /// The numbers of all the codes, among 0s. Scanning past those is quicker than leaving them out.
    pub fn numbers(&self) -> impl Iterator<Item = u64> {
        let is_used = |&from: &usize| !matches!(&self.store, Store::Direct(table) if !table.is_block_used(from));
        let blocks = (0..self.slots()).step_by(SCANNED).filter(is_used);
        let slots = blocks.flat_map(|from| from..self.slots().min(from + SCANNED));
        slots.map(|slot| self.code_at(slot).map_or(0, Code::to_number))
    }

    pub fn codes(&self) -> impl Iterator<Item = C> {
        self.held().filter_map(|slot| self.code_at(slot))
    }

    pub fn for_each(&self, mut visit: impl FnMut(&[u64], C) -> Result<()>) -> Result<()> {
        let mut key = vec![0; words_for(self.key_bits)];
        self.held()
            .try_for_each(|slot| self.visit_slot(slot, &mut key, &mut visit))
    }

    #[inline]
    fn visit_slot(
        &self,
        slot: usize,
        key: &mut [u64],
        visit: &mut impl FnMut(&[u64], C) -> Result<()>,
    ) -> Result<()> {
        self.key_at(slot, key);
        self.code_at(slot).map_or(Ok(()), |code| visit(key, code))
    }

    /// Visits every entry, and gives the memory back on the way.
    pub fn drain(
        mut self,
        budget: &Budget,
        mut visit: impl FnMut(&[u64], C) -> Result<()>,
    ) -> Result<()> {
        const BETWEEN_RELEASES: usize = 1 << 18;
        /// So many slots are done in well under a second, and it would be a pity to lose them.
        const FINISHED_ANYWAY: usize = 1 << 25;
        let mut key = vec![0; words_for(self.key_bits)];
        for from in (0..self.slots()).step_by(SCANNED) {
            for slot in self.held_from(from) {
                self.visit_slot(slot, &mut key, &mut visit)?;
            }
            if (from + SCANNED).is_multiple_of(BETWEEN_RELEASES) {
                if let Store::Hashed(table) = &mut self.store {
                    table.release_below(from);
                }
                if self.slots() - from > FINISHED_ANYWAY {
                    budget.check_unless_saving()?;
                }
            }
        }
        Ok(())
    }
}

impl Table<ValueCode> {
    /// Looks up children that lie end to end, in a game without points or `again`. Gives the value
    /// that their parent likes best among those that are there, and pushes the others.
    #[inline(never)]
    pub fn best_child(&self, keys: &[u64], missing: &mut Keys) -> Option<ValueCode> {
        let table = match &self.store {
            Store::Direct(table) => return held(table.least(keys, missing)),
            Store::Hashed(table) => table,
        };
        let mut least = u64::MAX;
        let mut look = |key: &[u64], number: u64| match number {
            0 => missing.push(key),
            _ => least = least.min(rank(number) - 1),
        };
        by_width(
            words_for(self.key_bits),
            #[inline(always)]
            |width| {
                for key in keys.chunks_exact(width) {
                    look(key, table.code_of(key));
                }
            },
        );
        // Ranks were kept one less, so that none found wraps round to the rank of nothing known.
        held(number_of_rank(least.wrapping_add(1)))
    }
}
