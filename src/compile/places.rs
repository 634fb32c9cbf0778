//! Sets of the cells of a board or the vertices of a graph, as bits of the shortest type that holds them.

use std::ops::{BitAnd, BitOr, BitXor, Shl, Shr};

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::Key;
use super::permutation::Permutation;
use crate::program::{get_bits, set_bits};

pub trait Places:
    Clone
    + Default
    + Ord
    + Send
    + Sync
    + 'static
    + From<u64>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    fn low_word(&self) -> u64;

    /// The set isn't empty.
    fn first(&self) -> usize;

    fn count(&self) -> u32;

    #[inline(always)]
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    #[inline(always)]
    fn only(place: usize) -> Self {
        Self::from(1) << place
    }

    fn of(places: impl Iterator<Item = usize>) -> Self {
        places.fold(Self::default(), |set, place| set | Self::only(place))
    }

    #[inline(always)]
    fn and(&self, other: &Self) -> Self {
        self.clone() & other.clone()
    }

    #[inline(always)]
    fn or(&self, other: &Self) -> Self {
        self.clone() | other.clone()
    }

    #[inline(always)]
    fn xor(&self, other: &Self) -> Self {
        self.clone() ^ other.clone()
    }

    #[inline(always)]
    fn without(&self, other: &Self) -> Self {
        self.clone() ^ self.and(other)
    }

    /// The `count` bits of a key from `at`.
    #[inline(always)]
    fn read(key: &[u64], at: usize, count: usize) -> Self {
        let word =
            |from: usize| Self::from(get_bits(key, at + from, (count - from).min(64))) << from;
        (0..count)
            .step_by(64)
            .fold(Self::default(), |set, from| set | word(from))
    }

    #[inline(always)]
    fn write(&self, key: &mut [u64], at: usize, count: usize) {
        for from in (0..count).step_by(64) {
            set_bits(
                key,
                at + from,
                (count - from).min(64),
                (self.clone() >> from).low_word(),
            );
        }
    }

    /// Its image under a permutation of `count` places.
    #[inline(always)]
    fn permuted(&self, permutation: &Permutation, count: usize) -> Self {
        let mut words = Key::from_elem(0, count.div_ceil(64));
        let mut image = words.clone();
        self.write(&mut words, 0, count);
        permutation.apply(&words, &mut image);
        Self::read(&image, 0, count)
    }
}

impl Places for u64 {
    #[inline(always)]
    fn low_word(&self) -> u64 {
        *self
    }

    #[inline(always)]
    fn first(&self) -> usize {
        self.trailing_zeros() as usize
    }

    #[inline(always)]
    fn count(&self) -> u32 {
        self.count_ones()
    }

    #[inline(always)]
    fn read(key: &[u64], at: usize, count: usize) -> Self {
        get_bits(key, at, count)
    }

    #[inline(always)]
    fn write(&self, key: &mut [u64], at: usize, count: usize) {
        set_bits(key, at, count, *self);
    }

    #[inline(always)]
    fn permuted(&self, permutation: &Permutation, _: usize) -> Self {
        permutation.of_word(*self)
    }
}

impl Places for u128 {
    fn low_word(&self) -> u64 {
        *self as u64
    }

    fn first(&self) -> usize {
        self.trailing_zeros() as usize
    }

    fn count(&self) -> u32 {
        self.count_ones()
    }
}

impl Places for UBig {
    fn low_word(&self) -> u64 {
        (0..64).rfold(0, |word, place| word << 1 | u64::from(self.bit(place)))
    }

    fn first(&self) -> usize {
        self.trailing_zeros().unwrap_or(0)
    }

    fn count(&self) -> u32 {
        self.count_ones() as u32
    }
}
