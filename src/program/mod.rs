//! Checked rules: types, values, the typed tree, the built-ins and the packed layout.

mod bits;
pub mod builtins;
mod convert;
pub mod grid;
mod layout;
mod meter;
mod print;
pub mod tree;
mod types;
mod value;
pub mod words;

pub use bits::{get_bits, set_bits};
pub use convert::{Conversion, convert, picture_marks};
pub use grid::Grid;
pub use layout::{IntShape, Layout, POSITION_LIMIT, Shape, get_int, position_too_large};
pub use meter::{LIST_LIMIT, Meter};
pub use print::{Printer, Style};
pub use tree::Program;
pub use types::{Blank, Bounds, Dimension, Enum, Kind, Members, Size, Type};
pub use value::{Cell, EMPTY, Move, OUTSIDE, Player, State, Value};
