//! A position as people see it.

use crate::base::Result;
use crate::interp::Rules;
use crate::program::tree::Show;
use crate::program::{Cell, Kind, Size, State, Style, Type, Value, picture_marks};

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
}

/// Cells are drawn only on a board that a screen has room for.
const LARGEST_SIDE: i64 = 100;

impl Board {
    fn of_grid(value: &Value, kind: &Kind) -> Self {
        let marks = picture_marks(kind);
        Self {
            size: value.grid().size,
            marks: value
                .grid()
                .cells
                .iter()
                .map(|&held| marks[usize::from(held)])
                .collect(),
        }
    }

    fn of_cells(size: Size, cells: impl Iterator<Item = (Cell, char)>) -> Self {
        let mut marks = vec!['.'; size.area()];
        cells.for_each(|(cell, mark)| {
            size.index(cell)
                .into_iter()
                .for_each(|index| marks[index] = mark)
        });
        Self { size, marks }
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
        let text = |line: String| Self {
            boards: Vec::new(),
            caption: line.clone(),
            line,
        };
        let board = |board: Board| Self {
            line: board.picture(),
            boards: vec![board],
            caption: String::new(),
        };
        Ok(match &rules.program.show {
            None => Self::of_fields(rules, state),
            Some(Show::Text(template)) => {
                text(rules.at(state).fill(&template.code, template.slots, &[])?)
            }
            Some(Show::Value(expr)) => {
                let (value, ty) = (rules.at(state).value(expr)?, &expr.code.ty);
                // The board keeps the size that it has at the start, while the cells on it get fewer.
                let extent = || {
                    extent(
                        value
                            .items()
                            .iter()
                            .chain(rules.at(&rules.program.start).value(expr).ok()?.items()),
                    )
                };
                match (
                    ty,
                    matches!(ty.item(), Some(Type::Cell(_)))
                        .then(extent)
                        .flatten(),
                ) {
                    (Type::Grid(_, kind), _) => board(Board::of_grid(&value, kind)),
                    (_, Some(size)) => board(Board::of_cells(
                        size,
                        value.items().iter().map(|cell| (cell.cell(), '#')),
                    )),
                    _ => text(rules.program.printer().write(&value, ty, Style::Plain)),
                }
            }
        })
    }

    /// Grids are drawn, and so are bounded cells, each by the first letter of its name.
    fn of_fields(rules: Rules, state: &State) -> Self {
        let fields = || rules.program.fields.iter().zip(&state.fields);
        let (mut boards, mut rest, mut pieces) = (Vec::new(), Vec::new(), Vec::new());
        for (field, value) in fields() {
            match (&field.ty, value) {
                (Type::Grid(_, kind), _) => boards.push(Board::of_grid(value, kind)),
                (Type::Array(_, item), _) if let Type::Grid(_, kind) = &**item => {
                    boards.extend(value.items().iter().map(|grid| Board::of_grid(grid, kind)));
                }
                _ => rest.push(format!(
                    "{}={}",
                    field.name,
                    rules.program.printer().setting(value, &field.ty)
                )),
            }
            if let (Type::Cell(Some(size)), Some(mark)) = (&field.ty, field.name.chars().next()) {
                pieces.push((*size, (value.cell(), mark)));
            }
        }
        let size = pieces
            .first()
            .map(|piece| piece.0)
            .filter(|size| size.cols.max(size.rows) as i64 <= LARGEST_SIDE);
        if let Some(size) =
            size.filter(|size| boards.is_empty() && pieces.iter().all(|piece| piece.0 == *size))
        {
            boards.push(Board::of_cells(
                size,
                pieces.into_iter().map(|piece| piece.1),
            ));
        }
        let line = match (&boards[..], &rest[..]) {
            ([only], []) => only.picture(),
            _ => rules.program.describe_fields(state),
        };
        Self {
            boards,
            caption: rest.join(" "),
            line,
        }
    }
}

/// The least board that holds the cells, if it can be drawn.
fn extent<'a>(mut cells: impl Iterator<Item = &'a Value>) -> Option<Size> {
    cells.try_fold(Size { cols: 1, rows: 1 }, |size, cell| {
        let Cell { col, row } = cell.cell();
        let fits = [col, row]
            .iter()
            .all(|side| (1..=LARGEST_SIDE).contains(side));
        fits.then(|| Size {
            cols: size.cols.max(col as usize),
            rows: size.rows.max(row as usize),
        })
    })
}
