//! Answers the query words.

use super::Analysis;
use super::route::play_text;
use crate::base::{Result, Text, broken, text};
use crate::game::Outcome;
use crate::interp::{Oracle, Successor, Walk};
use crate::program::words::Word;
use crate::program::{Player, State, Value};

fn count(n: u64) -> Value {
    Value::Int(n as i64)
}

impl Oracle for Analysis {
    fn answer(&mut self, word: Word, args: &[Value], state: &State) -> Result<Value> {
        let n = args.first().filter(|n| !n.is_none()).map_or(-1, Value::int);
        let scoring = self.program.scoring;
        Ok(match word {
            Word::Win => self.reaches(state, 1, false)?.into(),
            Word::Loss => (!self.reaches(state, 0, false)?).into(),
            Word::Draw => (self.outcome(state)? == Outcome::Draw).into(),
            Word::Over => self.rules().ending(state)?.is_some().into(),
            Word::Winner => state
                .mover
                .winner(self.outcome(state)?)
                .map_or(Value::None, Value::from),
            Word::Plies if scoring => Value::None,
            Word::Plies => self.verdict(state)?.plies().map_or(Value::None, count),
            Word::Score if scoring => Value::Int(self.worth(state, false)?),
            Word::Score => Value::None,
            Word::Grundy => count(self.grundy(state)?),
            Word::WinWithin | Word::LossWithin => {
                self.within(state, word == Word::WinWithin, n)?.into()
            }
            Word::WinIn | Word::LossIn => {
                let for_mover = word == Word::WinIn;
                (!self.within(state, for_mover, n.saturating_sub(1))?
                    && self.within(state, for_mover, n)?)
                .into()
            }
            Word::Moves => {
                let moves = self.moves(state)?;
                self.those_moves(moves, |_, _| Ok(true))?
            }
            Word::WinningMoves => {
                let moves = if self.reaches(state, 1, false)? {
                    self.moves_for_value(state)?
                } else {
                    Vec::new()
                };
                self.those_moves(moves, |analysis, next| {
                    analysis.move_reaches(next, 1, false)
                })?
            }
            Word::BestMoves => {
                let (value, moves) = (self.value_for_play(state)?, self.moves(state)?);
                self.those_moves(moves, |analysis, next| analysis.keeps(next, value))?
            }
            Word::Positions | Word::Classes => {
                let mut walker = self.walker(state, word == Word::Classes)?;
                let found = walker.count();
                self.note_engine(&walker.engine);
                found?.into()
            }
            Word::Perft if n < 0 => count(0),
            Word::Perft => count(self.perft(state, n as u64)?),
            Word::Holds => self.holds_for_any(state, n as usize, args.get(1))?.into(),
            // The interpreter runs these, since they read a query of their own.
            Word::AnyMove
            | Word::AllMoves
            | Word::CountMoves
            | Word::After
            | Word::Always
            | Word::CountPositions
            | Word::MaxOver => broken("the oracle was asked a word that the interpreter runs"),
        })
    }

    fn walk(&mut self, state: &State) -> Result<Box<dyn Walk>> {
        Ok(Box::new(self.walker(state, false)?))
    }

    fn refuted(&mut self, counterexample: Text) {
        self.counterexample = Some(text!("it is false {counterexample}", counterexample));
    }
}

impl Analysis {
    /// Whether one side can force a win with its own `n`-th move at the latest.
    fn within(&mut self, state: &State, for_mover: bool, n: i64) -> Result<bool> {
        let Ok(n) = u64::try_from(n) else {
            return Ok(false);
        };
        self.solve(state, |solver, key| {
            solver.within(key, for_mover, (2 * n).saturating_sub(for_mover.into()))
        })
    }

    fn those_moves(
        &mut self,
        moves: Vec<Successor>,
        mut keep: impl FnMut(&mut Self, &Successor) -> Result<bool>,
    ) -> Result<Value> {
        let mut kept = Vec::new();
        for next in moves {
            if keep(self, &next)? {
                kept.push(next.made.into());
            }
        }
        Ok(Value::list(kept))
    }

    fn holds_for_any(
        &mut self,
        state: &State,
        strategy: usize,
        only: Option<&Value>,
    ) -> Result<bool> {
        let mut reasons = Vec::new();
        for player in Player::BOTH
            .into_iter()
            .filter(|&player| only.is_none_or(|only| *only == player.into()))
        {
            let Some(play) = super::strategy::refute(
                self.rules(),
                &self.program.strategies[strategy],
                player,
                state,
            )?
            else {
                return Ok(true);
            };
            let (name, moves) = (
                self.program.player_name(player),
                play.moves
                    .iter()
                    .map(|next| next.made.clone())
                    .collect::<Vec<_>>(),
            );
            reasons.push(match moves.is_empty() {
                true => text!("at the start, {breach}", breach = play.breach.explain(name)),
                false => text!(
                    "after {moves}, {breach}",
                    moves = play_text(self.rules(), &moves),
                    breach = play.breach.explain(name)
                ),
            });
        }
        self.counterexample = Some(Text::Joined(reasons, "\n"));
        Ok(false)
    }
}
