//! A `strategy` of the author's, put to the test for each player.

use crate::base::{Result, text};
use crate::program::{Player, State};
use crate::query::{Analysis, Breach, Counterexample, View, refute};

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
    let (strategy, view) = (
        &program.strategies[analysis.checker.strategy(name)?],
        View::of(analysis.rules(), start)?,
    );
    let mut failures = Vec::new();
    for player in [start.mover, start.mover.other()]
        .into_iter()
        .filter(|&player| only.is_none_or(|only| only == player))
    {
        match refute(analysis.rules(), strategy, player, start)? {
            Some(play) => failures.push((player, play)),
            None => {
                return Ok(Trial {
                    name: name.to_owned(),
                    start: view,
                    result: Ok(player),
                });
            }
        }
    }
    // It can't hold for the loser, so it is the winner's failure that teaches something.
    // Where the winner is hard to find, it is the one for whom it lasts longer.
    let winner = if only.is_none() {
        analysis.evident_winner(start)
    } else {
        None
    };
    let telling = failures
        .into_iter()
        .rev()
        .max_by_key(|(player, play)| (Some(*player) == winner, play.moves.len()));
    let (player, Counterexample { moves, breach }) =
        telling.ok_or_else(|| text!("the game is over"))?;
    let (rules, mut steps, mut before) = (analysis.rules(), Vec::new(), start.clone());
    for next in moves {
        let (name, label) = (rules.name(&next.made), rules.label(&before, &next.made)?);
        steps.push(Step {
            mover: before.mover,
            name,
            label,
            view: View::of(rules, &next.state)?,
        });
        before = next.state;
    }
    Ok(Trial {
        name: name.to_owned(),
        start: view,
        result: Err(Failure {
            player,
            was_picked: only.is_none(),
            breach,
            moves: steps,
        }),
    })
}
