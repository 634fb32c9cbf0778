//! Why a position has its value: strategies as graphs, and the author's own strategies put to the
//! test.

mod build;
mod graph;
mod strategy;
mod tree;
mod trial;
mod verify;

pub use build::{Request, prove};
pub use graph::{Edge, Graph, Node, whole_graph};
pub use strategy::Proof;
pub use tree::{GameTree, game_tree};
pub use trial::{Failure, Trial, try_strategy};
