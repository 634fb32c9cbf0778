//! Retrograde analysis, for games with cycles: list the positions, then work back from the ends.
//! What is never decided is a draw.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::code::{DRAW, decode, encode};
use super::edges::{Edge, Edges};
use super::table::Table;
use super::{Search, on_all_threads, work_of};
use crate::base::Result;
use crate::game::{Children, Turn, Verdict};

pub struct Retrograde {
    /// While positions are listed, a code is one more than the number of moves that lead there.
    table: Table,
    /// The positions of this ply that are not yet expanded, and those of the next.
    current: Vec<u64>,
    next: Vec<u64>,
    pub depth: usize,
    edges: u64,
    any_again: bool,
}

/// The slots of decided positions, by their plies.
type Levels = BTreeMap<u64, Vec<usize>>;

/// The analysis of a whole listed graph.
struct Analysis<'a> {
    search: Search<'a>,
    table: &'a Table,
    /// What was solved before counts as an end.
    solved: &'a Table,
}

/// A value came up whose code the table can't hold.
struct TooDeep(u64);

impl Retrograde {
    pub fn new(search: Search, root: &[u64]) -> Result<Self> {
        let mut table = Table::new(
            search.machine.bits(),
            super::plan::FIRST_CODE_BITS,
            search.budget,
        )?;
        table.set(root, 1, search.budget)?;
        Ok(Self {
            table,
            current: root.to_vec(),
            next: Vec::new(),
            depth: 0,
            edges: 0,
            any_again: false,
        })
    }

    /// Some of the positions that were found last.
    pub fn frontier(&self) -> &[u64] {
        if self.next.is_empty() {
            &self.current
        } else {
            &self.next
        }
    }

    /// Lists positions for about `work`, and says whether all are listed.
    pub fn list(&mut self, search: Search, solved: &Table, mut work: u64) -> Result<bool> {
        let (mut children, width) = (search.children(), search.width());
        while work > 0 {
            if self.current.is_empty() {
                std::mem::swap(&mut self.current, &mut self.next);
                self.depth += 1;
                if self.table.is_direct() {
                    // Neighbours in the table have neighbouring children.
                    self.current.sort_unstable();
                }
            }
            let Some(start) = self.current.len().checked_sub(width) else {
                return Ok(true);
            };
            children.clear();
            if solved.get(&self.current[start..]) == 0 {
                children.canonical_of(search.machine, &self.current[start..])?;
            }
            self.current.truncate(start);
            self.table.prefetch(children.words());
            search.budget.grow(&mut self.next, children.words().len())?;
            for child in children.positions() {
                match self.table.locate(child) {
                    (slot, code @ 1..) if self.table.can_hold(code + 1) => {
                        self.table.set_at(slot, code + 1)
                    }
                    (_, code) => {
                        self.table.set(child, code.max(1) + 1, search.budget)?;
                        self.next.extend(child.iter().filter(|_| code == 0));
                    }
                }
            }
            self.edges += children.len() as u64;
            self.any_again |= !children.is_plain();
            work = work.saturating_sub(work_of(&children));
            search.budget.spend(1)?;
        }
        Ok(false)
    }

    /// The value of every listed position, or else a code that the table must be able to hold.
    /// Says too whether there was room for the reverse edges.
    pub fn analyse(mut self, search: Search, solved: &Table) -> Result<(Table, bool)> {
        (self.current, self.next) = (Vec::new(), Vec::new());
        loop {
            let analysis = Analysis {
                search,
                table: &self.table,
                solved,
            };
            let edges = Edges::new(&self.table, self.edges, self.any_again, search.budget).ok();
            let with_edges = edges.is_some();
            self.table
                .held()
                .for_each(|slot| self.table.set_at(slot, DRAW));
            let outcome = match edges {
                Some(edges) => analysis.along_edges(edges)?,
                None => analysis.by_rescanning()?,
            };
            let Some(TooDeep(code)) = outcome else {
                return Ok((self.table, with_edges));
            };
            self.table.make_room(
                0,
                code.saturating_mul(self.table.len() as u64),
                search.budget,
            )?;
            self.count_parents(search, solved)?;
        }
    }

    fn count_parents(&self, search: Search, solved: &Table) -> Result<()> {
        let (table, mut key, mut children) =
            (&self.table, vec![0; search.width()], search.children());
        table.held().for_each(|slot| table.set_at(slot, 1));
        table.held().try_for_each(|slot| {
            Analysis {
                search,
                table,
                solved,
            }
            .open(slot, &mut key, &mut children)?;
            children
                .positions()
                .map(|child| table.locate(child))
                .for_each(|(slot, code)| table.set_at(slot, code + 1));
            Ok(())
        })
    }
}

impl Analysis<'_> {
    /// The value of a position that is an end; or else its children.
    #[inline]
    fn open(
        &self,
        slot: usize,
        key: &mut [u64],
        children: &mut Children,
    ) -> Result<Option<Verdict>> {
        self.search.budget.check()?;
        self.table.key_at(slot, key);
        children.clear();
        if let Some(known) = decode(self.solved.get(key), false) {
            return Ok(Some(known));
        }
        let ending = children.canonical_of(self.search.machine, key)?;
        self.table.prefetch(children.words());
        Ok(ending.map(|ending| Verdict::of_ending(ending, false)))
    }

    #[inline]
    fn decide(&self, slot: usize, verdict: Verdict) -> Result<(), TooDeep> {
        let code = encode(verdict);
        if self.table.can_hold(code) {
            self.table.set_at(slot, code);
            Ok(())
        } else {
            Err(TooDeep(code))
        }
    }

    fn along_edges(&self, mut edges: Edges) -> Result<Option<TooDeep>> {
        let (table, budget) = (self.table, self.search.budget);
        let (mut key, mut children, mut levels) = (
            vec![0; self.search.width()],
            self.search.children(),
            Levels::new(),
        );
        let mut targets = Vec::new();
        for slot in table.held() {
            if let Some(verdict) = self.open(slot, &mut key, &mut children)? {
                if let Err(deep) = self.decide(slot, verdict) {
                    return Ok(Some(deep));
                }
                verdict
                    .plies()
                    .into_iter()
                    .for_each(|plies| levels.entry(plies).or_default().push(slot));
            }
            targets.clear();
            targets.extend(children.positions().map(|child| table.slot_of(child)));
            edges.add(slot, &targets, |index| children.turn(index).again);
        }
        while let Some((plies, mut level)) = levels.pop_first() {
            level.sort_unstable();
            let mut above = levels.remove(&(plies + 1)).unwrap_or_default();
            for child in level {
                budget.check()?;
                let Some(value) = decode(table.code_at(child), false) else {
                    continue;
                };
                let (if_passed, if_again) = (
                    value.before(Turn::default())?,
                    value.before(Turn {
                        gain: 0,
                        again: true,
                    })?,
                );
                for index in edges.leading_to(child) {
                    let Edge { parent, again } = edges.get(index);
                    let through = if again { if_again } else { if_passed };
                    if edges.decides(parent, matches!(through, Verdict::Win(_))) {
                        if let Err(deep) = self.decide(parent, through) {
                            return Ok(Some(deep));
                        }
                        above.push(parent);
                    }
                }
            }
            levels.extend((!above.is_empty()).then_some((plies + 1, above)));
        }
        Ok(None)
    }

    /// Without edges: looks at every undecided position again for each number of plies.
    fn by_rescanning(&self) -> Result<Option<TooDeep>> {
        const CHUNK: usize = 1 << 14;
        let mut deepest = 0;
        for plies in 0.. {
            let next = AtomicUsize::new(0);
            let found = on_all_threads(self.search.budget, || {
                let (mut key, mut children, mut deepest) =
                    (vec![0; self.search.width()], self.search.children(), None);
                let chunks = std::iter::repeat_with(|| next.fetch_add(CHUNK, Relaxed))
                    .take_while(|&from| from < self.table.slots());
                for slot in chunks.flat_map(|from| from..self.table.slots().min(from + CHUNK)) {
                    if self.table.code_at(slot) == DRAW
                        && let Some(verdict) =
                            self.value_at(slot, plies, &mut key, &mut children)?
                    {
                        deepest = deepest.max(verdict.plies());
                        _ = self.decide(slot, verdict);
                    }
                }
                Ok(deepest)
            })?;
            deepest = found.into_iter().flatten().fold(deepest, u64::max);
            let code = encode(Verdict::Win(deepest));
            if !self.table.can_hold(code) {
                return Ok(Some(TooDeep(code)));
            }
            if plies > deepest {
                break;
            }
        }
        Ok(None)
    }

    /// The position's value, if it is an end, or is decided in exactly this many plies.
    fn value_at(
        &self,
        slot: usize,
        plies: u64,
        key: &mut [u64],
        children: &mut Children,
    ) -> Result<Option<Verdict>> {
        if let Some(verdict) = self.open(slot, key, children)? {
            return Ok(Some(verdict));
        }
        let mut best = None;
        for (index, child) in children.positions().enumerate() {
            best = best.max(
                decode(self.table.get(child), false)
                    .map(|value| value.before(children.turn(index)))
                    .transpose()?,
            );
        }
        Ok(best.filter(|best| best.plies() == Some(plies)))
    }
}
