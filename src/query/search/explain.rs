//! Turns a halted search into an error that shows the moves which lead to the trouble.

use std::sync::Arc;

use super::route::{Route, play_text, way};
use super::walker::Walker;
use crate::base::{Diagnostic, Error, Problem, Stop, Text, text};
use crate::compile::Engine;
use crate::program::State;
use crate::solve::{Counting, Halt, Trail};

/// How many positions are searched for a shorter way to an error than the solver took.
const NEARBY: usize = 20_000;

pub fn explain(engine: &Arc<Engine>, root: &State, halt: Halt) -> Error {
    match halt {
        Halt::Failed(error, trail) if has_a_place(&error) => {
            nearest_error(engine, root, trail.as_deref()).unwrap_or(error)
        }
        Halt::Failed(error, _) => error,
        Halt::Cycle(trail) if engine.program.splits_into.is_some() => cycle_of_part(engine, &trail),
        Halt::Cycle(trail) => cycle(
            engine,
            root,
            &trail,
            text!("a game with a cycle has no Grundy numbers"),
        )
        .into(),
        Halt::Gaining(trail) => gaining_cycle(engine, root, &trail).into(),
        Halt::Unsettled(_) => Diagnostic {
            hint: Stop::Unsettled.remedy(),
            ..Diagnostic::new(Stop::Unsettled.reason())
        }
        .into(),
        Halt::NotLost(trail) => not_lost(engine, &route(engine, root, &trail)).into(),
    }
}

/// An error of the rules says where it happened; one of a symmetry or a score has no way there.
fn has_a_place(error: &Error) -> bool {
    error.is_invalid() && error.diagnostics().iter().any(|it| !it.notes.is_empty())
}

fn route(engine: &Engine, root: &State, trail: &Trail) -> Route {
    Route::along(engine, root, trail).unwrap_or_else(|_| Route::staying_at(root))
}

/// The first error near the root, or else near the end of the solver's trail.
fn nearest_error(engine: &Arc<Engine>, root: &State, trail: Option<&Trail>) -> Option<Error> {
    let first_after = |route: Route, most: usize| {
        let mut walker = Walker::new(engine, &route.end, Counting::Positions).ok()?;
        walker.lead_in = route.moves;
        walker.find(most).err().filter(Error::is_invalid)
    };
    let at_root = Route::staying_at(root);
    match trail {
        None => first_after(at_root, usize::MAX),
        Some(trail) => {
            first_after(at_root, NEARBY).or_else(|| first_after(route(engine, root, trail), NEARBY))
        }
    }
}

fn gaining_cycle(engine: &Engine, root: &State, trail: &Trail) -> Diagnostic {
    let program = &engine.program;
    let message = match program.favoured() {
        Some(player) => text!(
            "endless play is a win for {player}, so no move of a cycle may raise the lead of {other}",
            player = program.player(player),
            other = program.player(player.other())
        ),
        None => text!(
            "a scoring game can't have a cycle that gains points, since a play that never ends then has no score"
        ),
    };
    let mut error = cycle(engine, root, trail, message);
    if program.endless.is_none() {
        error.hint = Some(text!(
            "say who wins such a play, with a line such as `end when endless: {name} wins`",
            name = program.players.values[0]
        ));
    }
    error
}

fn cycle(engine: &Engine, root: &State, trail: &Trail, message: Text) -> Diagnostic {
    let rules = engine.rules();
    let route = route(engine, root, trail);
    let start = trail
        .positions()
        .position(|key| key == trail.last())
        .unwrap_or(0);
    let (lead_in, cycle) = route.moves.split_at(start.min(route.moves.len()));
    let mut error = Diagnostic::new(message);
    error.notes.extend(way(rules, lead_in));
    error.note(text!(
        "the moves {cycle} lead back to the position {position}",
        cycle = play_text(rules, cycle),
        position = engine.program.describe(&route.end)
    ))
}

fn cycle_of_part(engine: &Engine, trail: &Trail) -> Error {
    let program = &engine.program;
    let part = engine.unpack(trail.last());
    let position = program.describe_fields(&part);
    let error = match &program.independent {
        _ if program.has_regions() => {
            return false_regions(engine, text!("play can come back to a position"), &part);
        }
        Some(items) => {
            let why = text!("an item can come back to itself");
            Diagnostic::at(
                &items.span,
                text!("the items aren't `independent`: {why}", why),
            )
        }
        None => Diagnostic::new(text!("a game with a cycle has no canonical form")).hint(text!(
            "in a sum a player may move twice in a row, and so such cycles count too"
        )),
    };
    error
        .note(text!("in the position {position}", position))
        .into()
}

fn not_lost(engine: &Engine, route: &Route) -> Diagnostic {
    let position = engine.program.describe(&route.end);
    let message =
        text!("there are Grundy numbers only if every finished position is lost for the mover");
    let mut error = Diagnostic::new(message).note(text!("this one isn't: {position}", position));
    error.notes.extend(way(engine.rules(), &route.moves));
    error
}

pub fn false_regions(engine: &Engine, why: Text, state: &State) -> Error {
    let program = &engine.program;
    let mut error = Diagnostic::new(text!("the regions aren't `independent`: {why}", why))
        .note(text!("in the position {position}", position = program.describe(state)))
        .hint(text!("a move must read and change one region only, wherever that lies; without the `independent` line the game is solved whole"));
    error.span = program.independent.as_ref().map(|it| it.span.clone());
    Problem::FalseSymmetry(error).into()
}
