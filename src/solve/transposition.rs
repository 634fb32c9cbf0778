//! The transposition table of the alpha-beta search: bounds on worths, under exact keys.
//!
//! It grows while there is memory. After that it forgets what was cheapest to find, which costs
//! time and never exactness.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use super::crew::Crew;
use super::region::{Region, hash, prefetch, spread};
use super::scale::{Scale, WON};
use super::search::by_width;
use super::table::Writers;
use super::window::{Bound, Window};
use crate::base::{Budget, Result};
use crate::game::words_for;

/// A key's hash picks a bucket: a version, and then [`WAYS`] entries, which fill from the first.
/// The version is odd while a thread writes there, and a reader that sees it change reads again.
///
/// An entry is the key, with a note in the top bits of its last word; in a scoring game two words
/// of bounds follow. A note is the effort, above the two bounds of a game without points. The effort
/// is the number of bits in the count of nodes that the entry took, and 0 in an empty one.
pub struct TranspositionTable {
    words: Region<AtomicU64>,
    buckets: usize,
    format: Format,
    len: usize,
    most_buckets: usize,
}

#[derive(Clone, Copy)]
struct Format {
    key_bits: usize,
    scale: Scale,
    /// The words that hold the key and the note.
    noted_words: usize,
    /// The words in an entry, and in a bucket.
    stride: usize,
    bucket_words: usize,
    /// The bits of the last word that are the key's.
    key_mask: u64,
}

const WAYS: usize = 7;
const WORDS_IN_A_LINE: usize = 8;

const EFFORT_BITS: u32 = 6;
const EFFORT_SHIFT: u32 = u64::BITS - EFFORT_BITS;
const BOUND_BITS: u32 = 13;
const LOW_SHIFT: u32 = EFFORT_SHIFT - BOUND_BITS;
const HIGH_SHIFT: u32 = LOW_SHIFT - BOUND_BITS;
/// The bits of a win in no plies, as a number with a sign.
const PACKED_WON: i64 = (1 << (BOUND_BITS - 1)) - 1;

/// The most plies that a bound can tell.
pub const MOST_PLIES: u64 = PACKED_WON as u64 - 2;

const FIRST_BUCKETS: usize = 128;
/// Up to so many buckets the table grows fourfold, and then twofold.
const SMALL_BUCKETS: usize = 1 << 17;

/// A bound of more plies than fit is weakened: an upper one upwards, and a lower one downwards.
#[inline]
fn pack(bound: Bound, is_upper: bool) -> u64 {
    let size = match bound.abs() as i64 {
        size @ ..=1 => size,
        size => (size - WON as i64 + PACKED_WON).max(if is_upper == (bound > 0) { 2 } else { 1 }),
    };
    (size * bound.signum() as i64) as u64 & !(u64::MAX << BOUND_BITS)
}

#[inline]
fn unpack(noted: u64, shift: u32) -> Bound {
    let packed = (noted << (u64::BITS - BOUND_BITS - shift)) as i64 >> (u64::BITS - BOUND_BITS);
    let side = i64::from(packed > 1) - i64::from(packed < -1);
    (packed + side * (WON as i64 - PACKED_WON)).into()
}

impl Format {
    fn new(key_bits: usize, scale: Scale) -> Self {
        let (key_shift, more_words) = match scale {
            Scale::Points => (EFFORT_SHIFT, 2),
            Scale::Plies => (HIGH_SHIFT, 0),
        };
        let noted_words = words_for(key_bits + (u64::BITS - key_shift) as usize);
        let stride = noted_words + more_words;
        Self {
            key_bits,
            scale,
            noted_words,
            stride,
            bucket_words: (1 + WAYS * stride).next_multiple_of(WORDS_IN_A_LINE),
            key_mask: !(u64::MAX << key_shift),
        }
    }

    #[inline(always)]
    fn entry<'b>(&self, bucket: &'b [AtomicU64], way: usize) -> &'b [AtomicU64] {
        &bucket[1 + way * self.stride..][..self.stride]
    }

    #[inline(always)]
    fn effort(&self, entry: &[AtomicU64]) -> u64 {
        entry[self.noted_words - 1].load(Relaxed) >> EFFORT_SHIFT
    }

    #[inline(always)]
    fn find<'b>(&self, bucket: &'b [AtomicU64], key: &[u64]) -> Option<&'b [AtomicU64]> {
        by_width(
            self.noted_words,
            #[inline(always)]
            |noted_words| {
                let last = noted_words - 1;
                let tail = key.get(last).copied().unwrap_or(0);
                for way in 0..WAYS {
                    let entry = self.entry(bucket, way);
                    let noted = entry[last].load(Relaxed);
                    if noted == 0 {
                        break;
                    }
                    if noted & self.key_mask == tail
                        && entry[..last]
                            .iter()
                            .zip(key)
                            .all(|(held, word)| held.load(Relaxed) == *word)
                    {
                        return Some(entry);
                    }
                }
                None
            },
        )
    }

    #[inline(always)]
    fn window(&self, entry: &[AtomicU64]) -> Window {
        if let [low, high] = &entry[self.noted_words..] {
            return Window::from_words([low, high].map(|bound| bound.load(Relaxed) as i64));
        }
        let noted = entry[self.noted_words - 1].load(Relaxed);
        Window {
            low: unpack(noted, LOW_SHIFT),
            high: unpack(noted, HIGH_SHIFT),
        }
    }

    fn read_key(&self, entry: &[AtomicU64], key: &mut [u64]) {
        for (word, held) in key.iter_mut().zip(entry) {
            *word = held.load(Relaxed);
        }
        if let Some(noted) = key.get_mut(self.noted_words - 1) {
            *noted &= self.key_mask;
        }
    }

    #[inline(always)]
    fn write(&self, entry: &[AtomicU64], key: &[u64], window: Window, effort: u64) {
        let last = self.noted_words - 1;
        for (held, word) in entry[..last].iter().zip(key) {
            held.store(*word, Relaxed);
        }
        let mut noted = effort << EFFORT_SHIFT | key.get(last).copied().unwrap_or(0);
        if let [low, high] = &entry[self.noted_words..] {
            let [low_word, high_word] = window.to_words();
            low.store(low_word as u64, Relaxed);
            high.store(high_word as u64, Relaxed);
        } else {
            noted |= pack(window.low, false) << LOW_SHIFT | pack(window.high, true) << HIGH_SHIFT;
        }
        entry[last].store(noted, Relaxed);
    }
}

fn effort_of(nodes: u64) -> u64 {
    u64::from(nodes.max(1).ilog2() + 1).min((1 << EFFORT_BITS) - 1)
}

impl TranspositionTable {
    /// `most_entries` caps the table below what the memory allows.
    pub fn new(
        key_bits: usize,
        scale: Scale,
        most_entries: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let most_buckets = (most_entries / WAYS).max(1);
        let buckets = most_buckets.min(FIRST_BUCKETS / words_for(key_bits) + 1);
        let format = Format::new(key_bits, scale);
        Ok(Self {
            words: Region::full(buckets * format.bucket_words, budget)?,
            buckets,
            format,
            len: 0,
            most_buckets,
        })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn capacity(&self) -> usize {
        self.buckets * WAYS
    }

    /// How many more entries it should get before it grows. `None` if it can't grow.
    pub fn room(&self) -> Option<usize> {
        (self.buckets < self.most_buckets)
            .then(|| (self.capacity() / 8 * 5).saturating_sub(self.len))
    }

    #[inline(always)]
    fn words_of(&self, key: &[u64]) -> Range<usize> {
        let start = spread(hash(key), self.buckets) * self.format.bucket_words;
        start..start + self.format.bucket_words
    }

    #[inline(always)]
    pub fn prefetch(&self, key: &[u64]) {
        let words = self.words_of(key);
        prefetch(&self.words, words.start);
        prefetch(&self.words, words.end - 1);
    }

    /// On the table's scale.
    #[inline(always)]
    pub fn get(&self, key: &[u64]) -> Option<Window> {
        let bucket = &self.words[self.words_of(key)];
        loop {
            let version = bucket[0].load(Acquire);
            // What a writer tears may be missed, but must not be found.
            let window = self.format.window(self.format.find(bucket, key)?);
            fence(Acquire);
            if version.is_multiple_of(2) && bucket[0].load(Relaxed) == version {
                return Some(window);
            }
            std::hint::spin_loop();
        }
    }

    /// Narrows what is known of a position, on the table's scale. `nodes` is how many it took to
    /// find out. If this gives true, the caller must [`count`](Self::count) an entry.
    #[inline]
    pub fn put(&self, key: &[u64], window: Window, nodes: u64, writers: Writers) -> bool {
        let bucket = &self.words[self.words_of(key)];
        if writers == Writers::One {
            return self.put_in(bucket, key, window, effort_of(nodes));
        }
        let lock = |version: u64| version.is_multiple_of(2).then_some(version + 1);
        while bucket[0].fetch_update(Acquire, Relaxed, lock).is_err() {
            std::hint::spin_loop();
        }
        fence(Release);
        let is_added = self.put_in(bucket, key, window, effort_of(nodes));
        bucket[0].store(bucket[0].load(Relaxed) + 1, Release);
        is_added
    }

    #[inline(always)]
    fn put_in(&self, bucket: &[AtomicU64], key: &[u64], window: Window, effort: u64) -> bool {
        let format = &self.format;
        if let Some(entry) = format.find(bucket, key) {
            let narrower = window.intersection(format.window(entry));
            format.write(entry, key, narrower, effort.max(format.effort(entry)));
            return false;
        }
        // The first that is empty, or else the one to forget.
        let cheapest = (0..WAYS).min_by_key(|&way| format.effort(format.entry(bucket, way)));
        let entry = format.entry(bucket, cheapest.unwrap_or(0));
        let was_empty = format.effort(entry) == 0;
        format.write(entry, key, window, effort);
        was_empty
    }

    pub fn count(&mut self, added: usize) {
        self.len += added;
    }

    /// As [`put`](Self::put), for bounds without the plies.
    pub fn narrow(&mut self, key: &[u64], window: Window, nodes: u64, budget: &Budget) {
        self.make_room(1, budget);
        let window = self.format.scale.fine(window);
        self.len += usize::from(self.put(key, window, nodes, Writers::One));
    }

    /// Grows until it has room for so many more entries, or the memory allows no more.
    pub fn make_room(&mut self, entries: usize, budget: &Budget) {
        while self.room().is_some_and(|room| room < entries) {
            self.grow(budget);
        }
    }

    /// Either takes more buckets, or sets `most_buckets` to those that it has.
    #[cold]
    fn grow(&mut self, budget: &Budget) {
        const BETWEEN_RELEASES: usize = 1 << 17;
        const LEAST_BLOCK: usize = 1 << 10;
        let format = self.format;
        let buckets = self.affordable_buckets(budget);
        let words = if buckets > self.buckets {
            Region::full(buckets.saturating_mul(format.bucket_words), budget).ok()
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
        let mut crew = Crew::new(budget, || 0);
        for from in (0..old.buckets).step_by(BETWEEN_RELEASES) {
            let end = old.buckets.min(from + BETWEEN_RELEASES);
            let block = crew.wide_block(end - from, LEAST_BLOCK);
            let moved = crew.share(from..end, block, |added, numbers, writers| {
                let mut key = vec![0; words_for(format.key_bits)];
                for entry in numbers.flat_map(|number| old.entries_of(number)) {
                    format.read_key(entry, &mut key);
                    let nodes = 1 << (format.effort(entry) - 1);
                    *added += usize::from(self.put(&key, format.window(entry), nodes, writers));
                }
                budget.check_unless_saving()
            });
            old.words.release_below(end * format.bucket_words);
            if moved.is_err() {
                break;
            }
        }
        self.len = crew.workers().map(|added| *added).sum();
    }

    /// The entries of a bucket that are in use.
    fn entries_of(&self, number: usize) -> impl Iterator<Item = &[AtomicU64]> {
        let format = &self.format;
        let bucket = &self.words[number * format.bucket_words..];
        let entries = (0..WAYS).map(move |way| format.entry(bucket, way));
        entries.take_while(|entry| format.effort(entry) != 0)
    }

    /// The size of the next table, which leaves a quarter of the free memory to the search.
    fn affordable_buckets(&mut self, budget: &Budget) -> usize {
        let bucket_bytes = self.format.bucket_words * size_of::<u64>();
        let freed = if Region::<AtomicU64>::CAN_RELEASE {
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

    /// Visits each key with its bounds, without the plies, and about how many nodes they took.
    pub fn for_each(&self, mut visit: impl FnMut(&[u64], Window, u64) -> Result<()>) -> Result<()> {
        let format = &self.format;
        let nothing_known = format.scale.coarse(format.scale.open());
        let mut key = vec![0; words_for(format.key_bits)];
        for entry in (0..self.buckets).flat_map(|number| self.entries_of(number)) {
            let window = format.scale.coarse(format.window(entry));
            if window != nothing_known {
                format.read_key(entry, &mut key);
                visit(&key, window, 1 << (format.effort(entry) - 1))?;
            }
        }
        Ok(())
    }
}
