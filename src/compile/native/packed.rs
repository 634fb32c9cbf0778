//! Lists, sets and grids: their items, their lengths and their equality, in whatever form they are
//! held.

use std::rc::Rc;
use std::sync::Arc;

use super::bits::{Bits, REGISTERS};
use super::int::{Int, Lookup, places, up_to};
use super::value::{Val, View, item_type};
use super::{Lowered, Lowering};
use crate::game::words_for;
use crate::program::{Bounds, IntShape, LIST_LIMIT, Members, Meter, Shape, Size, Type, Value};

/// The longest list whose items are held apart, each with code of its own.
pub const MOST_SPREAD: i64 = 64;
/// Constants of up to this many words are immediates. For more, a load beats a chain of selects.
const MOST_IMMEDIATE_WORDS: usize = REGISTERS / 2;
/// A constant list is copied into a table only up to 64 MiB.
const MOST_TABLE_BITS: usize = 1 << 29;
/// An int with up to this many values finds its place in a set by a table, and others by a call.
const MOST_TABLED_INTS: u64 = 1 << 12;

/// The size of the board if the members are its cells, in grid order.
pub fn board_of(members: &Members) -> Option<Size> {
    let Some(&Value::Cell(last)) = members.values.last() else {
        return None;
    };
    let size = Size {
        cols: last.col.try_into().ok()?,
        rows: last.row.try_into().ok()?,
    };
    if size.cols.checked_mul(size.rows)? != members.values.len() {
        return None;
    }
    let cells = size.cells().map(Value::Cell);
    cells.eq(members.values.iter().cloned()).then_some(size)
}

/// The least board that holds all the members, if they are cells and it is small.
fn rectangle_around(members: &Members) -> Option<Size> {
    const LONGEST_SIDE: i64 = 32;
    let mut size = Size { cols: 1, rows: 1 };
    for member in &members.values {
        let &Value::Cell(cell) = member else {
            return None;
        };
        if cell.col.min(cell.row) < 1 || cell.col.max(cell.row) > LONGEST_SIDE {
            return None;
        }
        size.cols = size.cols.max(cell.col as usize);
        size.rows = size.rows.max(cell.row as usize);
    }
    Some(size)
}

/// -1 for a value that is no member.
fn place_or_negative(members: &Members, value: &Value) -> i64 {
    members.place(value).map_or(-1, |place| place as i64)
}

impl Lowering<'_> {
    pub fn read_view(&mut self, view: &View, offset: Int, width: usize) -> Int {
        let at = self.plus(view.at, offset);
        self.read(&view.bits, at, width)
    }

    /// The int is within its bounds because keys are sound.
    fn read_int(&mut self, bits: &Bits, at: Int, int: IntShape) -> Int {
        let code = self.read(bits, at, int.bits as usize);
        self.plus(code, Int::known(int.low)).within(int.bounds())
    }

    /// Reads a scalar or a cell. Anything else stays where it is, to be read when it is used.
    pub fn unpack(&mut self, bits: &Bits, at: Int, shape: &Shape) -> Val {
        match shape {
            Shape::Int(int) => Val::Int(self.read_int(bits, at, *int)),
            Shape::Cell(col, row) => {
                let row_at = self.plus(at, Int::known(col.bits.into()));
                let col = self.read_int(bits, at, *col);
                let row = self.read_int(bits, row_at, *row);
                Val::pair(col, row)
            }
            _ => Val::Packed(Rc::new(View {
                bits: bits.clone(),
                at,
                shape: shape.clone(),
            })),
        }
    }

    pub fn constant_bits(&mut self, words: Vec<u64>) -> Bits {
        if words.len() <= MOST_IMMEDIATE_WORDS {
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
        let Value::List(items) = list else {
            return None;
        };
        let address = Arc::as_ptr(items) as usize;
        if let Some((_, known)) = self.constants.get(&address) {
            return known.clone();
        }
        let shape = Shape::fitted(&Type::list_of(item.clone()), list);
        let view = if shape.bits() <= MOST_TABLE_BITS {
            self.pack_constant(list, shape)
        } else {
            None
        };
        self.constants.insert(address, (list.clone(), view.clone()));
        view
    }

    /// `None` if it doesn't fit the shape.
    fn pack_constant(&mut self, value: &Value, shape: Shape) -> Option<Rc<View>> {
        let mut words = vec![0; words_for(shape.bits())];
        if !shape.pack(value, &mut words, 0) {
            return None;
        }
        Some(View::whole(self.constant_bits(words), shape))
    }

    /// A value as bits of the given shape. Fails if it doesn't fit.
    pub fn as_view(&mut self, value: &Val, shape: &Shape, ty: &Type) -> Lowered<Rc<View>> {
        match value {
            Val::Packed(view) if view.shape == *shape => Ok(view.clone()),
            Val::Known(known) if let Some(view) = self.pack_constant(known, shape.clone()) => {
                Ok(view)
            }
            _ => self.pack_by_calls(value, shape, ty),
        }
    }

    /// The value is boxed and packed in Rust, and its words are fetched one by one.
    fn pack_by_calls(&mut self, value: &Val, shape: &Shape, ty: &Type) -> Lowered<Rc<View>> {
        let source = self.boxed(value, ty)?;
        let words = self.new_slot();
        let count = words_for(shape.bits());
        let packing = shape.clone();
        self.perform([], move |runtime, _| {
            let mut packed = vec![0; count];
            if !packing.pack(&runtime[source], &mut packed, 0) {
                return None;
            }
            runtime[words] = Value::list(packed.into_iter().map(|word| Value::Int(word as i64)));
            Some(())
        });
        let mut store = self.store_for_loop(count)?;
        self.pieces(shape.bits(), &mut |this, offset, width| {
            let word = this.call([offset], Bounds::ANY, move |runtime, [offset, _]| {
                let words = runtime[words].items();
                words.get(offset as usize / 64).map(Value::int)
            });
            this.flip(&mut store, offset, width, word);
            Ok(())
        })?;
        Ok(View::whole(self.contents(&store), shape.clone()))
    }

    pub fn length(&mut self, list: &Val) -> Lowered<Int> {
        Ok(match list {
            Val::Known(known) => Int::of(known.items().len()),
            Val::Items(items) => Int::of(items.len()),
            Val::Buffer(buffer) => buffer.length,
            Val::Packed(view) => match &view.shape {
                Shape::Items { item, room, length } => {
                    let at = self.plus(view.at, Int::of(room * item.bits()));
                    self.read_int(&view.bits, at, *length).within(up_to(*room))
                }
                _ => self.count_members(view)?,
            },
            &Val::Boxed(slot) => self.call([], up_to(LIST_LIMIT), move |runtime, _| {
                Some(runtime[slot].items().len() as i64)
            }),
            Val::Int(_) | Val::Cell(_) => Int::ZERO,
        })
    }

    fn count_members(&mut self, set: &View) -> Lowered<Int> {
        let count = self.variable(Int::ZERO);
        let bounds = up_to(set.shape.bits());
        self.pieces(set.shape.bits(), &mut |this, offset, width| {
            let word = this.read_view(set, offset, width);
            let so_far = this.get(count, bounds);
            let more = this.count_ones(word);
            let total = this.plus(so_far, more);
            this.set(count, total);
            Ok(())
        })?;
        Ok(self.get(count, bounds))
    }

    /// The item, of type `ty`, at a place that is known to be in the list. Where the list can have
    /// no such place, the code is dead.
    pub fn item(&mut self, list: &Val, place: Int, ty: &Type) -> Lowered<Val> {
        let known = place.constant().map(|place| place as usize);
        Ok(match (list, known) {
            (Val::Known(list), Some(place)) => list
                .items()
                .get(place)
                .map_or(Val::placeholder(ty), Val::of),
            (Val::Items(items), Some(place)) => {
                items.get(place).cloned().unwrap_or(Val::placeholder(ty))
            }
            (Val::Buffer(buffer), _) => self.buffered(buffer, place),
            (Val::Known(list), None) if let Some(table) = self.table(list, ty) => {
                self.item(&Val::Packed(table), place, ty)?
            }
            (Val::Items(items), None) if ty.is_scalar() => {
                Val::Int(self.pick(items, place, Val::int))
            }
            (Val::Items(items), None) if matches!(ty, Type::Cell(_)) => {
                let col = self.pick(items, place, |item| item.cell().col);
                let row = self.pick(items, place, |item| item.cell().row);
                Val::pair(col, row)
            }
            (Val::Packed(view), _) if let Shape::Items { item, room, .. } = &view.shape => {
                let at = self.item_at(view.at, place.within(places(*room)), item);
                if *room == 0 {
                    Val::placeholder(ty)
                } else {
                    self.unpack(&view.bits, at, item)
                }
            }
            (Val::Packed(view), _) if let Shape::Set(_) = view.shape => {
                let list = self.listed(list, &Type::list_of(ty.clone()))?;
                self.item(&list, place, ty)?
            }
            _ => {
                let slot = self.boxed(list, &Type::list_of(ty.clone()))?;
                self.produce([place], ty, move |runtime, [place, _]| {
                    runtime[slot].items().get(place as usize).cloned()
                })
            }
        })
    }

    /// Where an item begins, in a packed list that begins at `at`.
    pub fn item_at(&mut self, at: Int, place: Int, item: &Shape) -> Int {
        let offset = self.times(place, Int::of(item.bits()));
        self.plus(at, offset)
    }

    /// A part of the item at a place, by a chain of selects.
    fn pick(&mut self, items: &[Val], place: Int, part: fn(&Val) -> Int) -> Int {
        let mut found = items.first().map_or(Int::ZERO, part);
        for (index, item) in items.iter().enumerate().skip(1) {
            let is_it = self.equals(place, Int::of(index));
            found = self.select(is_it, part(item), found);
        }
        found
    }

    /// The items of a list, if it is short and its length is known.
    pub fn spread(&mut self, list: &Val, ty: &Type) -> Lowered<Option<Vec<Val>>> {
        let may_know_length = match list {
            Val::Boxed(_) => false,
            Val::Packed(view) => matches!(view.shape, Shape::Items { .. }),
            _ => true,
        };
        if !may_know_length {
            return Ok(None);
        }
        let Some(count @ ..=MOST_SPREAD) = self.length(list)?.constant() else {
            return Ok(None);
        };
        let mut items = Vec::new();
        for place in 0..count {
            items.push(self.item(list, Int::known(place), ty)?);
        }
        Ok(Some(items))
    }

    /// Looks for a value among those that a set may hold.
    pub fn place_among(&mut self, members: &Arc<Members>, value: &Val) -> Lowered<Lookup> {
        if let Some(known) = value.constant() {
            return Ok(match members.place(&known) {
                Some(place) => Lookup {
                    is_there: Int::TRUE,
                    place: Int::of(place),
                },
                None => Lookup::MISSING,
            });
        }
        if let Val::Cell(cell) = value
            && let Some(size) = board_of(members)
        {
            return Ok(self.place_on(size, *cell));
        }
        if let Val::Cell(cell) = value
            && let Some(size) = rectangle_around(members)
        {
            let place_of = |cell| Value::Int(place_or_negative(members, &Value::Cell(cell)));
            let table = Val::Known(Value::list(size.cells().map(place_of)));
            let Lookup { is_there, place } = self.place_on(size, *cell);
            let place = self
                .select(is_there, place, Int::ZERO)
                .within(places(size.area()));
            let found = self.item(&table, place, &Type::INT)?.int();
            let found = self.select(is_there, found, Int::known(-1));
            return Ok(self.look_within(found, places(members.values.len())));
        }
        // Each of these gives a place out of range for a value that is no member.
        let place = match (members.run_from, value) {
            (Some(first), Val::Int(int)) => self.minus(*int, Int::known(first)),
            (None, Val::Int(int)) if int.high.abs_diff(int.low) < MOST_TABLED_INTS => {
                let place_of = |n| Value::Int(place_or_negative(members, &Value::Int(n)));
                let table = Val::Known(Value::list((int.low..=int.high).map(place_of)));
                let offset = self.minus(*int, Int::known(int.low));
                self.item(&table, offset, &Type::INT)?.int()
            }
            _ => {
                let (passed, args) = self.pass(value, &members.ty)?;
                let members = members.clone();
                self.call(args, Bounds::ANY, move |runtime, args| {
                    Some(place_or_negative(&members, &passed.value(runtime, args)))
                })
            }
        };
        Ok(self.look_within(place, places(members.values.len())))
    }

    /// The place of a value among the members. Fails if it is none of them.
    pub fn place_of(&mut self, members: &Arc<Members>, value: &Val) -> Lowered<Int> {
        let member = self.place_among(members, value)?;
        self.fail_unless(member.is_there);
        Ok(member.place.within(places(members.values.len())))
    }

    /// The bit that was looked up among some of a view's bits, or 0 if it isn't there.
    ///
    /// There is no branch: some bit is read in any case, and is then masked.
    pub fn bit_if(&mut self, view: &View, among: std::ops::Range<usize>, lookup: Lookup) -> Int {
        debug_assert!(among.end <= view.shape.bits());
        let Lookup { is_there, place } = lookup;
        if is_there.is(0) || among.is_empty() {
            return Int::ZERO;
        }
        // Any shift of a register is harmless, but an address must be a real one.
        let place = match view.bits {
            Bits::Memory { .. } => self.select(is_there, place, Int::ZERO),
            Bits::Words(_) => place,
        };
        let offset = self.plus(place.within(places(among.len())), Int::of(among.start));
        // So in registers the offset leaves its range where the place isn't there.
        self.is_speculative = matches!(view.bits, Bits::Words(_));
        let bit = self.read_view(view, offset, 1);
        self.is_speculative = false;
        self.and(bit, is_there)
    }

    pub fn are_equal(&mut self, a: &Val, b: &Val, ty: &Type) -> Lowered<Int> {
        if let Some((a, b)) = a.constant().zip(b.constant()) {
            return Ok(Int::of_bool(a == b));
        }
        match (a, b) {
            (Val::Int(a), Val::Int(b)) => Ok(self.equals(*a, *b)),
            (Val::Cell(a), Val::Cell(b)) => {
                let same_col = self.equals(a.col, b.col);
                let same_row = self.equals(a.row, b.row);
                Ok(self.and(same_col, same_row))
            }
            (Val::Packed(a), Val::Packed(b)) if a.shape == b.shape => self.have_same_bits(a, b),
            (Val::Packed(view), Val::Known(known)) | (Val::Known(known), Val::Packed(view)) => {
                self.equals_constant(view, known)
            }
            _ => self.have_same_items(a, b, ty),
        }
    }

    /// Under one shape a value has one packing, since unused bits are zero.
    fn have_same_bits(&mut self, a: &View, b: &View) -> Lowered<Int> {
        debug_assert!(a.shape == b.shape);
        let differences = self.variable(Int::ZERO);
        self.pieces(a.shape.bits(), &mut |this, offset, width| {
            let x = this.read_view(a, offset, width);
            let y = this.read_view(b, offset, width);
            let so_far = this.get(differences, Bounds::ANY);
            let difference = this.xor(x, y);
            let all = this.or(so_far, difference);
            this.set(differences, all);
            Ok(())
        })?;
        let differences = self.get(differences, Bounds::ANY);
        Ok(self.equals(differences, Int::ZERO))
    }

    fn equals_constant(&mut self, view: &View, known: &Value) -> Lowered<Int> {
        // A list that names a set's members in another order packs to the same bits, and isn't the
        // same list. So the constant must also come back as it was.
        let mut words = vec![0; words_for(view.shape.bits())];
        if !view.shape.pack(known, &mut words, 0) || view.shape.unpack(&words, 0) != *known {
            return Ok(Int::FALSE);
        }
        let constant = View::whole(self.constant_bits(words), view.shape.clone());
        self.have_same_bits(view, &constant)
    }

    fn have_same_items(&mut self, a: &Val, b: &Val, ty: &Type) -> Lowered<Int> {
        let item = item_type(ty);
        if ty.item().is_some()
            && let Some((xs, ys)) = self.spread(a, item)?.zip(self.spread(b, item)?)
        {
            let mut all = Int::of_bool(xs.len() == ys.len());
            for (x, y) in xs.iter().zip(&ys) {
                let same = self.are_equal(x, y, item)?;
                all = self.and(all, same);
            }
            return Ok(all);
        }
        if let Some(truth) = self.are_equal_lists(a, b, ty)? {
            return Ok(truth);
        }
        let compare = |args: &[Value], meter: &mut Meter| {
            meter.spend(args[0].weight()).ok()?;
            Some((args[0] == args[1]).into())
        };
        let truth = self.by_interpreter(&[(a, ty), (b, ty)], &Type::Bool, compare)?;
        Ok(truth.int())
    }
}
