//! Pictures: of positions, of trees, of a sweep and of a value.
//!
//! SVG is XML, which has no void elements: in a template each one ends with `{}`, never with `;`.

mod axis;
mod canvas;
mod frame;
mod gallery;
mod graded;
mod map;
mod plot;
mod scene;
mod sticker;
mod thermograph;
mod tree;

use std::io::{self, Write};

use super::Look;
use super::graded::Graded;
use super::markup::write_markup;
use super::survey::Survey;
pub use gallery::GalleryRenderer;
pub use scene::{Purpose, Sitter, draw_scene, part_colour};
pub use thermograph::thermograph;
pub use tree::{TreeRenderer, game_tree};

/// A plot for one setting, a map for two.
pub fn write_survey(
    survey: &Survey,
    title: &str,
    subject: &str,
    look: Look,
    out: &mut dyn Write,
) -> io::Result<()> {
    if let Some(table) = Graded::of(survey) {
        return write_markup(graded::picture(table, title, look), out);
    }
    let figure = match survey.axes.len() {
        1 => plot::figure(survey, subject, look),
        _ => map::figure(survey, look),
    };
    write_markup(figure.framed(title), out)
}
