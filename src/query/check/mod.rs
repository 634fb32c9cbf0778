//! What `zug check` finds out by play and by search, once the rules are well typed.

mod coverage;
mod expect;
mod regions;
mod starts;
mod symmetry;

pub use coverage::{Scrutiny, play_warnings};
pub use expect::{Tally, check_file};
pub use starts::{Usage, finished_starts};
