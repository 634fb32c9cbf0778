//! The ways in which a strategy can fail.

use super::graph::Play;
use crate::base::{Text, text};

/// How a play that follows a strategy goes wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Breach {
    NoMove,
    Lost,
    Drawn,
    Endless,
    /// The player ends this many points ahead, which is not above zero.
    Score(i128),
}

impl Breach {
    pub fn name(self) -> &'static str {
        match self {
            Breach::NoMove => "no move",
            Breach::Lost => "lost",
            Breach::Drawn => "drawn",
            Breach::Endless => "endless",
            Breach::Score(_) => "score",
        }
    }

    pub fn explain(self, player: Text) -> Text {
        match self {
            Breach::NoMove => text!("{player} has no move that follows the strategy", player),
            Breach::Lost => text!("{player} has followed the strategy and lost", player),
            Breach::Drawn => text!(
                "{player} has followed the strategy, and it is a draw",
                player
            ),
            Breach::Endless => text!(
                "the position has come back, so {player} may follow the strategy for ever and not win",
                player
            ),
            Breach::Score(points) => text!(
                "{player} has followed the strategy, and ends with a score of {points}",
                player,
                points
            ),
        }
    }
}

/// A play that follows the strategy, and how it goes wrong.
pub struct Failure {
    pub play: Play,
    pub breach: Breach,
}
