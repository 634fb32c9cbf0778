//! A strategy as a table and as a tree that folds.
//!
//! A page can be larger than memory, so the elements that hold all of a strategy (`html`, `body`
//! and `details`) are opened and closed by fixed tags. Everything else comes from a template.

use std::collections::VecDeque;
use std::io::{self, Write};

use maud::{Markup, html};

use super::position::position;
use crate::base::{Text, text};
use crate::classroom::Statement;
use crate::program::Program;
use crate::proof::Proof;
use crate::query::Judgement;
use crate::report::markup::write_markup;
use crate::report::outline::{self, Ending, Entry, Titles};
use crate::report::{Look, phrase};

/// A larger table is of no use in a document, and the tree under it has everything.
const TABLE_PLIES: usize = 16;
const TABLE_ROWS: usize = 400;
/// Browsers flatten elements that nest too deeply, so a deeper branch is continued further down.
const DEEPEST_NESTING: usize = 40;
/// The tree starts with one move of each player unfolded.
const UNFOLDED_PLIES: usize = 2;

/// The part of the document for one strategy.
pub struct Page<'a> {
    pub program: &'a Program,
    pub proof: &'a Proof,
    pub rules: &'a Statement,
    pub look: Look,
}

impl Page<'_> {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        write_markup(self.introduction(), out)?;
        if self.proof.by_targets {
            let title = outline::targets_title(self.program, self.proof);
            write_markup(self.subheading(&title), out)?;
            for node in self.proof.targets() {
                write_markup(html! { div class="target" { (position(&node.view)) } }, out)?;
            }
            return Ok(());
        }
        write_markup(self.table(), out)?;
        write_markup(self.subheading(&text!("Branch by branch")), out)?;
        Tree::new(self).write(out)
    }

    fn subheading(&self, title: &Text) -> Markup {
        html! { h2 { (self.look.say(title)) } }
    }

    /// For a reader who has only this page.
    fn rules(&self) -> Markup {
        let Statement {
            paragraphs,
            params,
            code,
        } = self.rules;
        html! {
            section class="rules" {
                @for paragraph in paragraphs { p { (self.look.lang.describe(paragraph)) } }
                @if !params.is_empty() {
                    p { (self.look.say(&text!("In this game {params}.", params = params.join(", ")))) }
                }
                details open[paragraphs.iter().all(String::is_empty)] {
                    summary { (self.look.say(&text!("The rules as zug reads them"))) }
                    code { @for line in code.lines() { (line) br; } }
                }
            }
        }
    }

    fn introduction(&self) -> Markup {
        let start = &self.proof.graph.nodes[0];
        let turn = phrase::turn(self.program, start.state.mover);
        let value = Judgement::Exact(self.proof.value);
        let result = self.look.sentence(self.program, value, start.state.mover);
        html! {
            h1 { (self.look.title(self.program)) }
            (self.rules())
            div { (position(&start.view)) " " small { (self.look.say(&turn)) } }
            p {
                (self.look.say(&result)) br;
                (self.look.say(&outline::claim(self.program, self.proof))) br;
                (self.look.say(&outline::extent(self.proof)))
            }
        }
    }

    /// A column for each ply and a row for each play. Its looks are in attributes, which a word
    /// processor keeps.
    fn table(&self) -> Markup {
        let entries = outline::fitting(self.proof, TABLE_PLIES, |entries| {
            outline::rows(entries) <= TABLE_ROWS
        });
        let plies = outline::plies(&entries);
        let ends = outline::branch_ends(&entries);
        let indices: Vec<usize> = (0..entries.len()).collect();
        let rows = indices.split_inclusive(|&index| entries[index].ending != Ending::Open);
        let cut_note = text!("The table is cut. The whole strategy is below.");
        html! {
            table class="strategy" border="1" cellpadding="4" cellspacing="0" {
                thead {
                    tr {
                        @for title in outline::column_titles(self.program, &entries, Some(self.proof.player), Titles::Numbered) {
                            th { (self.look.say(&title)) }
                        }
                    }
                }
                tbody {
                    @for row in rows {
                        @let leaf = &entries[row[row.len() - 1]];
                        tr {
                            @for &index in row { (self.cell(&entries[index..ends[index]])) }
                            @for _ in leaf.depth..plies { td {} }
                        }
                    }
                }
            }
            @if !outline::is_whole(&entries) {
                p { (self.look.say(&cut_note)) }
            }
        }
    }

    /// The cell of a branch's first entry, as tall as the branch.
    fn cell(&self, branch: &[Entry]) -> Markup {
        let entry = &branch[0];
        let shade = entry.is_move_of(self.proof.player).then_some("#eef5ee");
        html! {
            td rowspan=(outline::rows(branch)) bgcolor=[shade] {
                @if let Some(words) = entry.move_words(self.program, self.look) {
                    small { (words) } br;
                }
                (position(&entry.node.view))
                @if let Some(remark) = entry.remark(self.program, self.proof) {
                    " " b { (self.look.say(&remark)) }
                }
            }
        }
    }

    /// An entry as the tree shows it.
    fn line(&self, entry: &Entry) -> Markup {
        html! {
            @if let Some((edge, mover)) = entry.via {
                small { (if self.program.uses_again { entry.depth } else { entry.depth.div_ceil(2) }) "." } " "
                (self.look.say(&self.program.player(mover))) ": " b { (edge.label) } " → "
            }
            (position(&entry.node.view)) " "
            @if let Some(remark) = entry.remark(self.program, self.proof) {
                @if entry.ending == Ending::Repeat {
                    (self.link(entry, &remark))
                } @else {
                    (self.look.say(&remark))
                }
            }
        }
    }

    /// A link to where the moves of an entry's position are shown.
    fn link(&self, entry: &Entry, words: &Text) -> Markup {
        html! { a href={ "#p" (entry.number) } { (self.look.say(words)) } }
    }
}

/// The whole strategy, as branches that fold.
struct Tree<'a> {
    page: &'a Page<'a>,
    entries: Vec<Entry<'a>>,
    ends: Vec<usize>,
    /// The entries whose branches are still to be written, each from the left margin.
    postponed: VecDeque<usize>,
}

impl<'a> Tree<'a> {
    fn new(page: &'a Page<'a>) -> Self {
        let entries = outline::outline(page.proof, usize::MAX);
        Self {
            page,
            ends: outline::branch_ends(&entries),
            entries,
            postponed: VecDeque::from([0]),
        }
    }

    fn write(mut self, out: &mut dyn Write) -> io::Result<()> {
        while let Some(index) = self.postponed.pop_front() {
            self.write_branch(index, 0, out)?;
        }
        Ok(())
    }

    /// Recurses no deeper than `DEEPEST_NESTING`, however long the game.
    fn write_branch(
        &mut self,
        index: usize,
        nesting: usize,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        debug_assert!(nesting <= DEEPEST_NESTING);
        let entry = &self.entries[index];
        let line = self.page.line(entry);
        if entry.ending != Ending::Open {
            return write_markup(html! { div class="leaf" { (line) } }, out);
        }
        if nesting == DEEPEST_NESTING {
            self.postponed.push_back(index);
            let link = self.page.link(entry, &text!("continued below"));
            return write_markup(html! { div class="leaf" { (line) " " (link) } }, out);
        }
        if nesting < UNFOLDED_PLIES {
            write!(out, "<details open>")?;
        } else {
            write!(out, "<details>")?;
        }
        write_markup(html! { summary id={ "p" (entry.number) } { (line) } }, out)?;
        let mut child = index + 1;
        while child < self.ends[index] {
            self.write_branch(child, nesting + 1, out)?;
            child = self.ends[child];
        }
        write!(out, "</details>")
    }
}
