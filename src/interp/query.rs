//! Query words. Those that read a query in other positions are run here; an oracle answers the rest.

use super::{Interp, Rules};
use crate::base::{Result, Text, text};
use crate::program::tree::Expr;
use crate::program::words::Word;
use crate::program::{State, Value};

/// Whoever can search the game.
pub trait Oracle {
    fn answer(&mut self, word: Word, args: &[Value], state: &State) -> Result<Value>;

    /// The positions that can be reached from `state`, nearest first.
    fn walk(&mut self, state: &State) -> Result<Box<dyn Walk>>;

    /// Hears why an `always` is false.
    fn refuted(&mut self, counterexample: Text);
}

pub trait Walk {
    fn next(&mut self) -> Result<Option<State>>;

    /// The moves that lead to the position given last, and that position.
    fn way_here(&mut self) -> Result<Text>;
}

impl Interp<'_> {
    fn oracle(&mut self) -> Result<&mut dyn Oracle> {
        match &mut self.oracle {
            Some(oracle) => Ok(&mut **oracle),
            None => Err(text!("query words can't be used in rules").into()),
        }
    }

    fn eval_in(&mut self, state: State, query: &Expr) -> Result<Value> {
        let outer = std::mem::replace(&mut self.state, state);
        let value = self.eval(query);
        self.state = outer;
        value
    }

    pub(super) fn word(&mut self, word: Word, args: &[Expr]) -> Result<Value> {
        let rules = Rules {
            program: self.program,
            budget: self.meter.budget,
        };
        match (word, args) {
            (Word::After, [moves @ .., query]) => {
                let mut state = self.state.clone();
                for (made, expr) in self.eval_all(moves)?.iter().zip(moves) {
                    let Value::Move(made) = made else {
                        return Ok(Value::None);
                    };
                    state = rules
                        .play(&state, made)
                        .map_err(|error| error.or_at(&expr.span))?
                        .state;
                }
                self.eval_in(state, query)
            }
            (Word::AnyMove | Word::AllMoves | Word::CountMoves, [query]) => {
                let mut count = 0usize;
                for next in rules.expand(&self.state)?.moves {
                    match (word, self.eval_in(next.state, query)?.is_true()) {
                        (Word::AnyMove, true) => return Ok(true.into()),
                        (Word::AllMoves, false) => return Ok(false.into()),
                        (_, holds) => count += usize::from(holds),
                    }
                }
                Ok(if word == Word::CountMoves {
                    count.into()
                } else {
                    (word == Word::AllMoves).into()
                })
            }
            (Word::Always | Word::CountPositions | Word::MaxOver, [query]) => {
                self.over_all_positions(word, query)
            }
            _ => {
                let args = self.eval_all(args)?;
                match &mut self.oracle {
                    Some(oracle) => oracle.answer(word, &args, &self.state),
                    None => self.oracle().map(|_| Value::None),
                }
            }
        }
    }

    fn over_all_positions(&mut self, word: Word, query: &Expr) -> Result<Value> {
        let start = self.state.clone();
        let mut walk = self.oracle()?.walk(&start)?;
        let (mut count, mut greatest) = (0usize, Value::None);
        while let Some(state) = walk.next()? {
            let value = match self.eval_in(state, query) {
                Err(error) if error.is_invalid() => return Err(error.note(walk.way_here()?)),
                other => other?,
            };
            if word == Word::Always && !value.is_true() {
                self.oracle()?.refuted(walk.way_here()?);
                return Ok(false.into());
            }
            count += usize::from(value.is_true());
            // `none` is less than every int.
            greatest = greatest.max(value);
        }
        Ok(match word {
            Word::Always => true.into(),
            Word::CountPositions => count.into(),
            _ => greatest,
        })
    }
}
