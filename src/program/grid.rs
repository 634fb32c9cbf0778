//! Boards, and what the built-ins do with them.

use super::{Cell, Size};
use crate::base::broken;

/// Players and an enum's values are numbered from 1, and `filled` is 1.
pub const EMPTY: i64 = 0;
pub const OUTSIDE: i64 = -1;

/// The most values that a board's cells may have besides `empty`.
pub const MOST_VALUES: usize = u8::MAX as usize;
/// One of each pair of opposite directions.
pub const LINES: [Cell; 4] = [
    Cell::new(1, 0),
    Cell::new(0, 1),
    Cell::new(1, 1),
    Cell::new(-1, 1),
];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grid {
    pub size: Size,
    /// In grid order.
    pub cells: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transform {
    Mirror,
    Flip,
    HalfTurn,
    Transpose,
    Rotate,
}

impl Transform {
    pub fn needs_square(self) -> bool {
        matches!(self, Transform::Transpose | Transform::Rotate)
    }

    /// Where the content of a cell goes.
    pub fn image(self, size: Size, Cell { col, row }: Cell) -> Cell {
        let far_col = size.cols as i64 + 1 - col;
        let far_row = size.rows as i64 + 1 - row;
        match self {
            Transform::Mirror => Cell::new(far_col, row),
            Transform::Flip => Cell::new(col, far_row),
            Transform::HalfTurn => Cell::new(far_col, far_row),
            Transform::Transpose => Cell::new(row, col),
            Transform::Rotate => Cell::new(row, far_col),
        }
    }
}

fn step(cell: Cell, direction: Cell) -> Cell {
    Cell::new(
        cell.col.saturating_add(direction.col),
        cell.row.saturating_add(direction.row),
    )
}

/// What a cell holds, as a grid stores it.
#[inline]
fn content(value: i64) -> u8 {
    u8::try_from(value).unwrap_or_else(|_| broken("a cell was given what no cell can hold"))
}

impl Grid {
    pub fn filled(size: Size, value: i64) -> Self {
        Self {
            size,
            cells: vec![content(value); size.area()],
        }
    }

    #[inline]
    pub fn get(&self, cell: Cell) -> i64 {
        self.size
            .index(cell)
            .map_or(OUTSIDE, |index| self.cells[index].into())
    }

    /// Puts a value on the cell that has this place in grid order.
    #[inline]
    pub fn put(&mut self, index: usize, value: i64) {
        self.cells[index] = content(value);
    }

    pub fn holding(&self, value: i64) -> impl Iterator<Item = Cell> {
        let found = self
            .cells
            .iter()
            .enumerate()
            .filter(move |&(_, &held)| i64::from(held) == value);
        found.map(|(index, _)| self.size.cell(index))
    }

    pub fn has_line(&self, value: i64, length: i64) -> bool {
        if length <= 0 {
            return true;
        }
        let starts_line = |start: Cell, direction: Cell| {
            let holds = |n: i64| {
                let cell = Cell::new(start.col + n * direction.col, start.row + n * direction.row);
                self.get(cell) == value
            };
            // A run is measured from its first cell only, so the work is linear in the area.
            !holds(-1) && (1..length).all(holds)
        };
        self.holding(value).any(|start| {
            LINES
                .into_iter()
                .any(|direction| starts_line(start, direction))
        })
    }

    /// Marks the cells that steps reach from the seeds over cells that hold `value`.
    pub fn flood(
        &self,
        value: i64,
        seeds: impl Iterator<Item = Cell>,
        directions: &[Cell],
    ) -> Vec<bool> {
        let mut reached = vec![false; self.cells.len()];
        let mut waiting: Vec<Cell> = seeds.collect();
        while let Some(cell) = waiting.pop() {
            if let Some(index) = self.size.index(cell)
                && !reached[index]
                && self.get(cell) == value
            {
                reached[index] = true;
                waiting.extend(directions.iter().map(|&direction| step(cell, direction)));
            }
        }
        reached
    }

    pub fn transformed(&self, transform: Transform) -> Grid {
        let mut image = self.clone();
        for (cell, &held) in self.size.cells().zip(&self.cells) {
            let Some(index) = self.size.index(transform.image(self.size, cell)) else {
                broken("a grid that isn't square was turned on its side");
            };
            image.cells[index] = held;
        }
        image
    }
}
