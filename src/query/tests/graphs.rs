//! The solver's random graphs, written as rules: under a symmetry, in sums, with a layout that
//! must widen, and through saved tables. The naive solver says what is right.

use std::sync::Arc;

use fastrand::Rng;

use super::cache_for;
use crate::compile::Backend;
use crate::game::Ending;
use crate::program::{Player, State, Value};
use crate::query::{Analysis, SavedTable};
use crate::solve::tests::graph::{Graph, Kind};
use crate::solve::tests::naive;
use crate::solve::{Counting, Opening};

/// Later nodes get much larger numbers, so that a search keeps outgrowing its layout.
fn mark(node: usize) -> i64 {
    (node as i64).pow(5) * if node.is_multiple_of(2) { 1 } else { -1 }
}

/// The graph as constants. Each list has a spare first item, so that none is empty.
fn constants(graph: &Graph) -> String {
    let column = |item: &dyn Fn(&(usize, crate::game::Turn)) -> i64| -> Vec<Vec<i64>> {
        graph
            .nodes
            .iter()
            .map(|node| {
                std::iter::once(0)
                    .chain(node.moves.iter().map(item))
                    .collect()
            })
            .collect()
    };
    let ends: Vec<[i64; 2]> = (graph.nodes.iter())
        .map(|node| match node.ending {
            None => [0, 0],
            Some(Ending::Win) => [1, 0],
            Some(Ending::Loss) => [2, 0],
            Some(Ending::Draw) => [3, 0],
            Some(Ending::Score(points)) => [4, points],
        })
        .collect();
    let marks: Vec<i64> = (0..graph.nodes.len()).map(mark).collect();
    format!(
        "const to = {:?}\nconst gains = {:?}\nconst agains = {:?}\nconst ends = {ends:?}\nconst marks = {marks:?}\n",
        column(&|(to, _)| *to as i64 + 1),
        column(&|(_, turn)| turn.gain),
        column(&|(_, turn)| turn.again.into()),
    )
}

/// Each node comes in many copies, by the values of `a` and `b`, and a symmetry joins some of them.
fn rules(graph: &Graph, symmetry: &str) -> String {
    let (gain, ends) = match graph.kind {
        Kind::Scoring(_) => (
            "gain gains[at][i]",
            "end when ends[at][1] == 4: mover scores ends[at][2]",
        ),
        _ => (
            "",
            "end when ends[at][1] == 1: mover wins\nend when ends[at][1] == 2: mover loses",
        ),
    };
    format!(
        "{}state at: int = 1\nstate a: int = 0\nstate b: int = 0
        move go(i in 2..len(to[at]), left in [true, false]) {{
          {gain}
          if agains[at][i] == 1 {{ again }}
          at = to[at][i]
          if left {{ a, b = marks[at], at % 3 }} else {{ a, b = at % 3, marks[at] }}
        }}
        {ends}\nend when ends[at][1] == 3: draw\n{symmetry}",
        constants(graph)
    )
}

fn at_node(node: usize) -> State {
    State {
        fields: [node as i64 + 1, 0, mark(node)].map(Value::Int).into(),
        mover: Player::First,
    }
}

fn saved(analysis: &Analysis) -> Arc<SavedTable> {
    let mut bytes = Vec::new();
    analysis.save(&mut bytes).unwrap().unwrap();
    Arc::new(SavedTable::read("test".into(), bytes).unwrap())
}

/// Asks about some nodes, half of them only who wins.
fn assert_agrees(name: &str, graph: &Graph, analysis: &mut Analysis, rng: &mut Rng) {
    let truth = naive::verdicts(graph);
    for _ in 0..12 {
        let node = rng.usize(..graph.nodes.len());
        if rng.bool() {
            assert_eq!(
                analysis.verdict(&at_node(node)).unwrap(),
                truth[node],
                "{name}, node {node}"
            );
        } else {
            assert_eq!(
                analysis.worth(&at_node(node), Opening::Shortcut).unwrap(),
                naive::worth(truth[node]),
                "{name}, node {node}"
            );
        }
    }
}

#[test]
fn symmetries_widening_and_saved_tables_change_no_value() {
    for (seed, (name, graph)) in (0..120).zip(Graph::samples()) {
        let mut rng = Rng::with_seed(seed);
        let symmetry = ["", "symmetry sort(a, b)", "symmetry { a, b = b, a }"][seed as usize % 3];
        let backend = if seed % 8 == 0 {
            Backend::Jit
        } else {
            Backend::Interpreter
        };
        let rules = rules(&graph, symmetry);
        let (checker, mut first) = cache_for(&rules, backend);
        assert_agrees(&name, &graph, first.analysis(&checker).unwrap(), &mut rng);

        // The reader has a layout of its own by the time that it gets the table.
        let (checker, mut second) = cache_for(&rules, Backend::Interpreter);
        second.options.no_symmetry = rng.bool();
        second
            .analysis(&checker)
            .unwrap()
            .verdict(&at_node(graph.nodes.len() - 1))
            .unwrap();
        second.tables.push(saved(first.current.as_ref().unwrap()));
        assert_agrees(&name, &graph, second.analysis(&checker).unwrap(), &mut rng);
    }
}

/// By the Sprague-Grundy theorem, a sum is worth the xor of its parts.
#[test]
fn sums_are_worth_the_xor_of_their_parts() {
    for (seed, (name, graph)) in
        (0..40).zip(Graph::samples().filter(|(_, graph)| graph.kind == Kind::Normal))
    {
        let mut rng = Rng::with_seed(seed);
        let rules = format!(
            "{}state tokens: list[4] of int = [1]
            move go(i in 1..len(tokens), k in 2..len(to[tokens[i]])) {{ tokens[i] = to[tokens[i]][k] }}
            independent tokens\nsymmetry sort(tokens)",
            constants(&graph)
        );
        let truth = naive::grundy(&graph);
        let mut tables = Vec::new();
        for _ in 0..2 {
            let (checker, mut cache) = cache_for(&rules, Backend::Interpreter);
            cache.tables = tables;
            let analysis = cache.analysis(&checker).unwrap();
            for count in 0..=4 {
                let late_node = || {
                    graph.nodes.len() - 1 - rng.usize(..graph.nodes.len().min(400 >> (2 * count)))
                };
                let nodes: Vec<usize> = std::iter::repeat_with(late_node).take(count).collect();
                let sum = nodes.iter().fold(0, |sum, &node| sum ^ truth[node]);
                let tokens = Value::list(nodes.iter().map(|node| (node + 1).into()));
                let state = State {
                    fields: vec![tokens],
                    mover: Player::First,
                };
                assert_eq!(analysis.grundy(&state).unwrap(), sum, "{name}, {nodes:?}");
                assert_eq!(
                    analysis.verdict(&state).unwrap().worth() > 0,
                    sum > 0,
                    "{name}, {nodes:?}"
                );
            }
            tables = vec![saved(analysis)];
        }
    }
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    rng.choice(choices).unwrap()
}

/// Rules on a list or on two heaps, of which some are symmetric and some just fail to be.
fn nearly_symmetric(rng: &mut Rng) -> String {
    if rng.bool() {
        let moves = [
            "move m1 when a > 0 { a -= 1 }\nmove m2 when b > 0 { b -= 1 }",
            "move m1 when a > 0 { a -= 1 }\nmove m2 when b > 1 { b -= 1 }",
            "move m1(x in 0..a, y in 0..b) when x + y in 1..2 { a -= x; b -= y }",
            "move m1(x in 0..a, y in 0..b) when x + 2 * y in 1..2 { a -= x; b -= y }",
            "move m1(x in 0..a, y in 0..b) when x > y { a -= x; b -= y }",
            "move m1 when a > b { a -= b + 1 }\nmove m2 when a < b { b -= 1 + a }",
            "move m1 when a + b > 0 { if a > b { a -= 1 } else { b -= 1 } }",
            "move m1 when a > 0 { a -= 1; again }\nmove m2 when b > 0 { b -= 1 }",
            "move m1 { a -= 1; require a >= 0 }\nmove m2 { b -= 1; require b >= 0 }",
            "move m1 when a > 0 { a -= 1 }\nmove m2 when stuck and b > 0 { b -= 1 }",
            "move m1 when gap() > 0 { a -= 1 }\nmove m2 when gap() < 0 { b -= 1 }",
        ];
        let ends = [
            "a == b",
            "a * b == 2",
            "a - b == 1",
            "max(a, b) == 2",
            "a == 1 or b == 1",
            "a == 1",
            "gap() == 2",
        ];
        let (moves, end) = (pick(rng, &moves), pick(rng, &ends));
        return format!(
            "state a: int = 6\nstate b: int = 5\nfn gap() = a - b\n{moves}\nend when {end}: draw\nsymmetry sort(a, b)"
        );
    }
    let second = ["j in i + 1..len(h)", "j in 1..len(h)", "j in 2..len(h)"];
    let guards = [
        "i != j",
        "i < j",
        "true",
        "h[i] + h[j] < 9 and i != j",
        "h[i] < h[j]",
        "i != j and h[i] > h[j]",
    ];
    let bodies = [
        "h[i] += h[j]; h.pop(j)",
        "h[i] -= h[j]; h.pop(j)",
        "h[j] += h[i]; h.pop(i)",
        "h.pop(j); h.pop(i)",
        "h.pop(i); require j <= len(h); h.pop(j)",
        "let x = h[i] * h[j]; h.pop(j); h[i] = x",
        "h[i] = min(h[i], h[j]); if h[i] > 1 { h.pop(j) } else { h.pop(i) }",
        "h[i] += i; h.pop(j)",
        "h[1] += h[i]; h.pop(j)",
        "h[i] = sum(h); h.pop(j)",
    ];
    let ends = [
        "len(h) == 2",
        "h[1] == 9",
        "any(x == 7 for x in h)",
        "sum(x * x for x in h) > 99",
        "8 in h",
    ];
    format!(
        "state h: list[5] of int = [3, 1, 4, 2, 5]\nmove m(i in 1..len(h), {}) when len(h) > 2 and {} {{ {} }}
        end when {}: draw\nsymmetry sort(h)",
        pick(rng, &second),
        pick(rng, &guards),
        pick(rng, &bodies),
        pick(rng, &ends)
    )
}

#[test]
fn a_symmetry_that_the_form_proves_passes_the_test_of_every_position() {
    let (mut by_form, mut refuted) = (0, 0);
    for seed in 0..1500 {
        let rules = nearly_symmetric(&mut Rng::with_seed(seed));
        let (checker, mut cache) = cache_for(&rules, Backend::Interpreter);
        let analysis = cache.analysis(&checker).unwrap();
        let program = analysis.program.clone();
        let tested = crate::query::symmetry::trial::test_reachable(
            &mut analysis
                .walker(&program.start, Counting::Positions)
                .unwrap(),
            usize::MAX,
        );
        let is_false = tested.is_err_and(|error| error.is_false_symmetry());
        assert!(!(program.is_evidently_symmetric && is_false), "{rules}");
        by_form += usize::from(program.is_evidently_symmetric);
        refuted += usize::from(is_false);
    }
    assert!(
        by_form > 200 && refuted > 500,
        "{by_form} proved, {refuted} refuted"
    );
}

#[test]
#[should_panic(expected = "an int was needed")]
fn a_value_of_the_wrong_kind_is_never_read() {
    Value::list([]).int();
}

#[test]
fn a_fault_asks_for_a_report() {
    let error = crate::base::catching_faults(|| Ok(Value::None.cell())).unwrap_err();
    assert!(
        error.is_fault()
            && error.diagnostics()[0]
                .hint
                .as_ref()
                .unwrap()
                .english()
                .contains("report")
    );
}
