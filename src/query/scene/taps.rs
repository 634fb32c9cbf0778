//! Which taps on a scene mean which move.
//!
//! A move with cells among its arguments is made by tapping those in order. Any other is made by
//! tapping something that it changes; where several moves change that, the one that changes least
//! is meant. Taps that fit several moves leave the choice among them to the person.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::panel::{Heap, Panel, Scene};
use crate::program::{Cell, Move, Value};
use crate::query::board::Board;

/// Something that can be tapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub panel: usize,
    /// The number of a cell in grid order, of a heap or of a slot.
    pub item: usize,
    /// One stone of a heap, counted from 1 at the bottom.
    pub stone: Option<i64>,
}

pub struct Taps {
    /// Each is a series of taps that means the move.
    pub ways: Vec<Vec<Spot>>,
    pub changes: Vec<Spot>,
}

impl Spot {
    pub fn new(panel: usize, item: usize) -> Self {
        Self {
            panel,
            item,
            stone: None,
        }
    }

    pub fn stone(self, number: i64) -> Self {
        Self {
            stone: Some(number),
            ..self
        }
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.panel, self.item)?;
        self.stone.map_or(Ok(()), |stone| write!(f, "-{stone}"))
    }
}

/// The spots of `scene` that are different in `other`.
pub fn changes(scene: &Scene, other: &Scene) -> Vec<Spot> {
    let mut spots = Vec::new();
    for (panel, pair) in scene.panels.iter().zip(&other.panels).enumerate() {
        match pair {
            (Panel::Board(board), Panel::Board(other)) => {
                let cells = board.size.cells().enumerate();
                let changed = cells.filter(|&(_, cell)| board.at(cell) != other.at(cell));
                spots.extend(changed.map(|(item, _)| Spot::new(panel, item)));
            }
            (Panel::Heaps(_, heaps), Panel::Heaps(_, others)) => {
                add_changed_heaps(scene, panel, heaps, others, &mut spots);
            }
            (Panel::Slots(_, slots), Panel::Slots(_, others)) => {
                let changed = (0..slots.len()).filter(|&item| slots.get(item) != others.get(item));
                spots.extend(changed.map(|item| Spot::new(panel, item)));
            }
            _ => {}
        }
    }
    spots
}

fn add_changed_heaps(
    scene: &Scene,
    panel: usize,
    heaps: &[Heap],
    others: &[Heap],
    spots: &mut Vec<Spot>,
) {
    let has_stones = scene.has_stones();
    for (item, heap) in heaps.iter().enumerate() {
        let size = others.get(item).map(|other| other.size);
        if size == Some(heap.size) {
            continue;
        }
        let spot = Spot::new(panel, item);
        spots.push(spot);
        // A heap was split or removed, so those after it have only moved along.
        if heaps.len() != others.len() {
            return;
        }
        if let Some(left) = size
            && has_stones
            && left < heap.size
        {
            spots.extend((left.max(0) + 1..=heap.size).map(|number| spot.stone(number)));
        }
    }
}

/// For each move, with the scene after it.
pub fn taps(scene: &Scene, moves: &[(&Move, Scene)]) -> Vec<Taps> {
    let mut all: Vec<Taps> = moves
        .iter()
        .map(|(made, after)| {
            let changes = changes(scene, after);
            let cells = cell_arguments(scene, made, &changes);
            let ways = if cells.is_empty() {
                vec![]
            } else {
                vec![cells]
            };
            Taps { ways, changes }
        })
        .collect();
    add_ways_by_changes(scene, moves, &mut all);
    add_ways_by_column(scene, moves, &mut all);
    add_ways_from_pieces(scene, moves, &mut all);
    all
}

fn board(scene: &Scene, panel: usize) -> Option<&Board> {
    match scene.panels.get(panel)? {
        Panel::Board(board) => Some(board),
        _ => None,
    }
}

fn heap_size(scene: &Scene, spot: Spot) -> Option<i64> {
    match scene.panels.get(spot.panel)? {
        Panel::Heaps(_, heaps) => Some(heaps.get(spot.item).map_or(0, |heap| heap.size)),
        _ => None,
    }
}

/// Of several boards, the cells are on the first that the move changes.
fn cell_arguments(scene: &Scene, made: &Move, changes: &[Spot]) -> Vec<Spot> {
    let changed_panels = changes.iter().map(|spot| spot.panel);
    let panels = changed_panels.chain(0..scene.panels.len());
    let spot_of = |cell: Cell| {
        let on_board = |panel| Some(Spot::new(panel, board(scene, panel)?.size.index(cell)?));
        panels.clone().find_map(on_board)
    };
    let spots = made.args.iter().filter_map(|argument| match argument {
        Value::Cell(cell) => spot_of(*cell),
        _ => None,
    });
    spots.collect()
}

/// The moves that have the best claim to a spot so far.
struct Claim {
    /// The least wins.
    cost: usize,
    moves: Vec<usize>,
}

fn add_ways_by_changes(scene: &Scene, moves: &[(&Move, Scene)], all: &mut [Taps]) {
    let shrinks =
        |number: usize, spot: Spot| heap_size(&moves[number].1, spot) < heap_size(scene, spot);
    let some_heap_shrinks = all.iter().enumerate().any(|(number, taps)| {
        let mut spots = taps.changes.iter();
        spots.any(|&spot| shrinks(number, spot))
    });
    let mut claims: BTreeMap<Spot, Claim> = BTreeMap::new();
    for (number, taps) in all.iter().enumerate() {
        if !taps.ways.is_empty() {
            continue;
        }
        for &spot in &taps.changes {
            let is_whole_heap = spot.stone.is_none() && heap_size(scene, spot).is_some();
            // Where stones are moved, a person taps the heap that they come from.
            if is_whole_heap && some_heap_shrinks && !shrinks(number, spot) {
                continue;
            }
            // A whole heap doesn't say by how much it is to change.
            let cost = if is_whole_heap { 0 } else { taps.changes.len() };
            let moves = Vec::new();
            let claim = claims.entry(spot).or_insert(Claim { cost, moves });
            if cost < claim.cost {
                claim.cost = cost;
                claim.moves.clear();
            }
            if cost == claim.cost {
                claim.moves.push(number);
            }
        }
    }
    for (spot, claim) in claims {
        for number in claim.moves {
            all[number].ways.push(vec![spot]);
        }
    }
}

/// Where each move names no cell and drops a piece into a column of its own, any cell of that
/// column will do.
fn add_ways_by_column(scene: &Scene, moves: &[(&Move, Scene)], all: &mut [Taps]) {
    let [Panel::Board(board)] = &scene.panels[..] else {
        return;
    };
    let cols = board.size.cols;
    let mut columns = BTreeSet::new();
    for ((made, _), taps) in moves.iter().zip(&*all) {
        let names_cell = made.args.iter().any(|it| matches!(it, Value::Cell(_)));
        let [spot] = taps.changes[..] else { return };
        if names_cell || board.held[spot.item] != 0 || !columns.insert(spot.item % cols) {
            return;
        }
    }
    for taps in all {
        let landing = taps.changes[0].item;
        let column = (landing % cols..board.size.area()).step_by(cols);
        let others = column.filter(|&item| item != landing);
        taps.ways
            .extend(others.map(|item| vec![Spot::new(0, item)]));
    }
}

/// Where a move names only the cell that a piece goes to, people still tap the piece first.
fn add_ways_from_pieces(scene: &Scene, moves: &[(&Move, Scene)], all: &mut [Taps]) {
    let ways = all.iter().flat_map(|taps| &taps.ways);
    let first_taps: BTreeSet<Spot> = ways.map(|way| way[0]).collect();
    for ((_, after), taps) in moves.iter().zip(all) {
        if let [way] = &taps.ways[..]
            && let [to] = way[..]
            && let Some(from) = origin(scene, after, to, &taps.changes)
            && !first_taps.contains(&from)
        {
            taps.ways.push(vec![from, to]);
        }
    }
}

/// The cell that has lost the piece which is now on `to`.
fn origin(scene: &Scene, after: &Scene, to: Spot, changes: &[Spot]) -> Option<Spot> {
    let old = board(scene, to.panel)?;
    let new = board(after, to.panel)?;
    let piece = new.at(old.size.cell(to.item));
    changes.iter().copied().find(|spot| {
        spot.panel == to.panel
            && piece != 0
            && old.held[spot.item] == piece
            && new.at(old.size.cell(spot.item)) == 0
    })
}
