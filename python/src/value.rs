//! The values of games.

use pyo3::prelude::*;

use crate::job::Job;

#[pyclass(frozen, get_all)]
pub struct GameValue {
    text: String,
    /// -1, 0 or 1, unless it is confused with 0.
    sign: Option<i8>,
    temperature: String,
    mean: String,
}

#[pymethods]
impl Job {
    fn value(&self, py: Python<'_>, text: &str) -> PyResult<GameValue> {
        self.run(py, |session| {
            let value = session.value(text)?;
            Ok(GameValue {
                text: value.to_string(),
                sign: value.sign().map(|sign| sign as i8),
                temperature: value.temperature().to_owned(),
                mean: value.mean().to_owned(),
            })
        })
    }

    fn thermograph(&self, py: Python<'_>, text: &str) -> PyResult<String> {
        self.run(py, |session| {
            Ok(session.value(text)?.thermograph(self.lang()))
        })
    }
}
