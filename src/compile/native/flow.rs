//! Branches, and the places where they meet again.
//!
//! There is always an open block to write to. While `is_live` is false it is one that nothing
//! reaches, and jumps from it are dropped. So a branch on a constant costs no code, and a label
//! that only dead code names gets no block.
//!
//! Labels and merges lie further on, so all the jumps to a block are written before it is entered.
//! Only a loop's head is different (`loops.rs`).

use std::cell::{Cell, RefCell};
use std::ops::Not;
use std::rc::Rc;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder};
use cranelift_frontend::Variable;

use super::int::Int;
use super::value::Val;
use super::{Lowered, Lowering};
use crate::program::{Bounds, Type};

/// A point further on. It gets a block only if something jumps to it.
#[derive(Clone, Default)]
pub struct Label(Rc<Cell<Option<Block>>>);

/// A point further on where values meet. The form in which they meet depends on all of them, so
/// each comes through a block of its own, which is filled when all are known.
#[derive(Clone, Default)]
pub struct Merge(pub Rc<RefCell<Vec<(Block, Val)>>>);

/// Which truth takes a jump.
#[derive(Clone, Copy, PartialEq)]
pub enum On {
    False,
    True,
}

impl On {
    pub fn truth(self) -> Int {
        match self {
            On::False => Int::FALSE,
            On::True => Int::TRUE,
        }
    }
}

impl Not for On {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            On::False => On::True,
            On::True => On::False,
        }
    }
}

impl Lowering<'_> {
    pub fn variable(&mut self, start: Int) -> Variable {
        let variable = self.b.declare_var(I64);
        self.set(variable, start);
        variable
    }

    pub fn set(&mut self, variable: Variable, value: Int) {
        let reg = self.reg(value);
        self.b.def_var(variable, reg);
    }

    /// A variable forgets ranges. The caller vouches that all that can reach here is in `bounds`.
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

    /// Ends the block in hand with a jump. A dead one goes to the failure instead, so that it adds
    /// no path to live code.
    pub fn leave_for(&mut self, block: Block) {
        let target = if self.is_live { block } else { self.failure };
        self.b.ins().jump(target, &[]);
    }

    pub fn continue_in(&mut self, block: Block) {
        self.leave_for(block);
        self.enter(block);
    }

    pub fn goto(&mut self, label: &Label) {
        if self.is_live {
            let block = self.block_of(label);
            self.leave_for(block);
            self.after_jump();
        }
    }

    /// Any int but 0 counts as true.
    pub fn goto_on(&mut self, truth: Int, on: On, label: &Label) {
        if !self.is_live {
            return;
        }
        if let Some(known) = truth.constant() {
            if (known != 0) == (on == On::True) {
                self.goto(label);
            }
            return;
        }
        let target = self.block_of(label);
        let next = self.b.create_block();
        let flag = self.flag(truth);
        match on {
            On::True => self.b.ins().brif(flag, target, &[], next, &[]),
            On::False => self.b.ins().brif(flag, next, &[], target, &[]),
        };
        self.enter(next);
    }

    pub fn goto_if(&mut self, truth: Int, label: &Label) {
        self.goto_on(truth, On::True, label);
    }

    pub fn goto_unless(&mut self, truth: Int, label: &Label) {
        self.goto_on(truth, On::False, label);
    }

    /// Puts the label here, after all the jumps to it. If there were none, dead code stays dead.
    pub fn bind(&mut self, label: &Label) {
        if let Some(block) = label.0.take() {
            self.continue_in(block);
        }
    }

    fn failure_label(&self) -> Label {
        Label(Rc::new(Cell::new(Some(self.failure))))
    }

    pub fn fail_if(&mut self, truth: Int) {
        self.goto_if(truth, &self.failure_label());
    }

    pub fn fail_unless(&mut self, truth: Int) {
        self.goto_unless(truth, &self.failure_label());
    }

    pub fn fail(&mut self) {
        self.goto(&self.failure_label());
    }

    /// Writes code that runs only if the truth holds.
    pub fn when(&mut self, truth: Int, then: impl FnOnce(&mut Self) -> Lowered<()>) -> Lowered<()> {
        let after = Label::default();
        self.goto_unless(truth, &after);
        if self.is_live {
            then(self)?;
        }
        self.bind(&after);
        Ok(())
    }

    /// Jumps to the merge with a value.
    pub fn deliver(&mut self, merge: &Merge, value: Val) {
        if self.is_live {
            let own = self.b.create_block();
            self.leave_for(own);
            self.after_jump();
            merge.0.borrow_mut().push((own, value));
        }
    }

    /// Binds the label, and gives `jumped` if the code came by a jump to it, or else `fallen`.
    pub fn join_truths(&mut self, fallen: Int, label: &Label, jumped: Int) -> Lowered<Int> {
        if label.0.get().is_none() {
            return Ok(fallen);
        }
        let result = Merge::default();
        self.deliver(&result, Val::Int(fallen));
        self.bind(label);
        self.deliver(&result, Val::Int(jumped));
        Ok(self.merged(&result, &Type::Bool)?.int())
    }
}
