//! Domains. Ranges and comprehensions are consumed as they run, and built only when they must be.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use super::{Interp, Onward};
use crate::base::{Error, Result, text};
use crate::program::builtins::overflow;
use crate::program::tree::{Binder, Clause, Expr, ExprKind, Rooted};
use crate::program::{LIST_LIMIT, Meter, Type, Value, convert};

type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Interp<'a>, Value) -> Result<Onward>;

impl Expr {
    /// Whether its items are worked out one by one.
    pub fn is_lazy(&self) -> bool {
        matches!(
            self.kind,
            ExprKind::Range(..) | ExprKind::Comprehension(..) | ExprKind::Choices(_)
        )
    }
}

impl<'a> Interp<'a> {
    /// Visits the values of a sweep, of which there may be any number.
    pub fn sweep(
        &mut self,
        domain: &Rooted<Expr>,
        visit: &mut dyn FnMut(Value) -> Result<()>,
    ) -> Result<()> {
        let mut renewing = |interp: &mut Self, value| {
            interp.meter.left = interp.meter.budget.steps();
            visit(value).map(Continue)
        };
        self.in_frame(domain.slots, [], |interp| {
            interp.each(&domain.code, &mut renewing)
        })
        .map(drop)
    }

    /// Visits the items of a domain until the visitor breaks off.
    pub(super) fn each(&mut self, domain: &Expr, visit: Visit<'_, 'a>) -> Result<Onward> {
        match &domain.kind {
            ExprKind::Range(low, high) => {
                let range = self.int(low)?..=self.int(high)?;
                self.visit_all(domain, range.map(Value::Int), visit)
            }
            ExprKind::Comprehension(item, clauses) => self.comprehend(item, clauses, visit),
            ExprKind::Choices(domains) => {
                let domains = self.given(domains)?;
                if domains.items().iter().any(Value::is_none) {
                    return Err(needs_value().or_at(&domain.span));
                }
                self.meter.spend(domains.weight())?;
                self.visit_all(domain, choices(domains.items()), visit)
            }
            _ => {
                let list = self.given(domain)?;
                self.visit_all(domain, list.items().iter().cloned(), visit)
            }
        }
    }

    #[inline]
    fn visit_all(
        &mut self,
        domain: &Expr,
        items: impl Iterator<Item = Value>,
        visit: Visit<'_, 'a>,
    ) -> Result<Onward> {
        for item in items {
            self.meter
                .spend(1)
                .map_err(|error| error.or_at(&domain.span))?;
            if visit(self, item)?.is_break() {
                return Ok(Break(()));
            }
        }
        Ok(Continue(()))
    }

    fn comprehend(
        &mut self,
        item: &Expr,
        clauses: &[Clause],
        visit: Visit<'_, 'a>,
    ) -> Result<Onward> {
        match clauses.split_first() {
            None => {
                let value = self.eval(item)?;
                visit(self, value)
            }
            Some((Clause::If(condition), rest)) if self.holds(condition)? => {
                self.comprehend(item, rest, visit)
            }
            Some((Clause::If(_), _)) => Ok(Continue(())),
            Some((Clause::For(binder @ (Binder::Field(..) | Binder::Mover), domain), rest)) => {
                // The position is changed for this comprehension alone: not for its domain, nor for its reader.
                let mut outer = self.state.clone();
                self.each(domain, &mut |interp, value| {
                    outer.clone_from(&interp.state);
                    interp
                        .bind(binder, value)
                        .map_err(|error| error.or_at(&domain.span))?;
                    let flow = interp.comprehend(item, rest, &mut |interp, value| {
                        std::mem::swap(&mut interp.state, &mut outer);
                        let flow = visit(interp, value);
                        std::mem::swap(&mut interp.state, &mut outer);
                        flow
                    });
                    std::mem::swap(&mut interp.state, &mut outer);
                    flow
                })
            }
            Some((Clause::For(binder, domain), rest)) => self.each(domain, &mut |interp, value| {
                interp
                    .bind(binder, value)
                    .map_err(|error| error.or_at(&domain.span))?;
                interp.comprehend(item, rest, visit)
            }),
        }
    }

    #[inline]
    pub(super) fn bind(&mut self, binder: &Binder, value: Value) -> Result<()> {
        match binder {
            Binder::Local(slot) => self.locals[self.frame + slot] = value,
            _ if value.holds_none() => return Err(needs_value()),
            Binder::Apart(col, row) => {
                self.locals[self.frame + col] = Value::Int(value.cell().col);
                self.locals[self.frame + row] = Value::Int(value.cell().row);
            }
            Binder::Field(index, how, ty) => self.state.fields[*index] = convert(value, how, ty)?,
            Binder::Mover => self.state.mover = value.player(),
        }
        Ok(())
    }

    pub(super) fn build_list(&mut self, expr: &Expr) -> Result<Value> {
        let mut items = Vec::new();
        match &expr.kind {
            ExprKind::List(exprs) => items = self.eval_all(exprs)?,
            ExprKind::Range(low, high) => {
                let (low, high) = (self.int(low)?, self.int(high)?);
                self.meter.make_list(range_length(low, high))?;
                items.extend((low..=high).map(Value::Int));
            }
            _ => {
                _ = self.each(expr, &mut |_, item| {
                    if items.len() == LIST_LIMIT {
                        return Err(Meter::too_long());
                    }
                    items.push(item);
                    Ok(Continue(()))
                })?;
            }
        }
        let list = Value::List(Arc::new(items));
        if expr.ty.item().and_then(Type::item).is_some() {
            // Inner lists are shared, so a few steps could otherwise build a list too big to compare.
            self.meter.spend(list.weight())?;
        }
        Ok(list)
    }

    pub(super) fn length(&mut self, domain: &Expr) -> Result<Value> {
        let mut count = 0usize;
        match (&domain.kind, self.peek(domain)) {
            (_, Some(Value::List(items))) => count = items.len(),
            (ExprKind::Range(low, high), _) => {
                return range_length(self.int(low)?, self.int(high)?)
                    .try_into()
                    .map(Value::Int)
                    .map_err(|_| overflow());
            }
            _ if domain.is_lazy() => {
                _ = self.each(domain, &mut |_, _| {
                    count += 1;
                    Ok(Continue(()))
                })?;
            }
            _ => count = self.given(domain)?.items().len(),
        }
        Ok(count.into())
    }

    /// The items numbered `from..to`. No more of a comprehension runs than it takes to reach them.
    pub(super) fn slice(&mut self, base: &Expr, from: i64, to: i64) -> Result<Vec<Value>> {
        if to < from {
            return Ok(Vec::new());
        }
        let first = base.ty.first_index();
        let (skip, end) = (
            i128::from(from) - i128::from(first),
            i128::from(to) - i128::from(first) + 1,
        );
        let (mut items, mut count) = (Vec::new(), 0);
        if let ExprKind::Range(low, high) = &base.kind {
            let low = self.int(low)?;
            count = range_length(low, self.int(high)?) as i128;
            if skip >= 0 && end <= count {
                self.meter.make_list((end - skip) as u128)?;
                items.extend(
                    (skip..end).map(|offset| Value::Int((i128::from(low) + offset) as i64)),
                );
            }
        } else if base.is_lazy() {
            _ = self.each(base, &mut |_, item| {
                if items.len() == LIST_LIMIT {
                    return Err(Meter::too_long());
                }
                items.extend((count >= skip).then_some(item));
                count += 1;
                Ok(if count >= end {
                    Break(())
                } else {
                    Continue(())
                })
            })?;
        } else {
            let list = self.given(base)?;
            count = list.items().len() as i128;
            if skip >= 0 && end <= count {
                self.meter.make_list((end - skip) as u128)?;
                items.extend_from_slice(&list.items()[skip as usize..end as usize]);
            }
        }
        if skip < 0 || end > count {
            return Err(self.no_such_item(
                base,
                &Type::INT,
                if skip < 0 { from } else { to },
                count as usize,
            ));
        }
        Ok(items)
    }
}

pub(super) fn needs_value() -> Error {
    text!("this is `none`, and a value is needed here").into()
}

fn range_length(low: i64, high: i64) -> u128 {
    (i128::from(high) - i128::from(low) + 1).max(0) as u128
}

/// Counts through the domains like an odometer.
fn choices(domains: &[Value]) -> impl Iterator<Item = Value> {
    let mut next = domains
        .iter()
        .all(|domain| !domain.items().is_empty())
        .then(|| vec![0; domains.len()]);
    std::iter::from_fn(move || {
        let mut picks = next.take()?;
        let choice = Value::list(
            domains
                .iter()
                .zip(&picks)
                .map(|(domain, &pick)| domain.items()[pick].clone()),
        );
        if let Some(wheel) =
            (0..picks.len()).rfind(|&wheel| picks[wheel] + 1 < domains[wheel].items().len())
        {
            picks[wheel] += 1;
            picks[wheel + 1..].fill(0);
            next = Some(picks);
        }
        Some(choice)
    })
}
