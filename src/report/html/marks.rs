//! A class's marks, as a table that pastes into a word processor.

use std::io::{self, Write};

use maud::html;

use super::document;
use crate::base::text;
use crate::report::Look;
use crate::report::markup::write_markup;

/// The first row is the header. A cell may say whether it is a right answer.
pub fn write_marks(
    rows: &[Vec<(String, Option<bool>)>],
    look: Look,
    out: &mut dyn Write,
) -> io::Result<()> {
    let title = look.say(&text!("Marks"));
    let fill = |is_right: bool| if is_right { "#d9f0dd" } else { "#fcdcd8" };
    let table = html! {
        h1 { (title) }
        table class="marks" border="1" cellpadding="4" cellspacing="0" {
            @for (index, row) in rows.iter().enumerate() {
                tr {
                    @for (cell, is_right) in row {
                        @if index == 0 { th scope="col" { (cell) } } @else { td bgcolor=[is_right.map(fill)] { (cell) } }
                    }
                }
            }
        }
    };
    document::begin(&title, look, out)?;
    write_markup(table, out)?;
    document::end(look, out)
}
