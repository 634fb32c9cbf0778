//! Games as the solver sees them: packed positions, their successors and their values.

mod machine;
mod outcome;
mod verdict;

pub use machine::{Children, Ending, Machine, Sums, Turn, words_for};
pub use outcome::Outcome;
pub use verdict::Verdict;
