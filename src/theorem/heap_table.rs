//! The Grundy numbers of the heaps of a game whose moves take some stones and may split the rest.
//!
//! Most such games have a sparse space: a mask under which the numbers of nearly all heaps have odd
//! parity. Two of those sum to a number of even parity, a rare one. So a move to a common number
//! leaves a heap with a rare one, and those are few; and a rare number that some move reaches is
//! mostly reached by many, and so is soon found.

use super::octal::{Octal, Ways};
use crate::base::{Budget, Result};

/// The moves of such a game.
#[derive(Clone, Debug, PartialEq)]
pub struct Code {
    pub octal: Octal,
    /// Whether the two heaps that are left must differ, as in Grundy's game.
    pub is_unequal: bool,
}

/// What a heap's number is taken with, to tell whether it is common.
#[derive(Clone, Copy)]
struct Space {
    mask: u32,
    /// Whether the parity of the heap's size counts too.
    counts_size: bool,
    /// The parity of a common heap.
    common: bool,
}

pub struct HeapTable {
    code: Code,
    /// For each heap from 0.
    numbers: Vec<u32>,
    all_bits: u32,
    space: Option<Space>,
    /// The heaps from 1 whose numbers are rare, in order.
    rare: Vec<usize>,
    is_reached: Vec<bool>,
}

impl Space {
    #[inline]
    fn parity(self, number: u32, size: usize) -> bool {
        ((number & self.mask).count_ones() % 2 == 1) != (self.counts_size && size % 2 == 1)
    }

    /// The one with the fewest rare heaps, if they are few enough to gain by.
    fn of(numbers: &[u32], all_bits: u32) -> Option<Self> {
        const MOST_NUMBERS: usize = 1 << 16;
        let half = (all_bits as usize + 1).next_power_of_two();
        if half > MOST_NUMBERS {
            return None;
        }
        // The Walsh–Hadamard transform gives, for each mask, the even heaps less the odd ones.
        let mut balance = vec![0i64; 2 * half];
        for (size, &number) in numbers.iter().enumerate() {
            balance[size % 2 * half + number as usize] += 1;
        }
        for bit in (0..=half.ilog2()).map(|power| 1 << power) {
            for low in (0..2 * half).filter(|low| low & bit == 0) {
                let [a, b] = [balance[low], balance[low | bit]];
                [balance[low], balance[low | bit]] = [a + b, a - b];
            }
        }
        // Where the size doesn't count, common heaps of even parity would sum to common ones.
        let lead = |mask: usize| {
            if mask < half {
                -balance[mask]
            } else {
                balance[mask].abs()
            }
        };
        let best = (1..2 * half).max_by_key(|&mask| lead(mask))?;
        (lead(best) > numbers.len() as i64 / 2).then(|| Self {
            mask: (best % half) as u32,
            counts_size: best >= half,
            common: balance[best] < 0,
        })
    }
}

impl HeapTable {
    pub fn new(code: Code) -> Self {
        Self {
            code,
            numbers: Vec::new(),
            all_bits: 0,
            space: None,
            rare: Vec::new(),
            is_reached: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    /// The numbers of the first heaps, from 0.
    pub fn first(&mut self, count: usize, budget: &Budget) -> Result<&[u32]> {
        const FIRST_SPACE: usize = 256;
        while self.numbers.len() < count {
            let heap = self.numbers.len();
            budget.check_after(heap as u64)?;
            budget.grow(&mut self.numbers, 1)?;
            if heap >= FIRST_SPACE && heap.is_power_of_two() {
                self.space = Space::of(&self.numbers, self.all_bits);
                self.rare = (1..heap).filter(|&size| self.is_rare(size)).collect();
            }
            let number = self.mex(heap);
            self.all_bits |= number;
            self.numbers.push(number);
            if self.is_rare(heap) {
                self.rare.push(heap);
            }
        }
        Ok(&self.numbers[..count])
    }

    fn is_rare(&self, heap: usize) -> bool {
        self.space
            .is_some_and(|space| space.parity(self.numbers[heap], heap) != space.common)
    }

    /// The least number that no move from a heap reaches.
    ///
    /// The moves that leave a rare heap are all looked at. Every other split of some stones reaches
    /// a number whose parity with their size is even. Such splits are looked at only for as long as
    /// the least number that isn't reached yet is one of those.
    fn mex(&mut self, heap: usize) -> u32 {
        const BATCH: usize = 64;
        let Self {
            numbers,
            is_reached,
            ..
        } = self;
        is_reached.clear();
        is_reached.resize(self.all_bits as usize + 2, false);
        // For each way to split: the stones that are left, and the lesser heaps still to look at.
        let mut splits = smallvec::SmallVec::<[_; 8]>::new();
        for Ways { rest, lesser } in self.code.octal.ways(heap as i64) {
            let rest = rest as usize;
            if *lesser.end() == 0 {
                is_reached[if rest == 0 { 0 } else { numbers[rest] as usize }] = true;
                continue;
            }
            let banned = if self.code.is_unequal && rest.is_multiple_of(2) {
                rest / 2
            } else {
                0
            };
            for &size in self
                .rare
                .iter()
                .take_while(|&&size| size < rest)
                .filter(|&&size| size != banned)
            {
                is_reached[(numbers[size] ^ numbers[rest - size]) as usize] = true;
            }
            splits.push((rest, 1..rest / 2 + usize::from(banned == 0)));
        }
        let mut least = 0;
        loop {
            least += is_reached[least..].iter().take_while(|&&it| it).count();
            let mut has_looked = false;
            for (rest, lesser) in &mut splits {
                if lesser.start == lesser.end
                    || self
                        .space
                        .is_some_and(|space| space.parity(least as u32, *rest))
                {
                    continue;
                }
                let end = lesser.end.min(lesser.start + BATCH.max(lesser.start / 4));
                let greater = numbers[*rest + 1 - end..=*rest - lesser.start].iter().rev();
                for (a, b) in numbers[lesser.start..end].iter().zip(greater) {
                    is_reached[(a ^ b) as usize] = true;
                }
                lesser.start = end;
                has_looked = true;
            }
            if !has_looked {
                return least as u32;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Limits;

    /// By the definition, with a move for every way to split.
    fn plain_numbers(digits: &[usize], is_unequal: bool, count: usize) -> Vec<u32> {
        let mut numbers: Vec<u32> = Vec::new();
        for heap in 0..count {
            let mut is_reached = [false; 2048];
            for (taken, digit) in digits.iter().enumerate().take(heap + 1) {
                let rest = heap - taken;
                is_reached[0] |= digit & 1 != 0 && rest == 0;
                if digit & 2 != 0 && rest > 0 {
                    is_reached[numbers[rest] as usize] = true;
                }
                for a in (1..rest).filter(|a| digit & 4 != 0 && !(is_unequal && 2 * a == rest)) {
                    is_reached[(numbers[a] ^ numbers[rest - a]) as usize] = true;
                }
            }
            numbers.push(is_reached.iter().position(|&it| !it).unwrap() as u32);
        }
        numbers
    }

    #[test]
    fn the_sparse_space_changes_no_number() {
        let mut sparse = 0;
        for code in 0..256 {
            let digits = [code / 64 % 2 * 4, code / 8 % 8, code % 8, code % 5];
            let is_unequal = code >= 128;
            let amounts = |bit: usize| {
                (0..4)
                    .filter(|&it| digits[it as usize] & bit != 0)
                    .collect()
            };
            let octal = Octal([1, 2, 4].map(amounts));
            let mut table = HeapTable::new(Code { octal, is_unequal });
            let numbers = table.first(1100, &Budget::new(Limits::default())).unwrap();
            assert_eq!(
                numbers,
                plain_numbers(&digits, is_unequal, 1100),
                "{digits:?}"
            );
            sparse += usize::from(table.space.is_some());
        }
        assert!(sparse > 20);
    }
}
