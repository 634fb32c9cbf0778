//! Retrograde analysis, for games with cycles and no points: list the positions, then work back from the ends.
//! What is never decided is a draw.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::edges::{Edge, Edges};
use super::halt::Halt;
use super::keys::Keys;
use super::knowledge::Knowledge;
use super::method::{Finding, Method, MethodName, Role, Task};
use super::search::{Search, Work, work_of};
use super::table::{Code, Parents, Table, ValueCode};
use crate::base::{Result, broken, fork_join};
use crate::game::{Children, Turn, Verdict};

#[derive(Default)]
pub struct Retrograde {
    listing: Option<Listing>,
    /// Whether there was no room for the edges.
    has_rescanned: bool,
}

/// The positions below the root, found breadth first. One that is solved already counts as an end,
/// so no value may be added while this is kept.
struct Listing {
    table: Table<Parents>,
    /// The positions of this ply that are not yet expanded, and those of the next.
    current: Keys,
    next: Keys,
    depth: usize,
    edges: u64,
    has_again: bool,
    work: u64,
}

/// One pass over a whole listed graph. Every position starts as a draw.
struct Analysis<'a> {
    search: Search<'a>,
    table: &'a Table<ValueCode>,
    knowledge: &'a Knowledge,
}

/// How a pass ended.
enum Pass {
    Finished,
    /// It met a value that the table can't hold, and must be made again with a wider one.
    TooDeep(ValueCode),
}

impl Method for Retrograde {
    fn name(&self) -> MethodName {
        if self.has_rescanned {
            MethodName::Rescan
        } else {
            MethodName::Retrograde
        }
    }

    fn role(&self, task: &Task) -> Option<Role> {
        (!task.question.is_of_sum() && task.has_met_cycle && task.is_endless_play_plain())
            .then_some(Role::Exhaustive)
    }

    fn advance(&mut self, task: &mut Task, work: &mut Work) -> Result<Option<Finding>, Halt> {
        task.knowledge.note_search_from(task.root);
        task.knowledge.has_cycles = true;
        let mut listing = match self.listing.take() {
            Some(listing) => listing,
            None => Listing::new(task.search, task.root)?,
        };
        listing.extend(task.search, task.knowledge, work)?;
        if !listing.is_whole() {
            let newest = if listing.next.is_empty() {
                &listing.current
            } else {
                &listing.next
            };
            task.report_depth(listing.depth, &mut newest.iter());
            self.listing = Some(listing);
            return Ok(None);
        }
        // The analysis can't pause, and expands each position once more.
        work.add(listing.work);
        let values = self.analyse(listing, task.search, task.knowledge)?;
        task.knowledge.merge(values, task.search.budget)?;
        let value = task.knowledge.value(task.root);
        Ok(Some(Finding::Value(
            value.unwrap_or_else(|| broken("the root was not analysed")),
        )))
    }

    fn rest(&mut self) {
        *self = Self::default();
    }
}

impl Retrograde {
    /// The value of every listed position.
    fn analyse(
        &mut self,
        listing: Listing,
        search: Search,
        knowledge: &Knowledge,
    ) -> Result<Table<ValueCode>> {
        let Listing {
            table: mut parents,
            edges: edge_count,
            has_again,
            current,
            next,
            ..
        } = listing;
        drop((current, next));
        loop {
            let edges = Edges::new(&parents, edge_count, has_again, search.budget).ok();
            self.has_rescanned = edges.is_none();
            let mut table = parents.refilled(ValueCode::DRAW);
            let analysis = Analysis {
                search,
                table: &table,
                knowledge,
            };
            let pass = match edges {
                Some(edges) => analysis.along_edges(edges)?,
                None => analysis.by_rescanning()?,
            };
            let Pass::TooDeep(code) = pass else {
                return Ok(table);
            };
            // No win is longer than the positions are many, so this is the last widening.
            let deepest = code.to_number().saturating_mul(table.len() as u64);
            table.make_room_for(0, ValueCode::from_number(deepest), search.budget)?;
            parents = table.refilled(Parents(0));
            count_parents(&parents, search, knowledge)?;
        }
    }
}

impl Listing {
    fn new(search: Search, root: &[u64]) -> Result<Self> {
        let mut table = Table::new(search.machine.bits(), search.budget)?;
        table.set(root, Parents(0), search.budget)?;
        Ok(Self {
            table,
            current: Keys::of(root),
            next: Keys::new(search.width()),
            depth: 0,
            edges: 0,
            has_again: false,
            work: 0,
        })
    }

    fn is_whole(&self) -> bool {
        self.current.is_empty() && self.next.is_empty()
    }

    fn extend(&mut self, search: Search, knowledge: &Knowledge, work: &mut Work) -> Result<()> {
        let mut children = search.children();
        while !work.is_used_up() && !self.is_whole() {
            if self.current.is_empty() {
                self.begin_next_ply();
            }
            expand(self.current.last(), search, knowledge, &mut children)?;
            self.current.pop();
            self.table.prefetch(children.words());
            self.next.reserve(children.len(), search.budget)?;
            for child in children.positions() {
                self.add_edge_to(child, search)?;
            }
            self.edges += children.len() as u64;
            self.has_again |= !children.is_plain();
            self.work += work_of(&children);
            work.add(work_of(&children));
            search.budget.spend(1)?;
        }
        Ok(())
    }

    fn begin_next_ply(&mut self) {
        std::mem::swap(&mut self.current, &mut self.next);
        self.depth += 1;
        if self.table.is_direct()
            && let Some(keys) = self.current.as_numbers_from(0)
        {
            // Neighbours in the table have neighbouring children.
            keys.sort_unstable();
        }
    }

    #[inline]
    fn add_edge_to(&mut self, child: &[u64], search: Search) -> Result<()> {
        match self.table.find(child) {
            Some((slot, Parents(count))) if self.table.can_hold(Parents(count + 1)) => {
                self.table.set_at(slot, Parents(count + 1));
                Ok(())
            }
            Some((_, Parents(count))) => self.table.set(child, Parents(count + 1), search.budget),
            None => {
                self.next.push(child);
                self.table.set(child, Parents(1), search.budget)
            }
        }
    }
}

/// The value of a position that counts as an end. Otherwise `children` gets its children.
#[inline]
fn expand(
    key: &[u64],
    search: Search,
    knowledge: &Knowledge,
    children: &mut Children,
) -> Result<Option<Verdict>> {
    if let Some(known) = knowledge.value(key) {
        children.clear();
        return Ok(Some(known));
    }
    let ending = children.canonical_of(search.machine, key)?;
    Ok(ending.map(|ending| Verdict::of_ending(ending, false)))
}

/// Counts the edges again, in a table where every count is 0.
fn count_parents(table: &Table<Parents>, search: Search, knowledge: &Knowledge) -> Result<()> {
    let mut children = search.children();
    table.for_each(|key, _| {
        search.budget.check()?;
        expand(key, search, knowledge, &mut children)?;
        for child in children.positions() {
            let Some((slot, Parents(count))) = table.find(child) else {
                unlisted()
            };
            table.set_at(slot, Parents(count + 1));
        }
        Ok(())
    })
}

fn unlisted() -> ! {
    broken("a move leads out of the positions that were listed")
}

impl Analysis<'_> {
    /// As [`expand`], for the position in a slot. `key` is scratch.
    #[inline]
    fn open(
        &self,
        slot: usize,
        key: &mut [u64],
        children: &mut Children,
    ) -> Result<Option<Verdict>> {
        self.search.budget.check()?;
        self.table.key_at(slot, key);
        let value = expand(key, self.search, self.knowledge, children)?;
        self.table.prefetch(children.words());
        Ok(value)
    }

    /// Stores a value, unless the table can't hold it.
    #[inline]
    fn decide(&self, slot: usize, verdict: Verdict) -> bool {
        let code = ValueCode::of(verdict);
        let fits = self.table.can_hold(code);
        if fits {
            self.table.set_at(slot, code);
        }
        fits
    }

    /// Decided positions are taken by rising plies. So the first winning move that a parent hears
    /// of is its quickest, and the last losing one is its slowest.
    fn along_edges(&self, mut edges: Edges) -> Result<Pass> {
        // The slots of decided positions whose parents haven't heard of them, by their plies.
        let mut levels: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
        let mut key = vec![0; self.search.width()];
        let mut children = self.search.children();
        let mut targets = Vec::new();
        for slot in self.table.held() {
            if let Some(verdict) = self.open(slot, &mut key, &mut children)? {
                if !self.decide(slot, verdict) {
                    return Ok(Pass::TooDeep(ValueCode::of(verdict)));
                }
                if let Some(plies) = verdict.plies() {
                    levels.entry(plies).or_default().push(slot);
                }
            }
            targets.clear();
            targets.extend(children.positions().map(|child| self.table.slot_of(child)));
            edges.add(slot, &targets, |index| children.turn(index).again);
        }

        while let Some((plies, mut level)) = levels.pop_first() {
            // In the order of the memory.
            level.sort_unstable();
            let mut above = levels.remove(&(plies + 1)).unwrap_or_default();
            for child in level {
                self.search.budget.check()?;
                let value = self
                    .table
                    .code_at(child)
                    .unwrap_or_else(|| unlisted())
                    .verdict(false);
                debug_assert_eq!(value.plies(), Some(plies));
                let if_passed = value.before(Turn::default())?;
                let if_again = value.before(Turn {
                    gain: 0,
                    again: true,
                })?;
                for index in edges.leading_to(child) {
                    let Edge { parent, again } = edges.get(index);
                    let of_move = if again { if_again } else { if_passed };
                    if edges.decides(parent, of_move) {
                        if !self.decide(parent, of_move) {
                            return Ok(Pass::TooDeep(ValueCode::of(of_move)));
                        }
                        above.push(parent);
                    }
                }
            }
            if !above.is_empty() {
                levels.insert(plies + 1, above);
            }
        }
        Ok(Pass::Finished)
    }

    /// Without edges: looks at every undecided position again for each number of plies.
    fn by_rescanning(&self) -> Result<Pass> {
        let mut deepest = 0;
        let mut plies = 0;
        while plies <= deepest + 1 {
            let next_slot = AtomicUsize::new(0);
            let threads = 0..self.search.budget.threads();
            for found in fork_join(threads, |_| self.scan(plies, &next_slot)) {
                deepest = deepest.max(found?);
            }
            let code = ValueCode::of(Verdict::Win(deepest));
            if !self.table.can_hold(code) {
                return Ok(Pass::TooDeep(code));
            }
            plies += 1;
        }
        Ok(Pass::Finished)
    }

    /// One thread's part of a scan. Gives the most plies of any value that it found.
    fn scan(&self, plies: u64, next_slot: &AtomicUsize) -> Result<u64> {
        const SLOTS_AT_A_TIME: usize = 1 << 14;
        let mut key = vec![0; self.search.width()];
        let mut children = self.search.children();
        let mut deepest = 0;
        loop {
            let from = next_slot.fetch_add(SLOTS_AT_A_TIME, Relaxed);
            if from >= self.table.slots() {
                return Ok(deepest);
            }
            for slot in from..self.table.slots().min(from + SLOTS_AT_A_TIME) {
                if self.table.code_at(slot) == Some(ValueCode::DRAW)
                    && let Some(verdict) = self.value_at(slot, plies, &mut key, &mut children)?
                {
                    deepest = deepest.max(verdict.plies().unwrap_or(0));
                    // If it doesn't fit, the caller sees that from the plies.
                    self.decide(slot, verdict);
                }
            }
        }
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
            let value = self
                .table
                .get(child)
                .unwrap_or_else(|| unlisted())
                .verdict(false);
            best = best.max(Some(value.before(children.turn(index))?));
        }
        Ok(best.filter(|best| best.plies() == Some(plies)))
    }
}
