//! A strategy laid out as a tree, for the table that text and HTML both show.

use crate::base::{Text, text};
use crate::game::Verdict;
use crate::program::{Player, Program};
use crate::proof::{Edge, Node, Proof};
use crate::query::Judgement;

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    /// Its moves follow.
    Open,
    Finished,
    /// Its moves are shown where it came before.
    Repeat,
    Cut,
}

/// A place in the tree. Entries come in reading order, each before its moves.
pub struct Entry<'a> {
    pub number: usize,
    pub node: &'a Node,
    /// The move that leads here, and who makes it.
    pub via: Option<(&'a Edge, Player)>,
    pub depth: usize,
    pub ending: Ending,
}

/// The tree down to `most_plies`.
pub fn outline(proof: &Proof, most_plies: usize) -> Vec<Entry<'_>> {
    let nodes = &proof.graph.nodes;
    let (mut entries, mut opened, mut waiting) =
        (Vec::new(), vec![false; nodes.len()], vec![(0, None, 0)]);
    while let Some((number, via, depth)) = waiting.pop() {
        let node: &Node = &nodes[number];
        let ending = match () {
            _ if node.ending.is_some() => Ending::Finished,
            _ if opened[number] => Ending::Repeat,
            _ if depth == most_plies || node.is_cut() => Ending::Cut,
            _ => Ending::Open,
        };
        if ending == Ending::Open {
            opened[number] = true;
            waiting.extend(
                node.moves
                    .iter()
                    .rev()
                    .map(|edge| (edge.to, Some((edge, node.state.mover)), depth + 1)),
            );
        }
        entries.push(Entry {
            number,
            node,
            via,
            depth,
            ending,
        });
    }
    entries
}

/// The deepest outline that is small enough, and whether that is the whole strategy as it was built.
pub fn fitting(
    proof: &Proof,
    most_plies: usize,
    fits: impl Fn(&[Entry]) -> bool,
) -> (Vec<Entry<'_>>, bool) {
    let deepest = outline(proof, most_plies);
    let is_whole = |entries: &[Entry]| {
        entries
            .iter()
            .all(|entry| entry.ending != Ending::Cut || entry.node.is_cut())
    };
    let plies = plies(&deepest);
    let shallower = || {
        (1..plies)
            .map(|plies| outline(proof, plies))
            .take_while(|entries| fits(entries))
            .last()
    };
    let entries = if fits(&deepest) {
        deepest
    } else {
        shallower().unwrap_or_else(|| outline(proof, 1))
    };
    let is_whole = is_whole(&entries);
    (entries, is_whole)
}

pub fn plies(entries: &[Entry]) -> usize {
    entries.iter().map(|entry| entry.depth).max().unwrap_or(0)
}

pub fn rows(entries: &[Entry]) -> usize {
    entries
        .iter()
        .filter(|entry| entry.ending != Ending::Open)
        .count()
}

pub fn column_titles(program: &Program, proof: &Proof, plies: usize) -> Vec<Text> {
    let title = |ply: usize| {
        let first = proof.graph.nodes[0].state.mover;
        let mover = if ply % 2 == 1 { first } else { first.other() };
        let player = program.player_name(mover);
        match () {
            _ if ply == 0 => text!("start"),
            _ if program.uses_again => text!("ply {ply}", ply),
            _ if mover == proof.player => text!("{player}: the strategy", player),
            _ => text!("{player}: every move", player),
        }
    };
    (0..=plies).map(title).collect()
}

impl Entry<'_> {
    /// The move, with who makes it where the column doesn't say, and its points.
    pub fn move_words(&self, program: &Program) -> Option<String> {
        let (edge, mover) = self.via?;
        let who = if program.uses_again {
            format!("{}: ", program.player_name(mover))
        } else {
            String::new()
        };
        Some(format!(
            "{who}{}{}",
            edge.label,
            if edge.turn.gain == 0 {
                String::new()
            } else {
                format!(" ({:+})", edge.turn.gain)
            }
        ))
    }

    /// What is to be said after the position.
    pub fn remark(&self, program: &Program, proof: &Proof) -> Option<Text> {
        let value = self
            .node
            .ending
            .map(|ending| Verdict::of_ending(ending, program.scoring));
        let winner = value.and_then(|value| Judgement::Exact(value).winner(self.node.state.mover));
        Some(
            match (
                self.ending,
                value,
                winner.map(|winner| program.player_name(winner)),
            ) {
                (Ending::Open, ..) => return None,
                (Ending::Repeat, ..) => text!("as above"),
                (Ending::Cut, ..) => Text::Verbatim("…".to_owned()),
                (_, Some(Verdict::Score(points)), Some(player)) => {
                    text!(
                        "the end: {player} gets {points}",
                        player,
                        points = points.unsigned_abs()
                    )
                }
                (_, Some(Verdict::Score(_)), None) => text!("the end"),
                (_, _, None) => text!("draw"),
                _ if self.via.is_some_and(|(_, mover)| mover == proof.player)
                    && winner == Some(proof.player) =>
                {
                    text!("wins")
                }
                (_, _, Some(player)) => text!("{player} wins", player),
            },
        )
    }
}

/// What the strategy achieves.
pub fn claim(program: &Program, proof: &Proof) -> Text {
    let (player, score) = (program.player_name(proof.player), proof.worth());
    match () {
        _ if program.scoring => text!(
            "This strategy secures {player} a score of at least {score}.",
            player,
            score
        ),
        _ if score == 0 => text!("With this strategy {player} doesn't lose.", player),
        _ => text!(
            "With this strategy {player} wins, whatever the other does.",
            player
        ),
    }
}

/// How large the strategy is.
pub fn extent(proof: &Proof) -> Text {
    let nodes = &proof.graph.nodes;
    let (positions, finals) = (
        nodes.len(),
        nodes.iter().filter(|node| node.ending.is_some()).count(),
    );
    let size = text!(
        "It has {positions} {positions|position|positions}, {finals} of them final",
        positions,
        finals
    );
    match proof.longest {
        Some(plies) => {
            text!(
                "{size}, and takes at most {plies} {plies|ply|plies}. It was checked against the rules.",
                size,
                plies
            )
        }
        None if nodes.iter().any(Node::is_cut) => {
            text!(
                "{size}, as far as --depth lets it go. Its moves were checked against the rules.",
                size
            )
        }
        None => text!(
            "{size}, and play may go on for ever. It was checked against the rules.",
            size
        ),
    }
}
