//! A position in a box, small enough for a picture to have hundreds.

use maud::{Markup, html};

use super::canvas::{LINE, line_at, text_width};
use super::frame::{OUTLINE, tenths};
use crate::query::{Board, View};

const CELL: f64 = 14.0;
const PADDING: f64 = 6.0;

pub struct Sticker<'a> {
    pub view: &'a View,
    /// The move that has led here.
    pub above: Option<String>,
    pub below: Option<String>,
    pub fill: &'static str,
}

fn board_width(board: &Board) -> f64 {
    CELL * board.size.cols as f64
}

fn board(board: &Board, left: f64, top: f64) -> Markup {
    html! {
        @for (row, marks) in board.rows().enumerate() {
            @for (col, &mark) in marks.iter().enumerate() {
                @let (x, y) = (left + CELL * col as f64, top + CELL * row as f64);
                rect x=(tenths(x)) y=(tenths(y)) width=(CELL) height=(CELL) stroke="#999"
                    fill=(if mark == '#' { "#555" } else { "white" }) {}
                @if !matches!(mark, '.' | '#') {
                    text x=(tenths(x + CELL / 2.0)) y=(tenths(y + CELL - 3.0)) text-anchor="middle"
                        font-size="11" font-weight="bold" { (mark) }
                }
            }
        }
    }
}

impl Sticker<'_> {
    /// The lines under the boards.
    fn lower_lines(&self) -> impl Iterator<Item = &String> {
        Some(&self.view.caption)
            .filter(|it| !it.is_empty())
            .into_iter()
            .chain(&self.below)
    }

    fn boards_height(&self) -> f64 {
        let heights = self
            .view
            .boards
            .iter()
            .map(|board| CELL * board.size.rows as f64 + PADDING);
        heights.fold(0.0, f64::max)
    }

    pub fn width(&self) -> f64 {
        let boards: f64 = self
            .view
            .boards
            .iter()
            .map(|board| board_width(board) + PADDING)
            .sum();
        let lines = self
            .above
            .iter()
            .chain(self.lower_lines())
            .map(|line| text_width(line));
        lines.fold(boards - PADDING, f64::max).max(CELL) + 2.0 * PADDING
    }

    pub fn height(&self) -> f64 {
        let lines = self.above.iter().chain(self.lower_lines()).count();
        LINE * lines as f64 + self.boards_height() + PADDING
    }

    /// In a box of this width, whose top left corner is here.
    pub fn draw(&self, left: f64, top: f64, width: f64) -> Markup {
        let x = left + PADDING;
        let boards_top = top + PADDING / 2.0 + if self.above.is_some() { LINE } else { 0.0 };
        let lefts = self.view.boards.iter().scan(x, |next, board| {
            Some(std::mem::replace(
                next,
                *next + board_width(board) + PADDING,
            ))
        });
        html! {
            g {
                title { (self.view.line) }
                rect x=(tenths(left)) y=(tenths(top)) width=(tenths(width)) height=(tenths(self.height()))
                    rx="5" fill=(self.fill) stroke=(OUTLINE) {}
                @if let Some(line) = &self.above { g fill="#333" { (line_at(x, top + PADDING / 2.0, line)) } }
                @for (each, x) in self.view.boards.iter().zip(lefts) {
                    (board(each, x, boards_top + PADDING / 2.0))
                }
                @for (index, line) in self.lower_lines().enumerate() {
                    g font-weight=[(*line == self.view.caption).then_some("bold")] {
                        (line_at(x, boards_top + self.boards_height() + LINE * index as f64, line))
                    }
                }
            }
        }
    }
}
