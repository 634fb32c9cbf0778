//! What `:help` says. It all comes from the tables.

use super::commands::COMMANDS;
use crate::api::{TopicKind, topics};
use crate::base::{Diagnostic, Result, closest, text};
use crate::report::{Look, Table};

/// So many names fit on a line of 80 columns.
const NAMES_A_LINE: usize = 9;

fn table(rows: impl IntoIterator<Item = [&'static str; 2]>, look: Look) -> Vec<String> {
    let mut table = Table::new();
    for [form, meaning] in rows {
        let meaning = look.lang.translate(meaning);
        table.add(vec![format!("  {form}"), meaning.to_owned()]);
    }
    table.lines()
}

pub fn overview(look: Look) -> Vec<String> {
    let opening = text!(
        "Type a move to play it, settings such as `n=5` to change the game, or a query such as `win`."
    );
    let commands = COMMANDS.iter().map(|it| [it.usage, it.description]);
    let mut lines = vec![look.say(&opening)];
    lines.extend(table(commands, look));
    for (kind, title) in [
        (TopicKind::QueryWord, text!("Query words:")),
        (TopicKind::Builtin, text!("Built-ins:")),
        (TopicKind::Keyword, text!("Keywords:")),
    ] {
        let mut names: Vec<&str> = topics()
            .filter(|topic| topic.kind == kind)
            .map(|topic| topic.name)
            .collect();
        names.dedup();
        lines.push(look.say(&title));
        lines.extend(
            names
                .chunks(NAMES_A_LINE)
                .map(|line| format!("  {}", line.join(" "))),
        );
    }
    lines
}

pub fn help(topic: &str, look: Look) -> Result<Vec<String>> {
    let name = topic.trim_start_matches(':');
    let commands = COMMANDS
        .iter()
        .filter(|command| command.name() == name)
        .map(|command| [command.usage, command.description]);
    let words = topics()
        .filter(|topic| topic.name == name)
        .flat_map(|topic| [[topic.form, topic.description], ["", topic.example]]);
    let lines = table(commands.chain(words).filter(|row| !row[1].is_empty()), look);
    if !lines.is_empty() {
        return Ok(lines);
    }
    let known = topics()
        .map(|topic| topic.name)
        .chain(COMMANDS.iter().map(|command| command.name()));
    let hint = closest(name, known).map(|meant| text!("did you mean `{meant}`?", meant));
    Err(Diagnostic {
        hint,
        ..Diagnostic::new(text!("there is no help on `{topic}`", topic))
    }
    .into())
}
