//! A map from positions to codes that picks its own storage, and grows.

use std::sync::atomic::AtomicU64;

use rustc_hash::FxHashSet;

use super::code::{code_of_rank, rank};
use super::direct::{self, Direct};
use super::hashed::Hashed;
use super::region::Region;
use crate::base::{Budget, Result, text};
use crate::game::words_for;

/// Threads may read and add through `&Table`, within the [`room`](Table::room) that was made.
pub struct Table {
    store: Store,
    key_bits: usize,
    code_bits: u32,
    /// May count twice what two threads added at once.
    len: usize,
}

enum Store {
    Direct(Direct),
    Hashed(Hashed),
}

const FIRST_SLOTS: usize = 256;
const ALWAYS_DIRECT: usize = 14;
/// A direct table's bytes, `2 << key_bits`, must fit in the address space with room to spare.
pub const MOST_DIRECT_BITS: usize = if usize::BITS >= 64 { 32 } else { 26 };

/// Linear probing slows down as a table fills. A large table is let fill further, to save memory.
fn capacity(slots: usize) -> usize {
    if slots < 1 << 24 {
        slots / 2
    } else {
        slots / 10 * 7
    }
}

impl Table {
    /// `code_bits` is a first guess: wider codes are made room for when they come.
    pub fn new(key_bits: usize, code_bits: u32, budget: &Budget) -> Result<Self> {
        let store = match key_bits <= ALWAYS_DIRECT && code_bits <= 16 {
            true => Store::Direct(Direct::new(key_bits, budget)?),
            false => Store::Hashed(Hashed::new(
                key_bits,
                code_bits,
                (FIRST_SLOTS / words_for(key_bits)).max(16),
                budget,
            )?),
        };
        Ok(Self {
            store,
            key_bits,
            code_bits,
            len: 0,
        })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_direct(&self) -> bool {
        matches!(self.store, Store::Direct(_))
    }

    /// How many more keys may be added.
    pub fn room(&self) -> usize {
        match &self.store {
            Store::Direct(_) => usize::MAX,
            Store::Hashed(hashed) => capacity(hashed.slots).saturating_sub(self.len),
        }
    }

    #[inline]
    pub fn can_hold(&self, code: u64) -> bool {
        match &self.store {
            Store::Direct(_) => code <= direct::GREATEST_CODE,
            Store::Hashed(hashed) => code <= hashed.greatest_code(),
        }
    }

    /// The key's code, or 0.
    #[inline]
    pub fn get(&self, key: &[u64]) -> u64 {
        self.locate(key).1
    }

    /// The slot of a key that is there.
    #[inline(always)]
    pub fn slot_of(&self, key: &[u64]) -> usize {
        if self.is_direct() {
            direct::slot(key[0])
        } else {
            self.locate(key).0
        }
    }

    /// Whether a look-up mostly waits for the memory.
    pub fn misses_cache(&self) -> bool {
        matches!(&self.store, Store::Hashed(table) if table.bytes() > 8 << 20)
    }

    /// The key's slot, which holds until the table next grows, and its code.
    #[inline(always)]
    pub fn locate(&self, key: &[u64]) -> (usize, u64) {
        match &self.store {
            Store::Direct(table) => (direct::slot(key[0]), table.code_at(direct::slot(key[0]))),
            Store::Hashed(table) => table.probe(key, table.home(key)),
        }
    }

    /// Starts to fetch the entries of keys that lie end to end.
    #[inline]
    pub fn prefetch(&self, keys: &[u64]) {
        match (&self.store, words_for(self.key_bits)) {
            (Store::Direct(_), _) => {}
            (Store::Hashed(table), 1) => keys
                .iter()
                .for_each(|&key| table.prefetch(table.home(&[key]))),
            (Store::Hashed(table), width) => keys
                .chunks_exact(width)
                .for_each(|key| table.prefetch(table.home(key))),
        }
    }

    /// Looks up keys that lie end to end. Adds those that are missing to `missing`, and gives
    /// the code of least rank among the others, or 0.
    #[inline(never)]
    pub fn least(&self, keys: &[u64], missing: &mut Vec<u64>) -> u64 {
        if let Store::Direct(table) = &self.store {
            let least = table.least(keys);
            if least != 0 {
                return least;
            }
        }
        let mut least = u64::MAX;
        let before = missing.len();
        let mut look = |key: &[u64], code: u64| match code {
            0 => key.iter().for_each(|&word| missing.push(word)),
            _ => least = least.min(rank(code)),
        };
        match (&self.store, words_for(self.key_bits)) {
            (Store::Direct(table), _) => keys
                .iter()
                .for_each(|&key| look(&[key], table.code_at(direct::slot(key)))),
            (Store::Hashed(table), 1) => table.get_words(keys, |key, code| look(&[key], code)),
            (Store::Hashed(table), width) => keys
                .chunks_exact(width)
                .for_each(|key| look(key, table.probe(key, table.home(key)).1)),
        }
        if missing.len() - before == keys.len() {
            0
        } else {
            code_of_rank(least)
        }
    }

    /// Adds a key that isn't there, or is there with this code. The caller must
    /// [`count`](Self::count) it if this gives true.
    #[inline(always)]
    pub fn insert(&self, key: &[u64], code: u64, shared: bool) -> bool {
        match &self.store {
            Store::Direct(table) => table.insert(key[0], code),
            Store::Hashed(table) => table.insert(key, code, shared),
        }
    }

    pub fn count(&mut self, added: usize) {
        self.len += added;
    }

    /// Gives the key this code, whatever it had.
    #[inline]
    pub fn set(&mut self, key: &[u64], code: u64, budget: &Budget) -> Result<()> {
        if self.room() == 0 || !self.can_hold(code) {
            self.make_room(1, code, budget)?;
        }
        match self.locate(key) {
            (_, 0) => self.len += usize::from(self.insert(key, code, false)),
            (slot, _) => self.set_at(slot, code),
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
    pub fn code_at(&self, slot: usize) -> u64 {
        match &self.store {
            Store::Direct(table) => table.code_at(slot),
            Store::Hashed(table) => table.code_at(slot),
        }
    }

    /// Changes the code of a slot that holds a key.
    #[inline]
    pub fn set_at(&self, slot: usize, code: u64) {
        match &self.store {
            Store::Direct(table) => table.set_at(slot, code),
            Store::Hashed(table) => table.set_at(slot, code),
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
        (0..self.slots())
            .step_by(64)
            .flat_map(|from| self.held_from(from))
    }

    /// Those among 64 slots. Which they are is a toss-up, so they are found without a branch.
    #[inline]
    fn held_from(&self, from: usize) -> impl Iterator<Item = usize> + use<> {
        let slots = from..self.slots().min(from + 64);
        let mut mask = match &self.store {
            Store::Direct(table) if !table.is_block_used(from) => 0,
            Store::Direct(table) => slots.rfold(0u64, |mask, slot| {
                mask << 1 | u64::from(table.is_held(slot))
            }),
            Store::Hashed(table) => slots.rfold(0u64, |mask, slot| {
                mask << 1 | u64::from(table.code_at(slot) != 0)
            }),
        };
        std::iter::from_fn(move || {
            let next = (mask != 0).then(|| from + mask.trailing_zeros() as usize);
            mask &= mask.wrapping_sub(1);
            next
        })
    }

    pub fn for_each(&self, mut visit: impl FnMut(&[u64], u64) -> Result<()>) -> Result<()> {
        let mut key = vec![0; words_for(self.key_bits)];
        self.held().try_for_each(|slot| {
            self.key_at(slot, &mut key);
            visit(&key, self.code_at(slot))
        })
    }

    /// Makes room for `more` keys, and for codes up to `code`. If this fails, the table is whole or empty.
    pub fn make_room(&mut self, more: usize, code: u64, budget: &Budget) -> Result<()> {
        let needed = self.len.saturating_add(more);
        if self.room() >= more && self.can_hold(code) {
            return Ok(());
        }
        if code == u64::MAX {
            return Err(text!("the score doesn't fit in 64 bits").into());
        }
        let held_bits = if self.is_direct() { 16 } else { self.code_bits };
        let mut code_bits = held_bits.max(64 - code.saturating_add(1).leading_zeros());
        if let Store::Hashed(table) = &self.store {
            // Codes may have used all the spare bits of their word.
            code_bits = code_bits.max(self.greatest_held(table).saturating_add(1).ilog2() + 1);
        }
        let entry_bytes = 8 * Hashed::stride(self.key_bits, code_bits);
        let least_slots = (needed / 2 + 2).saturating_mul(if needed < 1 << 24 { 4 } else { 3 });
        let (old_slots, freed) = match &self.store {
            Store::Hashed(table) if Region::<AtomicU64>::CAN_RELEASE => {
                (table.slots, table.bytes())
            }
            Store::Hashed(table) => (table.slots, 0),
            Store::Direct(_) => (0, 0),
        };
        let growth = if old_slots * entry_bytes < 4 << 20 {
            old_slots * 3
        } else if old_slots < 1 << 24 {
            old_slots / 5 * 3
        } else {
            old_slots / 4 * 3
        };
        let mut slots = least_slots.max(if self.room() >= more {
            old_slots
        } else {
            old_slots + growth
        });
        let store = match self
            .suits_direct(code_bits, slots.saturating_mul(entry_bytes))
            .then(|| Direct::new(self.key_bits, budget))
        {
            Some(Ok(direct)) => Store::Direct(direct),
            _ => {
                let extra = |slots: usize| slots.saturating_mul(entry_bytes).saturating_sub(freed);
                if budget.reserve(extra(slots)).is_err() {
                    slots = least_slots
                        .max(old_slots + old_slots / 8)
                        .max((freed + budget.room() as usize / 8 * 7) / entry_bytes);
                    budget.reserve(extra(slots))?;
                }
                Store::Hashed(Hashed::new(self.key_bits, code_bits, slots, budget)?)
            }
        };
        let old = std::mem::replace(
            self,
            Self {
                store,
                key_bits: self.key_bits,
                code_bits,
                len: 0,
            },
        );
        old.drain(budget, |key, code| {
            self.len += usize::from(self.insert(key, code, false));
            Ok(())
        })
        .or_else(|error| self.clear(budget).and(Err(error)))
    }

    /// For a table that was stopped while it took in another. It would hold the keys of only some hashes,
    /// which crowd together, and values without those that they follow from.
    pub fn clear(&mut self, budget: &Budget) -> Result<()> {
        Self::new(self.key_bits, self.code_bits, budget).map(|empty| *self = empty)
    }

    /// Only asked where it could change the storage, since it reads the whole table.
    fn greatest_held(&self, table: &Hashed) -> u64 {
        let could_be_direct = self.key_bits <= MOST_DIRECT_BITS && self.code_bits <= 16;
        if could_be_direct {
            (0..table.slots)
                .map(|slot| table.code_at(slot))
                .max()
                .unwrap_or(0)
        } else {
            0
        }
    }

    /// Whether the keys lie close enough together for a direct table to cost little more.
    fn suits_direct(&self, code_bits: u32, hashed_bytes: usize) -> bool {
        const PAGE: usize = if cfg!(all(target_os = "macos", target_arch = "aarch64")) {
            16384
        } else {
            4096
        };
        if code_bits > 16
            || self.key_bits > MOST_DIRECT_BITS
            || 2 << self.key_bits > hashed_bytes.saturating_mul(512)
        {
            return false;
        }
        let mut pages = FxHashSet::default();
        _ = self.for_each(|key, _| Ok(_ = pages.insert(direct::slot(key[0]) * 2 / PAGE)));
        2 << self.key_bits <= hashed_bytes
            || (self.len > 0 && pages.len() * PAGE <= hashed_bytes * 2)
    }

    /// Visits every entry, and gives the memory back on the way.
    pub fn drain(
        mut self,
        budget: &Budget,
        mut visit: impl FnMut(&[u64], u64) -> Result<()>,
    ) -> Result<()> {
        const STRIDE: usize = 1 << 18;
        /// So many slots are done in well under a second, and it would be a pity to lose them.
        const FINISHED_ANYWAY: usize = 1 << 25;
        let mut key = vec![0; words_for(self.key_bits)];
        for from in (0..self.slots()).step_by(64) {
            for slot in self.held_from(from) {
                self.key_at(slot, &mut key);
                visit(&key, self.code_at(slot))?;
            }
            if from % STRIDE == STRIDE - 64 {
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
