//! Rescanning, which the planner picks only when memory is short.

use super::{Analysis, Code, Knowledge, Listing, Pass, Search, ValueCode, Work};
use crate::solve::tests::graph::{Graph, Kind};
use crate::solve::tests::{budget, naive};

fn assert_rescans(name: &str, graph: &Graph, threads: usize) {
    let budget = &budget(threads);
    let search = Search {
        machine: graph,
        budget,
    };
    let knowledge = &Knowledge::new(search).unwrap();
    let mut listing = Listing::new(search, &graph.key(0)).unwrap();
    listing
        .extend(search, knowledge, &mut Work::new(u64::MAX))
        .unwrap();
    assert!(listing.is_whole());
    let mut table = listing.table.refilled(ValueCode::DRAW);
    while let Pass::TooDeep(code) = (Analysis {
        search,
        table: &table,
        knowledge,
    })
    .by_rescanning()
    .unwrap()
    {
        table
            .make_room_for(0, ValueCode::from_number(code.to_number() * 2), budget)
            .unwrap();
        table = table.refilled(ValueCode::DRAW);
    }
    let truth = naive::verdicts(graph);
    for node in naive::reachable(graph) {
        let found = table.get(&graph.key(node)).map(|code| code.verdict(false));
        assert_eq!(found, Some(truth[node]), "{name}, node {node}");
    }
}

#[test]
fn rescanning_agrees_with_the_naive_solver() {
    for (name, graph) in
        Graph::samples().filter(|(_, graph)| !matches!(graph.kind, Kind::Scoring(_)))
    {
        assert_rescans(&name, &graph, 1);
    }
    assert_rescans(
        "a large graph",
        &Graph::random(0, 50_000, Kind::Cyclic, 40),
        3,
    );
    assert_rescans(
        "a line that outgrows its codes",
        &Graph::new(Graph::line(400), Kind::Normal, 57),
        1,
    );
}
