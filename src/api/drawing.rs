//! A position as people see it.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::position::Position;
use super::session::Session;
use crate::base::{Lang, Result};
use crate::game::{Ending, Verdict};
use crate::play::Finish;
use crate::program::{Program, State};
use crate::query::{Analysis, View};
use crate::report::{Look, position_lines, standing, turn};

/// A position as people see it. It serialises with a key for each accessor.
///
/// ```
/// use zug::api::{Bundled, Session};
///
/// let mut session = Session::default();
/// let start = session.load("game", Bundled::find("tic-tac-toe").unwrap().text())?;
/// let later = session.play(&start, "a1 b2")?;
/// let drawing = session.draw(&later)?;
/// assert_eq!(drawing.boards(), [["...", ".O.", "X.."]]);
/// assert_eq!(drawing.mover(), "X");
/// # Ok::<(), zug::Error>(())
/// ```
#[derive(Clone)]
pub struct Drawing {
    program: Arc<Program>,
    state: State,
    view: View,
    caption: String,
    ending: Option<Ending>,
    points: [i128; 2],
}

impl Session {
    /// The position's boards and caption, whose turn it is, and the result if the game is over.
    pub fn draw(&mut self, position: &Position) -> Result<Drawing> {
        self.at(position, |analysis, state| {
            Drawing::of(analysis, state, position.points)
        })
    }

    /// The position on one short line, as tables of moves show it.
    pub fn describe(&mut self, position: &Position) -> Result<String> {
        self.at(position, |analysis, state| Ok(analysis.view(state)?.line))
    }
}

impl Drawing {
    pub(crate) fn of(analysis: &Analysis, state: &State, points: [i128; 2]) -> Result<Self> {
        let ending = analysis.rules().ending(state)?;
        let view = analysis.view(state)?;
        Ok(Self {
            ending,
            caption: view.caption(),
            view,
            program: analysis.program.clone(),
            state: state.clone(),
            points,
        })
    }

    /// The game's title, which may be empty.
    pub fn title(&self) -> &str {
        &self.program.title
    }

    /// The position as settings.
    pub fn position(&self) -> String {
        self.program.describe(&self.state)
    }

    /// The player to move, or who would move next if the game weren't over.
    pub fn mover(&self) -> &str {
        self.program.player_name(self.state.mover)
    }

    /// Each board's rows from the top down, with a character a cell: `.` for an empty one, and a
    /// space where there is none. Where a mark may be longer, spaces part the cells.
    pub fn boards(&self) -> Vec<Vec<String>> {
        let boards = self.view.boards.iter();
        boards.map(|board| board.row_texts(" ")).collect()
    }

    /// What the boards don't show.
    pub fn caption(&self) -> &str {
        &self.caption
    }

    /// What the first and the second player have gained by the moves since the last setting.
    pub fn points(&self) -> [i128; 2] {
        self.points
    }

    /// Whether the game is over.
    pub fn is_over(&self) -> bool {
        self.ending.is_some()
    }

    /// Who has won, if the game is over and not drawn.
    pub fn winner(&self) -> Option<&str> {
        let last = Verdict::of_ending(self.ending?, self.program.scoring);
        let finish = Finish::by_rules(last, self.state.mover, self.points);
        Some(self.program.player_name(finish.winner?))
    }

    /// Whose turn it is, unless the game is over.
    pub fn turn(&self, lang: Lang) -> Option<String> {
        let turn = turn(&self.program, self.state.mover);
        (!self.is_over()).then(|| Look::plain(lang).say(&turn))
    }

    /// The points in a scoring game, and then the result if the game is over, as sentences.
    pub fn standing(&self, lang: Lang) -> Vec<String> {
        let lines = standing(&self.program, self.state.mover, self.points, self.ending);
        lines
            .iter()
            .map(|line| Look::plain(lang).say(line))
            .collect()
    }

    /// As the REPL shows it.
    pub fn render(&self, lang: Lang) -> String {
        self.lines(Look::plain(lang)).join("\n") + "\n"
    }

    pub(crate) fn lines(&self, look: Look) -> Vec<String> {
        let mover = self.state.mover;
        let to_move = (!self.is_over()).then_some(mover);
        let mut lines = position_lines(&self.program, &self.view, to_move, look);
        for line in standing(&self.program, mover, self.points, self.ending) {
            lines.push(look.say(&line));
        }
        lines
    }
}

impl Serialize for Drawing {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Object<'a> {
            title: &'a str,
            position: String,
            mover: &'a str,
            boards: Vec<Vec<String>>,
            caption: &'a str,
            points: [i128; 2],
            over: bool,
            winner: Option<&'a str>,
        }
        let object = Object {
            title: self.title(),
            position: self.position(),
            mover: self.mover(),
            boards: self.boards(),
            caption: self.caption(),
            points: self.points,
            over: self.is_over(),
            winner: self.winner(),
        };
        object.serialize(serializer)
    }
}
