//! The conversions that the checker has put in. Each fails if the value doesn't fit its new type.

use std::sync::Arc;

use super::int::{Int, between, numbers, up_to};
use super::value::{CellVal, Val, View};
use super::{Lowered, Lowering};
use crate::game::words_for;
use crate::interp::as_sets;
use crate::program::tree::Expr;
use crate::program::{Conversion, Kind, Members, Shape, Type, convert};

/// Whether a conversion at most checks a value, and never changes it.
fn only_checks(how: &Conversion) -> bool {
    matches!(how, Conversion::Keep | Conversion::Bound)
}

impl Lowering<'_> {
    pub fn convert(&mut self, inner: &Expr, how: &Conversion, to: &Type) -> Lowered<Val> {
        if let Conversion::Items(each) = how
            && let Type::Set(members) = to
            && only_checks(each)
        {
            return self.gather_set(inner, members);
        }
        let value = self.expr(inner)?;
        Ok(match (how, to) {
            (Conversion::Bound, _) => Val::Int(self.checked(value.int(), to.bounds())),
            (Conversion::Part(part), Type::Symbol(..)) => {
                Val::Int(self.part_of(*part, value.int()))
            }
            (Conversion::Encode, Type::Symbol(Kind::Number(bounds), _)) => {
                Val::Int(self.code_of_number(value.int(), *bounds))
            }
            (Conversion::Encode, Type::Symbol(Kind::Cell(size), _)) => {
                Val::Int(self.code_of_cell(value.cell(), *size))
            }
            (Conversion::Decode(Kind::Number(bounds)), _) => {
                let number = self.number_of_code(value.int(), *bounds);
                Val::Int(self.checked(number, to.bounds()))
            }
            (Conversion::Recode(Kind::Number(from)), Type::Symbol(Kind::Number(bounds), _)) => {
                let code = self.recoded(value.int(), *from, *bounds);
                Val::Int(self.checked(code, to.bounds()))
            }
            (Conversion::OnBoard, Type::Cell(Some(size))) => {
                let cell = value.cell();
                Val::Cell(CellVal {
                    col: self.checked(cell.col, numbers(size.cols)),
                    row: self.checked(cell.row, numbers(size.rows)),
                    place: cell.place,
                })
            }
            (Conversion::Items(each), Type::Array(_, item) | Type::List(_, item))
                if only_checks(each) =>
            {
                self.check_length(&value, to)?;
                if **each == Conversion::Bound {
                    let item_ty = inner.ty.item().unwrap_or(item);
                    self.each_of(&value, item_ty, &mut |this, each| {
                        this.checked(each.int(), item.bounds());
                        Ok(())
                    })?;
                }
                value
            }
            _ => {
                let how = how.clone();
                let target = to.clone();
                self.by_interpreter(&[(&value, &inner.ty)], to, move |args, meter| {
                    let value = convert(args[0].clone(), &how, &target).ok()?;
                    meter.spend(value.weight()).ok()?;
                    Some(value)
                })?
            }
        })
    }

    fn check_length(&mut self, list: &Val, ty: &Type) -> Lowered<()> {
        let allowed = match ty {
            Type::Array(dimension, _) => between(dimension.len as i64, dimension.len as i64),
            Type::List(Some(most), _) => up_to(*most),
            _ => return Ok(()),
        };
        let length = self.length(list)?;
        self.checked(length, allowed);
        Ok(())
    }

    /// The items of a domain as the bits of a set, with no list in between.
    fn gather_set(&mut self, domain: &Expr, members: &Arc<Members>) -> Lowered<Val> {
        let shape = Shape::Set(members.clone());
        let mut store = self.store_for_loop(words_for(shape.bits()))?;
        self.each(domain, &mut |this, member| {
            let place = this.place_of(members, &member)?;
            let bits = this.contents(&store);
            let was_in = this.read(&bits, place, 1);
            let is_new = this.xor(was_in, Int::ONE);
            this.flip(&mut store, place, 1, is_new);
            Ok(())
        })?;
        Ok(Val::Packed(View::whole(self.contents(&store), shape)))
    }

    /// A value with its lists sorted as sets, at each depth of nesting that is marked.
    pub fn as_sets(&mut self, inner: &Expr, depths: &[bool], ty: &Type) -> Lowered<Val> {
        let value = self.expr(inner)?;
        if let Some(Shape::Set(members)) = value.shape()
            && depths == [true]
            && members.values.is_sorted()
        {
            return Ok(value);
        }
        let depths = depths.to_vec();
        self.by_interpreter(&[(&value, ty)], ty, move |args, _| {
            Some(as_sets(args[0].clone(), &depths))
        })
    }
}
