//! All that the methods have proved. Each reads what the others wrote.

use rustc_hash::FxHashMap;

use super::keys::Key;
use super::links::Chaining;
use super::scale::Scale;
use super::search::Search;
use super::strata::{Aside, Strata};
use super::table::{Excluded, GrundyNumber, Place, Table, ValueCode, WinDepth};
use super::transposition::TranspositionTable;
use super::window::Window;
use crate::base::{Budget, Result};
use crate::game::Verdict;
use crate::values::{Form, Forms};

/// Every key is a canonical form. The tables that only some methods need are made when first used.
pub struct Knowledge {
    pub values: Table<ValueCode>,
    /// Once they are solved, more values. An exhaustive search reads only the table, so they are
    /// moved there before one begins; or if they are too many, it may find some of them again.
    pub strata: Option<Box<Strata>>,
    /// Values that were found from the origin, and are kept only to be saved.
    pub aside: Option<Aside>,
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
            strata: None,
            aside: None,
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
        if let Some(strata) = self.solved_strata()
            && let Some(code) = strata.get(key)
        {
            return Some(code.verdict(self.scoring));
        }
        self.endless.as_ref()?.get(key).map(by_endless_play)
    }

    #[inline]
    pub fn solved_strata(&self) -> Option<&Strata> {
        self.strata.as_deref().filter(|strata| strata.is_solved)
    }

    /// Takes in layers that are solved.
    pub fn add_strata(&mut self, strata: Box<Strata>, budget: &Budget) -> Result<()> {
        let holds_all = self.is_origin(&strata.root);
        self.strata = Some(strata);
        if holds_all {
            self.aside = None;
            self.values.clear(budget)?;
        }
        Ok(())
    }

    /// Moves solved layers to the table if there is ample room, and drops those that aren't solved.
    /// Says whether none are left.
    pub fn absorb_strata(&mut self, budget: &Budget) -> Result<bool> {
        /// A table that is half full, and as much again to spare.
        const WORDS_FOR_A_WORD: usize = 4;
        let Some(strata) = self.strata.as_mut().filter(|strata| strata.is_solved) else {
            self.strata = None;
            return Ok(true);
        };
        if !strata.stays_apart {
            let words = (strata.len() + self.values.len()) as u64
                * ((strata.root.len() + 1) * WORDS_FOR_A_WORD) as u64;
            strata.stays_apart = words * size_of::<u64>() as u64 > budget.room();
        }
        if strata.stays_apart {
            return Ok(false);
        }
        // Meanwhile some values are in both.
        let origin = self.origin.take();
        self.values.make_room(strata.len(), budget)?;
        strata.for_each(budget, |key, code| {
            budget.check()?;
            self.values.set(key, code, budget)
        })?;
        self.strata = None;
        self.origin = origin;
        Ok(true)
    }

    /// Whether every value was found by an exhaustive search from this position.
    pub fn is_origin(&self, root: &[u64]) -> bool {
        self.origin.as_deref() == Some(root)
    }

    pub fn scale(&self) -> Scale {
        if self.scoring {
            Scale::Points
        } else {
            Scale::Plies
        }
    }

    /// How many values are known. Unless they have an origin, some may count twice.
    pub fn solved(&self) -> usize {
        self.values.len()
            + self.solved_strata().map_or(0, Strata::len)
            + self.endless.as_ref().map_or(0, Table::len)
    }

    pub fn for_each_value(
        &self,
        budget: &Budget,
        mut visit: impl FnMut(&[u64], Verdict) -> Result<()>,
    ) -> Result<()> {
        let is_in_strata = |key: &[u64]| {
            self.solved_strata()
                .is_some_and(|strata| strata.get(key).is_some())
        };
        self.values.for_each(|key, code| {
            if is_in_strata(key) {
                Ok(())
            } else {
                visit(key, code.verdict(self.scoring))
            }
        })?;
        if let Some(strata) = self.solved_strata() {
            strata.for_each(budget, |key, code| visit(key, code.verdict(self.scoring)))?;
        }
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
            None => Some(self.scale().coarse(self.bounds.as_ref()?.get(key)?)),
        }
    }

    /// Adds a value that no exhaustive search has found.
    pub fn set_value(&mut self, key: &[u64], verdict: Verdict, search: Search) -> Result<()> {
        if self
            .solved_strata()
            .is_some_and(|strata| strata.get(key).is_some())
        {
            return Ok(());
        }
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
    pub fn note_search_from(&mut self, root: &[u64], budget: &Budget) -> Result<()> {
        self.absorb_strata(budget)?;
        if self.solved() == 0 && self.unsettled.is_empty() && self.aside.is_none() {
            self.origin = Some(root.into());
        } else if !self.is_origin(root) {
            self.origin = None;
        }
        Ok(())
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
        let scale = self.scale();
        made(&mut self.bounds, || {
            TranspositionTable::new(bits, scale, self.most_bounds, search.budget)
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
