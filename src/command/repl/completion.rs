//! What Tab offers.

use super::commands::{COMMANDS, ReplCommand, command_named};
use crate::command::{Session, bundle};
use crate::program::builtins::BUILTINS;
use crate::program::words::WORDS;
use crate::report::clean;

impl Session {
    /// The words that Tab offers outside a path: the legal moves, then the game's names and the language's.
    pub fn vocabulary(&mut self) -> Vec<String> {
        let known = WORDS
            .iter()
            .map(|row| row.name())
            .chain(BUILTINS.iter().map(|row| row.name()));
        let mut words: Vec<String> = known.map(str::to_owned).collect();
        if let Some(game) = &self.game {
            self.cache.budget.restart(self.standing.limits());
            let moves = self
                .cache
                .budget
                .clone()
                .within(std::time::Duration::from_millis(100), || {
                    self.cache.analysis(&game.checker)?.moves(&game.state)
                });
            let names = moves.into_iter().flatten().filter_map(|next| {
                Some(game.checker.program().ok()?.printer().name_move(&next.made))
            });
            let is_family = |name: &&str| {
                game.checker.program().is_ok_and(|program| {
                    program.families.iter().any(|family| family.name == **name)
                })
            };
            words.extend(
                names.map(|name| clean(&name)).chain(
                    game.checker
                        .book
                        .all_names()
                        .filter(|name| !is_family(name))
                        .map(str::to_owned),
                ),
            );
        }
        words
    }
}

/// Where the word before the cursor starts, and what it may become; and whether a path may stand there too.
pub fn complete(before: &str, vocabulary: &[String]) -> (usize, Vec<String>, bool) {
    let command = before.strip_prefix(':').map(|rest| {
        rest.split_once(' ')
            .map(|(name, _)| command_named(name).map_or("", ReplCommand::name))
    });
    let (known, takes_path): (Vec<String>, _) = match command {
        Some(None) => (
            COMMANDS
                .iter()
                .map(|command| format!(":{}", command.name()))
                .collect(),
            false,
        ),
        Some(Some(name @ ("load" | "check" | "games"))) => (
            bundle::bundled()
                .iter()
                .map(|game| game.name.to_owned())
                .collect(),
            name != "games",
        ),
        _ => (
            vocabulary.to_vec(),
            ["-o", "--from"].contains(&before.rsplit(' ').nth(1).unwrap_or("")),
        ),
    };
    // A move such as `take(1,` has separators in it, so the longest ending that begins a word counts.
    let starts = before
        .char_indices()
        .filter(|&(_, c)| " ([,=".contains(c))
        .map(|(at, _)| at + 1);
    let options = [0].into_iter().chain(starts).map(|start| {
        let mut found: Vec<String> = known
            .iter()
            .filter(|word| word.starts_with(&before[start..]))
            .cloned()
            .collect();
        found.sort_unstable();
        found.dedup();
        (start, found, takes_path)
    });
    options
        .into_iter()
        .find(|option| !option.1.is_empty())
        .unwrap_or((before.len(), Vec::new(), takes_path))
}
