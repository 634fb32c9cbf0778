mod base;
mod game;
mod syntax;
pub use game::Machine;
