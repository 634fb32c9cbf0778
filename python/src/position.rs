//! Positions: loading, setting, moving and looking.

use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::{Map, json};
use zug::Error;
use zug::api::{self, Answer, Bundled, FileText, Setting, Value};

use crate::errors::{from_json, to_json};
use crate::job::Job;

#[pyclass(frozen)]
pub struct Position(pub api::Position);

/// A setting as the package sends it.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Given {
    One { name: String, value: Value },
    Each { name: String, values: Vec<Value> },
}

impl Given {
    pub fn name(&self) -> &str {
        let (Given::One { name, .. } | Given::Each { name, .. }) = self;
        name
    }

    pub fn values(&self) -> &[Value] {
        match self {
            Given::One { value, .. } => std::slice::from_ref(value),
            Given::Each { values, .. } => values,
        }
    }
}

pub fn settings(json: &str) -> Result<Vec<Setting>, Error> {
    let given: Vec<Given> = from_json(json)?;
    let settings = given.into_iter().map(|each| match each {
        Given::One { name, value } => Setting::one(&name, value),
        Given::Each { name, values } => Setting::each(&name, values),
    });
    settings.collect()
}

fn object(values: Vec<(&str, Answer)>) -> Map<String, serde_json::Value> {
    let entries = values.into_iter();
    entries
        .map(|(name, value)| (name.to_owned(), json!(value)))
        .collect()
}

#[pymethods]
impl Job {
    fn bundled_text(&self, py: Python<'_>, name: &str) -> PyResult<&'static str> {
        self.run(py, |_| Ok(Bundled::named(name)?.text()))
    }

    fn decode(&self, py: Python<'_>, name: &str, bytes: &[u8]) -> PyResult<String> {
        self.run(py, |_| {
            let file = FileText::read(name, bytes)?;
            self.warn_of(file.warning);
            Ok(file.text)
        })
    }

    fn open(&self, py: Python<'_>, name: &str, text: &str) -> PyResult<Position> {
        self.run(py, |session| {
            // Text is held to the limits of a file.
            let file = FileText::read(name, text.as_bytes())?;
            session.open(name, &file.text).map(Position)
        })
    }

    fn set(&self, py: Python<'_>, position: &Position, given: &str) -> PyResult<Position> {
        self.run(py, |session| {
            let set = session.set_values(&position.0, &settings(given)?);
            set.map(Position)
        })
    }

    /// For each setting, whether it has the type of what it sets. One that sets nothing is an error.
    fn fits(&self, py: Python<'_>, position: &Position, given: &str) -> PyResult<Vec<bool>> {
        self.run(py, |session| {
            let fits = |setting: &Setting| match session.check_setting(&position.0, setting) {
                Err(error) if !position.0.can_set(setting) => Err(error),
                Err(error) if error.status() != api::Status::Invalid => Err(error),
                checked => Ok(checked.is_ok()),
            };
            settings(given)?.iter().map(fits).collect()
        })
    }

    fn play(&self, py: Python<'_>, position: &Position, moves: &str) -> PyResult<Position> {
        self.run(py, |session| session.play(&position.0, moves).map(Position))
    }

    fn name_of_move(&self, py: Python<'_>, position: &Position, typed: &str) -> PyResult<String> {
        self.run(py, |session| {
            Ok(session.move_named(&position.0, typed)?.name)
        })
    }

    fn moves(&self, py: Python<'_>, position: &Position) -> PyResult<Vec<String>> {
        self.run(py, |session| {
            let moves = session.moves(&position.0)?.into_iter();
            Ok(moves.map(|each| each.name).collect())
        })
    }

    /// A JSON object with all that there is to see without a search.
    fn look(&self, py: Python<'_>, position: &Position) -> PyResult<String> {
        let position = &position.0;
        self.run(py, |session| {
            let drawing = session.draw(position)?;
            let view = json!({
                "drawing": drawing,
                "text": drawing.render(self.lang()),
                "turn": drawing.turn(self.lang()),
                "standing": drawing.standing(self.lang()),
                "state": object(position.states()?),
            });
            Ok(to_json(&view)?)
        })
    }

    /// A JSON object.
    fn params(&self, py: Python<'_>, position: &Position) -> PyResult<String> {
        self.run(py, |_| Ok(to_json(&object(position.0.params()?))?))
    }

    /// The SVG, if there is anything to draw, and what it doesn't show.
    fn picture(&self, py: Python<'_>, position: &Position) -> PyResult<(Option<String>, String)> {
        self.run(py, |session| {
            let picture = session.picture(&position.0, None)?;
            Ok((picture.svg, picture.caption))
        })
    }
}

#[pymethods]
impl Position {
    fn claim_names(&self) -> Vec<&str> {
        self.0.claim_names()
    }

    /// The names of the params, and those of the states.
    fn names(&self) -> (Vec<&str>, Vec<&str>) {
        (self.0.param_names(), self.0.state_names())
    }
}
