//! Answers straight from their definitions. Nothing here is shared with the solver.

use super::graph::{Graph, Kind};
use crate::game::{Ending, Verdict};

pub fn verdicts(graph: &Graph) -> Vec<Verdict> {
    match graph.kind {
        Kind::Scoring(_) => scores(graph).into_iter().map(Verdict::Score).collect(),
        _ => wins_and_losses(graph),
    }
}

fn scores(graph: &Graph) -> Vec<i64> {
    let mut scores = vec![0; graph.nodes.len()];
    for (index, node) in graph.nodes.iter().enumerate().rev() {
        let totals = node
            .moves
            .iter()
            .map(|&(to, turn)| turn.gain + if turn.again { scores[to] } else { -scores[to] });
        scores[index] = if let Some(Ending::Score(points)) = node.ending {
            points
        } else {
            totals.max().unwrap_or(0)
        };
    }
    scores
}

/// Round n decides the nodes that are won or lost in n plies.
fn wins_and_losses(graph: &Graph) -> Vec<Verdict> {
    let ends = graph.nodes.iter().map(|node| match node.ending {
        Some(Ending::Win) => Verdict::Win(0),
        Some(Ending::Loss) => Verdict::Loss(0),
        None if node.moves.is_empty() => Verdict::Loss(0),
        _ => Verdict::Draw,
    });
    let mut verdicts: Vec<Verdict> = ends.collect();
    for plies in 1.. {
        let before = verdicts.clone();
        for (node, verdict) in graph.nodes.iter().zip(&mut verdicts) {
            let signs = node
                .moves
                .iter()
                .map(|&(to, turn)| worth(before[to]) * if turn.again { 1 } else { -1 });
            match (*verdict, signs.max()) {
                (Verdict::Draw, Some(1)) => *verdict = Verdict::Win(plies),
                (Verdict::Draw, Some(-1)) => *verdict = Verdict::Loss(plies),
                _ => {}
            }
        }
        if verdicts == before {
            break;
        }
    }
    verdicts
}

pub fn worth(verdict: Verdict) -> i64 {
    match verdict {
        Verdict::Win(_) => 1,
        Verdict::Loss(_) => -1,
        Verdict::Draw => 0,
        Verdict::Score(points) => points,
    }
}

pub fn grundy(graph: &Graph) -> Vec<u64> {
    let mut numbers = vec![0; graph.nodes.len()];
    for (index, node) in graph.nodes.iter().enumerate().rev() {
        while node
            .moves
            .iter()
            .any(|&(to, _)| numbers[to] == numbers[index])
        {
            numbers[index] += 1;
        }
    }
    numbers
}

pub fn perft(graph: &Graph, node: usize, plies: u64) -> u64 {
    match plies {
        0 => 1,
        _ => graph.nodes[node]
            .moves
            .iter()
            .map(|&(to, _)| perft(graph, to, plies - 1))
            .sum(),
    }
}

/// The nodes that can be reached from the start, breadth first.
pub fn reachable(graph: &Graph) -> Vec<usize> {
    let (mut order, mut seen, mut next) = (vec![0], vec![false; graph.nodes.len()], 0);
    seen[0] = true;
    while let Some(&node) = order.get(next) {
        let moves = graph.nodes[node].moves.iter().map(|&(to, _)| to);
        order.extend(moves.filter(|&to| !std::mem::replace(&mut seen[to], true)));
        next += 1;
    }
    order
}

/// Whether any node is left when those that nothing leads to are taken away, over and over.
pub fn has_cycle(graph: &Graph) -> bool {
    let (mut parents, reached) = (vec![0; graph.nodes.len()], reachable(graph));
    reached
        .iter()
        .flat_map(|&node| &graph.nodes[node].moves)
        .for_each(|&(to, _)| parents[to] += 1);
    let mut free: Vec<_> = reached
        .into_iter()
        .filter(|&node| parents[node] == 0)
        .collect();
    while let Some(node) = free.pop() {
        for &(to, _) in &graph.nodes[node].moves {
            parents[to] -= 1;
            free.extend((parents[to] == 0).then_some(to));
        }
    }
    parents.iter().any(|&count| count > 0)
}
