//! Sets of the rows of a table.

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rows(Vec<u64>);

impl FromIterator<bool> for Rows {
    fn from_iter<I: IntoIterator<Item = bool>>(truths: I) -> Self {
        let mut words = Vec::new();
        for (row, truth) in truths.into_iter().enumerate() {
            if row % 64 == 0 {
                words.push(0);
            }
            words[row / 64] |= u64::from(truth) << (row % 64);
        }
        Self(words)
    }
}

impl Rows {
    fn zip(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(
            self.0
                .iter()
                .zip(&other.0)
                .map(|(&a, &b)| combine(a, b))
                .collect(),
        )
    }

    pub fn and(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a & b)
    }

    pub fn without(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }

    pub fn either(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a ^ b)
    }

    pub fn shared(&self, other: &Self) -> u32 {
        self.0
            .iter()
            .zip(&other.0)
            .map(|(a, b)| (a & b).count_ones())
            .sum()
    }

    pub fn len(&self) -> u32 {
        self.shared(self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(index, &word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests
                .take_while(|&rest| rest != 0)
                .map(move |rest| 64 * index + rest.trailing_zeros() as usize)
        })
    }
}
