//! Tests the author's claim that the symmetries change nothing.

use std::sync::Arc;

use super::Walker;
use super::check::Starts;
use super::route::way;
use super::walker::{search, widening};
use crate::base::{Budget, Diagnostic, Error, Problem, Result, Text, text};
use crate::check::Checker;
use crate::compile::{Engine, ORBIT_LIMIT, Options, orbit_too_large};
use crate::game::{Ending, Machine, Turn};
use crate::interp::Walk;
use crate::program::State;
use crate::program::tree::{Symmetry, SymmetryKind};

/// All that a solver sees of a position. Symmetric positions must agree in it.
#[derive(PartialEq)]
struct Outlook {
    ending: Option<Ending>,
    children: Vec<(Vec<u64>, Turn)>,
}

fn outlook(engine: &Engine, key: &[u64]) -> Result<Outlook> {
    let mut buffer = search(engine).children();
    let ending = buffer.canonical_of(engine, key)?;
    let mut children: Vec<_> = buffer
        .positions()
        .enumerate()
        .map(|(index, child)| (child.to_vec(), buffer.turn(index)))
        .collect();
    children.sort_unstable();
    children.dedup();
    Ok(Outlook { ending, children })
}

/// Fails if a symmetry is false in this position.
fn test(engine: &Engine, state: &State) -> Result<()> {
    let (key, program) = (engine.pack(state)?, &engine.program);
    let own = outlook(engine, &key)?;
    let refute = |symmetry: usize, image: &[u64], why: Text| {
        let (position, image) = (
            program.describe(state),
            program.describe(&engine.unpack(image)),
        );
        let error = Diagnostic::at(
            &program.symmetries[symmetry].span,
            text!("this symmetry is false: {why}", why),
        )
        .note(text!("it turns {position} into {image}", position, image))
        .hint(text!(
            "mend or remove the line; --no-symmetry solves without it"
        ));
        Error::from(Problem::FalseSymmetry(error))
    };
    let compare = |symmetry: usize, image: &[u64]| match outlook(engine, image) {
        Ok(other) if other.ending != own.ending => Err(refute(
            symmetry,
            image,
            text!("a position and its image don't end alike"),
        )),
        Ok(other) if other != own => Err(refute(
            symmetry,
            image,
            text!("a position and its image have different moves"),
        )),
        Err(error) if error.is_invalid() => Err(refute(
            symmetry,
            image,
            text!("the rules fail in the image of a position"),
        )),
        result => result.map(drop),
    };
    for (index, symmetry) in program.symmetries.iter().enumerate() {
        for image in engine
            .images(index, &key)?
            .iter()
            .filter(|image| **image != key)
        {
            compare(index, image)?;
            if matches!(symmetry.kind, SymmetryKind::Block(_)) && !comes_back(engine, index, &key)?
            {
                return Err(refute(index, image, text!("it isn't one-to-one")));
            }
        }
    }
    // The solver goes on from the canonical form, which may be many steps away and never reached in play.
    let mut least = key.clone();
    engine.canonicalize(&mut least)?;
    if least == key {
        Ok(())
    } else {
        compare(0, &least)
    }
}

fn comes_back(engine: &Engine, symmetry: usize, key: &[u64]) -> Result<bool> {
    let (mut seen, mut image) = (rustc_hash::FxHashSet::default(), key.into());
    while seen.len() < ORBIT_LIMIT {
        image = engine
            .images(symmetry, <_ as AsRef<[u64]>>::as_ref(&image))?
            .pop()
            .unwrap_or(image);
        if image[..] == *key || !seen.insert(image.clone()) {
            return Ok(image[..] == *key);
        }
    }
    Err(orbit_too_large(&engine.program.symmetries[symmetry].span))
}

/// Tests the first `most` positions that can be reached, and says whether that was all of them.
pub fn test_reachable(walker: &mut Walker, most: usize) -> Result<bool> {
    let mut engine = walker.engine.clone();
    for _ in 0..=most {
        let Some(state) = walker.next()? else {
            return Ok(true);
        };
        if let Err(error) = widening(&mut engine, |engine| test(engine, &state)) {
            return Err(way(engine.rules(), &walker.moves_to_last()?)
                .into_iter()
                .fold(error, Error::note));
        }
    }
    Ok(false)
}

/// The positions in which the symmetries have been tested. They are all that one start reaches.
pub struct Tested {
    checker: Arc<Checker>,
    walker: Walker,
}

impl Tested {
    /// Whether the symmetries are proved for all play from a position.
    pub fn covers(&self, checker: &Checker, state: &State) -> bool {
        Arc::ptr_eq(&self.checker.book, &checker.book)
            && self.checker.params == checker.params
            && self.walker.has_found(state)
    }
}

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
            let mut engine = Engine::new(program, &group.states[0], options, budget)?;
            let mut last: Option<Arc<Tested>> = None;
            // A sweep mostly rises, so that its last start reaches the others.
            let order = group.states[..1]
                .iter()
                .chain(group.states[1..].iter().rev());
            for (place, state) in order.enumerate() {
                if !proof
                    .own
                    .iter()
                    .chain(&last)
                    .any(|tested| tested.covers(&group.checker, state))
                {
                    let Some(walker) = test_within(&mut engine, state, &mut work_left)? else {
                        proof.unproved += 1;
                        continue;
                    };
                    last = Some(Arc::new(Tested {
                        checker: group.checker.clone(),
                        walker,
                    }));
                }
                proof.proved += 1;
                if number == 0 && place == 0 {
                    proof.own = last.clone();
                }
            }
        }
        proof.unproved += usize::from(!starts.is_whole && !proof.is_by_form);
        Ok(proof)
    }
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
    // How much dearer it is to test a position than to list it. A block is run for each image of each child.
    let cost = |symmetry: &Symmetry| {
        if matches!(symmetry.kind, SymmetryKind::Block(_)) {
            16
        } else {
            3
        }
    };
    let dearness = 4 + engine.program.symmetries.iter().map(cost).sum::<u64>();
    let mut walker = Walker::new(engine, root, false)?;
    let is_small = match walker.find_all_within(*work_left / 2 / dearness) {
        // A query may not need the position where the rules fail.
        Err(error) if error.is_invalid() => false,
        is_small => is_small?,
    };
    *engine = walker.engine.clone();
    if !is_small {
        *work_left = work_left.saturating_sub(dearness / 2 * walker.work() + WORK_OF_A_SPOT_CHECK);
        return spot_check(engine, root).map(|()| None);
    }
    *work_left = work_left.saturating_sub(dearness * walker.work());
    test_reachable(&mut walker, usize::MAX).map(|_| Some(walker))
}

/// Tests the nearest positions and some seeded random plays. An error in the rules is left for
/// the search, which may never meet it.
pub fn spot_check(engine: &Arc<Engine>, root: &State) -> Result<()> {
    const NEAREST: usize = 30;
    const WORK: usize = 2500;
    const LONGEST_PLAY: usize = 100;
    let (mut engine, mut random) = (engine.clone(), fastrand::Rng::with_seed(1));
    let mut result = Walker::new(&engine, root, false)
        .and_then(|mut walker| test_reachable(&mut walker, NEAREST));
    let (mut state, mut moves, mut work) = (root.clone(), Vec::new(), 0);
    while matches!(result, Ok(false)) && work < WORK {
        result = widening(&mut engine, |engine| test(engine, &state))
            .and_then(|()| engine.rules().expand(&state))
            .map(|mut next| {
                work += (next.moves.len() + 1) * (engine.program.symmetries.len() + 1);
                if next.moves.is_empty() || moves.len() == LONGEST_PLAY {
                    (state, moves) = (root.clone(), Vec::new());
                } else {
                    let next = next.moves.swap_remove(random.usize(..next.moves.len()));
                    moves.push(next.made);
                    state = next.state;
                }
                false
            });
    }
    match result {
        Err(error) if !error.is_invalid() => Err(way(engine.rules(), &moves)
            .into_iter()
            .fold(error, Error::note)),
        _ => Ok(()),
    }
}
