//! Strings of bits, in registers if they are short and in memory if not.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, StackSlot, StackSlotData, StackSlotKind};
use cranelift_frontend::Variable;

use super::int::Int;
use super::{Lowered, Lowering};
use crate::program::Bounds;

/// More words than this are kept in memory.
pub const REGISTERS: usize = 4;

#[derive(Clone, Copy)]
pub struct Word {
    now: Int,
    /// What it was before the move, and which bits may differ from that. Reading the others from
    /// there lets the read be hoisted out of the loop over the moves.
    before: Int,
    changed: u64,
}

/// Bits to be read.
#[derive(Clone)]
pub enum Bits {
    Words(Vec<Word>),
    Memory {
        address: Int,
        words: usize,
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
            words
                .iter_mut()
                .zip(self.loop_writes)
                .for_each(|(word, written)| word.changed |= written);
        }
    }
}

/// The bits of a word that lie in `from..to` of the whole string.
pub fn mask_in(word: usize, from: i64, to: i64) -> u64 {
    let below = |bit: i64| {
        u64::MAX
            .checked_shr(64 - (bit - 64 * word as i64).clamp(0, 64) as u32)
            .unwrap_or(0)
    };
    below(to) & !below(from)
}

pub fn ones(width: usize) -> Int {
    Int::known(mask_in(0, 0, width as i64) as i64)
}

impl Lowering<'_> {
    pub fn load(&mut self, address: Int, bytes: usize) -> Int {
        let address = self.reg(address);
        Int::new(
            self.b
                .ins()
                .load(I64, MemFlagsData::trusted(), address, bytes as i32),
            Bounds::ANY,
        )
    }

    pub fn save(&mut self, address: Int, bytes: usize, value: Int) {
        let (address, value) = (self.reg(address), self.reg(value));
        self.b
            .ins()
            .store(MemFlagsData::trusted(), value, address, bytes as i32);
    }

    pub fn word_address(&mut self, address: Int, word: Int) -> Int {
        let bytes = self.times(word, Int::known(8));
        self.plus(address, bytes)
    }

    /// The address of some words on the stack.
    pub fn stack(&mut self, words: usize) -> Lowered<Int> {
        self.stack_slot(words).map(|slot| self.address_of(slot))
    }

    pub fn address_of(&mut self, slot: StackSlot) -> Int {
        Int::new(self.b.ins().stack_addr(I64, slot, 0), Bounds::ANY)
    }

    pub fn stack_slot(&mut self, words: usize) -> Lowered<StackSlot> {
        const MOST: usize = 1 << 18;
        self.stack_words += words;
        if self.stack_words > MOST {
            return Err(super::TooLarge);
        }
        Ok(self.b.create_sized_stack_slot(StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            8 * words.max(1) as u32,
            3,
        )))
    }

    /// Writes words to memory: those of `from`, or else zeros.
    pub fn fill(&mut self, address: Int, words: usize, from: Option<&Bits>) -> Lowered<()> {
        const UNROLLED: usize = 16;
        let last = Int::of(words.saturating_sub(1));
        // A bound that isn't a constant keeps a long copy a loop.
        let last = if words > UNROLLED {
            Int::new(
                self.reg(last),
                Bounds {
                    low: 0,
                    high: last.high,
                },
            )
        } else {
            last
        };
        self.count_up(Int::known(0), last, &mut |this, word| {
            let (value, to) = (
                from.map_or(Int::known(0), |from| this.word(from, word, 0)),
                this.word_address(address, word),
            );
            this.save(to, 0, value);
            Ok(())
        })
    }

    /// A store that starts as a copy, or as zeros. If it is long, it is at `address`, or else on the stack.
    pub fn new_store(
        &mut self,
        words: usize,
        from: Option<&Bits>,
        address: Option<Int>,
    ) -> Lowered<Store> {
        if words <= REGISTERS {
            let start: Vec<Int> = (0..words)
                .map(|word| from.map_or(Int::known(0), |from| self.word(from, Int::of(word), 0)))
                .collect();
            return Ok(Store {
                variables: start.iter().map(|&word| self.variable(word)).collect(),
                ..Store::fixed(Bits::of_words(start))
            });
        }
        let address = address.map_or_else(|| self.stack(words), Ok)?;
        self.fill(address, words, from)?;
        Ok(Store::fixed(Bits::Memory {
            address,
            words,
            may_change: true,
        }))
    }

    /// What a store holds now.
    pub fn contents(&mut self, store: &Store) -> Bits {
        let mut bits = store.bits.clone();
        if let Bits::Words(words) = &mut bits {
            for (word, &variable) in words
                .iter_mut()
                .zip(&store.variables)
                .filter(|(word, _)| word.changed != 0)
            {
                word.now = self.get(variable, Bounds::ANY);
            }
        }
        bits
    }

    /// The same bits, safe from later writes.
    pub fn frozen(&mut self, bits: &Bits) -> Lowered<Bits> {
        let &Bits::Memory {
            words,
            may_change: true,
            ..
        } = bits
        else {
            return Ok(bits.clone());
        };
        let address = self.stack(words)?;
        self.fill(address, words, Some(bits))
            .map(|()| Bits::Memory {
                address,
                words,
                may_change: false,
            })
    }

    /// One word. Only the bits of `needed` are sure to be right, unless that is 0.
    fn word(&mut self, bits: &Bits, index: Int, needed: u64) -> Int {
        let index = index.within(Bounds {
            low: 0,
            high: bits.len() as i64 - 1,
        });
        match bits {
            Bits::Memory { address, .. } => {
                let address = self.word_address(*address, index);
                self.load(address, 0)
            }
            Bits::Words(words) => {
                let pick = |word: &Word| {
                    if needed != 0 && word.changed & needed == 0 {
                        word.before
                    } else {
                        word.now
                    }
                };
                (index.low + 1..=index.high).fold(
                    pick(&words[index.low as usize]),
                    |found, other| {
                        let is_it = self.equals(index, Int::known(other));
                        self.select(is_it, pick(&words[other as usize]), found)
                    },
                )
            }
        }
    }

    /// The word that holds the first bit, and the word after it if the bits may run on into that.
    fn words_of(&mut self, at: Int, width: usize, len: usize) -> (Int, Option<Int>) {
        let first = if at.low / 64 == at.high / 64 {
            Int::known(at.low / 64)
        } else {
            self.shift_right(at, Int::known(6))
        };
        let runs_on = width > 1 && at.low / 64 != (at.high + width as i64 - 1) / 64;
        let next = runs_on.then(|| {
            let next = self.plus(first, Int::known(1));
            self.least(next, Int::of(len - 1))
        });
        (first, next)
    }

    /// Up to 64 bits from `at`.
    pub fn read(&mut self, bits: &Bits, at: Int, width: usize) -> Int {
        if width == 0 {
            return Int::known(0);
        }
        let at = at.within(Bounds {
            low: 0,
            high: (64 * bits.len()).saturating_sub(width) as i64,
        });
        let (first, next) = self.words_of(at, width, bits.len());
        let needed = if next.is_none() && first.constant().is_some() {
            mask_in(first.low as usize, at.low, at.high + width as i64)
        } else {
            0
        };
        let word = self.word(bits, first, needed);
        let mut value = self.shift_right(word, at);
        if let Some(next) = next {
            // In two steps, since a shift by 64 would be one by 0.
            let (word, rest) = (self.word(bits, next, 0), self.xor(at, Int::known(63)));
            let doubled = self.shift_left(word, Int::known(1));
            let high = self.shift_left(doubled, rest);
            value = self.or(value, high);
        }
        self.and(value, ones(width))
    }

    /// Flips the bits from `at` that are set in `change`.
    pub fn flip(&mut self, store: &mut Store, at: Int, width: usize, change: Int) {
        self.update(store, at, width, change, Self::xor);
    }

    /// `apply` must leave a word as it is where `change` is zero.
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
        let at = at.within(Bounds {
            low: 0,
            high: (64 * store.bits.len()).saturating_sub(width) as i64,
        });
        let ((first, next), low) = (
            self.words_of(at, width, store.bits.len()),
            self.shift_left(change, at),
        );
        let high = next.map(|next| {
            let (halved, rest) = (
                self.shift_right(change, Int::known(1)),
                self.xor(at, Int::known(63)),
            );
            (next, self.shift_right(halved, rest))
        });
        for (index, change) in [(first, low)].into_iter().chain(high) {
            match &mut store.bits {
                Bits::Memory { address, .. } => {
                    let address = self.word_address(*address, index);
                    let old = self.load(address, 0);
                    let new = apply(self, old, change);
                    self.save(address, 0, new);
                }
                Bits::Words(words) => {
                    for word in
                        index.low.max(0) as usize..=(index.high as usize).min(words.len() - 1)
                    {
                        let (is_it, old) = (
                            self.equals(index, Int::of(word)),
                            self.get(store.variables[word], Bounds::ANY),
                        );
                        let change = self.select(is_it, change, Int::known(0));
                        let new = apply(self, old, change);
                        self.set(store.variables[word], new);
                        words[word].changed |= mask_in(word, at.low, at.high + width as i64);
                    }
                }
            }
        }
    }

    /// Replaces up to 64 bits of the position.
    pub fn write(&mut self, at: Int, width: usize, value: Int) {
        let mut position = self.position.clone();
        let bits = self.contents(&position);
        let old = self.read(&bits, at, width);
        let change = self.xor(old, value);
        self.flip(&mut position, at, width, change);
        self.position = position;
    }

    /// Sets or clears one bit of the position.
    pub fn write_bit(&mut self, at: Int, bit: Int) {
        let mut position = self.position.clone();
        match bit.constant() {
            Some(0) => self.update(&mut position, at, 1, Int::known(1), Self::and_not),
            Some(_) => self.update(&mut position, at, 1, bit, Self::or),
            None => return self.write(at, 1, bit),
        }
        self.position = position;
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
        self.count_up(
            Int::known(0),
            Int::known(width as i64 / 64 - 1),
            &mut |this, word| {
                let offset = this.times(word, Int::known(64));
                body(this, offset, 64)
            },
        )?;
        if width.is_multiple_of(64) {
            Ok(())
        } else {
            body(self, Int::of(width / 64 * 64), width % 64)
        }
    }

    /// Replaces any number of bits of the position by others, or by zeros.
    pub fn copy(&mut self, to: Int, width: usize, from: Option<(&Bits, Int)>) -> Lowered<()> {
        self.pieces(width, &mut |this, offset, width| {
            let value = from.map_or(Int::known(0), |(bits, at)| {
                let at = this.plus(at, offset);
                this.read(bits, at, width)
            });
            let to = this.plus(to, offset);
            this.write(to, width, value);
            Ok(())
        })
    }
}
