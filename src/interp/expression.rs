//! The values of expressions.

use std::cmp::Ordering;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use super::Interp;
use super::domain::needs_value;
use super::statement::Flow;
use crate::base::{Diagnostic, Error, Result, broken, text};
use crate::program::builtins::{Fold, division_by_zero, overflow};
use crate::program::tree::{Arithmetic, Comparison, Expr, ExprKind, Function};
use crate::program::{Cell, LIST_LIMIT, Meter, Move, Style, Type, Value, convert};

impl Interp<'_> {
    /// The value of an expression that names one, without a copy.
    #[inline]
    pub(super) fn peek<'e>(&'e self, expr: &'e Expr) -> Option<&'e Value> {
        match &expr.kind {
            ExprKind::Const(value) => Some(value),
            ExprKind::Local(slot) => Some(&self.locals[self.frame + slot]),
            ExprKind::Field(index) => Some(&self.state.fields[*index]),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn eval(&mut self, expr: &Expr) -> Result<Value> {
        match self.peek(expr) {
            Some(&Value::Int(n)) => Ok(Value::Int(n)),
            Some(value) => Ok(value.clone()),
            None => self.compute(expr).map_err(|error| error.or_at(&expr.span)),
        }
    }

    #[inline]
    pub(super) fn holds(&mut self, condition: &Expr) -> Result<bool> {
        Ok(self.eval(condition)?.is_true())
    }

    #[inline]
    pub(super) fn int(&mut self, expr: &Expr) -> Result<i64> {
        match self.eval(expr)? {
            Value::Int(n) => Ok(n),
            Value::None => Err(needs_value().or_at(&expr.span)),
            other => Ok(other.int()),
        }
    }

    /// The value of an expression where a query's `none` won't do.
    #[inline]
    pub(super) fn given(&mut self, expr: &Expr) -> Result<Value> {
        match self.eval(expr)? {
            Value::None => Err(needs_value().or_at(&expr.span)),
            value => Ok(value),
        }
    }

    pub(super) fn eval_all(&mut self, exprs: &[Expr]) -> Result<Vec<Value>> {
        exprs.iter().map(|expr| self.eval(expr)).collect()
    }

    fn compute(&mut self, expr: &Expr) -> Result<Value> {
        Ok(match &expr.kind {
            ExprKind::Const(_) | ExprKind::Local(_) | ExprKind::Field(_) => return self.eval(expr),
            ExprKind::Mover => self.state.mover.into(),
            ExprKind::Opponent => self.state.mover.other().into(),
            ExprKind::Stuck => self.is_stuck()?.into(),
            ExprKind::Pair(col, row) => Value::Cell(Cell::new(self.int(col)?, self.int(row)?)),
            ExprKind::Col(cell) | ExprKind::Row(cell) => match (self.eval(cell)?, &expr.kind) {
                (Value::None, _) => Value::None,
                (cell, ExprKind::Col(_)) => Value::Int(cell.cell().col),
                (cell, _) => Value::Int(cell.cell().row),
            },
            ExprKind::List(_)
            | ExprKind::Range(..)
            | ExprKind::Comprehension(..)
            | ExprKind::Choices(_) => self.build_list(expr)?,
            ExprKind::Not(inner) => (!self.holds(inner)?).into(),
            ExprKind::Arithmetic(first, rest) => {
                let mut value = self.eval(first)?;
                for (operator, operand) in rest {
                    value = match (value, self.eval(operand)?) {
                        (Value::Int(a), Value::Int(b)) => {
                            Value::Int(int_arithmetic(*operator, a, b)?)
                        }
                        (a, b) => arithmetic(*operator, a, b, &mut self.meter)?,
                    };
                }
                value
            }
            ExprKind::Compare(first, rest) => self.compare(first, rest)?.into(),
            ExprKind::And(operands) | ExprKind::Or(operands) => {
                let decisive = matches!(expr.kind, ExprKind::Or(_));
                for operand in operands {
                    if self.holds(operand)? == decisive {
                        return Ok(decisive.into());
                    }
                }
                (!decisive).into()
            }
            ExprKind::If(arms, otherwise) => {
                let chosen = self.choose(arms)?;
                self.eval(chosen.unwrap_or(otherwise))?
            }
            ExprKind::Index(base, index) => self.index(base, index)?,
            ExprKind::Slice(base, from, to) => {
                let (from, to) = (self.int(from)?, self.int(to)?);
                Value::list(self.slice(base, from, to)?)
            }
            ExprKind::Len(domain) => self.length(domain)?,
            ExprKind::Convert(inner, how) => {
                let value = convert(self.eval(inner)?, how, &expr.ty)?;
                if matches!(value, Value::List(_)) {
                    self.meter.spend(value.weight())?;
                }
                value
            }
            ExprKind::AsSets(inner, depths) => as_sets(self.eval(inner)?, depths),
            ExprKind::Call(function, args) => self.call(function, args)?,
            ExprKind::Builtin(builtin, args) => {
                let start = self.push_all(args)?;
                let result = builtin.run(&self.locals[start..], &mut self.meter);
                self.locals.truncate(start);
                result?
            }
            ExprKind::Fold {
                fold,
                domain,
                in_query,
            } => self.fold(*fold, domain, *in_query)?,
            ExprKind::Move(family, args) => Move {
                family: *family,
                args: self.eval_all(args)?,
            }
            .into(),
            ExprKind::Word(word, args) => self.word(*word, args)?,
        })
    }

    /// What goes with the first condition that holds.
    pub(super) fn choose<'e, T>(&mut self, arms: &'e [(Expr, T)]) -> Result<Option<&'e T>> {
        for (condition, chosen) in arms {
            if self.holds(condition)? {
                return Ok(Some(chosen));
            }
        }
        Ok(None)
    }

    fn push_all(&mut self, args: &[Expr]) -> Result<usize> {
        let start = self.locals.len();
        for arg in args {
            let value = self.eval(arg)?;
            self.locals.push(value);
        }
        Ok(start)
    }

    fn call(&mut self, function: &Function, args: &[Expr]) -> Result<Value> {
        let start = self.push_all(args)?;
        let query = self.oracle.take();
        if query.is_some() {
            self.meter.left = self.meter.budget.steps();
        }
        let flow = self.enter_frame(start, function.body.slots, |interp| {
            interp.meter.spend(1)?;
            interp.run(&function.body.code)
        });
        if query.is_some() {
            (self.oracle, self.meter.left) = (query, u64::MAX);
        }
        match flow? {
            Flow::Return(value) => Ok(value),
            _ => Err(
                Diagnostic::new(text!("the function ended without a `return`"))
                    .hint(text!("make every path through it end in `return`"))
                    .into(),
            ),
        }
    }

    fn compare(&mut self, first: &Expr, rest: &[(Comparison, Expr)]) -> Result<bool> {
        let mut left = self.eval(first)?;
        for (operator, operand) in rest {
            if let Comparison::In | Comparison::NotIn = operator {
                return Ok(self.is_member(&left, operand)? == (*operator == Comparison::In));
            }
            let right = self.eval(operand)?;
            let order = match (&left, &right) {
                (Value::Int(a), Value::Int(b)) => Some(a.cmp(b)),
                _ => {
                    self.meter.spend(left.weight() / 8)?;
                    (left == right && matches!(operator, Comparison::Equal | Comparison::NotEqual))
                        .then_some(Ordering::Equal)
                }
            };
            let holds = match operator {
                Comparison::Less => order.is_some_and(Ordering::is_lt),
                Comparison::LessOrEqual => order.is_some_and(Ordering::is_le),
                Comparison::Greater => order.is_some_and(Ordering::is_gt),
                Comparison::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
                _ => order.is_some_and(Ordering::is_eq) == (*operator == Comparison::Equal),
            };
            if !holds {
                return Ok(false);
            }
            left = right;
        }
        Ok(true)
    }

    fn is_member(&mut self, sought: &Value, domain: &Expr) -> Result<bool> {
        if let ExprKind::Range(low, high) = &domain.kind {
            let range = self.int(low)?..=self.int(high)?;
            return Ok(!sought.is_none() && range.contains(&sought.int()));
        }
        Ok(self
            .each(domain, &mut |_, item| {
                Ok(if item == *sought {
                    Break(())
                } else {
                    Continue(())
                })
            })?
            .is_break())
    }

    fn fold(&mut self, fold: Fold, domain: &Expr, in_query: bool) -> Result<Value> {
        let (mut so_far, mut met_none) = (fold.start(), false);
        let is_logic = domain.ty.item() == Some(&Type::Bool);
        _ = self.each(domain, &mut |_, item| {
            met_none = item.is_none() && !is_logic;
            if met_none {
                return Ok(Break(()));
            }
            let item = if is_logic {
                item.is_true().into()
            } else {
                item.int()
            };
            so_far = Some(
                so_far
                    .map_or(Some(item), |so_far| fold.step(so_far, item))
                    .ok_or_else(overflow)?,
            );
            Ok(if so_far == fold.decided_by() {
                Break(())
            } else {
                Continue(())
            })
        })?;
        match so_far.filter(|_| !met_none) {
            Some(result) => Ok(Value::Int(result)),
            None if in_query || met_none => Ok(Value::None),
            None => Err(Diagnostic::new(text!(
                "there is nothing here to take the least or the greatest of"
            ))
            .hint(text!(
                "test for the empty case first, or add a value that is always there"
            ))
            .into()),
        }
    }

    fn index(&mut self, base: &Expr, index: &Expr) -> Result<Value> {
        if base.is_lazy() {
            let at = self.int(index)?;
            return Ok(self.slice(base, at, at)?.swap_remove(0));
        }
        let computed = if self.peek(base).is_none() {
            self.eval(base)?
        } else {
            Value::None
        };
        if self.peek(base).unwrap_or(&computed).is_none() {
            return Err(needs_value().or_at(&base.span));
        }
        if let Type::Grid(..) = base.ty {
            let cell = self.given(index)?.cell();
            return Ok(Value::Int(
                self.peek(base).unwrap_or(&computed).grid().get(cell),
            ));
        }
        let at = self.int(index)?;
        let items = self.peek(base).unwrap_or(&computed).items();
        Ok(items[self.position(base, index, at, items.len())?].clone())
    }

    /// Where the item numbered `at` is among `count` items.
    #[inline]
    pub(super) fn position(
        &self,
        base: &Expr,
        index: &Expr,
        at: i64,
        count: usize,
    ) -> Result<usize> {
        let position = at
            .checked_sub(base.ty.first_index())
            .and_then(|position| usize::try_from(position).ok());
        position
            .filter(|&position| position < count)
            .ok_or_else(|| {
                self.no_such_item(base, &index.ty, at, count)
                    .or_at(&index.span)
            })
    }

    #[cold]
    pub(super) fn no_such_item(&self, base: &Expr, index: &Type, at: i64, count: usize) -> Error {
        let (name, first) = (base.span.quote(), base.ty.first_index());
        let last = i128::from(first) + count as i128 - 1;
        let index = self
            .program
            .printer()
            .write(&Value::Int(at), index, Style::Plain);
        let error = Diagnostic::new(text!("`{name}` has no item {index}", name, index));
        error
            .hint(match (count, first, at) {
                (0, ..) => text!("it is empty"),
                (_, 1, 0) => text!("numbering starts at 1"),
                (_, 1, ..0) => text!(
                    "numbering starts at 1, and the last item is `{name}[len({name})]`",
                    name
                ),
                _ => text!("its items are numbered {first}..{last}", first, last),
            })
            .into()
    }
}

#[inline]
pub fn int_arithmetic(operator: Arithmetic, a: i64, b: i64) -> Result<i64> {
    let floors = |remainder: i64| remainder != 0 && (remainder < 0) != (b < 0);
    match operator {
        Arithmetic::Add => a.checked_add(b),
        Arithmetic::Subtract => a.checked_sub(b),
        Arithmetic::Multiply => a.checked_mul(b),
        Arithmetic::Divide | Arithmetic::Remainder if b == 0 => return Err(division_by_zero()),
        Arithmetic::Divide => a
            .checked_div(b)
            .map(|quotient| quotient - i64::from(floors(a % b))),
        Arithmetic::Remainder => Some(a.wrapping_rem(b))
            .map(|remainder| remainder + if floors(remainder) { b } else { 0 }),
        Arithmetic::Power if b < 0 => return Err(text!("the exponent {b} is negative", b).into()),
        // Only 0, 1 and -1 have powers past the 64th, and those go by parity.
        Arithmetic::Power => a.checked_pow(if b > 64 { 64 + b as u32 % 2 } else { b as u32 }),
    }
    .ok_or_else(overflow)
}

pub fn arithmetic(
    operator: Arithmetic,
    left: Value,
    right: Value,
    meter: &mut Meter,
) -> Result<Value> {
    let cells = |a: Cell, b: Cell| {
        Ok(Value::Cell(Cell::new(
            int_arithmetic(operator, a.col, b.col)?,
            int_arithmetic(operator, a.row, b.row)?,
        )))
    };
    match (left, right) {
        (Value::Int(a), Value::Int(b)) => int_arithmetic(operator, a, b).map(Value::Int),
        (Value::Cell(a), Value::Cell(b)) => cells(a, b),
        (Value::Cell(cell), Value::Int(n)) | (Value::Int(n), Value::Cell(cell)) => {
            cells(cell, Cell::new(n, n))
        }
        (Value::List(mut front), Value::List(back)) => {
            let joined = front.len() + back.len();
            if Arc::get_mut(&mut front).is_none() || joined > LIST_LIMIT {
                meter.make_list(joined as u128)?;
            }
            meter.spend(Value::List(back.clone()).weight())?;
            Arc::make_mut(&mut front).extend_from_slice(&back);
            Ok(Value::List(front))
        }
        (Value::None, _) | (_, Value::None) => Ok(Value::None),
        _ => broken("the operands of an operator don't suit it"),
    }
}

pub fn as_sets(mut value: Value, depths: &[bool]) -> Value {
    if let Some((&here, deeper)) = depths.split_first()
        && !value.is_none()
    {
        let items = value.items_mut();
        items
            .iter_mut()
            .for_each(|item| *item = as_sets(std::mem::take(item), deeper));
        if here {
            items.sort_unstable();
            items.dedup();
        }
    }
    value
}
