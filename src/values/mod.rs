//! The values of short games under normal play, as in *Winning Ways*: their arithmetic, their
//! order, their notation and their thermographs.
//!
//! [`Forms`] is where they are worked out, and a [`Canonical`] is one that has been taken out of
//! it. A value may be nested a million deep, so nothing here recurses.

mod canonical;
mod dyadic;
mod forms;
mod order;
mod read;
mod reduce;
mod simple;
mod sum;
mod thermograph;
mod write;

#[cfg(test)]
mod tests;

pub use canonical::Canonical;
pub use dyadic::Dyadic;
pub use forms::{Form, Forms, Hand, is_out_of_steps, room_for_one};
pub use simple::Simple;
pub use thermograph::{Corner, Thermograph};
