//! Graphs for Graphviz. A value shows in a node's words and shape as well as its colour.

use std::io::{self, Write};

use super::{Body, Look, Renderer, Report, clean, phrase};
use crate::base::{Text, text};
use crate::game::{Outcome, Verdict};
use crate::program::{Player, Program};
use crate::proof::{Graph, Node};
use crate::query::Judgement;

pub struct DotRenderer {
    pub look: Look,
}

/// Lines as one quoted label. Graphviz reads `&…;` as an entity even there.
fn quoted(lines: impl IntoIterator<Item = String>) -> String {
    /// Graphviz refuses a longer string than 16 KiB, but joins those with a `+` between them.
    const PIECE: usize = 2000;
    let label: Vec<char> = lines
        .into_iter()
        .map(|line| clean(&line))
        .collect::<Vec<_>>()
        .join("\n")
        .chars()
        .collect();
    let escaped = |piece: &[char]| {
        String::from_iter(piece)
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('&', "&amp;")
            .replace('\n', "\\n")
    };
    format!(
        "\"{}\"",
        label
            .chunks(PIECE)
            .map(escaped)
            .collect::<Vec<_>>()
            .join("\" + \"")
    )
}

impl DotRenderer {
    fn node(&self, program: &Program, node: &Node) -> String {
        let (mover, view) = (node.state.mover, &node.view);
        let value = node.value.or(node
            .ending
            .map(|ending| Verdict::of_ending(ending, program.scoring)));
        let is_anonymous = program.impartial && node.value.is_some();
        let said = match value {
            Some(Verdict::Win(plies)) if is_anonymous => text!("win in {plies}", plies),
            Some(Verdict::Loss(plies)) if is_anonymous => text!("loss in {plies}", plies),
            Some(Verdict::Score(score)) => text!("score {score}", score),
            Some(value) => phrase::result(program, Judgement::Exact(value), mover),
            None => Text::Verbatim(if node.is_cut() { "…" } else { "" }.to_owned()),
        };
        let turn = (!is_anonymous && node.ending.is_none())
            .then(|| text!("{player} to move", player = program.player_name(mover)));
        let boards = view.boards.iter().flat_map(|board| {
            board.rows().map(|row| {
                row.iter()
                    .map(char::to_string)
                    .collect::<Vec<_>>()
                    .join(" ")
            })
        });
        let words = turn.iter().chain([&said]).map(|words| self.look.say(words));
        let label = quoted(
            boards
                .chain([view.caption.clone()])
                .chain(words)
                .filter(|line| !line.is_empty()),
        );
        let (style, fill) = match value.map(Verdict::outcome) {
            Some(Outcome::Win) => ("rounded,filled", "#cdeccd"),
            Some(Outcome::Loss) => ("bold,filled", "#f6c9c4"),
            Some(Outcome::Draw) => ("dashed,filled", "#fbf0bf"),
            None => ("rounded,filled", "white"),
        };
        format!(
            "label={label}, style=\"{style}\", fillcolor=\"{fill}\", peripheries={}",
            1 + usize::from(node.ending.is_some())
        )
    }

    /// The moves of `player` are drawn bold.
    fn graph(
        &self,
        program: &Program,
        graph: &Graph,
        player: Option<Player>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        writeln!(
            out,
            "digraph game {{\n  label={}; labelloc=t; fontname=\"Helvetica\"; rankdir=LR;",
            quoted([program.title.clone()])
        )?;
        writeln!(
            out,
            "  node [shape=box, fontname=\"Courier\", fontsize=11];\n  edge [fontname=\"Helvetica\", fontsize=10];"
        )?;
        for (number, node) in graph.nodes.iter().enumerate() {
            writeln!(out, "  n{number} [{}];", self.node(program, node))?;
            let weight = if Some(node.state.mover) == player {
                ", penwidth=2.5"
            } else {
                ""
            };
            node.moves.iter().try_for_each(|edge| {
                writeln!(
                    out,
                    "  n{number} -> n{} [label={}{weight}];",
                    edge.to,
                    quoted([edge.label.clone()])
                )
            })?;
        }
        writeln!(out, "}}")
    }
}

impl Renderer for DotRenderer {
    fn add(&mut self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        let Report::Row(row) = report else {
            return Ok(());
        };
        match &row.body {
            Body::Graph(graph) => self.graph(&row.program, graph, None, out),
            Body::Proof(proof) => self.graph(&row.program, &proof.graph, Some(proof.player), out),
            _ => Ok(()),
        }
    }
}
