//! Every thread that the core starts.

use std::ops::ControlFlow;
use std::panic::resume_unwind;
use std::sync::LazyLock;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::Duration;

/// More would only take up addresses with their stacks.
pub const MOST_THREADS: usize = 256;

/// Often enough that a job can take only a few tens of MiB between two looks.
const WATCH_EVERY: Duration = Duration::from_millis(15);

/// Enough for the most deeply nested rules that are allowed, in an unoptimised build.
const DEEP_STACK: usize = 48 << 20;
/// As much as a main thread has, which is what libraries expect.
const USUAL_STACK: usize = 8 << 20;
const WATCHER_STACK: usize = 256 << 10;

pub fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

/// Starts a thread with stack enough for the most deeply nested rules that are allowed.
pub fn spawn_deep<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Option<ScopedJoinHandle<'scope, T>> {
    thread::Builder::new()
        .stack_size(DEEP_STACK)
        .spawn_scoped(scope, work)
        .ok()
}

/// The result of a thread. A fault in that thread becomes one in this.
pub fn result_of<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread
        .join()
        .unwrap_or_else(|payload| resume_unwind(payload))
}

/// Runs `work` on each input, on a thread for each, while `own` runs on this one.
///
/// An input whose thread can't be started is dropped, so `own` is told how many were started.
pub fn alongside<I: Send, T: Send, R>(
    inputs: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> T + Sync,
    own: impl FnOnce(usize) -> R,
) -> (R, Vec<T>) {
    let work = &work;
    thread::scope(|scope| {
        let helpers: Vec<_> = inputs
            .into_iter()
            .filter_map(|input| spawn_deep(scope, move || work(input)))
            .collect();
        let result = own(helpers.len());
        (result, helpers.into_iter().map(result_of).collect())
    })
}

/// Starts a thread that calls `look` every few milliseconds until it breaks. Says whether it could.
pub fn keep_watch(mut look: impl FnMut() -> ControlFlow<()> + Send + 'static) -> bool {
    let watch = move || {
        thread::sleep(WATCH_EVERY);
        while look().is_continue() {
            thread::sleep(WATCH_EVERY);
        }
    };
    let builder = thread::Builder::new().stack_size(WATCHER_STACK);
    builder.spawn(watch).is_ok()
}

/// Runs `work` on a thread, which is left behind as soon as `check` fails. Gives `refused()` if
/// there is no thread to be had.
pub fn wait_for<T: Send + 'static, E>(
    work: impl FnOnce() -> T + Send + 'static,
    check: impl Fn() -> Result<(), E>,
    refused: impl FnOnce() -> E,
) -> Result<T, E> {
    let (sender, result) = channel();
    let thread = thread::Builder::new()
        .stack_size(USUAL_STACK)
        .spawn(move || {
            // Nobody listens to a thread that was left behind.
            let _ = sender.send(work());
        })
        .map_err(|_| refused())?;
    loop {
        match result.recv_timeout(WATCH_EVERY) {
            Ok(done) => return Ok(done),
            Err(RecvTimeoutError::Timeout) => check()?,
            Err(RecvTimeoutError::Disconnected) => {
                resume_unwind(thread.join().expect_err("only a panic sends nothing"))
            }
        }
    }
}
