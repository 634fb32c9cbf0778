//! Checks a strategy against the rules alone. It trusts nothing that the solver said.

#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use super::graph::{Edge, Node};
use super::strategy::Proof;
use crate::base::Result;
use crate::game::Verdict;
use crate::interp::{Rules, Successor};
use crate::program::{Program, State};

/// What the checker says of a strategy.
#[derive(Debug, PartialEq)]
pub enum Finding {
    /// With the plies of the longest play, if every play is finite and none is cut.
    Sound { longest: Option<usize> },
    /// With the number of a node at which it is wrong.
    Flawed { node: usize },
}

pub fn verify(rules: Rules, start: &State, proof: &Proof) -> Result<Finding> {
    let nodes = &proof.graph.nodes;
    let begins_at_start = nodes.first().is_some_and(|first| first.state == *start);
    if !begins_at_start || !claims_something(proof, rules.program) {
        return Ok(Finding::Flawed { node: 0 });
    }
    for (number, node) in nodes.iter().enumerate() {
        if !has_right_moves(rules, proof, node)? {
            return Ok(Finding::Flawed { node: number });
        }
    }
    // From here on each edge is a legal move, and leads to a node that exists.
    if let Some(node) = misplaced_node(proof) {
        return Ok(Finding::Flawed { node });
    }
    Ok(judge_plays(proof, rules.program))
}

/// Any way of playing secures a loss, so that is no claim.
fn claims_something(proof: &Proof, program: &Program) -> bool {
    match proof.value {
        Verdict::Score(_) => program.scoring,
        _ => !program.scoring && proof.worth() >= 0,
    }
}

/// Whether a node has one legal move of the player's, or every move of the other's, or none.
fn has_right_moves(rules: Rules, proof: &Proof, node: &Node) -> Result<bool> {
    let legal = rules.expand(&node.state)?;
    if legal.ending != node.ending {
        return Ok(false);
    }
    let is_same = |edge: &Edge, next: &Successor| {
        let leads_there = proof
            .graph
            .nodes
            .get(edge.to)
            .is_some_and(|to| to.state == next.state);
        leads_there && edge.turn == next.turn && edge.name == rules.name(&next.made)
    };
    Ok(match &node.moves[..] {
        // Whether it may be cut depends on where it lies.
        [] => true,
        [only] if node.state.mover == proof.player => {
            legal.moves.iter().any(|next| is_same(only, next))
        }
        _ if node.state.mover == proof.player => false,
        all => {
            all.len() == legal.moves.len()
                && all
                    .iter()
                    .zip(&legal.moves)
                    .all(|(edge, next)| is_same(edge, next))
        }
    })
}

/// A node that no play reaches, or that is cut before the depth that was asked for.
fn misplaced_node(proof: &Proof) -> Option<usize> {
    let nodes = &proof.graph.nodes;
    let mut depths = vec![None; nodes.len()];
    depths[0] = Some(0);
    let mut waiting = VecDeque::from([(0, 0)]);
    while let Some((from, depth)) = waiting.pop_front() {
        for edge in &nodes[from].moves {
            if depths[edge.to].is_none() {
                depths[edge.to] = Some(depth + 1);
                waiting.push_back((edge.to, depth + 1));
            }
        }
    }
    nodes.iter().zip(depths).position(|(node, depth)| {
        let may_be_cut = proof.depth.is_some_and(|limit| node.depth >= limit);
        depth != Some(node.depth) || (node.is_cut() && !may_be_cut)
    })
}

/// The worst of the plays that reach one node, for the strategy's player.
#[derive(Clone, Copy)]
struct Arrival {
    least_points: i128,
    most_plies: usize,
}

/// 1 where the strategy's player is to move, and otherwise -1.
fn side(proof: &Proof, node: &Node) -> i128 {
    if node.state.mover == proof.player {
        1
    } else {
        -1
    }
}

/// The arrival at each node, in topological order; `None` for a node on a cycle or after one.
///
/// `entering` counts the edges into a node that have not been followed. A node is ready when none
/// is left, so by then every play that reaches it has been counted in its arrival.
fn arrivals(proof: &Proof) -> Vec<Option<Arrival>> {
    let nodes = &proof.graph.nodes;
    let mut entering = vec![0usize; nodes.len()];
    for edge in nodes.iter().flat_map(|node| &node.moves) {
        entering[edge.to] += 1;
    }
    let unreached = Arrival {
        least_points: i128::MAX,
        most_plies: 0,
    };
    let mut so_far = vec![unreached; nodes.len()];
    so_far[0].least_points = 0;
    let mut finished = vec![None; nodes.len()];
    let mut ready = Vec::new();
    if entering[0] == 0 {
        ready.push(0);
    }
    while let Some(from) = ready.pop() {
        debug_assert!(entering[from] == 0 && finished[from].is_none());
        let here = so_far[from];
        finished[from] = Some(here);
        for edge in &nodes[from].moves {
            let points = here.least_points + side(proof, &nodes[from]) * i128::from(edge.turn.gain);
            let there = &mut so_far[edge.to];
            there.least_points = there.least_points.min(points);
            there.most_plies = there.most_plies.max(here.most_plies + 1);
            entering[edge.to] -= 1;
            if entering[edge.to] == 0 {
                ready.push(edge.to);
            }
        }
    }
    finished
}

/// Every play must give at least what is claimed. In a whole tree the worst must give just that,
/// since a strategy that secures more shows the claimed value to be wrong.
fn judge_plays(proof: &Proof, program: &Program) -> Finding {
    let nodes = &proof.graph.nodes;
    let claimed = i128::from(proof.worth());
    let claimed_plies = proof.value.plies();
    let arrivals = arrivals(proof);
    let mut worst = i128::MAX;
    for (number, (node, arrival)) in nodes.iter().zip(&arrivals).enumerate() {
        let flawed = Finding::Flawed { node: number };
        if arrival.is_none() {
            // Play that never ends is a draw, and has no score.
            if program.scoring || claimed > 0 {
                return flawed;
            }
            worst = worst.min(0);
        }
        if let Some(ending) = node.ending {
            let last = Verdict::of_ending(ending, program.scoring);
            let last_points = side(proof, node) * i128::from(last.worth());
            let points_before = arrival.map_or(0, |arrival| arrival.least_points);
            worst = worst.min(points_before + last_points);
        }
        // A play that is cut takes at least one more ply. Moves to targets need not be quickest.
        let least_length =
            arrival.map_or(0, |arrival| arrival.most_plies) + usize::from(node.is_cut());
        let is_late =
            !proof.by_targets && claimed_plies.is_some_and(|plies| least_length as u64 > plies);
        if worst < claimed || is_late {
            return flawed;
        }
    }
    if nodes.iter().any(Node::is_cut) {
        return Finding::Sound { longest: None };
    }
    let lengths: Option<Vec<usize>> = arrivals
        .iter()
        .map(|arrival| Some(arrival.as_ref()?.most_plies))
        .collect();
    let longest = lengths.and_then(|lengths| lengths.into_iter().max());
    let is_early = longest
        .zip(claimed_plies)
        .is_some_and(|(longest, plies)| (longest as u64) < plies);
    if worst > claimed || is_early {
        Finding::Flawed { node: 0 }
    } else {
        Finding::Sound { longest }
    }
}
