//! No thread can be started, so all work runs in place.

use std::ops::ControlFlow;

pub const MOST_THREADS: usize = 1;

pub fn cores() -> usize {
    1
}

/// Runs only `own`, and tells it that no thread was started.
pub fn alongside<I: Send, T: Send, R>(
    _inputs: impl IntoIterator<Item = I>,
    _work: impl Fn(I) -> T + Sync,
    own: impl FnOnce(usize) -> R,
) -> (R, Vec<T>) {
    (own(0), Vec::new())
}

pub fn keep_watch(_look: impl FnMut() -> ControlFlow<()> + Send + 'static) -> bool {
    false
}

/// Runs `work` to its end, since nothing can leave it behind.
pub fn wait_for<T: Send + 'static, E>(
    work: impl FnOnce() -> T + Send + 'static,
    _check: impl Fn() -> Result<(), E>,
    _refused: impl FnOnce() -> E,
) -> Result<T, E> {
    Ok(work())
}
