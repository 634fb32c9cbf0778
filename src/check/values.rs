//! The values of games in queries, and the ints and texts that stand for them.

use super::expression::node;
use super::scope::Scope;
use crate::base::{Diagnostic, Result, Span, text};
use crate::program::tree::{Arithmetic, Expr, ExprKind, Rooted};
use crate::program::{Conversion, Type};

impl Scope<'_> {
    /// Whether an operand makes an order or a difference one of values. Texts have neither.
    pub(super) fn calls_for_values(&self, operand: &Expr) -> bool {
        operand.ty == Type::Canonical || self.in_query() && operand.ty.is_text()
    }

    pub(super) fn read_as_values(&mut self, expr: Expr, depth: usize, to: &Type) -> Result<Expr> {
        let span = expr.span.clone();
        if depth == 0
            && expr.ty.is_text()
            && let ExprKind::Arithmetic(first, rest) = expr.kind
        {
            return self.sum_of_values(*first, rest, &span);
        }
        let is_constant = expr.constant().is_some();
        let kind = ExprKind::Convert(Box::new(expr), Conversion::Canonical(depth));
        let code = node(kind, to.plain(), &span);
        if !is_constant {
            return Ok(code);
        }
        // A mistyped value is told at once, and not after a search.
        let value = self.checker.evaluate(&Rooted { code, slots: 0 })?;
        Ok(node(ExprKind::Const(value), to.plain(), &span))
    }

    pub(super) fn sum_of_values(
        &mut self,
        first: Expr,
        rest: Vec<(Arithmetic, Expr)>,
        span: &Span,
    ) -> Result<Expr> {
        let first = Box::new(self.convert(first, &Type::Canonical)?);
        let term = |(operator, operand)| match operator {
            Arithmetic::Add | Arithmetic::Subtract => {
                Ok((operator, self.convert(operand, &Type::Canonical)?))
            }
            _ => {
                let message = text!("the values of games can only be added and subtracted");
                Err(Diagnostic::at(span, message).into())
            }
        };
        let rest = rest.into_iter().map(term).collect::<Result<_>>()?;
        Ok(node(
            ExprKind::Arithmetic(first, rest),
            Type::Canonical,
            span,
        ))
    }
}
