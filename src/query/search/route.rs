//! The moves that lead to a position.

use crate::base::{Error, Result, Text, text};
use crate::compile::Engine;
use crate::game::Machine;
use crate::interp::Rules;
use crate::program::{Move, State};
use crate::solve::Trail;

/// Moves as `--after` takes them, with the middle of a long play left out.
pub fn play_text(rules: Rules, moves: &[Move]) -> Text {
    const AT_EACH_END: usize = 40;
    let names = |moves: &[Move]| {
        let names: Vec<String> = moves.iter().map(|made| rules.name(made)).collect();
        names.join(" ")
    };
    let more = moves.len().saturating_sub(2 * AT_EACH_END);
    if more < 2 {
        return Text::Verbatim(names(moves));
    }
    let first = names(&moves[..AT_EACH_END]);
    let last = names(&moves[AT_EACH_END + more..]);
    text!("{first} … {more} more … {last}", first, more, last)
}

pub fn way(rules: Rules, moves: &[Move]) -> Option<Text> {
    (!moves.is_empty()).then(|| text!("after the moves {moves}", moves = play_text(rules, moves)))
}

/// Says after which moves an error came.
pub fn note_way(error: Error, rules: Rules, moves: &[Move]) -> Error {
    match way(rules, moves) {
        Some(way) => error.note(way),
        None => error,
    }
}

pub struct Route {
    pub moves: Vec<Move>,
    pub end: State,
}

impl Route {
    pub fn staying_at(root: &State) -> Self {
        Self {
            moves: Vec::new(),
            end: root.clone(),
        }
    }

    /// Follows a trail, which may be of canonical forms, as far as it can.
    pub fn along(engine: &Engine, root: &State, trail: &Trail) -> Result<Self> {
        let mut route = Self::staying_at(root);
        for wanted in trail.positions().skip(1) {
            let mut legal = engine.rules().expand(&route.end)?.moves;
            let is_same = |state: &State| engine.pack(state).is_ok_and(|key| key[..] == *wanted);
            let is_symmetric = |state: &State| {
                engine.pack(state).is_ok_and(|mut key| {
                    engine.canonicalize(&mut key).is_ok() && key[..] == *wanted
                })
            };
            let found = legal.iter().position(|next| is_same(&next.state));
            let found = found.or_else(|| legal.iter().position(|next| is_symmetric(&next.state)));
            let Some(index) = found else {
                break;
            };
            let next = legal.swap_remove(index);
            route.moves.push(next.made);
            route.end = next.state;
        }
        Ok(route)
    }
}
