//! The one place where work is shared among threads.

use std::thread;

use super::{result_of, spawn_deep};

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

/// Runs `work` on the first input on this thread, and on the others [`alongside`]. The first
/// must be able to finish the job alone.
pub fn fork_join<I: Send, T: Send>(
    inputs: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    let mut inputs = inputs.into_iter();
    let first = inputs.next();
    let (own, others) = alongside(inputs, &work, |_| first.map(&work));
    own.into_iter().chain(others).collect()
}
