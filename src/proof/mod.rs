//! Why a position has its value: strategies as graphs, and the author's own strategies put to the test.

mod build;
mod graph;
mod trial;
mod verify;

pub use build::{Proof, Request, prove};
pub use graph::{Edge, Graph, Node, whole_graph};
pub use trial::{Trial, try_strategy};
