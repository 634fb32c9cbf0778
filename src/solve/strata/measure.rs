//! Guesses a measure that every move raises, from random plays.
//!
//! Nothing rests on the guess: the search tests it on every move, and drops out if it fails.

use std::collections::BTreeSet;

use crate::base::Result;
use crate::solve::keys::{Key, Keys};
use crate::solve::search::{Search, Work, work_of};

/// A longer position would make the tables crowd the cache.
const MOST_BITS: usize = 512;
/// No sum of the weights comes near an overflow.
const GREATEST_RANGE: i64 = 1 << 56;
const LONGEST_PLAY: usize = 400;
/// A few milliseconds' worth.
const SAMPLE_WORK: u64 = 1 << 17;

/// A sum over the bits of a position.
pub struct Measure {
    /// What each value of each byte adds.
    tables: Vec<[i64; 256]>,
}

/// Some plays, and what their moves do to the game's tallies.
pub struct Sample {
    pub positions: Keys,
    tallies: Vec<Vec<i64>>,
    /// For each kind of move, what it adds to each tally.
    changes: BTreeSet<Vec<i64>>,
}

pub struct Guess {
    pub measure: Measure,
    /// Whether all the moves raised it alike, so that a layer's children make up the next.
    pub is_even: bool,
}

impl Measure {
    fn new(weights: &[i64]) -> Self {
        let table = |weights: &[i64]| {
            let mut table = [0; 256];
            for value in 1..256usize {
                let lowest = weights.get(value.trailing_zeros() as usize);
                table[value] = lowest.unwrap_or(&0) + table[value & (value - 1)];
            }
            table
        };
        let mut tables: Vec<_> = weights.chunks(8).map(table).collect();
        tables.resize(tables.len().next_multiple_of(8), [0; 256]);
        Self { tables }
    }

    #[inline(always)]
    pub fn of(&self, key: &[u64]) -> i64 {
        let mut sum = 0;
        for (word, tables) in key.iter().zip(self.tables.as_chunks::<8>().0) {
            for (byte, table) in word.to_le_bytes().into_iter().zip(tables) {
                sum += table[usize::from(byte)];
            }
        }
        sum
    }
}

impl Sample {
    /// The same for the same game and root. `None` if there is nothing to measure by.
    pub fn take(search: Search, root: &[u64]) -> Result<Option<Self>> {
        /// More would take long to try.
        const MOST_TALLIES: usize = 64;
        if search.machine.bits() > MOST_BITS {
            return Ok(None);
        }
        let mut sample = Self {
            positions: Keys::new(search.width()),
            tallies: search.machine.tallies(),
            changes: BTreeSet::new(),
        };
        sample.tallies.truncate(MOST_TALLIES);
        let tallies: Vec<Measure> = sample.tallies.iter().map(|it| Measure::new(it)).collect();
        let mut random = fastrand::Rng::with_seed(1);
        let mut children = search.children();
        let mut work = Work::new(SAMPLE_WORK);
        while !work.is_used_up() && !tallies.is_empty() {
            let mut position = Key::from_slice(root);
            for _ in 0..LONGEST_PLAY {
                let ending = match children.canonical_of(search.machine, &position) {
                    // The search in hand will meet the mistake, and knows the way to it.
                    Err(error) if error.is_invalid() => return Ok(None),
                    expanded => expanded?,
                };
                sample.positions.push(&position);
                work.add(work_of(&children));
                if ending.is_some() || work.is_used_up() {
                    break;
                }
                for child in children.positions() {
                    let change = |tally: &Measure| tally.of(child) - tally.of(&position);
                    sample.changes.insert(tallies.iter().map(change).collect());
                }
                position.copy_from_slice(children.position(random.usize(..children.len())));
            }
        }
        Ok((!sample.changes.is_empty()).then_some(sample))
    }

    /// Tallies that only rise or only fall make a first tier. Among the moves that change none of
    /// them, others may make a second, and so on. A tier outweighs all that the later ones can do.
    pub fn guess(&self) -> Option<Guess> {
        let mut left: Vec<&Vec<i64>> = self.changes.iter().collect();
        let mut factors = vec![0; self.tallies.len()];
        while !left.is_empty() {
            let moves = left.clone();
            let mut tier = vec![0; factors.len()];
            for (tally, sign) in tier.iter_mut().enumerate() {
                let rises = moves.iter().any(|change| change[tally] > 0);
                let falls = moves.iter().any(|change| change[tally] < 0);
                if rises != falls && left.iter().any(|change| change[tally] != 0) {
                    *sign = if rises { 1 } else { -1 };
                    left.retain(|change| change[tally] == 0);
                }
            }
            if left.len() == moves.len() {
                return None;
            }
            let range = self.range(&tier)?;
            for (factor, sign) in factors.iter_mut().zip(tier) {
                *factor = range.checked_mul(*factor)? + sign;
            }
        }
        self.range(&factors)?;
        let weighed = |values: &mut dyn Iterator<Item = i64>| -> i64 {
            values
                .zip(&factors)
                .map(|(value, factor)| value * factor)
                .sum()
        };
        let weights: Vec<i64> = (0..self.tallies[0].len())
            .map(|bit| weighed(&mut self.tallies.iter().map(|tally| tally[bit])))
            .collect();
        let rises: BTreeSet<i64> = self
            .changes
            .iter()
            .map(|it| weighed(&mut it.iter().copied()))
            .collect();
        Some(Guess {
            measure: Measure::new(&weights),
            is_even: rises.len() == 1,
        })
    }

    /// More than the tallies, each times its factor, can differ by between two positions.
    fn range(&self, factors: &[i64]) -> Option<i64> {
        let mut range: i64 = 1;
        for (tally, factor) in self.tallies.iter().zip(factors) {
            let own: i64 = tally.iter().map(|weight| weight.abs()).sum();
            range = range.checked_add(own.checked_mul(factor.abs())?)?;
        }
        (range <= GREATEST_RANGE).then_some(range)
    }
}
