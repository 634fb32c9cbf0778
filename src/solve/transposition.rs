//! The transposition table of the alpha-beta search: bounds on worths, under exact keys.
//!
//! It grows while there is memory. After that it forgets what was cheapest to find, which costs
//! time and never exactness.

use super::region::{Region, hash, prefetch, spread};
use super::window::Window;
use crate::base::{Budget, Result};
use crate::game::words_for;

/// A key's hash picks a bucket of [`WAYS`] entries. An entry is the key, with a note in the top
/// bits of its last word; in a scoring game two words of bounds follow.
///
/// A note is the effort, above two bits for each bound of a game without points. The effort is the
/// number of bits in the count of nodes that the entry took, and 0 in an empty one.
pub struct TranspositionTable {
    words: Region<u64>,
    buckets: usize,
    /// The words that hold the key and the note.
    noted_words: usize,
    /// The words in an entry.
    stride: usize,
    key_bits: usize,
    scoring: bool,
    len: usize,
    most_buckets: usize,
}

const WAYS: usize = 4;
const BOUND_BITS: u32 = 2;
const EFFORT_BITS: u32 = 6;
const NOTE_BITS: u32 = EFFORT_BITS + 2 * BOUND_BITS;
const NOTE_SHIFT: u32 = u64::BITS - NOTE_BITS;
const KEY_MASK: u64 = u64::MAX >> NOTE_BITS;
const FIRST_BUCKETS: usize = 256;
/// Up to so many buckets the table grows fourfold, and then twofold.
const SMALL_BUCKETS: usize = 1 << 18;

impl TranspositionTable {
    /// `most_entries` caps the table below what the memory allows.
    pub fn new(
        key_bits: usize,
        scoring: bool,
        most_entries: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let most_buckets = (most_entries / WAYS).max(1);
        let buckets = most_buckets.min(FIRST_BUCKETS / words_for(key_bits) + 1);
        let noted_words = words_for(key_bits + NOTE_BITS as usize);
        let stride = noted_words + if scoring { 2 } else { 0 };
        Ok(Self {
            words: Region::full(buckets * WAYS * stride, budget)?,
            buckets,
            noted_words,
            stride,
            key_bits,
            scoring,
            len: 0,
            most_buckets,
        })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The word at which the key's bucket starts.
    #[inline]
    fn home(&self, key: &[u64]) -> usize {
        spread(hash(key), self.buckets) * WAYS * self.stride
    }

    #[inline]
    pub fn prefetch(&self, key: &[u64]) {
        let home = self.home(key);
        prefetch(&self.words, home);
        prefetch(&self.words, home + WAYS * self.stride - 1);
    }

    /// The word at which the key's entry starts.
    #[inline]
    fn find(&self, key: &[u64], home: usize) -> Option<usize> {
        let last = self.noted_words - 1;
        let bucket = &self.words[home..][..WAYS * self.stride];
        let tail = key.get(last).copied().unwrap_or(0);
        let holds_key = |&at: &usize| {
            let noted = bucket[at + last];
            let is_used = noted > KEY_MASK;
            noted & KEY_MASK == tail
                && is_used
                && bucket[at..at + last].iter().zip(key).all(|(a, b)| a == b)
        };
        let at = (0..WAYS).map(|way| way * self.stride).find(holds_key)?;
        Some(home + at)
    }

    #[inline]
    fn note_at(&self, at: usize) -> u64 {
        self.words[at + self.noted_words - 1] >> NOTE_SHIFT
    }

    #[inline]
    fn effort_at(&self, at: usize) -> u64 {
        self.note_at(at) >> (2 * BOUND_BITS)
    }

    #[inline]
    fn window_at(&self, at: usize) -> Window {
        if self.scoring {
            let bounds = at + self.noted_words;
            return Window::from_words([self.words[bounds] as i64, self.words[bounds + 1] as i64]);
        }
        let bound = |bits: u64| i128::from(bits & ((1 << BOUND_BITS) - 1)) - 1;
        let note = self.note_at(at);
        Window {
            low: bound(note),
            high: bound(note >> BOUND_BITS),
        }
    }

    fn key_at(&self, at: usize, key: &mut [u64]) {
        key.copy_from_slice(&self.words[at..][..key.len()]);
        if let Some(noted) = key.get_mut(self.noted_words - 1) {
            *noted &= KEY_MASK;
        }
    }

    #[inline]
    pub fn get(&self, key: &[u64]) -> Option<Window> {
        self.find(key, self.home(key)).map(|at| self.window_at(at))
    }

    /// Narrows what is known of a position. `nodes` is how many it took to find out.
    #[inline]
    pub fn narrow(&mut self, key: &[u64], window: Window, nodes: u64, budget: &Budget) {
        if self.must_grow_for(0) {
            self.grow(budget);
        }
        let effort = u64::from(nodes.max(1).ilog2() + 1).min((1 << EFFORT_BITS) - 1);
        self.put(key, window, effort);
    }

    #[inline]
    fn put(&mut self, key: &[u64], mut window: Window, mut effort: u64) {
        let home = self.home(key);
        let at = match self.find(key, home) {
            Some(at) => {
                window = window.intersection(self.window_at(at));
                effort = effort.max(self.effort_at(at));
                at
            }
            None => self.cheapest_in(home),
        };
        self.len += usize::from(self.effort_at(at) == 0);
        let entry = &mut self.words[at..][..self.stride];
        for (index, word) in entry[..self.noted_words].iter_mut().enumerate() {
            *word = key.get(index).copied().unwrap_or(0);
        }
        let mut note = effort << (2 * BOUND_BITS);
        match &mut entry[self.noted_words..] {
            [low, high] => [*low, *high] = window.to_words().map(|bound| bound as u64),
            _ => note |= ((window.high + 1) << BOUND_BITS | (window.low + 1)) as u64,
        }
        entry[self.noted_words - 1] |= note << NOTE_SHIFT;
    }

    /// An empty entry of a bucket, or else the one to forget.
    #[inline]
    fn cheapest_in(&self, home: usize) -> usize {
        let entries = (0..WAYS).map(|way| home + way * self.stride);
        entries.min_by_key(|&at| self.effort_at(at)).unwrap_or(home)
    }

    /// Whether it would be more than half full, and still may grow.
    #[inline]
    fn must_grow_for(&self, more: usize) -> bool {
        (self.len + more) * 2 > self.buckets * WAYS && self.buckets < self.most_buckets
    }

    /// Makes room for entries that come in the order of another table, and would crowd a small one.
    pub fn make_room(&mut self, entries: usize, budget: &Budget) {
        while self.must_grow_for(entries) {
            self.grow(budget);
        }
    }

    /// Either takes more buckets, or sets `most_buckets` to those that it has.
    #[cold]
    fn grow(&mut self, budget: &Budget) {
        const BETWEEN_RELEASES: usize = 1 << 18;
        let buckets = self.affordable_buckets(budget);
        let words = if buckets > self.buckets {
            Region::full((buckets * WAYS).saturating_mul(self.stride), budget).ok()
        } else {
            None
        };
        let Some(words) = words else {
            self.most_buckets = self.buckets;
            return;
        };
        let larger = Self {
            words,
            buckets,
            len: 0,
            ..*self
        };
        let mut old = std::mem::replace(self, larger);
        let mut key = vec![0; words_for(self.key_bits)];
        for entry in 0..old.buckets * WAYS {
            let at = entry * old.stride;
            if old.effort_at(at) != 0 {
                old.key_at(at, &mut key);
                self.put(&key, old.window_at(at), old.effort_at(at));
            }
            if entry.is_multiple_of(BETWEEN_RELEASES) {
                old.words.release_below(at);
                if budget.check_now().is_err() {
                    return;
                }
            }
        }
    }

    /// The size of the next table, which leaves a quarter of the free memory to the search.
    fn affordable_buckets(&mut self, budget: &Budget) -> usize {
        let bucket_bytes = WAYS * self.stride * size_of::<u64>();
        let freed = if Region::<u64>::CAN_RELEASE {
            self.buckets
        } else {
            0
        };
        let factor = if self.buckets < SMALL_BUCKETS { 4 } else { 2 };
        let wanted = (self.buckets * factor).min(self.most_buckets);
        let extra_bytes = (wanted - freed).saturating_mul(bucket_bytes);
        if budget.reserve((extra_bytes / 3).saturating_mul(4)).is_ok() {
            return wanted;
        }
        let room = usize::try_from(budget.room()).unwrap_or(usize::MAX);
        self.most_buckets = freed + room / 4 * 3 / bucket_bytes;
        self.most_buckets
    }

    /// Visits each key with its bounds, and about how many nodes they took.
    pub fn for_each(&self, mut visit: impl FnMut(&[u64], Window, u64) -> Result<()>) -> Result<()> {
        let mut key = vec![0; words_for(self.key_bits)];
        for at in (0..self.buckets * WAYS).map(|entry| entry * self.stride) {
            let effort = self.effort_at(at);
            if effort != 0 {
                self.key_at(at, &mut key);
                visit(&key, self.window_at(at), 1 << (effort - 1))?;
            }
        }
        Ok(())
    }
}
