//! Compiles rules to machine code with Cranelift.
//!
//! The typed tree is partly evaluated as it is lowered: params, the mover and unrolled loop
//! counters are constants, and functions are inlined. The position stays packed.
//!
//! Two times must be kept apart. A method of [`Lowering`] runs *now*, once, and writes code that
//! runs *later*, for each position. An `Int` or a `Val` is what is known now of a value that the
//! code has later. A method "fails" if the code that it writes does, and "gives up" if it returns
//! [`GiveUp`].
//!
//! Every lowering keeps these invariants:
//!
//! 1. **Failing is always allowed.** Compiled code never says why it failed: the interpreter
//!    replays the position. So it may fail where the interpreter wouldn't, but must never succeed
//!    where the interpreter would fail, be it by an error or by the limit on steps (`steps.rs`).
//! 2. **An int lies in its range** wherever the code uses it (`int.rs`). Checks are left out, and
//!    addresses are safe, on that ground. Test builds check it as the code runs (`audit.rs`).
//!    The one exception is a read from registers whose result is then masked (`bit_if`).
//! 3. **Keys are sound.** The position is one that `Layout::pack` could have written, and so is
//!    each child: every int is in its bounds, and unused bits are zero (`field.rs`).
//! 4. **Dead code does no harm.** After a jump, the expression in hand is still lowered, into a
//!    block that nothing reaches (`flow.rs`). There ranges may be empty and values may be
//!    placeholders, so no lowering may panic on them.
//!
//! Three words locate things. A *number* is an index as the language counts it, a *place* is one
//! counted from 0, and `at` is an offset in bits.
//!
//! To follow a move from the top, read `rules.rs`, then `statement.rs` and `expression.rs`.

mod audit;
mod bits;
mod board;
mod boxed;
mod buffer;
mod builtin;
mod condition;
mod convert;
mod domain;
mod expression;
mod field;
mod flow;
mod fold;
mod function;
mod grid;
mod int;
mod io;
mod list;
mod local;
mod loops;
mod merge;
mod packed;
mod rules;
mod statement;
mod steps;
mod symbol;
mod value;

use std::rc::Rc;
use std::sync::Arc;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value as Reg};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, Variable};
use rustc_hash::FxHashMap;

pub use function::Function;

use crate::base::Budget;
use crate::compile::entry::{Room, Unit};
use crate::program::{Layout, Player, Program, Value};
use bits::{Bits, Store};
use flow::Label;
use int::Int;
use io::{Exit, Helper};
use local::Frame;
use value::View;

/// The rules are left to the interpreter: the code has grown too large, or the job was stopped, or
/// the tree holds something that only queries use.
struct GiveUp;

type Lowered<T> = Result<T, GiveUp>;

/// What the compiled code points to, and so must outlive it.
#[derive(Default)]
struct Kept {
    helpers: Vec<Arc<Helper>>,
    tables: Vec<Box<[u64]>>,
    /// How many slots for boxed values a run needs.
    slots: usize,
}

/// One function, while it is being written.
struct Lowering<'a> {
    b: FunctionBuilder<'a>,
    program: &'a Program,
    layout: &'a Layout,
    budget: &'a Budget,
    kept: Kept,
    /// Constant lists that have been packed, by their address. Each is held, so that no address is
    /// used twice.
    constants: FxHashMap<usize, (Value, Option<Rc<View>>)>,
    /// The address of the call's `Io`.
    io: Reg,
    /// Returns `Exit::Failed`.
    failure: Block,
    /// False after a jump, until a block is entered that something leads to.
    is_live: bool,
    frame: Frame,
    /// The position as given, or during a move the copy that becomes the child.
    position: Store,
    /// The local that is being changed, which takes the writes in place of the position.
    home: Option<Store>,
    mover: Player,
    /// Whether no legal move has been found so far.
    stuck: Int,
    /// Where a failed `require` goes.
    illegal: Label,
    /// Where the code goes when there is no room for a child.
    full: Label,
    room: Room,
    /// Where it goes when a list outgrows the room that was guessed for it.
    crowded: Label,
    /// The points that the move in hand has gained.
    gain: Variable,
    /// Whether the move in hand has said `again`.
    again: Variable,
    /// The steps that long loops may still take.
    fuel: Variable,
    /// The most steps that the code since the last look at the fuel can take.
    cost: u64,
    /// The most times that the code in hand runs in one call. `u128::MAX` is no bound at all.
    repeats: u128,
    /// The steps of lowering so far, which may be many though they write nothing.
    effort: usize,
    /// The `bulk` at which to give up.
    most_bulk: usize,
    stack_words: usize,
    /// The size of the code when that for this mover began.
    unrolled_from: usize,
    /// The instructions that only audit ranges.
    audit_size: usize,
    /// Whether the code in hand may run on ints outside their ranges, with its result thrown away.
    is_speculative: bool,
}

impl<'a> Lowering<'a> {
    fn new(mut b: FunctionBuilder<'a>, unit: Unit<'a>, room: Room, most_bulk: usize) -> Self {
        let start = b.create_block();
        let failure = b.create_block();
        b.append_block_params_for_function_params(start);
        b.set_cold_block(failure);
        let mut lowering = Self {
            io: b.block_params(start)[0],
            gain: b.declare_var(I64),
            again: b.declare_var(I64),
            fuel: b.declare_var(I64),
            b,
            program: unit.program,
            layout: unit.layout,
            budget: unit.budget,
            kept: Kept::default(),
            constants: FxHashMap::default(),
            failure,
            is_live: true,
            frame: Frame::default(),
            position: Store::fixed(Bits::of_words([])),
            mover: Player::First,
            stuck: Int::TRUE,
            illegal: Label::default(),
            full: Label::default(),
            home: None,
            room,
            crowded: Label::default(),
            cost: 0,
            repeats: 1,
            effort: 0,
            most_bulk,
            stack_words: 0,
            unrolled_from: 0,
            audit_size: 0,
            is_speculative: false,
        };
        lowering.enter(start);
        lowering
    }

    /// Writes the exits that all the code shares. Gives what the code points to, and the most
    /// steps that it takes without looking at its fuel.
    fn finish(mut self, target: TargetFrontendConfig) -> (Kept, u64) {
        debug_assert_eq!(self.repeats, 1, "a loop is still open");
        self.fail();

        for (label, exit) in [
            (self.full.clone(), Exit::Full),
            (self.crowded.clone(), Exit::Crowded),
        ] {
            self.bind(&label);
            if let Some(block) = self.b.current_block() {
                self.b.set_cold_block(block);
            }
            self.exit(exit, Int::ZERO);
        }
        self.b.ins().jump(self.failure, &[]);

        self.enter(self.failure);
        let code = self.reg(Int::known(Exit::Failed as i64));
        self.b.ins().return_(&[code]);
        self.b.finalize(target);
        (self.kept, self.cost)
    }
}
