//! A position as a picture. Lengths are pixels, and words take the colour of the text around it.
//!
//! In a picture for play, each thing that can be tapped is a group with the attribute `data-spot`.
//! It holds an unseen `.halo` and a hidden `.note`, for a front end to mark it with.

mod board;
mod heaps;
mod part;
mod piece;
mod slots;

use maud::html;

use crate::program::{Cell, Enum};
use crate::query::scene::{Owners, Panel, Scene, Spot};
use crate::report::markup::markup_text;
pub use board::part_colour;
pub use part::Purpose;
use part::{Part, Pen};

/// Between panels.
const GAP: f64 = 20.0;
/// Boards stand side by side within this width.
const WIDEST_BAND: f64 = 560.0;
/// So that an outline at the edge isn't cut.
const MARGIN: f64 = 4.0;

pub struct Sitter<'a> {
    pub scene: &'a Scene,
    pub players: &'a Enum,
    pub owners: &'a Owners,
    /// What the last move has changed.
    pub fresh: &'a [Spot],
    /// The cells of each part of a sum, if the scene is just their board.
    pub parts: &'a [Vec<Cell>],
    /// Room is left for a heap of this size, so that the picture keeps its scale as heaps shrink.
    pub largest_heap: i64,
}

/// An `svg` element; `None` if there is nothing to draw.
pub fn draw_scene(sitter: &Sitter, purpose: Purpose) -> Option<String> {
    let panels = &sitter.scene.panels;
    let parts = panels.iter().enumerate().map(|(panel, each)| {
        let pen = Pen {
            panel,
            is_alone: panels.len() == 1,
            has_stones: sitter.scene.has_stones(),
            purpose,
            players: sitter.players,
            owners: sitter.owners,
            fresh: sitter.fresh,
        };
        match each {
            Panel::Board(board) => board::draw(board, sitter.parts, pen),
            Panel::Heaps(label, row) => {
                heaps::draw(row, sitter.largest_heap, pen).titled(label, pen)
            }
            Panel::Slots(label, row) => slots::draw(row, pen).titled(label, pen),
        }
    });
    let widest = if sitter.scene.has_board() && !sitter.scene.is_stacked {
        WIDEST_BAND
    } else {
        0.0
    };
    let whole = Part::flow(parts.filter(|part| part.width > 0.0), widest, GAP);
    if whole.width == 0.0 {
        return None;
    }
    let width = whole.width + 2.0 * MARGIN;
    let height = whole.height + 2.0 * MARGIN;
    Some(markup_text(html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
            viewBox={ (-MARGIN) " " (-MARGIN) " " (width) " " (height) }
            font-family="system-ui, sans-serif" text-anchor="middle"
            role="img" aria-label=(sitter.scene.line)
        {
            (whole.content)
        }
    }))
}
