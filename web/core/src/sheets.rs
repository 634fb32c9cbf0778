//! Maps, strategies and trees, as the documents that the command would write.

use serde::Serialize;
use zug::Error;
use zug::api::{
    Detail, Event, Flow, Format, Notation, Position, Prove, Row, Solve, Starts, Task, render,
};

use crate::failure::Failure;
use crate::request::Game;
use crate::workshop::Workshop;

/// In bytes. A browser takes a noticeable time to lay out more.
const LARGEST_SHOWN: usize = 500_000;
/// The plies at which a strategy is cut, until it is small enough to show.
const DEPTHS: [usize; 7] = [1, 2, 4, 6, 8, 12, 16];

#[derive(Serialize)]
pub struct Map {
    html: String,
    svg: String,
    csv: String,
    /// What ended it early, or spoilt a cell.
    failure: Option<Failure>,
    caveat: Option<String>,
}

/// An empty query asks who wins.
pub fn map(shop: &mut Workshop, game: &Game, axes: &str, query: &str) -> Result<Map, Error> {
    let start = shop.start(game)?;
    let task = if query.trim().is_empty() {
        who_wins(Notation::Plain)
    } else {
        shop.session().questions(&start, &[query], None)?
    };
    swept(shop, &start, axes, task)
}

pub fn exam_map(shop: &mut Workshop, game: &Game, axes: &str) -> Result<Map, Error> {
    let start = shop.start(game)?;
    swept(shop, &start, axes, who_wins(Notation::Exam))
}

fn who_wins(notation: Notation) -> Task {
    let mut options = Solve::default();
    options.detail = Detail::Value;
    options.notation = notation;
    Task::solve(options)
}

fn swept(shop: &mut Workshop, start: &Position, axes: &str, task: Task) -> Result<Map, Error> {
    let lang = shop.lang;
    let session = shop.session();
    let sweep = session.plan(start, Starts::new(axes)?, task)?;
    let mut rows: Vec<Row> = Vec::new();
    let mut first_failure = None;
    let swept = session.sweep(&sweep, |event| {
        match event {
            Event::Row(row) => rows.push(row),
            Event::RowFailed(error) | Event::OutOfMemory(error) => {
                first_failure.get_or_insert(error);
            }
            _ => {}
        }
        Ok(Flow::Continue)
    });
    let failure = match swept {
        Ok(()) => first_failure,
        Err(error) if error.is_limit() && !rows.is_empty() => Some(error),
        Err(error) => return Err(error),
    };
    Ok(Map {
        html: render(&rows, Format::Html, lang)?,
        svg: render(&rows, Format::Svg, lang)?,
        csv: render(&rows, Format::Csv, lang)?,
        failure: failure.map(|error| Failure::of(&error, lang)),
        caveat: rows.iter().find_map(|row| row.caveat(lang)),
    })
}

#[derive(Serialize)]
pub struct Strategy {
    /// Missing if no cut makes it small enough.
    html: Option<String>,
    /// The plies that are shown, if not all.
    depth: Option<usize>,
}

fn document(
    shop: &mut Workshop,
    position: &Position,
    task: Task,
    format: Format,
) -> Result<String, Error> {
    let row = shop.session().run(position, task)?;
    match row.limit() {
        Some(limit) => Err(limit),
        None => row.render(format, shop.lang),
    }
}

fn page(shop: &mut Workshop, position: &Position, options: Prove) -> Result<String, Error> {
    document(shop, position, Task::prove(options), Format::Html)
}

fn options(targets: bool, depth: Option<usize>) -> Prove {
    let mut options = Prove::default();
    options.targets = targets;
    options.depth = depth;
    options
}

/// As much as a page can show. It grows from the shallowest, since the whole may be huge.
pub fn strategy(shop: &mut Workshop, game: &Game, targets: bool) -> Result<Strategy, Error> {
    let position = shop.position(game)?;
    let mut shown = Strategy {
        html: None,
        depth: None,
    };
    for depth in DEPTHS.into_iter().map(Some).chain([None]) {
        let html = match page(shop, &position, options(targets, depth)) {
            Ok(html) if html.len() <= LARGEST_SHOWN => html,
            Ok(_) => break,
            Err(error) if error.is_limit() && shown.html.is_some() => break,
            Err(error) => return Err(error),
        };
        shown = Strategy {
            html: Some(html),
            depth,
        };
    }
    Ok(shown)
}

pub fn whole_strategy(shop: &mut Workshop, game: &Game, targets: bool) -> Result<String, Error> {
    let position = shop.position(game)?;
    page(shop, &position, options(targets, None))
}

/// The game's tree to a depth, or else the strategy's, as SVG.
pub fn tree(shop: &mut Workshop, game: &Game, depth: Option<usize>) -> Result<String, Error> {
    let position = shop.position(game)?;
    let task = match depth {
        Some(depth) => Task::tree(depth, Notation::Exam),
        None => Task::prove(Prove::default()),
    };
    document(shop, &position, task, Format::Svg)
}
