//! The starts from which a file is used: its own, and those that its `ask`s and `expect`s set.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::base::{Budget, Diagnostic, Error, Result, Warning, text};
use crate::check::Checker;
use crate::interp::Rules;
use crate::program::tree::{Expr, ExprKind, Rooted};
use crate::program::words::Word;
use crate::program::{State, Value};
use crate::query::sweep::{Base, Sweep};
use crate::syntax::ast::{self, DeclarationKind, Setting};

/// A sweep may be of any length, and a check should be quick.
const MOST_STARTS: usize = 20_000;
/// Each choice of params is checked anew, and is kept.
const MOST_GAMES: usize = 200;
/// For the loops of one query, which may run over any range.
const MOST_STEPS: u64 = 100_000;

/// One `ask`, `expect` or command.
#[derive(Clone, Copy)]
pub struct Usage<'a> {
    pub settings: &'a [Setting],
    pub queries: &'a [ast::Expr],
}

impl<'a> Usage<'a> {
    fn of(declaration: &'a DeclarationKind) -> Option<Self> {
        match declaration {
            DeclarationKind::Ask(_, query) => Some(Self {
                settings: &[],
                queries: std::slice::from_ref(query),
            }),
            DeclarationKind::Expect(settings, query) => Some(Self {
                settings,
                queries: std::slice::from_ref(query),
            }),
            _ => None,
        }
    }
}

/// The starts under one choice of params.
pub struct Group {
    pub checker: Arc<Checker>,
    pub states: Vec<State>,
}

pub struct Starts {
    /// The file's own start comes first.
    pub groups: Vec<Group>,
    /// False if there are too many, or some can't be worked out without a search.
    pub is_whole: bool,
    /// Each state of `groups`, with the number of its group.
    seen: FxHashSet<(usize, State)>,
}

impl Starts {
    pub fn of(checker: &Arc<Checker>, command: Option<Usage>, budget: &Budget) -> Result<Self> {
        let mut starts = Self {
            groups: Vec::new(),
            is_whole: true,
            seen: FxHashSet::default(),
        };
        starts.add(checker, &checker.program()?.start)?;
        let in_file = checker
            .book
            .declarations()
            .filter_map(|declaration| Usage::of(&declaration.kind));
        let base = Base {
            checker: checker.clone(),
            state: None,
        };
        for usage in command.into_iter().chain(in_file) {
            match starts.add_usage(&base, usage, budget) {
                Err(error) if error.is_invalid() => starts.is_whole = false,
                result => result?,
            }
        }
        Ok(starts)
    }

    fn add_usage(&mut self, base: &Base, usage: Usage, budget: &Budget) -> Result<()> {
        let mut tried = 0;
        Sweep::new(base, usage.settings, budget)?.run(&mut |start| {
            tried += 1;
            if tried > MOST_STARTS {
                return Err(too_many());
            }
            self.add(&start.checker, &start.state)?;
            let rules = Rules {
                program: start.checker.program()?,
                budget,
            };
            for query in usage.queries {
                let query = start.checker.query(query)?;
                let mut interp = rules.at(&start.state).with_steps(MOST_STEPS);
                interp.for_each_start(&query, &mut |state, _| self.add(&start.checker, state))?;
            }
            Ok(())
        })
    }

    fn add(&mut self, checker: &Arc<Checker>, state: &State) -> Result<()> {
        if self.seen.len() >= MOST_STARTS {
            return Err(too_many());
        }
        let number = self.group_for(checker)?;
        if self.seen.insert((number, state.clone())) {
            self.groups[number].states.push(state.clone());
        }
        Ok(())
    }

    /// The number of the group with these params, which is added if there is none.
    fn group_for(&mut self, checker: &Arc<Checker>) -> Result<usize> {
        let has_same_params = |group: &Group| group.checker.params == checker.params;
        // A sweep mostly stays with the latest.
        if let Some(known) = self.groups.iter().rposition(has_same_params) {
            return Ok(known);
        }
        if self.groups.len() >= MOST_GAMES {
            return Err(too_many());
        }
        self.groups.push(Group {
            checker: checker.clone(),
            states: Vec::new(),
        });
        Ok(self.groups.len() - 1)
    }
}

/// Ends the gathering, and is never shown.
fn too_many() -> Error {
    Error::new("too many starts")
}

/// Warns of a `for` over starts in which an `end` holds already.
///
/// The empty position doesn't count, since a table of results usually begins with it.
pub fn finished_starts(rules: Rules, query: &Rooted<Expr>, from: &State) -> Option<Diagnostic> {
    let is_over = |part: &Expr| matches!(part.kind, ExprKind::Word(Word::Over, _));
    if query.code.contains(&is_over) {
        return None;
    }
    let mut warning = None;
    let mut interp = rules.at(from).with_steps(MOST_STEPS);
    // An error is for the query itself to report.
    let _ = interp.for_each_start(query, &mut |state, domain| {
        if warning.is_none() && !is_emptied(state, from) && meets_an_end(rules, state)? {
            let message = text!(
                "the game is already over in some of these starts, such as {position}",
                position = rules.program.describe_fields(state)
            );
            let hint = text!("narrow the range, or add `not over` to the condition");
            warning = Some(Diagnostic::at(domain, message).hint(hint));
        }
        Ok(())
    });
    warning?.warn(Warning::FinishedStart)
}

/// Whether every field that has changed is now zero.
fn is_emptied(state: &State, from: &State) -> bool {
    let mut fields = state.fields.iter().zip(&from.fields);
    fields.all(|(now, was)| now == was || *now == Value::Int(0))
}

/// Leaves out the ends that need the moves to be listed.
fn meets_an_end(rules: Rules, state: &State) -> Result<bool> {
    let mut interp = rules.at(state).with_steps(MOST_STEPS);
    for end in &rules.program.ends {
        if !end.uses_stuck && interp.meets(end)? {
            return Ok(true);
        }
    }
    Ok(false)
}
