//! A module's memory never shrinks, so its size says nothing of what is free. The allocator counts.

use std::alloc::System;

use cap::Cap;

/// It only counts: an allocation that it refused would abort.
#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

/// Memory is held as soon as it is asked for.
pub const PAGES_ARE_LAZY: bool = false;

/// The code and the stack aren't in the count.
pub const OVERHEAD: u64 = 0;

/// The greatest limit that can be kept. The other half of the 4 GiB of addresses is for the holes
/// that tables leave as they grow.
pub const MOST_MEMORY: u64 = 2 << 30;

/// The bytes that are allocated now.
pub fn resident_bytes() -> u64 {
    HEAP.allocated() as u64
}

/// The readings that bound a library's memory from above.
pub fn gauges() -> Vec<fn() -> u64> {
    vec![resident_bytes]
}

/// There is no asking how much the machine has.
pub fn default_memory_limit() -> u64 {
    MOST_MEMORY / 2
}
