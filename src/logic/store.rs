//! Holds each formula and each variable of a proof once.

use std::ops::Not;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::atom::{BitOperator, Sign};
use super::automaton::Automaton;
use super::effort::{Attempt, Effort};
use super::term::{Interval, Term, Var};
use crate::base::Budget;

/// Twice the number of its node, and one more if it is negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Formula(u32);

impl Formula {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn of(truth: bool) -> Self {
        if truth { Self::TRUE } else { Self::FALSE }
    }

    pub(super) fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Node {
    True,
    Sign(Term, Sign),
    Bits(BitOperator, [Var; 3]),
    And(Formula, Formula),
    Exists(Var, Formula),
    /// Stands for what was too large to write down, and can't be decided.
    Lost(Var),
}

/// What a variable stands for, where a term is more than a sum.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Meaning {
    Alias(Term),
    /// Rounded down, by a number above 1.
    Quotient(Term, i128),
    Bits(BitOperator, Var, Var),
    /// Just one of the conditions holds.
    Cases(Vec<(Formula, Term)>),
    Lost,
}

pub(super) struct Definition {
    pub meaning: Meaning,
    /// Holds for just one value of the variable, whatever the others are.
    pub formula: Formula,
    /// The longest chain of definitions that it rests on.
    pub depth: usize,
}

pub(super) struct Variable {
    pub interval: Interval,
    pub definition: Option<Definition>,
}

/// The formulas of one proof, and the automata of those that have been decided.
pub struct Logic {
    nodes: Vec<Node>,
    formulas: FxHashMap<Node, Formula>,
    pub(super) variables: Vec<Variable>,
    pub(super) defined: FxHashMap<Meaning, Var>,
    /// By the parts of a remainder, whose sum says nothing of its interval.
    pub(super) remainders: FxHashMap<Vec<(Var, i128)>, Interval>,
    pub(super) automata: FxHashMap<Formula, Rc<Automaton>>,
    pub(super) effort: Effort,
}

impl Logic {
    /// About ten million units of `work` take a second.
    pub fn new(budget: &Budget, work: u64) -> Self {
        Self {
            nodes: vec![Node::True],
            formulas: FxHashMap::default(),
            variables: Vec::new(),
            defined: FxHashMap::default(),
            remainders: FxHashMap::default(),
            automata: FxHashMap::default(),
            effort: Effort {
                budget: budget.clone(),
                left: work,
            },
        }
    }

    pub fn budget(&self) -> &Budget {
        &self.effort.budget
    }

    pub fn spend(&mut self, work: u64) -> Attempt<()> {
        self.effort.spend(work)
    }

    pub fn variable(&mut self, interval: Interval) -> Var {
        self.variables.push(Variable {
            interval,
            definition: None,
        });
        Var(self.variables.len() as u32 - 1)
    }

    pub(super) fn definition(&self, var: Var) -> Option<&Definition> {
        self.variables[var.0 as usize].definition.as_ref()
    }

    pub(super) fn node(&self, formula: Formula) -> &Node {
        &self.nodes[formula.0 as usize / 2]
    }

    pub(super) fn intern(&mut self, node: Node) -> Formula {
        *self.formulas.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            Formula(2 * (self.nodes.len() as u32 - 1))
        })
    }

    pub fn and(&mut self, a: Formula, b: Formula) -> Formula {
        match (a.min(b), a.max(b)) {
            (Formula::TRUE, other) => other,
            (Formula::FALSE, _) => Formula::FALSE,
            _ if a == b => a,
            _ if a == !b => Formula::FALSE,
            (a, b) => self.intern(Node::And(a, b)),
        }
    }

    pub fn or(&mut self, a: Formula, b: Formula) -> Formula {
        !self.and(!a, !b)
    }

    pub fn all(&mut self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        let parts = parts.into_iter();
        parts.fold(Formula::TRUE, |all, part| self.and(all, part))
    }

    pub fn any(&mut self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        !self.all(parts.into_iter().map(Not::not))
    }

    /// `then` if the condition holds, and else `otherwise`.
    pub fn either(&mut self, condition: Formula, then: Formula, otherwise: Formula) -> Formula {
        if then == otherwise {
            return then;
        }
        let then = self.and(condition, then);
        let otherwise = self.and(!condition, otherwise);
        self.or(then, otherwise)
    }

    pub fn differ(&mut self, a: Formula, b: Formula) -> Formula {
        self.either(a, !b, b)
    }

    pub fn exists(&mut self, vars: &[Var], body: Formula) -> Formula {
        if matches!(body, Formula::TRUE | Formula::FALSE) {
            return body;
        }
        let inner_first = vars.iter().rev();
        inner_first.fold(body, |body, &var| self.intern(Node::Exists(var, body)))
    }
}
