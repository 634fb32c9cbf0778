//! Zeroed memory, mapped from the system.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Zeroable;
use memmap2::MmapMut;

static MAPPED: AtomicU64 = AtomicU64::new(0);

/// The bytes of all [`Pages`], written or not.
pub(super) fn mapped_bytes() -> u64 {
    MAPPED.load(Relaxed)
}

/// A slice that starts as zeros. A page costs nothing until it is written.
pub struct Pages<T> {
    map: MmapMut,
    len: usize,
    items: PhantomData<T>,
}

impl<T: Zeroable> Pages<T> {
    /// Whether [`release_below`](Self::release_below) gives memory back.
    pub const CAN_RELEASE: bool = cfg!(target_os = "linux");

    fn new(len: usize) -> Option<Self> {
        const SMALLEST_PAGE: usize = 4096;
        const { assert!(align_of::<T>() <= SMALLEST_PAGE) };
        let bytes = len.checked_mul(size_of::<T>())?;
        let map = MmapMut::map_anon(bytes.max(1)).ok()?;
        MAPPED.fetch_add(map.len() as u64, Relaxed);
        Some(Self {
            map,
            len,
            items: PhantomData,
        })
    }

    /// For memory of which only a part may ever be written. Some kernels would spend a huge page
    /// on one byte.
    pub fn sparse(len: usize) -> Option<Self> {
        let mut pages = Self::new(len)?;
        pages.set_dense(false);
        Some(pages)
    }

    /// For memory that is written all over, where huge pages save most misses of the TLB.
    pub fn full(len: usize) -> Option<Self> {
        /// Any range of this size holds a whole huge page.
        const TWO_HUGE_PAGES: usize = 4 << 20;
        let mut pages = Self::new(len)?;
        if pages.map.len() >= TWO_HUGE_PAGES {
            pages.set_dense(true);
        }
        Some(pages)
    }

    /// Says whether huge pages would suit what is written from now on.
    #[cfg(target_os = "linux")]
    pub fn set_dense(&mut self, is_dense: bool) {
        use memmap2::Advice::{HugePage, NoHugePage};
        let _ = self
            .map
            .advise(if is_dense { HugePage } else { NoHugePage });
    }

    #[cfg(not(target_os = "linux"))]
    pub fn set_dense(&mut self, _is_dense: bool) {}

    /// Gives back the memory of the items before `end`, which must not be read again.
    #[cfg(target_os = "linux")]
    pub fn release_below(&mut self, end: usize) {
        use memmap2::UncheckedAdvice::DontNeed;

        /// The kernel rounds a range up to whole pages, which would take in items after `end`.
        const LARGEST_PAGE: usize = 64 << 10;
        let bytes = end.min(self.len) * size_of::<T>() / LARGEST_PAGE * LARGEST_PAGE;
        // SAFETY: `&mut self` shows that nothing borrows the map. Tables hold integers, which
        // don't straddle pages, and the zeros that replace them are values of `T`.
        let _ = unsafe { self.map.unchecked_advise_range(DontNeed, 0, bytes) };
    }

    #[cfg(not(target_os = "linux"))]
    pub fn release_below(&mut self, _end: usize) {}
}

impl<T> Drop for Pages<T> {
    fn drop(&mut self) {
        MAPPED.fetch_sub(self.map.len() as u64, Relaxed);
    }
}

// bytemuck can't make these casts, since it has none from bytes to atomics.
impl<T: Zeroable> Deref for Pages<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the map is private, aligned to a page and `len` items long. It starts as zeros,
        // which are values of `T`, and is written only as `T`s.
        unsafe { std::slice::from_raw_parts(self.map.as_ptr().cast(), self.len) }
    }
}

impl<T: Zeroable> DerefMut for Pages<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` makes this the only borrow.
        unsafe { std::slice::from_raw_parts_mut(self.map.as_mut_ptr().cast(), self.len) }
    }
}
