//! Questions about a game: query words, sweeps, and the results that commands report.

mod analysis;
mod batch;
mod cache;
mod coverage;
mod expect;
mod explain;
mod holds;
mod idle;
mod jump;
mod oracle;
mod route;
mod saved;
mod searcher;
mod solution;
mod starts;
mod stats;
mod sweep;
mod symmetry;
mod tables;
#[cfg(test)]
mod tests;
mod view;
mod walker;

pub use analysis::{Analysis, Assumption};
pub use batch::for_each_answer;
pub use cache::Cache;
pub use coverage::{Scrutiny, play_warnings};
pub use expect::{Tally, check_file};
pub use holds::{Breach, Counterexample, refute};
pub use saved::SavedTable;
pub use solution::{Depth, Judgement, MoveReport, Solution};
pub use starts::{Usage, finished_starts};
pub use stats::Stats;
pub use sweep::{Assigned, Attempt, Base, Combination, Start, Sweep, not_one_start, setting_name};
pub use view::{Board, View};
pub use walker::Walker;
