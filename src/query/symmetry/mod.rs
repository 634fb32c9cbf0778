//! What is done before a declared symmetry is believed.

pub mod tested;
pub mod trial;
