//! Branches, loops and the places where they meet again.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder};
use cranelift_frontend::Variable;

use super::int::{Int, hull};
use super::{CellVal, Lowered, Lowering, TooLarge, Val};
use crate::program::{Bounds, EMPTY, Grid, Type, Value};

/// A place further on. It gets a block only if something jumps to it.
#[derive(Clone, Default)]
pub struct Label(Rc<Cell<Option<Block>>>);

/// A place further on where values meet. Each comes through a block of its own, which is filled
/// when all are known.
#[derive(Clone, Default)]
pub struct Merge(Rc<RefCell<Vec<(Block, Val)>>>);

impl Label {
    pub fn is_used(&self) -> bool {
        self.0.get().is_some()
    }
}

pub type Body<'b, 'a, T> = &'b mut dyn FnMut(&mut Lowering<'a>, T) -> Lowered<()>;

/// Sizes in instructions: of one unrolled loop; past which no more is unrolled; past which compiling takes too long.
const UNROLLED_LOOP: usize = 3000;
const UNROLLED_TOTAL: usize = 7000;
const LARGEST: usize = 120_000;
/// A loop that can't take more steps than this doesn't look at the fuel.
const UNMETERED: u64 = 1 << 18;

impl<'a> Lowering<'a> {
    pub fn size(&self) -> usize {
        self.b.func.dfg.num_insts() - self.audit_size
    }

    /// Counts a step, and gives up if the code is too large.
    pub fn step(&mut self) -> Lowered<()> {
        self.cost = self.cost.saturating_add(1);
        self.effort += 1;
        if self.size() > LARGEST || self.effort > 8 * LARGEST || self.budget.check().is_err() {
            Err(TooLarge)
        } else {
            Ok(())
        }
    }

    pub fn variable(&mut self, start: Int) -> Variable {
        let variable = self.b.declare_var(I64);
        self.set(variable, start);
        variable
    }

    pub fn set(&mut self, variable: Variable, value: Int) {
        let reg = self.reg(value);
        self.b.def_var(variable, reg);
    }

    pub fn get(&mut self, variable: Variable, bounds: Bounds) -> Int {
        Int::new(self.b.use_var(variable), bounds)
    }

    /// Goes on in a block to which all jumps have been written.
    pub fn enter(&mut self, block: Block) {
        self.b.switch_to_block(block);
        self.b.seal_block(block);
        self.is_live = true;
    }

    /// Nothing runs after a jump, but the expression in hand may still write instructions.
    pub fn after_jump(&mut self) {
        let nowhere = self.b.create_block();
        self.enter(nowhere);
        self.is_live = false;
    }

    fn block_of(&mut self, label: &Label) -> Block {
        let block = label.0.get().unwrap_or_else(|| self.b.create_block());
        label.0.set(Some(block));
        block
    }

    /// Ends the block in hand with a jump, or for good if it is never reached.
    fn leave_for(&mut self, block: Block) {
        self.b
            .ins()
            .jump(if self.is_live { block } else { self.failure }, &[]);
    }

    pub fn goto(&mut self, label: &Label) {
        if self.is_live {
            let block = self.block_of(label);
            self.leave_for(block);
            self.after_jump();
        }
    }

    /// Jumps if the truth is as `wanted`.
    pub fn goto_if(&mut self, truth: Int, wanted: bool, label: &Label) {
        match truth.constant() {
            _ if !self.is_live => {}
            Some(known) if (known != 0) == wanted => self.goto(label),
            Some(_) => {}
            None => {
                let (target, next, flag) = (
                    self.block_of(label),
                    self.b.create_block(),
                    self.flag(truth),
                );
                let (yes, no) = if wanted {
                    (target, next)
                } else {
                    (next, target)
                };
                self.b.ins().brif(flag, yes, &[], no, &[]);
                self.enter(next);
            }
        }
    }

    pub fn place(&mut self, label: &Label) {
        if let Some(block) = label.0.take() {
            self.leave_for(block);
            self.enter(block);
        }
    }

    fn failure_label(&self) -> Label {
        Label(Rc::new(Cell::new(Some(self.failure))))
    }

    pub fn fail_if(&mut self, truth: Int) {
        self.goto_if(truth, true, &self.failure_label());
    }

    pub fn require(&mut self, truth: Int) {
        self.goto_if(truth, false, &self.failure_label());
    }

    pub fn fail(&mut self) {
        self.require(Int::known(0));
    }

    /// Writes code that runs only if the truth holds.
    pub fn when(&mut self, truth: Int, then: impl FnOnce(&mut Self) -> Lowered<()>) -> Lowered<()> {
        let after = Label::default();
        self.goto_if(truth, false, &after);
        if self.is_live {
            then(self)?;
        }
        self.place(&after);
        Ok(())
    }

    pub fn deliver(&mut self, merge: &Merge, value: Val) {
        if self.is_live {
            let own = self.b.create_block();
            self.leave_for(own);
            self.after_jump();
            merge.0.borrow_mut().push((own, value));
        }
    }

    /// Goes on with whichever value was delivered. Code that comes here without one fails.
    pub fn merged(&mut self, merge: &Merge, ty: &Type) -> Lowered<Val> {
        let mut incoming = merge.0.take();
        self.fail();
        if incoming.len() < 2 {
            let Some((block, value)) = incoming.pop() else {
                return Ok(Self::placeholder(ty));
            };
            self.leave_for(block);
            self.enter(block);
            return Ok(value);
        }
        let mut bounds: Vec<Bounds> = incoming[0]
            .1
            .parts()
            .iter()
            .map(|part| part.bounds())
            .collect();
        let (variables, joint): (Vec<Variable>, _) = (
            bounds.iter().map(|_| self.b.declare_var(I64)).collect(),
            Label::default(),
        );
        let most = incoming.iter().try_fold(0, |most, (_, list)| {
            Some(super::buffer::most_in(list)?.max(most))
        });
        let builder = self.builder(ty, most)?;
        let slot = (bounds.is_empty() && builder.is_none()).then(|| self.new_slot());
        for (block, value) in incoming {
            self.leave_for(block);
            self.enter(block);
            for ((part, variable), bounds) in
                value.parts().into_iter().zip(&variables).zip(&mut bounds)
            {
                self.set(*variable, part);
                *bounds = hull(*bounds, part.bounds());
            }
            slot.into_iter()
                .try_for_each(|slot| self.box_into(slot, &value, ty))?;
            builder
                .iter()
                .try_for_each(|builder| self.refill(builder, &value, ty))?;
            self.goto(&joint);
        }
        self.place(&joint);
        let parts: Vec<Int> = variables
            .into_iter()
            .zip(bounds)
            .map(|(variable, bounds)| self.get(variable, bounds))
            .collect();
        Ok(match (&parts[..], slot) {
            _ if let Some(builder) = &builder => self.built_so_far(builder),
            (_, Some(slot)) => Val::Boxed(slot),
            (&[col, row], _) => Val::Cell(CellVal::new(col, row)),
            _ => Val::Int(parts[0]),
        })
    }

    /// A value for code that never runs.
    pub fn placeholder(ty: &Type) -> Val {
        match ty {
            Type::Cell(_) => Val::Cell(CellVal::new(Int::known(1), Int::known(1))),
            _ if ty.is_scalar() => Val::Int(Int::known(1)),
            Type::Grid(size, _) => Val::Known(Grid::filled(*size, EMPTY).into()),
            Type::Unknown => Val::Known(Value::None),
            _ => Val::Known(Value::list([])),
        }
    }

    /// A loop of at most `most` rounds, which the body leaves by a jump.
    pub fn repeat(
        &mut self,
        most: u128,
        body: &mut dyn FnMut(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        if !self.is_live {
            return Ok(());
        }
        let (head, outer_cost, outer_repeats) = (
            self.b.create_block(),
            std::mem::take(&mut self.cost),
            self.repeats,
        );
        self.leave_for(head);
        self.b.switch_to_block(head);
        self.position.enter_loop();
        self.repeats = self.repeats.saturating_mul(most.max(1));
        self.step()?;
        body(self)?;
        let total = u128::from(self.cost).saturating_mul(most.max(1));
        if total > UNMETERED.into() {
            let fuel = self.get(
                self.fuel,
                Bounds {
                    low: 0,
                    high: i64::MAX,
                },
            );
            let left = self.minus(fuel, Int::known(self.cost.min(1 << 62) as i64));
            self.checked(
                left,
                Bounds {
                    low: 0,
                    high: i64::MAX,
                },
            );
            self.set(self.fuel, left);
        } else {
            self.cost = total as u64;
        }
        self.leave_for(head);
        self.b.seal_block(head);
        self.after_jump();
        (self.cost, self.repeats) = (outer_cost.saturating_add(self.cost), outer_repeats);
        Ok(())
    }

    /// Runs the body for each int of `low..=high`. As much is unrolled as stays small.
    pub fn count_up(&mut self, mut low: Int, high: Int, body: Body<'_, 'a, Int>) -> Lowered<()> {
        let (start, mut rounds) = (self.size(), 0);
        while let Some((next, last)) = low.constant().zip(high.constant()) {
            if next > last || !self.is_live {
                return Ok(());
            }
            let (so_far, left) = (
                self.size() - start + rounds,
                last.abs_diff(next).saturating_add(1),
            );
            let more = (so_far / rounds.max(1))
                .max(1)
                .saturating_mul(left.try_into().unwrap_or(usize::MAX));
            if left > 1
                && (left > 400
                    || so_far.saturating_add(more) > UNROLLED_LOOP
                    || (self.size() - self.unrolled_from).saturating_add(more) > UNROLLED_TOTAL)
            {
                break;
            }
            self.step()?;
            body(self, low)?;
            let Some(next) = next.checked_add(1) else {
                return Ok(());
            };
            (low, rounds) = (Int::known(next), rounds + 1);
        }
        let (done, counter, is_empty) =
            (Label::default(), self.variable(low), self.less(high, low));
        self.goto_if(is_empty, true, &done);
        self.repeat(u128::from(high.high.abs_diff(low.low)) + 1, &mut |this| {
            let current = this.get(
                counter,
                Bounds {
                    low: low.low,
                    high: high.high.max(low.low),
                },
            );
            body(this, current)?;
            let (goes_on, next) = (this.less(current, high), this.plus(current, Int::known(1)));
            this.set(counter, next);
            this.goto_if(goes_on, false, &done);
            Ok(())
        })?;
        self.place(&done);
        Ok(())
    }
}
