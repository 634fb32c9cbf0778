//! The arithmetic operators, on ints, cells, lists and values.

use std::sync::Arc;

use super::values;
use crate::base::{Arithmetic, Result, broken, text};
use crate::program::builtins::{division_by_zero, overflow};
use crate::program::{Cell, LIST_LIMIT, Meter, Value};

/// A quotient is rounded down, so a remainder has the sign of the divisor.
#[inline]
pub fn int_arithmetic(operator: Arithmetic, a: i64, b: i64) -> Result<i64> {
    // Rust rounds towards zero, which is up for a negative quotient.
    let was_rounded_up = |remainder: i64| remainder != 0 && (remainder < 0) != (b < 0);
    let result = match operator {
        Arithmetic::Add => a.checked_add(b),
        Arithmetic::Subtract => a.checked_sub(b),
        Arithmetic::Multiply => a.checked_mul(b),
        Arithmetic::Divide | Arithmetic::Remainder if b == 0 => return Err(division_by_zero()),
        Arithmetic::Divide => a
            .checked_div(b)
            .map(|quotient| quotient - i64::from(was_rounded_up(a % b))),
        Arithmetic::Remainder => match a.wrapping_rem(b) {
            remainder if was_rounded_up(remainder) => Some(remainder + b),
            remainder => Some(remainder),
        },
        Arithmetic::Power if b < 0 => return Err(text!("the exponent {b} is negative", b).into()),
        Arithmetic::Power => {
            // Only 0, 1 and -1 have powers past the 64th, and those go by parity.
            let exponent = if b > 64 { 64 + b % 2 } else { b };
            a.checked_pow(exponent as u32)
        }
    };
    result.ok_or_else(overflow)
}

/// With a query's `none` on either side, the result is `none`.
pub fn arithmetic(
    operator: Arithmetic,
    left: Value,
    right: Value,
    meter: &mut Meter,
) -> Result<Value> {
    let cells = |a: Cell, b: Cell| {
        let col = int_arithmetic(operator, a.col, b.col)?;
        let row = int_arithmetic(operator, a.row, b.row)?;
        Ok(Value::Cell(Cell::new(col, row)))
    };
    match (left, right) {
        (Value::Int(a), Value::Int(b)) => int_arithmetic(operator, a, b).map(Value::Int),
        (Value::Cell(a), Value::Cell(b)) => cells(a, b),
        (Value::Cell(cell), Value::Int(n)) | (Value::Int(n), Value::Cell(cell)) => {
            debug_assert_eq!(operator, Arithmetic::Multiply);
            cells(cell, Cell::new(n, n))
        }
        (Value::List(mut front), Value::List(back)) => {
            debug_assert_eq!(operator, Arithmetic::Add);
            let joined = front.len() + back.len();
            // A list that nothing else holds grows in place, and only its new items are paid for.
            let is_shared = Arc::get_mut(&mut front).is_none();
            if is_shared || joined > LIST_LIMIT {
                meter.make_list(joined as u128)?;
            }
            meter.spend(Value::List(back.clone()).weight())?;
            Arc::make_mut(&mut front).extend_from_slice(&back);
            Ok(Value::List(front))
        }
        (Value::Canonical(a), Value::Canonical(b)) => {
            values::combine(operator, [&a, &b], meter.budget).map(Value::from)
        }
        (Value::None, _) | (_, Value::None) => Ok(Value::None),
        _ => broken("the operands of an operator don't suit it"),
    }
}
