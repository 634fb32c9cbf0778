//! The moves that lead to a position.

use crate::base::{Result, Text, text};
use crate::compile::Engine;
use crate::game::Machine;
use crate::interp::Rules;
use crate::program::{Move, State};
use crate::solve::Trail;

/// Moves as `--after` takes them, with the middle of a long play left out.
pub fn play_text(rules: Rules, moves: &[Move]) -> Text {
    const AT_EACH_END: usize = 40;
    let names = |moves: &[Move]| {
        moves
            .iter()
            .map(|made| rules.name(made))
            .collect::<Vec<_>>()
            .join(" ")
    };
    match moves.len().checked_sub(2 * AT_EACH_END) {
        Some(more @ 2..) => {
            let (first, last) = (
                names(&moves[..AT_EACH_END]),
                names(&moves[AT_EACH_END + more..]),
            );
            text!("{first} … {more} more … {last}", first, more, last)
        }
        _ => Text::Verbatim(names(moves)),
    }
}

pub fn way(rules: Rules, moves: &[Move]) -> Option<Text> {
    (!moves.is_empty()).then(|| text!("after the moves {moves}", moves = play_text(rules, moves)))
}

/// The moves from `root` that follow a trail, which may be of canonical forms; and where they end.
pub fn moves_along(engine: &Engine, root: &State, trail: &Trail) -> Result<(Vec<Move>, State)> {
    let (mut moves, mut state) = (Vec::new(), root.clone());
    for key in trail.positions().skip(1) {
        let mut successors = engine.rules().expand(&state)?.moves;
        let leads_there = |state: &State, by_class: bool| {
            engine.pack(state).is_ok_and(|mut packed| {
                (!by_class || engine.canonicalize(&mut packed).is_ok()) && packed[..] == *key
            })
        };
        let find = |by_class| {
            successors
                .iter()
                .position(|next| leads_there(&next.state, by_class))
        };
        let Some(index) = find(false).or_else(|| find(true)) else {
            break;
        };
        let next = successors.swap_remove(index);
        moves.push(next.made);
        state = next.state;
    }
    Ok((moves, state))
}
