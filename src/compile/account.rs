//! When `--engine auto` compiles, as sums with no clock in them.
//!
//! It is the ski-rental rule: interpret until that has cost as much as compiling would, and then
//! compile. However long the job turns out to be, that costs at most about twice the better choice.
//! Code serves one layout, so each widening starts the count afresh; only the price is handed on.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// The price of even small rules, so that a short job never waits for the compiler.
const LEAST_PRICE: Duration = Duration::from_millis(4);

/// About what Cranelift takes for an instruction. It prices rules that were never compiled.
const NANOS_PER_INSTRUCTION: u64 = 2000;

/// Each replay that is watched comes after this many times as many as the one before.
const WATCH_BACKOFF: u64 = 4;

/// What one function of the rules has cost under one layout. Threads share it, and a race can only
/// move the moment of compiling.
pub struct Account {
    /// The nanoseconds spent interpreting.
    paid: AtomicU64,
    /// The nanoseconds that compiling is expected to take.
    price: AtomicU64,
    /// The positions that compiled code has failed at.
    replays: AtomicU64,
}

fn nanos(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}

impl Account {
    pub fn new() -> Self {
        Self {
            paid: AtomicU64::new(0),
            price: AtomicU64::new(nanos(LEAST_PRICE)),
            replays: AtomicU64::new(0),
        }
    }

    /// Takes over the price of the same function under a narrower layout.
    pub fn inherit(&self, earlier: &Account) {
        self.price.store(earlier.price.load(Relaxed), Relaxed);
    }

    pub fn interpreted(&self, time: Duration) {
        self.paid.fetch_add(nanos(time), Relaxed);
    }

    /// How many instructions have been paid for, once compiling is due.
    pub fn allowance(&self) -> Option<usize> {
        let paid = self.paid.load(Relaxed);
        let instructions = (paid / NANOS_PER_INSTRUCTION)
            .try_into()
            .unwrap_or(usize::MAX);
        (paid >= self.price.load(Relaxed)).then_some(instructions)
    }

    /// Notes that the code has at least this many instructions, which is over the allowance.
    pub fn quoted(&self, instructions: usize) {
        let price = (instructions as u64).saturating_mul(NANOS_PER_INSTRUCTION);
        self.price.fetch_max(price, Relaxed);
    }

    /// Notes what compiling took, whether or not it gave code.
    pub fn compiled(&self, time: Duration) {
        self.price.fetch_max(nanos(time), Relaxed);
    }

    /// Counts a replay, and says whether to watch it for values that the layout is too narrow for.
    ///
    /// Watching can cost many times as much as interpreting. A watch that finds something ends this
    /// layout, so all before this one were in vain, and they are made ever more rarely.
    pub fn watches_replay(&self) -> bool {
        let replays = self.replays.fetch_add(1, Relaxed) + 1;
        WATCH_BACKOFF.pow(replays.ilog(WATCH_BACKOFF)) == replays
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What the interpreter takes for a position. Compiled code takes nothing.
    const POSITION: Duration = Duration::from_micros(250);

    /// The cost of a job that spends so many positions under each of its layouts.
    fn cost_of_auto(layouts: &[u32], instructions: usize, compiling: Duration) -> Duration {
        let mut total = Duration::ZERO;
        let mut earlier = Account::new();
        for &positions in layouts {
            let account = Account::new();
            account.inherit(&earlier);
            for _ in 0..positions {
                match account.allowance() {
                    Some(allowance) if allowance >= instructions => {
                        account.compiled(compiling);
                        total += compiling;
                        break;
                    }
                    Some(_) => account.quoted(instructions),
                    None => {}
                }
                account.interpreted(POSITION);
                total += POSITION;
            }
            earlier = account;
        }
        total
    }

    fn cost_of_the_better(layouts: &[u32], compiling: Duration) -> Duration {
        let interpreter = POSITION * layouts.iter().sum();
        let jit = compiling * layouts.len() as u32;
        interpreter.min(jit)
    }

    fn jobs() -> impl Iterator<Item = Vec<u32>> {
        let mut random = fastrand::Rng::with_seed(1);
        (0..300).map(move |_| {
            let longest = 1 << random.u32(1..13);
            (0..random.usize(1..40))
                .map(|_| random.u32(1..=longest))
                .collect()
        })
    }

    #[test]
    fn auto_costs_at_most_twice_the_better_engine() {
        for instructions in [2000, 10_000, 120_000] {
            let compiling = Duration::from_nanos(instructions as u64 * NANOS_PER_INSTRUCTION);
            for job in jobs() {
                let auto = cost_of_auto(&job, instructions, compiling);
                assert!(auto <= 2 * cost_of_the_better(&job, compiling), "{job:?}");
            }
        }
    }

    #[test]
    fn a_price_that_was_guessed_too_low_is_paid_once() {
        let compiling = Duration::from_millis(200);
        for job in jobs() {
            let auto = cost_of_auto(&job, 100, compiling);
            let bound = 2 * cost_of_the_better(&job, compiling) + compiling;
            assert!(auto <= bound, "{job:?}");
        }
    }

    #[test]
    fn replays_are_watched_ever_more_rarely() {
        let account = Account::new();
        let watched: Vec<_> = (1..=1000).filter(|_| account.watches_replay()).collect();
        assert_eq!(watched, [1, 4, 16, 64, 256]);
    }
}
