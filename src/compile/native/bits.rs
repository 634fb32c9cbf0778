//! Strings of bits, in registers if they are short and in memory if not.
//!
//! An offset `at` may be known only later. Nothing here tests it: the caller vouches that the bits
//! from there lie in the string, and the narrower its range, the fewer words the code looks at.

use std::ops::Range;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, StackSlot, StackSlotData, StackSlotKind};
use cranelift_frontend::Variable;

use super::int::{Int, places, up_to};
use super::{GiveUp, Lowered, Lowering};
use crate::program::Bounds;

/// More words than this are kept in memory.
pub const REGISTERS: usize = 4;

/// The most words on the stack: 2 MiB, which leaves room on the threads that run rules.
const MOST_STACK_WORDS: usize = 1 << 18;
/// Up to this many words are filled without a loop.
const UNROLLED_FILL: usize = 16;
/// A word is aligned to 2³ bytes.
const WORD_ALIGNMENT: u8 = 3;

/// A word in a register. Outside `changed`, `now` and `before` have the same bits.
#[derive(Clone, Copy)]
pub struct Word {
    now: Int,
    /// What it was before the move. Reading from here lets the read be hoisted out of the loop over
    /// the moves.
    before: Int,
    /// The bits that any write on any path to here may have touched.
    changed: u64,
}

impl Word {
    /// A word that is right in the `needed` bits, or in all if none are named.
    fn source(self, needed: Option<u64>) -> Int {
        match needed {
            Some(needed) if self.changed & needed == 0 => self.before,
            _ => self.now,
        }
    }
}

/// Bits to be read.
#[derive(Clone)]
pub enum Bits {
    Words(Vec<Word>),
    Memory {
        address: Int,
        words: usize,
        /// Whether later code may write there, so that a value that lasts needs a copy.
        may_change: bool,
    },
}

/// Bits to be written.
#[derive(Clone)]
pub struct Store {
    bits: Bits,
    /// One for each word in a register, once it may change.
    variables: Vec<Variable>,
    /// The bits that the loop in hand writes, in each word.
    pub loop_writes: [u64; REGISTERS],
}

impl Bits {
    pub fn of_words(words: impl IntoIterator<Item = Int>) -> Self {
        Bits::Words(
            words
                .into_iter()
                .map(|now| Word {
                    now,
                    before: now,
                    changed: 0,
                })
                .collect(),
        )
    }

    fn len(&self) -> usize {
        match self {
            Bits::Words(words) => words.len(),
            Bits::Memory { words, .. } => *words,
        }
    }
}

impl Store {
    pub fn fixed(bits: Bits) -> Self {
        Self {
            bits,
            variables: Vec::new(),
            loop_writes: [0; REGISTERS],
        }
    }

    /// A later round of a loop sees what an earlier one wrote further down.
    pub fn enter_loop(&mut self) {
        if let Bits::Words(words) = &mut self.bits {
            for (word, written) in words.iter_mut().zip(self.loop_writes) {
                word.changed |= written;
            }
        }
    }

    /// Says that the loops which are entered from now on may write these bits.
    pub fn declare_writes(&mut self, bits: Range<usize>) {
        for (word, written) in self.loop_writes.iter_mut().enumerate() {
            *written |= mask_in(word, bits.start as i64..bits.end as i64);
        }
    }
}

/// The words that some bits may lie in.
struct Straddle {
    first: Int,
    /// The word after it, if the bits may run on. Where they don't, it may be any word, since
    /// nothing of it is used; it is never past the end.
    next: Option<Int>,
}

/// The bits of a word that lie in a range of the whole string.
fn mask_in(word: usize, bits: Range<i64>) -> u64 {
    let below = |bit: i64| {
        let count = (bit - 64 * word as i64).clamp(0, 64) as u32;
        u64::MAX.checked_shr(64 - count).unwrap_or(0)
    };
    below(bits.end) & !below(bits.start)
}

/// All the bits that a piece may cover, wherever in its range `at` is.
fn reach(at: Int, width: usize) -> Range<i64> {
    at.low..at.high + width as i64
}

/// The lowest `width` bits.
pub fn ones(width: usize) -> Int {
    Int::known(mask_in(0, 0..width as i64) as i64)
}

impl Lowering<'_> {
    /// The word at so many bytes past an address.
    pub fn load(&mut self, address: Int, bytes: usize) -> Int {
        let address = self.reg(address);
        let flags = MemFlagsData::trusted();
        let word = self.b.ins().load(I64, flags, address, bytes as i32);
        Int::new(word, Bounds::ANY)
    }

    pub fn save(&mut self, address: Int, bytes: usize, value: Int) {
        let address = self.reg(address);
        let value = self.reg(value);
        let flags = MemFlagsData::trusted();
        self.b.ins().store(flags, value, address, bytes as i32);
    }

    pub fn word_address(&mut self, address: Int, word: Int) -> Int {
        let bytes = self.times(word, Int::known(8));
        self.plus(address, bytes)
    }

    /// The address of some words on the stack.
    pub fn stack(&mut self, words: usize) -> Lowered<Int> {
        let slot = self.stack_slot(words)?;
        Ok(self.address_of(slot))
    }

    pub fn address_of(&mut self, slot: StackSlot) -> Int {
        Int::new(self.b.ins().stack_addr(I64, slot, 0), Bounds::ANY)
    }

    pub fn stack_slot(&mut self, words: usize) -> Lowered<StackSlot> {
        self.stack_words += words;
        if self.stack_words > MOST_STACK_WORDS {
            return Err(GiveUp);
        }
        let bytes = 8 * words.max(1) as u32;
        let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, bytes, WORD_ALIGNMENT);
        Ok(self.b.create_sized_stack_slot(slot))
    }

    /// Gives back the end of a slot, which the code never reaches.
    pub fn shrink(&mut self, slot: StackSlot, words: usize) {
        let bytes = 8 * words.max(1) as u32;
        let before = std::mem::replace(&mut self.b.func.sized_stack_slots[slot].size, bytes);
        self.stack_words -= (before - bytes) as usize / 8;
    }

    /// Writes words to memory: those of `from`, or else zeros.
    pub fn fill(&mut self, address: Int, words: usize, from: Option<&Bits>) -> Lowered<()> {
        let mut last = Int::of(words.saturating_sub(1));
        if words > UNROLLED_FILL {
            // A bound that isn't a constant keeps a long copy a loop.
            last = Int::new(self.reg(last), places(words));
        }
        self.count_up(Int::ZERO, last, &mut |this, index| {
            let value = this.word_or_zero(from, index);
            let to = this.word_address(address, index);
            this.save(to, 0, value);
            Ok(())
        })
    }

    fn word_or_zero(&mut self, bits: Option<&Bits>, index: Int) -> Int {
        match bits {
            Some(bits) => self.word(bits, index, None),
            None => Int::ZERO,
        }
    }

    /// A store that starts as a copy, or as zeros. If it is long, it is at `address`, or else on
    /// the stack.
    pub fn new_store(
        &mut self,
        words: usize,
        from: Option<&Bits>,
        address: Option<Int>,
    ) -> Lowered<Store> {
        if words <= REGISTERS {
            let start: Vec<Int> = (0..words)
                .map(|word| self.word_or_zero(from, Int::of(word)))
                .collect();
            return Ok(Store {
                variables: start.iter().map(|&word| self.variable(word)).collect(),
                ..Store::fixed(Bits::of_words(start))
            });
        }
        let address = match address {
            Some(address) => address,
            None => self.stack(words)?,
        };
        self.fill(address, words, from)?;
        Ok(Store::fixed(Bits::Memory {
            address,
            words,
            may_change: true,
        }))
    }

    /// A store of zeros that a loop may write anywhere. `repeat` tells only the position of loops,
    /// so this counts as changed from the start.
    pub fn store_for_loop(&mut self, words: usize) -> Lowered<Store> {
        let mut store = self.new_store(words, None, None)?;
        store.declare_writes(0..64 * REGISTERS);
        store.enter_loop();
        Ok(store)
    }

    /// What a store holds now. Bits in memory go on following it: see [`frozen`](Self::frozen).
    pub fn contents(&mut self, store: &Store) -> Bits {
        let mut bits = store.bits.clone();
        if let Bits::Words(words) = &mut bits {
            for (word, &variable) in words.iter_mut().zip(&store.variables) {
                if word.changed != 0 {
                    word.now = self.get(variable, Bounds::ANY);
                }
            }
        }
        bits
    }

    pub fn position_bits(&mut self) -> Bits {
        self.contents(&self.position.clone())
    }

    /// The same bits, safe from later writes.
    pub fn frozen(&mut self, bits: &Bits) -> Lowered<Bits> {
        if !matches!(
            bits,
            Bits::Memory {
                may_change: true,
                ..
            }
        ) {
            return Ok(bits.clone());
        }
        let words = bits.len();
        let address = self.stack(words)?;
        self.fill(address, words, Some(bits))?;
        Ok(Bits::Memory {
            address,
            words,
            may_change: false,
        })
    }

    /// One word. If some bits are `needed`, only those are sure to be right.
    fn word(&mut self, bits: &Bits, index: Int, needed: Option<u64>) -> Int {
        let index = index.within(places(bits.len()));
        match bits {
            Bits::Memory { address, .. } => {
                let address = self.word_address(*address, index);
                self.load(address, 0)
            }
            // Registers can't be indexed, so there is a select for each word that it may be.
            Bits::Words(words) => {
                let mut found = words[index.low as usize].source(needed);
                for other in index.low + 1..=index.high {
                    let is_it = self.equals(index, Int::known(other));
                    found = self.select(is_it, words[other as usize].source(needed), found);
                }
                found
            }
        }
    }

    fn straddle(&mut self, at: Int, width: usize, words: usize) -> Straddle {
        debug_assert!((1..=64).contains(&width) && at.low >= 0);
        let first = if at.low / 64 == at.high / 64 {
            Int::known(at.low / 64)
        } else {
            self.word_of_bit(at)
        };
        let may_run_on = width > 1 && at.low / 64 != (reach(at, width).end - 1) / 64;
        if !may_run_on {
            return Straddle { first, next: None };
        }
        let next = self.plus(first, Int::ONE);
        let next = self.least(next, Int::of(words - 1));
        Straddle {
            first,
            next: Some(next),
        }
    }

    /// `at / 64`.
    pub fn word_of_bit(&mut self, at: Int) -> Int {
        self.shift_right(at, Int::known(64u64.ilog2().into()))
    }

    /// `63 - at % 64`, as a count for a shift. A shift by 1 and then by this moves bits across the
    /// edge of a word. It takes two, since one shift by 64 would be a shift by 0.
    fn rest_of_word(&mut self, at: Int) -> Int {
        self.xor(at, Int::known(63))
    }

    /// Up to 64 bits from `at`, with zeros above them.
    pub fn read(&mut self, bits: &Bits, at: Int, width: usize) -> Int {
        if width == 0 {
            return Int::ZERO;
        }
        let at = at.within(up_to((64 * bits.len()).saturating_sub(width)));
        let Straddle { first, next } = self.straddle(at, width, bits.len());
        let needed = match (first.constant(), next) {
            (Some(word), None) => Some(mask_in(word as usize, reach(at, width))),
            _ => None,
        };
        let word = self.word(bits, first, needed);
        let mut value = self.shift_right(word, at);
        if let Some(next) = next {
            let word = self.word(bits, next, None);
            let rest = self.rest_of_word(at);
            let doubled = self.shift_left(word, Int::ONE);
            let high = self.shift_left(doubled, rest);
            value = self.or(value, high);
        }
        self.and(value, ones(width))
    }

    /// Flips the bits from `at` that are set in `change`, which has none past `width`.
    pub fn flip(&mut self, store: &mut Store, at: Int, width: usize, change: Int) {
        self.update(store, at, width, change, Self::xor);
    }

    /// Replaces each word that the bits may lie in by `apply(word, its part of the change)`.
    ///
    /// `apply` must leave a bit as it is where the change is zero. Then a word that the bits turn
    /// out to miss gets a change of zero, and no branch is needed.
    fn update(
        &mut self,
        store: &mut Store,
        at: Int,
        width: usize,
        change: Int,
        apply: fn(&mut Self, Int, Int) -> Int,
    ) {
        if width == 0 || change.is(0) {
            return;
        }
        let at = at.within(up_to((64 * store.bits.len()).saturating_sub(width)));
        let Straddle { first, next } = self.straddle(at, width, store.bits.len());
        let mut parts = vec![(first, self.shift_left(change, at))];
        if let Some(next) = next {
            let halved = self.shift_right(change, Int::ONE);
            let rest = self.rest_of_word(at);
            parts.push((next, self.shift_right(halved, rest)));
        }
        for (index, change) in parts {
            match &mut store.bits {
                Bits::Memory {
                    address,
                    may_change,
                    ..
                } => {
                    debug_assert!(*may_change, "only a copy is written");
                    let address = self.word_address(*address, index);
                    let old = self.load(address, 0);
                    let new = apply(self, old, change);
                    self.save(address, 0, new);
                }
                Bits::Words(words) => {
                    debug_assert_eq!(store.variables.len(), words.len(), "only a copy is written");
                    let lowest = index.low.max(0) as usize;
                    let highest = (index.high as usize).min(words.len() - 1);
                    for (word, held) in words.iter_mut().enumerate().take(highest + 1).skip(lowest)
                    {
                        let is_it = self.equals(index, Int::of(word));
                        let old = self.get(store.variables[word], Bounds::ANY);
                        let change = self.select(is_it, change, Int::ZERO);
                        let new = apply(self, old, change);
                        self.set(store.variables[word], new);
                        held.changed |= mask_in(word, reach(at, width));
                    }
                }
            }
        }
    }

    /// What the writes below change: the local in hand, or else the position.
    fn target(&mut self) -> &mut Store {
        self.home.as_mut().unwrap_or(&mut self.position)
    }

    pub fn target_bits(&mut self) -> Bits {
        let target = self.target().clone();
        self.contents(&target)
    }

    /// Runs `inner` with its writes going to a local, or with `None` to the position.
    pub fn at_home<T>(&mut self, home: Option<Store>, inner: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.home, home);
        let result = inner(self);
        self.home = outer;
        result
    }

    /// Zeroed bits on the stack, which need no variables and so may be written on any path.
    pub fn stack_store(&mut self, words: usize) -> Lowered<Store> {
        let address = self.stack(words)?;
        self.fill(address, words, None)?;
        Ok(Store::fixed(Bits::Memory {
            address,
            words,
            may_change: true,
        }))
    }

    /// Replaces up to 64 bits of the target by a value that has none past `width`.
    pub fn write(&mut self, at: Int, width: usize, value: Int) {
        let mut target = self.target().clone();
        let bits = self.contents(&target);
        let old = self.read(&bits, at, width);
        let change = self.xor(old, value);
        self.flip(&mut target, at, width, change);
        *self.target() = target;
    }

    /// Sets or clears one bit of the target. For a constant, the old bit needn't be read.
    pub fn write_bit(&mut self, at: Int, bit: Int) {
        let mut target = self.target().clone();
        match bit.constant() {
            Some(0) => self.update(&mut target, at, 1, Int::ONE, Self::and_not),
            Some(_) => self.update(&mut target, at, 1, bit, Self::or),
            None => return self.write(at, 1, bit),
        }
        *self.target() = target;
    }

    fn and_not(&mut self, a: Int, b: Int) -> Int {
        let inverse = self.xor(b, Int::known(-1));
        self.and(a, inverse)
    }

    /// Runs the body for each piece of up to a word of a string, with its offset and its width.
    pub fn pieces(
        &mut self,
        width: usize,
        body: &mut dyn FnMut(&mut Self, Int, usize) -> Lowered<()>,
    ) -> Lowered<()> {
        let whole_words = width / 64;
        let last = Int::known(whole_words as i64 - 1);
        self.count_up(Int::ZERO, last, &mut |this, word| {
            let offset = this.times(word, Int::known(64));
            body(this, offset, 64)
        })?;
        match width % 64 {
            0 => Ok(()),
            rest => body(self, Int::of(64 * whole_words), rest),
        }
    }

    /// Replaces any number of bits of the target by others, which must not overlap them.
    pub fn copy(&mut self, to: Int, width: usize, bits: &Bits, from: Int) -> Lowered<()> {
        self.pieces(width, &mut |this, offset, width| {
            let from = this.plus(from, offset);
            let value = this.read(bits, from, width);
            let to = this.plus(to, offset);
            this.write(to, width, value);
            Ok(())
        })
    }

    /// Sets any number of bits of the target to zero.
    pub fn clear(&mut self, at: Int, width: usize) -> Lowered<()> {
        self.pieces(width, &mut |this, offset, width| {
            let at = this.plus(at, offset);
            this.write(at, width, Int::ZERO);
            Ok(())
        })
    }
}
