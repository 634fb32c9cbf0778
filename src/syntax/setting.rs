//! Settings as they come from a command line, a `--from` file or the REPL.

use std::ops::Range;

use super::ast::{Expr, ExprKind, Name, Setting};
use super::parser::{Parsed, Rule, parse_expression, parse_part};
use super::token::is_name_char;
use crate::base::{Diagnostic, Span, text};

/// Whether the text starts with `name=` or `name[…]=`, and not `==`.
pub fn is_setting(text: &str) -> bool {
    equals_sign(text).is_some()
}

fn equals_sign(text: &str) -> Option<usize> {
    let start = text.trim_start();
    start
        .chars()
        .next()
        .filter(|&first| first.is_alphabetic() || first == '_')?;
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

fn split(line: &str) -> Vec<Range<usize>> {
    let mut cuts = vec![0];
    let mut end = line.len();
    let (mut depth, mut quote, mut previous) = (0, None, ' ');
    let mut last_mark = ' ';
    for (at, c) in line.char_indices() {
        match (quote, c) {
            (Some(open), _) => quote = (c != open || previous == '\\').then_some(open),
            (_, '"' | '\'') => quote = Some(c),
            (_, '(' | '[') => depth += 1,
            (_, ')' | ']') => depth -= 1,
            (_, '#') if depth == 0 && previous.is_whitespace() && last_mark != '=' => {
                end = at;
                break;
            }
            _ if depth == 0
                && (previous.is_whitespace() || previous == ',')
                && is_name_char(c)
                && is_setting(&line[at..]) =>
            {
                cuts.push(at);
            }
            _ => {}
        }
        previous = if previous == '\\' { '_' } else { c };
        last_mark = if c.is_whitespace() { last_mark } else { c };
    }
    cuts.push(end);
    let trimmed = cuts.windows(2).map(|cut| {
        let text = line[cut[0]..cut[1]].trim_end_matches(|c: char| c == ',' || c.is_whitespace());
        cut[0] + text.len() - text.trim_start().len()..cut[0] + text.len()
    });
    trimmed.filter(|range| !range.is_empty()).collect()
}

fn read_setting(span: &Span) -> Parsed<Setting> {
    let equals = equals_sign(span.text()).ok_or_else(|| {
        Diagnostic::at(span, text!("this is no setting"))
            .hint(text!("a setting is `name=value`, such as `stones=5`"))
    })?;
    let target = parse_part(
        &span.source.span(span.start()..span.start() + equals),
        Rule::whole_target,
    )?;
    let written = span.text()[equals + 1..].trim_start();
    // The Windows command prompt leaves single quotes on.
    let inside = written
        .strip_prefix('\'')
        .and_then(|text| text.strip_suffix('\''));
    let margin =
        usize::from(inside.is_some_and(|text| text.chars().count() > 2 && !text.contains('\'')));
    let at = span
        .source
        .span(span.end() - written.len() + margin..span.end() - margin);
    let picture = || Expr {
        kind: ExprKind::Text(at.text().to_owned()),
        span: at.clone(),
    };
    let value = match parse_expression(&at) {
        Ok(value) if value.span.end() == at.end() => value,
        _ if could_be_picture(at.text()) && !is_mistyped_range(at.text()) => picture(),
        other => other?,
    };
    setting(target, value, true)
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

pub(super) fn setting(target: Expr, value: Expr, from_outside: bool) -> Parsed<Setting> {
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
                    from_outside,
                });
            }
            ExprKind::Index(base, inner) => {
                indices.splice(0..0, inner);
                place = *base;
            }
            _ => {
                return Err(Diagnostic::at(
                    &place.span,
                    text!("only a name or one of its items can be set"),
                ));
            }
        }
    }
}
