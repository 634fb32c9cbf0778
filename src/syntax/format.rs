//! The one style. It settles spaces, indents and blank lines, and leaves it to the author where a
//! long line breaks.

use std::collections::HashSet;
use std::sync::Arc;

use super::ast::File;
use super::grammar::Rule;
use super::lines::goes_on;
use super::parser::{parse_file, rule_starts};
use super::token::{Kind, Token, tokens};
use crate::base::{Problem, Result, Source};

const INDENT: &str = "  ";
/// One blank line at most.
const MOST_BREAKS: usize = 2;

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
    let roles = Roles::of(&file);
    Ok(write(&pieces(&source.text), &roles))
}

impl Roles {
    fn of(file: &File) -> Self {
        let mut roles = Self::default();
        for declaration in &file.declarations {
            let mut in_setting = false;
            for (rule, start) in rule_starts(&declaration.span) {
                match rule {
                    Rule::prefix | Rule::list | Rule::parens | Rule::piece_type => {
                        roles.operands.insert(start);
                    }
                    Rule::enumeration => {
                        roles.enums.insert(start);
                    }
                    Rule::setting => in_setting = true,
                    Rule::equals if in_setting => {
                        roles.settings.insert(start);
                        in_setting = false;
                    }
                    _ => {}
                }
            }
        }
        roles
    }
}

/// The tokens, with each block wholly on one line or else opened out, and no `;` where a line break
/// will do.
fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut pieces: Vec<Piece> = Vec::new();
    // The index of each `{` that is open.
    let mut open = Vec::new();
    let mut breaks = 0;
    let mut last_break = 0;
    let mut previous_code = "";
    let mut rest = tokens(text, 0..text.len()).peekable();
    while let Some(token) = rest.next() {
        if token.kind == Kind::Newline {
            breaks += 1;
            last_break = token.start;
            continue;
        }
        // A `;` after a comma stays, since without it the line would go on.
        if token.text == ";" && previous_code != "," {
            let ends_anyway = rest.peek().is_none_or(|next| {
                matches!(next.text, "\n" | ";" | "}") || next.kind == Kind::Comment
            });
            if ends_anyway || breaks > 0 || previous_code == "{" {
                continue;
            }
            // Each declaration gets a line of its own.
            if open.is_empty() {
                breaks = 1;
                continue;
            }
        }
        let index = pieces.len();
        pieces.push(Piece {
            token,
            breaks: breaks.min(MOST_BREAKS),
        });
        breaks = 0;
        if token.kind != Kind::Comment {
            previous_code = token.text;
        }
        if token.text == "{" {
            open.push(index);
        } else if token.text == "}"
            && let Some(opener) = open.pop()
            && pieces[opener].token.start < last_break
        {
            // The block has several lines. Only a comment may stay on the line of its `{`.
            let first = &mut pieces[opener + 1];
            let stays = first.breaks == 0 && first.token.kind == Kind::Comment;
            first.breaks = if stays { 0 } else { 1 };
            pieces[index].breaks = 1;
        }
    }
    pieces
}

fn write(pieces: &[Piece], roles: &Roles) -> String {
    let mut writer = Writer::default();
    // The first piece from this one on that is no comment. It only moves forward.
    let mut next_code = 0;
    for (index, &piece) in pieces.iter().enumerate() {
        next_code = next_code.max(index);
        while pieces
            .get(next_code)
            .is_some_and(|piece| piece.token.kind == Kind::Comment)
        {
            next_code += 1;
        }
        if index > 0 {
            let code = pieces.get(next_code).map(|piece| &piece.token);
            writer.separate(piece, code, roles);
        }
        writer.push(piece.token, roles);
    }
    if !writer.out.is_empty() {
        writer.out.push('\n');
    }
    writer.out
}

#[derive(Default)]
struct Writer<'a> {
    out: String,
    open: Vec<Opener<'a>>,
    /// The last token that was no comment.
    previous: Option<Token<'a>>,
    is_after_comment: bool,
    /// Of the line that is being written.
    indent: usize,
    line_start: &'a str,
    /// An enum's values stand like statements, though a comma ends their lines.
    is_in_enum: bool,
}

impl<'a> Writer<'a> {
    /// The indent of a line that starts something inside the open brackets.
    fn level(&self) -> usize {
        self.open.last().map_or(0, |opener| opener.indent + 1)
    }

    /// Writes what comes between the last piece and this one. `code` is the first token from this
    /// piece on that is no comment.
    fn separate(&mut self, piece: Piece<'a>, code: Option<&Token>, roles: &Roles) {
        let token = piece.token;
        if piece.breaks > 0 && !self.joins_line_above(token) {
            self.break_line(piece, code);
        } else if token.kind == Kind::Comment {
            self.out += "  ";
        } else if self
            .previous
            .is_some_and(|previous| has_space(previous, token, roles))
        {
            self.out.push(' ');
        }
    }

    /// A `{` goes on the line of its heading, and an `else` on that of its `}`, unless that line is
    /// a continued one or ends in a comment.
    fn joins_line_above(&self, token: Token) -> bool {
        let belongs_there = token.text == "{" || (token.text == "else" && self.line_start == "}");
        belongs_there && !self.is_after_comment && self.indent <= self.level()
    }

    /// A comment is indented as the code after it.
    fn break_line(&mut self, Piece { token, breaks }: Piece<'a>, code: Option<&Token>) {
        let level = self.level();
        let in_block = self
            .open
            .last()
            .is_none_or(|opener| opener.token.text == "{");
        let among_enum_values = self.is_in_enum && !self.open.is_empty();
        let continues = in_block && !among_enum_values && goes_on(None, self.previous, code);
        self.indent = match code.map_or("", |code| code.text) {
            ")" | "]" | "}" if token.kind == Kind::Close => level - 1,
            "{" | "}" => level,
            "else" if self.previous.is_some_and(|previous| previous.text == "}") => level,
            _ if continues => level + 1,
            _ => level,
        };
        self.line_start = token.text;
        // A blank line stays only between statements or declarations.
        let breaks = if in_block && !continues { breaks } else { 1 };
        self.out += &"\n".repeat(breaks);
        self.out += &INDENT.repeat(self.indent);
    }

    fn push(&mut self, token: Token<'a>, roles: &Roles) {
        self.out += token.text.trim_end();
        match token.kind {
            Kind::Open => {
                let indent = if token.text == "{" {
                    self.level()
                } else {
                    self.indent
                };
                self.open.push(Opener { token, indent });
            }
            Kind::Close => {
                let opener = self.open.pop();
                debug_assert!(opener.is_some(), "the file has no syntax error");
                self.is_in_enum = false;
            }
            Kind::Name if roles.enums.contains(&token.start) => self.is_in_enum = true,
            _ => {}
        }
        self.is_after_comment = token.kind == Kind::Comment;
        if !self.is_after_comment {
            self.previous = Some(token);
        }
    }
}

fn has_space(left: Token, right: Token, roles: &Roles) -> bool {
    match (left.text, right.text) {
        ("..", "when" | "if" | "else" | "for" | "and" | "or" | "as" | "{") => true,
        ("(" | "[" | ".." | ".", _) | (_, ")" | "]" | "," | ";" | ":" | "?" | ".." | ".") => false,
        ("-", _) if roles.operands.contains(&left.start) => false,
        _ if roles.settings.contains(&left.start) || roles.settings.contains(&right.start) => false,
        (_, "(" | "[") => roles.operands.contains(&right.start),
        _ => true,
    }
}
