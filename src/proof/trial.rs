//! A `strategy` of the author's, put to the test for each player.

use crate::base::{Result, text};
use crate::interp::{Rules, Successor};
use crate::program::{Player, State};
use crate::query::{Analysis, Breach, Counterexample, View};

pub struct Trial {
    pub name: String,
    pub start: View,
    /// The player for whom it holds, or the shortest play that breaks it.
    pub result: Result<Player, Failure>,
}

pub struct Failure {
    pub player: Player,
    /// Whether zug picked the player, since none was named.
    pub was_picked: bool,
    pub breach: Breach,
    pub moves: Vec<Step>,
}

pub struct Step {
    pub mover: Player,
    pub name: String,
    pub label: String,
    pub view: View,
}

pub fn try_strategy(
    analysis: &mut Analysis,
    start: &State,
    name: &str,
    only: Option<Player>,
) -> Result<Trial> {
    let program = analysis.program.clone();
    let strategy = &program.strategies[analysis.checker.strategy(name)?];
    let view = View::of(analysis.rules(), start)?;
    let trial = |result| Trial {
        name: name.to_owned(),
        start: view,
        result,
    };
    let players = match only {
        Some(player) => vec![player],
        None => vec![start.mover, start.mover.other()],
    };
    let mut failures = Vec::new();
    for player in players {
        match analysis.refute(strategy, player, start)? {
            Some(play) => failures.push((player, play)),
            None => return Ok(trial(Ok(player))),
        }
    }
    // It can't hold for the loser, so it is the winner's failure that teaches something.
    // Where the winner is hard to find, it is the one for whom it lasts longer.
    let was_picked = only.is_none();
    let winner = if was_picked {
        analysis.evident_winner(start)
    } else {
        None
    };
    // Of equals `max_by_key` takes the last, and it should be the mover.
    let (player, Counterexample { moves, breach }) = failures
        .into_iter()
        .rev()
        .max_by_key(|(player, play)| (Some(*player) == winner, play.moves.len()))
        .ok_or_else(|| text!("the game is over"))?;
    Ok(trial(Err(Failure {
        player,
        was_picked,
        breach,
        moves: steps(analysis.rules(), start, moves)?,
    })))
}

/// A play as it is shown.
fn steps(rules: Rules, start: &State, moves: Vec<Successor>) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    let mut before = start.clone();
    for next in moves {
        steps.push(Step {
            mover: before.mover,
            name: rules.name(&next.made),
            label: rules.label(&before, &next.made)?,
            view: View::of(rules, &next.state)?,
        });
        before = next.state;
    }
    Ok(steps)
}
