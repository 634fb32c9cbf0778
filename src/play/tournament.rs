//! Round robins.

use super::{Cause, Choice, Contestant, Finish, Record};
use crate::base::Result;
use crate::program::{Player, State};
use crate::query::Analysis;

#[derive(Clone, Copy, Default)]
pub struct Score {
    pub won: u64,
    pub drawn: u64,
    pub lost: u64,
}

pub struct Standings {
    pub names: Vec<String>,
    /// The games for each pair.
    pub games: u64,
    pub seed: u64,
    /// `cross[a][b]` is the score of `a` against `b`.
    pub cross: Vec<Vec<Score>>,
    /// For each entrant, their score on each side.
    pub by_side: Vec<[Score; 2]>,
    pub forfeits: Vec<u64>,
}

/// One game of a match.
pub struct Played {
    /// The entrant on each side.
    pub entrants: [usize; 2],
    pub record: Record,
    pub finish: Finish,
}

impl Score {
    /// Counts a game that was played on `side`.
    fn add(&mut self, side: Player, winner: Option<Player>) {
        match winner {
            None => self.drawn += 1,
            Some(winner) if winner == side => self.won += 1,
            Some(_) => self.lost += 1,
        }
    }
}

impl std::iter::Sum for Score {
    fn sum<I: Iterator<Item = Score>>(scores: I) -> Self {
        scores.fold(Self::default(), |a, b| Self {
            won: a.won + b.won,
            drawn: a.drawn + b.drawn,
            lost: a.lost + b.lost,
        })
    }
}

impl Standings {
    pub fn new(names: Vec<String>, games: u64, seed: u64) -> Self {
        let count = names.len();
        Self {
            names,
            games,
            seed,
            cross: vec![vec![Score::default(); count]; count],
            by_side: vec![Default::default(); count],
            forfeits: vec![0; count],
        }
    }

    pub fn total(&self, entrant: usize) -> Score {
        self.cross[entrant].iter().copied().sum()
    }

    /// The score of whoever played this side.
    pub fn of_side(&self, side: Player) -> Score {
        self.by_side.iter().map(|sides| sides[side.index()]).sum()
    }

    fn add(&mut self, played: &Played) {
        let winner = played.finish.winner;
        let is_forfeit = matches!(played.finish.cause, Cause::Forfeit(_));
        for side in Player::BOTH {
            let own = played.entrants[side.index()];
            let other = played.entrants[side.other().index()];
            self.cross[own][other].add(side, winner);
            self.by_side[own][side.index()].add(side, winner);
            if is_forfeit && winner == Some(side.other()) {
                self.forfeits[own] += 1;
            }
        }
    }
}

/// One side of one game.
struct Seat<'a> {
    contestant: Box<dyn Contestant + 'a>,
    /// Its own, so that a player on a clock doesn't disturb the other's.
    dice: fastrand::Rng,
}

/// Plays a game to its end. The seats are given up with it, which stops an outside program.
fn play_out(analysis: &mut Analysis, record: &mut Record, mut seats: [Seat; 2]) -> Result<Finish> {
    loop {
        if let Some(finish) = record.finish(analysis.rules())? {
            return Ok(finish);
        }
        let mover = record.state().mover;
        let Seat { contestant, dice } = &mut seats[mover.index()];
        match contestant.choose(analysis, record.state(), dice)? {
            Choice::Move(next) => record.play(next),
            Choice::Forfeit(reason) => return Ok(Finish::forfeit(mover, reason)),
        }
    }
}

/// Plays every pair, with sides swapped after each game. `enter` makes an entrant's contestant for
/// one game, and `hear` is told of each game when it is over.
pub fn round_robin<'a>(
    analysis: &mut Analysis,
    start: &State,
    most_plies: usize,
    standings: &mut Standings,
    enter: &dyn Fn(usize) -> Box<dyn Contestant + 'a>,
    hear: &mut dyn FnMut(&Played) -> Result<()>,
) -> Result<()> {
    let count = standings.names.len();
    let mut seeds = fastrand::Rng::with_seed(standings.seed);
    let pairs = (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b)));
    for (a, b) in pairs {
        for game in 0..standings.games {
            let entrants = if game % 2 == 0 { [a, b] } else { [b, a] };
            let seats = entrants.map(|entrant| Seat {
                contestant: enter(entrant),
                dice: seeds.fork(),
            });
            let mut record = Record::new(start, most_plies);
            let finish = play_out(analysis, &mut record, seats)?;
            let played = Played {
                entrants,
                record,
                finish,
            };
            standings.add(&played);
            hear(&played)?;
        }
    }
    Ok(())
}
