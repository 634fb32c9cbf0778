//! The JSON of a strategy and of a game's tree. Both are lists of nodes, and node 0 is the start.

use serde::Serialize;

use crate::game::{Outcome, Verdict};
use crate::program::Program;
use crate::proof::{GameTree, Graph, Node, Proof};
use crate::query::Judgement;

#[derive(Serialize)]
pub struct ProofKeys<'a> {
    #[serde(rename = "for")]
    player: &'a str,
    value: &'static str,
    score: Option<i64>,
    plies: Option<usize>,
    nodes: Vec<NodeObject<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    targets: Option<Vec<String>>,
}

#[derive(Serialize)]
pub struct TreeKeys<'a> {
    #[serde(flatten)]
    start: PositionKeys<'a>,
    depth: usize,
    nodes: Vec<NodeObject<'a>>,
}

#[derive(Serialize)]
struct PositionKeys<'a> {
    position: String,
    mover: &'a str,
    #[serde(flatten)]
    value: Option<ValueKeys<'a>>,
}

#[derive(Serialize)]
struct ValueKeys<'a> {
    value: &'static str,
    winner: Option<&'a str>,
    plies: Option<u64>,
    score: Option<i64>,
}

#[derive(Serialize)]
struct NodeObject<'a> {
    #[serde(flatten)]
    position: PositionKeys<'a>,
    moves: Vec<EdgeObject<'a>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    cut: bool,
}

#[derive(Serialize)]
struct EdgeObject<'a> {
    #[serde(rename = "move")]
    name: &'a str,
    to: usize,
}

impl<'a> PositionKeys<'a> {
    fn of(program: &'a Program, node: &Node) -> Self {
        let mover = node.state.mover;
        let keys = |value: Verdict| ValueKeys {
            value: value.outcome().name(),
            winner: mover
                .winner(value.outcome())
                .map(|winner| program.player_name(winner)),
            plies: value.plies(),
            score: Judgement::Exact(value).score(),
        };
        Self {
            position: program.describe(&node.state),
            mover: program.player_name(mover),
            value: node.value.map(keys),
        }
    }
}

fn nodes<'a>(program: &'a Program, graph: &'a Graph) -> Vec<NodeObject<'a>> {
    let nodes = graph.nodes.iter().map(|node| {
        let moves = node.moves.iter().map(|edge| EdgeObject {
            name: &edge.name,
            to: edge.to,
        });
        NodeObject {
            position: PositionKeys::of(program, node),
            moves: moves.collect(),
            cut: node.is_cut(),
        }
    });
    nodes.collect()
}

impl<'a> ProofKeys<'a> {
    pub fn of(program: &'a Program, proof: &'a Proof) -> Self {
        let targets = || {
            proof
                .targets()
                .map(|node| program.describe(&node.state))
                .collect()
        };
        Self {
            player: program.player_name(proof.player),
            value: Outcome::of_sign(proof.worth()).name(),
            score: program.scoring.then(|| proof.worth()),
            plies: proof.longest,
            nodes: nodes(program, &proof.graph),
            targets: proof.by_targets.then(targets),
        }
    }
}

impl<'a> TreeKeys<'a> {
    pub fn of(program: &'a Program, tree: &'a GameTree) -> Self {
        Self {
            start: PositionKeys::of(program, &tree.graph.nodes[0]),
            depth: tree.depth,
            nodes: nodes(program, &tree.graph),
        }
    }
}
