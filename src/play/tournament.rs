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

    fn add(
        &mut self,
        Played {
            entrants, finish, ..
        }: &Played,
    ) {
        for side in Player::BOTH {
            let (own, other) = (entrants[side.index()], entrants[side.other().index()]);
            for score in [
                &mut self.cross[own][other],
                &mut self.by_side[own][side.index()],
            ] {
                *finish.winner.map_or(&mut score.drawn, |winner| {
                    if winner == side {
                        &mut score.won
                    } else {
                        &mut score.lost
                    }
                }) += 1;
            }
            self.forfeits[own] += u64::from(
                matches!(finish.cause, Cause::Forfeit(_)) && finish.winner == Some(side.other()),
            );
        }
    }
}

/// Plays every pair, with sides swapped after each game. `enter` makes an entrant's contestant for one game.
pub fn round_robin<'a>(
    analysis: &mut Analysis,
    start: &State,
    most_plies: usize,
    standings: &mut Standings,
    enter: &dyn Fn(usize) -> Box<dyn Contestant + 'a>,
    hear: &mut dyn FnMut(&Played) -> Result<()>,
) -> Result<()> {
    let (count, games, mut seeds) = (
        standings.names.len(),
        standings.games,
        fastrand::Rng::with_seed(standings.seed),
    );
    for pair in (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b])) {
        for game in 0..games {
            let entrants = if game % 2 == 0 {
                pair
            } else {
                [pair[1], pair[0]]
            };
            // Each side has dice of its own, so that a player on a clock doesn't disturb the other's.
            let (mut sides, mut record) = (
                entrants.map(|entrant| (enter(entrant), seeds.fork())),
                Record::new(start, most_plies),
            );
            let finish = loop {
                if let Some(finish) = record.finish(analysis.rules())? {
                    break finish;
                }
                let mover = record.state().mover;
                let (contestant, random) = &mut sides[mover.index()];
                match contestant.choose(analysis, record.state(), random)? {
                    Choice::Move(next) => record.play(next),
                    Choice::Forfeit(reason) => break Finish::forfeit(mover, reason),
                }
            };
            drop(sides);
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
