//! What the compiler is asked for, and why it may refuse.

use crate::base::Budget;
use crate::program::{Layout, Program};

/// What a compiled function works out.
#[derive(Clone, Copy)]
pub enum Entry {
    Expand,
    Ending,
    Outlook,
    /// An outlook that seeks no win.
    Count,
    Estimate,
    /// The image under a `symmetry` block, by its place among the program's symmetries.
    Symmetry(#[cfg_attr(not(feature = "jit"), expect(dead_code))] usize),
}

/// The rules to compile, and the one layout that the code will serve.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "jit"), expect(dead_code))]
pub struct Unit<'a> {
    pub program: &'a Program,
    pub layout: &'a Layout,
    pub budget: &'a Budget,
}

/// Why there is no code.
#[derive(Debug, PartialEq)]
pub enum Refusal {
    /// The code has at least this many instructions, which is more than was allowed.
    #[cfg_attr(not(feature = "jit"), expect(dead_code))]
    Dearer(usize),
    /// The rules are too large, or the machine allows no compiling, or the job was stopped.
    Unable,
}

/// Where compiled code puts a list whose length has no small bound.
#[derive(Clone, Copy, PartialEq)]
pub enum Room {
    /// On the stack, in the hope that it stays short.
    Guessed,
    /// Among the interpreter's values.
    Boxed,
}
