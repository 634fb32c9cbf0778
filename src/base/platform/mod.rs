//! All that the core asks of an operating system: the clock, threads, readings of memory,
//! zeroed pages and a place on disk. The two sides export the same names, but for what only a front end calls.

#[cfg(not(target_family = "wasm"))]
mod native;
#[cfg(target_family = "wasm")]
mod wasm;

#[cfg(not(target_family = "wasm"))]
pub use native::*;
#[cfg(target_family = "wasm")]
pub use wasm::*;
