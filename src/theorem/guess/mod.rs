//! Guesses formulas that fit the values of small positions. Nothing here is proved.

mod atoms;
mod cover;
mod forms;
mod grundy;
mod rows;
mod sequence;

pub use cover::conditions;
pub(super) use forms::tight;
pub use forms::{Column, Table};
pub use grundy::numbers;
