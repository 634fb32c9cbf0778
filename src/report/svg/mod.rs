//! A sweep as a picture: a plot for one setting, a map for two.
//!
//! SVG is XML, which has no void elements: in a template each one ends with `{}`, never with `;`.

mod axis;
mod frame;
mod map;
mod plot;

use std::io::{self, Write};

use super::markup::write_markup;
use super::survey::Survey;
use super::{Heading, Look, Renderer, Report};
use crate::base::{Text, text};

pub struct SvgRenderer {
    heading: Heading,
    look: Look,
    game_title: String,
    survey: Option<Survey>,
}

impl SvgRenderer {
    pub fn new(heading: Heading, look: Look) -> Self {
        Self {
            heading,
            look,
            game_title: String::new(),
            survey: None,
        }
    }

    fn title(&self) -> String {
        let mut parts = vec![self.game_title.as_str(), self.heading.subject()];
        parts.retain(|part| !part.is_empty());
        parts.join(": ")
    }
}

impl Renderer for SvgRenderer {
    fn admit(&mut self, report: &Report) -> Result<(), Text> {
        let Report::Row(row) = report else {
            return Ok(());
        };
        if self.survey.is_none() && !self.heading.is_batch {
            self.survey = Survey::new(row);
            self.game_title = row.program.title.clone();
        }
        self.survey = self.survey.take().and_then(|survey| survey.with(row));
        if self.survey.is_none() {
            return Err(text!(
                "a picture needs a sweep over one or two ints, of up to a million starts, and one answer that is an int or a condition, such as `plies` or `winner == first`"
            ));
        }
        Ok(())
    }

    fn add(&mut self, _: &Report, _: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let Some(survey) = &self.survey else {
            return Ok(());
        };
        let figure = match survey.axes.len() {
            1 => plot::figure(survey, self.heading.subject(), self.look),
            _ => map::figure(survey, self.look),
        };
        write_markup(figure.framed(&self.title()), out)
    }
}
