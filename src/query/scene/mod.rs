//! A position as things on a table: boards, heaps of stones and rows of slots.
//!
//! What is what follows from the types of the state and from `show`.

mod owners;
mod panel;
mod taps;

pub use owners::{Owners, owners};
pub use panel::{Content, Heap, Panel, Scene, Slot};
pub use taps::{Spot, changes, taps};
