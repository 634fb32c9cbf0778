//! The forms in which a value is held while code is being written.

use std::rc::Rc;

use cranelift_codegen::ir::StackSlot;
use cranelift_frontend::Variable;

use super::bits::Bits;
use super::int::Int;
use super::io::Slot;
use crate::base::broken;
use crate::program::{Bounds, Cell, EMPTY, Grid, Shape, Size, Type, Value};

/// What is known now of a value that the code has later.
///
/// A scalar (an int, a truth, a symbol) is always an `Int`, and a cell always a `Cell`. A list, a
/// set or a grid may be in any of the other forms, whatever its type.
#[derive(Clone)]
pub enum Val {
    Int(Int),
    Cell(CellVal),
    /// A constant list or grid.
    Known(Value),
    /// A list whose length is known.
    Items(Rc<[Val]>),
    Packed(Rc<View>),
    Buffer(Rc<Buffer>),
    /// Anything else is a value of the interpreter's, and is handled by calls.
    Boxed(Slot),
}

#[derive(Clone, Copy)]
pub struct CellVal {
    pub col: Int,
    pub row: Int,
    /// Its place in grid order on a board of some size, where that came first and so is cheaper.
    /// It equals `(row - 1) * cols + (col - 1)`, wrapping, even off the board.
    pub place: Option<(Size, Int)>,
}

/// A value where it lies among some bits.
#[derive(Clone)]
pub struct View {
    pub bits: Bits,
    pub at: Int,
    pub shape: Shape,
}

/// The first `length` items of a list in memory.
#[derive(Clone)]
pub struct Buffer {
    pub address: Int,
    /// Whether later code may change its items, so that a value that lasts needs a copy.
    pub may_change: bool,
    pub length: Int,
    /// Of each part of an item: one for an int, two for a cell.
    pub bounds: Vec<Bounds>,
}

/// A buffer that may still grow.
#[derive(Clone)]
pub struct Builder {
    pub slot: StackSlot,
    /// Never more than `room`.
    pub length: Variable,
    pub room: usize,
    /// Whether the list may outgrow its room with no error in the rules.
    pub is_guess: bool,
    pub may_change: bool,
    pub bounds: Vec<Bounds>,
}

/// The type of a list's items. That of `[]` is unknown.
pub fn item_type(list: &Type) -> &Type {
    list.item().unwrap_or(&Type::Unknown)
}

/// The shape in which any value of a type is packed outside the position, if it has one.
pub fn packed_shape(ty: &Type) -> Option<Shape> {
    /// A larger value is boxed, since each copy of it would take long.
    const MOST_BITS: usize = 1 << 16;
    Shape::widest(ty).filter(|shape| shape.bits() <= MOST_BITS)
}

impl Val {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Int(n) => Val::Int(Int::known(*n)),
            Value::Cell(cell) => Val::pair(Int::known(cell.col), Int::known(cell.row)),
            other => Val::Known(other.clone()),
        }
    }

    pub fn pair(col: Int, row: Int) -> Self {
        Val::Cell(CellVal {
            col,
            row,
            place: None,
        })
    }

    pub fn list(items: Vec<Val>) -> Self {
        let items = Val::Items(items.into());
        items.constant().map_or(items, Val::Known)
    }

    /// A value for code that never runs.
    pub fn placeholder(ty: &Type) -> Self {
        match ty {
            Type::Cell(_) => Val::pair(Int::ONE, Int::ONE),
            _ if ty.is_scalar() => Val::Int(Int::ONE),
            Type::Grid(size, _, holes) => Val::Known(Grid::filled(*size, holes, EMPTY).into()),
            Type::Unknown => Val::Known(Value::None),
            _ => Val::Known(Value::list([])),
        }
    }

    #[track_caller]
    pub fn int(&self) -> Int {
        match self {
            Val::Int(int) => *int,
            // An item of `[]`, in code that never runs.
            Val::Known(Value::None) => Int::ZERO,
            _ => broken("the compiler took another value for an int"),
        }
    }

    #[track_caller]
    pub fn cell(&self) -> CellVal {
        match self {
            Val::Cell(cell) => *cell,
            Val::Known(Value::None) => Val::pair(Int::ZERO, Int::ZERO).cell(),
            _ => broken("the compiler took another value for a cell"),
        }
    }

    /// The ints that a scalar or a cell is made of. Other values have none.
    pub fn parts(&self) -> Vec<Int> {
        match self {
            Val::Cell(cell) => vec![cell.col, cell.row],
            Val::Int(int) => vec![*int],
            _ => Vec::new(),
        }
    }

    /// The scalar or the cell that has these [`parts`](Self::parts).
    pub fn of_parts(parts: &[Int]) -> Self {
        match *parts {
            [int] => Val::Int(int),
            [col, row] => Val::pair(col, row),
            _ => broken("the compiler took another value for an int or a cell"),
        }
    }

    pub fn part_bounds(&self) -> Vec<Bounds> {
        self.parts().into_iter().map(Int::bounds).collect()
    }

    pub fn constant(&self) -> Option<Value> {
        match self {
            Val::Int(int) => int.constant().map(Value::Int),
            Val::Cell(cell) => {
                let col = cell.col.constant()?;
                let row = cell.row.constant()?;
                Some(Value::Cell(Cell::new(col, row)))
            }
            Val::Known(value) => Some(value.clone()),
            Val::Items(items) => {
                let items: Option<Vec<_>> = items.iter().map(Val::constant).collect();
                items.map(Value::list)
            }
            Val::Packed(_) | Val::Buffer(_) | Val::Boxed(_) => None,
        }
    }

    /// The most items that a list can have, where that is plain.
    pub fn most_items(&self) -> Option<usize> {
        match self {
            Val::Known(Value::List(items)) => Some(items.len()),
            Val::Items(items) => Some(items.len()),
            Val::Packed(view) => match view.shape {
                Shape::Items { room, .. } => Some(room),
                _ => Some(view.shape.bits()),
            },
            Val::Buffer(buffer) => Some(buffer.length.high as usize),
            Val::Known(_) | Val::Int(_) | Val::Cell(_) | Val::Boxed(_) => None,
        }
    }

    /// The shape of a value that is packed.
    pub fn shape(&self) -> Option<&Shape> {
        match self {
            Val::Packed(view) => Some(&view.shape),
            _ => None,
        }
    }
}

impl View {
    /// A value that starts at the first of the bits.
    pub fn whole(bits: Bits, shape: Shape) -> Rc<Self> {
        Rc::new(Self {
            bits,
            at: Int::ZERO,
            shape,
        })
    }
}
