//! CSV: a header, then one record for each line that JSON would have.

use std::io::{self, Write};

use serde_json::Value as Json;

use super::{Body, Heading, Renderer, Report, Row, clean, json, phrase};
use crate::check::Typed;
use crate::program::Type;

pub struct CsvRenderer {
    heading: Heading,
    has_header: bool,
    /// Whether a byte-order mark is still to be written. Without one Excel reads the local code page.
    needs_mark: bool,
    writer: csv_core::Writer,
}

const SOLUTION_KEYS: [&str; 6] = ["position", "mover", "value", "winner", "plies", "score"];
const TRIAL_KEYS: [&str; 3] = ["strategy", "holds", "for"];
const CENSUS_KEYS: [&str; 6] = ["classes", "won", "lost", "drawn", "longest", "cycles"];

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
    match typed.ty {
        _ if typed.value.is_none() => String::new(),
        Type::Int(_) => written,
        _ => text_field(&written),
    }
}

impl CsvRenderer {
    pub fn new(heading: Heading, for_excel: bool) -> Self {
        let mut builder = csv_core::WriterBuilder::new();
        if for_excel {
            builder
                .delimiter(b';')
                .terminator(csv_core::Terminator::CRLF);
        }
        Self {
            heading,
            has_header: false,
            needs_mark: for_excel,
            writer: builder.build(),
        }
    }

    fn solution_keys(&self) -> impl Iterator<Item = &'static str> {
        let Heading {
            solves,
            has_census,
            tries_strategy,
            ..
        } = self.heading;
        let of_trial = TRIAL_KEYS.into_iter().filter(move |_| tries_strategy);
        SOLUTION_KEYS
            .into_iter()
            .filter(move |_| solves)
            .chain(CENSUS_KEYS.into_iter().filter(move |_| has_census))
            .chain(of_trial)
    }

    fn row_header(&self) -> Vec<String> {
        let names = self
            .heading
            .settings
            .iter()
            .chain(self.heading.questions.iter().map(|question| &question.key));
        names
            .map(|name| text_field(name))
            .chain(self.solution_keys().map(str::to_owned))
            .collect()
    }

    fn row_fields(
        &self,
        Row {
            program,
            settings,
            body,
            ..
        }: &Row,
        object: &Json,
    ) -> Vec<String> {
        let setting = |name: &String| {
            settings
                .iter()
                .rfind(|it| *it.name == **name)
                .map(|it| typed_field(&it.value, phrase::setting(program, it)))
        };
        let mut fields: Vec<String> = self
            .heading
            .settings
            .iter()
            .map(|name| setting(name).unwrap_or_default())
            .collect();
        if let Body::Failed(message) = body {
            let error = text_field(&format!("error: {}", message.english()));
            fields.extend(self.heading.questions.iter().map(|_| error.clone()));
            let of_key = |key| {
                if key == "value" || key == "holds" {
                    error.clone()
                } else {
                    String::new()
                }
            };
            return fields
                .into_iter()
                .chain(self.solution_keys().map(of_key))
                .collect();
        }
        if let Body::Answers(answers, _) = body {
            let answer = |index: usize| {
                answers.get(index).map_or("unknown".to_owned(), |it| {
                    typed_field(it, phrase::answer(program, it))
                })
            };
            fields.extend((0..self.heading.questions.len()).map(answer));
        }
        let field = |key| match object.get(key).or(object["census"].get(key)) {
            None if key == "value" || key == "holds" => "unknown".to_owned(),
            value => value.map(json_field).unwrap_or_default(),
        };
        fields
            .into_iter()
            .chain(self.solution_keys().map(field))
            .collect()
    }

    fn record(&mut self, fields: Vec<String>, out: &mut dyn Write) -> io::Result<()> {
        if std::mem::take(&mut self.needs_mark) {
            write!(out, "\u{FEFF}")?;
        }
        // At worst each byte is doubled, and each field gets two quotes and a delimiter.
        let (mut line, mut end) = (
            vec![
                0;
                fields
                    .iter()
                    .map(|field| 2 * field.len() + 3)
                    .sum::<usize>()
                    + 4
            ],
            0,
        );
        for (index, field) in fields.iter().enumerate() {
            end += if index > 0 {
                self.writer.delimiter(&mut line[end..]).1
            } else {
                0
            };
            end += self.writer.field(field.as_bytes(), &mut line[end..]).2;
        }
        end += self.writer.terminator(&mut line[end..]).1;
        out.write_all(&line[..end])
    }
}

impl Renderer for CsvRenderer {
    fn add(&mut self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        let Some(object) = json::object(&self.heading, report) else {
            return Ok(());
        };
        if let Some(players) = object["players"].as_array() {
            let keys = ["name", "won", "drawn", "lost", "forfeits"];
            self.record(keys.map(str::to_owned).into(), out)?;
            return players.iter().try_for_each(|player| {
                self.record(keys.map(|key| json_field(&player[key])).into(), out)
            });
        }
        // With no column for a result, a record would say that `--where` holds there.
        if object.get("error").is_some()
            && self.heading.questions.is_empty()
            && self.heading.filter.is_some()
        {
            return Ok(());
        }
        let entries = || object.as_object().into_iter().flatten();
        if !std::mem::replace(&mut self.has_header, true) {
            let header = if let Report::Row(_) = report {
                self.row_header()
            } else {
                entries().map(|entry| entry.0.clone()).collect()
            };
            self.record(header, out)?;
        }
        let fields = if let Report::Row(row) = report {
            self.row_fields(row, &object)
        } else {
            entries().map(|entry| json_field(entry.1)).collect()
        };
        self.record(fields, out)
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let header = self.row_header();
        if self.has_header || header.is_empty() {
            Ok(())
        } else {
            self.record(header, out)
        }
    }
}
