mod games;
mod graphs;

use std::sync::Arc;

use super::cache::Cache;
use crate::base::{Budget, Limits, Source};
use crate::check::{Checker, Params, Rulebook};
use crate::compile::{Backend, Options};

fn cache_for(rules: &str, backend: Backend) -> (Arc<Checker>, Cache) {
    let budget = Budget::new(Limits {
        threads: Some(1),
        ..Limits::default()
    });
    let book = Rulebook::read(&Source::new("test", rules));
    let checker = Checker::new(book, Params::default(), &budget);
    let options = Options {
        backend,
        no_symmetry: false,
    };
    (checker, Cache::new(options, &budget))
}
