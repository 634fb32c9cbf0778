//! `zug._native`, on which the package in `python/zug` is built. It holds no rules of its own: each
//! call is one of `zug::api`, and values cross as JSON.

mod errors;
mod job;
mod openings;
mod position;
mod report;
mod sweep;
mod tournament;
mod value;

use std::ffi::OsString;

use accounting_allocator::AccountingAlloc;
use pyo3::prelude::*;
use zug::api::{Bundled, FileText};

/// It tells zug's memory from Python's. Each thread counts apart, so they don't slow each other.
#[global_allocator]
static HEAP: AccountingAlloc = AccountingAlloc::new();

fn heap_bytes() -> u64 {
    let counts = HEAP.count().all_time;
    counts.alloc.saturating_sub(counts.dealloc) as u64
}

/// Runs the `zug` command, and gives its exit code.
#[pyfunction]
fn main(py: Python<'_>, args: Vec<OsString>) -> u8 {
    py.detach(|| zug::main_with(args))
}

#[pyfunction]
fn bundled_names() -> Vec<&'static str> {
    Bundled::all().into_iter().map(Bundled::name).collect()
}

#[pyfunction]
fn paths(name: &str) -> Vec<String> {
    FileText::paths(name)
}

#[pymodule(name = "_native")]
mod module {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        bundled_names, errors::out_of_time, job::Job, job::Solver, main, openings::Openings, paths,
        position::Position, report::Report, tournament::Match, tournament::Request,
        value::GameValue,
    };

    #[pymodule_export]
    const FILE_LIMIT: usize = zug::api::FileText::LIMIT;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(_module: &Bound<'_, PyModule>) -> PyResult<()> {
        zug::count_heap_with(super::heap_bytes);
        Ok(())
    }
}
