//! What a proved claim says of one position. The position has the claim's params among its fields.

use super::moves::{Count, WORK_AT_A_POSITION, moves_where};
use super::range::Range;
use crate::base::{Budget, Result, broken};
use crate::logic::{Attempt, Formula, Logic, Obstacle, Point};
use crate::program::builtins::overflow;
use crate::program::claim::Claim;
use crate::program::{Move, Program, State};
use crate::symbolic::{Run, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Worth {
    pub is_lost: bool,
    pub grundy: Option<u64>,
}

impl Worth {
    pub fn of_grundy(grundy: u64) -> Self {
        Self {
            is_lost: grundy == 0,
            grundy: Some(grundy),
        }
    }
}

/// What a move is to lead to.
#[derive(Clone, Copy)]
pub enum Aim {
    Loss,
    Grundy(u64),
}

fn within<'a>(
    claim: &'a Claim,
    budget: &Budget,
    state: &State,
) -> Attempt<Option<(Range<'a>, World)>> {
    let mut range = Range::at(claim, Logic::new(budget, WORK_AT_A_POSITION), state)?;
    let world = range.world.clone();
    let inside = range.contains(&world)?;
    let fails = range.run.take_failures();
    let is_inside = range.run.logic.can_hold(inside)? && !range.run.logic.can_hold(fails)?;
    Ok(is_inside.then_some((range, world)))
}

/// Whether the position is in the range. The claim need not be proved.
pub fn covers(claim: &Claim, budget: &Budget, state: &State) -> Result<bool> {
    Ok(Obstacle::waive(within(claim, budget, state))?
        .flatten()
        .is_some())
}

/// `None` outside the range.
pub fn worth_by_claim(claim: &Claim, budget: &Budget, state: &State) -> Attempt<Option<Worth>> {
    let Some((mut range, world)) = within(claim, budget, state)? else {
        return Ok(None);
    };
    let said = range.says(&world, Formula::TRUE)?;
    let logic = &mut range.run.logic;
    let Some(number) = said.number else {
        let is_lost = logic.can_hold(said.is_lost)?;
        return Ok(Some(Worth {
            is_lost,
            grundy: None,
        }));
    };
    let number = i64::try_from(logic.value_at(&number, &Point::new())?).map_err(|_| overflow())?;
    Ok(Some(Worth::of_grundy(number as u64)))
}

/// `None` outside the range. To aim at a Grundy number, the claim must give those.
pub fn moves_by_claim(
    claim: &Claim,
    budget: &Budget,
    state: &State,
    aim: Aim,
    count: Count,
) -> Attempt<Option<Vec<Move>>> {
    let Some((mut range, world)) = within(claim, budget, state)? else {
        return Ok(None);
    };
    let (_, steps) = range.run.expand(&world)?;
    let mut conditions = Vec::new();
    for step in &steps {
        let said = range.arrival(step, Formula::TRUE)?.said;
        conditions.push(match (aim, said.number) {
            (Aim::Loss, _) => said.is_lost,
            (Aim::Grundy(wanted), Some(number)) => range.run.logic.is(&number, wanted.into()),
            (Aim::Grundy(_), None) => broken("a claim of outcomes was asked for a Grundy number"),
        });
    }
    moves_where(&mut range.run.logic, &steps, &conditions, count).map(Some)
}

/// Whether the game is shown to be over within two moves of each player, under best play.
pub fn is_decided_soon(program: &Program, budget: &Budget, state: &State) -> Result<bool> {
    const WORK: u64 = 1_000_000;

    let mut run = Run::new(program, Logic::new(budget, WORK));
    let is_decided = run
        .is_decided_within(&state.into(), 2)
        .and_then(|it| run.logic.can_hold(it));
    Ok(Obstacle::waive(is_decided)? == Some(true))
}
