//! A person at the keyboard, in a game or a match.

use super::Stream;
use super::job::Job;
use super::words::in_full;
use crate::api::{Drawing, Menu};
use crate::base::{Result, text, tidy};
use crate::interp::Successor;
use crate::play::{Choice, Record};
use crate::program::State;
use crate::query::Analysis;

/// What a person asks for.
pub enum Wish {
    Move(Successor),
    Hint,
    Undo,
    Quit,
}

impl Job<'_> {
    pub fn show_board(&mut self, analysis: &Analysis, record: &Record) -> Result<()> {
        let drawing = Drawing::of(analysis, record.state(), record.points)?;
        let mut lines = vec![String::new()];
        lines.extend(drawing.lines(self.look(Stream::Results)));
        self.tell(lines)
    }

    pub fn explain_turn(&mut self) -> Result<()> {
        self.announce(&text!("Type a move, or `moves`, `hint`, `undo` or `quit`."))
    }

    /// Reads lines until one makes sense. A word that is also a move is the move; with a colon it
    /// is the word.
    pub fn wish(&mut self, analysis: &mut Analysis, state: &State) -> Result<Wish> {
        let prompt = self
            .look(Stream::Results)
            .say(&analysis.program.player(state.mover))
            + "> ";
        loop {
            let read = self.budget.off_the_clock(|| self.host.read_line(&prompt));
            let Some(line) = read.map_err(|error| self.read_error("stdin", &error))? else {
                return Ok(Wish::Quit);
            };
            let line = tidy(&line);
            let line = line.trim();
            let ambiguity = match Menu::new(analysis, state)?.find(line) {
                Ok(Some(next)) => return Ok(Wish::Move(next)),
                Ok(None) => None,
                Err(error) => Some(error),
            };
            match in_full(line.trim_start_matches(':')) {
                "" => {}
                "hint" => return Ok(Wish::Hint),
                "undo" => return Ok(Wish::Undo),
                "quit" => return Ok(Wish::Quit),
                "help" => self.explain_turn()?,
                "moves" => self.announce_moves(analysis, state)?,
                _ => {
                    let error = ambiguity.unwrap_or_else(|| analysis.rules().illegal(state, line));
                    if !error.is_invalid() {
                        return Err(error);
                    }
                    self.show_error(&error);
                }
            }
        }
    }

    fn announce_moves(&mut self, analysis: &Analysis, state: &State) -> Result<()> {
        self.announce(&analysis.rules().legal_moves_hint(state)?)
    }

    pub fn person_in_match(&mut self, analysis: &mut Analysis, state: &State) -> Result<Choice> {
        self.show_board(analysis, &Record::new(state, usize::MAX))?;
        loop {
            match self.wish(analysis, state)? {
                Wish::Move(next) => return Ok(Choice::Move(next)),
                Wish::Quit => return Ok(Choice::Forfeit(text!("they left"))),
                Wish::Hint | Wish::Undo => {
                    self.announce(&text!("A match has no hints, and no move is taken back."))?;
                }
            }
        }
    }
}
