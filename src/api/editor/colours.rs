//! The colours of a whole file.

use serde::Serialize;

use crate::api::topics::is_built_in;
use crate::report::{Tint, tints};

/// A stretch of a text that has a colour. Offsets count UTF-16 units, as JavaScript does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Colour {
    /// Where it starts.
    pub from: usize,
    /// Where it ends.
    pub to: usize,
    /// What it is.
    pub tint: Tint,
}

/// In the order of the text, which may be broken in any way.
pub fn colours(text: &str) -> impl Iterator<Item = Colour> {
    let mut bytes_done = 0;
    let mut units_done = 0;
    tints(text, is_built_in).map(move |(range, tint)| {
        let from = units_done + text[bytes_done..range.start].encode_utf16().count();
        let to = from + text[range.clone()].encode_utf16().count();
        bytes_done = range.end;
        units_done = to;
        Colour { from, to, tint }
    })
}
