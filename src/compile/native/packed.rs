//! Lists, sets and grids: their items, their lengths and their equality, in whatever form they are held.

use std::rc::Rc;
use std::sync::Arc;

use super::bits::{Bits, REGISTERS};
use super::int::{Int, hull};
use super::{CellVal, Lowered, Lowering, Val};
use crate::game::words_for;
use crate::program::{Bounds, IntShape, LIST_LIMIT, Members, Meter, Shape, Size, Type, Value};

/// A value where it lies among some bits.
#[derive(Clone)]
pub struct View {
    pub bits: Bits,
    pub at: Int,
    pub shape: Shape,
}

/// The size of the board if the members are its cells, in grid order.
pub fn board_of(members: &Members) -> Option<Size> {
    let Some(&Value::Cell(last)) = members.values.last() else {
        return None;
    };
    let size = Size {
        cols: last.col.try_into().ok()?,
        rows: last.row.try_into().ok()?,
    };
    (size.cols.checked_mul(size.rows)? == members.values.len()
        && size
            .cells()
            .map(Value::Cell)
            .eq(members.values.iter().cloned()))
    .then_some(size)
}

impl Lowering<'_> {
    pub fn read_view(&mut self, view: &View, offset: Int, width: usize) -> Int {
        let at = self.plus(view.at, offset);
        self.read(&view.bits, at, width)
    }

    pub fn read_int(&mut self, bits: &Bits, at: Int, int: IntShape) -> Int {
        let code = self.read(bits, at, int.bits as usize);
        self.plus(code, Int::known(int.low)).within(int.bounds())
    }

    pub fn unpack(&mut self, bits: &Bits, at: Int, shape: &Shape) -> Val {
        match shape {
            Shape::Int(int) => Val::Int(self.read_int(bits, at, *int)),
            Shape::Cell(col, row) => {
                let row_at = self.plus(at, Int::known(col.bits.into()));
                Val::Cell(CellVal::new(
                    self.read_int(bits, at, *col),
                    self.read_int(bits, row_at, *row),
                ))
            }
            _ => Val::Packed(Rc::new(View {
                bits: bits.clone(),
                at,
                shape: shape.clone(),
            })),
        }
    }

    fn constant_bits(&mut self, words: Vec<u64>) -> Bits {
        if words.len() <= REGISTERS / 2 {
            return Bits::of_words(words.into_iter().map(|word| Int::known(word as i64)));
        }
        let table = words.into_boxed_slice();
        let bits = Bits::Memory {
            address: Int::of(table.as_ptr() as usize),
            words: table.len(),
            may_change: false,
        };
        self.kept.tables.push(table);
        bits
    }

    /// A constant list as a table, unless that would be huge.
    fn table(&mut self, list: &Value, item: &Type) -> Option<Rc<View>> {
        const MOST_BITS: usize = 1 << 29;
        let Value::List(items) = list else {
            return None;
        };
        let address = Arc::as_ptr(items) as usize;
        if let Some((_, known)) = self.constants.get(&address) {
            return known.clone();
        }
        let shape = Shape::fitted(&Type::list_of(item.clone()), list);
        let view = (shape.bits() <= MOST_BITS)
            .then(|| self.pack_constant(list, shape))
            .flatten();
        self.constants.insert(address, (list.clone(), view.clone()));
        view
    }

    fn pack_constant(&mut self, value: &Value, shape: Shape) -> Option<Rc<View>> {
        let mut words = vec![0; words_for(shape.bits())];
        shape.pack(value, &mut words, 0).then(|| {
            Rc::new(View {
                bits: self.constant_bits(words),
                at: Int::known(0),
                shape,
            })
        })
    }

    /// A set or a grid as bits of the given shape.
    pub fn as_view(&mut self, value: &Val, shape: &Shape, ty: &Type) -> Lowered<Rc<View>> {
        match value {
            Val::Packed(view) if view.shape == *shape => return Ok(view.clone()),
            Val::Known(known) if let Some(view) = self.pack_constant(known, shape.clone()) => {
                return Ok(view);
            }
            _ => {}
        }
        let (source, words, count, packing) = (
            self.boxed(value, ty)?,
            self.new_slot(),
            words_for(shape.bits()),
            shape.clone(),
        );
        self.perform([], move |runtime, _| {
            let mut packed = vec![0; count];
            packing.pack(&runtime[source], &mut packed, 0).then(|| {
                runtime[words] = Value::list(packed.into_iter().map(|word| Value::Int(word as i64)))
            })
        });
        let mut store = self.new_store(count, None, None)?;
        store.loop_writes = [u64::MAX; REGISTERS];
        store.enter_loop();
        self.pieces(shape.bits(), &mut |this, offset, width| {
            let word = this.call([offset], Bounds::ANY, move |runtime, [offset, _]| {
                runtime[words]
                    .items()
                    .get(offset as usize / 64)
                    .map(Value::int)
            });
            this.flip(&mut store, offset, width, word);
            Ok(())
        })?;
        Ok(Rc::new(View {
            bits: self.contents(&store),
            at: Int::known(0),
            shape: shape.clone(),
        }))
    }

    pub fn length(&mut self, list: &Val) -> Lowered<Int> {
        Ok(match list {
            Val::Known(known) => Int::of(known.items().len()),
            Val::Items(items) => Int::of(items.len()),
            Val::Buffer(buffer) => buffer.length,
            Val::Packed(view) => match &view.shape {
                Shape::Items { item, room, length } => {
                    let at = self.plus(view.at, Int::of(room * item.bits()));
                    self.read_int(&view.bits, at, *length).within(Bounds {
                        low: 0,
                        high: *room as i64,
                    })
                }
                shape => {
                    let (count, bounds) = (
                        self.variable(Int::known(0)),
                        Bounds {
                            low: 0,
                            high: shape.bits() as i64,
                        },
                    );
                    self.pieces(shape.bits(), &mut |this, offset, width| {
                        let (word, so_far) =
                            (this.read_view(view, offset, width), this.get(count, bounds));
                        let more = this.count_ones(word);
                        let total = this.plus(so_far, more);
                        this.set(count, total);
                        Ok(())
                    })?;
                    self.get(count, bounds)
                }
            },
            &Val::Boxed(slot) => self.call(
                [],
                Bounds {
                    low: 0,
                    high: LIST_LIMIT as i64,
                },
                move |runtime, _| Some(runtime[slot].items().len() as i64),
            ),
            Val::Int(_) | Val::Cell(_) => Int::known(0),
        })
    }

    /// The item at a place, counted from 0, that is known to be in the list.
    pub fn item(&mut self, list: &Val, place: Int, ty: &Type) -> Lowered<Val> {
        let known = place.constant().map(|place| place as usize);
        Ok(match (list, known) {
            (Val::Known(list), Some(place)) => list
                .items()
                .get(place)
                .map_or(Self::placeholder(ty), Val::of),
            (Val::Items(items), Some(place)) => {
                items.get(place).cloned().unwrap_or(Self::placeholder(ty))
            }
            (Val::Buffer(buffer), _) => self.buffered(buffer, place),
            (Val::Known(list), None) if let Some(table) = self.table(list, ty) => {
                self.item(&Val::Packed(table), place, ty)?
            }
            (Val::Items(items), None) if ty.is_scalar() || matches!(ty, Type::Cell(_)) => {
                self.pick(items, place, ty)?
            }
            (Val::Packed(view), _) if let Shape::Items { item, room, .. } = &view.shape => {
                let offset = self.times(
                    place.within(Bounds {
                        low: 0,
                        high: *room as i64 - 1,
                    }),
                    Int::of(item.bits()),
                );
                let at = self.plus(view.at, offset);
                if *room == 0 {
                    Self::placeholder(ty)
                } else {
                    self.unpack(&view.bits, at, item)
                }
            }
            _ => {
                let slot = self.boxed(list, &Type::list_of(ty.clone()))?;
                self.produce([place], ty, move |runtime, [place, _]| {
                    runtime[slot].items().get(place as usize).cloned()
                })
            }
        })
    }

    /// One of several ints or cells.
    fn pick(&mut self, items: &[Val], place: Int, ty: &Type) -> Lowered<Val> {
        let mut part = |part: fn(&Val) -> Int| {
            let first = items.first().map_or(Int::known(0), part);
            Ok(items
                .iter()
                .enumerate()
                .skip(1)
                .fold(first, |found, (index, item)| {
                    let is_it = self.equals(place, Int::of(index));
                    self.select(is_it, part(item), found)
                }))
        };
        Ok(match ty {
            Type::Cell(_) => Val::Cell(CellVal::new(
                part(|item| item.cell().col)?,
                part(|item| item.cell().row)?,
            )),
            _ => Val::Int(part(Val::int)?),
        })
    }

    /// Ints or cells on the stack, from where a loop takes them with one load each.
    pub fn spilled(&mut self, items: &[Val], part: fn(&Val) -> Int) -> Lowered<(Int, Bounds)> {
        let address = self.stack(items.len())?;
        items
            .iter()
            .enumerate()
            .for_each(|(index, item)| self.save(address, 8 * index, part(item)));
        Ok((
            address,
            items
                .iter()
                .map(|item| part(item).bounds())
                .reduce(hull)
                .unwrap_or(Bounds::ANY),
        ))
    }

    /// The items of a list, if it is short and its length is known.
    pub fn spread(&mut self, list: &Val, ty: &Type) -> Lowered<Option<Vec<Val>>> {
        const MOST: i64 = 64;
        if matches!(list, Val::Boxed(_))
            || matches!(list, Val::Packed(view) if !matches!(view.shape, Shape::Items { .. }))
        {
            return Ok(None);
        }
        let Some(count @ ..=MOST) = self.length(list)?.constant() else {
            return Ok(None);
        };
        (0..count)
            .map(|place| self.item(list, Int::known(place), ty))
            .collect::<Lowered<_>>()
            .map(Some)
    }

    /// Whether a value is one of the members, and its place among them if it is.
    pub fn place_among(&mut self, members: &Arc<Members>, value: &Val) -> Lowered<(Int, Int)> {
        let places = Bounds {
            low: 0,
            high: members.values.len() as i64 - 1,
        };
        if let Some(known) = value.constant() {
            return Ok(members
                .place(&known)
                .map_or((Int::known(0), Int::known(0)), |place| {
                    (Int::known(1), Int::of(place))
                }));
        }
        if let (Some(size), Val::Cell(cell)) = (board_of(members), value) {
            return Ok(self.place_on(size, *cell));
        }
        let place = match (members.run_from, value) {
            (Some(first), Val::Int(int)) => self.minus(*int, Int::known(first)),
            (None, Val::Int(int)) if int.high.abs_diff(int.low) < 1 << 12 => {
                let table = (int.low..=int.high).map(|n| {
                    Value::Int(
                        members
                            .place(&Value::Int(n))
                            .map_or(-1, |place| place as i64),
                    )
                });
                let offset = self.minus(*int, Int::known(int.low));
                self.item(&Val::Known(Value::list(table)), offset, &Type::INT)?
                    .int()
            }
            _ => {
                let ((passed, args), members) = (self.pass(value, &members.ty)?, members.clone());
                self.call(args, Bounds::ANY, move |runtime, args| {
                    Some(
                        members
                            .place(&passed.value(runtime, args))
                            .map_or(-1, |place| place as i64),
                    )
                })
            }
        };
        Ok((self.is_within(place, places), place))
    }

    /// Bit `place` of a view if `is_there`, and otherwise 0. `count` bits may be read.
    pub fn bit_if(
        &mut self,
        view: &View,
        is_there: Int,
        place: Int,
        first: usize,
        count: usize,
    ) -> Int {
        if is_there.is(0) || count == 0 {
            return Int::known(0);
        }
        // Any shift of a register is harmless, but an address must be a real one.
        let place = if matches!(view.bits, Bits::Memory { .. }) {
            self.select(is_there, place, Int::known(0))
        } else {
            place
        };
        let offset = self.plus(
            place.within(Bounds {
                low: 0,
                high: count as i64 - 1,
            }),
            Int::of(first),
        );
        let bit = self.read_view(view, offset, 1);
        self.and(bit, is_there)
    }

    pub fn are_equal(&mut self, a: &Val, b: &Val, ty: &Type) -> Lowered<Int> {
        if let Some((a, b)) = a.constant().zip(b.constant()) {
            return Ok(Int::known((a == b).into()));
        }
        let item = ty.item().unwrap_or(&Type::Unknown);
        let views = match (a, b) {
            (Val::Int(a), Val::Int(b)) => return Ok(self.equals(*a, *b)),
            (Val::Cell(a), Val::Cell(b)) => {
                let (cols, rows) = (self.equals(a.col, b.col), self.equals(a.row, b.row));
                return Ok(self.and(cols, rows));
            }
            (Val::Packed(a), Val::Packed(b)) if a.shape == b.shape => {
                Some((a.clone(), Some(b.clone())))
            }
            // A list that names a set's members in another order packs to the same bits, and isn't the same list.
            (Val::Packed(view), Val::Known(known)) | (Val::Known(known), Val::Packed(view)) => {
                let mut words = vec![0; words_for(view.shape.bits())];
                let fits =
                    view.shape.pack(known, &mut words, 0) && view.shape.unpack(&words, 0) == *known;
                Some((
                    view.clone(),
                    fits.then(|| self.pack_constant(known, view.shape.clone()))
                        .flatten(),
                ))
            }
            _ => None,
        };
        if let Some((a, b)) = views {
            let Some(b) = b else { return Ok(Int::known(0)) };
            let differences = self.variable(Int::known(0));
            self.pieces(a.shape.bits(), &mut |this, offset, width| {
                let (x, y, so_far) = (
                    this.read_view(&a, offset, width),
                    this.read_view(&b, offset, width),
                    this.get(differences, Bounds::ANY),
                );
                let difference = this.xor(x, y);
                let all = this.or(so_far, difference);
                this.set(differences, all);
                Ok(())
            })?;
            let differences = self.get(differences, Bounds::ANY);
            return Ok(self.equals(differences, Int::known(0)));
        }
        if ty.item().is_some()
            && let Some((xs, ys)) = self.spread(a, item)?.zip(self.spread(b, item)?)
        {
            return xs.iter().zip(&ys).try_fold(
                Int::known((xs.len() == ys.len()).into()),
                |all, (x, y)| {
                    let same = self.are_equal(x, y, item)?;
                    Ok(self.and(all, same))
                },
            );
        }
        let compare = |args: &[Value], meter: &mut Meter| {
            meter
                .spend(args[0].weight())
                .ok()
                .map(|()| (args[0] == args[1]).into())
        };
        Ok(self
            .by_interpreter(&[(a, ty), (b, ty)], &Type::Bool, compare)?
            .int())
    }
}
