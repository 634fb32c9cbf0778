//! Ranges with no upper end, and the queries that can stop part of the way through one.

use super::expression::node;
use super::scope::Scope;
use crate::base::Result;
use crate::program::Type;
use crate::program::builtins::BuiltinId;
use crate::program::tree::{Binder, Clause, Comparison, Expr, ExprKind};
use crate::syntax::ast;

impl Scope<'_> {
    /// A domain, where it may be open.
    pub fn open_domain(&mut self, ast: &ast::Expr) -> Result<Expr> {
        let ast::ExprKind::OpenRange(low) = &ast.kind else {
            return self.domain(ast, None);
        };
        let kind = ExprKind::OpenRange {
            low: self.int(low)?,
            may_stop: false,
        };
        Ok(node(kind, Type::list_of(Type::INT), &ast.span))
    }
}

fn is_open(clause: &Clause) -> bool {
    matches!(clause, Clause::For(_, domain) if matches!(domain.kind, ExprKind::OpenRange { .. }))
}

/// Whether the items are the values of the first `for`, which no later one sets again.
fn lists_first_name(item: &Expr, clauses: &[Clause]) -> bool {
    match clauses {
        [Clause::For(Binder::Local(slot), _), ..] => item.is_local(*slot),
        [Clause::For(Binder::Field(field, ..), _), rest @ ..] => {
            let sets_it = |clause: &Clause| matches!(clause, Clause::For(Binder::Field(other, ..), _) if other == field);
            item.field() == Some(*field) && !rest.iter().any(sets_it)
        }
        _ => false,
    }
}

impl Expr {
    /// For a list of which only the first few items may be needed.
    pub(super) fn allow_stop(&mut self) {
        if let ExprKind::Comprehension(_, clauses) = &mut self.kind
            && let Some(Clause::For(_, domain)) = clauses.first_mut()
            && let ExprKind::OpenRange { may_stop, .. } = &mut domain.kind
        {
            *may_stop = true;
        }
    }

    /// The domain of a fold. Over an open range it keeps only the items that change the result,
    /// since those may be few.
    pub(super) fn folded_by(mut self, fold: BuiltinId) -> Expr {
        let ExprKind::Comprehension(item, clauses) = &mut self.kind else {
            return self;
        };
        if !clauses.iter().any(is_open) {
            return self;
        }
        let may_stop = match fold {
            BuiltinId::Min => lists_first_name(item, clauses),
            other => matches!(other, BuiltinId::Any | BuiltinId::All),
        };
        let span = &item.span;
        let matters = match fold {
            BuiltinId::Any | BuiltinId::Count => Some(item.kind.clone()),
            BuiltinId::All => Some(ExprKind::Not(item.clone())),
            BuiltinId::Sum | BuiltinId::Xor => {
                let zero = node(ExprKind::Const(0.into()), Type::INT, span);
                Some(ExprKind::Compare(
                    item.clone(),
                    vec![(Comparison::NotEqual, zero)],
                ))
            }
            _ => None,
        };
        clauses.extend(matters.map(|kind| Clause::If(node(kind, Type::Bool, span))));
        if may_stop {
            self.allow_stop();
        }
        self
    }
}
