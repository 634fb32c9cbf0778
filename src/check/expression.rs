//! The types of expressions, and stores from one type to another.

use super::hints::{bare_alternative, blame_brackets, cannot_store, mismatch};
use super::scope::{Context, Scope};
use crate::base::{Diagnostic, Result, Span, text};
use crate::program::tree::{Expr, ExprKind, Rooted};
use crate::program::{Conversion, Kind, LIST_LIMIT, Meter, Type, Value};
use crate::syntax::ast::{self, ExprKind as Ast};
use crate::syntax::{NESTING_LIMIT, too_deep};

pub fn node(kind: ExprKind, ty: Type, span: &Span) -> Expr {
    Expr {
        kind,
        ty,
        span: span.clone(),
    }
}

/// The type in which values of both types can be compared or listed together.
pub fn meet(a: &Type, b: &Type) -> Option<Type> {
    let stands_for_grid =
        |ty: &Type| ty.is_text() || matches!(ty, Type::Symbol(Kind::Any | Kind::Fill, _));
    a.join(b).or_else(|| match (a, b) {
        (grid @ Type::Grid(..), other) | (other, grid @ Type::Grid(..)) => {
            stands_for_grid(other).then(|| grid.clone())
        }
        _ => meet(a.item()?, b.item()?).map(Type::list_of),
    })
}

impl Scope<'_> {
    pub fn expr(&mut self, ast: &ast::Expr) -> Result<Expr> {
        self.wanting(ast, None)
    }

    /// `want` only helps to read names; the result may be of any type.
    pub fn wanting(&mut self, ast: &ast::Expr, want: Option<&Type>) -> Result<Expr> {
        let expr = self.deeper(1, &ast.span, |scope| scope.infer(ast, want))?;
        self.uses.player |= expr.ty.involves_player();
        Ok(self.folded(expr))
    }

    fn infer(&mut self, ast: &ast::Expr, want: Option<&Type>) -> Result<Expr> {
        let span = &ast.span;
        let (kind, ty) = match &ast.kind {
            Ast::Int(n) => (ExprKind::Const(Value::Int(*n)), Type::INT),
            Ast::Bool(truth) => (ExprKind::Const((*truth).into()), Type::Bool),
            Ast::Letter(letter) => (
                ExprKind::Const(Value::Int(u32::from(*letter).into())),
                Type::Letter,
            ),
            Ast::Text(text) => (
                ExprKind::Const(text.as_str().into()),
                Type::list_of(Type::Letter),
            ),
            Ast::Name(name) => return self.named(name, span, None, span, want),
            Ast::Pair(col, row) => (ExprKind::Pair(self.int(col)?, self.int(row)?), Type::CELL),
            Ast::Range(low, high) => (
                ExprKind::Range(self.int(low)?, self.int(high)?),
                Type::list_of(Type::INT),
            ),
            Ast::List(items) => {
                let items = items
                    .iter()
                    .map(|item| self.wanting(item, want.and_then(Type::item)))
                    .collect::<Result<_>>()?;
                let (items, item) = self.of_one_type(items)?;
                (ExprKind::List(items), list_type(item, span)?)
            }
            Ast::Comprehension(item, clauses) => {
                let domains = clauses.iter().filter_map(|clause| {
                    if let ast::Clause::For(_, domain) = clause {
                        Some(domain)
                    } else {
                        None
                    }
                });
                self.enclosed(|scope| scope.comprehension(item, clauses, want))
                    .map_err(|error| blame_brackets(domains, error))?
            }
            Ast::Negate(inner) => return self.negation(inner, span),
            Ast::Not(inner) => (ExprKind::Not(Box::new(self.condition(inner)?)), Type::Bool),
            Ast::Arithmetic(first, rest) => return self.arithmetic(first, rest, span, want),
            Ast::Compare(first, rest) => return self.comparison(first, rest, span),
            Ast::And(operands) => (ExprKind::And(self.conditions(operands)?), Type::Bool),
            Ast::Or(operands) => (ExprKind::Or(self.conditions(operands)?), Type::Bool),
            Ast::If(arms, otherwise) => {
                return self.conditional(arms, otherwise, span, &mut |scope, value| {
                    scope.wanting(value, want)
                });
            }
            Ast::Call(head, args) => match &head.kind {
                Ast::Name(name) => return self.named(name, &head.span, Some(args), span, want),
                Ast::Member(base, name) => return self.member(base, name, Some(args), span),
                _ => {
                    return Err(Diagnostic::at(span, text!("only a name can be called"))
                        .hint(text!("a product needs its `*`"))
                        .into());
                }
            },
            Ast::Index(base, indices) => {
                let base = self.expr(base)?;
                return self.indexed(base, indices, span);
            }
            Ast::Member(base, name) => return self.member(base, name, None, span),
        };
        Ok(node(kind, ty, span))
    }

    /// Works out small constants once, so that the rules needn't. An error is left for when the
    /// code runs, since it may never.
    pub fn folded(&self, expr: Expr) -> Expr {
        let is_small = matches!(expr.kind, ExprKind::List(_) | ExprKind::Pair(..))
            || matches!(expr.kind, ExprKind::Arithmetic(..) | ExprKind::Convert(..))
                && expr.ty.item().is_none();
        let (mut weight, mut is_constant) = (0, is_small);
        expr.children(&mut |child| match child.constant() {
            Some(value) if is_constant && weight <= LIST_LIMIT as u64 => weight += value.weight(),
            _ => is_constant = false,
        });
        if !is_constant || weight > LIST_LIMIT as u64 {
            return expr;
        }
        let expr = Rooted {
            code: expr,
            slots: 0,
        };
        match self.checker.evaluate(&expr) {
            Ok(value) => Expr {
                kind: ExprKind::Const(value),
                ..expr.code
            },
            Err(_) => expr.code,
        }
    }

    pub fn int(&mut self, ast: &ast::Expr) -> Result<Box<Expr>> {
        self.stored(ast, &Type::INT).map(Box::new)
    }

    pub fn condition(&mut self, ast: &ast::Expr) -> Result<Expr> {
        self.stored(ast, &Type::Bool)
    }

    fn conditions(&mut self, operands: &[ast::Expr]) -> Result<Vec<Expr>> {
        let checked: Result<_> = operands
            .iter()
            .map(|operand| self.condition(operand))
            .collect();
        checked.map_err(|error| bare_alternative(operands).unwrap_or(error))
    }

    /// An expression whose value goes into storage of the given type.
    pub fn stored(&mut self, ast: &ast::Expr, to: &Type) -> Result<Expr> {
        match &ast.kind {
            Ast::If(arms, otherwise) => self.deeper(1, &ast.span, |scope| {
                scope.conditional(arms, otherwise, &ast.span, &mut |scope, value| {
                    scope.stored(value, to)
                })
            }),
            _ => {
                let expr = self.wanting(ast, Some(to))?;
                self.convert(expr, to)
            }
        }
    }

    pub fn convert(&mut self, expr: Expr, to: &Type) -> Result<Expr> {
        self.uses.player |= to.involves_player();
        let how = match Conversion::between(&expr.ty, to) {
            Some(Conversion::Keep) => return Ok(expr),
            Some(how) => how,
            None => return Err(cannot_store(&expr, to)),
        };
        let is_picture = how == Conversion::Picture
            && expr.span.text().starts_with('"')
            && expr.constant().is_some();
        let span = expr.span.clone();
        let converted = node(ExprKind::Convert(Box::new(expr), how), to.clone(), &span);
        if is_picture && self.context == Context::Query {
            self.checker.evaluate(&Rooted {
                code: converted.clone(),
                slots: 0,
            })?;
        }
        Ok(self.folded(converted))
    }

    /// An expression as a value of `ty`, which [`meet`] gave for its type and another.
    pub fn coerce(&mut self, expr: Expr, ty: &Type) -> Result<Expr> {
        if expr.ty.join(ty).is_some() {
            Ok(expr)
        } else {
            self.convert(expr, ty)
        }
    }

    pub fn of_one_type(&mut self, exprs: Vec<Expr>) -> Result<(Vec<Expr>, Type)> {
        let mut ty = Type::Unknown;
        let has_set = exprs.iter().any(|expr| matches!(expr.ty, Type::Set(_)));
        for expr in exprs
            .iter()
            .filter(|expr| !(has_set && expr.ty.item() == Some(&Type::Unknown)))
        {
            ty = meet(&ty, &expr.ty)
                .ok_or_else(|| mismatch(expr, text!("`{ty}`, as before it", ty)))?;
        }
        Ok((
            exprs
                .into_iter()
                .map(|expr| self.coerce(expr, &ty))
                .collect::<Result<_>>()?,
            ty,
        ))
    }

    fn conditional(
        &mut self,
        arms: &[(ast::Expr, ast::Expr)],
        otherwise: &ast::Expr,
        span: &Span,
        value: &mut dyn FnMut(&mut Self, &ast::Expr) -> Result<Expr>,
    ) -> Result<Expr> {
        let conditions = arms
            .iter()
            .map(|arm| self.condition(&arm.0))
            .collect::<Result<Vec<_>>>()?;
        let values = arms
            .iter()
            .map(|arm| &arm.1)
            .chain([otherwise])
            .map(|ast| value(self, ast))
            .collect::<Result<_>>()?;
        let (mut values, ty) = self.of_one_type(values)?;
        let last = values.remove(arms.len());
        Ok(node(
            ExprKind::If(conditions.into_iter().zip(values).collect(), Box::new(last)),
            ty,
            span,
        ))
    }
}

pub fn list_type(item: Type, span: &Span) -> Result<Type> {
    if item.depth() >= NESTING_LIMIT {
        return Err(too_deep(span).into());
    }
    if item.footprint().items > LIST_LIMIT {
        return Err(Meter::too_long().or_at(span));
    }
    Ok(Type::list_of(item))
}
