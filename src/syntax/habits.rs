//! Explains syntax errors, and knows the habits that people bring from other languages.

use super::lines::DECLARATION_WORDS;
use super::parser::Rule;
use super::token::{Kind, RESERVED, Token, tokens};
use super::{NESTING_LIMIT, too_deep};
use crate::base::{Diagnostic, Span, Text, closest, text};

/// The ASCII spelling of what a word processor or another language puts in its place.
fn respelling(symbol: &str) -> Option<&'static str> {
    Some(match symbol {
        "≥" | "⩾" => ">=",
        "≤" | "⩽" => "<=",
        "≠" => "!=",
        "–" | "—" | "−" | "‑" | "‐" => "-",
        "×" | "·" | "∙" | "⋅" | "∗" => "*",
        "÷" => "//",
        "…" => "..",
        "«" | "»" | "“" | "”" | "„" => "\"",
        "‘" | "’" | "`" => "'",
        "²" => "** 2",
        "∈" => "in",
        "&&" | "&" | "∧" => "and",
        "||" | "|" | "∨" => "or",
        "!" | "¬" | "~" => "not",
        ":=" => "=",
        "/=" => "//=",
        _ => return None,
    })
}

/// A mistake that shows in one token, whatever is around it.
pub fn in_token(within: &Span, token: Token, previous: Option<Token>) -> Option<Diagnostic> {
    let source = &within.source;
    let here = |message, hint| Some(Diagnostic::at(&source.span(token.range()), message).hint(hint));
    let (found, after) = (token.text, &source.text[token.end()..within.end()]);
    let touching = previous.filter(|previous| previous.end() == token.start);
    let ends_here = || after.trim_start_matches([' ', '\t']).chars().next().is_none_or(|next| "\n;})#".contains(next));
    match (token.kind, found) {
        (Kind::Unclosed, _) => Some(
            Diagnostic::at(&source.span(token.start..token.start + 1), text!("this quote is never closed"))
                .hint(text!("add `{quote}` where it should end, on the same line", quote = &found[..1])),
        ),
        (Kind::Number, _) if !found.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_') => here(
            text!("`{found}` is neither a number nor a name", found = source.span(token.range()).quote()),
            text!("a name starts with a letter, and a product needs its `*`: `2 * s`"),
        ),
        (Kind::Symbol, "/") if after.starts_with('*') => {
            here(text!("this is not how a comment starts"), text!("a comment starts with `#`"))
        }
        (Kind::Symbol, "/") => here(
            text!("there is no `/`, because all numbers are whole"),
            text!("`a // b` rounds down, and `ceil_div(a, b)` rounds up"),
        ),
        (Kind::Symbol, "^") => here(text!("there is no `^`"), text!("write `a ** b` for a power, or `xor(a, b)`")),
        (Kind::Symbol, "->") => {
            here(text!("there is no `->`"), text!("a function's result needs no type, and a move's body goes in `{ }`"))
        }
        (Kind::Symbol, "+" | "-") if touching.is_some_and(|first| first.text == found) && ends_here() => Some(
            Diagnostic::at(&source.span(token.start - 1..token.end()), text!("there is no `{found}{found}`", found))
                .hint(text!("write `{line}`", line = format!("{found}= 1"))),
        ),
        (Kind::Symbol, _) => match respelling(found) {
            Some(ascii) => {
                here(text!("`{found}` is written differently here", found), text!("write `{line}`", line = ascii))
            }
            None if token.is_binary_operator() || token.is_assignment() || ",:;.?".contains(found) => None,
            None => {
                let code = format!("U+{:04X}", found.chars().next().map_or(0, u32::from));
                here(
                    text!("the character `{found}` ({code}) has no meaning here", found, code),
                    text!("a comment starts with `#`"),
                )
            }
        },
        _ => None,
    }
}

/// Types nest without brackets, so they are counted before the grammar recurses into them.
pub fn check_type_nesting(chunk: &Span) -> Result<(), Diagnostic> {
    let (mut depth, mut levels) = (0usize, vec![0]);
    for token in tokens(&chunk.source.text, chunk.range()) {
        match token.kind {
            Kind::Open => depth += 1,
            Kind::Close => depth = depth.saturating_sub(1),
            _ => {}
        }
        levels.resize(depth + 1, 0);
        match token.text {
            "of" if levels[depth] == NESTING_LIMIT => return Err(too_deep(&chunk.source.span(token.range()))),
            "of" => levels[depth] += 1,
            "=" | "," | ";" | "\n" => levels[depth] = 0,
            _ => {}
        }
    }
    Ok(())
}

/// The place where the grammar gave up.
struct Scene<'a> {
    chunk: &'a Span,
    /// The tokens of the line before the place, and those from it on.
    before: Vec<Token<'a>>,
    after: Vec<Token<'a>>,
    first: &'a str,
    expected: &'a [Rule],
}

/// Says what is wrong at `offset`, where the grammar expected one of `expected`.
pub fn explain(chunk: &Span, offset: usize, expected: &[Rule], is_declaration: bool) -> Diagnostic {
    let all = || tokens(&chunk.source.text, chunk.range()).filter(|token| token.kind != Kind::Comment);
    let mut before: Vec<Token> = all().take_while(|token| token.end() <= offset).collect();
    while before.pop_if(|token| token.kind == Kind::Newline).is_some() {}
    let line_start = before.iter().rposition(|token| token.kind == Kind::Newline).map_or(0, |at| at + 1);
    before.drain(..line_start);
    let after = all().skip_while(|token| token.end() <= offset).take(3).collect();
    let first = all().next().filter(|_| is_declaration).map_or("", |token| token.text);
    let scene = Scene { chunk, before, after, first, expected };
    let unknown_start = is_declaration && !DECLARATION_WORDS.contains(&first);
    let habit = if unknown_start { all().next().map(|token| scene.stray_line(token)) } else { scene.habit() };
    habit.unwrap_or_else(|| scene.expectation())
}

impl Scene<'_> {
    fn at(&self, token: &Token, message: Text, hint: Text) -> Diagnostic {
        Diagnostic::at(&self.chunk.source.span(token.range()), message).hint(hint)
    }

    fn stray_line(&self, first: Token) -> Diagnostic {
        let found = self.chunk.source.span(first.range()).quote();
        let second = tokens(&self.chunk.source.text, self.chunk.range()).nth(1);
        let hint = match first.text {
            "def" | "function" | "func" | "fun" => text!("a function is `fn f(x: int) = x + 1`"),
            "//" | "--" | "%" => text!("a comment starts with `#`"),
            "import" | "from" => text!("there is nothing to import: every built-in is always there"),
            "print" => text!("a question is `ask win`, and `zug ask FILE` answers it"),
            "if" | "when" => text!("an end is `end when s >= 10: last_mover wins`"),
            "player" => text!("for example: players X, O"),
            word if matches!(word, "let" | "var" | "int")
                || second.is_some_and(|next| next.text == "=" || next.text == ":") =>
            {
                text!("what moves change is a `state s: int = 1`; what stays fixed is a `param n = 5`")
            }
            word => match closest(word, DECLARATION_WORDS) {
                Some(meant) => text!("did you mean `{meant}`?", meant),
                None => text!(
                    "a line starts with one of: {words}; a comment starts with `#`",
                    words = DECLARATION_WORDS.join(", ")
                ),
            },
        };
        self.at(&first, text!("a declaration can't start with `{found}`", found), hint)
    }

    fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    fn habit(&self) -> Option<Diagnostic> {
        let in_line = |word: &str| self.before.iter().chain(self.after.first()).rfind(|token| token.text == word);
        let (last, found) = (self.before.last(), self.after.first());
        let texts = (last.map_or("", |token| token.text), found.map_or("", |token| token.text));
        let next = self.after.get(1).map_or("", |token| token.text);
        let written = |token, right: &str| {
            let token: &Token = token;
            self.at(
                token,
                text!("`{found}` is written differently here", found = token.text),
                text!("write `{line}`", line = right),
            )
        };
        if let Some(word) = ["elif", "elsif", "elseif"].into_iter().find_map(in_line) {
            return Some(written(word, "else if"));
        }
        if let Some(word) = self.before.iter().rfind(|token| token.text == "for")
            && tokens(&self.chunk.source.text, word.end()..self.chunk.end()).next().is_some_and(|next| next.text == "(")
        {
            return Some(self.at(
                word,
                text!("a `for` takes no parentheses"),
                text!("write `{line}`", line = "for i in 1..n { … }"),
            ));
        }
        if let Some(slashes) =
            in_line("//").filter(|_| texts.1 == "//" || found.is_some_and(|found| found.kind == Kind::Name))
        {
            return Some(self.at(
                slashes,
                text!("`//` divides, and starts no comment"),
                text!("a comment starts with `#`"),
            ));
        }
        let inside_index = self.expects(Rule::close_bracket);
        Some(match texts {
            (_, "=") if next == ">" || next == "<" => {
                self.at(found?, text!("the `=` comes second"), text!("write `{line}`", line = format!("{next}=")))
            }
            ("=", ">" | "<") => {
                self.at(last?, text!("the `=` comes second"), text!("write `{line}`", line = format!("{}=", texts.1)))
            }
            ("<", ">") => self.at(
                last?,
                text!("`{found}` is written differently here", found = "<>"),
                text!("write `{line}`", line = "!="),
            ),
            ("==", "=") => self.at(
                last?,
                text!("`{found}` is written differently here", found = "==="),
                text!("write `{line}`", line = "=="),
            ),
            (_, "=") if self.first == "move" && self.expects(Rule::in_word) => self.move_form(found?),
            (_, "=") if self.first == "expect" && !self.expects(Rule::infix) => return None,
            (_, "=") if self.expects(Rule::infix) => {
                self.at(found?, text!("`=` stores a value, and compares nothing"), text!("to compare, write `==`"))
            }
            (_, ":") if inside_index => self.at(
                found?,
                text!("a slice is not written with `:`"),
                text!("write `x[i..j]`, which includes both ends"),
            ),
            (_, ":") if self.first == "move" && self.expects(Rule::in_word) => self.move_form(found?),
            (_, ":") if self.expects(Rule::open_brace) => {
                self.at(found?, text!("a block goes in braces, with no `:`"), text!("write `{line}`", line = "{ … }"))
            }
            (",", _) if self.first == "move" && self.expects_name() && found?.kind == Kind::Number => self.at(
                last?,
                text!("a parameter runs over one range or list"),
                text!("a list goes in square brackets: [1, 2, 3]"),
            ),
            (_, ",") if self.first.is_empty() && self.expects(Rule::EOI) => {
                self.at(found?, text!("one value is expected here"), text!("a list goes in square brackets: [1, 2, 3]"))
            }
            ("list" | "array" | "grid", "of") => self.at(
                last?,
                text!("this type needs its size"),
                text!(
                    "write `{line}`",
                    line = format!("{}[{}] of …", texts.0, if texts.0 == "grid" { "3, 3" } else { "8" })
                ),
            ),
            ("wins" | "loses" | "win" | "lose", "")
                if self.first == "end" && self.before.iter().nth_back(1).is_some_and(|token| token.text == ":") =>
            {
                self.at(last?, text!("the player is missing"), text!("write `{line}`", line = "last_mover wins"))
            }
            (_, "?") => {
                self.at(found?, text!("there is no `? :`"), text!("write `{line}`", line = "x if condition else y"))
            }
            (_, "is") => written(found?, "=="),
            (_, "mod") => written(found?, "%"),
            (_, "div") => written(found?, "//"),
            (_, "xor") => written(found?, "xor(a, b)"),
            (_, "to") if self.expects(Rule::infix) => written(found?, ".."),
            (_, "AND" | "OR" | "And" | "Or") => written(found?, &texts.1.to_lowercase()),
            (_, "и") => written(found?, "and"),
            (_, "или") => written(found?, "or"),
            (_, "then" | "do") if self.expects(Rule::open_brace) => written(found?, "{ … }"),
            (_, "if") if self.expects(Rule::when_word) || self.expects(Rule::guard) => written(found?, "when"),
            ("var" | "int", _) if found?.kind == Kind::Name => written(last?, "let"),
            (".", _) | (_, ".")
                if [last?, found?, self.after.get(1).unwrap_or(found?)]
                    .iter()
                    .any(|token| token.kind == Kind::Number) =>
            {
                self.at(
                    found?,
                    text!("all numbers are whole"),
                    text!("`a * 3 // 2` is one and a half times `a`; a range has two dots: `1..4`"),
                )
            }
            (_, "{") if self.expects_value() && (self.first != "move" || texts.0 == "in") => self.at(
                found?,
                text!("a value can't start with `{`"),
                text!("a list goes in square brackets: [1, 2, 3]"),
            ),
            (_, word) if RESERVED.contains(&word) && self.expects_name() => {
                self.at(found?, text!("`{word}` is reserved, and can't be a name", word), text!("choose another name"))
            }
            (_, word)
                if self.expects(Rule::close_brace) && DECLARATION_WORDS.contains(&texts.0) && !word.is_empty() =>
            {
                self.at(
                    last?,
                    text!("`{word}` can't stand inside a block", word = texts.0),
                    text!("close the block with `}` first; a local is made with `let`"),
                )
            }
            _ => return None,
        })
    }

    fn move_form(&self, at: &Token) -> Diagnostic {
        self.at(
            at,
            text!("a move's parameter needs the values that it runs over"),
            text!("write `{line}`", line = "n in 1..4"),
        )
    }

    fn expects_value(&self) -> bool {
        [Rule::expression, Rule::operation, Rule::prefix, Rule::number].into_iter().any(|rule| self.expects(rule))
    }

    fn expects_name(&self) -> bool {
        !self.expects_value()
            && [Rule::name, Rule::binding, Rule::move_param, Rule::loop_names]
                .into_iter()
                .any(|rule| self.expects(rule))
    }

    /// The likeliest of the things that could have come next.
    fn wanted(&self) -> Text {
        let symbol = |symbol: &str| Text::Verbatim(format!("`{symbol}`"));
        let any = |rules: &[Rule]| rules.iter().any(|&rule| self.expects(rule));
        match () {
            _ if any(&[Rule::wins]) => text!("`wins`, `loses` or `scores`"),
            _ if any(&[Rule::type_form, Rule::named_type]) => text!("a type, such as `int`"),
            _ if any(&[Rule::close_brace]) => text!("a new line or `}`"),
            _ if self.expects_value() => text!("a value"),
            _ if self.expects_name() => text!("a name"),
            _ if any(&[Rule::else_word]) => symbol("else"),
            _ if any(&[Rule::in_word]) => symbol("in"),
            _ if any(&[Rule::of_word]) && !any(&[Rule::equals]) => symbol("of"),
            _ if any(&[Rule::close_paren]) => text!("`,` or `)`"),
            _ if any(&[Rule::close_bracket]) => text!("`,` or `]`"),
            _ if any(&[Rule::open_brace]) => symbol("{"),
            _ if any(&[Rule::EOI]) => text!("the end of the line"),
            _ if any(&[Rule::colon]) => symbol(":"),
            _ if any(&[Rule::when_word, Rule::guard]) => symbol("when"),
            _ if any(&[Rule::string]) => text!("a text in double quotes"),
            _ if any(&[Rule::equals]) => symbol("="),
            _ if any(&[Rule::open_paren]) => symbol("("),
            _ if any(&[Rule::open_bracket, Rule::sizes]) => symbol("["),
            _ => text!("something else"),
        }
    }

    fn expectation(&self) -> Diagnostic {
        let (source, wanted) = (&self.chunk.source, self.wanted());
        let on_same_line = |found: &&Token| {
            let gap = self.before.last().map_or("", |last| source.text.get(last.end()..found.start).unwrap_or(""));
            found.kind != Kind::Newline && !gap.contains('\n')
        };
        let error = match (self.after.first().filter(on_same_line), self.before.last()) {
            (Some(found), _) => {
                let span = source.span(found.range());
                Diagnostic::at(&span, text!("expected {wanted}, but found `{found}`", wanted, found = span.quote()))
            }
            (None, Some(last)) => {
                Diagnostic::at(&source.span(last.range()), text!("expected {wanted} after this", wanted))
            }
            (None, None) => Diagnostic::at(self.chunk, text!("expected {wanted} after this", wanted)),
        };
        match example(self.first) {
            Some(line) => error.hint(text!("it goes like this: {line}", line)),
            None => error,
        }
    }
}

fn example(word: &str) -> Option<&'static str> {
    Some(match word {
        "game" => "game \"Title\"",
        "players" => "players X, O",
        "param" => "param n = 5",
        "const" => "const k = n * 2",
        "enum" => "enum Piece { king, rook }",
        "state" => "state heaps: list[8] of int = [3, 4, 5]",
        "fn" => "fn double(x: int) = 2 * x",
        "move" => "move take(n in 1..3) when s >= n { s -= n }",
        "end" => "end when s >= 10: last_mover wins",
        "show" => "show \"({a}, {b})\"",
        "symmetry" => "symmetry mirror(board)",
        "independent" => "independent heaps",
        "strategy" => "strategy fives: s % 5 == 0",
        "ask" => "ask \"Label\": [s for s in 1..20 if loss]",
        "expect" => "expect s=5: loss",
        _ => return None,
    })
}
