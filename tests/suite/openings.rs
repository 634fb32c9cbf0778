//! A position that is shared out by its openings has the value that a plain minimax gives it.

use fastrand::Rng;
use zug::api::{Detail, Position, Row, Session};
use zug::{Outcome, Verdict};

const NODES: usize = 12;

struct Edge {
    to: usize,
    again: bool,
    gain: i64,
}

/// For each node, its moves. Whoever can't move loses, or in a game for points gains no more.
struct Graph {
    nodes: Vec<Vec<Edge>>,
    is_scoring: bool,
}

impl Graph {
    /// Only a game without points may have cycles.
    fn random(random: &mut Rng, is_scoring: bool) -> Self {
        let nodes = (0..NODES).map(|from| {
            let lowest = if is_scoring || random.u8(..4) > 0 {
                from + 1
            } else {
                0
            };
            let count = if lowest == NODES {
                0
            } else {
                random.usize(usize::from(from == 0)..4)
            };
            let edges = (0..count).map(|_| Edge {
                to: random.usize(lowest..NODES),
                again: random.u8(..5) == 0,
                gain: random.i64(-3..=3),
            });
            edges.collect()
        });
        let nodes = nodes.collect();
        Self { nodes, is_scoring }
    }

    fn rules(&self) -> String {
        let mut rules = "state at: int = 0\n".to_owned();
        for (from, edges) in self.nodes.iter().enumerate() {
            for (number, Edge { to, again, gain }) in edges.iter().enumerate() {
                rules += &format!("move m{from}_{number} when at == {from} {{\n at = {to}\n");
                if *again {
                    rules += "again\n";
                }
                if self.is_scoring {
                    rules += &format!("gain {gain}\n");
                }
                rules += "}\n";
            }
        }
        rules
    }

    fn of_move(edge: &Edge, values: &[Verdict]) -> Verdict {
        match (values[edge.to], edge.again) {
            (Verdict::Win(plies), true) | (Verdict::Loss(plies), false) => Verdict::Win(plies + 1),
            (Verdict::Win(plies), false) | (Verdict::Loss(plies), true) => Verdict::Loss(plies + 1),
            (Verdict::Draw, _) => Verdict::Draw,
            (Verdict::Score(later), true) => Verdict::Score(edge.gain + later),
            (Verdict::Score(later), false) => Verdict::Score(edge.gain - later),
        }
    }

    /// Value iteration: after `n` rounds, every game of fewer than `n` plies is decided.
    fn values(&self) -> Vec<Verdict> {
        let (undecided, stuck) = match self.is_scoring {
            true => (Verdict::Score(0), Verdict::Score(0)),
            false => (Verdict::Draw, Verdict::Loss(0)),
        };
        let mut values = vec![undecided; NODES];
        for _ in 0..=NODES {
            let best = |edges: &Vec<Edge>| {
                let moves = edges.iter().map(|edge| Self::of_move(edge, &values));
                moves.max().unwrap_or(stuck)
            };
            values = self.nodes.iter().map(best).collect();
        }
        values
    }
}

/// Answers the openings in any order, and some after they have ceased to be needed.
fn shared(session: &mut Session, start: &Position, detail: Detail, random: &mut Rng) -> Row {
    let least = random.usize(1..6);
    let mut openings = session.openings(start, detail, least).unwrap().unwrap();
    let mut out = Vec::new();
    while !openings.needed().is_empty() {
        assert!(session.conclude(&openings).is_err());
        out.extend(random.choice(openings.needed()));
        if random.bool() {
            let opening = out.swap_remove(random.usize(..out.len()));
            let finding = session.solve_opening(start, &opening).unwrap();
            openings.record(&finding).unwrap();
        }
    }
    session.conclude(&openings).unwrap()
}

#[test]
fn openings_agree_with_value_iteration() {
    let mut outcomes = Vec::new();
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let graph = Graph::random(random, seed % 3 == 0);
        let values = graph.values();
        let of_move = |name: &str| {
            let number: usize = name.trim_start_matches("m0_").parse().unwrap();
            Graph::of_move(&graph.nodes[0][number], &values)
        };
        let mut session = Session::default();
        let start = session.load("graph", &graph.rules()).unwrap();

        let exact = shared(&mut session, &start, Detail::Moves, random);
        assert_eq!(exact.verdict(), Some(values[0]), "seed {seed}");
        assert_eq!(of_move(exact.best_move().unwrap().name), values[0]);
        for each in exact.moves() {
            assert_eq!(each.verdict, Some(of_move(each.name)), "seed {seed}");
        }

        let quick = shared(&mut session, &start, Detail::Winner, random);
        let outcome = values[0].outcome();
        assert_eq!(quick.outcome(), Some(outcome), "seed {seed}");
        match quick.best_move().map(|keeper| of_move(keeper.name)) {
            Some(kept) if graph.is_scoring => assert_eq!(kept, values[0], "seed {seed}"),
            Some(kept) => assert_eq!(kept.outcome(), outcome, "seed {seed}"),
            None => assert!(matches!(values[0], Verdict::Loss(_)), "seed {seed}"),
        }
        outcomes.push(outcome);
    }
    for outcome in [Outcome::Win, Outcome::Draw, Outcome::Loss] {
        assert!(outcomes.contains(&outcome));
    }
}

#[test]
fn symmetric_openings_are_one() {
    let mut session = Session::default();
    let rules = zug::api::Bundled::named("tic-tac-toe").unwrap().text();
    let start = session.load("game", rules).unwrap();
    let mut count = |least| {
        let openings = session.openings(&start, Detail::Moves, least).unwrap();
        openings.unwrap().needed().len()
    };
    // A corner, an edge or the centre; and the well-known twelve positions after a reply.
    assert_eq!([count(2), count(4)], [3, 12]);
}
