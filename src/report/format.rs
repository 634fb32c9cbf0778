//! The formats, and what each can show.

use super::csv::CsvRenderer;
use super::dot::DotRenderer;
use super::html::StrategyRenderer;
use super::json::JsonRenderer;
use super::picture::{Medium, SurveyRenderer};
use super::text::TextRenderer;
use super::{Heading, Look, Renderer};

/// A way to write results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// For people.
    Text,
    /// One object a line, always in English.
    Json,
    /// A header, and a record for each line of JSON.
    Csv,
    /// A strategy or a whole game, as a graph for Graphviz.
    Dot,
    /// A sweep over one or two ints, as a picture.
    Svg,
    /// A strategy, or a sweep over one or two ints, as a page.
    Html,
}

/// What a command writes.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Solutions,
    Answers,
    Strategy,
    /// Positions, games, standings, or the trials of a strategy.
    Records,
    CheckedFiles,
    /// A game with a person.
    Dialogue,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 6] = [
        Self::Text,
        Self::Json,
        Self::Csv,
        Self::Dot,
        Self::Svg,
        Self::Html,
    ];

    pub(crate) fn shows(self, content: Content) -> bool {
        use Content::*;
        match self {
            Format::Text => true,
            Format::Json => content != Dialogue,
            Format::Csv => matches!(content, Solutions | Answers | Records),
            Format::Dot => matches!(content, Solutions | Strategy),
            Format::Svg => matches!(content, Solutions | Answers),
            Format::Html => matches!(content, Solutions | Answers | Strategy),
        }
    }

    pub(crate) fn renderer(self, heading: Heading, look: Look) -> Box<dyn Renderer> {
        match self {
            Format::Text => Box::new(TextRenderer::new(heading, look)),
            Format::Json => Box::new(JsonRenderer { heading }),
            Format::Csv => Box::new(CsvRenderer::new(heading, look)),
            Format::Dot => Box::new(DotRenderer { look }),
            Format::Svg => Box::new(SurveyRenderer::new(Medium::Svg, heading, look)),
            Format::Html if heading.proves => Box::new(StrategyRenderer::new(look)),
            Format::Html => Box::new(SurveyRenderer::new(Medium::Html, heading, look)),
        }
    }

    /// As `--format` takes it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// A format's own name is its extension.
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension {
            "jsonl" => Some(Format::Json),
            "gv" => Some(Format::Dot),
            _ => Self::ALL
                .into_iter()
                .find(|format| format.name() == extension),
        }
    }
}
