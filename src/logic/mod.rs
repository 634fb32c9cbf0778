//! Decides statements about all integers, by automata that read their binary digits.
//!
//! A statement is built from sums, division by constants, bit operations, comparisons and
//! quantifiers. Its automaton accepts exactly the values that make it true.

mod atom;
mod automaton;
mod decide;
mod diagram;
mod effort;
mod formula;
mod members;
mod operation;
mod store;
mod term;
#[cfg(test)]
mod tests;

pub use atom::BitOperator;
pub use effort::{Attempt, Obstacle};
pub use store::{Formula, Logic};
pub use term::{Interval, Point, Term, Var};
