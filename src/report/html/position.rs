//! A position in a page.

use maud::{Markup, html};

use crate::query::{Board, View};
use crate::report::drawing::column_name;

/// A table, and not a picture, so that it survives being pasted.
fn board(board: &Board) -> Markup {
    html! {
        table class="board" {
            @for (from_top, marks) in board.rows().enumerate() {
                tr {
                    th { (board.size.rows - from_top) }
                    @for &mark in marks {
                        @match mark {
                            '.' => { td {} }
                            '#' => { td bgcolor="#555555" style="color:#555" { "■" } }
                            _ => { td { (mark) } }
                        }
                    }
                }
            }
            tr {
                th {}
                @for index in 0..board.size.cols {
                    th { (column_name(index, board.size.cols)) }
                }
            }
        }
    }
}

pub fn position(view: &View) -> Markup {
    html! {
        @for each in &view.boards { (board(each)) }
        (view.caption)
    }
}
