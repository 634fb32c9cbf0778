//! Tests of the `zug` binary, as a user runs it. They are one crate so that they link once.

mod cases;
mod catalogue;
mod commands;
mod games;
mod layers;
mod proofs;
mod support;
#[cfg(unix)]
mod terminal;
mod transcripts;
