//! Where the symmetries are proved.

use std::sync::Arc;

use crate::check::Checker;
use crate::program::State;
use crate::query::search::walker::Walker;

/// The positions in which the symmetries have been tested. They are all that one start reaches.
pub struct Tested {
    pub checker: Arc<Checker>,
    pub walker: Walker,
}

impl Tested {
    /// Whether the symmetries are proved for all play from a position.
    pub fn covers(&self, checker: &Checker, state: &State) -> bool {
        Arc::ptr_eq(&self.checker.book, &checker.book)
            && self.checker.params == checker.params
            && self.walker.has_found(state)
    }
}
