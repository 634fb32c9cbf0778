//! Expressions and conditions.

use std::rc::Rc;
use std::sync::Arc;

use cranelift_codegen::ir::condcodes::IntCC;

use super::bits::REGISTERS;
use super::flow::{Label, Merge};
use super::int::Int;
use super::packed::View;
use super::steps::weight;
use super::{CellVal, Local, Lowered, Lowering, TooLarge, Val};
use crate::game::words_for;
use crate::interp::{Interp, arithmetic, as_sets};
use crate::program::builtins::BuiltinId;
use crate::program::tree::{Arithmetic, Comparison, Expr, ExprKind, Function, Statement};
use crate::program::{Bounds, Conversion, Members, Shape, State, Type, convert};

/// The size of an expression that is quicker to work out than to branch round, because it has no
/// loop and hardly any way to fail.
fn light_size(expr: &Expr) -> Option<usize> {
    let mut size = match &expr.kind {
        ExprKind::Index(base, _) if matches!(base.ty, Type::Grid(..)) => 3,
        ExprKind::Call(function, _) => match &function.body.code[..] {
            [Statement::Return(value)]
                if !value.contains(&|part| matches!(part.kind, ExprKind::Call(..))) =>
            {
                light_size(value)?
            }
            _ => return None,
        },
        ExprKind::Arithmetic(_, rest)
            if rest
                .iter()
                .all(|pair| matches!(pair.0, Arithmetic::Add | Arithmetic::Subtract))
                && expr.ty.item().is_none() =>
        {
            rest.len()
        }
        ExprKind::Compare(first, rest)
            if first.ty.item().is_none()
                && !matches!(rest[0].0, Comparison::In | Comparison::NotIn) =>
        {
            rest.len()
        }
        ExprKind::Fold { domain, .. } if matches!(&domain.kind, ExprKind::List(items) if !items.is_empty()) => {
            1
        }
        ExprKind::Builtin(row, _) if matches!(row.id, BuiltinId::Abs | BuiltinId::Other) => 1,
        ExprKind::Const(_)
        | ExprKind::Local(_)
        | ExprKind::Field(_)
        | ExprKind::Mover
        | ExprKind::Opponent
        | ExprKind::Stuck => 0,
        ExprKind::Pair(..)
        | ExprKind::Col(_)
        | ExprKind::Row(_)
        | ExprKind::List(_)
        | ExprKind::Not(_) => 0,
        ExprKind::And(all) | ExprKind::Or(all) => all.len(),
        _ => return None,
    };
    expr.children(&mut |child| size = size.saturating_add(light_size(child).unwrap_or(usize::MAX)));
    (size <= 24).then_some(size)
}

impl Lowering<'_> {
    pub fn int(&mut self, expr: &Expr) -> Lowered<Int> {
        self.expr(expr).map(|value| value.int())
    }

    /// The value of an expression that reads only what is known now.
    pub fn known_value(&mut self, expr: &Expr) -> Option<Val> {
        const STEPS: u64 = 20_000;
        let local = |slot: usize| match self.frame.locals.get(slot)?.as_ref()? {
            Local::Fixed(value) => Some(value.constant()),
            _ => Some(None),
        };
        let varies = |part: &Expr| match &part.kind {
            ExprKind::Field(_) | ExprKind::Stuck => true,
            ExprKind::Call(function, _) => function.reads_position,
            ExprKind::Local(slot) => local(*slot) == Some(None),
            _ => false,
        };
        if expr.contains(&varies) {
            return None;
        }
        let locals =
            (0..self.frame.locals.len()).map(|slot| local(slot).flatten().unwrap_or_default());
        let state = State {
            fields: Vec::new(),
            mover: self.mover,
        };
        let (value, steps) =
            Interp::new(self.program, self.budget, state).trial(expr, locals, STEPS);
        self.effort += steps as usize / 8;
        self.cost = self.cost.saturating_add(steps);
        value.as_ref().map(Val::of)
    }

    pub fn expr(&mut self, expr: &Expr) -> Lowered<Val> {
        let value = self.lower(expr)?;
        for part in value.parts() {
            self.rely_on(part);
        }
        Ok(value)
    }

    fn lower(&mut self, expr: &Expr) -> Lowered<Val> {
        let (ty, kind) = (&expr.ty, &expr.kind);
        if !self.is_live {
            return Ok(Self::placeholder(ty));
        }
        let is_heavy = matches!(
            kind,
            ExprKind::Call(..)
                | ExprKind::Builtin(..)
                | ExprKind::Fold { .. }
                | ExprKind::Convert(..)
        ) || ty.item().is_some();
        if let Some(known) = (is_heavy && !matches!(kind, ExprKind::Const(_) | ExprKind::Local(_)))
            .then(|| self.known_value(expr))
            .flatten()
        {
            return Ok(known);
        }
        Ok(match kind {
            ExprKind::Const(value) => Val::of(value),
            ExprKind::Local(slot) => self.local(*slot, ty),
            ExprKind::Field(field) => {
                let bits = self.contents(&self.position.clone());
                self.unpack(
                    &bits,
                    Int::of(self.layout.offset(*field)),
                    &self.layout.fields[*field],
                )
            }
            ExprKind::Mover => Val::Int(Int::known(self.mover as i64)),
            ExprKind::Opponent => Val::Int(Int::known(self.mover.other() as i64)),
            ExprKind::Stuck => Val::Int(self.stuck),
            ExprKind::Pair(col, row) => Val::Cell(CellVal::new(self.int(col)?, self.int(row)?)),
            ExprKind::Col(cell) => Val::Int(self.expr(cell)?.cell().col),
            ExprKind::Row(cell) => Val::Int(self.expr(cell)?.cell().row),
            ExprKind::List(items) => Val::list(
                items
                    .iter()
                    .map(|item| self.expr(item))
                    .collect::<Lowered<_>>()?,
            ),
            ExprKind::Range(..) | ExprKind::Comprehension(..) | ExprKind::Choices(_) => {
                self.built(expr)?
            }
            ExprKind::Not(inner) => {
                let truth = self.int(inner)?;
                Val::Int(self.not(truth))
            }
            ExprKind::Arithmetic(first, rest) => {
                let first = self.expr(first)?;
                rest.iter().try_fold(first, |left, (operator, operand)| {
                    let right = self.expr(operand)?;
                    self.arithmetic(*operator, left, right, ty)
                })?
            }
            ExprKind::Compare(first, rest) => Val::Int(self.comparison(first, rest)?),
            ExprKind::And(operands) | ExprKind::Or(operands) => {
                Val::Int(self.logic(expr, operands)?)
            }
            ExprKind::If(arms, otherwise) => self.conditional(arms, otherwise, ty)?,
            ExprKind::Index(base, index) if matches!(base.ty, Type::Grid(..)) => {
                let (grid, cell) = (self.expr(base)?, self.expr(index)?.cell());
                let board = self.board(&grid, &base.ty)?;
                Val::Int(self.content(&board, cell))
            }
            ExprKind::Index(base, index) => self.index(base, index, ty)?,
            ExprKind::Slice(base, from, to) => self
                .slice(base, from, to)
                .inspect(|list| self.charge(weight(list)))?,
            ExprKind::Len(domain) => Val::Int(self.count(domain)?),
            ExprKind::Convert(inner, how) => self
                .convert(inner, how, ty)
                .inspect(|value| self.charge(weight(value)))?,
            ExprKind::AsSets(inner, depths) => {
                let (value, depths) = (self.expr(inner)?, depths.clone());
                let is_sorted = |members: &Members| depths == [true] && members.values.is_sorted();
                match &value {
                    Val::Packed(view) if matches!(&view.shape, Shape::Set(members) if is_sorted(members)) => {
                        value
                    }
                    _ => self.by_interpreter(&[(&value, ty)], ty, move |args, _| {
                        Some(as_sets(args[0].clone(), &depths))
                    })?,
                }
            }
            ExprKind::Call(function, args) => self.inline(function, args)?,
            ExprKind::Builtin(row, args) => self.builtin(row, args, ty)?,
            ExprKind::Fold { fold, domain, .. } => Val::Int(self.fold(*fold, domain)?),
            ExprKind::Move(..) | ExprKind::Word(..) => return Err(TooLarge),
        })
    }

    fn local(&mut self, slot: usize, ty: &Type) -> Val {
        match self.frame.locals[slot].clone() {
            Some(Local::Fixed(value)) => value,
            Some(Local::Int(variable)) => Val::Int(self.get(variable, ty.bounds())),
            Some(Local::Cell(col, row)) => Val::Cell(CellVal::new(
                self.get(col, Bounds::ANY),
                self.get(row, Bounds::ANY),
            )),
            Some(Local::Buffer(builder)) => self.built_so_far(&builder),
            Some(Local::Boxed(slot)) => Val::Boxed(slot),
            None => Self::placeholder(ty),
        }
    }

    fn inline(&mut self, function: &Function, args: &[Expr]) -> Lowered<Val> {
        self.step()?;
        let args = args
            .iter()
            .map(|arg| self.expr(arg))
            .collect::<Lowered<Vec<_>>>()?;
        self.in_frame(function.body.slots, &function.body.code, |this| {
            args.into_iter()
                .enumerate()
                .for_each(|(slot, arg)| this.frame.locals[slot] = Some(Local::Fixed(arg)));
            if let [Statement::Return(value)] = &function.body.code[..] {
                return this.expr(value);
            }
            this.block(&function.body.code)?;
            this.merged(&this.frame.result.clone(), &function.result)
        })
    }

    fn arithmetic(
        &mut self,
        operator: Arithmetic,
        left: Val,
        right: Val,
        ty: &Type,
    ) -> Lowered<Val> {
        let item = ty.item().unwrap_or(&Type::Unknown);
        Ok(match (&left, &right) {
            (&Val::Int(a), &Val::Int(b)) => Val::Int(self.operate(operator, a, b)),
            (&Val::Cell(cell), &Val::Int(n)) | (&Val::Int(n), &Val::Cell(cell)) => {
                Val::Cell(CellVal::new(
                    self.operate(operator, cell.col, n),
                    self.operate(operator, cell.row, n),
                ))
            }
            (&Val::Cell(a), &Val::Cell(b)) => {
                let (placed, step) = if a.place.is_none() && operator == Arithmetic::Add {
                    (b, a)
                } else {
                    (a, b)
                };
                let place = placed.place.map(|(size, place)| {
                    let rows = self.times(step.row, Int::of(size.cols));
                    let distance = self.plus(rows, step.col);
                    (
                        size,
                        if operator == Arithmetic::Add {
                            self.plus(place, distance)
                        } else {
                            self.minus(place, distance)
                        },
                    )
                });
                Val::Cell(CellVal {
                    col: self.operate(operator, a.col, b.col),
                    row: self.operate(operator, a.row, b.row),
                    place,
                })
            }
            _ => match self.spread(&left, item)?.zip(self.spread(&right, item)?) {
                Some((front, back)) => {
                    self.charge(weight(&left) + 2 * weight(&right));
                    Val::list([front, back].concat())
                }
                None => {
                    self.by_interpreter(&[(&left, ty), (&right, ty)], ty, move |args, meter| {
                        arithmetic(operator, args[0].clone(), args[1].clone(), meter).ok()
                    })?
                }
            },
        })
    }

    fn comparison(&mut self, first: &Expr, rest: &[(Comparison, Expr)]) -> Lowered<Int> {
        let (truth, is_negated) = match rest {
            [(operator @ (Comparison::In | Comparison::NotIn), domain)] => (
                self.membership(first, domain)?,
                *operator == Comparison::NotIn,
            ),
            [(operator @ (Comparison::Equal | Comparison::NotEqual), second)] => (
                self.equality(first, second)?,
                *operator == Comparison::NotEqual,
            ),
            _ => (self.ordering(first, rest)?, false),
        };
        Ok(if is_negated { self.not(truth) } else { truth })
    }

    fn equality(&mut self, first: &Expr, second: &Expr) -> Lowered<Int> {
        let on_grid = |side: &Expr| matches!(&side.kind, ExprKind::Index(base, _) if matches!(base.ty, Type::Grid(..)));
        let (first, second) = if on_grid(second) {
            (second, first)
        } else {
            (first, second)
        };
        let right = self.expr(second)?;
        if let (ExprKind::Index(base, index), true, Some(value)) =
            (&first.kind, on_grid(first), right.constant())
        {
            let (grid, cell) = (self.expr(base)?, self.expr(index)?.cell());
            return self
                .board(&grid, &base.ty)
                .map(|board| self.holds(&board, cell, value.int()));
        }
        let left = self.expr(first)?;
        self.charge(weight(&left).max(weight(&right)) / 8);
        self.are_equal(
            &left,
            &right,
            &first.ty.join(&second.ty).unwrap_or(Type::Unknown),
        )
    }

    fn ordering(&mut self, first: &Expr, rest: &[(Comparison, Expr)]) -> Lowered<Int> {
        let (mut left, mut all, result, refuted) = (
            self.int(first)?,
            Int::known(1),
            Merge::default(),
            Label::default(),
        );
        for (operator, operand) in rest {
            if light_size(operand).is_none() {
                self.goto_if(std::mem::replace(&mut all, Int::known(1)), false, &refuted);
            }
            let condition = match operator {
                Comparison::Less => IntCC::SignedLessThan,
                Comparison::LessOrEqual => IntCC::SignedLessThanOrEqual,
                Comparison::Greater => IntCC::SignedGreaterThan,
                _ => IntCC::SignedGreaterThanOrEqual,
            };
            let right = self.int(operand)?;
            let holds = self.compare(condition, left, right);
            (left, all) = (right, self.and(all, holds));
        }
        self.or_else(&result, all, &refuted, 0)
    }

    /// `value`, or else `other` where the code jumped to the label.
    pub fn or_else(
        &mut self,
        result: &Merge,
        value: Int,
        label: &Label,
        other: i64,
    ) -> Lowered<Int> {
        if !label.is_used() {
            return Ok(value);
        }
        self.deliver(result, Val::Int(value));
        self.place(label);
        self.deliver(result, Val::Int(Int::known(other)));
        self.merged(result, &Type::Bool).map(|value| value.int())
    }

    fn logic(&mut self, expr: &Expr, operands: &[Expr]) -> Lowered<Int> {
        let (is_or, decided) = (matches!(expr.kind, ExprKind::Or(_)), Label::default());
        let mut so_far = Int::known((!is_or).into());
        for operand in operands {
            if light_size(operand).is_none() || so_far.constant().is_some() {
                self.goto_if(
                    std::mem::replace(&mut so_far, Int::known((!is_or).into())),
                    is_or,
                    &decided,
                );
            }
            let truth = self.int(operand)?;
            so_far = if is_or {
                self.or(so_far, truth)
            } else {
                self.and(so_far, truth)
            };
        }
        self.or_else(&Merge::default(), so_far, &decided, is_or.into())
    }

    /// Jumps if the condition is as `wanted`.
    pub fn branch(&mut self, condition: &Expr, wanted: bool, target: &Label) -> Lowered<()> {
        match &condition.kind {
            ExprKind::Not(inner) => self.branch(inner, !wanted, target)?,
            ExprKind::And(operands) | ExprKind::Or(operands) if light_size(condition).is_none() => {
                let (decisive, past) =
                    (matches!(condition.kind, ExprKind::Or(_)), Label::default());
                operands.iter().try_for_each(|operand| {
                    self.branch(
                        operand,
                        decisive,
                        if decisive == wanted { target } else { &past },
                    )
                })?;
                if decisive != wanted {
                    self.goto(target);
                    self.place(&past);
                }
            }
            _ => {
                let truth = self.int(condition)?;
                self.goto_if(truth, wanted, target);
            }
        }
        Ok(())
    }

    fn conditional(&mut self, arms: &[(Expr, Expr)], otherwise: &Expr, ty: &Type) -> Lowered<Val> {
        if let [(condition, value)] = arms
            && ty.is_scalar()
            && light_size(value).is_some_and(|size| size < 6)
            && light_size(otherwise).is_some_and(|size| size < 6)
        {
            let (truth, yes, no) = (self.int(condition)?, self.int(value)?, self.int(otherwise)?);
            return Ok(Val::Int(self.select(truth, yes, no)));
        }
        let result = Merge::default();
        for (condition, value) in arms {
            let next = Label::default();
            self.branch(condition, false, &next)?;
            let value = self.expr(value)?;
            self.deliver(&result, value);
            self.place(&next);
        }
        let value = self.expr(otherwise)?;
        self.deliver(&result, value);
        self.merged(&result, ty)
    }

    fn convert(&mut self, inner: &Expr, how: &Conversion, to: &Type) -> Lowered<Val> {
        if let (Conversion::Items(each), Type::Set(members)) = (how, to)
            && matches!(**each, Conversion::Keep | Conversion::Bound)
        {
            return self.gather_set(inner, members);
        }
        let value = self.expr(inner)?;
        Ok(match (how, to) {
            (Conversion::Bound, _) => Val::Int(self.checked(value.int(), to.bounds())),
            (Conversion::OnBoard, Type::Cell(Some(size))) => {
                let CellVal { col, row, place } = value.cell();
                let [col, row] = [(col, size.cols), (row, size.rows)].map(|(part, count)| {
                    self.checked(
                        part,
                        Bounds {
                            low: 1,
                            high: count as i64,
                        },
                    )
                });
                Val::Cell(CellVal { col, row, place })
            }
            (Conversion::Items(each), Type::Array(_, item) | Type::List(_, item))
                if matches!(**each, Conversion::Keep | Conversion::Bound) =>
            {
                let (length, allowed) = match to {
                    Type::Array(dimension, _) => (
                        self.length(&value)?,
                        Bounds {
                            low: dimension.len as i64,
                            high: dimension.len as i64,
                        },
                    ),
                    Type::List(Some(most), _) => (
                        self.length(&value)?,
                        Bounds {
                            low: 0,
                            high: *most as i64,
                        },
                    ),
                    _ => (Int::known(0), Bounds::ANY),
                };
                self.checked(length, allowed);
                if **each == Conversion::Bound {
                    self.each_of(
                        &value,
                        inner.ty.item().unwrap_or(item),
                        &mut |this, each| Ok(_ = this.checked(each.int(), item.bounds())),
                    )?;
                }
                value
            }
            _ => {
                let (how, target) = (how.clone(), to.clone());
                self.by_interpreter(&[(&value, &inner.ty)], to, move |args, meter| {
                    convert(args[0].clone(), &how, &target)
                        .ok()
                        .filter(|value| meter.spend(value.weight()).is_ok())
                })?
            }
        })
    }

    fn gather_set(&mut self, domain: &Expr, members: &Arc<Members>) -> Lowered<Val> {
        let shape = Shape::Set(members.clone());
        let mut store = self.new_store(words_for(shape.bits()), None, None)?;
        store.loop_writes = [u64::MAX; REGISTERS];
        store.enter_loop();
        self.each(domain, &mut |this, member| {
            let place = this.place_of(members, &member)?;
            let bits = this.contents(&store);
            let old = this.read(&bits, place, 1);
            let change = this.xor(old, Int::known(1));
            this.flip(&mut store, place, 1, change);
            Ok(())
        })?;
        Ok(Val::Packed(Rc::new(View {
            bits: self.contents(&store),
            at: Int::known(0),
            shape,
        })))
    }

    /// The place of a value that must be one of the members.
    pub fn place_of(&mut self, members: &Arc<Members>, value: &Val) -> Lowered<Int> {
        let (is_member, place) = self.place_among(members, value)?;
        self.require(is_member);
        Ok(place.within(Bounds {
            low: 0,
            high: members.values.len() as i64 - 1,
        }))
    }
}
