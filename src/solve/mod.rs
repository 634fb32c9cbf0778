//! The search methods, their tables and the planner. They see a game only as a `Machine`.
//!
//! Start with [`Solver`], which takes the questions. `schedule` shares the work on one among the
//! types that implement `method::Method`, and all that they prove goes into one `Knowledge`.

mod alpha_beta;
mod chains;
mod depth_limited;
mod descent;
mod edges;
mod facts;

mod halt;
mod hurry;
mod keys;
mod knowledge;
mod links;
mod lookahead;
mod loopy;
mod method;
mod ordering;
mod perft;
mod playout;
mod reach;
mod records;
mod region;
mod retrograde;
mod schedule;
mod search;
mod size;
mod solver;
mod sums;
mod table;
#[cfg(test)]
pub mod tests;
mod trail;
mod transposition;
mod window;

pub use facts::{Census, Fact, FactKind};
pub use halt::Halt;
pub use links::{Links, Offer};
pub use method::{Claim, MethodName, Opening, Side};
pub use perft::perft;
pub use reach::{Counting, Reach};
#[cfg(test)]
pub use schedule::FIRST_TURN;
pub use search::Search;
pub use solver::Solver;
pub use trail::Trail;
pub use window::{Goal, Window};
