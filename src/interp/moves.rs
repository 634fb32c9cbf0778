//! Lists the legal moves. Each is made on the interpreter's own position, and then taken back.

use std::ops::ControlFlow::{Break, Continue};

use rustc_hash::FxHashSet;

use super::statement::Flow;
use super::{Interp, Onward};
use crate::base::{Result, broken, text};
use crate::game::{Ending, Turn};
use crate::program::tree::{Expr, ExprKind, Family};
use crate::program::{Move, State, Value};

/// A legal move as it is being listed.
pub struct Made<'m> {
    pub family: usize,
    pub args: &'m [Value],
    pub state: &'m State,
    pub turn: Turn,
}

type Visit<'v> = &'v mut dyn FnMut(Made) -> Result<Onward>;

/// How many of the moves are wanted.
pub(super) enum Demand<'v> {
    All(Visit<'v>),
    /// Those up to where the visitor breaks off.
    Until(Visit<'v>),
    /// Only whether there is one. No body runs unless it has a `require`.
    Existence,
}

/// What is needed while the moves of one position are listed.
struct Listing<'v> {
    /// The fields before any move.
    before: Vec<Value>,
    found: bool,
    demand: Demand<'v>,
}

impl Interp<'_> {
    /// Visits each legal move, unless an end holds. Says nothing of having no move.
    pub fn expand(&mut self, visit: &mut dyn FnMut(Made) -> Result<()>) -> Result<Option<Ending>> {
        self.expand_for(Demand::All(&mut |made| visit(made).map(Continue)))
    }

    pub(super) fn expand_for(&mut self, demand: Demand) -> Result<Option<Ending>> {
        let result = match self.ending() {
            Ok(None) => self.list_moves(demand).map(|_| None),
            decided => decided,
        };
        result.map_err(|error| self.in_position(error))
    }

    pub(super) fn is_stuck(&mut self) -> Result<bool> {
        if let Some(known) = self.stuck {
            return Ok(known);
        }
        let stuck = !self.list_moves(Demand::Existence)?;
        self.stuck = Some(stuck);
        Ok(stuck)
    }

    /// Says whether there was a move.
    fn list_moves(&mut self, demand: Demand) -> Result<bool> {
        let mut listing = Listing {
            before: self.state.fields.clone(),
            found: false,
            demand,
        };
        for (index, family) in self.program.families.iter().enumerate() {
            // In a guard, `stuck` speaks of the moves above. So it never starts another listing.
            self.stuck = Some(!listing.found);
            let onward = self.in_frame(family.slots, [], |interp| {
                interp.choose_args(index, family, 0, &mut listing)
            })?;
            if onward.is_break() {
                break;
            }
        }
        Ok(listing.found)
    }

    /// Tries each way to choose the rest of the arguments. The first `chosen` locals hold those
    /// that are chosen already.
    fn choose_args(
        &mut self,
        index: usize,
        family: &Family,
        chosen: usize,
        listing: &mut Listing,
    ) -> Result<Onward> {
        let Some(param) = family.params.get(chosen) else {
            return self.attempt(index, family, listing);
        };
        // Otherwise the moves would fill the memory long before the steps ran out.
        if matches!(listing.demand, Demand::All(_)) && self.outlasts_steps(&param.domain) {
            return Err(self.meter.exhausted().or_at(&param.domain.span));
        }
        let mut seen = FxHashSet::default();
        self.each(&param.domain, &mut |interp, arg| {
            if param.may_repeat && !seen.insert(arg.clone()) {
                return Ok(Continue(()));
            }
            interp.locals[interp.frame + chosen] = arg;
            interp.choose_args(index, family, chosen + 1, listing)
        })
    }

    /// Whether a domain is a range with more values than there are steps left.
    #[inline]
    fn outlasts_steps(&mut self, domain: &Expr) -> bool {
        matches!(domain.kind, ExprKind::Range(..))
            && self
                .length(domain)
                .is_ok_and(|length| length as u64 > self.meter.left)
    }

    /// Tries the move whose arguments are the first locals. Whatever comes of it, an error
    /// included, the position is afterwards as it was before.
    fn attempt(&mut self, index: usize, family: &Family, listing: &mut Listing) -> Result<Onward> {
        self.turn = Turn::default();
        let is_allowed = match &family.guard {
            Some(guard) => self.holds(guard),
            None => Ok(true),
        };
        let needs_body = family.has_require || !matches!(listing.demand, Demand::Existence);
        let flow = match is_allowed {
            // A guard changes nothing, so there is nothing to take back.
            Ok(false) => return Ok(Continue(())),
            Ok(true) if needs_body => self.run(&family.body),
            Ok(true) => Ok(Flow::Next),
            Err(error) => Err(error),
        };
        let onward = match flow {
            Ok(Flow::Next) => self.report(index, family, listing),
            Ok(Flow::Illegal) => Ok(Continue(())),
            Ok(Flow::Break | Flow::Continue | Flow::Return(_)) => {
                broken("a move was left as only a loop or a function can be")
            }
            Err(error) => {
                let name = self.program.printer().name_move(&Move {
                    family: index,
                    args: self.args(family).to_vec(),
                });
                Err(error.note(text!("in the move {name}", name)))
            }
        };
        self.state.fields.clone_from(&listing.before);
        onward
    }

    /// Shows the visitor the legal move that has just been made.
    #[inline]
    fn report(&mut self, index: usize, family: &Family, listing: &mut Listing) -> Result<Onward> {
        listing.found = true;
        let (Demand::All(visit) | Demand::Until(visit)) = &mut listing.demand else {
            return Ok(Break(()));
        };
        let mover = self.state.mover;
        if !self.turn.again {
            self.state.mover = mover.other();
        }
        let onward = visit(Made {
            family: index,
            args: self.args(family),
            state: &self.state,
            turn: self.turn,
        });
        self.state.mover = mover;
        onward
    }

    #[inline]
    fn args(&self, family: &Family) -> &[Value] {
        &self.locals[self.frame..][..family.params.len()]
    }
}
