//! Solves every position below one, depth first. It stores no edges, so it needs a game without
//! cycles, and says so when it meets one.
//!
//! Threads share only the table. Each takes the children in an order of its own, so they seldom
//! work on the same position, and it does no harm when they do.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::code::{decode, encode};
use super::table::Table;
use super::{Halt, Search, Trail};
use crate::base::{Result, spawn_deep};
use crate::game::{Children, Turn, Verdict};

/// A position whose children are not all solved yet.
struct Frame {
    best: Option<Verdict>,
    /// How many of the waiting children belong to the frames below.
    floor: usize,
    /// The move that led here.
    turn: Turn,
}

struct Worker {
    number: usize,
    width: usize,
    frames: Vec<Frame>,
    trail: Trail,
    /// Children that were unsolved when their parent was expanded, end to end.
    waiting: Vec<u64>,
    /// Their turns. Shorter than the children where the rest are plain.
    turns: Vec<Turn>,
    children: Children,
    added: usize,
    work: u64,
}

/// Why a worker came back without an error.
enum Pause {
    Solved(Verdict),
    NoRoom { code: u64 },
    Asked,
}

/// What one round allows each worker.
#[derive(Clone, Copy)]
struct Round<'a> {
    search: Search<'a>,
    table: &'a Table,
    room: usize,
    work: u64,
    shared: bool,
    pause: &'a AtomicBool,
}

pub struct Descent {
    root: Vec<u64>,
    workers: Vec<Worker>,
    added: usize,
    /// Set after an error, so that the one reported is the one that a single thread meets.
    alone: bool,
}

/// Threads pay only in a search that has already solved this many positions.
const WORTH_THREADS: usize = 30_000;

impl Descent {
    pub fn new(search: Search, root: &[u64]) -> Self {
        Self { root: root.to_vec(), workers: vec![Worker::new(search, root, 0)], added: 0, alone: false }
    }

    /// The positions from the root to the one in hand.
    pub fn trail(&self) -> &Trail {
        &self.workers[0].trail
    }

    /// Goes on for about `work`. `None` if the root is still unsolved then.
    pub fn advance(&mut self, search: Search, table: &mut Table, mut work: u64) -> Result<Option<Verdict>, Halt> {
        let mut needed_code = 1;
        while work > 0 {
            let threads = if self.added >= WORTH_THREADS && !self.alone { search.budget.threads() } else { 1 };
            while self.workers.len() < threads {
                self.workers.push(Worker::new(search, &self.root, self.workers.len()));
            }
            let count = self.workers.len();
            table.make_room((table.len() / 64).max(8 * count), needed_code, search.budget)?;
            let room = if count == 1 && self.added < WORTH_THREADS {
                table.room().min(WORTH_THREADS)
            } else {
                table.room() / count
            };
            let pause = AtomicBool::new(false);
            let results = self.run(Round { search, table, room, work, shared: count > 1, pause: &pause });
            for worker in &mut self.workers {
                table.count(worker.added);
                self.added += std::mem::take(&mut worker.added);
                work = work.saturating_sub(std::mem::take(&mut worker.work) / count as u64);
            }
            for result in results {
                match result {
                    Ok(Pause::Solved(verdict)) => return Ok(Some(verdict)),
                    Ok(Pause::NoRoom { code }) => needed_code = needed_code.max(code),
                    Ok(Pause::Asked) => {}
                    Err(halt) if count > 1 && halt.is_final(search) => {
                        *self = Self { alone: true, ..Self::new(search, &self.root) }
                    }
                    Err(halt) => return Err(halt),
                }
            }
        }
        Ok(None)
    }

    fn run(&mut self, round: Round) -> Vec<Result<Pause, Halt>> {
        let work = move |worker: &mut Worker| {
            let result = worker.run(round).map_err(|halt| halt.along(&worker.trail));
            round.pause.store(true, Relaxed);
            result
        };
        std::thread::scope(|scope| {
            let mut workers = self.workers.iter_mut();
            let first = workers.next();
            let helpers: Vec<_> = workers.filter_map(|worker| spawn_deep(scope, move || work(worker))).collect();
            first.map(work).into_iter().chain(helpers.into_iter().filter_map(|helper| helper.join().ok())).collect()
        })
    }
}

impl Worker {
    fn new(search: Search, root: &[u64], number: usize) -> Self {
        let (width, children) = (root.len(), search.children());
        let (frames, trail, turns) = (Vec::new(), Trail::new(width), Vec::new());
        Self { number, width, frames, trail, waiting: root.to_vec(), turns, children, added: 0, work: 0 }
    }

    fn run(&mut self, round: Round) -> Result<Pause, Halt> {
        let (scoring, table) = (round.search.machine.is_scoring(), round.table);
        let mut unreported = 0;
        let mut reported_work = 0;
        loop {
            let floor = self.frames.last().map_or(0, |frame| frame.floor);
            let (verdict, turn) = if self.waiting.len() > floor * self.width {
                let start = self.waiting.len() - self.width;
                let turn = if self.turns.len() * self.width > start {
                    self.turns.pop().unwrap_or_default()
                } else {
                    Turn::default()
                };
                let known = decode(table.get(&self.waiting[start..]), scoring);
                if known.is_none() {
                    self.trail.push(&self.waiting[start..], round.search.budget)?;
                }
                self.waiting.truncate(start);
                let Some(verdict) = known else {
                    self.expand(round, turn, scoring)?;
                    unreported += 1;
                    if self.work - reported_work > 1 << 14 || self.work >= round.work {
                        reported_work = self.work;
                        round.search.budget.spend(std::mem::take(&mut unreported))?;
                        if self.work >= round.work || round.pause.load(Relaxed) {
                            return Ok(Pause::Asked);
                        }
                    }
                    continue;
                };
                (verdict, turn)
            } else {
                let Some(&Frame { best: Some(verdict), turn, .. }) = self.frames.last() else {
                    return Ok(Pause::Asked);
                };
                let code = encode(verdict);
                if self.added == round.room || !table.can_hold(code) {
                    round.search.budget.spend(unreported)?;
                    return Ok(Pause::NoRoom { code });
                }
                self.added += usize::from(table.insert(self.trail.last(), code, round.shared));
                self.frames.pop();
                self.trail.pop();
                (verdict, turn)
            };
            let Some(parent) = self.frames.last_mut() else {
                _ = round.search.budget.spend(unreported);
                return Ok(Pause::Solved(verdict));
            };
            parent.best = parent.best.max(Some(verdict.before(turn)?));
        }
    }

    /// Gives the last position of the trail a frame, with the best of its solved children.
    #[inline]
    fn expand(&mut self, round: Round, turn: Turn, scoring: bool) -> Result<()> {
        let (Round { search, table, .. }, start) = (round, self.waiting.len());
        let ending = self.children.canonical_of(search.machine, self.trail.last())?;
        let mut best = ending.map(|ending| Verdict::of_ending(ending, scoring));
        let keys = self.children.words();
        self.work += super::work_of(&self.children);
        search.budget.grow(&mut self.waiting, keys.len())?;
        search.budget.grow(&mut self.frames, 1)?;
        table.prefetch(keys);
        if ending.is_none() && self.children.is_plain() && !scoring {
            best = decode(table.least(keys, &mut self.waiting), false)
                .map(|child| child.before(Turn::default()))
                .transpose()?;
            self.order(start);
        } else if ending.is_none() {
            self.turns.resize(start / self.width, Turn::default());
            let count = self.children.len();
            for index in (0..count)
                .map(|index| if self.number == 0 { index } else { (count - 1 - index + self.number / 2) % count })
            {
                let (child, turn) = (self.children.position(index), self.children.turn(index));
                match decode(table.get(child), scoring) {
                    Some(verdict) => best = best.max(Some(verdict.before(turn)?)),
                    None => {
                        self.waiting.extend_from_slice(child);
                        self.turns.push(turn);
                    }
                }
            }
        }
        self.frames.push(Frame { best, floor: if self.width == 1 { start } else { start / self.width }, turn });
        Ok(())
    }

    /// Puts the new waiting children in this worker's order. The last is taken first.
    #[inline]
    fn order(&mut self, start: usize) {
        const MANY: usize = 8;
        let (new, width) = (&mut self.waiting[start..], self.width);
        if new.len() <= width {
            return;
        }
        if width == 1 && new.len() > MANY {
            // The child least like its parent is mostly the nearest to the end, and once it is
            // solved its siblings need no second look at theirs.
            let parent = self.trail.last()[0];
            new.sort_unstable_by_key(|child| child.abs_diff(parent));
        }
        if self.number > 0 {
            let count = new.len() / width;
            let mixed = super::region::hash(&[self.trail.last()[0], self.number as u64]);
            new.rotate_left(width * (1 + super::region::spread(mixed, count - 1)));
        }
    }
}
