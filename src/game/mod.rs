//! Games as the solver sees them: packed positions, their successors and their values.

mod machine;
mod verdict;

pub use machine::{Children, Ending, Machine, Turn, words_for};
pub use verdict::{Outcome, Verdict};
