//! Results for one start.

use pyo3::prelude::*;
use zug::Error;
use zug::api::{self, Detail, Format, Prove, Row, Session, Solve, Task};

use crate::errors::to_json;
use crate::job::Job;
use crate::position::Position;

enum Found {
    Row(Row),
    Standings(api::Report),
}

#[pyclass(frozen)]
pub struct Report {
    found: Found,
    /// The line that `--format json` prints.
    #[pyo3(get)]
    json: String,
}

pub fn format_named(name: &str) -> Result<Format, Error> {
    Format::of_extension(name).ok_or_else(|| {
        let names = Format::ALL.map(Format::name).join(", ");
        Error::new(format!("there is no format `{name}`, only {names}"))
    })
}

pub fn detail(is_quick: bool) -> Detail {
    if is_quick {
        Detail::Winner
    } else {
        Detail::Shown
    }
}

impl Report {
    pub fn of_standings(standings: api::Report) -> Result<Self, Error> {
        Ok(Self {
            json: to_json(&standings)?,
            found: Found::Standings(standings),
        })
    }

    fn report(&self) -> &api::Report {
        match &self.found {
            Found::Row(row) => row,
            Found::Standings(standings) => standings,
        }
    }
}

#[pymethods]
impl Report {
    /// The keys of the answers that hold the values of games.
    fn keys_of_values(&self) -> Vec<&str> {
        let Found::Row(row) = &self.found else {
            return Vec::new();
        };
        let of_values = row
            .answers()
            .into_iter()
            .filter(|(_, answer)| answer.has_game_values());
        of_values.map(|(key, _)| key).collect()
    }

    /// The name of the first move that is known to keep the value.
    fn best_move(&self) -> Option<&str> {
        match &self.found {
            Found::Row(row) => Some(row.best_move()?.name),
            Found::Standings(_) => None,
        }
    }
}

impl Job {
    /// A limit that has left any of a row unknown is an error.
    pub fn report(&self, row: Row) -> Result<Report, Error> {
        if let Some(limit) = row.limit() {
            return Err(limit);
        }
        self.warn_of_grounds(&row);
        Ok(Report {
            json: to_json(&row)?,
            found: Found::Row(row),
        })
    }

    pub fn warn_of_grounds(&self, row: &Row) {
        if let Some(caveat) = row.caveat(self.lang()) {
            self.warn(caveat);
        }
        if let Some(citation) = row.citation(self.lang()) {
            self.warn(citation);
        }
    }

    fn row(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Session) -> Result<Row, Error> + Send,
    ) -> PyResult<Report> {
        self.run(py, |session| self.report(work(session)?))
    }
}

#[pymethods]
impl Job {
    fn ask(&self, py: Python<'_>, position: &Position, queries: Vec<String>) -> PyResult<Report> {
        let queries: Vec<&str> = queries.iter().map(String::as_str).collect();
        self.row(py, |session| session.ask(&position.0, &queries))
    }

    fn solve(&self, py: Python<'_>, position: &Position, is_quick: bool) -> PyResult<Report> {
        let mut options = Solve::default();
        options.detail = detail(is_quick);
        self.row(py, |session| session.run(&position.0, Task::solve(options)))
    }

    fn prove(
        &self,
        py: Python<'_>,
        position: &Position,
        player: Option<String>,
        depth: Option<usize>,
        targets: bool,
    ) -> PyResult<Report> {
        let mut options = Prove::default();
        options.player = player;
        options.depth = depth;
        options.targets = targets;
        self.row(py, |session| session.run(&position.0, Task::prove(options)))
    }

    fn try_strategy(
        &self,
        py: Python<'_>,
        position: &Position,
        strategy: &str,
        player: Option<&str>,
    ) -> PyResult<Report> {
        let task = Task::trial(strategy, player);
        self.row(py, |session| session.run(&position.0, task))
    }

    fn prove_claim(&self, py: Python<'_>, position: &Position, name: &str) -> PyResult<Report> {
        self.row(py, |session| session.run(&position.0, Task::claim(name)))
    }

    fn guess(
        &self,
        py: Python<'_>,
        position: &Position,
        range: &str,
        query: &str,
    ) -> PyResult<Report> {
        self.row(py, |session| {
            session.run(&position.0, Task::guess(range, query)?)
        })
    }

    fn render(&self, py: Python<'_>, report: &Report, format: &str) -> PyResult<String> {
        self.run(py, |_| {
            report.report().render(format_named(format)?, self.lang())
        })
    }

    fn html_fragment(&self, py: Python<'_>, report: &Report) -> PyResult<String> {
        self.run(py, |_| report.report().html_fragment(self.lang()))
    }
}
