//! The starts from which a file is used: its own, and those that its `ask`s and `expect`s set.

use std::sync::Arc;

use crate::base::{Budget, Diagnostic, Error, Result, Warning, text};
use crate::check::Checker;
use crate::interp::Rules;
use crate::program::tree::{Expr, ExprKind, Rooted};
use crate::program::words::Word;
use crate::program::{State, Value};
use crate::query::sweep::{Base, Sweep};
use crate::syntax::ast::{self, DeclarationKind, Setting};

const MOST_STARTS: usize = 20_000;
/// Each choice of params is checked anew, and is kept.
const MOST_GAMES: usize = 200;
/// For the loops of one query.
const STEPS: u64 = 100_000;

/// One `ask`, `expect` or command.
#[derive(Clone, Copy)]
pub struct Usage<'a> {
    pub settings: &'a [Setting],
    pub queries: &'a [ast::Expr],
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
    seen: rustc_hash::FxHashSet<(usize, State)>,
}

impl Starts {
    pub fn of(checker: &Arc<Checker>, command: Option<Usage>, budget: &Budget) -> Result<Self> {
        let mut starts = Self {
            groups: Vec::new(),
            is_whole: true,
            seen: Default::default(),
        };
        starts.add(checker, &checker.program()?.start)?;
        let in_file =
            checker
                .book
                .declarations()
                .filter_map(|declaration| match &declaration.kind {
                    DeclarationKind::Ask(_, query) => Some(Usage {
                        settings: &[],
                        queries: std::slice::from_ref(query),
                    }),
                    DeclarationKind::Expect(settings, query) => Some(Usage {
                        settings,
                        queries: std::slice::from_ref(query),
                    }),
                    _ => None,
                });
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
                let mut interp = rules.at(&start.state).with_steps(STEPS);
                interp.for_each_start(&query, &mut |state, _| self.add(&start.checker, state))?;
            }
            Ok(())
        })
    }

    fn add(&mut self, checker: &Arc<Checker>, state: &State) -> Result<()> {
        let known = self
            .groups
            .iter()
            .rposition(|group| group.checker.params == checker.params);
        if self.seen.len() >= MOST_STARTS || known.is_none() && self.groups.len() >= MOST_GAMES {
            return Err(too_many());
        }
        let number = known.unwrap_or_else(|| {
            self.groups.push(Group {
                checker: checker.clone(),
                states: Vec::new(),
            });
            self.groups.len() - 1
        });
        if self.seen.insert((number, state.clone())) {
            self.groups[number].states.push(state.clone());
        }
        Ok(())
    }
}

/// Ends the gathering, and is never shown.
fn too_many() -> Error {
    Error::new("too many starts")
}

/// Warns of a `for` over starts in which an `end` holds already. The empty position doesn't count, since
/// a table of results usually begins with it.
pub fn finished_starts(rules: Rules, query: &Rooted<Expr>, from: &State) -> Option<Diagnostic> {
    if query
        .code
        .contains(&|part| matches!(part.kind, ExprKind::Word(Word::Over, _)))
    {
        return None;
    }
    let mut warning = None;
    let mut interp = rules.at(from).with_steps(STEPS);
    // An error is for the query itself to report.
    _ = interp.for_each_start(query, &mut |state, domain| {
        let is_empty = state
            .fields
            .iter()
            .zip(&from.fields)
            .all(|(now, was)| now == was || *now == Value::Int(0));
        let mut at_start = rules.at(state).with_steps(STEPS);
        for end in rules.program.ends.iter().filter(|end| !end.uses_stuck) {
            if warning.is_none() && !is_empty && at_start.meets(end)? {
                let position = rules.program.describe_fields(state);
                let message = text!(
                    "the game is already over in some of these starts, such as {position}",
                    position
                );
                let hint = text!("narrow the range, or add `not over` to the condition");
                warning = Some(Diagnostic::at(domain, message).hint(hint));
            }
        }
        Ok(())
    });
    warning?.warn(Warning::FinishedStart)
}
