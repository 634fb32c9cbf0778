//! Text to a syntax tree. Knows nothing of types.

pub mod ast;
mod builder;
mod claim;
mod declaration;
mod expression;
mod format;
mod grammar;
pub mod keywords;
mod lines;
mod mentions;
mod mistakes;
mod parser;
mod respell;
mod setting;
mod statement;
pub mod token;

pub use format::format;
pub use lines::is_unfinished;
pub use mentions::any_statement;
pub use parser::{parse_claim, parse_expression, parse_file};
pub use respell::respell;
pub use setting::{could_be_picture, is_setting, parse_settings, setting_of};

use crate::base::{Diagnostic, Span, text};

/// How deep brackets, blocks, types and calls may nest.
pub const NESTING_LIMIT: usize = 200;
/// More errors than this in one file only bury the first.
pub const MOST_ERRORS: usize = 20;

pub fn too_deep(span: &Span) -> Diagnostic {
    let message = text!(
        "this is nested more than {limit} deep, which is the limit",
        limit = NESTING_LIMIT
    );
    Diagnostic::at(span, message).hint(text!("give some of its parts names of their own"))
}
