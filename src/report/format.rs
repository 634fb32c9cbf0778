//! The formats, and what each can show.

use super::csv::CsvRenderer;
use super::dot::DotRenderer;
use super::html::PageRenderer;
use super::json::JsonRenderer;
use super::marks::{MarksForm, MarksRenderer};
use super::matches::{MatchCsv, MatchText};
use super::picture::{Medium, SurveyRenderer};
use super::svg::{GalleryRenderer, TreeRenderer};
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
    /// A sweep over one or two ints, a tree, or some positions, as a picture.
    Svg,
    /// The same as a page; also sheets for a class, and marks.
    Html,
}

/// What a command writes.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Solutions,
    Answers,
    Strategy,
    /// A game's tree, to some depth.
    Tree,
    Positions,
    /// Variants for a class. Their CSV is the key.
    Sheets,
    Marks,
    Matches,
    /// Games, or the trials of a strategy.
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
            Format::Csv => matches!(
                content,
                Solutions | Answers | Positions | Sheets | Marks | Matches | Records
            ),
            Format::Dot => matches!(content, Solutions | Strategy | Tree),
            Format::Svg => matches!(content, Solutions | Answers | Strategy | Tree | Positions),
            Format::Html => !matches!(content, Matches | Records | CheckedFiles | Dialogue),
        }
    }

    pub(crate) fn renderer(
        self,
        content: Content,
        heading: Heading,
        look: Look,
    ) -> Box<dyn Renderer> {
        use Content::*;
        match (self, content) {
            (Format::Text, Marks) => Box::new(MarksRenderer::new(MarksForm::Text, heading, look)),
            (Format::Csv, Marks) => Box::new(MarksRenderer::new(MarksForm::Csv, heading, look)),
            (Format::Html, Marks) => Box::new(MarksRenderer::new(MarksForm::Html, heading, look)),
            (Format::Text, Matches) => Box::new(MatchText::new(heading, look)),
            (Format::Csv, Matches) => Box::new(MatchCsv::new(heading, look)),
            (Format::Text, _) => Box::new(TextRenderer::new(heading, look)),
            (Format::Json, _) => Box::new(JsonRenderer { heading }),
            (Format::Csv, _) => Box::new(CsvRenderer::new(heading, look)),
            (Format::Dot, _) => Box::new(DotRenderer { look }),
            (Format::Svg, Strategy | Tree) => Box::new(TreeRenderer::new(look)),
            (Format::Svg, Positions) => Box::new(GalleryRenderer::new(look)),
            (Format::Svg, _) => Box::new(SurveyRenderer::new(Medium::Svg, heading, look)),
            (Format::Html, Solutions | Answers) => {
                Box::new(SurveyRenderer::new(Medium::Html, heading, look))
            }
            (Format::Html, _) => Box::new(PageRenderer::new(heading, look)),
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
