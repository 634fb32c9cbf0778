//! Offers a solver the chains of its game, where they pay.

use std::sync::Arc;

use crate::base::Result;
use crate::compile::Engine;
use crate::program::tree::{Symmetry, SymmetryKind};
use crate::program::{State, Type};
use crate::solve::{Links, Offer};
use crate::theorem::{chain_rules, has_same_shape};

/// A step along a chain takes about as long as this many of the root's moves, since the root has
/// more moves than most positions.
const MOVES_PER_LINK: u64 = 3;

/// At most how many positions a symmetry joins. `None` if that isn't known.
fn order(symmetry: &Symmetry, state: &State) -> Option<u64> {
    let sorted = match &symmetry.kind {
        SymmetryKind::SortItems(field) => state.fields[*field].items().len(),
        SymmetryKind::SortFields(fields) => fields.len(),
        SymmetryKind::Turn(..) | SymmetryKind::Block(_) => return None,
    };
    (1..=sorted as u64).try_fold(1, u64::checked_mul)
}

pub fn offer_chains(engine: &Engine, root: &[u64]) -> Result<Offer> {
    let state = engine.unpack(root);
    // The search along chains does without the symmetries, which would change one chain into another.
    let mut symmetries = engine
        .program
        .symmetries
        .iter()
        .filter(|_| engine.has_symmetry());
    let Some(images) =
        symmetries.try_fold(1, |images: u64, it| images.checked_mul(order(it, &state)?))
    else {
        return Ok(Offer::Never);
    };
    let links_worth = engine.rules().count_moves(&state)?.unwrap_or(0) / images / MOVES_PER_LINK;
    // That search takes several times the memory, and one thread.
    let least_saving = engine.budget.threads().max(2) as u64;
    if links_worth < least_saving {
        return Ok(Offer::NotHere);
    }
    let Some(rules) = chain_rules(&engine.program, &engine.budget, &state)? else {
        return Ok(Offer::Never);
    };
    let program = Arc::new(rules.program);
    let machine = Engine::with_layout(
        &program,
        engine.layout.clone(),
        engine.options,
        &engine.budget,
    );
    let links = machine
        .rules()
        .count_moves(&state)?
        .unwrap_or(u64::MAX)
        .max(rules.count as u64);
    if links_worth / links < least_saving {
        return Ok(Offer::NotHere);
    }
    let layout = engine.layout.clone();
    let has_list = program
        .fields
        .iter()
        .any(|field| matches!(field.ty, Type::List(..)));
    Ok(Offer::Links(Links {
        machine: Arc::new(machine),
        count: rules.count,
        has_other_moves: rules.has_other_moves,
        saving: links_worth / links,
        serves: Box::new(move |root| {
            !has_list || has_same_shape(&layout.unpack(root).fields, &state.fields)
        }),
    }))
}
