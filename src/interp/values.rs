//! The operators on the values of games.

use crate::base::{Arithmetic, Budget, Comparison, Result, broken};
use crate::program::Value;
use crate::values::{Canonical, Dyadic};

/// Reads the ints or the texts that lie at some depth of lists.
pub fn as_canonical(value: &Value, depth: usize, budget: &Budget) -> Result<Value> {
    Ok(match (value, depth) {
        (Value::None, _) => Value::None,
        (&Value::Int(n), _) => Canonical::from(Dyadic::from(n)).into(),
        (text, 0) if text.holds_none() => Value::None,
        (text, 0) => Canonical::read(&text.letters(), budget)?.into(),
        (list, _) => {
            let items = list.items().iter();
            let items = items.map(|item| as_canonical(item, depth - 1, budget));
            Value::list(items.collect::<Result<Vec<_>>>()?)
        }
    })
}

pub fn combine(
    operator: Arithmetic,
    [a, b]: [&Canonical; 2],
    budget: &Budget,
) -> Result<Canonical> {
    match operator {
        Arithmetic::Add => a.plus(b, budget),
        Arithmetic::Subtract => a.minus(b, budget),
        _ => broken("values of games were multiplied"),
    }
}

/// Of two that are confused, neither is less.
pub fn compare(operator: Comparison, [a, b]: [&Canonical; 2], budget: &Budget) -> Result<bool> {
    Ok(match operator {
        Comparison::Equal => a == b,
        Comparison::NotEqual => a != b,
        Comparison::Less => a != b && a.is_at_most(b, budget)?,
        Comparison::LessOrEqual => a.is_at_most(b, budget)?,
        Comparison::Greater => a != b && b.is_at_most(a, budget)?,
        Comparison::GreaterOrEqual => b.is_at_most(a, budget)?,
        Comparison::In | Comparison::NotIn => broken("`in` was taken for an order"),
    })
}
