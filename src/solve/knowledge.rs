//! All that the methods have proved. Each reads what the others wrote.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::links::Chaining;
use super::search::Search;
use super::table::{Excluded, GrundyNumber, Place, Table, ValueCode, WinDepth};
use super::transposition::TranspositionTable;
use super::window::Window;
use crate::base::{Budget, Result};
use crate::game::Verdict;
use crate::values::{Form, Forms};

/// A packed position. Most are short enough for the stack.
pub type Key = SmallVec<[u64; 4]>;

/// Every key is a canonical form. The tables that only some methods need are made when first used.
pub struct Knowledge {
    pub values: Table<ValueCode>,
    /// The values by endless play, each as a win or a loss in no plies. They have no code of their
    /// own, and the searches that read `values` directly meet a cycle below such a position.
    pub endless: Option<Table<ValueCode>>,
    /// The least and the greatest score of the positions where that hangs on endless play.
    pub unsettled: FxHashMap<Key, Window>,
    /// What [`hurry`](super::hurry) has found, for the player to move and for the other.
    pub delays: FxHashMap<(Key, bool), u32>,
    /// If set, every one of the `values` was found by an exhaustive search from this position.
    /// Once it has a value itself, the table therefore holds just the positions that it reaches.
    pub origin: Option<Key>,
    /// Whether an exhaustive search has met a cycle.
    pub has_cycles: bool,
    pub bounds: Option<TranspositionTable>,
    /// A cap on the `bounds`, below what the memory allows.
    pub most_bounds: usize,
    /// For wins by the opponent, and by the mover.
    pub win_depths: Option<[Table<WinDepth>; 2]>,
    pub grundy_numbers: Option<Table<GrundyNumber>>,
    /// For parts that have no Grundy number yet.
    excluded: Option<Table<Excluded>>,
    pub valuation: Option<Box<Valuation>>,
    pub chains: Chaining,
    pub scoring: bool,
}

/// What is known of the Grundy numbers of parts.
pub struct Nimbers<'a> {
    pub numbers: &'a mut Table<GrundyNumber>,
    pub excluded: &'a mut Table<Excluded>,
}

/// The canonical forms of parts.
pub struct Valuation {
    pub forms: Forms,
    pub parts: Table<Place>,
}

impl Nimbers<'_> {
    #[inline]
    pub fn excluded(&self, part: &[u64]) -> Excluded {
        self.excluded.get(part).unwrap_or_default()
    }
}

impl Valuation {
    #[inline]
    pub fn form_of(&self, part: &[u64]) -> Option<Form> {
        self.parts.get(part).map(|Place(form)| Form(form))
    }
}

impl Knowledge {
    pub fn new(search: Search) -> Result<Self> {
        Ok(Self {
            values: Table::new(search.machine.bits(), search.budget)?,
            endless: None,
            unsettled: FxHashMap::default(),
            delays: FxHashMap::default(),
            origin: None,
            has_cycles: false,
            bounds: None,
            most_bounds: usize::MAX,
            win_depths: None,
            grundy_numbers: None,
            excluded: None,
            valuation: None,
            chains: Chaining::default(),
            scoring: search.machine.is_scoring(),
        })
    }

    #[inline]
    pub fn value(&self, key: &[u64]) -> Option<Verdict> {
        // A search that uses only the other tables then spends nothing here.
        if self.values.len() > 0
            && let Some(code) = self.values.get(key)
        {
            return Some(code.verdict(self.scoring));
        }
        self.endless.as_ref()?.get(key).map(by_endless_play)
    }

    /// How many values are known.
    pub fn solved(&self) -> usize {
        self.values.len() + self.endless.as_ref().map_or(0, Table::len)
    }

    pub fn for_each_value(
        &self,
        mut visit: impl FnMut(&[u64], Verdict) -> Result<()>,
    ) -> Result<()> {
        self.values
            .for_each(|key, code| visit(key, code.verdict(self.scoring)))?;
        match &self.endless {
            Some(table) => table.for_each(|key, code| visit(key, by_endless_play(code))),
            None => Ok(()),
        }
    }

    /// What is known of a position's worth, if anything is.
    #[inline]
    pub fn window(&self, key: &[u64]) -> Option<Window> {
        match self.value(key) {
            Some(verdict) => Some(Window::of(verdict, self.scoring)),
            None => self.bounds.as_ref()?.get(key),
        }
    }

    /// Adds a value that no exhaustive search has found.
    pub fn set_value(&mut self, key: &[u64], verdict: Verdict, search: Search) -> Result<()> {
        if self.origin.is_some() && self.value(key).is_none() {
            self.origin = None;
        }
        self.add_value(key, verdict, search)
    }

    /// Adds a value that an exhaustive search has found.
    pub fn add_value(&mut self, key: &[u64], verdict: Verdict, search: Search) -> Result<()> {
        let stand_in = match verdict {
            Verdict::ENDLESS_WIN => Verdict::Win(0),
            Verdict::ENDLESS_LOSS => Verdict::Loss(0),
            _ => return self.values.set(key, ValueCode::of(verdict), search.budget),
        };
        let table = made(&mut self.endless, || {
            Table::new(search.machine.bits(), search.budget)
        })?;
        table.set(key, ValueCode::of(stand_in), search.budget)
    }

    /// To be called before an exhaustive search adds values.
    pub fn note_search_from(&mut self, root: &[u64]) {
        if self.solved() == 0 && self.unsettled.is_empty() {
            self.origin = Some(root.into());
        } else if self.origin.as_deref() != Some(root) {
            self.origin = None;
        }
    }

    /// Adds the values of another table. If this is stopped, all values are dropped.
    pub fn merge(&mut self, mut values: Table<ValueCode>, budget: &Budget) -> Result<()> {
        if values.len() > self.values.len() {
            std::mem::swap(&mut values, &mut self.values);
        }
        let merged = self
            .values
            .make_room(values.len(), budget)
            .and_then(|()| values.drain(budget, |key, code| self.values.set(key, code, budget)));
        if merged.is_err() {
            self.values.clear(budget)?;
        }
        merged
    }

    pub fn bounds_mut(&mut self, search: Search) -> Result<&mut TranspositionTable> {
        let bits = search.machine.bits();
        made(&mut self.bounds, || {
            TranspositionTable::new(bits, self.scoring, self.most_bounds, search.budget)
        })
    }

    pub fn win_depths_mut(&mut self, search: Search) -> Result<&mut [Table<WinDepth>; 2]> {
        let table = || Table::new(search.machine.bits(), search.budget);
        made(&mut self.win_depths, || Ok([table()?, table()?]))
    }

    pub fn nimbers_mut(&mut self, search: Search) -> Result<Nimbers<'_>> {
        let bits = search.machine.bits();
        Ok(Nimbers {
            numbers: made(&mut self.grundy_numbers, || Table::new(bits, search.budget))?,
            excluded: made(&mut self.excluded, || Table::new(bits, search.budget))?,
        })
    }

    pub fn valuation_mut(&mut self, search: Search) -> Result<&mut Valuation> {
        let valuation = made(&mut self.valuation, || {
            Ok(Box::new(Valuation {
                forms: Forms::new(search.budget),
                parts: Table::new(search.machine.bits(), search.budget)?,
            }))
        });
        Ok(valuation?)
    }

    pub fn grundy_numbers_mut(&mut self, search: Search) -> Result<&mut Table<GrundyNumber>> {
        made(&mut self.grundy_numbers, || {
            Table::new(search.machine.bits(), search.budget)
        })
    }
}

pub fn by_endless_play(code: ValueCode) -> Verdict {
    match code.verdict(false) {
        Verdict::Win(_) => Verdict::ENDLESS_WIN,
        _ => Verdict::ENDLESS_LOSS,
    }
}

fn made<T>(place: &mut Option<T>, make: impl FnOnce() -> Result<T>) -> Result<&mut T> {
    match place {
        Some(kept) => Ok(kept),
        None => Ok(place.insert(make()?)),
    }
}
