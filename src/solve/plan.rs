//! The planner: picks the methods for a question, lets them take turns, and keeps what they find.

use std::sync::Arc;

use super::bounds::{UNBOUNDED, Window};
use super::code::{decode, encode};
use super::cutoff::Cutoff;
use super::descent::Descent;
use super::grundy::Grundy;
use super::horizon::{Claim, Horizon, MOST_PLIES};
use super::retrograde::Retrograde;
use super::table::{MOST_DIRECT_BITS, Table};
use super::{Halt, Search};
use crate::base::{Budget, Result, Stop, Text, broken, text};
use crate::game::{Machine, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Method {
    Saved,
    Descent,
    Retrograde,
    Rescan,
    Horizon,
    Cutoff,
    Grundy,
}

impl Method {
    /// Its name, and why it is chosen.
    pub fn explain(self) -> Text {
        match self {
            Method::Saved => text!("a saved table"),
            Method::Descent => text!("depth-first search of every position (no cycle was met)"),
            Method::Retrograde => text!("retrograde analysis (the game has cycles)"),
            Method::Rescan => {
                text!(
                    "retrograde analysis by rescanning (the game has cycles, and its moves don't fit in memory)"
                )
            }
            Method::Horizon => text!("depth-limited search (the answer lies within a few plies)"),
            Method::Cutoff => {
                text!("alpha-beta search with cut-offs (only who wins, or the score, is asked)")
            }
            Method::Grundy => text!("Grundy numbers (they are asked for, or the game is a sum)"),
        }
    }
}

/// How long to try for an exact value.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// A few milliseconds' worth.
    Glance,
    Full,
}

/// A search of every position that is under way.
enum Strong {
    Descent(Descent),
    Retrograde(Retrograde),
}

/// Hears of the root and the newest positions of a search that keeps going deeper.
type Alarm = Box<dyn FnMut(&[u64], &mut dyn Iterator<Item = &[u64]>) + Send>;

pub struct Solver {
    pub(super) machine: Arc<dyn Machine>,
    pub(super) budget: Budget,
    pub(super) solved: Table,
    pub(super) grundy: Option<Table>,
    pub(super) cutoff: Option<Cutoff>,
    horizon: Option<Horizon>,
    /// With its root.
    strong: Option<(Vec<u64>, Strong)>,
    pub cyclic: bool,
    /// Whether the last value came from a depth-limited search, as the next then may.
    shallow: bool,
    pub methods: Vec<Method>,
    pub alarm: Option<Alarm>,
    /// A cap on the table of bounds, below what the memory allows.
    pub(super) most_bounds: usize,
}

const FIRST_TURN: u64 = 1 << 19;
const LONGEST_TURN: u64 = 1 << 28;
/// A second method, tried in case it is lucky, gets this much less work than the first.
const SIDE_SHARE: u64 = 64;
pub(super) const FIRST_CODE_BITS: u32 = 7;

/// The work of each turn.
fn turns() -> impl Iterator<Item = u64> {
    std::iter::successors(Some(FIRST_TURN), |&work| Some((work * 2).min(LONGEST_TURN)))
}

fn is_out_of_memory(halt: &Halt) -> bool {
    matches!(halt, Halt::Failed(error, _) if matches!(error.stop(), Some(Stop::Memory(_))))
}

impl Solver {
    pub fn new(machine: Arc<dyn Machine>, budget: &Budget) -> Result<Self> {
        Ok(Self {
            solved: Table::new(machine.bits(), FIRST_CODE_BITS, budget)?,
            machine,
            budget: budget.clone(),
            grundy: None,
            cutoff: None,
            horizon: None,
            strong: None,
            cyclic: false,
            shallow: false,
            methods: Vec::new(),
            alarm: None,
            most_bounds: usize::MAX,
        })
    }

    pub fn used(&mut self, method: Method) {
        if !self.methods.contains(&method) {
            self.methods.push(method);
        }
    }

    pub(super) fn canonical(&self, position: &[u64]) -> Result<smallvec::SmallVec<[u64; 4]>> {
        let mut key = smallvec::SmallVec::from_slice(position);
        self.machine.canonicalize(&mut key).map(|()| key)
    }

    fn lookup(&self, key: &[u64]) -> Option<Verdict> {
        decode(self.solved.get(key), self.machine.is_scoring())
    }

    /// The value of a position, if it has been solved.
    pub fn known(&self, position: &[u64]) -> Result<Option<Verdict>> {
        Ok(self.lookup(&self.canonical(position)?))
    }

    /// The value of a position as far as it is proved, with any number of plies where those aren't known.
    pub(super) fn recall(&self, position: &[u64]) -> Result<Option<Verdict>> {
        const SOME_PLIES: u64 = 1 << 20;
        if self.solved.len() == 0 && self.cutoff.is_none() {
            return Ok(None);
        }
        let key = self.canonical(position)?;
        let of_worth = |worth: i64| match worth {
            _ if self.machine.is_scoring() => Verdict::Score(worth),
            ..0 => Verdict::Loss(SOME_PLIES),
            0 => Verdict::Draw,
            1.. => Verdict::Win(SOME_PLIES),
        };
        Ok(self
            .lookup(&key)
            .or_else(|| self.window_of(&key).exact().map(of_worth)))
    }

    /// What is known of a position's worth.
    pub fn window(&self, position: &[u64]) -> Result<Window> {
        Ok(self.window_of(&self.canonical(position)?))
    }

    fn window_of(&self, key: &[u64]) -> Window {
        let exact = self
            .lookup(key)
            .map(|verdict| Window::exactly(verdict.worth()));
        exact
            .or_else(|| self.cutoff.as_ref()?.bounds.get(key))
            .unwrap_or(Window::open(self.machine.is_scoring()))
    }

    /// Gives back the memory of searches that are under way.
    pub fn rest(&mut self) {
        self.strong = None;
        self.cutoff.iter_mut().for_each(Cutoff::abandon);
    }

    /// The exact value, with its plies. `None` only if a glance wasn't enough.
    pub fn verdict(&mut self, position: &[u64], effort: Effort) -> Result<Option<Verdict>, Halt> {
        let root = self.canonical(position)?;
        if let Some(known) = self.lookup(&root) {
            return Ok(Some(known));
        }
        let mut plies = 0;
        if self.shallow
            && let Some(verdict) = self.deepen(&root, &mut plies, FIRST_TURN / SIDE_SHARE)?
        {
            return Ok(Some(verdict));
        }
        for work in turns().take(if effort == Effort::Glance {
            1
        } else {
            usize::MAX
        }) {
            match self.advance(&root, work) {
                Ok(None) => {}
                Err(halt) if is_out_of_memory(&halt) => {
                    return self.last_resort(&root, plies, work, halt).map(Some);
                }
                done => return done,
            }
            let share = if effort == Effort::Glance || work == FIRST_TURN {
                work / 4
            } else {
                work / SIDE_SHARE
            };
            if let Some(verdict) = self.deepen(&root, &mut plies, share)? {
                self.rest();
                return Ok(Some(verdict));
            }
        }
        self.rest();
        Ok(None)
    }

    pub fn exact_verdict(&mut self, position: &[u64]) -> Result<Verdict, Halt> {
        Ok(self
            .verdict(position, Effort::Full)?
            .unwrap_or_else(|| broken("a full search ended without a value")))
    }

    /// The positions have outgrown the memory, but a short win may still be proved.
    fn last_resort(
        &mut self,
        root: &[u64],
        mut plies: u32,
        work: u64,
        halt: Halt,
    ) -> Result<Verdict, Halt> {
        self.rest();
        match self.deepen(root, &mut plies, work.clamp(1 << 23, 1 << 26)) {
            Ok(Some(verdict)) => Ok(verdict),
            Err(other) if !is_out_of_memory(&other) => Err(other),
            _ => Err(halt),
        }
    }

    /// Solves every position that can be reached, in a table that then holds no others.
    pub fn solve_all(&mut self, position: &[u64]) -> Result<Verdict, Halt> {
        let root = self.canonical(position)?;
        let mut turns = turns();
        loop {
            let known = self.lookup(&root);
            if let Some(verdict) = known.map_or_else(
                || self.advance(&root, turns.next().unwrap_or(LONGEST_TURN)),
                |known| Ok(Some(known)),
            )? {
                return Ok(verdict);
            }
        }
    }

    /// Gives the search of every position a turn.
    fn advance(&mut self, root: &[u64], work: u64) -> Result<Option<Verdict>, Halt> {
        let (machine, budget) = (self.machine.clone(), self.budget.clone());
        let search = Search {
            machine: &*machine,
            budget: &budget,
        };
        let mut strong = match self
            .strong
            .take()
            .filter(|(known_root, _)| known_root == root)
        {
            Some((_, strong)) => strong,
            None => Strong::Descent(Descent::new(search, root)),
        };
        if let Strong::Descent(descent) = &mut strong {
            let result = descent.advance(search, &mut self.solved, work);
            self.sound_alarm(
                root,
                descent.trail().len(),
                &mut descent.trail().positions().rev(),
            );
            match result {
                Ok(None) => {}
                Err(Halt::Cycle(_)) if !machine.is_scoring() => {
                    self.cyclic = true;
                    strong = Strong::Retrograde(Retrograde::new(search, root)?);
                }
                done => {
                    self.used(Method::Descent);
                    self.shallow = false;
                    return done;
                }
            }
        }
        if let Strong::Retrograde(retrograde) = &mut strong {
            let listed = retrograde.list(search, &self.solved, work);
            self.sound_alarm(
                root,
                retrograde.depth,
                &mut retrograde.frontier().chunks_exact(root.len()),
            );
            if listed.is_err() {
                self.used(Method::Retrograde);
            }
            if listed? && let Strong::Retrograde(retrograde) = strong {
                let (values, with_edges) = retrograde
                    .analyse(search, &self.solved)
                    .inspect_err(|_| self.used(Method::Retrograde))?;
                self.used(if with_edges {
                    Method::Retrograde
                } else {
                    Method::Rescan
                });
                self.merge(values)?;
                return Ok(self.lookup(root));
            }
        }
        self.strong = Some((root.to_vec(), strong));
        Ok(None)
    }

    fn sound_alarm(
        &mut self,
        root: &[u64],
        depth: usize,
        newest: &mut dyn Iterator<Item = &[u64]>,
    ) {
        const SUSPICIOUS_DEPTH: usize = 1 << 20;
        if let Some(alarm) = self.alarm.as_mut().filter(|_| depth > SUSPICIOUS_DEPTH) {
            alarm(root, newest);
        }
    }

    fn merge(&mut self, mut values: Table) -> Result<()> {
        if values.len() > self.solved.len() {
            std::mem::swap(&mut values, &mut self.solved);
        }
        let (solved, budget) = (&mut self.solved, &self.budget);
        let merged = solved
            .make_room(values.len(), 1, budget)
            .and_then(|()| values.drain(budget, |key, code| solved.set(key, code, budget)));
        merged.or_else(|error| solved.clear(budget).and(Err(error)))
    }

    fn test_claim(
        &mut self,
        root: &[u64],
        claim: Claim,
        work: &mut u64,
    ) -> Result<Option<bool>, Halt> {
        let search = Search {
            machine: &*self.machine,
            budget: &self.budget,
        };
        let horizon = match &mut self.horizon {
            Some(horizon) => horizon,
            empty => empty.insert(Horizon::new(search)?),
        };
        let result = horizon.test(search, &self.solved, root, claim, work);
        if let Err(halt) = &result {
            self.horizon = None;
            if matches!(halt, Halt::Failed(error, _) if error.stop().is_some()) {
                self.used(Method::Horizon);
            }
        }
        result
    }

    /// Looks ever deeper for a forced win of either side. No fewer than `plies` will do.
    fn deepen(
        &mut self,
        root: &[u64],
        plies: &mut u32,
        mut work: u64,
    ) -> Result<Option<Verdict>, Halt> {
        while !self.machine.is_scoring() && *plies < MOST_PLIES && work > 0 {
            for (for_mover, verdict) in [
                (true, Verdict::Win((*plies).into())),
                (false, Verdict::Loss((*plies).into())),
            ] {
                match self.test_claim(
                    root,
                    Claim {
                        for_mover,
                        plies: *plies,
                    },
                    &mut work,
                ) {
                    Ok(Some(false)) => {}
                    Ok(Some(true)) => {
                        self.used(Method::Horizon);
                        self.shallow = true;
                        _ = self.solved.set(root, encode(verdict), &self.budget);
                        return Ok(Some(verdict));
                    }
                    Err(halt) if !is_out_of_memory(&halt) => return Err(halt),
                    _ => return Ok(None),
                }
            }
            *plies += 1;
            work = work.saturating_sub(1);
        }
        Ok(None)
    }

    /// Whether one side can force a win within so many plies.
    pub fn within(&mut self, position: &[u64], for_mover: bool, plies: u64) -> Result<bool, Halt> {
        const KEPT_BETWEEN_QUESTIONS: usize = 1 << 20;
        let root = self.canonical(position)?;
        let is_met = |verdict| matches!((verdict, for_mover), (Verdict::Win(n), true) | (Verdict::Loss(n), false) if n <= plies);
        if let Some(known) = self.lookup(&root) {
            return Ok(is_met(known));
        }
        let Some(plies) = u32::try_from(plies)
            .ok()
            .filter(|&plies| plies < MOST_PLIES)
        else {
            return Ok(is_met(self.exact_verdict(position)?));
        };
        self.horizon
            .take_if(|horizon| horizon.remembered() > KEPT_BETWEEN_QUESTIONS);
        self.used(Method::Horizon);
        // In a small game a deep question is answered sooner by solving it whole.
        let (mut try_whole, mut shallowest) = (plies > 8, 0);
        for turn in 0.. {
            let mut work = FIRST_TURN << turn.min(40);
            let side_work = work / 4;
            if let Some(holds) = self.test_claim(&root, Claim { for_mover, plies }, &mut work)? {
                self.rest();
                return Ok(holds);
            }
            // A win that is much shorter than asked is missed by a search that always goes the full depth.
            if try_whole
                && let Some(verdict) =
                    self.deepen_below(&root, &mut shallowest, plies, side_work)?
            {
                return Ok(is_met(verdict));
            }
            match try_whole.then(|| self.advance(&root, side_work)) {
                Some(Ok(Some(verdict))) => return Ok(is_met(verdict)),
                Some(Err(Halt::Failed(error, trail))) if error.is_narrow() => {
                    return Err(Halt::Failed(error, trail));
                }
                // What goes wrong beyond the horizon is no concern of this question.
                Some(Err(_)) => try_whole = false,
                _ => {}
            }
        }
        Ok(false)
    }

    /// As [`deepen`](Self::deepen), where an error past `most` plies is no concern.
    fn deepen_below(
        &mut self,
        root: &[u64],
        plies: &mut u32,
        most: u32,
        work: u64,
    ) -> Result<Option<Verdict>, Halt> {
        match (*plies < most).then(|| self.deepen(root, plies, work)) {
            Some(Err(Halt::Failed(error, _))) if error.is_invalid() && *plies > most => Ok(None),
            result => result.unwrap_or(Ok(None)),
        }
    }

    /// Whether the worth of a position is at least `goal`. `cutoffs_first` gives the cut-off search a head start.
    pub fn reaches(
        &mut self,
        position: &[u64],
        goal: i128,
        cutoffs_first: bool,
    ) -> Result<bool, Halt> {
        Ok(self
            .bound(&self.canonical(position)?, goal, cutoffs_first)?
            .low
            >= goal)
    }

    /// The score, or 1, 0 and -1 for a win, a draw and a loss.
    pub fn worth(&mut self, position: &[u64], cutoffs_first: bool) -> Result<i64, Halt> {
        let root = self.canonical(position)?;
        let (mut window, mut stride) = (self.window_of(&root), 1);
        while window.low < window.high {
            // Strides double away from the first guess until the worth is fenced in, and then halve.
            let (low, high) = (window.low, window.high);
            let goal = match (low == -UNBOUNDED, high == UNBOUNDED) {
                (true, true) => 1,
                (true, false) => (high + 1 - stride).max(low + 1),
                (false, true) => (low + stride).min(high),
                (false, false) => (low + high + 2) >> 1,
            };
            let found = self.bound(&root, goal, cutoffs_first)?;
            window = Window {
                low: window.low.max(found.low),
                high: window.high.min(found.high),
            };
            stride += stride / 2 + 1;
        }
        Ok(window
            .exact()
            .unwrap_or_else(|| broken("the bounds on a worth have crossed")))
    }

    /// Bounds that settle whether the worth reaches the goal.
    fn bound(&mut self, root: &[u64], goal: i128, cutoffs_first: bool) -> Result<Window, Halt> {
        let known = self.window_of(root);
        if known.settles(goal).is_some() {
            return Ok(known);
        }
        let exact = |verdict: Verdict| Window::exactly(verdict.worth());
        let (mut fits_in_memory, mut plies) = (true, 0);
        for work in turns() {
            // A small game is solved whole in the first turn. After that it pays only with a direct table,
            // where a move costs a tenth of what it does in a cut-off search.
            let try_whole = match self.machine.bits() <= MOST_DIRECT_BITS {
                true => fits_in_memory && (!cutoffs_first || work > 8 * FIRST_TURN),
                false => fits_in_memory && !cutoffs_first && work == FIRST_TURN,
            };
            let mut cutoff_work = work;
            match try_whole.then(|| self.advance(root, work)) {
                Some(Ok(Some(verdict))) => return Ok(exact(verdict)),
                Some(Ok(None)) => {
                    cutoff_work /= if self.solved.is_direct() {
                        SIDE_SHARE
                    } else {
                        16
                    }
                }
                Some(Err(halt)) if !is_out_of_memory(&halt) => return Err(halt),
                Some(Err(_)) => fits_in_memory = false,
                None => {}
            }
            match self.cut_off(root, goal, cutoff_work) {
                Ok(None) => {}
                Ok(Some(window)) => {
                    self.rest();
                    return Ok(window);
                }
                Err(Halt::Cycle(_)) if !self.machine.is_scoring() => break,
                Err(halt) if is_out_of_memory(&halt) => {
                    return self.last_resort(root, plies, work, halt).map(exact);
                }
                Err(halt) => return Err(halt),
            }
            if let Some(verdict) = self.deepen(
                root,
                &mut plies,
                if work == FIRST_TURN {
                    work / 4
                } else {
                    work / SIDE_SHARE / 4
                },
            )? {
                self.rest();
                return Ok(exact(verdict));
            }
        }
        self.exact_verdict(root).map(exact)
    }

    pub(super) fn cutoff(&mut self) -> Result<&mut Cutoff> {
        Ok(match &mut self.cutoff {
            Some(cutoff) => cutoff,
            empty => empty.insert(Cutoff::new(
                Search {
                    machine: &*self.machine,
                    budget: &self.budget,
                },
                self.most_bounds,
            )?),
        })
    }

    fn cut_off(&mut self, root: &[u64], goal: i128, work: u64) -> Result<Option<Window>, Halt> {
        self.cutoff()?;
        let Some(mut cutoff) = self.cutoff.take() else {
            return Ok(None);
        };
        let found = cutoff.test(
            Search {
                machine: &*self.machine,
                budget: &self.budget,
            },
            &self.solved,
            root,
            goal,
            work,
        );
        self.sound_alarm(
            root,
            cutoff.trail.len(),
            &mut cutoff.trail.positions().rev(),
        );
        self.cutoff = Some(cutoff);
        if !matches!(found, Ok(None) | Err(Halt::Cycle(_))) {
            self.used(Method::Cutoff);
        }
        let open = Window::open(self.machine.is_scoring());
        Ok(found?.map(|bound| {
            if bound >= goal {
                Window { low: bound, ..open }
            } else {
                Window {
                    high: bound,
                    ..open
                }
            }
        }))
    }

    pub fn grundy(&mut self, position: &[u64]) -> Result<u64, Halt> {
        let root = self.canonical(position)?;
        self.used(Method::Grundy);
        let (machine, budget) = (self.machine.clone(), self.budget.clone());
        Grundy::new(
            Search {
                machine: &*machine,
                budget: &budget,
            },
            self.grundy_table()?,
        )
        .of(&root)
    }
}
