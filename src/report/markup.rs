//! The one way out for HTML and SVG.

use std::io::{self, Write};

use maud::Markup;

use super::clean;

/// Elements as one line.
///
/// maud escapes what would read as markup, but lets through the characters that XML forbids or a
/// terminal would obey. No template has any, so they are replaced here, in the finished text.
pub fn markup_text(markup: Markup) -> String {
    clean(&markup.into_string()).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}

pub fn write_markup(markup: Markup, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", markup_text(markup))
}

#[cfg(test)]
mod tests {
    use maud::html;

    use super::*;

    #[test]
    fn text_stays_text_in_elements_and_attributes() {
        let awkward = "<\"&\u{1b}\0\u{202E}\u{FFFF}";
        let mut out = Vec::new();
        write_markup(html! { a title=(awkward) { (awkward) } }, &mut out).unwrap();
        let safe = "&lt;&quot;&amp;\u{FFFD}\u{FFFD}\u{FFFD}\u{FFFD}";
        assert_eq!(out, format!("<a title=\"{safe}\">{safe}</a>\n").as_bytes());
    }
}
