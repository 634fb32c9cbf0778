//! Builds a strategy: one move wherever its player is to move, and every move of the other.

use super::graph::Graph;
use super::strategy::Proof;
use super::verify::{Finding, verify};
use crate::base::{Diagnostic, Error, Problem, Result, text};
use crate::game::Outcome;
use crate::interp::Successor;
use crate::program::{Player, Program, State};
use crate::query::Analysis;
use crate::solve::{Goal, Opening};

#[derive(Clone, Copy)]
pub struct Request {
    /// The winner unless given; in a draw, the mover.
    pub player: Option<Player>,
    pub depth: Option<usize>,
    /// Whether the strategy is to be shown as the positions that its player moves to.
    pub by_targets: bool,
}

/// Which move the strategy's player makes.
#[derive(Clone, Copy, PartialEq)]
enum Preference {
    /// The best one, which in a win is the quickest.
    Best,
    /// One to a position that the strategy has already, if there is one. That keeps the targets
    /// few, but may close a cycle.
    Listed,
}

pub fn prove(analysis: &mut Analysis, start: &State, request: Request) -> Result<Proof> {
    let value = analysis.value_for_play(start)?;
    let program = analysis.program.clone();
    let winner = start.mover.winner(value.outcome());
    let player = request.player.or(winner).unwrap_or(start.mover);
    if (!program.scoring || value.is_endless()) && winner == Some(player.other()) {
        return Err(no_strategy(&program, player));
    }
    let mut preference = if request.by_targets && !program.scoring {
        Preference::Listed
    } else {
        Preference::Best
    };
    loop {
        let mut proof = Proof {
            player,
            value,
            graph: grow(analysis, start, player, request.depth, preference)?,
            longest: None,
            depth: request.depth,
            by_targets: request.by_targets,
        };
        match verify(analysis.rules(), start, &proof)? {
            Finding::Sound { longest } => {
                proof.longest = longest;
                return Ok(proof);
            }
            // A listed position may have closed a cycle, which best moves never do in a win.
            Finding::Flawed { .. } if preference == Preference::Listed => {
                preference = Preference::Best;
            }
            Finding::Flawed { node } => {
                return Err(failed_check(&program, &proof.graph.nodes[node].state));
            }
        }
    }
}

fn no_strategy(program: &Program, loser: Player) -> Error {
    let player = program.player(loser);
    let winner = program.player(loser.other());
    let message = text!(
        "{player} loses with best play, and has no strategy to show",
        player
    );
    let hint = text!("leave out --for to see how {winner} wins", winner);
    Diagnostic::new(message).hint(hint).into()
}

fn failed_check(program: &Program, state: &State) -> Error {
    let message = text!(
        "the strategy fails its check against the rules in the position {position}",
        position = program.describe(state)
    );
    let hint =
        text!("a `symmetry` or a saved table may be wrong: try --no-symmetry, and no --table");
    Problem::Refuted(Diagnostic::new(message).hint(hint)).into()
}

/// Grows the graph breadth first. Its nodes are the queue: those before `from` have their moves,
/// and depths never fall along them, so the first node that is too deep ends the work.
fn grow(
    analysis: &mut Analysis,
    start: &State,
    player: Player,
    depth: Option<usize>,
    preference: Preference,
) -> Result<Graph> {
    let mut graph = Graph::starting_at(analysis.rules(), start)?;
    let mut from = 0;
    while let Some(node) = graph.nodes.get(from) {
        debug_assert!(from == 0 || graph.nodes[from - 1].depth <= node.depth);
        if depth.is_some_and(|depth| node.depth >= depth) {
            break;
        }
        let moves = if node.ending.is_some() {
            Vec::new()
        } else if node.state.mover == player {
            Vec::from_iter(own_move(analysis, &graph, &node.state, preference)?)
        } else {
            analysis.moves(&node.state)?
        };
        for next in moves {
            graph.connect(analysis.rules(), from, next)?;
        }
        from += 1;
    }
    Ok(graph)
}

fn own_move(
    analysis: &mut Analysis,
    graph: &Graph,
    state: &State,
    preference: Preference,
) -> Result<Option<Successor>> {
    if preference == Preference::Listed
        && let Some(listed) = listed_move(analysis, graph, state)?
    {
        return Ok(Some(listed));
    }
    analysis.best_move(state)
}

/// A move that keeps the outcome, and hands over a position which the strategy has already.
fn listed_move(analysis: &mut Analysis, graph: &Graph, state: &State) -> Result<Option<Successor>> {
    let goal = match analysis.outcome(state)? {
        Outcome::Win => Goal::WIN,
        Outcome::Draw | Outcome::Loss => Goal::NO_LOSS,
    };
    for next in analysis.moves(state)? {
        let is_listed = !next.turn.again && graph.has(&next.state);
        if is_listed && analysis.move_reaches(&next, goal, Opening::Exhaustive)? {
            return Ok(Some(next));
        }
    }
    Ok(None)
}
