//! The rules as others use them: whole positions in, and owned moves out.

use std::ops::ControlFlow::{Break, Continue};

use super::Interp;
use super::moves::{Demand, Made};
use crate::base::{Budget, Diagnostic, Error, Result, listing, text};
use crate::game::{Ending, Turn};
use crate::program::tree::{Rooted, Strategy};
use crate::program::{Move, Player, Program, State};

/// A legal move and what comes of it.
#[derive(Clone, Debug)]
pub struct Successor {
    pub made: Move,
    pub state: State,
    pub turn: Turn,
}

impl Successor {
    fn of(made: Made) -> Self {
        Self {
            made: Move {
                family: made.family,
                args: made.args.to_vec(),
            },
            state: made.state.clone(),
            turn: made.turn,
        }
    }
}

/// A position has either an ending or some moves.
pub struct Expansion {
    pub ending: Option<Ending>,
    pub moves: Vec<Successor>,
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
        let mut ending = self.at(state).expand(&mut |made| {
            self.budget.grow(&mut moves, 1)?;
            moves.push(Successor::of(made));
            Ok(())
        })?;
        if ending.is_none() && moves.is_empty() {
            ending = Some(Ending::when_stuck(self.program.scoring));
        }
        Ok(Expansion { ending, moves })
    }

    /// How the game has ended, if it has. Looks no further than the first legal move.
    pub fn ending(self, state: &State) -> Result<Option<Ending>> {
        self.at(state).finished()
    }

    pub fn play(self, state: &State, sought: &Move) -> Result<Successor> {
        let mut found = None;
        let mut visit = |made: Made| {
            if made.family != sought.family || made.args != sought.args {
                return Ok(Continue(()));
            }
            found = Some(Successor::of(made));
            Ok(Break(()))
        };
        self.at(state).expand_for(Demand::Until(&mut visit))?;
        found.ok_or_else(|| self.illegal(state, &self.name(sought)))
    }

    /// The error for a move that can't be made, with those that can.
    pub fn illegal(self, state: &State, name: &str) -> Error {
        let moves = match self.expand(state) {
            Ok(expansion) => expansion.moves,
            Err(error) => return error,
        };
        let hint = if moves.is_empty() {
            text!("the game is over there")
        } else {
            let names = moves.iter().map(|next| self.name(&next.made));
            text!("the legal moves are {moves}", moves = listing(names))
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
        match &family.label {
            Some(label) => self.at(before).fill(label, family.slots, &made.args),
            None => Ok(self.name(made)),
        }
    }

    /// Whether a move of `player` that led to `state` follows the strategy.
    pub fn follows(self, strategy: &Strategy, player: Player, state: &State) -> Result<bool> {
        let Rooted { code, slots } = &strategy.condition;
        let mut interp = self.at(state);
        interp
            .in_frame(*slots, [player.into()], |interp| interp.holds(code))
            .map_err(|error| interp.in_position(error))
    }
}
