//! A `Program` as a `Machine`, on packed positions.

mod engine;
mod permutation;
mod run;
mod symmetry;

pub use engine::{Backend, Engine, Options};
pub use symmetry::{ORBIT_LIMIT, orbit_too_large};
