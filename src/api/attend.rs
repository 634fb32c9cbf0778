//! A job on a thread of its own, for a caller that has a small stack or must stay awake.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use super::session::{Handle, Session};
use super::sweep::Flow;
use crate::base::{Result, alongside};

/// Soon enough for a key press to seem to act at once.
const GLANCE: Duration = Duration::from_millis(20);

impl Session {
    /// As [`job`](Self::job), on a thread with stack enough for any rules that are allowed.
    ///
    /// Meanwhile this thread calls `watch` some fifty times a second, and cancels the job if that
    /// says to stop.
    ///
    /// ```
    /// use zug::api::{Bundled, Flow, Session, Status};
    ///
    /// let mut session = Session::default();
    /// let start = session.load("game", Bundled::named("connect-four")?.text())?;
    /// let stopped = session.attend(|session| session.verdict(&start), |_| Flow::Stop);
    /// assert_eq!(stopped.unwrap_err().status(), Status::Interrupted);
    /// # Ok::<(), zug::Error>(())
    /// ```
    pub fn attend<T: Send>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T> + Send,
        mut watch: impl FnMut(&Handle) -> Flow,
    ) -> Result<T> {
        let handle = self.handle();
        let no_thread = self.budget().out_of_memory();
        // Nothing is sent: it closes when the job has ended.
        let (alive, ended) = channel::<()>();
        let job = move || {
            let _alive = alive;
            self.job(work)
        };
        let wait = |_| {
            let mut is_wanted = true;
            while ended.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
                is_wanted = is_wanted && watch(&handle) == Flow::Continue;
                // Again and again, since a job that hadn't begun would miss it.
                if !is_wanted {
                    handle.cancel();
                }
            }
        };
        let ((), mut results) = alongside([job], |job| job(), wait);
        results.pop().unwrap_or(Err(no_thread))
    }
}
