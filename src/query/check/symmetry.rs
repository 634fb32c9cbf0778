//! Proves the symmetries of a file, by the prover or by testing them in every position that its
//! starts reach.

use std::sync::Arc;

use super::starts::{Group, Starts};
use crate::base::{Budget, Result};
use crate::compile::{Engine, Options};
use crate::program::State;
use crate::program::tree::{Symmetry, SymmetryKind};
use crate::query::search::walker::Walker;
use crate::query::symmetry::tested::Tested;
use crate::query::symmetry::trial::{spot_check, test_reachable};
use crate::solve::Counting;
use crate::theorem::{Region, prove_symmetries};

/// How far the symmetries of a file are proved.
#[derive(Default)]
pub struct SymmetryProof {
    /// The starts from which they are proved, and those from which they aren't.
    pub proved: usize,
    pub unproved: usize,
    /// Whether the form of the rules proves them, for every start.
    pub is_by_form: bool,
    /// The proof from the file's own start.
    pub own: Option<Arc<Tested>>,
}

/// The work that the proofs of one file may take, which is a few seconds' worth.
const WORK_FOR_A_FILE: u64 = 300_000_000;
const WORK_OF_A_SPOT_CHECK: u64 = 2_000_000;

impl SymmetryProof {
    /// Tests the symmetries from each start. None takes more than half of the work that is left.
    pub fn attempt(starts: &Starts, options: Options, budget: &Budget) -> Result<Self> {
        let mut work_left = WORK_FOR_A_FILE;
        let mut proof = Self {
            is_by_form: true,
            ..Self::default()
        };
        for (number, group) in starts.groups.iter().enumerate() {
            let program = group.checker.program()?;
            if program.is_evidently_symmetric {
                proof.proved += group.states.len();
                continue;
            }
            proof.is_by_form = false;
            let rest = proof.leave_unproved(group, budget)?;
            let Some(first) = rest.states.first() else {
                continue;
            };
            let engine = Engine::new(program, first, options, budget)?;
            let from_first = proof.add_group(&rest, engine, &mut work_left)?;
            if number == 0 {
                proof.own = from_first;
            }
        }
        if !starts.is_whole && !proof.is_by_form {
            proof.unproved += 1;
        }
        Ok(proof)
    }

    /// Counts the starts that the prover deals with, and gives the others.
    fn leave_unproved(&mut self, group: &Group, budget: &Budget) -> Result<Group> {
        let mut regions: Vec<Region> = Vec::new();
        let mut states = Vec::new();
        for state in &group.states {
            let is_covered =
                |regions: &[Region]| regions.iter().any(|region| region.contains(state));
            // After one failure it is not asked again.
            if !is_covered(&regions) && states.is_empty() {
                regions.extend(prove_symmetries(group.checker.program()?, budget, state)?);
            }
            if is_covered(&regions) {
                self.proved += 1;
            } else {
                states.push(state.clone());
            }
        }
        Ok(Group {
            checker: group.checker.clone(),
            states,
        })
    }

    /// Gives the proof from the group's first start.
    fn add_group(
        &mut self,
        group: &Group,
        mut engine: Arc<Engine>,
        work_left: &mut u64,
    ) -> Result<Option<Arc<Tested>>> {
        let mut test = |state: &State| -> Result<Option<Arc<Tested>>> {
            let walker = test_within(&mut engine, state, work_left)?;
            Ok(walker.map(|walker| {
                Arc::new(Tested {
                    checker: group.checker.clone(),
                    walker,
                })
            }))
        };
        let from_first = test(&group.states[0])?;
        self.count(from_first.is_some());
        let mut latest: Option<Arc<Tested>> = None;
        // A sweep mostly rises, so that its last start reaches the others.
        for state in group.states[1..].iter().rev() {
            let mut known = from_first.iter().chain(&latest);
            let mut is_proved = known.any(|tested| tested.covers(&group.checker, state));
            if !is_proved && let Some(tested) = test(state)? {
                latest = Some(tested);
                is_proved = true;
            }
            self.count(is_proved);
        }
        Ok(from_first)
    }

    fn count(&mut self, is_proved: bool) {
        if is_proved {
            self.proved += 1;
        } else {
            self.unproved += 1;
        }
    }
}

/// How much dearer it is to test a position than to list it.
fn dearness(symmetries: &[Symmetry]) -> u64 {
    const OWN_MOVES: u64 = 4;
    const BUILT_IN: u64 = 3;
    /// A block is run for each image of each child.
    const BLOCK: u64 = 16;
    let cost = |symmetry: &Symmetry| match symmetry.kind {
        SymmetryKind::Block(_) => BLOCK,
        _ => BUILT_IN,
    };
    OWN_MOVES + symmetries.iter().map(cost).sum::<u64>()
}

/// The positions that a start reaches, if there is work enough to test them all.
fn test_within(
    engine: &mut Arc<Engine>,
    root: &State,
    work_left: &mut u64,
) -> Result<Option<Walker>> {
    if *work_left < WORK_OF_A_SPOT_CHECK {
        return Ok(None);
    }
    let dearness = dearness(&engine.program.symmetries);
    let mut walker = Walker::new(engine, root, Counting::Positions)?;
    let is_small = match walker.find_all_within(*work_left / 2 / dearness) {
        // A query may not need the position where the rules fail.
        Err(error) if error.is_invalid() => false,
        is_small => is_small?,
    };
    *engine = walker.engine.clone();
    if !is_small {
        *work_left = work_left.saturating_sub(dearness / 2 * walker.work() + WORK_OF_A_SPOT_CHECK);
        spot_check(engine, root)?;
        return Ok(None);
    }
    *work_left = work_left.saturating_sub(dearness * walker.work());
    test_reachable(&mut walker, usize::MAX)?;
    Ok(Some(walker))
}
