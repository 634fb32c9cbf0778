//! Counts the steps that rules take, so that no loop runs for ever.

use super::Value;
use crate::base::{Budget, Diagnostic, Error, Result, text};

/// The most items in a list that an expression builds.
pub const LIST_LIMIT: usize = 10_000_000;

pub struct Meter<'a> {
    pub budget: &'a Budget,
    pub left: u64,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self {
            budget,
            left: budget.steps(),
        }
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<()> {
        match self.left.checked_sub(steps) {
            Some(left) => self.left = left,
            None => return Err(self.exhaust()),
        }
        self.budget.check_after(steps)
    }

    #[cold]
    pub fn exhaust(&mut self) -> Error {
        self.left = 0;
        Diagnostic::new(text!(
            "this takes more than {limit} {limit|step|steps}, which is the limit",
            limit = self.budget.steps()
        ))
        .hint(text!(
            "does the loop ever end? If it does, raise the limit with --steps"
        ))
        .into()
    }

    /// Pays for a list of this many items before it is built.
    #[inline]
    pub fn make_list(&mut self, items: u128) -> Result<()> {
        if items > LIST_LIMIT as u128 {
            return Err(Self::too_long());
        }
        self.budget.reserve(items as usize * size_of::<Value>())?;
        self.spend(items as u64)
    }

    #[cold]
    pub fn too_long() -> Error {
        text!(
            "this list has more than {limit} items, which is the limit",
            limit = LIST_LIMIT
        )
        .into()
    }
}
