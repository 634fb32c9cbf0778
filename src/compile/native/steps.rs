//! Counts the steps that the interpreter would spend on whole lists and grids, so that compiled code,
//! which may need no loop for them, never gets further under a limit on steps.

use super::{Lowering, Val};
use crate::program::Shape;

/// The most that `Value::weight` gives for a value of this shape.
pub fn shape_weight(shape: &Shape) -> u64 {
    match shape {
        Shape::Int(_) | Shape::Cell(..) => 1,
        Shape::Items { item, room, .. } => shape_weight(item).max(1).saturating_mul(*room as u64),
        Shape::Set(members) => members
            .values
            .iter()
            .map(|member| member.weight().max(1))
            .sum(),
        Shape::Grid { size, .. } => size.area() as u64 / 8 + 1,
    }
}

/// The most that a list, set or grid weighs. A boxed one is paid for by the calls that handle it.
pub fn weight(value: &Val) -> u64 {
    match value {
        Val::Int(_) | Val::Cell(_) | Val::Boxed(_) => 0,
        Val::Known(known) => known.weight(),
        Val::Items(items) => items
            .iter()
            .map(|item| weight(item).max(1))
            .fold(0, u64::saturating_add),
        Val::Buffer(buffer) => buffer.length.high as u64,
        Val::Packed(view) => shape_weight(&view.shape),
    }
}

impl Lowering<'_> {
    pub fn charge(&mut self, steps: u64) {
        self.cost = self.cost.saturating_add(steps);
    }
}
