//! A position as people see it.

use super::board::Board;
use crate::base::Result;
use crate::interp::Rules;
use crate::program::tree::Show;
use crate::program::{State, Style, Type};

#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub boards: Vec<Board>,
    /// What the boards don't show, line by line.
    pub captions: Vec<String>,
    /// All of it on one line.
    pub line: String,
    /// Whether its parts stand one under another, and not side by side.
    pub is_stacked: bool,
}

/// What one `show` makes of a position.
pub(super) enum Shown {
    Board(Board),
    Text(String),
}

impl Shown {
    /// A grid is drawn, and so is a collection of cells; any other value is written.
    pub(super) fn of(rules: Rules, state: &State, show: &Show) -> Result<Self> {
        let (expr, lattice) = match show {
            Show::Text(template) => return rules.at(state).fill(template).map(Shown::Text),
            Show::Value(expr, lattice) => (expr, lattice),
        };
        let value = rules.at(state).value(expr)?;
        let ty = &expr.code.ty;
        let board = match (ty, ty.item()) {
            (Type::Grid(_, kind, _), _) => Some(Board::of_grid(value.grid(), kind)),
            // The board keeps the size that it has at the start, while the cells on it get fewer.
            (_, Some(Type::Cell(_)))
                if let Ok(at_start) = rules.at(&rules.program.start).value(expr) =>
            {
                Board::of_cells(value.items(), at_start.items())
            }
            _ => None,
        };
        let Some(mut board) = board else {
            return Ok(Shown::Text(rules.program.printer().write(
                &value,
                ty,
                Style::Plain,
            )));
        };
        board.lattice = lattice.clone();
        Ok(Shown::Board(board))
    }
}

impl View {
    pub fn of(rules: Rules, state: &State) -> Result<Self> {
        let shows = &rules.program.shows;
        if shows.is_empty() {
            return Ok(Self::of_fields(rules, state));
        }
        let mut boards = Vec::new();
        let mut captions = Vec::new();
        let mut lines = Vec::new();
        for show in shows {
            match Shown::of(rules, state, show)? {
                Shown::Board(mut board) => {
                    board.heading = std::mem::take(&mut captions);
                    lines.push(board.picture());
                    boards.push(board);
                }
                Shown::Text(text) if text.is_empty() => {}
                Shown::Text(text) => {
                    lines.push(text.clone());
                    captions.push(text);
                }
            }
        }
        Ok(Self {
            boards,
            captions,
            line: lines.join(" "),
            is_stacked: shows.len() > 1,
        })
    }

    /// Grids are drawn, or bounded cells if there is no grid. All but grids go in the caption.
    pub(super) fn of_fields(rules: Rules, state: &State) -> Self {
        let mut boards = Vec::new();
        let mut settings = Vec::new();
        for (field, value) in rules.program.fields.iter().zip(&state.fields) {
            match &field.ty {
                Type::Grid(_, kind, _) => boards.push(Board::of_grid(value.grid(), kind)),
                Type::Array(_, item) if let Type::Grid(_, kind, _) = &**item => {
                    boards.extend(
                        value
                            .items()
                            .iter()
                            .map(|grid| Board::of_grid(grid.grid(), kind)),
                    );
                }
                ty => {
                    let written = rules.program.printer().setting(value, ty);
                    settings.push(format!("{}={written}", field.name));
                }
            }
        }
        if boards.is_empty() {
            boards.extend(Board::of_cell_fields(rules.program, state));
        }
        let line = match &boards[..] {
            [only] if settings.is_empty() => only.picture(),
            _ => rules.program.describe_fields(state),
        };
        Self {
            boards,
            captions: Vec::from_iter((!settings.is_empty()).then(|| settings.join(" "))),
            line,
            is_stacked: false,
        }
    }

    /// All the lines of text, above and below the boards.
    pub fn caption(&self) -> String {
        let headings = self.boards.iter().flat_map(|board| &board.heading);
        Vec::from_iter(headings.chain(&self.captions).map(String::as_str)).join("\n")
    }
}
