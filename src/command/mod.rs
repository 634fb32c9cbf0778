//! The commands and the REPL's lines: arguments in, calls of the API, results out. They know no
//! terminal and no file system.

mod ask;
mod check;
mod choices;
mod cli;
mod format;
mod games;
mod history;
mod host;
mod job;
mod load;
mod person;
mod play;
mod players;
mod prove;
#[cfg(test)]
mod reference;
mod repl;
mod rows;
mod session;
mod sink;
mod solve;
mod subject;
mod tables;
mod tournament;
mod usage;
mod words;

#[cfg(any(test, fuzzing))]
pub use cli::Flags;
pub use cli::{Cli, ColorChoice};
pub use host::{Host, Output, Parting, Process, Silence, Stream};
pub use players::command_words;
pub use repl::{Next, Topic, TopicKind, complete, topics};
pub use session::Session;
pub use usage::usage_error;
pub use words::rejoin_quoted;

pub use crate::api::Status;
