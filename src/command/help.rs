//! What `:help` and an editor say of a word. It all comes from the tables.

use super::repl::COMMANDS;
use crate::base::{Diagnostic, Result, closest, text};
use crate::program::builtins::BUILTINS;
use crate::program::words::WORDS;
use crate::report::{Look, Table};
use crate::syntax::keywords::{DECLARATIONS, STATEMENTS};

#[derive(Clone, Copy, PartialEq)]
pub enum TopicKind {
    Keyword,
    QueryWord,
    Builtin,
}

/// A word of the language.
pub struct Topic {
    pub kind: TopicKind,
    pub name: &'static str,
    pub form: &'static str,
    pub description: &'static str,
    pub example: &'static str,
}

pub fn topics() -> impl Iterator<Item = Topic> {
    let topic = |kind, name, form, description| Topic {
        kind,
        name,
        form,
        description,
        example: "",
    };
    let keywords = DECLARATIONS.iter().chain(STATEMENTS);
    keywords
        .map(move |row| topic(TopicKind::Keyword, row.name(), row.example, row.description))
        .chain(WORDS.iter().map(move |row| {
            topic(
                TopicKind::QueryWord,
                row.name(),
                row.signature,
                row.description,
            )
        }))
        .chain(BUILTINS.iter().map(move |row| Topic {
            example: row.example,
            ..topic(
                TopicKind::Builtin,
                row.name(),
                row.signature,
                row.description,
            )
        }))
}

fn table(rows: impl IntoIterator<Item = [&'static str; 2]>, look: Look) -> Vec<String> {
    let mut table = Table::new();
    rows.into_iter().for_each(|[form, meaning]| {
        table.add(vec![
            format!("  {form}"),
            look.lang.translate(meaning).to_owned(),
        ])
    });
    table.lines()
}

pub fn overview(look: Look) -> Vec<String> {
    let mut lines =
        vec![look.say(&text!(
            "Type a move to play it, settings such as `n=5` to change the game, or a query such as `win`."
        ))];
    lines.extend(table(
        COMMANDS
            .iter()
            .map(|command| [command.usage, command.description]),
        look,
    ));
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
        lines.extend(names.chunks(9).map(|line| format!("  {}", line.join(" "))));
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
