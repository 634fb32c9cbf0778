//! Shows that the values of a heap repeat for ever, from enough of the first.

use super::octal::Octal;

/// How the value of a heap follows from those of smaller ones.
#[derive(Clone, Debug, PartialEq)]
pub enum Recurrence {
    /// A heap of `from` or more may lose just certain amounts, none above `largest`. Nor is `from`
    /// below that, and no play is drawn. This holds of outcomes and of Grundy numbers.
    Subtraction { largest: i64, from: i64 },
    /// This holds of Grundy numbers only.
    Octal(Octal),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Period {
    pub length: i64,
    /// The first heap from which it holds, of those that were given.
    pub from: i64,
    /// The last heap whose value the theorem needs.
    pub checked_to: i64,
}

impl Period {
    /// The least heap that has the same value by the period.
    pub fn reduce(self, heap: i64) -> i64 {
        if heap < self.from {
            heap
        } else {
            self.from + (heap - self.from) % self.length
        }
    }
}

impl Recurrence {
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
        }
    }
}

/// For each shift from 1, how many values at the end equal those that lie that far before them.
///
/// This is the Z-algorithm, run from the end. Counting backwards, the values in `window` are known
/// to equal the last ones, and no match found so far reaches further. So a shift inside it starts
/// from what an earlier shift found, and the whole takes linear time.
pub fn matching_tails<T: PartialEq>(values: &[T]) -> Vec<usize> {
    let count = values.len();
    let back = |distance: usize| &values[count - 1 - distance];
    let mut matched = vec![0; count];
    let mut window = 0..0;
    for shift in 1..count {
        debug_assert!(window.start < shift && window.end <= count);
        let mut run = 0;
        if window.contains(&shift) {
            run = matched[shift - window.start].min(window.end - shift);
        }
        while shift + run < count && back(run) == back(shift + run) {
            run += 1;
        }
        matched[shift] = run;
        if shift + run > window.end {
            window = shift..shift + run;
        }
    }
    matched
}
