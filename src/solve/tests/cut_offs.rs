//! The cut-off search by itself, where the scheduler would let another method answer first.

use std::sync::Arc;

use super::graph::{Graph, KINDS, Kind};
use super::{budget, naive, run, task};
use crate::game::Verdict;
use crate::solve::alpha_beta::AlphaBeta;
use crate::solve::method::{Finding, Question};
use crate::solve::{Claim, Goal, Opening, Side, Solver};

/// Short, so that lines are taken up and restarted.
const TURN: u64 = 1 << 12;

/// One solver for all the questions, so that they meet each other's bounds.
fn assert_answers(name: &str, graph: &Arc<Graph>, nodes: &[usize], solver: &mut Solver, turn: u64) {
    let truth = naive::verdicts(graph);
    let mut method = AlphaBeta::default();
    for &node in nodes {
        let root = graph.key(node);
        let value = truth[node];
        let mut ask = |question| run(&mut method, &mut task(solver, &root, question), turn);
        if !matches!(value, Verdict::Score(_)) {
            let exact = value.plies().unwrap_or(0);
            for plies in [9, exact.saturating_sub(1), exact]
                .into_iter()
                .filter(|&plies| plies >= 9)
            {
                for winner in [Side::Mover, Side::Opponent] {
                    let claim = Claim { winner, plies };
                    let is_met = claim.is_met_by(value);
                    let found = ask(Question::Wins(claim));
                    assert!(
                        matches!(found, Finding::Holds(holds) if holds == is_met),
                        "{name}, node {node}, {claim:?}"
                    );
                }
            }
        }
        // Only a limit on the plies keeps it out of a cycle.
        if graph.kind == Kind::Cyclic {
            continue;
        }
        let worth = naive::worth(value);
        for least in worth - 1..=worth + 2 {
            let goal = Goal::at_least(least);
            let Finding::Worth(window) = ask(Question::Reaches(goal, Opening::Shortcut)) else {
                panic!("{name}: no bounds");
            };
            assert!(
                (window.low..=window.high).contains(&worth.into()),
                "{name}, node {node}"
            );
            assert!(window.settles(goal).is_some(), "{name}, node {node}");
        }
        if !matches!(value, Verdict::Score(_)) {
            assert!(
                matches!(ask(Question::Value), Finding::Value(found) if found == value),
                "{name}, node {node}"
            );
        }
    }
}

#[test]
fn worths_and_plies_of_small_graphs() {
    for (name, graph) in Graph::samples() {
        let mut solver = Solver::new(graph.clone(), &budget(1)).unwrap();
        let nodes: Vec<usize> = (0..graph.nodes.len()).step_by(13).collect();
        assert_answers(&name, &graph, &nodes, &mut solver, TURN);
    }
}

#[test]
fn deep_graphs_on_several_threads() {
    let mut most_bounds = 0;
    for (seed, bits) in (0..).zip([18, 32, 33, 64, 96, 97, 150, 40]) {
        let kind = [KINDS[0], KINDS[1], KINDS[3]][seed as usize % 3];
        let graph = Graph::layered(seed, [60, 11, 1], kind, bits);
        let mut solver = Solver::new(graph.clone(), &budget(3)).unwrap();
        assert_answers(
            &format!("seed {seed}"),
            &graph,
            &[0, 1],
            &mut solver,
            1 << 20,
        );
        most_bounds = most_bounds.max(solver.knowledge.bounds.map_or(0, |bounds| bounds.len()));
    }
    assert!(
        most_bounds > 20_000,
        "no search was long enough for threads"
    );
}

#[test]
fn a_win_too_long_for_the_table_is_left_to_others() {
    let graph = Graph::new(Graph::line(5001), Kind::Normal, 40);
    let mut solver = Solver::new(graph.clone(), &budget(1)).unwrap();
    // The bounds that this leaves have been weakened to fit.
    assert_eq!(solver.worth(&graph.key(0), Opening::Shortcut).unwrap(), 1);
    for node in [0, 907, 908, 909, 910] {
        let plies = 5001 - node as u64;
        let winner = if plies % 2 == 1 {
            Side::Mover
        } else {
            Side::Opponent
        };
        for (plies, holds) in [(plies - 1, false), (plies, true)] {
            assert_eq!(
                solver
                    .holds(&graph.key(node), Claim { winner, plies })
                    .unwrap(),
                holds,
                "node {node}"
            );
        }
    }
    assert_eq!(solver.verdict(&graph.key(0)).unwrap(), Verdict::Win(5001));
}
