//! Decides whether a search of every position goes over to layers.

use std::time::Duration;

use sha2::{Digest, Sha256};

use super::spill::open_shelf;
use crate::base::{Depot, Instant, Result};
use crate::solve::method::{Question, Task};
use crate::solve::search::{Search, Work};
use crate::solve::size::SizeEstimate;
use crate::solve::strata::{Aside, Guess, Measure, Sample, Strata};
use crate::solve::table::MOST_DIRECT_BITS;

/// Layers expand each position twice, and save its waits for the memory. That pays for rules that
/// take less than this, for which the waits are most of the time.
const QUICK_RULES: Duration = Duration::from_nanos(110);

/// How the game below one root would be cut into layers.
pub struct Plan {
    measure: Measure,
    name: Option<String>,
    is_quick: bool,
}

impl Plan {
    /// `None` if no measure is found.
    pub fn make(task: &Task) -> Result<Option<Self>> {
        let Some(sample) = Sample::take(task.search, task.root)? else {
            return Ok(None);
        };
        let Some(Guess { measure, is_even }) = sample.guess() else {
            return Ok(None);
        };
        Ok(Some(Self {
            measure,
            name: task.namer.and_then(|namer| name_of(&namer()?, &sample)),
            is_quick: is_even && is_quick(task.search, &sample)?,
        }))
    }

    fn is_left_on_disk(&self) -> bool {
        self.name.as_deref().is_some_and(Depot::is_left)
    }

    /// False where no plan could, so that none need be made.
    pub fn may_save_time(task: &Task) -> bool {
        is_all_or_nothing(task) || task.namer.is_some() && Depot::are_any_left()
    }

    /// Whether layers would be quicker than a depth-first search that has outgrown the cache.
    pub fn saves_time(&self, task: &Task) -> bool {
        let is_all_or_nothing = is_all_or_nothing(task);
        match task.knowledge.chains.links_from(task.root) {
            // Only the records of the last few layers are kept, and those fit in the cache.
            Some(links) => {
                is_all_or_nothing
                    && links.is_canonical
                    && task.search.machine.bits() > MOST_DIRECT_BITS
            }
            None => {
                self.is_left_on_disk()
                    || is_all_or_nothing && self.is_quick && !task.knowledge.values.is_direct()
            }
        }
    }

    /// Whether they may finish a search that has outgrown the memory.
    pub fn saves_memory(&self, task: &Task) -> bool {
        self.name.is_some() && task.knowledge.is_origin(task.root) && may_fit(task)
    }

    /// Begins the layers, or takes up those of a run that was stopped.
    pub fn begin(mut self, task: &mut Task) -> Result<()> {
        let is_along_chains = task.knowledge.chains.links_from(task.root).is_some();
        if is_along_chains {
            // The records would be missing from the disk.
            self.name = None;
        }
        let search = task.search;
        task.knowledge.note_search_from(task.root, search.budget)?;
        let knowledge = &mut *task.knowledge;
        let is_large = (knowledge.values.len() * size_of::<u64>()) as u64
            > search.budget.memory() / 16
            || search.budget.room() < search.budget.memory() / 2;
        // The layers will hold all these values again.
        if is_large
            && self.name.is_some()
            && knowledge.is_origin(task.root)
            && knowledge.strata.is_none()
        {
            if knowledge.aside.is_none() {
                knowledge.aside = Some(Aside::write(&knowledge.values, search.budget)?);
            }
            knowledge.values.clear(search.budget)?;
        }
        let is_left = self.is_left_on_disk();
        let mut strata = Strata::new(search, task.root, self.measure, self.name)?;
        strata.is_along_chains = is_along_chains;
        if is_left {
            open_shelf(&mut strata, search)?;
        }
        task.knowledge.strata = Some(Box::new(strata));
        Ok(())
    }
}

/// A depth-first search that is stopped has values to save or to answer from, and a listing has none.
fn is_all_or_nothing(task: &Task) -> bool {
    task.question == Question::Everything && !task.search.budget.is_saving()
}

/// The sample stands for the root and the canonical forms.
fn name_of(game: &str, sample: &Sample) -> Option<String> {
    /// To be raised with any change to the measure, the notes or the places of keys in a table.
    const FORMAT: u8 = 1;
    let mut digest = Sha256::new();
    digest.update([FORMAT]);
    digest.update(env!("CARGO_PKG_VERSION"));
    digest.update(game);
    digest.update(bytemuck::cast_slice::<u64, u8>(sample.positions.words()));
    let name: String = digest.finalize()[..16]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    Depot::place(&name).map(|_| name)
}

fn is_quick(search: Search, sample: &Sample) -> Result<bool> {
    /// Other work on the machine only ever adds time.
    const TRIES: usize = 3;
    let mut brood = search.brood();
    let allowed = QUICK_RULES * sample.positions.len() as u32;
    for _ in 0..TRIES {
        let began = Instant::now();
        let mut rest = sample.positions.words();
        while !rest.is_empty() {
            rest = &rest[brood.canonical_of(search.machine, rest)? * search.width()..];
        }
        let taken = began.elapsed();
        // Where there is no clock, time stands still.
        if !taken.is_zero() && taken < allowed {
            return Ok(true);
        }
    }
    Ok(false)
}

/// False if random plays show that the positions of one ply can't fit in memory.
fn may_fit(task: &Task) -> bool {
    /// The plays are in proportion to the search that has filled the memory, and keep within what
    /// is left of that.
    const WORK_FOR_A_POSITION: u64 = 2;
    const BYTES_FOR_WORK: u64 = 4;
    let Search { budget, .. } = task.search;
    let allowed = WORK_FOR_A_POSITION * task.knowledge.solved() as u64;
    let mut work = Work::new(allowed.min(budget.room() / BYTES_FOR_WORK));
    let mut size = SizeEstimate::new(task.search);
    // What stops the plays will stop the search too, or is gone with its table.
    _ = size.sample(task.search, None, task.root, &mut work);
    let bytes = size.widest_ply() * (task.search.width() * size_of::<u64>()) as f64;
    bytes < budget.memory() as f64
}
