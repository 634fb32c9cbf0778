//! The built-ins that are worth code of their own. Every other one is called through its row in the
//! table.

use super::grid::MOST_CELLS;
use super::int::{Int, NATURAL};
use super::steps::weight;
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
    args.iter().map(weight).fold(flood, u64::saturating_add)
}

impl Lowering<'_> {
    pub fn builtin(&mut self, row: &'static Builtin, exprs: &[Expr], ty: &Type) -> Lowered<Val> {
        let args = self.exprs(exprs)?;
        let own = match &exprs[0].ty {
            grid @ Type::Grid(size, _) if size.area() <= MOST_CELLS => {
                self.on_board(row, &args, grid)?
            }
            first => self.on_values(row.id, &args, first)?,
        };
        if let Some(value) = own {
            self.charge(steps_of(row.id, &args));
            return Ok(value);
        }
        let typed: Vec<(&Val, &Type)> = args.iter().zip(exprs.iter().map(|arg| &arg.ty)).collect();
        self.by_interpreter(&typed, ty, |args, meter| row.run(args, meter).ok())
    }

    /// `None` if there is no code for this built-in with these arguments.
    fn on_values(&mut self, id: BuiltinId, args: &[Val], first: &Type) -> Lowered<Option<Val>> {
        Ok(Some(match (id, args) {
            (BuiltinId::Other, &[Val::Int(player)]) => {
                let both = Int::known(Player::First as i64 + Player::Second as i64);
                Val::Int(self.minus(both, player))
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
            (BuiltinId::Reversed, [list]) => {
                let Some(mut items) = self.spread(list, item_type(first))? else {
                    return Ok(None);
                };
                items.reverse();
                Val::list(items)
            }
            _ => return Ok(None),
        }))
    }

    /// The same, where the first argument is a grid.
    fn on_board(&mut self, row: &Builtin, args: &[Val], ty: &Type) -> Lowered<Option<Val>> {
        let board = self.board(&args[0], ty)?;
        let size = board.size;
        Ok(Some(match (row.id, &args[1..]) {
            (_, [])
                if let Action::Turn(transform) = row.action
                    && size.area() <= 64 =>
            {
                self.turned(&board, transform)?
            }
            (BuiltinId::CountCells, [value]) => {
                let plane = self.plane(&board, value.int());
                Val::Int(self.population(&plane, size))
            }
            (BuiltinId::Cells, [value]) => {
                let plane = self.plane(&board, value.int());
                self.cells_of(plane, size)
            }
            (BuiltinId::Line, [value, length]) if let Some(length) = length.int().constant() => {
                let plane = self.plane(&board, value.int());
                Val::Int(self.has_line(&plane, size, length))
            }
            (BuiltinId::Group, [start, Val::Known(directions)]) => {
                let held = self.content(&board, start.cell());
                let within = self.plane(&board, held);
                let seeds = self.plane_from(&Val::list(vec![start.clone()]), size)?;
                let reached = self.flood(&seeds, &within, size, directions.items())?;
                self.cells_of(reached, size)
            }
            (BuiltinId::Connects, [value, from, to, Val::Known(directions)]) => {
                let within = self.plane(&board, value.int());
                let seeds = self.plane_from(from, size)?;
                let goals = self.plane_from(to, size)?;
                let reached = self.flood(&seeds, &within, size, directions.items())?;
                Val::Int(self.meets(&reached, &goals))
            }
            _ => return Ok(None),
        }))
    }
}
