//! The choices of how to run the rules. None of them changes an answer.

/// What runs the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Backend {
    /// Compile them when the job is long enough
    #[default]
    Auto,
    Interpreter,
    Jit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Options {
    pub backend: Backend,
    pub no_symmetry: bool,
}
