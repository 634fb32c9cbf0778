//! The choices of how to run the rules. None of them changes an answer.

/// What runs the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Backend {
    /// The interpreter, until the job is long enough to be worth compiling for.
    #[default]
    Auto,
    /// Only the interpreter.
    Interpreter,
    /// Machine code from the start.
    Jit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Options {
    pub backend: Backend,
    pub no_symmetry: bool,
}
