//! Shows that the values of a heap repeat for ever, from enough of the first.

use super::heap_table::{Code, HeapTable};
use super::octal::Octal;
use super::period::{Period, matching_tails};
use crate::base::{Budget, Result};

/// How the value of a heap follows from those of smaller ones.
#[derive(Clone, Debug, PartialEq)]
pub enum Recurrence {
    /// A heap of `from` or more may lose just certain amounts, none above `largest`. Nor is `from`
    /// below that, and no play is drawn. This holds of outcomes and of Grundy numbers.
    Subtraction { largest: i64, from: i64 },
    /// This holds of Grundy numbers only.
    Octal(Octal),
    /// The outcomes of an octal game, whose Grundy numbers have been proved to have this period.
    Outcomes(Octal, Period),
}

impl Recurrence {
    /// What it says of outcomes alone, if anything.
    pub fn for_outcomes(self, budget: &Budget) -> Result<Option<Self>> {
        /// Valuing so many heaps takes a moment.
        const HEAPS: usize = 2048;

        let Recurrence::Octal(octal) = &self else {
            return Ok(Some(self));
        };
        let mut table = HeapTable::new(Code {
            octal: octal.clone(),
            is_unequal: false,
        });
        let numbers = table.first(HEAPS, budget)?;
        Ok(self
            .period(numbers, 0)
            .map(|period| Recurrence::Outcomes(octal.clone(), period)))
    }

    /// The shortest period that the values prove. They are of the heaps from `first` up.
    pub fn period<T: PartialEq>(&self, values: &[T], first: i64) -> Option<Period> {
        let count = values.len() as i64;
        let last = first
            .checked_add(count - 1)
            .filter(|&last| first >= 0 && last < i64::MAX / 8)?;
        let matched = matching_tails(values);
        let mut periods = (1..count).map(|length| {
            let from = last + 1 - length - matched[length as usize] as i64;
            Period {
                length,
                from,
                checked_to: self.bound(length, from),
            }
        });
        periods.find(|period| period.checked_to <= last)
    }

    /// A period that holds from `from` up to the heap that this gives holds for ever.
    fn bound(&self, length: i64, from: i64) -> i64 {
        match self {
            // A whole window of the values that a move can reach has come again.
            Recurrence::Subtraction {
                largest,
                from: regular,
            } => (from + largest).max(*regular).saturating_add(length - 1),
            // Guy and Smith: G(n + p) = G(n) for n0 <= n < 2 n0 + p + k, where n0 >= 1.
            Recurrence::Octal(code) => 2 * from.max(1) + 2 * length + code.most_taken() - 1,
            // Any repetition that lasts through one period of the numbers goes on.
            Recurrence::Outcomes(_, numbers) => {
                (from.max(numbers.from) + numbers.length + length - 1).max(numbers.checked_to)
            }
        }
    }
}
