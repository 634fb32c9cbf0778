//! What `:help` says. The words and built-ins come from their tables.

use super::repl::COMMANDS;
use crate::base::{Diagnostic, Result, closest, text};
use crate::program::builtins::{BUILTINS, find_builtins};
use crate::program::words::{WORDS, find_word};
use crate::report::{Look, Table};

fn table(rows: impl IntoIterator<Item = [String; 2]>) -> Vec<String> {
    let (mut table, mut out) = (Table::new(), Vec::new());
    rows.into_iter().for_each(|row| table.add(row.into()));
    _ = table.write(&mut out);
    String::from_utf8_lossy(&out).lines().map(|line| format!("  {line}")).collect()
}

/// Names on as few lines as a screen allows.
fn wrapped(mut names: Vec<&str>) -> Vec<String> {
    names.dedup();
    names.chunks(9).map(|line| format!("  {}", line.join(" "))).collect()
}

pub fn help(topic: Option<&str>, look: Look) -> Result<Vec<String>> {
    let entry = |name: &str, description: &'static str| [name.to_owned(), look.lang.translate(description).to_owned()];
    let Some(topic) = topic else {
        let mut lines = vec![look.say(&text!(
            "Type a move to play it, settings such as `n=5` to change the game, or a query such as `win`."
        ))];
        lines.extend(table(COMMANDS.iter().map(|command| entry(command.usage, command.description))));
        lines.push(look.say(&text!("Query words:")));
        lines.extend(wrapped(WORDS.iter().map(|row| row.name()).collect()));
        lines.push(look.say(&text!("Built-ins:")));
        lines.extend(wrapped(BUILTINS.iter().map(|row| row.name()).collect()));
        return Ok(lines);
    };
    let name = topic.trim_start_matches(':');
    let commands = COMMANDS
        .iter()
        .filter(|command| command.name() == name)
        .map(|command| entry(command.usage, command.description));
    let words = find_word(name).map(|row| entry(row.signature, row.description));
    let builtins = find_builtins(name)
        .flat_map(|row| [entry(row.signature, row.description), [String::new(), row.example.to_owned()]]);
    let lines = table(commands.chain(words).chain(builtins).filter(|row| !row[1].is_empty()));
    if !lines.is_empty() {
        return Ok(lines);
    }
    let known = WORDS
        .iter()
        .map(|row| row.name())
        .chain(BUILTINS.iter().map(|row| row.name()))
        .chain(COMMANDS.iter().map(|it| it.name()));
    let hint = closest(name, known).map(|meant| text!("did you mean `{meant}`?", meant));
    Err(Diagnostic { hint, ..Diagnostic::new(text!("there is no help on `{topic}`", topic)) }.into())
}
