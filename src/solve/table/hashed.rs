//! Exact keys with linear probing. A code shares a word with the end of its key where it fits.

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::base::{Budget, Result};
use crate::game::words_for;
use crate::solve::region::{Region, hash, prefetch, spread};

/// An entry is the key's leading words, then a tag: the code above the rest of the key, its tail.
/// An empty entry's tag is 0. Entries are never removed, and some are always empty.
pub struct Hashed {
    words: Region<AtomicU64>,
    pub slots: usize,
    /// The words in an entry.
    stride: usize,
    tail_bits: u32,
}

/// Who may be adding to a table.
#[derive(Clone, Copy, PartialEq)]
pub enum Writers {
    One,
    Several,
}

/// Where a key is, with its code; or else the empty slot where it belongs, with 0.
pub struct Probe {
    pub slot: usize,
    pub code: u64,
}

/// The tag of an entry whose leading words are being written.
const BUSY: u64 = u64::MAX;

/// Probing starts at a multiple of this, so the first few slots are in one line of the cache.
const BUCKET: usize = 4;

impl Hashed {
    pub fn stride(key_bits: usize, code_bits: u32) -> usize {
        let key_words = words_for(key_bits);
        key_words + usize::from(key_bits + code_bits as usize > 64 * key_words)
    }

    pub fn new(key_bits: usize, code_bits: u32, slots: usize, budget: &Budget) -> Result<Self> {
        let stride = Self::stride(key_bits, code_bits);
        let slots = slots
            .checked_next_multiple_of(BUCKET)
            .ok_or_else(|| budget.out_of_memory())?;
        Ok(Self {
            words: Region::full(slots.saturating_mul(stride), budget)?,
            slots,
            stride,
            tail_bits: key_bits.saturating_sub(64 * (stride - 1)) as u32,
        })
    }

    pub fn bytes(&self) -> usize {
        self.words.len() * size_of::<u64>()
    }

    /// One more could make a tag that is [`BUSY`].
    pub fn greatest_code(&self) -> u64 {
        (BUSY >> self.tail_bits) - 1
    }

    #[inline]
    fn tail(&self, tag: u64) -> u64 {
        tag & !(u64::MAX << self.tail_bits)
    }

    /// A key that fills its words has an empty tail.
    #[inline]
    fn tail_of_key(&self, key: &[u64]) -> u64 {
        key.get(self.stride - 1).copied().unwrap_or(0)
    }

    #[inline]
    fn home(&self, key: &[u64]) -> usize {
        spread(hash(key), self.slots / BUCKET) * BUCKET
    }

    #[inline]
    pub fn prefetch(&self, key: &[u64]) {
        prefetch(&self.words, self.home(key) * self.stride);
    }

    #[inline(always)]
    pub fn probe(&self, key: &[u64]) -> Probe {
        self.probe_from(key, self.home(key))
    }

    #[inline(always)]
    fn probe_from(&self, key: &[u64], mut slot: usize) -> Probe {
        let words = &*self.words;
        if self.stride == 1
            && let &[key] = key
        {
            loop {
                let tag = words[slot].load(Relaxed);
                if tag == 0 || self.tail(tag) == key {
                    return Probe {
                        slot,
                        code: tag >> self.tail_bits,
                    };
                }
                slot = if slot + 1 == words.len() { 0 } else { slot + 1 };
            }
        }
        let leading = self.stride - 1;
        let tail = self.tail_of_key(key);
        loop {
            let entry = &words[slot * self.stride..][..self.stride];
            let starts_alike = || {
                entry[..leading]
                    .iter()
                    .zip(key)
                    .all(|(held, word)| held.load(Relaxed) == *word)
            };
            match entry[leading].load(Acquire) {
                0 => return Probe { slot, code: 0 },
                BUSY => std::hint::spin_loop(),
                tag if self.tail(tag) == tail && starts_alike() => {
                    return Probe {
                        slot,
                        code: tag >> self.tail_bits,
                    };
                }
                _ => slot = if slot + 1 == self.slots { 0 } else { slot + 1 },
            }
        }
    }

    /// Visits each key of one word with its code, or 0. Most keys are in their first bucket, and
    /// which slot of it is a toss-up, so a bucket is searched without a branch.
    #[inline(always)]
    pub fn get_words(&self, keys: &[u64], mut visit: impl FnMut(u64, u64)) {
        if self.stride != 1 {
            for &key in keys {
                visit(key, self.probe(&[key]).code);
            }
            return;
        }
        let (buckets, _) = self.words.as_chunks::<BUCKET>();
        let tail_bits = self.tail_bits;
        let tail_mask = self.tail(u64::MAX);
        for &key in keys {
            let mut bucket = spread(hash(&[key]), buckets.len());
            let tag = loop {
                let tags = buckets[bucket].each_ref().map(|tag| tag.load(Relaxed));
                // From the last, so that the key 0 isn't matched by an empty slot after it.
                let found = tags.iter().rfold(0, |found, &tag| {
                    select_unpredictable(tag & tail_mask == key, tag, found)
                });
                let is_full = tags[BUCKET - 1] != 0;
                if (found != 0) | !is_full {
                    break found;
                }
                bucket = if bucket + 1 == buckets.len() {
                    0
                } else {
                    bucket + 1
                };
            };
            visit(key, tag >> tail_bits);
        }
    }

    /// Adds the key unless it is there, and says whether it did.
    #[inline]
    pub fn insert(&self, key: &[u64], code: u64, writers: Writers) -> bool {
        debug_assert!((1..=self.greatest_code()).contains(&code));
        let leading = self.stride - 1;
        let tag = code << self.tail_bits | self.tail_of_key(key);
        let mut slot = self.home(key);
        if leading == 0 && writers == Writers::One && self.add_to_bucket(slot, tag) {
            return true;
        }
        loop {
            let probe = self.probe_from(key, slot);
            if probe.code != 0 {
                return false;
            }
            slot = probe.slot;
            let entry = &self.words[slot * self.stride..][..self.stride];
            let claim = if leading == 0 { tag } else { BUSY };
            let is_ours = writers == Writers::One
                || entry[leading]
                    .compare_exchange(0, claim, Acquire, Relaxed)
                    .is_ok();
            if is_ours {
                for (held, word) in entry[..leading].iter().zip(key) {
                    held.store(*word, Relaxed);
                }
                entry[leading].store(tag, Release);
                return true;
            }
        }
    }

    /// The quick way to add a new entry of one word, if its first bucket has room.
    #[inline(always)]
    fn add_to_bucket(&self, home: usize, tag: u64) -> bool {
        let bucket = &self.words[home..home + BUCKET];
        let tags: [u64; BUCKET] = std::array::from_fn(|slot| bucket[slot].load(Relaxed));
        let is_there = tags.iter().fold(false, |is_there, &held| {
            is_there | (self.tail(held ^ tag) == 0) & (held != 0)
        });
        let filled = tags.iter().filter(|&&held| held != 0).count();
        if is_there || filled == BUCKET {
            return false;
        }
        bucket[filled].store(tag, Relaxed);
        true
    }

    #[inline]
    fn tag(&self, slot: usize) -> &AtomicU64 {
        &self.words[(slot + 1) * self.stride - 1]
    }

    #[inline]
    pub fn code_at(&self, slot: usize) -> u64 {
        self.tag(slot).load(Relaxed) >> self.tail_bits
    }

    #[inline]
    pub fn set_at(&self, slot: usize, code: u64) {
        let tail = self.tail(self.tag(slot).load(Relaxed));
        self.tag(slot).store(code << self.tail_bits | tail, Relaxed);
    }

    #[inline]
    pub fn key_at(&self, slot: usize, key: &mut [u64]) {
        let entry = &self.words[slot * self.stride..][..self.stride];
        for (word, held) in key.iter_mut().zip(entry) {
            *word = held.load(Relaxed);
        }
        if let Some(last) = key.get_mut(self.stride - 1) {
            *last = self.tail(*last);
        }
    }

    pub fn release_below(&mut self, slot: usize) {
        self.words.release_below(slot * self.stride);
    }
}
