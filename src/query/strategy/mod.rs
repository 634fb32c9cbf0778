//! Verifies a `strategy`, or finds the shortest play that breaks it. It uses no solver.

mod verify;

pub use verify::{Breach, Counterexample, refute};
