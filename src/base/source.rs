//! Source text and places in it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// A file, a query or a line of settings, under the name that errors give it.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// Ascending, and the first is 0.
    line_starts: Vec<usize>,
    first_line: usize,
}

/// A place as an editor counts it: from 1, and columns in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineColumn {
    pub line: usize,
    pub column: usize,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Self::from_line(name, text, 1)
    }

    /// A part of a longer input that begins on the given line of it.
    pub fn from_line(
        name: impl Into<String>,
        text: impl Into<String>,
        first_line: usize,
    ) -> Arc<Self> {
        let text: String = text.into();
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        Arc::new(Self {
            name: name.into(),
            text,
            line_starts,
            first_line,
        })
    }

    pub fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        Span {
            source: self.clone(),
            start: range.start as u32,
            end: range.end as u32,
        }
    }

    pub fn whole(self: &Arc<Self>) -> Span {
        self.span(0..self.text.len())
    }

    fn line_index(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }

    pub fn locate(&self, offset: usize) -> LineColumn {
        let index = self.line_index(offset);
        let before = self.text.get(self.line_starts[index]..offset).unwrap_or("");
        LineColumn {
            line: index + self.first_line,
            column: before.chars().count() + 1,
        }
    }

    /// The line that holds `offset`, without its line break.
    pub fn line_around(&self, offset: usize) -> Range<usize> {
        let index = self.line_index(offset);
        let end = self
            .line_starts
            .get(index + 1)
            .map_or(self.text.len(), |next| next - 1);
        self.line_starts[index]..end
    }
}

/// A stretch of a source.
#[derive(Clone)]
pub struct Span {
    pub source: Arc<Source>,
    start: u32,
    end: u32,
}

impl Span {
    pub fn start(&self) -> usize {
        self.start as usize
    }

    pub fn end(&self) -> usize {
        self.end as usize
    }

    pub fn range(&self) -> Range<usize> {
        self.start()..self.end()
    }

    pub fn text(&self) -> &str {
        self.source.text.get(self.range()).unwrap_or("")
    }

    /// The text on one line and short enough to quote in a message.
    pub fn quote(&self) -> String {
        /// In characters. It leaves room on the line for the words around it.
        const LONGEST: usize = 60;
        /// A span may be a whole file. This much of it fills a quote, even with deep indents.
        const LOOKED_AT: usize = 4 * LONGEST;

        let head: String = self.text().chars().take(LOOKED_AT).collect();
        let line = head.split_whitespace().collect::<Vec<_>>().join(" ");
        match line.char_indices().nth(LONGEST) {
            Some((cut, _)) => format!("{}…", &line[..cut]),
            None => line,
        }
    }

    /// All of some code on one line, without its comments.
    pub fn on_one_line(&self) -> String {
        let code = self.text().lines().map(|line| match line.split_once('#') {
            Some((code, _)) if !code.contains(['"', '\'']) => code,
            _ => line,
        });
        code.flat_map(str::split_whitespace)
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// From the start of this span to the end of `last`.
    pub fn to(&self, last: &Span) -> Span {
        Span {
            source: self.source.clone(),
            start: self.start,
            end: last.end.max(self.start),
        }
    }

    pub fn line(&self) -> usize {
        self.source.line_index(self.start()) + self.source.first_line
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Empty, so that two trees print alike when they differ only in layout.
        f.write_str("_")
    }
}
