//! Positions and the moves between them, ready to be shown.

use rustc_hash::FxHashMap;

use crate::base::{Diagnostic, Result, text};
use crate::game::{Ending, Turn, Verdict};
use crate::interp::{Rules, Successor};
use crate::program::{Player, State};
use crate::query::{Analysis, View};

/// Node 0 is the start.
#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    numbers: FxHashMap<State, usize>,
}

pub struct Node {
    pub state: State,
    pub view: View,
    pub ending: Option<Ending>,
    /// Empty in a finished position, and in one where the graph is cut.
    pub moves: Vec<Edge>,
    /// The fewest plies from the start.
    pub depth: usize,
    /// For the mover, in the graph or the tree of a game.
    pub value: Option<Verdict>,
}

pub struct Edge {
    pub name: String,
    pub label: String,
    pub turn: Turn,
    pub to: usize,
}

impl Node {
    pub fn is_cut(&self) -> bool {
        self.ending.is_none() && self.moves.is_empty()
    }
}

impl Graph {
    pub fn starting_at(rules: Rules, start: &State) -> Result<Self> {
        let mut graph = Self::default();
        graph.number(rules, start.clone(), 0)?;
        Ok(graph)
    }

    pub fn has(&self, state: &State) -> bool {
        self.numbers.contains_key(state)
    }

    /// The number of a state's node, which is added if it is new.
    fn number(&mut self, rules: Rules, state: State, depth: usize) -> Result<usize> {
        if let Some(&known) = self.numbers.get(&state) {
            return Ok(known);
        }
        rules.budget.spend(1)?;
        self.numbers.insert(state.clone(), self.nodes.len());
        self.nodes.push(Node {
            view: View::of(rules, &state)?,
            ending: rules.ending(&state)?,
            state,
            moves: Vec::new(),
            depth,
            value: None,
        });
        Ok(self.nodes.len() - 1)
    }

    pub fn connect(&mut self, rules: Rules, from: usize, next: Successor) -> Result<()> {
        let name = rules.name(&next.made);
        let label = rules.label(&self.nodes[from].state, &next.made)?;
        let to = self.number(rules, next.state, self.nodes[from].depth + 1)?;
        self.nodes[from].moves.push(Edge {
            name,
            label,
            turn: next.turn,
            to,
        });
        Ok(())
    }
}

/// A larger graph is slow to lay out, and nobody could read it.
pub(super) const MOST_DRAWN: usize = 6000;

/// Every position with its value, if there are few enough to draw.
pub fn whole_graph(analysis: &mut Analysis, start: &State) -> Result<Graph> {
    // In an impartial game the same state is the same position, whoever is to move.
    let impartial = analysis.program.impartial;
    let plain = |mut state: State| {
        if impartial {
            state.mover = Player::First;
        }
        state
    };
    let mut graph = Graph::starting_at(analysis.rules(), &plain(start.clone()))?;
    let mut from = 0;
    while let Some(node) = graph.nodes.get(from) {
        for mut next in analysis.moves(&node.state)? {
            next.state = plain(next.state);
            graph.connect(analysis.rules(), from, next)?;
        }
        if graph.nodes.len() > MOST_DRAWN {
            let message = text!(
                "the game has more than {most} positions, which is too many to draw",
                most = MOST_DRAWN
            );
            let hint = text!("start from a later position, or draw only the strategy with `prove`");
            return Err(Diagnostic::new(message).hint(hint).into());
        }
        from += 1;
    }
    for node in &mut graph.nodes {
        node.value = Some(analysis.verdict(&node.state)?);
    }
    Ok(graph)
}
