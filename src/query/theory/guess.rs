//! Finds a claim: fits formulas to solved positions, and learns from where their proofs fail.

use std::sync::Arc;

use super::examiner::{Examiner, WORK_FOR_A_SMALL_ONE};
use super::ruling::{Ruling, Standing, attempt, confirm, suspects};
use super::wording::statement_text;
use crate::base::{Budget, Diagnostic, Result, Source, Text, text};
use crate::check::{CheckedClaim, Checker};
use crate::compile::Options;
use crate::logic::{Attempt, Obstacle};
use crate::program::{State, Style, Value};
use crate::syntax::{ast, parse_claim};
use crate::theorem::guess::{Column, Table, conditions, numbers};
use crate::theorem::{Fault, Finding, Gap, Region, Sampler};

/// How many of the smallest positions are solved, at first and if that isn't enough.
const SAMPLES: [usize; 2] = [500, 2500];
/// How often, for each, the positions where proofs fail are added to them.
const ROUNDS: usize = 3;
/// How many formulas are tried in a round.
const TRIED: usize = 3;
/// The prover's work on one formula: a few seconds.
const WORK: u64 = 30_000_000;
/// A position with a larger number is no sample, since the formulas multiply them.
const LARGEST: u64 = 1 << 40;

/// What a formula is sought for.
#[derive(Clone, Copy, PartialEq)]
pub enum Sought {
    Loss,
    Win,
    Grundy,
}

impl Sought {
    pub const ALL: [Self; 3] = [Self::Loss, Self::Win, Self::Grundy];

    pub fn word(self) -> &'static str {
        ["loss", "win", "grundy"][self as usize]
    }
}

/// A claim that has been proved and checked.
pub struct Found {
    pub line: String,
    pub checked: CheckedClaim,
    pub statement: Text,
}

struct Guesser<'a> {
    checker: &'a Arc<Checker>,
    /// The claim, up to its query.
    head: String,
    sought: Sought,
    options: Options,
    budget: &'a Budget,
}

/// Why no claim was found.
type Miss = Box<Ruling>;

/// An empty range stands for one around `state`.
pub fn guess(
    checker: &Arc<Checker>,
    state: &State,
    range: &str,
    sought: Sought,
    options: Options,
    budget: &Budget,
) -> Result<Ruling> {
    let find = || {
        let range = match range.trim() {
            "" => range_around(checker, state, budget)?,
            range => range.to_owned(),
        };
        Ok(
            match Guesser::new(checker, &range, sought, options, budget)?.run()? {
                Ok(Found {
                    line, statement, ..
                }) => Ruling {
                    claim: Some(line),
                    standing: Standing::Proved,
                    ..Ruling::unknown(None, text!("Proved {statement}.", statement))
                },
                Err(miss) => *miss,
            },
        )
    };
    Ruling::or_stopped(find(), None)
}

/// For the planner, to which a mistake in the range or a failure means only that it must search.
pub fn guess_quietly(
    checker: &Arc<Checker>,
    range: &str,
    sought: Sought,
    options: Options,
    budget: &Budget,
) -> Result<Option<Found>> {
    match Guesser::new(checker, range, sought, options, budget).and_then(|guesser| guesser.run()) {
        Err(error) if error.is_invalid() => Ok(None),
        found => Ok(found?.ok()),
    }
}

fn range_around(checker: &Checker, state: &State, budget: &Budget) -> Result<String> {
    let program = checker.program()?;
    let region = Region::around(program, budget, state)?;
    region
        .and_then(|region| region.written(program))
        .ok_or_else(|| {
            let hint =
                text!("give one for each state, such as `stones=0..` or `\"heaps=[0.., 0..]\"`");
            Diagnostic::new(text!(
                "no range is given, and none was found that play stays in"
            ))
            .hint(hint)
            .into()
        })
}

fn read(line: &str) -> Result<ast::Claim> {
    Ok(parse_claim(&Source::new("claim", line))?)
}

impl<'a> Guesser<'a> {
    fn new(
        checker: &'a Arc<Checker>,
        range: &str,
        sought: Sought,
        options: Options,
        budget: &'a Budget,
    ) -> Result<Self> {
        let stem = ["lost", "won", "numbers"][sought as usize];
        let is_taken =
            |name: &str| checker.book.claim(name).is_some() || checker.strategy(name).is_ok();
        let mut name = stem.to_owned();
        for number in 2.. {
            if !is_taken(&name) {
                break;
            }
            name = format!("{stem}{number}");
        }
        // The line must hold by itself, so it names the params that have been set.
        let given = read(&format!("claim {name} for {range}: {}", sought.word()))?;
        let printer = checker.program()?.printer();
        let unnamed = checker
            .params
            .iter()
            .filter(|(name, _)| given.ranges.iter().all(|it| it.name().text != *name));
        let settings: String = unnamed
            .map(|(name, typed)| {
                format!(
                    "{name}={}, ",
                    printer.write(&typed.value, &typed.ty, Style::Source)
                )
            })
            .collect();
        let head = format!("claim {name} for {settings}{range}: ");
        Ok(Self {
            checker,
            head,
            sought,
            options,
            budget,
        })
    }

    /// A game may use the word's name for something else.
    fn word(&self) -> String {
        let word = self.sought.word();
        match self.checker.book.all_names().any(|name| name == word) {
            true => format!("game.{word}"),
            false => word.to_owned(),
        }
    }

    fn line(&self, formula: &str) -> String {
        let needs_brackets = [
            " == ", " != ", " < ", " <= ", " > ", " >= ", " in ", " and ", " or ", " if ", "not ",
        ];
        match needs_brackets
            .iter()
            .any(|operator| formula.contains(operator))
        {
            true => format!("{}{} == ({formula})", self.head, self.word()),
            false => format!("{}{} == {formula}", self.head, self.word()),
        }
    }

    fn run(&self) -> Result<Result<Found, Miss>> {
        let blank = read(&self.line(if self.sought == Sought::Grundy {
            "0"
        } else {
            "true"
        }))?;
        let checked = self.checker.check_claim(&blank)?;
        let miss = |obstacle| Ok(Err(Box::new(Ruling::blocked(None, obstacle)?)));
        match attempt(&checked, self.budget, WORK, false) {
            Ok(Finding::Fails(ref gaps))
                if let Some(gap) = gaps.iter().find(|gap| is_hopeless(gap)) =>
            {
                return Ok(Err(Box::new(Ruling::with_gap(None, &checked, gap))));
            }
            Err(obstacle) => return miss(obstacle),
            Ok(_) => {}
        }
        self.learn(&checked).or_else(miss)
    }

    fn learn(&self, blank: &CheckedClaim) -> Attempt<Result<Found, Miss>> {
        let asked = read(&format!("{}{}", self.head, self.word()))?.query;
        let mut examiner = Examiner::new(blank, &asked, self.options, self.budget);
        let mut sampler = Sampler::new(&blank.claim, self.budget)?;
        let mut solved = Vec::new();
        let mut failed = Vec::new();
        for count in SAMPLES {
            solved = examiner.ask_each(sampler.positions(count)?)?;
            for _ in 0..ROUNDS {
                let (table, answers) = tabulate(&mut sampler, &solved)?;
                let mut formulas = match self.sought {
                    _ if answers.is_empty() => Vec::new(),
                    Sought::Grundy => numbers(&table, &answers),
                    _ => conditions(
                        &table,
                        &Vec::from_iter(answers.iter().map(|&it| it != 0)),
                        self.budget,
                    )?,
                };
                formulas.retain(|formula| !failed.contains(formula));
                let known = solved.len();
                for formula in formulas.into_iter().take(TRIED) {
                    let gaps = match self.try_formula(&formula)? {
                        Ok(found) => return Ok(Ok(found)),
                        Err(gaps) => gaps,
                    };
                    if let [
                        gap @ Gap {
                            fault: Fault::NoMeasure,
                            ..
                        },
                    ] = &gaps[..]
                    {
                        return Ok(Err(Box::new(Ruling::with_gap(None, blank, gap))));
                    }
                    failed.push(formula);
                    for position in suspects(blank, gaps, self.budget)? {
                        if solved.iter().all(|(known, _)| *known != position) {
                            let answer = examiner.ask(&position, WORK_FOR_A_SMALL_ONE)?;
                            solved.extend(answer.map(|answer| (position, answer)));
                        }
                    }
                }
                if solved.len() == known {
                    break;
                }
            }
            if solved.len() < count {
                break;
            }
        }
        let heading = text!(
            "Unknown: no short formula was both found in {count} small {count|position|positions} and proved.",
            count = solved.len()
        );
        Ok(Err(Box::new(Ruling::unknown(None, heading))))
    }

    /// The claim, or the steps of its proof that fail.
    fn try_formula(&self, formula: &str) -> Result<Result<Found, Vec<Gap>>> {
        let line = self.line(formula);
        let written = read(&line)?;
        let checked = match self.checker.check_claim(&written) {
            // The game may have hidden a built-in that the formula uses.
            Err(error) if error.is_invalid() => return Ok(Err(Vec::new())),
            checked => checked?,
        };
        Ok(
            match Obstacle::waive(attempt(&checked, self.budget, WORK, false))? {
                Some(Finding::Holds(_)) => {
                    confirm(&checked, &written.query, self.options, self.budget)?;
                    Ok(Found {
                        statement: statement_text(&checked, &written),
                        line,
                        checked,
                    })
                }
                Some(Finding::Fails(gaps)) => Err(gaps),
                None => Err(Vec::new()),
            },
        )
    }
}

/// Whether a step fails whatever the formula.
fn is_hopeless(gap: &Gap) -> bool {
    matches!(
        gap.fault,
        Fault::EmptyRange | Fault::RuleFails(_) | Fault::Drawn | Fault::Leaves | Fault::WonAtEnd
    )
}

/// The numbers of the solved positions, and their answers.
fn tabulate(sampler: &mut Sampler, solved: &[(State, Value)]) -> Attempt<(Table, Vec<i64>)> {
    let columns = sampler.unknowns().iter().map(|unknown| Column {
        name: unknown.name.clone(),
        ty: unknown.ty.clone(),
        values: Vec::new(),
    });
    let mut columns: Vec<Column> = columns.collect();
    let mut answers = Vec::new();
    for (position, answer) in solved {
        let numbers = sampler.numbers(position)?;
        if numbers.iter().all(|n| n.unsigned_abs() <= LARGEST) {
            for (column, number) in columns.iter_mut().zip(numbers) {
                column.values.push(number);
            }
            answers.push(answer.int());
        }
    }
    Ok((
        Table {
            columns,
            rows: answers.len(),
        },
        answers,
    ))
}
