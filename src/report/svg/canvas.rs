//! A picture that is as large as its content, under a title. Lengths are pixels.

use maud::{Markup, html};

use super::frame::tenths;
use crate::report::drawing::width;

/// All letters of the picture's font are this wide, so a text's room is known without the font.
pub const LETTER: f64 = 7.9;
pub const LINE: f64 = 18.0;
const MARGIN: f64 = 16.0;

pub fn text_width(text: &str) -> f64 {
    width(text) as f64 * LETTER
}

/// A line of text whose box has its top left corner here.
pub fn line_at(x: f64, y: f64, text: &str) -> Markup {
    html! { text x=(tenths(x)) y=(tenths(y + 13.5)) { (text) } }
}

pub struct Canvas {
    pub width: f64,
    pub height: f64,
    /// Its top left corner is the origin.
    pub content: Markup,
}

impl Canvas {
    /// The whole picture. The first of the lines above the content is its title.
    pub fn under(&self, lines: &[String]) -> Markup {
        let widest = lines
            .iter()
            .map(|line| text_width(line))
            .fold(self.width, f64::max);
        let top = MARGIN + LINE * (lines.len() as f64 + 0.6);
        let width = (widest + 2.0 * MARGIN).ceil();
        let height = (top + self.height + MARGIN).ceil();
        html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
                viewBox={ "0 0 " (width) " " (height) } role="img" aria-label=(lines.join(" "))
                font-family="Consolas, Menlo, DejaVu Sans Mono, monospace" font-size="13"
            {
                rect width="100%" height="100%" fill="white" {}
                @for (index, line) in lines.iter().enumerate() {
                    g font-weight=[(index == 0).then_some("bold")] {
                        (line_at(MARGIN, MARGIN + LINE * index as f64, line))
                    }
                }
                g transform={ "translate(" (MARGIN) " " (tenths(top)) ")" } { (self.content) }
            }
        }
    }
}
