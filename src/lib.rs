//! Write a game's rules in a few lines, and get who wins, how, and why.
//!
//! - [`Game`] solves the text of a `.game` file, and gives bare answers.
//! - [`api`] has all that a front end needs. The `zug` command is built on it.
//! - [`solve()`], [`worth`] and [`grundy`] solve a [`Machine`] of your own.

#![warn(missing_docs)]
// Some of the core is called only by the command line.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

pub mod api;
#[cfg(not(target_family = "wasm"))]
mod app;
mod base;
mod check;
mod classroom;
mod command;
mod compile;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;
mod game;
mod interp;
mod logic;
mod play;
mod program;
mod proof;
mod query;
mod report;
mod solve;
mod symbolic;
mod syntax;
mod theorem;
mod values;

/// The lines of the REPL, for a front end that has no terminal.
pub mod console {
    pub use crate::command::{Console, Response, Wish};
}

pub use api::Answer;
pub use api::root::{Game, grundy, solve, worth};
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use app::{main, main_with};
#[cfg(not(target_family = "wasm"))]
pub use base::count_heap_with;
#[cfg(target_family = "wasm")]
pub use base::set_clock;
pub use base::{Error, Limits};
pub use game::{Children, Ending, Machine, Outcome, Turn, Verdict};

/// The examples of this page run as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/api.md")]
struct ApiPage;
