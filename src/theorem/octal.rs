//! Octal games: a move takes some stones from a heap, and leaves the rest in up to two.

use super::moves::{Count, WORK_AT_A_POSITION, moves_where, too_many};
use super::period::Period;
use crate::base::Budget;
use crate::logic::{Attempt, Formula, Logic, Term};
use crate::program::{Move, Program, State};
use crate::symbolic::{Run, Step, Sym, outside};

/// For each number of heaps that a move may leave, the numbers of stones that it may then take.
#[derive(Clone, Debug, PartialEq)]
pub struct Octal(pub(super) [Vec<i64>; 3]);

/// The stones that a move leaves, and how many of them are not in the largest heap.
pub struct Split {
    rest: i64,
    lesser: i64,
}

/// The ways to leave some stones, by the size of the lesser heap.
pub(super) struct Ways {
    pub rest: i64,
    pub lesser: std::ops::RangeInclusive<i64>,
}

/// The same, of a heap of any size.
pub(super) struct Leavings {
    pub total: Term,
    /// All but the largest heap.
    pub lesser: Term,
    /// Whether there are two heaps at most, not counting empty ones, and none is negative.
    pub is_octal: Formula,
}

impl Leavings {
    pub fn of(logic: &mut Logic, step: &Step, program: &Program) -> Attempt<Self> {
        let no_heaps = || outside(&program.families[step.family].span);
        let Sym::List(items) = &step.next.fields[0] else {
            return Err(no_heaps());
        };
        let zero = Term::of(0);
        let [mut total, mut largest, mut count] = [(); 3].map(|()| Term::of(0));
        let mut is_negative = Formula::FALSE;
        for item in items.iter() {
            let Sym::Int(size) = &item.value else {
                return Err(no_heaps());
            };
            let size = logic.choose(item.is_there, size.clone(), Term::of(0));
            total = logic.add(&total, &size);
            largest = logic.max(&largest, &size);
            let is_empty = logic.is(&size, 0);
            let more = logic.indicator(!is_empty);
            count = logic.add(&count, &more);
            let is_below = logic.less(&size, &zero);
            is_negative = logic.or(is_negative, is_below);
        }
        let are_few = logic.at_most(&count, &Term::of(2));
        Ok(Self {
            lesser: logic.subtract(&total, &largest),
            is_octal: logic.and(are_few, !is_negative),
            total,
        })
    }
}

impl Octal {
    pub fn most_taken(&self) -> i64 {
        self.0.iter().flatten().copied().max().unwrap_or(0)
    }

    /// Such as `0.137`.
    pub fn code(&self) -> String {
        let digit = |taken| {
            let bits = self
                .0
                .iter()
                .zip([1, 2, 4])
                .filter(|(amounts, _)| amounts.contains(&taken));
            bits.map(|(_, bit)| bit).sum::<u8>().to_string()
        };
        let fraction: String = (1..=self.most_taken().max(1)).map(digit).collect();
        format!("{}.{fraction}", digit(0))
    }

    pub(super) fn ways(&self, heap: i64) -> impl Iterator<Item = Ways> {
        let rests = |heaps: usize| self.0[heaps].iter().map(move |taken| heap - taken);
        let whole = rests(0)
            .filter(|&rest| rest == 0)
            .chain(rests(1).filter(|&rest| rest > 0));
        let split = rests(2).filter(|&rest| rest > 1);
        whole
            .map(|rest| Ways {
                rest,
                lesser: 0..=0,
            })
            .chain(split.map(|rest| Ways {
                rest,
                lesser: 1..=rest / 2,
            }))
    }

    /// What a move may leave of a heap, to reach a Grundy number. `numbers` goes through one period.
    pub fn leavings(
        &self,
        numbers: &[u32],
        period: Period,
        heap: i64,
        wanted: u64,
        count: Count,
    ) -> Attempt<Vec<Split>> {
        const MOST_WAYS: usize = 500;

        let number = |heap| u64::from(numbers[period.reduce(heap) as usize]);
        let most_ways = if count == Count::One {
            1
        } else {
            MOST_WAYS + 1
        };
        let mut hits = Vec::new();
        for Ways { rest, lesser } in self.ways(heap) {
            let (least, most) = lesser.into_inner();

            // Once the lesser heap is in the period, so is the greater, and the hits repeat.
            let first_round = least..=most.min(period.from.max(1) + period.length - 1);
            for lesser in
                first_round.filter(|&lesser| number(lesser) ^ number(rest - lesser) == wanted)
            {
                let last = if lesser >= period.from { most } else { lesser };
                let repeats = (lesser..=last).step_by(period.length as usize);
                hits.extend(
                    repeats
                        .take(most_ways - hits.len())
                        .map(|lesser| Split { rest, lesser }),
                );
            }
        }
        if hits.len() > MOST_WAYS {
            return Err(too_many());
        }

        Ok(hits)
    }
}

/// The moves from a position of one heap that leave one of some splits.
pub fn moves_leaving(
    program: &Program,
    budget: &Budget,
    state: &State,
    splits: &[Split],
    count: Count,
) -> Attempt<Vec<Move>> {
    let mut run = Run::new(program, Logic::new(budget, WORK_AT_A_POSITION));
    let (_, steps) = run.expand(&state.into())?;
    let logic = &mut run.logic;
    let mut conditions = Vec::new();
    for step in &steps {
        let left = Leavings::of(logic, step, program)?;
        conditions.push(splits.iter().fold(Formula::FALSE, |some, split| {
            let both = [
                logic.is(&left.total, split.rest.into()),
                logic.is(&left.lesser, split.lesser.into()),
            ];
            let is_hit = logic.all(both);
            logic.or(some, is_hit)
        }));
    }
    moves_where(logic, &steps, &conditions, count)
}
