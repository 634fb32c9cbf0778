//! The starts that a query's `for`s over the state set, found without answering it.

use std::ops::ControlFlow::Continue;

use super::Interp;
use crate::base::{Error, Result, Span};
use crate::program::State;
use crate::program::tree::{Clause, Expr, ExprKind, Rooted};

/// Hears of a start, and of the domain of the last `for` that set it.
type Visit<'v> = &'v mut dyn FnMut(&State, &Span) -> Result<()>;

fn sets_a_start(expr: &Expr) -> bool {
    let ExprKind::Comprehension(_, clauses) = &expr.kind else {
        return false;
    };
    clauses
        .iter()
        .any(|clause| matches!(clause, Clause::For(binder, _) if binder.sets_position()))
}

impl Interp<'_> {
    /// Fails if a domain is open, or needs a query word. A condition that needs one is taken to hold.
    pub fn for_each_start(&mut self, query: &Rooted<Expr>, visit: Visit) -> Result<()> {
        self.in_frame(query.slots, [], |interp| {
            interp.starts_in(&query.code, visit)
        })
    }

    fn starts_in(&mut self, expr: &Expr, visit: Visit) -> Result<()> {
        if !expr.contains(&sets_a_start) {
            return Ok(());
        }
        if let ExprKind::Comprehension(item, clauses) = &expr.kind {
            return self.starts_under(item, clauses, None, visit);
        }
        for part in expr.parts() {
            self.starts_in(part, visit)?;
        }
        Ok(())
    }

    fn starts_under(
        &mut self,
        item: &Expr,
        clauses: &[Clause],
        set_by: Option<&Span>,
        visit: Visit,
    ) -> Result<()> {
        match clauses.split_first() {
            None => {
                if let Some(domain) = set_by {
                    visit(&self.state, domain)?;
                }
                self.starts_in(item, visit)
            }
            Some((Clause::If(condition), rest)) => {
                self.starts_in(condition, visit)?;
                let needs_search =
                    condition.contains(&|part| matches!(part.kind, ExprKind::Word(..)));
                if needs_search || self.holds(condition)? {
                    self.starts_under(item, rest, set_by, visit)?;
                }
                Ok(())
            }
            Some((Clause::For(_, domain), _))
                if matches!(domain.kind, ExprKind::OpenRange { .. }) =>
            {
                Err(Error::new("the starts of an open range can't be listed"))
            }
            Some((Clause::For(binder, domain), rest)) => {
                let set_by = if binder.sets_position() {
                    Some(&domain.span)
                } else {
                    set_by
                };
                let outer = self.state.clone();
                self.scan(domain, &mut |interp, value| {
                    interp.bind(binder, value)?;
                    interp.starts_under(item, rest, set_by, visit)?;
                    interp.state.clone_from(&outer);
                    Ok(Continue(()))
                })
            }
        }
    }
}
