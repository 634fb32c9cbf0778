//! How answers were found.

use super::profile::Searched;
use crate::base::Diagnostic;
use crate::solve::MethodName;

#[derive(Clone, Default)]
pub struct Stats {
    pub compiled: bool,
    pub methods: Vec<MethodName>,
    /// Of the tables that were used, the one with the widest keys.
    pub table: Option<TableForm>,
    /// What was noticed on the way, once for each kind.
    pub warnings: Vec<Diagnostic>,
    /// The last game that was searched.
    pub searched: Option<Searched>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TableForm {
    pub bits: usize,
    pub is_direct: bool,
}

impl Stats {
    pub fn add(&mut self, other: &Stats) {
        self.compiled |= other.compiled;
        self.table = self.table.max(other.table);
        self.searched = other.searched.clone().or(self.searched.take());
        self.methods.extend(&other.methods);
        self.methods.sort_unstable();
        self.methods.dedup();
        for warning in &other.warnings {
            let is_new = self
                .warnings
                .iter()
                .all(|known| known.warning != warning.warning);
            if is_new {
                self.warnings.push(warning.clone());
            }
        }
    }
}
