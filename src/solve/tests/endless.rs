//! Games with cycles in which endless play counts, against value iteration.
//!
//! The iteration takes one strongly connected component at a time, last first. On the whole graph
//! it can swing for ever. Values here speak for the player Max.

use std::sync::Arc;

use fastrand::Rng;

use super::graph::{Graph, Kind, Node, WIDTHS};
use super::{budget, naive};
use crate::base::Result;
use crate::game::{Children, Ending, Machine, Outcome, Turn, Verdict};
use crate::solve::{Goal, Halt, Opening, Solver};

const INFINITE: i64 = 1 << 40;

struct Game {
    graph: Arc<Graph>,
    /// 1 where Max is to move, and otherwise -1.
    signs: Vec<i64>,
    /// What endless play is worth to Max.
    endless: Option<Outcome>,
    /// Whether a node leads to another, by one move or more.
    reaches: Vec<Vec<bool>>,
}

impl Machine for Game {
    fn bits(&self) -> usize {
        self.graph.bits
    }

    fn expand(&self, position: &[u64], children: &mut Children) -> Result<Option<Ending>> {
        self.graph.expand(position, children)
    }

    fn is_scoring(&self) -> bool {
        self.graph.is_scoring()
    }

    fn endless(&self, position: &[u64]) -> Option<Outcome> {
        Some(Outcome::of_sign(
            self.endless?.sign() * self.signs[self.graph.node(position)],
        ))
    }
}

fn closure(nodes: &[Node]) -> Vec<Vec<bool>> {
    let row = |node: &Node| {
        Vec::from_iter((0..nodes.len()).map(|to| node.moves.iter().any(|it| it.0 == to)))
    };
    let mut reaches: Vec<Vec<bool>> = nodes.iter().map(row).collect();
    for via in 0..nodes.len() {
        let onward = reaches[via].clone();
        for row in reaches.iter_mut().filter(|row| row[via]) {
            row.iter_mut()
                .zip(&onward)
                .for_each(|(known, more)| *known |= more);
        }
    }
    reaches
}

impl Game {
    /// No move of a cycle gains, unless for the player who wins endless play.
    fn random(seed: u64, is_scoring: bool, endless: Option<Outcome>) -> Self {
        let mut rng = Rng::with_seed(seed);
        let size = rng.usize(2..30);
        let signs: Vec<i64> = (0..size).map(|_| if rng.bool() { 1 } else { -1 }).collect();
        let node = |from: usize| {
            let ending = match is_scoring {
                _ if rng.u8(..5) > 0 => None,
                true => Some(Ending::Score(rng.i64(-5..=5))),
                false => rng.choice([Ending::Win, Ending::Loss, Ending::Draw, Ending::Draw]),
            };
            let count = if ending.is_some() { 0 } else { rng.usize(1..4) };
            let targets = (0..count).map(|_| rng.usize(from.saturating_sub(2)..size.min(from + 5)));
            let moves = targets.map(|to| {
                (
                    to,
                    Turn {
                        gain: 0,
                        again: signs[from] == signs[to],
                    },
                )
            });
            Node {
                ending,
                moves: moves.collect(),
            }
        };
        let mut nodes: Vec<Node> = (0..size).map(node).collect();
        let reaches = closure(&nodes);
        for (from, node) in nodes.iter_mut().enumerate().filter(|_| is_scoring) {
            for (to, turn) in &mut node.moves {
                let favour = endless.map_or(0, Outcome::sign) * signs[from];
                turn.gain = if reaches[*to][from] {
                    favour * rng.i64(0..3)
                } else {
                    rng.i64(-4..=4)
                };
            }
        }
        let kind = if is_scoring {
            Kind::Scoring(5)
        } else {
            Kind::Cyclic
        };
        let graph = Graph::new(nodes, kind, WIDTHS[seed as usize % WIDTHS.len()]);
        Self {
            graph,
            signs,
            endless,
            reaches,
        }
    }

    /// The values if endless play is worth this to Max.
    fn iterated(&self, endless: i64) -> Vec<i64> {
        let nodes = &self.graph.nodes;
        let below = |node: usize| {
            (0..nodes.len())
                .filter(|&to| to == node || self.reaches[node][to])
                .count()
        };
        let mut order = Vec::from_iter(0..nodes.len());
        order.sort_by_key(|&node| below(node));
        let mut values = vec![endless; nodes.len()];
        for node in order {
            let is_joined = |&other: &usize| {
                other == node || self.reaches[node][other] && self.reaches[other][node]
            };
            loop {
                let before = values.clone();
                for member in (0..nodes.len()).filter(is_joined) {
                    values[member] = self.backed_up(member, &before);
                }
                if values == before {
                    break;
                }
            }
        }
        values
    }

    fn backed_up(&self, node: usize, values: &[i64]) -> i64 {
        let (sign, Node { ending, moves }) = (self.signs[node], &self.graph.nodes[node]);
        if let Some(ending) = ending {
            return sign * naive::worth(Verdict::of_ending(*ending, false));
        }
        let worth = |&(to, turn): &(usize, Turn)| {
            sign * values[to]
                + if values[to].abs() == INFINITE {
                    0
                } else {
                    turn.gain
                }
        };
        sign * moves.iter().map(worth).max().unwrap()
    }

    /// For each node's mover. `None` where the score hangs on endless play.
    fn verdicts(&self) -> Vec<Option<Verdict>> {
        let unit = if self.is_scoring() { INFINITE } else { 1 };
        let worths = self
            .endless
            .map_or([-unit, unit], |outcome| [unit * outcome.sign(); 2]);
        let [least, greatest] = worths.map(|worth| self.iterated(worth));
        let finite = naive::verdicts(&Graph {
            kind: Kind::Cyclic,
            ..Graph::clone(&self.graph)
        });
        let verdict = |node: usize| match self.signs[node] * least[node] {
            _ if least[node] != greatest[node] => None,
            _ if !self.is_scoring() && finite[node] != Verdict::Draw => Some(finite[node]),
            worth if worth == unit => Some(Verdict::Win(u64::MAX)),
            worth if worth == -unit => Some(Verdict::Loss(u64::MAX)),
            worth if self.is_scoring() => Some(Verdict::Score(worth)),
            _ => Some(Verdict::Draw),
        };
        (0..least.len()).map(verdict).collect()
    }
}

fn samples() -> impl Iterator<Item = (u64, Arc<Game>)> {
    let (win, draw, loss) = (Some(Outcome::Win), Some(Outcome::Draw), Some(Outcome::Loss));
    let kinds = [
        (true, None),
        (true, draw),
        (true, win),
        (true, loss),
        (false, win),
        (false, loss),
        (false, draw),
    ];
    (0..2800).map(move |seed| {
        let (is_scoring, endless) = kinds[seed as usize % kinds.len()];
        (seed, Arc::new(Game::random(seed, is_scoring, endless)))
    })
}

#[test]
fn values_agree_with_iteration() {
    let (mut by_endless_play, mut unsettled) = (0, 0);
    for (seed, game) in samples() {
        let truth = game.verdicts();
        let mut solver = Solver::new(game.clone(), &budget(1)).unwrap();
        // Later questions then meet earlier answers.
        let mut nodes = Vec::from_iter(0..truth.len());
        Rng::with_seed(seed).shuffle(&mut nodes);
        for node in nodes {
            let key = game.graph.key(node);
            if let Some(verdict) = truth[node].filter(|_| node % 2 == 0) {
                let wins = solver.reaches(&key, Goal::WIN, Opening::Shortcut).unwrap();
                assert_eq!(
                    wins,
                    verdict.outcome() == Outcome::Win,
                    "seed {seed}, node {node}"
                );
            }
            let found = match solver.verdict(&key) {
                Err(Halt::Unsettled(_)) => None,
                found => Some(found.unwrap()),
            };
            assert_eq!(found, truth[node], "seed {seed}, node {node}");
            by_endless_play += usize::from(found.is_some_and(Verdict::is_endless));
            unsettled += usize::from(found.is_none());
        }
    }
    assert!(
        by_endless_play > 1000 && unsettled > 100,
        "{by_endless_play}, {unsettled}"
    );
}

#[test]
fn hurried_moves_keep_the_value_and_end_the_game() {
    let mut with_cycles = 0;
    for (seed, game) in samples().filter(|(_, game)| game.endless != Some(Outcome::Draw)) {
        // The hurrier is whoever doesn't win endless play.
        let hurrier = game.endless.map_or(1, |outcome| -outcome.sign());
        let secured = game.iterated(-hurrier * INFINITE);
        let mut solver = Solver::new(game.clone(), &budget(1)).unwrap();
        let mut nodes = game.graph.nodes.clone();
        for (number, node) in nodes.iter_mut().enumerate() {
            let is_lost =
                hurrier * secured[number] < if game.is_scoring() { 1 - INFINITE } else { 0 };
            if is_lost || !game.is_scoring() && secured[number] != 0 {
                node.moves.clear();
            } else if game.signs[number] == hurrier && node.ending.is_none() {
                let (to, turn) = node.moves[solver
                    .hurried_move(&game.graph.key(number))
                    .unwrap()
                    .unwrap()];
                assert_eq!(
                    hurrier * turn.gain + secured[to],
                    secured[number],
                    "seed {seed}, node {number}"
                );
                node.moves = vec![(to, turn)];
            }
        }
        let reaches = closure(&nodes);
        assert!(
            (0..nodes.len()).all(|node| !reaches[node][node]),
            "seed {seed}"
        );
        with_cycles += usize::from(solver.has_cycles());
    }
    assert!(with_cycles > 1000);
}

#[test]
fn a_cycle_that_gains_for_the_wrong_player_is_refused() {
    for (endless, gain, is_refused) in [
        (None, 1, true),
        (Some(Outcome::Draw), -1, true),
        (Some(Outcome::Win), -1, true),
        (Some(Outcome::Win), 1, false),
        (Some(Outcome::Loss), 1, true),
    ] {
        let step = |to, gain| Node {
            ending: None,
            moves: vec![(to, Turn { gain, again: false })],
        };
        let nodes = vec![step(1, 7), step(2, 0), step(1, gain)];
        let reaches = closure(&nodes);
        let graph = Graph::new(nodes, Kind::Scoring(7), 9);
        let game = Game {
            graph: graph.clone(),
            signs: vec![1, -1, 1],
            endless,
            reaches,
        };
        match Solver::new(Arc::new(game), &budget(1))
            .unwrap()
            .verdict(&graph.key(0))
        {
            Err(Halt::Gaining(trail)) if is_refused => {
                assert!(
                    trail
                        .positions()
                        .map(|key| graph.node(key))
                        .eq([0, 1, 2, 1, 2])
                );
            }
            found => assert!(!is_refused && found.unwrap() == Verdict::Win(u64::MAX)),
        }
    }
}
