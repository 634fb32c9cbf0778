//! Sweeps: from settings to start positions, and from those to answers in order.

mod batch;
mod combinations;
mod recurrence;
mod start;
mod urn;

pub use batch::{answer_in_turn, for_each_answer};
pub use combinations::{Sweep, not_one_start, setting_name};
pub use recurrence::recurrence_of_sweep;
pub(super) use start::with_settings;
pub use start::{Assigned, Attempt, Base, Combination, Start};
pub use urn::Urn;
