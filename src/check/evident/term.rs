//! Terms in a normal form. Two that get one number have one value in every position.

use std::mem::Discriminant;

use rustc_hash::FxHashMap;

use crate::program::Value;
use crate::program::builtins::{BuiltinId, Fold};
use crate::program::tree::{Arithmetic, Comparison, ExprKind};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(usize);

/// What a term does with its parts.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Head {
    Const(Value),
    /// A state before the move.
    Field(usize),
    /// An item of the sorted list that the move has picked.
    Picked(usize),
    /// In place of an item that is popped, or not appended.
    Absent,
    /// The sorted list as a multiset: its parts, and the items that weren't picked.
    Bag,
    Param(usize),
    /// The variable of a `for`, by how many others are around it.
    Bound(usize),
    For(usize),
    Sum,
    Negated,
    Product,
    And,
    Or,
    /// A condition, and the values where it holds and where it doesn't.
    Choice,
    Tuple,
    Unordered,
    Arithmetic(Arithmetic),
    Compare(Comparison),
    Fold(Fold),
    /// An item of a list that is numbered from this.
    Item(i64),
    /// Such a list with one item replaced.
    Stored(i64),
    Builtin(BuiltinId),
    /// A function that reads no state, by its address.
    Call(usize),
    /// Any other expression that depends on its parts alone.
    Form(Discriminant<ExprKind>),
}

#[derive(Default)]
pub struct Terms {
    numbers: FxHashMap<(Head, Vec<Term>), Term>,
    shapes: Vec<(Head, Vec<Term>)>,
    steps: usize,
}

/// Rules that take longer than this to compare are not plain.
const MOST_STEPS: usize = 200_000;

impl Terms {
    /// `None` once the steps have run out.
    pub fn make(&mut self, head: Head, mut parts: Vec<Term>) -> Option<Term> {
        let is_associative = matches!(head, Head::Sum | Head::Product | Head::And | Head::Or);
        if is_associative {
            parts = parts
                .iter()
                .flat_map(|&part| self.operands(&head, part))
                .collect();
            if let [only] = parts[..] {
                return Some(only);
            }
        }
        let is_symmetric = matches!(
            head,
            Head::Compare(Comparison::Equal | Comparison::NotEqual)
        );
        if is_associative || is_symmetric || matches!(head, Head::Bag | Head::Unordered) {
            parts.sort_unstable();
        }
        self.steps += 1 + parts.len();
        if self.steps > MOST_STEPS {
            return None;
        }
        let shapes = &mut self.shapes;
        Some(
            *self
                .numbers
                .entry((head, parts))
                .or_insert_with_key(|shape| {
                    shapes.push(shape.clone());
                    Term(shapes.len() - 1)
                }),
        )
    }

    pub fn leaf(&mut self, head: Head) -> Option<Term> {
        self.make(head, Vec::new())
    }

    pub fn choice(&mut self, condition: Term, yes: Term, no: Term) -> Option<Term> {
        if yes == no {
            Some(yes)
        } else {
            self.make(Head::Choice, vec![condition, yes, no])
        }
    }

    fn operands(&self, head: &Head, term: Term) -> Vec<Term> {
        let (own, parts) = &self.shapes[term.0];
        if own == head {
            parts.clone()
        } else {
            vec![term]
        }
    }
}
