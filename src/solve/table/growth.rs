//! How a table picks its storage, and moves to a larger one.

use std::marker::PhantomData;
use std::sync::atomic::AtomicU64;

use rustc_hash::FxHashSet;

use super::code::Code;
use super::direct::{self, Direct};
use super::hashed::{Hashed, Writers};
use super::{Store, Table};
use crate::base::{Budget, Result, text};
use crate::game::words_for;
use crate::solve::region::Region;

/// A direct table is mostly address space, of which a 32-bit machine has little.
pub const MOST_DIRECT_BITS: usize = if usize::BITS >= 64 { 32 } else { 26 };
/// Keys this short take less room directly than the smallest hashed table is worth.
const ALWAYS_DIRECT_BITS: usize = 14;
const FIRST_WORDS: usize = 256;
const FEWEST_SLOTS: usize = 16;
/// From so many slots on, memory matters more than the length of a probe.
const LARGE: usize = 1 << 24;

/// The keys that a hashed table may hold. Linear probing slows down as a table fills.
fn capacity(slots: usize) -> usize {
    if slots < LARGE {
        slots / 2
    } else {
        slots / 10 * 7
    }
}

fn slots_to_hold(keys: usize) -> usize {
    (keys / 2 + 2).saturating_mul(if keys < LARGE { 4 } else { 3 })
}

/// Each growth copies the table, so a small one, whose memory doesn't matter, grows fourfold.
fn grown(slots: usize, entry_bytes: usize) -> usize {
    const SMALL_BYTES: usize = 4 << 20;
    slots.saturating_add(if slots.saturating_mul(entry_bytes) < SMALL_BYTES {
        slots * 3
    } else if slots < LARGE {
        slots / 5 * 3
    } else {
        slots / 4 * 3
    })
}

impl<C: Code> Table<C> {
    pub fn new(key_bits: usize, budget: &Budget) -> Result<Self> {
        Self::empty(key_bits, C::FIRST_BITS, budget)
    }

    fn empty(key_bits: usize, code_bits: u32, budget: &Budget) -> Result<Self> {
        let store = if key_bits <= ALWAYS_DIRECT_BITS && code_bits <= direct::CODE_BITS {
            Store::Direct(Direct::new(key_bits, budget)?)
        } else {
            let slots = (FIRST_WORDS / words_for(key_bits)).max(FEWEST_SLOTS);
            Store::Hashed(Hashed::new(key_bits, code_bits, slots, budget)?)
        };
        Ok(Self::with_store(store, key_bits, code_bits))
    }

    fn with_store(store: Store, key_bits: usize, code_bits: u32) -> Self {
        Self {
            store,
            key_bits,
            code_bits,
            len: 0,
            codes: PhantomData,
        }
    }

    /// How many more keys may be added.
    #[inline]
    pub fn room(&self) -> usize {
        match &self.store {
            Store::Direct(_) => usize::MAX,
            Store::Hashed(hashed) => capacity(hashed.slots).saturating_sub(self.len),
        }
    }

    /// Makes room for `more` keys. If this fails, the table is whole or empty.
    pub fn make_room(&mut self, more: usize, budget: &Budget) -> Result<()> {
        self.make_room_for(more, C::from_number(1), budget)
    }

    /// The same, and for codes up to this one.
    pub fn make_room_for(&mut self, more: usize, code: C, budget: &Budget) -> Result<()> {
        if self.room() >= more && self.can_hold(code) {
            return Ok(());
        }
        if code.to_number() == u64::MAX {
            return Err(text!("the score doesn't fit in 64 bits").into());
        }
        let code_bits = self
            .bits_in_use()
            .max(Hashed::bits_to_hold(code.to_number()));
        let store = self.larger_store(more, code_bits, budget)?;
        let old = std::mem::replace(self, Self::with_store(store, self.key_bits, code_bits));
        let moved = old.drain(budget, |key, code| {
            self.len += usize::from(self.insert(key, code, Writers::One));
            Ok(())
        });
        if moved.is_err() {
            self.clear(budget)?;
        }
        moved
    }

    /// For a table that was stopped while it took in another. It would hold the keys of only some
    /// hashes, which crowd together, and values without those that they follow from.
    pub fn clear(&mut self, budget: &Budget) -> Result<()> {
        *self = Self::empty(self.key_bits, self.code_bits, budget)?;
        Ok(())
    }

    /// The bits that the next store must have for the codes in this one.
    fn bits_in_use(&self) -> u32 {
        let could_be_direct =
            self.key_bits <= MOST_DIRECT_BITS && self.code_bits <= direct::CODE_BITS;
        match &self.store {
            Store::Direct(_) => direct::CODE_BITS,
            // Codes may have used all the spare bits of their word, and a direct table has fewer.
            Store::Hashed(table) if could_be_direct => {
                let greatest = (0..table.slots).map(|slot| table.code_at(slot)).max();
                self.code_bits.max(greatest.map_or(0, Hashed::bits_to_hold))
            }
            Store::Hashed(_) => self.code_bits,
        }
    }

    fn larger_store(&self, more: usize, code_bits: u32, budget: &Budget) -> Result<Store> {
        let entry_bytes = size_of::<u64>() * Hashed::stride(self.key_bits, code_bits);
        let least_slots = slots_to_hold(self.len.saturating_add(more));
        let old_slots = if self.is_direct() { 0 } else { self.slots() };
        let is_full = self.room() < more;
        let mut slots = least_slots.max(if is_full {
            grown(old_slots, entry_bytes)
        } else {
            old_slots
        });
        if self.suits_direct(code_bits, slots.saturating_mul(entry_bytes))
            && let Ok(direct) = Direct::new(self.key_bits, budget)
        {
            return Ok(Store::Direct(direct));
        }

        // The old table is given back while it is copied, where the system allows that.
        let freed = match &self.store {
            Store::Hashed(table) if Region::<AtomicU64>::CAN_RELEASE => table.bytes(),
            _ => 0,
        };
        let extra_bytes = |slots: usize| slots.saturating_mul(entry_bytes).saturating_sub(freed);
        if budget.reserve(extra_bytes(slots)).is_err() {
            // Take most of what is left, if that is enough to be worth the copy.
            let room = usize::try_from(budget.room()).unwrap_or(usize::MAX);
            let affordable = freed.saturating_add(room / 8 * 7) / entry_bytes;
            slots = least_slots.max(old_slots + old_slots / 8).max(affordable);
            budget.reserve(extra_bytes(slots))?;
        }
        Hashed::new(self.key_bits, code_bits, slots, budget).map(Store::Hashed)
    }

    /// Whether the keys lie close enough together for a direct table to cost little more.
    fn suits_direct(&self, code_bits: u32, hashed_bytes: usize) -> bool {
        const IS_APPLE_SILICON: bool = cfg!(all(target_os = "macos", target_arch = "aarch64"));
        const PAGE_BYTES: usize = if IS_APPLE_SILICON { 16384 } else { 4096 };
        /// Among so few keys, their nearness says nothing of those to come.
        const SPARSEST: usize = 512;
        /// Without an operating system, even a page that is never written takes memory.
        const PAYS_BY_PAGE: bool = !cfg!(target_family = "wasm");
        if code_bits > direct::CODE_BITS || self.key_bits > MOST_DIRECT_BITS {
            return false;
        }
        let direct_bytes = direct::CELL_BYTES << self.key_bits;
        if direct_bytes <= hashed_bytes {
            return true;
        }
        if !PAYS_BY_PAGE || self.len == 0 || direct_bytes > hashed_bytes.saturating_mul(SPARSEST) {
            return false;
        }
        let mut pages = FxHashSet::default();
        let mut key = [0];
        for slot in self.held() {
            self.key_at(slot, &mut key);
            pages.insert(direct::slot(key[0]) * direct::CELL_BYTES / PAGE_BYTES);
        }
        pages.len() * PAGE_BYTES <= 2 * hashed_bytes
    }
}
