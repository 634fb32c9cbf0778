//! The flag that tells a job's loops to stop, and what raises it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use super::{Budget, lock};
use crate::base::{Error, Result, Stop, platform};

/// Invariant: the flag is raised exactly when there is a reason to stop, or the job polls. So with
/// no thread to watch, every check takes the slow path, and the fast one needs no second test.
pub(super) struct Flag {
    is_raised: AtomicBool,
    reason: Mutex<Option<Stop>>,
    is_polling: AtomicBool,
    /// The work to go before the next poll. Threads may lose each other's counts, which only puts
    /// the poll off a little.
    until_poll: AtomicU64,
    is_saving: AtomicBool,
}

/// The one way to change the reason, so that the flag follows it.
pub(super) struct Locked<'a> {
    flag: &'a Flag,
    reason: MutexGuard<'a, Option<Stop>>,
}

impl Flag {
    /// It polls until it is told that a thread watches.
    pub fn new() -> Self {
        Self {
            is_raised: AtomicBool::new(true),
            reason: Mutex::new(None),
            is_polling: AtomicBool::new(true),
            until_poll: AtomicU64::new(0),
            is_saving: AtomicBool::new(false),
        }
    }

    pub fn is_polling(&self) -> bool {
        self.is_polling.load(Relaxed)
    }

    pub fn lock(&self) -> Locked<'_> {
        Locked {
            flag: self,
            reason: lock(&self.reason),
        }
    }
}

impl Locked<'_> {
    fn reason(&self) -> Option<Stop> {
        *self.reason
    }

    pub fn set_polling(&mut self, is_polling: bool) {
        self.flag.is_polling.store(is_polling, Relaxed);
        self.set(self.reason());
    }

    pub fn set(&mut self, reason: Option<Stop>) {
        *self.reason = reason;
        let flag = self.flag;
        let is_raised = reason.is_some() || flag.is_polling();
        flag.is_raised.store(is_raised, Relaxed);
        // A job that must stop is told so at every check.
        let until_poll = match reason {
            Some(_) => 0,
            None => platform::WORK_BETWEEN_POLLS,
        };
        flag.until_poll.store(until_poll, Relaxed);
    }
}

impl Budget {
    /// Fails if it is time to stop.
    #[inline]
    pub fn check(&self) -> Result<()> {
        self.check_after(1)
    }

    /// The same, for work that is worth so many steps or positions. Much work brings a poll on.
    #[inline]
    pub fn check_after(&self, work: u64) -> Result<()> {
        if self.shared.stop.is_raised.load(Relaxed) {
            self.heed_flag(work)
        } else {
            Ok(())
        }
    }

    /// The same, for loops that ask seldom: it always polls.
    pub fn check_now(&self) -> Result<()> {
        self.check_after(u64::MAX)
    }

    #[cold]
    fn heed_flag(&self, work: u64) -> Result<()> {
        let flag = &self.shared.stop;
        if !flag.is_polling() {
            return self.confirm_stop();
        }
        match flag.until_poll.load(Relaxed).saturating_sub(work) {
            0 => self.poll(),
            left => {
                flag.until_poll.store(left, Relaxed);
                Ok(())
            }
        }
    }

    #[inline(never)]
    fn poll(&self) -> Result<()> {
        if !platform::has_clock() && self.limits().time.is_some() {
            return Err(Error::new(
                "a time limit needs a clock: hand one to zug::set_clock",
            ));
        }
        failure(self.look())
    }

    /// Memory may have been given back since the flag was raised, so it is measured again.
    fn confirm_stop(&self) -> Result<()> {
        let mut stop = self.shared.stop.lock();
        if matches!(stop.reason(), Some(Stop::Memory(_))) && self.held() <= self.most_held() {
            stop.set(None);
        }
        failure(stop.reason())
    }

    /// Reads the clock and the memory, and raises or lowers the flag.
    pub(super) fn look(&self) -> Option<Stop> {
        let is_full = self.held() > self.most_held();
        let mut stop = self.shared.stop.lock();
        let reason = if stop.reason() == Some(Stop::Interrupted) {
            Some(Stop::Interrupted)
        } else if let Some(limit) = self.limits().time
            && self.elapsed() >= limit
        {
            Some(Stop::Time(limit))
        } else if is_full {
            Some(Stop::Memory(self.memory()))
        } else {
            None
        };
        stop.set(reason);
        reason
    }

    pub fn interrupt(&self) {
        self.shared.stop.lock().set(Some(Stop::Interrupted));
    }

    /// Says whether what the job proves will be saved.
    pub fn set_saving(&self, is_saving: bool) {
        self.shared.stop.is_saving.store(is_saving, Relaxed);
    }

    pub fn is_saving(&self) -> bool {
        self.shared.stop.is_saving.load(Relaxed)
    }

    /// For work that can be stopped only by losing what is proved. That is done for the clock or
    /// Ctrl-C, unless it is to be saved.
    pub fn check_unless_saving(&self) -> Result<()> {
        if self.is_saving() {
            Ok(())
        } else {
            self.check_unless_full()
        }
    }

    /// For work that gives memory back.
    pub fn check_unless_full(&self) -> Result<()> {
        match self.check_now() {
            Err(error) if matches!(error.stop(), Some(Stop::Memory(_))) => Ok(()),
            checked => checked,
        }
    }

    /// Runs `work` with at most `time` more on the clock.
    pub fn within<T>(&self, time: Duration, work: impl FnOnce() -> T) -> T {
        let outer = self.limits().time;
        let inner = self.elapsed().saturating_add(time);
        let earliest = outer.map_or(inner, |outer| outer.min(inner));
        self.shared.limits.set_time(Some(earliest));

        let result = work();

        // Under the lock, or the watcher could raise the flag for the inner limit once it is gone.
        let mut stop = self.shared.stop.lock();
        self.shared.limits.set_time(outer);
        if matches!(stop.reason(), Some(Stop::Time(limit)) if Some(limit) != outer) {
            stop.set(None);
        }
        result
    }
}

fn failure(reason: Option<Stop>) -> Result<()> {
    match reason {
        Some(stop) => Err(stop.into()),
        None => Ok(()),
    }
}
