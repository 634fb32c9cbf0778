//! One open file, checked as far as can be done between two keystrokes.

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::Duration;

use lsp_types::{DiagnosticSeverity, NumberOrString, TextEdit};

use super::positions::Positions;
use crate::api::static_errors;
use crate::base::{Budget, Diagnostic, Error, FILE_LIMIT, Lang, Limits, Source, Text, text, tidy};
use crate::check::{Checker, Rulebook};
use crate::program::Meter;
use crate::syntax::{format, respell};

/// Enough for any ordinary file, and little enough that an endless constant doesn't stall an editor.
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
    checked: OnceCell<Checked>,
}

struct Checked {
    checker: Arc<Checker>,
    errors: Vec<Error>,
}

impl Document {
    pub fn new(uri: &str, typed: &str, budget: &Budget, lang: Lang) -> Self {
        let (positions, text) = Positions::of(typed);
        let name = match uri.rsplit('/').next() {
            Some(name) if !name.contains('%') => name.to_owned(),
            _ => text!("the file").render(lang),
        };
        Self {
            source: Source::new(name, text),
            positions,
            lang,
            budget: budget.clone(),
            checked: OnceCell::new(),
        }
    }

    pub fn checker(&self) -> &Checker {
        &self.checked().checker
    }

    /// The caller gets a fresh budget too, since the checker works some things out on demand.
    fn checked(&self) -> &Checked {
        self.budget.restart(LIMITS);
        self.checked.get_or_init(|| self.check())
    }

    /// The rules and the queries are checked, and nothing is searched.
    fn check(&self) -> Checked {
        let checker_of =
            |source: &Arc<Source>| Checker::noting_locals(Rulebook::read(source), &self.budget);
        if self.source.text.len() > FILE_LIMIT {
            let error = text!(
                "{name} is larger than 4 MiB, which is the limit",
                name = self.source.name
            );
            return Checked {
                checker: checker_of(&Source::new("", "")),
                errors: vec![error.into()],
            };
        }
        let checker = checker_of(&self.source);
        let errors = static_errors(&checker);
        Checked { checker, errors }
    }

    pub fn diagnostics(&self) -> Vec<lsp_types::Diagnostic> {
        let Checked { checker, errors } = self.checked();
        let out_of_steps = Meter::new(&self.budget).exhausted().diagnostics().pop();
        let out_of_steps = out_of_steps.map(|diagnostic| diagnostic.message);
        let mut found = Vec::new();
        for error in errors {
            for mut diagnostic in error.diagnostics() {
                let mut severity = DiagnosticSeverity::ERROR;
                // Our own tight limits are no fault of the file.
                if error.stop().is_some() || Some(&diagnostic.message) == out_of_steps.as_ref() {
                    diagnostic.message = text!(
                        "this takes too long to work out while you type; `zug check` tries for \
                         longer"
                    );
                    diagnostic.hint = None;
                    severity = DiagnosticSeverity::WARNING;
                }
                found.push(self.for_editor(&diagnostic, severity));
            }
        }
        if errors.iter().all(|error| error.stop().is_none()) {
            for warning in checker.warnings() {
                found.push(self.for_editor(&warning, DiagnosticSeverity::WARNING));
            }
        }
        found
    }

    fn for_editor(
        &self,
        diagnostic: &Diagnostic,
        severity: DiagnosticSeverity,
    ) -> lsp_types::Diagnostic {
        let mut lines = vec![diagnostic.message.clone()];
        lines.extend(diagnostic.notes.clone());
        if let Some(hint) = &diagnostic.hint {
            lines.push(Text::Joined(vec![text!("hint"), hint.clone()], ": "));
        }
        let range = diagnostic.span.as_ref().map_or(0..0, |span| span.range());
        let code = diagnostic.warning.map(|kind| kind.name().to_owned());
        lsp_types::Diagnostic {
            range: self.positions.range(range),
            severity: Some(severity),
            code: code.map(NumberOrString::String),
            source: Some("zug".to_owned()),
            message: Text::Joined(lines, "\n").render(self.lang),
            ..lsp_types::Diagnostic::default()
        }
    }

    /// The edits, unless there is a syntax error.
    pub fn formatting(&self) -> Option<Vec<TextEdit>> {
        let formatted = respell(&format(&self.source).ok()?, &self.positions.typed());
        if tidy(&formatted) == self.source.text {
            return Some(Vec::new());
        }
        Some(vec![TextEdit::new(self.positions.whole(), formatted)])
    }
}
