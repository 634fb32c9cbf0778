//! A position as people see it.

use std::sync::Arc;

use crate::base::Result;
use crate::interp::Rules;
use crate::program::tree::{Expr, Rooted, Show};
use crate::program::{Cell, Enum, Kind, Size, State, Style, Type, Value, picture_marks};

#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub boards: Vec<Board>,
    /// What the boards don't show.
    pub caption: String,
    /// All of it on one line.
    pub line: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    pub size: Size,
    /// In grid order: `.` for empty, `#` for filled, or a letter.
    pub marks: Vec<char>,
    /// In the same order: 0 for empty, or else the number of a value of `kind`.
    pub held: Vec<u8>,
    pub kind: Kind,
}

/// Cells are drawn only on a board that a screen has room for.
const LARGEST_SIDE: i64 = 100;

/// A mark on a cell.
struct Piece {
    cell: Cell,
    mark: char,
    held: u8,
}

impl Board {
    fn of_grid(value: &Value, kind: &Kind) -> Self {
        let grid = value.grid();
        let marks = picture_marks(kind);
        Self {
            size: grid.size,
            marks: grid
                .cells
                .iter()
                .map(|&held| marks[usize::from(held)])
                .collect(),
            held: grid.cells.to_vec(),
            kind: kind.clone(),
        }
    }

    /// A piece hides an earlier one on the same cell.
    fn of_pieces(size: Size, kind: Kind, pieces: impl IntoIterator<Item = Piece>) -> Self {
        let mut marks = vec!['.'; size.area()];
        let mut held = vec![0; size.area()];
        for piece in pieces {
            if let Some(index) = size.index(piece.cell) {
                marks[index] = piece.mark;
                held[index] = piece.held;
            }
        }
        Self {
            size,
            marks,
            held,
            kind,
        }
    }

    /// Draws the fields that are bounded cells, each by the first letter of its name, if they are
    /// all on one board.
    fn of_cell_fields(rules: Rules, state: &State) -> Option<Self> {
        let mut common_size = None;
        let mut pieces = Vec::new();
        let mut names = Vec::new();
        for (field, value) in rules.program.fields.iter().zip(&state.fields) {
            if let Type::Cell(Some(size)) = field.ty
                && let Some(mark) = field.name.chars().next()
            {
                if *common_size.get_or_insert(size) != size {
                    return None;
                }
                let cell = value.cell();
                names.push(field.name.clone());
                let held = u8::try_from(names.len()).ok()?;
                pieces.push(Piece { cell, mark, held });
            }
        }
        let size = common_size?;
        if size.cols.max(size.rows) as i64 > LARGEST_SIDE {
            return None;
        }
        let kind = Kind::Named(Arc::new(Enum {
            name: String::new(),
            values: names,
            is_player: false,
        }));
        Some(Self::of_pieces(size, kind, pieces))
    }

    /// What a cell holds. One that is off the board is empty.
    pub fn at(&self, cell: Cell) -> u8 {
        self.size.index(cell).map_or(0, |index| self.held[index])
    }

    /// From the top row down.
    pub fn rows(&self) -> impl Iterator<Item = &[char]> {
        self.marks.chunks(self.size.cols).rev()
    }

    pub fn picture(&self) -> String {
        self.rows()
            .map(String::from_iter)
            .collect::<Vec<_>>()
            .join("/")
    }
}

impl View {
    pub fn of(rules: Rules, state: &State) -> Result<Self> {
        match &rules.program.show {
            None => Ok(Self::of_fields(rules, state)),
            Some(Show::Text(template)) => {
                let line = rules.at(state).fill(&template.code, template.slots, &[])?;
                Ok(Self::of_text(line))
            }
            Some(Show::Value(expr)) => Self::of_value(rules, state, expr),
        }
    }

    fn of_text(line: String) -> Self {
        Self {
            boards: Vec::new(),
            caption: line.clone(),
            line,
        }
    }

    fn of_board(board: Board) -> Self {
        Self {
            line: board.picture(),
            boards: vec![board],
            caption: String::new(),
        }
    }

    /// A grid is drawn, and so is a collection of cells; any other value is written.
    fn of_value(rules: Rules, state: &State, expr: &Rooted<Expr>) -> Result<Self> {
        let value = rules.at(state).value(expr)?;
        let ty = &expr.code.ty;
        if let Type::Grid(_, kind) = ty {
            return Ok(Self::of_board(Board::of_grid(&value, kind)));
        }
        // The board keeps the size that it has at the start, while the cells on it get fewer.
        if let Some(Type::Cell(_)) = ty.item()
            && let Ok(at_start) = rules.at(&rules.program.start).value(expr)
            && let Some(size) = extent(value.items().iter().chain(at_start.items()))
        {
            let pieces = value.items().iter().map(|item| Piece {
                cell: item.cell(),
                mark: '#',
                held: 1,
            });
            return Ok(Self::of_board(Board::of_pieces(size, Kind::Fill, pieces)));
        }
        let line = rules.program.printer().write(&value, ty, Style::Plain);
        Ok(Self::of_text(line))
    }

    /// Grids are drawn, or bounded cells if there is no grid. All but grids go in the caption.
    pub(super) fn of_fields(rules: Rules, state: &State) -> Self {
        let mut boards = Vec::new();
        let mut settings = Vec::new();
        for (field, value) in rules.program.fields.iter().zip(&state.fields) {
            match &field.ty {
                Type::Grid(_, kind) => boards.push(Board::of_grid(value, kind)),
                Type::Array(_, item) if let Type::Grid(_, kind) = &**item => {
                    boards.extend(value.items().iter().map(|grid| Board::of_grid(grid, kind)));
                }
                ty => {
                    let written = rules.program.printer().setting(value, ty);
                    settings.push(format!("{}={written}", field.name));
                }
            }
        }
        if boards.is_empty()
            && let Some(board) = Board::of_cell_fields(rules, state)
        {
            boards.push(board);
        }
        let line = match &boards[..] {
            [only] if settings.is_empty() => only.picture(),
            _ => rules.program.describe_fields(state),
        };
        Self {
            boards,
            caption: settings.join(" "),
            line,
        }
    }
}

/// The least board that holds the cells, if it can be drawn.
fn extent<'a>(cells: impl Iterator<Item = &'a Value>) -> Option<Size> {
    let drawable = 1..=LARGEST_SIDE;
    let mut size = Size { cols: 1, rows: 1 };
    for cell in cells {
        let Cell { col, row } = cell.cell();
        if !drawable.contains(&col) || !drawable.contains(&row) {
            return None;
        }
        size.cols = size.cols.max(col as usize);
        size.rows = size.rows.max(row as usize);
    }
    Some(size)
}
