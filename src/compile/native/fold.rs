//! Folds over domains: `len`, `sum`, `min`, `any` and their kin.

use super::board::{Square, plane_of};
use super::flow::{Label, On};
use super::grid::MOST_CELLS;
use super::int::{Int, TRUTH, between, hull, up_to};
use super::loops::ENDLESS;
use super::value::Val;
use super::{Lowered, Lowering};
use crate::program::builtins::Fold;
use crate::program::tree::{Arithmetic, Clause, Comparison, Expr, ExprKind};
use crate::program::{Bounds, Cell, OUTSIDE, Size, Type, Value};

/// The bounds of a sum that lay in `before`, after up to `rounds` more items are added. `None` if
/// it might overflow.
fn sum_bounds(before: Bounds, item: Int, rounds: i128) -> Option<Bounds> {
    let grown = |bound: i64, step: i64| {
        let growth = i128::from(step).checked_mul(rounds)?;
        i64::try_from(growth.checked_add(bound.into())?).ok()
    };
    let low = grown(before.low, item.low.min(0))?;
    let high = grown(before.high, item.high.max(0))?;
    Some(between(low, high))
}

/// A domain of the form `grid[c] == v for …`, or with `!=`, whose cells and value are known now.
struct CellTests<'e> {
    square: Square<'e>,
    size: Size,
    /// The cells on the board. None of them is tested twice.
    mask: Vec<Int>,
    on_board: usize,
    off_board: usize,
    value: i64,
    operator: Comparison,
}

impl Lowering<'_> {
    /// `len`.
    pub fn count(&mut self, domain: &Expr) -> Lowered<Int> {
        if let ExprKind::Range(low, high) = &domain.kind {
            let low = self.int(low)?;
            let high = self.int(high)?;
            let distance = self.operate(Arithmetic::Subtract, high, low);
            let length = self.operate(Arithmetic::Add, distance, Int::ONE);
            return Ok(self.greatest(length, Int::ZERO));
        }
        if domain.is_lazy() {
            return self.accumulate(Fold::Sum, domain, |_| Int::ONE);
        }
        let list = self.expr(domain)?;
        self.length(&list)
    }

    pub fn fold(&mut self, fold: Fold, domain: &Expr) -> Lowered<Int> {
        if let ExprKind::List(items) = &domain.kind
            && let [first, rest @ ..] = &items[..]
        {
            let mut so_far = self.int(first)?;
            for item in rest {
                let item = self.int(item)?;
                so_far = self.fold_step(fold, so_far, item);
            }
            return Ok(so_far);
        }
        if let Some(tests) = self.cell_tests(domain) {
            return self.fold_by_mask(fold, &tests);
        }
        match fold {
            Fold::Any => self.search(domain, On::True),
            Fold::All => self.search(domain, On::False),
            _ => self.accumulate(fold, domain, Val::int),
        }
    }

    fn fold_step(&mut self, fold: Fold, so_far: Int, item: Int) -> Int {
        match fold {
            Fold::Min => self.least(so_far, item),
            Fold::Max => self.greatest(so_far, item),
            Fold::Sum => self.operate(Arithmetic::Add, so_far, item),
            Fold::Product => self.operate(Arithmetic::Multiply, so_far, item),
            Fold::Xor => self.xor(so_far, item),
            Fold::Any => self.or(so_far, item),
            Fold::All => self.and(so_far, item),
        }
    }

    /// `any` or `all`, which stop at the first item that decides them.
    fn search(&mut self, domain: &Expr, decisive: On) -> Lowered<Int> {
        let decided = Label::default();
        if let ExprKind::Comprehension(item, clauses) = &domain.kind {
            // The item becomes a last condition, so that it branches and makes no value.
            let like_item = |kind| Expr {
                kind,
                ..(**item).clone()
            };
            let test = match decisive {
                On::True => (**item).clone(),
                On::False => like_item(ExprKind::Not(item.clone())),
            };
            let clauses = [&clauses[..], &[Clause::If(test)]].concat();
            let unused = like_item(ExprKind::Const(true.into()));
            self.comprehend(&unused, &clauses, &mut |this, _| {
                this.goto(&decided);
                Ok(())
            })?;
        } else {
            self.each(domain, &mut |this, item| {
                this.goto_on(item.int(), decisive, &decided);
                Ok(())
            })?;
        }
        self.join_truths((!decisive).truth(), &decided, decisive.truth())
    }

    /// Folds the measure of every item. `min` and `max` fail if there is none.
    ///
    /// The body may be written many times, and each copy may run many times. `bounds` holds for the
    /// result after any number of runs of the copies so far, so a sum that it keeps within an `i64`
    /// needs no check.
    fn accumulate(&mut self, fold: Fold, domain: &Expr, measure: fn(&Val) -> Int) -> Lowered<Int> {
        let start = match fold.start() {
            Some(start) => start,
            None if fold == Fold::Min => i64::MAX,
            None => i64::MIN,
        };
        let result = self.variable(Int::known(start));
        let has_item = self.variable(Int::FALSE);
        let outer_repeats = self.repeats;
        let mut bounds = fold.start().map(|start| between(start, start));
        self.each(domain, &mut |this, item| {
            let item = measure(&item);
            let after = match (fold, bounds) {
                (Fold::Sum, Some(before)) => {
                    sum_bounds(before, item, this.rounds_since(outer_repeats))
                }
                (Fold::Min | Fold::Max, Some(before)) => Some(hull(before, item.bounds())),
                (Fold::Min | Fold::Max, None) => Some(item.bounds()),
                _ => None,
            };
            bounds = Some(after.unwrap_or(Bounds::ANY));
            let so_far = this.get(result, Bounds::ANY);
            let next = if fold == Fold::Sum && after.is_some() {
                this.plus(so_far, item)
            } else {
                this.fold_step(fold, so_far, item)
            };
            this.set(result, next);
            this.set(has_item, Int::TRUE);
            Ok(())
        })?;
        if fold.start().is_none() {
            let has_item = self.get(has_item, TRUTH);
            self.fail_unless(has_item);
        }
        Ok(self.get(result, bounds.unwrap_or(Bounds::ANY)))
    }

    /// The most times that the code in hand runs, for each run of code around it with the given
    /// `repeats`.
    pub fn rounds_since(&self, outer_repeats: u128) -> i128 {
        debug_assert!((1..=self.repeats).contains(&outer_repeats));
        if self.repeats == ENDLESS {
            return i128::MAX;
        }
        (self.repeats / outer_repeats)
            .try_into()
            .unwrap_or(i128::MAX)
    }

    /// Recognises a domain that one plane under a mask can answer for. It writes no code.
    fn cell_tests<'e>(&mut self, domain: &'e Expr) -> Option<CellTests<'e>> {
        let ExprKind::Comprehension(test, clauses) = &domain.kind else {
            return None;
        };
        let ExprKind::Compare(content, rest) = &test.kind else {
            return None;
        };
        let [(operator @ (Comparison::Equal | Comparison::NotEqual), value)] = &rest[..] else {
            return None;
        };
        let square = Square::of(content)?;
        let (&Type::Grid(size, _, ref holes), ExprKind::Field(_)) =
            (&square.grid.ty, &square.grid.kind)
        else {
            return None;
        };
        let mut in_each_round = |item: &Expr| {
            let list = Expr {
                kind: ExprKind::Comprehension(Box::new(item.clone()), clauses.clone()),
                ..domain.clone()
            };
            self.known_value(&list)?.constant()
        };
        let (cells, values) = in_each_round(square.cell).zip(in_each_round(value))?;
        let value = values.items().first()?;
        if size.area() > MOST_CELLS || values.items().iter().any(|other| other != value) {
            return None;
        }
        let cells = cells.items().iter().map(Value::cell);
        let is_on_board = |&cell: &Cell| holes.index(size, cell).is_some();
        let mask = plane_of(size, cells.clone().filter(is_on_board));
        let on_board: usize = mask.iter().map(|word| word.low.count_ones() as usize).sum();
        let off_board = cells.clone().filter(|cell| !is_on_board(cell)).count();
        // A cell that is named twice counts twice, which a mask can't do.
        if on_board + off_board < cells.len() {
            return None;
        }
        Some(CellTests {
            square,
            size,
            mask,
            on_board,
            off_board,
            value: value.int(),
            operator: *operator,
        })
    }

    /// `count`, `any` or `all` by a population count. `all` counts the tests that fail, and the
    /// others those that pass.
    fn fold_by_mask(&mut self, fold: Fold, tests: &CellTests) -> Lowered<Int> {
        let Square { grid, part, .. } = tests.square;
        let value = self.expr(grid)?;
        let board = self.board(&value, &grid.ty)?.of_part(part);
        let holding = self.plane(&board, Int::known(tests.value));
        let counts_holders = (tests.operator == Comparison::Equal) != (fold == Fold::All);
        let mut counted = self.combine(&holding, &tests.mask, Self::and);
        if !counts_holders {
            counted = self.combine(&counted, &tests.mask, Self::xor);
        }
        let counts_off_board = (tests.value == OUTSIDE) == counts_holders;
        let off_board = if counts_off_board { tests.off_board } else { 0 };
        let on_board = self
            .population(&counted, tests.size)
            .within(up_to(tests.on_board));
        let count = self.plus(on_board, Int::of(off_board));
        Ok(match fold {
            Fold::Any => self.is_nonzero(count),
            Fold::All => self.equals(count, Int::ZERO),
            _ => count,
        })
    }
}
