//! One compiled function: making it, calling it, and freeing it.

use std::cell::RefCell;
use std::panic::resume_unwind;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, Mutex, PoisonError};

use cranelift_codegen::ir::AbiParam;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, ModuleError, default_libcall_names};

use super::audit::AUDITS_RANGES;
use super::io::{Exit, Io, MOST_FUEL, Runtime, WINS_AT_ONCE};
use super::steps::LARGEST;
use super::{Kept, Lowering};
use crate::base::{Budget, Text, broken, text};
use crate::compile::entry::{Entry, Refusal, Room, Unit};
use crate::game::{Brood, Children, Ending, Outlook, Parent, Turn, words_for};
use crate::program::{Meter, Value};

type Code = unsafe extern "C" fn(&mut Io) -> Exit;

/// Machine code for one [`Entry`] under one layout. Each way to call it gives `None` if the code
/// failed, and the interpreter must then replay the position.
pub struct Function {
    code: Code,
    /// Owns the code's memory. The mutex is never locked, and only makes this `Sync`.
    module: Mutex<Option<JITModule>>,
    kept: Kept,
    /// The words of a position.
    width: usize,
    /// The most steps that the code takes without looking at its fuel.
    cost: u64,
    /// Whether the code writes a turn for each child.
    has_turns: bool,
    scoring: bool,
    is_crowded: AtomicBool,
}

/// What a run for the moves of a position came to.
enum Outcome {
    /// No `end` holds. With the number of [`Exit::Done`].
    GoesOn(i64),
    Ended(Ending),
}

impl Outcome {
    /// `None` if the run didn't finish.
    #[inline(always)]
    fn of(exit: Exit, number: i64) -> Option<Self> {
        // Mostly the game goes on, and a test is cheaper than a jump through a table.
        if exit == Exit::Done {
            return Some(Self::GoesOn(number));
        }
        Some(Self::Ended(match exit {
            Exit::Decided if number == 1 => Ending::Win,
            Exit::Decided => Ending::Loss,
            Exit::Drawn => Ending::Draw,
            Exit::Scored => Ending::Score(number),
            _ => return None,
        }))
    }
}

/// Runs of one function, which share the room for their children. None may follow one that failed.
struct Runs<'a> {
    function: &'a Function,
    io: Io<'a>,
    /// The start of the room, and how many children it is for.
    out: *mut u64,
    turns: *mut Turn,
    room: usize,
}

impl Runs<'_> {
    /// Its children go after so many others.
    #[inline(always)]
    fn run(&mut self, position: &[u64], after: usize) -> (Exit, i64) {
        let Function { code, width, .. } = *self.function;
        if position.len() != width || after > self.room {
            return (Exit::Failed, 0);
        }
        let io = &mut self.io;
        io.position = position.as_ptr();
        io.out = self.out.wrapping_add(after * width);
        io.turns = self.turns.wrapping_add(after);
        io.runtime.meter.left = io.fuel;
        // SAFETY: the code reads `width` words of the position, and writes a child and a turn only
        // after it has seen that `out_end` isn't reached; it starts within the room, as was tested
        // above. `kept` holds all else that it points to.
        let exit = unsafe { code(io) };
        if AUDITS_RANGES && io.out_of_range != 0 {
            broken("an int in compiled code left the range that was assumed of it");
        }
        if io.fault.is_some()
            && let Some(fault) = io.fault.take()
        {
            resume_unwind(fault);
        }
        if exit == Exit::Crowded {
            self.function.is_crowded.store(true, Relaxed);
        }
        (exit, io.number)
    }
}

/// Cranelift can't be interrupted, so more instructions than this are compiled on a thread that can
/// be left behind.
const QUICK_TO_COMPILE: usize = 20_000;

/// Lowering goes on to this many times the allowance, to learn what the code would cost. It is the
/// lesser part of compiling, so it stays in proportion to what was allowed.
const LOOKAHEAD: usize = 4;

/// The words that the room for children starts with, which is enough for most positions.
const FIRST_ROOM: usize = 64;

/// `None` on a processor that Cranelift doesn't know.
static ISA: LazyLock<Option<OwnedTargetIsa>> = LazyLock::new(|| {
    let mut flags = settings::builder();
    let verify = if cfg!(test) { "true" } else { "false" };
    let wanted = [
        ("opt_level", "speed"),
        ("enable_verifier", verify),
        ("is_pic", "false"),
        ("use_colocated_libcalls", "false"),
        // A large frame must touch each page in turn, or it could step over the guard page.
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ];
    for (name, value) in wanted {
        flags.set(name, value).ok()?;
    }
    let isa = cranelift_native::builder()
        .ok()?
        .finish(settings::Flags::new(flags))
        .ok()?;
    (isa.pointer_type() == I64 && cfg!(target_endian = "little")).then_some(isa)
});

thread_local! {
    /// The slots for boxed values, kept between runs so that lists keep their memory.
    static SLOTS: RefCell<Vec<Value>> = const { RefCell::new(Vec::new()) };
}

impl Function {
    /// Compiles, unless that takes more instructions than the allowance.
    pub fn compile(
        unit: Unit,
        entry: Entry,
        room: Room,
        allowance: usize,
    ) -> Result<Self, Refusal> {
        let isa = ISA.clone().ok_or(Refusal::Unable)?;
        let builder = JITBuilder::with_isa(isa, default_libcall_names());
        let mut module = JITModule::new(builder);
        let mut context = module.make_context();
        let signature = &mut context.func.signature;
        signature.params.push(AbiParam::new(I64));
        signature.returns.push(AbiParam::new(I64));
        let id = module
            .declare_anonymous_function(signature)
            .map_err(|_| Refusal::Unable)?;

        let mut scratch = FunctionBuilderContext::new();
        let builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        let most_bulk = allowance.saturating_mul(LOOKAHEAD).min(LARGEST);
        let mut lowering = Lowering::new(builder, unit, room, most_bulk);
        let lowered = lowering.entry(entry);
        let bulk = lowering.bulk();
        match lowered {
            Ok(()) if bulk <= allowance => {}
            Ok(()) => return Err(Refusal::Dearer(bulk)),
            Err(_) if bulk > most_bulk && most_bulk < LARGEST => return Err(Refusal::Dearer(bulk)),
            Err(_) => return Err(Refusal::Unable),
        }
        let (kept, cost) = lowering.finish(module.target_config());

        let is_large = context.func.dfg.num_insts() > QUICK_TO_COMPILE;
        let define = move || {
            // Cranelift may panic on unsound input, or miscompile it, and its verifier is cheap.
            let defined = cranelift_codegen::verify_function(&context.func, module.isa())
                .map_err(|errors| ModuleError::Compilation(errors.into()))
                .and_then(|()| module.define_function(id, &mut context))
                .and_then(|()| module.finalize_definitions());
            debug_assert!(defined.is_ok(), "{defined:?}");
            defined.is_ok().then_some(module)
        };
        let module = if is_large {
            unit.budget.wait_for(define).unwrap_or(None)
        } else {
            define()
        };
        let module = module.ok_or(Refusal::Unable)?;
        let address = module.get_finalized_function(id);
        // SAFETY: the function was defined just above, with this signature and the platform's C
        // convention.
        let code = unsafe { std::mem::transmute::<*const u8, Code>(address) };
        Ok(Self {
            code,
            module: Mutex::new(Some(module)),
            kept,
            width: words_for(unit.layout.bits()),
            cost,
            has_turns: unit.program.uses_again || unit.program.scoring,
            scoring: unit.program.scoring,
            is_crowded: AtomicBool::new(false),
        })
    }

    /// Whether the code has failed because a list outgrew the room that was guessed for it.
    #[inline(always)]
    pub fn is_crowded(&self) -> bool {
        self.is_crowded.load(Relaxed)
    }

    /// Why [`compile`](Self::compile) was unable to.
    pub fn obstacle() -> Text {
        if ISA.is_some() {
            text!("their code would be too large, or the system allows no compiling")
        } else {
            text!("the compiler doesn't know this processor")
        }
    }

    /// Sets up for runs that write into this room. `None` if the job allows too few steps.
    #[inline(always)]
    fn with_room<T>(
        &self,
        out: &mut [u64],
        turns: &mut [Turn],
        budget: &Budget,
        work: impl FnOnce(&mut Runs) -> T,
    ) -> Option<T> {
        if out.len() != turns.len() * self.width {
            return None;
        }
        // The code's loops and its helpers count apart, so each gets half.
        let fuel = budget.steps().min(MOST_FUEL).checked_sub(self.cost)? / 2;
        let room = turns.len();
        let out = out.as_mut_ptr_range();
        let turns = turns.as_mut_ptr();
        let call = |slots: &mut [Value]| {
            let io = Io {
                position: std::ptr::null(),
                out: out.start,
                out_end: out.end,
                turns,
                fuel,
                number: 0,
                failed: 0,
                out_of_range: 0,
                fault: None,
                runtime: Runtime {
                    slots,
                    meter: Meter { budget, left: fuel },
                },
            };
            work(&mut Runs {
                function: self,
                io,
                out: out.start,
                turns,
                room,
            })
        };
        Some(match self.kept.slots {
            0 => call(&mut []),
            count => SLOTS.with_borrow_mut(|slots| {
                slots.resize(slots.len().max(count), Value::None);
                call(slots)
            }),
        })
    }

    /// Runs the code once, with room for as many children as there are turns.
    #[inline(always)]
    fn run(
        &self,
        position: &[u64],
        out: &mut [u64],
        turns: &mut [Turn],
        budget: &Budget,
    ) -> (Exit, i64) {
        self.with_room(out, turns, budget, |runs| runs.run(position, 0))
            .unwrap_or((Exit::Failed, 0))
    }

    /// How many children take so many bytes.
    #[inline(always)]
    fn children_in(&self, bytes: i64) -> usize {
        let words = bytes as usize / 8;
        // A division is slow beside the moves of a small game, and one of 64 bits is slower.
        match self.width {
            1 => words,
            2 => words / 2,
            width => (words as u32 / width as u32) as usize,
        }
    }

    /// Runs the code, and again with more room for as long as the children don't fit.
    #[inline(always)]
    fn run_into(
        &self,
        position: &[u64],
        children: &mut Children,
        budget: &Budget,
    ) -> Option<Outcome> {
        loop {
            let (out, turns) = children.room();
            let room = turns.len();
            let (exit, number) = self.run(position, out, turns, budget);
            if exit != Exit::Full {
                return Outcome::of(exit, number);
            }
            let child_bytes = 8 * self.width + size_of::<Turn>();
            budget.reserve(room * child_bytes).ok()?;
            children.make_room((room * 2).max(FIRST_ROOM / self.width + 1));
        }
    }

    /// As `Machine::expand`.
    #[inline(always)]
    pub fn expand(
        &self,
        position: &[u64],
        children: &mut Children,
        budget: &Budget,
    ) -> Option<Option<Ending>> {
        let (count, ending) = match self.run_into(position, children, budget)? {
            Outcome::GoesOn(bytes) => (self.children_in(bytes), None),
            Outcome::Ended(ending) => (0, Some(ending)),
        };
        children.settle(count, !self.has_turns);
        Some(ending)
    }

    /// Adds positions to a brood until it is full, or the code fails at one or has no room for it.
    pub fn expand_some(&self, positions: &[u64], brood: &mut Brood, budget: &Budget) {
        let enough = brood.enough();
        let mut end = brood.children.len();
        let when_stuck = Some(Ending::when_stuck(self.scoring));
        let parents = &mut brood.parents;
        let was_plain = brood.children.is_plain();
        let (out, turns) = brood.children.room();
        if self.has_turns && was_plain {
            turns[..end].fill(Turn::default());
        }
        self.with_room(out, turns, budget, |runs| {
            for position in positions.chunks_exact(self.width) {
                if end >= enough || budget.check().is_err() {
                    return;
                }
                let (exit, number) = runs.run(position, end);
                let ending = match Outcome::of(exit, number) {
                    Some(Outcome::GoesOn(0)) => when_stuck,
                    Some(Outcome::GoesOn(bytes)) => {
                        end += self.children_in(bytes);
                        None
                    }
                    Some(Outcome::Ended(ending)) => Some(ending),
                    None => return,
                };
                parents.push(Parent { ending, end });
            }
        });
        brood.children.settle(end, !self.has_turns);
    }

    /// Visits the outlook of each position, up to the first at which the code fails.
    #[inline]
    pub fn look_ahead(
        &self,
        positions: &[u64],
        scratch: &mut Children,
        budget: &Budget,
        mut visit: impl FnMut(Outlook),
    ) {
        // Each child is made in the same place.
        scratch.make_room(1);
        let (out, turns) = scratch.room();
        self.with_room(out, turns, budget, |runs| {
            for position in positions.chunks_exact(self.width) {
                if budget.check().is_err() {
                    return;
                }
                let (exit, number) = runs.run(position, 0);
                visit(match Outcome::of(exit, number) {
                    Some(Outcome::GoesOn(WINS_AT_ONCE)) => Outlook::WinsAtOnce,
                    Some(Outcome::GoesOn(0)) => Outlook::Ended(Ending::when_stuck(self.scoring)),
                    Some(Outcome::GoesOn(moves)) => Outlook::Moves(moves as u32),
                    Some(Outcome::Ended(ending)) => Outlook::Ended(ending),
                    None => return,
                });
            }
        });
    }

    /// As `Machine::ending`.
    #[inline(always)]
    pub fn ending(
        &self,
        position: &[u64],
        scratch: &mut Children,
        budget: &Budget,
    ) -> Option<Option<Ending>> {
        Some(match self.run_into(position, scratch, budget)? {
            Outcome::Ended(ending) => Some(ending),
            Outcome::GoesOn(0) => Some(Ending::when_stuck(self.scoring)),
            Outcome::GoesOn(_) => None,
        })
    }

    pub fn estimate(&self, position: &[u64], budget: &Budget) -> Option<i64> {
        let (exit, worth) = self.run(position, &mut [], &mut [], budget);
        (exit == Exit::Done).then_some(worth)
    }

    pub fn image(&self, position: &[u64], image: &mut [u64], budget: &Budget) -> Option<()> {
        let (exit, _) = self.run(position, image, &mut [Turn::default()], budget);
        (exit == Exit::Done).then_some(())
    }
}

impl Drop for Function {
    fn drop(&mut self) {
        let module = self.module.get_mut();
        if let Some(module) = module.unwrap_or_else(PoisonError::into_inner).take() {
            // SAFETY: the code is called only through `&self`, so nothing runs it or ever will.
            unsafe { module.free_memory() };
        }
    }
}
