//! Sweeps: from settings to start positions, and from those to answers in order.

mod batch;
mod combinations;

pub use batch::for_each_answer;
pub(super) use combinations::with_settings;
pub use combinations::{
    Assigned, Attempt, Base, Combination, Start, Sweep, not_one_start, setting_name,
};
