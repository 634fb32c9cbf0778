//! Decides when code is worth compiling: when interpreting it has taken about as long as compiling
//! would.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::entry::{Entry, Unit};
use super::native::Function;
use super::options::Backend;
use crate::base::{Budget, Diagnostic, Instant, Warning, text};

pub struct Tier {
    entry: Entry,
    backend: Backend,
    interpreted_nanos: AtomicU64,
    /// Unset until compiling is tried; `None` if that failed for good.
    code: OnceLock<Option<Function>>,
}

const WORTH_COMPILING: Duration = Duration::from_millis(4);

impl Tier {
    pub fn new(entry: Entry, backend: Backend) -> Self {
        Self {
            entry,
            backend,
            interpreted_nanos: AtomicU64::new(0),
            code: OnceLock::new(),
        }
    }

    #[inline(always)]
    pub fn code<'a>(&self, unit: impl FnOnce() -> Unit<'a>) -> Option<&Function> {
        match self.code.get() {
            Some(code) => code.as_ref(),
            None => self.compile_if_due(unit()),
        }
    }

    #[cold]
    fn compile_if_due(&self, unit: Unit) -> Option<&Function> {
        let is_due = match self.backend {
            Backend::Auto => {
                Duration::from_nanos(self.interpreted_nanos.load(Relaxed)) >= WORTH_COMPILING
            }
            Backend::Interpreter => false,
            Backend::Jit => true,
        };
        if !is_due {
            return None;
        }
        let compiled = Function::compile(unit, self.entry);
        // Compiling that was interrupted may succeed in the next job.
        if compiled.is_none() && unit.budget.check().is_err() {
            return None;
        }
        if compiled.is_none() && self.backend == Backend::Jit {
            warn_not_compiled(unit.budget);
        }
        self.code.get_or_init(|| compiled).as_ref()
    }

    pub fn is_compiled(&self) -> bool {
        self.code.get().is_some_and(Option::is_some)
    }

    /// Runs the interpreter, and counts the time if that may lead to compiling.
    pub fn interpret<T>(&self, work: impl FnOnce() -> T) -> T {
        if self.backend != Backend::Auto {
            return work();
        }
        let began = Instant::now();
        let result = work();
        self.interpreted_nanos
            .fetch_add(began.elapsed().as_nanos() as u64, Relaxed);
        result
    }
}

fn warn_not_compiled(budget: &Budget) {
    let notice = Diagnostic::new(text!(
        "these rules can't be compiled here, so the interpreter runs them"
    ))
    .note(Function::obstacle())
    .hint(text!(
        "the answers are the same; leave out `--engine jit` to silence this"
    ));
    if let Some(notice) = notice.warn(Warning::NotCompiled) {
        budget.notify(notice);
    }
}
