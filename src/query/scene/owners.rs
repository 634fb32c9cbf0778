//! Whose pieces are whose, where their names don't say.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::Result;
use crate::interp::Rules;
use crate::program::{Kind, Player, State};
use crate::query::board::Board;
use crate::query::view::View;

/// So many moves of each side are looked at.
const MOST_MOVES: usize = 200;

/// By the number of a piece on the first board.
pub type Owners = BTreeMap<u8, Player>;

/// A piece is a player's if, from the start, they alone can move it.
pub fn owners(rules: Rules) -> Result<Owners> {
    let view = View::of(rules, &rules.program.start)?;
    let Some(board) = view.boards.first() else {
        return Ok(Owners::new());
    };
    if !matches!(&board.kind, Kind::Named(names) if !names.is_player) {
        return Ok(Owners::new());
    }
    let first = moved_by(rules, board, Player::First)?;
    let second = moved_by(rules, board, Player::Second)?;
    let firsts = first
        .difference(&second)
        .map(|&piece| (piece, Player::First));
    let seconds = second
        .difference(&first)
        .map(|&piece| (piece, Player::Second));
    Ok(firsts.chain(seconds).collect())
}

fn moved_by(rules: Rules, board: &Board, mover: Player) -> Result<BTreeSet<u8>> {
    let state = State {
        mover,
        ..rules.program.start.clone()
    };
    let mut moved = BTreeSet::new();
    for next in rules.expand(&state)?.moves.iter().take(MOST_MOVES) {
        let view = View::of(rules, &next.state)?;
        let Some(after) = view.boards.first() else {
            continue;
        };
        let changed = board
            .size
            .cells()
            .filter(|&cell| board.at(cell) != after.at(cell));
        let (gone, come): (BTreeSet<u8>, BTreeSet<u8>) =
            changed.map(|cell| (board.at(cell), after.at(cell))).unzip();
        moved.extend(gone.intersection(&come).filter(|&&piece| piece != 0));
    }
    Ok(moved)
}
