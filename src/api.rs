//! The public API: load, set, solve and ask.

use std::fmt;
use std::sync::Arc;

use crate::base::{Budget, Error, Limits, Result, Source, catching_faults, text, tidy};
use crate::check::{Checker, Params, Rulebook};
use crate::compile::Options;
use crate::game::{Machine, Verdict, words_for};
use crate::program::{State, Style, Type, Value};
use crate::query::{Base, Cache, Sweep};
use crate::solve::{Halt, Solver};
use crate::syntax::{parse_expression, parse_settings};

/// A game from the text of a `.game` file, at one position. It remembers what it has solved.
///
/// ```
/// use zug::{Game, Verdict};
///
/// let mut game = Game::load("
///     state stones: int = 21
///     move take(n in 1..min(4, stones)) { stones -= n }
/// ")?;
/// assert_eq!(game.ask("winning_moves")?.to_string(), "[take(1)]");
/// game.set("stones=10")?;
/// assert_eq!(game.solve()?, Verdict::Loss(4));
/// # Ok::<(), zug::Error>(())
/// ```
pub struct Game {
    checker: Arc<Checker>,
    state: State,
    cache: Cache,
    limits: Limits,
}

/// The value of a query. It displays as the `zug` command prints it.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    value: Value,
    ty: Type,
    text: String,
}

impl Game {
    /// Reads and checks the rules.
    pub fn load(text: &str) -> Result<Self> {
        let limits = Limits::default();
        let budget = Budget::new(limits);
        let _call = budget.begin_call(limits);
        let checker = Checker::new(
            Rulebook::read(&Source::new("game", tidy(text))),
            Params::default(),
            &budget,
        );
        Ok(Self {
            state: checker.program()?.start.clone(),
            checker,
            cache: Cache::new(Options::default(), &budget),
            limits,
        })
    }

    /// Sets the limits for each later call.
    pub fn limit(&mut self, limits: Limits) {
        self.limits = limits;
    }

    /// Applies settings such as `rows=4 mover=second`. Setting a param goes back to the start.
    pub fn set(&mut self, settings: &str) -> Result<()> {
        let _call = self.cache.budget.begin_call(self.limits);
        let settings = parse_settings(&Source::new("setting", tidy(settings)).whole())?;
        let base = Base {
            checker: self.checker.clone(),
            state: Some(self.state.clone()),
        };
        let start = Sweep::new(&base, &settings, &self.cache.budget)?.single()?;

        (self.checker, self.state) = (start.checker, start.state);
        Ok(())
    }

    /// The exact value of the position for the player to move.
    pub fn solve(&mut self) -> Result<Verdict> {
        self.job(|game| game.cache.analysis(&game.checker)?.verdict(&game.state))
    }

    /// Answers a query about the position.
    pub fn ask(&mut self, query: &str) -> Result<Answer> {
        self.job(|game| {
            let query = game.checker.query(&parse_expression(
                &Source::new("query", tidy(query)).whole(),
            )?)?;
            let value = game
                .cache
                .analysis(&game.checker)?
                .ask(&query, &game.state)?;
            let ty = query.code.ty;
            Ok(Answer {
                text: game
                    .checker
                    .program()?
                    .printer()
                    .write(&value, &ty, Style::Plain),
                value,
                ty,
            })
        })
    }

    fn job<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let _call = self.cache.budget.begin_call(self.limits);
        let result = catching_faults(|| work(self));
        if result.as_ref().is_err_and(Error::is_fault) {
            self.cache.current = None;
        }
        result
    }
}

impl Answer {
    /// The answer, if it is true or false.
    pub fn as_bool(&self) -> Option<bool> {
        (self.ty == Type::Bool).then(|| self.value.is_true())
    }

    /// The answer, if it is an int and not `none`.
    pub fn as_int(&self) -> Option<i64> {
        (matches!(self.ty, Type::Int(_)) && !self.value.is_none()).then(|| self.value.int())
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The exact value of a position in a game of your own.
///
/// ```
/// use zug::{Children, Ending, Limits, Machine, Verdict};
///
/// /// Take one to three stones.
/// struct TakeAway;
///
/// impl Machine for TakeAway {
///     fn bits(&self) -> usize {
///         16
///     }
///
///     fn expand(&self, position: &[u64], children: &mut Children) -> Result<Option<Ending>, zug::Error> {
///         (1..=position[0].min(3)).for_each(|n| children.push(&[position[0] - n]));
///         Ok(None)
///     }
/// }
///
/// assert_eq!(zug::solve(TakeAway, &[1000], Limits::default())?, Verdict::Loss(500));
/// # Ok::<(), zug::Error>(())
/// ```
pub fn solve(machine: impl Machine + 'static, position: &[u64], limits: Limits) -> Result<Verdict> {
    let machine = Arc::new(Guarded(machine));
    machine.admit(position)?;
    match Solver::new(machine, &Budget::new(limits))?.exact_verdict(position) {
        Ok(verdict) => Ok(verdict),
        Err(Halt::Failed(error, _)) => Err(error),
        Err(_) => Err(text!(
            "a scoring game can't have a cycle, since a play that never ends has no score"
        )
        .into()),
    }
}

/// Someone else's machine. A bit beyond those that it declares would be taken for another position's value.
struct Guarded<M>(M);

impl<M: Machine> Guarded<M> {
    fn admit(&self, position: &[u64]) -> Result<()> {
        let (bits, width) = (self.0.bits(), words_for(self.0.bits()));
        let fits = position.len() == width
            && position[width - 1]
                .checked_shr((bits - 64 * (width - 1)) as u32)
                .unwrap_or(0)
                == 0;
        if fits {
            Ok(())
        } else {
            Err(Error::new(format!(
                "a position has more than the {bits} bits that the machine declares"
            )))
        }
    }
}

impl<M: Machine> Machine for Guarded<M> {
    fn bits(&self) -> usize {
        self.0.bits()
    }

    fn is_scoring(&self) -> bool {
        self.0.is_scoring()
    }

    fn expand(
        &self,
        position: &[u64],
        children: &mut crate::Children,
    ) -> Result<Option<crate::Ending>> {
        use crate::Ending::{Loss, Score, Win};
        let ending = self.0.expand(position, children)?;
        if matches!(
            (ending, self.is_scoring()),
            (Some(Win | Loss), true) | (Some(Score(_)), false) | (Some(Score(i64::MIN)), _)
        ) {
            return Err(Error::new(
                "a scoring game ends in a score or a draw, and another game in a win, a loss or a draw",
            ));
        }
        children
            .positions()
            .try_for_each(|child| self.admit(child))
            .map(|()| ending)
    }

    fn canonicalize(&self, positions: &mut [u64]) -> Result<()> {
        self.0.canonicalize(positions)?;
        positions
            .chunks(words_for(self.bits()))
            .try_for_each(|position| self.admit(position))
    }
}

#[cfg(test)]
mod tests {
    use super::Game;
    use crate::program::builtins::BUILTINS;

    #[test]
    fn every_example_of_a_builtin_is_true() {
        let mut game = Game::load(include_str!("../games/boards/tic-tac-toe.game")).unwrap();
        game.set("board=\"XX./O.O/X..\"").unwrap();
        for example in BUILTINS
            .iter()
            .map(|row| row.example)
            .filter(|example| !example.is_empty())
        {
            let answer = game
                .ask(example)
                .unwrap_or_else(|error| panic!("{example}: {error}"));
            assert_eq!(answer.as_bool(), Some(true), "{example}");
        }
    }
}
