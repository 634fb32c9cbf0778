//! Each question that the solver answers.

use std::sync::Arc;

use fastrand::Rng;

use super::graph::{Graph, KINDS, Kind, Node};
use super::{assert_knows_all, budget, naive};
use crate::game::{Ending, Turn, Verdict};
use crate::solve::{Claim, Counting, Goal, Halt, Opening, Reach, Search, Side, Solver, perft};

fn solver(graph: &Arc<Graph>, threads: usize) -> Solver {
    Solver::new(graph.clone(), &budget(threads)).unwrap()
}

fn verdict(solver: &mut Solver, key: &[u64]) -> Verdict {
    solver.verdict(key).unwrap()
}

/// All nodes in an order that makes later questions meet earlier answers.
fn shuffled(graph: &Graph) -> Vec<usize> {
    let mut nodes: Vec<_> = (0..graph.nodes.len()).collect();
    Rng::with_seed(1).shuffle(&mut nodes);
    nodes
}

fn is_within(verdict: Verdict, for_mover: bool, most: u64) -> bool {
    match verdict {
        Verdict::Win(plies) => for_mover && plies <= most,
        Verdict::Loss(plies) => !for_mover && plies <= most,
        _ => false,
    }
}

fn assert_solves_all(name: &str, graph: &Arc<Graph>, threads: usize) {
    let (mut solver, truth) = (solver(graph, threads), naive::verdicts(graph));
    assert_eq!(solver.solve_all(&graph.key(0)).unwrap(), truth[0], "{name}");
    assert_knows_all(name, &solver, graph);
}

#[test]
fn verdicts_in_any_order() {
    for (name, graph) in Graph::samples() {
        let (mut solver, truth) = (solver(&graph, 1), naive::verdicts(&graph));
        for node in shuffled(&graph) {
            assert_eq!(
                verdict(&mut solver, &graph.key(node)),
                truth[node],
                "{name}, node {node}"
            );
        }
    }
}

#[test]
fn solve_all_and_the_census() {
    Graph::samples().for_each(|(name, graph)| assert_solves_all(&name, &graph, 1));
}

#[test]
fn large_graphs_on_one_thread_and_several() {
    for (seed, (kind, bits)) in (0..).zip(
        KINDS
            .into_iter()
            .cycle()
            .zip([18, 40, 64, 150, 60, 63, 18, 18, 40, 65]),
    ) {
        // Threads start only after many positions, and some graphs end early.
        let mut graphs =
            (seed * 100..seed * 100 + 100).map(|seed| Graph::random(seed, 120_000, kind, bits));
        let graph = graphs
            .find(|graph| naive::reachable(graph).len() > 60_000)
            .unwrap();
        let worth = naive::worth(naive::verdicts(&graph)[0]);
        for threads in [1, 3] {
            let name = format!("seed {seed}, {kind:?}, {bits} bits, {threads} threads");
            assert_solves_all(&name, &graph, threads);
            assert_eq!(
                solver(&graph, threads)
                    .worth(&graph.key(0), Opening::Exhaustive)
                    .unwrap(),
                worth,
                "{name}"
            );
        }
    }
}

#[test]
fn wins_within_a_horizon() {
    for (name, graph) in
        Graph::samples().filter(|(_, graph)| !matches!(graph.kind, Kind::Scoring(_)))
    {
        let (mut solver, truth, mut rng) = (
            solver(&graph, 1),
            naive::verdicts(&graph),
            Rng::with_seed(2),
        );
        for node in shuffled(&graph) {
            let exact = truth[node].plies().unwrap_or(5);
            for (for_mover, plies) in
                [rng.u64(..14), exact, exact.saturating_sub(1)].map(|plies| (rng.bool(), plies))
            {
                let winner = if for_mover {
                    Side::Mover
                } else {
                    Side::Opponent
                };
                let found = solver
                    .holds(&graph.key(node), Claim { winner, plies })
                    .unwrap();
                assert_eq!(
                    found,
                    is_within(truth[node], for_mover, plies),
                    "{name}, node {node}, {plies} plies"
                );
            }
        }
    }
}

#[test]
fn worth_with_and_without_cutoffs() {
    for (name, graph) in Graph::samples() {
        let truth = naive::verdicts(&graph);
        for opening in [Opening::Exhaustive, Opening::Shortcut] {
            let (mut solver, mut rng) = (solver(&graph, 1), Rng::with_seed(3));
            for node in shuffled(&graph).into_iter().take(40) {
                let (key, worth) = (graph.key(node), naive::worth(truth[node]));
                let goal = worth + rng.i64(-1..=2);
                let reached = solver.reaches(&key, Goal::at_least(goal), opening).unwrap();
                assert_eq!(reached, worth >= goal, "{name}, node {node}, goal {goal}");
                assert_eq!(
                    solver.worth(&key, opening).unwrap(),
                    worth,
                    "{name}, node {node}"
                );
            }
            assert_eq!(verdict(&mut solver, &graph.key(0)), truth[0], "{name}");
        }
    }
}

#[test]
fn cutoffs_that_must_forget() {
    for (seed, (kind, bits)) in (0..20).zip(
        KINDS
            .into_iter()
            .cycle()
            .zip([18, 40, 64, 150].into_iter().cycle()),
    ) {
        let graph = Graph::random(seed, 1000, kind, bits);
        let (mut solver, truth) = (solver(&graph, 1), naive::verdicts(&graph));
        solver.knowledge.most_bounds = 64;
        for node in shuffled(&graph).into_iter().take(60) {
            let worth = solver.worth(&graph.key(node), Opening::Shortcut).unwrap();
            assert_eq!(worth, naive::worth(truth[node]), "seed {seed}, node {node}");
        }
    }
}

#[test]
fn grundy_numbers() {
    for (name, graph) in Graph::samples().filter(|(_, graph)| graph.kind == Kind::Normal) {
        let (mut solver, truth) = (solver(&graph, 1), naive::grundy(&graph));
        for node in shuffled(&graph) {
            assert_eq!(
                solver.grundy(&graph.key(node)).unwrap(),
                truth[node],
                "{name}, node {node}"
            );
        }
    }
}

#[test]
fn what_has_no_answer_is_refused() {
    let mut nodes = Graph::line(3);
    nodes[3].ending = Some(Ending::Win);
    let misere = Graph::new(nodes.clone(), Kind::Acyclic, 9);
    assert!(matches!(
        solver(&misere, 1).grundy(&misere.key(0)),
        Err(Halt::NotLost(_))
    ));
    nodes[3] = Node {
        ending: None,
        moves: vec![(1, Turn::default())],
    };
    let ring = Graph::new(nodes, Kind::Scoring(0), 9);
    assert!(matches!(
        solver(&ring, 1).solve_all(&ring.key(0)),
        Err(Halt::Unsettled(_))
    ));
    assert!(matches!(
        solver(&ring, 1).worth(&ring.key(0), Opening::Shortcut),
        Err(Halt::Unsettled(_))
    ));
    let ring = Graph::new(ring.nodes.clone(), Kind::Cyclic, 9);
    assert!(matches!(
        solver(&ring, 1).grundy(&ring.key(0)),
        Err(Halt::Cycle(_))
    ));
}

#[test]
fn an_heir_knows_what_was_proved() {
    for (name, graph) in Graph::samples() {
        let (mut old, truth) = (solver(&graph, 1), naive::verdicts(&graph));
        let middle = graph.nodes.len() / 2;
        old.solve_all(&graph.key(middle)).unwrap();
        old.worth(&graph.key(0), Opening::Shortcut).unwrap();
        let wider = Graph::new(graph.nodes.clone(), graph.kind, graph.bits + 17);
        let mut heir = solver(&wider, 1);
        let mut rekey = |from: &[u64], to: &mut [u64]| {
            to.copy_from_slice(&wider.key(graph.node(from)));
            Ok(())
        };
        heir.inherit(old, &mut rekey).unwrap();
        assert_eq!(
            heir.known(&wider.key(middle)).unwrap(),
            Some(truth[middle]),
            "{name}"
        );
        for node in shuffled(&graph).into_iter().take(30) {
            assert_eq!(
                heir.worth(&wider.key(node), Opening::Shortcut).unwrap(),
                naive::worth(truth[node]),
                "{name}, node {node}"
            );
        }
    }
}

#[test]
fn perft_and_reach() {
    let budget = budget(3);
    for (name, graph) in Graph::samples() {
        let (search, root) = (
            Search {
                machine: &*graph,
                budget: &budget,
            },
            graph.key(0),
        );
        for plies in [0, 1, 4, 9] {
            assert_eq!(
                perft(search, &root, plies).unwrap(),
                naive::perft(&graph, 0, plies),
                "{name}, {plies} plies"
            );
        }
        let mut reach = Reach::new(search, &root, Counting::Positions).unwrap();
        reach.expand_until(search, |_| false).unwrap();
        let found: Vec<_> = (0..reach.len())
            .map(|number| graph.node(reach.position(number)))
            .collect();
        assert_eq!(found, naive::reachable(&graph), "{name}");
    }
}

#[test]
fn a_line_a_million_plies_deep() {
    let graph = Graph::new(Graph::line(1_000_000), Kind::Normal, 20);
    let root = graph.key(0);
    assert_eq!(
        verdict(&mut solver(&graph, 2), &root),
        Verdict::Loss(1_000_000)
    );
    assert_eq!(
        solver(&graph, 1).worth(&root, Opening::Shortcut).unwrap(),
        -1
    );
    assert_eq!(solver(&graph, 1).grundy(&graph.key(1)).unwrap(), 1);
    assert_eq!(
        perft(
            Search {
                machine: &*graph,
                budget: &budget(1)
            },
            &root,
            1_000_000
        )
        .unwrap(),
        1
    );
}

#[test]
fn a_cyclic_game_with_more_plies_than_two_bytes_hold() {
    const PLIES: usize = 70_001;
    // The winner may also move on the spot, which would hand the win to the other player.
    let mut nodes = Graph::line(PLIES);
    (0..PLIES)
        .step_by(2)
        .for_each(|node| nodes[node].moves.insert(0, (node, Turn::default())));
    for bits in [17, 40, 56, 64, 150] {
        let graph = Graph::new(nodes.clone(), Kind::Cyclic, bits);
        let mut solver = solver(&graph, 2);
        assert_eq!(
            solver.solve_all(&graph.key(0)).unwrap(),
            Verdict::Win(PLIES as u64),
            "{bits} bits"
        );
        assert_eq!(
            solver.known(&graph.key(1)).unwrap(),
            Some(Verdict::Loss(PLIES as u64 - 1))
        );
        assert!(solver.census().cycles);
    }
}
