//! Zeroed memory, from the heap.

use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;

/// A slice that starts as zeros. All of it is held from the start.
pub struct Pages<T>(Box<[T]>);

impl<T: Zeroable> Pages<T> {
    pub const CAN_RELEASE: bool = false;

    pub fn sparse(len: usize) -> Option<Self> {
        Self::full(len)
    }

    pub fn full(len: usize) -> Option<Self> {
        bytemuck::try_zeroed_slice_box(len).ok().map(Self)
    }

    pub fn set_dense(&mut self, _is_dense: bool) {}

    pub fn release_below(&mut self, _end: usize) {}
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Pages<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
