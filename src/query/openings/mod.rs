//! One position, cut into openings that can be solved apart, and put together again.
//!
//! A value belongs to a position and not to the way there, even with cycles. So the value of the
//! start is the minimax of those of its openings.

mod scale;
mod tree;

pub use scale::{Bounds, Inquiry};
pub use tree::OpeningTree;
