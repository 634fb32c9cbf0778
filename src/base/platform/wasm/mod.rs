//! WebAssembly with no system interface: one thread, one heap, and a clock that is handed in.

mod clock;
mod disk;
mod memory;
mod pages;
mod threads;

pub use clock::{Instant, has_clock, set_clock};
pub use disk::Depot;
pub use memory::{
    MOST_MEMORY, OVERHEAD, PAGES_ARE_LAZY, default_memory_limit, gauges, resident_bytes,
};
pub use pages::Pages;
pub use threads::{MOST_THREADS, alongside, cores, keep_watch, wait_for};

/// The work between two looks at the limits. A look calls the host's clock, which costs as much
/// as a few steps of the interpreter.
pub const WORK_BETWEEN_POLLS: u64 = 128;
