//! Settings as they come from a command line, a `--from` file or the REPL.

use std::ops::Range;

use super::ast::{Expr, ExprKind, Name, Origin, Setting};
use super::builder::Parsed;
use super::grammar::Rule;
use super::parser::{parse_expression, parse_part};
use super::token::is_name_char;
use crate::base::{Diagnostic, Span, text};

/// Whether the text starts with `name=` or `name[…]=`, and not `==`.
pub fn is_setting(text: &str) -> bool {
    equals_sign(text).is_some()
}

fn equals_sign(text: &str) -> Option<usize> {
    let start = text.trim_start();
    if !start.starts_with(|first: char| first.is_alphabetic() || first == '_') {
        return None;
    }
    let mut rest = start.trim_start_matches(is_name_char);
    while rest.starts_with('[') {
        let mut depth = 0;
        let close = rest.find(|c| {
            depth += i32::from(c == '[') - i32::from(c == ']');
            depth == 0
        })?;
        rest = &rest[close + 1..];
    }
    let rest = rest.trim_start();
    (rest.starts_with('=') && !rest.starts_with("==")).then(|| text.len() - rest.len())
}

/// Reads settings that are separated by commas, or by spaces before a `name=`.
pub fn parse_settings(line: &Span) -> Parsed<Vec<Setting>> {
    let part = |range: Range<usize>| {
        line.source
            .span(line.start() + range.start..line.start() + range.end)
    };
    split(line.text())
        .into_iter()
        .map(|range| read_setting(&part(range)))
        .collect()
}

/// Where each setting of a line lies, without the commas and spaces around it or a comment.
fn split(line: &str) -> Vec<Range<usize>> {
    let mut cuts = vec![0];
    let mut end = line.len();
    let mut depth = 0;
    let mut quote = None;
    let mut previous = ' ';
    let mut last_visible = ' ';
    for (at, c) in line.char_indices() {
        let follows_gap = previous.is_whitespace() || previous == ',';
        match (quote, c) {
            (Some(open), _) if c == open && previous != '\\' => quote = None,
            (Some(_), _) => {}
            (_, '"' | '\'') => quote = Some(c),
            (_, '(' | '[') => depth += 1,
            (_, ')' | ']') => depth -= 1,
            // Straight after a `=`, a `#` starts a picture.
            (_, '#') if depth == 0 && previous.is_whitespace() && last_visible != '=' => {
                end = at;
                break;
            }
            _ if depth == 0 && follows_gap && is_name_char(c) && is_setting(&line[at..]) => {
                cuts.push(at);
            }
            _ => {}
        }
        // What a backslash escapes counts as an ordinary character.
        previous = if previous == '\\' { '_' } else { c };
        if !c.is_whitespace() {
            last_visible = c;
        }
    }
    cuts.push(end);
    let trimmed = cuts.windows(2).map(|cut| {
        let text = line[cut[0]..cut[1]].trim_end_matches(|c: char| c == ',' || c.is_whitespace());
        let end = cut[0] + text.len();
        end - text.trim_start().len()..end
    });
    trimmed.filter(|range| !range.is_empty()).collect()
}

fn read_setting(span: &Span) -> Parsed<Setting> {
    let equals = equals_sign(span.text()).ok_or_else(|| {
        Diagnostic::at(span, text!("this is no setting"))
            .hint(text!("a setting is `name=value`, such as `stones=5`"))
    })?;
    let sign = span.start() + equals;
    let target = parse_part(&span.source.span(span.start()..sign), Rule::whole_target)?;
    let value = read_value(&unwrapped(&span.source.span(sign + 1..span.end())))?;
    Ok(Setting {
        origin: Origin::Typed,
        ..setting(target, value)?
    })
}

/// A setting of which only the name, with its indices, is text.
pub fn setting_of(name: &Span, value: Expr, origin: Origin) -> Parsed<Setting> {
    let target = parse_part(name, Rule::whole_target)?;
    Ok(Setting {
        origin,
        ..setting(target, value)?
    })
}

/// A value without the spaces before it, and without the single quotes that the Windows command
/// prompt leaves on. Those around a letter, escaped or not, stay.
fn unwrapped(value: &Span) -> Span {
    let written = value.text().trim_start();
    let inside = written
        .strip_prefix('\'')
        .and_then(|text| text.strip_suffix('\''));
    let is_wrapped = inside.is_some_and(|text| text.chars().count() > 2 && !text.contains('\''));
    let margin = usize::from(is_wrapped);
    let start = value.end() - written.len();
    value.source.span(start + margin..value.end() - margin)
}

/// An expression, or else a picture whose quotes a shell has taken off.
fn read_value(span: &Span) -> Parsed<Expr> {
    let parsed = parse_expression(span);
    // The parser takes a picture's `#` for a comment, and its last empty cells for an open range.
    let is_whole = parsed.as_ref().is_ok_and(|value| {
        value.span.end() == span.end() && !matches!(value.kind, ExprKind::OpenRange(_))
    });
    if !is_whole && could_be_picture(span.text()) && !is_mistyped_range(span.text()) {
        return Ok(Expr {
            kind: ExprKind::Text(span.text().to_owned()),
            span: span.clone(),
        });
    }
    parsed
}

/// `1юю53`, from the Russian keyboard layout.
fn is_mistyped_range(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit()) && text.contains("юю")
}

pub fn could_be_picture(text: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| is_name_char(c) || matches!(c, '.' | '#' | '/'))
}

/// `target=value`, as a file would have it.
pub(super) fn setting(target: Expr, value: Expr) -> Parsed<Setting> {
    let mut indices = Vec::new();
    let mut place = target;
    loop {
        match place.kind {
            ExprKind::Name(text) => {
                return Ok(Setting {
                    name: Name {
                        text,
                        span: place.span,
                    },
                    indices,
                    value,
                    origin: Origin::File,
                });
            }
            ExprKind::Index(base, inner) => {
                indices.splice(0..0, inner);
                place = *base;
            }
            _ => {
                let message = text!("only a name or one of its items can be set");
                return Err(Diagnostic::at(&place.span, message));
            }
        }
    }
}
