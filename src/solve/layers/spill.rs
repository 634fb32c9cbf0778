//! Moves layers to the disk when memory is short, and takes up those that a run has left there.

use crate::base::{Diagnostic, Result, Warning, broken, text};
use crate::solve::search::Search;
use crate::solve::strata::{Shelf, Stage, Strata};

/// Whether the disk is likely to see the search through. Layers that still grow steeply when they
/// have filled the memory together will soon fill it alone.
pub fn is_worth_spilling(strata: &Strata, search: Search) -> bool {
    let mut listed = strata
        .layers
        .values()
        .rev()
        .filter(|layer| layer.stage > Stage::Open);
    let (Some(last), Some(before), true) = (listed.next(), listed.next(), strata.name.is_some())
    else {
        return false;
    };
    // That of a single step of a measure that moves raise unevenly says nothing.
    let growth = if before.targets.len() == 1 {
        last.len as f64 / before.len as f64
    } else {
        1.0
    };
    let bytes = (last.len * last.slot_bytes(search.machine.bits())) as f64;
    bytes * growth.powi(3) < search.budget.memory() as f64
}

/// From now on the layers go to the disk. Those that a stopped run has left there replace them.
pub fn open_shelf(strata: &mut Strata, search: Search) -> Result<()> {
    let Some(name) = &strata.name else {
        broken("layers with no name went to the disk")
    };
    let (shelf, mut left) = Shelf::open(name, search.machine.bits())?;
    let folder = shelf.place().to_owned();
    let message = match left.last_key_value() {
        None => text!(
            "the memory is short, so finished layers of positions go to {folder}",
            folder
        ),
        Some((&last, _)) => {
            // The layers that were open are lost, so those that added to them are expanded again.
            for layer in left.values_mut() {
                if layer.targets.last().is_some_and(|&target| target > last) {
                    layer.stage = Stage::Listed;
                }
            }
            strata.layers = left;
            strata.pieces_done = 0;
            text!(
                "the search goes on from the layers of positions in {folder}",
                folder
            )
        }
    };
    strata.shelf = Some(shelf);
    let notice = Diagnostic::new(message).note(text!(
        "if it is stopped, the same command takes up from them; they are deleted when it ends"
    ));
    if let Some(notice) = notice.warn(Warning::Disk) {
        search.budget.notify(notice);
    }
    Ok(())
}

/// If there is a shelf: writes each layer that is listed and not yet there, and frees all but those
/// that are open or `kept`.
pub fn put_away(strata: &mut Strata, search: Search, kept: impl Fn(i64) -> bool) -> Result<()> {
    let Some(shelf) = &mut strata.shelf else {
        return Ok(());
    };
    for (&measure, layer) in &mut strata.layers {
        if layer.stage > Stage::Open && !(kept(measure) && layer.image.is_some()) {
            shelf.put_away(layer, search.budget)?;
        }
    }
    shelf.write_notes(&strata.layers)
}
