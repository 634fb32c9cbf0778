//! One solved position, as text.

use std::io::{self, Write};

use super::drawing::outcome_style;
use super::phrase::{position_lines, result, sentence};
use super::{Look, Table, clean};
use crate::base::{Text, text};

use crate::program::Program;
use crate::query::{Depth, Judgement, MoveReport, Solution};
use crate::solve::Census;

pub fn write_solution(
    program: &Program,
    solution: &Solution,
    look: Look,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mover = (!solution.is_over).then_some(solution.mover);
    position_lines(program, &solution.view, mover, look)
        .iter()
        .try_for_each(|line| writeln!(out, "{line}"))?;
    writeln!(
        out,
        "{}",
        look.say(&sentence(program, solution.value, solution.mover))
    )?;
    match (solution.depth, &solution.moves[..]) {
        (_, []) => {}
        (Depth::Quick, [keeper, ..]) => writeln!(
            out,
            "{}",
            look.say(&text!("A move that keeps it: {name}", name = keeper.label))
        )?,
        _ => write_moves(program, solution, look, out)?,
    }
    let limit = solution.moves.iter().find_map(|report| {
        if let Judgement::Unknown(stop) = report.value {
            Some(stop)
        } else {
            None
        }
    });
    let notes = [
        limit.filter(|_| solution.limit().is_none()).map(|stop| {
            text!(
                "Some moves are unknown: {reason}. `--quick` asks only who wins.",
                reason = stop.reason()
            )
        }),
        solution.census.map(census),
    ];
    if notes.iter().any(Option::is_some) {
        writeln!(out)?;
    }
    notes
        .iter()
        .flatten()
        .try_for_each(|note| writeln!(out, "{}", look.say(note)))
}

pub fn symmetry_note() -> Text {
    text!(
        "This rests on the declared symmetry, which was only spot-checked; `zug check` tests it further."
    )
}

pub fn census(
    Census {
        classes,
        won,
        lost,
        drawn,
        longest,
        cycles,
    }: Census,
) -> Text {
    let counts = text!(
        "{classes} {classes|position|positions} solved: for the mover {won} won, {lost} lost, {drawn} drawn.",
        classes,
        won,
        lost,
        drawn
    );
    let longest =
        longest.map(|plies| text!("The longest win takes {plies} {plies|ply|plies}.", plies));
    let cycles = if cycles {
        text!("The game has cycles.")
    } else {
        text!("The game has no cycles.")
    };
    Text::Joined(
        [counts]
            .into_iter()
            .chain(longest)
            .chain([cycles])
            .collect(),
        " ",
    )
}

fn write_moves(
    program: &Program,
    solution: &Solution,
    look: Look,
    out: &mut dyn Write,
) -> io::Result<()> {
    let is_shown = |report: &&MoveReport| report.value.is_shown_among(solution.moves.len());
    let shown: Vec<&MoveReport> = solution.moves.iter().filter(is_shown).collect();
    let has_replies = shown.iter().any(|report| report.reply.is_some());
    let header = [
        Some(text!("move")),
        Some(text!("leads to")),
        Some(text!("result")),
        has_replies.then(|| text!("best reply")),
    ];
    let mut table = Table::new();
    table.add(
        header
            .iter()
            .flatten()
            .map(|word| look.paint(anstyle::Style::new().bold(), &look.say(word)))
            .collect(),
    );
    for report in &shown {
        let gain =
            (report.turn.gain != 0).then(|| text!("gains {points}", points = report.turn.gain));
        let extras = gain
            .into_iter()
            .chain(report.turn.again.then(|| text!("moves again")))
            .map(|extra| look.say(&extra));
        let value = look.paint(
            outcome_style(report.value.outcome()),
            &look.say(&result(program, report.value, solution.mover)),
        );
        let leads_to = [clean(&report.view.line)]
            .into_iter()
            .chain(extras)
            .collect::<Vec<_>>()
            .join(", ");
        table.add(vec![
            clean(&report.label),
            leads_to,
            value,
            clean(report.reply.as_deref().unwrap_or("")),
        ]);
    }
    writeln!(out)?;
    if !shown.is_empty() {
        table.write(out)?;
    }
    match solution.moves.len() - shown.len() {
        0 => Ok(()),
        rest => writeln!(out, "{}", look.say(&text!("Not shown: {rest} {rest|move|moves} that {rest|loses|lose} or {rest|is|are} unknown. --format json lists every move.", rest))),
    }
}
