//! Finds a move that changes nothing, and so turns a game of stones into a draw.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::searcher::Searcher;
use crate::base::{Diagnostic, Warning, text};
use crate::game::Verdict;
use crate::interp::Successor;
use crate::program::tree::{EndResult, ExprKind, any_statement};
use crate::program::{Program, State, Type};

const MOST_MOVES: usize = 100_000;

/// Whether the state is only numbers, and the rules speak of no draw.
pub fn is_game_of_stones(program: &Program) -> bool {
    let is_numbers = |ty: &Type| matches!(ty.item().unwrap_or(ty), Type::Int(_));
    !program.scoring
        && program.endless.is_none()
        && program.fields.iter().all(|field| is_numbers(&field.ty))
        && program
            .ends
            .iter()
            .all(|end| !matches!(end.result, EndResult::Draw))
}

/// A move with an empty block is a pass, and is meant as one.
fn is_idle(program: &Program, before: &State, next: &Successor) -> bool {
    next.state.fields == before.fields
        && any_statement(&program.families[next.made.family].body, &mut |statement| {
            statement
                .target()
                .is_some_and(|place| matches!(place.root().kind, ExprKind::Field(_)))
        })
}

impl Searcher {
    pub fn is_known_draw(&self, state: &State) -> bool {
        self.known(state) == Some(Verdict::Draw)
    }

    /// Looks through the drawn positions that follow a drawn start, nearest first.
    pub fn idle_move(&self, start: &State) -> Option<Diagnostic> {
        let rules = self.engine.rules();
        let mut seen = FxHashSet::default();
        let mut waiting = VecDeque::from([start.clone()]);
        let mut moves_left = MOST_MOVES;
        while let Some(state) = waiting.pop_front() {
            let moves = rules.expand(&state).ok()?.moves;
            moves_left = moves_left.checked_sub(moves.len())?;
            for next in moves {
                if is_idle(rules.program, &state, &next) {
                    let name = rules.name(&next.made);
                    let position = rules.program.describe_fields(&state);
                    let message = text!(
                        "`{name}` changes nothing in the position {position}",
                        name,
                        position
                    );
                    return Diagnostic::at(&rules.program.families[next.made.family].span, message)
                        .note(text!("it can be played for ever, so the game is a draw"))
                        .hint(text!("if that is no legal move, forbid it with a `when`"))
                        .warn(Warning::NoEffect);
                }
                if self.is_known_draw(&next.state) && seen.insert(next.state.clone()) {
                    waiting.push_back(next.state);
                }
            }
        }
        None
    }
}
