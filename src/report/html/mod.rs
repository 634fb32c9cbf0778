//! Pages that need nothing else: no script, no font, no picture.

mod document;
mod map;
mod marks;
mod page;
mod position;
mod strategy;

pub use map::write_map;
pub use marks::write_marks;
pub use page::PageRenderer;
