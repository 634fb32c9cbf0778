//! Cells, and the sizes of boards. Grid order goes row by row, from `a1`.

use std::sync::Arc;

/// The row comes first, so that cells sort in grid order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub row: i64,
    pub col: i64,
}

/// The size of a board. Whoever makes one sees to it that its area fits in a `usize`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size {
    pub cols: usize,
    pub rows: usize,
}

/// The cells of a rectangle that are no part of its board: a flag for each, in grid order.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Holes(Option<Arc<[bool]>>);

impl Cell {
    pub const fn new(col: i64, row: i64) -> Self {
        Self { col, row }
    }

    /// The cell that a name such as `b2` stands for.
    pub fn named(name: &str) -> Option<Self> {
        let col = name.bytes().next().filter(u8::is_ascii_lowercase)?;
        let row = &name[1..];
        if row.starts_with('0') {
            return None;
        }
        Some(Self::new(i64::from(col - b'a') + 1, row.parse().ok()?))
    }
}

impl Size {
    pub fn area(self) -> usize {
        self.cols * self.rows
    }

    /// The cell's place in grid order, if it is on the board.
    #[inline]
    pub fn index(self, cell: Cell) -> Option<usize> {
        // Counted from 0 and unsigned, a number below 1 is past the far edge too.
        let col = cell.col.wrapping_sub(1) as u64;
        let row = cell.row.wrapping_sub(1) as u64;
        if col < self.cols as u64 && row < self.rows as u64 {
            Some(row as usize * self.cols + col as usize)
        } else {
            None
        }
    }

    pub fn cell(self, index: usize) -> Cell {
        Cell::new(
            (index % self.cols + 1) as i64,
            (index / self.cols + 1) as i64,
        )
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.area()).map(move |index| self.cell(index))
    }
}

impl Holes {
    pub fn new(flags: Vec<bool>) -> Self {
        Self(flags.contains(&true).then(|| flags.into()))
    }

    pub fn are_none(&self) -> bool {
        self.0.is_none()
    }

    #[inline]
    pub fn has(&self, index: usize) -> bool {
        self.0.as_ref().is_some_and(|flags| flags[index])
    }

    /// The cell's place in grid order, if it is in the rectangle and no hole.
    #[inline]
    pub fn index(&self, size: Size, cell: Cell) -> Option<usize> {
        size.index(cell).filter(|&index| !self.has(index))
    }

    /// The cells that are no holes.
    pub fn others(&self, size: Size) -> impl Iterator<Item = Cell> {
        let places = (0..size.area()).filter(|&index| !self.has(index));
        places.map(move |index| size.cell(index))
    }
}
