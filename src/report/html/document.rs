//! What stands around the body of a page.

use std::io::{self, Write};

use maud::{DOCTYPE, PreEscaped, html};

use crate::base::Lang;
use crate::report::markup::write_markup;

const STYLE: &str = "\
    body{font:15px/1.4 system-ui,sans-serif;margin:2em;color:#111;background:#fff}\
    table{border-collapse:collapse}\
    .strategy>*>tr>*{border:1px solid #777;padding:4px 10px;text-align:left;vertical-align:top}\
    .board{display:inline-table;vertical-align:middle;margin:3px 6px 3px 0}\
    .board td{width:17px;min-width:17px;height:17px;padding:0;border:1px solid #888;\
    text-align:center;font:bold 13px/1 sans-serif}\
    .board th{padding:0 2px;font:10px sans-serif;color:#666}\
    .map>*>tr>*{border:1px solid #999;min-width:1.6em;text-align:center}\
    .key{border-collapse:separate;margin-top:1em}\
    small{color:#444}\
    details,.leaf{margin:3px 0 3px 1.5em}\
    summary{cursor:pointer}\
    .leaf{padding-left:1em}\
    .target{display:inline-block;margin:0 1.5em 1em 0}\
    :target{outline:2px solid #c60}";

pub fn begin(title: &str, lang: Lang, out: &mut dyn Write) -> io::Result<()> {
    let root = match lang {
        Lang::En => "<html lang=\"en\">",
        Lang::Ru => "<html lang=\"ru\">",
    };
    let head = html! {
        head {
            meta charset="utf-8";
            title { @if title.is_empty() { "zug" } @else { (title) } }
            style { (PreEscaped(STYLE)) }
        }
    };
    write_markup(html! { (DOCTYPE) }, out)?;
    writeln!(out, "{root}")?;
    write_markup(head, out)?;
    writeln!(out, "<body>")
}

pub fn end(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "</body>\n</html>")
}
