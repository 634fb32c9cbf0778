//! Statements: changes to the position and to locals, and control.

use std::rc::Rc;

use super::bits::{REGISTERS, mask_in};
use super::boxed::{Runtime, Slot};
use super::buffer::growing;
use super::flow::Label;
use super::int::Int;
use super::packed::View;
use super::steps::shape_weight;
use super::{Frame, Local, Lowered, Lowering, TooLarge, Val};
use crate::interp::Change;
use crate::program::tree::{Arithmetic, Binder, Edit, Expr, ExprKind, Statement, any_statement};
use crate::program::{Bounds, IntShape, Shape, Type, Value};

/// The locals and fields that a block changes.
fn targets(block: &[Statement]) -> Vec<&Expr> {
    let mut found = Vec::new();
    any_statement(block, &mut |statement| {
        found.extend(statement.target().map(Expr::root));
        false
    });
    found
}

/// Whether a loop could tell if its domain ran along with it, and not before it.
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
    domain.contains(&is_changed)
        || any_statement(body, &mut |it| {
            matches!(
                it,
                Statement::Break | Statement::Return(_) | Statement::Require(_)
            )
        })
}

/// The item of a local that the places in some slots lead to.
fn reach<'r>(runtime: &'r mut Runtime, root: Slot, path: &[Slot]) -> Option<&'r mut Value> {
    let places: smallvec::SmallVec<[usize; 4]> = path
        .iter()
        .map(|&slot| runtime[slot].int() as usize)
        .collect();
    runtime
        .meter
        .spend(runtime[root].steps_to_change(&places))
        .ok()?;
    places
        .into_iter()
        .try_fold(&mut runtime[root], |value, place| {
            value.items_mut().get_mut(place)
        })
}

impl<'a> Lowering<'a> {
    pub fn in_frame<T>(
        &mut self,
        slots: usize,
        body: &[Statement],
        inner: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<T> {
        let changing = targets(body)
            .into_iter()
            .filter_map(|root| {
                if let ExprKind::Local(slot) = root.kind {
                    Some(slot)
                } else {
                    None
                }
            })
            .collect();

        let outer = std::mem::replace(
            &mut self.frame,
            Frame {
                locals: vec![None; slots],
                changing,
                growing: growing(body),
                ..Frame::default()
            },
        );
        let result = inner(self);
        self.frame = outer;
        result
    }

    pub fn block(&mut self, block: &[Statement]) -> Lowered<()> {
        block.iter().try_for_each(|statement| {
            if self.is_live {
                self.statement(statement)
            } else {
                Ok(())
            }
        })
    }

    /// The same value, safe from later changes to where it came from.
    fn detached(&mut self, value: Val, ty: &Type) -> Lowered<Val> {
        let item = ty.item().unwrap_or(&Type::Unknown);
        Ok(match &value {
            Val::Packed(view) => Val::Packed(Rc::new(View {
                bits: self.frozen(&view.bits)?,
                ..(**view).clone()
            })),
            Val::Items(items) => Val::Items(
                items
                    .iter()
                    .map(|each| self.detached(each.clone(), item))
                    .collect::<Lowered<_>>()?,
            ),
            Val::Boxed(_) => {
                let slot = self.new_slot();
                self.box_into(slot, &value, ty).map(|()| Val::Boxed(slot))?
            }
            _ => value,
        })
    }

    fn statement(&mut self, statement: &Statement) -> Lowered<()> {
        match statement {
            Statement::Let(slot, expr) => {
                let value = self.expr(expr)?;
                self.frame.locals[*slot] =
                    Some(match (self.frame.changing.contains(slot), value) {
                        (false, value) => Local::Fixed(self.detached(value, &expr.ty)?),
                        (_, Val::Int(int)) => Local::Int(self.variable(int)),
                        (_, Val::Cell(cell)) => {
                            Local::Cell(self.variable(cell.col), self.variable(cell.row))
                        }
                        (_, value)
                            if let Some(ty @ Type::List(most, _)) =
                                &self.frame.growing.get(slot).cloned()
                                && let Some(builder) = self.builder(ty, *most)? =>
                        {
                            self.refill(&builder, &value, &expr.ty)
                                .map(|()| Local::Buffer(builder))?
                        }
                        (_, value) => {
                            let own = self.new_slot();
                            self.box_into(own, &value, &expr.ty)
                                .map(|()| Local::Boxed(own))?
                        }
                    });
            }
            Statement::Assign(place, expr) => {
                let value = self.expr(expr)?;
                match place.root().kind {
                    ExprKind::Local(slot) => self.assign_local(slot, place, &value, &expr.ty)?,
                    _ => {
                        self.writing(statement, |this| this.assign_field(place, value, &expr.ty))?
                    }
                }
            }
            Statement::Edit(place, edit, _) => match place.root().kind {
                ExprKind::Local(slot) => self.edit_local(slot, place, edit)?,
                _ => self.writing(statement, |this| this.edit_field(place, edit))?,
            },
            Statement::If(arms, otherwise) => {
                let done = Label::default();
                for (condition, body) in arms {
                    let next = Label::default();
                    self.branch(condition, false, &next)?;
                    self.block(body)?;
                    self.goto(&done);
                    self.place(&next);
                }
                self.block(otherwise)?;
                self.place(&done);
            }
            Statement::For(binder, domain, body) => {
                self.writing(statement, |this| this.for_loop(binder, domain, body))?
            }
            Statement::While(condition, body) => self.writing(statement, |this| {
                let done = Label::default();
                this.repeat(u128::MAX, &mut |this| {
                    this.branch(condition, false, &done)
                        .and_then(|()| this.round(body, &done))
                })?;
                this.place(&done);
                Ok(())
            })?,
            Statement::Break | Statement::Continue => {
                let labels = self.frame.loops.last().ok_or(TooLarge)?.clone();
                self.goto(&labels[usize::from(matches!(statement, Statement::Continue))]);
            }
            Statement::Return(expr) => {
                let value = self.expr(expr)?;
                self.deliver(&self.frame.result.clone(), value);
            }
            Statement::Require(condition) => {
                self.branch(condition, false, &self.illegal.clone())?
            }
            Statement::Again => self.set(self.again, Int::known(1)),
            Statement::Gain(points) => {
                let (points, so_far) = (self.int(points)?, self.get(self.gain, Bounds::ANY));
                let total = self.operate(Arithmetic::Add, so_far, points);
                self.set(self.gain, total);
            }
        }
        Ok(())
    }

    /// Notes the fields that a statement changes, for any loop that its code turns out to have.
    fn writing(
        &mut self,
        statement: &Statement,
        inner: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        let outer = self.position.loop_writes;
        for root in targets(std::slice::from_ref(statement)) {
            let ExprKind::Field(field) = root.kind else {
                continue;
            };
            let [from, to] = [field, field + 1].map(|field| self.layout.offset(field) as i64);
            (0..REGISTERS)
                .for_each(|word| self.position.loop_writes[word] |= mask_in(word, from, to));
        }
        let result = inner(self);
        self.position.loop_writes = outer;
        result
    }

    fn round(&mut self, body: &[Statement], done: &Label) -> Lowered<()> {
        let next = Label::default();
        self.frame.loops.push([done.clone(), next.clone()]);
        self.block(body)?;
        self.frame.loops.pop();
        self.place(&next);
        Ok(())
    }

    fn for_loop(&mut self, binder: &Binder, domain: &Expr, body: &[Statement]) -> Lowered<()> {
        let done = Label::default();
        let mut round =
            |this: &mut Self, item: Val| this.bound(binder, item, |this| this.round(body, &done));
        if matches!(domain.kind, ExprKind::Range(..)) || !could_tell(domain, body) {
            self.each(domain, &mut round)?;
        } else {
            let list = self.expr(domain)?;
            let list = self.detached(list, &domain.ty)?;
            self.each_of(
                &list,
                domain.ty.item().unwrap_or(&Type::Unknown),
                &mut round,
            )?;
        }
        self.place(&done);
        Ok(())
    }

    /// Where a place lies in the position, and its shape.
    fn locate(&mut self, place: &Expr) -> Lowered<(Int, &'a Shape)> {
        let (base, index) = match &place.kind {
            ExprKind::Field(field) => {
                return Ok((
                    Int::of(self.layout.offset(*field)),
                    &self.layout.fields[*field],
                ));
            }
            ExprKind::Index(base, index) => (base, index),
            _ => return Err(TooLarge),
        };
        let ((at, shape), number) = (self.locate(base)?, self.int(index)?);
        let Shape::Items { item, .. } = shape else {
            return Err(TooLarge);
        };
        let length = self.length_at(at, shape)?;
        let place = self.position(number, base.ty.first_index(), length);
        Ok((self.item_at(at, place, item), item))
    }

    fn item_at(&mut self, at: Int, place: Int, item: &Shape) -> Int {
        let offset = self.times(place, Int::of(item.bits()));
        self.plus(at, offset)
    }

    fn length_at(&mut self, at: Int, shape: &Shape) -> Lowered<Int> {
        let bits = self.contents(&self.position.clone());
        let list = self.unpack(&bits, at, shape);
        self.length(&list)
    }

    fn assign_field(&mut self, place: &Expr, value: Val, ty: &Type) -> Lowered<()> {
        if let ExprKind::Index(board, index) = &place.kind
            && let Type::Grid(size, kind) = &board.ty
        {
            let ((at, _), cell) = (self.locate(board)?, self.expr(index)?.cell());
            let (is_on, place) = self.place_on(*size, cell);
            self.require(is_on);
            let first = self.plus(
                at,
                place.within(Bounds {
                    low: 0,
                    high: size.area() as i64 - 1,
                }),
            );
            for plane in 0..kind.len() {
                let (at, bit) = (
                    self.plus(first, Int::of(plane * size.area())),
                    self.equals(value.int(), Int::of(plane + 1)),
                );
                self.write_bit(at, bit);
            }
            return Ok(());
        }
        let (value, (at, shape)) = (self.detached(value, ty)?, self.locate(place)?);
        self.store(at, shape, &value, ty)
    }

    fn store_int(&mut self, at: Int, shape: IntShape, value: Int) {
        let value = self.checked(value, shape.bounds());
        let code = self.minus(value, Int::known(shape.low));
        self.write(at, shape.bits as usize, code);
    }

    /// Fails if the layout is too narrow for the value.
    fn store(&mut self, at: Int, shape: &Shape, value: &Val, ty: &Type) -> Lowered<()> {
        match (shape, value) {
            _ if !self.is_live => {}
            (Shape::Int(int), _) => self.store_int(at, *int, value.int()),
            (Shape::Cell(col, row), _) => {
                let row_at = self.plus(at, Int::known(col.bits.into()));
                self.store_int(at, *col, value.cell().col);
                self.store_int(row_at, *row, value.cell().row);
            }
            (Shape::Items { item, room, length }, _) if !matches!(value, Val::Packed(view) if view.shape == *shape) =>
            {
                let (count, item_ty) = (self.length(value)?, ty.item().unwrap_or(&Type::Unknown));
                let (count, length_at) = (
                    self.checked(
                        count,
                        Bounds {
                            low: 0,
                            high: *room as i64,
                        },
                    ),
                    self.plus(at, Int::of(room * item.bits())),
                );
                self.store_int(length_at, *length, count);
                if !count.is(*room as i64) {
                    self.copy(at, room * item.bits(), None)?;
                }
                let is_set =
                    matches!(value, Val::Packed(view) if matches!(view.shape, Shape::Set(_)));
                let (list, last) = (
                    if is_set {
                        Val::Boxed(self.boxed(value, ty)?)
                    } else {
                        value.clone()
                    },
                    self.minus(count, Int::known(1)),
                );
                self.count_up(Int::known(0), last, &mut |this, place| {
                    let (each, at) = (
                        this.item(&list, place, item_ty)?,
                        this.item_at(at, place, item),
                    );
                    this.store(at, item, &each, item_ty)
                })?;
            }
            _ => {
                let view = self.as_view(value, shape, ty)?;
                self.copy(at, shape.bits(), Some((&view.bits, view.at)))?;
            }
        }
        Ok(())
    }

    fn edit_field(&mut self, place: &Expr, edit: &Edit) -> Lowered<()> {
        let (at, shape) = self.locate(place)?;
        self.charge(if matches!(edit, Edit::Append(_)) {
            0
        } else {
            shape_weight(shape) / 8
        });
        match (shape, edit) {
            (Shape::Set(members), Edit::Add(member)) => {
                let place = self
                    .expr(member)
                    .and_then(|member| self.place_of(members, &member))?;
                let at = self.plus(at, place);
                self.write_bit(at, Int::known(1));
                Ok(())
            }
            (Shape::Set(members), Edit::Remove(member)) => {
                let (is_member, place) = self
                    .expr(member)
                    .and_then(|member| self.place_among(members, &member))?;
                self.when(is_member, |this| {
                    let at = this.plus(
                        at,
                        place.within(Bounds {
                            low: 0,
                            high: members.values.len() as i64 - 1,
                        }),
                    );
                    this.write_bit(at, Int::known(0));
                    Ok(())
                })
            }
            _ => self.edit_list(at, shape, self.program.storage(place), edit),
        }
    }

    fn edit_list(&mut self, at: Int, shape: &Shape, ty: &Type, edit: &Edit) -> Lowered<()> {
        let (Shape::Items { item, room, length }, one) = (shape, Int::known(1)) else {
            return Err(TooLarge);
        };
        let (count, length_at) = (
            self.length_at(at, shape)?,
            self.plus(at, Int::of(room * item.bits())),
        );
        let move_item = |this: &mut Self, from: Int, to: Int| {
            let (bits, from, to) = (
                this.contents(&this.position.clone()),
                this.item_at(at, from, item),
                this.item_at(at, to, item),
            );
            this.copy(to, item.bits(), Some((&bits, from)))
        };
        let (index, value) = match edit {
            Edit::Append(value) => (None, value),
            Edit::Insert(index, value) => (Some(self.int(index)?), value),
            Edit::Pop(index) => {
                let number = self.int(index)?;
                let (place, last) = (
                    self.position(number, 1, count),
                    self.minus(count, one).within(Bounds {
                        low: 0,
                        high: *room as i64,
                    }),
                );
                let next = self.plus(place, one);
                self.count_up(next, last, &mut |this, from| {
                    let to = this.minus(from, one);
                    move_item(this, from, to)
                })?;
                let last_at = self.item_at(at, last, item);
                self.copy(last_at, if *room == 0 { 0 } else { item.bits() }, None)?;
                self.store_int(length_at, *length, last);
                return Ok(());
            }
            Edit::Add(_) | Edit::Remove(_) => return Err(TooLarge),
        };
        let most = if let Type::List(Some(most), _) = ty {
            *most.min(room)
        } else {
            *room
        };
        let new = self
            .expr(value)
            .and_then(|new| self.detached(new, &value.ty))?;
        let count = self.checked(
            count,
            Bounds {
                low: 0,
                high: most as i64 - 1,
            },
        );
        let (longer, mut place) = (self.plus(count, one), count);
        if let Some(number) = index {
            place = self.position(number, 1, longer);
            let moved = self.minus(count, place);
            self.count_up(one, moved, &mut |this, back| {
                let from = this.minus(count, back).within(Bounds {
                    low: 0,
                    high: count.high,
                });
                let to = this.plus(from, one);
                move_item(this, from, to)
            })?;
        }
        self.charge(shape_weight(item) / 2);
        let new_at = self.item_at(at, place, item);
        self.store_int(length_at, *length, longer);
        self.store(new_at, item, &new, &value.ty)
    }

    /// Slots that hold the places, counted from 0, that lead down to an item of a local.
    fn path(&mut self, place: &Expr) -> Lowered<Vec<Slot>> {
        let ExprKind::Index(base, index) = &place.kind else {
            return Ok(Vec::new());
        };
        let (mut path, number) = (self.path(base)?, self.int(index)?);
        let place = self.operate(
            Arithmetic::Subtract,
            number,
            Int::known(base.ty.first_index()),
        );
        path.push(self.boxed(&Val::Int(place), &Type::INT)?);
        Ok(path)
    }

    fn assign_local(&mut self, slot: usize, place: &Expr, value: &Val, ty: &Type) -> Lowered<()> {
        match (self.frame.locals[slot].clone(), &place.kind) {
            _ if !self.is_live => {}
            (Some(Local::Int(variable)), _) => self.set(variable, value.int()),
            (Some(Local::Cell(col, row)), _) => {
                self.set(col, value.cell().col);
                self.set(row, value.cell().row);
            }
            (Some(Local::Boxed(root)), ExprKind::Index(board, index))
                if let Type::Grid(size, _) = board.ty =>
            {
                let (path, cell) = (self.path(board)?, self.expr(index)?.cell());
                let (is_on, place) = self.place_on(size, cell);
                self.require(is_on);
                self.perform([place, value.int()], move |runtime, [place, held]| {
                    let Value::Grid(grid) = reach(runtime, root, &path)? else {
                        return None;
                    };
                    std::sync::Arc::make_mut(grid)
                        .cells
                        .get_mut(place as usize)
                        .map(|cell| *cell = held as u8)
                });
            }
            (Some(Local::Boxed(root)), _) => {
                let (path, (passed, args)) = (self.path(place)?, self.pass(value, ty)?);
                self.perform(args, move |runtime, args| {
                    let value = passed.value(runtime, args);
                    reach(runtime, root, &path).map(|target| *target = value)
                });
            }
            _ => return Err(TooLarge),
        }
        Ok(())
    }

    fn edit_local(&mut self, slot: usize, place: &Expr, edit: &Edit) -> Lowered<()> {
        if let (Some(Local::Buffer(builder)), Edit::Append(item)) =
            (self.frame.locals[slot].clone(), edit)
        {
            return self.expr(item).map(|item| self.append(&builder, &item));
        }
        let Some(Local::Boxed(root)) = self.frame.locals[slot] else {
            return Err(TooLarge);
        };
        let (path, ty) = (self.path(place)?, place.ty.clone());
        let index = if let Edit::Insert(index, _) = edit {
            Some(
                self.expr(index)
                    .and_then(|index| self.boxed(&index, &Type::INT))?,
            )
        } else {
            None
        };
        let (Edit::Append(operand)
        | Edit::Insert(_, operand)
        | Edit::Pop(operand)
        | Edit::Add(operand)
        | Edit::Remove(operand)) = edit;
        let (passed, args) = self
            .expr(operand)
            .and_then(|value| self.pass(&value, &operand.ty))?;
        let change: fn(Value, Option<i64>, usize) -> Option<Change> = match edit {
            Edit::Append(_) => |value, _, count| Some(Change::Insert(count, value)),
            Edit::Insert(..) => |value, number, count| {
                Some(Change::Insert(
                    usize::try_from(number?)
                        .ok()?
                        .checked_sub(1)
                        .filter(|&at| at <= count)?,
                    value,
                ))
            },
            Edit::Pop(_) => |number, _, count| {
                Some(Change::Pop(
                    usize::try_from(number.int())
                        .ok()?
                        .checked_sub(1)
                        .filter(|&at| at < count)?,
                ))
            },
            Edit::Add(_) => |value, _, _| Some(Change::Add(value)),
            Edit::Remove(_) => |value, _, _| Some(Change::Remove(value)),
        };
        self.perform(args, move |runtime, args| {
            let (value, number) = (
                passed.value(runtime, args),
                index.map(|index| runtime[index].int()),
            );
            let count = reach(runtime, root, &path)?.items().len();
            let change = change(value, number, count)?;
            runtime.meter.spend(change.steps(count)).ok()?;
            change.apply(reach(runtime, root, &path)?, &ty).ok()
        });
        Ok(())
    }
}
