//! The solver against a naive one, on seeded random graphs.

mod chains;
mod cut_offs;
mod endless;
pub mod graph;
mod methods;
pub mod naive;
pub mod promise;
mod tables;

use super::method::{Finding, Method, Question, Task};
use super::search::Work;
use super::{Census, Search, Solver};
use crate::base::{Budget, Limits};
use crate::game::Verdict;
use graph::Graph;

pub(super) fn budget(threads: usize) -> Budget {
    Budget::new(Limits {
        threads: Some(threads),
        ..Limits::default()
    })
}

/// A question to one method alone, with no scheduler.
pub(super) fn task<'a>(solver: &'a mut Solver, root: &'a [u64], question: Question) -> Task<'a> {
    Task {
        search: Search {
            machine: &*solver.machine,
            budget: &solver.budget,
        },
        root,
        question,
        knowledge: &mut solver.knowledge,
        has_met_cycle: false,
        alarm: None,
        chain_finder: None,
        namer: solver.namer.as_ref(),
    }
}

/// Gives a method turns of so much work until it answers.
pub(super) fn run(method: &mut dyn Method, task: &mut Task, turn: u64) -> Finding {
    loop {
        assert!(method.role(task).is_some(), "the method has dropped out");
        if let Some(finding) = method.advance(task, &mut Work::new(turn)).unwrap() {
            method.rest();
            return finding;
        }
    }
}

/// That the solver knows just the nodes that the start reaches, with the naive solver's values.
pub(super) fn assert_knows_all(name: &str, solver: &Solver, graph: &Graph) {
    let truth = naive::verdicts(graph);
    let mut census = Census {
        cycles: naive::has_cycle(graph),
        ..Census::default()
    };
    for node in naive::reachable(graph) {
        assert_eq!(
            solver.known(&graph.key(node)).unwrap(),
            Some(truth[node]),
            "{name}, node {node}"
        );
        census.classes += 1;
        match naive::worth(truth[node]) {
            ..0 => census.lost += 1,
            0 => census.drawn += 1,
            1.. => census.won += 1,
        }
        if let Verdict::Win(plies) | Verdict::Loss(plies) = truth[node] {
            census.longest = census.longest.max(Some(plies));
        }
    }
    assert_eq!(solver.census(), census, "{name}");
    let mut listed = 0;
    let visit = |key: &[u64], value| {
        assert_eq!(value, truth[graph.node(key)], "{name}");
        listed += 1;
        Ok(())
    };
    solver.for_each_value(visit).unwrap();
    assert_eq!(listed, census.classes, "{name}");
}
