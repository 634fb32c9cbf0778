//! The one place where work is shared among threads.

pub use super::platform::alongside;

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
