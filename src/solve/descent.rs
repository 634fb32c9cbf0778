//! Solves every position below one, depth first. It stores no edges, so it needs a game without
//! cycles, and says so when it meets one.
//!
//! Threads share only the table. Each takes the children in an order of its own, so they seldom
//! work on the same position, and it does no harm when they do. In a large table each thread also
//! takes turns between several workers, so that one works while another waits for the memory.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::code::{decode, encode};
use super::table::Table;
use super::{Halt, Search, Trail};
use crate::base::{Result, fork_join};
use crate::game::{Children, Ending, Turn, Verdict};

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
    /// The move to the position whose children are being fetched, and its ending.
    fetching: Option<(Turn, Option<Ending>)>,
    expanded: u64,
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
    /// With many moves, the fetches of one position already overlap.
    has_few_moves: bool,
}

/// Threads pay only in a search that has already solved this many positions.
const WORTH_THREADS: usize = 30_000;

const LANES: usize = 4;
const FEW_MOVES_WORK: u64 = 40;

impl Descent {
    pub fn new(search: Search, root: &[u64]) -> Self {
        Self {
            root: root.to_vec(),
            workers: vec![Worker::new(search, root, 0)],
            added: 0,
            alone: false,
            has_few_moves: false,
        }
    }

    /// The positions from the root to the one in hand.
    pub fn trail(&self) -> &Trail {
        &self.workers[0].trail
    }

    /// Goes on for about `work`. `None` if the root is still unsolved then.
    pub fn advance(
        &mut self,
        search: Search,
        table: &mut Table,
        mut work: u64,
    ) -> Result<Option<Verdict>, Halt> {
        let mut needed_code = 1;
        while work > 0 {
            let threads = if self.added >= WORTH_THREADS && !self.alone {
                search.budget.threads()
            } else {
                1
            };
            let lanes = if table.misses_cache() && self.has_few_moves && !self.alone {
                LANES
            } else {
                1
            };
            while self.workers.len() < threads * lanes {
                self.workers
                    .push(Worker::new(search, &self.root, self.workers.len()));
            }
            let count = self.workers.len();
            table.make_room(
                (table.len() / 64).max(8 * count),
                needed_code,
                search.budget,
            )?;
            let room = if count == 1 && self.added < WORTH_THREADS {
                table.room().min(WORTH_THREADS)
            } else {
                table.room() / count
            };
            let pause = AtomicBool::new(false);
            let results = self.run(
                Round {
                    search,
                    table,
                    room,
                    work,
                    shared: threads > 1,
                    pause: &pause,
                },
                threads,
            );
            let (all_work, expanded) = self.workers.iter().fold((0, 0), |(work, expanded), it| {
                (work + it.work, expanded + it.expanded)
            });
            self.has_few_moves = all_work < expanded * FEW_MOVES_WORK;
            work = work.saturating_sub(all_work / threads as u64);
            for worker in &mut self.workers {
                table.count(worker.added);
                self.added += std::mem::take(&mut worker.added);
                (worker.work, worker.expanded) = (0, 0);
            }
            for result in results {
                match result {
                    Ok(Pause::Solved(verdict)) => return Ok(Some(verdict)),
                    Ok(Pause::NoRoom { code }) => needed_code = needed_code.max(code),
                    Ok(Pause::Asked) => {}
                    Err(halt) if count > 1 && halt.is_final(search) => {
                        *self = Self {
                            alone: true,
                            ..Self::new(search, &self.root)
                        }
                    }
                    Err(halt) => return Err(halt),
                }
            }
        }
        Ok(None)
    }

    fn run(&mut self, round: Round, threads: usize) -> Vec<Result<Pause, Halt>> {
        let work = move |lanes: &mut [Worker]| {
            let result = take_turns(lanes, round);
            round.pause.store(true, Relaxed);
            result
        };
        let lanes = self.workers.len().div_ceil(threads);
        fork_join(self.workers.chunks_mut(lanes), work)
    }
}

fn take_turns(lanes: &mut [Worker], round: Round) -> Result<Pause, Halt> {
    const BETWEEN_REPORTS: u64 = 64;
    let scoring = round.search.machine.is_scoring();
    loop {
        for turn in 0..BETWEEN_REPORTS {
            for lane in 0..lanes.len() {
                let worker = &mut lanes[lane];
                if let Some(pause) = worker
                    .step(round, scoring)
                    .map_err(|halt| halt.along(&worker.trail))?
                {
                    _ = round.search.budget.spend(turn * lanes.len() as u64);
                    return Ok(pause);
                }
            }
        }
        round
            .search
            .budget
            .spend(BETWEEN_REPORTS * lanes.len() as u64)?;
        if round.pause.load(Relaxed)
            || lanes.iter().map(|worker| worker.work).sum::<u64>() >= round.work
        {
            return Ok(Pause::Asked);
        }
    }
}

impl Worker {
    fn new(search: Search, root: &[u64], number: usize) -> Self {
        let (width, children) = (root.len(), search.children());
        let (frames, trail, turns) = (Vec::new(), Trail::new(width), Vec::new());
        Self {
            number,
            width,
            frames,
            trail,
            waiting: root.to_vec(),
            turns,
            children,
            fetching: None,
            expanded: 0,
            added: 0,
            work: 0,
        }
    }

    /// Goes on until it has expanded one more position, or must pause.
    #[inline]
    fn step(&mut self, round: Round, scoring: bool) -> Result<Option<Pause>, Halt> {
        let table = round.table;
        if let Some((turn, ending)) = self.fetching.take() {
            self.open_frame(round, turn, ending, scoring)?;
        }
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
                    self.trail
                        .push(&self.waiting[start..], round.search.budget)?;
                }
                self.waiting.truncate(start);
                let Some(verdict) = known else {
                    self.fetching = Some((
                        turn,
                        self.children
                            .canonical_of(round.search.machine, self.trail.last())?,
                    ));
                    table.prefetch(self.children.words());
                    self.work += super::work_of(&self.children);
                    self.expanded += 1;
                    return Ok(None);
                };
                (verdict, turn)
            } else {
                let Some(&Frame {
                    best: Some(verdict),
                    turn,
                    ..
                }) = self.frames.last()
                else {
                    return Ok(Some(Pause::Asked));
                };
                let code = encode(verdict);
                if self.added == round.room || !table.can_hold(code) {
                    return Ok(Some(Pause::NoRoom { code }));
                }
                self.added += usize::from(table.insert(self.trail.last(), code, round.shared));
                self.frames.pop();
                self.trail.pop();
                (verdict, turn)
            };
            let Some(parent) = self.frames.last_mut() else {
                return Ok(Some(Pause::Solved(verdict)));
            };
            parent.best = parent.best.max(Some(verdict.before(turn)?));
        }
    }

    /// Gives the last position of the trail a frame, with the best of its solved children.
    #[inline]
    fn open_frame(
        &mut self,
        round: Round,
        turn: Turn,
        ending: Option<Ending>,
        scoring: bool,
    ) -> Result<()> {
        let (Round { search, table, .. }, start) = (round, self.waiting.len());
        let mut best = ending.map(|ending| Verdict::of_ending(ending, scoring));
        let keys = self.children.words();
        search.budget.grow(&mut self.waiting, keys.len())?;
        search.budget.grow(&mut self.frames, 1)?;

        if ending.is_none() && self.children.is_plain() && !scoring {
            best = decode(table.least(keys, &mut self.waiting), false)
                .map(|child| child.before(Turn::default()))
                .transpose()?;
            self.order(start);
        } else if ending.is_none() {
            self.turns.resize(start / self.width, Turn::default());
            let count = self.children.len();
            for index in (0..count).map(|index| {
                if self.number == 0 {
                    index
                } else {
                    (count - 1 - index + self.number / 2) % count
                }
            }) {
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
        self.frames.push(Frame {
            best,
            floor: if self.width == 1 {
                start
            } else {
                start / self.width
            },
            turn,
        });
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
