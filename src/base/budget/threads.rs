//! The threads that a job may use.

use super::Budget;
use crate::base::{Result, platform};

/// How many of the job's threads a handle may use.
#[derive(Clone, Copy)]
pub(super) enum Share {
    All,
    One,
}

impl Budget {
    pub fn threads(&self) -> usize {
        match self.share {
            Share::One => 1,
            Share::All => {
                let asked = self.limits().threads.unwrap_or_else(platform::cores);
                asked.clamp(1, platform::MOST_THREADS)
            }
        }
    }

    /// For one of several threads that share the job between them.
    pub fn for_one_thread(&self) -> Self {
        Self {
            shared: self.shared.clone(),
            share: Share::One,
        }
    }

    /// Runs work that can't be stopped, such as a read, on a thread that is left behind if the job
    /// must stop. A platform with no threads runs it in place.
    pub fn wait_for<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        platform::wait_for(work, || self.check_now(), || self.out_of_memory())
    }
}
