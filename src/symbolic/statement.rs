//! Statements. Both arms of an `if` are run, and what they leave is merged.

use crate::base::{Span, text};
use crate::logic::{Attempt, Formula, Term};
use crate::program::tree::{Block, Edit, Expr, ExprKind, Function, Rooted, Statement};

use super::run::{Run, Store, World, no_plain_turns, outside, outside_for};
use super::value::{Item, Sym};

/// A `while` is followed for this many rounds, if its condition is constant in each.
const MOST_ROUNDS: usize = 4096;

/// A way out of a block that doesn't lead to its end.
struct Jump {
    when: Formula,
    store: Store,
}

#[derive(Default)]
pub(super) struct Exits {
    breaks: Vec<Jump>,
    continues: Vec<Jump>,
    returns: Vec<Item>,
}

type Change<'c, 'a> = &'c mut dyn FnMut(&mut Run<'a>, Sym) -> Attempt<Sym>;

impl<'a> Run<'a> {
    /// The position that `setup` or a symmetry leaves.
    pub fn changed_by(
        &mut self,
        world: &World,
        block: &Rooted<Block>,
        span: &Span,
    ) -> Attempt<World> {
        self.visiting(world, |run| {
            run.in_frame(block.slots, Vec::new(), |run| {
                run.block(&block.code, &mut Exits::default(), span)
            })?;
            Ok(run.world())
        })
    }

    pub(super) fn call(
        &mut self,
        function: &Function,
        args: Vec<Sym>,
        span: &Span,
    ) -> Attempt<Sym> {
        self.in_frame(function.body.slots, args, |run| {
            let mut exits = Exits::default();
            run.block(&function.body.code, &mut exits, span)?;
            // Whatever gets here has met no `return`.
            run.fail_if(Formula::TRUE, span);
            let Some(Item { mut value, .. }) = exits.returns.pop() else {
                return Ok(Sym::placeholder(&function.result));
            };
            for earlier in exits.returns {
                value = run.merge(earlier.is_there, &earlier.value, &value, span)?;
            }
            Ok(value)
        })
    }

    /// Afterwards `reached` holds where its end is. `span` is blamed for what has none of its own.
    pub(super) fn block(
        &mut self,
        block: &[Statement],
        exits: &mut Exits,
        span: &Span,
    ) -> Attempt<()> {
        for statement in block {
            if self.reached == Formula::FALSE {
                break;
            }
            self.deeper(|run| run.statement(statement, exits, span))?;
        }
        Ok(())
    }

    fn statement(&mut self, statement: &Statement, exits: &mut Exits, span: &Span) -> Attempt<()> {
        match statement {
            Statement::Let(slot, value) => self.store.locals[*slot] = Some(self.eval(value)?),
            Statement::Assign(place, value) => {
                let value = self.eval(value)?;
                self.change(place, &mut |_, _| Ok(value.clone()))?;
            }
            Statement::Edit(place, edit, span) => {
                self.change(place, &mut |run, list| run.edited(list, place, edit, span))?;
            }
            Statement::If(arms, otherwise) => self.branch(arms, otherwise, exits, span)?,
            Statement::For(binder, domain, body) => {
                let mut own = Exits::default();
                for Item { is_there, value } in self.listed(domain)? {
                    let round = |run: &mut Self, own: &mut Exits| {
                        run.bind(binder, value, &domain.span)?;
                        run.round(body, own, span)
                    };
                    self.fork(is_there, &mut own, &domain.span, round, |_, _| Ok(()))?;
                }
                self.end_loop(own, exits, span)?;
            }
            Statement::While(condition, body) => self.repeat(condition, body, exits)?,
            Statement::Break => exits.breaks.push(self.jump()),
            Statement::Continue => exits.continues.push(self.jump()),
            Statement::Return(value) => exits.returns.push(Item {
                value: self.eval(value)?,
                is_there: std::mem::replace(&mut self.reached, Formula::FALSE),
            }),
            Statement::Require(condition) => {
                let holds = self.holds(condition)?;
                self.reached = self.logic.and(self.reached, holds);
            }
            Statement::Again | Statement::Gain(_) => return Err(no_plain_turns(span)),
        }
        Ok(())
    }

    fn branch(
        &mut self,
        arms: &[(Expr, Block)],
        otherwise: &[Statement],
        exits: &mut Exits,
        span: &Span,
    ) -> Attempt<()> {
        let Some(((condition, body), rest)) = arms.split_first() else {
            return self.block(otherwise, exits, span);
        };
        let holds = self.holds(condition)?;
        let then = |run: &mut Self, exits: &mut Exits| run.block(body, exits, span);
        let or_else = |run: &mut Self, exits: &mut Exits| {
            run.deeper(|run| run.branch(rest, otherwise, exits, span))
        };
        self.fork(holds, exits, &condition.span, then, or_else)
    }

    fn fork(
        &mut self,
        condition: Formula,
        exits: &mut Exits,
        span: &Span,
        then: impl FnOnce(&mut Self, &mut Exits) -> Attempt<()>,
        otherwise: impl FnOnce(&mut Self, &mut Exits) -> Attempt<()>,
    ) -> Attempt<()> {
        match condition {
            Formula::TRUE => return then(self, exits),
            Formula::FALSE => return otherwise(self, exits),
            _ => {}
        }
        let before = self.reached;
        let starts = [condition, !condition].map(|side| self.logic.and(before, side));
        let store = self.store.clone();
        self.reached = starts[0];
        then(self, exits)?;
        let first = self.jump();
        self.store = store;
        self.reached = starts[1];
        otherwise(self, exits)?;

        let ends = [first.when, self.reached];
        match ends {
            [Formula::FALSE, _] => {}
            [_, Formula::FALSE] => self.store = first.store,
            _ => self.merge_store(condition, &first.store, span)?,
        }
        self.reached = if ends == starts {
            before
        } else {
            self.logic.any(ends)
        };
        Ok(())
    }

    fn jump(&mut self) -> Jump {
        Jump {
            when: std::mem::replace(&mut self.reached, Formula::FALSE),
            store: self.store.clone(),
        }
    }

    /// Lets jumps land here.
    fn land(&mut self, jumps: Vec<Jump>, span: &Span) -> Attempt<()> {
        for Jump { when, store } in jumps {
            if self.reached == Formula::FALSE {
                self.store = store;
            } else {
                self.merge_store(when, &store, span)?;
            }
            self.reached = self.logic.or(self.reached, when);
        }
        Ok(())
    }

    fn round(&mut self, body: &[Statement], own: &mut Exits, span: &Span) -> Attempt<()> {
        self.block(body, own, span)?;
        self.land(std::mem::take(&mut own.continues), span)
    }

    fn end_loop(&mut self, own: Exits, exits: &mut Exits, span: &Span) -> Attempt<()> {
        exits.returns.extend(own.returns);
        self.land(own.breaks, span)
    }

    fn repeat(&mut self, condition: &Expr, body: &[Statement], exits: &mut Exits) -> Attempt<()> {
        let span = &condition.span;
        let mut own = Exits::default();
        for _ in 0..MOST_ROUNDS {
            let goes_on = if self.reached == Formula::FALSE {
                Formula::FALSE
            } else {
                self.holds(condition)?
            };
            match goes_on {
                Formula::FALSE => return self.end_loop(own, exits, span),
                Formula::TRUE => self.round(body, &mut own, span)?,
                _ => break,
            }
        }
        Err(outside_for(
            span,
            text!("the prover follows a `while` only if its number of rounds is fixed"),
        ))
    }

    /// Replaces what is at a place by what `change` makes of it.
    fn change(&mut self, place: &Expr, change: Change<'_, 'a>) -> Attempt<()> {
        let span = &place.span;
        match &place.kind {
            ExprKind::Local(slot) => {
                let old = self.eval(place)?;
                self.store.locals[*slot] = Some(change(self, old)?);
            }
            ExprKind::Field(index) => {
                self.store.fields[*index] = change(self, self.store.fields[*index].clone())?;
                self.check_limits(*index, span);
            }
            ExprKind::Index(base, index) => self.change(base, &mut |run, list| {
                let Sym::List(items) = list else {
                    return Err(outside(span));
                };
                let picks = run.picks_of(&items, &base.ty, index)?;
                let mut items = items.to_vec();
                for (item, pick) in items.iter_mut().zip(picks) {
                    if pick != Formula::FALSE {
                        let changed = run.given(pick, |run| change(run, item.value.clone()))?;
                        item.value = run.merge(pick, &changed, &item.value, span)?;
                    }
                }
                Ok(Sym::of_items(items))
            })?,
            _ => return Err(outside(span)),
        }
        Ok(())
    }

    /// Whether a field is within the limits that its type doesn't show.
    pub fn is_within_limits(&mut self, index: usize, value: &Sym) -> Formula {
        let limits = self.limits.get(index).cloned().unwrap_or_default();
        let mut fits = Formula::TRUE;
        if let Some(bounds) = &limits.bounds {
            fits = self.fits(value, &self.program.fields[index].ty, Some(bounds));
        }
        if let (Some(capacity), Sym::List(items)) = (&limits.capacity, value) {
            let length = self.length(items);
            let has_room = self.logic.at_most(&length, capacity);
            fits = self.logic.and(fits, has_room);
        }
        fits
    }

    pub(super) fn check_limits(&mut self, index: usize, span: &Span) {
        let fits = self.is_within_limits(index, &self.store.fields[index].clone());
        self.fail_if(!fits, span);
    }

    fn edited(&mut self, list: Sym, place: &Expr, edit: &Edit, span: &Span) -> Attempt<Sym> {
        let Sym::List(items) = list else {
            return Err(outside(span));
        };
        let mut items = items.to_vec();
        match edit {
            Edit::Append(value) => items.push(Item::sure(self.eval(value)?)),
            Edit::Insert(index, value) => {
                // It may go before any item, or before this one at the end.
                items.push(Item::sure(Sym::Int(Term::of(0))));
                let picks = self.picks_of(&items, &place.ty, index)?;
                let value = self.eval(value)?;
                let pairs = picks.into_iter().zip(items);
                let with_new = |(is_there, old)| {
                    [
                        Item {
                            is_there,
                            value: value.clone(),
                        },
                        old,
                    ]
                };
                items = pairs.flat_map(with_new).collect();
                items.pop();
            }
            Edit::Pop(index) => {
                let picks = self.picks_of(&items, &place.ty, index)?;
                for (item, pick) in items.iter_mut().zip(picks) {
                    item.is_there = self.logic.and(item.is_there, !pick);
                }
            }
            Edit::Add(_) | Edit::Remove(_) => return Err(outside(span)),
        }
        self.check_length(&items, self.program.storage(place), span);
        Ok(Sym::of_items(items))
    }
}
