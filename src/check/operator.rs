//! The types of arithmetic and comparisons.

use super::blank::unblanked;
use super::expression::{meet, node};
use super::hints::{mismatch, unquoted, write_instead};
use super::lookup::as_members;
use super::scope::Scope;
use crate::base::{Diagnostic, Error, Result, Span, text};
use crate::program::tree::{Arithmetic, Comparison, Expr, ExprKind};
use crate::program::{Cell, Kind, Type, Value};
use crate::syntax::ast::{self, ExprKind as Ast};

fn result_type(operator: Arithmetic, left: &Type, right: &Type) -> Option<Type> {
    use Arithmetic::*;
    match (left, operator, right) {
        (Type::Int(_) | Type::Unknown, _, Type::Int(_) | Type::Unknown) => Some(Type::INT),
        (Type::Cell(_), Add | Subtract, Type::Cell(_))
        | (Type::Cell(_), Multiply, Type::Int(_))
        | (Type::Int(_), Multiply, Type::Cell(_)) => Some(Type::CELL),
        (_, Add, _) => left.item()?.join(right.item()?).map(Type::list_of),
        _ => None,
    }
}

fn bad_operands(operator: Arithmetic, left: &Type, right: &Type, span: &Span) -> Error {
    let symbol = match operator {
        Arithmetic::Add => "+",
        Arithmetic::Subtract => "-",
        Arithmetic::Multiply => "*",
        Arithmetic::Divide => "//",
        Arithmetic::Remainder => "%",
        Arithmetic::Power => "**",
    };
    let hint = match (left, right) {
        (Type::Bool, _) | (_, Type::Bool) => Some(text!(
            "a condition is no number: write `1 if … else 0`, or use `count(…)`"
        )),
        (Type::Set(_), _) => Some(text!("a set has `add` and `remove`")),
        (list, item)
            if operator == Arithmetic::Add
                && list.item().is_some_and(|each| each.join(item).is_some()) =>
        {
            Some(text!(
                "to add an item, write `xs.append(x)`; to change one, write `xs[i] += 1`"
            ))
        }
        (list, _) if list.item().is_some() && operator == Arithmetic::Multiply => {
            Some(write_instead("[0 for i in 1..n]"))
        }
        (list, _) if list.item().is_some() => {
            Some(text!("take one item: `{written}[1]`", written = "xs"))
        }
        _ => None,
    };
    let message = text!(
        "`{symbol}` doesn't work on `{left}` and `{right}`",
        symbol,
        left = left.plain(),
        right = right.plain()
    );
    Diagnostic {
        hint,
        ..Diagnostic::at(span, message)
    }
    .into()
}

/// `item` is the type of the right side of `==`, or of an item of the right side of `in`.
fn incomparable(left: &Expr, right: &Expr, item: &Type, span: &Span) -> Diagnostic {
    let quoted = unquoted(right, &left.ty).or_else(|| unquoted(left, item));
    let hint = quoted.or_else(|| match (&left.ty, item) {
        (Type::Letter, other) | (other, Type::Letter) if other.is_text() => {
            Some(text!("a letter goes in single quotes: 'a'"))
        }
        (Type::Symbol(Kind::Piece(_), _), Type::Symbol(Kind::Named(names), _)) => {
            let member = if names.is_player { "owner" } else { "kind" };
            Some(write_instead(format!("{}.{member}", left.span.quote())))
        }
        (Type::Symbol(..), Type::Int(_)) => Some(text!(
            "players and enums are compared by name; an empty cell is `empty`"
        )),
        (list, other) if list.item().is_some_and(|each| each.join(other).is_some()) => {
            let line = format!(
                "all(x == {} for x in {})",
                right.span.quote(),
                left.span.quote()
            );
            Some(write_instead(line))
        }
        _ => None,
    });
    let message = text!(
        "`{left}` can't be compared with `{right}`",
        left = left.ty.plain(),
        right = item.plain()
    );
    Diagnostic {
        hint,
        ..Diagnostic::at(span, message)
    }
}

/// Whether this is `c == empty` for a plain cell or int, which is a slip for `board[c] == empty`.
fn is_never_blank(plain: &Type, other: &Type) -> bool {
    matches!(
        (plain, other),
        (Type::Int(_) | Type::Cell(_), Type::Symbol(Kind::Any, _))
    )
}

/// The depths at which one of two compared values is a set, and the other may be in another order.
fn set_depths(left: &Type, right: &Type) -> Vec<bool> {
    let (Some(a), Some(b)) = (left.item(), right.item()) else {
        return Vec::new();
    };
    let here = left != right && [left, right].iter().any(|ty| matches!(ty, Type::Set(_)));
    [here].into_iter().chain(set_depths(a, b)).collect()
}

fn as_sets(expr: Expr, depths: Vec<bool>) -> Expr {
    if !depths.contains(&true) {
        return expr;
    }
    Expr {
        ty: expr.ty.clone(),
        span: expr.span.clone(),
        kind: ExprKind::AsSets(Box::new(expr), depths),
    }
}

impl Scope<'_> {
    pub fn negation(&mut self, inner: &ast::Expr, span: &Span) -> Result<Expr> {
        let inner = unblanked(self.expr(inner)?);
        if self.calls_for_values(&inner) {
            let zero = node(ExprKind::Const(Value::Int(0)), Type::INT, span);
            return self.sum_of_values(zero, vec![(Arithmetic::Subtract, inner)], span);
        }
        let (zero, ty) = match inner.ty {
            Type::Cell(_) => (Value::Cell(Cell::default()), Type::CELL),
            Type::Int(_) | Type::Unknown => (Value::Int(0), Type::INT),
            _ => return Err(mismatch(&inner, text!("an int or a cell")).into()),
        };
        let zero = Box::new(node(ExprKind::Const(zero), ty.clone(), span));
        Ok(node(
            ExprKind::Arithmetic(zero, vec![(Arithmetic::Subtract, inner)]),
            ty,
            span,
        ))
    }

    pub fn arithmetic(
        &mut self,
        first: &ast::Expr,
        rest: &[(Arithmetic, ast::Expr)],
        span: &Span,
        want: Option<&Type>,
    ) -> Result<Expr> {
        let first = self.wanting(first, want)?;
        let rest = rest
            .iter()
            .map(|(operator, operand)| Ok((*operator, self.wanting(operand, want)?)))
            .collect::<Result<_>>()?;
        self.combine(first, rest, span)
    }

    pub fn combine(
        &mut self,
        first: Expr,
        rest: Vec<(Arithmetic, Expr)>,
        span: &Span,
    ) -> Result<Expr> {
        let subtracts = rest
            .iter()
            .any(|(operator, _)| *operator == Arithmetic::Subtract);
        let mut operands = std::iter::once(&first).chain(rest.iter().map(|(_, operand)| operand));
        if operands.any(|it| it.ty == Type::Canonical || subtracts && self.calls_for_values(it)) {
            return self.sum_of_values(first, rest, span);
        }
        let shared = shared_list_type(&first, &rest);
        let mut operand = |expr: Expr| match &shared {
            Some(ty) => self.coerce(expr, ty),
            None => Ok(unblanked(expr)),
        };
        let first = operand(first)?;
        let rest = rest
            .into_iter()
            .map(|(operator, expr)| Ok((operator, operand(expr)?)))
            .collect::<Result<Vec<_>>>()?;
        let mut ty = first.ty.clone();
        for (operator, operand) in &rest {
            let so_far = || first.span.to(&operand.span);
            ty = result_type(*operator, &ty, &operand.ty)
                .ok_or_else(|| bad_operands(*operator, &ty, &operand.ty, &so_far()))?;
        }
        Ok(node(ExprKind::Arithmetic(Box::new(first), rest), ty, span))
    }

    pub fn comparison(
        &mut self,
        first: &ast::Expr,
        rest: &[(Comparison, ast::Expr)],
        span: &Span,
    ) -> Result<Expr> {
        use Comparison::*;
        let kind = match rest {
            [
                (
                    operator @ (In | NotIn),
                    ast::Expr {
                        kind: Ast::OpenRange(low),
                        ..
                    },
                ),
            ] => {
                let order = if *operator == In {
                    GreaterOrEqual
                } else {
                    Less
                };
                ExprKind::Compare(self.int(first)?, vec![(order, *self.int(low)?)])
            }
            [(operator @ (Equal | NotEqual | In | NotIn), right)] => {
                self.equality(first, *operator, right, span)?
            }
            _ => self.ordering(first, rest)?,
        };
        Ok(node(kind, Type::Bool, span))
    }

    /// A chain such as `a < b <= c`, of ints or of letters.
    fn ordering(
        &mut self,
        first: &ast::Expr,
        rest: &[(Comparison, ast::Expr)],
    ) -> Result<ExprKind> {
        let first = self.expr(first)?;
        if self.in_query() && first.ty != Type::Letter {
            return self.ordering_in_query(first, rest);
        }
        let ty = match first.ty {
            Type::Letter => Type::Letter,
            _ => Type::INT,
        };
        // The rest is checked even if the first is wrong, so that an editor learns of its locals.
        let first = self.convert(first, &ty);
        let rest = rest
            .iter()
            .map(|(operator, operand)| Ok((*operator, self.stored(operand, &ty)?)))
            .collect::<Result<_>>();
        Ok(ExprKind::Compare(Box::new(first?), rest?))
    }

    /// Of ints, or of values if any link is one.
    fn ordering_in_query(
        &mut self,
        first: Expr,
        rest: &[(Comparison, ast::Expr)],
    ) -> Result<ExprKind> {
        let operands = rest.iter().map(|(_, operand)| self.expr(operand));
        let operands = operands.collect::<Result<Vec<_>>>()?;
        let is_of_values = operands
            .iter()
            .chain([&first])
            .any(|it| self.calls_for_values(it));
        let ty = if is_of_values {
            Type::Canonical
        } else {
            Type::INT
        };
        let first = Box::new(self.convert(first, &ty)?);
        let links = rest.iter().zip(operands);
        let links =
            links.map(|((operator, _), operand)| Ok((*operator, self.convert(operand, &ty)?)));
        Ok(ExprKind::Compare(first, links.collect::<Result<_>>()?))
    }

    /// `==`, `in` and their negations. Both sides get one type, so that equal values are equal as
    /// they are held.
    fn equality(
        &mut self,
        left: &ast::Expr,
        operator: Comparison,
        right: &ast::Expr,
        span: &Span,
    ) -> Result<ExprKind> {
        let is_in = matches!(operator, Comparison::In | Comparison::NotIn);
        let wrap = |ty: Type| if is_in { Type::list_of(ty) } else { ty };
        let check_right = |scope: &mut Self, want: Option<&Type>| {
            if is_in {
                scope.domain(right, want)
            } else {
                scope.wanting(right, want)
            }
        };
        let item_of = |right: &Expr| match right.ty.item() {
            Some(item) if is_in => item.clone(),
            _ => right.ty.clone(),
        };
        // A side that might name a move is read second, when it is known if the other is one.
        let (left, right) = if self.might_name_move(left) {
            let right = check_right(self, None)?;
            (self.wanting(left, Some(&item_of(&right)))?, right)
        } else {
            let left = self.expr(left)?;
            let right = check_right(self, Some(&wrap(left.ty.clone())))?;
            (left, right)
        };
        let item = item_of(&right);
        if is_never_blank(&left.ty, &item) || is_never_blank(&item, &left.ty) {
            return Err(incomparable(&left, &right, &item, span).into());
        }
        let ty = meet(&left.ty, &item).ok_or_else(|| incomparable(&left, &right, &item, span))?;
        let left_depths = set_depths(&left.ty, &item);
        let mut right_depths = left_depths.clone();
        if is_in {
            // The domain itself is only searched, so its order doesn't matter.
            right_depths.insert(0, false);
        }
        let left = as_sets(self.coerce(left, &ty)?, left_depths);
        let right = as_sets(self.coerce(right, &wrap(ty))?, right_depths);
        let right = if is_in { as_members(right) } else { right };
        Ok(ExprKind::Compare(Box::new(left), vec![(operator, right)]))
    }

    fn might_name_move(&self, ast: &ast::Expr) -> bool {
        self.in_query()
            && match &ast.kind {
                Ast::Name(name) => self.checker.book.moves.contains_key(name),
                Ast::Call(head, _) | Ast::Comprehension(head, _) | Ast::If(_, head) => {
                    self.might_name_move(head)
                }
                Ast::List(items) => items.iter().any(|item| self.might_name_move(item)),
                _ => false,
            }
    }
}

/// The type for lists that are added, where only some can hold `empty`.
fn shared_list_type(first: &Expr, rest: &[(Arithmetic, Expr)]) -> Option<Type> {
    let mut item = first.ty.item()?.clone();
    let mut differs = false;
    for (operator, operand) in rest {
        if *operator != Arithmetic::Add {
            return None;
        }
        let other = operand.ty.item()?;
        differs |= item.join(other).is_none();
        item = meet(&item, other)?;
    }
    differs.then(|| Type::list_of(item))
}
