//! Builds a strategy: one move wherever its player is to move, and every move of the other.

use super::Graph;
use super::verify::{Finding, verify};
use crate::base::{Diagnostic, Problem, Result, text};
use crate::game::{Outcome, Verdict};
use crate::interp::Successor;
use crate::program::{Player, State};
use crate::query::Analysis;

#[derive(Clone, Copy)]
pub struct Request {
    /// The winner unless given; in a draw, the mover.
    pub player: Option<Player>,
    pub depth: Option<usize>,
    /// Whether the strategy is to be shown as the positions that its player moves to.
    pub by_targets: bool,
}

pub struct Proof {
    pub player: Player,
    /// For the mover at the start.
    pub value: Verdict,
    pub graph: Graph,
    /// The plies of the longest play, unless one may go on for ever or the graph is cut.
    pub longest: Option<usize>,
    /// The plies after which it may be cut.
    pub depth: Option<usize>,
    pub by_targets: bool,
}

impl Proof {
    /// What the strategy secures for its player.
    pub fn worth(&self) -> i64 {
        if self.graph.nodes[0].state.mover == self.player {
            self.value.worth()
        } else {
            -self.value.worth()
        }
    }

    /// The positions that the player hands over, nearest first.
    pub fn targets(&self) -> impl Iterator<Item = &super::Node> {
        let nodes = &self.graph.nodes;
        let mut is_target = vec![false; nodes.len()];
        let own_moves = nodes
            .iter()
            .filter(|node| node.state.mover == self.player)
            .flat_map(|node| &node.moves);
        own_moves.for_each(|edge| {
            is_target[edge.to] = !edge.turn.again || nodes[edge.to].ending.is_some()
        });
        nodes
            .iter()
            .zip(is_target)
            .filter_map(|(node, is_target)| is_target.then_some(node))
    }
}

pub fn prove(analysis: &mut Analysis, start: &State, request: Request) -> Result<Proof> {
    let (value, program) = (analysis.value_for_play(start)?, analysis.program.clone());
    let winner = start.mover.winner(value.outcome());
    let player = request.player.or(winner).unwrap_or(start.mover);
    if !program.scoring && winner == Some(player.other()) {
        let (player, winner) = (
            program.player_name(player),
            program.player_name(player.other()),
        );
        return Err(Diagnostic::new(text!(
            "{player} loses with best play, and has no strategy to show",
            player
        ))
        .hint(text!("leave out --for to see how {winner} wins", winner))
        .into());
    }
    // Going back to a position that is listed may close a cycle. If it does, only quickest moves are made.
    let mut reuses = request.by_targets && !program.scoring;
    loop {
        let graph = grow(analysis, start, player, request.depth, reuses)?;
        let mut proof = Proof {
            player,
            value,
            graph,
            longest: None,
            depth: request.depth,
            by_targets: request.by_targets,
        };
        match verify(analysis.rules(), start, &proof)? {
            Finding::Sound { longest } => {
                proof.longest = longest;
                return Ok(proof);
            }
            Finding::Flawed { .. } if reuses => reuses = false,
            Finding::Flawed { node } => {
                let position = program.describe(&proof.graph.nodes[node].state);
                let error = Diagnostic::new(text!(
                    "the strategy fails its check against the rules in the position {position}",
                    position
                ));
                return Err(Problem::Refuted(error.hint(text!(
                    "a `symmetry` or a saved table may be wrong: try --no-symmetry, and no --table"
                )))
                .into());
            }
        }
    }
}

fn grow(
    analysis: &mut Analysis,
    start: &State,
    player: Player,
    depth: Option<usize>,
    reuses: bool,
) -> Result<Graph> {
    let (mut graph, mut from) = (Graph::starting_at(analysis.rules(), start)?, 0);
    while let Some(node) = graph
        .nodes
        .get(from)
        .filter(|node| depth.is_none_or(|depth| node.depth < depth))
    {
        let moves = match (node.ending, node.state.mover == player) {
            (Some(_), _) => Vec::new(),
            (None, false) => analysis.moves(&node.state)?,
            (None, true) => {
                let listed = if reuses {
                    listed_move(analysis, &graph, &node.state)?
                } else {
                    None
                };
                listed
                    .map_or_else(
                        || analysis.best_move(&node.state),
                        |listed| Ok(Some(listed)),
                    )?
                    .into_iter()
                    .collect()
            }
        };
        moves
            .into_iter()
            .try_for_each(|next| graph.connect(analysis.rules(), from, next))?;
        from += 1;
    }
    Ok(graph)
}

/// A move that hands over a position which the strategy has already, and so is as good as the start.
fn listed_move(analysis: &mut Analysis, graph: &Graph, state: &State) -> Result<Option<Successor>> {
    let goal = if analysis.outcome(state)? == Outcome::Win {
        1
    } else {
        0
    };
    for next in analysis
        .moves(state)?
        .into_iter()
        .filter(|next| !next.turn.again && graph.has(&next.state))
    {
        if analysis.move_reaches(&next, goal, false)? {
            return Ok(Some(next));
        }
    }
    Ok(None)
}
