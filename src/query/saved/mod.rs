//! Saved tables.

pub mod fit;
pub mod format;
mod section;
