//! A strategy as one page that needs nothing else: no script, no font, no picture.

use std::io::{self, Write};

use super::drawing::column_name;
use super::outline::{self, Ending, Entry};
use super::{Body, Look, Renderer, Report, clean, phrase};
use crate::base::{Lang, Text, text};
use crate::program::Program;
use crate::proof::Proof;
use crate::query::{Board, Judgement, View};

pub struct HtmlRenderer {
    pub look: Look,
    pub has_begun: bool,
}

const STYLE: &str = "body{font:15px/1.4 system-ui,sans-serif;margin:2em;color:#111;background:#fff}\
table{border-collapse:collapse}.strategy>*>tr>*{border:1px solid #777;padding:4px 10px;text-align:left;vertical-align:top}\
.board{display:inline-table;vertical-align:middle;margin:3px 6px 3px 0}\
.board td{width:17px;min-width:17px;height:17px;padding:0;border:1px solid #888;text-align:center;font:bold 13px/1 sans-serif}\
.board th{padding:0 2px;font:10px sans-serif;color:#666}small{color:#444}\
details,.leaf{margin:3px 0 3px 1.5em}summary{cursor:pointer}.leaf{padding-left:1em}\
.target{display:inline-block;margin:0 1.5em 1em 0}:target{outline:2px solid #c60}";

/// Text for HTML or SVG, in an element or a quoted attribute.
pub fn escape(text: &str) -> String {
    clean(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}

/// A table, and not a picture, so that it survives being pasted.
fn board(board: &Board) -> String {
    let cell = |&mark: &char| match mark {
        '.' => "<td></td>".to_owned(),
        '#' => "<td bgcolor=\"#555555\" style=\"color:#555\">■</td>".to_owned(),
        _ => format!("<td>{}</td>", escape(&mark.to_string())),
    };
    let row = |(from_top, marks): (usize, &[char])| {
        format!(
            "<tr><th>{}</th>{}</tr>",
            board.size.rows - from_top,
            marks.iter().map(cell).collect::<String>()
        )
    };
    let letters: String = (0..board.size.cols)
        .map(|index| format!("<th>{}</th>", column_name(index, board.size.cols)))
        .collect();
    format!(
        "<table class=\"board\">{}<tr><th></th>{letters}</tr></table>",
        board.rows().enumerate().map(row).collect::<String>()
    )
}

fn position(view: &View) -> String {
    view.boards
        .iter()
        .map(board)
        .chain([escape(&view.caption)])
        .collect()
}

struct Page<'a> {
    program: &'a Program,
    proof: &'a Proof,
    look: Look,
}

impl Page<'_> {
    fn say(&self, message: &Text) -> String {
        escape(&self.look.say(message))
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let (program, proof, start) = (self.program, self.proof, &self.proof.graph.nodes[0]);
        let turn = self.say(&text!(
            "{player} to move",
            player = program.player_name(start.state.mover)
        ));
        writeln!(
            out,
            "<h1>{}</h1>\n<div>{} <small>{turn}</small></div>",
            escape(&program.title),
            position(&start.view)
        )?;
        let lines = [
            phrase::sentence(program, Judgement::Exact(proof.value), start.state.mover),
            outline::claim(program, proof),
            outline::extent(proof),
        ];
        writeln!(
            out,
            "<p>{}</p>",
            lines.map(|line| self.say(&line)).join("<br>\n")
        )?;
        if proof.by_targets {
            writeln!(
                out,
                "<h2>{}</h2>",
                self.say(&super::proof::targets_title(program, proof))
            )?;
            return proof.targets().try_for_each(|node| {
                writeln!(out, "<div class=\"target\">{}</div>", position(&node.view))
            });
        }
        self.table(out)?;
        writeln!(out, "<h2>{}</h2>", self.say(&text!("Branch by branch")))?;
        self.tree(out)
    }

    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        let (entries, is_whole) =
            outline::fitting(self.proof, 16, |entries| outline::rows(entries) <= 400);
        let plies = outline::plies(&entries);
        let titles: String = outline::column_titles(self.program, self.proof, plies)
            .iter()
            .map(|title| format!("<th>{}</th>", self.say(title)))
            .collect();
        write!(
            out,
            "<table class=\"strategy\" border=\"1\" cellpadding=\"4\" cellspacing=\"0\">\n<thead><tr>{titles}</tr></thead>\n<tbody>\n"
        )?;
        let mut begins_row = true;
        for (index, entry) in entries.iter().enumerate() {
            let below = entries[index + 1..]
                .iter()
                .take_while(|later| later.depth > entry.depth)
                .count();
            let made = entry
                .move_words(self.program)
                .map_or(String::new(), |words| {
                    format!("<small>{}</small><br>", escape(&words))
                });
            let remark = entry
                .remark(self.program, self.proof)
                .map_or(String::new(), |remark| {
                    format!(" <b>{}</b>", self.say(&remark))
                });
            let shade = if entry
                .via
                .is_some_and(|(_, mover)| mover == self.proof.player)
            {
                " bgcolor=\"#eef5ee\""
            } else {
                ""
            };
            let rows = outline::rows(&entries[index..=index + below]);
            write!(
                out,
                "{}<td rowspan=\"{rows}\"{shade}>{made}{}{remark}</td>",
                if begins_row { "<tr>" } else { "" },
                position(&entry.node.view)
            )?;
            begins_row = entry.ending != Ending::Open;
            if begins_row {
                writeln!(out, "{}</tr>", "<td></td>".repeat(plies - entry.depth))?;
            }
        }
        writeln!(out, "</tbody></table>")?;
        if is_whole {
            Ok(())
        } else {
            writeln!(
                out,
                "<p>{}</p>",
                self.say(&text!("The table is cut. The whole strategy is below."))
            )
        }
    }

    fn line(&self, entry: &Entry) -> String {
        let made = entry.via.map_or(String::new(), |(edge, mover)| {
            format!(
                "{}: <b>{}</b> → ",
                escape(self.program.player_name(mover)),
                escape(&edge.label)
            )
        });
        let remark = entry
            .remark(self.program, self.proof)
            .map_or(String::new(), |remark| self.say(&remark));
        let remark = if entry.ending == Ending::Repeat {
            format!("<a href=\"#p{}\">{remark}</a>", entry.number)
        } else {
            remark
        };
        format!("{made}{} {remark}", position(&entry.node.view))
    }

    /// Browsers flatten elements that nest too deeply, so a branch past this depth is continued further down the page.
    fn tree(&self, out: &mut dyn Write) -> io::Result<()> {
        const DEEPEST: usize = 40;
        const OPEN_PLIES: usize = 2;
        let entries = outline::outline(self.proof, usize::MAX);
        // For each entry, the first one after its branch.
        let (mut ends, mut open) = (vec![entries.len(); entries.len()], Vec::<usize>::new());
        for (index, entry) in entries.iter().enumerate() {
            std::iter::from_fn(|| open.pop_if(|above| entries[*above].depth >= entry.depth))
                .for_each(|above| ends[above] = index);
            open.push(index);
        }
        let mut sections = std::collections::VecDeque::from([0]);
        while let Some(first) = sections.pop_front() {
            let (mut index, mut nesting) = (first, 0);
            while let Some(entry) = entries[..ends[first]].get(index) {
                let level = entry.depth - entries[first].depth;
                write!(out, "{}", "</details>".repeat(nesting - level))?;
                (nesting, index) = (level, index + 1);
                if entry.ending != Ending::Open {
                    writeln!(out, "<div class=\"leaf\">{}</div>", self.line(entry))?;
                } else if level == DEEPEST {
                    writeln!(
                        out,
                        "<div class=\"leaf\">{} <a href=\"#p{}\">{}</a></div>",
                        self.line(entry),
                        entry.number,
                        self.say(&text!("continued below"))
                    )?;
                    sections.push_back(index - 1);
                    index = ends[index - 1];
                } else {
                    writeln!(
                        out,
                        "<details{}><summary id=\"p{}\">{}</summary>",
                        if level < OPEN_PLIES { " open" } else { "" },
                        entry.number,
                        self.line(entry)
                    )?;
                    nesting += 1;
                }
            }
            writeln!(out, "{}", "</details>".repeat(nesting))?;
        }
        Ok(())
    }
}

impl Renderer for HtmlRenderer {
    fn add(&mut self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        let Report::Row(super::Row {
            program,
            body: Body::Proof(proof),
            ..
        }) = report
        else {
            return Ok(());
        };
        if !std::mem::replace(&mut self.has_begun, true) {
            let (lang, title) = (
                if self.look.lang == Lang::Ru {
                    "ru"
                } else {
                    "en"
                },
                escape(if program.title.is_empty() {
                    "zug"
                } else {
                    &program.title
                }),
            );
            writeln!(
                out,
                "<!DOCTYPE html>\n<html lang=\"{lang}\">\n<head>\n<meta charset=\"utf-8\">\n<title>{title}</title>\n<style>{STYLE}</style>\n</head>\n<body>"
            )?;
        }
        Page {
            program,
            proof,
            look: self.look,
        }
        .write(out)
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        if self.has_begun {
            writeln!(out, "</body>\n</html>")
        } else {
            Ok(())
        }
    }
}
