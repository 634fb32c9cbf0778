//! The one style. It settles spaces, indents and blank lines, and leaves it to the author where a long line breaks.

use std::collections::HashSet;
use std::sync::Arc;

use super::lines::goes_on;
use super::parser::{Rule, parse_file, rule_starts};
use super::token::{Kind, Token, tokens};
use crate::base::{Problem, Result, Source};

const INDENT: &str = "  ";

/// A token, and how many line breaks come before it.
#[derive(Clone, Copy)]
struct Piece<'a> {
    token: Token<'a>,
    breaks: usize,
}

struct Opener<'a> {
    token: Token<'a>,
    /// Of its closer, if that begins a line.
    indent: usize,
}

/// What the grammar made of the tokens that can mean two things, by their offsets.
#[derive(Default)]
struct Roles {
    /// A `-` that negates, or a bracket that is no call or index.
    operands: HashSet<usize>,
    /// The `=` of a setting.
    settings: HashSet<usize>,
    enums: HashSet<usize>,
}

/// Fails if the text has a syntax error.
pub fn format(source: &Arc<Source>) -> Result<String> {
    let (file, errors) = parse_file(source);
    if !errors.is_empty() {
        return Err(Problem::Invalid(errors).into());
    }
    let mut roles = Roles::default();
    for declaration in &file.declarations {
        let mut in_setting = false;
        for (rule, start) in rule_starts(&declaration.span) {
            match rule {
                Rule::prefix | Rule::list | Rule::parens => _ = roles.operands.insert(start),
                Rule::enumeration => _ = roles.enums.insert(start),
                Rule::setting => in_setting = true,
                Rule::equals if std::mem::take(&mut in_setting) => _ = roles.settings.insert(start),
                _ => {}
            }
        }
    }
    Ok(write(&pieces(&source.text), &roles))
}

/// The tokens, with each block wholly on one line or else opened out, and no `;` where a line break will do.
fn pieces(text: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut open, mut breaks, mut last_break) =
        (Vec::<Piece>::new(), Vec::new(), 0, 0);
    let (mut rest, mut previous) = (tokens(text, 0..text.len()).peekable(), "");
    while let Some(token) = rest.next() {
        let ends_anyway = rest
            .peek()
            .is_none_or(|next| matches!(next.text, "\n" | ";" | "}") || next.kind == Kind::Comment);
        match token.text {
            "\n" => (breaks, last_break) = (breaks + 1, token.start),
            // After a comma the line would go on.
            ";" if previous != ","
                && (ends_anyway || open.is_empty() || breaks > 0 || previous == "{") =>
            {
                breaks = breaks.max(usize::from(!ends_anyway && open.is_empty()));
            }
            _ => {
                pieces.push(Piece {
                    token,
                    breaks: std::mem::take(&mut breaks).min(2),
                });
                previous = if token.kind == Kind::Comment {
                    previous
                } else {
                    token.text
                };
                let last = pieces.len() - 1;
                if token.text == "{" {
                    open.push(last);
                } else if let Some(opener) = open.pop_if(|_| token.text == "}")
                    && pieces[opener].token.start < last_break
                {
                    let first = &mut pieces[opener + 1];
                    first.breaks =
                        usize::from(first.breaks > 0 || first.token.kind != Kind::Comment);
                    pieces[last].breaks = 1;
                }
            }
        }
    }
    pieces
}

fn write(pieces: &[Piece], roles: &Roles) -> String {
    let (mut out, mut open) = (String::new(), Vec::<Opener>::new());
    let (mut previous, mut after_comment) = (None::<Token>, false);
    let (mut indent, mut line_start, mut next_code, mut is_enum) = (0, "", 0, false);
    for (index, &Piece { token, breaks }) in pieces.iter().enumerate() {
        // A comment is indented as the code after it.
        next_code = next_code.max(index);
        while pieces
            .get(next_code)
            .is_some_and(|piece| piece.token.kind == Kind::Comment)
        {
            next_code += 1;
        }
        let code = pieces.get(next_code).map(|piece| &piece.token);
        let level = open.last().map_or(0, |opener| opener.indent + 1);
        let joins = !after_comment
            && indent <= level
            && (token.text == "{" || token.text == "else" && line_start == "}");
        if index > 0 && breaks > 0 && !joins {
            let in_block = open.last().is_none_or(|opener| opener.token.text == "{");
            let continues =
                in_block && goes_on(None, previous, code) && (!is_enum || open.is_empty());
            indent = match code.map_or("", |code| code.text) {
                ")" | "]" | "}" if token.kind == Kind::Close => level - 1,
                "{" | "}" => level,
                "else" if previous.is_some_and(|previous| previous.text == "}") => level,
                _ => level + usize::from(continues),
            };
            line_start = token.text;
            out.extend([
                "\n".repeat(if continues || !in_block { 1 } else { breaks }),
                INDENT.repeat(indent),
            ]);
        } else if token.kind == Kind::Comment && index > 0 {
            out += "  ";
        } else if previous.is_some_and(|previous| has_space(previous, token, roles)) {
            out.push(' ');
        }
        out += token.text.trim_end();
        match token.kind {
            Kind::Open => open.push(Opener {
                token,
                indent: if token.text == "{" { level } else { indent },
            }),
            Kind::Close => is_enum &= open.pop().is_none(),
            // An enum's values stand like statements, though a comma ends their lines.
            Kind::Name => is_enum |= roles.enums.contains(&token.start),
            _ => {}
        }
        after_comment = token.kind == Kind::Comment;
        previous = if after_comment { previous } else { Some(token) };
    }
    if out.is_empty() { out } else { out + "\n" }
}

fn has_space(left: Token, right: Token, roles: &Roles) -> bool {
    match (left.text, right.text) {
        ("(" | "[" | ".." | ".", _) | (_, ")" | "]" | "," | ";" | ":" | "?" | ".." | ".") => false,
        ("-", _) if roles.operands.contains(&left.start) => false,
        _ if roles.settings.contains(&left.start) || roles.settings.contains(&right.start) => false,
        (_, "(" | "[") => roles.operands.contains(&right.start),
        _ => true,
    }
}
