//! Un-moves, learnt from the moves that the listing has made.
//!
//! A *change* is the bits that a move flips, with their values afterwards. Many games have only a
//! few thousand. Every move has been seen, so undoing each change that fits a position gives all its
//! parents, and some positions that are none: whoever uses them confirms by a move forward.

use rustc_hash::FxHashSet;

use crate::game::Brood;
use crate::solve::keys::Key;
use crate::solve::region::hash;
use crate::solve::search::by_width;

/// With more changes, or longer positions, looking through them takes longer than the moves do.
const MOST_CHANGES: usize = 1 << 13;
const MOST_WORDS: usize = 4;

/// The changes that one thread has seen. Each is the flipped bits, and then their values.
pub struct Changes {
    all: FxHashSet<Key>,
    /// Some of them by their hashes, so that most moves take one comparison.
    recent: Vec<u64>,
    width: usize,
}

const RECENT: usize = 1 << 13;

impl Changes {
    /// `None` for positions that are too long.
    pub fn new(width: usize) -> Option<Self> {
        (width <= MOST_WORDS).then(|| Self {
            // That of a move which changes nothing, which is what `recent` starts with.
            all: FxHashSet::from_iter([Key::from_elem(0, 2 * width)]),
            recent: vec![0; RECENT * 2 * width],
            width,
        })
    }

    /// Notes the moves of a brood. False if there are now too many changes.
    pub fn note(&mut self, parents: &[u64], brood: &Brood) -> bool {
        by_width(
            self.width,
            #[inline(always)]
            |width| {
                for (parent, (_, moves)) in parents.chunks_exact(width).zip(brood.families()) {
                    for child in brood.children.words()[moves.start * width..moves.end * width]
                        .chunks_exact(width)
                    {
                        let mut change = [0; 2 * MOST_WORDS];
                        let mut mixed = 0u64;
                        for word in 0..width {
                            change[word] = parent[word] ^ child[word];
                            change[width + word] = change[word] & child[word];
                            mixed = mixed.rotate_left(7)
                                ^ change[word].wrapping_add(change[width + word].rotate_left(29));
                        }
                        let change = &change[..2 * width];
                        let slot = (hash(&[mixed]) >> (u64::BITS - RECENT.ilog2())) as usize;
                        let recent = &mut self.recent[slot * 2 * width..][..2 * width];
                        if recent
                            .iter()
                            .zip(change)
                            .fold(0, |differs, (a, b)| differs | a ^ b)
                            != 0
                        {
                            recent.copy_from_slice(change);
                            if !self.all.contains(change) {
                                self.all.insert(change.into());
                            }
                        }
                    }
                }
            },
        );
        self.all.len() <= MOST_CHANGES
    }
}

/// The changes, indexed by the positions that they fit.
pub struct Unmoves {
    /// The flipped bits of each, end to end.
    flips: Vec<u64>,
    width: usize,
    /// For each byte of a position and each of its values, a bit for each change that fits it.
    fits: Vec<u64>,
    bytes: usize,
    row_words: usize,
}

impl Unmoves {
    /// From all that some threads have seen. `None` if those are too many.
    pub fn new<'a>(seen: impl Iterator<Item = &'a Changes>, key_bits: usize) -> Option<Self> {
        let mut changes: Vec<&Key> = seen.flat_map(|changes| &changes.all).collect();
        changes.sort_unstable();
        changes.dedup();
        let width = changes.first()?.len() / 2;
        if changes.len() > MOST_CHANGES {
            return None;
        }
        let bytes = key_bits.div_ceil(8).max(1);
        let row_words = changes.len().div_ceil(64);
        let mut fits = vec![0; bytes * 256 * row_words];
        for (number, change) in changes.iter().enumerate() {
            for byte in 0..bytes {
                let [flipped, values] = [0, width].map(|at| byte_of(&change[at..], byte));
                for value in (0..256).filter(|value| value & flipped == values) {
                    fits[(byte * 256 + value) * row_words + number / 64] |= 1 << (number % 64);
                }
            }
        }
        Some(Self {
            flips: changes
                .iter()
                .flat_map(|change| &change[..width])
                .copied()
                .collect(),
            width,
            fits,
            bytes,
            row_words,
        })
    }

    /// Adds the positions from which a move may lead to this one. `fitting` is scratch.
    #[inline]
    pub fn add_parents(&self, child: &[u64], fitting: &mut Vec<u64>, parents: &mut Vec<u64>) {
        let row = |byte: usize| {
            &self.fits[(byte * 256 + byte_of(child, byte)) * self.row_words..][..self.row_words]
        };
        fitting.clear();
        fitting.extend_from_slice(row(0));
        for byte in 1..self.bytes {
            for (word, fits) in fitting.iter_mut().zip(row(byte)) {
                *word &= fits;
            }
        }
        by_width(
            self.width,
            #[inline(always)]
            |width| {
                for (index, mut word) in fitting.iter().copied().enumerate() {
                    while word != 0 {
                        let flips = &self.flips
                            [(64 * index + word.trailing_zeros() as usize) * width..][..width];
                        for (flip, word) in flips.iter().zip(child) {
                            parents.push(flip ^ word);
                        }
                        word &= word - 1;
                    }
                }
            },
        );
    }
}

#[inline]
fn byte_of(words: &[u64], byte: usize) -> usize {
    (words[byte / 8] >> (8 * (byte % 8))) as u8 as usize
}
