//! Short lists of ints or cells that are built on the stack, a word for each number.
//!
//! A buffer only grows, and starts afresh only when the code that made it runs again. So whoever
//! holds its place and its length holds a value that can't change.

use cranelift_codegen::ir::StackSlot;
use cranelift_frontend::Variable;
use rustc_hash::FxHashMap;

use super::int::{Int, hull};
use super::{CellVal, Local, Lowered, Lowering, Val};
use crate::program::builtins::BuiltinId;
use crate::program::tree::{Clause, Edit, Expr, ExprKind, Statement, any_statement};
use crate::program::{Bounds, Shape, Type, Value};

const MOST_ITEMS: usize = 1024;

/// A buffer that may still grow.
#[derive(Clone)]
pub struct Builder {
    slot: StackSlot,
    length: Variable,
    room: usize,
    /// Of each number of an item: one for an int, two for a cell.
    bounds: Vec<Bounds>,
}

pub struct Buffer {
    slot: StackSlot,
    pub length: Int,
    bounds: Vec<Bounds>,
}

/// The locals to which the block only appends, with their types.
pub fn growing(block: &[Statement]) -> FxHashMap<usize, Type> {
    let (mut appended, mut changed) = (FxHashMap::default(), Vec::new());
    any_statement(block, &mut |statement| {
        match (statement, statement.target().map(Expr::root)) {
            (
                Statement::Edit(
                    Expr {
                        kind: ExprKind::Local(slot),
                        ty,
                        ..
                    },
                    Edit::Append(_),
                    _,
                ),
                _,
            ) => _ = appended.insert(*slot, ty.clone()),
            (
                _,
                Some(Expr {
                    kind: ExprKind::Local(slot),
                    ..
                }),
            ) => changed.push(slot),
            _ => {}
        }
        false
    });
    changed
        .into_iter()
        .for_each(|slot| _ = appended.remove(slot));
    appended
}

/// The most items that a list can have, where that is plain.
pub fn most_in(list: &Val) -> Option<usize> {
    match list {
        Val::Known(Value::List(items)) => Some(items.len()),
        Val::Known(_) => None,
        Val::Items(items) => Some(items.len()),
        Val::Packed(view) => Some(if let Shape::Items { room, .. } = view.shape {
            room
        } else {
            view.shape.bits()
        }),
        Val::Buffer(buffer) => Some(buffer.length.high as usize),
        Val::Int(_) | Val::Cell(_) | Val::Boxed(_) => None,
    }
}

impl Lowering<'_> {
    /// As [`most_in`], before any code is written for the domain.
    pub fn most_items(&self, domain: &Expr) -> Option<usize> {
        match (&domain.kind, &domain.ty) {
            (ExprKind::Const(list), _) => Some(list.items().len()),
            (ExprKind::List(items), _) => Some(items.len()),
            (ExprKind::Range(low, high), _) => high
                .constant()?
                .int()
                .saturating_sub(low.constant()?.int())
                .saturating_add(1)
                .max(0)
                .try_into()
                .ok(),
            (ExprKind::Local(slot), _)
                if let Some(Some(Local::Fixed(list))) = self.frame.locals.get(*slot) =>
            {
                most_in(list)
            }
            (ExprKind::Field(field), _)
                if let Shape::Items { room, .. } = self.layout.fields[*field] =>
            {
                Some(room)
            }
            (ExprKind::Builtin(row, args), _)
                if let (true, Type::Grid(size, _)) = (
                    matches!(row.id, BuiltinId::Cells | BuiltinId::Group),
                    &args[0].ty,
                ) =>
            {
                Some(size.area())
            }
            (ExprKind::Comprehension(_, clauses), _) => {
                clauses
                    .iter()
                    .try_fold(1usize, |most, clause| match clause {
                        Clause::For(_, domain) => most.checked_mul(self.most_items(domain)?),
                        Clause::If(_) => Some(most),
                    })
            }
            (_, Type::Set(members)) => Some(members.values.len()),
            (_, Type::Array(dimension, _)) => Some(dimension.len),
            _ => None,
        }
    }

    /// An empty buffer for a list of this type, unless its items are no ints or cells, or may be too many.
    pub fn builder(&mut self, ty: &Type, most: Option<usize>) -> Lowered<Option<Builder>> {
        let bounds = match ty.item() {
            Some(Type::Cell(_)) => vec![Bounds::ANY; 2],
            Some(item) if item.is_scalar() => vec![item.bounds()],
            _ => return Ok(None),
        };
        let Some(room) =
            most.filter(|&most| most <= MOST_ITEMS && self.stack_words < 16 * MOST_ITEMS)
        else {
            return Ok(None);
        };
        Ok(Some(Builder {
            slot: self.stack_slot(room * bounds.len())?,
            length: self.variable(Int::known(0)),
            room,
            bounds,
        }))
    }

    /// Fails if there is no room.
    pub fn append(&mut self, builder: &Builder, item: &Val) {
        let length = self.get(
            builder.length,
            Bounds {
                low: 0,
                high: builder.room as i64,
            },
        );
        let place = self.checked(
            length,
            Bounds {
                low: 0,
                high: builder.room as i64 - 1,
            },
        );
        let address = self.item_address(builder.slot, place, builder.bounds.len());
        item.parts()
            .into_iter()
            .take(builder.bounds.len())
            .enumerate()
            .for_each(|(index, part)| self.save(address, 8 * index, part));
        let longer = self.plus(place, Int::known(1));
        self.set(builder.length, longer);
    }

    /// Makes a list all that the buffer holds.
    pub fn refill(&mut self, builder: &Builder, list: &Val, ty: &Type) -> Lowered<()> {
        self.set(builder.length, Int::known(0));
        self.each_of(
            list,
            ty.item().unwrap_or(&Type::Unknown),
            &mut |this, item| {
                this.append(builder, &item);
                Ok(())
            },
        )
    }

    /// The items of a domain. What is known of their bounds is kept.
    pub fn collect(&mut self, mut builder: Builder, domain: &Expr) -> Lowered<Val> {
        let mut seen: Option<Vec<Bounds>> = None;
        self.each(domain, &mut |this, item| {
            this.append(&builder, &item);
            let all =
                seen.get_or_insert_with(|| item.parts().iter().map(|part| part.bounds()).collect());
            all.iter_mut()
                .zip(item.parts())
                .for_each(|(bounds, part)| *bounds = hull(*bounds, part.bounds()));
            Ok(())
        })?;
        builder
            .bounds
            .iter_mut()
            .zip(seen.into_iter().flatten())
            .for_each(|(bounds, seen)| *bounds = seen);
        Ok(self.built_so_far(&builder))
    }

    pub fn built_so_far(&mut self, builder: &Builder) -> Val {
        let length = self.get(
            builder.length,
            Bounds {
                low: 0,
                high: builder.room as i64,
            },
        );
        Val::Buffer(
            Buffer {
                slot: builder.slot,
                length,
                bounds: builder.bounds.clone(),
            }
            .into(),
        )
    }

    fn item_address(&mut self, slot: StackSlot, place: Int, words: usize) -> Int {
        let (address, word) = (self.address_of(slot), self.times(place, Int::of(words)));
        self.word_address(address, word)
    }

    /// The item at a place that is known to be in the list.
    pub fn buffered(&mut self, buffer: &Buffer, place: Int) -> Val {
        let address = self.item_address(buffer.slot, place, buffer.bounds.len());
        let mut part = |index: usize| self.load(address, 8 * index).within(buffer.bounds[index]);
        if buffer.bounds.len() == 1 {
            Val::Int(part(0))
        } else {
            Val::Cell(CellVal::new(part(0), part(1)))
        }
    }
}
