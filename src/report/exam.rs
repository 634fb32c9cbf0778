//! The exam's notation: a result is the winner's initial and the count of their moves.

use anstyle::{AnsiColor, Style};

use super::{Look, clean};
use crate::base::{Text, text};
use crate::game::Outcome;
use crate::program::{Player, Program};
use crate::query::Judgement;

/// How a result is written for people.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Notation {
    /// In words, with the plies.
    #[default]
    Plain,
    /// The winner's initial and the count of their moves: П1, В1, П2, В2.
    Exam,
}

/// From this many moves on, all wins of a player have one colour.
const PALEST: u64 = 4;
/// Blue and orange, which colour-blind eyes tell apart too. A quicker win is stronger.
const FILLS: [[&str; PALEST as usize]; 2] = [
    ["#6baed6", "#9ecae1", "#c6dbef", "#e8f1fa"],
    ["#fd9a4d", "#fdbe85", "#fdd9b4", "#fef0e1"],
];

/// A result as the notation sees it. They sort as they come in a game: П1, В1, П2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// With the number of the winner's move, as `win_in` and `loss_in` count it: 0 once it is over.
    Won(u64, Player),
    /// Where moves can't be counted, or weren't.
    WonSomehow(Player),
    ByPoints(u64, Player),
    Drawn,
}

/// The notation for one game.
#[derive(Clone)]
pub struct Exam {
    names: [Text; 2],
    initials: [String; 2],
    takes_turns: bool,
}

/// The shortest beginnings that tell two names apart.
fn initials(names: [String; 2]) -> [String; 2] {
    let [first, second] = names.each_ref().map(|name| name.to_uppercase());
    let common = first
        .chars()
        .zip(second.chars())
        .take_while(|(a, b)| a == b)
        .count();
    names.map(|name| {
        let mut letters = name.chars().take(common + 1);
        let capital = letters.next().into_iter().flat_map(char::to_uppercase);
        let initial: String = capital.chain(letters).collect();
        // Or the count would run into a name such as P1.
        let gap = if initial.ends_with(|last: char| last.is_numeric()) {
            ":"
        } else {
            ""
        };
        clean(&initial) + gap
    })
}

impl Grade {
    pub fn winner(self) -> Option<Player> {
        match self {
            Grade::Won(_, winner) | Grade::WonSomehow(winner) | Grade::ByPoints(_, winner) => {
                Some(winner)
            }
            Grade::Drawn => None,
        }
    }

    /// The grade that stands in a key for all of its colour.
    pub fn coarse(self) -> Self {
        match self {
            Grade::Won(moves, winner) => Grade::Won(moves.min(PALEST), winner),
            Grade::ByPoints(_, winner) => Grade::WonSomehow(winner),
            _ => self,
        }
    }

    /// Light enough for black text.
    pub fn fill(self) -> &'static str {
        match self.coarse() {
            Grade::Won(0, _) => "#e4e4e0",
            Grade::Won(moves, winner) => FILLS[winner.index()][moves as usize - 1],
            _ => self
                .winner()
                .map_or("#d9f0dd", |winner| FILLS[winner.index()][1]),
        }
    }

    pub fn style(self) -> Style {
        match (self, self.winner()) {
            (Grade::Won(0, _), _) => Style::new().dimmed(),
            (_, Some(Player::First)) => AnsiColor::BrightWhite.on(AnsiColor::Blue),
            (_, Some(Player::Second)) => AnsiColor::Black.on(AnsiColor::Yellow),
            (_, None) => Style::new(),
        }
    }
}

impl Exam {
    /// If that is the notation that was asked for.
    pub fn of(program: &Program, look: Look) -> Option<Self> {
        let names = Player::BOTH.map(|player| program.player(player));
        (look.notation == Notation::Exam).then(|| Self {
            initials: initials(names.each_ref().map(|name| name.render(look.lang))),
            names,
            takes_turns: !program.uses_again,
        })
    }

    /// `None` if the value is unknown.
    pub fn grade(&self, value: Judgement, mover: Player) -> Option<Grade> {
        let outcome = value.outcome()?;
        let Some(winner) = mover.winner(outcome) else {
            return Some(Grade::Drawn);
        };
        Some(match (value.score(), value.plies()) {
            (Some(score), _) => Grade::ByPoints(score.unsigned_abs(), winner),
            (_, Some(0)) => Grade::Won(0, winner),
            (_, Some(plies)) if self.takes_turns && outcome == Outcome::Win => {
                Grade::Won(plies / 2 + 1, winner)
            }
            (_, Some(plies)) if self.takes_turns => Grade::Won(plies.div_ceil(2), winner),
            _ => Grade::WonSomehow(winner),
        })
    }

    pub fn label(&self, grade: Grade) -> String {
        let initial = |winner: Player| &self.initials[winner.index()];
        match grade {
            Grade::Won(moves, winner) => format!("{}{moves}", initial(winner)),
            Grade::WonSomehow(winner) => initial(winner).clone(),
            Grade::ByPoints(points, winner) => format!("{}+{points}", initial(winner)),
            Grade::Drawn => "=".to_owned(),
        }
    }

    /// The label of a value, unless that is unknown.
    pub fn label_of(&self, value: Judgement, mover: Player) -> Option<String> {
        self.grade(value, mover).map(|grade| self.label(grade))
    }

    /// What a key says of a [coarse](Grade::coarse) grade.
    pub fn meaning(&self, grade: Grade) -> Text {
        let Some(winner) = grade.winner() else {
            return text!("draw");
        };
        let player = &self.names[winner.index()];
        match grade {
            Grade::Won(0, _) => text!("the game is over: {player} has won", player = *player),
            Grade::Won(1, _) => text!("{player} wins with their first move", player = *player),
            Grade::Won(n @ PALEST, _) => text!(
                "{player} wins by their move {n}; a larger number counts likewise",
                player = *player,
                n
            ),
            Grade::Won(n, _) => text!(
                "{player} wins by their move {n}, and can't be sure of it sooner",
                player = *player,
                n
            ),
            _ => text!("{player} wins", player = *player),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn initials_tell_the_players_apart() {
        let of = |first: &str, second: &str| initials([first, second].map(str::to_owned));
        assert_eq!(of("первый игрок", "второй игрок"), ["П", "В"]);
        assert_eq!(of("Петя", "Паша"), ["Пе", "Па"]);
        assert_eq!(of("P1", "P2"), ["P1:", "P2:"]);
    }
}
