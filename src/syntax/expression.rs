//! Builds expressions: precedence, literals and texts with holes.
//!
//! The grammar gives operands and operators as one flat stream. Each level of precedence takes its
//! own operators from it, and leaves its operands to the next: `or`, `and`, `not`, comparisons,
//! `..`, sums, products, `-` and `**`, and then calls, indices and members.

use std::iter::Peekable;
use std::vec::IntoIter;

use super::ast::{Arithmetic, Clause, Comparison, Expr, ExprKind, Piece, Template};
use super::builder::{Builder, Parsed};
use super::grammar::{Pair, Rule, parts};
use super::parser::parse_expression;
use crate::base::{Diagnostic, Span, text};

type Stream<'a> = Peekable<IntoIter<Pair<'a>>>;

#[derive(Clone, Copy)]
enum Connective {
    Or,
    And,
}

#[derive(Clone, Copy, PartialEq)]
enum Chain {
    Sum,
    Product,
}

impl Chain {
    fn of(operator: Arithmetic) -> Self {
        match operator {
            Arithmetic::Add | Arithmetic::Subtract => Chain::Sum,
            _ => Chain::Product,
        }
    }
}

/// The next pair, if it is this one.
fn take<'a>(stream: &mut Stream<'a>, rule: Rule, text: &str) -> Option<Pair<'a>> {
    stream.next_if(|pair| pair.as_rule() == rule && pair.as_str() == text)
}

pub(super) fn arithmetic(symbol: &str) -> Option<Arithmetic> {
    Some(match symbol {
        "+" => Arithmetic::Add,
        "-" => Arithmetic::Subtract,
        "*" => Arithmetic::Multiply,
        "//" => Arithmetic::Divide,
        "%" => Arithmetic::Remainder,
        _ => return None,
    })
}

fn comparison(symbol: &str) -> Option<Comparison> {
    Some(match symbol {
        "==" => Comparison::Equal,
        "!=" => Comparison::NotEqual,
        "<" => Comparison::Less,
        "<=" => Comparison::LessOrEqual,
        ">" => Comparison::Greater,
        ">=" => Comparison::GreaterOrEqual,
        "in" => Comparison::In,
        _ if symbol.starts_with("not") => Comparison::NotIn,
        _ => return None,
    })
}

impl Builder<'_> {
    /// Reads an `expression`, an `operation` or a `place`.
    pub fn expression(&mut self, pair: Pair) -> Parsed<Expr> {
        let span = self.span(&pair);
        let rule = pair.as_rule();
        let mut stream = parts(pair).collect::<Vec<_>>().into_iter().peekable();
        if rule != Rule::expression {
            return self.logic(&mut stream, Connective::Or);
        }
        // `a if p else b if q else c` comes as `a, p, b, q, c`.
        let mut arms = Vec::new();
        loop {
            let value = self.expression(self.need(stream.next())?)?;
            match stream.next() {
                Some(condition) => arms.push((self.expression(condition)?, value)),
                None if arms.is_empty() => return Ok(value),
                None => {
                    return Ok(Expr {
                        kind: ExprKind::If(arms, Box::new(value)),
                        span,
                    });
                }
            }
        }
    }

    fn logic(&mut self, stream: &mut Stream, connective: Connective) -> Parsed<Expr> {
        let word = match connective {
            Connective::Or => "or",
            Connective::And => "and",
        };
        let mut operands = Vec::new();
        loop {
            let last = match connective {
                Connective::Or => self.logic(stream, Connective::And)?,
                Connective::And => self.negation(stream)?,
            };
            if take(stream, Rule::infix, word).is_some() {
                operands.push(last);
                continue;
            }
            let Some(first) = operands.first() else {
                return Ok(last);
            };
            let span = first.span.to(&last.span);
            operands.push(last);
            let kind = match connective {
                Connective::Or => ExprKind::Or(operands),
                Connective::And => ExprKind::And(operands),
            };
            return Ok(Expr { kind, span });
        }
    }

    fn negation(&mut self, stream: &mut Stream) -> Parsed<Expr> {
        let Some(not) = take(stream, Rule::prefix, "not") else {
            return self.comparisons(stream);
        };
        let at = self.span(&not);
        let inner = self.nested(1, &at, |builder| builder.negation(stream))?;
        Ok(Expr {
            span: at.to(&inner.span),
            kind: ExprKind::Not(Box::new(inner)),
        })
    }

    fn comparisons(&mut self, stream: &mut Stream) -> Parsed<Expr> {
        let first = self.range(stream)?;
        let mut rest = Vec::new();
        while let Some(operator) = stream.peek().and_then(|pair| comparison(pair.as_str())) {
            stream.next();
            rest.push((operator, self.range(stream)?));
        }
        let Some((_, last)) = rest.last() else {
            return Ok(first);
        };
        let span = first.span.to(&last.span);
        let orders = |(operator, _): &(Comparison, Expr)| {
            !matches!(
                operator,
                Comparison::Equal | Comparison::NotEqual | Comparison::In | Comparison::NotIn
            )
        };
        if rest.len() > 1 && !rest.iter().all(orders) {
            let message = text!("only `<`, `<=`, `>` and `>=` can be chained");
            let hint = match (first.as_name(), &rest[0]) {
                (Some(word @ ("loss" | "win")), (Comparison::Equal, second)) => {
                    let formula = second.span.to(&last.span).quote();
                    text!("write `{line}`", line = format!("{word} == ({formula})"))
                }
                _ => text!("write `a == b and b == c`, or put one comparison in parentheses"),
            };
            return Err(Diagnostic::at(&span, message).hint(hint));
        }
        Ok(Expr {
            kind: ExprKind::Compare(Box::new(first), rest),
            span,
        })
    }

    fn range(&mut self, stream: &mut Stream) -> Parsed<Expr> {
        let low = self.chain(stream, Chain::Sum)?;
        if let Some(dots) = take(stream, Rule::open_end, "..") {
            if let Some(more) = stream.next_if(|next| {
                next.as_str() == ".."
                    || arithmetic(next.as_str()).is_some()
                    || next.as_str() == "**"
            }) {
                return Err(Diagnostic::at(
                    &self.span(&more),
                    text!("a value is missing here"),
                ));
            }
            return Ok(Expr {
                span: low.span.to(&self.span(&dots)),
                kind: ExprKind::OpenRange(Box::new(low)),
            });
        }
        if take(stream, Rule::infix, "..").is_none() {
            return Ok(low);
        }
        let high = self.chain(stream, Chain::Sum)?;
        if let Some(second) = stream.next_if(|pair| pair.as_str() == "..") {
            let message = text!("a range has only two ends");
            let hint = text!("for a step, write `[n for n in 1..9 if n % 2 == 1]`");
            return Err(Diagnostic::at(&self.span(&second), message).hint(hint));
        }
        Ok(Expr {
            span: low.span.to(&high.span),
            kind: ExprKind::Range(Box::new(low), Box::new(high)),
        })
    }

    fn chain(&mut self, stream: &mut Stream, chain: Chain) -> Parsed<Expr> {
        let mut operand = |stream: &mut Stream| match chain {
            Chain::Sum => self.chain(stream, Chain::Product),
            Chain::Product => self.signed(stream),
        };
        let first = operand(stream)?;
        let mut rest = Vec::new();
        while let Some(operator) = stream.peek().and_then(|pair| arithmetic(pair.as_str()))
            && Chain::of(operator) == chain
        {
            stream.next();
            rest.push((operator, operand(stream)?));
        }
        let Some((_, last)) = rest.last() else {
            return Ok(first);
        };
        Ok(Expr {
            span: first.span.to(&last.span),
            kind: ExprKind::Arithmetic(Box::new(first), rest),
        })
    }

    fn signed(&mut self, stream: &mut Stream) -> Parsed<Expr> {
        if let Some(minus) = take(stream, Rule::prefix, "-") {
            let at = self.span(&minus);
            // The least int is written with a number that is itself too large.
            if let Some(least) = take(stream, Rule::number, "9223372036854775808") {
                return Ok(Expr {
                    kind: ExprKind::Int(i64::MIN),
                    span: at.to(&self.span(&least)),
                });
            }
            let inner = self.nested(1, &at, |builder| builder.signed(stream))?;
            return Ok(Expr {
                span: at.to(&inner.span),
                kind: ExprKind::Negate(Box::new(inner)),
            });
        }
        let base = self.postfixed(stream)?;
        if take(stream, Rule::infix, "**").is_none() {
            return Ok(base);
        }
        let exponent = self.nested(1, &base.span, |builder| builder.signed(stream))?;
        let span = base.span.to(&exponent.span);
        Ok(Expr {
            kind: ExprKind::Arithmetic(Box::new(base), vec![(Arithmetic::Power, exponent)]),
            span,
        })
    }

    fn postfixed(&mut self, stream: &mut Stream) -> Parsed<Expr> {
        let first = self.need(stream.next())?;
        let is_postfix =
            |pair: &Pair| matches!(pair.as_rule(), Rule::call | Rule::index | Rule::member);
        let postfixes: Vec<Pair> = std::iter::from_fn(|| stream.next_if(is_postfix)).collect();
        // Each postfix after the first makes the tree deeper than its brackets show.
        let levels = postfixes.len().saturating_sub(1);
        self.nested(levels, &self.span(&first), |builder| {
            let mut expr = builder.primary(first)?;
            for postfix in postfixes {
                expr = builder.postfix(expr, postfix)?;
            }
            Ok(expr)
        })
    }

    fn postfix(&mut self, head: Expr, pair: Pair) -> Parsed<Expr> {
        let span = head.span.to(&self.span(&pair));
        let head = Box::new(head);
        let kind = match pair.as_rule() {
            Rule::call => ExprKind::Call(head, self.items(pair)?),
            Rule::index => ExprKind::Index(head, self.items(pair)?),
            _ => ExprKind::Member(head, self.name(&self.need(parts(pair).next())?)),
        };
        Ok(Expr { kind, span })
    }

    fn primary(&mut self, pair: Pair) -> Parsed<Expr> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::number => ExprKind::Int(number(pair.as_str(), &span)?),
            Rule::boolean => ExprKind::Bool(pair.as_str() == "true"),
            Rule::string => ExprKind::Text(unquote(pair.as_str())),
            Rule::name => ExprKind::Name(pair.as_str().to_owned()),
            Rule::letter => ExprKind::Letter(letter(pair.as_str(), &span)?),
            Rule::list | Rule::parens => return self.bracketed(pair),
            _ => {
                return Err(Diagnostic::at(&span, text!("`not` needs parentheses here"))
                    .hint(text!("write `(not …)`")));
            }
        };
        Ok(Expr { kind, span })
    }

    fn bracketed(&mut self, pair: Pair) -> Parsed<Expr> {
        let span = self.span(&pair);
        let is_list = pair.as_rule() == Rule::list;
        let has_clauses = parts(pair.clone())
            .nth(1)
            .is_some_and(|part| part.as_rule() == Rule::for_clause);
        let items = self.items(pair)?;
        if is_list && !has_clauses {
            return Ok(Expr {
                kind: ExprKind::List(items),
                span,
            });
        }
        let mut items = items.into_iter();
        let kind = match (self.need(items.next())?, items.next(), items.next()) {
            (only, None, _) => only.kind,
            (col, Some(row), None) => ExprKind::Pair(Box::new(col), Box::new(row)),
            _ => {
                let message = text!("parentheses hold one value, or the two numbers of a cell");
                let hint = text!("a list goes in square brackets: [1, 2, 3]");
                return Err(Diagnostic::at(&span, message).hint(hint));
            }
        };
        Ok(Expr { kind, span })
    }

    /// What stands between brackets: values, or one comprehension.
    pub fn items(&mut self, pair: Pair) -> Parsed<Vec<Expr>> {
        let mut stream = parts(pair);
        let mut items = Vec::new();
        while let Some(item) = stream.next_if(|part| part.as_rule() == Rule::expression) {
            items.push(self.expression(item)?);
        }
        let clauses: Vec<Pair> = stream.collect();
        let Some(last) = clauses.last().map(|last| self.span(last)) else {
            return Ok(items);
        };
        let item = self.need(items.pop())?;
        let clauses = self.nested(clauses.len() - 1, &last, |builder| {
            clauses
                .into_iter()
                .map(|clause| builder.clause(clause))
                .collect::<Parsed<Vec<_>>>()
        })?;
        Ok(vec![Expr {
            span: item.span.to(&last),
            kind: ExprKind::Comprehension(Box::new(item), clauses),
        }])
    }

    fn clause(&mut self, pair: Pair) -> Parsed<Clause> {
        let mut stream = parts(pair);
        let names = stream.next_if(|part| part.as_rule() == Rule::loop_names);
        let expr = self.expression(self.need(stream.next())?)?;
        Ok(match names {
            Some(names) => Clause::For(parts(names).map(|name| self.name(&name)).collect(), expr),
            None => Clause::If(expr),
        })
    }
}

fn number(digits: &str, span: &Span) -> Parsed<i64> {
    digits.replace('_', "").parse().map_err(|_| {
        let hint = text!("an int is at most {most}", most = i64::MAX);
        Diagnostic::at(span, text!("this number is too large")).hint(hint)
    })
}

fn letter(quoted: &str, span: &Span) -> Parsed<char> {
    unquote(quoted).parse().map_err(|_| {
        let hint = text!("a text goes in double quotes: \"abc\"");
        Diagnostic::at(span, text!("single quotes hold exactly one letter")).hint(hint)
    })
}

/// The text between the quotes. A backslash keeps a quote or a backslash after it.
pub(super) fn unquote(quoted: &str) -> String {
    unescape(quoted.get(1..quoted.len().saturating_sub(1)).unwrap_or(""))
}

fn unescape(text: &str) -> String {
    let mut chars = text.chars().peekable();
    let mut plain = String::new();
    while let Some(c) = chars.next() {
        if c == '\\'
            && let Some(kept) = chars.next_if(|next| matches!(next, '\\' | '"' | '\''))
        {
            plain.push(kept);
        } else {
            plain.push(c);
        }
    }
    plain
}

/// Reads a quoted text with `{holes}`. Doubled braces stand for themselves.
pub(super) fn template(quoted: &Span) -> Parsed<Template> {
    let source = &quoted.source;
    let mut at = quoted.start() + 1;
    let end = quoted.end() - 1;
    let mut pieces = Vec::new();
    while let Some(found) = source.text[at..end].find(['{', '}']) {
        let brace = at + found;
        let rest = &source.text[brace..end];
        pieces.push(Piece::Text(unescape(&source.text[at..brace])));
        let is_doubled = rest.starts_with("{{") || rest.starts_with("}}");
        if is_doubled || rest.starts_with('}') {
            pieces.push(Piece::Text(rest[..1].to_owned()));
            at = brace + if is_doubled { 2 } else { 1 };
            continue;
        }
        let Some(length) = rest.find('}') else {
            let message = text!("this `{bracket}` is never closed", bracket = "{");
            let hint = text!("close the hole with `}`, or write `{{` for the brace itself");
            return Err(Diagnostic::at(&source.span(brace..brace + 1), message).hint(hint));
        };
        let hole = source.span(brace + 1..brace + length);
        pieces.push(Piece::Hole(parse_expression(&hole)?));
        at = brace + length + 1;
    }
    pieces.push(Piece::Text(unescape(&source.text[at..end])));
    Ok(pieces)
}
