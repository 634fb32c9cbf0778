//! Boards, and what the built-ins do with them.

use super::{Cell, Holes, Part, Size};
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
    /// In grid order. A hole is stored as `empty`.
    pub cells: Vec<u8>,
    pub holes: Holes,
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

    /// Whether it takes a board of this shape onto itself.
    pub fn keeps(self, size: Size, holes: &Holes) -> bool {
        let stays = |cell| holes.index(size, self.image(size, cell)).is_some();
        holes.others(size).all(stays)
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
    pub fn filled(size: Size, holes: &Holes, value: i64) -> Self {
        let held = |index| content(if holes.has(index) { EMPTY } else { value });
        Self {
            size,
            cells: (0..size.area()).map(held).collect(),
            holes: holes.clone(),
        }
    }

    /// The cell's place in grid order, if it is on the board.
    #[inline]
    pub fn index(&self, cell: Cell) -> Option<usize> {
        self.holes.index(self.size, cell)
    }

    #[inline]
    pub fn get(&self, cell: Cell) -> i64 {
        self.index(cell)
            .map_or(OUTSIDE, |index| self.cells[index].into())
    }

    /// The board of the owners, or of the kinds, of these pieces.
    pub fn of_part(&self, part: Part) -> Self {
        let mut parts = self.clone();
        for held in &mut parts.cells {
            *held = content(part.of((*held).into()));
        }
        parts
    }

    /// The cells from one step on, up to the edge or the first that isn't empty, which is included.
    /// The direction isn't `(0, 0)`.
    pub fn ray(&self, from: Cell, direction: Cell) -> impl Iterator<Item = Cell> {
        let next = move |&cell: &Cell| (self.get(cell) == EMPTY).then(|| step(cell, direction));
        std::iter::successors(Some(step(from, direction)), next)
            .take_while(|&cell| self.index(cell).is_some())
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
            .filter(move |&(index, &held)| i64::from(held) == value && !self.holes.has(index));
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
            if let Some(index) = self.index(cell)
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
