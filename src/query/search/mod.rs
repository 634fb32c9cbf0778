//! Searches from unpacked positions: they widen the layout when they must, and explain what goes wrong.

mod chains;
pub mod explain;
pub mod idle;
mod jump;
pub mod random_play;
pub mod route;
pub mod searcher;
pub mod walker;
pub mod widening;
