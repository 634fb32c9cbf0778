//! One open file, checked as far as can be done between two keystrokes.

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::positions::{Positions, Stretch};
use crate::api::check::static_errors;
use crate::base::{
    Budget, Diagnostic, Error, FILE_LIMIT, Lang, Limits, Source, Text, text, tidy, too_large,
};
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

/// The text of a `.game` file at one moment. No call searches, and none takes over two seconds.
///
/// ```
/// use zug::api::Lang;
/// use zug::api::editor::{Cursor, Document};
///
/// let document = Document::new("my.game", "state stones: int = 3\nmove go { ston }", Lang::En);
/// assert_eq!(document.remarks()[0].stretch.start.line, 1);
/// let offers = document.completions(Cursor::new(1, 14));
/// assert!(offers.iter().any(|offer| offer.word == "stones"));
/// ```
pub struct Document {
    pub(super) source: Arc<Source>,
    pub(super) positions: Positions,
    pub(super) lang: Lang,
    budget: Budget,
    checked: OnceCell<Checked>,
}

/// How grave a [`Remark`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The game doesn't load.
    Error,
    /// It may not be what was meant.
    Warning,
}

/// Something to underline.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Remark {
    /// Where.
    pub stretch: Stretch,
    /// How grave.
    pub severity: Severity,
    /// The name of a warning, as `# allow:` takes it.
    pub warning: Option<&'static str>,
    /// What is wrong, with its notes and its hint on further lines.
    pub message: String,
}

struct Checked {
    checker: Arc<Checker>,
    errors: Vec<Error>,
}

impl Document {
    /// Messages call the file `name`.
    pub fn new(name: &str, typed: &str, lang: Lang) -> Self {
        Self::under(&Budget::new(LIMITS), name, typed, lang)
    }

    pub(crate) fn under(budget: &Budget, name: &str, typed: &str, lang: Lang) -> Self {
        let (positions, text) = Positions::of(typed);
        Self {
            source: Source::new(name, text),
            positions,
            lang,
            budget: budget.clone(),
            checked: OnceCell::new(),
        }
    }

    pub(super) fn checker(&self) -> &Checker {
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
            return Checked {
                checker: checker_of(&Source::new("", "")),
                errors: vec![too_large(&self.source.name)],
            };
        }
        let checker = checker_of(&self.source);
        let errors = static_errors(&checker);
        Checked { checker, errors }
    }

    /// The errors, and then the warnings.
    pub fn remarks(&self) -> Vec<Remark> {
        let Checked { checker, errors } = self.checked();
        let out_of_steps = Meter::new(&self.budget).exhaust().diagnostics().pop();
        let out_of_steps = out_of_steps.map(|diagnostic| diagnostic.message);
        let mut found = Vec::new();
        for error in errors {
            for mut diagnostic in error.diagnostics() {
                let mut severity = Severity::Error;
                // Our own tight limits are no fault of the file.
                if error.stop().is_some() || Some(&diagnostic.message) == out_of_steps.as_ref() {
                    diagnostic.message = text!(
                        "this takes too long to work out while you type; `zug check` tries for \
                         longer"
                    );
                    diagnostic.hint = None;
                    severity = Severity::Warning;
                }
                found.push(self.for_editor(&diagnostic, severity));
            }
        }
        if errors.iter().all(|error| error.stop().is_none()) {
            for warning in checker.warnings() {
                found.push(self.for_editor(&warning, Severity::Warning));
            }
        }
        found
    }

    fn for_editor(&self, diagnostic: &Diagnostic, severity: Severity) -> Remark {
        let mut lines = vec![diagnostic.message.clone()];
        lines.extend(diagnostic.notes.clone());
        if let Some(hint) = &diagnostic.hint {
            lines.push(Text::Joined(vec![text!("hint"), hint.clone()], ": "));
        }
        let range = diagnostic.span.as_ref().map_or(0..0, |span| span.range());
        Remark {
            stretch: self.positions.range(range),
            severity,
            warning: diagnostic.warning.map(|kind| kind.name()),
            message: Text::Joined(lines, "\n").render(self.lang),
        }
    }

    /// The text as `zug fmt` would leave it, with `\n` at the end of each line. A syntax error
    /// gives `None`.
    pub fn formatted(&self) -> Option<String> {
        Some(respell(
            &format(&self.source).ok()?,
            &self.positions.typed(),
        ))
    }

    /// Whether a text differs from this one in nothing that the eye can see.
    pub(crate) fn reads_as(&self, text: &str) -> bool {
        tidy(text) == self.source.text
    }

    /// All of the text.
    pub fn whole(&self) -> Stretch {
        self.positions.whole()
    }
}
