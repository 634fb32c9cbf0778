//! The bodies of the compiled functions: ends, moves, estimates and symmetries.

use std::mem::offset_of;

use cranelift_codegen::ir::InstBuilder;
use cranelift_frontend::Variable;

use super::bits::{Bits, REGISTERS, Store};
use super::flow::{Body, Label};
use super::function::{Exit, Io, MOST_FUEL};
use super::int::{Int, TRUTH};
use super::{Local, Lowered, Lowering, TooLarge, Val};
use crate::compile::entry::Entry;
use crate::game::{Turn, words_for};
use crate::program::tree::{Arithmetic, End, EndResult, ExprKind, Family, Param, SymmetryKind};
use crate::program::{Bounds, Player, Size, Value};

/// Where the children go.
#[derive(Clone)]
struct Output {
    first: Int,
    next: Variable,
    end: Int,
    turn: Variable,
    /// Where to go at the first legal move, if no more than that is wanted.
    found: Option<Label>,
}

impl<'a> Lowering<'a> {
    fn io_field(&mut self, offset: usize) -> Int {
        self.load(Int::new(self.io, Bounds::ANY), offset)
    }

    fn width(&self) -> usize {
        words_for(self.layout.bits())
    }

    pub fn exit(&mut self, exit: Exit, number: Int) {
        self.save(
            Int::new(self.io, Bounds::ANY),
            offset_of!(Io, number),
            number,
        );
        let code = self.reg(Int::known(exit as i64));
        self.b.ins().return_(&[code]);
        self.after_jump();
    }

    /// The code is written once for each mover, who is then a constant.
    pub fn entry(&mut self, entry: Entry) -> Lowered<()> {
        let (address, words, fuel) = (
            self.io_field(offset_of!(Io, position)),
            self.width(),
            self.io_field(offset_of!(Io, fuel)),
        );
        self.set(self.fuel, fuel);
        let bits = match words <= REGISTERS {
            true => Bits::of_words(
                (0..words)
                    .map(|word| self.load(address, 8 * word))
                    .collect::<Vec<_>>(),
            ),
            false => Bits::Memory {
                address,
                words,
                may_change: false,
            },
        };
        let is_second = self.read(
            &bits,
            Int::of(self.layout.bits().saturating_sub(1)),
            self.layout.has_mover.into(),
        );
        for (mover, applies) in [(Player::Second, is_second), (Player::First, Int::known(1))] {
            (self.mover, self.position, self.unrolled_from) =
                (mover, Store::fixed(bits.clone()), self.size());
            self.when(applies, |this| this.for_mover(entry))?;
        }
        Ok(())
    }

    fn for_mover(&mut self, entry: Entry) -> Lowered<()> {
        let [first, end, turn] = [
            offset_of!(Io, out),
            offset_of!(Io, out_end),
            offset_of!(Io, turns),
        ]
        .map(|field| self.io_field(field));
        let output = Output {
            first,
            next: self.variable(first),
            end,
            turn: self.variable(turn),
            found: None,
        };
        match entry {
            Entry::Expand => self.expand(output)?,
            Entry::Ending => self.expand(Output {
                found: Some(Label::default()),
                ..output
            })?,
            Entry::Estimate => {
                let estimate = self.program.estimate.as_ref().ok_or(TooLarge)?;
                let worth = self.in_frame(estimate.slots, &[], |this| this.int(&estimate.code))?;
                self.exit(Exit::Done, worth);
            }
            Entry::Symmetry(index) => {
                let SymmetryKind::Block(block) = &self.program.symmetries[index].kind else {
                    return Err(TooLarge);
                };
                self.on_copy(&output, |this| {
                    this.in_frame(block.slots, &block.code, |this| this.block(&block.code))?;
                    this.emit(&output);
                    Ok(())
                })?;
                self.exit(Exit::Done, Int::known(0));
            }
        }
        Ok(())
    }

    fn expand(&mut self, output: Output) -> Lowered<()> {
        let ends = &self.program.ends;
        let (plain, rest) = ends.split_at(
            ends.iter()
                .position(|end| end.uses_stuck)
                .unwrap_or(ends.len()),
        );
        plain.iter().try_for_each(|end| self.end(end))?;
        self.stuck = Int::known(1);
        for family in &self.program.families {
            self.in_frame(family.slots, &family.body, |this| {
                this.choose(family, 0, &output)
            })?;
            if output.found.is_none() {
                let next = self.get(output.next, Bounds::ANY);
                self.stuck = self.equals(next, output.first);
            }
        }
        let next = self.get(output.next, Bounds::ANY);
        let mut bytes = self.minus(next, output.first);
        if let Some(found) = &output.found {
            self.stuck = self.or_else(&Default::default(), Int::known(1), found, 0)?;
            bytes = self.not(self.stuck);
        }
        rest.iter().try_for_each(|end| self.end(end))?;
        self.exit(Exit::Done, bytes);
        Ok(())
    }

    fn end(&mut self, end: &End) -> Lowered<()> {
        let goes_on = Label::default();
        self.in_frame(end.slots, &[], |this| {
            this.branch(&end.condition, false, &goes_on)?;
            let (EndResult::Wins(player) | EndResult::Loses(player) | EndResult::Scores(player, _)) = &end.result
            else {
                this.exit(Exit::Drawn, Int::known(0));
                return Ok(());
            };
            let player = this.int(player)?;
            let is_mover = this.equals(player, Int::known(this.mover as i64));
            let (exit, worth) = match &end.result {
                EndResult::Scores(_, points) => (Exit::Scored, this.int(points)?),
                EndResult::Wins(_) => (Exit::Decided, Int::known(1)),
                _ => (Exit::Decided, Int::known(-1)),
            };
            let negated = this.operate(Arithmetic::Subtract, Int::known(0), worth);
            let worth = this.select(is_mover, worth, negated);
            this.exit(exit, worth);
            Ok(())
        })?;
        self.place(&goes_on);
        Ok(())
    }

    fn choose(&mut self, family: &Family, chosen: usize, output: &Output) -> Lowered<()> {
        let Some(param) = family.params.get(chosen) else {
            return self.attempt(family, output);
        };
        let mut with_arg = |this: &mut Self, arg: Val| {
            this.frame.locals[chosen] = Some(Local::Fixed(arg));
            this.choose(family, chosen + 1, output)
        };
        match &param.domain.kind {
            ExprKind::Range(low, high) => {
                // The interpreter refuses too long a range before its moves fill the memory.
                let (low, high) = (self.int(low)?, self.int(high)?);
                let distance = self.minus(high, low);
                let is_long = self.less(Int::known(MOST_FUEL as i64), distance);
                self.fail_if(is_long);
                self.count_up(low, high, &mut |this, n| with_arg(this, Val::Int(n)))
            }
            _ if param.may_repeat && output.found.is_none() => self.each_once(param, &mut with_arg),
            _ => self.each(&param.domain, &mut with_arg),
        }
    }

    /// Skips the values that have come before. Small ints and cells are ticked off in a bitmap.
    fn each_once(&mut self, param: &Param, body: Body<'_, 'a, Val>) -> Lowered<()> {
        const WORDS: usize = 16;
        let address = self.stack(WORDS)?;
        self.fill(address, WORDS, None)?;
        let (mut ticks, others, has_others) = (
            Store::fixed(Bits::Memory {
                address,
                words: WORDS,
                may_change: true,
            }),
            self.new_slot(),
            self.variable(Int::known(0)),
        );
        self.each(&param.domain, &mut |this, arg| {
            let (is_small, tick) = match arg {
                Val::Int(int) => (
                    this.is_within(
                        int,
                        Bounds {
                            low: 0,
                            high: 64 * WORDS as i64 - 1,
                        },
                    ),
                    int,
                ),
                Val::Cell(cell) => this.place_on(
                    Size {
                        cols: 32,
                        rows: 2 * WORDS,
                    },
                    cell,
                ),
                _ => (Int::known(0), Int::known(0)),
            };
            let (repeated, is_large) = (Label::default(), this.not(is_small));
            this.when(is_small, |this| {
                let bits = this.contents(&ticks);
                let is_ticked = this.read(&bits, tick, 1);
                this.goto_if(is_ticked, true, &repeated);
                this.flip(&mut ticks, tick, 1, Int::known(1));
                Ok(())
            })?;
            this.when(is_large, |this| {
                let begun = this.get(has_others, TRUTH);
                let is_first = this.not(begun);
                this.when(is_first, |this| {
                    this.begin_list(others);
                    Ok(())
                })?;
                this.set(has_others, Int::known(1));
                let (passed, args) = this.pass(&arg, &param.ty)?;
                let is_new = this.call(args, TRUTH, move |runtime, args| {
                    let value: Value = passed.value(runtime, args);
                    runtime
                        .meter
                        .spend(runtime[others].items().len() as u64 / 64)
                        .ok()?;
                    let seen = runtime[others].items_mut();
                    Some(
                        seen.binary_search(&value)
                            .map_err(|at| seen.insert(at, value))
                            .is_err()
                            .into(),
                    )
                });
                this.goto_if(is_new, false, &repeated);
                Ok(())
            })?;
            if this.is_live {
                body(this, arg)?;
            }
            this.place(&repeated);
            Ok(())
        })
    }

    fn attempt(&mut self, family: &Family, output: &Output) -> Lowered<()> {
        self.step()?;
        self.illegal = Label::default();
        family
            .guard
            .iter()
            .try_for_each(|guard| self.branch(guard, false, &self.illegal.clone()))?;
        match &output.found {
            _ if !self.is_live => {}
            Some(found) if !family.has_require => self.goto(found),
            found => self.on_copy(output, |this| {
                [this.gain, this.again]
                    .into_iter()
                    .for_each(|part| this.set(part, Int::known(0)));
                this.block(&family.body)?;
                match found {
                    Some(found) => this.goto(found),
                    None => this.finish_move(output),
                }
                Ok(())
            })?,
        }
        self.place(&self.illegal.clone());
        Ok(())
    }

    /// Runs code that changes a copy of the position. A long one is made where the next child goes.
    fn on_copy(
        &mut self,
        output: &Output,
        inner: impl FnOnce(&mut Self) -> Lowered<()>,
    ) -> Lowered<()> {
        let (before, next) = (self.position.clone(), self.get(output.next, Bounds::ANY));
        let (is_full, bits) = (self.equals(next, output.end), self.contents(&before));
        self.goto_if(is_full, true, &self.full.clone());
        self.position = self.new_store(self.width(), Some(&bits), Some(next))?;
        let result = inner(self);
        self.position = before;
        result
    }

    fn finish_move(&mut self, output: &Output) {
        let again = if self.program.uses_again {
            self.get(self.again, TRUTH)
        } else {
            Int::known(0)
        };
        let (passes, mut position) = (self.not(again), self.position.clone());
        self.flip(
            &mut position,
            Int::of(self.layout.bits().saturating_sub(1)),
            self.layout.has_mover.into(),
            passes,
        );
        self.position = position;
        self.emit(output);
        if self.program.uses_again || self.program.scoring {
            let (turn, gain, again) = (
                self.get(output.turn, Bounds::ANY),
                self.get(self.gain, Bounds::ANY),
                self.reg(again),
            );
            self.save(turn, offset_of!(Turn, gain), gain);
            let address = self.reg(turn);
            self.b.ins().istore8(
                cranelift_codegen::ir::MemFlagsData::trusted(),
                again,
                address,
                offset_of!(Turn, again) as i32,
            );
            let next = self.plus(turn, Int::of(size_of::<Turn>()));
            self.set(output.turn, next);
        }
    }

    fn emit(&mut self, output: &Output) {
        let (next, bits, words) = (
            self.get(output.next, Bounds::ANY),
            self.contents(&self.position.clone()),
            self.width(),
        );
        for word in (0..words).filter(|_| words <= REGISTERS) {
            let value = self.read(&bits, Int::of(64 * word), 64);
            self.save(next, 8 * word, value);
        }
        let after = self.plus(next, Int::of(8 * words));
        self.set(output.next, after);
    }
}
