//! What a plot and a map share: the page, its title, the frame and the axes. Lengths are pixels.

use maud::{Markup, html};

use super::axis::Axis;

/// The corner of the frame. The title and the upright axis lie outside it.
pub const LEFT: f64 = 80.0;
pub const TOP: f64 = 50.0;
/// The longer side of a large map.
pub const SIDE: f64 = 600.0;
/// Right of the frame, for a legend.
const RIGHT_MARGIN: f64 = 220.0;
/// Under the frame, for the labels and the title of its axis.
const BOTTOM_MARGIN: f64 = 60.0;
/// The page around a small frame still has room for the title and for a whole legend.
const LEAST_WIDTH: f64 = 200.0;
const LEAST_HEIGHT: f64 = 260.0;

pub const OUTLINE: &str = "#444";

/// A coordinate of text.
pub fn tenths(length: f64) -> String {
    format!("{length:.1}")
}

/// A coordinate of a cell, which may be smaller than a pixel.
pub fn hundredths(length: f64) -> String {
    format!("{length:.2}")
}

pub struct Figure {
    pub width: f64,
    pub height: f64,
    pub across: Axis,
    pub up: Axis,
    /// In the coordinates of the page.
    pub content: Markup,
}

impl Figure {
    /// The whole picture.
    pub fn framed(&self, title: &str) -> Markup {
        let width = format!("{:.0}", LEFT + self.width.max(LEAST_WIDTH) + RIGHT_MARGIN);
        let height = format!("{:.0}", TOP + self.height.max(LEAST_HEIGHT) + BOTTOM_MARGIN);
        html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
                viewBox={ "0 0 " (width) " " (height) } font-family="sans-serif" font-size="13"
            {
                rect width="100%" height="100%" fill="white" {}
                text x=(tenths(LEFT)) y="30.0" text-anchor="start" font-size="17"
                    font-weight="bold" { (title) }
                (self.content)
                rect x=(hundredths(LEFT)) y=(hundredths(TOP)) width=(hundredths(self.width))
                    height=(hundredths(self.height)) fill="none" stroke=(OUTLINE) {}
                (self.axes())
            }
        }
    }

    fn axes(&self) -> Markup {
        let bottom = TOP + self.height;
        let middle = tenths(TOP + self.height / 2.0);
        html! {
            @for tick in &self.across.ticks {
                text x=(tenths(LEFT + tick.share * self.width)) y=(tenths(bottom + 18.0))
                    text-anchor="middle" { (tick.label) }
            }
            @for tick in &self.up.ticks {
                text x=(tenths(LEFT - 6.0)) y=(tenths(bottom - tick.share * self.height + 4.5))
                    text-anchor="end" { (tick.label) }
            }
            text x=(tenths(LEFT + self.width / 2.0)) y=(tenths(bottom + 42.0))
                text-anchor="middle" font-style="italic" { (self.across.title) }
            text x="18.0" y=(middle) text-anchor="middle" font-style="italic"
                transform={ "rotate(-90 18 " (middle) ")" } { (self.up.title) }
        }
    }
}
