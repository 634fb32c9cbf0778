//! The limits on a job, and the flag that tells its loops to stop.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::{Duration, Instant};

use super::{Diagnostic, Error, Result, Stop, Text, Warning, memory, text};

/// What a job may use.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// No limit unless given.
    pub time: Option<Duration>,
    /// In bytes, for the whole process. Half of the memory available unless given.
    pub memory: Option<u64>,
    /// Rounds of loops in one constant, or in the moves of one position. 100 million unless given.
    pub steps: Option<u64>,
    /// All cores unless given.
    pub threads: Option<usize>,
}

/// How far a job has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub positions: u64,
    pub elapsed: Duration,
    pub peak_memory: u64,
}

struct Job {
    limits: Limits,
    started: Instant,
    stop: Option<Stop>,
    notices: Vec<Diagnostic>,
    notified: Vec<Option<Warning>>,
    /// A notice, and when it is due.
    pending: Option<(Diagnostic, Instant)>,
}

struct Shared {
    stopped: AtomicBool,
    is_saving: AtomicBool,
    steps: AtomicU64,
    positions: AtomicU64,
    peak_memory: AtomicU64,
    job: Mutex<Job>,
}

/// A handle on the limits of the job in hand. A thread watches the clock and the memory, so
/// asking whether to stop costs one load.
#[derive(Clone)]
pub struct Budget(Arc<Shared>, Share);

/// How many of the job's threads a handle may use.
#[derive(Clone, Copy, PartialEq)]
enum Share {
    All,
    One,
}

const DEFAULT_STEPS: u64 = 100_000_000;
const WATCH_EVERY: Duration = Duration::from_millis(15);
/// The program's own code and stacks, which the limit on memory doesn't count.
const OVERHEAD: u64 = 24 << 20;

impl Budget {
    pub fn new(limits: Limits) -> Self {
        let job = Job {
            limits,
            started: Instant::now(),
            stop: None,
            notices: Vec::new(),
            notified: Vec::new(),
            pending: None,
        };
        let budget = Self(
            Arc::new(Shared {
                stopped: AtomicBool::new(false),
                is_saving: AtomicBool::new(false),
                steps: AtomicU64::new(limits.steps.unwrap_or(DEFAULT_STEPS)),
                positions: AtomicU64::new(0),
                peak_memory: AtomicU64::new(0),
                job: Mutex::new(job),
            }),
            Share::All,
        );
        let watched = Arc::downgrade(&budget.0);
        // Without the thread, large allocations are still checked.
        _ = thread::Builder::new()
            .stack_size(256 << 10)
            .spawn(move || watch(&watched));
        budget
    }

    fn job(&self) -> MutexGuard<'_, Job> {
        self.0.job.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Begins another job: the clock and the counts start again.
    pub fn restart(&self, limits: Limits) {
        let mut job = self.job();
        (job.limits, job.started, job.stop) = (limits, Instant::now(), None);
        self.0
            .steps
            .store(limits.steps.unwrap_or(DEFAULT_STEPS), Relaxed);
        job.notified.clear();
        self.0.positions.store(0, Relaxed);
        self.0.stopped.store(false, Relaxed);
    }

    pub fn interrupt(&self) {
        let mut job = self.job();
        job.stop = Some(Stop::Interrupted);
        self.0.stopped.store(true, Relaxed);
    }

    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.0.stopped.load(Relaxed) {
            self.confirm_stop()
        } else {
            Ok(())
        }
    }

    /// Says whether what the job proves will be saved.
    pub fn set_saving(&self, is_saving: bool) {
        self.0.is_saving.store(is_saving, Relaxed);
    }

    /// For work that can be stopped only by losing what is proved. That is done for the clock or Ctrl-C, unless it is to be saved.
    pub fn check_unless_saving(&self) -> Result<()> {
        self.check().or_else(|error| {
            if self.0.is_saving.load(Relaxed) || matches!(error.stop(), Some(Stop::Memory(_))) {
                Ok(())
            } else {
                Err(error)
            }
        })
    }

    /// Memory may have been given back since the flag was raised, so it is measured again.
    #[cold]
    fn confirm_stop(&self) -> Result<()> {
        let mut job = self.job();
        if matches!(job.stop, Some(Stop::Memory(limit)) if memory::resident_bytes() <= limit.saturating_add(OVERHEAD))
        {
            job.stop = None;
            self.0.stopped.store(false, Relaxed);
        }
        job.stop.map_or(Ok(()), |stop| Err(stop.into()))
    }

    /// Runs `work` with at most `time` more on the clock.
    pub fn within<T>(&self, time: Duration, work: impl FnOnce() -> T) -> T {
        let outer = {
            let mut job = self.job();
            let (outer, inner) = (job.limits.time, job.started.elapsed().saturating_add(time));
            job.limits.time = Some(outer.map_or(inner, |outer| outer.min(inner)));
            outer
        };
        let result = work();
        let mut job = self.job();
        job.limits.time = outer;
        if matches!(job.stop, Some(Stop::Time(limit)) if Some(limit) != outer) {
            job.stop = None;
            self.0.stopped.store(false, Relaxed);
        }
        result
    }

    /// Runs work that can't be stopped, such as a read, on a thread that is left behind if the job must stop.
    pub fn wait_for<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let (send, result) = channel();
        thread::Builder::new()
            .stack_size(8 << 20)
            .spawn(move || _ = send.send(work()))
            .map_err(|_| self.out_of_memory())?;
        loop {
            match result.recv_timeout(WATCH_EVERY) {
                Err(RecvTimeoutError::Timeout) => self.check()?,
                Err(RecvTimeoutError::Disconnected) => {
                    super::broken("a thread ended without its result")
                }
                Ok(done) => return Ok(done),
            }
        }
    }

    pub fn limits(&self) -> Limits {
        self.job().limits
    }

    pub fn steps(&self) -> u64 {
        self.0.steps.load(Relaxed)
    }

    pub fn threads(&self) -> usize {
        const MOST: usize = 256;
        static CORES: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
        if self.1 == Share::One {
            1
        } else {
            self.limits()
                .threads
                .unwrap_or_else(|| *CORES)
                .clamp(1, MOST)
        }
    }

    /// For one of several threads that share the job between them.
    pub fn for_one_thread(&self) -> Self {
        Self(self.0.clone(), Share::One)
    }

    pub fn memory(&self) -> u64 {
        self.limits().memory.unwrap_or_else(memory::default_limit)
    }

    /// The bytes that may still be taken.
    pub fn room(&self) -> u64 {
        self.memory()
            .saturating_add(OVERHEAD)
            .saturating_sub(memory::resident_bytes())
    }

    pub fn out_of_memory(&self) -> Error {
        Stop::Memory(self.memory()).into()
    }

    /// Fails if `bytes` more would pass the limit.
    pub fn reserve(&self, bytes: usize) -> Result<()> {
        const LEFT_TO_THE_WATCHER: usize = 1 << 20;
        if bytes > LEFT_TO_THE_WATCHER && bytes as u64 > self.room() {
            Err(self.out_of_memory())
        } else {
            Ok(())
        }
    }

    /// Makes room in a vector that may get huge, without aborting if the system refuses.
    #[inline]
    pub fn grow<T>(&self, vector: &mut Vec<T>, more: usize) -> Result<()> {
        vector.try_reserve(more).map_err(|_| self.out_of_memory())
    }

    /// A vector that may be huge, filled with `item`.
    pub fn filled<T: Clone>(&self, length: usize, item: T) -> Result<Vec<T>> {
        self.reserve(length.saturating_mul(size_of::<T>()))?;
        let mut vector = Vec::new();
        self.grow(&mut vector, length)?;
        while vector.len() < length {
            self.check()?;
            vector.resize(length.min(vector.len() + (1 << 22)), item.clone());
        }
        Ok(vector)
    }

    /// Adds to the number of positions looked at, and fails if it is time to stop.
    pub fn spend(&self, positions: u64) -> Result<()> {
        self.0.positions.fetch_add(positions, Relaxed);
        self.check()
    }

    pub fn progress(&self) -> Progress {
        Progress {
            positions: self.0.positions.load(Relaxed),
            elapsed: self.job().started.elapsed(),
            peak_memory: self.0.peak_memory.load(Relaxed),
        }
    }

    /// Leaves a warning for whoever shows progress, while the work goes on. Once for each kind in a job.
    pub fn notify(&self, notice: Diagnostic) {
        let mut job = self.job();
        if !job.notified.contains(&notice.warning) {
            job.notified.push(notice.warning);
            job.notices.push(notice);
        }
    }

    /// Leaves a warning that is shown only if it isn't replaced, or withdrawn with `None`, within a few seconds.
    pub fn notify_if_slow(&self, notice: Option<Diagnostic>) {
        self.job().pending = notice.map(|notice| (notice, Instant::now() + Duration::from_secs(3)));
    }

    pub fn take_notices(&self) -> Vec<Diagnostic> {
        let due = self
            .job()
            .pending
            .take_if(|(_, due)| *due <= Instant::now());
        due.into_iter().for_each(|(notice, _)| self.notify(notice));
        std::mem::take(&mut self.job().notices)
    }
}

impl Stop {
    /// How to lift the limit.
    pub fn remedy(self) -> Option<Text> {
        match self {
            Stop::Time(_) => Some(text!("give it longer with --time")),
            Stop::Memory(_) => Some(text!("give it more with --memory")),
            Stop::Interrupted => None,
        }
    }
}

fn watch(watched: &Weak<Shared>) {
    let mut last_look = Duration::ZERO;
    loop {
        // Outside Linux a look at the memory goes through every process, so there are fewer.
        thread::sleep((40 * last_look).clamp(WATCH_EVERY, 10 * WATCH_EVERY));
        let began = Instant::now();
        let Some(budget) = watched.upgrade().map(|shared| Budget(shared, Share::One)) else {
            return;
        };
        let (held, allowed) = (memory::resident_bytes(), budget.memory());
        budget.0.peak_memory.fetch_max(held, Relaxed);
        last_look = if cfg!(target_os = "linux") {
            Duration::ZERO
        } else {
            began.elapsed()
        };
        let mut job = budget.job();
        let late = job
            .limits
            .time
            .filter(|&limit| job.started.elapsed() >= limit)
            .map(Stop::Time);
        let full = (held > allowed.saturating_add(OVERHEAD)).then_some(Stop::Memory(allowed));
        if job.stop != Some(Stop::Interrupted) {
            job.stop = late.or(full);
            budget.0.stopped.store(job.stop.is_some(), Relaxed);
        }
    }
}

/// Starts a thread with stack enough for the most deeply nested rules that are allowed.
pub fn spawn_deep<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Option<ScopedJoinHandle<'scope, T>> {
    thread::Builder::new()
        .stack_size(48 << 20)
        .spawn_scoped(scope, work)
        .ok()
}
