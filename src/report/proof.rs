//! Strategies and their trials, as text.

use std::io::{self, Write};

use super::drawing::{side_by_side, width};
use super::outline::{self, Ending, Entry};
use super::phrase::{position_lines, sentence};
use super::{Look, Table, clean, draw};
use crate::base::{Text, text};
use crate::program::Program;
use crate::proof::{Proof, Trial};
use crate::query::Judgement;

pub fn write_proof(
    program: &Program,
    proof: &Proof,
    look: Look,
    out: &mut dyn Write,
) -> io::Result<()> {
    let start = &proof.graph.nodes[0];
    position_lines(
        program,
        &start.view,
        start.ending.is_none().then_some(start.state.mover),
        look,
    )
    .iter()
    .try_for_each(|line| writeln!(out, "{line}"))?;
    writeln!(
        out,
        "{}\n",
        look.say(&sentence(
            program,
            Judgement::Exact(proof.value),
            start.state.mover
        ))
    )?;
    let is_whole = if proof.by_targets {
        write_targets(program, proof, look, out)?
    } else {
        write_table(program, proof, look, out)?
    };
    writeln!(
        out,
        "\n{}\n{}",
        look.say(&outline::claim(program, proof)),
        look.say(&outline::extent(proof))
    )?;
    if is_whole {
        Ok(())
    } else {
        writeln!(
            out,
            "{}",
            look.say(&text!("It is cut here to fit. `-o strategy.html` gives all of it, and so does --format json."))
        )
    }
}

pub fn targets_title(program: &Program, proof: &Proof) -> Text {
    let (player, count) = (program.player_name(proof.player), proof.targets().count());
    text!(
        "{player} always moves to one of {count} {count|position|positions}:",
        player,
        count
    )
}

fn write_targets(
    program: &Program,
    proof: &Proof,
    look: Look,
    out: &mut dyn Write,
) -> io::Result<bool> {
    let most = if look.screen.is_some() {
        500
    } else {
        usize::MAX
    };
    let blocks: Vec<Vec<String>> = proof
        .targets()
        .take(most)
        .map(|node| draw(&node.view, look))
        .collect();
    let has_boards = blocks.iter().any(|block| block.len() > 1);
    writeln!(out, "{}", look.say(&targets_title(program, proof)))?;
    side_by_side(&blocks, look.screen.unwrap_or(100))
        .iter()
        .filter(|line| has_boards || !line.is_empty())
        .try_for_each(|line| writeln!(out, "{line}"))?;
    Ok(blocks.len() == proof.targets().count())
}

fn write_table(
    program: &Program,
    proof: &Proof,
    look: Look,
    out: &mut dyn Write,
) -> io::Result<bool> {
    let cell = |entry: &Entry| {
        // Where the position is a few numbers, they show the move well enough.
        let is_labelled = entry.via.is_some_and(|(edge, _)| edge.label != edge.name);
        let needs_move = is_labelled
            || program.uses_again
            || program.scoring
            || !entry.node.view.boards.is_empty();
        let made = entry
            .move_words(program)
            .filter(|_| needs_move)
            .map_or(String::new(), |words| words + " → ");
        let glue = if entry.ending == Ending::Repeat
            || program.scoring && entry.ending == Ending::Finished
        {
            ", "
        } else {
            " "
        };
        let remark = entry
            .remark(program, proof)
            .map_or(String::new(), |remark| glue.to_owned() + &look.say(&remark));
        clean(&format!("{made}{}{remark}", entry.node.view.line))
    };
    let titles = |entries: &[Entry]| {
        outline::column_titles(program, proof, outline::plies(entries))
            .iter()
            .map(|title| look.say(title))
            .collect::<Vec<_>>()
    };
    let (most_plies, most_rows) = if look.is_file {
        (500, usize::MAX)
    } else {
        (40, look.screen.map_or(2000, |_| 200))
    };
    let (entries, is_whole) = outline::fitting(proof, most_plies, |entries| {
        let fits_across = |screen: usize| {
            let mut widths: Vec<usize> = titles(entries).iter().map(|title| width(title)).collect();
            entries.iter().for_each(|entry| {
                widths[entry.depth] = widths[entry.depth].max(width(&cell(entry)))
            });
            widths.iter().map(|width| width + 2).sum::<usize>() <= screen + 2
        };
        // A small tree is shown whole even if its lines wrap.
        outline::rows(entries) <= most_rows
            && (outline::plies(entries) <= 4 || look.screen.is_none_or(fits_across))
    });
    let (mut table, mut row) = (Table::new(), Vec::new());
    table.add(
        titles(&entries)
            .iter()
            .map(|title| look.paint(anstyle::Style::new().bold(), title))
            .collect(),
    );
    for entry in &entries {
        row.resize(entry.depth, String::new());
        row.push(cell(entry));
        if entry.ending != Ending::Open {
            table.add(std::mem::take(&mut row));
        }
    }
    table.write(out).map(|()| is_whole)
}

/// In a few words, for a table.
pub fn trial_result(program: &Program, trial: &Trial) -> Text {
    trial
        .result
        .as_ref()
        .map_or(text!("doesn't hold"), |&player| {
            text!("holds for {player}", player = program.player_name(player))
        })
}

pub fn write_trial(
    program: &Program,
    trial: &Trial,
    look: Look,
    out: &mut dyn Write,
) -> io::Result<()> {
    let failure = match &trial.result {
        Err(failure) => failure,
        &Ok(player) => {
            let (name, player) = (&trial.name, program.player_name(player));
            let message = text!(
                "The strategy `{name}` holds for {player}: there is always a move that follows it, and every such play is won.",
                name,
                player
            );
            return writeln!(out, "{}", look.say(&message));
        }
    };
    let (name, player) = (&trial.name, program.player_name(failure.player));
    writeln!(
        out,
        "{}\n",
        look.say(&text!(
            "The strategy `{name}` doesn't hold. The shortest play that breaks it for {player}:",
            name,
            player
        ))
    )?;
    let mut table = Table::new();
    table.add(vec![
        String::new(),
        look.say(&text!("start")),
        String::new(),
        clean(&trial.start.line),
    ]);
    for (number, step) in (1..).zip(&failure.moves) {
        table.add(vec![
            format!("{number}."),
            clean(program.player_name(step.mover)),
            clean(&step.label),
            clean(&step.view.line),
        ]);
    }
    if !failure.moves.is_empty() || trial.start.boards.is_empty() {
        table.write(out)?;
    }
    let last = failure.moves.last().map_or(&trial.start, |step| &step.view);
    draw(last, look)
        .iter()
        .filter(|_| !last.boards.is_empty())
        .try_for_each(|line| writeln!(out, "{line}"))?;
    writeln!(
        out,
        "\n{}",
        look.say(&text!(
            "Here {breach}.",
            breach = failure.breach.explain(player)
        ))
    )?;
    let other = program.player_name(failure.player.other());
    let tip = failure.was_picked.then(|| {
        text!(
            "`--for {other}` shows how it goes for the other side.",
            other
        )
    });
    tip.iter()
        .try_for_each(|tip| writeln!(out, "{}", look.say(tip)))
}
