//! One call from Python: it takes the session, works with the GIL released, and stops at Ctrl-C.

use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use serde::Deserialize;
use zug::api::{Backend, Flow, Lang, Message, Session};
use zug::{Error, Limits};

use crate::errors::{duration, exception, from_json};

/// Between two tries for a session that another thread has.
const RETRY: Duration = Duration::from_millis(2);

/// What is solved of one file's rules. One job has it at a time.
#[pyclass(frozen)]
#[derive(Default)]
pub struct Solver {
    session: Mutex<Session>,
    /// The thread that is running Python code in the middle of its job, if one is.
    listening: Mutex<Option<ThreadId>>,
}

#[pymethods]
impl Solver {
    #[new]
    fn new() -> Self {
        Self::default()
    }
}

impl Solver {
    /// Waits for the session, unless `look` fails meanwhile.
    fn wait(&self, look: impl Fn() -> PyResult<()>) -> PyResult<MutexGuard<'_, Session>> {
        if *lock(&self.listening) == Some(thread::current().id()) {
            let message =
                "a game can't be used by a signal handler or a hook during its own search";
            return Err(PyRuntimeError::new_err(message));
        }
        loop {
            match self.session.try_lock() {
                Ok(session) => return Ok(session),
                // A session mends itself after a fault.
                Err(TryLockError::Poisoned(poisoned)) => return Ok(poisoned.into_inner()),
                Err(TryLockError::WouldBlock) => thread::sleep(RETRY),
            }
            look()?;
        }
    }

    /// For the thread that has the session.
    fn while_listening<T>(&self, listen: impl FnOnce() -> T) -> T {
        *lock(&self.listening) = Some(thread::current().id());
        let heard = listen();
        *lock(&self.listening) = None;
        heard
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `zug._options.Options`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    time: Option<f64>,
    memory: Option<u64>,
    steps: Option<u64>,
    threads: Option<usize>,
    engine: Option<String>,
    symmetry: Option<bool>,
    lang: String,
}

impl Options {
    fn apply(&self, session: &mut Session) {
        let mut limits = Limits::default();
        limits.time = self.time.map(duration);
        limits.memory = self.memory;
        limits.steps = self.steps;
        limits.threads = self.threads;
        session.limit(limits);
        // A change forgets what is solved, so a call that doesn't search leaves these as they are.
        if let Some(engine) = &self.engine {
            session.use_backend(match engine.as_str() {
                "interpreter" => Backend::Interpreter,
                "jit" => Backend::Jit,
                _ => Backend::Auto,
            });
        }
        if let Some(is_used) = self.symmetry {
            session.use_symmetry(is_used);
        }
    }
}

/// A solver with the options of one call. Its methods are beside the things that they give.
#[pyclass(frozen)]
pub struct Job {
    solver: Py<Solver>,
    options: Options,
    /// Is called with the new warnings and rows, now and then and at the end. It stops the work by
    /// raising an exception.
    listener: Py<PyAny>,
    news: Mutex<News>,
}

/// What the listener hasn't heard yet.
#[derive(Default)]
struct News {
    warnings: Vec<String>,
    rows: Vec<String>,
}

#[pymethods]
impl Job {
    #[new]
    fn new(solver: Py<Solver>, options: &str, listener: Py<PyAny>) -> PyResult<Self> {
        Ok(Self {
            solver,
            options: from_json(options)?,
            listener,
            news: Mutex::default(),
        })
    }
}

impl Job {
    pub fn lang(&self) -> Lang {
        Lang::named(&self.options.lang)
    }

    pub fn warn(&self, warning: String) {
        lock(&self.news).warnings.push(warning);
    }

    pub fn warn_of(&self, messages: impl IntoIterator<Item = Message>) {
        for message in messages {
            self.warn(message.render(self.lang()));
        }
    }

    pub fn add_row(&self, json: String) {
        lock(&self.news).rows.push(json);
    }

    fn tell(&self, py: Python<'_>) -> PyResult<()> {
        let News { warnings, rows } = std::mem::take(&mut *lock(&self.news));
        self.listener.call1(py, (warnings, rows)).map(drop)
    }

    /// All work on rules or values goes through here, since Python's stack may be too small for it.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Session) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let result = py.detach(|| {
            let look = || Python::attach(|py| py.check_signals().and_then(|()| self.tell(py)));
            let solver = self.solver.get();
            let mut session = solver.wait(look)?;
            self.options.apply(&mut session);
            let mut heard = Ok(());
            let result = session.attend(work, |handle| {
                self.warn_of(handle.take_warnings());
                heard = solver.while_listening(look);
                match heard {
                    Ok(()) => Flow::Continue,
                    Err(_) => Flow::Stop,
                }
            });
            self.warn_of(session.take_warnings());
            heard.map(|()| result)
        })?;
        self.tell(py)?;
        result.map_err(|error| exception(py, &error, self.lang()))
    }
}
