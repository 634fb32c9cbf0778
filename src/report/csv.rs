//! CSV: a header, then one record for each line that JSON would have.

use std::io::{self, Write};

use serde_json::Value as Json;

use super::{Body, Heading, Look, Renderer, Report, Row, clean, json, phrase};
use crate::check::Typed;
use crate::program::Type;

pub struct CsvRenderer {
    heading: Heading,
    has_header: bool,
    /// Whether a byte-order mark is still to be written. Without one Excel reads the local code
    /// page.
    needs_mark: bool,
    writer: csv_core::Writer,
}

const SOLUTION_KEYS: [&str; 6] = ["position", "mover", "value", "winner", "plies", "score"];
const TRIAL_KEYS: [&str; 3] = ["strategy", "holds", "for"];
const CLAIM_KEYS: [&str; 3] = ["claim", "result", "counterexample"];
const CENSUS_KEYS: [&str; 6] = ["classes", "won", "lost", "drawn", "longest", "cycles"];
const PLAYER_KEYS: [&str; 5] = ["name", "won", "drawn", "lost", "forfeits"];

/// Whether this is the column that says `unknown`, or gives the error, in a row with no result.
fn is_result_key(key: &str) -> bool {
    matches!(key, "value" | "holds" | "result")
}

/// A spreadsheet would run a text that starts like a formula, so that gets an apostrophe.
fn text_field(text: &str) -> String {
    let text = clean(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text
    }
}

fn json_field(value: &Json) -> String {
    match value {
        Json::Null => String::new(),
        Json::String(text) => text_field(text),
        other => json::line(other),
    }
}

fn typed_field(typed: &Typed, written: String) -> String {
    if typed.value.is_none() {
        return String::new();
    }
    match typed.ty {
        Type::Int(_) => written,
        _ => text_field(&written),
    }
}

impl CsvRenderer {
    pub fn new(heading: Heading, look: Look) -> Self {
        let mut builder = csv_core::WriterBuilder::new();
        if look.for_excel {
            builder
                .delimiter(b';')
                .terminator(csv_core::Terminator::CRLF);
        }
        Self {
            heading,
            has_header: false,
            needs_mark: look.for_excel,
            writer: builder.build(),
        }
    }

    /// The columns after the settings and the questions.
    fn solution_keys(&self) -> Vec<&'static str> {
        let mut keys = Vec::new();
        if self.heading.solves {
            keys.extend(SOLUTION_KEYS);
        }
        if self.heading.has_census {
            keys.extend(CENSUS_KEYS);
        }
        if self.heading.tries_strategy {
            keys.extend(TRIAL_KEYS);
        }
        if self.heading.rules_on_claim {
            keys.extend(CLAIM_KEYS);
        }
        keys
    }

    fn row_header(&self) -> Vec<String> {
        let questions = self.heading.questions.iter().map(|question| &question.key);
        let names = self.heading.settings.iter().chain(questions);
        let mut header: Vec<String> = names.map(|name| text_field(name)).collect();
        header.extend(self.solution_keys().into_iter().map(str::to_owned));
        header
    }

    fn row_fields(&self, row: &Row, object: &Json) -> Vec<String> {
        let no_result = match &row.body {
            Body::Failed(message) => text_field(&format!("error: {}", message.english())),
            _ => "unknown".to_owned(),
        };
        let answers = match &row.body {
            Body::Answers(answers, _) => &answers[..],
            _ => &[],
        };
        let mut fields = Vec::new();
        for name in &self.heading.settings {
            fields.push(
                match row.settings.iter().rfind(|setting| *setting.name == **name) {
                    Some(setting) => {
                        typed_field(&setting.value, phrase::setting(&row.program, setting))
                    }
                    None => String::new(),
                },
            );
        }
        for index in 0..self.heading.questions.len() {
            fields.push(match answers.get(index) {
                Some(Some(answer)) => typed_field(answer, phrase::answer(&row.program, answer)),
                _ => no_result.clone(),
            });
        }
        for key in self.solution_keys() {
            fields.push(match object.get(key).or(object["census"].get(key)) {
                Some(value) => json_field(value),
                None if is_result_key(key) => no_result.clone(),
                None => String::new(),
            });
        }
        fields
    }

    fn record(&mut self, fields: &[String], out: &mut dyn Write) -> io::Result<()> {
        if std::mem::take(&mut self.needs_mark) {
            write!(out, "\u{FEFF}")?;
        }
        // At worst each byte is doubled, and each field gets two quotes and a delimiter. The end
        // of the line is CRLF, after `""` if the record is empty.
        let room: usize = fields.iter().map(|field| 2 * field.len() + 3).sum();
        let mut line = vec![0; room + 4];
        let mut end = 0;
        for (index, field) in fields.iter().enumerate() {
            if index > 0 {
                let (_, written) = self.writer.delimiter(&mut line[end..]);
                end += written;
            }
            let (_, read, written) = self.writer.field(field.as_bytes(), &mut line[end..]);
            debug_assert_eq!(read, field.len(), "the line has room for every field");
            end += written;
        }
        let (_, written) = self.writer.terminator(&mut line[end..]);
        out.write_all(&line[..end + written])
    }

    fn standings(&mut self, players: &[Json], out: &mut dyn Write) -> io::Result<()> {
        self.record(&PLAYER_KEYS.map(str::to_owned), out)?;
        for player in players {
            self.record(&PLAYER_KEYS.map(|key| json_field(&player[key])), out)?;
        }
        Ok(())
    }
}

impl Renderer for CsvRenderer {
    fn add(&mut self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        let Some(object) = json::object(&self.heading, report) else {
            return Ok(());
        };
        if let Some(players) = object["players"].as_array() {
            return self.standings(players, out);
        }
        // With no column for a result, a record would say that `--where` holds there.
        let only_filters = self.heading.questions.is_empty() && self.heading.filter.is_some();
        if only_filters && object.get("error").is_some() {
            return Ok(());
        }
        let entries = || object.as_object().into_iter().flatten();
        if !self.has_header {
            self.has_header = true;
            let header = match report {
                Report::Row(_) => self.row_header(),
                _ => entries().map(|(key, _)| key.clone()).collect(),
            };
            self.record(&header, out)?;
        }
        let fields = match report {
            Report::Row(row) => self.row_fields(row, &object),
            _ => entries().map(|(_, value)| json_field(value)).collect(),
        };
        self.record(&fields, out)
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let header = self.row_header();
        if !self.has_header && !header.is_empty() {
            self.record(&header, out)?;
        }
        Ok(())
    }
}
