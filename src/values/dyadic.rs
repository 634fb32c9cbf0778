//! Fractions whose denominator is a power of two. They are the numbers among short games.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Neg, Sub};

use dashu_int::IBig;
use dashu_int::ops::BitTest;

/// `numerator / 2^halvings`, in lowest terms.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dyadic {
    numerator: IBig,
    halvings: usize,
}

impl Dyadic {
    /// The binary places that [`rough`](Self::rough) keeps.
    pub const ROUGH_PLACES: usize = 24;

    pub fn new(numerator: impl Into<IBig>, halvings: usize) -> Self {
        let numerator = numerator.into();
        let common = numerator.trailing_zeros().unwrap_or(halvings).min(halvings);
        Self {
            numerator: numerator >> common,
            halvings: halvings - common,
        }
    }

    pub fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    /// The denominator is 2 to this power.
    pub fn halvings(&self) -> usize {
        self.halvings
    }

    /// Its binary places before the point or after it, whichever are more.
    pub fn places(&self) -> usize {
        self.halvings
            .max(self.numerator.bit_len().saturating_sub(self.halvings))
    }

    pub fn half(&self) -> Self {
        Self::new(self.numerator.clone(), self.halvings + 1)
    }

    /// This times `2^places`, rounded down.
    fn scaled(&self, places: usize) -> IBig {
        match places.checked_sub(self.halvings) {
            Some(more) => &self.numerator << more,
            None => &self.numerator >> (self.halvings - places),
        }
    }

    /// In fixed point, rounded down and saturated. It never puts two numbers in the wrong order.
    pub fn rough(&self) -> i64 {
        let extreme = if self.numerator < IBig::ZERO {
            i64::MIN
        } else {
            i64::MAX
        };
        self.scaled(Self::ROUGH_PLACES)
            .try_into()
            .unwrap_or(extreme)
    }

    /// For drawing.
    pub fn to_float(&self) -> f64 {
        const PLACES: usize = 60;
        self.scaled(PLACES).to_f64().value() / (1u64 << PLACES) as f64
    }

    /// The options of its canonical form, for Left and for Right.
    pub fn options(&self) -> [Option<Self>; 2] {
        [-1, 1].map(|step: i8| {
            let leads_to_zero = self.numerator.signum() == IBig::from(-step);
            (self.halvings > 0 || leads_to_zero)
                .then(|| Self::new(&self.numerator + step, self.halvings))
        })
    }

    /// The number that is born first among those strictly between two. `None` is no bound.
    pub fn simplest_between(low: Option<&Self>, high: Option<&Self>) -> Self {
        let zero = Self::default();
        if high.is_some_and(|high| *high <= zero) {
            let [low, high] = [low, high].map(|bound| bound.map(Neg::neg));
            return -&Self::simplest_between(high.as_ref(), low.as_ref());
        }
        let Some(low) = low.filter(|low| **low >= zero) else {
            return zero;
        };
        let next_with = |places: usize| Self::new(low.scaled(places) + 1, places);
        let Some(high) = high else {
            return next_with(0);
        };
        debug_assert!(low < high);
        // With more places the next number only comes closer, so the fewest are found by halving.
        let mut places = 0..low.halvings.max(high.halvings) + 1;
        while !places.is_empty() {
            let middle = places.start.midpoint(places.end);
            if next_with(middle) < *high {
                places.end = middle;
            } else {
                places.start = middle + 1;
            }
        }
        next_with(places.start)
    }
}

impl From<i64> for Dyadic {
    fn from(integer: i64) -> Self {
        Self::new(integer, 0)
    }
}

impl Add for &Dyadic {
    type Output = Dyadic;

    fn add(self, other: Self) -> Dyadic {
        let places = self.halvings.max(other.halvings);
        Dyadic::new(self.scaled(places) + other.scaled(places), places)
    }
}

impl Neg for &Dyadic {
    type Output = Dyadic;

    fn neg(self) -> Dyadic {
        Dyadic {
            numerator: -&self.numerator,
            halvings: self.halvings,
        }
    }
}

impl Sub for &Dyadic {
    type Output = Dyadic;

    fn sub(self, other: Self) -> Dyadic {
        self + &-other
    }
}

impl Ord for Dyadic {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.halvings == other.halvings {
            return self.numerator.cmp(&other.numerator);
        }
        let places = self.halvings.max(other.halvings);
        self.scaled(places).cmp(&other.scaled(places))
    }
}

impl PartialOrd for Dyadic {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Dyadic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.halvings {
            0 => write!(f, "{}", self.numerator),
            halvings => write!(f, "{}/{}", self.numerator, IBig::ONE << halvings),
        }
    }
}
