//! Round robins.

use super::{Cause, Choice, Contestant, Finish, Record};
use crate::base::Result;
use crate::interp::Rules;
use crate::program::{Player, State};
use crate::query::Analysis;

#[derive(Clone, Copy, Default)]
pub struct Score {
    pub won: u64,
    pub drawn: u64,
    pub lost: u64,
}

#[derive(Clone)]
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
    /// The games that reached the limit on plies.
    pub unfinished: u64,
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
    pub fn new(names: Vec<String>, games: u64, seed: Option<u64>) -> Self {
        /// A seed that zug picks is below this, and so easy to type again.
        const SEEDS: u64 = 1_000_000;
        let count = names.len();
        Self {
            names,
            games,
            seed: seed.unwrap_or_else(|| fastrand::u64(..SEEDS)),
            cross: vec![vec![Score::default(); count]; count],
            by_side: vec![Default::default(); count],
            forfeits: vec![0; count],
            unfinished: 0,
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
        let is_cut = matches!(played.finish.cause, Cause::CutShort(_));
        self.unfinished += u64::from(is_cut && played.record.is_at_limit());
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

/// A game of a match, while it lasts.
pub struct Bout {
    /// The entrant on each side.
    pub entrants: [usize; 2],
    pub record: Record,
    /// Each side has its own, so that a player on a clock doesn't disturb the other's.
    dice: [fastrand::Rng; 2],
    forfeit: Option<Finish>,
}

impl Bout {
    pub fn mover(&self) -> Player {
        self.record.state().mover
    }

    /// Lets a contestant choose for the side to move.
    pub fn ask(&mut self, contestant: &mut dyn Contestant, analysis: &mut Analysis) -> Result<()> {
        let dice = &mut self.dice[self.mover().index()];
        let choice = contestant.choose(analysis, &self.record, dice)?;
        self.make(choice);
        Ok(())
    }

    pub fn make(&mut self, choice: Choice) {
        match choice {
            Choice::Move(next) => self.record.play(next),
            Choice::Forfeit(reason) => self.forfeit = Some(Finish::forfeit(self.mover(), reason)),
        }
    }
}

/// What a round robin has come to.
pub enum Stage<'a> {
    /// This game waits for a move.
    Turn(&'a mut Bout),
    /// A game has ended, and is counted.
    Played(Box<Played>),
    Over,
}

/// Every pair plays, with sides swapped after each game. It never asks a player itself, so its
/// driver can leave it between two moves.
pub struct RoundRobin {
    pub standings: Standings,
    start: State,
    most_plies: usize,
    seeds: fastrand::Rng,
    /// The entrants of each game that is still to begin.
    schedule: Box<dyn Iterator<Item = [usize; 2]> + Send>,
    pub bout: Option<Bout>,
}

impl RoundRobin {
    pub fn new(standings: Standings, start: &State, most_plies: usize) -> Self {
        let count = standings.names.len();
        let games = standings.games;
        let pairs = (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)));
        let schedule = pairs.flat_map(move |(a, b)| {
            (0..games).map(move |game| if game % 2 == 0 { [a, b] } else { [b, a] })
        });
        Self {
            seeds: fastrand::Rng::with_seed(standings.seed),
            standings,
            start: start.clone(),
            most_plies,
            schedule: Box::new(schedule),
            bout: None,
        }
    }

    pub fn stage(&mut self, rules: Rules) -> Result<Stage<'_>> {
        let bout = match self.bout.take() {
            Some(bout) => bout,
            None => match self.schedule.next() {
                Some(entrants) => self.begin(entrants),
                None => return Ok(Stage::Over),
            },
        };
        let finish = match bout.forfeit.clone() {
            Some(forfeit) => Ok(Some(forfeit)),
            None => bout.record.finish(rules),
        };
        let Ok(Some(finish)) = finish else {
            // After a limit the game can go on.
            let bout = self.bout.insert(bout);
            return finish.map(|_| Stage::Turn(bout));
        };
        let played = Played {
            entrants: bout.entrants,
            record: bout.record,
            finish,
        };
        self.standings.add(&played);
        Ok(Stage::Played(Box::new(played)))
    }

    fn begin(&mut self, entrants: [usize; 2]) -> Bout {
        Bout {
            entrants,
            record: Record::new(&self.start, self.most_plies),
            dice: entrants.map(|_| self.seeds.fork()),
            forfeit: None,
        }
    }
}
