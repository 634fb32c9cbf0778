//! All that the core asks of an operating system.

pub use std::time::Instant;
