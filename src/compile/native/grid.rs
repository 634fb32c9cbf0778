//! Boards as bit planes.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::bits::{Bits, ones};
use super::flow::Label;
use super::int::Int;
use super::packed::View;
use super::{CellVal, Lowered, Lowering, Val};
use crate::game::words_for;
use crate::program::builtins::Fold;
use crate::program::grid::{LINES, Transform};
use crate::program::tree::{Arithmetic, Comparison, Expr, ExprKind};
use crate::program::{Bounds, Cell, EMPTY, Members, OUTSIDE, Shape, Size, Type, Value};

/// A set of cells: a bit for each, in grid order.
pub type Plane = Vec<Int>;

/// Whole planes are worked on word by word, with no loop, up to this many cells.
pub const MOST_CELLS: usize = 64 * 64;

pub struct Board {
    view: Rc<View>,
    pub size: Size,
    planes: usize,
}

pub fn plane_of(size: Size, cells: impl Iterator<Item = Cell>) -> Plane {
    let mut words = vec![0i64; size.area().div_ceil(64)];
    cells
        .filter_map(|cell| size.index(cell))
        .for_each(|index| words[index / 64] |= 1 << (index % 64));
    words.into_iter().map(Int::known).collect()
}

impl<'a> Lowering<'a> {
    pub fn board(&mut self, grid: &Val, ty: &Type) -> Lowered<Board> {
        let Type::Grid(size, kind) = ty else {
            return Err(super::TooLarge);
        };
        let view = self.as_view(
            grid,
            &Shape::Grid {
                size: *size,
                planes: kind.len(),
            },
            ty,
        )?;
        Ok(Board {
            view,
            size: *size,
            planes: kind.len(),
        })
    }

    /// Whether a cell is on a board, and its place in grid order if it is.
    pub fn place_on(&mut self, size: Size, cell: CellVal) -> (Int, Int) {
        let [cols, rows] = [size.cols, size.rows].map(|count| Bounds {
            low: 1,
            high: count as i64,
        });
        let (in_cols, in_rows) = (
            self.is_within(cell.col, cols),
            self.is_within(cell.row, rows),
        );
        let place = cell
            .place
            .filter(|(known, _)| known.cols == size.cols)
            .map_or_else(
                || {
                    let below = self.times(cell.row.within(rows), Int::of(size.cols));
                    let rest = self.minus(cell.col.within(cols), Int::of(size.cols + 1));
                    self.plus(below, rest)
                },
                |(_, place)| place,
            );
        // The range holds only on the board, so it is forgotten: whoever tests that narrows it again.
        let place = if in_cols.is(1) && in_rows.is(1) || place.constant().is_some() {
            place
        } else {
            Int::new(self.reg(place), Bounds::ANY)
        };
        (self.and(in_cols, in_rows), place)
    }

    pub fn cell_at(&mut self, size: Size, place: Int) -> CellVal {
        let place = place.within(Bounds {
            low: 0,
            high: size.area() as i64 - 1,
        });
        let below = self.operate(Arithmetic::Divide, place, Int::of(size.cols));
        let before = self.times(below, Int::of(size.cols));
        let left = self.minus(place, before).within(Bounds {
            low: 0,
            high: size.cols as i64 - 1,
        });
        CellVal {
            col: self.plus(left, Int::known(1)),
            row: self.plus(below, Int::known(1)),
            place: Some((size, place)),
        }
    }

    /// What a cell holds.
    pub fn content(&mut self, board: &Board, cell: CellVal) -> Int {
        let ((is_on, place), area) = (self.place_on(board.size, cell), board.size.area());
        let mut held = Int::known(EMPTY);
        for plane in 0..board.planes {
            let bit = self.bit_if(&board.view, is_on, place, plane * area, area);
            let part = self.times(bit, Int::of(plane + 1));
            held = self.plus(held, part);
        }
        self.select(
            is_on,
            held.within(Bounds {
                low: 0,
                high: board.planes as i64,
            }),
            Int::known(OUTSIDE),
        )
    }

    /// Whether a cell holds a value that is known now.
    pub fn holds(&mut self, board: &Board, cell: CellVal, value: i64) -> Int {
        let ((is_on, place), area) = (self.place_on(board.size, cell), board.size.area());
        match value {
            OUTSIDE => self.not(is_on),
            EMPTY if area <= 64 => {
                let free = View {
                    bits: Bits::of_words(self.plane(board, Int::known(EMPTY))),
                    at: Int::known(0),
                    shape: board.view.shape.clone(),
                };
                self.bit_if(&free, is_on, place, 0, area)
            }
            EMPTY => (0..board.planes).fold(is_on, |is_free, plane| {
                let bit = self.bit_if(&board.view, is_on, place, plane * area, area);
                self.xor(is_free, bit)
            }),
            _ => self.bit_if(&board.view, is_on, place, (value as usize - 1) * area, area),
        }
    }

    /// The cells that hold a value.
    pub fn plane(&mut self, board: &Board, value: Int) -> Plane {
        let area = board.size.area();
        let word = |from: usize| {
            let width = (area - from).min(64);
            let (mut taken, mut found) = (Int::known(0), Int::known(0));
            for plane in 0..board.planes {
                let (bits, is_it) = (
                    self.read_view(&board.view, Int::of(plane * area + from), width),
                    self.equals(value, Int::of(plane + 1)),
                );
                (taken, found) = (self.or(taken, bits), self.select(is_it, bits, found));
            }
            let (free, is_empty) = (
                self.xor(taken, ones(width)),
                self.equals(value, Int::known(EMPTY)),
            );
            self.select(is_empty, free, found)
        };
        (0..area).step_by(64).map(word).collect()
    }

    fn combine(
        &mut self,
        a: &Plane,
        b: &Plane,
        operation: fn(&mut Self, Int, Int) -> Int,
    ) -> Plane {
        a.iter()
            .zip(b)
            .map(|(&x, &y)| operation(self, x, y))
            .collect()
    }

    fn is_occupied(&mut self, plane: &Plane) -> Int {
        let all = plane
            .iter()
            .fold(Int::known(0), |all, &word| self.or(all, word));
        self.is_nonzero(all)
    }

    pub fn population(&mut self, plane: &Plane, size: Size) -> Int {
        let count = plane.iter().fold(Int::known(0), |count, &word| {
            let more = self.count_ones(word);
            self.plus(count, more)
        });
        count.within(Bounds {
            low: 0,
            high: size.area() as i64,
        })
    }

    /// Each bit moved up by some places, or down if they are negative.
    fn shifted(&mut self, plane: &Plane, places: i64) -> Plane {
        let word = |index: i64| {
            usize::try_from(index)
                .ok()
                .and_then(|index| plane.get(index).copied())
                .unwrap_or(Int::known(0))
        };
        let (words, bits) = (places.div_euclid(64), places.rem_euclid(64));
        let moved = |index: i64| {
            let low = self.shift_left(word(index - words), Int::known(bits));
            let carried = if bits == 0 {
                Int::known(0)
            } else {
                self.shift_right(word(index - words - 1), Int::known(64 - bits))
            };
            self.or(low, carried)
        };
        (0..plane.len() as i64).map(moved).collect()
    }

    /// The cells that are one step from those of the plane.
    fn stepped(&mut self, plane: &Plane, size: Size, Cell { col, row }: Cell) -> Plane {
        if col.unsigned_abs() >= size.cols as u64 || row.unsigned_abs() >= size.rows as u64 {
            return vec![Int::known(0); plane.len()];
        }
        let landing = plane_of(
            size,
            size.cells()
                .map(|cell| Cell::new(cell.col + col, cell.row + row)),
        );
        let moved = self.shifted(plane, row * size.cols as i64 + col);
        self.combine(&moved, &landing, Self::and)
    }

    pub fn has_line(&mut self, plane: &Plane, size: Size, length: i64) -> Int {
        if length > size.cols.max(size.rows) as i64 || length <= 0 {
            return Int::known((length <= 0).into());
        }
        let mut ends = vec![Int::known(0); plane.len()];
        for Cell { col, row } in LINES {
            // Runs double in length. Those that wrap round an edge are dropped once, at the end.
            let (mut runs, mut have) = (plane.clone(), 1);
            while have < length {
                let more = have.min(length - have);
                let moved = self.shifted(&runs, more * (row * size.cols as i64 + col));
                (runs, have) = (self.combine(&runs, &moved, Self::and), have + more);
            }
            let possible = plane_of(
                size,
                size.cells().map(|cell| {
                    Cell::new(cell.col + (length - 1) * col, cell.row + (length - 1) * row)
                }),
            );
            let real = self.combine(&runs, &possible, Self::and);
            ends = self.combine(&ends, &real, Self::or);
        }
        self.is_occupied(&ends)
    }

    /// The cells of `within` that steps reach from the seeds.
    pub fn flood(
        &mut self,
        seeds: &Plane,
        within: &Plane,
        size: Size,
        directions: &[Value],
    ) -> Lowered<Plane> {
        let (start, done) = (self.combine(seeds, within, Self::and), Label::default());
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
            variables
                .iter()
                .zip(&new)
                .for_each(|(&variable, &word)| this.set(variable, word));
            let gained = this.combine(&new, &old, Self::xor);
            let has_grown = this.is_occupied(&gained);
            this.goto_if(has_grown, false, &done);
            Ok(())
        })?;
        self.place(&done);
        Ok(reached(self))
    }

    pub fn meets(&mut self, a: &Plane, b: &Plane) -> Int {
        let both = self.combine(a, b, Self::and);
        self.is_occupied(&both)
    }

    /// `count`, `any` or `all` of `board[c] == v`, where the cells and the value are known now: a plane under a mask.
    pub fn fold_by_mask(&mut self, fold: Fold, domain: &Expr) -> Lowered<Option<Int>> {
        let ExprKind::Comprehension(test, clauses) = &domain.kind else {
            return Ok(None);
        };
        let ExprKind::Compare(content, rest) = &test.kind else {
            return Ok(None);
        };
        let (
            ExprKind::Index(grid, cell),
            [(operator @ (Comparison::Equal | Comparison::NotEqual), value)],
        ) = (&content.kind, &rest[..])
        else {
            return Ok(None);
        };
        let (Type::Grid(size, _), ExprKind::Field(_)) = (&grid.ty, &grid.kind) else {
            return Ok(None);
        };
        let mut for_each = |item: &Expr| {
            let list = Expr {
                kind: ExprKind::Comprehension(Box::new(item.clone()), clauses.clone()),
                ..domain.clone()
            };
            self.known_value(&list)?
                .constant()
                .filter(|_| size.area() <= MOST_CELLS)
        };
        let Some((cells, values)) = for_each(cell).zip(for_each(value)) else {
            return Ok(None);
        };
        let (cells, Some(value)) = (cells.items(), values.items().first()) else {
            return Ok(None);
        };
        let (mask, outside) = (
            plane_of(*size, cells.iter().map(Value::cell)),
            cells
                .iter()
                .filter(|cell| size.index(cell.cell()).is_none())
                .count(),
        );
        let inside: usize = mask.iter().map(|word| word.low.count_ones() as usize).sum();
        if inside + outside < cells.len() || values.items().iter().any(|other| other != value) {
            return Ok(None);
        }
        let board = self
            .expr(grid)
            .and_then(|held| self.board(&held, &grid.ty))?;
        let (plane, is_equal) = (
            self.plane(&board, Int::known(value.int())),
            *operator == Comparison::Equal,
        );
        let mut passing = self.combine(&plane, &mask, Self::and);
        if is_equal == (fold == Fold::All) {
            passing = self.combine(&passing, &mask, Self::xor);
        }
        // For `all`, these are the cells that fail.
        let beyond = if ((value.int() == OUTSIDE) == is_equal) != (fold == Fold::All) {
            outside
        } else {
            0
        };
        let count = self.population(&passing, *size).within(Bounds {
            low: 0,
            high: inside as i64,
        });
        let count = self.plus(count, Int::of(beyond));
        Ok(Some(match fold {
            Fold::Any => self.is_nonzero(count),
            Fold::All => self.equals(count, Int::known(0)),
            _ => count,
        }))
    }

    /// The cells of a list that are on the board.
    pub fn plane_from(&mut self, cells: &Val, size: Size) -> Lowered<Plane> {
        if let Val::Known(cells) = cells {
            return Ok(plane_of(size, cells.items().iter().map(Value::cell)));
        }
        let variables: Vec<_> = (0..size.area().div_ceil(64))
            .map(|_| self.variable(Int::known(0)))
            .collect();
        self.each_of(cells, &Type::CELL, &mut |this, cell| {
            let (is_on, place) = this.place_on(size, cell.cell());
            let (bit, word) = (
                this.shift_left(is_on, place),
                this.shift_right(place, Int::known(6)),
            );
            for (index, &variable) in variables.iter().enumerate() {
                let (is_it, old) = (
                    this.equals(word, Int::of(index)),
                    this.get(variable, Bounds::ANY),
                );
                let bit = this.select(is_it, bit, Int::known(0));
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
        let members = Members::new(
            Type::CELL,
            &size.cells().map(Value::Cell).collect::<Vec<_>>(),
        );
        Val::Packed(Rc::new(View {
            bits: Bits::of_words(plane),
            at: Int::known(0),
            shape: Shape::Set(Arc::new(members)),
        }))
    }

    /// For a board of up to a word. Bits that move by the same distance move together.
    pub fn turned(&mut self, board: &Board, transform: Transform) -> Lowered<Val> {
        let (size, mut groups) = (board.size, BTreeMap::<i64, i64>::new());
        for (index, cell) in size.cells().enumerate() {
            let target = size.index(transform.image(size, cell)).unwrap_or(index);
            *groups.entry(target as i64 - index as i64).or_default() |= 1 << target;
        }
        let mut store = self.new_store(words_for(board.view.shape.bits()), None, None)?;
        for plane in 0..board.planes {
            let bits = self.plane(board, Int::of(plane + 1));
            let image = groups
                .iter()
                .fold(Int::known(0), |image, (&distance, &targets)| {
                    let moved = self.shifted(&bits, distance)[0];
                    let part = self.and(moved, Int::known(targets));
                    self.or(image, part)
                });
            self.flip(&mut store, Int::of(plane * size.area()), size.area(), image);
        }
        Ok(Val::Packed(Rc::new(View {
            bits: self.contents(&store),
            at: Int::known(0),
            shape: board.view.shape.clone(),
        })))
    }
}
