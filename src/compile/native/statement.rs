//! Statements, and the control among them.

use super::flow::{Label, On};
use super::int::Int;
use super::local::{LoopExits, targets};
use super::loops::ENDLESS;
use super::value::{Val, item_type};
use super::{GiveUp, Lowered, Lowering};
use crate::program::Bounds;
use crate::program::tree::{Arithmetic, Binder, Expr, ExprKind, Statement, any_statement};

/// Whether a loop could tell if its domain were worked out along with it, and not before it: the
/// body changes what the domain reads, or may leave before an item that would have failed.
fn could_tell(domain: &Expr, body: &[Statement]) -> bool {
    let changed = targets(body);
    let is_changed = |part: &Expr| {
        changed
            .iter()
            .any(|target| match (&target.kind, &part.kind) {
                (ExprKind::Local(a), ExprKind::Local(b))
                | (ExprKind::Field(a), ExprKind::Field(b)) => a == b,
                (ExprKind::Field(_), ExprKind::Call(function, _)) => function.reads_position,
                _ => false,
            })
    };
    let may_leave = any_statement(body, &mut |statement| {
        matches!(
            statement,
            Statement::Break | Statement::Return(_) | Statement::Require(_)
        )
    });
    may_leave || domain.contains(&is_changed)
}

impl Lowering<'_> {
    pub fn block(&mut self, block: &[Statement]) -> Lowered<()> {
        for statement in block {
            if !self.is_live {
                break;
            }
            self.statement(statement)?;
        }
        Ok(())
    }

    fn statement(&mut self, statement: &Statement) -> Lowered<()> {
        match statement {
            Statement::Let(slot, expr) => self.declare(*slot, expr)?,
            Statement::Assign(target, expr) => {
                let value = self.expr(expr)?;
                match target.root().kind {
                    ExprKind::Local(slot) => self.assign_local(slot, target, &value, &expr.ty)?,
                    _ => {
                        self.writing(statement, |this| this.assign_field(target, value, &expr.ty))?
                    }
                }
            }
            Statement::Edit(target, edit, _) => match target.root().kind {
                ExprKind::Local(slot) => self.edit_local(slot, target, edit)?,
                _ => self.writing(statement, |this| this.edit_field(target, edit))?,
            },
            Statement::If(arms, otherwise) => {
                let done = Label::default();
                for (condition, body) in arms {
                    let next = Label::default();
                    self.branch(condition, On::False, &next)?;
                    self.block(body)?;
                    self.goto(&done);
                    self.bind(&next);
                }
                self.block(otherwise)?;
                self.bind(&done);
            }
            Statement::For(binder, domain, body) => {
                self.writing(statement, |this| this.for_loop(binder, domain, body))?;
            }
            Statement::While(condition, body) => {
                self.writing(statement, |this| this.while_loop(condition, body))?;
            }
            Statement::Break => self.goto(&self.innermost_loop()?.done),
            Statement::Continue => self.goto(&self.innermost_loop()?.next_round),
            Statement::Return(expr) => {
                let value = self.expr(expr)?;
                self.deliver(&self.frame.result.clone(), value);
            }
            Statement::Require(condition) => {
                self.branch(condition, On::False, &self.illegal.clone())?
            }
            Statement::Again => self.set(self.again, Int::TRUE),
            Statement::Gain(points) => {
                let points = self.int(points)?;
                let so_far = self.get(self.gain, Bounds::ANY);
                let total = self.operate(Arithmetic::Add, so_far, points);
                self.set(self.gain, total);
            }
        }
        Ok(())
    }

    fn innermost_loop(&self) -> Lowered<LoopExits> {
        self.frame.loops.last().cloned().ok_or(GiveUp)
    }

    /// Declares the fields that a statement changes, for any loop that its code turns out to have.
    /// Every write to a field must be inside this, or an earlier read in a loop would miss it.
    fn writing(
        &mut self,
        statement: &Statement,
        inner: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        let outer = self.position.loop_writes;
        for root in targets(std::slice::from_ref(statement)) {
            if let ExprKind::Field(field) = root.kind {
                let bits = self.layout.offset(field)..self.layout.offset(field + 1);
                self.position.declare_writes(bits);
            }
        }
        let result = inner(self);
        self.position.loop_writes = outer;
        result
    }

    /// One round of a loop, which `break` leaves for `done`.
    fn round(&mut self, body: &[Statement], done: &Label) -> Lowered<()> {
        let next_round = Label::default();
        self.frame.loops.push(LoopExits {
            done: done.clone(),
            next_round: next_round.clone(),
        });
        self.block(body)?;
        self.frame.loops.pop();
        self.bind(&next_round);
        Ok(())
    }

    fn while_loop(&mut self, condition: &Expr, body: &[Statement]) -> Lowered<()> {
        let done = Label::default();
        self.repeat(ENDLESS, &mut |this| {
            this.branch(condition, On::False, &done)?;
            this.round(body, &done)
        })?;
        self.bind(&done);
        Ok(())
    }

    /// The language works the whole domain out first. Where nothing could tell, no list is made.
    fn for_loop(&mut self, binder: &Binder, domain: &Expr, body: &[Statement]) -> Lowered<()> {
        let done = Label::default();
        let mut round = |this: &mut Self, item: Val| {
            this.with_names(binder, item, |this| this.round(body, &done))
        };
        // A range is fixed once its two ends are worked out.
        if matches!(domain.kind, ExprKind::Range(..)) || !could_tell(domain, body) {
            self.each(domain, &mut round)?;
        } else {
            let list = self.expr(domain)?;
            let list = self.detached(list, &domain.ty)?;
            self.each_of(&list, item_type(&domain.ty), &mut round)?;
        }
        self.bind(&done);
        Ok(())
    }
}
