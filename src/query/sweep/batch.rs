//! Answers the starts of a sweep in order. Different params are different games, so those are
//! shared out among threads; starts of one game stay together, and share what is solved.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};

use super::combinations::{Attempt, Combination, Sweep};
use crate::base::{Result, alongside, broken};
use crate::program::State;
use crate::query::analysis::Analysis;
use crate::query::cache::Cache;

/// A thread takes up to this many starts of one game at a time.
const RUN: usize = 1 << 14;
/// How many runs may be ahead of the output, for each thread.
const AHEAD: usize = 32;

type Answer<'a, T> = &'a (dyn Fn(&mut Analysis, &Combination, &State) -> Result<T> + Sync);
type Emit<'a, T> = &'a mut dyn FnMut(Combination, Result<T>) -> Result<()>;

struct Job<T> {
    starts: Vec<Attempt>,
    results: Sender<(Combination, Result<T>)>,
}

/// Gives each start and its answer to `emit`. With `in_parallel`, the cache keeps nothing of what is solved.
pub fn for_each_answer<T: Send>(
    sweep: Sweep,
    cache: &mut Cache,
    in_parallel: bool,
    answer: Answer<T>,
    emit: Emit<T>,
) -> Result<()> {
    let threads = cache.budget.threads();
    if !in_parallel || threads == 1 {
        return sweep.attempt_all(&mut |Attempt { combination, state }| {
            let result = state.and_then(|state| {
                answer(cache.analysis(&combination.checker)?, &combination, &state)
            });
            emit(combination, result)
        });
    }
    let (options, budget) = (cache.options, cache.budget.for_one_thread());
    let (jobs, queue) = channel::<Job<T>>();
    let queue = Mutex::new(queue);
    let tables = cache.tables.clone();
    let work = || {
        let mut own = Cache::new(options, &budget);
        own.tables = tables.clone();
        while let Ok(Job { starts, results }) =
            { queue.lock().unwrap_or_else(PoisonError::into_inner).recv() }
        {
            _ = starts
                .into_iter()
                .try_for_each(|Attempt { combination, state }| {
                    let state = budget.check().and(state);
                    let result = state.and_then(|state| {
                        answer(own.analysis(&combination.checker)?, &combination, &state)
                    });
                    results.send((combination, result)).map_err(drop)
                });
        }
        own.take_stats()
    };
    // Nothing is sent: it closes when the last thread has finished.
    let (alive, finished) = channel::<()>();
    let dispatch = |started: usize| {
        if started == 0 {
            return Err(budget.out_of_memory());
        }
        let dispatcher = Dispatcher {
            jobs,
            run: Vec::new(),
            due: VecDeque::new(),
            most_due: AHEAD * threads,
            emit,
        };
        let result = dispatcher.run(sweep);
        // After an error, the work that is ahead of it is of no use.
        if result.is_err() {
            budget.within(std::time::Duration::ZERO, || finished.iter().count());
        }
        result
    };
    let (result, stats) = alongside(vec![alive; threads], |_alive| work(), dispatch);
    for each in &stats {
        cache.retired.add(each);
    }
    result
}

/// The results of one run, which are still to come.
struct Due<T> {
    results: Receiver<(Combination, Result<T>)>,
    count: usize,
}

struct Dispatcher<'a, T> {
    jobs: Sender<Job<T>>,
    run: Vec<Attempt>,
    due: VecDeque<Due<T>>,
    most_due: usize,
    emit: Emit<'a, T>,
}

impl<T> Dispatcher<'_, T> {
    fn run(mut self, sweep: Sweep) -> Result<()> {
        let mut output_failed = false;
        let swept = sweep.attempt_all(&mut |start| {
            if self.run.len() == RUN
                || self.run.last().is_some_and(|last| {
                    !Arc::ptr_eq(&last.combination.checker, &start.combination.checker)
                })
            {
                self.send(if self.run.len() > RUN / 64 {
                    self.most_due / AHEAD
                } else {
                    self.most_due
                })
                .inspect_err(|_| output_failed = true)?;
            }
            self.run.push(start);
            Ok(())
        });
        if output_failed {
            swept
        } else {
            self.send(0).and(swept)
        }
    }

    /// Hands out the run in hand, and emits results until no more than `most_due` runs are out.
    fn send(&mut self, most_due: usize) -> Result<()> {
        let (results, receiver) = channel();
        self.due.push_back(Due {
            results: receiver,
            count: self.run.len(),
        });
        _ = self.jobs.send(Job {
            starts: std::mem::take(&mut self.run),
            results,
        });
        while self.due.len() > most_due
            && let Some(due) = self.due.pop_front()
        {
            for _ in 0..due.count {
                let Ok((start, result)) = due.results.recv() else {
                    broken("a thread of the sweep has failed")
                };
                (self.emit)(start, result)?;
            }
        }
        Ok(())
    }
}
