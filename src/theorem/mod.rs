//! Proves things of all the positions of a game at once, and guesses what to prove. It never
//! searches.

mod answer;
mod chains;
pub mod guess;
mod heap;
mod heap_table;
mod induction;
mod measure;
mod moves;
mod octal;
mod period;
mod range;
mod recipe;
mod recurrence;
mod region;
mod sample;
mod statement;
mod symmetry;
#[cfg(test)]
mod tests;

pub use answer::{Aim, Worth, covers, is_decided_soon, moves_by_claim, worth_by_claim};
pub use chains::chain_rules;
pub use heap::{code_of, recurrence_of, recurrence_over_param};
pub use heap_table::HeapTable;
pub use induction::{Argument, Fault, Finding, Gap, prove};
pub use measure::{Direction, Measure};
pub use moves::{Count, first_moves, random_move};
pub use octal::moves_leaving;
pub use period::{Period, matching_tails};
pub use range::Range;
pub use recipe::Recipe;
pub use recurrence::Recurrence;
pub use region::{Region, has_same_shape, numbers_of};
pub use sample::Sampler;
pub use statement::Statement;
pub use symmetry::prove_symmetries;
