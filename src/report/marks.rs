//! A class's marks, as a table in text, CSV or HTML.

use std::io::{self, Write};

use super::drawing::outcome_style;
use super::html::write_marks;
use super::records::Records;
use super::{Heading, Look, Renderer, Report, Table, clean};
use crate::base::{Text, text};
use crate::classroom::{Marked, Pupil};
use crate::game::Outcome;

#[derive(Clone, Copy, PartialEq)]
pub enum MarksForm {
    Text,
    Csv,
    Html,
}

pub struct MarksRenderer {
    form: MarksForm,
    heading: Heading,
    look: Look,
    records: Records,
    /// The header, and then the pupils. A cell says whether it is a right or a wrong answer.
    rows: Vec<Vec<(String, Option<bool>)>>,
}

/// A question goes by the number that opens its label, such as `19.`, or else by its place.
fn short_titles(heading: &Heading) -> Vec<String> {
    let own = heading.questions.iter().map(|question| {
        let (number, _) = question.key.split_once(['.', ')'])?;
        number.parse::<u32>().ok().map(|_| number.to_owned())
    });
    let by_place = || {
        (1..=heading.questions.len())
            .map(|place| place.to_string())
            .collect()
    };
    own.collect::<Option<_>>().unwrap_or_else(by_place)
}

fn verdict(answer: &Marked) -> Text {
    let given = &answer.given;
    let right = match answer.right.as_str() {
        "true" => text!("yes"),
        "false" => text!("no"),
        written => Text::Verbatim(written.to_owned()),
    };
    if answer.is_right {
        Text::Verbatim("+".to_owned())
    } else if given.is_empty() {
        text!("− no answer; right: {right}", right)
    } else {
        text!("− {given}; right: {right}", given, right)
    }
}

impl MarksRenderer {
    pub fn new(form: MarksForm, heading: Heading, look: Look) -> Self {
        Self {
            form,
            heading,
            look,
            records: Records::new(look),
            rows: Vec::new(),
        }
    }

    /// A mark is 1 or 0, so that a spreadsheet can add them up. The corrections come last.
    fn record(&mut self, pupil: &Pupil, out: &mut dyn Write) -> io::Result<()> {
        let records = &mut self.records;
        if !records.has_begun() {
            let mut header = vec!["name".to_owned(), "variant".to_owned()];
            header.extend(
                self.heading
                    .questions
                    .iter()
                    .map(|question| records.text(&question.key)),
            );
            header.push("total".to_owned());
            header.extend(
                short_titles(&self.heading)
                    .iter()
                    .map(|title| format!("right {title}")),
            );
            records.write(&header, out)?;
        }
        let mut fields = vec![records.text(&pupil.name), pupil.variant.to_string()];
        fields.extend(
            pupil
                .answers
                .iter()
                .map(|answer| u8::from(answer.is_right).to_string()),
        );
        fields.push(pupil.total().to_string());
        fields.extend(
            pupil
                .answers
                .iter()
                .map(|answer| records.cell(if answer.is_right { "" } else { &answer.right })),
        );
        records.write(&fields, out)
    }

    fn hold(&mut self, pupil: &Pupil) {
        let plain = |cell: String| (cell, None);
        let say = |words: Text| plain(self.look.say(&words));
        if self.rows.is_empty() {
            let mut header = vec![say(text!("pupil")), say(text!("variant"))];
            header.extend(short_titles(&self.heading).into_iter().map(plain));
            header.push(say(text!("total")));
            self.rows.push(header);
        }
        let mut row = vec![plain(clean(&pupil.name)), plain(pupil.variant.to_string())];
        row.extend(
            pupil
                .answers
                .iter()
                .map(|answer| (self.look.say(&verdict(answer)), Some(answer.is_right))),
        );
        row.push(say(text!(
            "{total} of {all}",
            total = pupil.total(),
            all = pupil.answers.len()
        )));
        self.rows.push(row);
    }
}

impl Renderer for MarksRenderer {
    fn add(&mut self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        match report {
            Report::Pupil(pupil) if self.form == MarksForm::Csv => self.record(pupil, out)?,
            Report::Pupil(pupil) => self.hold(pupil),
            _ => {}
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let look = self.look;
        if self.form == MarksForm::Html {
            return write_marks(&self.rows, look, out);
        }
        let mut table = Table::new();
        for (index, row) in self.rows.iter().enumerate() {
            let painted = |(cell, is_right): &(String, Option<bool>)| match is_right {
                Some(true) => look.paint(outcome_style(Some(Outcome::Win)), cell),
                Some(false) => look.paint(outcome_style(Some(Outcome::Loss)), cell),
                None if index == 0 => look.bold(cell),
                None => cell.clone(),
            };
            table.add(row.iter().map(painted).collect());
        }
        table.write(out)
    }
}
