//! One compiled function: making it, calling it, and freeing it.

use std::any::Any;
use std::cell::RefCell;
use std::panic::resume_unwind;
use std::sync::{LazyLock, Mutex, PoisonError};

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, InstBuilder};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, ModuleError, default_libcall_names};

use super::audit::AUDITS_RANGES;
use super::bits::{Bits, Store};
use super::boxed::Runtime;
use super::int::Int;
use super::{Frame, Kept, Lowering};
use crate::base::{Budget, Text, broken, text};
use crate::compile::entry::{Entry, Unit};
use crate::game::{Children, Ending, Turn, words_for};
use crate::program::{Layout, Meter, Player, Program, Value};

/// How a function returned. `Io::number` says the rest.
#[derive(Clone, Copy, PartialEq)]
#[repr(i64)]
pub enum Exit {
    /// With the bytes of the children, or whether there is a move, or the estimate.
    Done,
    /// With 1 if the mover has won, and -1 if not.
    Decided,
    Drawn,
    Scored,
    /// There was no room for a child.
    Full,
    Failed,
}

/// All that compiled code reads and writes, apart from its own constants.
#[repr(C)]
pub struct Io<'a> {
    pub position: *const u64,
    pub out: *mut u64,
    pub out_end: *mut u64,
    pub turns: *mut Turn,
    pub fuel: u64,
    pub number: i64,
    pub failed: u64,
    /// Set by an audit that finds an int outside its assumed range.
    pub out_of_range: u64,
    /// A fault in a helper, which can't unwind through compiled code.
    pub fault: Option<Box<dyn Any + Send>>,
    pub runtime: Runtime<'a>,
}

pub struct Function {
    code: unsafe extern "C" fn(&mut Io) -> Exit,
    module: Mutex<Option<JITModule>>,
    kept: Kept,
    width: usize,
    /// The most steps that the code takes without looking at its fuel.
    cost: u64,
    has_turns: bool,
    scoring: bool,
}

/// Compiled code can't be interrupted, so after this many steps it hands over to the interpreter, which can.
pub const MOST_FUEL: u64 = 1 << 26;

/// Cranelift can't be interrupted, so more instructions than this are compiled on a thread that can be left behind.
const QUICK_TO_COMPILE: usize = 20_000;

/// `None` on a processor that Cranelift doesn't know.
static ISA: LazyLock<Option<OwnedTargetIsa>> = LazyLock::new(|| {
    let mut flags = settings::builder();
    let verify = if cfg!(test) { "true" } else { "false" };
    let wanted = [
        ("opt_level", "speed"),
        ("enable_verifier", verify),
        ("is_pic", "false"),
        ("use_colocated_libcalls", "false"),
    ];
    // A large frame must touch each page of the stack in turn, or it could step over the guard page.
    let probes = [
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ];
    wanted
        .into_iter()
        .chain(probes)
        .try_for_each(|(name, value)| flags.set(name, value))
        .ok()?;
    let isa = cranelift_native::builder()
        .ok()?
        .finish(settings::Flags::new(flags))
        .ok()?;
    (isa.pointer_type() == I64 && cfg!(target_endian = "little")).then_some(isa)
});

thread_local! {
    static SLOTS: RefCell<Vec<Value>> = const { RefCell::new(Vec::new()) };
}

impl Function {
    /// `None` if the rules are too large to compile, or the machine allows no compiling.
    pub fn compile(unit: Unit, entry: Entry) -> Option<Self> {
        let Unit {
            program,
            layout,
            budget,
        } = unit;
        let mut module =
            JITModule::new(JITBuilder::with_isa(ISA.clone()?, default_libcall_names()));
        let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
        context.func.signature.params.push(AbiParam::new(I64));
        context.func.signature.returns.push(AbiParam::new(I64));
        let id = module
            .declare_anonymous_function(&context.func.signature)
            .ok()?;
        let mut lowering = Lowering::new(
            FunctionBuilder::new(&mut context.func, &mut scratch),
            program,
            layout,
            budget,
        );
        lowering.entry(entry).ok()?;
        let (kept, cost) = lowering.finish(module.target_config());
        let is_large = context.func.dfg.num_insts() > QUICK_TO_COMPILE;
        let define = move || {
            // Cranelift may panic on unsound input, or miscompile it. One pass of its verifier is cheap.
            let defined = cranelift_codegen::verify_function(&context.func, module.isa())
                .map_err(|errors| ModuleError::Compilation(errors.into()))
                .and_then(|()| module.define_function(id, &mut context))
                .and_then(|()| module.finalize_definitions());
            debug_assert!(defined.is_ok(), "{defined:?}");
            defined.ok().map(|()| module)
        };
        let module = if is_large {
            budget.wait_for(define).ok()??
        } else {
            define()?
        };
        // SAFETY: the function was defined just above, with this signature and the platform's C convention.
        let code = unsafe {
            std::mem::transmute::<*const u8, unsafe extern "C" fn(&mut Io) -> Exit>(
                module.get_finalized_function(id),
            )
        };
        let (has_turns, scoring) = (program.uses_again || program.scoring, program.scoring);
        Some(Self {
            code,
            module: Mutex::new(Some(module)),
            kept,
            width: words_for(layout.bits()),
            cost,
            has_turns,
            scoring,
        })
    }

    /// Why [`compile`](Self::compile) gave nothing.
    pub fn obstacle() -> Text {
        if ISA.is_some() {
            text!("their code would be too large, or the system allows no compiling")
        } else {
            text!("the compiler doesn't know this processor")
        }
    }

    /// Runs the code with room for as many children as there are turns.
    #[inline(always)]
    fn run(
        &self,
        position: &[u64],
        out: &mut [u64],
        turns: &mut [Turn],
        budget: &Budget,
    ) -> (Exit, i64) {
        let fuel = budget.steps().min(MOST_FUEL).checked_sub(self.cost);
        let Some(fuel) =
            fuel.filter(|_| position.len() == self.width && out.len() == turns.len() * self.width)
        else {
            return (Exit::Failed, 0);
        };
        let (out, turns) = (out.as_mut_ptr_range(), turns.as_mut_ptr());
        let call = |slots: &mut [Value]| {
            let runtime = Runtime {
                slots,
                meter: Meter {
                    budget,
                    left: fuel / 2,
                },
            };
            let mut io = Io {
                position: position.as_ptr(),
                out: out.start,
                out_end: out.end,
                turns,
                fuel: fuel / 2,
                number: 0,
                failed: 0,
                out_of_range: 0,
                fault: None,
                runtime,
            };
            // SAFETY: the code reads `width` words of the position, and writes a child and a turn only after it
            // has seen that `out_end` isn't reached; the lengths were tested above. `kept` holds all else it points to.
            let exit = unsafe { (self.code)(&mut io) };
            if let Some(fault) = io.fault {
                resume_unwind(fault);
            }
            if AUDITS_RANGES && io.out_of_range != 0 {
                broken("an int in compiled code left the range that was assumed of it");
            }
            (exit, io.number)
        };
        match self.kept.slots {
            0 => call(&mut []),
            count => SLOTS.with_borrow_mut(|slots| {
                slots.resize(slots.len().max(count), Value::None);
                call(slots)
            }),
        }
    }

    /// The ending or the number that a run gives, with more room for children as it needs. `None` if it failed.
    #[inline(always)]
    fn run_into(
        &self,
        position: &[u64],
        children: &mut Children,
        budget: &Budget,
    ) -> Option<Result<i64, Ending>> {
        loop {
            let (out, turns) = children.room();
            let room = turns.len();
            return Some(Err(match self.run(position, out, turns, budget) {
                (Exit::Done, number) => return Some(Ok(number)),
                (Exit::Decided, 1) => Ending::Win,
                (Exit::Decided, _) => Ending::Loss,
                (Exit::Drawn, _) => Ending::Draw,
                (Exit::Scored, points) => Ending::Score(points),
                (Exit::Failed, _) => return None,
                (Exit::Full, _) => {
                    budget.reserve(room * 8 * (self.width + 2)).ok()?;
                    children.make_room((room * 2).max(64 / self.width + 1));
                    continue;
                }
            }));
        }
    }

    #[inline(always)]
    pub fn expand(
        &self,
        position: &[u64],
        children: &mut Children,
        budget: &Budget,
    ) -> Option<Option<Ending>> {
        let bytes = self.run_into(position, children, budget)?;
        let words = bytes.unwrap_or(0) as usize / 8;
        children.settle(
            if self.width == 1 {
                words
            } else {
                (words as u32 / self.width as u32) as usize
            },
            !self.has_turns,
        );
        Some(bytes.err())
    }

    #[inline(always)]
    pub fn ending(
        &self,
        position: &[u64],
        scratch: &mut Children,
        budget: &Budget,
    ) -> Option<Option<Ending>> {
        Some(
            self.run_into(position, scratch, budget)?
                .map_or_else(Some, |has_move| {
                    (has_move == 0).then(|| Ending::when_stuck(self.scoring))
                }),
        )
    }

    pub fn estimate(&self, position: &[u64], budget: &Budget) -> Option<i64> {
        let (exit, worth) = self.run(position, &mut [], &mut [], budget);
        (exit == Exit::Done).then_some(worth)
    }

    pub fn image(&self, position: &[u64], image: &mut [u64], budget: &Budget) -> Option<()> {
        (self.run(position, image, &mut [Turn::default()], budget).0 == Exit::Done).then_some(())
    }
}

impl Drop for Function {
    fn drop(&mut self) {
        if let Some(module) = self
            .module
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
            .take()
        {
            // SAFETY: the code is called only through `&self`, so nothing is running it or ever will.
            unsafe { module.free_memory() };
        }
    }
}

impl<'a> Lowering<'a> {
    fn new(
        mut b: FunctionBuilder<'a>,
        program: &'a Program,
        layout: &'a Layout,
        budget: &'a Budget,
    ) -> Self {
        let (start, failure) = (b.create_block(), b.create_block());
        b.append_block_params_for_function_params(start);
        b.set_cold_block(failure);
        let mut lowering = Self {
            io: b.block_params(start)[0],
            gain: b.declare_var(I64),
            again: b.declare_var(I64),
            fuel: b.declare_var(I64),
            b,
            program,
            layout,
            budget,
            kept: Kept::default(),
            constants: Default::default(),
            failure,
            is_live: true,
            frame: Frame::default(),
            position: Store::fixed(Bits::of_words([])),
            mover: Player::First,
            stuck: Int::known(1),
            illegal: Default::default(),
            full: Default::default(),
            cost: 0,
            repeats: 1,
            effort: 0,
            stack_words: 0,
            unrolled_from: 0,
            audit_size: 0,
        };
        lowering.enter(start);
        lowering
    }

    fn finish(mut self, target: cranelift_codegen::isa::TargetFrontendConfig) -> (Kept, u64) {
        self.fail();
        self.place(&self.full.clone());
        self.b
            .current_block()
            .into_iter()
            .for_each(|block| self.b.set_cold_block(block));
        self.exit(Exit::Full, Int::known(0));
        self.b.ins().jump(self.failure, &[]);
        self.enter(self.failure);
        let code = self.reg(Int::known(Exit::Failed as i64));
        self.b.ins().return_(&[code]);
        self.b.finalize(target);
        (self.kept, self.cost)
    }
}
