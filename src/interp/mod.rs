//! Runs a `Program`. This is the reference for what the language means.

mod arithmetic;
mod domain;
mod ends;
mod expression;
mod moves;
mod open_range;
mod query;
mod rules;
mod starts;
mod statement;
mod values;

#[cfg(feature = "jit")]
pub use arithmetic::{arithmetic, int_arithmetic};
pub use domain::Indexed;
#[cfg(feature = "jit")]
pub use expression::as_sets;
pub use query::{Alike, Oracle, Walk};
pub use rules::{Rules, Successor};
#[cfg(feature = "jit")]
pub use statement::Change;

use crate::base::{Budget, Error, Result, text};
use crate::game::Turn;
use crate::program::tree::{Expr, Piece, Rooted, Template};
use crate::program::{Layout, Meter, Program, State, Style, Value};

/// Whether a loop should go on to its next value.
type Onward = std::ops::ControlFlow<()>;

#[inline]
fn stop_if(is_done: bool) -> Onward {
    if is_done {
        Onward::Break(())
    } else {
        Onward::Continue(())
    }
}

/// The error for a query's `none` where it can't be passed on.
fn needs_value() -> Error {
    text!("this is `none`, and a value is needed here").into()
}

/// The work that has gone into each expression, by where it starts in the file.
pub type Tally = rustc_hash::FxHashMap<usize, u64>;

pub struct Interp<'a> {
    program: &'a Program,
    state: State,
    /// The frames of all running functions, end to end; the innermost starts at `frame`.
    locals: Vec<Value>,
    frame: usize,
    meter: Meter<'a>,
    /// What the move in hand has done so far.
    turn: Turn,
    /// `None` until an end asks.
    stuck: Option<bool>,
    oracle: Option<&'a mut dyn Oracle>,
    /// Widened to hold every value that a field has, even for a moment.
    watched: Option<&'a mut Layout>,
    tally: Option<&'a mut Tally>,
}

impl<'a> Interp<'a> {
    pub fn new(program: &'a Program, budget: &'a Budget, state: State) -> Self {
        Self {
            program,
            state,
            locals: Vec::new(),
            frame: 0,
            meter: Meter::new(budget),
            turn: Turn::default(),
            stuck: None,
            oracle: None,
            watched: None,
            tally: None,
        }
    }

    /// For a query. Its own loops take as many steps as they need; the rules that it calls don't.
    pub fn with_oracle(mut self, oracle: &'a mut dyn Oracle) -> Self {
        self.meter.left = u64::MAX;
        self.oracle = Some(oracle);
        self
    }

    /// Allows no more than this many steps.
    pub fn with_steps(mut self, steps: u64) -> Self {
        self.meter.left = self.meter.left.min(steps);
        self
    }

    pub fn steps_left(&self) -> u64 {
        self.meter.left
    }

    pub fn watching(mut self, layout: &'a mut Layout) -> Self {
        self.watched = Some(layout);
        self
    }

    pub fn tallying(mut self, tally: &'a mut Tally) -> Self {
        self.tally = Some(tally);
        self
    }

    pub fn value(&mut self, expr: &Rooted<Expr>) -> Result<Value> {
        self.in_frame(expr.slots, [], |interp| interp.eval(&expr.code))
    }

    /// The text of a `show` or a `task`.
    pub fn fill(&mut self, template: &Rooted<Template>) -> Result<String> {
        self.in_frame(template.slots, [], |interp| interp.filled(&template.code))
    }

    fn filled(&mut self, template: &Template) -> Result<String> {
        let printer = self.program.printer();
        let mut filled = String::new();
        for piece in template {
            match piece {
                Piece::Text(text) => filled += text,
                Piece::Hole(expr) => {
                    filled += &printer.write(&self.eval(expr)?, &expr.ty, Style::Plain)
                }
            }
        }
        Ok(filled)
    }

    /// The value of part of some code, unless it fails or takes more than `steps`; and the steps
    /// that it took.
    pub fn trial(
        mut self,
        expr: &Expr,
        locals: impl Iterator<Item = Value>,
        steps: u64,
    ) -> (Option<Value>, u64) {
        self.locals.extend(locals);
        self.meter.left = steps;
        let value = self.eval(expr).ok();
        (value, steps - self.meter.left)
    }

    /// Runs `work` with fresh locals, the first of which are `args`.
    #[inline]
    fn in_frame<T>(
        &mut self,
        slots: usize,
        args: impl IntoIterator<Item = Value>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let start = self.locals.len();
        self.locals.extend(args);
        self.enter_frame(start, slots, work)
    }

    /// Runs `work` in a frame whose first locals are already on the stack, from `start`. The frame
    /// is gone afterwards even if `work` fails, with any arguments that were being gathered in it.
    #[inline]
    fn enter_frame<T>(
        &mut self,
        start: usize,
        slots: usize,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        debug_assert!(
            self.locals.len() <= start + slots,
            "more arguments than slots"
        );
        let outer = std::mem::replace(&mut self.frame, start);
        self.locals.resize(start + slots, Value::None);
        let result = work(self);
        self.locals.truncate(start);
        self.frame = outer;
        result
    }
}
