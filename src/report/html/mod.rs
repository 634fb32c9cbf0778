//! Pages that need nothing else: no script, no font, no picture.

mod document;
mod map;
mod strategy;

pub use map::write_map;
pub use strategy::StrategyRenderer;
