//! Reports on their way to the output, in the format that was asked for.

use super::job::{Job, write_error};
use super::{Output, Stream};
use crate::base::{Diagnostic, Result, listing, text};
use crate::report::Content;
use crate::report::{Format, Heading, Renderer, Report};
use clap::ValueEnum;
use std::io::Write;
use std::time::{Duration, Instant};

pub struct Sink {
    pub format: Format,
    renderer: Box<dyn Renderer>,
    out: Box<dyn Output>,
    name: String,
    flushed: Instant,
    /// Whether there is a file in the way, and nothing but `unknown` to put in its place so far.
    spares_file: bool,
    has_unknown: bool,
}

impl Sink {
    pub fn add(&mut self, report: &Report) -> Result<()> {
        const PAUSE: Duration = Duration::from_millis(2);
        self.renderer.admit(report)?;
        self.has_unknown |= report.is_unknown();
        self.spares_file &= report.is_unknown();
        let mut result = self.renderer.add(report, &mut self.out);
        if self.flushed.elapsed() > PAUSE {
            result = result.and_then(|()| self.out.flush());
            self.flushed = Instant::now();
        }
        result.map_err(|error| write_error(&self.name, &error))
    }

    /// Ends the output of work that ended with `result`. After an error or an interrupt, a file is left as it was.
    pub fn close<T>(mut self, result: Result<T>) -> Result<T> {
        let finished = self
            .renderer
            .finish(&mut self.out)
            .and_then(|()| self.out.flush());
        let is_whole = result.as_ref().map_or_else(
            |error| error.is_limit() && !self.spares_file,
            |_| !self.spares_file || !self.has_unknown,
        );
        let written = finished.and_then(|()| if is_whole { self.out.commit() } else { Ok(()) });
        match written.map_err(|error| write_error(&self.name, &error)) {
            Err(error) if is_whole => Err(error),
            _ => result,
        }
    }
}

impl Job<'_> {
    /// The format that was asked for, if it can show this.
    pub fn format(&self, content: Content) -> Result<Format> {
        /// A file named so would be taken for something that it isn't.
        const FOREIGN: [&str; 7] = ["pdf", "png", "jpg", "doc", "docx", "xls", "xlsx"];
        let extension = self
            .flags
            .output
            .as_ref()
            .and_then(|path| path.extension()?.to_str())
            .unwrap_or_default()
            .to_lowercase();
        let usual = if self.flags.excel {
            Format::Csv
        } else {
            Format::Text
        };
        let refused = match self.flags.format.or(Format::of_extension(&extension)) {
            None if FOREIGN.contains(&extension.as_str()) => extension,
            asked if asked.unwrap_or(usual).shows(content) => return Ok(asked.unwrap_or(usual)),
            asked => asked.unwrap_or(usual).name(),
        };
        let formats = listing(
            Format::value_variants()
                .iter()
                .filter(|format| format.shows(content))
                .map(|format| format.name()),
        );
        let mut error =
            Diagnostic::new(text!("this can't be written as {format}", format = refused));
        error.notes.extend(
            Format::Dot
                .shows(content)
                .then(|| text!("Graphviz makes a picture of a .dot file: `dot -Tsvg -O FILE.dot`")),
        );
        Err(error
            .hint(text!("the formats here are {formats}", formats))
            .into())
    }

    pub fn sink(&mut self, format: Format, heading: Heading) -> Result<Sink> {
        let spares_file = self
            .flags
            .output
            .as_ref()
            .is_some_and(|path| path != "-" && self.host.is_file(path));
        let renderer = format.renderer(heading, self.look(Stream::Results));
        Ok(Sink {
            format,
            renderer,
            out: self.output()?,
            name: self.output_name(),
            flushed: Instant::now(),
            spares_file,
            has_unknown: false,
        })
    }
}
