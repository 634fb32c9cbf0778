//! One open file, checked as far as can be done between two keystrokes.

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value as Json, json};

use super::positions::Positions;
use crate::base::{Budget, Diagnostic, Error, FILE_LIMIT, Lang, Limits, Source, Text, text};
use crate::check::{Checker, Rulebook, Target};
use crate::program::Meter;
use crate::syntax::ast::DeclarationKind;
use crate::syntax::format;

const LIMITS: Limits = Limits {
    time: Some(Duration::from_secs(2)),
    memory: Some(1 << 30),
    steps: Some(10_000_000),
    threads: None,
};

pub struct Document {
    pub source: Arc<Source>,
    pub positions: Positions,
    pub lang: Lang,
    budget: Budget,
    checked: OnceCell<(Arc<Checker>, Vec<Error>)>,
}

impl Document {
    pub fn new(uri: &str, typed: &str, budget: &Budget, lang: Lang) -> Self {
        let (positions, text) = Positions::of(typed);
        let name = uri
            .rsplit('/')
            .next()
            .filter(|name| !name.contains('%'))
            .map_or_else(|| text!("the file").render(lang), str::to_owned);
        Self {
            source: Source::new(name, text),
            positions,
            lang,
            budget: budget.clone(),
            checked: OnceCell::new(),
        }
    }

    pub fn checker(&self) -> &Checker {
        &self.checked().0
    }

    /// The rules and the queries are checked, and nothing is searched.
    fn checked(&self) -> &(Arc<Checker>, Vec<Error>) {
        self.budget.restart(LIMITS);
        self.checked.get_or_init(|| {
            if self.source.text.len() > FILE_LIMIT {
                let error = text!(
                    "{name} is larger than 4 MiB, which is the limit",
                    name = self.source.name
                );
                return (
                    Checker::noting_locals(Rulebook::read(&Source::new("", "")), &self.budget),
                    vec![error.into()],
                );
            }
            let checker = Checker::noting_locals(Rulebook::read(&self.source), &self.budget);
            let errors = match checker.program() {
                Ok(_) => checker
                    .book
                    .declarations()
                    .filter_map(|it| query_error(&checker, &it.kind))
                    .collect(),
                Err(error) => vec![error],
            };
            (checker, errors)
        })
    }

    pub fn diagnostics(&self) -> Vec<Json> {
        let (checker, errors) = self.checked();
        let exhausted = Meter::new(&self.budget)
            .exhausted()
            .diagnostics()
            .pop()
            .map(|it| it.message);
        let too_long =
            text!("this takes too long to work out while you type; `zug check` tries for longer");
        let of_error = |error: &Error| -> Vec<Json> {
            let each = |it: Diagnostic| match error.stop().is_some()
                || Some(&it.message) == exhausted.as_ref()
            {
                true => self.diagnostic(
                    &Diagnostic {
                        message: too_long.clone(),
                        hint: None,
                        ..it
                    },
                    WARNING,
                ),
                false => self.diagnostic(&it, ERROR),
            };
            error.diagnostics().into_iter().map(each).collect()
        };
        let warnings = if errors.iter().any(|error| error.stop().is_some()) {
            Vec::new()
        } else {
            checker.warnings()
        };
        errors
            .iter()
            .flat_map(of_error)
            .chain(warnings.iter().map(|it| self.diagnostic(it, WARNING)))
            .collect()
    }

    fn diagnostic(&self, diagnostic: &Diagnostic, severity: u8) -> Json {
        let hint = diagnostic
            .hint
            .iter()
            .map(|hint| Text::Joined(vec![text!("hint"), hint.clone()], ": "));
        let lines = [diagnostic.message.clone()]
            .into_iter()
            .chain(diagnostic.notes.clone())
            .chain(hint);
        let mut object = json!({
            "range": self.positions.range(diagnostic.span.as_ref().map_or(0..0, |span| span.range())),
            "severity": severity,
            "source": "zug",
            "message": Text::Joined(lines.collect(), "\n").render(self.lang),
        });
        diagnostic
            .warning
            .into_iter()
            .for_each(|kind| object["code"] = kind.name().into());
        object
    }

    /// The edits, unless there is a syntax error.
    pub fn formatting(&self) -> Option<Json> {
        let formatted = format(&self.source).ok()?;
        Some(if formatted == self.source.text {
            json!([])
        } else {
            json!([{"range": self.positions.whole(), "newText": formatted}])
        })
    }
}

const ERROR: u8 = 1;
const WARNING: u8 = 2;

fn query_error(checker: &Checker, declaration: &DeclarationKind) -> Option<Error> {
    match declaration {
        DeclarationKind::Ask(_, query) => checker.query(query).err(),
        DeclarationKind::Expect(settings, query) => {
            match settings
                .iter()
                .map(|it| checker.target(it))
                .collect::<Result<Vec<_>, _>>()
            {
                // Under other params the types may be others, so what fails under these proves nothing.
                Ok(targets) => checker
                    .condition(query)
                    .err()
                    .filter(|_| !targets.contains(&Target::Param)),
                Err(error) => Some(error),
            }
        }
        _ => None,
    }
}
