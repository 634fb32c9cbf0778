mod base;
mod game;
mod interp;
mod program;
mod syntax;
pub use game::Machine;
