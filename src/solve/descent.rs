//! Solves every position below the root, depth first. It stores no edges, so it needs a game
//! without cycles, and says so when it meets one.
//!
//! Threads share only the table of values. Each worker starts at the root and takes the children in
//! an order of its own, so they seldom work on the same position, and it does no harm when they do.
//! In a large table each thread also takes turns between several workers, its lanes, so that one
//! works while another waits for the memory.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::halt::Halt;
use super::keys::Keys;
use super::method::{Finding, Method, MethodName, Role, Task};
use super::region::{hash, spread};
use super::search::{Search, Work, work_of};
use super::table::{Table, ValueCode, Writers};
use super::trail::Trail;
use crate::base::{Result, broken, fork_join};
use crate::game::{Children, Ending, Turn, Verdict};

/// Threads pay only in a search that has already solved this many positions.
const WORTH_THREADS: usize = 30_000;
const LANES: usize = 4;
/// Where a position takes more work than this, the fetches of its own children already overlap.
const FEW_MOVES_WORK: u64 = 40;

#[derive(Default)]
pub struct Descent {
    workers: Vec<Worker>,
    added: usize,
    /// Set after an error, so that the one reported is the one that a single worker meets.
    is_alone: bool,
    has_few_moves: bool,
}

/// A position whose children are not all solved yet.
struct Frame {
    /// The best move among those to solved children.
    best: Option<Verdict>,
    /// How many of the waiting children belong to the frames below.
    floor: usize,
    /// The move that led here.
    turn: Turn,
}

/// A position that is expanded, and whose children's entries are on their way from the memory.
struct Fetching {
    turn: Turn,
    ending: Option<Ending>,
}

/// The trail has a position for each frame, and one more while that is being fetched.
struct Worker {
    number: usize,
    frames: Vec<Frame>,
    trail: Trail,
    /// Children that were unsolved when their parent was expanded.
    waiting: Keys,
    /// Their turns, up to the last that isn't plain.
    turns: Vec<Turn>,
    children: Children,
    fetching: Option<Fetching>,
    /// In this round.
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    expanded: u64,
    added: usize,
    work: u64,
}

/// Why a thread came back without an error.
enum Pause {
    Solved(Verdict),
    /// The table must grow, or widen to hold this code.
    NoRoom(ValueCode),
    TurnOver,
}

/// The time between two growths of the table, and what it allows.
#[derive(Clone, Copy)]
struct Round<'a> {
    search: Search<'a>,
    table: &'a Table<ValueCode>,
    scoring: bool,
    writers: Writers,
    /// The entries that each worker may add.
    room: usize,
    /// For each thread.
    work: u64,
    /// Raised by the first thread to come back.
    is_over: &'a AtomicBool,
}

impl Method for Descent {
    fn name(&self) -> MethodName {
        MethodName::Descent
    }

    fn role(&self, task: &Task) -> Option<Role> {
        (!task.question.is_of_sum() && !task.has_met_cycle).then_some(Role::Exhaustive)
    }

    fn advance(&mut self, task: &mut Task, work: &mut Work) -> Result<Option<Finding>, Halt> {
        task.knowledge
            .note_search_from(task.root, task.search.budget)?;
        let mut needed_code = ValueCode::DRAW;
        while !work.is_used_up() {
            let pauses = self.round(task, needed_code, work)?;
            let has_rivals = self.workers.len() > 1;
            for pause in pauses {
                match pause {
                    Ok(Pause::Solved(verdict)) => return Ok(Some(Finding::Value(verdict))),
                    Ok(Pause::NoRoom(code)) if !task.knowledge.values.can_hold(code) => {
                        needed_code = code;
                    }
                    Ok(_) => {}
                    Err(halt) if has_rivals && halt.is_error_in_rules() => {
                        *self = Self {
                            is_alone: true,
                            ..Self::default()
                        };
                    }
                    Err(halt) => return Err(halt),
                }
            }
        }
        if let Some(Worker { trail, .. }) = self.workers.first() {
            task.report_depth(trail.len(), &mut trail.positions().rev());
        }
        Ok(None)
    }

    fn rest(&mut self) {
        *self = Self::default();
    }
}

impl Descent {
    /// Makes room in the table, and runs all threads until one of them pauses.
    fn round(
        &mut self,
        task: &mut Task,
        needed_code: ValueCode,
        work: &mut Work,
    ) -> Result<Vec<Result<Pause, Halt>>> {
        /// A round with less room than this for each worker, or than this part of the table, isn't
        /// worth starting threads for.
        const LEAST_ROOM: usize = 8;
        const LEAST_PART: usize = 64;
        let search = task.search;
        let table = &mut task.knowledge.values;
        let is_large = self.added >= WORTH_THREADS;
        let threads = if is_large && !self.is_alone {
            search.budget.threads()
        } else {
            1
        };
        let waits_for_memory = table.misses_cache() && self.has_few_moves;
        let lanes = if waits_for_memory && !self.is_alone {
            LANES
        } else {
            1
        };
        while self.workers.len() < threads * lanes {
            self.workers
                .push(Worker::new(search, task.root, self.workers.len()));
        }

        let count = self.workers.len();
        let wanted = (table.len() / LEAST_PART).max(LEAST_ROOM * count);
        table.make_room_for(wanted, needed_code, search.budget)?;
        // A first round ends in time for the threads to start.
        let most_room = if count == 1 && !is_large {
            WORTH_THREADS
        } else {
            usize::MAX
        };
        let round = Round {
            search,
            table,
            scoring: task.knowledge.scoring,
            writers: if threads > 1 {
                Writers::Several
            } else {
                Writers::One
            },
            room: most_room.min(table.room() / count),
            work: work.left(),
            is_over: &AtomicBool::new(false),
        };
        let pauses = fork_join(self.workers.chunks_mut(count.div_ceil(threads)), |lanes| {
            let pause = take_turns(lanes, round);
            round.is_over.store(true, Relaxed);
            pause
        });

        let mut total = Tally::default();
        for worker in &mut self.workers {
            let tally = std::mem::take(&mut worker.tally);
            total.expanded += tally.expanded;
            total.added += tally.added;
            total.work += tally.work;
        }
        table.count(total.added);
        self.added += total.added;
        self.has_few_moves = total.work < total.expanded * FEW_MOVES_WORK;
        work.add(total.work / threads as u64);
        Ok(pauses)
    }
}

/// Lets one thread's workers expand a position each, in turn.
fn take_turns(lanes: &mut [Worker], round: Round) -> Result<Pause, Halt> {
    const BETWEEN_REPORTS: u64 = 64;
    let budget = round.search.budget;
    let count = lanes.len() as u64;
    loop {
        for turn in 0..BETWEEN_REPORTS {
            for worker in lanes.iter_mut() {
                if let Some(pause) = worker
                    .step(round)
                    .map_err(|halt| halt.along(&worker.trail))?
                {
                    // A stop can wait, since this may be the answer.
                    _ = budget.spend(turn * count);
                    return Ok(pause);
                }
            }
        }
        budget.spend(BETWEEN_REPORTS * count)?;
        let work: u64 = lanes.iter().map(|worker| worker.tally.work).sum();
        if round.is_over.load(Relaxed) || work >= round.work {
            return Ok(Pause::TurnOver);
        }
    }
}

impl Worker {
    fn new(search: Search, root: &[u64], number: usize) -> Self {
        Self {
            number,
            frames: Vec::new(),
            trail: Trail::new(search.width()),
            waiting: Keys::of(root),
            turns: Vec::new(),
            children: search.children(),
            fetching: None,
            tally: Tally::default(),
        }
    }

    /// Goes on until it has expanded one more position, or must pause.
    #[inline]
    fn step(&mut self, round: Round) -> Result<Option<Pause>, Halt> {
        if let Some(fetched) = self.fetching.take() {
            self.open_frame(round, fetched)?;
        }
        // Each time round, one position turns out to be solved, and its parent hears of it.
        loop {
            let floor = self.frames.last().map_or(0, |frame| frame.floor);
            let verdict;
            let turn;
            if self.waiting.len() > floor {
                turn = self.pop_turn();
                let Some(code) = round.table.get(self.waiting.last()) else {
                    self.expand_next(round, turn)?;
                    return Ok(None);
                };
                self.waiting.pop();
                verdict = code.verdict(round.scoring);
            } else {
                let Some(&Frame {
                    best: Some(best),
                    turn: led_here,
                    ..
                }) = self.frames.last()
                else {
                    broken("a position has neither an ending nor a solved child");
                };
                let code = ValueCode::of(best);
                if self.tally.added == round.room || !round.table.can_hold(code) {
                    return Ok(Some(Pause::NoRoom(code)));
                }
                let is_new = round.table.insert(self.trail.last(), code, round.writers);
                self.tally.added += usize::from(is_new);
                self.frames.pop();
                self.trail.pop();
                verdict = best;
                turn = led_here;
            }
            let Some(parent) = self.frames.last_mut() else {
                return Ok(Some(Pause::Solved(verdict)));
            };
            parent.best = parent.best.max(Some(verdict.before(turn)?));
        }
    }

    /// The move to the last waiting child.
    #[inline]
    fn pop_turn(&mut self) -> Turn {
        debug_assert!(self.turns.len() <= self.waiting.len());
        let has_turn = self.turns.len() == self.waiting.len();
        self.turns.pop_if(|_| has_turn).unwrap_or_default()
    }

    /// Moves the last waiting child to the trail, and starts to fetch its children's entries.
    #[inline]
    fn expand_next(&mut self, round: Round, turn: Turn) -> Result<(), Halt> {
        self.trail
            .push_new(self.waiting.last(), round.search.budget)?;
        self.waiting.pop();
        let ending = self
            .children
            .canonical_of(round.search.machine, self.trail.last())?;
        self.fetching = Some(Fetching { turn, ending });
        round.table.prefetch(self.children.words());
        self.tally.work += work_of(&self.children);
        self.tally.expanded += 1;
        Ok(())
    }

    /// Gives the last position of the trail a frame, and makes its unsolved children wait.
    #[inline]
    fn open_frame(&mut self, round: Round, Fetching { turn, ending }: Fetching) -> Result<()> {
        let floor = self.waiting.len();
        self.waiting
            .reserve(self.children.len(), round.search.budget)?;
        round.search.budget.grow(&mut self.frames, 1)?;
        let best = match ending {
            Some(ending) => Some(Verdict::of_ending(ending, round.scoring)),
            None if self.children.is_plain() && !round.scoring => self.sift_plain(round)?,
            None => self.sift_with_turns(round)?,
        };
        self.frames.push(Frame { best, floor, turn });
        debug_assert_eq!(self.frames.len(), self.trail.len());
        Ok(())
    }

    /// The best move to a solved child, where every move passes the turn and gains nothing.
    #[inline]
    fn sift_plain(&mut self, round: Round) -> Result<Option<Verdict>> {
        let floor = self.waiting.len();
        let best = round
            .table
            .best_child(self.children.words(), &mut self.waiting);
        self.order_from(floor);
        best.map(|child| child.verdict(false).before(Turn::default()))
            .transpose()
    }

    #[inline]
    fn sift_with_turns(&mut self, round: Round) -> Result<Option<Verdict>> {
        self.turns.resize(self.waiting.len(), Turn::default());
        let count = self.children.len();
        let mut best = None;
        for place in 0..count {
            let index = match self.number {
                0 => place,
                number => (count - 1 - place + number / 2) % count,
            };
            let child = self.children.position(index);
            let turn = self.children.turn(index);
            match round.table.get(child) {
                Some(code) => best = best.max(Some(code.verdict(round.scoring).before(turn)?)),
                None => {
                    self.waiting.push(child);
                    self.turns.push(turn);
                }
            }
        }
        Ok(best)
    }

    /// Puts the new waiting children in this worker's order. The last is taken first.
    #[inline]
    fn order_from(&mut self, floor: usize) {
        const WORTH_SORTING: usize = 8;
        let count = self.waiting.len() - floor;
        if count < 2 {
            return;
        }
        let parent = self.trail.last()[0];
        if count > WORTH_SORTING
            && let Some(children) = self.waiting.as_numbers_from(floor)
        {
            // The child least like its parent is mostly the nearest to the end, and once it is
            // solved its siblings need no second look at theirs.
            children.sort_unstable_by_key(|child| child.abs_diff(parent));
        }
        if self.number > 0 {
            let places = 1 + spread(hash(&[parent, self.number as u64]), count - 1);
            self.waiting.rotate_from(floor, places);
        }
    }
}
