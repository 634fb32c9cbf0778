//! What compiled code and Rust share while the code runs.

use std::any::Any;
use std::ops::{Index, IndexMut};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::game::Turn;
use crate::program::{Meter, Value};

/// Compiled code can't be interrupted, so after this many steps it hands over to the interpreter,
/// which can.
pub const MOST_FUEL: u64 = 1 << 26;

/// What an outlook gives for its number of moves, if one of them wins.
pub const WINS_AT_ONCE: i64 = -1;

/// How a function returned. `Io::number` says the rest.
#[derive(Clone, Copy, PartialEq)]
#[repr(i64)]
pub enum Exit {
    /// With the bytes of the children, or whether there is a move, or how many, or the estimate.
    Done,
    /// With 1 if the mover has won, and -1 if not.
    Decided,
    Drawn,
    /// With the mover's points.
    Scored,
    /// There was no room for a child.
    Full,
    /// A list has outgrown the room that was guessed for it.
    Crowded,
    Failed,
}

/// All that compiled code reads and writes, apart from its own constants.
#[repr(C)]
pub struct Io<'a> {
    pub position: *const u64,
    /// The room for children, which is for a whole number of them.
    pub out: *mut u64,
    pub out_end: *mut u64,
    /// A turn for each child that there is room for.
    pub turns: *mut Turn,
    pub fuel: u64,
    pub number: i64,
    /// Set by a helper that fails.
    pub failed: u64,
    /// Set by an audit that finds an int outside its assumed range.
    pub out_of_range: u64,
    /// A fault in a helper, which can't unwind through compiled code.
    pub fault: Option<Box<dyn Any + Send>>,
    pub runtime: Runtime<'a>,
}

/// Where a boxed value lives. It holds leftovers from another run until the code writes it.
#[derive(Clone, Copy)]
pub struct Slot(pub usize);

/// What the helpers of one run share.
pub struct Runtime<'a> {
    pub slots: &'a mut [Value],
    pub meter: Meter<'a>,
}

impl Index<Slot> for Runtime<'_> {
    type Output = Value;

    fn index(&self, slot: Slot) -> &Value {
        &self.slots[slot.0]
    }
}

impl IndexMut<Slot> for Runtime<'_> {
    fn index_mut(&mut self, slot: Slot) -> &mut Value {
        &mut self.slots[slot.0]
    }
}

/// The ints that compiled code passes to a helper. Those that it has no use for are 0.
pub type Args = [i64; 2];

/// A closure that compiled code calls. It gives `None` to fail.
pub struct Helper(pub Box<Run>);

type Run = dyn Fn(&mut Runtime, Args) -> Option<i64> + Send + Sync;

/// The one way from compiled code into Rust. It never unwinds.
pub extern "C" fn run_helper(io: &mut Io, helper: &Helper, a: i64, b: i64) -> i64 {
    let run = || {
        // One call may take far longer than the step that it counts as.
        io.runtime.meter.budget.check().ok()?;
        helper.0(&mut io.runtime, [a, b])
    };
    match catch_unwind(AssertUnwindSafe(run)) {
        Ok(Some(result)) => return result,
        Ok(None) => {}
        Err(fault) => io.fault = Some(fault),
    }
    io.failed = 1;
    0
}
