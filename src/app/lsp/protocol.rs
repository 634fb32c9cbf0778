//! What an editor is told, in the protocol's types.

use lsp_types::{
    CompletionItem, CompletionItemKind, Diagnostic, DiagnosticSeverity, Documentation,
    HoverContents, MarkupContent, MarkupKind, NumberOrString, Position, Range,
};

use crate::api::editor::{
    Completion, CompletionKind, Cursor, Hover, Passage, Remark, Severity, Stretch,
};

pub fn cursor(position: Position) -> Cursor {
    Cursor::new(position.line, position.character)
}

pub fn range(stretch: Stretch) -> Range {
    let position = |cursor: Cursor| Position::new(cursor.line, cursor.column);
    Range::new(position(stretch.start), position(stretch.end))
}

pub fn diagnostic(remark: Remark) -> Diagnostic {
    Diagnostic {
        range: range(remark.stretch),
        severity: Some(match remark.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
        }),
        code: remark
            .warning
            .map(|name| NumberOrString::String(name.to_owned())),
        source: Some("zug".to_owned()),
        message: remark.message,
        ..Diagnostic::default()
    }
}

pub fn completion(offer: Completion) -> CompletionItem {
    CompletionItem {
        label: offer.word,
        kind: Some(match offer.kind {
            CompletionKind::Keyword => CompletionItemKind::KEYWORD,
            CompletionKind::Function => CompletionItemKind::FUNCTION,
            CompletionKind::Variable => CompletionItemKind::VARIABLE,
        }),
        detail: offer.form,
        documentation: offer.description.map(Documentation::String),
        ..CompletionItem::default()
    }
}

pub fn hover(hover: Hover) -> lsp_types::Hover {
    let passages: Vec<String> = hover.passages.into_iter().map(markdown).collect();
    lsp_types::Hover {
        contents: HoverContents::Markup(MarkupContent {
            kind: MarkupKind::Markdown,
            value: passages.join("\n\n"),
        }),
        range: Some(range(hover.stretch)),
    }
}

/// All that comes from the file is code, so no link or picture of a stranger's is drawn.
fn markdown(passage: Passage) -> String {
    match passage {
        Passage::Code(code) => format!("````zug\n{}\n````", code.replace("````", "…")),
        Passage::Prose(prose) => prose,
    }
}
