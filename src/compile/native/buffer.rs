//! Short lists of scalars or cells that are built on the stack, a word for each part.
//!
//! A buffer only grows, and starts afresh only when the code that made it runs again. So whoever
//! holds its address and its length holds a value that can't change.

use cranelift_codegen::ir::StackSlot;

use super::int::{Int, hull, places, up_to};
use super::local::Local;
use super::value::{Buffer, Builder, Val, item_type};
use super::{Lowered, Lowering};
use crate::program::builtins::BuiltinId;
use crate::program::tree::{Clause, Expr, ExprKind};
use crate::program::{Bounds, Shape, Type};

/// A buffer takes all its room in every call, so a list that may be longer is boxed.
const MOST_ITEMS: usize = 1024;
/// Once the frame has this many words, lists are boxed, and the rest is kept for what can't be.
const CROWDED_STACK: usize = 16 * MOST_ITEMS;

impl Lowering<'_> {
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
                if matches!(row.id, BuiltinId::Cells | BuiltinId::Group)
                    && let Type::Grid(size, _) = &args[0].ty =>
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

    /// An empty buffer for a list of this type, unless its items are no scalars or cells, or may be
    /// too many.
    pub fn builder(&mut self, ty: &Type, most: Option<usize>) -> Lowered<Option<Builder>> {
        let bounds = match ty.item() {
            Some(Type::Cell(_)) => vec![Bounds::ANY; 2],
            Some(item) if item.is_scalar() => vec![item.bounds()],
            _ => return Ok(None),
        };
        let Some(room @ ..=MOST_ITEMS) = most else {
            return Ok(None);
        };
        if self.stack_words >= CROWDED_STACK {
            return Ok(None);
        }
        Ok(Some(Builder {
            slot: self.stack_slot(room * bounds.len())?,
            length: self.variable(Int::ZERO),
            room,
            bounds,
        }))
    }

    /// Fails if there is no room.
    pub fn append(&mut self, builder: &Builder, item: &Val) {
        let words = builder.bounds.len();
        let length = self.get(builder.length, up_to(builder.room));
        let place = self.checked(length, places(builder.room));
        let address = self.item_address(builder.slot, place, words);
        for (word, part) in item.parts().into_iter().take(words).enumerate() {
            self.save(address, 8 * word, part);
        }
        let longer = self.plus(place, Int::ONE);
        self.set(builder.length, longer);
    }

    /// Makes a list all that the buffer holds.
    pub fn refill(&mut self, builder: &Builder, list: &Val, ty: &Type) -> Lowered<()> {
        self.set(builder.length, Int::ZERO);
        self.each_of(list, item_type(ty), &mut |this, item| {
            this.append(builder, &item);
            Ok(())
        })
    }

    /// The items of a domain. Nothing else appends to the buffer, so the bounds of those items
    /// replace the bounds of their type.
    pub fn collect(&mut self, mut builder: Builder, domain: &Expr) -> Lowered<Val> {
        let mut seen: Option<Vec<Bounds>> = None;
        self.each(domain, &mut |this, item| {
            this.append(&builder, &item);
            let seen = seen.get_or_insert_with(|| item.part_bounds());
            for (bounds, part) in seen.iter_mut().zip(item.parts()) {
                *bounds = hull(*bounds, part.bounds());
            }
            Ok(())
        })?;
        for (bounds, seen) in builder.bounds.iter_mut().zip(seen.unwrap_or_default()) {
            *bounds = seen;
        }
        Ok(self.built_so_far(&builder))
    }

    pub fn built_so_far(&mut self, builder: &Builder) -> Val {
        let buffer = Buffer {
            slot: builder.slot,
            length: self.get(builder.length, up_to(builder.room)),
            bounds: builder.bounds.clone(),
        };
        Val::Buffer(buffer.into())
    }

    fn item_address(&mut self, slot: StackSlot, place: Int, words: usize) -> Int {
        let address = self.address_of(slot);
        let word = self.times(place, Int::of(words));
        self.word_address(address, word)
    }

    /// The item at a place that is known to be in the list.
    pub fn buffered(&mut self, buffer: &Buffer, place: Int) -> Val {
        let address = self.item_address(buffer.slot, place, buffer.bounds.len());
        let mut parts = Vec::new();
        for (word, &bounds) in buffer.bounds.iter().enumerate() {
            parts.push(self.load(address, 8 * word).within(bounds));
        }
        Val::of_parts(&parts)
    }
}
