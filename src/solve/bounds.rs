//! What a cut-off search has learned: bounds on the worth of positions, under exact keys.
//!
//! The table grows while there is memory. After that it forgets what was cheapest to find.

use super::region::{Region, hash, prefetch, spread};
use crate::base::{Budget, Result};
use crate::game::words_for;

/// The worth of a position lies in `low..=high`: its score, or -1, 0 and 1 for a loss, a draw and a win.
///
/// Each bound is a score, or else lies at [`UNBOUNDED`], which no score reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub low: i128,
    pub high: i128,
}

pub const UNBOUNDED: i128 = 1 << 100;
/// How a table writes a bound that is none. It is the one 64-bit number that is no score.
const NO_BOUND: i64 = i64::MIN;

impl Window {
    pub fn open(scoring: bool) -> Self {
        let high = if scoring { UNBOUNDED } else { 1 };
        Self { low: -high, high }
    }

    pub fn exactly(worth: i64) -> Self {
        Self {
            low: worth.into(),
            high: worth.into(),
        }
    }

    /// The worth, if the bounds have met.
    pub fn exact(self) -> Option<i64> {
        if self.low == self.high {
            self.low.try_into().ok()
        } else {
            None
        }
    }

    pub fn to_words(self) -> [i64; 2] {
        [self.low, self.high].map(|bound| bound.try_into().unwrap_or(NO_BOUND))
    }

    pub fn from_words([low, high]: [i64; 2]) -> Self {
        Self {
            low: if low == NO_BOUND {
                -UNBOUNDED
            } else {
                low.into()
            },
            high: if high == NO_BOUND {
                UNBOUNDED
            } else {
                high.into()
            },
        }
    }
}

/// An entry is the key, with a note in the top bits of its last word; in a scoring game two
/// words of bounds follow. A note is the effort, from 1, above four bits of bounds.
pub struct Bounds {
    words: Region<u64>,
    buckets: usize,
    /// The words that hold the key and the note.
    noted: usize,
    stride: usize,
    key_bits: usize,
    scoring: bool,
    held: usize,
    most_buckets: usize,
}

const WAYS: usize = 4;
const NOTE_BITS: u32 = 10;
const NOTE_SHIFT: u32 = 64 - NOTE_BITS;
const KEY_MASK: u64 = u64::MAX >> NOTE_BITS;

impl Bounds {
    /// `most_entries` caps the table below what the memory allows.
    pub fn new(
        key_bits: usize,
        scoring: bool,
        most_entries: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let most_buckets = (most_entries / WAYS).max(1);
        Self::with_buckets(
            key_bits,
            scoring,
            most_buckets.min(256 / words_for(key_bits) + 1),
            most_buckets,
            budget,
        )
    }

    fn with_buckets(
        key_bits: usize,
        scoring: bool,
        buckets: usize,
        most_buckets: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let noted = words_for(key_bits + NOTE_BITS as usize);
        let stride = noted + 2 * usize::from(scoring);
        let words = Region::full(buckets * WAYS * stride, budget)?;
        Ok(Self {
            words,
            buckets,
            noted,
            stride,
            key_bits,
            scoring,
            held: 0,
            most_buckets,
        })
    }

    /// Where the key's bucket starts.
    #[inline]
    pub fn home(&self, key: &[u64]) -> usize {
        spread(hash(key), self.buckets) * WAYS * self.stride
    }

    #[inline]
    pub fn prefetch(&self, key: &[u64]) {
        let home = self.home(key);
        prefetch(&self.words, home);
        prefetch(&self.words, home + WAYS * self.stride - 1);
    }

    #[inline]
    fn find(&self, key: &[u64], home: usize) -> Option<usize> {
        let (last, bucket) = (self.noted - 1, &self.words[home..][..WAYS * self.stride]);
        let tail = key.get(last).copied().unwrap_or(0);
        let holds = |at: &usize| {
            let note = bucket[at + last];
            note & KEY_MASK == tail
                && note > KEY_MASK
                && bucket[*at..at + last].iter().zip(key).all(|(a, b)| a == b)
        };
        (0..WAYS)
            .map(|way| way * self.stride)
            .find(holds)
            .map(|at| home + at)
    }

    #[inline]
    fn window_at(&self, at: usize) -> Window {
        let note = (self.words[at + self.noted - 1] >> NOTE_SHIFT) as i64;
        match self.scoring {
            true => {
                Window::from_words([0, 1].map(|side| self.words[at + self.noted + side] as i64))
            }
            false => Window {
                low: ((note & 3) - 1).into(),
                high: ((note >> 2 & 3) - 1).into(),
            },
        }
    }

    #[inline]
    fn effort_at(&self, at: usize) -> u64 {
        self.words[at + self.noted - 1] >> (NOTE_SHIFT + 4)
    }

    #[inline]
    pub fn get(&self, key: &[u64]) -> Option<Window> {
        self.find(key, self.home(key)).map(|at| self.window_at(at))
    }

    /// Narrows what is known of a position. `nodes` is how many it took to find out.
    #[inline]
    pub fn narrow(&mut self, key: &[u64], window: Window, nodes: u64, budget: &Budget) {
        if self.held * 2 > self.buckets * WAYS && self.buckets < self.most_buckets {
            self.grow(budget);
        }
        self.put(key, window, u64::from(nodes.max(1).ilog2() + 1).min(63));
    }

    #[inline]
    fn put(&mut self, key: &[u64], mut window: Window, mut effort: u64) {
        let home = self.home(key);
        let at = match self.find(key, home) {
            Some(at) => {
                let old = self.window_at(at);
                window = Window {
                    low: window.low.max(old.low),
                    high: window.high.min(old.high),
                };
                effort = effort.max(self.effort_at(at));
                at
            }
            None => (0..WAYS)
                .map(|way| home + way * self.stride)
                .min_by_key(|&at| self.effort_at(at))
                .unwrap_or(home),
        };
        self.held += usize::from(self.effort_at(at) == 0);
        let entry = &mut self.words[at..][..self.stride];
        (0..self.noted).for_each(|word| entry[word] = key.get(word).copied().unwrap_or(0));
        let mut note = effort << 4;
        match &mut entry[self.noted..] {
            [low, high] => [*low, *high] = window.to_words().map(|bound| bound as u64),
            _ => note |= ((window.high + 1) << 2 | (window.low + 1)) as u64,
        }
        entry[self.noted - 1] |= note << NOTE_SHIFT;
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) {
        let bucket_bytes = WAYS * self.stride * 8;
        let freed = if Region::<u64>::CAN_RELEASE {
            self.buckets
        } else {
            0
        };
        let mut buckets =
            (self.buckets * if self.buckets < 1 << 18 { 4 } else { 2 }).min(self.most_buckets);
        if budget
            .reserve((buckets - freed) * bucket_bytes / 3 * 4)
            .is_err()
        {
            buckets = freed + budget.room() as usize / 4 * 3 / bucket_bytes;
            self.most_buckets = buckets;
        }
        let bigger = (buckets > self.buckets).then(|| {
            Self::with_buckets(
                self.key_bits,
                self.scoring,
                buckets,
                self.most_buckets,
                budget,
            )
        });
        let Some(Ok(bigger)) = bigger else {
            return self.most_buckets = self.buckets;
        };
        let mut old = std::mem::replace(self, bigger);
        let mut key = vec![0; words_for(self.key_bits)];
        for entry in 0..old.buckets * WAYS {
            let at = entry * old.stride;
            if old.effort_at(at) != 0 {
                old.key_at(at, &mut key);
                self.put(&key, old.window_at(at), old.effort_at(at));
            }
            if entry % (1 << 18) == 0 {
                old.words.release_below(at);
                if budget.check().is_err() {
                    return;
                }
            }
        }
    }

    fn key_at(&self, at: usize, key: &mut [u64]) {
        key.copy_from_slice(&self.words[at..][..key.len()]);
        key.iter_mut()
            .skip(self.noted - 1)
            .for_each(|word| *word &= KEY_MASK);
    }

    /// Makes room for entries that come in the order of another table, and would crowd a small one.
    pub fn expect(&mut self, entries: usize, budget: &Budget) {
        while (self.held + entries) * 2 > self.buckets * WAYS && self.buckets < self.most_buckets {
            self.grow(budget);
        }
    }

    pub fn len(&self) -> usize {
        self.held
    }

    /// Visits each key with its bounds and the nodes that they took.
    pub fn for_each(&self, mut visit: impl FnMut(&[u64], Window, u64) -> Result<()>) -> Result<()> {
        let mut key = vec![0; words_for(self.key_bits)];
        (0..self.buckets * WAYS)
            .map(|entry| entry * self.stride)
            .filter(|&at| self.effort_at(at) != 0)
            .try_for_each(|at| {
                self.key_at(at, &mut key);
                visit(&key, self.window_at(at), 1 << (self.effort_at(at) - 1))
            })
    }
}
