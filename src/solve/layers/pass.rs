//! What the threads do with the slots of a layer: list their children, or solve them.

use std::ops::Range;

use smallvec::SmallVec;

use crate::base::{Error, broken};
use crate::game::{Brood, Verdict};
use crate::solve::census::Census;
use crate::solve::crew::Room;
use crate::solve::search::{Search, by_width, fetching, work_of_all};
use crate::solve::strata::{Measure, UNSOLVED};
use crate::solve::table::{Code, Hashed, ValueCode, Writers};

/// Why a piece must be done again, or can't be done. What was done of it does no harm.
pub enum Pause {
    Failed(Error),
    /// The layer of this measure needs room for so many more positions.
    NoRoom {
        measure: i64,
        more: usize,
    },
    /// The layer in hand must hold this code.
    TooNarrow(ValueCode),
    /// A move doesn't raise the measure.
    NoMeasure,
}

impl From<Error> for Pause {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// A layer in which children may lie.
pub struct Target<'a> {
    pub measure: i64,
    /// `None` if it is listed already, as after a run that was stopped.
    pub table: Option<&'a Hashed>,
    pub room: Room,
}

/// One piece of work on a layer.
pub struct Pass<'a> {
    pub search: Search<'a>,
    pub measure: &'a Measure,
    /// Of the parents.
    pub own: i64,
    pub parents: &'a Hashed,
    /// By rising measures.
    pub targets: &'a [Target<'a>],
}

pub struct Worker {
    slots: Vec<usize>,
    keys: Vec<u64>,
    brood: Brood,
    /// For each child, its place among the targets, and the number of its code.
    homes: Vec<u32>,
    codes: Vec<u64>,
    /// For each target, how many children of the brood lie in it.
    counts: Vec<usize>,
    pub tally: Tally,
}

/// What a worker has done of the piece in hand.
#[derive(Default)]
pub struct Tally {
    pub work: u64,
    pub census: Census,
    /// For each target, whether a child lay in it.
    pub is_hit: Vec<bool>,
}

impl Worker {
    pub fn new(search: Search) -> Self {
        Self {
            slots: Vec::new(),
            keys: Vec::new(),
            brood: search.brood(),
            homes: Vec::new(),
            codes: Vec::new(),
            counts: Vec::new(),
            tally: Tally::default(),
        }
    }

    /// Expands the unsolved positions among some slots, and hands each brood to `work` with the
    /// index of its first parent.
    #[inline(always)]
    fn each_brood(
        &mut self,
        pass: &Pass,
        slots: Range<usize>,
        mut work: impl FnMut(&mut Self, usize) -> Result<(), Pause>,
    ) -> Result<(), Pause> {
        let width = pass.search.width();
        pass.parents.gather(
            slots,
            UNSOLVED.to_number(),
            width,
            &mut self.slots,
            &mut self.keys,
        );
        let mut done = 0;
        while done < self.slots.len() {
            let taken = self
                .brood
                .canonical_of(pass.search.machine, &self.keys[done * width..])?;
            self.tally.work += work_of_all(&self.brood);
            work(self, done)?;
            done += taken;
        }
        Ok(())
    }

    /// Finds the target of each child.
    fn place_children(&mut self, pass: &Pass) -> Result<(), Pause> {
        let children = &self.brood.children;
        self.homes.clear();
        self.counts.clear();
        self.counts.resize(pass.targets.len(), 0);
        by_width(
            children.width(),
            #[inline(always)]
            |width| {
                let measures = children
                    .words()
                    .chunks_exact(width)
                    .map(|child| pass.measure.of(child));
                // Mostly they all lie in the next layer.
                if let Some(next) = pass.targets.first()
                    && measures.clone().all(|measure| measure == next.measure)
                {
                    self.homes.resize(children.len(), 0);
                    self.counts[0] = children.len();
                    return Ok(());
                }
                for measure in measures {
                    let home = match pass
                        .targets
                        .binary_search_by_key(&measure, |target| target.measure)
                    {
                        Ok(home) => home,
                        Err(_) if measure <= pass.own => return Err(Pause::NoMeasure),
                        Err(_) => {
                            return Err(Pause::NoRoom {
                                measure,
                                more: children.len(),
                            });
                        }
                    };
                    self.homes.push(home as u32);
                    self.counts[home] += 1;
                }
                Ok(())
            },
        )
    }

    /// Adds the children of some slots to their layers. A finished position gets its value now.
    pub fn list(
        &mut self,
        pass: &Pass,
        slots: Range<usize>,
        writers: Writers,
    ) -> Result<(), Pause> {
        let scoring = pass.search.machine.is_scoring();
        self.tally.is_hit.resize(pass.targets.len(), false);
        self.each_brood(pass, slots, |worker, first| {
            worker.place_children(pass)?;
            worker.add_children(pass, writers)?;
            for (parent, &slot) in worker.brood.parents.iter().zip(&worker.slots[first..]) {
                if let Some(ending) = parent.ending {
                    let number = ValueCode::of(Verdict::of_ending(ending, scoring)).to_number();
                    if number <= pass.parents.greatest_code() {
                        pass.parents.set_at(slot, number);
                    }
                }
            }
            Ok(pass.search.budget.spend(worker.brood.len() as u64)?)
        })
    }

    fn add_children(&mut self, pass: &Pass, writers: Writers) -> Result<(), Pause> {
        let children = &self.brood.children;
        for (home, target) in pass.targets.iter().enumerate() {
            let count = self.counts[home];
            self.tally.is_hit[home] |= count > 0;
            let Some(table) = target.table.filter(|_| count > 0) else {
                continue;
            };
            if !target.room.take(count) {
                return Err(Pause::NoRoom {
                    measure: target.measure,
                    more: count,
                });
            }
            let mut keys = children.words();
            if count < children.len() {
                let own = children
                    .positions()
                    .zip(&self.homes)
                    .filter(|&(_, &it)| it as usize == home);
                self.codes.clear();
                self.codes.extend(own.flat_map(|(child, _)| child));
                keys = &self.codes;
            }
            let mut added = 0;
            fetching(
                keys,
                children.width(),
                #[inline(always)]
                |_, key| table.prefetch(key),
                #[inline(always)]
                |_, key| {
                    added += usize::from(table.insert(key, UNSOLVED.to_number(), writers));
                },
            );
            target.room.give_back(count - added);
        }
        Ok(())
    }

    /// Gives the positions of some slots their values. Their children have theirs.
    pub fn solve(&mut self, pass: &Pass, slots: Range<usize>) -> Result<(), Pause> {
        let scoring = pass.search.machine.is_scoring();
        self.each_brood(pass, slots.clone(), |worker, first| {
            worker.read_children(pass)?;
            let children = &worker.brood.children;
            for ((ending, moves), &slot) in worker.brood.families().zip(&worker.slots[first..]) {
                let code = match ending {
                    Some(ending) => ValueCode::of(Verdict::of_ending(ending, scoring)),
                    None if children.is_plain() && !scoring => {
                        ValueCode::of_parent(&worker.codes[moves])
                    }
                    None => ValueCode::of(worker.best_move(moves, scoring)?),
                };
                if code.to_number() > pass.parents.greatest_code() {
                    return Err(Pause::TooNarrow(code));
                }
                pass.parents.set_at(slot, code.to_number());
            }
            Ok(pass.search.budget.check_after(worker.brood.len() as u64)?)
        })?;
        let numbers = slots.map(|slot| pass.parents.code_at(slot));
        self.tally.census.join(Census::of_numbers(numbers, scoring));
        Ok(())
    }

    fn read_children(&mut self, pass: &Pass) -> Result<(), Pause> {
        if pass.targets.len() > 1 {
            self.place_children(pass)?;
        }
        let children = &self.brood.children;
        self.codes.resize(children.len(), 0);
        let codes = &mut self.codes[..];
        let homes = &self.homes;
        let tables: SmallVec<[&Hashed; 8]> = pass
            .targets
            .iter()
            .filter_map(|target| target.table)
            .collect();
        match tables[..] {
            [table] => fetching(
                children.words(),
                children.width(),
                #[inline(always)]
                |_, key| table.prefetch(key),
                #[inline(always)]
                |index, key| codes[index] = table.code_of(key),
            ),
            _ => fetching(
                children.words(),
                children.width(),
                |index, key| tables[homes[index] as usize].prefetch(key),
                |index, key| codes[index] = tables[homes[index] as usize].code_of(key),
            ),
        }
        Ok(())
    }

    fn best_move(&self, moves: Range<usize>, scoring: bool) -> Result<Verdict, Error> {
        let mut best = None;
        for index in moves {
            let later = match self.codes[index] {
                0 => broken("a child has no value"),
                number => ValueCode::from_number(number).verdict(scoring),
            };
            best = best.max(Some(later.before(self.brood.children.turn(index))?));
        }
        Ok(best.unwrap_or_else(|| broken("a position has neither an ending nor a child")))
    }
}
