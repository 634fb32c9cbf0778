//! One random play.

use super::keys::Key;
use super::search::{Search, work_of};
use crate::base::Result;
use crate::game::{Children, Verdict};

pub struct Playout {
    /// What it brings the player who moves first in it.
    pub worth: f64,
    pub work: u64,
}

/// Random play goes where no sensible player would, so an error in the rules just ends it.
pub fn playout(
    search: Search,
    start: &[u64],
    children: &mut Children,
    random: &mut fastrand::Rng,
) -> Result<Playout> {
    const LONGEST: usize = 400;
    let mut position = Key::from_slice(start);
    let mut play = Playout {
        worth: 0.0,
        work: 0,
    };
    // 1 while the first player is to move, and -1 while the other is.
    let mut side = 1.0;
    for _ in 0..LONGEST {
        match children.of(search.machine, &position) {
            Ok(None) => play.work += work_of(children),
            Ok(Some(ending)) => {
                let last = Verdict::of_ending(ending, search.machine.is_scoring());
                play.worth += side * last.worth() as f64;
                break;
            }
            Err(error) if error.is_invalid() => break,
            Err(error) => return Err(error),
        }
        let index = random.usize(..children.len());
        let turn = children.turn(index);
        position.copy_from_slice(children.position(index));
        play.worth += side * turn.gain as f64;
        if !turn.again {
            side = -side;
        }
    }
    Ok(play)
}
