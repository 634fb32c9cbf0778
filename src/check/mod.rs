//! Names and types: a syntax tree and a choice of params to a `Program`.

mod access;
mod call;
mod domain;
mod evident;
mod expression;
mod fingerprint;
mod hints;
mod independent;
mod lints;
mod name;
mod operator;
mod query;
mod rulebook;
mod rules;
mod scope;
mod setting;
mod statement;
mod symbol;
mod symmetry;
mod types;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, OnceLock};

pub use lints::{idle_escapes, may_be_stuck, sole_winner};
pub use rulebook::Rulebook;
pub use setting::{Source as SettingSource, Target};

use crate::base::{Budget, Diagnostic, Error, Problem, Result, Span};
use crate::program::{Program, Type, Value};
use crate::syntax::MOST_ERRORS;
use scope::Local;
use symbol::Symbol;

/// A value with its type.
#[derive(Clone, Debug, PartialEq)]
pub struct Typed {
    pub value: Value,
    pub ty: Type,
}

/// The params that a user has set, by name.
#[derive(Clone, Default)]
pub struct Params(BTreeMap<String, (Typed, Span)>);

impl Params {
    pub fn set(&mut self, name: &str, value: Typed, at: &Span) {
        self.0.insert(name.to_owned(), (value, at.clone()));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Typed)> {
        self.0
            .iter()
            .map(|(name, (value, _))| (name.as_str(), value))
    }
}

impl PartialEq for Params {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

/// One file under one choice of params. Declarations are checked when they are first needed, so
/// a setting can be read while the params that follow it aren't yet set.
pub struct Checker {
    pub book: Arc<Rulebook>,
    pub params: Params,
    budget: Budget,
    /// One for each declaration.
    symbols: Vec<OnceLock<Result<Symbol>>>,
    program: OnceLock<Arc<Program>>,
    /// For an editor: each mention of a local, by its offset.
    locals: Option<Mutex<HashMap<usize, LocalName>>>,
}

#[derive(Clone)]
pub struct LocalName {
    pub declared: Span,
    pub ty: Type,
}

impl Checker {
    pub fn new(book: Arc<Rulebook>, params: Params, budget: &Budget) -> Arc<Self> {
        Arc::new(Self::unchecked(book, params, budget))
    }

    pub fn noting_locals(book: Arc<Rulebook>, budget: &Budget) -> Arc<Self> {
        Arc::new(Self {
            locals: Some(Mutex::default()),
            ..Self::unchecked(book, Params::default(), budget)
        })
    }

    fn unchecked(book: Arc<Rulebook>, params: Params, budget: &Budget) -> Self {
        let symbols = book
            .file
            .declarations
            .iter()
            .map(|_| OnceLock::new())
            .collect();
        Self {
            book,
            params,
            budget: budget.clone(),
            symbols,
            program: OnceLock::new(),
            locals: None,
        }
    }

    fn note_local(&self, at: &Span, local: &Local) {
        if let (Some(Ok(mut locals)), Some(ty)) = (self.locals.as_ref().map(Mutex::lock), &local.ty)
        {
            locals.insert(
                at.start(),
                LocalName {
                    declared: local.declared.clone(),
                    ty: ty.clone(),
                },
            );
        }
    }

    /// The local whose name starts at an offset of the code that has been checked.
    pub fn local_at(&self, offset: usize) -> Option<LocalName> {
        self.locals.as_ref()?.lock().ok()?.get(&offset).cloned()
    }

    /// The rules, or every error in them.
    pub fn program(&self) -> Result<&Arc<Program>> {
        if let Some(program) = self.program.get() {
            return Ok(program);
        }
        let program = Arc::new(self.check_rules()?);
        Ok(self.program.get_or_init(|| program))
    }
}

/// Gathers the errors of parts that don't depend on each other.
#[derive(Default)]
struct Errors {
    found: Vec<Diagnostic>,
    failed: bool,
    /// A limit or an interrupt, which counts for more than any error.
    stop: Option<Error>,
}

impl Errors {
    fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    fn add(&mut self, error: Error) {
        self.failed = true;
        let Problem::Invalid(all) = error.problem() else {
            return self.stop = Some(error);
        };
        for diagnostic in all {
            // One slip that is made in several places is told once.
            let marked = |diagnostic: &Diagnostic| diagnostic.span.as_ref().map(Span::quote);
            let is_new = !self.found.iter().any(|known| {
                known.message == diagnostic.message && marked(known) == marked(diagnostic)
            });
            if is_new && self.found.len() < MOST_ERRORS {
                self.found.push(diagnostic.clone());
            }
        }
    }

    fn is_full(&self) -> bool {
        self.stop.is_some() || self.found.len() >= MOST_ERRORS
    }

    fn finish(mut self) -> Result<()> {
        self.found
            .sort_by_key(|diagnostic| diagnostic.span.as_ref().map(Span::start));
        match self.stop {
            Some(stop) => Err(stop),
            None if self.failed => Err(Problem::Invalid(self.found).into()),
            None => Ok(()),
        }
    }
}

/// An error whose cause has been reported elsewhere.
fn follow_on() -> Error {
    Problem::Invalid(Vec::new()).into()
}
