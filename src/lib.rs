mod base;
mod game;
mod program;
mod syntax;
pub use game::Machine;
