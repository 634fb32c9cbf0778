//! What an editor shows of a file that is being typed. The language server and the page share it.

mod colours;
mod completion;
mod document;
mod insight;
mod positions;

pub use colours::{Colour, colours};
pub use completion::{Completion, CompletionKind};
pub use document::{Document, Remark, Severity};
pub use insight::{Hover, Passage};
pub use positions::{Cursor, Stretch};

pub use crate::report::Tint;
