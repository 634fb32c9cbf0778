//! Builds blocks and statements.

use super::ast::{Block, Statement, StatementKind};
use super::builder::{Builder, Parsed};
use super::expression::arithmetic;
use super::grammar::{Pair, Rule, parts};
use crate::base::{Diagnostic, text};

impl Builder<'_> {
    pub fn block(&mut self, pair: Pair) -> Parsed<Block> {
        parts(pair)
            .map(|statement| self.statement(statement))
            .collect()
    }

    fn statement(&mut self, pair: Pair) -> Parsed<Statement> {
        use StatementKind as Kind;
        let span = self.span(&pair);
        let mut rest = parts(pair.clone());
        let kind = match pair.as_rule() {
            Rule::let_statement => Kind::Let(self.binding(self.need(rest.next())?, "let")?),
            Rule::if_statement => self.conditional(pair)?,
            Rule::for_statement => {
                let names = parts(self.need(rest.next())?)
                    .map(|name| self.name(&name))
                    .collect();
                let domain = self.expression(self.need(rest.next())?)?;
                let body = self.block(self.need(rest.next())?)?;
                Kind::For(names, domain, body)
            }
            Rule::while_statement => {
                let condition = self.expression(self.need(rest.next())?)?;
                let body = self.block(self.need(rest.next())?)?;
                Kind::While(condition, body)
            }
            Rule::assignment => self.assignment(pair)?,
            Rule::break_statement => Kind::Break,
            Rule::continue_statement => Kind::Continue,
            Rule::again_statement => Kind::Again,
            Rule::return_statement if rest.peek().is_none() => {
                let hint = text!("only a function returns; in a move, put the rest under an `if`");
                return Err(Diagnostic::at(&span, text!("`return` needs a value")).hint(hint));
            }
            Rule::return_statement => Kind::Return(self.last_expression(pair)?),
            Rule::require_statement => Kind::Require(self.last_expression(pair)?),
            Rule::gain_statement => Kind::Gain(self.last_expression(pair)?),
            _ => Kind::Expr(self.expression(pair)?),
        };
        Ok(Statement { kind, span })
    }

    /// An `if` with all its `else if`s, and its `else`.
    fn conditional(&mut self, pair: Pair) -> Parsed<StatementKind> {
        let mut rest = parts(pair);
        let mut arms = Vec::new();
        while let Some(condition) = rest.next_if(|part| part.as_rule() != Rule::block) {
            let condition = self.expression(condition)?;
            let body = self.block(self.need(rest.next())?)?;
            arms.push((condition, body));
        }
        let otherwise = match rest.next() {
            Some(block) => self.block(block)?,
            None => Block::new(),
        };
        Ok(StatementKind::If(arms, otherwise))
    }

    fn assignment(&mut self, pair: Pair) -> Parsed<StatementKind> {
        let span = self.span(&pair);
        let mut rest = parts(pair);
        let mut places = Vec::new();
        while let Some(place) = rest.next_if(|part| part.as_rule() == Rule::place) {
            places.push(self.expression(place)?);
        }
        let operator = arithmetic(self.need(rest.next())?.as_str().trim_end_matches('='));
        let mut values = self.expressions(rest)?;
        if places.len() != values.len() {
            let message = text!(
                "there {left|is|are} {left} on the left of this assignment, and {right} on the right",
                left = places.len(),
                right = values.len()
            );
            let hint = text!("give each a value of its own: `a, b = b, a`");
            return Err(Diagnostic::at(&span, message).hint(hint));
        }
        let Some(operator) = operator else {
            return Ok(StatementKind::Assign(places, values));
        };
        if places.len() != 1 {
            let message = text!("only `=` can change several things at once");
            return Err(Diagnostic::at(&span, message));
        }
        Ok(StatementKind::Update(
            places.remove(0),
            operator,
            values.remove(0),
        ))
    }
}
