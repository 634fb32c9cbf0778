//! Checked rules: types, values, the typed tree, the built-ins and the packed layout.

mod bits;
pub mod builtins;
mod cell;
pub mod claim;
mod conversion;
mod convert;
pub mod grid;
mod layout;
mod meter;
mod numbers;
mod picture;
mod print;
mod shape;
pub mod tree;
mod types;
mod value;
pub mod words;

pub use bits::{get_bits, set_bits};
pub use cell::{Cell, Size};
pub use conversion::Conversion;
pub use convert::convert;
pub use grid::{EMPTY, Grid, OUTSIDE};
pub use layout::{Layout, POSITION_LIMIT, position_too_large};
pub use meter::{LIST_LIMIT, Meter};
pub use picture::picture_marks;
pub use print::{Printer, Style};
pub use shape::{IntShape, Shape, get_int};
pub use tree::Program;
pub use types::{Blank, Bounds, Dimension, Enum, Kind, Members, Type};
pub use value::{ITEMS_PER_STEP, Move, Player, State, Value};
