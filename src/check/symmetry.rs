//! `symmetry` lines.

use super::Checker;
use super::expression::node;
use super::hints::mismatch;
use super::scope::Scope;
use crate::base::{Diagnostic, Result, Span, text};
use crate::program::Type;
use crate::program::builtins::{Action, find_builtins};
use crate::program::tree::{
    Block, Expr, ExprKind, Rooted, Statement, Symmetry, SymmetryKind, any_statement,
};
use crate::syntax::ast::{self, ExprKind as Ast};

fn field(place: &Expr) -> Option<usize> {
    if let ExprKind::Field(index) = place.kind {
        Some(index)
    } else {
        None
    }
}

impl Checker {
    pub(super) fn symmetry_block(&self, block: Rooted<Block>, span: &Span) -> Symmetry {
        let touched = |index: &usize| {
            let touches = |part: &Expr| {
                field(part) == Some(*index)
                    || matches!(&part.kind, ExprKind::Call(called, _) if called.reads_position)
            };
            any_statement(&block.code, &mut |statement| {
                statement
                    .expressions()
                    .iter()
                    .any(|expr| expr.contains(&touches))
            })
        };
        Symmetry {
            touches: (0..self.book.fields.len()).filter(touched).collect(),
            kind: SymmetryKind::Block(block),
            span: span.clone(),
        }
    }
}

impl Scope<'_> {
    /// `None` for a turn that the board's shape rules out.
    pub fn symmetry(&mut self, ast: &ast::Expr) -> Result<Option<Symmetry>> {
        let span = &ast.span;
        let unknown = || {
            Diagnostic::at(span, text!("this is no symmetry"))
                .hint(text!("write `sort`, `mirror`, `flip`, `half_turn`, `transpose` or `rotate` of a state, or a block: `symmetry { … }`"))
        };
        let Ast::Call(head, args) = &ast.kind else {
            return Err(unknown().into());
        };
        let name = head
            .as_name()
            .filter(|_| !args.is_empty())
            .ok_or_else(unknown)?;
        let turn = find_builtins(name).find_map(|row| {
            if let Action::Turn(transform) = row.action {
                Some((row, transform))
            } else {
                None
            }
        });
        if turn.is_none() && name != "sort" {
            return Err(unknown().into());
        }
        let places = args
            .iter()
            .map(|arg| self.place(arg))
            .collect::<Result<Vec<_>>>()?;
        let fields: Option<Vec<usize>> = places.iter().map(field).collect();
        let fields =
            fields.filter(|fields| (1..fields.len()).all(|at| !fields[..at].contains(&fields[at])));
        let Some((row, transform)) = turn else {
            return sort(&places, fields, span).map(Some);
        };
        for place in &places {
            let Type::Grid(size, _) = place.ty else {
                return Err(mismatch(place, text!("a grid")).into());
            };
            if transform.needs_square() && size.cols != size.rows {
                return Ok(None);
            }
        }
        let turned = |place: Expr| {
            Statement::Assign(
                place.clone(),
                node(ExprKind::Builtin(row, vec![place.clone()]), place.ty, span),
            )
        };
        Ok(Some(match fields {
            Some(fields) => Symmetry {
                touches: fields.clone(),
                kind: SymmetryKind::Turn(transform, fields),
                span: span.clone(),
            },
            None => self
                .checker
                .symmetry_block(self.rooted(places.into_iter().map(turned).collect()), span),
        }))
    }
}

fn sort(places: &[Expr], fields: Option<Vec<usize>>, span: &Span) -> Result<Symmetry> {
    let fields = fields
        .ok_or_else(|| Diagnostic::at(span, text!("`sort` takes the names of different states")))?;
    let kind = match places {
        [only] if matches!(only.ty, Type::Array(..) | Type::List(..)) => {
            SymmetryKind::SortItems(fields[0])
        }
        [only] => return Err(mismatch(only, text!("a list or an array")).into()),
        _ => match places.iter().find(|place| place.ty != places[0].ty) {
            Some(odd) => {
                let message = text!(
                    "states that are sorted together must have one type, here `{ty}`",
                    ty = places[0].ty
                );
                return Err(Diagnostic::at(&odd.span, message).into());
            }
            None => SymmetryKind::SortFields(fields.clone()),
        },
    };
    Ok(Symmetry {
        kind,
        touches: fields,
        span: span.clone(),
    })
}
