//! The moves of a position, and how it has ended.

use crate::logic::{Attempt, Formula, Logic, Obstacle, Point, Term, Var};
use crate::program::tree::{EndResult, Family, Proviso};
use crate::program::{Move, Value};

use super::domain::{Choice, Listing, numbered};
use super::run::{Run, Stuck, World, no_plain_turns};
use super::statement::Exits;
use super::value::{Item, Sym};

/// Stands for a move for each value of `vars` where it is legal. Two may be the same move.
#[derive(Clone)]
pub struct Step {
    pub family: usize,
    pub args: Vec<Sym>,
    pub vars: Vec<Var>,
    pub legal: Formula,
    pub next: World,
    /// Sorts the moves of a family as the rules list them.
    pub order: Vec<Term>,
}

/// For the mover. No two hold at once.
#[derive(Clone, Copy)]
pub struct Ending {
    pub won: Formula,
    pub lost: Formula,
    pub drawn: Formula,
    /// Any of the three.
    pub over: Formula,
    /// Whether it is lost though no `end` holds.
    pub stuck: Formula,
}

impl Ending {
    pub const NONE: Self = Self {
        won: Formula::FALSE,
        lost: Formula::FALSE,
        drawn: Formula::FALSE,
        over: Formula::FALSE,
        stuck: Formula::FALSE,
    };
}

impl Step {
    /// Whether it has a legal move that meets a condition.
    pub fn can_give(&self, logic: &mut Logic, condition: Formula) -> Formula {
        let both = logic.and(self.legal, condition);
        logic.exists(&self.vars, both)
    }

    /// The move at a point. It is too large if an argument is no int.
    pub fn at(&self, logic: &mut Logic, point: &Point) -> Attempt<Move> {
        let value = |arg: &Sym| arg.at(logic, point)?.ok_or(Obstacle::TooLarge);
        Ok(Move {
            family: self.family,
            args: self
                .args
                .iter()
                .map(value)
                .collect::<Attempt<Vec<Value>>>()?,
        })
    }
}

impl Run<'_> {
    /// A finished position has no legal move.
    pub fn expand(&mut self, world: &World) -> Attempt<(Ending, Vec<Step>)> {
        self.visiting(world, |run| {
            let mut ending = run.ends()?;
            let mut steps = match ending.over {
                Formula::TRUE => Vec::new(),
                over => run.given(!over, |run| run.moves(run.program.families.len()))?,
            };
            for step in &mut steps {
                step.legal = run.logic.and(!ending.over, step.legal);
            }
            let has_move = run.has_move(&steps);
            ending.stuck = run.logic.and(!ending.over, !has_move);
            ending.lost = run.logic.or(ending.lost, ending.stuck);
            ending.over = !has_move;
            Ok((ending, steps))
        })
    }

    fn has_move(&mut self, steps: &[Step]) -> Formula {
        steps.iter().fold(Formula::FALSE, |some, step| {
            let can_move = step.can_give(&mut self.logic, Formula::TRUE);
            self.logic.or(some, can_move)
        })
    }

    pub(super) fn is_stuck(&mut self) -> Attempt<Formula> {
        if let Stuck::Known(is_stuck) = self.stuck {
            return Ok(is_stuck);
        }
        let steps = self.moves(self.program.families.len())?;
        Ok(!self.has_move(&steps))
    }

    /// What the `end` lines say.
    fn ends(&mut self) -> Attempt<Ending> {
        let mut ending = Ending::NONE;
        if self.program.scoring {
            return Err(no_plain_turns(&self.program.families[0].span));
        }
        for end in &self.program.ends {
            if ending.over == Formula::TRUE {
                break;
            }
            self.in_frame(end.slots, Vec::new(), |run| {
                let holds = run.given(!ending.over, |run| run.holds(&end.condition))?;
                let is_first = run.logic.and(!ending.over, holds);
                ending.over = run.logic.or(ending.over, holds);
                let (EndResult::Wins(player) | EndResult::Loses(player)) = &end.result else {
                    ending.drawn = run.logic.or(ending.drawn, is_first);
                    return Ok(());
                };
                let player = run.given(is_first, |run| run.int(player))?;
                let is_mover = run.logic.equal(&player, &run.mover);
                let wins = if matches!(end.result, EndResult::Wins(_)) {
                    is_mover
                } else {
                    !is_mover
                };
                for (result, side) in [(&mut ending.won, wins), (&mut ending.lost, !wins)] {
                    let here = run.logic.and(is_first, side);
                    *result = run.logic.or(*result, here);
                }
                Attempt::Ok(())
            })?;
        }
        Ok(ending)
    }

    /// The moves of the first `count` families, whatever the ends say.
    pub(super) fn moves(&mut self, count: usize) -> Attempt<Vec<Step>> {
        let outer = self.stuck;
        let mut steps = Vec::new();
        for (index, family) in self.program.families[..count].iter().enumerate() {
            if family.reads_stuck() {
                self.stuck = Stuck::Known(!self.has_move(&steps));
            }
            steps.extend(self.moves_of(index)?);
        }
        self.stuck = outer;
        Ok(steps)
    }

    pub(super) fn moves_of(&mut self, index: usize) -> Attempt<Vec<Step>> {
        let family = &self.program.families[index];
        let nothing = numbered([Item::sure(Sym::list([]))]).remove(0);
        let mut steps = Vec::new();
        self.in_frame(family.slots, Vec::new(), |run| {
            run.choose_args(index, 0, &nothing, &mut steps)
        })?;
        Ok(steps)
    }

    /// The first `chosen` locals hold the arguments that `so_far` has chosen.
    fn choose_args(
        &mut self,
        index: usize,
        chosen: usize,
        so_far: &Choice,
        steps: &mut Vec<Step>,
    ) -> Attempt<()> {
        let mut passes = Formula::TRUE;
        for proviso in &self.program.families[index].provisos[chosen] {
            match proviso {
                _ if passes == Formula::FALSE => break,
                Proviso::Let(slot, value) => {
                    let value = self.given(passes, |run| run.eval(value))?;
                    self.store.locals[*slot] = Some(value);
                }
                Proviso::When(condition) => {
                    let holds = self.given(passes, |run| run.holds(condition))?;
                    passes = self.logic.and(passes, holds);
                }
            }
        }
        if passes == Formula::FALSE {
            return Ok(());
        }
        let mut so_far = so_far.clone();
        so_far.item.is_there = self.logic.and(so_far.item.is_there, passes);
        self.given(passes, |run| {
            run.choose_next_arg(index, chosen, &so_far, steps)
        })
    }

    /// The same, once the provisos so far have passed.
    fn choose_next_arg(
        &mut self,
        index: usize,
        chosen: usize,
        so_far: &Choice,
        steps: &mut Vec<Step>,
    ) -> Attempt<()> {
        let family = &self.program.families[index];
        let Some(param) = family.params.get(chosen) else {
            let args = self.store.locals[..chosen]
                .iter()
                .flatten()
                .cloned()
                .collect();
            if let Some((is_allowed, next)) = self.attempt(family)? {
                steps.push(Step {
                    family: index,
                    args,
                    vars: so_far.vars.clone(),
                    legal: self.logic.and(so_far.item.is_there, is_allowed),
                    next,
                    order: so_far.order.clone(),
                });
            }
            return Ok(());
        };
        for choice in self.choices(&param.domain, Listing::Quantified)? {
            self.store.locals[chosen] = Some(choice.item.value.clone());
            let is_there = choice.item.is_there;
            let further = self.within(so_far, choice);
            self.given(is_there, |run| {
                run.deeper(|run| run.choose_args(index, chosen + 1, &further, steps))
            })?;
        }
        Ok(())
    }

    /// Where the move in hand is legal, and the position after it. `None` if it never is.
    fn attempt(&mut self, family: &Family) -> Attempt<Option<(Formula, World)>> {
        let is_allowed = match &family.guard {
            Some(guard) => self.holds(guard)?,
            None => Formula::TRUE,
        };
        if is_allowed == Formula::FALSE {
            return Ok(None);
        }
        let before = self.store.clone();
        let is_required = self.given(is_allowed, |run| {
            run.block(&family.body, &mut Exits::default(), &family.span)?;
            Attempt::Ok(run.reached)
        })?;
        let next = World {
            fields: std::mem::replace(&mut self.store, before).fields,
            mover: self.other(&self.mover.clone()),
        };
        let legal = self.logic.and(is_allowed, is_required);
        Ok((legal != Formula::FALSE).then_some((legal, next)))
    }
}
