//! Arithmetic on ints whose ranges are known. A check that can't fail is never written.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value as Reg};

use super::Lowering;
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

pub const TRUTH: Bounds = Bounds { low: 0, high: 1 };

impl Int {
    pub fn known(n: i64) -> Self {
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
        Bounds {
            low: self.low,
            high: self.high,
        }
    }

    /// The same int, where it is known to lie within the bounds. If it can't, the code never runs.
    pub fn within(self, bounds: Bounds) -> Self {
        let (low, high) = (self.low.max(bounds.low), self.high.min(bounds.high));
        if low <= high {
            Self { low, high, ..self }
        } else {
            Self::known(bounds.low)
        }
    }
}

pub fn hull(a: Bounds, b: Bounds) -> Bounds {
    Bounds {
        low: a.low.min(b.low),
        high: a.high.max(b.high),
    }
}

/// The bounds of some results, unless one of them overflows.
fn spanning(results: [i128; 4]) -> Option<Bounds> {
    Some(Bounds {
        low: (*results.iter().min()?).try_into().ok()?,
        high: (*results.iter().max()?).try_into().ok()?,
    })
}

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
    let ones = (u64::MAX >> 1)
        .checked_shr((a.high | b.high).leading_zeros().saturating_sub(1))
        .unwrap_or(0);
    if a.low >= 0 && b.low >= 0 {
        Bounds {
            low: 0,
            high: ones as i64,
        }
    } else {
        Bounds::ANY
    }
}

impl Lowering<'_> {
    pub fn reg(&mut self, int: Int) -> Reg {
        int.reg
            .filter(|_| int.low != int.high)
            .unwrap_or_else(|| self.b.ins().iconst(I64, int.low))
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
        truth
            .flag
            .filter(|_| truth.low != truth.high)
            .unwrap_or_else(|| self.reg(truth))
    }

    fn truth(&mut self, flag: Reg) -> Int {
        Int {
            flag: Some(flag),
            ..Int::new(self.b.ins().uextend(I64, flag), TRUTH)
        }
    }

    /// Adds, subtracts or multiplies. Without `checked`, an overflow wraps.
    fn ring(&mut self, operator: Arithmetic, a: Int, b: Int, checked: bool) -> Int {
        let results = match operator {
            Arithmetic::Add => corners(a, b, |x, y| x + y),
            Arithmetic::Subtract => corners(a, b, |x, y| x - y),
            _ => corners(a, b, |x, y| x * y),
        };
        let (unit, exact) = (
            i64::from(operator == Arithmetic::Multiply),
            spanning(results),
        );
        match exact {
            Some(Bounds { low, high }) if low == high => return Int::known(low),
            _ if b.is(unit) => return a,
            _ if a.is(unit) && operator != Arithmetic::Subtract => return b,
            _ => {}
        }
        let (x, y) = self.regs(a, b);
        if exact.is_some() || !checked {
            let reg = match operator {
                Arithmetic::Add => self.b.ins().iadd(x, y),
                Arithmetic::Subtract => self.b.ins().isub(x, y),
                _ => self.b.ins().imul(x, y),
            };
            return Int::new(reg, exact.unwrap_or(Bounds::ANY));
        }
        let (reg, overflowed) = match operator {
            Arithmetic::Add => self.b.ins().sadd_overflow(x, y),
            Arithmetic::Subtract => self.b.ins().ssub_overflow(x, y),
            _ => self.b.ins().smul_overflow(x, y),
        };
        let overflowed = self.truth(overflowed);
        self.fail_if(overflowed);
        Int::new(
            reg,
            spanning(results.map(|result| result.clamp(i64::MIN.into(), i64::MAX.into())))
                .unwrap_or(Bounds::ANY),
        )
    }

    pub fn plus(&mut self, a: Int, b: Int) -> Int {
        self.ring(Arithmetic::Add, a, b, false)
    }

    pub fn minus(&mut self, a: Int, b: Int) -> Int {
        self.ring(Arithmetic::Subtract, a, b, false)
    }

    pub fn times(&mut self, a: Int, b: Int) -> Int {
        self.ring(Arithmetic::Multiply, a, b, false)
    }

    /// An operator of the language, with its errors.
    pub fn operate(&mut self, operator: Arithmetic, a: Int, b: Int) -> Int {
        let floor = |x: i128, y: i128| x.div_euclid(y);
        match operator {
            Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply => {
                self.ring(operator, a, b, true)
            }
            Arithmetic::Divide if b.low > 0 => {
                self.divide(a, b, spanning(corners(a, b, floor)).unwrap_or(Bounds::ANY))
            }
            Arithmetic::Remainder if b.low > 0 && a.low >= 0 && a.high < b.low => a,
            Arithmetic::Remainder if b.low > 0 => {
                let quotient = self.operate(Arithmetic::Divide, a, b);
                let whole = self.times(quotient, b);
                self.minus(a, whole).within(Bounds {
                    low: 0,
                    high: b.high - 1,
                })
            }
            Arithmetic::Power if a.is(2) && b.low >= 0 && b.high < 63 => {
                self.shift_left(Int::known(1), b)
            }
            Arithmetic::Power if b.is(2) => self.ring(Arithmetic::Multiply, a, a, true),
            _ => {
                let run = move |_: &mut super::boxed::Runtime, [a, b]: [i64; 2]| {
                    int_arithmetic(operator, a, b).ok()
                };
                match a
                    .constant()
                    .zip(b.constant())
                    .and_then(|(a, b)| int_arithmetic(operator, a, b).ok())
                {
                    Some(result) => Int::known(result),
                    None => self.call([a, b], Bounds::ANY, run),
                }
            }
        }
    }

    /// Rounds down; `b` is positive.
    fn divide(&mut self, a: Int, b: Int, result: Bounds) -> Int {
        if result.low == result.high {
            return Int::known(result.low);
        }
        let (x, y) = self.regs(a, b);
        let reg = match b.constant().filter(|divisor| divisor.count_ones() == 1) {
            Some(divisor) => {
                let places = self.reg(Int::known(divisor.trailing_zeros().into()));
                self.b.ins().sshr(x, places)
            }
            None if a.low >= 0 => self.b.ins().udiv(x, y),
            None => {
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
        let (always, never) = match condition {
            IntCC::SignedLessThan => (a.high < b.low, a.low >= b.high),
            IntCC::SignedLessThanOrEqual => (a.high <= b.low, a.low > b.high),
            IntCC::SignedGreaterThan => (a.low > b.high, a.high <= b.low),
            IntCC::SignedGreaterThanOrEqual => (a.low >= b.high, a.high < b.low),
            IntCC::Equal => (a == b, a.high < b.low || a.low > b.high),
            IntCC::NotEqual => (a.high < b.low || a.low > b.high, a == b),
            _ => (false, false),
        };
        let both_known = a
            .constant()
            .zip(b.constant())
            .filter(|_| matches!(condition, IntCC::Equal | IntCC::NotEqual));
        if always || never || both_known.is_some() {
            return Int::known(
                both_known
                    .map_or(always, |(a, b)| (a == b) == (condition == IntCC::Equal))
                    .into(),
            );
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

    pub fn is_nonzero(&mut self, a: Int) -> Int {
        self.compare(IntCC::NotEqual, a, Int::known(0))
    }

    pub fn is_within(&mut self, a: Int, Bounds { low, high }: Bounds) -> Int {
        self.rely_on(a);
        match (a.low >= low, a.high <= high) {
            _ if low > high || a.high < low || a.low > high => Int::known(0),
            (true, _) => self.compare(IntCC::SignedLessThanOrEqual, a, Int::known(high)),
            (_, true) => self.compare(IntCC::SignedGreaterThanOrEqual, a, Int::known(low)),
            _ => {
                let distance = self.minus(a, Int::known(low));
                self.compare(
                    IntCC::UnsignedLessThanOrEqual,
                    distance,
                    Int::known(high.wrapping_sub(low)),
                )
            }
        }
    }

    /// Fails unless the int lies within the bounds.
    pub fn checked(&mut self, a: Int, bounds: Bounds) -> Int {
        let fits = self.is_within(a, bounds);
        self.require(fits);
        a.within(bounds)
    }

    pub fn not(&mut self, truth: Int) -> Int {
        match truth.flag.filter(|_| truth.constant().is_none()) {
            Some(flag) => {
                let zero = self.b.ins().iconst(cranelift_codegen::ir::types::I8, 0);
                let flag = self.b.ins().icmp(IntCC::Equal, flag, zero);
                self.truth(flag)
            }
            None => self.xor(truth, Int::known(1)),
        }
    }

    pub fn select(&mut self, truth: Int, yes: Int, no: Int) -> Int {
        match truth.constant() {
            Some(0) => no,
            Some(_) => yes,
            None if yes == no => yes,
            None => {
                let (flag, (x, y)) = (self.flag(truth), self.regs(yes, no));
                Int::new(
                    self.b.ins().select(flag, x, y),
                    hull(yes.bounds(), no.bounds()),
                )
            }
        }
    }

    pub fn least(&mut self, a: Int, b: Int) -> Int {
        let a_first = self.compare(IntCC::SignedLessThanOrEqual, a, b);
        self.select(a_first, a, b).within(Bounds {
            low: i64::MIN,
            high: a.high.min(b.high),
        })
    }

    pub fn greatest(&mut self, a: Int, b: Int) -> Int {
        let a_first = self.compare(IntCC::SignedGreaterThanOrEqual, a, b);
        self.select(a_first, a, b).within(Bounds {
            low: a.low.max(b.low),
            high: i64::MAX,
        })
    }

    pub fn and(&mut self, a: Int, b: Int) -> Int {
        let keeps_all = |mask: Int, other: Int| {
            mask.is(-1)
                || mask.constant().is_some_and(|mask| {
                    mask > 0
                        && mask & mask.wrapping_add(1) == 0
                        && other.low >= 0
                        && other.high <= mask
                })
        };
        match (a.constant(), b.constant()) {
            (Some(x), Some(y)) => Int::known(x & y),
            (Some(0), _) | (_, Some(0)) => Int::known(0),
            _ if keeps_all(b, a) => a,
            _ if keeps_all(a, b) => b,
            _ => {
                let ((x, y), high) = (
                    self.regs(a, b),
                    [a, b]
                        .iter()
                        .filter(|int| int.low >= 0)
                        .map(|int| int.high)
                        .min(),
                );
                Int::new(
                    self.b.ins().band(x, y),
                    high.map_or(Bounds::ANY, |high| Bounds { low: 0, high }),
                )
            }
        }
    }

    pub fn or(&mut self, a: Int, b: Int) -> Int {
        match (a.constant(), b.constant()) {
            (Some(x), Some(y)) => Int::known(x | y),
            (Some(0), _) => b,
            (_, Some(0)) => a,
            (Some(1), _) | (_, Some(1)) if covering(a, b) == TRUTH => Int::known(1),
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
                let ((x, y), is_plain) =
                    (self.regs(a, places), places.low >= 0 && places.high < 64);
                let bounds = is_plain
                    .then(|| spanning(corners(a, places, |x, y| x << y)))
                    .flatten();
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
                let ((x, y), least) = (
                    self.regs(a, places),
                    if places.low >= 0 && places.high < 64 {
                        places.low
                    } else {
                        0
                    },
                );
                let high =
                    i64::try_from(if a.low >= 0 { a.high as u64 } else { u64::MAX } >> least);
                Int::new(
                    self.b.ins().ushr(x, y),
                    high.map_or(Bounds::ANY, |high| Bounds { low: 0, high }),
                )
            }
        }
    }

    pub fn count_ones(&mut self, a: Int) -> Int {
        let reg = self.reg(a);
        a.constant().map_or_else(
            || Int::new(self.b.ins().popcnt(reg), Bounds { low: 0, high: 64 }),
            |n| Int::known(n.count_ones().into()),
        )
    }

    /// Of an int that isn't zero.
    pub fn lowest_one(&mut self, a: Int) -> Int {
        let reg = self.reg(a);
        Int::new(self.b.ins().ctz(reg), Bounds { low: 0, high: 63 })
    }
}
