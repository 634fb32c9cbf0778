//! Zeroed memory for tables, and the hash that places keys in it.

use std::ops::{Deref, DerefMut};

pub use bytemuck::Zeroable as Plain;

use crate::base::{Budget, Lease, PAGES_ARE_LAZY, Pages, Result};

/// A slice that starts as zeros. With an operating system, a page costs nothing until it is
/// written.
pub struct Region<T> {
    pages: Pages<T>,
    _lease: Lease,
}

impl<T: Plain> Region<T> {
    /// Whether [`release_below`](Self::release_below) gives memory back.
    pub const CAN_RELEASE: bool = Pages::<T>::CAN_RELEASE;

    /// For memory of which only a part may ever be written.
    pub fn sparse(len: usize, budget: &Budget) -> Result<Self> {
        if !PAGES_ARE_LAZY {
            // It is paid for whole, and so mustn't starve the rest of the search.
            budget.reserve(Self::bytes(len).saturating_mul(2))?;
            return Self::full(len, budget);
        }
        Ok(Self {
            pages: Pages::sparse(len).ok_or_else(|| budget.out_of_memory())?,
            // Nobody knows how much of it is held.
            _lease: budget.lease(0),
        })
    }

    /// For memory that is written all over.
    pub fn full(len: usize, budget: &Budget) -> Result<Self> {
        if !PAGES_ARE_LAZY {
            budget.reserve(Self::bytes(len))?;
        }
        Ok(Self {
            pages: Pages::full(len).ok_or_else(|| budget.out_of_memory())?,
            _lease: budget.lease(Self::bytes(len)),
        })
    }

    /// Says whether what is still to be written of a sparse region will lie close together.
    pub fn set_dense(&mut self, is_dense: bool) {
        self.pages.set_dense(is_dense);
    }

    fn bytes(len: usize) -> usize {
        len.saturating_mul(size_of::<T>())
    }

    /// Gives back the memory of the items before `end`, which must not be read again.
    pub fn release_below(&mut self, end: usize) {
        self.pages.release_below(end);
    }
}

impl<T: Plain> Deref for Region<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.pages
    }
}

impl<T: Plain> DerefMut for Region<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.pages
    }
}

/// Starts to fetch an item of a table into the cache.
#[cfg(target_arch = "x86_64")]
#[inline]
pub fn prefetch<T>(items: &[T], index: usize) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

    let address = items.as_ptr().wrapping_add(index);
    // SAFETY: a prefetch is a hint, and never faults.
    unsafe { _mm_prefetch(address.cast(), _MM_HINT_T0) };
}

#[cfg(not(target_arch = "x86_64"))]
#[inline]
pub fn prefetch<T>(_items: &[T], _index: usize) {}

#[inline]
pub fn hash(key: &[u64]) -> u64 {
    /// 2 to the 64th over the golden ratio, as in Fibonacci hashing.
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    key.iter().fold(0, |so_far, &word| {
        let product = (so_far ^ word).wrapping_mul(ODD);
        (product ^ (product >> 32)).wrapping_mul(ODD)
    })
}

/// One of `count` places. It rises with the hash, so a table that grows is copied in order.
#[inline]
pub fn spread(hash: u64, count: usize) -> usize {
    ((u128::from(hash) * count as u128) >> 64) as usize
}

/// Brings numbers that are near each other together, more quickly than a sort would. Neighbours in
/// a direct table have neighbouring children, which are then in the cache.
pub fn cluster<T: Copy>(items: &mut [T], number: impl Fn(T) -> u64) {
    const BITS: u32 = 12;
    /// Fewer are far apart however they are ordered, and more would take much memory to move.
    const WORTH_IT: std::ops::Range<usize> = 1 << 12..1 << 24;
    if !WORTH_IT.contains(&items.len()) {
        return;
    }
    let all = items.iter().fold(0, |all, &item| all | number(item));
    let shift = (u64::BITS - all.leading_zeros()).saturating_sub(BITS);
    let mut ends = vec![0u32; 1 << BITS];
    for &item in &*items {
        ends[(number(item) >> shift) as usize] += 1;
    }
    let mut start = 0;
    for end in &mut ends {
        start += std::mem::replace(end, start);
    }
    let unordered = items.to_vec();
    for item in unordered {
        let end = &mut ends[(number(item) >> shift) as usize];
        items[*end as usize] = item;
        *end += 1;
    }
}
