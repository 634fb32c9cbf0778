//! Arithmetic on ints whose ranges are known. A check that can't fail is never written.
//!
//! `plus`, `minus` and `times` wrap, and serve the compiler's own offsets and counters. `operate`
//! is the language's arithmetic, which fails on overflow. A truth is an int that is 0 or 1.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{InstBuilder, Value as Reg};

use super::Lowering;
use super::io::{Args, Runtime};
use crate::interp::int_arithmetic;
use crate::program::Bounds;
use crate::program::tree::Arithmetic;

/// An int in `low..=high`. It needs no register if those are equal.
#[derive(Clone, Copy, PartialEq)]
pub struct Int {
    reg: Option<Reg>,
    pub low: i64,
    pub high: i64,
    /// The comparison that this is the truth of, which a branch can use as it is.
    flag: Option<Reg>,
}

pub const TRUTH: Bounds = between(0, 1);
pub const NATURAL: Bounds = between(0, i64::MAX);

/// The outcome of looking for something among numbered places.
#[derive(Clone, Copy)]
pub struct Lookup {
    pub is_there: Int,
    /// Means nothing unless it is there. Whoever has tested that narrows its range.
    pub place: Int,
}

impl Lookup {
    pub const MISSING: Self = Self {
        is_there: Int::FALSE,
        place: Int::ZERO,
    };
}

impl Int {
    pub const ZERO: Self = Self::known(0);
    pub const ONE: Self = Self::known(1);
    pub const FALSE: Self = Self::ZERO;
    pub const TRUE: Self = Self::ONE;

    pub const fn known(n: i64) -> Self {
        Self {
            reg: None,
            low: n,
            high: n,
            flag: None,
        }
    }

    pub fn of(count: usize) -> Self {
        Self::known(count as i64)
    }

    pub fn of_bool(truth: bool) -> Self {
        Self::known(truth.into())
    }

    /// The caller vouches that the register lies within the bounds.
    pub fn new(reg: Reg, Bounds { low, high }: Bounds) -> Self {
        Self {
            reg: Some(reg),
            low,
            high,
            flag: None,
        }
    }

    pub fn constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn is(self, n: i64) -> bool {
        self.constant() == Some(n)
    }

    pub fn bounds(self) -> Bounds {
        between(self.low, self.high)
    }

    /// The same int, where the caller knows that it lies within the bounds; nothing is tested. If
    /// it can't lie there, the code never runs, and any value will do.
    pub fn within(self, bounds: Bounds) -> Self {
        let low = self.low.max(bounds.low);
        let high = self.high.min(bounds.high);
        if low <= high {
            Self { low, high, ..self }
        } else {
            Self::known(bounds.low)
        }
    }
}

pub const fn between(low: i64, high: i64) -> Bounds {
    Bounds { low, high }
}

/// The places of so many items, which count from 0. Empty if there are none.
pub fn places(count: usize) -> Bounds {
    between(0, count as i64 - 1)
}

/// The numbers of so many items, which count from 1.
pub fn numbers(count: usize) -> Bounds {
    between(1, count as i64)
}

pub fn up_to(most: usize) -> Bounds {
    between(0, most as i64)
}

/// The least bounds that hold both.
pub fn hull(a: Bounds, b: Bounds) -> Bounds {
    between(a.low.min(b.low), a.high.max(b.high))
}

/// The bounds of some results, unless one of them overflows.
fn spanning(results: [i128; 4]) -> Option<Bounds> {
    let low = results.into_iter().min()?.try_into().ok()?;
    let high = results.into_iter().max()?.try_into().ok()?;
    Some(between(low, high))
}

/// The results at the ends of both ranges. They hold the least and the greatest, if the operation
/// is monotonic in each operand.
fn corners(a: Int, b: Int, operation: impl Fn(i128, i128) -> i128) -> [i128; 4] {
    [
        (a.low, b.low),
        (a.low, b.high),
        (a.high, b.low),
        (a.high, b.high),
    ]
    .map(|(x, y)| operation(x.into(), y.into()))
}

/// Bounds for the bitwise or, and the xor, of two ints.
fn covering(a: Int, b: Int) -> Bounds {
    if a.low < 0 || b.low < 0 {
        return Bounds::ANY;
    }
    let unused = (a.high | b.high).leading_zeros();
    between(0, u64::MAX.checked_shr(unused).unwrap_or(0) as i64)
}

/// Whether `value & mask` is sure to be `value`.
fn keeps_all(mask: Int, value: Int) -> bool {
    let Some(mask) = mask.constant() else {
        return false;
    };
    let is_low_ones = mask > 0 && mask & mask.wrapping_add(1) == 0;
    mask == -1 || (is_low_ones && value.low >= 0 && value.high <= mask)
}

/// The truth of a comparison, if the ranges settle it.
fn settled(condition: IntCC, a: Int, b: Int) -> Option<bool> {
    let are_same = a == b || (a.constant().is_some() && a.constant() == b.constant());
    let are_apart = a.high < b.low || a.low > b.high;
    let (always, never) = match condition {
        IntCC::SignedLessThan => (a.high < b.low, a.low >= b.high),
        IntCC::SignedLessThanOrEqual => (a.high <= b.low, a.low > b.high),
        IntCC::SignedGreaterThan => (a.low > b.high, a.high <= b.low),
        IntCC::SignedGreaterThanOrEqual => (a.low >= b.high, a.high < b.low),
        IntCC::Equal => (are_same, are_apart),
        IntCC::NotEqual => (are_apart, are_same),
        _ => (false, false),
    };
    (always || never).then_some(always)
}

/// Whether a count of places is sure to be one that a shift takes as it is.
fn is_plain_shift(places: Int) -> bool {
    places.low >= 0 && places.high < 64
}

#[derive(Clone, Copy, PartialEq)]
enum Ring {
    Add,
    Subtract,
    Multiply,
}

#[derive(Clone, Copy, PartialEq)]
enum Overflow {
    Wraps,
    Fails,
}

impl Lowering<'_> {
    pub fn reg(&mut self, int: Int) -> Reg {
        match int.reg {
            Some(reg) if int.constant().is_none() => reg,
            _ => {
                debug_assert!(int.constant().is_some(), "only a constant has no register");
                self.b.ins().iconst(I64, int.low)
            }
        }
    }

    /// Marks a place where the code relies on an int's range.
    pub fn rely_on(&mut self, int: Int) {
        if let Some(reg) = int.reg {
            self.audit(reg, int.bounds());
        }
    }

    fn regs(&mut self, a: Int, b: Int) -> (Reg, Reg) {
        (self.reg(a), self.reg(b))
    }

    /// What a branch or a select tests.
    pub fn flag(&mut self, truth: Int) -> Reg {
        match truth.flag {
            Some(flag) if truth.constant().is_none() => flag,
            _ => self.reg(truth),
        }
    }

    fn truth(&mut self, flag: Reg) -> Int {
        Int {
            flag: Some(flag),
            ..Int::new(self.b.ins().uextend(I64, flag), TRUTH)
        }
    }

    /// The test for overflow is written only where the operands' ranges may give one.
    fn ring(&mut self, operator: Ring, a: Int, b: Int, overflow: Overflow) -> Int {
        let results = match operator {
            Ring::Add => corners(a, b, |x, y| x + y),
            Ring::Subtract => corners(a, b, |x, y| x - y),
            Ring::Multiply => corners(a, b, |x, y| x * y),
        };
        let exact = spanning(results);
        if let Some(Bounds { low, high }) = exact
            && low == high
        {
            return Int::known(low);
        }
        let identity = if operator == Ring::Multiply { 1 } else { 0 };
        if b.is(identity) {
            return a;
        }
        if a.is(identity) && operator != Ring::Subtract {
            return b;
        }
        let (x, y) = self.regs(a, b);
        if exact.is_some() || overflow == Overflow::Wraps {
            let reg = match operator {
                Ring::Add => self.b.ins().iadd(x, y),
                Ring::Subtract => self.b.ins().isub(x, y),
                Ring::Multiply => self.b.ins().imul(x, y),
            };
            return Int::new(reg, exact.unwrap_or(Bounds::ANY));
        }
        let (reg, overflowed) = match operator {
            Ring::Add => self.b.ins().sadd_overflow(x, y),
            Ring::Subtract => self.b.ins().ssub_overflow(x, y),
            Ring::Multiply => self.b.ins().smul_overflow(x, y),
        };
        let overflowed = self.truth(overflowed);
        self.fail_if(overflowed);
        // Only results that fit get past the test.
        let fitting = results.map(|result| result.clamp(i64::MIN.into(), i64::MAX.into()));
        Int::new(reg, spanning(fitting).unwrap_or(Bounds::ANY))
    }

    pub fn plus(&mut self, a: Int, b: Int) -> Int {
        self.ring(Ring::Add, a, b, Overflow::Wraps)
    }

    pub fn minus(&mut self, a: Int, b: Int) -> Int {
        self.ring(Ring::Subtract, a, b, Overflow::Wraps)
    }

    pub fn times(&mut self, a: Int, b: Int) -> Int {
        self.ring(Ring::Multiply, a, b, Overflow::Wraps)
    }

    /// Fails on overflow.
    pub fn negate(&mut self, a: Int) -> Int {
        self.operate(Arithmetic::Subtract, Int::ZERO, a)
    }

    /// An operator of the language, with its errors. A rare case, such as a divisor that may not be
    /// positive, is a call to the interpreter's arithmetic.
    pub fn operate(&mut self, operator: Arithmetic, a: Int, b: Int) -> Int {
        match operator {
            Arithmetic::Add => self.ring(Ring::Add, a, b, Overflow::Fails),
            Arithmetic::Subtract => self.ring(Ring::Subtract, a, b, Overflow::Fails),
            Arithmetic::Multiply => self.ring(Ring::Multiply, a, b, Overflow::Fails),
            Arithmetic::Divide if b.low > 0 => self.divide(a, b),
            Arithmetic::Remainder if b.low > 0 && a.low >= 0 && a.high < b.low => a,
            Arithmetic::Remainder if b.low > 0 => {
                // The product may wrap, but the difference fits, and so comes out right.
                let quotient = self.divide(a, b);
                let whole = self.times(quotient, b);
                self.minus(a, whole).within(between(0, b.high - 1))
            }
            Arithmetic::Power if a.is(2) && b.low >= 0 && b.high < 63 => {
                self.shift_left(Int::ONE, b)
            }
            Arithmetic::Power if b.is(2) => self.ring(Ring::Multiply, a, a, Overflow::Fails),
            _ => {
                if let Some((a, b)) = a.constant().zip(b.constant())
                    && let Ok(result) = int_arithmetic(operator, a, b)
                {
                    return Int::known(result);
                }
                let run = move |_: &mut Runtime, [a, b]: Args| int_arithmetic(operator, a, b).ok();
                self.call([a, b], Bounds::ANY, run)
            }
        }
    }

    /// Rounds down. `b` is positive, so the machine's division can't trap.
    fn divide(&mut self, a: Int, b: Int) -> Int {
        debug_assert!(b.low > 0);
        let result = spanning(corners(a, b, i128::div_euclid)).unwrap_or(Bounds::ANY);
        if result.low == result.high {
            return Int::known(result.low);
        }
        let (x, y) = self.regs(a, b);
        let reg = match b.constant() {
            Some(divisor) if divisor.count_ones() == 1 => {
                let places = self.reg(Int::known(divisor.trailing_zeros().into()));
                self.b.ins().sshr(x, places)
            }
            _ if a.low >= 0 => self.b.ins().udiv(x, y),
            _ => {
                // For a negative x, the floor of x / y is !(!x / y).
                let top = self.reg(Int::known(63));
                let sign = self.b.ins().sshr(x, top);
                let folded = self.b.ins().bxor(x, sign);
                let quotient = self.b.ins().udiv(folded, y);
                self.b.ins().bxor(quotient, sign)
            }
        };
        Int::new(reg, result)
    }

    pub fn compare(&mut self, condition: IntCC, a: Int, b: Int) -> Int {
        self.rely_on(a);
        self.rely_on(b);
        if let Some(truth) = settled(condition, a, b) {
            return Int::of_bool(truth);
        }
        let (x, y) = self.regs(a, b);
        let flag = self.b.ins().icmp(condition, x, y);
        self.truth(flag)
    }

    pub fn equals(&mut self, a: Int, b: Int) -> Int {
        self.compare(IntCC::Equal, a, b)
    }

    pub fn less(&mut self, a: Int, b: Int) -> Int {
        self.compare(IntCC::SignedLessThan, a, b)
    }

    pub fn at_most(&mut self, a: Int, b: Int) -> Int {
        self.compare(IntCC::SignedLessThanOrEqual, a, b)
    }

    pub fn is_nonzero(&mut self, a: Int) -> Int {
        self.compare(IntCC::NotEqual, a, Int::ZERO)
    }

    /// One comparison at most.
    pub fn is_within(&mut self, a: Int, Bounds { low, high }: Bounds) -> Int {
        self.rely_on(a);
        if low > high || a.high < low || a.low > high {
            Int::FALSE
        } else if a.low >= low {
            self.at_most(a, Int::known(high))
        } else if a.high <= high {
            self.compare(IntCC::SignedGreaterThanOrEqual, a, Int::known(low))
        } else {
            // Below `low`, the distance wraps to more than any span.
            let distance = self.minus(a, Int::known(low));
            let span = Int::known(high.wrapping_sub(low));
            self.compare(IntCC::UnsignedLessThanOrEqual, distance, span)
        }
    }

    /// Takes an int for a place, which is there if it lies within the bounds.
    pub fn look_within(&mut self, place: Int, bounds: Bounds) -> Lookup {
        Lookup {
            is_there: self.is_within(place, bounds),
            place,
        }
    }

    /// Fails unless the int lies within the bounds.
    pub fn checked(&mut self, a: Int, bounds: Bounds) -> Int {
        let fits = self.is_within(a, bounds);
        self.fail_unless(fits);
        a.within(bounds)
    }

    pub fn not(&mut self, truth: Int) -> Int {
        match truth.flag {
            Some(flag) if truth.constant().is_none() => {
                let zero = self.b.ins().iconst(I8, 0);
                let flag = self.b.ins().icmp(IntCC::Equal, flag, zero);
                self.truth(flag)
            }
            _ => self.xor(truth, Int::ONE),
        }
    }

    pub fn select(&mut self, truth: Int, yes: Int, no: Int) -> Int {
        match truth.constant() {
            Some(0) => no,
            Some(_) => yes,
            None if yes == no => yes,
            None => {
                let flag = self.flag(truth);
                let (x, y) = self.regs(yes, no);
                Int::new(
                    self.b.ins().select(flag, x, y),
                    hull(yes.bounds(), no.bounds()),
                )
            }
        }
    }

    pub fn least(&mut self, a: Int, b: Int) -> Int {
        let a_first = self.at_most(a, b);
        self.select(a_first, a, b)
            .within(between(i64::MIN, a.high.min(b.high)))
    }

    pub fn greatest(&mut self, a: Int, b: Int) -> Int {
        let a_first = self.compare(IntCC::SignedGreaterThanOrEqual, a, b);
        self.select(a_first, a, b)
            .within(between(a.low.max(b.low), i64::MAX))
    }

    pub fn and(&mut self, a: Int, b: Int) -> Int {
        match (a.constant(), b.constant()) {
            (Some(x), Some(y)) => Int::known(x & y),
            (Some(0), _) | (_, Some(0)) => Int::ZERO,
            _ if keeps_all(b, a) => a,
            _ if keeps_all(a, b) => b,
            _ => {
                // The result is no more than any operand that isn't negative.
                let bounds = match (a.low >= 0, b.low >= 0) {
                    (true, true) => between(0, a.high.min(b.high)),
                    (true, false) => between(0, a.high),
                    (false, true) => between(0, b.high),
                    (false, false) => Bounds::ANY,
                };
                let (x, y) = self.regs(a, b);
                Int::new(self.b.ins().band(x, y), bounds)
            }
        }
    }

    pub fn or(&mut self, a: Int, b: Int) -> Int {
        match (a.constant(), b.constant()) {
            (Some(x), Some(y)) => Int::known(x | y),
            (Some(0), _) => b,
            (_, Some(0)) => a,
            (Some(1), _) | (_, Some(1)) if covering(a, b) == TRUTH => Int::ONE,
            _ => {
                let (x, y) = self.regs(a, b);
                Int::new(self.b.ins().bor(x, y), covering(a, b))
            }
        }
    }

    pub fn xor(&mut self, a: Int, b: Int) -> Int {
        match (a.constant(), b.constant()) {
            (Some(x), Some(y)) => Int::known(x ^ y),
            (Some(0), _) => b,
            (_, Some(0)) => a,
            _ => {
                let (x, y) = self.regs(a, b);
                Int::new(self.b.ins().bxor(x, y), covering(a, b))
            }
        }
    }

    /// Only the low six bits of `places` count, here and in `shift_right`.
    pub fn shift_left(&mut self, a: Int, places: Int) -> Int {
        match (a.constant(), places.constant().map(|places| places & 63)) {
            (Some(x), Some(places)) => Int::known(x << places),
            (Some(0), _) | (_, Some(0)) => a,
            _ => {
                let bounds = if is_plain_shift(places) {
                    spanning(corners(a, places, |x, y| x << y))
                } else {
                    None
                };
                let (x, y) = self.regs(a, places);
                Int::new(self.b.ins().ishl(x, y), bounds.unwrap_or(Bounds::ANY))
            }
        }
    }

    /// Shifts zeros in.
    pub fn shift_right(&mut self, a: Int, places: Int) -> Int {
        match (a.constant(), places.constant().map(|places| places & 63)) {
            (Some(x), Some(places)) => Int::known((x as u64 >> places) as i64),
            (Some(0), _) | (_, Some(0)) => a,
            _ => {
                let fewest = if is_plain_shift(places) {
                    places.low
                } else {
                    0
                };
                let greatest = if a.low >= 0 { a.high as u64 } else { u64::MAX };
                let bounds = match i64::try_from(greatest >> fewest) {
                    Ok(high) => between(0, high),
                    Err(_) => Bounds::ANY,
                };
                let (x, y) = self.regs(a, places);
                Int::new(self.b.ins().ushr(x, y), bounds)
            }
        }
    }

    pub fn count_ones(&mut self, a: Int) -> Int {
        let reg = self.reg(a);
        match a.constant() {
            Some(n) => Int::known(n.count_ones().into()),
            None => Int::new(self.b.ins().popcnt(reg), up_to(64)),
        }
    }

    /// The place of the lowest bit that is set, in an int that isn't zero.
    pub fn lowest_one(&mut self, a: Int) -> Int {
        let reg = self.reg(a);
        Int::new(self.b.ins().ctz(reg), between(0, 63))
    }
}
