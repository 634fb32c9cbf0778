//! What a front end needs: load, diagnose, set, move, solve, ask, sweep, prove and draw.
//!
//! The `zug` command is built on this module. It touches no file and no terminal.
//!
//! A [`Session`] does the work, and remembers what it has solved. A [`Position`] never changes:
//! a setting or a move gives a new one. Results are owned values. Each has accessors for its main
//! facts, serialises as the line that `--format json` prints, and [renders](Report::render) in the
//! command's other formats.
//!
//! ```
//! use zug::api::{Bundled, Format, Lang, Session};
//!
//! let mut session = Session::default();
//! let chomp = Bundled::find("chomp").unwrap();
//! let start = session.load(chomp.name(), chomp.text())?;
//! let start = session.set(&start, "rows=3 cols=8")?;
//!
//! let row = session.ask(&start, &["winning_moves"])?;
//! assert_eq!(
//!     serde_json::to_value(&row).unwrap()["answers"]["winning_moves"][0],
//!     "bite(2,5)"
//! );
//!
//! let next = session.play(&start, "bite(2,5)")?;
//! let solved = session.solve(&next)?;
//! assert_eq!(solved.outcome(), Some(zug::Outcome::Loss));
//! println!("{}", solved.render(Format::Text, Lang::Ru)?);
//! # Ok::<(), zug::Error>(())
//! ```

mod answer;
mod attempt;
#[cfg(not(target_family = "wasm"))]
mod attend;
mod batch;
mod bundle;
mod check;
mod controls;
mod drawing;
pub mod editor;
mod file;
mod game;
mod machine;
mod marks;
mod menu;
mod message;
mod openings;
mod picture;
mod play;
mod position;
mod questions;
mod report;
mod row;
mod session;
mod setting;
mod sight;
mod single;
mod spreadsheet;
mod sweep;
mod task;
mod topics;
mod tournament;
mod typed;
mod value;
mod variants;

pub use answer::Answer;
pub use attempt::{JudgedFork, JudgedTree, Shortcoming, TypedMove};
pub use bundle::Bundled;
pub use check::{Checked, Expectation};
pub use controls::{Control, Input};
pub use drawing::Drawing;
pub use file::FileText;
pub use marks::Marks;
pub use message::{Message, Place, Status};
pub use openings::{Finding, Opening, Openings};
pub use picture::{Picture, PicturedMove};
pub use play::{Mistake, Play, PlayedMove, Reply, Review};
pub use position::{Move, Position};
pub use report::{Report, Writer, render, render_for_excel};
pub use row::{Row, SolvedMove, SolvedPart, SolvedSum, Worded};
pub use session::{Handle, Progress, Session};
pub use setting::{Setting, Value};
pub use spreadsheet::Spreadsheet;
pub use sweep::{Event, Flow, Starts, Sweep};
pub use task::{Detail, Prove, Solve, Task};
pub use tournament::{Entrant, Match, MatchEvent, MatchRules, Request};
pub use value::GameValue;
pub use variants::Lottery;

pub use crate::base::Lang;
pub use crate::classroom::{
    ExamProblem, ExamQuestion, Operation, Pick, Situation, Step, opening_comment,
};
pub use crate::compile::Backend;
pub use crate::report::{Format, Notation};

/// What the crate's root exports.
pub(crate) mod root {
    pub use super::game::Game;
    pub use super::machine::{grundy, solve, worth};
}

pub(crate) use bundle::unknown_game;
pub(crate) use file::text_of;
pub(crate) use menu::Menu;
pub(crate) use report::unsuitable_format;
pub(crate) use sweep::Columns;
pub(crate) use task::player_named;
pub(crate) use topics::{Topic, TopicKind, is_built_in, topics};
pub(crate) use tournament::{built_in_player, forfeit_notice, illegal_answer, log_line};
pub(crate) use typed::{split, typed};
