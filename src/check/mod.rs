//! Names and types: a syntax tree and a choice of params to a `Program`.

mod access;
mod blank;
mod board;
mod call;
mod claim;
mod domain;
mod endless;
mod errors;
mod evident;
mod expression;
mod fingerprint;
mod form;
mod given;
mod hints;
mod independent;
mod lints;
mod lookup;
mod name;
mod open_range;
mod operator;
mod query;
mod ranging;
mod regions;
mod rulebook;
mod rules;
mod scope;
mod setting;
mod show;
mod statement;
mod strategy;
mod symbol;
mod symmetry;
mod types;
mod unknown;
mod values;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, OnceLock};

pub use claim::CheckedClaim;
pub use form::may_be_stuck;
pub use lints::{idle_escapes, sole_winner};
pub use rulebook::Rulebook;
pub use setting::{Source as SettingSource, Target};

use crate::base::{Budget, Result, Span};
use crate::program::{Program, Type, Value};
use errors::follow_on;
use ranging::Ranging;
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
    /// One for each declaration, of which only a `query` uses its own.
    queries: Vec<OnceLock<Result<Symbol>>>,
    /// For a claim: the params that are no constants.
    ranging: Option<Ranging>,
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
        let unchecked = || book.declarations().map(|_| OnceLock::new()).collect();
        Self {
            symbols: unchecked(),
            queries: unchecked(),
            book,
            params,
            budget: budget.clone(),
            ranging: None,
            program: OnceLock::new(),
            locals: None,
        }
    }

    fn note_local(&self, at: &Span, local: &Local) {
        if let Some(locals) = &self.locals
            && let Some(ty) = &local.ty
            && let Ok(mut locals) = locals.lock()
        {
            let name = LocalName {
                declared: local.declared.clone(),
                ty: ty.clone(),
            };
            locals.insert(at.start(), name);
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
