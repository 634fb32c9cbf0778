//! `ask` and `list`.

use std::sync::{Arc, Mutex, Once, PoisonError};

use super::job::Job;
use super::rows::RowWork;
use super::subject::Subject;
use super::words::typed;
use crate::base::{Diagnostic, Error, Result, text};
use crate::check::{Checker, Typed, idle_escapes};
use crate::interp::Walk;
use crate::program::builtins::find_builtins;
use crate::program::tree::{Expr, Rooted};
use crate::program::words::{Takes, find_word};
use crate::program::{State, Value};
use crate::query::{Analysis, Combination, View, finished_starts};
use crate::report::{Body, Content, Heading, Listed, Question, Report};
use crate::syntax::ast::{self, DeclarationKind};
use crate::syntax::parse_expression;

/// Queries, checked once for each choice of params.
struct Queries {
    filter: Option<ast::Expr>,
    asked: Vec<ast::Expr>,
    checked: Mutex<Option<(Arc<Checker>, Arc<Checked>)>>,
    first_row: Once,
}

struct Checked {
    filter: Option<Rooted<Expr>>,
    asked: Vec<Rooted<Expr>>,
}

impl Queries {
    fn under(&self, checker: &Arc<Checker>) -> Result<Arc<Checked>> {
        let mut kept = self.checked.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, checked)) = kept
            .as_ref()
            .filter(|(owner, _)| Arc::ptr_eq(owner, checker))
        {
            return Ok(checked.clone());
        }
        let filter = self
            .filter
            .as_ref()
            .map(|filter| checker.condition(filter))
            .transpose()?;
        let asked = self
            .asked
            .iter()
            .map(|query| checker.query(query))
            .collect::<Result<_>>()?;
        Ok(kept
            .insert((checker.clone(), Arc::new(Checked { filter, asked })))
            .1
            .clone())
    }
}

impl RowWork for Queries {
    fn suits(&self, checker: &Arc<Checker>) -> Result<()> {
        self.under(checker).map(drop)
    }

    fn queries(&self) -> Vec<ast::Expr> {
        self.filter.iter().chain(&self.asked).cloned().collect()
    }

    fn answer(&self, analysis: &mut Analysis, state: &State, row: &Combination) -> Result<Body> {
        let checked = self.under(&row.checker)?;
        self.first_row.call_once(|| {
            let warning = checked
                .asked
                .iter()
                .find_map(|query| finished_starts(analysis.rules(), query, state));
            warning
                .into_iter()
                .for_each(|warning| analysis.budget.notify(warning));
        });
        if let Some(filter) = &checked.filter
            && !analysis.ask(filter, state)?.is_true()
        {
            return Ok(Body::Skipped);
        }
        let mut answers = Vec::new();
        for query in &checked.asked {
            let answer = analysis.ask(query, state);
            // An answer takes this much for each of its values while it is written.
            const BYTES_TO_WRITE: usize = 100;
            let fits = |value: Value| {
                analysis
                    .budget
                    .reserve((value.weight() as usize).saturating_mul(BYTES_TO_WRITE))
                    .map(|()| value)
            };
            match answer.and_then(fits) {
                Ok(value) => answers.push(Typed {
                    value,
                    ty: query.code.ty.clone(),
                }),
                Err(error) if error.is_limit() => return Ok(Body::Answers(answers, error.stop())),
                Err(error) => return Err(error),
            }
        }
        Ok(Body::Answers(answers, None))
    }
}

/// PowerShell hands `win_in(2)` over as `win_in` and `2`.
fn refuse_cut_call(subject: &Subject) -> Result<()> {
    for pair in subject.words.others.windows(2) {
        let name = pair[0].text();
        let needs_arguments = match subject.base.checker.book.declaration(name) {
            Some(declared) => matches!(declared.kind, DeclarationKind::Function(_)),
            None => {
                find_word(name).is_some_and(|row| row.takes != Takes::Nothing)
                    || find_builtins(name).any(|row| row.is_called())
            }
        };
        let is_hidden = subject.base.checker.book.all_names().any(|own| own == name)
            && subject.base.checker.book.declaration(name).is_none();
        if needs_arguments && !is_hidden {
            let line = format!("\"{name}({})\"", pair[1].quote());
            let error = Diagnostic::at(
                &pair[0],
                text!("`{name}` and its argument have come apart", name),
            );
            return Err(error
                .hint(text!(
                    "PowerShell cuts a call in two unless it is in quotes: {line}",
                    line
                ))
                .into());
        }
    }
    Ok(())
}

impl Job<'_> {
    pub fn ask(&mut self, subject: Subject, filter: Option<&str>) -> Result<()> {
        let (mut questions, mut asked) = (Vec::<Question>::new(), Vec::new());
        let mut add = |label: Option<&String>, text: &str, query: ast::Expr| {
            let key = label
                .cloned()
                .unwrap_or_else(|| text.lines().map(str::trim).collect::<Vec<_>>().join(" "));
            // Two questions under one key would leave JSON with one answer.
            let keys = std::iter::once(key.clone()).chain((2..).map(|n| format!("{key} ({n})")));
            let key = keys
                .take(questions.len() + 1)
                .find(|key| questions.iter().all(|other| other.key != *key))
                .unwrap_or_default();
            questions.push(Question {
                key,
                is_label: label.is_some(),
            });
            asked.push(query);
        };
        refuse_cut_call(&subject)?;
        for query in &subject.words.others {
            let parsed = parse_expression(query)?;
            subject
                .base
                .checker
                .query_warning(&parsed)
                .iter()
                .for_each(|warning| self.diagnose(warning));
            idle_escapes(query).for_each(|warning| self.diagnose(&warning));
            add(None, query.text(), parsed);
        }
        for declaration in subject
            .base
            .checker
            .book
            .declarations()
            .filter(|_| subject.words.others.is_empty() && filter.is_none())
        {
            if let DeclarationKind::Ask(label, query) = &declaration.kind {
                add(label.as_ref(), query.span.text(), query.clone());
            }
        }
        if asked.is_empty() && filter.is_none() {
            subject.base.checker.program()?;
            return Err(Diagnostic::new(text!(
                "there is nothing to ask: no query is given, and the file has no `ask` line"
            ))
            .hint(text!(
                "add a query such as `win` or `winning_moves`, or use `solve`"
            ))
            .into());
        }
        let parsed = filter
            .map(|filter| parse_expression(&typed("--where", filter)))
            .transpose()?;
        let queries = Queries {
            filter: parsed,
            asked,
            checked: Mutex::new(None),
            first_row: Once::new(),
        };
        let heading = Heading {
            questions,
            filter: filter.map(str::to_owned),
            ..Heading::default()
        };
        self.rows(subject, self.format(Content::Answers)?, heading, &queries)
    }

    pub fn list(&mut self, mut subject: Subject, limit: Option<u64>) -> Result<()> {
        refuse_cut_call(&subject)?;
        let [query] = &subject.words.others[..] else {
            return Err(Error::from(text!("`list` takes one query"))
                .hint(text!("for example: zug list chomp loss")));
        };
        let (query, start) = (parse_expression(query)?, subject.single(self)?);
        let (query, analysis) = (
            start.checker.filter(&query)?,
            subject.cache.analysis(&start.checker)?,
        );
        let (mut sink, mut left) = (
            self.sink(self.format(Content::Records)?, Heading::default())?,
            limit.unwrap_or(u64::MAX),
        );
        let mut walk = || {
            let mut walker = analysis.walker(&start.state, false)?;
            while let Some(state) = if left > 0 { walker.next()? } else { None } {
                if analysis.ask(&query, &state)?.is_true() {
                    let (program, view) = (
                        analysis.program.clone(),
                        View::of(analysis.rules(), &state)?,
                    );
                    sink.add(&Report::Position(Listed {
                        position: program.describe(&state),
                        view,
                        mover: state.mover,
                        program,
                    }))?;
                    left -= 1;
                }
            }
            Ok(())
        };
        let result = walk();
        self.owes_symmetry_note |= !analysis.take_assumptions().is_empty();
        if result.is_ok() && left == limit.unwrap_or(u64::MAX) && left > 0 {
            self.remark(&text!("no position matches"));
        }
        sink.close(result)
    }
}
