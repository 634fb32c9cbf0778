//! The run on unknowns against the interpreter, on seeded random rules.

mod chains;
mod random_rules;

use std::collections::HashMap;

use super::range::{Range, shaped_like};
use crate::base::{Budget, Limits, Source, spawn_deep};
use crate::check::{Checker, Params, Rulebook};
use crate::game;
use crate::interp::Rules;
use crate::logic::{Attempt, Formula, Logic, Obstacle, Point};
use crate::program::{Move, State, Type};
use crate::symbolic::{Ending, Step};
use random_rules::Writer;

const GAMES: u64 = 150;
const POSITIONS: usize = 12;
/// A game that needs more is counted as too large.
const WORK: u64 = 3_000_000;

#[derive(Debug, Default)]
struct Tally {
    games: u64,
    failures: usize,
    /// Positions where the run sees a failure that the interpreter doesn't meet.
    false_alarms: usize,
    endings: usize,
    moves: usize,
}

/// What the run on unknowns makes of a game.
struct Expansion<'a> {
    range: Range<'a>,
    fails: Formula,
    ending: Ending,
    steps: Vec<Step>,
}

impl<'a> Expansion<'a> {
    fn of(mut range: Range<'a>) -> Attempt<Self> {
        let (ending, steps) = range.run.expand(&range.world)?;
        Ok(Self {
            fails: range.run.take_failures(),
            range,
            ending,
            steps,
        })
    }

    fn holds(&mut self, formula: Formula, point: &Point) -> Attempt<bool> {
        let logic = &mut self.range.run.logic;
        let here = logic.at(point);
        let both = logic.and(here, formula);
        logic.can_hold(both)
    }

    fn ending_at(&mut self, point: &Point) -> Attempt<Vec<game::Ending>> {
        let mut endings = Vec::new();
        for (formula, ending) in [
            (self.ending.won, game::Ending::Win),
            (self.ending.lost, game::Ending::Loss),
            (self.ending.drawn, game::Ending::Draw),
        ] {
            endings.extend(self.holds(formula, point)?.then_some(ending));
        }
        Ok(endings)
    }

    fn moves_at(&mut self, point: &Point) -> Attempt<HashMap<Move, State>> {
        let logic = &mut self.range.run.logic;
        let here = logic.at(point);
        let mut moves = HashMap::new();
        for step in &self.steps {
            let legal = logic.and(here, step.legal);
            for mut choice in logic.int_points(&step.vars, legal, usize::MAX)? {
                choice.extend(point);
                let next = step.next.at(logic, &choice)?.unwrap();
                moves.insert(step.at(logic, &choice)?, next);
            }
        }
        Ok(moves)
    }
}

fn random_point(range: &Range, random: &mut fastrand::Rng) -> Point {
    let reach = random.choice([3, 3, 9, 1000]).unwrap();
    let number = |ty: &Type, random: &mut fastrand::Rng| {
        random.i64(ty.bounds().low.max(-reach)..=ty.bounds().high.min(reach))
    };
    let unknowns = range.unknowns.iter();
    unknowns
        .map(|unknown| (unknown.var, number(&unknown.ty, random).into()))
        .collect()
}

fn compare(seed: u64, budget: &Budget, tally: &mut Tally) -> Attempt<()> {
    let text = Writer::game(seed);
    let book = Rulebook::read(&Source::new("random.game", &text));
    let checker = Checker::new(book, Params::default(), budget);
    let program = checker
        .program()
        .unwrap_or_else(|error| panic!("{text}\n{error}"));
    let claim = shaped_like(program, &program.start);
    let mut symbolic = Expansion::of(Range::new(&claim, Logic::new(budget, WORK))?)?;
    let rules = Rules { program, budget };
    let mut random = fastrand::Rng::with_seed(seed);
    for _ in 0..POSITIONS {
        let point = random_point(&symbolic.range, &mut random);
        let state = symbolic.range.state_at(&point)?.unwrap();
        let place = format!("seed {seed} at {state:?}:\n{text}");
        let fails = symbolic.holds(symbolic.fails, &point)?;
        match rules.expand(&state) {
            Err(error) => {
                assert!(fails, "{place}\n{error}");
                tally.failures += 1;
            }
            Ok(_) if fails => tally.false_alarms += 1,
            Ok(real) => {
                let ending = Vec::from_iter(real.ending);
                assert_eq!(symbolic.ending_at(&point)?, ending, "{place}");
                let moves = real.moves.into_iter().map(|next| (next.made, next.state));
                let moves: HashMap<Move, State> = moves.collect();
                assert_eq!(symbolic.moves_at(&point)?, moves, "{place}");
                tally.endings += ending.len();
                tally.moves += moves.len();
            }
        }
    }
    tally.games += 1;
    Ok(())
}

#[test]
fn the_run_on_unknowns_agrees_with_the_interpreter() {
    let budget = Budget::new(Limits::default());
    let run = || {
        let mut tally = Tally::default();
        for seed in 0..GAMES {
            match compare(seed, &budget, &mut tally) {
                Ok(()) | Err(Obstacle::TooLarge) => {}
                Err(Obstacle::Outside(why)) => panic!("{}\n{why:?}", Writer::game(seed)),
                Err(_) => panic!("seed {seed} was stopped"),
            }
        }
        tally
    };
    let tally = std::thread::scope(|scope| spawn_deep(scope, run).unwrap().join().unwrap());
    let is_thorough = tally.games > GAMES * 3 / 4
        && tally.false_alarms < 50
        && tally.failures > 100
        && tally.endings > 100
        && tally.moves > 1000;
    assert!(is_thorough, "{tally:?}");
}
