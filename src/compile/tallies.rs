//! Sums over a packed position, among which a search for layers looks for those that always rise
//! or fall: the pieces on a board, the stones in some heaps, how far the pawns have come.

use std::collections::BTreeMap;

use crate::program::coding::OWNER_PLANES;
use crate::program::{Cell, Coding, Layout, Shape};

/// The digits of a longer int would make sums that overflow.
const MOST_DIGITS: u32 = 24;

/// What a sum counts. Those that make the fewest layers come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Counted {
    /// The ints, the members of the sets, and the pieces on the boards.
    Amount,
    Length,
    /// The cells of one plane.
    Plane(usize),
    /// The rows, or the columns, of the cells of one plane.
    Rows(usize),
    Cols(usize),
    /// The amounts of a list's items, each times its place.
    Places,
}

/// Each tally has a weight for each bit of a position.
pub fn tallies(layout: &Layout) -> Vec<Vec<i64>> {
    let mut tallies = BTreeMap::new();
    for (field, shape) in layout.fields.iter().enumerate() {
        weigh(shape, layout.offset(field), &mut |counted, bit, weight| {
            let weights = tallies
                .entry((counted, field))
                .or_insert_with(|| vec![0; layout.bits()]);
            weights[bit] += weight;
        });
    }
    tallies.into_values().collect()
}

/// Tells `add` the weight of each bit of a shape in each sum.
fn weigh(shape: &Shape, at: usize, add: &mut dyn FnMut(Counted, usize, i64)) {
    let mut digits = |counted, at: usize, bits: u32| {
        for digit in 0..bits.min(MOST_DIGITS) {
            add(counted, at + digit as usize, 1 << digit);
        }
    };
    match shape {
        Shape::Int(int) => digits(Counted::Amount, at, int.bits),
        Shape::Cell(col, row) => {
            digits(Counted::Cols(0), at, col.bits);
            digits(Counted::Rows(0), at + col.bits as usize, row.bits);
        }
        Shape::Items { item, room, length } => {
            digits(Counted::Length, at + room * item.bits(), length.bits);
            for place in 0..*room {
                weigh(
                    item,
                    at + place * item.bits(),
                    &mut |counted, bit, weight| {
                        add(counted, bit, weight);
                        if counted == Counted::Amount {
                            add(Counted::Places, bit, weight * (place as i64 + 1));
                        }
                    },
                );
            }
        }
        Shape::Set(members) => {
            for place in 0..members.values.len() {
                add(Counted::Amount, at + place, 1);
            }
        }
        Shape::Grid { size, coding, .. } => {
            for plane in 0..coding.planes() {
                let amount = match coding {
                    Coding::Pieces(_) => i64::from(plane < OWNER_PLANES),
                    Coding::OneEach(_) => 1,
                    Coding::Binary(_) => coding.weight(plane) as i64,
                };
                for (place, Cell { col, row }) in size.cells().enumerate() {
                    let bit = at + plane * size.area() + place;
                    add(Counted::Amount, bit, amount);
                    add(Counted::Plane(plane), bit, 1);
                    add(Counted::Rows(plane), bit, row);
                    add(Counted::Cols(plane), bit, col);
                }
            }
        }
    }
}
