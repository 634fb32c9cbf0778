//! The stack of a depth-first search that values every part.

use crate::solve::halt::Halt;
use crate::solve::keys::Keys;
use crate::solve::search::Search;
use crate::solve::trail::Trail;

/// A part is expanded twice: to find the parts of its children that have no value, which then
/// wait, and again when they all have one.
pub struct Agenda {
    pub trail: Trail,
    /// For each part of the trail, how many waiting parts belong to those before it.
    floors: Vec<usize>,
    pub waiting: Keys,
}

impl Agenda {
    pub fn new(search: Search) -> Self {
        Self {
            trail: Trail::new(search.width()),
            floors: Vec::new(),
            waiting: Keys::new(search.width()),
        }
    }

    pub fn is_idle(&self) -> bool {
        self.waiting.is_empty() && self.floors.is_empty()
    }

    pub fn clear(&mut self) {
        self.trail.clear();
        self.floors.clear();
        self.waiting.clear();
    }

    /// Says whether the trail now ends in a part to expand: one that was waiting, or one for which
    /// nothing waits any more. Otherwise a waiting part had its value already.
    #[inline]
    pub fn take_up(
        &mut self,
        search: Search,
        has_value: impl Fn(&[u64]) -> bool,
    ) -> Result<bool, Halt> {
        if self.waiting.len() == self.floors.last().copied().unwrap_or(0) {
            return Ok(true);
        }
        let is_new = !has_value(self.waiting.last());
        if is_new {
            self.trail.push_new(self.waiting.last(), search.budget)?;
            self.floors.push(self.waiting.len() - 1);
        }
        self.waiting.pop();
        Ok(is_new)
    }

    /// Whether the last part of the trail must wait for others.
    #[inline]
    pub fn must_wait(&mut self) -> bool {
        let floor = self.floors.last().copied().unwrap_or(0);
        if let Some(parts) = self.waiting.as_numbers_from(floor) {
            // Small parts first: the larger ones then find all that they need solved.
            parts.sort_unstable_by(|a, b| b.cmp(a));
        }
        self.waiting.len() > floor
    }

    /// For when the last part of the trail has got its value.
    #[inline]
    pub fn finish(&mut self) {
        self.trail.pop();
        self.floors.pop();
    }
}
