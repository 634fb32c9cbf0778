//! Turns of a board, as permutations of the bits of a packed position.

use crate::game::words_for;
use crate::program::grid::Transform;
use crate::program::{Layout, Shape};

/// More products than this are dearer to try one by one than an orbit is to search.
const MOST_PRODUCTS: usize = 64;

/// Tables grow with the square of a position's words, and past this many would crowd the cache.
const MOST_TABLED_WORDS: usize = 4;

/// What each value of one byte of a position adds to one word of its image.
type ByteTable = [u64; 256];

/// Where each bit goes.
#[derive(Clone, PartialEq)]
pub struct Targets(Vec<u32>);

impl Targets {
    pub fn unmoved(bits: usize) -> Self {
        Self((0..bits as u32).collect())
    }

    pub fn send(&mut self, from: usize, to: usize) {
        self.0[from] = to as u32;
    }

    pub fn of_turn(layout: &Layout, transform: Transform, fields: &[usize]) -> Self {
        let mut targets = Self::unmoved(layout.bits());
        for &field in fields {
            targets = targets.turning(&layout.fields[field], layout.offset(field), transform);
        }
        targets
    }

    /// With the grid that starts at a bit turned too.
    pub fn turning(mut self, grid: &Shape, at: usize, transform: Transform) -> Self {
        let &Shape::Grid { size, coding, .. } = grid else {
            return self;
        };
        for plane in (0..coding.planes()).map(|plane| at + plane * size.area()) {
            for (index, cell) in size.cells().enumerate() {
                let target = size.index(transform.image(size, cell)).unwrap_or(index);
                self.0[plane + index] = (plane + target) as u32;
            }
        }
        self
    }

    /// Every product of some turns but the one that moves nothing, unless there are many.
    pub fn products(turns: &[Targets]) -> Option<Vec<Permutation>> {
        let mut products = vec![Self::unmoved(turns.first()?.0.len())];
        for done in 0..=MOST_PRODUCTS {
            let Some(product) = products.get(done).cloned() else {
                return Some(products.into_iter().skip(1).map(Permutation::new).collect());
            };
            for next in turns.iter().map(|turn| product.then(turn)) {
                if !products.contains(&next) {
                    products.push(next);
                }
            }
        }
        None
    }

    fn then(&self, next: &Targets) -> Self {
        Self(self.0.iter().map(|&bit| next.0[bit as usize]).collect())
    }

    fn table(&self, word: usize, byte: usize) -> ByteTable {
        let mut table = [0; 256];
        for value in 1..256usize {
            // A value adds what its lowest bit does, and what the rest, a smaller value, does.
            let lowest = match self.0.get(byte * 8 + value.trailing_zeros() as usize) {
                Some(&target) if target as usize / 64 == word => 1 << (target % 64),
                _ => 0,
            };
            table[value] = lowest | table[value & (value - 1)];
        }
        table
    }
}

pub struct Permutation {
    targets: Targets,
    /// For each word of the image and each of the position, a table for each byte. Empty for a long
    /// position.
    tables: Vec<[ByteTable; 8]>,
}

/// What the bytes of one word add to a word of the image.
#[inline]
fn look_up(tables: &[ByteTable; 8], word: u64) -> u64 {
    tables
        .iter()
        .zip(word.to_le_bytes())
        .fold(0, |image, (table, byte)| image | table[usize::from(byte)])
}

impl Permutation {
    pub fn new(targets: Targets) -> Self {
        let width = words_for(targets.0.len());
        let mut tables = Vec::new();
        if width <= MOST_TABLED_WORDS {
            for word in 0..width {
                tables.extend(
                    (0..width).map(|from| {
                        std::array::from_fn(|byte| targets.table(word, 8 * from + byte))
                    }),
                );
            }
        }
        Self { targets, tables }
    }

    /// The image of a position of one word.
    #[inline]
    pub fn of_word(&self, key: u64) -> u64 {
        debug_assert_eq!(self.tables.len(), 1);
        look_up(&self.tables[0], key)
    }

    #[inline]
    pub fn apply(&self, key: &[u64], image: &mut [u64]) {
        if self.tables.is_empty() {
            image.fill(0);
            for (bit, &target) in self.targets.0.iter().enumerate() {
                image[target as usize / 64] |= (key[bit / 64] >> (bit % 64) & 1) << (target % 64);
            }
            return;
        }
        for (word, tables) in image.iter_mut().zip(self.tables.chunks_exact(key.len())) {
            *word = tables
                .iter()
                .zip(key)
                .fold(0, |image, (tables, &word)| image | look_up(tables, word));
        }
    }
}
