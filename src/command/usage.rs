//! Clap's complaints about a command line, as diagnostics in the reader's language.

use std::error::Error;
use std::fmt;

use clap::error::{ContextKind, ErrorKind};

use crate::base::{Diagnostic, Text, text};

/// A flag's value that can't be read, with how to write it.
#[derive(Debug)]
pub struct Misfit(pub Text);

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.english())
    }
}

impl Error for Misfit {}

pub fn usage_error(error: &clap::Error) -> Diagnostic {
    Diagnostic::new(message(error)).hint(hint(error))
}

/// One fact of clap's about the error.
fn part(error: &clap::Error, kind: ContextKind) -> Option<String> {
    let text = error.get(kind)?.to_string();
    (!text.is_empty()).then_some(text)
}

fn message(error: &clap::Error) -> Text {
    let flag = part(error, ContextKind::InvalidArg).unwrap_or_default();
    let value = part(error, ContextKind::InvalidValue);
    let other = part(error, ContextKind::PriorArg);
    match (error.kind(), value, other) {
        (ErrorKind::UnknownArgument, ..) => text!("there is no `{flag}` here", flag),
        (ErrorKind::InvalidValue | ErrorKind::ValueValidation, Some(value), _) => {
            text!("`{value}` doesn't suit `{flag}`", value, flag)
        }
        (ErrorKind::InvalidValue, None, _) => text!("`{flag}` needs a value", flag),
        (ErrorKind::MissingRequiredArgument, ..) => text!("`{flag}` is missing", flag),
        (ErrorKind::ArgumentConflict, _, Some(other)) if other == flag => {
            text!("`{flag}` is given twice", flag)
        }
        (ErrorKind::ArgumentConflict, _, Some(other)) => {
            text!("`{flag}` doesn't go with `{other}`", flag, other)
        }
        _ => {
            let claps_own = error.to_string();
            let first_line = claps_own.lines().next().unwrap_or("");
            Text::Verbatim(first_line.trim_start_matches("error: ").to_owned())
        }
    }
}

fn hint(error: &clap::Error) -> Text {
    /// Anything shorter is close to some flag by chance.
    const SHORTEST_MISSPELT: usize = 3;
    if let Some(Misfit(form)) = error.source().and_then(|source| source.downcast_ref()) {
        return form.clone();
    }
    let flag = part(error, ContextKind::InvalidArg).unwrap_or_default();
    if flag.trim_start_matches('-').chars().count() >= SHORTEST_MISSPELT
        && let Some(meant) = part(error, ContextKind::SuggestedArg)
    {
        text!("did you mean `{meant}`?", meant)
    } else if let Some(names) = part(error, ContextKind::ValidValue) {
        text!("type one of {names}", names)
    } else if error.kind() != ErrorKind::UnknownArgument {
        text!("`--help` lists the flags of each command")
    } else if flag.starts_with("--") {
        text!(
            "a setting is written without dashes, as in `s=7`; `--help` lists the flags of each command"
        )
    } else {
        text!("put a query that starts with `-` in parentheses")
    }
}
