//! A query's `for` over an open range.

use std::ops::ControlFlow::{Break, Continue};

use super::domain::Visit;
use super::{Interp, Onward};
use crate::base::{Result, Stop};
use crate::program::Value;
use crate::program::tree::{Binder, Clause, Expr, ExprKind};
use crate::symbolic::{Candidates, OpenFor};

/// A query that may stop tries so many values before it asks the prover.
const TRIED_FIRST: u64 = 1000;

impl Expr {
    /// Whether this is a list over an open range, of which a query may need only the beginning.
    pub(super) fn may_stop(&self) -> bool {
        matches!(&self.kind, ExprKind::Comprehension(_, clauses)
            if matches!(clauses.first(), Some(Clause::For(_, Expr { kind: ExprKind::OpenRange { may_stop: true, .. }, .. }))))
    }
}

impl<'a> Interp<'a> {
    /// Visits the values of a `for`. Of an open range, it may skip those that `rest` would drop.
    #[inline]
    pub(super) fn each_for(
        &mut self,
        binder: &Binder,
        domain: &Expr,
        rest: &[Clause],
        visit: Visit<'_, 'a>,
    ) -> Result<Onward> {
        let ExprKind::OpenRange { low, may_stop } = &domain.kind else {
            return self.each(domain, visit);
        };
        let low = self.int(low)?;
        let open = OpenFor {
            binder,
            low,
            rest,
            span: &domain.span,
        };
        self.each_open(open, *may_stop, visit)
    }

    fn each_open(&mut self, open: OpenFor, may_stop: bool, visit: Visit<'_, 'a>) -> Result<Onward> {
        let budget = self.meter.budget;
        let proof_due = if may_stop { TRIED_FIRST } else { 0 };
        let mut candidates: Option<Candidates> = None;
        let mut next = i128::from(open.low);
        for tried in 0.. {
            self.meter.spend(1)?;
            let has_end = candidates.as_ref().is_some_and(|it| it.is_finite);
            if !has_end && tried >= budget.steps() {
                break;
            }
            if tried == proof_due {
                let locals = &self.locals[self.frame..];
                candidates = Candidates::find(self.program, budget, &self.state, locals, open)?;
                if !may_stop && !candidates.as_ref().is_some_and(|it| it.is_finite) {
                    break;
                }
            }
            let found = match &mut candidates {
                Some(candidates) => candidates.first_from(next)?,
                None => Some(next),
            };
            let Some(found) = found else {
                return Ok(Continue(()));
            };
            let Ok(value) = i64::try_from(found) else {
                break;
            };
            if visit(self, Value::Int(value))?.is_break() {
                return Ok(Break(()));
            }
            next = found + 1;
        }
        Err(Stop::OpenRange.into())
    }
}
