//! Proves the regions of a file, by testing them in every position that its starts reach.

use std::sync::Arc;

use super::starts::Starts;
use crate::base::{Budget, Diagnostic, Problem, Result, text};
use crate::compile::{Engine, Options};
use crate::program::State;
use crate::query::symmetry::regions::prove_regions;

/// The starts from which the regions of a file are proved, and those from which they aren't.
#[derive(Default)]
pub struct RegionsProof {
    pub proved: usize,
    pub unproved: usize,
}

/// The work that the proofs of one file may take, which is a second's worth or two.
const WORK_FOR_A_FILE: u64 = 8_000_000;
/// After so many starts that aren't proved, the others aren't looked at.
const MOST_UNPROVED: usize = 64;

impl RegionsProof {
    /// No start takes more than half of the work that is left.
    pub fn attempt(starts: &Starts, options: Options, budget: &Budget) -> Result<Self> {
        let mut work_left = WORK_FOR_A_FILE;
        let mut proof = Self::default();
        for group in &starts.groups {
            let program = group.checker.program()?;
            let Some(regions) = program.decomposition().filter(|it| it.is_of_regions()) else {
                continue;
            };
            let parts = Arc::new(program.in_parts(regions.clone()));
            let engine = Engine::new(&parts, &parts.start, options, budget)?;
            for state in &group.states {
                if proof.unproved < MOST_UNPROVED && prove(&engine, state, &mut work_left)? {
                    proof.proved += 1;
                } else {
                    proof.unproved += 1;
                }
            }
        }
        Ok(proof)
    }
}

/// The symmetries are tested with the regions, and are blamed if those hold without them.
fn prove(engine: &Arc<Engine>, state: &State, work_left: &mut u64) -> Result<bool> {
    let mut work_again = 2 * *work_left;
    match prove_regions(engine, state, work_left) {
        Err(error) if error.is_false_symmetry() && engine.has_symmetry() => {
            let options = Options {
                no_symmetry: true,
                ..engine.options
            };
            let plain = Engine::new(&engine.program, state, options, &engine.budget)?;
            prove_regions(&plain, state, &mut work_again)?;
            let mut blame = Diagnostic::at(
                &engine.program.symmetries[0].span,
                text!("the symmetries don't hold of each region alone"),
            )
            .hint(text!(
                "mend or remove the line; --no-symmetry solves without it"
            ));
            blame
                .notes
                .extend(error.diagnostics().into_iter().flat_map(|it| it.notes));
            Err(Problem::FalseSymmetry(blame).into())
        }
        is_proved => is_proved,
    }
}
