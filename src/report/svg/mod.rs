//! Pictures: of a position, and of a sweep.
//!
//! SVG is XML, which has no void elements: in a template each one ends with `{}`, never with `;`.

mod axis;
mod frame;
mod map;
mod plot;
mod scene;

use std::io::{self, Write};

use super::Look;
use super::markup::write_markup;
use super::survey::Survey;
pub use scene::{Purpose, Sitter, draw_scene};

/// A plot for one setting, a map for two.
pub fn write_survey(
    survey: &Survey,
    title: &str,
    subject: &str,
    look: Look,
    out: &mut dyn Write,
) -> io::Result<()> {
    let figure = match survey.axes.len() {
        1 => plot::figure(survey, subject, look),
        _ => map::figure(survey, look),
    };
    write_markup(figure.framed(title), out)
}
