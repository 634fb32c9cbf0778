//! Solves every position below the root, with one look-up for each chain of moves.
//!
//! A position's record holds, for each chain, the best that a parent can get among the position
//! itself and its children in that chain. So the parent needs only its nearest child's record.

use super::halt::Halt;
use super::keys::Keys;
use super::links::{Chained, Chaining};
use super::method::{Finding, Method, MethodName, Role, Task};
use super::search::{Search, Work, work_of};
use super::table::{Table, ValueCode};
use super::trail::Trail;
use crate::base::{Result, broken};
use crate::game::{Children, Ending, Turn, Verdict};

/// Values go to the table so many at a time, so that their fetches overlap.
const BATCH: usize = 64;

/// How well a parent likes a child, from a quick win for the child at 1 up to a quick loss.
type Liking = u16;

const DRAWN: Liking = 1 << 15;
/// A deeper game is left to the other methods.
const MOST_PLIES: u64 = DRAWN as u64 - 2;

#[derive(Default)]
pub struct Chains(Option<Box<Searcher>>);

/// A position of the trail.
struct Frame {
    /// How many of the waiting children belong to the frames below.
    floor: usize,
    ending: Option<Ending>,
}

struct Searcher {
    trail: Trail,
    frames: Vec<Frame>,
    /// For each frame and each chain, the best among the children so far; 0 before the first.
    likings: Vec<Liking>,
    /// The children that aren't counted yet, and their chains.
    waiting: Keys,
    chains: Vec<u8>,
    children: Children,
    /// Solved positions whose values aren't in the table yet, end to end.
    solved: Vec<u64>,
    codes: Vec<ValueCode>,
}

enum Progress {
    Going,
    Solved(Verdict),
    GivenUp,
}

#[inline]
fn liking_of(verdict: Verdict) -> Option<Liking> {
    match verdict {
        Verdict::Win(plies @ ..=MOST_PLIES) => Some(1 + plies as Liking),
        Verdict::Loss(plies @ ..=MOST_PLIES) => Some(Liking::MAX - plies as Liking),
        Verdict::Draw => Some(DRAWN),
        _ => None,
    }
}

#[inline]
fn verdict_of(liking: Liking) -> Verdict {
    match liking {
        0 => broken("a position has neither an ending nor a solved child"),
        DRAWN => Verdict::Draw,
        1..DRAWN => Verdict::Win(u64::from(liking) - 1),
        _ => Verdict::Loss((Liking::MAX - liking).into()),
    }
}

impl Method for Chains {
    fn name(&self) -> MethodName {
        MethodName::Chains
    }

    fn role(&self, task: &Task) -> Option<Role> {
        let suits = !task.question.is_of_sum() && !task.has_met_cycle;
        (suits && task.knowledge.chains.links_from(task.root).is_some()).then_some(Role::Exhaustive)
    }

    fn advance(&mut self, task: &mut Task, work: &mut Work) -> Result<Option<Finding>, Halt> {
        let search = task.search;
        task.knowledge
            .note_search_from(task.root, task.search.budget)?;
        // They stay away unless all goes well.
        let Chaining::Found(mut found) =
            std::mem::replace(&mut task.knowledge.chains, Chaining::Absent)
        else {
            broken("the search along chains has none");
        };
        let values = &mut task.knowledge.values;
        if values.len() < found.values {
            return Ok(None);
        }
        let searcher = self
            .0
            .get_or_insert_with(|| Box::new(Searcher::new(search)));
        let mut progress = Ok(Progress::Going);
        while matches!(progress, Ok(Progress::Going)) && !work.is_used_up() {
            progress = searcher.run_batch(search, &mut found, task.root, work);
            let count = searcher.codes.len();
            searcher.store(search, values)?;
            progress = progress.and_then(|progress| match progress {
                Progress::Going => Ok(search.budget.spend(count as u64).map(|()| progress)?),
                _ => Ok(progress),
            });
        }
        if !matches!(progress, Ok(Progress::GivenUp))
            && !progress.as_ref().is_err_and(Halt::is_out_of_memory)
        {
            found.values = values.len();
            task.knowledge.chains = Chaining::Found(found);
        }
        Ok(
            match progress.map_err(|halt| halt.along(&searcher.trail))? {
                Progress::Solved(verdict) => Some(Finding::Value(verdict)),
                Progress::Going | Progress::GivenUp => None,
            },
        )
    }

    fn rest(&mut self) {
        self.0 = None;
    }
}

impl Searcher {
    fn new(search: Search) -> Self {
        Self {
            trail: Trail::new(search.width()),
            frames: Vec::new(),
            likings: Vec::new(),
            waiting: Keys::new(search.width()),
            chains: Vec::new(),
            children: search.children(),
            solved: Vec::new(),
            codes: Vec::new(),
        }
    }

    /// Solves up to a batch of positions.
    fn run_batch(
        &mut self,
        search: Search,
        found: &mut Chained,
        root: &[u64],
        work: &mut Work,
    ) -> Result<Progress, Halt> {
        let length = found.links.count + usize::from(found.links.has_other_moves);
        if self.frames.is_empty() {
            // Then the table has lost its value.
            if found.records.get(root).is_some() {
                return Ok(Progress::GivenUp);
            }
            self.waiting.push(root);
            self.chains.push(0);
            if !self.enter(search, found, length, work)? {
                return Ok(Progress::GivenUp);
            }
        }
        for _ in 0..2 * BATCH {
            let Some(&Frame { floor, ending }) = self.frames.last() else {
                broken("a search went on without a frame");
            };
            let own = self.likings.len() - length;
            let likings = &mut self.likings[own..];
            while self.waiting.len() > floor
                && let Some(record) = found.records.get(self.waiting.last())
                && let Some(chain) = self.chains.pop()
            {
                let chain = usize::from(chain);
                likings[chain] = likings[chain].max(record[chain]);
                self.waiting.pop();
            }
            if self.waiting.len() > floor {
                if !self.enter(search, found, length, work)? {
                    return Ok(Progress::GivenUp);
                }
                continue;
            }
            let verdict = match ending {
                Some(ending) => Verdict::of_ending(ending, false),
                None => verdict_of(likings.iter().copied().fold(0, Liking::max))
                    .before(Turn::default())?,
            };
            let Some(liking) = liking_of(verdict) else {
                return Ok(Progress::GivenUp);
            };
            for (chain, best) in likings.iter_mut().enumerate() {
                *best = if chain < found.links.count {
                    liking.max(*best)
                } else {
                    liking
                };
            }
            let position = self.trail.last();
            found.records.add(position, likings, search)?;
            for &word in position {
                self.solved.push(word);
            }
            self.codes.push(ValueCode::of(verdict));
            self.likings.truncate(own);
            self.frames.pop();
            self.trail.pop();
            if self.frames.is_empty() {
                return Ok(Progress::Solved(verdict));
            }
        }
        Ok(Progress::Going)
    }

    /// Gives the last waiting child a frame. False if only the chains' own rules fail there.
    #[inline(always)]
    fn enter(
        &mut self,
        search: Search,
        found: &Chained,
        length: usize,
        work: &mut Work,
    ) -> Result<bool, Halt> {
        self.trail.push_new(self.waiting.last(), search.budget)?;
        self.children.clear();
        let ending = match found
            .links
            .machine
            .expand(self.trail.last(), &mut self.children)
        {
            Ok(None) if self.children.len() == 0 => Some(Ending::Loss),
            Ok(ending) => ending,
            // The game's own machine must hear of a position that doesn't fit, and tell a mistake.
            Err(error) if error.is_narrow() || error.is_invalid() => {
                self.children.of(search.machine, self.trail.last())?;
                return Ok(false);
            }
            Err(error) => return Err(error.into()),
        };
        work.add(work_of(&self.children));
        search.budget.grow(&mut self.frames, 1)?;
        self.frames.push(Frame {
            floor: self.waiting.len(),
            ending,
        });
        self.likings.resize(self.likings.len() + length, 0);
        if ending.is_none() {
            self.waiting.reserve(self.children.len(), search.budget)?;
            for index in 0..self.children.len() {
                let child = self.children.position(index);
                found.records.prefetch(child);
                self.waiting.push(child);
                self.chains.push(self.children.turn(index).gain as u8);
            }
        }
        Ok(true)
    }

    fn store(&mut self, search: Search, values: &mut Table<ValueCode>) -> Result<()> {
        search.machine.canonicalize(&mut self.solved)?;
        values.prefetch(&self.solved);
        for (key, code) in self
            .solved
            .chunks_exact(search.width())
            .zip(self.codes.drain(..))
        {
            values.set(key, code, search.budget)?;
        }
        self.solved.clear();
        Ok(())
    }
}
