//! How one value is packed into bits.

use std::sync::Arc;

use super::bits::{get_bits, ones, set_bit, set_bits};
use super::{Bounds, Cell, EMPTY, Grid, Members, Size, Type, Value};

/// An int, stored as its distance from `low`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct IntShape {
    pub low: i64,
    pub bits: u32,
    /// What the type allows. Widening never goes past it.
    pub limit: Bounds,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Int(IntShape),
    /// The column, then the row.
    Cell(IntShape, IntShape),
    /// `room` items, of which the unused are zero; then the length. An array's length takes no bits.
    Items {
        item: Box<Shape>,
        room: usize,
        length: IntShape,
    },
    /// A bit for each value of the domain.
    Set(Arc<Members>),
    /// A plane of bits, in grid order, for each value but `empty`.
    Grid {
        size: Size,
        planes: usize,
    },
}

impl IntShape {
    fn narrowest(limit: Bounds) -> Self {
        /// Ranges of up to this many bits cost less to keep whole than to widen later.
        const KEPT_WHOLE: u32 = 3;
        match limit.bits() {
            bits @ ..=KEPT_WHOLE => Self {
                low: limit.low,
                bits,
                limit,
            },
            _ => Self {
                low: 0.clamp(limit.low, limit.high),
                bits: 0,
                limit,
            },
        }
    }

    /// The values that fit.
    pub fn bounds(self) -> Bounds {
        let high = i128::from(self.low) + (1 << self.bits) - 1;
        Bounds {
            low: self.low,
            high: high.min(self.limit.high.into()) as i64,
        }
    }

    #[inline]
    fn fits(self, n: i64) -> bool {
        n >= self.low && n.abs_diff(self.low).checked_shr(self.bits).unwrap_or(0) == 0
    }

    fn cover(&mut self, n: i64) {
        if self.fits(n) {
            return;
        }
        let high = self.bounds().high.max(n);
        let bits = Bounds {
            low: self.low.min(n),
            high,
        }
        .bits()
        .max(self.bits + 1)
        .min(64);
        if n < self.low {
            self.low =
                (i128::from(high) + 1 - (1 << bits)).max(self.limit.low.min(n).into()) as i64;
        }
        self.bits = bits.min(
            Bounds {
                low: self.low,
                high: self.limit.high.max(n),
            }
            .bits(),
        );
    }
}

impl Shape {
    pub(super) fn narrowest(ty: &Type) -> Self {
        let up_to = |high: usize| {
            IntShape::narrowest(Bounds {
                low: 1,
                high: high as i64,
            })
        };
        let items = |item: &Type, room, length| Shape::Items {
            item: Box::new(Self::narrowest(item)),
            room,
            length,
        };
        match ty {
            Type::Cell(Some(size)) => Shape::Cell(up_to(size.cols), up_to(size.rows)),
            Type::Cell(None) => Shape::Cell(
                IntShape::narrowest(Bounds::ANY),
                IntShape::narrowest(Bounds::ANY),
            ),
            Type::Array(dimension, item) => items(
                item,
                dimension.len,
                IntShape::narrowest(Bounds {
                    low: dimension.len as i64,
                    high: dimension.len as i64,
                }),
            ),
            // A list starts with no length at all, so one whose length never changes spends no bit on it.
            Type::List(_, item) => items(
                item,
                0,
                IntShape {
                    low: -1,
                    bits: 0,
                    limit: Bounds {
                        low: 0,
                        high: i64::MAX,
                    },
                },
            ),
            Type::Set(members) => Shape::Set(members.clone()),
            Type::Grid(size, kind) => Shape::Grid {
                size: *size,
                planes: kind.len(),
            },
            _ => Shape::Int(IntShape::narrowest(ty.bounds())),
        }
    }

    /// The shape that just holds one value.
    #[cfg(feature = "jit")]
    pub fn fitted(ty: &Type, value: &Value) -> Self {
        let mut shape = Self::narrowest(ty);
        shape.cover(value);
        shape
    }

    pub fn bits(&self) -> usize {
        match self {
            Shape::Int(int) => int.bits as usize,
            Shape::Cell(col, row) => (col.bits + row.bits) as usize,
            Shape::Items { item, room, length } => item
                .bits()
                .saturating_mul(*room)
                .saturating_add(length.bits as usize),
            Shape::Set(members) => members.values.len(),
            Shape::Grid { size, planes } => size.area() * planes,
        }
    }

    pub(super) fn cover(&mut self, value: &Value) {
        match self {
            Shape::Int(int) => int.cover(value.int()),
            Shape::Cell(col, row) => {
                col.cover(value.cell().col);
                row.cover(value.cell().row);
            }
            Shape::Items { item, room, length } => {
                let count = value.items().len();
                if length.low < 0 {
                    length.low = count as i64;
                }
                length.cover(count as i64);
                if count > *room {
                    // Long lists grow in strides, so that widening stays rare.
                    *room = count.max(*room + *room / 8);
                    length.cover(*room as i64);
                }
                value.items().iter().for_each(|each| item.cover(each));
            }
            Shape::Set(_) | Shape::Grid { .. } => {}
        }
    }

    /// Passes each number of the shape through `change`, in order. `None` if they then make no sense.
    pub(super) fn renumber(&mut self, change: &mut dyn FnMut(i64) -> Option<i64>) -> Option<()> {
        let mut renumber = |int: &mut IntShape| {
            let (low, bits) = (
                change(int.low)?,
                u32::try_from(change(int.bits.into())?).ok()?,
            );
            let is_sane = (low, bits) == (int.low, int.bits)
                || int.limit.contains(low) && bits <= int.limit.bits();
            is_sane.then(|| (int.low, int.bits) = (low, bits))
        };
        match self {
            Shape::Int(int) => renumber(int),
            Shape::Cell(col, row) => renumber(col).and_then(|()| renumber(row)),
            Shape::Items { item, room, length } => {
                renumber(length)?;
                *room = usize::try_from(change(*room as i64)?).ok()?;
                let is_sane = *room <= super::LIST_LIMIT
                    && (length.fits(*room as i64) || *room == 0 && length.low < 0);
                item.renumber(change).filter(|()| is_sane)
            }
            Shape::Set(_) | Shape::Grid { .. } => Some(()),
        }
    }

    /// Writes the value into zeroed bits from `at`. False if it doesn't fit.
    pub fn pack(&self, value: &Value, words: &mut [u64], at: usize) -> bool {
        match self {
            Shape::Int(int) => put_int(*int, value.int(), words, at),
            Shape::Cell(col, row) => {
                put_int(*col, value.cell().col, words, at)
                    && put_int(*row, value.cell().row, words, at + col.bits as usize)
            }
            Shape::Items { item, room, length } => {
                let (items, stride) = (value.items(), item.bits());
                items.len() <= *room
                    && put_int(*length, items.len() as i64, words, at + room * stride)
                    && items
                        .iter()
                        .enumerate()
                        .all(|(index, each)| item.pack(each, words, at + index * stride))
            }
            Shape::Set(members) => value.items().iter().all(|each| {
                members
                    .place(each)
                    .map(|place| set_bit(words, at + place))
                    .is_some()
            }),
            Shape::Grid { size, .. } => {
                let held = value
                    .grid()
                    .cells
                    .iter()
                    .enumerate()
                    .filter(|&(_, &held)| held != 0);
                held.for_each(|(index, &held)| {
                    set_bit(words, at + (usize::from(held) - 1) * size.area() + index)
                });
                true
            }
        }
    }

    /// Whether [`pack`](Self::pack) could have written these bits. Compiled code relies on that.
    pub(super) fn is_sound(&self, words: &[u64], at: usize) -> bool {
        let is_sound = |int: IntShape, at| int.bounds().contains(get_int(int, words, at));
        match self {
            Shape::Int(int) => is_sound(*int, at),
            Shape::Cell(col, row) => is_sound(*col, at) && is_sound(*row, at + col.bits as usize),
            Shape::Items { item, room, length } => {
                let stride = item.bits();
                let Ok(count) = usize::try_from(get_int(*length, words, at + room * stride)) else {
                    return false;
                };
                count <= *room
                    && (0..count).all(|index| item.is_sound(words, at + index * stride))
                    && ones(words, at + count * stride, (room - count) * stride)
                        .next()
                        .is_none()
            }
            Shape::Set(_) => true,
            Shape::Grid { size, planes } => (0..size.area()).step_by(64).all(|from| {
                let width = (size.area() - from).min(64);
                let plane = |plane: usize| get_bits(words, at + plane * size.area() + from, width);
                (0..*planes)
                    .map(plane)
                    .try_fold(0, |taken, cells| {
                        (taken & cells == 0).then_some(taken | cells)
                    })
                    .is_some()
            }),
        }
    }

    pub fn unpack(&self, words: &[u64], at: usize) -> Value {
        match self {
            Shape::Int(int) => Value::Int(get_int(*int, words, at)),
            Shape::Cell(col, row) => Value::Cell(Cell::new(
                get_int(*col, words, at),
                get_int(*row, words, at + col.bits as usize),
            )),
            Shape::Items { item, room, length } => {
                let stride = item.bits();
                let count = (get_int(*length, words, at + room * stride) as usize).min(*room);
                Value::list((0..count).map(|index| item.unpack(words, at + index * stride)))
            }
            Shape::Set(members) => Value::list(
                ones(words, at, members.values.len()).map(|place| members.values[place].clone()),
            ),
            Shape::Grid { size, planes } => {
                let mut grid = Grid::filled(*size, EMPTY);
                for plane in 0..*planes {
                    ones(words, at + plane * size.area(), size.area())
                        .for_each(|index| grid.cells[index] = plane as u8 + 1);
                }
                grid.into()
            }
        }
    }
}

#[inline]
fn put_int(int: IntShape, n: i64, words: &mut [u64], at: usize) -> bool {
    if int.fits(n) {
        set_bits(words, at, int.bits as usize, n.wrapping_sub(int.low) as u64);
    }
    int.fits(n)
}

#[inline]
pub fn get_int(int: IntShape, words: &[u64], at: usize) -> i64 {
    int.low
        .wrapping_add(get_bits(words, at, int.bits as usize) as i64)
}
