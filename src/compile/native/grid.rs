//! What the built-ins do with the planes of a board.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::bits::Bits;
use super::board::{Board, Plane, plane_of};
use super::flow::Label;
use super::int::{Int, Lookup, numbers, places, up_to};
use super::loops::Body;
use super::value::{CellVal, Val, View};
use super::{Lowered, Lowering};
use crate::game::words_for;
use crate::program::grid::{LINES, Transform};
use crate::program::tree::Arithmetic;
use crate::program::{Bounds, Cell, EMPTY, Members, Shape, Size, Type, Value};

/// Whole planes are worked on word by word, with no loop, up to this many cells.
pub const MOST_CELLS: usize = 64 * 64;

/// The cells at which a step from the board can land.
fn landings(size: Size, step: Cell) -> Plane {
    let land = |cell: Cell| Cell::new(cell.col + step.col, cell.row + step.row);
    plane_of(size, size.cells().map(land))
}

/// How far a step moves a cell in grid order.
fn stride(size: Size, step: Cell) -> i64 {
    step.row * size.cols as i64 + step.col
}

impl<'a> Lowering<'a> {
    /// Writes the body for each cell of a ray. It must not change the board.
    pub fn each_on_ray(
        &mut self,
        board: &Board,
        from: CellVal,
        direction: CellVal,
        body: Body<'_, 'a, Val>,
    ) -> Lowered<()> {
        let size = board.size;
        let is_step = self.or(direction.col, direction.row);
        self.fail_unless(is_step);
        let done = Label::default();
        let first = self.step_cell(Arithmetic::Add, from, direction);
        let [col, row] = [first.col, first.row].map(|start| self.variable(start));
        // One round more than there are cells finds the edge.
        self.repeat(size.cols.max(size.rows) as u128 + 1, &mut |this| {
            let cell = Val::pair(this.get(col, Bounds::ANY), this.get(row, Bounds::ANY)).cell();
            let lookup = this.place_within(size, &board.holes, cell);
            this.goto_unless(lookup.is_there, &done);
            let cell = CellVal {
                col: cell.col.within(numbers(size.cols)),
                row: cell.row.within(numbers(size.rows)),
                place: Some((size, lookup.place.within(places(size.area())))),
            };
            body(this, Val::Cell(cell))?;
            let is_empty = this.holds(board, cell, Int::known(EMPTY));
            this.goto_unless(is_empty, &done);
            // A sum that wraps is off the board, as one that saturates is.
            for (variable, at, step) in [
                (col, cell.col, direction.col),
                (row, cell.row, direction.row),
            ] {
                let next = this.plus(at, step);
                this.set(variable, next);
            }
            Ok(())
        })?;
        self.bind(&done);
        Ok(())
    }

    /// Applies an operation word by word.
    pub fn combine(
        &mut self,
        a: &Plane,
        b: &Plane,
        operation: fn(&mut Self, Int, Int) -> Int,
    ) -> Plane {
        debug_assert_eq!(a.len(), b.len());
        a.iter()
            .zip(b)
            .map(|(&x, &y)| operation(self, x, y))
            .collect()
    }

    fn is_occupied(&mut self, plane: &Plane) -> Int {
        let mut all = Int::ZERO;
        for &word in plane {
            all = self.or(all, word);
        }
        self.is_nonzero(all)
    }

    pub fn population(&mut self, plane: &Plane, size: Size) -> Int {
        let mut count = Int::ZERO;
        for &word in plane {
            let more = self.count_ones(word);
            count = self.plus(count, more);
        }
        count.within(up_to(size.area()))
    }

    /// Each bit moved up by some places, or down if they are negative. Bits wrap round the edges of
    /// the board and run past its last cell, so the caller must mask the result.
    fn shifted(&mut self, plane: &Plane, distance: i64) -> Plane {
        let word = |index: i64| match usize::try_from(index) {
            Ok(index) if index < plane.len() => plane[index],
            _ => Int::ZERO,
        };
        let words = distance.div_euclid(64);
        let bits = distance.rem_euclid(64);
        let mut moved = Vec::new();
        for index in 0..plane.len() as i64 {
            let own = self.shift_left(word(index - words), Int::known(bits));
            let carried = if bits == 0 {
                Int::ZERO
            } else {
                self.shift_right(word(index - words - 1), Int::known(64 - bits))
            };
            moved.push(self.or(own, carried));
        }
        moved
    }

    /// The cells that are one step from those of the plane.
    fn stepped(&mut self, plane: &Plane, size: Size, step: Cell) -> Plane {
        if step.col.unsigned_abs() >= size.cols as u64
            || step.row.unsigned_abs() >= size.rows as u64
        {
            return vec![Int::ZERO; plane.len()];
        }
        let moved = self.shifted(plane, stride(size, step));
        self.combine(&moved, &landings(size, step), Self::and)
    }

    /// Whether the plane has so many cells in a row, in any direction.
    pub fn has_line(&mut self, plane: &Plane, size: Size, length: i64) -> Int {
        if length <= 0 {
            return Int::TRUE;
        }
        if length > size.cols.max(size.rows) as i64 {
            return Int::FALSE;
        }
        let mut ends = vec![Int::ZERO; plane.len()];
        for step in LINES {
            // `runs` has the cells at which a run of `have` cells ends, so runs double in length.
            let mut runs = plane.clone();
            let mut have = 1;
            while have < length {
                let more = have.min(length - have);
                let moved = self.shifted(&runs, more * stride(size, step));
                runs = self.combine(&runs, &moved, Self::and);
                have += more;
            }
            // Those that wrap round an edge are dropped once, here.
            let whole_line = Cell::new((length - 1) * step.col, (length - 1) * step.row);
            let real = self.combine(&runs, &landings(size, whole_line), Self::and);
            ends = self.combine(&ends, &real, Self::or);
        }
        self.is_occupied(&ends)
    }

    /// The cells of `within` that steps reach from the seeds.
    ///
    /// Each round steps from all that is reached at once. Every round but the last gains a cell, so
    /// there are no more rounds than cells.
    pub fn flood(
        &mut self,
        seeds: &Plane,
        within: &Plane,
        size: Size,
        directions: &[Value],
    ) -> Lowered<Plane> {
        let done = Label::default();
        let start = self.combine(seeds, within, Self::and);
        let variables: Vec<_> = start.into_iter().map(|word| self.variable(word)).collect();
        let reached = |this: &mut Self| {
            variables
                .iter()
                .map(|&variable| this.get(variable, Bounds::ANY))
                .collect::<Plane>()
        };
        self.repeat(size.area() as u128, &mut |this| {
            let old = reached(this);
            let mut new = old.clone();
            for direction in directions {
                this.step()?;
                let next = this.stepped(&old, size, direction.cell());
                new = this.combine(&new, &next, Self::or);
            }
            let new = this.combine(&new, within, Self::and);
            for (&variable, &word) in variables.iter().zip(&new) {
                this.set(variable, word);
            }
            let gained = this.combine(&new, &old, Self::xor);
            let has_grown = this.is_occupied(&gained);
            this.goto_unless(has_grown, &done);
            Ok(())
        })?;
        self.bind(&done);
        Ok(reached(self))
    }

    pub fn meets(&mut self, a: &Plane, b: &Plane) -> Int {
        let both = self.combine(a, b, Self::and);
        self.is_occupied(&both)
    }

    /// The cells of a list that are on the board.
    pub fn plane_from(&mut self, cells: &Val, size: Size) -> Lowered<Plane> {
        if let Val::Known(cells) = cells {
            return Ok(plane_of(size, cells.items().iter().map(Value::cell)));
        }
        let variables: Vec<_> = (0..size.area().div_ceil(64))
            .map(|_| self.variable(Int::ZERO))
            .collect();
        self.each_of(cells, &Type::CELL, &mut |this, cell| {
            let Lookup { is_there, place } = this.place_on(size, cell.cell());
            // Off the board the bit is 0, so it doesn't matter which word gets it.
            let bit = this.shift_left(is_there, place);
            let word = this.word_of_bit(place);
            for (index, &variable) in variables.iter().enumerate() {
                let is_it = this.equals(word, Int::of(index));
                let old = this.get(variable, Bounds::ANY);
                let bit = this.select(is_it, bit, Int::ZERO);
                let new = this.or(old, bit);
                this.set(variable, new);
            }
            Ok(())
        })?;
        Ok(variables
            .into_iter()
            .map(|variable| self.get(variable, Bounds::ANY))
            .collect())
    }

    /// A plane as a list of cells, which is in grid order like a set of them.
    pub fn cells_of(&mut self, plane: Plane, size: Size) -> Val {
        let cells: Vec<_> = size.cells().map(Value::Cell).collect();
        let shape = Shape::Set(Arc::new(Members::new(Type::CELL, &cells)));
        Val::Packed(View::whole(Bits::of_words(plane), shape))
    }

    /// For a board of up to a word. Bits that move by the same distance move together.
    pub fn turned(&mut self, board: &Board, transform: Transform) -> Lowered<Val> {
        let size = board.size;
        debug_assert!(size.area() <= 64);
        // For each distance, the bits at which those that move so far land.
        let mut groups = BTreeMap::<i64, i64>::new();
        for (place, cell) in size.cells().enumerate() {
            let target = size.index(transform.image(size, cell)).unwrap_or(place);
            *groups.entry(target as i64 - place as i64).or_default() |= 1 << target;
        }
        let shape = board.view.shape.clone();
        let mut store = self.new_store(words_for(shape.bits()), None, None)?;
        for plane in 0..board.coding.planes() {
            let bits = vec![self.stored_word(board, plane, 0)];
            let mut image = Int::ZERO;
            for (&distance, &targets) in &groups {
                let moved = self.shifted(&bits, distance)[0];
                let part = self.and(moved, Int::known(targets));
                image = self.or(image, part);
            }
            self.flip(&mut store, Int::of(plane * size.area()), size.area(), image);
        }
        Ok(Val::Packed(View::whole(self.contents(&store), shape)))
    }
}
