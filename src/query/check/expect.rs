//! Checks a file: its rules, its questions, its `expect`s and its symmetries.

use std::sync::Arc;

use super::coverage::{Scrutiny, play_warnings};
use super::starts::{Starts, finished_starts};
use crate::base::{Diagnostic, Error, Problem, Result, Span, text};
use crate::check::Checker;
use crate::interp::Rules;
use crate::program::tree::{Expr, ExprKind, Rooted};
use crate::program::{State, Style};
use crate::query::analysis::Analysis;
use crate::query::cache::Cache;
use crate::query::idle::is_game_of_stones;
use crate::query::sweep::{Base, Start, Sweep, with_settings};
use crate::query::symmetry::SymmetryProof;
use crate::query::view::View;
use crate::syntax::ast::{self, DeclarationKind, Setting};

/// The rules are tried on this many positions, whatever the file expects.
const TRIED: usize = 3000;

#[derive(Default)]
pub struct Tally {
    pub expects: usize,
    pub passed: usize,
    /// Errors, false claims and limits, in the order met.
    pub problems: Vec<Error>,
    pub warnings: Vec<Diagnostic>,
    pub symmetry: SymmetryProof,
}

struct Checking<'a> {
    base: Base,
    cache: &'a mut Cache,
    tally: Tally,
}

pub fn check_file(checker: &Arc<Checker>, cache: &mut Cache) -> Tally {
    let base = Base {
        checker: checker.clone(),
        state: None,
    };
    let mut checking = Checking {
        base,
        cache,
        tally: Tally {
            warnings: checker.warnings(),
            ..Tally::default()
        },
    };
    let result = checking.all();
    let Checking {
        mut tally, cache, ..
    } = checking;
    tally.problems.extend(result.err());
    tally.warnings.extend(cache.take_warnings());
    tally
}

impl Checking<'_> {
    /// The `expect`s come first, so that a limit which stops a long proof leaves their results.
    fn all(&mut self) -> Result<()> {
        let checker = self.base.checker.clone();
        let budget = self.cache.budget.clone();
        self.rules()?;
        self.tally.expects = checker
            .book
            .declarations()
            .filter(|it| matches!(it.kind, DeclarationKind::Expect(..)))
            .count();
        for declaration in checker.book.declarations() {
            let result = match &declaration.kind {
                DeclarationKind::Ask(_, query) => self.ask(query),
                DeclarationKind::Expect(settings, query) => {
                    self.expect(settings, query, &declaration.span)
                }
                _ => Ok(()),
            };
            match result {
                Err(error) if error.stop().is_some() && budget.check().is_err() => {
                    return Err(error);
                }
                Err(error) if error.is_false_symmetry() => return Err(error),
                result => self.tally.problems.extend(result.err()),
            }
        }
        if !checker.program()?.symmetries.is_empty() && !self.cache.options.no_symmetry {
            let starts = Starts::of(&checker, None, &budget)?;
            self.tally.symmetry = SymmetryProof::attempt(&starts, self.cache.options, &budget)?;
        }
        if self.tally.problems.is_empty() {
            self.tally
                .warnings
                .extend(play_warnings(&checker, None, Scrutiny::THOROUGH, &budget));
        }
        Ok(())
    }

    fn rules(&mut self) -> Result<()> {
        let analysis = self.cache.analysis(&self.base.checker)?;
        let start = analysis.program.start.clone();
        View::of(analysis.rules(), &start)?;
        // A sum is valued item by item, and may overflow its list only as a whole.
        if analysis.program.independent.is_none() {
            let is_large = analysis.walker(&start, false)?.find(TRIED)?;
            if !is_large && is_game_of_stones(&analysis.program) {
                // Solving it shows whether an idle move makes it a draw.
                analysis.is_easy(&start);
            }
        }
        Ok(())
    }

    fn ask(&mut self, query: &ast::Expr) -> Result<()> {
        let query = self.base.checker.query(query)?;
        let rules = Rules {
            program: self.base.checker.program()?,
            budget: &self.cache.budget,
        };
        self.tally
            .warnings
            .extend(finished_starts(rules, &query, &rules.program.start));
        Ok(())
    }

    fn expect(&mut self, settings: &[Setting], query: &ast::Expr, span: &Span) -> Result<()> {
        let (base, budget, mut count) = (self.base.clone(), self.cache.budget.clone(), 0);
        let mut checked: Option<(Arc<Checker>, Rooted<Expr>)> = None;
        Sweep::new(&base, settings, &budget)?.run(&mut |start| {
            count += 1;
            checked.take_if(|(checker, _)| !Arc::ptr_eq(checker, &start.checker));
            let (_, query) = match &mut checked {
                Some(kept) => kept,
                empty => empty.insert((start.checker.clone(), start.checker.condition(query)?)),
            };
            self.judge(&start, query)
                .map_err(|error| with_settings(error, &start.checker, &start.settings))
        })?;
        if count == 0 {
            return Err(Problem::Refuted(Diagnostic::at(
                span,
                text!("this tests nothing, since its settings have no values"),
            ))
            .into());
        }
        self.tally.passed += 1;
        Ok(())
    }

    fn judge(&mut self, start: &Start, query: &Rooted<Expr>) -> Result<()> {
        let analysis = self.cache.analysis(&start.checker)?;
        analysis.counterexample = None;
        if analysis.ask(query, &start.state)?.is_true() {
            return Ok(());
        }
        Err(Problem::Refuted(why_false(analysis, &query.code, query.slots, &start.state)?).into())
    }
}

/// Marks the part of a false condition that is to blame, with the values that it compares.
fn why_false(
    analysis: &mut Analysis,
    condition: &Expr,
    slots: usize,
    state: &State,
) -> Result<Diagnostic> {
    let value = |analysis: &mut Analysis, part: &Expr| {
        analysis.ask(
            &Rooted {
                code: part.clone(),
                slots,
            },
            state,
        )
    };
    let mut error = Diagnostic::at(&condition.span, text!("this `expect` is false"));
    match &condition.kind {
        ExprKind::And(operands) => {
            for operand in operands {
                analysis.counterexample = None;
                if !value(analysis, operand)?.is_true() {
                    return why_false(analysis, operand, slots, state);
                }
            }
        }
        ExprKind::Compare(first, rest) => {
            for side in [&**first]
                .into_iter()
                .chain(rest.iter().map(|pair| &pair.1))
                .filter(|side| !matches!(side.kind, ExprKind::Range(..)))
            {
                let shown = value(analysis, side).map(|held| {
                    analysis
                        .program
                        .printer()
                        .write(&held, &side.ty, Style::Plain)
                })?;
                let shown: String = shown.chars().take(400).collect();
                error.notes.push(text!(
                    "`{side}` is {shown}",
                    side = side.span.quote(),
                    shown
                ));
            }
        }
        _ => {}
    }
    error.notes.extend(analysis.counterexample.take());
    Ok(error)
}
