//! Keeps an analysis for each choice of params, for as long as the rules stay the same.

use std::collections::VecDeque;
use std::sync::Arc;

use super::analysis::Analysis;
use super::saved::format::SavedTable;
use super::stats::Stats;
use super::symmetry::tested::Tested;
use crate::base::{Budget, Diagnostic, Result};
use crate::check::Checker;
use crate::compile::Options;

const MOST_EARLIER: usize = 64;
/// Earlier analyses are kept while no more than one part in so many of the memory is in use.
const MEMORY_SHARE: u64 = 8;

pub struct Cache {
    pub options: Options,
    pub budget: Budget,
    /// For every analysis of the job in hand to take in.
    pub tables: Vec<Arc<SavedTable>>,
    pub current: Option<Analysis>,
    /// Those of other params, with the one that was used last at the back.
    earlier: VecDeque<Analysis>,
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
            earlier: VecDeque::new(),
            tested: None,
            retired: Stats::default(),
        }
    }

    pub fn analysis(&mut self, checker: &Arc<Checker>) -> Result<&mut Analysis> {
        let options = self.options;
        let has_same_rules = |kept: &Analysis| {
            kept.options == options && Arc::ptr_eq(&kept.checker.book, &checker.book)
        };
        let is_wanted = |kept: &Analysis| {
            has_same_rules(kept)
                && (Arc::ptr_eq(&kept.checker, checker) || kept.checker.params == checker.params)
        };
        if !self.current.as_ref().is_some_and(is_wanted) {
            let found = self.earlier.iter().position(is_wanted);
            let found = found.and_then(|place| self.earlier.remove(place));
            if let Some(mut last) = std::mem::replace(&mut self.current, found) {
                self.retired.add(&last.take_stats());
                self.earlier.push_back(last);
            }
            self.earlier.retain(has_same_rules);
            self.make_room();
        }
        let analysis = match &mut self.current {
            Some(kept) => kept,
            empty => empty.insert(Analysis::new(checker, options, &self.budget)?),
        };
        analysis.tested.clone_from(&self.tested);
        for table in &self.tables {
            analysis.use_table(table)?;
        }
        Ok(analysis)
    }

    fn make_room(&mut self) {
        let most_bytes = self.budget.memory() / MEMORY_SHARE;
        while !self.earlier.is_empty()
            && (self.earlier.len() > MOST_EARLIER || self.budget.held() > most_bytes)
        {
            self.earlier.pop_front();
        }
    }

    /// What was noticed on the way to the answers.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        if let Some(analysis) = &mut self.current {
            let warnings = std::mem::take(&mut analysis.warnings);
            self.retired.add(&Stats {
                warnings,
                ..Stats::default()
            });
        }
        std::mem::take(&mut self.retired.warnings)
    }

    /// How the answers since the last call were found.
    pub fn take_stats(&mut self) -> Stats {
        let mut stats = std::mem::take(&mut self.retired);
        if let Some(analysis) = &mut self.current {
            stats.add(&analysis.take_stats());
        }
        stats
    }
}
