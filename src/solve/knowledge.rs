//! What a solver has proved, to be counted, saved, or moved to another solver.

use super::bounds::Window;
use super::code::{decode, encode};
use super::plan::FIRST_CODE_BITS;
use super::table::Table;
use super::{Rekey, Solver};
use crate::base::Result;
use crate::game::{Children, Outcome, Verdict, words_for};

/// Something that is proved of one position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact {
    Value(Verdict),
    Worth(Window),
    Grundy(u64),
}

/// The solved positions in figures. Symmetric positions count once.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Census {
    pub classes: u64,
    pub won: u64,
    pub lost: u64,
    pub drawn: u64,
    pub longest: Option<u64>,
    pub cycles: bool,
}

impl Solver {
    /// Counts what is solved: after `solve_all` on a new solver, all that can be reached.
    pub fn census(&self) -> Census {
        const COUNTED_BY_CODE: usize = 1 << 12;
        let (mut census, mut counts) = (
            Census {
                cycles: self.cyclic,
                ..Census::default()
            },
            vec![0; COUNTED_BY_CODE],
        );
        let mut add = |code: u64, count: u64| {
            let Some(verdict) = decode(code, self.machine.is_scoring()).filter(|_| count > 0)
            else {
                return;
            };
            census.classes += count;
            *match verdict.outcome() {
                Outcome::Win => &mut census.won,
                Outcome::Loss => &mut census.lost,
                Outcome::Draw => &mut census.drawn,
            } += count;
            census.longest = census.longest.max(verdict.plies());
        };
        for code in self.solved.held().map(|slot| self.solved.code_at(slot)) {
            counts
                .get_mut(code as usize)
                .map_or_else(|| add(code, 1), |count| *count += 1);
        }
        (0..).zip(counts).for_each(|(code, count)| add(code, count));
        census
    }

    pub fn is_direct(&self) -> bool {
        self.solved.is_direct()
    }

    /// How many exact values are known.
    pub fn solved(&self) -> usize {
        self.solved.len()
    }

    /// The values, then the bounds with the dearest last, then the Grundy numbers.
    pub fn for_each_fact(&self, mut visit: impl FnMut(&[u64], Fact)) {
        let scoring = self.machine.is_scoring();
        let mut tell = |key: &[u64], fact: Option<Fact>| {
            fact.into_iter().for_each(|fact| visit(key, fact));
            Ok(())
        };
        _ = self
            .solved
            .for_each(|key, code| tell(key, decode(code, scoring).map(Fact::Value)));
        for (cutoff, dearness) in self.cutoff.iter().flat_map(|cutoff| {
            [0..1 << 20, 1 << 20..1 << 34, 1 << 34..u64::MAX].map(|nodes| (cutoff, nodes))
        }) {
            _ = cutoff.bounds.for_each(|key, window, nodes| {
                tell(
                    key,
                    dearness.contains(&nodes).then_some(Fact::Worth(window)),
                )
            });
        }
        _ = self.grundy.iter().try_for_each(|table| {
            table.for_each(|key, code| tell(key, Some(Fact::Grundy(code - 1))))
        });
    }

    /// Whether an even sample of the facts agrees with what is known one move later.
    pub fn agrees_with_rules(&self) -> Result<bool> {
        const SAMPLE: usize = 20_000;
        let mut count = 0usize;
        self.for_each_fact(|_, _| count += 1);
        let mut children = Children::new(self.machine.bits());
        let mut number = 0usize;
        let mut agrees = Ok(true);
        self.for_each_fact(|key, fact| {
            number += 1;
            if number.is_multiple_of(count.div_ceil(SAMPLE)) && matches!(agrees, Ok(true)) {
                agrees = match self.follows_from_children(key, fact, &mut children) {
                    // A child that doesn't fit the layout is not among the facts.
                    Err(error) if error.is_narrow() => Ok(true),
                    Err(error) if error.is_invalid() => Ok(false),
                    result => result,
                };
            }
        });
        agrees
    }

    /// False only if the fact can't be true of a position with such children.
    fn follows_from_children(
        &self,
        key: &[u64],
        fact: Fact,
        children: &mut Children,
    ) -> Result<bool> {
        let scoring = self.machine.is_scoring();
        let ending = children
            .canonical_of(&*self.machine, key)?
            .map(|ending| Verdict::of_ending(ending, scoring));
        let mut possible = ending.map(|value| Window::exactly(value.worth()));
        let mut values = vec![ending; usize::from(ending.is_some())];
        let mut numbers = Vec::new();
        for (index, child) in children.positions().enumerate() {
            let turn = children.turn(index);
            let window = turn.through(self.window(child)?)?;
            let best = possible.unwrap_or(window);
            possible = Some(Window {
                low: best.low.max(window.low),
                high: best.high.max(window.high),
            });
            values.push(
                self.known(child)?
                    .map(|value| value.before(turn))
                    .transpose()?,
            );
            numbers.push(self.known_grundy(child)?);
        }
        Ok(match fact {
            Fact::Value(value) => {
                values.iter().flatten().all(|&other| other <= value)
                    && (values.contains(&None) || values.contains(&Some(value)))
            }
            Fact::Worth(window) => {
                possible.is_some_and(|it| it.low <= window.high && window.low <= it.high)
            }
            Fact::Grundy(number) => {
                !numbers.contains(&Some(number))
                    && (numbers.contains(&None)
                        || (0..number).all(|less| numbers.contains(&Some(less))))
            }
        })
    }

    fn known_grundy(&self, position: &[u64]) -> Result<Option<u64>> {
        let Some(table) = &self.grundy else {
            return Ok(None);
        };
        let mut parts = Vec::new();
        self.machine.split(position, &mut parts)?;
        let mut parts = parts.chunks_exact(position.len());
        Ok(parts.try_fold(0, |sum, part| Some(sum ^ table.get(part).checked_sub(1)?)))
    }

    /// Makes the proved worth of a position the last thing to be forgotten.
    pub fn keep(&mut self, position: &[u64], worth: i64) -> Result<()> {
        self.learn(
            &self.canonical(position)?,
            Fact::Worth(Window::exactly(worth)),
            0,
        )
    }

    pub(super) fn grundy_table(&mut self) -> Result<&mut Table> {
        Ok(match &mut self.grundy {
            Some(table) => table,
            empty => empty.insert(Table::new(
                self.machine.bits(),
                FIRST_CODE_BITS,
                &self.budget,
            )?),
        })
    }

    /// Makes room for facts like this one. They come in the order of another table, and would
    /// crowd one that grew on the way.
    pub fn expect(&mut self, like: Fact, count: usize) -> Result<()> {
        let budget = self.budget.clone();
        match like {
            _ if count == 0 => Ok(()),
            Fact::Value(_) => self.solved.make_room(count, 1, &budget),
            Fact::Grundy(_) => self.grundy_table()?.make_room(count, 1, &budget),
            Fact::Worth(_) => self
                .cutoff()
                .map(|cutoff| cutoff.bounds.expect(count, &budget)),
        }
    }

    /// Takes a fact about a position in its canonical form on trust. `later` more of its kind are to come.
    pub fn learn(&mut self, key: &[u64], fact: Fact, later: usize) -> Result<()> {
        // Bounds that come later are dearer, and are the last to be forgotten.
        let nodes = (1 << 44) / (later as u64 + 1);
        match fact {
            Fact::Value(verdict) => self.solved.set(key, encode(verdict), &self.budget),
            Fact::Grundy(number) => {
                let budget = self.budget.clone();
                self.grundy_table()?
                    .set(key, number.saturating_add(1), &budget)
            }
            Fact::Worth(window) => {
                let budget = self.budget.clone();
                self.cutoff()
                    .map(|cutoff| cutoff.bounds.narrow(key, window, nodes, &budget))
            }
        }
    }

    /// Takes over all that another solver of the same game knows.
    pub fn inherit(&mut self, mut old: Solver, rekey: Rekey) -> Result<()> {
        old.rest();
        self.cyclic |= old.cyclic;
        self.methods.extend(
            old.methods
                .iter()
                .filter(|method| !self.methods.contains(method))
                .collect::<Vec<_>>(),
        );
        let (machine, budget) = (self.machine.clone(), self.budget.clone());
        let mut key = vec![0; words_for(machine.bits())];
        let mut moved = |old_key: &[u64], put: &mut dyn FnMut(&[u64]) -> Result<()>| {
            rekey(old_key, &mut key)?;
            machine.canonicalize(&mut key)?;
            put(&key)
        };
        // A sample first shows whether the new keys suit a direct table.
        let count = old.solved.len();
        let mut taken = 0;
        old.solved.drain(&budget, |old_key, code| {
            taken += 1;
            if taken == 1 << 12 {
                self.solved
                    .make_room(count.saturating_sub(taken), 1, &budget)?;
            }
            moved(old_key, &mut |key| self.solved.set(key, code, &budget))
        })?;

        if let Some(numbers) = old.grundy {
            self.expect(Fact::Grundy(0), numbers.len())?;
            numbers.drain(&budget, |old_key, code| {
                moved(old_key, &mut |key| {
                    self.learn(key, Fact::Grundy(code - 1), 0)
                })
            })?;
        }
        let Some(old) = old.cutoff else { return Ok(()) };
        let bounds = &mut self.cutoff()?.bounds;
        bounds.expect(old.bounds.len(), &budget);
        old.bounds.for_each(|old_key, window, nodes| {
            budget.check()?;
            moved(old_key, &mut |key| {
                bounds.narrow(key, window, nodes, &budget);
                Ok(())
            })
        })
    }
}
