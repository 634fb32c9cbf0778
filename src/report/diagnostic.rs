//! Errors and warnings for the terminal, drawn by miette.

use std::fmt::{self, Display};

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, Severity,
};
use miette::{SourceCode, SourceSpan, SpanContents, ThemeCharacters, ThemeStyles};

use super::{Look, clean};
use crate::base::{Diagnostic, Span, text};

/// The first line of a span, cut down to what a screen shows. Its column counts characters.
#[derive(Debug)]
struct Excerpt {
    name: String,
    text: String,
    marked: SourceSpan,
    line: usize,
    column: usize,
}

/// The characters shown of each part of a line: before the span, in it, and after it.
const CONTEXT: usize = 90;

/// The first `CONTEXT` characters, and a mark if there are more.
fn clipped(mut chars: impl Iterator<Item = char>) -> String {
    let mut text: String = chars.by_ref().take(CONTEXT).collect();
    if chars.next().is_some() {
        text.push('…');
    }
    clean(&text)
}

impl Excerpt {
    fn of(span: &Span) -> Self {
        let source = &span.source;
        let place = source.locate(span.start());
        let line = source.line_around(span.start());
        let end = span.end().min(line.end);
        let part = |range| source.text.get(range).unwrap_or("").chars();
        // What comes before the span is cut at its far end.
        let backwards = clipped(part(line.start..span.start()).rev());
        let before: String = backwards.chars().rev().collect();
        let inside = clipped(part(span.start()..end));
        let after = clipped(part(end..line.end));
        let text = format!("{before}{inside}{after} \n");
        let marked = (before.len(), inside.len().max(1)).into();
        Self {
            name: clean(&source.name),
            text,
            marked,
            line: place.line - 1,
            column: place.column - 1,
        }
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let whole = (0, self.text.len()).into();
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            self.text.as_bytes(),
            whole,
            self.line,
            self.column,
            1,
        )))
    }
}

#[derive(Debug)]
struct Snippet {
    excerpt: Excerpt,
    severity: Severity,
}

impl Display for Snippet {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

impl std::error::Error for Snippet {}

impl miette::Diagnostic for Snippet {
    fn severity(&self) -> Option<Severity> {
        Some(self.severity)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpt)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let underline = LabeledSpan::underline(self.excerpt.marked);
        Some(Box::new(std::iter::once(underline)))
    }
}

/// Miette's own words are English, so it draws only the excerpt.
fn excerpt_lines(span: &Span, severity: Severity, look: Look) -> String {
    let styles = if look.color {
        ThemeStyles::ansi()
    } else {
        ThemeStyles::none()
    };
    let handler = GraphicalReportHandler::new_themed(GraphicalTheme {
        characters: ThemeCharacters::unicode(),
        styles,
    });
    let snippet = Snippet {
        excerpt: Excerpt::of(span),
        severity,
    };
    let mut drawn = String::new();
    // If the excerpt can't be drawn whole, the message still stands.
    let _ = handler
        .with_links(false)
        .render_report(&mut drawn, &snippet);
    drawn
        .lines()
        .skip_while(|line| !line.contains('╭'))
        .map(|line| format!("{}\n", line.trim_end()))
        .collect()
}

pub fn render_diagnostic(diagnostic: &Diagnostic, look: Look) -> String {
    use anstyle::AnsiColor::{Cyan, Red, Yellow};
    let (word, color, severity) = match diagnostic.warning {
        Some(kind) => (
            text!("warning[{name}]", name = kind.name()),
            Yellow,
            Severity::Warning,
        ),
        None => (text!("error"), Red, Severity::Error),
    };
    let word = look.paint(color.on_default().bold(), &look.say(&word));
    let mut out = format!("{word}: {}\n", look.say(&diagnostic.message));
    if let Some(span) = &diagnostic.span {
        out += &excerpt_lines(span, severity, look);
    }
    for note in &diagnostic.notes {
        out += &format!("  {}\n", look.say(note).replace('\n', "\n  "));
    }
    if let Some(hint) = &diagnostic.hint {
        let word = look.paint(Cyan.on_default(), &look.say(&text!("hint")));
        out += &format!("  {word}: {}\n", look.say(hint).replace('\n', "\n    "));
    }
    out
}
