//! The sheet that a pupil gets. It never has the answers.

use std::io::{self, Write};

use super::drawing::width;
use super::{Heading, Look, Row, clean, phrase};
use crate::base::text;
use crate::query::Assigned;

/// What a printer's line holds.
const COLUMNS: usize = 76;

pub struct Variant {
    /// Counted from 1.
    pub number: usize,
    pub paragraphs: Vec<String>,
    /// The settings that the paragraphs don't read.
    pub untold: Vec<Assigned>,
    pub row: Row,
}

/// A sheet's words, for text and HTML alike.
pub struct Worksheet {
    pub title: String,
    pub name_prompt: String,
    pub paragraphs: Vec<String>,
    pub questions: Vec<String>,
    pub answer_prompt: String,
}

impl Worksheet {
    pub fn of(variant: &Variant, heading: &Heading, look: Look) -> Self {
        let program = &variant.row.program;
        let mut paragraphs = variant.paragraphs.clone();
        let settings = variant
            .untold
            .iter()
            .map(|it| format!("{} = {}", it.name, phrase::setting(program, it)));
        let settings = settings.collect::<Vec<_>>().join(", ");
        if !settings.is_empty() {
            paragraphs.push(look.say(&text!("In this variant {settings}.", settings)));
        }
        let mut title = look.say(&text!("Variant {number}", number = variant.number));
        if !program.title.is_empty() {
            title += &format!(". {}", look.title(program));
        }
        Self {
            title,
            name_prompt: look.say(&text!("Name:")),
            paragraphs,
            questions: heading
                .questions
                .iter()
                .map(|question| question.key.clone())
                .collect(),
            answer_prompt: look.say(&text!("Answer:")),
        }
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "{}\n{} {}",
            clean(&self.title),
            self.name_prompt,
            "_".repeat(40)
        )?;
        for paragraph in &self.paragraphs {
            writeln!(out, "\n{}", wrapped(paragraph))?;
        }
        for question in &self.questions {
            writeln!(
                out,
                "\n{}\n{} {}",
                wrapped(question),
                self.answer_prompt,
                "_".repeat(20)
            )?;
        }
        Ok(())
    }
}

fn wrapped(paragraph: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split_whitespace().map(clean) {
        match lines.last_mut() {
            Some(line) if width(line) + 1 + width(&word) <= COLUMNS => *line += &format!(" {word}"),
            _ => lines.push(word),
        }
    }
    lines.join("\n")
}
