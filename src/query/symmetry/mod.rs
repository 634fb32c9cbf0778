//! What is done before a declared symmetry, or a line of regions, is believed.

pub mod regions;
pub mod tested;
pub mod trial;
