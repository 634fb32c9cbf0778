//! One game at one position, for a program that wants bare answers.

use super::answer::Answer;
use super::position::Position;
use super::session::Session;
use crate::base::{Limits, Result};
use crate::game::Verdict;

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
///
/// [`api::Session`](Session) has all that the `zug` command can do.
pub struct Game {
    session: Session,
    position: Position,
}

impl Game {
    /// Reads and checks the rules.
    pub fn load(text: &str) -> Result<Self> {
        let mut session = Session::default();
        let position = session.job(|session| {
            let opened = session.open("game", text)?;
            opened.forgo_warnings();
            session.apply(&opened, &[])
        })?;
        Ok(Self { session, position })
    }

    /// Sets the limits for each later call.
    pub fn limit(&mut self, limits: Limits) {
        self.session.limit(limits);
    }

    /// Applies settings such as `rows=4 mover=second`. Setting a param goes back to the start.
    pub fn set(&mut self, settings: &str) -> Result<()> {
        self.position = self.session.set(&self.position, settings)?;
        Ok(())
    }

    /// The exact value of the position for the player to move.
    pub fn solve(&mut self) -> Result<Verdict> {
        self.session.verdict(&self.position)
    }

    /// Answers a query about the position.
    pub fn ask(&mut self, query: &str) -> Result<Answer> {
        self.session.evaluate(&self.position, query)
    }
}

#[cfg(test)]
mod tests {
    use super::Game;
    use crate::program::builtins::BUILTINS;

    #[test]
    fn every_example_of_a_builtin_is_true() {
        let mut game = Game::load(include_str!("../../games/boards/tic-tac-toe.game")).unwrap();
        game.set("board=\"XX./O.O/X..\"").unwrap();
        let examples = BUILTINS.iter().map(|row| row.example);
        for example in examples.filter(|example| !example.is_empty()) {
            let answer = game
                .ask(example)
                .unwrap_or_else(|error| panic!("{example}: {error}"));
            assert_eq!(answer.as_bool(), Some(true), "{example}");
        }
    }
}
