//! Whether the game is over, and how it has ended.

use super::Interp;
use crate::base::{Error, Result, Stop, text};
use crate::game::{Ending, Outlook};
use crate::program::builtins::overflow;
use crate::program::tree::{End, EndResult, Expr};

impl Interp<'_> {
    /// How the game has ended, if it has.
    pub fn finished(&mut self) -> Result<Option<Ending>> {
        self.ending_or_stuck()
            .map_err(|error| self.in_position(error))
    }

    fn ending_or_stuck(&mut self) -> Result<Option<Ending>> {
        let ending = self.ending()?;
        if ending.is_none() && self.is_stuck()? {
            return Ok(Some(Ending::when_stuck(self.program.scoring)));
        }
        Ok(ending)
    }

    /// Whether the condition of an end holds, whatever the ends above it say.
    pub fn meets(&mut self, end: &End) -> Result<bool> {
        self.in_frame(end.slots, [], |interp| interp.holds(&end.condition))
    }

    /// What one ply's look shows. A mistake that only the moves meet leaves them uncounted.
    pub fn outlook(&mut self) -> Result<Outlook> {
        if let Some(ending) = self.finished()? {
            return Ok(Outlook::Ended(ending));
        }
        let program = self.program;
        let budget = self.meter.budget;
        let seeks_wins = program.has_sudden_wins();
        let mut moves = 0;
        let mut is_won = false;
        let listed = self.expand(&mut |made| {
            moves += 1;
            if seeks_wins && !is_won {
                let mut after = Interp::new(program, budget, made.state.clone());
                is_won = after.first_result(program.early_ends())? == Some(Ending::Loss);
            }
            Ok(())
        });
        match listed {
            Err(error) if !error.is_invalid() && error.stop() != Some(Stop::EndlessMoves) => {
                Err(error)
            }
            _ if is_won => Ok(Outlook::WinsAtOnce),
            Ok(_) => Ok(Outlook::Moves(moves)),
            Err(_) => Ok(Outlook::Moves(0)),
        }
    }

    pub(super) fn ending(&mut self) -> Result<Option<Ending>> {
        self.first_result(&self.program.ends)
    }

    /// The result of the first of these ends that holds.
    fn first_result(&mut self, ends: &[End]) -> Result<Option<Ending>> {
        for end in ends {
            if self.meets(end)? {
                return self
                    .in_frame(end.slots, [], |interp| interp.result(&end.result))
                    .map(Some);
            }
        }
        Ok(None)
    }

    /// What a result is worth to the mover.
    fn result(&mut self, result: &EndResult) -> Result<Ending> {
        Ok(match result {
            EndResult::Draw => Ending::Draw,
            EndResult::Wins(player) if self.is_mover(player)? => Ending::Win,
            EndResult::Wins(_) => Ending::Loss,
            EndResult::Loses(player) if self.is_mover(player)? => Ending::Loss,
            EndResult::Loses(_) => Ending::Win,
            EndResult::Scores(player, points) => {
                let is_mover = self.is_mover(player)?;
                let score = self.int(points)?;
                // Whoever scores, the other player's score must be an int too.
                let Some(negated) = score.checked_neg() else {
                    return Err(overflow().or_at(&points.span));
                };
                Ending::Score(if is_mover { score } else { negated })
            }
        })
    }

    fn is_mover(&mut self, player: &Expr) -> Result<bool> {
        Ok(self.eval(player)?.player() == self.state.mover)
    }

    /// Says in which position an error in the rules came about.
    pub(super) fn in_position(&self, error: Error) -> Error {
        if error.is_invalid() {
            error.note(text!(
                "in the position {position}",
                position = self.program.describe(&self.state)
            ))
        } else {
            error
        }
    }
}
