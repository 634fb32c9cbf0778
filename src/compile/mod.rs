//! A `Program` as a `Machine`, on packed positions.

mod account;
#[cfg(all(any(test, fuzzing), feature = "jit"))]
pub mod differential;
mod engine;
mod entry;
mod leafwise;
#[cfg_attr(not(feature = "jit"), path = "no_native.rs")]
mod native;
mod options;
mod permutation;
mod places;
mod regions;
mod run;
mod splitter;
mod symmetry;
mod tallies;
#[cfg(all(test, feature = "jit"))]
mod tests;
mod tier;

pub use engine::Engine;
pub use options::{Backend, Options};
pub use symmetry::{ORBIT_LIMIT, orbit_too_large};

/// A packed position.
type Key = smallvec::SmallVec<[u64; 4]>;
