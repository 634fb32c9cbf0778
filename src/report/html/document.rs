//! What stands around the body of a page.

use std::io::{self, Write};

use maud::{DOCTYPE, PreEscaped, html};

use crate::base::Lang;
use crate::report::Look;
use crate::report::markup::write_markup;

const OF_PAGE: &str = "body{font:15px/1.4 system-ui,sans-serif;margin:2em;color:#111;background:#fff;print-color-adjust:exact}";
const OF_FRAGMENT: &str =
    ".zug{font:15px/1.4 system-ui,sans-serif;padding:1em;color:#111;background:#fff;overflow:auto}";

/// Each has one selector, so that a prefix confines it.
const RULES: [&str; 18] = [
    "table{border-collapse:collapse}",
    ".strategy>*>tr>*{border:1px solid #777;padding:4px 10px;text-align:left;vertical-align:top}",
    ".board{display:inline-table;vertical-align:middle;margin:3px 6px 3px 0}",
    ".board td{width:17px;min-width:17px;height:17px;padding:0;border:1px solid #888;\
    text-align:center;font:bold 13px/1 sans-serif}",
    ".board th{padding:0 2px;font:10px sans-serif;color:#666}",
    ".map>*>tr>*{border:1px solid #999;min-width:1.6em;text-align:center}",
    ".key{border-collapse:separate;margin-top:1em}",
    "small{color:#444}",
    "details{margin:3px 0 3px 1.5em}",
    ".leaf{margin:3px 0 3px 1.5em;padding-left:1em}",
    "summary{cursor:pointer;display:list-item}",
    ".target{display:inline-block;margin:0 1.5em 1em 0}",
    ".rules{max-width:48em}",
    ".rules code{white-space:pre-wrap}",
    ".variant{max-width:42em;font:13pt/1.45 serif}",
    ".variant h1{font-size:17pt}",
    ".question{break-inside:avoid;margin-top:1.6em}",
    ":target{outline:2px solid #c60}",
];

pub fn begin(title: &str, look: Look, out: &mut dyn Write) -> io::Result<()> {
    let lang = match look.lang {
        Lang::En => "en",
        Lang::Ru => "ru",
    };
    if look.is_fragment {
        let rules = RULES.map(|rule| format!(".zug {rule}")).concat();
        writeln!(out, "<div class=\"zug\" lang=\"{lang}\">")?;
        return write_markup(html! { style { (OF_FRAGMENT) (PreEscaped(rules)) } }, out);
    }
    let head = html! {
        head {
            meta charset="utf-8";
            title { @if title.is_empty() { "zug" } @else { (title) } }
            style { (OF_PAGE) (PreEscaped(RULES.concat())) }
        }
    };
    write_markup(html! { (DOCTYPE) }, out)?;
    writeln!(out, "<html lang=\"{lang}\">")?;
    write_markup(head, out)?;
    writeln!(out, "<body>")
}

pub fn end(look: Look, out: &mut dyn Write) -> io::Result<()> {
    if look.is_fragment {
        writeln!(out, "</div>")
    } else {
        writeln!(out, "</body>\n</html>")
    }
}
