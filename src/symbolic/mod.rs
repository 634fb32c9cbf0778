//! Runs the rules on unknowns, and so turns them into formulas.
//!
//! Wherever the interpreter would fail, one of a run's `failures` holds; they may hold elsewhere
//! too. Wherever none holds, the run agrees with the interpreter, but that ints have no limit.

mod builtin;
mod domain;
mod expression;
mod open;
mod rules;
mod run;
mod statement;
mod store;
mod value;
mod words;

pub use open::{Candidates, LastChoice, OpenFor, last_choice};
pub use rules::{Ending, Step};
pub use run::{Limits, Run, World, outside};
pub use value::Sym;
