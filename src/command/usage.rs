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
    let part = |kind| {
        error
            .get(kind)
            .map(ToString::to_string)
            .filter(|text| !text.is_empty())
    };
    let (flag, value) = (
        part(ContextKind::InvalidArg).unwrap_or_default(),
        part(ContextKind::InvalidValue),
    );
    let message = match (error.kind(), value) {
        (ErrorKind::UnknownArgument, _) => text!("there is no `{flag}` here", flag),
        (ErrorKind::InvalidValue | ErrorKind::ValueValidation, Some(value)) => {
            text!("`{value}` doesn't suit `{flag}`", value, flag)
        }
        (ErrorKind::InvalidValue, None) => text!("`{flag}` needs a value", flag),
        (ErrorKind::MissingRequiredArgument, _) => text!("`{flag}` is missing", flag),
        (ErrorKind::ArgumentConflict, _) if let Some(other) = part(ContextKind::PriorArg) => {
            match other == flag {
                true => text!("`{flag}` is given twice", flag),
                false => text!("`{flag}` doesn't go with `{other}`", flag, other),
            }
        }
        _ => Text::Verbatim(
            error
                .to_string()
                .lines()
                .next()
                .unwrap_or("")
                .trim_start_matches("error: ")
                .to_owned(),
        ),
    };
    let meant = part(ContextKind::SuggestedArg)
        .filter(|_| flag.trim_start_matches('-').chars().count() > 2);
    let hint = match (
        error.source().and_then(|source| source.downcast_ref()),
        meant,
        part(ContextKind::ValidValue),
    ) {
        (Some(Misfit(form)), ..) => form.clone(),
        (_, Some(meant), _) => text!("did you mean `{meant}`?", meant),
        (.., Some(names)) => text!("type one of {names}", names),
        _ if error.kind() != ErrorKind::UnknownArgument => {
            text!("`--help` lists the flags of each command")
        }
        _ if flag.starts_with("--") => {
            text!(
                "a setting is written without dashes, as in `s=7`; `--help` lists the flags of each command"
            )
        }
        _ => text!("put a query that starts with `-` in parentheses"),
    };
    Diagnostic::new(message).hint(hint)
}
