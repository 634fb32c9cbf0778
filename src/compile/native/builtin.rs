//! The built-ins that are worth code of their own. Every other one is called through its row in the table.

use super::grid::MOST_CELLS;
use super::int::Int;
use super::steps::weight;
use super::{Lowered, Lowering, Val};
use crate::program::builtins::{Action, Builtin, BuiltinId};
use crate::program::tree::{Arithmetic, Expr};
use crate::program::{Bounds, Type};

impl Lowering<'_> {
    pub fn builtin(&mut self, row: &'static Builtin, exprs: &[Expr], ty: &Type) -> Lowered<Val> {
        let args = exprs
            .iter()
            .map(|arg| self.expr(arg))
            .collect::<Lowered<Vec<_>>>()?;
        let own = match &exprs[0].ty {
            grid @ Type::Grid(size, _) if size.area() <= MOST_CELLS => {
                self.on_board(row, &args, grid)?
            }
            first => self.on_values(row.id, &args, first)?,
        };
        if own.is_some() {
            let flood = args
                .last()
                .filter(|_| matches!(row.id, BuiltinId::Group | BuiltinId::Connects))
                .map_or(0, weight);
            self.charge(
                args.iter()
                    .map(weight)
                    .fold(weight(&args[0]).saturating_mul(flood), u64::saturating_add),
            );
        }
        let typed: Vec<(&Val, &Type)> = args.iter().zip(exprs.iter().map(|arg| &arg.ty)).collect();
        own.map_or_else(
            || self.by_interpreter(&typed, ty, |args, meter| row.run(args, meter).ok()),
            Ok,
        )
    }

    fn on_values(&mut self, id: BuiltinId, args: &[Val], first: &Type) -> Lowered<Option<Val>> {
        let zero = Int::known(0);
        Ok(Some(match (id, args) {
            (BuiltinId::Other, &[Val::Int(player)]) => Val::Int(self.minus(Int::known(3), player)),
            (BuiltinId::Abs, &[Val::Int(n)]) => {
                let negated = self.operate(Arithmetic::Subtract, zero, n);
                Val::Int(self.greatest(n, negated).within(Bounds {
                    low: 0,
                    high: i64::MAX,
                }))
            }
            (BuiltinId::CeilDiv, &[Val::Int(a), Val::Int(b)]) if b.low > 0 => {
                let negated = self.operate(Arithmetic::Subtract, zero, a);
                let floor = self.operate(Arithmetic::Divide, negated, b);
                Val::Int(self.operate(Arithmetic::Subtract, zero, floor))
            }
            (BuiltinId::Reversed, [list]) => {
                return Ok(self
                    .spread(list, first.item().unwrap_or(&Type::Unknown))?
                    .map(|items| Val::list(items.into_iter().rev().collect())));
            }
            _ => return Ok(None),
        }))
    }

    fn on_board(&mut self, row: &Builtin, args: &[Val], ty: &Type) -> Lowered<Option<Val>> {
        let board = self.board(&args[0], ty)?;
        let size = board.size;
        Ok(Some(match (row.id, &args[1..], &row.action) {
            (_, [], &Action::Turn(transform)) if size.area() <= 64 => {
                self.turned(&board, transform)?
            }
            (BuiltinId::CountCells, [value], _) => {
                let plane = self.plane(&board, value.int());
                Val::Int(self.population(&plane, size))
            }
            (BuiltinId::Cells, [value], _) => {
                let plane = self.plane(&board, value.int());
                self.cells_of(plane, size)
            }
            (BuiltinId::Line, [value, length], _) if let Some(length) = length.int().constant() => {
                let plane = self.plane(&board, value.int());
                Val::Int(self.has_line(&plane, size, length))
            }
            (BuiltinId::Group, [start, Val::Known(directions)], _) => {
                let held = self.content(&board, start.cell());
                let (within, seeds) = (
                    self.plane(&board, held),
                    self.plane_from(&Val::list(vec![start.clone()]), size)?,
                );
                let reached = self.flood(&seeds, &within, size, directions.items())?;
                self.cells_of(reached, size)
            }
            (BuiltinId::Connects, [value, from, to, Val::Known(directions)], _) => {
                let (within, seeds, goals) = (
                    self.plane(&board, value.int()),
                    self.plane_from(from, size)?,
                    self.plane_from(to, size)?,
                );
                let reached = self.flood(&seeds, &within, size, directions.items())?;
                Val::Int(self.meets(&reached, &goals))
            }
            _ => return Ok(None),
        }))
    }
}
