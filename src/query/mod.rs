//! Questions about a game: query words, sweeps, and the results that commands report.

mod analysis;
mod board;
mod cache;
mod check;
mod openings;
mod profile;
mod saved;
pub mod scene;
mod search;
mod solution;
mod stats;
mod strategy;
mod sweep;
mod symmetry;
#[cfg(test)]
mod tests;

mod view;

pub use analysis::theory::{Need, Ruling, Sought, Standing, guess, period_grounds, rule};
pub use analysis::{Analysis, Assumption};
pub use board::{Board, Face};
pub use cache::Cache;
pub use check::{Scrutiny, Tally, Usage, check_file, finished_starts, play_warnings};
pub use openings::{Bounds, Inquiry, OpeningTree};
pub use profile::HotLine;
pub use saved::format::SavedTable;
pub use solution::{Depth, Judgement, MoveReport, Parts, Solution, Wanted};
pub use stats::Stats;
pub use strategy::{Breach, Counterexample};
pub use sweep::{
    Assigned, Attempt, Base, Combination, Sweep, Urn, answer_in_turn, for_each_answer,
    not_one_start, recurrence_of_sweep, setting_name,
};
pub use view::View;
