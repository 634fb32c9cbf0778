//! Boards, and what the built-ins do with them.

use super::{Cell, Size};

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
        let (far_col, far_row) = (size.cols as i64 + 1 - col, size.rows as i64 + 1 - row);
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

impl Grid {
    pub fn filled(size: Size, value: i64) -> Self {
        Self {
            size,
            cells: vec![value as u8; size.area()],
        }
    }

    #[inline]
    pub fn get(&self, cell: Cell) -> i64 {
        self.size
            .index(cell)
            .map_or(OUTSIDE, |index| self.cells[index].into())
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
        let run_from = |start: Cell, direction: Cell| {
            let begins = self.get(Cell::new(
                start.col - direction.col,
                start.row - direction.row,
            )) != value;
            let cell = |n| Cell::new(start.col + n * direction.col, start.row + n * direction.row);
            begins && (1..length).all(|n| self.get(cell(n)) == value)
        };
        length <= 0
            || self.holding(value).any(|start| {
                LINES
                    .into_iter()
                    .any(|direction| run_from(start, direction))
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
            if let Some(index) = self
                .size
                .index(cell)
                .filter(|&index| !reached[index] && self.get(cell) == value)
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
            if let Some(index) = self.size.index(transform.image(self.size, cell)) {
                image.cells[index] = held;
            }
        }
        image
    }
}
