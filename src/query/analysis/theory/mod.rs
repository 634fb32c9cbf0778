//! Claims and guesses: the prover and the exact solver, each checking the other.

mod examiner;
mod guess;
mod law;
mod ruling;
mod steps;
mod tabulate;
mod wording;

pub use guess::{Sought, guess, guess_quietly};
pub use law::{Law, Need, lone_heap, with_heap, with_params};
pub use ruling::{Ruling, Standing, is_proved, rule};
pub use wording::period_grounds;
