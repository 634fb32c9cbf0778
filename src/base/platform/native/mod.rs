//! Linux, macOS, Windows and their like.

mod disk;
mod memory;
mod pages;
mod threads;

pub use std::time::Instant;

pub use disk::Depot;
pub use memory::{
    MOST_MEMORY, OVERHEAD, PAGES_ARE_LAZY, count_heap_with, default_memory_limit, gauges,
    resident_bytes,
};
pub use pages::Pages;
pub use threads::{MOST_THREADS, alongside, cores, keep_watch, result_of, spawn_deep, wait_for};

/// The work between two looks at the limits, if the system refuses a thread to watch them. A look
/// takes a few system calls.
pub const WORK_BETWEEN_POLLS: u64 = 4096;

pub fn has_clock() -> bool {
    true
}
