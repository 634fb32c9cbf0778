//! Players, single games and round robins.

mod parallel;
mod player;
mod record;
mod review;
mod standings;
mod tournament;

pub use player::{Builtin, Choice, Contestant};
pub use record::{Cause, Finish, MOST_PLIES, MOST_VISITS, Record};
pub use review::{Mistake, Step, review};
pub use standings::{Length, Played, Score, Share, Standings, any_seed};
pub use tournament::{RoundRobin, Stage};
