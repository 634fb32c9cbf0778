//! Keeps an analysis for as long as the rules and the params stay the same.

use super::SavedTable;
use super::symmetry::Tested;
use super::{Analysis, Stats};
use crate::base::{Budget, Diagnostic, Result};
use crate::check::Checker;
use crate::compile::Options;
use std::sync::Arc;

pub struct Cache {
    pub options: Options,
    pub budget: Budget,
    /// For every analysis of the job in hand to take in.
    pub tables: Vec<Arc<SavedTable>>,
    pub current: Option<Analysis>,
    /// Where `check` has proved the symmetries.
    pub tested: Option<Arc<Tested>>,
    pub(super) retired: Stats,
}

impl Cache {
    pub fn new(options: Options, budget: &Budget) -> Self {
        Self {
            options,
            budget: budget.clone(),
            tables: Vec::new(),
            current: None,
            tested: None,
            retired: Stats::default(),
        }
    }

    pub fn analysis(&mut self, checker: &Arc<Checker>) -> Result<&mut Analysis> {
        let is_same = |kept: &Arc<Checker>| {
            Arc::ptr_eq(kept, checker)
                || Arc::ptr_eq(&kept.book, &checker.book) && kept.params == checker.params
        };
        if let Some(mut old) = self
            .current
            .take_if(|kept| !is_same(&kept.checker) || kept.options != self.options)
        {
            self.retired.add(&old.take_stats());
        }
        let analysis = match &mut self.current {
            Some(kept) => kept,
            empty => empty.insert(Analysis::new(checker, self.options, &self.budget)?),
        };
        analysis.tested.clone_from(&self.tested);
        self.tables
            .iter()
            .try_for_each(|table| analysis.use_table(table))?;
        Ok(analysis)
    }

    /// What was noticed on the way to the answers.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        let current = self
            .current
            .as_mut()
            .map(|analysis| std::mem::take(&mut analysis.warnings));
        self.retired.add(&Stats {
            warnings: current.unwrap_or_default(),
            ..Stats::default()
        });
        std::mem::take(&mut self.retired.warnings)
    }

    /// How the answers since the last call were found.
    pub fn take_stats(&mut self) -> Stats {
        let mut stats = std::mem::take(&mut self.retired);
        self.current
            .iter_mut()
            .for_each(|analysis| stats.add(&analysis.take_stats()));
        stats
    }
}
