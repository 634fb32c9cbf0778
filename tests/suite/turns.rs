//! `win_within` and its kin where a turn may have several moves, against value iteration.

use std::collections::BTreeSet;

use fastrand::Rng;
use zug::api::Session;

const NODES: usize = 7;
const MOST_TURNS: usize = 8;

struct Edge {
    to: usize,
    again: bool,
}

/// A node with no edge is lost for its mover, unless `wins` has it.
struct Graph {
    edges: Vec<Vec<Edge>>,
    wins: Vec<usize>,
}

/// A node, whether the winner is to move there, and the turns that are left.
type Won = BTreeSet<(usize, bool, usize)>;

impl Graph {
    fn random(random: &mut Rng) -> Self {
        let mut edges = Vec::new();
        for _ in 0..NODES {
            let count = random.usize(..4);
            let edge = |_| Edge {
                to: random.usize(..NODES),
                again: random.u8(..3) == 0,
            };
            edges.push(Vec::from_iter((0..count).map(edge)));
        }
        let wins = (0..NODES)
            .filter(|&node| edges[node].is_empty() && random.bool())
            .collect();
        Self { edges, wins }
    }

    fn rules(&self) -> String {
        let mut rules = "state at: int = 0\nmove never when at < 0 { at = 0; again }\n".to_owned();
        for (from, edges) in self.edges.iter().enumerate() {
            for (number, Edge { to, again }) in edges.iter().enumerate() {
                let again = if *again { "; again" } else { "" };
                rules +=
                    &format!("move m{from}_{number} when at == {from} {{ at = {to}{again} }}\n");
            }
        }
        for node in &self.wins {
            rules += &format!("end when at == {node}: mover wins\n");
        }
        rules
    }

    fn is_won(&self, node: usize, is_winners: bool, turns: usize, won: &Won) -> bool {
        if self.edges[node].is_empty() {
            return self.wins.contains(&node) == is_winners;
        }
        let mut keep_win = self.edges[node].iter().map(|edge| {
            turns > 0
                && won.contains(&if edge.again {
                    (edge.to, is_winners, turns)
                } else {
                    (edge.to, !is_winners, turns - 1)
                })
        });
        if is_winners {
            keep_win.any(|keeps| keeps)
        } else {
            keep_win.all(|keeps| keeps)
        }
    }

    fn won(&self) -> Won {
        let mut won = Won::new();
        loop {
            let places = (0..NODES).flat_map(|node| [(node, true), (node, false)]);
            let all = places
                .flat_map(|(node, side)| (0..=MOST_TURNS).map(move |turns| (node, side, turns)));
            let more: Won = all
                .filter(|&(node, side, turns)| self.is_won(node, side, turns, &won))
                .collect();
            if more == won {
                return won;
            }
            won = more;
        }
    }
}

#[test]
fn a_win_is_counted_in_whole_turns() {
    let mut random = Rng::with_seed(18);
    for _ in 0..300 {
        let graph = Graph::random(&mut random);
        let (rules, won) = (graph.rules(), graph.won());
        let mut session = Session::default();
        let game = session.load("graph", &rules).unwrap();
        for n in 0..=MOST_TURNS / 2 {
            for (word, is_winners, turns) in [
                ("win", true, (2 * n).saturating_sub(1)),
                ("loss", false, 2 * n),
            ] {
                let query = format!("[at for at in 0..{} if {word}_within({n})]", NODES - 1);
                let nodes = Vec::from_iter(
                    (0..NODES).filter(|&node| won.contains(&(node, is_winners, turns))),
                );
                let answer = session.evaluate(&game, &query).unwrap();
                assert_eq!(answer.to_string(), format!("{nodes:?}"), "{query}\n{rules}");
                // With `plies`, a solved game's positions would be counted by their values.
                let by_word = format!("count_positions({word}_within({n}) and plies != -1)");
                let query = format!("{by_word} == count_positions(at in {answer})");
                if !nodes.is_empty() {
                    assert_eq!(
                        session.evaluate(&game, &query).unwrap().to_string(),
                        "true",
                        "{query}\n{rules}"
                    );
                }
            }
        }
    }
}
