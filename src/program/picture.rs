//! Grids as text, such as `XX./O.O/X..`.

use super::{EMPTY, Grid, Kind, Size};
use crate::base::{Diagnostic, Error, Result, listing, text};

/// The character for `empty`, then for each value: its first letter, or its number if the
/// first letters don't differ.
pub fn picture_marks(kind: &Kind) -> Vec<char> {
    let Kind::Named(names) = kind else {
        return vec!['.', '#'];
    };
    let mut marks: Vec<char> = names
        .values
        .iter()
        .filter_map(|name| name.chars().next())
        .collect();
    let has_twins = (1..marks.len()).any(|at| marks[..at].contains(&marks[at]));
    if has_twins {
        let numerals = ('1'..='9').chain('A'..='Z').chain('a'..='z').chain('Ā'..);
        marks = numerals.take(marks.len()).collect();
    }
    std::iter::once('.').chain(marks).collect()
}

pub fn read_picture(picture: &str, size: Size, kind: &Kind) -> Result<Grid> {
    let rows: Vec<&str> = picture.split('/').collect();
    if rows.len() != size.rows || rows.iter().any(|row| row.chars().count() != size.cols) {
        let Size { cols, rows } = size;
        let message = text!(
            "the picture must have {rows} {rows|row|rows} of {cols} {cols|cell|cells}",
            rows,
            cols
        );
        return Err(Diagnostic::new(message)
            .hint(text!("write the top row first, with `/` between the rows"))
            .into());
    }
    let marks = picture_marks(kind);
    let mut grid = Grid::filled(size, EMPTY);
    let in_grid_order = rows.iter().rev().flat_map(|row| row.chars());
    for (index, mark) in in_grid_order.enumerate() {
        let Some(value) = marks.iter().position(|&known| known == mark) else {
            return Err(unknown_mark(mark, &marks, kind));
        };
        grid.put(index, value as i64);
    }
    Ok(grid)
}

fn unknown_mark(mark: char, marks: &[char], kind: &Kind) -> Error {
    let hint = match kind {
        Kind::Named(names) if marks.get(1) == Some(&'1') => text!(
            "the first letters of {names} must differ for a picture to use them",
            names = listing(&names.values)
        ),
        _ => text!(
            "this board's cells are written as {marks}",
            marks = listing(marks.iter().map(|mark| format!("`{mark}`")))
        ),
    };
    Diagnostic::new(text!("`{mark}` stands for nothing in this picture", mark))
        .hint(hint)
        .into()
}

/// A value that `kind` has no mark for is written as `?`. That happens where a grid is written
/// without its type, as in a fingerprint.
pub fn picture(grid: &Grid, kind: &Kind) -> String {
    let marks = picture_marks(kind);
    let row = |cells: &[u8]| {
        cells
            .iter()
            .map(|&held| marks.get(usize::from(held)).unwrap_or(&'?'))
            .collect::<String>()
    };
    grid.cells
        .chunks(grid.size.cols.max(1))
        .rev()
        .map(row)
        .collect::<Vec<_>>()
        .join("/")
}
