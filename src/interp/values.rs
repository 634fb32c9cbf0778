//! The operators on the values of games.

use crate::base::{Arithmetic, Budget, Comparison, Result, broken, text};
use crate::program::Value;
use crate::program::builtins::Fold;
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

/// The sum, the least or the greatest. `None` for the least or the greatest of no values.
pub fn fold(fold: Fold, list: &Value, budget: &Budget) -> Result<Option<Value>> {
    if list.holds_none() {
        return Ok(Some(Value::None));
    }
    let values = || {
        list.items().iter().map(|item| match item {
            Value::Canonical(value) => &**value,
            _ => broken("a list of values holds something else"),
        })
    };
    let order = match fold {
        Fold::Min => Comparison::LessOrEqual,
        Fold::Max => Comparison::GreaterOrEqual,
        _ => {
            let sum = values().try_fold(Canonical::from(Dyadic::default()), |sum, value| {
                sum.plus(value, budget)
            });
            return Ok(Some(sum?.into()));
        }
    };
    let Some(mut best) = values().next() else {
        return Ok(None);
    };
    for value in values() {
        if compare(order, [value, best], budget)? {
            best = value;
        }
    }
    for value in values() {
        if !compare(order, [best, value], budget)? {
            const SHOWN: usize = 60;
            let [a, b] = [best, value].map(|it| it.abridged(SHOWN));
            return Err(text!(
                "these values have no least or greatest, since {a} and {b} are confused",
                a,
                b
            )
            .into());
        }
    }
    Ok(Some(best.clone().into()))
}
