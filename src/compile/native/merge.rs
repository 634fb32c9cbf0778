//! Values that come by several paths, and meet in the cheapest form that holds them all.

use cranelift_codegen::ir::Block;
use cranelift_codegen::ir::types::I64;
use cranelift_frontend::Variable;

use super::bits::{Bits, Store};
use super::buffer::{part_bounds, widen};
use super::flow::{Label, Merge};
use super::int::Int;
use super::value::{Buffer, Val, View, packed_shape};
use super::{Lowered, Lowering};
use crate::game::words_for;
use crate::program::{Bounds, Shape, Type};

type Incoming = Vec<(Block, Val)>;

impl Lowering<'_> {
    /// Goes on with whichever value was delivered. Code that comes here without one fails.
    pub fn merged(&mut self, merge: &Merge, ty: &Type) -> Lowered<Val> {
        let incoming = merge.0.take();
        self.fail();
        let parts = match &incoming[..] {
            [] => return Ok(Val::placeholder(ty)),
            [(block, value)] => {
                self.continue_in(*block);
                return Ok(value.clone());
            }
            [(_, first), ..] => first.parts().len(),
        };
        let longest = incoming
            .iter()
            .try_fold(0, |most, (_, list)| Some(list.most_items()?.max(most)));
        if parts > 0 {
            let parts = self.merge_ints(incoming, parts, &mut |_, value| Ok(value.parts()))?;
            Ok(Val::of_parts(&parts))
        } else if let Some((most, bounds)) = longest.zip(part_bounds(ty))
            && self.fits_buffer(ty, longest)
            && !matches!(ty, Type::Set(_))
        {
            self.merge_lists(incoming, ty, most, bounds)
        } else if let Some(shape) = packed_shape(ty) {
            self.merge_packed(incoming, ty, shape)
        } else {
            let slot = self.new_slot();
            self.merge_ints(incoming, 0, &mut |this, value| {
                this.box_into(slot, value, ty)?;
                Ok(Vec::new())
            })?;
            Ok(Val::Boxed(slot))
        }
    }

    /// Lets `on_path` turn each value into so many ints, and gives those of the path that was taken.
    fn merge_ints(
        &mut self,
        incoming: Incoming,
        count: usize,
        on_path: &mut dyn FnMut(&mut Self, &Val) -> Lowered<Vec<Int>>,
    ) -> Lowered<Vec<Int>> {
        let variables: Vec<Variable> = (0..count).map(|_| self.b.declare_var(I64)).collect();
        let mut seen = None;
        let joint = Label::default();
        for (block, value) in incoming {
            debug_assert!(!self.is_live, "only its own jump leads to a value's block");
            self.continue_in(block);
            let ints = on_path(self, &value)?;
            for (&variable, &int) in variables.iter().zip(&ints) {
                self.set(variable, int);
            }
            widen(
                &mut seen,
                &Vec::from_iter(ints.iter().map(|int| int.bounds())),
            );
            self.goto(&joint);
        }
        self.bind(&joint);
        let bounds = seen.unwrap_or_default();
        Ok(variables
            .into_iter()
            .zip(bounds)
            .map(|(variable, bounds)| self.get(variable, bounds))
            .collect())
    }

    /// Each list stays where it is, and only its address and its length meet.
    fn merge_lists(
        &mut self,
        incoming: Incoming,
        ty: &Type,
        most: usize,
        bounds: Vec<Bounds>,
    ) -> Lowered<Val> {
        let mut seen = None;
        let mut may_change = false;
        let ints = self.merge_ints(incoming, 2, &mut |this, list| {
            let buffer = this.as_buffer(list, ty, most, bounds.clone())?;
            may_change |= buffer.may_change;
            if buffer.length.high > 0 {
                widen(&mut seen, &buffer.bounds);
            }
            Ok(vec![buffer.address, buffer.length])
        })?;
        let buffer = Buffer {
            address: ints[0],
            length: ints[1],
            may_change,
            bounds: seen.unwrap_or(bounds),
        };
        Ok(Val::Buffer(buffer.into()))
    }

    fn merge_packed(&mut self, incoming: Incoming, ty: &Type, shape: Shape) -> Lowered<Val> {
        let words = words_for(shape.bits());
        let slot = self.stack_slot(words)?;
        let in_slot = |this: &mut Self, may_change| Bits::Memory {
            address: this.address_of(slot),
            words,
            may_change,
        };
        self.merge_ints(incoming, 0, &mut |this, value| {
            let address = this.address_of(slot);
            this.fill(address, words, None)?;
            let home = Store::fixed(in_slot(this, true));
            this.at_home(Some(home), |this| this.store(Int::ZERO, &shape, value, ty))?;
            Ok(Vec::new())
        })?;
        Ok(Val::Packed(View::whole(in_slot(self, false), shape)))
    }
}
