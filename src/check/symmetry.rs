//! `symmetry` lines.

use super::Checker;
use super::board::check_turn;
use super::expression::node;
use super::hints::mismatch;
use super::scope::Scope;
use crate::base::{Diagnostic, Error, Result, Span, text};
use crate::program::Type;
use crate::program::builtins::{Action, find_builtins};
use crate::program::tree::{
    Block, Expr, ExprKind, Rooted, Statement, Symmetry, SymmetryKind, any_statement,
};
use crate::syntax::ast::{self, ExprKind as Ast};

impl Checker {
    pub(super) fn symmetry_block(&self, block: Rooted<Block>, span: &Span) -> Symmetry {
        let touched = |index: &usize| {
            let touches = |part: &Expr| {
                part.field() == Some(*index)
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
        let Ast::Call(head, args) = &ast.kind else {
            return Err(no_symmetry(span));
        };
        let Some(name) = head.as_name() else {
            return Err(no_symmetry(span));
        };
        let turn = find_builtins(name).find_map(|row| match row.action {
            Action::Turn(transform) => Some((row, transform)),
            _ => None,
        });
        if args.is_empty() || turn.is_none() && name != "sort" {
            return Err(no_symmetry(span));
        }
        let places = args
            .iter()
            .map(|arg| self.place(arg))
            .collect::<Result<Vec<_>>>()?;
        let fields = distinct_fields(&places);
        let Some((row, transform)) = turn else {
            return sort(&places, fields, span).map(Some);
        };
        for place in &places {
            let Type::Grid(size, ..) = place.ty else {
                return Err(mismatch(place, text!("a grid")).into());
            };
            if transform.needs_square() && size.cols != size.rows {
                return Ok(None);
            }
            check_turn(place, transform)?;
        }
        if let Some(fields) = fields {
            return Ok(Some(Symmetry {
                touches: fields.clone(),
                kind: SymmetryKind::Turn(transform, fields),
                span: span.clone(),
            }));
        }
        // A turn of items, or of one grid twice, is the block that it stands for.
        let turn_in_place = |place: Expr| {
            let turned = node(
                ExprKind::Builtin(row, vec![place.clone()]),
                place.ty.clone(),
                span,
            );
            Statement::Assign(place, turned)
        };
        let block = self.rooted(places.into_iter().map(turn_in_place).collect());
        Ok(Some(self.checker.symmetry_block(block, span)))
    }
}

fn no_symmetry(span: &Span) -> Error {
    let hint = text!(
        "write `sort`, `mirror`, `flip`, `half_turn`, `transpose` or `rotate` of a state, or a block: `symmetry { … }`"
    );
    Diagnostic::at(span, text!("this is no symmetry"))
        .hint(hint)
        .into()
}

/// `None` unless each place is a whole field, and no two are the same.
fn distinct_fields(places: &[Expr]) -> Option<Vec<usize>> {
    let mut fields = Vec::new();
    for place in places {
        let field = place.field()?;
        if fields.contains(&field) {
            return None;
        }
        fields.push(field);
    }
    Some(fields)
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
