//! Rescanning, which the planner picks only when memory is short.

use super::{Analysis, DRAW, Retrograde, Search, Table, TooDeep, decode};
use crate::solve::tests::graph::{Graph, Kind};
use crate::solve::tests::{budget, naive};

fn assert_rescans(name: &str, graph: &Graph, threads: usize) {
    let budget = &budget(threads);
    let (search, solved) = (
        Search {
            machine: graph,
            budget,
        },
        &Table::new(graph.bits, 7, budget).unwrap(),
    );
    let mut retrograde = Retrograde::new(search, &graph.key(0)).unwrap();
    assert!(retrograde.list(search, solved, u64::MAX).unwrap());
    let table = &mut retrograde.table;
    loop {
        table.held().for_each(|slot| table.set_at(slot, DRAW));
        let Some(TooDeep(code)) = Analysis {
            search,
            table,
            solved,
        }
        .by_rescanning()
        .unwrap() else {
            break;
        };
        table.make_room(0, code * 2, budget).unwrap();
    }
    let truth = naive::verdicts(graph);
    for node in naive::reachable(graph) {
        assert_eq!(
            decode(table.get(&graph.key(node)), false),
            Some(truth[node]),
            "{name}, node {node}"
        );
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
