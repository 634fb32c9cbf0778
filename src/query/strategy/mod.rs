//! Verifies a `strategy`, or finds the shortest play that breaks it. It uses no solver.
//!
//! The plays that follow the strategy make a graph. The strategy holds if no position breaks it
//! by itself, the graph has no cycle, and every play of a scoring game ends with the player ahead.

mod breach;
mod graph;
mod referee;
mod repetition;
mod shortfall;
mod verify;

pub use breach::Breach;
pub use referee::Referee;
pub use verify::{Counterexample, refute};
