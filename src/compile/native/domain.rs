//! Loops over domains, and what is made of them: membership, indexing and new lists.
//!
//! A domain is any list or set. A *lazy* one (a range, a comprehension, choices) gives its items
//! one at a time, so that a loop over it makes no list.

use std::sync::Arc;

use super::flow::{Label, Merge, On};
use super::int::{Int, NATURAL, between, hull, places};
use super::loops::Body;
use super::packed::{MOST_SPREAD, board_of};
use super::value::{Val, View, item_type};
use super::{Lowered, Lowering};
use crate::program::builtins::BuiltinId;
use crate::program::tree::{Arithmetic, Clause, Expr, ExprKind};
use crate::program::{Bounds, Members, Shape, Type, Value};

/// A loop picks among up to this many items by selects. More are put on the stack, and loaded.
const MOST_PICKED: usize = 4;
/// `in` compares with up to this many constants one by one. Among more, it looks the value up.
const MOST_COMPARED: usize = 6;

/// One part of each item of a list, on the stack.
struct Spilled {
    address: Int,
    bounds: Bounds,
}

/// The choice of one item from each list that has a given place, where the last list's item
/// changes fastest.
fn nth_choice(lists: &[Value], mut place: usize) -> Option<Value> {
    let mut picks = Vec::with_capacity(lists.len());
    for list in lists.iter().rev() {
        let items = list.items();
        picks.push(items[place.checked_rem(items.len())?].clone());
        place /= items.len();
    }
    picks.reverse();
    Some(Value::List(Arc::new(picks)))
}

impl<'a> Lowering<'a> {
    /// Writes the body for each item. It is as lazy as the interpreter, and no lazier.
    pub fn each(&mut self, domain: &Expr, body: Body<'_, 'a, Val>) -> Lowered<()> {
        let item_ty = item_type(&domain.ty);
        match &domain.kind {
            ExprKind::Range(low, high) => {
                let low = self.int(low)?;
                let high = self.int(high)?;
                self.count_up(low, high, &mut |this, n| body(this, Val::Int(n)))
            }
            ExprKind::Comprehension(item, clauses) => self.comprehend(item, clauses, body),
            ExprKind::Choices(domains) => self.each_choice(domains, item_ty, body),
            ExprKind::Builtin(row, args) if row.id == BuiltinId::Ray => {
                self.each_of_ray(args, body)
            }
            _ => {
                let list = self.expr(domain)?;
                self.each_of(&list, item_ty, body)
            }
        }
    }

    /// The same for a value, whose items have the type `ty`. The body must not change the list.
    pub fn each_of(&mut self, list: &Val, ty: &Type, body: Body<'_, 'a, Val>) -> Lowered<()> {
        if let Val::Packed(view) = list
            && let Shape::Set(members) = &view.shape
        {
            return self.each_member(view, members, body);
        }
        let spilled = self.spill(list, ty)?;
        let length = self.length(list)?;
        let last = self.minus(length, Int::ONE);
        self.count_up(Int::ZERO, last, &mut |this, place| {
            if spilled.is_empty() || place.constant().is_some() {
                let item = this.item(list, place, ty)?;
                return body(this, item);
            }
            let mut parts = Vec::new();
            for part in &spilled {
                let address = this.word_address(part.address, place);
                parts.push(this.load(address, 0).within(part.bounds));
            }
            body(this, Val::of_parts(&parts))
        })
    }

    /// Puts the items on the stack if they are many scalars or cells, and otherwise gives nothing.
    fn spill(&mut self, list: &Val, ty: &Type) -> Lowered<Vec<Spilled>> {
        let items = match list {
            Val::Items(items) if items.len() > MOST_PICKED => items,
            _ => return Ok(Vec::new()),
        };
        Ok(match ty {
            Type::Cell(_) => vec![
                self.spill_part(items, |item| item.cell().col)?,
                self.spill_part(items, |item| item.cell().row)?,
            ],
            _ if ty.is_scalar() => vec![self.spill_part(items, Val::int)?],
            _ => Vec::new(),
        })
    }

    fn spill_part(&mut self, items: &[Val], part: fn(&Val) -> Int) -> Lowered<Spilled> {
        let address = self.stack(items.len())?;
        for (place, item) in items.iter().enumerate() {
            self.save(address, 8 * place, part(item));
        }
        let bounds = items.iter().map(|item| part(item).bounds()).reduce(hull);
        Ok(Spilled {
            address,
            bounds: bounds.unwrap_or(Bounds::ANY),
        })
    }

    /// A loop over the words of a set, and in it a loop over the bits that are set.
    fn each_member(
        &mut self,
        view: &View,
        members: &Members,
        body: Body<'_, 'a, Val>,
    ) -> Lowered<()> {
        let count = members.values.len();
        let board = board_of(members);
        let values = Val::Known(Value::list(members.values.iter().cloned()));
        let words: Vec<Val> = (0..count)
            .step_by(64)
            .map(|from| Val::Int(self.read_view(view, Int::of(from), (count - from).min(64))))
            .collect();
        let is_one_word = words.len() == 1;
        // The place of the first bit of the word that was last begun.
        let base = self.variable(Int::known(-64));
        self.each_of(&Val::Items(words.into()), &Type::INT, &mut |this, word| {
            let before = this.get(base, between(-64, count as i64));
            let from = if is_one_word {
                Int::ZERO
            } else {
                this.plus(before, Int::known(64))
            };
            this.set(base, from);

            // The bits still to visit. At the head of the loop there is always one.
            let rest = this.variable(word.int());
            let done = Label::default();
            this.goto_unless(word.int(), &done);
            this.repeat(count.min(64) as u128, &mut |this| {
                let bits = this.get(rest, Bounds::ANY);
                let lowest = this.lowest_one(bits);
                let less_one = this.minus(bits, Int::ONE);
                let place = this.plus(from, lowest).within(places(count));
                let others = this.and(bits, less_one);
                let member = match (board, members.run_from) {
                    (Some(size), _) => Val::Cell(this.cell_at(size, place)),
                    (_, Some(first)) => Val::Int(this.plus(place, Int::known(first))),
                    _ => this.item(&values, place, &members.ty)?,
                };
                body(this, member)?;
                this.set(rest, others);
                this.goto_unless(others, &done);
                Ok(())
            })?;
            this.bind(&done);
            Ok(())
        })
    }

    fn each_choice(&mut self, domains: &Expr, ty: &Type, body: Body<'_, 'a, Val>) -> Lowered<()> {
        let lists = self.expr(domains)?;
        let lists = self.boxed(&lists, &domains.ty)?;
        let last = self.call([], between(-1, i64::MAX), move |runtime, _| {
            let mut count = 1i64;
            for list in runtime[lists].items() {
                count = count.checked_mul(list.items().len() as i64)?;
            }
            Some(count - 1)
        });
        self.count_up(Int::ZERO, last, &mut |this, place| {
            let choice = this.produce([place], ty, move |runtime, [place, _]| {
                nth_choice(runtime[lists].items(), place as usize)
            });
            body(this, choice)
        })
    }

    /// Nests a loop or a branch for each clause, with the body innermost.
    pub fn comprehend(
        &mut self,
        item: &Expr,
        clauses: &[Clause],
        body: Body<'_, 'a, Val>,
    ) -> Lowered<()> {
        if !self.is_live {
            return Ok(());
        }
        match clauses {
            [] => {
                let value = self.expr(item)?;
                body(self, value)
            }
            [Clause::If(condition), rest @ ..] => {
                let skipped = Label::default();
                self.branch(condition, On::False, &skipped)?;
                self.comprehend(item, rest, body)?;
                self.bind(&skipped);
                Ok(())
            }
            [Clause::For(binder, domain), rest @ ..] => self.each(domain, &mut |this, value| {
                this.with_names(binder, value, |this| this.comprehend(item, rest, body))
            }),
        }
    }

    /// A domain as a value, unless it is lazy and not known now.
    fn value_unless_lazy(&mut self, domain: &Expr) -> Lowered<Option<Val>> {
        if domain.is_lazy() {
            Ok(self.known_value(domain))
        } else {
            self.expr(domain).map(Some)
        }
    }

    /// A lazy domain as a value: item by item if its length is known, in a buffer if its length has
    /// a small bound, and otherwise boxed.
    pub fn built(&mut self, domain: &Expr) -> Lowered<Val> {
        if let ExprKind::Comprehension(item, clauses) = &domain.kind
            && let [Clause::For(binder, source)] = &clauses[..]
            && let Some(list) = self.value_unless_lazy(source)?
            && let Some(values) = self.spread(&list, item_type(&source.ty))?
        {
            let mut items = Vec::new();
            for value in values {
                self.step()?;
                items.push(self.with_names(binder, value, |this| this.expr(item))?);
            }
            return Ok(Val::list(items));
        }
        if let Some(builder) = self.builder(&domain.ty, self.most_items(domain))? {
            let list = self.collect(builder, &mut |this, body| this.each(domain, body))?;
            return Ok(Val::Buffer(list.into()));
        }
        let slot = self.new_slot();
        self.begin_list(slot);
        self.each(domain, &mut |this, item| {
            this.push(slot, &item, item_type(&domain.ty))
        })?;
        Ok(Val::Boxed(slot))
    }

    pub fn membership(&mut self, sought: &Expr, domain: &Expr) -> Lowered<Int> {
        let value = self.expr(sought)?;
        if let ExprKind::Range(low, high) = &domain.kind {
            let low = self.int(low)?;
            let high = self.int(high)?;
            let is_above = self.at_most(low, value.int());
            let is_below = self.at_most(value.int(), high);
            return Ok(self.and(is_above, is_below));
        }
        let item_ty = item_type(&domain.ty);
        let joint = sought.ty.join(item_ty).unwrap_or(Type::Unknown);
        let found = Label::default();
        let mut test = |this: &mut Self, item: Val| {
            let same = this.are_equal(&value, &item, &joint)?;
            this.goto_if(same, &found);
            Ok(())
        };
        match &self.value_unless_lazy(domain)? {
            Some(Val::Packed(view)) if let Shape::Set(members) = &view.shape => {
                let lookup = self.place_among(members, &value)?;
                return Ok(self.bit_if(view, 0..members.values.len(), lookup));
            }
            Some(Val::Known(list)) if list.items().len() > MOST_COMPARED => {
                let members = Arc::new(Members::new(joint.clone(), list.items()));
                return Ok(self.place_among(&members, &value)?.is_there);
            }
            Some(list) => self.each_of(list, item_ty, &mut test)?,
            None => self.each(domain, &mut test)?,
        }
        self.join_truths(Int::FALSE, &found, Int::TRUE)
    }

    /// The place of the item with a number, among `length` items that are numbered from `first`.
    /// Fails if there is none.
    pub fn checked_place(&mut self, number: Int, first: i64, length: Int) -> Int {
        let place = self.operate(Arithmetic::Subtract, number, Int::known(first));
        let possible = between(0, length.high - 1);
        // With a constant length one test does for both ends, and the second folds away.
        let tested = if length.constant().is_some() {
            possible
        } else {
            NATURAL
        };
        let place = self.checked(place, tested);
        let is_inside = self.less(place, length);
        self.fail_unless(is_inside);
        place.within(possible)
    }

    pub fn index(&mut self, base: &Expr, index: &Expr, ty: &Type) -> Lowered<Val> {
        let number = self.int(index)?;
        let Some(list) = self.value_unless_lazy(base)? else {
            return self.nth_of_lazy(base, number, ty);
        };
        let length = self.length(&list)?;
        let place = self.checked_place(number, base.ty.first_index(), length);
        self.item(&list, place, ty)
    }

    /// Counts down to the item, and works out none after it. Fails if the domain ends first.
    fn nth_of_lazy(&mut self, domain: &Expr, number: Int, ty: &Type) -> Lowered<Val> {
        let number = self.checked(number, between(1, i64::MAX));
        let countdown = self.variable(number);
        let result = Merge::default();
        self.each(domain, &mut |this, item| {
            let before = this.get(countdown, Bounds::ANY);
            let is_it = if number.is(1) {
                Int::TRUE
            } else {
                this.equals(before, Int::ONE)
            };
            let after = this.minus(before, Int::ONE);
            this.set(countdown, after);
            this.when(is_it, |this| {
                this.deliver(&result, item);
                Ok(())
            })
        })?;
        self.merged(&result, ty)
    }

    pub fn slice(&mut self, base: &Expr, from: &Expr, to: &Expr) -> Lowered<Val> {
        let from = self.int(from)?;
        let to = self.int(to)?;
        let list = self.expr(base)?;
        let length = self.length(&list)?;
        let item_ty = item_type(&base.ty);
        let item = |this: &mut Self, number: Int| {
            let place = this.checked_place(number, base.ty.first_index(), length);
            this.item(&list, place, item_ty)
        };
        if let Some(from) = from.constant()
            && let Some(to) = to.constant()
            && to.saturating_sub(from) < MOST_SPREAD
        {
            let items = (from..=to).map(|number| item(self, Int::known(number)));
            return Ok(Val::list(items.collect::<Lowered<_>>()?));
        }
        if list.most_items().is_some()
            && let Some(builder) = self.builder(&base.ty, list.most_items())?
        {
            let slice = self.collect(builder, &mut |this, body| {
                this.count_up(from, to, &mut |this, number| {
                    let item = item(this, number)?;
                    body(this, item)
                })
            })?;
            return Ok(Val::Buffer(slice.into()));
        }
        let slot = self.new_slot();
        self.begin_list(slot);
        self.count_up(from, to, &mut |this, number| {
            let item = item(this, number)?;
            this.push(slot, &item, item_ty)
        })?;
        Ok(Val::Boxed(slot))
    }
}
