//! zug's errors as the package's exceptions.

use std::time::Duration;

use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use zug::Error;
use zug::api::Lang;

pub fn exception(py: Python<'_>, error: &Error, lang: Lang) -> PyErr {
    let make = || {
        let details = (error.render(lang), error.remedy(lang), to_json(error)?);
        py.import("zug._errors")?.call_method1("of_native", details)
    };
    make().map_or_else(|failure| failure, PyErr::from_value)
}

/// The exception for a limit on time that Python has kept itself.
#[pyfunction]
pub fn out_of_time(py: Python<'_>, seconds: f64, lang: &str) -> PyErr {
    exception(
        py,
        &Error::out_of_time(duration(seconds)),
        Lang::named(lang),
    )
}

/// A time too long to hold is as good as none.
pub fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)
}

pub fn to_json(value: &impl Serialize) -> Result<String, Failure> {
    serde_json::to_string(value).map_err(Failure)
}

pub fn from_json<T: DeserializeOwned>(json: &str) -> Result<T, Failure> {
    serde_json::from_str(json).map_err(Failure)
}

/// A value that can't cross between Python and Rust.
pub struct Failure(serde_json::Error);

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Error::new(failure.0.to_string())
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        pyo3::exceptions::PyValueError::new_err(failure.0.to_string())
    }
}
