//! A few numbers for each position, for the search along chains. A record lies beside its key, so
//! that reading it waits for the memory once.

use bytemuck::{cast_slice, cast_slice_mut};
use rustc_hash::FxHashSet;

use super::region::{Region, hash, prefetch, spread};
use super::search::Search;
use super::table::MOST_DIRECT_BITS;
use crate::base::{PAGES_ARE_LAZY, Result};

const FIRST_SLOTS: usize = 1 << 12;
const NUMBERS_IN_A_WORD: usize = 4;

/// No record starts with 0, which marks an empty slot.
pub struct Records {
    length: usize,
    store: Store,
}

enum Store {
    Hashed(Hashed),
    /// By their keys.
    Direct(Region<u16>),
}

/// With linear probing. A slot is a key and then a record, and some are always empty.
struct Hashed {
    words: Region<u64>,
    /// The words in a slot.
    stride: usize,
    slots: usize,
    len: usize,
}

impl Hashed {
    fn new(stride: usize, slots: usize, search: Search) -> Result<Self> {
        let words = slots.saturating_mul(stride);
        search
            .budget
            .reserve(words.saturating_mul(size_of::<u64>()))?;
        Ok(Self {
            words: Region::full(words, search.budget)?,
            stride,
            slots,
            len: 0,
        })
    }

    /// The word at which the key's slot starts, or the empty one where it belongs.
    #[inline(always)]
    fn probe(&self, key: &[u64]) -> usize {
        let mut at = spread(hash(key), self.slots) * self.stride;
        loop {
            let slot = &self.words[at..][..=key.len()];
            if slot[key.len()] == 0 || slot.iter().zip(key).all(|(held, word)| held == word) {
                return at;
            }
            at = if at + self.stride == self.words.len() {
                0
            } else {
                at + self.stride
            };
        }
    }

    #[inline(always)]
    fn add(&mut self, key: &[u64], record: &[u16]) {
        let at = self.probe(key);
        let (own, rest) = self.words[at..][..self.stride].split_at_mut(key.len());
        own.copy_from_slice(key);
        cast_slice_mut(rest)[..record.len()].copy_from_slice(record);
        self.len += 1;
    }

    /// Each key of some words, with its record and some zeros.
    fn entries(&self, width: usize) -> impl Iterator<Item = (&[u64], &[u16])> {
        let held = self
            .words
            .chunks_exact(self.stride)
            .filter(move |slot| slot[width] != 0);
        held.map(move |slot| (&slot[..width], cast_slice(&slot[width..])))
    }
}

impl Records {
    pub fn new(length: usize, search: Search) -> Result<Self> {
        let stride = search.width() + length.div_ceil(NUMBERS_IN_A_WORD);
        Ok(Self {
            length,
            store: Store::Hashed(Hashed::new(stride, FIRST_SLOTS, search)?),
        })
    }

    #[inline(always)]
    pub fn get(&self, key: &[u64]) -> Option<&[u16]> {
        let record = match &self.store {
            Store::Hashed(table) => cast_slice(&table.words[table.probe(key) + key.len()..]),
            Store::Direct(numbers) => &numbers[key[0] as usize * self.length..],
        };
        (record[0] != 0).then_some(&record[..self.length])
    }

    /// Starts to fetch a record.
    #[inline(always)]
    pub fn prefetch(&self, key: &[u64]) {
        match &self.store {
            Store::Hashed(table) => {
                let at = spread(hash(key), table.slots) * table.stride;
                prefetch(&table.words, at);
                prefetch(&table.words, at + 2 * table.stride - 1);
            }
            Store::Direct(numbers) => prefetch(numbers, key[0] as usize * self.length),
        }
    }

    /// The key must have no record yet.
    #[inline(always)]
    pub fn add(&mut self, key: &[u64], record: &[u16], search: Search) -> Result<()> {
        if let Store::Hashed(table) = &self.store
            && table.len >= table.slots / 3 * 2
        {
            self.store = larger(table, self.length, search)?;
        }
        match &mut self.store {
            Store::Direct(numbers) => {
                numbers[key[0] as usize * self.length..][..self.length].copy_from_slice(record)
            }
            Store::Hashed(table) => {
                table.add(key, record);
            }
        }
        Ok(())
    }
}

/// A direct store if the keys lie close enough together for that to cost little more.
#[cold]
fn larger(old: &Hashed, length: usize, search: Search) -> Result<Store> {
    const NUMBERS_IN_A_PAGE: usize = 2048;
    /// Fewer keys say nothing of those to come.
    const LEAST_KEYS: usize = 1 << 14;
    const MOST_GROWTH: usize = 6;
    let (width, bits) = (search.width(), search.machine.bits());
    if PAGES_ARE_LAZY && bits <= MOST_DIRECT_BITS && old.len >= LEAST_KEYS {
        let page = |(key, _): (&[u64], _)| key[0] as usize * length / NUMBERS_IN_A_PAGE;
        let needed =
            old.entries(width).map(page).collect::<FxHashSet<_>>().len() * NUMBERS_IN_A_PAGE;
        if needed <= MOST_GROWTH * old.words.len() * NUMBERS_IN_A_WORD
            && search.budget.reserve(needed * size_of::<u16>()).is_ok()
            && let Ok(mut direct) = Region::sparse(length.saturating_mul(1 << bits), search.budget)
        {
            for (key, record) in old.entries(width) {
                search.budget.check()?;
                direct[key[0] as usize * length..][..length].copy_from_slice(&record[..length]);
            }
            return Ok(Store::Direct(direct));
        }
    }
    let mut new = Hashed::new(old.stride, old.slots.saturating_mul(2), search)?;
    for (key, record) in old.entries(width) {
        search.budget.check()?;
        new.add(key, record);
    }
    Ok(Store::Hashed(new))
}
