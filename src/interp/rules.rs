//! Moves and ends.

use std::ops::ControlFlow::{Break, Continue};

use rustc_hash::FxHashSet;

use super::statement::Flow;
use super::{Interp, Onward};
use crate::base::{Budget, Diagnostic, Error, Result, listing, text};
use crate::game::{Ending, Turn};
use crate::program::builtins::overflow;
use crate::program::tree::{End, EndResult, ExprKind, Family, Piece, Rooted, Strategy, Template};
use crate::program::{Move, Player, Program, State, Style, Value};

/// A legal move as it is being listed.
pub struct Made<'m> {
    pub family: usize,
    pub args: &'m [Value],
    pub state: &'m State,
    pub turn: Turn,
}

type Visit<'v> = &'v mut dyn FnMut(Made) -> Result<Onward>;

/// A legal move and what comes of it.
#[derive(Clone, Debug)]
pub struct Successor {
    pub made: Move,
    pub state: State,
    pub turn: Turn,
}

/// A position has either an ending or some moves.
pub struct Expansion {
    pub ending: Option<Ending>,
    pub moves: Vec<Successor>,
}

/// What is needed while the moves of one position are listed.
struct Listing<'v> {
    before: Vec<Value>,
    found: bool,
    /// Whether the visitor wants every move.
    is_whole: bool,
    /// Without one, the listing ends at the first legal move, and makes no move that has no `require`.
    visit: Option<Visit<'v>>,
}

impl Interp<'_> {
    /// Visits each legal move, unless an end holds. Says nothing of having no move.
    pub fn expand(&mut self, visit: &mut dyn FnMut(Made) -> Result<()>) -> Result<Option<Ending>> {
        self.expand_until(&mut |made| visit(made).map(Continue), true)
    }

    fn expand_until(&mut self, visit: Visit, is_whole: bool) -> Result<Option<Ending>> {
        let ending = self.ending();
        let result = match ending {
            Ok(None) => self.each_move(Some(visit), is_whole).map(|_| None),
            decided => decided,
        };
        result.map_err(|error| self.in_position(error))
    }

    /// How the game has ended, if it has.
    pub fn finished(&mut self) -> Result<Option<Ending>> {
        let when_stuck = Ending::when_stuck(self.program.scoring);
        let ending = self.ending().and_then(|ending| {
            Ok(if ending.is_none() && self.is_stuck()? {
                Some(when_stuck)
            } else {
                ending
            })
        });
        ending.map_err(|error| self.in_position(error))
    }

    fn in_position(&self, error: Error) -> Error {
        if error.is_invalid() {
            error.note(text!(
                "in the position {position}",
                position = self.program.describe(&self.state)
            ))
        } else {
            error
        }
    }

    /// Whether the condition of an end holds, whatever the ends above it say.
    pub fn meets(&mut self, end: &End) -> Result<bool> {
        self.in_frame(end.slots, [], |interp| interp.holds(&end.condition))
    }

    fn ending(&mut self) -> Result<Option<Ending>> {
        for end in &self.program.ends {
            if self.meets(end)? {
                return self
                    .in_frame(end.slots, [], |interp| interp.result(&end.result))
                    .map(Some);
            }
        }
        Ok(None)
    }

    fn result(&mut self, result: &EndResult) -> Result<Ending> {
        let (EndResult::Wins(player) | EndResult::Loses(player) | EndResult::Scores(player, _)) =
            result
        else {
            return Ok(Ending::Draw);
        };
        let is_mover = self.eval(player)?.player() == self.state.mover;
        Ok(match result {
            EndResult::Scores(_, points) => {
                let negated = self
                    .int(points)?
                    .checked_neg()
                    .ok_or_else(|| overflow().or_at(&points.span))?;
                Ending::Score(if is_mover { -negated } else { negated })
            }
            _ if is_mover == matches!(result, EndResult::Wins(_)) => Ending::Win,
            _ => Ending::Loss,
        })
    }

    pub(super) fn is_stuck(&mut self) -> Result<bool> {
        if let Some(known) = self.stuck {
            return Ok(known);
        }
        let stuck = !self.each_move(None, false)?;
        self.stuck = Some(stuck);
        Ok(stuck)
    }

    /// Says whether there was a move.
    fn each_move(&mut self, visit: Option<Visit>, is_whole: bool) -> Result<bool> {
        let mut listing = Listing {
            before: self.state.fields.clone(),
            found: false,
            is_whole,
            visit,
        };
        for (index, family) in self.program.families.iter().enumerate() {
            self.stuck = Some(!listing.found);
            if self
                .in_frame(family.slots, [], |interp| {
                    interp.choose_args(index, family, 0, &mut listing)
                })?
                .is_break()
            {
                break;
            }
        }
        Ok(listing.found)
    }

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
        if listing.is_whole
            && matches!(param.domain.kind, ExprKind::Range(..))
            && self
                .length(&param.domain)
                .is_ok_and(|length| length.int() as u64 > self.meter.left)
        {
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

    fn attempt(&mut self, index: usize, family: &Family, listing: &mut Listing) -> Result<Onward> {
        self.turn = Turn::default();
        let flow = match family
            .guard
            .as_ref()
            .map_or(Ok(true), |guard| self.holds(guard))
        {
            Ok(false) => return Ok(Continue(())),
            Ok(true) if listing.visit.is_none() && !family.has_require => Ok(Flow::Next),
            Ok(true) => self.run(&family.body),
            Err(error) => Err(error),
        };
        let args = &self.locals[self.frame..][..family.params.len()];
        let onward = match flow {
            Ok(Flow::Illegal) => Ok(Continue(())),
            Ok(_) => {
                let mover = self.state.mover;
                self.state.mover = if self.turn.again {
                    mover
                } else {
                    mover.other()
                };
                listing.found = true;
                let made = Made {
                    family: index,
                    args,
                    state: &self.state,
                    turn: self.turn,
                };
                let onward = listing
                    .visit
                    .as_mut()
                    .map_or(Ok(Break(())), |visit| visit(made));
                self.state.mover = mover;
                onward
            }
            Err(error) => {
                let name = self.program.printer().name_move(&Move {
                    family: index,
                    args: args.to_vec(),
                });
                Err(error.note(text!("in the move {name}", name)))
            }
        };
        self.state.fields.clone_from(&listing.before);
        onward
    }

    pub fn fill(&mut self, template: &Template, slots: usize, args: &[Value]) -> Result<String> {
        self.in_frame(slots, args.iter().cloned(), |interp| {
            let piece = |piece: &Piece| match piece {
                Piece::Text(text) => Ok(text.clone()),
                Piece::Hole(expr) => {
                    Ok(interp
                        .program
                        .printer()
                        .write(&interp.eval(expr)?, &expr.ty, Style::Plain))
                }
            };
            template.iter().map(piece).collect()
        })
    }
}

/// The rules of a game, for work on unpacked positions.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub program: &'a Program,
    pub budget: &'a Budget,
}

impl<'a> Rules<'a> {
    pub fn at(self, state: &State) -> Interp<'a> {
        Interp::new(self.program, self.budget, state.clone())
    }

    pub fn expand(self, state: &State) -> Result<Expansion> {
        let mut moves = Vec::new();
        let ending = self.at(state).expand(&mut |made| {
            self.budget.grow(&mut moves, 1)?;
            let Made {
                family,
                args,
                state,
                turn,
            } = made;
            moves.push(Successor {
                made: Move {
                    family,
                    args: args.to_vec(),
                },
                state: state.clone(),
                turn,
            });
            Ok(())
        })?;
        let ending = ending.or_else(|| {
            moves
                .is_empty()
                .then(|| Ending::when_stuck(self.program.scoring))
        });
        Ok(Expansion { ending, moves })
    }

    /// How the game has ended, if it has. Looks no further than the first legal move.
    pub fn ending(self, state: &State) -> Result<Option<Ending>> {
        self.at(state).finished()
    }

    pub fn play(self, state: &State, sought: &Move) -> Result<Successor> {
        let mut found = None;
        self.at(state).expand_until(
            &mut |made| {
                if made.family != sought.family || made.args != sought.args {
                    return Ok(Continue(()));
                }
                found = Some(Successor {
                    made: sought.clone(),
                    state: made.state.clone(),
                    turn: made.turn,
                });
                Ok(Break(()))
            },
            false,
        )?;
        found.ok_or_else(|| self.illegal(state, &self.name(sought)))
    }

    /// The error for a move that can't be made, with those that can.
    pub fn illegal(self, state: &State, name: &str) -> Error {
        let moves = match self.expand(state) {
            Ok(expansion) => expansion.moves,
            Err(error) => return error,
        };
        let hint = match moves.is_empty() {
            true => text!("the game is over there"),
            false => {
                text!(
                    "the legal moves are {moves}",
                    moves = listing(moves.iter().map(|next| self.name(&next.made)))
                )
            }
        };
        let position = self.program.describe(state);
        Diagnostic::new(text!(
            "`{name}` is not a legal move in the position {position}",
            name,
            position
        ))
        .hint(hint)
        .into()
    }

    pub fn name(self, made: &Move) -> String {
        self.program.printer().name_move(made)
    }

    /// What people call the move: its label in the position before it, or else its name.
    pub fn label(self, before: &State, made: &Move) -> Result<String> {
        let family = &self.program.families[made.family];
        family.label.as_ref().map_or_else(
            || Ok(self.name(made)),
            |label| self.at(before).fill(label, family.slots, &made.args),
        )
    }

    /// Whether a move of `player` that led to `state` follows the strategy.
    pub fn follows(self, strategy: &Strategy, player: Player, state: &State) -> Result<bool> {
        let (Rooted { code, slots }, mut interp) = (&strategy.condition, self.at(state));
        interp
            .in_frame(*slots, [player.into()], |interp| interp.holds(code))
            .map_err(|error| interp.in_position(error))
    }
}
