//! The search methods and their tables. They see a game only as a `Machine`.

mod bounds;
mod code;
mod cutoff;
mod descent;
mod direct;
mod edges;
mod grundy;
mod hashed;
mod horizon;
mod knowledge;
mod lookahead;
mod ordering;
mod perft;
mod plan;
mod reach;
mod region;
mod retrograde;
mod table;
#[cfg(test)]
pub mod tests;
mod trail;

pub use bounds::Window;

pub use knowledge::{Census, Fact};
pub use perft::perft;
pub use plan::{Effort, Method, Solver};
pub use reach::Reach;
pub use trail::{Halt, Trail};

use crate::base::{Budget, Result, fork_join};
use crate::game::{Children, Machine, words_for};

/// A game, and what may be spent on it.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub machine: &'a dyn Machine,
    pub budget: &'a Budget,
}

/// Writes a position of an old layout in a new one.
pub type Rekey<'a> = &'a mut dyn FnMut(&[u64], &mut [u64]) -> Result<()>;

impl Search<'_> {
    pub fn width(self) -> usize {
        words_for(self.machine.bits())
    }

    pub fn children(self) -> Children {
        Children::new(self.machine.bits())
    }
}

/// The work of expanding one position. Methods take turns by this count and not by the clock,
/// so that a run is the same on any machine and with either engine.
#[inline]
fn work_of(children: &Children) -> u64 {
    16 + children.words().len() as u64
}

/// Runs the same work on every thread, this one included.
fn on_all_threads<T: Send>(budget: &Budget, work: impl Fn() -> Result<T> + Sync) -> Result<Vec<T>> {
    fork_join(0..budget.threads(), |_| work())
        .into_iter()
        .collect()
}
