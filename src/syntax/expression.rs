//! Builds expressions: precedence, literals and texts with holes.

use std::iter::Peekable;
use std::vec::IntoIter;

use super::ast::{Arithmetic, Clause, Comparison, Expr, ExprKind, Piece, Template};
use super::parser::{Builder, Pair, Parsed, Rule, parse_expression, parts};
use crate::base::{Diagnostic, Span, text};

type Stream<'a> = Peekable<IntoIter<Pair<'a>>>;

fn spanning(first: &Span, last: &Span, kind: ExprKind) -> Expr {
    Expr {
        span: first.to(last),
        kind,
    }
}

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
        let (span, rule) = (self.span(&pair), pair.as_rule());
        let mut stream = parts(pair).collect::<Vec<_>>().into_iter().peekable();
        if rule != Rule::expression {
            return self.logic(&mut stream, "or");
        }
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

    fn logic(&mut self, stream: &mut Stream, word: &str) -> Parsed<Expr> {
        let mut operands = Vec::new();
        loop {
            let last = if word == "or" {
                self.logic(stream, "and")?
            } else {
                self.negation(stream)?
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
            let kind = if word == "or" {
                ExprKind::Or(operands)
            } else {
                ExprKind::And(operands)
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
            return Err(Diagnostic::at(
                &span,
                text!("only `<`, `<=`, `>` and `>=` can be chained"),
            )
            .hint(text!(
                "write `a == b and b == c`, or put one comparison in parentheses"
            )));
        }
        Ok(Expr {
            kind: ExprKind::Compare(Box::new(first), rest),
            span,
        })
    }

    fn range(&mut self, stream: &mut Stream) -> Parsed<Expr> {
        let low = self.terms(stream, true)?;
        if take(stream, Rule::infix, "..").is_none() {
            return Ok(low);
        }
        let high = self.terms(stream, true)?;
        if let Some(second) = take(stream, Rule::infix, "..") {
            return Err(
                Diagnostic::at(&self.span(&second), text!("a range has only two ends"))
                    .hint(text!("for a step, write `[n for n in 1..9 if n % 2 == 1]`")),
            );
        }
        Ok(Expr {
            span: low.span.to(&high.span),
            kind: ExprKind::Range(Box::new(low), Box::new(high)),
        })
    }

    /// A sum if `adding`, or else a product.
    fn terms(&mut self, stream: &mut Stream, adding: bool) -> Parsed<Expr> {
        let mut operand = |stream: &mut Stream| {
            if adding {
                self.terms(stream, false)
            } else {
                self.signed(stream)
            }
        };
        let belongs = |operator: &Arithmetic| {
            matches!(operator, Arithmetic::Add | Arithmetic::Subtract) == adding
        };
        let first = operand(stream)?;
        let mut rest = Vec::new();
        while let Some(operator) = stream
            .peek()
            .and_then(|pair| arithmetic(pair.as_str()))
            .filter(belongs)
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
                return Ok(spanning(&at, &self.span(&least), ExprKind::Int(i64::MIN)));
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
        self.nested(
            postfixes.len().saturating_sub(1),
            &self.span(&first),
            |builder| {
                let mut expr = builder.primary(first)?;
                for pair in postfixes {
                    let (at, head) = (builder.span(&pair), Box::new(expr));
                    let span = head.span.to(&at);
                    let kind = match pair.as_rule() {
                        Rule::call => ExprKind::Call(head, builder.items(pair)?),
                        Rule::index => ExprKind::Index(head, builder.items(pair)?),
                        _ => {
                            ExprKind::Member(head, builder.name(&builder.need(parts(pair).next())?))
                        }
                    };
                    expr = Expr { kind, span };
                }
                Ok(expr)
            },
        )
    }

    fn primary(&mut self, pair: Pair) -> Parsed<Expr> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::number => {
                ExprKind::Int(pair.as_str().replace('_', "").parse().map_err(|_| {
                    Diagnostic::at(&span, text!("this number is too large"))
                        .hint(text!("an int is at most {most}", most = i64::MAX))
                })?)
            }
            Rule::boolean => ExprKind::Bool(pair.as_str() == "true"),
            Rule::string => ExprKind::Text(unquote(pair.as_str())),
            Rule::name => ExprKind::Name(pair.as_str().to_owned()),
            Rule::letter => match unquote(pair.as_str()).chars().collect::<Vec<_>>()[..] {
                [letter] => ExprKind::Letter(letter),
                _ => {
                    return Err(Diagnostic::at(
                        &span,
                        text!("single quotes hold exactly one letter"),
                    )
                    .hint(text!("a text goes in double quotes: \"abc\"")));
                }
            },
            Rule::list | Rule::parens => return self.bracketed(pair),
            _ => {
                return Err(Diagnostic::at(&span, text!("`not` needs parentheses here"))
                    .hint(text!("write `(not …)`")));
            }
        };
        Ok(Expr { kind, span })
    }

    fn bracketed(&mut self, pair: Pair) -> Parsed<Expr> {
        let (span, is_list) = (self.span(&pair), pair.as_rule() == Rule::list);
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
                return Err(Diagnostic::at(
                    &span,
                    text!("parentheses hold one value, or the two numbers of a cell"),
                )
                .hint(text!("a list goes in square brackets: [1, 2, 3]")));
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
        Ok(vec![spanning(
            &item.span.clone(),
            &last,
            ExprKind::Comprehension(Box::new(item), clauses),
        )])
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

/// The text between the quotes. A backslash keeps a quote or a backslash after it.
pub(super) fn unquote(quoted: &str) -> String {
    unescape(quoted.get(1..quoted.len().saturating_sub(1)).unwrap_or(""))
}

fn unescape(text: &str) -> String {
    let mut chars = text.chars().peekable();
    let next = || match chars.next()? {
        '\\' => Some(
            chars
                .next_if(|c| matches!(c, '\\' | '"' | '\''))
                .unwrap_or('\\'),
        ),
        c => Some(c),
    };
    std::iter::from_fn(next).collect()
}

/// Reads a quoted text with `{holes}`. Doubled braces stand for themselves.
pub(super) fn template(quoted: &Span) -> Parsed<Template> {
    let source = &quoted.source;
    let (mut at, end) = (quoted.start() + 1, quoted.end() - 1);
    let mut pieces = Vec::new();
    while let Some(found) = source.text[at..end].find(['{', '}']) {
        let brace = at + found;
        let rest = &source.text[brace..end];
        pieces.push(Piece::Text(unescape(&source.text[at..brace])));
        if rest.starts_with('}') || rest.starts_with("{{") {
            pieces.push(Piece::Text(rest[..1].to_owned()));
            at = brace
                + if rest.starts_with("{{") || rest.starts_with("}}") {
                    2
                } else {
                    1
                };
            continue;
        }
        let length = rest.find('}').ok_or_else(|| {
            Diagnostic::at(
                &source.span(brace..brace + 1),
                text!("this `{bracket}` is never closed", bracket = "{"),
            )
            .hint(text!(
                "close the hole with `}`, or write `{{` for the brace itself"
            ))
        })?;
        pieces.push(Piece::Hole(parse_expression(
            &source.span(brace + 1..brace + length),
        )?));
        at = brace + length + 1;
    }
    pieces.push(Piece::Text(unescape(&source.text[at..end])));
    Ok(pieces)
}
