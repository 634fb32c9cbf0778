//! Finds moves of one position without listing the others.

use std::collections::HashSet;

use crate::base::{Budget, Error, Result, Stop};
use crate::logic::{Attempt, Formula, Logic, Obstacle, Point, Term};
use crate::program::{Move, Program, State};
use crate::symbolic::{Run, Step};

/// For a question about one position, which has few unknowns.
pub(super) const WORK_AT_A_POSITION: u64 = 100_000_000;
/// More moves than this aren't listed.
pub(super) const MOST_MOVES: usize = 100_000;

/// How many of the moves that meet a condition are wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    One,
    All,
}

pub(super) fn too_many() -> Obstacle {
    Error::from(Stop::ManyMoves).into()
}

/// The moves that meet their step's condition, in the order of the rules.
pub(super) fn moves_where(
    logic: &mut Logic,
    steps: &[Step],
    conditions: &[Formula],
    count: Count,
) -> Attempt<Vec<Move>> {
    let mut found = Vec::new();
    for (step, &condition) in steps.iter().zip(conditions) {
        let wanted = logic.and(step.legal, condition);
        if count == Count::One {
            match logic.smallest(&step.vars, wanted)? {
                Some(point) => return Ok(vec![step.at(logic, &point)?]),
                None => continue,
            }
        }
        for &var in &step.vars {
            if logic.can_pass_ints(&var.into(), wanted)? {
                return Err(too_many());
            }
        }
        for point in logic.int_points(&step.vars, wanted, MOST_MOVES + 1)? {
            if found.len() == MOST_MOVES {
                return Err(too_many());
            }
            let order = step.order.iter().map(|term| logic.value_at(term, &point));
            let order = order.collect::<Attempt<Vec<i128>>>()?;
            found.push(((step.family, order), step.at(logic, &point)?));
        }
    }
    found.sort();
    let mut seen = HashSet::new();
    let moves = found.into_iter().map(|(_, made)| made);
    Ok(moves.filter(|made| seen.insert(made.clone())).collect())
}

/// About `count` legal moves with small arguments, some of each kind. None if the prover can't tell.
pub fn first_moves(
    program: &Program,
    budget: &Budget,
    state: &State,
    count: usize,
) -> Result<Vec<Move>> {
    let mut run = Run::new(program, Logic::new(budget, WORK_AT_A_POSITION));
    let mut find = || {
        let (_, steps) = run.expand(&state.into())?;
        let mut moves = Vec::new();
        for step in &steps {
            for point in
                run.logic
                    .small_points(&step.vars, step.legal, count.div_ceil(steps.len()))?
            {
                moves.push(step.at(&mut run.logic, &point)?);
            }
        }
        Ok(moves)
    };
    Ok(Obstacle::waive(find())?.unwrap_or_default())
}

/// `None` if there is no legal move, or the prover can't tell.
pub fn random_move(
    program: &Program,
    budget: &Budget,
    state: &State,
    random: &mut fastrand::Rng,
) -> Result<Option<Move>> {
    let mut run = Run::new(program, Logic::new(budget, WORK_AT_A_POSITION));
    let mut find = || {
        let (_, mut steps) = run.expand(&state.into())?;
        let logic = &mut run.logic;
        while !steps.is_empty() {
            let step = steps.swap_remove(random.u64(..steps.len() as u64) as usize);
            if logic.can_hold(step.legal)? {
                let point = random_point(logic, &step, random)?;
                return step.at(logic, &point).map(Some);
            }
        }
        Ok(None)
    };
    Ok(Obstacle::waive(find())?.flatten())
}

/// The step must have a legal move.
fn random_point(logic: &mut Logic, step: &Step, random: &mut fastrand::Rng) -> Attempt<Point> {
    /// How far an argument with no end is taken.
    const REACH: i128 = 100;

    let mut point = Point::new();
    for &var in &step.vars {
        let arg = Term::from(var);
        let so_far = logic.at(&point);
        let legal = logic.and(step.legal, so_far);
        let low = logic.least(&arg, legal)?.unwrap_or(0);
        let high = match logic.can_pass_ints(&arg, legal)? {
            true => low + REACH,
            false => logic.greatest(&arg, legal)?.unwrap_or(low),
        };
        let is_late = logic.at_most(&Term::of(random.i128(low..=high)), &arg);
        let late = logic.and(legal, is_late);
        point.insert(var, logic.least(&arg, late)?.unwrap_or(low));
    }
    Ok(point)
}
