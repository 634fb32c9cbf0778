//! One position, shared out by its openings. An opening and a finding cross as JSON.

use pyo3::prelude::*;
use zug::api;

use crate::errors::{from_json, to_json};
use crate::job::Job;
use crate::position::Position;
use crate::report::{Report, detail};

#[pyclass]
pub struct Openings(api::Openings);

#[pymethods]
impl Job {
    fn openings(
        &self,
        py: Python<'_>,
        start: &Position,
        is_quick: bool,
        least: usize,
    ) -> PyResult<Option<Openings>> {
        self.run(py, |session| {
            let openings = session.openings(&start.0, detail(is_quick), least)?;
            Ok(openings.map(Openings))
        })
    }

    /// Takes in some findings, and gives the openings that are needed then.
    fn needed(
        &self,
        py: Python<'_>,
        openings: &mut Openings,
        findings: Vec<String>,
    ) -> PyResult<Vec<String>> {
        self.run(py, |_| {
            for finding in &findings {
                openings.0.record(&from_json(finding)?)?;
            }
            let needed = openings.0.needed();
            needed.iter().map(|each| Ok(to_json(each)?)).collect()
        })
    }

    fn solve_opening(&self, py: Python<'_>, start: &Position, opening: &str) -> PyResult<String> {
        self.run(py, |session| {
            let finding = session.solve_opening(&start.0, &from_json(opening)?)?;
            Ok(to_json(&finding)?)
        })
    }

    fn conclude(&self, py: Python<'_>, openings: &Openings) -> PyResult<Report> {
        self.run(py, |session| self.report(session.conclude(&openings.0)?))
    }
}
