//! Players, single games and round robins.

mod player;
mod record;
mod review;
mod tournament;

pub use player::{Builtin, Choice, Contestant};
pub use record::{Cause, Finish, MOST_PLIES, MOST_VISITS, Record};
pub use review::{Mistake, Step, review};
pub use tournament::{Played, RoundRobin, Score, Stage, Standings};
