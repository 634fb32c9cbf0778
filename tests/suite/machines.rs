//! A `Machine`'s optional methods reach the solver, change no answer, and are guarded.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use zug::{Children, Ending, Error, Limits, Machine, Turn, Verdict};

/// The bits of one heap.
const HEAP: u64 = 0xFFFF;

/// Two heaps, from one of which a move takes one to three stones.
struct Plain;

impl Machine for Plain {
    fn bits(&self) -> usize {
        48
    }

    fn expand(&self, heaps: &[u64], children: &mut Children) -> Result<Option<Ending>, Error> {
        for shift in [0, 16] {
            for taken in 1..=((heaps[0] >> shift) & HEAP).min(3) {
                children.push(&[heaps[0] - (taken << shift)]);
            }
        }
        Ok(None)
    }
}

/// A number grows for ever, unless a player who finds it at 5 takes the win.
struct Endless;

impl Machine for Endless {
    fn bits(&self) -> usize {
        48
    }

    fn expand(&self, number: &[u64], children: &mut Children) -> Result<Option<Ending>, Error> {
        match number[0] {
            0 => {}
            5 => {
                children.push(&[6]);
                children.push(&[0]);
            }
            number => children.push(&[number + 1]),
        }
        Ok(None)
    }
}

#[derive(Default)]
struct Calls {
    ending: AtomicUsize,
    split: AtomicUsize,
    estimate: AtomicUsize,
}

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    ScoreAsEnding,
    WidePart,
    ExtraTurn,
}

/// One of those two with all the optional methods.
struct Helped<M> {
    rules: M,
    calls: Arc<Calls>,
    fault: Fault,
}

fn helped<M>(rules: M, fault: Fault) -> (Helped<M>, Arc<Calls>) {
    let calls = Arc::new(Calls::default());
    let machine = Helped {
        rules,
        calls: calls.clone(),
        fault,
    };
    (machine, calls)
}

impl<M: Machine> Machine for Helped<M> {
    fn bits(&self) -> usize {
        self.rules.bits()
    }

    fn expand(&self, position: &[u64], children: &mut Children) -> Result<Option<Ending>, Error> {
        if self.fault == Fault::ExtraTurn && position[0] > 0 {
            let again = Turn {
                gain: 0,
                again: true,
            };
            children.push_turn(&[0], again);
        }
        self.rules.expand(position, children)
    }

    fn ending(&self, position: &[u64], _: &mut Children) -> Result<Option<Ending>, Error> {
        self.calls.ending.fetch_add(1, Ordering::Relaxed);
        if self.fault == Fault::ScoreAsEnding {
            return Ok(Some(Ending::Score(1)));
        }
        Ok((position[0] == 0).then_some(Ending::Loss))
    }

    fn split(&self, heaps: &[u64], parts: &mut Vec<u64>) -> Result<(), Error> {
        self.calls.split.fetch_add(1, Ordering::Relaxed);
        parts.extend([heaps[0] & HEAP, heaps[0] >> 16]);
        if self.fault == Fault::WidePart {
            parts.push(1 << 48);
        }
        Ok(())
    }

    /// As misleading as an estimate can be.
    fn estimate(&self, position: &[u64]) -> Result<Option<i64>, Error> {
        self.calls.estimate.fetch_add(1, Ordering::Relaxed);
        Ok(Some([i64::MIN, 0, i64::MAX][position[0] as usize % 3]))
    }
}

fn heaps(first: u64, second: u64) -> [u64; 1] {
    [first << 16 | second]
}

#[test]
fn solve_asks_for_endings() {
    let limits = Limits::default();
    let (machine, calls) = helped(Endless, Fault::None);
    assert_eq!(zug::solve(machine, &[1], limits).unwrap(), Verdict::Win(5));
    assert!(calls.ending.load(Ordering::Relaxed) > 0);
    assert_eq!(zug::solve(Endless, &[1], limits).unwrap(), Verdict::Win(5));
}

#[test]
fn worth_asks_for_endings_and_estimates() {
    let limits = Limits::default();
    // Heaps are worth their sizes modulo 4, so a position is lost if those are equal.
    for (start, expected) in [(heaps(41, 30), 1), (heaps(42, 30), -1)] {
        let (machine, calls) = helped(Plain, Fault::None);
        assert_eq!(zug::worth(machine, &start, limits).unwrap(), expected);
        assert!(calls.ending.load(Ordering::Relaxed) > 0);
        assert!(calls.estimate.load(Ordering::Relaxed) > 0);
        assert_eq!(zug::worth(Plain, &start, limits).unwrap(), expected);
    }
}

#[test]
fn grundy_asks_for_parts() {
    let limits = Limits::default();
    let start = heaps(41, 30);
    let (machine, calls) = helped(Plain, Fault::None);
    assert_eq!(zug::grundy(machine, &start, limits).unwrap(), 1 ^ 2);
    assert!(calls.split.load(Ordering::Relaxed) > 0);
    assert_eq!(zug::grundy(Plain, &start, limits).unwrap(), 1 ^ 2);
}

#[test]
fn what_a_machine_gets_wrong_is_an_error() {
    let limits = Limits::default();
    let start = heaps(41, 30);
    let faulty = |fault| helped(Plain, fault).0;
    let errors = [
        zug::worth(faulty(Fault::ScoreAsEnding), &start, limits).unwrap_err(),
        zug::grundy(faulty(Fault::WidePart), &start, limits).unwrap_err(),
        zug::grundy(faulty(Fault::ExtraTurn), &start, limits).unwrap_err(),
        zug::solve(Plain, &[1 << 48], limits).unwrap_err(),
        zug::solve(Plain, &[], limits).unwrap_err(),
    ];
    let causes = ["a score", "48 bits", "extra turns", "48 bits", "48 bits"];
    for (error, cause) in errors.iter().zip(causes) {
        assert!(error.to_string().contains(cause), "{error}");
    }
}
