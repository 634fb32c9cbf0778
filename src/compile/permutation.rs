//! Turns of a board, as permutations of the bits of a packed position.

use crate::game::words_for;
use crate::program::grid::Transform;
use crate::program::{Layout, Shape};

/// Where each bit goes.
#[derive(Clone, PartialEq)]
pub struct Targets(Vec<u32>);

impl Targets {
    pub fn unmoved(bits: usize) -> Self {
        Self((0..bits as u32).collect())
    }

    pub fn of_turn(layout: &Layout, transform: Transform, fields: &[usize]) -> Self {
        let turn = |targets: Self, &field: &usize| {
            targets.turning(&layout.fields[field], layout.offset(field), transform)
        };
        fields.iter().fold(Self::unmoved(layout.bits()), turn)
    }

    /// With the grid that starts at a bit turned too.
    pub fn turning(mut self, grid: &Shape, at: usize, transform: Transform) -> Self {
        let &Shape::Grid { size, planes } = grid else {
            return self;
        };
        for plane in (0..planes).map(|plane| at + plane * size.area()) {
            for (index, cell) in size.cells().enumerate() {
                self.0[plane + index] =
                    (plane + size.index(transform.image(size, cell)).unwrap_or(index)) as u32;
            }
        }
        self
    }

    /// Every product of some turns but the one that moves nothing, unless there are many.
    pub fn products(turns: &[Targets]) -> Option<Vec<Permutation>> {
        const MOST: usize = 64;
        let mut products = vec![Self::unmoved(turns.first()?.0.len())];
        for done in 0..=MOST {
            let Some(product) = products.get(done).cloned() else {
                return Some(products.into_iter().skip(1).map(Permutation::new).collect());
            };
            for next in turns.iter().map(|turn| product.then(turn)) {
                products.extend((!products.contains(&next)).then_some(next));
            }
        }
        None
    }

    fn then(&self, next: &Targets) -> Self {
        Self(self.0.iter().map(|&bit| next.0[bit as usize]).collect())
    }
}

pub struct Permutation {
    targets: Targets,
    /// For each word of the image and each byte of the position, what each value of the byte
    /// adds. Empty where that would crowd the cache.
    tables: Vec<[u64; 256]>,
    bytes: usize,
}

impl Permutation {
    pub fn new(targets: Targets) -> Self {
        const MOST_WORDS: usize = 4;
        let (width, bytes) = (words_for(targets.0.len()), targets.0.len().div_ceil(8));
        let table = |word: usize, byte: usize| {
            let mut table = [0; 256];
            for value in 1..256usize {
                let target = targets
                    .0
                    .get(byte * 8 + value.trailing_zeros() as usize)
                    .map(|&target| target as usize);
                table[value] = table[value & (value - 1)]
                    | target
                        .filter(|target| target / 64 == word)
                        .map_or(0, |target| 1 << (target % 64));
            }
            table
        };
        let words = if width <= MOST_WORDS { 0..width } else { 0..0 };
        let tables = words
            .flat_map(|word| (0..bytes).map(move |byte| table(word, byte)))
            .collect();
        Self {
            targets,
            tables,
            bytes,
        }
    }

    #[inline]
    pub fn of_word(&self, key: u64) -> u64 {
        self.tables
            .iter()
            .zip(key.to_le_bytes())
            .fold(0, |image, (table, byte)| image | table[usize::from(byte)])
    }

    #[inline]
    pub fn apply(&self, key: &[u64], image: &mut [u64]) {
        if !self.tables.is_empty() {
            for (word, tables) in image.iter_mut().zip(self.tables.chunks_exact(self.bytes)) {
                let of_word = |(tables, word): (&[[u64; 256]], &u64)| {
                    tables
                        .iter()
                        .zip(word.to_le_bytes())
                        .fold(0, |image, (table, byte)| image | table[usize::from(byte)])
                };
                *word = tables
                    .chunks(8)
                    .zip(key)
                    .map(of_word)
                    .fold(0, |image, part| image | part);
            }
            return;
        }
        image.fill(0);
        for (bit, &target) in self.targets.0.iter().enumerate() {
            image[target as usize / 64] |= (key[bit / 64] >> (bit % 64) & 1) << (target % 64);
        }
    }
}
