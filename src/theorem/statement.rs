//! What kind of thing a claim says.

use crate::logic::{Attempt, Formula, Term};
use crate::program::claim::Claim;
use crate::program::tree::{Comparison, Expr, ExprKind};
use crate::program::words::Word;
use crate::symbolic::{Run, World};

#[derive(Clone, Copy)]
pub enum Statement<'a> {
    /// The mover loses just where the formula has this truth. With no formula, it is true.
    Outcome {
        formula: Option<&'a Expr>,
        lost_if: bool,
    },
    Grundy(&'a Expr),
    /// Any other condition, which must look only a few moves ahead.
    Direct,
}

fn word(expr: &Expr) -> Option<Word> {
    match expr.kind {
        ExprKind::Word(word @ (Word::Win | Word::Loss | Word::Grundy), _) => Some(word),
        _ => None,
    }
}

impl<'a> Statement<'a> {
    pub fn of(claim: &'a Claim) -> Self {
        Self::of_query(&claim.query.code)
    }

    /// Induction shows that there are no draws, so `win` is `not loss`.
    fn of_query(query: &'a Expr) -> Self {
        let (word, formula, is_equal) = match &query.kind {
            ExprKind::Not(inner)
                if let Self::Outcome { formula, lost_if } = Self::of_query(inner) =>
            {
                return Self::Outcome {
                    formula,
                    lost_if: !lost_if,
                };
            }
            ExprKind::Compare(left, rest)
                if let [(operator @ (Comparison::Equal | Comparison::NotEqual), right)] =
                    &rest[..] =>
            {
                let formula = if word(left).is_some() { right } else { &**left };
                (
                    word(left).or(word(right)),
                    Some(formula),
                    *operator == Comparison::Equal,
                )
            }
            _ => (word(query), None, true),
        };
        match (word, formula) {
            (Some(Word::Grundy), Some(formula)) if is_equal => Self::Grundy(formula),
            (Some(word @ (Word::Win | Word::Loss)), _) => Self::Outcome {
                formula,
                lost_if: is_equal == (word == Word::Loss),
            },
            _ => Self::Direct,
        }
    }

    pub fn formula(self) -> Option<&'a Expr> {
        match self {
            Self::Outcome { formula, .. } => formula,
            Self::Grundy(formula) => Some(formula),
            Self::Direct => None,
        }
    }

    /// What it says of a position of its range. It must not be `Direct`.
    pub(super) fn says(self, run: &mut Run, world: &World, slots: usize) -> Attempt<Said> {
        if let Self::Grundy(formula) = self {
            let number = run.number(world, formula, slots)?;
            return Ok(Said {
                is_lost: run.logic.is(&number, 0),
                number: Some(number),
            });
        }
        let holds = match self.formula() {
            Some(formula) => run.truth(world, formula, slots)?,
            None => Formula::TRUE,
        };
        let is_loss = matches!(self, Self::Outcome { lost_if: true, .. });
        Ok(Said {
            is_lost: if is_loss { holds } else { !holds },
            number: None,
        })
    }
}

/// The value of a position, according to a claim.
#[derive(Clone)]
pub(super) struct Said {
    pub is_lost: Formula,
    /// The Grundy number, if the claim gives one.
    pub number: Option<Term>,
}
