//! The codes of pieces, and of ints and cells that may be `empty`.

use super::Lowering;
use super::int::{Int, between, numbers};
use super::value::CellVal;
use crate::program::{Bounds, CODED_CELLS, EMPTY, Part, Size};

impl Lowering<'_> {
    /// As [`Part::of`].
    pub fn part_of(&mut self, part: Part, piece: Int) -> Int {
        let member = match part {
            Part::Owner => {
                let is_odd = self.and(piece, Int::ONE);
                self.minus(Int::known(2), is_odd)
            }
            Part::Kind => {
                let next = self.plus(piece, Int::ONE);
                self.shift_right(next, Int::ONE)
            }
        };
        let is_blank = self.at_most(piece, Int::known(EMPTY));
        let member = self.select(is_blank, piece, member);
        member.within(between(piece.low.min(1), part.of(piece.high).max(2)))
    }

    /// Fails unless the number lies within the bounds.
    pub fn code_of_number(&mut self, number: Int, bounds: Bounds) -> Int {
        let number = self.checked(number, bounds);
        self.minus(number, Int::known(bounds.low - 1))
    }

    /// Fails for `empty` and `outside`.
    pub fn number_of_code(&mut self, code: Int, bounds: Bounds) -> Int {
        let code = self.checked(code, between(1, bounds.high - bounds.low + 1));
        self.plus(code, Int::known(bounds.low - 1))
    }

    /// The code of the same number under other bounds. Fails if it doesn't lie within those.
    pub fn recoded(&mut self, code: Int, from: Bounds, to: Bounds) -> Int {
        let is_blank = self.at_most(code, Int::known(EMPTY));
        let moved = self.plus(code, Int::known(from.low - to.low));
        if from.low < to.low || from.high > to.high {
            let fits = self.is_within(moved, between(1, to.high - to.low + 1));
            let is_fine = self.or(is_blank, fits);
            self.fail_unless(is_fine);
        }
        let recoded = self.select(is_blank, code, moved);
        recoded.within(between(code.low.min(1), to.high - to.low + 1))
    }

    /// As `Cell::code`. Fails if the cell has none, or is off the board.
    pub fn code_of_cell(&mut self, cell: CellVal, size: Option<Size>) -> Int {
        if let Some(size) = size {
            self.checked(cell.col, numbers(size.cols));
            self.checked(cell.row, numbers(size.rows));
        }
        let [col, row] = [cell.col, cell.row].map(|part| {
            let part = self.checked(part, CODED_CELLS);
            let doubled = self.plus(part, part);
            let flipped = self.minus(Int::known(-1), doubled);
            self.greatest(doubled, flipped)
                .within(between(0, 2 * CODED_CELLS.high))
        });
        let is_level = self.at_most(row, col);
        let greater = self.greatest(col, row);
        let square = self.times(greater, greater);
        let more = self.select(is_level, row, Int::ZERO);
        [col, more, Int::ONE]
            .into_iter()
            .fold(square, |sum, term| self.plus(sum, term))
    }
}
