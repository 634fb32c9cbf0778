//! Loops over domains, and all that is made of them: folds, membership, indexing and new lists.

use std::sync::Arc;

use cranelift_codegen::ir::condcodes::IntCC;

use super::flow::{Body, Label, Merge};
use super::int::{Int, hull};
use super::packed::{View, board_of};
use super::{CellVal, Local, Lowered, Lowering, Val};
use crate::program::builtins::Fold;
use crate::program::tree::{Arithmetic, Binder, Clause, Expr, ExprKind};
use crate::program::{Bounds, Members, Shape, Type, Value};

fn item_type(domain: &Expr) -> &Type {
    domain.ty.item().unwrap_or(&Type::Unknown)
}

impl<'a> Lowering<'a> {
    /// Writes the body for each item. It is as lazy as the interpreter, and no lazier.
    pub fn each(&mut self, domain: &Expr, body: Body<'_, 'a, Val>) -> Lowered<()> {
        match &domain.kind {
            ExprKind::Range(low, high) => {
                let (low, high) = (self.int(low)?, self.int(high)?);
                self.count_up(low, high, &mut |this, n| body(this, Val::Int(n)))
            }
            ExprKind::Comprehension(item, clauses) => self.comprehend(item, clauses, body),
            ExprKind::Choices(domains) => self.each_choice(domains, item_type(domain), body),
            _ => {
                let list = self.expr(domain)?;
                self.each_of(&list, item_type(domain), body)
            }
        }
    }

    pub fn each_of(&mut self, list: &Val, ty: &Type, body: Body<'_, 'a, Val>) -> Lowered<()> {
        const PICKED: usize = 4;
        if let Val::Packed(view) = list
            && let Shape::Set(members) = &view.shape
        {
            return self.each_member(view, members, body);
        }
        let spilled = match (list, ty) {
            (Val::Items(items), Type::Cell(_)) if items.len() > PICKED => {
                vec![
                    self.spilled(items, |item| item.cell().col)?,
                    self.spilled(items, |item| item.cell().row)?,
                ]
            }
            (Val::Items(items), _) if items.len() > PICKED && ty.is_scalar() => {
                vec![self.spilled(items, Val::int)?]
            }
            _ => Vec::new(),
        };
        let length = self.length(list)?;
        let last = self.minus(length, Int::known(1));
        self.count_up(Int::known(0), last, &mut |this, place| {
            let mut load = |&(address, bounds): &(Int, Bounds)| {
                let address = this.word_address(address, place);
                this.load(address, 0).within(bounds)
            };
            let item = match &spilled[..] {
                [int] if place.constant().is_none() => Val::Int(load(int)),
                [col, row] if place.constant().is_none() => {
                    Val::Cell(CellVal::new(load(col), load(row)))
                }
                _ => this.item(list, place, ty)?,
            };
            body(this, item)
        })
    }

    fn each_member(
        &mut self,
        view: &View,
        members: &Members,
        body: Body<'_, 'a, Val>,
    ) -> Lowered<()> {
        let (count, board, values) = (
            members.values.len(),
            board_of(members),
            Val::Known(Value::list(members.values.iter().cloned())),
        );
        let words: Vec<Val> = (0..count)
            .step_by(64)
            .map(|from| Val::Int(self.read_view(view, Int::of(from), (count - from).min(64))))
            .collect();
        let base = self.variable(Int::known(-64));
        let is_short = words.len() == 1;
        self.each_of(&Val::Items(words.into()), &Type::INT, &mut |this, word| {
            let before = this.get(
                base,
                Bounds {
                    low: -64,
                    high: count as i64,
                },
            );
            let from = if is_short {
                Int::known(0)
            } else {
                this.plus(before, Int::known(64))
            };
            this.set(base, from);
            let (rest, done) = (this.variable(word.int()), Label::default());
            this.goto_if(word.int(), false, &done);
            this.repeat(count.min(64) as u128, &mut |this| {
                let bits = this.get(rest, Bounds::ANY);
                let (lowest, below) = (this.lowest_one(bits), this.minus(bits, Int::known(1)));
                let (place, others) = (
                    this.plus(from, lowest).within(Bounds {
                        low: 0,
                        high: count as i64 - 1,
                    }),
                    this.and(bits, below),
                );
                let member = match (board, members.run_from) {
                    (Some(size), _) => Val::Cell(this.cell_at(size, place)),
                    (_, Some(first)) => Val::Int(this.plus(place, Int::known(first))),
                    _ => this.item(&values, place, &members.ty)?,
                };
                body(this, member)?;
                this.set(rest, others);
                this.goto_if(others, false, &done);
                Ok(())
            })?;
            this.place(&done);
            Ok(())
        })
    }

    fn each_choice(&mut self, domains: &Expr, ty: &Type, body: Body<'_, 'a, Val>) -> Lowered<()> {
        let lists = self.expr(domains)?;
        let lists = self.boxed(&lists, &domains.ty)?;
        let last = self.call(
            [],
            Bounds {
                low: -1,
                high: i64::MAX,
            },
            move |runtime, _| {
                runtime[lists]
                    .items()
                    .iter()
                    .try_fold(1i64, |count, list| {
                        count.checked_mul(list.items().len() as i64)
                    })
                    .map(|count| count - 1)
            },
        );
        self.count_up(Int::known(0), last, &mut |this, number| {
            let choice = this.produce([number], ty, move |runtime, [number, _]| {
                let mut rest = number as usize;
                let mut pick = |list: &Value| {
                    let (items, number) = (list.items(), rest);
                    rest = number.checked_div(items.len())?;
                    items.get(number % items.len()).cloned()
                };
                let mut picks = runtime[lists]
                    .items()
                    .iter()
                    .rev()
                    .map(&mut pick)
                    .collect::<Option<Vec<_>>>()?;
                picks.reverse();
                Some(Value::List(Arc::new(picks)))
            });
            body(this, choice)
        })
    }

    /// Runs `inner` with a loop's names bound.
    pub fn bound<T>(
        &mut self,
        binder: &Binder,
        value: Val,
        inner: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<T> {
        let bindings = match *binder {
            Binder::Local(slot) => vec![(slot, value)],
            Binder::Apart(col, row) => vec![
                (col, Val::Int(value.cell().col)),
                (row, Val::Int(value.cell().row)),
            ],
            Binder::Field(..) | Binder::Mover => return Err(super::TooLarge),
        };
        bindings
            .iter()
            .for_each(|(slot, value)| self.frame.locals[*slot] = Some(Local::Fixed(value.clone())));
        let result = inner(self);
        bindings
            .iter()
            .for_each(|(slot, _)| self.frame.locals[*slot] = None);
        result
    }

    fn comprehend(
        &mut self,
        item: &Expr,
        clauses: &[Clause],
        body: Body<'_, 'a, Val>,
    ) -> Lowered<()> {
        match clauses.split_first() {
            _ if !self.is_live => Ok(()),
            None => self.expr(item).and_then(|value| body(self, value)),
            Some((Clause::If(condition), rest)) => {
                let skipped = Label::default();
                self.branch(condition, false, &skipped)?;
                self.comprehend(item, rest, body)?;
                self.place(&skipped);
                Ok(())
            }
            Some((Clause::For(binder, domain), rest)) => self.each(domain, &mut |this, value| {
                this.bound(binder, value, |this| this.comprehend(item, rest, body))
            }),
        }
    }

    /// A range, a comprehension or choices, as a value.
    pub fn built(&mut self, domain: &Expr) -> Lowered<Val> {
        if let ExprKind::Comprehension(item, clauses) = &domain.kind
            && let [Clause::For(binder, source)] = &clauses[..]
            && let Some(list) = if source.is_lazy() {
                self.known_value(source)
            } else {
                Some(self.expr(source)?)
            }
            && let Some(values) = self.spread(&list, item_type(source))?
        {
            let each = |value| {
                self.step()
                    .and_then(|()| self.bound(binder, value, |this| this.expr(item)))
            };
            return values
                .into_iter()
                .map(each)
                .collect::<Lowered<_>>()
                .map(Val::list);
        }
        if let Some(builder) = self.builder(&domain.ty, self.most_items(domain))? {
            return self.collect(builder, domain);
        }
        let slot = self.new_slot();
        self.begin_list(slot);
        self.each(domain, &mut |this, item| {
            this.push(slot, &item, item_type(domain))
        })?;
        Ok(Val::Boxed(slot))
    }

    pub fn count(&mut self, domain: &Expr) -> Lowered<Int> {
        match &domain.kind {
            ExprKind::Range(low, high) => {
                let (low, high) = (self.int(low)?, self.int(high)?);
                let distance = self.operate(Arithmetic::Subtract, high, low);
                let length = self.operate(Arithmetic::Add, distance, Int::known(1));
                Ok(self.greatest(length, Int::known(0)))
            }
            _ if domain.is_lazy() => self.fold_with(Fold::Sum, domain, |_| Int::known(1)),
            _ => self.expr(domain).and_then(|list| self.length(&list)),
        }
    }

    fn fold_step(&mut self, fold: Fold, so_far: Int, item: Int) -> Int {
        match fold {
            Fold::Min => self.least(so_far, item),
            Fold::Max => self.greatest(so_far, item),
            Fold::Sum => self.operate(Arithmetic::Add, so_far, item),
            Fold::Product => self.operate(Arithmetic::Multiply, so_far, item),
            Fold::Xor => self.xor(so_far, item),
            Fold::Any => self.or(so_far, item),
            Fold::All => self.and(so_far, item),
        }
    }

    pub fn fold(&mut self, fold: Fold, domain: &Expr) -> Lowered<Int> {
        if let ExprKind::List(items) = &domain.kind
            && let Some((first, rest)) = items.split_first()
        {
            let first = self.int(first)?;
            return rest.iter().try_fold(first, |so_far, item| {
                self.int(item)
                    .map(|item| self.fold_step(fold, so_far, item))
            });
        }
        if let Some(result) = self.fold_by_mask(fold, domain)? {
            return Ok(result);
        }
        let Some(decisive) = fold.decided_by() else {
            return self.fold_with(fold, domain, Val::int);
        };
        let (decided, is_any) = (Label::default(), decisive == 1);
        match &domain.kind {
            ExprKind::Comprehension(item, clauses) => {
                // The item becomes a last condition, so that it branches and makes no value.
                let test = if is_any {
                    (**item).clone()
                } else {
                    Expr {
                        kind: ExprKind::Not(item.clone()),
                        ..(**item).clone()
                    }
                };
                let (clauses, unit) = (
                    [&clauses[..], &[Clause::If(test)]].concat(),
                    Expr {
                        kind: ExprKind::Const(true.into()),
                        ..(**item).clone()
                    },
                );
                self.comprehend(&unit, &clauses, &mut |this, _| {
                    this.goto(&decided);
                    Ok(())
                })?;
            }
            _ => self.each(domain, &mut |this, item| {
                this.goto_if(item.int(), is_any, &decided);
                Ok(())
            })?,
        }
        self.or_else(
            &Merge::default(),
            Int::known(1 - decisive),
            &decided,
            decisive,
        )
    }

    fn fold_with(&mut self, fold: Fold, domain: &Expr, measure: fn(&Val) -> Int) -> Lowered<Int> {
        let start = fold.start().unwrap_or(if fold == Fold::Min {
            i64::MAX
        } else {
            i64::MIN
        });
        let (result, seen, outer) = (
            self.variable(Int::known(start)),
            self.variable(Int::known(0)),
            self.repeats,
        );
        let mut bounds = fold.start().map(|start| Int::known(start).bounds());
        self.each(domain, &mut |this, item| {
            let (item, times) = (
                measure(&item),
                if this.repeats == u128::MAX {
                    i128::MAX
                } else {
                    (this.repeats / outer).try_into().unwrap_or(i128::MAX)
                },
            );
            let grown = |bound: i64, step: i64| {
                i128::from(step)
                    .checked_mul(times)?
                    .checked_add(bound.into())?
                    .try_into()
                    .ok()
            };
            // These bounds hold before and after each round, however many there are.
            let after = match (fold, bounds) {
                (Fold::Sum, Some(Bounds { low, high })) => grown(low, item.low.min(0))
                    .zip(grown(high, item.high.max(0)))
                    .map(|(low, high)| Bounds { low, high }),
                (Fold::Min | Fold::Max, _) => {
                    Some(bounds.map_or(item.bounds(), |bounds| hull(bounds, item.bounds())))
                }
                _ => None,
            };
            bounds = Some(after.unwrap_or(Bounds::ANY));
            let so_far = this.get(result, Bounds::ANY);
            let next = if fold == Fold::Sum && after.is_some() {
                this.plus(so_far, item)
            } else {
                this.fold_step(fold, so_far, item)
            };
            this.set(result, next);
            this.set(seen, Int::known(1));
            Ok(())
        })?;
        if fold.start().is_none() {
            let seen = self.get(seen, super::int::TRUTH);
            self.require(seen);
        }
        Ok(self.get(result, bounds.unwrap_or(Bounds::ANY)))
    }

    pub fn membership(&mut self, sought: &Expr, domain: &Expr) -> Lowered<Int> {
        const COMPARED: usize = 6;
        let (value, ty, found) = (self.expr(sought)?, item_type(domain), Label::default());
        if let ExprKind::Range(low, high) = &domain.kind {
            let (low, high) = (self.int(low)?, self.int(high)?);
            let [above, below] = [(low, value.int()), (value.int(), high)]
                .map(|(a, b)| self.compare(IntCC::SignedLessThanOrEqual, a, b));
            return Ok(self.and(above, below));
        }
        let joint = sought.ty.join(ty).unwrap_or(Type::Unknown);
        let mut test = |this: &mut Self, item: Val| {
            this.are_equal(&value, &item, &joint)
                .map(|same| this.goto_if(same, true, &found))
        };
        match if domain.is_lazy() {
            self.known_value(domain)
        } else {
            Some(self.expr(domain)?)
        } {
            Some(Val::Packed(ref view)) if let Shape::Set(members) = &view.shape => {
                let (is_member, place) = self.place_among(members, &value)?;
                return Ok(self.bit_if(view, is_member, place, 0, members.values.len()));
            }
            Some(Val::Known(list)) if list.items().len() > COMPARED => {
                return Ok(self
                    .place_among(&Arc::new(Members::new(joint.clone(), list.items())), &value)?
                    .0);
            }
            Some(list) => self.each_of(&list, ty, &mut test)?,
            None => self.each(domain, &mut test)?,
        }
        self.or_else(&Merge::default(), Int::known(0), &found, 1)
    }

    /// Where the item with a number is among `length` items. Fails if there is none.
    pub fn position(&mut self, number: Int, first: i64, length: Int) -> Int {
        let place = self.operate(Arithmetic::Subtract, number, Int::known(first));
        let place = self.checked(
            place,
            Bounds {
                low: 0,
                high: if length.constant().is_some() {
                    length.high - 1
                } else {
                    i64::MAX
                },
            },
        );
        let is_inside = self.less(place, length);
        self.require(is_inside);
        place.within(Bounds {
            low: 0,
            high: length.high - 1,
        })
    }

    pub fn index(&mut self, base: &Expr, index: &Expr, ty: &Type) -> Lowered<Val> {
        let number = self.int(index)?;
        let Some(list) = (if base.is_lazy() {
            self.known_value(base)
        } else {
            Some(self.expr(base)?)
        }) else {
            let number = self.checked(
                number,
                Bounds {
                    low: 1,
                    high: i64::MAX,
                },
            );
            let (left, result) = (self.variable(number), Merge::default());
            self.each(base, &mut |this, item| {
                let before = this.get(left, Bounds::ANY);
                let (is_it, after) = (
                    if number.is(1) {
                        number
                    } else {
                        this.equals(before, Int::known(1))
                    },
                    this.minus(before, Int::known(1)),
                );
                this.set(left, after);
                this.when(is_it, |this| {
                    this.deliver(&result, item);
                    Ok(())
                })
            })?;
            return self.merged(&result, ty);
        };
        let length = self.length(&list)?;
        let place = self.position(number, base.ty.first_index(), length);
        self.item(&list, place, ty)
    }

    pub fn slice(&mut self, base: &Expr, from: &Expr, to: &Expr) -> Lowered<Val> {
        let (from, to, list, ty) = (
            self.int(from)?,
            self.int(to)?,
            self.expr(base)?,
            item_type(base),
        );
        let length = self.length(&list)?;
        let item = |this: &mut Self, number: Int| {
            let place = this.position(number, base.ty.first_index(), length);
            this.item(&list, place, ty)
        };
        if let Some((from, to)) = from
            .constant()
            .zip(to.constant())
            .filter(|(from, to)| to.saturating_sub(*from) < 64)
        {
            return (from..=to)
                .map(|number| item(self, Int::known(number)))
                .collect::<Lowered<_>>()
                .map(Val::list);
        }
        let slot = self.new_slot();
        self.begin_list(slot);
        self.count_up(from, to, &mut |this, number| {
            item(this, number).and_then(|item| this.push(slot, &item, ty))
        })?;
        Ok(Val::Boxed(slot))
    }
}
