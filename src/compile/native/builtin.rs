//! The built-ins that are worth code of their own. Every other one is called through its row in the
//! table.

use super::board::{Board, without_part};
use super::grid::MOST_CELLS;
use super::int::{Int, NATURAL, between};
use super::loops::Body;
use super::steps::{shape_weight, weight};
use super::value::{Val, item_type};
use super::{Lowered, Lowering};
use crate::program::builtins::{Action, Builtin, BuiltinId};
use crate::program::tree::{Arithmetic, Expr};
use crate::program::{Player, Type};

/// The most steps that the interpreter spends on a built-in: it reads each argument, and a flood
/// reads the board once more for each direction.
fn steps_of(id: BuiltinId, args: &[Val]) -> u64 {
    let flood = match (id, args) {
        (BuiltinId::Group | BuiltinId::Connects, [board, .., directions]) => {
            weight(board).saturating_mul(weight(directions))
        }
        _ => 0,
    };
    args.iter()
        .map(|arg| weight(arg).max(1))
        .fold(flood, u64::saturating_add)
}

impl<'a> Lowering<'a> {
    pub fn builtin(&mut self, row: &'static Builtin, exprs: &[Expr], ty: &Type) -> Lowered<Val> {
        let (first, part) = without_part(&exprs[0]);
        let mut args = vec![self.expr(first)?];
        args.extend(self.exprs(&exprs[1..])?);
        let own = match &first.ty {
            Type::Grid(size, ..) if size.area() <= MOST_CELLS => {
                let board = self.board(&args[0], &first.ty)?.of_part(part);
                self.on_board(row, &args, &board)?
            }
            _ => {
                if part.is_some() {
                    args[0] = self.expr(&exprs[0])?;
                }
                self.on_values(row.id, &args, &exprs[0].ty)?
            }
        };
        if let Some(value) = own {
            self.charge(steps_of(row.id, &args));
            return Ok(value);
        }
        if part.is_some() {
            args[0] = self.expr(&exprs[0])?;
        }
        let typed: Vec<(&Val, &Type)> = args.iter().zip(exprs.iter().map(|arg| &arg.ty)).collect();
        self.by_interpreter(&typed, ty, |args, meter| row.run(args, meter).ok())
    }

    /// Writes the body for each cell of a `ray` with these arguments.
    pub fn each_of_ray(&mut self, exprs: &[Expr], body: Body<'_, 'a, Val>) -> Lowered<()> {
        let args = self.exprs(exprs)?;
        let board = self.board(&args[0], &exprs[0].ty)?;
        self.charge(shape_weight(&board.view.shape) + 2);
        self.each_on_ray(&board, args[1].cell(), args[2].cell(), body)
    }

    /// `None` if there is no code for this built-in with these arguments.
    fn on_values(&mut self, id: BuiltinId, args: &[Val], first: &Type) -> Lowered<Option<Val>> {
        Ok(Some(match (id, args) {
            (BuiltinId::Other, &[Val::Int(player)]) => {
                let both = Int::known(Player::First as i64 + Player::Second as i64);
                Val::Int(self.minus(both, player))
            }
            // Its bounds spare a loop up to it the tests for overflow and for fuel.
            (BuiltinId::Isqrt, &[Val::Int(n)]) => {
                let bounds = between(0, n.high.max(0).isqrt());
                Val::Int(self.call([n], bounds, |_, [n, _]| n.checked_isqrt()))
            }
            (BuiltinId::Abs, &[Val::Int(n)]) => {
                let negated = self.negate(n);
                Val::Int(self.greatest(n, negated).within(NATURAL))
            }
            (BuiltinId::CeilDiv, &[Val::Int(a), Val::Int(b)]) if b.low > 0 => {
                let negated = self.negate(a);
                let floor = self.operate(Arithmetic::Divide, negated, b);
                Val::Int(self.negate(floor))
            }
            (BuiltinId::BitAnd, &[Val::Int(a), Val::Int(b)]) => Val::Int(self.and(a, b)),
            (BuiltinId::BitOr, &[Val::Int(a), Val::Int(b)]) => Val::Int(self.or(a, b)),
            (BuiltinId::Bit, &[Val::Int(n), Val::Int(place)])
                if place.low >= 0 && place.high < 64 =>
            {
                let lowest = self.shift_right(n, place);
                Val::Int(self.and(lowest, Int::ONE))
            }
            (BuiltinId::Popcount, &[Val::Int(n)]) => {
                let n = self.checked(n, NATURAL);
                Val::Int(self.count_ones(n))
            }
            (BuiltinId::Reversed, [list])
                if let Some(mut items) = self.spread(list, item_type(first))? =>
            {
                items.reverse();
                Val::list(items)
            }
            (BuiltinId::Reversed, [list]) => return self.reversed(list, first),
            (BuiltinId::Sorted, [list]) => return self.sorted(list, first),
            (BuiltinId::CountItems, [list, sought]) => {
                return self.occurrences(list, sought, first);
            }
            _ => return Ok(None),
        }))
    }

    /// The same, where the first argument is a grid.
    fn on_board(&mut self, row: &Builtin, args: &[Val], board: &Board) -> Lowered<Option<Val>> {
        let size = board.size;
        Ok(Some(match (row.id, &args[1..]) {
            (_, [])
                if let Action::Turn(transform) = row.action
                    && size.area() <= 64 =>
            {
                self.turned(board, transform)?
            }
            (BuiltinId::CountCells, [value]) => {
                let plane = self.plane(board, value.int());
                Val::Int(self.population(&plane, size))
            }
            (BuiltinId::Cells, [value]) => {
                let plane = self.plane(board, value.int());
                self.cells_of(plane, size)
            }
            (BuiltinId::Line, [value, length]) if let Some(length) = length.int().constant() => {
                let plane = self.plane(board, value.int());
                Val::Int(self.has_line(&plane, size, length))
            }
            (BuiltinId::Group, [start, Val::Known(directions)]) => {
                let held = self.content(board, start.cell());
                let within = self.plane(board, held);
                let seeds = self.plane_from(&Val::list(vec![start.clone()]), size)?;
                let reached = self.flood(&seeds, &within, size, directions.items())?;
                self.cells_of(reached, size)
            }
            (BuiltinId::Connects, [value, from, to, Val::Known(directions)]) => {
                let within = self.plane(board, value.int());
                let seeds = self.plane_from(from, size)?;
                let goals = self.plane_from(to, size)?;
                let reached = self.flood(&seeds, &within, size, directions.items())?;
                Val::Int(self.meets(&reached, &goals))
            }
            _ => return Ok(None),
        }))
    }
}
