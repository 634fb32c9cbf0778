//! Exact keys with linear probing. A code shares a word with the end of its key where it fits.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::region::{Region, hash, prefetch, spread};
use crate::base::{Budget, Result};
use crate::game::words_for;

pub struct Hashed {
    /// Each entry is the key's leading words, then a tag: the code above the rest of the key.
    words: Region<AtomicU64>,
    pub slots: usize,
    stride: usize,
    /// The bits of the key that are in the tag.
    tail_bits: u32,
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
        let (stride, slots) = (
            Self::stride(key_bits, code_bits),
            slots.next_multiple_of(BUCKET),
        );
        let tail_bits = key_bits.saturating_sub(64 * (stride - 1)) as u32;
        Ok(Self {
            words: Region::full(slots.saturating_mul(stride), budget)?,
            slots,
            stride,
            tail_bits,
        })
    }

    pub fn bytes(&self) -> usize {
        self.words.len() * 8
    }

    pub fn greatest_code(&self) -> u64 {
        (BUSY >> self.tail_bits) - 1
    }

    #[inline]
    fn tail(&self, tag: u64) -> u64 {
        tag & !(u64::MAX << self.tail_bits)
    }

    #[inline]
    pub fn home(&self, key: &[u64]) -> usize {
        spread(hash(key), self.slots / BUCKET) * BUCKET
    }

    #[inline]
    pub fn prefetch(&self, slot: usize) {
        prefetch(&self.words, slot * self.stride);
    }

    /// The slot that holds the key, with its code; or else the free slot where it belongs, with 0.
    #[inline(always)]
    pub fn probe(&self, key: &[u64], mut slot: usize) -> (usize, u64) {
        let words = &*self.words;
        if let (1, &[key]) = (self.stride, key) {
            loop {
                let tag = words[slot].load(Relaxed);
                if tag == 0 || self.tail(tag) == key {
                    return (slot, tag >> self.tail_bits);
                }
                slot = if slot + 1 == words.len() { 0 } else { slot + 1 };
            }
        }
        let lead = self.stride - 1;
        let tail = key.get(lead).copied().unwrap_or(0);
        loop {
            let entry = &words[slot * self.stride..][..self.stride];
            match entry[lead].load(Acquire) {
                0 => return (slot, 0),
                BUSY => std::hint::spin_loop(),
                tag if self.tail(tag) == tail
                    && entry[..lead]
                        .iter()
                        .zip(key)
                        .all(|(held, word)| held.load(Relaxed) == *word) =>
                {
                    return (slot, tag >> self.tail_bits);
                }
                _ => slot = if slot + 1 == self.slots { 0 } else { slot + 1 },
            }
        }
    }

    /// Gives the code of each key of one word, or 0. Most keys are in their first bucket, and which slot
    /// of it is a toss-up, so a bucket is searched without a branch.
    #[inline(always)]
    pub fn get_words(&self, keys: &[u64], mut visit: impl FnMut(u64, u64)) {
        if self.stride != 1 {
            return keys
                .iter()
                .for_each(|&key| visit(key, self.probe(&[key], self.home(&[key])).1));
        }
        let (buckets, shift, mask) = (
            self.words.as_chunks::<BUCKET>().0,
            self.tail_bits,
            self.tail(u64::MAX),
        );
        for &key in keys {
            let mut at = spread(hash(&[key]), buckets.len());
            let found = loop {
                let tags = buckets[at].each_ref().map(|tag| tag.load(Relaxed));
                let found = tags.iter().rfold(0, |found, &tag| {
                    std::hint::select_unpredictable(tag & mask == key, tag, found)
                });
                if (found != 0) | (tags[BUCKET - 1] == 0) {
                    break found;
                }
                at = if at + 1 == buckets.len() { 0 } else { at + 1 };
            };
            visit(key, found >> shift);
        }
    }

    /// Adds the key unless it is there, and says whether it did. `shared` must be set if other
    /// threads are writing too.
    #[inline]
    pub fn insert(&self, key: &[u64], code: u64, shared: bool) -> bool {
        let lead = self.stride - 1;
        let tag = code << self.tail_bits | key.get(lead).copied().unwrap_or(0);
        let mut slot = self.home(key);
        if let (0, false, Some(bucket)) = (lead, shared, self.words.get(slot..slot + BUCKET)) {
            let tags: [u64; BUCKET] = std::array::from_fn(|slot| bucket[slot].load(Relaxed));
            let is_there = tags.iter().fold(false, |is_there, &held| {
                is_there | (self.tail(held ^ tag) == 0) & (held != 0)
            });
            if let (false, Some(free)) = (
                is_there,
                bucket.get(tags.iter().filter(|&&held| held != 0).count()),
            ) {
                free.store(tag, Relaxed);
                return true;
            }
        }
        loop {
            let found;
            (slot, found) = self.probe(key, slot);
            if found != 0 {
                return false;
            }
            let entry = &self.words[slot * self.stride..][..self.stride];
            if !shared
                || entry[lead]
                    .compare_exchange(0, if lead == 0 { tag } else { BUSY }, Acquire, Relaxed)
                    .is_ok()
            {
                entry[..lead]
                    .iter()
                    .zip(key)
                    .for_each(|(held, word)| held.store(*word, Relaxed));
                entry[lead].store(tag, Release);
                return true;
            }
        }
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
        self.tag(slot).store(
            code << self.tail_bits | self.tail(self.tag(slot).load(Relaxed)),
            Relaxed,
        );
    }

    #[inline]
    pub fn key_at(&self, slot: usize, key: &mut [u64]) {
        let entry = &self.words[slot * self.stride..][..self.stride];
        key.iter_mut()
            .zip(entry)
            .for_each(|(word, held)| *word = held.load(Relaxed));
        if let Some(last) = key.get_mut(self.stride - 1) {
            *last = self.tail(*last);
        }
    }

    pub fn release_below(&mut self, slot: usize) {
        self.words.release_below(slot * self.stride);
    }
}
