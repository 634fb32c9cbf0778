//! Parts of a packed position that have one shape, and so can change places.

use smallvec::SmallVec;

use crate::program::{IntShape, Layout, Shape, get_bits, get_int, set_bits};

pub struct Run {
    /// The first bit of each part that there is room for.
    starts: Vec<usize>,
    bits: usize,
    /// For a list: where it says how many of the parts are in use.
    length: Option<(usize, IntShape)>,
}

impl Run {
    pub fn of_items(layout: &Layout, field: usize) -> Option<Self> {
        let Shape::Items { item, room, length } = layout.fields.get(field)? else {
            return None;
        };
        let (at, bits) = (layout.offset(field), item.bits());
        Some(Self {
            starts: (0..*room).map(|index| at + index * bits).collect(),
            bits,
            length: Some((at + room * bits, *length)),
        })
    }

    pub fn of_fields(layout: &Layout, fields: &[usize]) -> Option<Self> {
        let bits = layout.fields[*fields.first()?].bits();
        Some(Self {
            starts: fields.iter().map(|&field| layout.offset(field)).collect(),
            bits,
            length: None,
        })
    }

    #[inline]
    pub fn len(&self, key: &[u64]) -> usize {
        self.length
            .map_or(usize::MAX, |(at, length)| get_int(length, key, at) as usize)
            .min(self.starts.len())
    }

    /// The pieces of up to a word that a part is handled in.
    fn pieces(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        (0..self.bits)
            .step_by(64)
            .map(|from| from..self.bits.min(from + 64))
    }

    pub fn swap(&self, key: &mut [u64], a: usize, b: usize) {
        for piece in self.pieces() {
            let [a, b] = [a, b].map(|part| self.starts[part] + piece.start);
            let (was_a, was_b) = (get_bits(key, a, piece.len()), get_bits(key, b, piece.len()));
            set_bits(key, a, piece.len(), was_b);
            set_bits(key, b, piece.len(), was_a);
        }
    }

    /// For parts of up to a word.
    #[inline]
    pub fn change_each(&self, key: &mut [u64], change: impl Fn(u64) -> u64) {
        for &at in &self.starts[..self.len(key)] {
            set_bits(key, at, self.bits, change(get_bits(key, at, self.bits)));
        }
    }

    #[inline]
    pub fn sort(&self, key: &mut [u64]) {
        let starts = &self.starts[..self.len(key)];
        if self.bits <= 64 {
            let mut parts: SmallVec<[u64; 24]> = starts
                .iter()
                .map(|&at| get_bits(key, at, self.bits))
                .collect();
            if !parts.is_sorted_by(|a, b| a >= b) {
                parts.sort_unstable_by(|a, b| b.cmp(a));
                starts
                    .iter()
                    .zip(parts)
                    .for_each(|(&at, part)| set_bits(key, at, self.bits, part));
            }
            return;
        }
        let read = |&at: &usize| {
            self.pieces()
                .map(|piece| get_bits(key, at + piece.start, piece.len()))
                .collect()
        };
        let mut parts: Vec<Vec<u64>> = starts.iter().map(read).collect();
        parts.sort_unstable();
        for (&at, part) in starts.iter().zip(parts) {
            self.pieces()
                .zip(part)
                .for_each(|(piece, bits)| set_bits(key, at + piece.start, piece.len(), bits));
        }
    }

    /// Adds a position for each item of a list, that holds that item alone. The layout must allow one.
    #[inline]
    pub fn split(&self, key: &[u64], parts: &mut Vec<u64>) {
        let Some((length_at, length)) = self.length else {
            return;
        };
        for &at in &self.starts[..self.len(key)] {
            let start = parts.len();
            parts.resize(start + key.len(), 0);
            let part = &mut parts[start..];
            self.pieces().for_each(|piece| {
                set_bits(
                    part,
                    piece.start,
                    piece.len(),
                    get_bits(key, at + piece.start, piece.len()),
                )
            });
            set_bits(
                part,
                length_at,
                length.bits as usize,
                (1 - length.low) as u64,
            );
        }
    }
}
