//! The bodies of the compiled functions: ends, moves, estimates and symmetries.
//!
//! The function that expands a position has this form, once for each mover:
//!
//! ```text
//! return if one of the ends before the first that reads `stuck` holds
//! for each family, for each choice of its params:            choose
//!     skip it unless the guard holds                         attempt
//!     return `Full` unless there is room for a child         on_copy
//!     run the body on a copy; a failed `require` skips it
//!     pass the turn, and add the copy to the children        finish_move
//! return if one of the other ends holds
//! return `Done`
//! ```
//!
//! The one that only finds the ending is the same, but leaves the loops at the first legal move.
//! The one for the outlook counts the children in place of keeping them, and leaves the loops at
//! the first that is won.

use std::mem::offset_of;

use cranelift_codegen::ir::{InstBuilder, MemFlagsData};
use cranelift_frontend::Variable;

use super::bits::{Bits, REGISTERS, Store};
use super::flow::{Label, On};
use super::int::{Int, Lookup, TRUTH, places};
use super::io::{Exit, Io, MOST_FUEL, Slot, WINS_AT_ONCE};
use super::local::Local;
use super::loops::Body;
use super::value::Val;
use super::{GiveUp, Lowered, Lowering};
use crate::compile::entry::Entry;
use crate::game::{Turn, words_for};
use crate::program::tree::{End, EndResult, ExprKind, Family, Param, Proviso, SymmetryKind};
use crate::program::{Bounds, Player, Size, Type};

/// The words of the bitmap in which a param's values are ticked off. It is cleared for each loop,
/// so it is small.
const TICK_WORDS: usize = 16;
/// The board whose cells have a tick each.
const TICKED_CELLS: Size = Size {
    cols: 32,
    rows: 2 * TICK_WORDS,
};
/// Inserting into a sorted list moves this many items in the time of a step.
const ITEMS_MOVED_IN_A_STEP: u64 = 64;

/// Where the children go, as addresses. `first <= next <= end`, a whole number of children apart.
struct Output {
    first: Int,
    next: Variable,
    end: Int,
    /// The `Turn` of the next child. It moves only if the game has `again` or points.
    turn: Variable,
    wanted: Wanted,
}

/// What is wanted of the moves.
enum Wanted {
    Children,
    /// Whether there is one. The code goes here at the first.
    Any(Label),
    /// How many there are. If wins are sought, the code goes to `won` at the first.
    Count {
        moves: Variable,
        won: Option<Label>,
    },
}

impl<'a> Lowering<'a> {
    pub fn io_field(&mut self, offset: usize) -> Int {
        self.load(Int::new(self.io, Bounds::ANY), offset)
    }

    /// The words of a position.
    fn width(&self) -> usize {
        words_for(self.layout.bits())
    }

    /// Where the mover's bit is, which is set for the second player.
    fn mover_at(&self) -> Int {
        Int::of(self.layout.bits().saturating_sub(1))
    }

    /// A layout with no bit for the mover reads as the first player's turn.
    fn mover_bits(&self) -> usize {
        usize::from(self.layout.has_mover)
    }

    pub fn exit(&mut self, exit: Exit, number: Int) {
        let io = Int::new(self.io, Bounds::ANY);
        self.save(io, offset_of!(Io, number), number);
        let code = self.reg(Int::known(exit as i64));
        self.b.ins().return_(&[code]);
        self.after_jump();
    }

    /// The code is written once for each mover, who is then a constant.
    pub fn entry(&mut self, entry: Entry) -> Lowered<()> {
        let address = self.io_field(offset_of!(Io, position));
        let fuel = self.io_field(offset_of!(Io, fuel));
        self.set(self.fuel, fuel);
        let words = self.width();
        let bits = if words <= REGISTERS {
            Bits::of_words((0..words).map(|word| self.load(address, 8 * word)))
        } else {
            Bits::Memory {
                address,
                words,
                may_change: false,
            }
        };
        let is_second = self.read(&bits, self.mover_at(), self.mover_bits());
        // The second player's code always returns, so the first player's needs no test.
        for (mover, applies) in [(Player::Second, is_second), (Player::First, Int::TRUE)] {
            self.mover = mover;
            self.position = Store::fixed(bits.clone());
            self.unrolled_from = self.size();
            self.when(applies, |this| this.for_mover(entry))?;
        }
        Ok(())
    }

    fn for_mover(&mut self, entry: Entry) -> Lowered<()> {
        let first = self.io_field(offset_of!(Io, out));
        let end = self.io_field(offset_of!(Io, out_end));
        let turn = self.io_field(offset_of!(Io, turns));
        let output = Output {
            first,
            next: self.variable(first),
            end,
            turn: self.variable(turn),
            wanted: match entry {
                Entry::Ending => Wanted::Any(Label::default()),
                Entry::Outlook | Entry::Count => {
                    let seeks_wins =
                        matches!(entry, Entry::Outlook) && self.program.has_sudden_wins();
                    Wanted::Count {
                        moves: self.variable(Int::ZERO),
                        won: seeks_wins.then(Label::default),
                    }
                }
                _ => Wanted::Children,
            },
        };
        match entry {
            Entry::Expand | Entry::Ending | Entry::Outlook | Entry::Count => {
                self.expand(&output)?
            }
            Entry::Estimate => {
                let estimate = self.program.estimate.as_ref().ok_or(GiveUp)?;
                let worth = self.in_frame(estimate.slots, &[], |this| this.int(&estimate.code))?;
                self.exit(Exit::Done, worth);
            }
            Entry::Symmetry(index) => {
                let SymmetryKind::Block(block) = &self.program.symmetries[index].kind else {
                    return Err(GiveUp);
                };
                self.on_copy(&output, |this| {
                    this.in_frame(block.slots, &block.code, |this| this.block(&block.code))?;
                    this.emit(&output);
                    Ok(())
                })?;
                self.exit(Exit::Done, Int::ZERO);
            }
        }
        debug_assert!(!self.is_live, "a mover's code must return");
        Ok(())
    }

    fn expand(&mut self, output: &Output) -> Lowered<()> {
        // Ends are tried in order, so all from the first that reads `stuck` wait for the moves.
        let early = self.program.early_ends();
        for end in early {
            self.end(end)?;
        }
        self.stuck = Int::TRUE;
        for family in &self.program.families {
            self.in_frame(family.slots, &family.body, |this| {
                this.choose(family, 0, output)
            })?;
            let so_far = self.moves_so_far(output);
            self.stuck = self.equals(so_far, Int::ZERO);
        }
        let so_far = self.moves_so_far(output);
        let number = match &output.wanted {
            Wanted::Children => so_far,
            Wanted::Any(found) => {
                self.stuck = self.join_truths(Int::TRUE, found, Int::FALSE)?;
                self.not(self.stuck)
            }
            Wanted::Count { moves, won } => {
                if let Some(won) = won {
                    self.bind(won);
                }
                let number = self.get(*moves, Bounds::ANY);
                self.stuck = self.equals(number, Int::ZERO);
                number
            }
        };
        for end in &self.program.ends[early.len()..] {
            self.end(end)?;
        }
        self.exit(Exit::Done, number);
        Ok(())
    }

    /// As their number, or as the bytes of their children.
    fn moves_so_far(&mut self, output: &Output) -> Int {
        match output.wanted {
            Wanted::Children => {
                let next = self.get(output.next, Bounds::ANY);
                self.minus(next, output.first)
            }
            // A search for one move is still stuck if it gets here.
            Wanted::Any(_) => Int::ZERO,
            Wanted::Count { moves, .. } => self.get(moves, Bounds::ANY),
        }
    }

    /// Leaves the loops if the first early end that holds after the move in hand is won by its
    /// maker. The turn has passed.
    fn leave_if_won(&mut self, moves: Variable, won: &Label) -> Lowered<()> {
        let maker = self.mover;
        if self.layout.has_mover {
            self.mover = maker.other();
        }
        let goes_on = Label::default();
        for end in self.program.early_ends() {
            let next_end = Label::default();
            self.in_frame(end.slots, &[], |this| {
                this.branch(&end.condition, On::False, &next_end)?;
                if let EndResult::Wins(player) | EndResult::Loses(player) = &end.result {
                    let player = this.int(player)?;
                    let is_mover = this.equals(player, Int::known(this.mover as i64));
                    let spares_mover = match end.result {
                        EndResult::Wins(_) => On::True,
                        _ => On::False,
                    };
                    this.goto_on(is_mover, spares_mover, &goes_on);
                    this.set(moves, Int::known(WINS_AT_ONCE));
                    this.goto(won);
                }
                this.goto(&goes_on);
                Ok(())
            })?;
            self.bind(&next_end);
        }
        self.bind(&goes_on);
        self.mover = maker;
        Ok(())
    }

    /// Returns if the end holds.
    fn end(&mut self, end: &End) -> Lowered<()> {
        let goes_on = Label::default();
        self.in_frame(end.slots, &[], |this| {
            this.branch(&end.condition, On::False, &goes_on)?;
            this.exit_with(&end.result)
        })?;
        self.bind(&goes_on);
        Ok(())
    }

    /// Returns with a result, as the mover sees it.
    fn exit_with(&mut self, result: &EndResult) -> Lowered<()> {
        use EndResult::{Loses, Scores, Wins};
        let (Wins(player) | Loses(player) | Scores(player, _)) = result else {
            self.exit(Exit::Drawn, Int::ZERO);
            return Ok(());
        };
        let player = self.int(player)?;
        let is_mover = self.equals(player, Int::known(self.mover as i64));
        let (exit, worth) = match result {
            Scores(_, points) => (Exit::Scored, self.int(points)?),
            Wins(_) => (Exit::Decided, Int::ONE),
            _ => (Exit::Decided, Int::known(-1)),
        };
        let negated = self.negate(worth);
        let worth = self.select(is_mover, worth, negated);
        self.exit(exit, worth);
        Ok(())
    }

    /// Nests a loop for each param after the first `chosen`. The params are the first locals.
    fn choose(&mut self, family: &Family, chosen: usize, output: &Output) -> Lowered<()> {
        let skipped = Label::default();
        for proviso in &family.provisos[chosen] {
            match proviso {
                Proviso::Let(slot, value) => self.declare(*slot, value)?,
                Proviso::When(condition) => self.branch(condition, On::False, &skipped)?,
            }
        }
        if self.is_live {
            self.choose_next(family, chosen, output)?;
        }
        self.bind(&skipped);
        Ok(())
    }

    fn choose_next(&mut self, family: &Family, chosen: usize, output: &Output) -> Lowered<()> {
        let Some(param) = family.params.get(chosen) else {
            return self.attempt(family, output);
        };
        let mut with_arg = |this: &mut Self, arg: Val| {
            this.frame.locals[chosen] = Some(Local::Fixed(arg));
            this.choose(family, chosen + 1, output)
        };
        if let ExprKind::Range(low, high) = &param.domain.kind {
            let low = self.int(low)?;
            let high = self.int(high)?;
            // The interpreter refuses too long a range before its moves fill the memory.
            let distance = self.minus(high, low);
            let is_long = self.less(Int::known(MOST_FUEL as i64), distance);
            self.fail_if(is_long);
            self.count_up(low, high, &mut |this, n| with_arg(this, Val::Int(n)))
        } else if param.may_repeat && !matches!(output.wanted, Wanted::Any(_)) {
            self.each_once(param, &mut with_arg)
        } else {
            self.each(&param.domain, &mut with_arg)
        }
    }

    /// Skips the values that have come before. Small ints and cells are ticked off in a bitmap, and
    /// the others go in a sorted list, which is begun only when the first of them comes.
    fn each_once(&mut self, param: &Param, body: Body<'_, 'a, Val>) -> Lowered<()> {
        let mut ticks = self.stack_store(TICK_WORDS)?;
        let others = self.new_slot();
        let has_others = self.variable(Int::FALSE);
        self.each(&param.domain, &mut |this, arg| {
            let repeated = Label::default();
            let tick = this.tick_of(&arg);
            let has_no_tick = this.not(tick.is_there);
            this.when(tick.is_there, |this| {
                let bits = this.contents(&ticks);
                let is_ticked = this.read(&bits, tick.place, 1);
                this.goto_if(is_ticked, &repeated);
                this.flip(&mut ticks, tick.place, 1, Int::ONE);
                Ok(())
            })?;
            this.when(has_no_tick, |this| {
                let is_begun = this.get(has_others, TRUTH);
                let is_first = this.not(is_begun);
                this.when(is_first, |this| {
                    this.begin_list(others);
                    Ok(())
                })?;
                this.set(has_others, Int::TRUE);
                let is_new = this.insert_sorted(others, &arg, &param.ty)?;
                this.goto_unless(is_new, &repeated);
                Ok(())
            })?;
            if this.is_live {
                body(this, arg)?;
            }
            this.bind(&repeated);
            Ok(())
        })
    }

    fn tick_of(&mut self, value: &Val) -> Lookup {
        match *value {
            Val::Int(int) => self.look_within(int, places(64 * TICK_WORDS)),
            Val::Cell(cell) => self.place_on(TICKED_CELLS, cell),
            _ => Lookup::MISSING,
        }
    }

    /// Adds a value to a sorted list unless it is there, and gives whether it was new.
    fn insert_sorted(&mut self, list: Slot, value: &Val, ty: &Type) -> Lowered<Int> {
        let (passed, args) = self.pass(value, ty)?;
        Ok(self.call(args, TRUTH, move |runtime, args| {
            let value = passed.value(runtime, args);
            let steps = runtime[list].items().len() as u64 / ITEMS_MOVED_IN_A_STEP;
            runtime.meter.spend(steps).ok()?;
            let items = runtime[list].items_mut();
            let Err(place) = items.binary_search(&value) else {
                return Some(0);
            };
            items.insert(place, value);
            Some(1)
        }))
    }

    /// Tries one move, whose params are chosen. The code goes on below it, legal or not.
    fn attempt(&mut self, family: &Family, output: &Output) -> Lowered<()> {
        self.step()?;
        let illegal = Label::default();
        self.illegal = illegal.clone();
        if let Some(guard) = &family.guard {
            self.branch(guard, On::False, &illegal)?;
        }
        if self.is_live {
            match &output.wanted {
                // With no `require`, the guard alone makes the move legal.
                Wanted::Any(found) if !family.has_require => self.goto(found),
                _ => self.on_copy(output, |this| this.make_move(family, output))?,
            }
        }
        self.bind(&illegal);
        Ok(())
    }

    fn make_move(&mut self, family: &Family, output: &Output) -> Lowered<()> {
        self.set(self.gain, Int::ZERO);
        self.set(self.again, Int::FALSE);
        self.block(&family.body)?;
        match &output.wanted {
            Wanted::Children => self.finish_move(output),
            Wanted::Any(found) => self.goto(found),
            &Wanted::Count { moves, ref won } => {
                let so_far = self.get(moves, Bounds::ANY);
                let more = self.plus(so_far, Int::ONE);
                self.set(moves, more);
                if let Some(won) = won {
                    self.leave_if_won(moves, won)?;
                }
            }
        }
        Ok(())
    }

    /// Runs code that changes a copy of the position. A long one is made where the next child goes.
    ///
    /// This holds the one test for room, which every write to the output relies on. So `inner` may
    /// add one child at most.
    fn on_copy(
        &mut self,
        output: &Output,
        inner: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        let before = self.position.clone();
        let next = self.get(output.next, Bounds::ANY);
        let is_full = self.equals(next, output.end);
        let bits = self.contents(&before);
        self.goto_if(is_full, &self.full.clone());
        self.position = self.new_store(self.width(), Some(&bits), Some(next))?;
        let result = inner(self);
        self.position = before;
        result
    }

    fn finish_move(&mut self, output: &Output) {
        let again = if self.program.uses_again {
            self.get(self.again, TRUTH)
        } else {
            Int::FALSE
        };
        let passes = self.not(again);
        let mut position = self.position.clone();
        self.flip(&mut position, self.mover_at(), self.mover_bits(), passes);
        self.position = position;
        self.emit(output);
        if self.program.uses_again || self.program.scoring {
            self.emit_turn(output, again);
        }
    }

    /// Makes the copy the next child.
    fn emit(&mut self, output: &Output) {
        let next = self.get(output.next, Bounds::ANY);
        let bits = self.position_bits();
        let words = self.width();
        // A longer one is there already.
        if words <= REGISTERS {
            for word in 0..words {
                let value = self.read(&bits, Int::of(64 * word), 64);
                self.save(next, 8 * word, value);
            }
        }
        let after = self.plus(next, Int::of(8 * words));
        self.set(output.next, after);
    }

    fn emit_turn(&mut self, output: &Output, again: Int) {
        let turn = self.get(output.turn, Bounds::ANY);
        let gain = self.get(self.gain, Bounds::ANY);
        let again = self.reg(again);
        self.save(turn, offset_of!(Turn, gain), gain);
        let address = self.reg(turn);
        let offset = offset_of!(Turn, again) as i32;
        self.b
            .ins()
            .istore8(MemFlagsData::trusted(), again, address, offset);
        let next = self.plus(turn, Int::of(size_of::<Turn>()));
        self.set(output.turn, next);
    }
}
