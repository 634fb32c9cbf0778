//! Checks a file: its rules, its questions, its `expect`s, its claims and its symmetries.

use std::sync::Arc;

use super::coverage::{Scrutiny, play_warnings};
use super::regions::RegionsProof;
use super::starts::{Starts, finished_starts};
use super::symmetry::SymmetryProof;
use crate::base::{Diagnostic, Error, Problem, Result, Span, text};
use crate::check::Checker;
use crate::interp::Rules;
use crate::program::tree::{Expr, ExprKind, Rooted};
use crate::program::{State, Style};
use crate::query::analysis::Analysis;
use crate::query::analysis::theory::{Standing, rule};
use crate::query::cache::Cache;
use crate::query::search::idle::is_game_of_stones;
use crate::query::sweep::{Base, Start, Sweep, with_settings};
use crate::solve::Counting;
use crate::syntax::ast::{self, DeclarationKind, Setting};

/// The rules are tried on this many positions, whatever the file expects.
const POSITIONS_TRIED: usize = 3000;
/// A note shows no more of a value than this, since a list may be of any length.
const MOST_CHARS_SHOWN: usize = 400;

#[derive(Default)]
pub struct Tally {
    pub expects: usize,
    pub passed: usize,
    pub claims: usize,
    pub proved: usize,
    /// The `expect`s that were tried, each with the place of its failure among the `problems`.
    pub tried: Vec<(Span, Option<usize>)>,
    /// Errors, false claims and limits, in the order met.
    pub problems: Vec<Error>,
    pub warnings: Vec<Diagnostic>,
    pub symmetry: SymmetryProof,
    pub regions: RegionsProof,
}

/// An `expect`'s condition under one choice of params.
struct Condition {
    checker: Arc<Checker>,
    query: Rooted<Expr>,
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
    if let Err(error) = checking.all() {
        checking.tally.problems.push(error);
    }
    let mut tally = checking.tally;
    tally.warnings.extend(cache.take_warnings());
    tally
}

impl Checking<'_> {
    /// The `expect`s come first, so that a limit which stops a long proof leaves their results.
    fn all(&mut self) -> Result<()> {
        let checker = self.base.checker.clone();
        let budget = self.cache.budget.clone();
        self.try_rules()?;
        self.tally.expects = checker
            .book
            .declarations()
            .filter(|it| matches!(it.kind, DeclarationKind::Expect(..)))
            .count();
        self.tally.claims = checker.book.claims().count();
        for declaration in checker.book.declarations() {
            let result = match &declaration.kind {
                DeclarationKind::Ask(_, query) => self.ask(query),
                DeclarationKind::Query(function) => checker.check_named_query(&function.name.text),
                DeclarationKind::Claim(claim) => self.claim(claim),
                DeclarationKind::Expect(settings, query) => {
                    let result = self.expect(settings, query, &declaration.span);
                    // An error that ends the check is the next problem too.
                    let failure = result.is_err().then_some(self.tally.problems.len());
                    self.tally.tried.push((declaration.span.clone(), failure));
                    result
                }
                _ => Ok(()),
            };
            if let Err(error) = result {
                // After either of these, no later result could be had or trusted.
                let is_budget_spent = error.stop().is_some() && budget.check().is_err();
                if is_budget_spent || error.is_false_symmetry() {
                    return Err(error);
                }
                self.tally.problems.push(error);
            }
        }
        if !checker.program()?.symmetries.is_empty() && !self.cache.options.no_symmetry {
            let starts = Starts::of(&checker, None, &budget)?;
            self.tally.symmetry = SymmetryProof::attempt(&starts, self.cache.options, &budget)?;
        }
        if checker
            .book
            .declarations()
            .any(ast::Declaration::declares_regions)
        {
            let starts = Starts::of(&checker, None, &budget)?;
            self.tally.regions = RegionsProof::attempt(&starts, self.cache.options, &budget)?;
        }
        if self.tally.problems.is_empty() {
            let warnings = play_warnings(&checker, None, Scrutiny::THOROUGH, &budget);
            self.tally.warnings.extend(warnings);
        }
        Ok(())
    }

    /// Shows the start and plays a little, to meet the errors that only a run can.
    fn try_rules(&mut self) -> Result<()> {
        let analysis = self.cache.analysis(&self.base.checker)?;
        let start = analysis.program.start.clone();
        analysis.view(&start)?;
        for task in &analysis.program.tasks {
            analysis.rules().at(&start).fill(task)?;
        }
        if analysis.may_be_solved_whole()
            && !analysis.program.has_open_moves()
            && !analysis.has_countless_moves(&start)?
        {
            let is_large = analysis
                .walker(&start, Counting::Positions)?
                .find(POSITIONS_TRIED)?;
            if !is_large && is_game_of_stones(&analysis.program) {
                // Solving it shows whether an idle move makes it a draw.
                analysis.is_easy(&start);
            }
        }
        Ok(())
    }

    /// An `ask` is checked, and not answered.
    fn ask(&mut self, query: &ast::Expr) -> Result<()> {
        let query = self.base.checker.query(query)?;
        let rules = Rules {
            program: self.base.checker.program()?,
            budget: &self.cache.budget,
        };
        if let Some(warning) = finished_starts(rules, &query, &rules.program.start) {
            self.tally.warnings.push(warning);
        }
        Ok(())
    }

    fn claim(&mut self, claim: &ast::Claim) -> Result<()> {
        let ruling = rule(
            &self.base.checker,
            claim,
            self.cache.options,
            &self.cache.budget,
        )?;
        if let Some(stop) = ruling.limit {
            return Err(stop.into());
        }
        let name = &claim.name.text;
        let mut diagnostic = match ruling.standing {
            Standing::Proved => {
                self.tally.proved += 1;
                return Ok(());
            }
            Standing::Refuted => {
                Diagnostic::at(&claim.name.span, text!("the claim `{name}` is false", name))
            }
            Standing::Unknown => Diagnostic {
                message: text!("the claim `{name}` is not proved", name),
                ..ruling
                    .obstacle
                    .unwrap_or(Diagnostic::at(&claim.name.span, ruling.heading.clone()))
            },
        };
        diagnostic.notes.push(ruling.heading);
        diagnostic.notes.extend(ruling.notes);
        Err(match ruling.standing {
            Standing::Refuted => Problem::Refuted(diagnostic),
            _ => Problem::Unproved(diagnostic),
        }
        .into())
    }

    fn expect(&mut self, settings: &[Setting], query: &ast::Expr, span: &Span) -> Result<()> {
        let base = self.base.clone();
        let budget = self.cache.budget.clone();
        // The condition is checked anew only when a param changes.
        let mut last: Option<Condition> = None;
        Sweep::new(&base, settings, &budget)?.run(&mut |start| {
            let condition = match last.take() {
                Some(kept) if Arc::ptr_eq(&kept.checker, &start.checker) => kept,
                _ => Condition {
                    checker: start.checker.clone(),
                    query: start.checker.condition(query)?,
                },
            };
            let condition = last.insert(condition);
            self.judge(&start, &condition.query)
                .map_err(|error| with_settings(error, &start.checker, &start.settings))
        })?;
        if last.is_none() {
            let message = text!("this tests nothing, since its settings have no values");
            return Err(Problem::Refuted(Diagnostic::at(span, message)).into());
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
        let reason = why_false(analysis, &query.code, query.slots, &start.state)?;
        Err(Problem::Refuted(reason).into())
    }
}

/// Marks the part of a false condition that is to blame, with the values that it compares.
fn why_false(
    analysis: &mut Analysis,
    condition: &Expr,
    slots: usize,
    state: &State,
) -> Result<Diagnostic> {
    let as_query = |part: &Expr| Rooted {
        code: part.clone(),
        slots,
    };
    let mut error = Diagnostic::at(&condition.span, text!("this `expect` is false"));
    match &condition.kind {
        ExprKind::And(operands) => {
            for operand in operands {
                analysis.counterexample = None;
                if !analysis.ask(&as_query(operand), state)?.is_true() {
                    return why_false(analysis, operand, slots, state);
                }
            }
        }
        ExprKind::Compare(first, rest) => {
            let others = rest.iter().map(|(_, side)| side);
            for side in std::iter::once(&**first).chain(others) {
                if matches!(side.kind, ExprKind::Range(..)) {
                    continue;
                }
                let value = analysis.ask(&as_query(side), state)?;
                let written = analysis
                    .program
                    .printer()
                    .write(&value, &side.ty, Style::Plain);
                let shown: String = written.chars().take(MOST_CHARS_SHOWN).collect();
                let note = text!("`{side}` is {shown}", side = side.span.quote(), shown);
                error.notes.push(note);
            }
        }
        _ => {}
    }
    if let Some(counterexample) = analysis.counterexample.take() {
        error.notes.push(counterexample);
    }
    Ok(error)
}
