//! Pupils' answers, marked by a key.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::message::Message;
use super::position::Position;
use super::questions::Questions;
use super::report::{Header, Report};
use super::session::Session;
use super::spreadsheet::Spreadsheet;
use crate::base::Result;
use crate::classroom::{Key, mark};
use crate::report::{self, Content};

/// What [`Session::mark`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct Marks {
    /// One for each row that could be marked. [Rendered](crate::api::render) together they are a
    /// table.
    pub pupils: Vec<Report>,
    /// An error for each row that couldn't, and a warning for each that a teacher should look at.
    pub problems: Vec<Message>,
}

impl Session {
    /// Marks a table with the columns name, variant, and one for each `ask` line: `zug mark`. The
    /// key is the CSV of some [variants](Self::variants).
    pub fn mark(
        &mut self,
        game: &Position,
        key: &Spreadsheet,
        answers: &Spreadsheet,
    ) -> Result<Marks> {
        self.job(|session| {
            let checker = game.checker();
            if checker.book.has_syntax_errors() {
                checker.program()?;
            }
            let heading = Questions::declared(checker, None)?.heading;
            let labels: Vec<&str> = heading
                .questions
                .iter()
                .map(|question| &*question.key)
                .collect();
            let mut key = Key::read(&key.name, &key.readings, &labels, checker)?;
            key.label_moves(|settings| {
                match session
                    .set(game, settings)
                    .and_then(|start| session.moves(&start))
                {
                    Ok(moves) => Ok(moves.into_iter().map(|it| (it.name, it.label)).collect()),
                    // The key holds even where the rules have changed since.
                    Err(error) if error.is_invalid() || error.is_limit() => Ok(BTreeMap::new()),
                    Err(error) => Err(error),
                }
            })?;
            let marking = mark(&answers.name, &answers.readings, &key, session.budget())?;
            let header = Arc::new(Header {
                heading,
                ..Header::plain(Content::Marks)
            });
            let pupils = marking.pupils.into_iter().map(|pupil| Report {
                header: header.clone(),
                found: report::Report::Pupil(pupil),
            });
            Ok(Marks {
                pupils: pupils.collect(),
                problems: marking.problems.into_iter().map(Message).collect(),
            })
        })
    }
}
