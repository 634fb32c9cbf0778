//! Offers a solver the chains of its game, where they pay.

use std::sync::Arc;

use crate::base::Result;
use crate::compile::Engine;
use crate::program::tree::{Symmetry, SymmetryKind};
use crate::program::{State, Type};
use crate::solve::{Links, Offer, Sorter};
use crate::theorem::{chain_rules, has_same_shape};

/// A step along a chain takes about as long as this many of the root's moves, since the root has
/// more moves than most positions.
const MOVES_PER_LINK: u64 = 5;

/// At most how many positions a symmetry joins. `None` if that isn't known.
fn order(symmetry: &Symmetry, state: &State) -> Option<u64> {
    let sorted = match &symmetry.kind {
        SymmetryKind::SortItems(field) => state.fields[*field].items().len(),
        SymmetryKind::SortFields(fields) => fields.len(),
        SymmetryKind::Turn(..) | SymmetryKind::Block(_) => return None,
    };
    (1..=sorted as u64).try_fold(1, u64::checked_mul)
}

/// At most how many positions all the symmetries join.
fn images(engine: &Engine, state: &State) -> Option<u64> {
    let mut images: u64 = 1;
    if engine.has_symmetry() {
        for symmetry in &engine.program.symmetries {
            images = images.checked_mul(order(symmetry, state)?)?;
        }
    }
    Some(images)
}

pub fn offer_chains(engine: &Engine, root: &[u64], least_saving: u64) -> Result<Offer> {
    let state = engine.unpack(root);
    let images = images(engine, &state);
    if images.is_none() && engine.only_sort().is_none() {
        return Ok(Offer::Never);
    }
    let links_worth = engine.rules().count_moves(&state)?.unwrap_or(0) / MOVES_PER_LINK;
    if links_worth < least_saving {
        return Ok(Offer::NotHere);
    }
    let Some(rules) = chain_rules(&engine.program, &engine.budget, &state)? else {
        return Ok(Offer::Never);
    };
    let sorter = engine
        .only_sort()
        .zip(rules.swaps)
        .map(|(run, swaps)| -> Sorter {
            Box::new(move |key, mut chain| {
                // The moves that are in no chain stay in none.
                run.sort_by_swaps(key, |place| {
                    chain = swaps[place].get(chain).map_or(chain, |&new| new.into())
                });
                chain
            })
        });
    // Unless it can follow a symmetry from one chain to another, the search does without it.
    let images = if sorter.is_some() { Some(1) } else { images };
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
    let saving = links_worth / links / images.unwrap_or(u64::MAX);
    if saving < least_saving {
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
        saving,
        is_canonical: images == Some(1),
        sorter,
        serves: Box::new(move |root| {
            !has_list || has_same_shape(&layout.unpack(root).fields, &state.fields)
        }),
    }))
}
