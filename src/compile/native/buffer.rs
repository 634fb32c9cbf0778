//! Short lists of scalars or cells that lie in memory, a word for each part.
//!
//! Unless it is marked as one that may change, a buffer only grows, and starts afresh only when the
//! code that made it runs again. So whoever holds its address and its length holds a fixed value.

use super::int::{Int, hull, places, up_to};
use super::local::Local;
use super::loops::Body;
use super::value::{Buffer, Builder, Val, item_type};
use super::{Lowered, Lowering};
use crate::compile::entry::Room;
use crate::program::builtins::BuiltinId;
use crate::program::tree::{Clause, Expr, ExprKind};
use crate::program::{Bounds, Shape, Type, Value};

/// A buffer takes all its room in every call, so a list that may be longer is boxed.
const MOST_ITEMS: usize = 1024;
/// The room for a list whose length has no such bound.
const GUESSED_ITEMS: usize = 256;
/// Once the frame has this many words, lists are boxed, and the rest is kept for what can't be.
const CROWDED_STACK: usize = 32 * MOST_ITEMS;

/// Writes code that gives each item of a list to a body.
pub type Items<'i, 'a> = &'i mut dyn FnMut(&mut Lowering<'a>, Body<'_, 'a, Val>) -> Lowered<()>;

/// Of each part of an item, if a list of this type can be a buffer.
pub fn part_bounds(list: &Type) -> Option<Vec<Bounds>> {
    match list.item()? {
        Type::Cell(_) => Some(vec![Bounds::ANY; 2]),
        item => item.is_scalar().then(|| vec![item.bounds()]),
    }
}

/// Widens the bounds that were seen so far to hold some more.
pub fn widen(seen: &mut Option<Vec<Bounds>>, more: &[Bounds]) {
    let seen = seen.get_or_insert_with(|| more.to_vec());
    for (bounds, &other) in seen.iter_mut().zip(more) {
        *bounds = hull(*bounds, other);
    }
}

impl<'a> Lowering<'a> {
    /// As [`Val::most_items`], before any code is written for the domain.
    pub fn most_items(&self, domain: &Expr) -> Option<usize> {
        match &domain.kind {
            ExprKind::Const(list) => Some(list.items().len()),
            ExprKind::List(items) => Some(items.len()),
            ExprKind::Range(low, high) => {
                let high = high.constant()?.int();
                let low = low.constant()?.int();
                let count = high.saturating_sub(low).saturating_add(1);
                count.max(0).try_into().ok()
            }
            ExprKind::Local(slot)
                if let Some(Some(Local::Fixed(list))) = self.frame.locals.get(*slot) =>
            {
                list.most_items()
            }
            ExprKind::Field(field)
                if let Shape::Items { room, .. } = self.layout.fields[*field] =>
            {
                Some(room)
            }
            ExprKind::Builtin(row, args)
                if matches!(row.id, BuiltinId::Cells | BuiltinId::Group | BuiltinId::Ray)
                    && let Type::Grid(size, ..) = &args[0].ty =>
            {
                Some(size.area())
            }
            ExprKind::Comprehension(_, clauses) => {
                let mut most = 1usize;
                for clause in clauses {
                    if let Clause::For(_, domain) = clause {
                        most = most.checked_mul(self.most_items(domain)?)?;
                    }
                }
                Some(most)
            }
            _ => match &domain.ty {
                Type::Set(members) => Some(members.values.len()),
                Type::Array(dimension, _) => Some(dimension.len),
                _ => None,
            },
        }
    }

    /// Whether a list of this type and length is sure to have room in a buffer.
    pub fn fits_buffer(&self, ty: &Type, most: Option<usize>) -> bool {
        part_bounds(ty).is_some()
            && most.is_some_and(|most| most <= MOST_ITEMS)
            && self.stack_words < CROWDED_STACK
    }

    /// An empty buffer for a list of this type, unless its items are no scalars or cells, or may be
    /// too many.
    pub fn builder(&mut self, ty: &Type, most: Option<usize>) -> Lowered<Option<Builder>> {
        let is_guess = !self.fits_buffer(ty, most);
        let room = if is_guess { Some(GUESSED_ITEMS) } else { most };
        if is_guess && (self.room == Room::Boxed || !self.fits_buffer(ty, room)) {
            return Ok(None);
        }
        let Some((room, bounds)) = room.zip(part_bounds(ty)) else {
            return Ok(None);
        };
        Ok(Some(Builder {
            is_guess,
            ..self.reserve(room, bounds)?
        }))
    }

    fn reserve(&mut self, room: usize, bounds: Vec<Bounds>) -> Lowered<Builder> {
        Ok(Builder {
            slot: self.stack_slot(room * bounds.len())?,
            length: self.variable(Int::ZERO),
            room,
            is_guess: false,
            may_change: false,
            bounds,
        })
    }

    /// Makes the list one item longer, and gives the place of that item. Fails if there is no room.
    pub fn lengthen(&mut self, builder: &Builder) -> Int {
        let length = self.get(builder.length, up_to(builder.room));
        let has_room = self.less(length, Int::of(builder.room));
        if builder.is_guess {
            self.goto_unless(has_room, &self.crowded.clone());
        } else {
            self.fail_unless(has_room);
        }
        let place = length.within(places(builder.room));
        let longer = self.plus(place, Int::ONE);
        self.set(builder.length, longer);
        place
    }

    pub fn append(&mut self, builder: &Builder, item: &Val) {
        let place = self.lengthen(builder);
        self.put(builder, place, item);
    }

    /// Replaces the item at a place that is known to be within the room.
    pub fn put(&mut self, builder: &Builder, place: Int, item: &Val) {
        let words = builder.bounds.len();
        let address = self.address_of(builder.slot);
        let address = self.item_address(address, place, words);
        for (word, part) in item.parts().into_iter().take(words).enumerate() {
            self.save(address, 8 * word, part);
        }
    }

    /// Makes a list all that the buffer holds.
    pub fn refill(&mut self, builder: &Builder, list: &Val, ty: &Type) -> Lowered<()> {
        self.set(builder.length, Int::ZERO);
        self.each_of(list, item_type(ty), &mut |this, item| {
            this.append(builder, &item);
            Ok(())
        })
    }

    /// Fills a new buffer. Nothing else appends to it, so the bounds of these items replace the
    /// bounds of their type, and it keeps no more room than the loops around them can use.
    pub fn collect(&mut self, mut builder: Builder, items: Items<'_, 'a>) -> Lowered<Buffer> {
        let outer_repeats = self.repeats;
        let mut seen = None;
        let mut most = 0i128;
        items(self, &mut |this, item| {
            this.append(&builder, &item);
            widen(&mut seen, &item.part_bounds());
            most = most.saturating_add(this.rounds_since(outer_repeats));
            Ok(())
        })?;
        for (bounds, seen) in builder.bounds.iter_mut().zip(seen.unwrap_or_default()) {
            *bounds = seen;
        }
        if let Ok(most) = usize::try_from(most)
            && most < builder.room
        {
            self.shrink(builder.slot, most * builder.bounds.len());
            builder.room = most;
        }
        Ok(self.built_so_far(&builder))
    }

    pub fn built_so_far(&mut self, builder: &Builder) -> Buffer {
        Buffer {
            address: self.address_of(builder.slot),
            may_change: builder.may_change,
            length: self.get(builder.length, up_to(builder.room)),
            bounds: builder.bounds.clone(),
        }
    }

    /// A copy of a list that has at most so many items, with parts in these bounds.
    pub fn copied(
        &mut self,
        list: &Val,
        ty: &Type,
        most: usize,
        bounds: Vec<Bounds>,
    ) -> Lowered<Buffer> {
        let builder = self.reserve(most, bounds)?;
        self.collect(builder, &mut |this, body| {
            this.each_of(list, item_type(ty), body)
        })
    }

    /// The same with no copy, where the list is a buffer or a constant.
    pub fn as_buffer(
        &mut self,
        list: &Val,
        ty: &Type,
        most: usize,
        bounds: Vec<Bounds>,
    ) -> Lowered<Buffer> {
        match list {
            Val::Buffer(buffer) => Ok(Buffer::clone(buffer)),
            Val::Known(Value::List(items)) => Ok(self.constant_buffer(items, bounds)),
            _ => self.copied(list, ty, most, bounds),
        }
    }

    fn constant_buffer(&mut self, items: &[Value], bounds: Vec<Bounds>) -> Buffer {
        let mut seen = None;
        let mut words = Vec::new();
        for item in items.iter().map(Val::of) {
            widen(&mut seen, &item.part_bounds());
            words.extend(item.parts().iter().map(|part| part.low as u64));
        }
        let table = words.into_boxed_slice();
        let address = Int::of(table.as_ptr() as usize);
        self.kept.tables.push(table);
        Buffer {
            address,
            may_change: false,
            length: Int::of(items.len()),
            bounds: seen.unwrap_or(bounds),
        }
    }

    fn item_address(&mut self, address: Int, place: Int, words: usize) -> Int {
        let word = self.times(place, Int::of(words));
        self.word_address(address, word)
    }

    /// The item at a place that is known to be in the list.
    pub fn buffered(&mut self, buffer: &Buffer, place: Int) -> Val {
        let address = self.item_address(buffer.address, place, buffer.bounds.len());
        let mut parts = Vec::new();
        for (word, &bounds) in buffer.bounds.iter().enumerate() {
            parts.push(self.load(address, 8 * word).within(bounds));
        }
        Val::of_parts(&parts)
    }
}
