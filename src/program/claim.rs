//! A claim, checked.

use std::sync::Arc;

use super::tree::{Block, Expr, Program, Rooted};
use crate::base::Span;

#[derive(Clone, Debug)]
pub struct Claim {
    pub name: String,
    /// The rules, with each param that ranges, or follows from one that does, as a field that no
    /// move changes. Those come last, each after the ones that it follows from.
    pub program: Arc<Program>,
    /// How many of the fields are the game's states.
    pub states: usize,
    /// One for each field.
    pub parts: Vec<Part>,
    pub setup: Option<Rooted<Block>>,
    /// `None` if it can't matter who is to move.
    pub mover: Option<Pattern>,
    pub condition: Option<Rooted<Expr>>,
    pub query: Rooted<Expr>,
}

/// What a claim says of one field.
#[derive(Clone, Debug)]
pub struct Part {
    pub start: Rooted<Expr>,
    pub pattern: Pattern,
    /// The range of its ints, where the type has lost it since it follows from a param that ranges.
    pub bounds: Option<Rooted<Expr>>,
    /// The same for a list's capacity.
    pub capacity: Option<Rooted<Expr>>,
}

/// The values that a field, or an item of one, has in a claim's range.
#[derive(Clone, Debug)]
pub enum Pattern {
    /// The one that it has at the start.
    Start,
    /// All of its type. A list keeps the length that it has at the start.
    Any,
    /// Lists of every length, which are beyond the prover.
    AnyLength(Span),
    Equal(Rooted<Expr>),
    /// Those of a domain, which may be open.
    Among(Rooted<Expr>),
    /// Each item of an array is like this.
    Each(Box<Pattern>),
    Items(Vec<Pattern>),
}
