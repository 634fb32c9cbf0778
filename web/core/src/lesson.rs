//! Explaining a game: which table to show, why a cell has its colour, and a pupil's own tree.

use serde::Serialize;
use zug::Error;
use zug::api::{JudgedTree, Notation, Position, Session, Solve, Task, TypedMove};

use crate::request::Game;
use crate::workshop::Workshop;

/// How far from the start the end of the game is sought.
const REACH: i64 = 1000;
/// How many values a range has where the game has no end to bound it.
const OPEN_LENGTH: i64 = 60;

/// A state whose value alone can end the game, with its values up to that end.
#[derive(Serialize)]
pub struct Heap {
    name: String,
    start: String,
    from: String,
    to: String,
}

/// The first of these values with which the game is over.
fn end_among(
    session: &mut Session,
    start: &Position,
    name: &str,
    values: impl Iterator<Item = i64>,
) -> Result<Option<i64>, Error> {
    for value in values {
        let drawn = session
            .set(start, &format!("{name}={value}"))
            .and_then(|it| session.draw(&it));
        match drawn {
            Ok(drawing) if drawing.is_over() => return Ok(Some(value)),
            Ok(_) => {}
            Err(error) if error.is_limit() => return Err(error),
            Err(_) => break,
        }
    }
    Ok(None)
}

pub fn heaps(shop: &mut Workshop, game: &Game) -> Result<Vec<Heap>, Error> {
    let start = shop.start(game)?;
    shop.session().job(|session| {
        let mut heaps = Vec::new();
        for (name, value) in start.states()? {
            let Some(value) = value.as_int() else {
                continue;
            };
            let below = (value.saturating_sub(REACH).max(0)..value).rev();
            let low = end_among(session, &start, name, below)?;
            let high = end_among(session, &start, name, value..value.saturating_add(REACH))?;
            let (from, to) = match (low, high) {
                (None, None) => continue,
                (Some(low), None) => (low, value.max(low.saturating_add(OPEN_LENGTH))),
                (low, Some(high)) => (low.unwrap_or(value.min(1)), high),
            };
            heaps.push(Heap {
                name: name.to_owned(),
                start: value.to_string(),
                from: from.to_string(),
                to: to.to_string(),
            });
        }
        Ok(heaps)
    })
}

#[derive(Serialize)]
pub struct Reasons {
    position: String,
    sentence: Option<String>,
    lines: Vec<String>,
    /// The cells that the moves lead to, each as its settings.
    targets: Vec<String>,
}

/// The states that aren't among the axes, as settings.
fn off_the_table(position: &Position, axes: &[String]) -> Result<Vec<String>, Error> {
    let states = position.states()?.into_iter();
    let others = states.filter(|(name, _)| !axes.iter().any(|axis| axis == name));
    Ok(others
        .map(|(name, value)| format!("{name}={value}"))
        .collect())
}

fn cell_of(position: &Position, axes: &[String]) -> Result<Option<String>, Error> {
    let states = position.states()?;
    let settings = axes.iter().map(|axis| {
        let (name, value) = states.iter().find(|(name, _)| name == axis)?;
        Some(format!("{name}={value}"))
    });
    Ok(settings
        .collect::<Option<Vec<_>>>()
        .map(|settings| settings.join(" ")))
}

pub fn reasons(shop: &mut Workshop, game: &Game, axes: &[String]) -> Result<Reasons, Error> {
    let lang = shop.lang;
    let position = shop.start(game)?;
    let session = shop.session();
    let mut options = Solve::default();
    options.notation = Notation::Exam;
    let row = session.run(&position, Task::solve(options))?;
    if let Some(limit) = row.limit() {
        return Err(limit);
    }
    let here = off_the_table(&position, axes)?;
    let mut targets = Vec::new();
    for made in session.moves(&position)? {
        if off_the_table(&made.to, axes)? == here {
            targets.extend(cell_of(&made.to, axes)?);
        }
    }
    Ok(Reasons {
        position: session.describe(&position)?,
        sentence: row.sentence(lang),
        lines: row.reasons(lang),
        targets,
    })
}

pub fn judge_tree(
    shop: &mut Workshop,
    game: &Game,
    moves: &[TypedMove],
) -> Result<JudgedTree, Error> {
    let lang = shop.lang;
    let position = shop.position(game)?;
    shop.session().judge_tree(&position, moves, lang)
}
