//! A board with its pieces and coordinates.

use maud::{Markup, html};

use super::part::{LABEL_HEIGHT, Outline, Part, Pen, label, moved};
use super::piece::{SIDE, piece};
use crate::program::Size;
use crate::query::Board;
use crate::report::drawing::column_name;

pub const WOOD: &str = "#f1dfba";
const LINES: &str = "#a9895a";
const FRESH: &str = "#f0bd5a";
const SQUARE: Outline = Outline {
    width: SIDE,
    height: SIDE,
    rounding: 0.0,
};

pub fn draw(board: &Board, pen: Pen) -> Part {
    let size = board.size;
    let margin = if pen.is_for_play() { LABEL_HEIGHT } else { 0.0 };
    let width = size.cols as f64 * SIDE;
    let height = size.rows as f64 * SIDE;
    let content = html! {
        rect width=(width) height=(height) fill=(WOOD) {}
        @for spot in pen.fresh.iter().filter(|spot| spot.panel == pen.panel) {
            (on_cell(size, spot.item, SQUARE.filled(FRESH, None)))
        }
        path d=(lines(size)) stroke=(LINES) stroke-width="1.5" stroke-linecap="square" {}
        @for index in 0..size.area() { (cell(board, index, pen)) }
        @if pen.is_for_play() { (coordinates(size)) }
    };
    Part {
        width: width + margin,
        height: height + margin,
        content: moved(margin, 0.0, content),
    }
}

fn on_cell(size: Size, index: usize, content: Markup) -> Markup {
    let x = ((index % size.cols) as f64 + 0.5) * SIDE;
    let y = ((size.rows - index / size.cols) as f64 - 0.5) * SIDE;
    moved(x, y, content)
}

fn cell(board: &Board, index: usize, pen: Pen) -> Markup {
    let code = usize::from(board.held[index]);
    if code == 0 && !pen.is_for_play() {
        return html! {};
    }
    let content = html! { @if code != 0 { (piece(&board.kind, code, pen)) } };
    on_cell(
        board.size,
        index,
        pen.tappable(pen.spot(index), SQUARE, content),
    )
}

fn lines(size: Size) -> String {
    let width = size.cols as f64 * SIDE;
    let height = size.rows as f64 * SIDE;
    let upright = (0..=size.cols).map(|col| format!("M{} 0v{height}", col as f64 * SIDE));
    let level = (0..=size.rows).map(|row| format!("M0 {}h{width}", row as f64 * SIDE));
    upright.chain(level).collect()
}

fn coordinates(size: Size) -> Markup {
    let below = size.rows as f64 * SIDE + LABEL_HEIGHT / 2.0 + 1.0;
    html! {
        @for col in 0..size.cols {
            (label((col as f64 + 0.5) * SIDE, below, &column_name(col, size.cols)))
        }
        @for row in 0..size.rows {
            @let y = ((size.rows - row) as f64 - 0.5) * SIDE;
            (label(-LABEL_HEIGHT / 2.0 - 1.0, y, &(row + 1).to_string()))
        }
    }
}
