//! What the form of a checked move shows, without running it.

use std::collections::HashSet;

use crate::program::builtins::BuiltinId;
use crate::program::tree::{
    Arithmetic, Binder, Clause, Expr, ExprKind, Family, Param, Program, Proviso, Statement,
};
use crate::program::{Type, Value};

/// Whether the move has, in every position, some arguments with which it is legal.
pub fn is_always_legal(family: &Family) -> bool {
    let has_values = |param: &Param| match &param.domain.kind {
        ExprKind::Range(low, high) => low
            .constant()
            .zip(high.constant())
            .is_some_and(|(low, high)| low <= high),
        ExprKind::OpenRange { .. } => true,
        _ => param
            .domain
            .constant()
            .is_some_and(|list| !list.items().is_empty()),
    };
    let has_when = family
        .provisos
        .iter()
        .flatten()
        .any(|it| matches!(it, Proviso::When(_)));
    family.guard.is_none()
        && family.params.iter().all(has_values)
        && !family.has_require
        && !has_when
}

/// Whether a player can be left without a move, as far as the text shows.
pub fn may_be_stuck(program: &Program) -> bool {
    !program.families.iter().any(is_always_legal)
}

/// The condition of an `if` that is all of a move, and was most likely meant as its `when`.
pub fn misplaced_guard(family: &Family) -> Option<&Expr> {
    match &family.body[..] {
        [Statement::If(arms, otherwise)]
            if family.guard.is_none()
                && !family.has_require
                && otherwise.is_empty()
                && arms.len() == 1 =>
        {
            Some(&arms[0].0)
        }
        _ => None,
    }
}

/// False only where the form of a domain shows that no value comes twice.
pub fn may_repeat(domain: &Expr) -> bool {
    match &domain.kind {
        _ if matches!(domain.ty, Type::Set(_)) => false,
        ExprKind::Range(..) | ExprKind::OpenRange { .. } => false,
        ExprKind::Const(list) => {
            list.items().iter().collect::<HashSet<_>>().len() < list.items().len()
        }
        ExprKind::Builtin(row, args) => match row.id {
            BuiltinId::Cells | BuiltinId::AllCells | BuiltinId::Group | BuiltinId::Ray => false,
            BuiltinId::Sorted | BuiltinId::Reversed => may_repeat(&args[0]),
            _ => true,
        },
        ExprKind::Choices(domains) => {
            !matches!(&domains.kind, ExprKind::Comprehension(each, _) if !may_repeat(each))
        }
        ExprKind::Comprehension(item, clauses) => {
            let mut loops = clauses.iter().filter_map(|clause| match clause {
                Clause::For(binder, domain) => Some((binder, domain)),
                Clause::If(_) => None,
            });
            match (loops.next(), loops.next()) {
                (Some((Binder::Local(slot), domain)), None) => {
                    may_repeat(domain) || !(tells_apart(item, *slot) || rises(item, *slot, domain))
                }
                _ => true,
            }
        }
        _ => true,
    }
}

/// Whether an expression such as `k * k` rises with a local that runs over a range.
fn rises(expr: &Expr, slot: usize, domain: &Expr) -> bool {
    let ExprKind::Range(low, _) = &domain.kind else {
        return false;
    };
    let growth =
        Growth::of(low, slot, None).and_then(|low| Growth::of(expr, slot, Some(low.least)));
    growth.is_some_and(|growth| growth.step > 0)
}

/// Lower bounds on an int that is never negative: on its value, and on what it gains when a local
/// gains 1.
#[derive(Clone, Copy)]
struct Growth {
    least: u64,
    step: u64,
}

impl Growth {
    /// `from` is the least value of the local.
    fn of(expr: &Expr, slot: usize, from: Option<u64>) -> Option<Self> {
        match &expr.kind {
            &ExprKind::Const(Value::Int(n)) => Some(Self {
                least: n.try_into().ok()?,
                step: 0,
            }),
            ExprKind::Local(local) if *local == slot => Some(Self {
                least: from?,
                step: 1,
            }),
            ExprKind::Arithmetic(first, rest) => {
                let mut so_far = Self::of(first, slot, from)?;
                for (operator, operand) in rest {
                    let is_constant = operand.constant().is_some();
                    so_far =
                        so_far.joined(*operator, Self::of(operand, slot, from)?, is_constant)?;
                }
                Some(so_far)
            }
            _ => None,
        }
    }

    fn joined(self, operator: Arithmetic, other: Self, is_constant: bool) -> Option<Self> {
        let (least, step) = match operator {
            Arithmetic::Add => (
                self.least.checked_add(other.least)?,
                self.step.checked_add(other.step)?,
            ),
            Arithmetic::Subtract if is_constant => {
                (self.least.checked_sub(other.least)?, self.step)
            }
            Arithmetic::Multiply => {
                let least = self.least.checked_mul(other.least)?;
                let next = |it: Self| it.least.checked_add(it.step);
                (least, next(self)?.checked_mul(next(other)?)? - least)
            }
            Arithmetic::Divide if is_constant => (
                self.least.checked_div(other.least)?,
                self.step / other.least,
            ),
            Arithmetic::Power if self.least >= 2 => {
                (1, self.step.min(other.least).max(other.step).min(1))
            }
            Arithmetic::Power if other.least >= 1 => (self.least, self.step),
            _ => return None,
        };
        Some(Self { least, step })
    }
}

/// Whether different values of a local are sure to give different values of the expression.
fn tells_apart(expr: &Expr, slot: usize) -> bool {
    match &expr.kind {
        ExprKind::Pair(col, row) => tells_apart(col, slot) || tells_apart(row, slot),
        // A sum does if just one of its terms varies, and that one does.
        ExprKind::Arithmetic(_, rest) if expr.ty.item().is_none() => {
            let is_sum = rest
                .iter()
                .all(|(operator, _)| matches!(operator, Arithmetic::Add | Arithmetic::Subtract));
            let mut varying = expr.parts();
            varying.retain(|term| term.contains(&|part| part.is_local(slot)));
            is_sum && matches!(varying[..], [term] if tells_apart(term, slot))
        }
        _ => expr.is_local(slot),
    }
}
