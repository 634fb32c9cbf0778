//! What every layer needs: source text, messages, errors and the budget.

mod budget;
mod decode;
mod error;
mod fault;
mod memory;
mod operator;
mod platform;
mod source;
mod suggest;
mod text;
mod threads;
mod tidy;

pub use budget::{Budget, Limits, spawn_deep};
pub use decode::{Decoded, FILE_LIMIT, TABLE_MAGIC, decode, not_plain_text};
pub use error::{Diagnostic, Error, Problem, Result, Stop, Warning};
pub use fault::{broken, catching_faults, result_of};
pub use memory::resident_bytes;
pub use operator::{Arithmetic, Comparison};
pub use platform::Instant;
pub use source::{Source, Span};
pub use suggest::{closest, did_you_mean, in_latin_layout, wrong_layout};
pub(crate) use text::text;
pub use text::{Lang, Text, ToText, listing};
pub use threads::{alongside, fork_join};
pub use tidy::{plain_char, tidy};
