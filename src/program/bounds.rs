//! Ranges of ints.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub low: i64,
    pub high: i64,
}

impl Bounds {
    pub const ANY: Bounds = Bounds {
        low: i64::MIN,
        high: i64::MAX,
    };

    pub fn contains(self, n: i64) -> bool {
        self.low <= n && n <= self.high
    }

    /// The bits that tell its values apart.
    pub fn bits(self) -> u32 {
        64 - self.high.abs_diff(self.low).leading_zeros()
    }
}
