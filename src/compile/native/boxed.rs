//! Calls from compiled code into Rust, for what has no fixed shape: such values are the
//! interpreter's, and live in numbered slots. Each place in the code has a slot of its own.

use std::mem::offset_of;
use std::panic::{AssertUnwindSafe, catch_unwind};

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, InstBuilder, Signature};

use super::function::Io;
use super::int::Int;
use super::{CellVal, Lowered, Lowering, Val};
use crate::program::{Bounds, Cell, LIST_LIMIT, Meter, Shape, Type, Value};

#[derive(Clone, Copy)]
pub struct Slot(usize);

/// What the calls of one run share.
pub struct Runtime<'a> {
    pub slots: &'a mut [Value],
    pub meter: Meter<'a>,
}

/// Gives `None` to fail.
pub struct Helper(Box<Run>);

type Run = dyn Fn(&mut Runtime, [i64; 2]) -> Option<i64> + Send + Sync;

/// How a value gets to a helper: in its two arguments, or in a slot.
#[derive(Clone, Copy)]
pub enum Passed {
    Int,
    Cell,
    Slot(Slot),
}

impl std::ops::Index<Slot> for Runtime<'_> {
    type Output = Value;

    fn index(&self, slot: Slot) -> &Value {
        &self.slots[slot.0]
    }
}

impl std::ops::IndexMut<Slot> for Runtime<'_> {
    fn index_mut(&mut self, slot: Slot) -> &mut Value {
        &mut self.slots[slot.0]
    }
}

impl Passed {
    pub fn value(self, runtime: &Runtime, [a, b]: [i64; 2]) -> Value {
        match self {
            Passed::Int => Value::Int(a),
            Passed::Cell => Value::Cell(Cell::new(a, b)),
            Passed::Slot(slot) => runtime[slot].clone(),
        }
    }
}

extern "C" fn run_helper(io: &mut Io, helper: &Helper, a: i64, b: i64) -> i64 {
    // One call may take far longer than the step that it counts as.
    let run = || {
        io.runtime
            .meter
            .budget
            .check()
            .ok()
            .and_then(|()| helper.0(&mut io.runtime, [a, b]))
    };
    match catch_unwind(AssertUnwindSafe(run)) {
        Ok(Some(result)) => return result,
        Ok(None) => {}
        Err(fault) => io.fault = Some(fault),
    }
    io.failed = 1;
    0
}

const NOTHING: Bounds = Bounds { low: 0, high: 0 };

impl Lowering<'_> {
    pub fn new_slot(&mut self) -> Slot {
        self.kept.slots += 1;
        Slot(self.kept.slots - 1)
    }

    /// Calls a closure whose result lies within `bounds`.
    pub fn call<const N: usize>(
        &mut self,
        args: [Int; N],
        bounds: Bounds,
        run: impl Fn(&mut Runtime, [i64; 2]) -> Option<i64> + Send + Sync + 'static,
    ) -> Int {
        let helper = std::sync::Arc::new(Helper(Box::new(run)));
        let (target, address) = (
            self.reg(Int::of(run_helper as *const () as usize)),
            self.reg(Int::of(&raw const *helper as usize)),
        );
        self.kept.helpers.push(helper);
        let [a, b] = [0, 1].map(|at| self.reg(args.get(at).copied().unwrap_or(Int::known(0))));
        let signature = Signature {
            params: vec![AbiParam::new(I64); 4],
            returns: vec![AbiParam::new(I64)],
            call_conv: self.b.func.signature.call_conv,
        };
        let signature = self.b.import_signature(signature);
        let call = self
            .b
            .ins()
            .call_indirect(signature, target, &[self.io, address, a, b]);
        let (result, failed) = (
            self.b.inst_results(call)[0],
            self.load(Int::new(self.io, Bounds::ANY), offset_of!(Io, failed)),
        );
        self.fail_if(failed);
        Int::new(result, bounds)
    }

    /// Calls a closure for what it does.
    pub fn perform<const N: usize>(
        &mut self,
        args: [Int; N],
        run: impl Fn(&mut Runtime, [i64; 2]) -> Option<()> + Send + Sync + 'static,
    ) {
        self.call(args, NOTHING, move |runtime, args| {
            run(runtime, args).map(|()| 0)
        });
    }

    /// Calls a closure that makes a value of the given type.
    pub fn produce<const N: usize>(
        &mut self,
        args: [Int; N],
        ty: &Type,
        make: impl Fn(&mut Runtime, [i64; 2]) -> Option<Value> + Send + Sync + 'static,
    ) -> Val {
        if ty.is_scalar() {
            return Val::Int(self.call(args, ty.bounds(), move |runtime, args| {
                make(runtime, args).map(|value| value.int())
            }));
        }
        let slot = self.new_slot();
        let is_cell = matches!(ty, Type::Cell(_));
        let col = self.call(args, Bounds::ANY, move |runtime, args| {
            runtime[slot] = make(runtime, args)?;
            Some(if is_cell { runtime[slot].cell().col } else { 0 })
        });
        match ty {
            Type::Cell(_) => Val::Cell(CellVal::new(
                col,
                self.call([], Bounds::ANY, move |runtime, _| {
                    Some(runtime[slot].cell().row)
                }),
            )),
            _ => Val::Boxed(slot),
        }
    }

    pub fn pass(&mut self, value: &Val, ty: &Type) -> Lowered<(Passed, [Int; 2])> {
        let zero = Int::known(0);
        Ok(match value {
            Val::Int(int) => (Passed::Int, [*int, zero]),
            Val::Cell(cell) => (Passed::Cell, [cell.col, cell.row]),
            _ => (Passed::Slot(self.boxed(value, ty)?), [zero, zero]),
        })
    }

    /// A slot that holds the value. It may be a local's, so it must not be changed.
    pub fn boxed(&mut self, value: &Val, ty: &Type) -> Lowered<Slot> {
        if let Val::Boxed(slot) = value {
            return Ok(*slot);
        }
        let slot = self.new_slot();
        self.box_into(slot, value, ty).map(|()| slot)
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
                let (words, shape) = (self.new_slot(), view.shape.clone());
                self.begin_list(words);
                self.pieces(shape.bits(), &mut |this, offset, width| {
                    let word = this.read_view(view, offset, width);
                    this.push(words, &Val::Int(word), &Type::INT)
                })?;
                self.perform([], move |runtime, _| {
                    let words: Vec<u64> = runtime[words]
                        .items()
                        .iter()
                        .map(|word| word.int() as u64)
                        .collect();
                    runtime[slot] = shape.unpack(&words, 0);
                    Some(())
                });
            }
            Val::Items(_) | Val::Packed(_) | Val::Buffer(_) => {
                // The items may be read from the very slot, so the list is built apart.
                let (list, item) = (self.new_slot(), ty.item().unwrap_or(&Type::Unknown));
                self.begin_list(list);
                self.each_of(value, item, &mut |this, each| this.push(list, &each, item))?;
                self.perform([], move |runtime, _| {
                    runtime.slots.swap(slot.0, list.0);
                    Some(())
                });
            }
        }
        Ok(())
    }

    /// Empties a slot's list, and keeps its memory if nothing else holds that.
    pub fn begin_list(&mut self, slot: Slot) {
        self.perform([], move |runtime, _| {
            let own = if let Value::List(items) = &mut runtime[slot] {
                std::sync::Arc::get_mut(items)
            } else {
                None
            };
            match own {
                Some(items) => items.clear(),
                None => runtime[slot] = Value::list([]),
            }
            Some(())
        });
    }

    pub fn push(&mut self, slot: Slot, item: &Val, ty: &Type) -> Lowered<()> {
        let (passed, args) = self.pass(item, ty)?;
        self.perform(args, move |runtime, args| {
            let item = passed.value(runtime, args);
            runtime.meter.spend(item.weight()).ok()?;
            let items = runtime[slot].items_mut();
            (items.len() < LIST_LIMIT).then(|| items.push(item))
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
        let ints: Option<Vec<Int>> = args
            .iter()
            .map(|(arg, _)| {
                if let Val::Int(int) = arg {
                    Some(*int)
                } else {
                    None
                }
            })
            .collect();
        if let Some(ints @ ([_] | [_, _])) = ints.as_deref() {
            let count = ints.len();
            return Ok(
                self.produce([ints[0], ints[count - 1]], ty, move |runtime, args| {
                    run(&args.map(Value::Int)[..count], &mut runtime.meter)
                }),
            );
        }
        let slots = args
            .iter()
            .map(|(arg, ty)| self.boxed(arg, ty))
            .collect::<Lowered<Vec<_>>>()?;
        Ok(self.produce([], ty, move |runtime, _| {
            let args: smallvec::SmallVec<[Value; 5]> =
                slots.iter().map(|&slot| runtime[slot].clone()).collect();
            run(&args, &mut runtime.meter)
        }))
    }
}
