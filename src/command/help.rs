//! `--help` in a language other than English. Clap's own page has words that can't be changed, so
//! this lays out the same definitions.

use clap::{Arg, Command, CommandFactory};

use super::cli::Cli;
use crate::base::Lang;
use crate::report::Table;

/// A line of usage, with its placeholders translated.
pub fn usage_in(lang: Lang, usage: &str) -> String {
    let letters: Vec<char> = usage.chars().collect();
    let runs = letters.chunk_by(|a, b| a.is_ascii_uppercase() == b.is_ascii_uppercase());
    runs.map(|run| lang.translate_help(&String::from_iter(run)).to_owned())
        .collect()
}

/// The page of the first of these words that names a command, or else of the program.
pub fn translated_help<'a>(words: impl IntoIterator<Item = &'a str>, lang: Lang) -> Vec<String> {
    let mut program = Cli::command();
    program.build();
    let mut named = words.into_iter().filter(|word| *word != "help");
    let command = named.find_map(|word| program.find_subcommand(word));
    Page { lang }.of(command.unwrap_or(&program).clone())
}

#[derive(Clone, Copy)]
struct Page {
    lang: Lang,
}

impl Page {
    fn say(self, english: &str) -> String {
        self.lang.translate_help(english).to_owned()
    }

    fn about(self, command: &Command) -> String {
        self.say(&command.get_about().cloned().unwrap_or_default().to_string())
    }

    fn of(self, mut command: Command) -> Vec<String> {
        let mut lines = vec![self.about(&command), String::new(), self.say("Usage:")];
        let usage = command.render_usage().to_string();
        for line in usage.trim_start_matches("Usage:").lines() {
            let parts = line
                .trim()
                .split("    ")
                .map(|part| usage_in(self.lang, &self.say(part)));
            lines.push(format!("  {}", parts.collect::<Vec<_>>().join("    ")));
        }
        let commands = command.get_subcommands();
        let rows = commands.map(|each| [each.get_name().to_owned(), self.about(each)]);
        self.section("Commands:", rows, &mut lines);

        let args = |is_wanted: fn(&Arg) -> bool| {
            let shown = command.get_arguments().filter(|arg| !arg.is_hide_set());
            shown
                .filter(move |arg| is_wanted(arg))
                .map(|arg| self.row(arg))
        };
        self.section("Arguments:", args(Arg::is_positional), &mut lines);
        self.section(
            "Options:",
            args(|arg| !arg.is_positional() && !arg.is_global_set()),
            &mut lines,
        );
        self.section("Shared options:", args(Arg::is_global_set), &mut lines);

        if let Some(examples) = command.get_after_help() {
            lines.push(String::new());
            lines.extend(examples.to_string().lines().map(|line| self.say(line)));
        }
        lines
    }

    fn section(
        self,
        title: &str,
        rows: impl Iterator<Item = [String; 2]>,
        lines: &mut Vec<String>,
    ) {
        let mut table = Table::new();
        for [form, meaning] in rows {
            table.add(vec![format!("  {form}"), meaning]);
        }
        let rows = table.lines();
        if !rows.is_empty() {
            lines.extend([String::new(), self.say(title)]);
            lines.extend(rows);
        }
    }

    fn row(self, arg: &Arg) -> [String; 2] {
        let short = arg.get_short().map(|letter| format!("-{letter}, "));
        let form = short.unwrap_or_default() + &usage_in(self.lang, &arg.to_string());
        let mut parts = Vec::from_iter(arg.get_help().map(|help| self.say(&help.to_string())));
        if arg.get_action().takes_values() {
            let values = arg.get_possible_values();
            let names: Vec<&str> = values.iter().map(|value| value.get_name()).collect();
            if !names.is_empty() {
                parts.push(format!("[{}]", names.join(", ")));
            }
            if let [usual] = arg.get_default_values() {
                parts.push(format!("[{} {}]", self.say("default:"), usual.display()));
            }
        }
        [form, parts.join(" ")]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Apart from its examples, a page has no English sentence and no English placeholder.
    #[test]
    fn every_page_is_in_russian() {
        let program = Cli::command();
        let names = program.get_subcommands().map(Command::get_name);
        let is_english = |word: &&str| {
            let is_placeholder = word.len() > 1 && word.bytes().all(|it| it.is_ascii_uppercase());
            let is_name = ["CSV", "JSON", "SVG", "HTML", "LANG", "ZUG"].contains(word);
            let is_capitalised = word.starts_with(|first: char| first.is_ascii_uppercase())
                && word.len() > 1
                && word[1..].bytes().all(|it| it.is_ascii_lowercase())
                && !["Ctrl", "Excel"].contains(word);
            (is_placeholder && !is_name) || is_capitalised || ["the", "default"].contains(word)
        };
        for name in names.chain([""]) {
            for line in translated_help([name], Lang::Ru) {
                let mut words = line.split(|sign: char| !sign.is_alphabetic());
                let is_example = line.contains("| Out-String");
                assert!(
                    is_example || words.find(is_english).is_none(),
                    "{name}: {line}"
                );
            }
        }
    }
}
