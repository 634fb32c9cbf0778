//! Zeroed memory for tables. A page costs nothing until it is written.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU16, AtomicU64};

use memmap2::MmapMut;

use crate::base::{Budget, Result};

/// Types for which any bits, zeros included, are a value.
pub trait Plain {}
impl Plain for u8 {}
impl Plain for u32 {}
impl Plain for u64 {}
impl Plain for AtomicU16 {}
impl Plain for AtomicU64 {}

pub struct Region<T> {
    map: MmapMut,
    len: usize,
    items: PhantomData<T>,
}

impl<T: Plain> Region<T> {
    fn new(len: usize, budget: &Budget) -> Result<Self> {
        let map = len
            .checked_mul(size_of::<T>())
            .and_then(|bytes| MmapMut::map_anon(bytes.max(1)).ok());
        Ok(Self {
            map: map.ok_or_else(|| budget.out_of_memory())?,
            len,
            items: PhantomData,
        })
    }

    /// For memory of which only a part may ever be written. Some kernels would spend a huge page on one byte.
    pub fn sparse(len: usize, budget: &Budget) -> Result<Self> {
        let region = Self::new(len, budget)?;
        #[cfg(target_os = "linux")]
        {
            _ = region.map.advise(memmap2::Advice::NoHugePage);
        }
        Ok(region)
    }

    /// For memory that is written all over, where huge pages save most misses of the TLB.
    pub fn full(len: usize, budget: &Budget) -> Result<Self> {
        let region = Self::new(len, budget)?;
        #[cfg(target_os = "linux")]
        if region.map.len() >= 4 << 20 {
            _ = region.map.advise(memmap2::Advice::HugePage);
        }
        Ok(region)
    }

    /// Whether [`release_below`](Self::release_below) gives memory back.
    pub const CAN_RELEASE: bool = cfg!(target_os = "linux");

    /// Gives back the memory of the items before `end`, which must not be read again.
    pub fn release_below(&mut self, end: usize) {
        let bytes = (end.min(self.len) * size_of::<T>()) & !0xFFFF;
        #[cfg(target_os = "linux")]
        // SAFETY: `&mut self` shows that nothing borrows the map, and the zeros that replace its contents are values of `T`.
        unsafe {
            _ = self
                .map
                .unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, 0, bytes);
        }
        _ = bytes;
    }
}

impl<T: Plain> Deref for Region<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the map is private, aligned to a page and `len` items long, and any bits are a `T`.
        unsafe { std::slice::from_raw_parts(self.map.as_ptr().cast(), self.len) }
    }
}

impl<T: Plain> DerefMut for Region<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` makes this the only borrow.
        unsafe { std::slice::from_raw_parts_mut(self.map.as_mut_ptr().cast(), self.len) }
    }
}

/// Starts to fetch an item of a table into the cache.
#[inline]
pub fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint, and never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    _ = address;
}

#[inline]
pub fn hash(key: &[u64]) -> u64 {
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
