//! Turns a search of a long constant list into a look-up. The result is the same.

use std::sync::Arc;

use crate::program::builtins::BuiltinId;
use crate::program::tree::{Binder, Clause, Expr, ExprKind};
use crate::program::{Lexicon, Members, Type, Value};

/// A shorter list is searched about as quickly, and stays in a form that the prover can read.
const LONG: usize = 64;

fn long_list(domain: &Expr) -> Option<&Value> {
    let list = domain.constant()?;
    (matches!(list, Value::List(items) if items.len() >= LONG) && !list.holds_none())
        .then_some(list)
}

/// The right side of `in`, as the set of all its items.
pub fn as_members(domain: Expr) -> Expr {
    let Some(list) = long_list(&domain) else {
        return domain;
    };
    let members = Members::new(domain.ty.plain_item(), list.items());
    Expr {
        kind: ExprKind::Const(Value::list(members.values.iter().cloned())),
        ty: Type::Set(Arc::new(members)),
        span: domain.span,
    }
}

/// Narrows each `for w in words` that is followed by `if starts_with(w, prefix)`.
pub fn narrow_clauses(clauses: &mut [Clause]) {
    for at in 1..clauses.len() {
        if let [clause, Clause::If(condition)] = &mut clauses[at - 1..=at] {
            narrow(clause, condition);
        }
    }
}

/// The same for `starts_with(w, prefix) for w in words`, where only the true items count.
pub fn narrow_conditions(domain: &mut Expr) {
    if let ExprKind::Comprehension(item, clauses) = &mut domain.kind
        && let Some(last) = clauses.last_mut()
    {
        narrow(last, item);
    }
}

/// Leaves out of a loop the words for which the condition is false by its first test.
fn narrow(clause: &mut Clause, condition: &Expr) {
    let first_test = match &condition.kind {
        ExprKind::And(operands) => &operands[0],
        _ => condition,
    };
    if let Clause::For(Binder::Local(slot), domain) = clause
        && let ExprKind::Builtin(row, args) = &first_test.kind
        && let (BuiltinId::StartsWith, [word, prefix]) = (row.id, &args[..])
        && word.is_local(*slot)
        && !prefix.contains(&|part| part.is_local(*slot))
        && let Some(words) = long_list(domain)
    {
        domain.kind =
            ExprKind::StartingWith(Arc::new(Lexicon::new(words)), Box::new(prefix.clone()));
        domain.ty = Type::list_of(domain.ty.plain_item());
    }
}
