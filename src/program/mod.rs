//! Checked rules: types, values, the typed tree, the built-ins and the packed layout.

mod bits;
mod bounds;
pub mod builtins;
mod cell;
pub mod claim;
pub mod coding;
mod conversion;
mod convert;
mod decomposition;
pub mod grid;
mod in_parts;
mod kind;
mod layout;
mod lexicon;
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
pub use bounds::Bounds;
pub use cell::{Cell, Holes, Size};
pub use coding::Coding;
pub use conversion::Conversion;
pub use convert::convert;
pub use decomposition::{CellRegions, Decomposition, Independent, VertexRegions};
pub use grid::{EMPTY, Grid, OUTSIDE};
#[cfg(feature = "jit")]
pub use kind::CODED_CELLS;
pub use kind::{ANY_NUMBER, Enum, Kind, Part, Pieces};
pub use layout::{Layout, POSITION_LIMIT, position_too_large};
pub use lexicon::Lexicon;
pub use meter::{LIST_LIMIT, Meter};
pub use picture::{drawn_marks, picture_marks, rows_of};
pub use print::{Printer, Style};
pub use shape::{IntShape, Shape, get_int};
pub use tree::Program;
pub use types::{Blank, Dimension, Members, Type};
pub use value::{ITEMS_PER_STEP, Move, Player, State, Value};
