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

impl Excerpt {
    fn of(span: &Span) -> Self {
        const CONTEXT: usize = 90;
        let (source, place) = (&span.source, span.source.locate(span.start()));
        let line = source.line_around(span.start());
        let end = span.end().min(line.end);
        let part = |range| source.text.get(range).unwrap_or("");
        let head = |text: &str| {
            text.chars()
                .take(CONTEXT)
                .chain(text.chars().nth(CONTEXT).map(|_| '…'))
                .collect::<String>()
        };
        let before = part(line.start..span.start())
            .chars()
            .rev()
            .take(CONTEXT + 1)
            .collect::<String>();
        let before = clean(&head(&before).chars().rev().collect::<String>());
        let marked = clean(&head(part(span.start()..end)));
        let text = format!("{before}{marked}{} \n", clean(&head(part(end..line.end))));
        let marked = (before.len(), marked.len().max(1)).into();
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
        Some(Box::new(std::iter::once(LabeledSpan::underline(
            self.excerpt.marked,
        ))))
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
    let mut drawn = String::new();
    _ = handler.with_links(false).render_report(
        &mut drawn,
        &Snippet {
            excerpt: Excerpt::of(span),
            severity,
        },
    );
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
    let mut out = format!(
        "{}: {}\n",
        look.paint(color.on_default().bold(), &look.say(&word)),
        look.say(&diagnostic.message)
    );
    out.extend(
        diagnostic
            .span
            .iter()
            .map(|span| excerpt_lines(span, severity, look)),
    );
    out.extend(
        diagnostic
            .notes
            .iter()
            .map(|note| format!("  {}\n", look.say(note).replace('\n', "\n  "))),
    );
    if let Some(hint) = &diagnostic.hint {
        let word = look.paint(Cyan.on_default(), &look.say(&text!("hint")));
        out += &format!("  {word}: {}\n", look.say(hint).replace('\n', "\n    "));
    }
    out
}
