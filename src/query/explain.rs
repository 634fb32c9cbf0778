//! Turns a halted search into an error that shows the moves which lead to the trouble.

use std::sync::Arc;

use super::Walker;
use super::route::{moves_along, play_text, way};

use crate::base::{Diagnostic, Error, text};
use crate::compile::Engine;

use crate::program::{Move, State};
use crate::solve::{Halt, Trail};

/// How many positions are searched for a shorter way to an error than the solver took.
const NEARBY: usize = 20_000;

pub fn explain(engine: &Arc<Engine>, root: &State, halt: Halt) -> Error {
    let (rules, program) = (engine.rules(), &engine.program);
    let along = |trail: &Trail| {
        moves_along(engine, root, trail).unwrap_or_else(|_| (Vec::new(), root.clone()))
    };
    match halt {
        Halt::Failed(error, _) if !error.is_invalid() => error,
        Halt::Failed(error, trail) => {
            let first_error = |(lead_in, from): (Vec<Move>, State), most| {
                let mut walker = Walker::new(engine, &from, false).ok()?;
                walker.lead_in = lead_in;
                walker.find(most).err().filter(Error::is_invalid)
            };
            // An error of the rules says where it happened; one of a symmetry or a score has no way there.
            if error
                .diagnostics()
                .iter()
                .all(|diagnostic| diagnostic.notes.is_empty())
            {
                return error;
            }
            let nearby = if trail.len() == 0 { usize::MAX } else { NEARBY };
            first_error((Vec::new(), root.clone()), nearby)
                .or_else(|| first_error(along(&trail), NEARBY))
                .unwrap_or(error)
        }
        Halt::Cycle(trail) => {
            let (moves, state) = along(&trail);
            let start = trail
                .positions()
                .position(|key| key == trail.last())
                .unwrap_or(0)
                .min(moves.len());
            let message = match () {
                _ if program.scoring => {
                    text!(
                        "a scoring game can't have a cycle, since a play that never ends has no score"
                    )
                }
                _ if program.splits => {
                    text!(
                        "the items aren't `independent`: {why}",
                        why = text!("an item can come back to itself")
                    )
                }
                _ => text!("a game with a cycle has no Grundy numbers"),
            };
            let (position, cycle) = (program.describe(&state), play_text(rules, &moves[start..]));
            let mut error = Diagnostic::new(message);
            error.span = program.independent.clone().filter(|_| program.splits);
            error
                .notes
                .extend(way(rules, &moves[..start]).filter(|_| !program.splits));
            match program.splits {
                true => error
                    .note(text!(
                        "in the position {position}",
                        position = program.describe(&engine.unpack(trail.last()))
                    ))
                    .into(),
                false => error
                    .note(text!(
                        "the moves {cycle} lead back to the position {position}",
                        cycle,
                        position
                    ))
                    .into(),
            }
        }
        Halt::NotLost(trail) => {
            let (moves, state) = along(&trail);
            let mut error = Diagnostic::new(text!(
                "there are Grundy numbers only if every finished position is lost for the mover"
            ))
            .note(text!(
                "this one isn't: {position}",
                position = program.describe(&state)
            ));
            error.notes.extend(way(rules, &moves));
            error.into()
        }
    }
}
