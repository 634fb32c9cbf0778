//! What Tab offers.

use std::time::Duration;

use super::commands::{COMMANDS, ReplCommand, command_named};
use crate::api::{Bundled, Position};
use crate::command::session::Session;
use crate::program::builtins::BUILTINS;
use crate::program::words::WORDS;
use crate::report::clean;

/// The prompt waits this long for the legal moves, and no longer than a person would notice.
const TIME_FOR_MOVES: Duration = Duration::from_millis(100);

impl Session {
    /// The words that Tab offers outside a path: the language's, the legal moves, and the game's
    /// names.
    pub fn vocabulary(&mut self) -> Vec<String> {
        let query_words = WORDS.iter().map(|row| row.name());
        let builtins = BUILTINS.iter().map(|row| row.name());
        let mut words: Vec<String> = query_words.chain(builtins).map(str::to_owned).collect();
        let Some(game) = &self.game else {
            return words;
        };
        self.api.limit(self.standing.limits());
        let moves = self.api.at(&game.position, |analysis, state| {
            let moves = analysis
                .budget
                .within(TIME_FOR_MOVES, || analysis.moves(state))?;
            let names = moves.iter().map(|next| analysis.rules().name(&next.made));
            Ok(names.map(|name| clean(&name)).collect::<Vec<_>>())
        });
        words.extend(moves.unwrap_or_default());
        words.extend(own_names(&game.position).map(str::to_owned));
        words
    }
}

/// The names in the file, but for those of moves: only the legal ones are offered.
fn own_names(position: &Position) -> impl Iterator<Item = &str> {
    let checker = position.checker();
    let families = checker.program().map_or(&[][..], |it| &it.families[..]);
    let names = checker.book.all_names();
    names.filter(move |name| families.iter().all(|family| family.name != *name))
}

/// The words that may stand at the end of a line, and whether a path may too.
fn candidates(before: &str, vocabulary: &[String]) -> (Vec<String>, bool) {
    if let Some(rest) = before.strip_prefix(':') {
        let Some((typed, _)) = rest.split_once(' ') else {
            let name = if rest.is_ascii() {
                ReplCommand::name
            } else {
                ReplCommand::russian_name
            };
            let commands = COMMANDS.iter().map(|it| format!(":{}", name(it)));
            return (commands.collect(), false);
        };
        let name = command_named(typed).map_or("", ReplCommand::name);
        if matches!(name, "load" | "check" | "games" | "mark") {
            let games = Bundled::all().into_iter().map(|it| it.name().to_owned());
            return (games.collect(), name != "games");
        }
    }
    let previous_word = before.rsplit(' ').nth(1);
    let takes_path = matches!(previous_word, Some("-o" | "--from" | "--key"));
    (vocabulary.to_vec(), takes_path)
}

/// Where the word before the cursor starts, what it may become, and whether a path may stand
/// there too.
pub fn complete(before: &str, vocabulary: &[String]) -> (usize, Vec<String>, bool) {
    let (known, takes_path) = candidates(before, vocabulary);
    // A move such as `take(1,` has separators in it, so the longest ending that begins a word
    // counts.
    let separators = before.match_indices([' ', '(', '[', ',', '=']);
    for start in std::iter::once(0).chain(separators.map(|(at, _)| at + 1)) {
        let begun = &before[start..];
        let fitting = known.iter().filter(|word| word.starts_with(begun));
        let mut found: Vec<String> = fitting.cloned().collect();
        if !found.is_empty() {
            found.sort_unstable();
            found.dedup();
            return (start, found, takes_path);
        }
    }
    (before.len(), Vec::new(), takes_path)
}
