//! Where a sequence of values repeats.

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
