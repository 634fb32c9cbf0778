//! Decides when code is worth compiling: when interpreting it has taken about as long as compiling would.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::native::Function;
use super::{Backend, Engine};
use crate::base::{Diagnostic, Instant, Warning, text};

/// What a compiled function works out.
#[derive(Clone, Copy)]
pub enum Entry {
    Expand,
    Ending,
    Estimate,
    Symmetry(#[cfg_attr(not(feature = "jit"), expect(dead_code))] usize),
}

pub struct Tier {
    entry: Entry,
    interpreted_nanos: AtomicU64,
    code: OnceLock<Option<Function>>,
}

const WORTH_COMPILING: Duration = Duration::from_millis(4);

impl Tier {
    pub fn new(entry: Entry) -> Self {
        Self {
            entry,
            interpreted_nanos: AtomicU64::new(0),
            code: OnceLock::new(),
        }
    }

    #[inline(always)]
    pub fn code(&self, engine: &Engine) -> Option<&Function> {
        self.code
            .get()
            .map_or_else(|| self.compile_if_due(engine), Option::as_ref)
    }

    #[cold]
    fn compile_if_due(&self, engine: &Engine) -> Option<&Function> {
        let is_due = match engine.options.backend {
            Backend::Auto => {
                Duration::from_nanos(self.interpreted_nanos.load(Relaxed)) >= WORTH_COMPILING
            }
            backend => backend == Backend::Jit,
        };
        let compiled = is_due.then(|| {
            Function::compile(&engine.program, &engine.layout, &engine.budget, self.entry)
        })?;
        // Compiling that was interrupted may succeed in the next job.
        if compiled.is_none() && engine.budget.check().is_err() {
            None
        } else {
            if compiled.is_none() && engine.options.backend == Backend::Jit {
                let notice = Diagnostic::new(text!(
                    "these rules can't be compiled here, so the interpreter runs them"
                ))
                .note(Function::obstacle())
                .hint(text!(
                    "the answers are the same; leave out `--engine jit` to silence this"
                ));
                notice
                    .warn(Warning::NotCompiled)
                    .into_iter()
                    .for_each(|notice| engine.budget.notify(notice));
            }
            self.code.get_or_init(|| compiled).as_ref()
        }
    }

    pub fn is_compiled(&self) -> bool {
        self.code.get().is_some_and(Option::is_some)
    }

    /// Runs the interpreter, and counts the time if that may lead to compiling.
    pub fn interpret<T>(&self, engine: &Engine, work: impl FnOnce() -> T) -> T {
        let began = (engine.options.backend == Backend::Auto).then(Instant::now);
        let result = work();
        began.into_iter().for_each(|began| {
            _ = self
                .interpreted_nanos
                .fetch_add(began.elapsed().as_nanos() as u64, Relaxed)
        });
        result
    }
}
