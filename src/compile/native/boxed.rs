//! Calls from compiled code into Rust, for what has no fixed shape.
//!
//! Such values are the interpreter's, and live in numbered slots. Each point in the code that makes
//! one has a slot of its own, so a boxed value lasts until that point runs again or, for a local,
//! until it is changed. What must last longer is copied (`detached`).

use std::mem::offset_of;
use std::sync::Arc;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, InstBuilder, Signature};
use smallvec::SmallVec;

use super::int::{Int, between};
use super::io::{Args, Helper, Io, Runtime, Slot, run_helper};
use super::value::{Val, View, item_type};
use super::{Lowered, Lowering};
use crate::program::{Bounds, Cell, LIST_LIMIT, Meter, Shape, Type, Value};

/// How a value gets to a helper: in its two arguments, or in a slot.
#[derive(Clone, Copy)]
pub enum Passed {
    Int,
    Cell,
    Slot(Slot),
}

impl Passed {
    pub fn value(self, runtime: &Runtime, [a, b]: Args) -> Value {
        match self {
            Passed::Int => Value::Int(a),
            Passed::Cell => Value::Cell(Cell::new(a, b)),
            Passed::Slot(slot) => runtime[slot].clone(),
        }
    }
}

impl Lowering<'_> {
    pub fn new_slot(&mut self) -> Slot {
        self.kept.slots += 1;
        Slot(self.kept.slots - 1)
    }

    /// Calls a closure whose result lies within `bounds`. Fails if it gives `None`.
    pub fn call<const N: usize>(
        &mut self,
        args: [Int; N],
        bounds: Bounds,
        run: impl Fn(&mut Runtime, Args) -> Option<i64> + Send + Sync + 'static,
    ) -> Int {
        const { assert!(N <= 2, "a helper takes two ints") };
        let helper = Arc::new(Helper(Box::new(run)));
        let target = self.reg(Int::of(run_helper as *const () as usize));
        let address = self.reg(Int::of(Arc::as_ptr(&helper) as usize));
        self.kept.helpers.push(helper);
        let [a, b] = [0, 1].map(|index| self.reg(args.get(index).copied().unwrap_or(Int::ZERO)));
        let signature = Signature {
            params: vec![AbiParam::new(I64); 4],
            returns: vec![AbiParam::new(I64)],
            call_conv: self.b.func.signature.call_conv,
        };
        let signature = self.b.import_signature(signature);
        let operands = [self.io, address, a, b];
        let call = self.b.ins().call_indirect(signature, target, &operands);
        let result = self.b.inst_results(call)[0];
        let failed = self.io_field(offset_of!(Io, failed));
        self.fail_if(failed);
        Int::new(result, bounds)
    }

    /// Calls a closure for what it does.
    pub fn perform<const N: usize>(
        &mut self,
        args: [Int; N],
        run: impl Fn(&mut Runtime, Args) -> Option<()> + Send + Sync + 'static,
    ) {
        self.call(args, between(0, 0), move |runtime, args| {
            run(runtime, args)?;
            Some(0)
        });
    }

    /// Calls a closure that makes a value of the given type.
    pub fn produce<const N: usize>(
        &mut self,
        args: [Int; N],
        ty: &Type,
        make: impl Fn(&mut Runtime, Args) -> Option<Value> + Send + Sync + 'static,
    ) -> Val {
        if ty.is_scalar() {
            return Val::Int(self.call(args, ty.bounds(), move |runtime, args| {
                Some(make(runtime, args)?.int())
            }));
        }
        let slot = self.new_slot();
        if !matches!(ty, Type::Cell(_)) {
            self.perform(args, move |runtime, args| {
                runtime[slot] = make(runtime, args)?;
                Some(())
            });
            return Val::Boxed(slot);
        }
        // A call gives one int, so the row waits in the slot for a second call.
        let col = self.call(args, Bounds::ANY, move |runtime, args| {
            runtime[slot] = make(runtime, args)?;
            Some(runtime[slot].cell().col)
        });
        let row = self.call([], Bounds::ANY, move |runtime, _| {
            Some(runtime[slot].cell().row)
        });
        Val::pair(col, row)
    }

    /// The arguments with which to hand a value to a helper, and how it gets the value back.
    pub fn pass(&mut self, value: &Val, ty: &Type) -> Lowered<(Passed, [Int; 2])> {
        Ok(match value {
            Val::Int(int) => (Passed::Int, [*int, Int::ZERO]),
            Val::Cell(cell) => (Passed::Cell, [cell.col, cell.row]),
            _ => (Passed::Slot(self.boxed(value, ty)?), [Int::ZERO; 2]),
        })
    }

    /// A slot that holds the value. It may be a local's, so it must not be changed.
    pub fn boxed(&mut self, value: &Val, ty: &Type) -> Lowered<Slot> {
        match value {
            Val::Boxed(slot) => Ok(*slot),
            _ => self.boxed_copy(value, ty),
        }
    }

    /// A new slot that holds the value.
    pub fn boxed_copy(&mut self, value: &Val, ty: &Type) -> Lowered<Slot> {
        let slot = self.new_slot();
        self.box_into(slot, value, ty)?;
        Ok(slot)
    }

    pub fn box_into(&mut self, slot: Slot, value: &Val, ty: &Type) -> Lowered<()> {
        match value {
            Val::Known(Value::List(items)) if items.is_empty() => self.begin_list(slot),
            Val::Known(known) => {
                let known = known.clone();
                self.perform([], move |runtime, _| {
                    runtime[slot] = known.clone();
                    Some(())
                });
            }
            Val::Int(_) | Val::Cell(_) | Val::Boxed(_) => {
                let (passed, args) = self.pass(value, ty)?;
                self.perform(args, move |runtime, args| {
                    runtime[slot] = passed.value(runtime, args);
                    Some(())
                });
            }
            Val::Packed(view) if matches!(view.shape, Shape::Grid { .. }) => {
                self.box_grid(slot, view)?
            }
            Val::Items(_) | Val::Packed(_) | Val::Buffer(_) => {
                // The items may be read from the very slot, so the list is built apart.
                let list = self.new_slot();
                let item_ty = item_type(ty);
                self.begin_list(list);
                self.each_of(value, item_ty, &mut |this, item| {
                    this.push(list, &item, item_ty)
                })?;
                self.perform([], move |runtime, _| {
                    runtime.slots.swap(slot.0, list.0);
                    Some(())
                });
            }
        }
        Ok(())
    }

    /// The grid's words are handed over one by one, and unpacked in Rust.
    fn box_grid(&mut self, slot: Slot, view: &View) -> Lowered<()> {
        let words = self.new_slot();
        let shape = view.shape.clone();
        self.begin_list(words);
        self.pieces(shape.bits(), &mut |this, offset, width| {
            let word = this.read_view(view, offset, width);
            this.push(words, &Val::Int(word), &Type::INT)
        })?;
        self.perform([], move |runtime, _| {
            let words = runtime[words].items().iter();
            let words: Vec<u64> = words.map(|word| word.int() as u64).collect();
            runtime[slot] = shape.unpack(&words, 0);
            Some(())
        });
        Ok(())
    }

    /// Empties a slot's list, and keeps its memory if nothing else holds that.
    pub fn begin_list(&mut self, slot: Slot) {
        self.perform([], move |runtime, _| {
            if let Value::List(items) = &mut runtime[slot]
                && let Some(items) = Arc::get_mut(items)
            {
                items.clear();
            } else {
                runtime[slot] = Value::list([]);
            }
            Some(())
        });
    }

    /// Appends to a list that has been begun. Fails if it is as long as a list can be.
    pub fn push(&mut self, slot: Slot, item: &Val, ty: &Type) -> Lowered<()> {
        let (passed, args) = self.pass(item, ty)?;
        self.perform(args, move |runtime, args| {
            let item = passed.value(runtime, args);
            runtime.meter.spend(item.weight()).ok()?;
            let items = runtime[slot].items_mut();
            if items.len() >= LIST_LIMIT {
                return None;
            }
            items.push(item);
            Some(())
        });
        Ok(())
    }

    /// Works a value out with the interpreter's own code.
    pub fn by_interpreter(
        &mut self,
        args: &[(&Val, &Type)],
        ty: &Type,
        run: impl Fn(&[Value], &mut Meter) -> Option<Value> + Send + Sync + 'static,
    ) -> Lowered<Val> {
        // One or two ints need no slots.
        let ints = match args {
            [(Val::Int(a), _)] => Some([*a, *a]),
            [(Val::Int(a), _), (Val::Int(b), _)] => Some([*a, *b]),
            _ => None,
        };
        if let Some(ints) = ints {
            let count = args.len();
            return Ok(self.produce(ints, ty, move |runtime, args| {
                run(&args.map(Value::Int)[..count], &mut runtime.meter)
            }));
        }
        let slots = args
            .iter()
            .map(|(arg, ty)| self.boxed(arg, ty))
            .collect::<Lowered<Vec<_>>>()?;
        Ok(self.produce([], ty, move |runtime, _| {
            let args: SmallVec<[Value; 5]> =
                slots.iter().map(|&slot| runtime[slot].clone()).collect();
            run(&args, &mut runtime.meter)
        }))
    }
}
