//! The search by layers against the naive solver, in memory and on disk.

use std::sync::Arc;

use super::{Layers, Method, Plan, Work, close_shelf, open_shelf};
use crate::base::Stop;
use crate::game::Turn;
use crate::solve::Solver;
use crate::solve::method::Question;
use crate::solve::tests::graph::{Graph, Kind, WIDTHS};
use crate::solve::tests::{assert_knows_all, budget, naive, run, task};

const KINDS: [Kind; 4] = [
    Kind::Normal,
    Kind::Acyclic,
    Kind::Scoring(3),
    Kind::Scoring(1 << 40),
];

/// A solver whose layers are begun; on disk, if it has a name.
fn begun(graph: &Arc<Graph>, threads: usize, name: Option<String>) -> Solver {
    let mut solver = Solver::new(graph.clone(), &budget(threads)).unwrap();
    let is_on_disk = name.is_some();
    solver.namer = Some(Box::new(move || name.clone()));
    let root = graph.key(0);
    let task = &mut task(&mut solver, &root, Question::Everything);
    Plan::make(task).unwrap().unwrap().begin(task).unwrap();
    let strata = task.knowledge.strata.as_mut().unwrap();
    if is_on_disk && strata.shelf.is_none() {
        open_shelf(strata, task.search).unwrap();
    }
    solver
}

fn fresh_name() -> Option<String> {
    Some(format!("test {}", fastrand::u128(..)))
}

fn samples() -> impl Iterator<Item = (String, Arc<Graph>)> {
    (0..36).map(|seed: usize| {
        let shape = [3 + seed, 1 + seed % 7, 1 + seed % 3];
        let graph = Graph::layered(seed as u64, shape, KINDS[seed % 4], WIDTHS[seed % 9]);
        (format!("seed {seed}"), graph)
    })
}

#[test]
fn in_memory_and_on_disk() {
    // These have layers of several pieces.
    let large = [
        ([14, 14, 1], 40),
        ([16, 14, 3], 64),
        ([14, 14, 2], 150),
        ([14, 14, 1], 57),
    ];
    let large = (0..).zip(large).map(|(seed, (shape, bits))| {
        let graph = Graph::layered(seed, shape, KINDS[3 - seed as usize], bits);
        (format!("large {seed}"), graph)
    });
    for (name, graph) in samples().chain(large) {
        for (threads, disk) in [(1, None), (3, fresh_name())] {
            let mut solver = begun(&graph, threads, disk);
            run(
                &mut Layers::default(),
                &mut task(&mut solver, &graph.key(0), Question::Everything),
                1 << 16,
            );
            assert_knows_all(&format!("{name}, {threads} threads"), &solver, &graph);
        }
    }
}

#[test]
fn a_search_that_is_stopped_goes_on_from_the_disk() {
    let mut stops = 0;
    for (name, graph) in samples() {
        let disk = fresh_name();
        let root = graph.key(0);
        // No run but the last is given enough work for the whole.
        for work in (1..).map(|run| 150 * run) {
            let mut solver = begun(&graph, 1, disk.clone());
            let finding = Layers::default().advance(
                &mut task(&mut solver, &root, Question::Everything),
                &mut Work::new(work),
            );
            if finding.unwrap().is_some() {
                assert_knows_all(&name, &solver, &graph);
                let whole = 2 * 16 * naive::reachable(&graph).len() as u64;
                assert!(
                    work < whole / 2 || whole < 5000,
                    "{name}: it started afresh"
                );
                break;
            }
            close_shelf(
                solver.knowledge.strata.as_mut().unwrap(),
                Some(Stop::Interrupted),
            );
            stops += 1;
        }
    }
    assert!(stops > 100, "{stops}");
}

#[test]
fn a_move_that_breaks_the_measure_leaves_the_game_to_the_others() {
    let mut graph = Arc::unwrap_or_clone(Graph::layered(1, [16, 14, 1], Kind::Acyclic, 40));
    let inner = naive::reachable(&graph)
        .into_iter()
        .rfind(|&node| !graph.nodes[node].moves.is_empty());
    graph.nodes[inner.unwrap()].moves.push((0, Turn::default()));
    graph.kind = Kind::Cyclic;
    let graph = Arc::new(graph);
    let mut solver = begun(&graph, 2, None);
    solver.solve_all(&graph.key(0)).unwrap();
    assert_knows_all("a cycle", &solver, &graph);
}

#[test]
fn later_questions_keep_what_the_layers_have_found() {
    for (name, graph) in samples() {
        let mut solver = begun(&graph, 1, None);
        solver.solve_all(&graph.key(0)).unwrap();
        let truth = naive::verdicts(&graph);
        for (node, &value) in truth.iter().enumerate() {
            assert_eq!(
                solver.solve_all(&graph.key(node)).unwrap(),
                value,
                "{name}, node {node}"
            );
        }
        assert_eq!(solver.solved(), truth.len(), "{name}");
    }
}
