//! The children of many positions at once. A search that is free to take its positions in any
//! order then pays for one call, and can wait for the memory for all the children together.

use std::ops::Range;

use super::children::Children;
use super::ending::Ending;
use crate::base::Result;

/// Enough to spread the cost of a call, and few enough for the nearest cache.
const FULL_WORDS: usize = 1024;

#[derive(Clone, Debug)]
pub struct Brood {
    /// Those of each parent in turn.
    pub(crate) children: Children,
    pub(crate) parents: Vec<Parent>,
    scratch: Children,
}

/// A parent has either an ending or some children.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parent {
    pub ending: Option<Ending>,
    /// How many children it and those before it have.
    pub end: usize,
}

impl Brood {
    pub(crate) fn new(bits: usize) -> Self {
        Self {
            children: Children::new(bits),
            parents: Vec::new(),
            scratch: Children::new(bits),
        }
    }

    pub(super) fn clear(&mut self) {
        self.children.clear();
        self.parents.clear();
    }

    /// How many parents it has.
    pub(crate) fn len(&self) -> usize {
        self.parents.len()
    }

    /// From so many children on it is full.
    pub(crate) fn enough(&self) -> usize {
        FULL_WORDS.div_ceil(self.children.width())
    }

    pub(crate) fn is_full(&self) -> bool {
        self.children.len() >= self.enough()
    }

    /// Adds one parent. `expand` does what `Machine::expand` does.
    pub(crate) fn add(
        &mut self,
        scoring: bool,
        expand: impl FnOnce(&mut Children) -> Result<Option<Ending>>,
    ) -> Result<()> {
        self.scratch.clear();
        let mut ending = expand(&mut self.scratch)?;
        if ending.is_none() && self.scratch.len() == 0 {
            ending = Some(Ending::when_stuck(scoring));
        }
        if ending.is_none() {
            // With room to spare, so that compiled code can add such a parent next time.
            self.children
                .make_room(self.enough() + 2 * self.scratch.len());
            self.children.append(&self.scratch);
        }
        let end = self.children.len();
        self.parents.push(Parent { ending, end });
        Ok(())
    }

    /// For each parent, its ending and the indices of its children.
    #[inline]
    pub(crate) fn families(&self) -> impl Iterator<Item = (Option<Ending>, Range<usize>)> {
        let mut start = 0;
        self.parents.iter().map(move |parent| {
            let children = start..parent.end;
            start = parent.end;
            (parent.ending, children)
        })
    }
}
