//! The positions of the plays that follow a strategy, and the moves between them.

use rustc_hash::FxHashMap;

/// A position's number, in the order of a breadth-first search.
pub type Position = usize;

pub const START: Position = 0;

/// The moves of a play, each by its number among the legal moves.
pub type Play = Vec<usize>;

#[derive(Clone, Copy)]
pub struct Edge {
    pub from: Position,
    pub to: Position,
    /// Its number among the legal moves.
    pub index: usize,
    /// For the player of the strategy.
    pub gain: i128,
}

/// Positions are explored in the order in which they are found. So those explored come before all
/// the others, and no position is nearer to the start than one with a lower number.
pub struct Graph {
    /// The moves from each explored position.
    edges: Vec<Vec<Edge>>,
    /// The first edge into each position but the start, which ends a shortest play to it.
    arrivals: Vec<Option<Edge>>,
    /// The player's points in each finished position of a scoring game.
    pub points: FxHashMap<Position, i128>,
}

/// What a topological sort of the explored positions shows.
pub struct Sorted {
    /// The edges into each position from those that the sort didn't reach.
    entering: Vec<usize>,
    /// The fewest points that a position can be reached with, unless it is on or after a cycle.
    pub least_points: Vec<i128>,
}

impl Sorted {
    pub fn is_on_or_after_cycle(&self, position: Position) -> bool {
        self.entering[position] > 0
    }

    pub fn has_cycle(&self) -> bool {
        self.entering.iter().any(|&count| count > 0)
    }
}

impl Graph {
    /// The start is found, and not yet explored.
    pub fn new() -> Self {
        Self {
            edges: Vec::new(),
            arrivals: vec![None],
            points: FxHashMap::default(),
        }
    }

    /// How many positions are explored, which is also the number of the next to be.
    pub fn explored(&self) -> usize {
        self.edges.len()
    }

    /// How many positions are found, which is also the number of the next to be.
    pub fn found(&self) -> usize {
        self.arrivals.len()
    }

    /// Adds the position that the edge is the first to lead to.
    pub fn add_found(&mut self, arrival: Edge) {
        debug_assert_eq!(arrival.from, self.explored());
        debug_assert_eq!(arrival.to, self.found());
        self.arrivals.push(Some(arrival));
    }

    /// Gives the first unexplored position its moves.
    pub fn add_explored(&mut self, edges: Vec<Edge>) {
        debug_assert!(self.explored() < self.found());
        debug_assert!(edges.iter().all(|edge| edge.from == self.explored()));
        self.edges.push(edges);
    }

    /// The moves from an explored position to explored ones.
    pub fn edges_from(&self, position: Position) -> impl Iterator<Item = &Edge> {
        self.edges[position]
            .iter()
            .filter(|edge| edge.to < self.explored())
    }

    /// A shortest play from the start.
    pub fn play_to(&self, position: Position) -> Play {
        let mut play = Play::new();
        let mut at = position;
        while let Some(edge) = self.arrivals[at] {
            play.push(edge.index);
            at = edge.from;
        }
        play.reverse();
        play
    }

    /// Takes off each position that nothing leads to, again and again, as in Kahn's algorithm.
    ///
    /// A position is taken off only after all that lead to it, so its least points are then final.
    pub fn sort(&self) -> Sorted {
        let mut entering = vec![0; self.explored()];
        for position in 0..self.explored() {
            for edge in self.edges_from(position) {
                entering[edge.to] += 1;
            }
        }

        let mut least_points = vec![i128::MAX; self.explored()];
        let mut ready = Vec::new();
        // An edge leads to every position but the start.
        if entering.get(START) == Some(&0) {
            least_points[START] = 0;
            ready.push(START);
        }
        while let Some(position) = ready.pop() {
            for edge in self.edges_from(position) {
                let points = least_points[position] + edge.gain;
                least_points[edge.to] = least_points[edge.to].min(points);
                entering[edge.to] -= 1;
                if entering[edge.to] == 0 {
                    ready.push(edge.to);
                }
            }
        }
        Sorted {
            entering,
            least_points,
        }
    }
}
