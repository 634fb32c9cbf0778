//! Whether a saved table is for the game in hand.

use super::format::SavedTable;
use crate::base::{Diagnostic, Result, text};
use crate::check::Checker;

/// The title and the params, for people.
pub fn description(checker: &Checker) -> Result<String> {
    const MOST_CHARACTERS: usize = 200;
    let mut words = vec![checker.program()?.title.clone()];
    words.extend(checker.param_settings()?);
    Ok(words
        .join(" ")
        .trim()
        .chars()
        .take(MOST_CHARACTERS)
        .collect())
}

impl SavedTable {
    /// Fails if the table is for other rules or params.
    pub fn suits(&self, checker: &Checker) -> Result<()> {
        let fingerprint = if self.is_first_version() {
            checker.untyped_fingerprint()?
        } else {
            checker.fingerprint()?
        };
        if [fingerprint, checker.fingerprint_without_regions()?].contains(&self.header.fingerprint)
        {
            return Ok(());
        }
        let saved = &self.header.description;
        let asked = description(checker)?;
        let note = if *saved == asked {
            text!(
                "the title and the params' values are the same, so a rule or a param's type has changed"
            )
        } else {
            text!("it is for {saved}; this is {asked}", saved, asked)
        };
        let message = text!(
            "the table {name} was saved for other rules or params",
            name = self.name
        );
        Err(Diagnostic::new(message)
            .note(note)
            .hint(text!("make it again with --save"))
            .into())
    }
}
