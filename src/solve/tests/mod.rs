//! The solver against a naive one, on seeded random graphs.

mod endless;
pub mod graph;
mod methods;
pub mod naive;
pub mod promise;
mod tables;

use crate::base::{Budget, Limits};

pub(super) fn budget(threads: usize) -> Budget {
    Budget::new(Limits {
        threads: Some(threads),
        ..Limits::default()
    })
}
