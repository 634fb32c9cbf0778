//! Takes a packed position apart, so that equal parts get one key.

use rustc_hash::FxHashSet;

use super::Key;
use super::regions::{self, Regions};
use super::run::Run;
use super::symmetry::{Blocks, Group, ORBIT_LIMIT, orbit_too_large};
use crate::base::{Result, broken};
use crate::game::Sums;
use crate::program::tree::{Symmetry, SymmetryKind};
use crate::program::{Decomposition, Layout, Shape, set_bits};

pub struct Splitter {
    cut: Cut,
    pub sums: Sums,
}

enum Cut {
    Whole,
    Items(Run),
    Vertices(Box<dyn Regions>),
    /// Whose symmetries are all turns, which it applies itself.
    TurnedCells(Box<dyn Regions>),
    Cells(Box<dyn Regions>),
}

impl Splitter {
    pub fn new(decomposition: &Decomposition, symmetries: &[Symmetry], layout: &Layout) -> Self {
        let turn = |symmetry: &Symmetry| match symmetry.kind {
            SymmetryKind::Turn(transform, _) => Some(transform),
            _ => None,
        };
        let cut = match decomposition {
            Decomposition::Whole => Some(Cut::Whole),
            Decomposition::Items => Run::of_items(layout, 0).map(Cut::Items),
            Decomposition::Vertices(regions) => Some(Cut::Vertices(regions::of_vertices(regions))),
            Decomposition::Cells(regions) => {
                let cells = |turns: &[_]| regions::of_cells(regions, &layout.fields[0], turns);
                match symmetries.iter().map(turn).collect::<Option<Vec<_>>>() {
                    Some(turns) => cells(&turns).map(Cut::TurnedCells),
                    None => cells(&[]).map(Cut::Cells),
                }
            }
        };
        let has_rich_items = matches!(
            (decomposition, &layout.fields[..]),
            (Decomposition::Items, [Shape::Items { item, .. }]) if !matches!(**item, Shape::Int(_))
        );
        Self {
            cut: cut.unwrap_or_else(|| broken("a state doesn't suit its decomposition")),
            sums: Sums {
                turn_bit: layout.has_mover.then(|| layout.bits() - 1),
                has_many_parts: has_rich_items || decomposition.is_of_regions(),
                are_short: decomposition.is_of_regions(),
            },
        }
    }

    #[inline]
    pub fn split(
        &self,
        group: &Group,
        runner: &impl Blocks,
        key: &[u64],
        parts: &mut Vec<u64>,
    ) -> Result<()> {
        let start = parts.len();
        match &self.cut {
            Cut::Whole => {
                parts.extend_from_slice(key);
                if let Some(bit) = self.sums.turn_bit {
                    set_bits(&mut parts[start..], bit, 1, 0);
                }
            }
            Cut::Items(items) => {
                items.split(key, parts);
                return least_items(group, runner, &mut parts[start..], key.len());
            }
            Cut::Vertices(regions) => regions.split(key, parts),
            Cut::TurnedCells(regions) => {
                regions.split(key, parts);
                return Ok(());
            }
            Cut::Cells(regions) => {
                regions.split(key, parts);
                let mut parts = parts[start..].chunks_exact_mut(key.len());
                return parts.try_for_each(|part| least_region(&**regions, group, runner, part));
            }
        }
        group.canonicalize(runner, &mut parts[start..])
    }

    pub fn bulk(&self, part: &[u64]) -> u32 {
        match &self.cut {
            Cut::Vertices(regions) | Cut::TurnedCells(regions) | Cut::Cells(regions) => {
                regions.bulk(part)
            }
            Cut::Items(items) if !self.sums.has_many_parts => {
                items.first(part).try_into().unwrap_or(u32::MAX)
            }
            Cut::Whole | Cut::Items(_) => part.iter().map(|word| word.count_ones()).sum(),
        }
    }
}

/// A block is written for the whole list. Where it fails on one item alone, that stays as it is.
#[inline]
fn least_items(group: &Group, runner: &impl Blocks, parts: &mut [u64], width: usize) -> Result<()> {
    if group.is_trivial() {
        return Ok(());
    }
    for part in parts.chunks_exact_mut(width) {
        let mut least = Key::from_slice(part);
        match group.canonicalize(runner, &mut least) {
            Ok(()) => part.copy_from_slice(&least),
            Err(error) if error.is_invalid() => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// The least of all that the symmetries make of a region, each moved to its corner.
fn least_region(
    regions: &dyn Regions,
    group: &Group,
    runner: &impl Blocks,
    part: &mut [u64],
) -> Result<()> {
    let symmetries = &runner.rules().program.symmetries;
    let mut seen = FxHashSet::from_iter([Key::from_slice(part)]);
    let mut waiting = vec![Key::from_slice(part)];
    let mut moved = Vec::new();
    while let Some(region) = waiting.pop() {
        runner.rules().budget.check()?;
        for (number, symmetry) in symmetries.iter().enumerate() {
            for image in group.images(runner, number, &region)? {
                moved.clear();
                regions.split(&image, &mut moved);
                if moved.len() == part.len() && seen.insert(Key::from_slice(&moved)) {
                    waiting.push(Key::from_slice(&moved));
                }
            }
            if seen.len() > ORBIT_LIMIT {
                return Err(orbit_too_large(&symmetry.span));
            }
        }
    }
    if let Some(least) = seen.iter().min() {
        part.copy_from_slice(least);
    }
    Ok(())
}
