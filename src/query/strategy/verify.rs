//! Verifies a `strategy`, or finds the shortest play that breaks it. It uses no solver.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::base::{Result, Text, text};
use crate::game::Verdict;
use crate::interp::{Rules, Successor};
use crate::program::tree::Strategy;
use crate::program::{Player, State};

/// How a play that follows a strategy goes wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Breach {
    NoMove,
    Lost,
    Drawn,
    Endless,
    /// The player ends this many points ahead, which is not above zero.
    Score(i128),
}

impl Breach {
    pub fn name(self) -> &'static str {
        match self {
            Breach::NoMove => "no move",
            Breach::Lost => "lost",
            Breach::Drawn => "drawn",
            Breach::Endless => "endless",
            Breach::Score(_) => "score",
        }
    }

    pub fn explain(self, player: &str) -> Text {
        match self {
            Breach::NoMove => text!("{player} has no move that follows the strategy", player),
            Breach::Lost => text!("{player} has followed the strategy and lost", player),
            Breach::Drawn => text!(
                "{player} has followed the strategy, and it is a draw",
                player
            ),
            Breach::Endless => {
                text!(
                    "the position has come back, so {player} may follow the strategy for ever and not win",
                    player
                )
            }
            Breach::Score(points) => {
                text!(
                    "{player} has followed the strategy, and ends with a score of {points}",
                    player,
                    points
                )
            }
        }
    }
}

pub struct Counterexample {
    pub moves: Vec<Successor>,
    pub breach: Breach,
}

#[derive(Clone, Copy)]
struct Edge {
    from: usize,
    to: usize,
    /// Its number among the legal moves.
    index: usize,
    /// For the player of the strategy.
    gain: i128,
}

/// The positions of the plays that follow the strategy, nearest first.
#[derive(Default)]
struct Graph {
    edges: Vec<Vec<Edge>>,
    /// The first edge into each position but the start.
    arrivals: Vec<Option<Edge>>,
    /// The player's points in each finished position.
    points: FxHashMap<usize, i128>,
}

struct Peeled {
    /// Above zero for the positions on or after a cycle.
    entering: Vec<usize>,
    /// For the others, the fewest points that they can be reached with.
    least: Vec<i128>,
}

/// The numbers of the moves of a play.
type Play = Vec<usize>;

pub fn refute(
    rules: Rules,
    strategy: &Strategy,
    player: Player,
    start: &State,
) -> Result<Option<Counterexample>> {
    let mut graph = Graph::default();
    let failure = match graph.explore(rules, strategy, player, start)? {
        Some(breach) => Some(graph.early_repetition(rules)?.map_or_else(
            || (graph.play_to(graph.edges.len()), breach),
            |play| (play, Breach::Endless),
        )),
        None => graph.judge_whole(rules)?,
    };
    let Some((play, breach)) = failure else {
        return Ok(None);
    };
    let mut moves: Vec<Successor> = Vec::new();
    for index in play {
        moves.push(
            rules
                .expand(moves.last().map_or(start, |last| &last.state))?
                .moves
                .swap_remove(index),
        );
    }
    Ok(Some(Counterexample { moves, breach }))
}

impl Graph {
    /// Stops at the first position that breaks the strategy by itself.
    fn explore(
        &mut self,
        rules: Rules,
        strategy: &Strategy,
        player: Player,
        start: &State,
    ) -> Result<Option<Breach>> {
        let (mut numbers, mut waiting) = (
            FxHashMap::from_iter([(start.clone(), 0)]),
            VecDeque::from([start.clone()]),
        );
        self.arrivals.push(None);
        while let Some(state) = waiting.pop_front() {
            rules.budget.spend(1)?;
            // The positions may never run out, so cycles are looked for on the way.
            if self.edges.len() >= 1 << 10
                && self.edges.len().is_power_of_two()
                && self.early_repetition(rules)?.is_some()
            {
                return Ok(Some(Breach::Endless));
            }
            let (from, expansion, sign) = (
                self.edges.len(),
                rules.expand(&state)?,
                if state.mover == player { 1 } else { -1 },
            );
            let mut edges = Vec::new();
            for (index, next) in expansion.moves.into_iter().enumerate() {
                if state.mover != player || rules.follows(strategy, player, &next.state)? {
                    let fresh = self.arrivals.len();
                    let edge = Edge {
                        from,
                        to: *numbers.entry(next.state.clone()).or_insert(fresh),
                        index,
                        gain: sign * i128::from(next.turn.gain),
                    };
                    if edge.to == fresh {
                        self.arrivals.push(Some(edge));
                        waiting.push_back(next.state);
                    }
                    edges.push(edge);
                }
            }
            match expansion.ending.map(|ending| {
                sign * i128::from(Verdict::of_ending(ending, rules.program.scoring).worth())
            }) {
                Some(points) if rules.program.scoring => _ = self.points.insert(from, points),
                Some(0) => return Ok(Some(Breach::Drawn)),
                Some(..0) => return Ok(Some(Breach::Lost)),
                None if edges.is_empty() => return Ok(Some(Breach::NoMove)),
                _ => {}
            }
            self.edges.push(edges);
        }
        Ok(None)
    }

    fn play_to(&self, position: usize) -> Play {
        let mut play: Play =
            std::iter::successors(self.arrivals[position], |edge| self.arrivals[edge.from])
                .map(|edge| edge.index)
                .collect();
        play.reverse();
        play
    }

    /// Takes off each position that nothing leads to, again and again.
    fn peel(&self) -> Peeled {
        let explored = |edge: &&Edge| edge.to < self.edges.len();
        let (mut entering, mut least) = (
            vec![0usize; self.edges.len()],
            vec![i128::MAX; self.edges.len()],
        );
        self.edges
            .iter()
            .flatten()
            .filter(explored)
            .for_each(|edge| entering[edge.to] += 1);
        least.iter_mut().take(1).for_each(|start| *start = 0);
        let mut ready: Vec<usize> = (entering.first() == Some(&0))
            .then_some(0)
            .into_iter()
            .collect();
        while let Some(position) = ready.pop() {
            for edge in self.edges[position].iter().filter(explored) {
                least[edge.to] = least[edge.to].min(least[position] + edge.gain);
                entering[edge.to] -= 1;
                ready.extend((entering[edge.to] == 0).then_some(edge.to));
            }
        }
        Peeled { entering, least }
    }

    /// A repetition that comes sooner than anything can in the positions not yet explored.
    fn early_repetition(&self, rules: Rules) -> Result<Option<Play>> {
        let depth = self.play_to(self.edges.len()).len();
        Ok(self
            .shortest_repetition(rules, &self.peel().entering)?
            .filter(|play| play.len() < depth))
    }

    /// Looks for the breaches that no one position shows: a cycle, or too few points.
    fn judge_whole(&self, rules: Rules) -> Result<Option<(Play, Breach)>> {
        let Peeled { entering, least } = self.peel();
        if entering.iter().any(|&count| count > 0) {
            return Ok(self
                .shortest_repetition(rules, &entering)?
                .map(|play| (play, Breach::Endless)));
        }
        let falls_short = self
            .points
            .iter()
            .any(|(&position, points)| least[position] + points <= 0);
        if falls_short {
            self.shortest_shortfall(rules)
        } else {
            Ok(None)
        }
    }

    fn shortest_repetition(&self, rules: Rules, entering: &[usize]) -> Result<Option<Play>> {
        let mut best: Option<Play> = None;
        for position in (0..self.edges.len()).filter(|&position| entering[position] > 0) {
            rules.budget.check()?;
            let way = self.play_to(position);
            let Some(room @ 1..) = best.as_ref().map_or(Some(usize::MAX), |best| {
                best.len().checked_sub(way.len() + 1)
            }) else {
                break;
            };
            best = self
                .way_back(position, room)
                .map(|cycle| [way, cycle].concat())
                .or(best);
        }
        Ok(best)
    }

    /// The shortest cycle through a position and none found before it, if it has at most `room` moves.
    fn way_back(&self, position: usize, room: usize) -> Option<Play> {
        let (mut arrivals, mut layer) = (FxHashMap::<usize, Edge>::default(), vec![position]);
        for _ in 0..room.min(self.edges.len()) {
            let edges = layer
                .iter()
                .flat_map(|&from| &self.edges[from])
                .filter(|edge| (position..self.edges.len()).contains(&edge.to));
            layer = edges
                .filter(|edge| {
                    !arrivals.contains_key(&edge.to) && arrivals.insert(edge.to, **edge).is_none()
                })
                .map(|edge| edge.to)
                .collect();
            if arrivals.contains_key(&position) || layer.is_empty() {
                break;
            }
        }
        let back = std::iter::successors(Some(arrivals.get(&position)?), |edge| {
            arrivals.get(&edge.from).filter(|_| edge.from != position)
        });
        Some(
            back.map(|edge| edge.index)
                .collect::<Play>()
                .into_iter()
                .rev()
                .collect(),
        )
    }

    /// Goes ply by ply, with the fewest points that each position can be reached with in that many.
    fn shortest_shortfall(&self, rules: Rules) -> Result<Option<(Play, Breach)>> {
        type Layer = std::collections::BTreeMap<usize, (i128, Option<Edge>)>;
        let mut layers = vec![Layer::from([(0, (0, None))])];
        while let Some(layer) = layers.last().filter(|layer| !layer.is_empty()) {
            rules.budget.check()?;
            let mut totals = layer.iter().filter_map(|(&position, (so_far, _))| {
                Some((position, so_far + self.points.get(&position)?))
            });
            if let Some((mut position, total)) = totals.find(|&(_, total)| total <= 0) {
                let back = layers
                    .iter()
                    .rev()
                    .filter_map(|layer| layer[&position].1.inspect(|edge| position = edge.from));
                return Ok(Some((
                    back.map(|edge| edge.index)
                        .collect::<Play>()
                        .into_iter()
                        .rev()
                        .collect(),
                    Breach::Score(total),
                )));
            }
            let mut next = Layer::new();
            for edge in layer.keys().flat_map(|&position| &self.edges[position]) {
                let total = layer[&edge.from].0 + edge.gain;
                if next.get(&edge.to).is_none_or(|known| total < known.0) {
                    next.insert(edge.to, (total, Some(*edge)));
                }
            }
            layers.push(next);
        }
        Ok(None)
    }
}
