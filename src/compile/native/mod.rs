//! Compiles rules to machine code with Cranelift.
//!
//! The typed tree is partly evaluated as it is lowered: params, the mover and unrolled loop
//! counters are constants, functions are inlined, and each int carries the range that it lies in.
//! The position stays packed. Compiled code never says why it failed; the interpreter replays the
//! position. So it may fail where the interpreter wouldn't, but never the other way round.

mod audit;
mod bits;
mod boxed;
mod buffer;
mod builtin;
mod domain;
mod expression;
mod flow;
mod function;
mod grid;
mod int;
mod packed;
mod rules;
mod statement;
mod steps;

use std::rc::Rc;
use std::sync::Arc;

use cranelift_codegen::ir::{Block, Value as Reg};
use cranelift_frontend::{FunctionBuilder, Variable};
use rustc_hash::FxHashMap;

pub use function::Function;

use crate::base::{Budget, broken};
use crate::program::{Cell, Layout, Player, Program, Size, Type, Value};
use bits::Store;
use boxed::{Helper, Slot};
use buffer::{Buffer, Builder};
use flow::{Label, Merge};
use int::Int;
use packed::View;

/// The code has grown too large, and the rules are left to the interpreter.
struct TooLarge;

type Lowered<T> = Result<T, TooLarge>;

/// A value while code is being written.
#[derive(Clone)]
enum Val {
    Int(Int),
    Cell(CellVal),
    /// A constant list or grid.
    Known(Value),
    /// A list whose length is known.
    Items(Rc<[Val]>),
    Packed(Rc<View>),
    Buffer(Rc<Buffer>),
    /// Anything else is a value of the interpreter's, and is handled by calls.
    Boxed(Slot),
}

#[derive(Clone, Copy)]
struct CellVal {
    col: Int,
    row: Int,
    /// Its place in grid order on a board of some size, where that came first and so is cheaper.
    place: Option<(Size, Int)>,
}

#[derive(Clone)]
enum Local {
    Fixed(Val),
    Int(Variable),
    Cell(Variable, Variable),
    Buffer(Builder),
    Boxed(Slot),
}

/// The locals of one move, end or function.
#[derive(Default)]
struct Frame {
    locals: Vec<Option<Local>>,
    /// The locals that are changed after their `let`.
    changing: Vec<usize>,
    /// Those of them that are only appended to.
    growing: FxHashMap<usize, Type>,
    /// For each loop, where `break` and `continue` go.
    loops: Vec<[Label; 2]>,
    result: Merge,
}

/// What the compiled code points to, and so must outlive it.
#[derive(Default)]
struct Kept {
    helpers: Vec<Arc<Helper>>,
    tables: Vec<Box<[u64]>>,
    slots: usize,
}

struct Lowering<'a> {
    b: FunctionBuilder<'a>,
    program: &'a Program,
    layout: &'a Layout,
    budget: &'a Budget,
    kept: Kept,
    /// Constants that have been packed, by their address. Each is held, so that no address is used twice.
    constants: FxHashMap<usize, (Value, Option<Rc<View>>)>,
    /// The address of the call's `Io`.
    io: Reg,
    failure: Block,
    /// False after a jump, until a block is entered that something leads to.
    is_live: bool,
    frame: Frame,
    position: Store,
    mover: Player,
    stuck: Int,
    /// Where a failed `require` goes.
    illegal: Label,
    /// Where the code goes when there is no room for a child.
    full: Label,
    gain: Variable,
    again: Variable,
    fuel: Variable,
    /// The most steps that the code since the last look at the fuel can take.
    cost: u64,
    /// The most times that the code in hand runs in one call.
    repeats: u128,
    /// The steps of lowering so far, which may be many though they write nothing.
    effort: usize,
    stack_words: usize,
    /// The size of the code when that for this mover began.
    unrolled_from: usize,
    /// The instructions that only audit ranges.
    audit_size: usize,
}

impl Val {
    #[track_caller]
    fn int(&self) -> Int {
        match self {
            Val::Int(int) => *int,
            // An item of `[]`, in code that never runs.
            Val::Known(Value::None) => Int::known(0),
            _ => broken("the compiler took another value for an int"),
        }
    }

    #[track_caller]
    fn cell(&self) -> CellVal {
        match self {
            Val::Cell(cell) => *cell,
            Val::Known(Value::None) => CellVal::new(Int::known(0), Int::known(0)),
            _ => broken("the compiler took another value for a cell"),
        }
    }

    /// The numbers that an int or a cell is made of.
    fn parts(&self) -> Vec<Int> {
        match self {
            Val::Cell(cell) => vec![cell.col, cell.row],
            Val::Int(int) => vec![*int],
            _ => Vec::new(),
        }
    }

    fn of(value: &Value) -> Self {
        match value {
            Value::Int(n) => Val::Int(Int::known(*n)),
            Value::Cell(cell) => {
                Val::Cell(CellVal::new(Int::known(cell.col), Int::known(cell.row)))
            }
            other => Val::Known(other.clone()),
        }
    }

    fn constant(&self) -> Option<Value> {
        match self {
            Val::Int(int) => int.constant().map(Value::Int),
            Val::Cell(cell) => Some(Value::Cell(Cell::new(
                cell.col.constant()?,
                cell.row.constant()?,
            ))),
            Val::Known(value) => Some(value.clone()),
            Val::Items(items) => items
                .iter()
                .map(Val::constant)
                .collect::<Option<Vec<_>>>()
                .map(Value::list),
            Val::Packed(_) | Val::Buffer(_) | Val::Boxed(_) => None,
        }
    }

    fn list(items: Vec<Val>) -> Self {
        let items = Val::Items(items.into());
        items.constant().map_or(items, Val::Known)
    }
}

impl CellVal {
    fn new(col: Int, row: Int) -> Self {
        Self {
            col,
            row,
            place: None,
        }
    }
}
