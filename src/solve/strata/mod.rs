//! The positions below one root, in layers by a measure that every move raises.
//!
//! This is where they are kept, in memory or on disk. [`layers`](super::layers) lists and solves
//! them.

mod aside;
mod layer;
mod measure;
mod shelf;

use std::collections::BTreeMap;

pub use aside::Aside;
pub use layer::{Layer, PIECE, Stage, UNSOLVED, forget_codes};
pub use measure::{Guess, Measure, Sample};
pub use shelf::{Shelf, unreadable};

use super::census::Census;
use super::keys::Key;
use super::search::Search;
use super::table::{Code, Hashed, ValueCode, Writers};
use crate::base::{Budget, Result, broken};

/// Going by rising measures, the layers are listed and expanded; then, going back, they are solved.
pub struct Strata {
    pub root: Key,
    pub measure: Measure,
    /// Under which a later run would look for them on disk. `None` if they can't go there.
    pub name: Option<String>,
    pub layers: BTreeMap<i64, Layer>,
    /// Once they have gone to the disk. From then on every layer that isn't open is written there.
    pub shelf: Option<Shelf>,
    /// How many pieces of the layer in hand are done, and their checksums if they were solved on disk.
    pub pieces_done: usize,
    pub checks: Vec<u32>,
    /// How many slots of the next piece are listed.
    pub slots_done: usize,
    /// Whether only the nearest move of each chain is made.
    pub is_along_chains: bool,
    /// Whether they are too many to be moved to the one table of values.
    pub stays_apart: bool,
    pub is_solved: bool,
}

impl Strata {
    pub fn new(
        search: Search,
        root: &[u64],
        measure: Measure,
        name: Option<String>,
    ) -> Result<Self> {
        let mut first = Layer::empty();
        first.resize(1, 1, search.machine.bits(), search.budget)?;
        if let Some(table) = &first.table {
            first.len += usize::from(table.insert(root, UNSOLVED.to_number(), Writers::One));
        }
        Ok(Self {
            root: root.into(),
            layers: BTreeMap::from([(measure.of(root), first)]),
            measure,
            name,
            shelf: None,
            pieces_done: 0,
            slots_done: 0,
            is_along_chains: false,
            checks: Vec::new(),
            stays_apart: false,
            is_solved: false,
        })
    }

    pub fn census(&self) -> Census {
        let mut census = Census::default();
        for layer in self.layers.values() {
            census.join(layer.census);
        }
        census
    }

    pub fn len(&self) -> usize {
        self.layers.values().map(|layer| layer.len).sum()
    }

    /// A value that can't be read from the disk is as good as unknown.
    pub fn get(&self, key: &[u64]) -> Option<ValueCode> {
        let layer = self.layers.get(&self.measure.of(key))?;
        let number = match &layer.table {
            Some(table) => table.code_of(key),
            None => self.shelf.as_ref()?.code_of(layer, key).ok()?,
        };
        (number != 0).then(|| ValueCode::from_number(number))
    }

    /// Runs `work` on a table and those of its slots that are a piece of a layer.
    pub fn with_piece<T>(
        &self,
        layer: &Layer,
        number: usize,
        budget: &Budget,
        work: impl FnOnce(&Hashed, std::ops::Range<usize>) -> T,
    ) -> Result<T> {
        Ok(match (&layer.table, &self.shelf) {
            (Some(table), _) => work(table, layer.piece(number)),
            (None, Some(shelf)) => work(
                &shelf.piece(layer, number, budget)?,
                0..layer.piece(number).len(),
            ),
            (None, None) => broken("a layer has no table"),
        })
    }

    /// Reads all that is on disk against its checksums, which a single look-up can't do.
    pub fn check_shelf(&self, budget: &Budget) -> Result<()> {
        for layer in self.layers.values() {
            for number in 0..layer.pieces() {
                budget.check()?;
                self.with_piece(layer, number, budget, |_, _| ())?;
            }
        }
        Ok(())
    }

    pub fn for_each(
        &self,
        budget: &Budget,
        mut visit: impl FnMut(&[u64], ValueCode) -> Result<()>,
    ) -> Result<()> {
        let mut key = self.root.clone();
        for layer in self.layers.values() {
            for number in 0..layer.pieces() {
                self.with_piece(layer, number, budget, |table, slots| {
                    slots
                        .filter(|&slot| table.code_at(slot) != 0)
                        .try_for_each(|slot| {
                            table.key_at(slot, &mut key);
                            visit(&key, ValueCode::from_number(table.code_at(slot)))
                        })
                })??;
            }
        }
        Ok(())
    }
}
