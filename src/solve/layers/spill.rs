//! Moves layers to the disk when memory is short, and takes up those that a run has left there.

use std::collections::BTreeSet;

use crate::base::{Diagnostic, Result, Stop, Warning, broken, text};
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
    let Some((last, before)) = listed.next().zip(listed.next()) else {
        return false;
    };
    if strata.name.is_none() {
        return false;
    }
    // That of a single step of a measure that moves raise unevenly says nothing.
    let growth = if before.targets.len() == 1 {
        last.len as f64 / before.len as f64
    } else {
        1.0
    };
    let bits = search.machine.bits();
    let held: usize = strata.layers.values().map(|layer| layer.bytes(bits)).sum();
    let available = held as f64 + search.budget.room() as f64;
    (last.len * last.slot_bytes(bits)) as f64 * growth.powi(3) < available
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
    if shelf.are_notes_due() {
        shelf.write_notes(&strata.layers)?;
    }
    Ok(())
}

/// Has some layers in memory. Others after `own` stay there too while there is room, since the next
/// layer may need them.
pub fn load_only(
    strata: &mut Strata,
    search: Search,
    own: i64,
    needed: &BTreeSet<i64>,
) -> Result<()> {
    /// For the pieces in hand.
    const SPARE_BYTES: usize = 16 << 20;
    let missing = needed
        .iter()
        .map(|measure| &strata.layers[measure])
        .filter(|layer| layer.table.is_none());
    let bytes: usize = missing
        .map(|layer| layer.bytes(search.machine.bits()))
        .sum();
    let has_room = strata.shelf.is_some() && search.budget.room() > (bytes + SPARE_BYTES) as u64;
    put_away(strata, search, |measure| {
        needed.contains(&measure) || has_room && measure > own
    })?;
    if let Some(shelf) = &strata.shelf {
        for (_, layer) in strata
            .layers
            .iter_mut()
            .filter(|(measure, _)| needed.contains(measure))
        {
            shelf.load(layer, search.budget)?;
        }
    }
    Ok(())
}

/// After the last turn on a job: leaves the layers on disk for a later run, or deletes them.
pub fn close_shelf(strata: &mut Strata, stop: Option<Stop>) {
    let is_listed = strata
        .layers
        .values()
        .all(|layer| layer.stage >= Stage::Expanded);
    let Some(shelf) = &mut strata.shelf else {
        return;
    };
    let is_kept = match stop {
        Some(Stop::Time(_) | Stop::Interrupted) => true,
        // Otherwise the layers are likely to outgrow any memory.
        Some(Stop::Memory(_)) => is_listed || shelf.was_left,
        _ => false,
    };
    if is_kept {
        // The older notes are true too.
        _ = shelf.write_notes(&strata.layers);
    } else {
        shelf.unlist();
    }
}
