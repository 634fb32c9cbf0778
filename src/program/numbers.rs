//! The built-ins that work on ints.

use super::{Meter, Value};
use crate::base::{Diagnostic, Error, Result, text};

pub fn overflow() -> Error {
    Diagnostic::new(text!("the result doesn't fit in an int, which has 64 bits"))
        .hint(text!(
            "does a number grow without end? Then an `end` or a `when` must stop it"
        ))
        .into()
}

pub fn division_by_zero() -> Error {
    text!("division by zero").into()
}

pub(super) fn int(result: Option<i64>) -> Result<Value> {
    result.map(Value::Int).ok_or_else(overflow)
}

pub(super) fn gcd(args: &[Value], _: &mut Meter) -> Result<Value> {
    let mut a = args[0].int().unsigned_abs();
    let mut b = args[1].int().unsigned_abs();
    while b != 0 {
        (a, b) = (b, a % b);
    }
    int(a.try_into().ok())
}

pub(super) fn isqrt(args: &[Value], _: &mut Meter) -> Result<Value> {
    let n = args[0].int();
    n.checked_isqrt()
        .map(Value::Int)
        .ok_or_else(|| text!("{n} is negative, and has no square root", n).into())
}

pub(super) fn ceil_div(args: &[Value], _: &mut Meter) -> Result<Value> {
    let a = args[0].int();
    let b = args[1].int();
    if b == 0 {
        return Err(division_by_zero());
    }
    // Rust rounds towards zero, which is down for a positive quotient.
    let quotient = a.checked_div(b).ok_or_else(overflow)?;
    let was_rounded_down = a % b != 0 && (a < 0) == (b < 0);
    Ok(Value::Int(quotient + i64::from(was_rounded_down)))
}

pub(super) fn primality(args: &[Value], meter: &mut Meter) -> Result<Value> {
    /// Only a prime goes through every base, and only above this does that take long.
    const LARGE: i64 = 1 << 32;
    const STEPS_FOR_A_LARGE_PRIME: u64 = 500;
    let n = args[0].int();
    let is_prime = is_prime(n);
    let steps = if is_prime && n > LARGE {
        STEPS_FOR_A_LARGE_PRIME
    } else {
        0
    };
    meter.spend(steps)?;
    Ok(is_prime.into())
}

/// Miller and Rabin's test. The first twelve primes as bases decide every 64-bit number.
fn is_prime(n: i64) -> bool {
    const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    const NEXT_PRIME: u64 = 41;
    let Ok(n @ 2..) = u64::try_from(n) else {
        return false;
    };
    if let Some(factor) = BASES.into_iter().find(|&base| n.is_multiple_of(base)) {
        return n == factor;
    }
    if n < NEXT_PRIME * NEXT_PRIME {
        return true;
    }
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(n)) as u64;
    let twos = (n - 1).trailing_zeros();
    let odd = (n - 1) >> twos;
    let passes = |base| {
        // `base` to the power `odd`, by squaring.
        let mut power = 1;
        for bit in (0..=odd.ilog2()).rev() {
            power = times(power, power);
            if odd >> bit & 1 == 1 {
                power = times(power, base);
            }
        }
        let squares = std::iter::successors(Some(power), |&x| Some(times(x, x)));
        power == 1 || squares.take(twos as usize).any(|x| x == n - 1)
    };
    BASES.into_iter().all(passes)
}

/// In base ten, unless another is given.
pub(super) fn digits(args: &[Value], _: &mut Meter) -> Result<Value> {
    let base = args.get(1).map_or(10, Value::int);
    let Ok(base @ 2..) = u64::try_from(base) else {
        return Err(text!("a base is at least 2, and this is {base}", base).into());
    };
    let rests = std::iter::successors(Some(args[0].int().unsigned_abs()), |&rest| {
        (rest >= base).then_some(rest / base)
    });
    let mut digits: Vec<Value> = rests.map(|rest| Value::Int((rest % base) as i64)).collect();
    digits.reverse();
    Ok(Value::list(digits))
}

pub(super) fn divisors(args: &[Value], meter: &mut Meter) -> Result<Value> {
    let n = args[0].int();
    if n < 1 {
        return Err(text!(
            "only a number above 0 has a list of divisors, and this is {n}",
            n
        )
        .into());
    }
    let mut all = Vec::new();
    for small in 1..=n.isqrt() {
        meter.spend(1)?;
        if n % small == 0 {
            all.extend([small, n / small]);
        }
    }
    all.sort_unstable();
    all.dedup();
    Ok(Value::list(all.into_iter().map(Value::Int)))
}

/// A negative number is in two's complement, and so has ones for ever.
pub(super) fn bit(args: &[Value], _: &mut Meter) -> Result<Value> {
    let place = args[1].int();
    if place < 0 {
        return Err(text!("there is no bit {place}: the lowest is bit 0", place).into());
    }
    Ok((args[0].int() >> place.min(63) & 1 == 1).into())
}

pub(super) fn popcount(args: &[Value], _: &mut Meter) -> Result<Value> {
    match args[0].int() {
        n @ ..0 => Err(text!("{n} is negative, and has endlessly many ones", n).into()),
        n => Ok(Value::Int(n.count_ones().into())),
    }
}

pub(super) fn is_power_of_two(args: &[Value], _: &mut Meter) -> Result<Value> {
    Ok(u64::try_from(args[0].int())
        .is_ok_and(u64::is_power_of_two)
        .into())
}

#[cfg(test)]
mod tests {
    use super::is_prime;

    #[test]
    fn primes_agree_with_trial_division_and_known_large_cases() {
        for n in -3..20_000i64 {
            assert_eq!(
                is_prime(n),
                n > 1 && (2..=n.isqrt()).all(|d| n % d != 0),
                "{n}"
            );
        }
        // A Mersenne prime, and a strong pseudoprime to the first nine prime bases.
        assert!(is_prime((1 << 61) - 1));
        assert!(!is_prime(149_491 * 747_451 * 34_233_211));
    }
}
