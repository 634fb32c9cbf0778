//! The calls that start from one position.

use std::sync::Arc;

use super::position::Position;
use super::report::{Header, Report};
use super::row::Row;
use super::session::Session;
use super::sweep::{Event, Flow, Starts};
use super::task::{Detail, Prove, Solve, Task};
use super::typed::typed;
use crate::base::{Result, broken};
use crate::interp::Walk;
use crate::query::View;
use crate::report::{self, Content, Listed};
use crate::solve::Counting;
use crate::syntax::parse_expression;

impl Session {
    /// Who wins and how fast, and what each move is worth: `zug solve`.
    pub fn solve(&mut self, position: &Position) -> Result<Row> {
        let options = Solve {
            detail: Detail::Shown,
            ..Solve::default()
        };
        self.run(position, Task::solve(options))
    }

    /// Answers queries, or with none the file's `ask` lines: `zug ask`.
    pub fn ask(&mut self, position: &Position, queries: &[&str]) -> Result<Row> {
        self.job(|session| {
            let task = session.questions(position, queries, None)?;
            session.run(position, task)
        })
    }

    /// The winner's strategy: `zug prove`.
    pub fn prove(&mut self, position: &Position) -> Result<Row> {
        self.run(position, Task::prove(Prove::default()))
    }

    /// Runs any task from one position. A limit is no error: the row has what was found by then,
    /// and [says so](Row::limit).
    ///
    /// ```
    /// use zug::api::{Bundled, Session, Task};
    ///
    /// let mut session = Session::default();
    /// let nim = session.load("nim", Bundled::find("nim").unwrap().text())?;
    /// let row = session.run(&nim, Task::trial("bouton", None))?;
    /// assert_eq!(row.holds(), Some(true));
    /// # Ok::<(), zug::Error>(())
    /// ```
    pub fn run(&mut self, position: &Position, task: Task) -> Result<Row> {
        self.job(|session| {
            let sweep = session.plan(position, Starts::default(), task)?;
            let mut only = None;
            let mut warnings = Vec::new();
            let result = session.sweep(&sweep, |event| {
                match event {
                    Event::Row(row) => only = Some(row),
                    Event::Warning(warning) => warnings.push(warning.0),
                    _ => {}
                }
                Ok(if only.is_some() {
                    Flow::Stop
                } else {
                    Flow::Continue
                })
            });
            session.warn(warnings);
            result?;
            Ok(only.unwrap_or_else(|| broken("a start has given no row")))
        })
    }

    /// Hands `reader` the reachable positions where a query holds, nearest first: `zug list`.
    /// It stops after `most` of them, and says how many it has found.
    pub fn list(
        &mut self,
        position: &Position,
        query: &str,
        most: Option<u64>,
        mut reader: impl FnMut(Report) -> Result<Flow>,
    ) -> Result<u64> {
        let header = Arc::new(Header::plain(Content::Positions));
        self.job(|session| {
            let query = parse_expression(&typed("query", query))?;
            let query = position.checker().filter(&query)?;
            let analysis = session.analysis(position)?;
            let mut walker = analysis.walker(position.state()?, Counting::Positions)?;
            let mut count = 0;
            while Some(count) != most
                && let Some(state) = walker.next()?
            {
                if !analysis.ask(&query, &state)?.is_true() {
                    continue;
                }
                count += 1;
                let found = report::Report::Position(Listed {
                    view: View::of(analysis.rules(), &state)?,
                    position: analysis.program.describe(&state),
                    mover: state.mover,
                    program: analysis.program.clone(),
                });
                let header = header.clone();
                if reader(Report { header, found })? == Flow::Stop {
                    break;
                }
            }
            Ok(count)
        })
    }
}
