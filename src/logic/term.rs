//! Sums of variables with constant weights.

use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub(super) u32);

/// A value for each of some variables. Any other is 0.
pub type Point = BTreeMap<Var, i128>;

/// No number in a term passes this, so an automaton can add them up without overflow.
const LARGEST: u128 = 1 << 100;

/// The parts are in the order of their variables, and no weight is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Term {
    pub(super) parts: Vec<(Var, i128)>,
    pub(super) offset: i128,
}

impl From<Var> for Term {
    fn from(var: Var) -> Self {
        Self {
            parts: vec![(var, 1)],
            offset: 0,
        }
    }
}

impl From<i64> for Term {
    fn from(n: i64) -> Self {
        Self::of(n.into())
    }
}

impl Term {
    pub fn of(offset: i128) -> Self {
        Self {
            parts: Vec::new(),
            offset,
        }
    }

    pub fn constant(&self) -> Option<i128> {
        self.parts.is_empty().then_some(self.offset)
    }

    pub fn as_var(&self) -> Option<Var> {
        match self.parts[..] {
            [(var, 1)] if self.offset == 0 => Some(var),
            _ => None,
        }
    }

    /// `self + weight * other`, unless a number gets too large.
    pub(super) fn plus(&self, weight: i128, other: &Term) -> Option<Term> {
        let add = |own: i128, more: i128| {
            let sum = own.checked_add(more.checked_mul(weight)?)?;
            (sum.unsigned_abs() <= LARGEST).then_some(sum)
        };
        let mut parts = self.parts.clone();
        for &(var, more) in &other.parts {
            match parts.binary_search_by_key(&var, |part| part.0) {
                Ok(at) => parts[at].1 = add(parts[at].1, more)?,
                Err(at) => parts.insert(at, (var, add(0, more)?)),
            }
        }
        parts.retain(|part| part.1 != 0);
        let offset = add(self.offset, other.offset)?;
        Some(Term { parts, offset })
    }
}

/// Where a term is expected to lie. It only guides case splits: nothing is concluded from it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Interval {
    pub low: Option<i128>,
    pub high: Option<i128>,
}

impl Interval {
    pub fn between(low: i128, high: i128) -> Self {
        Self {
            low: Some(low),
            high: Some(high),
        }
    }

    pub(super) fn plus(self, weight: i128, other: Self) -> Self {
        let add =
            |own: Option<i128>, more: Option<i128>| own?.checked_add(more?.checked_mul(weight)?);
        let (least, most) = if weight < 0 {
            (other.high, other.low)
        } else {
            (other.low, other.high)
        };
        Self {
            low: add(self.low, least),
            high: add(self.high, most),
        }
    }

    pub(super) fn hull(self, other: Self) -> Self {
        Self {
            low: self.low.zip(other.low).map(|(a, b)| a.min(b)),
            high: self.high.zip(other.high).map(|(a, b)| a.max(b)),
        }
    }

    /// Its values, if there are no more than `most`.
    pub fn values(self, most: usize) -> Option<std::ops::RangeInclusive<i128>> {
        let (low, high) = self.low.zip(self.high)?;
        (high.checked_sub(low)? < most as i128).then_some(low..=high)
    }
}
