//! Shares out a range of like jobs among threads.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::table::Writers;
use crate::base::{Budget, fork_join};

/// A thread is worth starting for so many blocks.
const BLOCKS_FOR_A_THREAD: usize = 4;

/// Some workers, of which each keeps its own buffers and counts.
pub struct Crew<W> {
    workers: Vec<Apart<W>>,
    /// After a failure, where the first block that isn't done begins.
    pub failed_at: usize,
}

/// Keeps a worker off the lines of the cache that its neighbours write.
#[repr(align(128))]
struct Apart<W>(W);

impl<W: Send> Crew<W> {
    /// One for each thread of the job.
    pub fn new(budget: &Budget, mut worker: impl FnMut() -> W) -> Self {
        let workers = (0..budget.threads()).map(|_| Apart(worker()));
        Self {
            workers: workers.collect(),
            failed_at: 0,
        }
    }

    pub fn workers(&mut self) -> impl Iterator<Item = &mut W> {
        self.workers.iter_mut().map(|worker| &mut worker.0)
    }

    /// How many threads a range gets.
    pub fn threads_for(&self, jobs: usize, block: usize) -> usize {
        (jobs / block / BLOCKS_FOR_A_THREAD).clamp(1, self.workers.len())
    }

    /// A size of block that keeps the threads far apart, where neighbouring jobs write to
    /// neighbouring memory.
    pub fn wide_block(&self, jobs: usize, least: usize) -> usize {
        const BLOCKS_EACH: usize = 16;
        least.max(jobs / (BLOCKS_EACH * self.workers.len()))
    }

    /// Has each block of the range done once. After a failure no more are begun, and that of the
    /// earliest block is given.
    pub fn share<E: Send>(
        &mut self,
        range: Range<usize>,
        block: usize,
        job: impl Fn(&mut W, Range<usize>, Writers) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let threads = self.threads_for(range.len(), block);
        let writers = if threads > 1 {
            Writers::Several
        } else {
            Writers::One
        };
        let next = AtomicUsize::new(range.start);
        let work = |worker: &mut Apart<W>| loop {
            let from = next.fetch_add(block, Relaxed);
            if from >= range.end {
                return None;
            }
            if let Err(failure) = job(&mut worker.0, from..range.end.min(from + block), writers) {
                next.store(range.end, Relaxed);
                return Some((from, failure));
            }
        };
        let first = match &mut self.workers[..threads] {
            [alone] => work(alone),
            several => fork_join(several, work)
                .into_iter()
                .flatten()
                .min_by_key(|&(from, _)| from),
        };
        let Some((from, failure)) = first else {
            return Ok(());
        };
        self.failed_at = from;
        Err(failure)
    }
}

/// How many more keys a table may take, for threads that fill it together.
pub struct Room(AtomicUsize);

impl Room {
    pub fn new(keys: usize) -> Self {
        Self(AtomicUsize::new(keys))
    }

    /// Sets some aside, unless there is too little.
    #[inline]
    pub fn take(&self, keys: usize) -> bool {
        self.0
            .fetch_update(Relaxed, Relaxed, |room| room.checked_sub(keys))
            .is_ok()
    }

    /// For what was set aside and not needed.
    #[inline]
    pub fn give_back(&self, keys: usize) {
        self.0.fetch_add(keys, Relaxed);
    }

    pub fn left(&self) -> usize {
        self.0.load(Relaxed)
    }
}
