//! Warnings for whoever shows progress, left while the work goes on.

use std::time::Duration;

use super::{Budget, lock};
use crate::base::{Diagnostic, Instant, Warning};

/// About when a person starts to wonder what is wrong.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Notices {
    unread: Vec<Diagnostic>,
    /// The kinds that this job has given.
    given: Vec<Option<Warning>>,
    pending: Option<Pending>,
}

struct Pending {
    notice: Diagnostic,
    due: Instant,
}

impl Notices {
    pub fn restart(&mut self) {
        self.given.clear();
    }

    fn add(&mut self, notice: Diagnostic) {
        if !self.given.contains(&notice.warning) {
            self.given.push(notice.warning);
            self.unread.push(notice);
        }
    }
}

impl Budget {
    /// Leaves a warning, once for each kind in a job.
    pub fn notify(&self, notice: Diagnostic) {
        lock(&self.shared.notices).add(notice);
    }

    /// Leaves a warning that is shown only if it isn't replaced, or withdrawn with `None`, within
    /// a few seconds.
    pub fn notify_if_slow(&self, notice: Option<Diagnostic>) {
        lock(&self.shared.notices).pending = notice.map(|notice| Pending {
            notice,
            due: Instant::now() + PATIENCE,
        });
    }

    pub fn take_notices(&self) -> Vec<Diagnostic> {
        let mut notices = lock(&self.shared.notices);
        let is_due = |pending: &mut Pending| pending.due <= Instant::now();
        if let Some(pending) = notices.pending.take_if(is_due) {
            notices.add(pending.notice);
        }
        std::mem::take(&mut notices.unread)
    }
}
