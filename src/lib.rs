mod base;
mod check;
mod game;
mod interp;
mod program;
mod solve;
mod syntax;
pub use game::Machine;
