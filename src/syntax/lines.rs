//! Finds where declarations begin and end, and which line breaks end nothing.

use std::ops::Range;

use super::keywords::find_declaration;
use super::token::{Kind, Token, tokens};
use super::{NESTING_LIMIT, mistakes, too_deep};
use crate::base::{Diagnostic, Span, text};

/// One declaration or expression, ready for the grammar.
pub struct Chunk {
    pub span: Span,
    /// The span's text, of the same length, with comments and continued line breaks as spaces.
    pub text: String,
    /// A misspelt token, at which the chunk was cut short.
    pub misspelling: Option<Diagnostic>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// Up to the line break or `;` that ends a declaration.
    Declaration,
    Everything,
}

/// `within` from its first code on, or `None` if there are only comments and blank lines.
pub fn skip_blanks(within: &Span) -> Option<Span> {
    let is_blank =
        |token: &Token| matches!(token.kind, Kind::Comment | Kind::Newline) || token.text == ";";
    let first = tokens(&within.source.text, within.range()).find(|token| !is_blank(token))?;
    Some(within.source.span(first.start..within.end()))
}

/// The chunk that `within` starts with. Fails if its brackets don't match.
pub fn read_chunk(within: &Span, extent: Extent) -> Result<Chunk, Diagnostic> {
    let source = &within.source;
    let mut rest = tokens(&source.text, within.range())
        .filter(|token| token.kind != Kind::Comment)
        .peekable();
    let mut open: Vec<Token> = Vec::new();
    let mut previous: Option<Token> = None;
    let mut text = String::new();
    let mut misspelling = None;
    while let Some(token) = rest.next() {
        let at = || source.span(token.range());
        misspelling = mistakes::in_token(within, token, previous);
        if misspelling.is_some() {
            break;
        }
        match token.kind {
            Kind::Open if open.len() == NESTING_LIMIT => return Err(too_deep(&at())),
            Kind::Open => open.push(token),
            Kind::Close => match open.pop() {
                Some(opener) if closer(opener) == token.text => {}
                Some(opener) => return Err(never_closed(within, opener)),
                None => {
                    let message = text!("this `{bracket}` closes nothing", bracket = token.text);
                    return Err(Diagnostic::at(&at(), message));
                }
            },
            Kind::Newline => {
                while rest.next_if(|next| next.kind == Kind::Newline).is_some() {}
                if extent == Extent::Everything || goes_on(open.last(), previous, rest.peek()) {
                    continue;
                }
            }
            _ => {}
        }
        if extent == Extent::Declaration && open.is_empty() && matches!(token.text, "\n" | ";") {
            break;
        }
        // Each token keeps its offset, so the grammar's places are the source's.
        let gap = token.start - within.start() - text.len();
        text.extend(std::iter::repeat_n(' ', gap));
        text.push_str(token.text);
        previous = Some(token);
    }
    // A chunk that was cut short may close its brackets later.
    if misspelling.is_none()
        && let Some(opener) = open.pop()
    {
        return Err(never_closed(within, opener));
    }
    Ok(Chunk {
        span: source.span(within.start()..within.start() + text.len()),
        text,
        misspelling,
    })
}

/// Types nest without brackets, so they are counted before the grammar recurses into them.
pub fn check_type_nesting(chunk: &Span) -> Result<(), Diagnostic> {
    let mut depth = 0usize;
    // For each depth of brackets, how many `of`s the type that is being read has so far.
    let mut levels = vec![0];
    for token in tokens(&chunk.source.text, chunk.range()) {
        match token.kind {
            Kind::Open => depth += 1,
            Kind::Close => depth = depth.saturating_sub(1),
            _ => {}
        }
        levels.resize(depth + 1, 0);
        match token.text {
            "of" if levels[depth] == NESTING_LIMIT => {
                return Err(too_deep(&chunk.source.span(token.range())));
            }
            "of" => levels[depth] += 1,
            "=" | "," | ";" | "\n" => levels[depth] = 0,
            _ => {}
        }
    }
    Ok(())
}

/// Whether the line break between two tokens ends nothing.
pub fn goes_on(innermost: Option<&Token>, previous: Option<Token>, next: Option<&Token>) -> bool {
    let is_in_brackets = innermost.is_some_and(|opener| opener.text != "{");
    let wants_more = previous.is_some_and(|last| {
        last.is_binary_operator() || last.is_assignment() || matches!(last.text, "," | ":")
    });
    let is_continued =
        next.is_some_and(|next| matches!(next.text, "and" | "or" | "when" | "as" | "else" | "{"));
    is_in_brackets || wants_more || is_continued
}

fn closer(opener: Token) -> &'static str {
    match opener.text {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

fn never_closed(within: &Span, opener: Token) -> Diagnostic {
    let message = text!("this `{bracket}` is never closed", bracket = opener.text);
    let hint = text!(
        "add `{bracket}` where it should end",
        bracket = closer(opener)
    );
    Diagnostic::at(&within.source.span(opener.range()), message).hint(hint)
}

/// The part of `within` to skip after a broken declaration at its start: up to the next line
/// that looks like the start of one.
pub fn broken_part(within: &Span) -> Range<usize> {
    let mut all = tokens(&within.source.text, within.range()).peekable();
    let mut at_line_start = false;
    let mut begun = false;
    while let Some(token) = all.next() {
        let opens =
            |next: &Token| matches!(next.kind, Kind::Name | Kind::Quoted) || next.text == "{";
        if begun
            && at_line_start
            && find_declaration(token.text).is_some()
            && all.peek().is_some_and(opens)
        {
            return within.start()..token.start;
        }
        at_line_start = token.kind == Kind::Newline;
        begun |= !matches!(token.kind, Kind::Newline | Kind::Comment);
    }
    within.range()
}

/// Whether a bracket is still open at the end of a typed line.
pub fn is_unfinished(line: &str) -> bool {
    let count = |kind| {
        tokens(line, 0..line.len())
            .filter(|token| token.kind == kind)
            .count()
    };
    count(Kind::Open) > count(Kind::Close) && count(Kind::Unclosed) == 0 && !hides_closer(line)
}

/// In a setting, `#` may be part of a picture, and what follows it no comment.
fn hides_closer(line: &str) -> bool {
    tokens(line, 0..line.len())
        .any(|token| token.kind == Kind::Comment && line[..token.start].ends_with(['=', '.', '/']))
}
