//! Games as the solver sees them: packed positions, their successors and their values.

mod brood;
mod children;
mod ending;
mod machine;
mod outcome;
mod verdict;

pub use brood::Brood;
#[cfg(feature = "jit")]
pub(crate) use brood::Parent;
pub use children::{Children, words_for};
pub use ending::{Ending, Outlook, Turn};
pub use machine::{Machine, Sums};
pub use outcome::Outcome;
pub use verdict::Verdict;
