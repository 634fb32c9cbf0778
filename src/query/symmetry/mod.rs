//! What is done before a declared symmetry is believed.

pub mod proof;
pub mod trial;
