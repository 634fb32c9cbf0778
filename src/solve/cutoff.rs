//! Alpha-beta search for the worth alone. Each pass asks whether the worth reaches a goal, and
//! stops looking at a position as soon as one move shows that it does.

use super::bounds::{Bounds, UNBOUNDED, Window};
use super::code::decode;
use super::ordering::{History, MoveKind, Scout};
use super::table::Table;
use super::{Halt, Search, Trail, work_of};
use crate::base::Result;
use crate::game::{Children, Turn, Verdict};

#[derive(Clone, Copy)]
struct Candidate {
    /// Where its position is among the keys.
    at: usize,
    turn: Turn,
    kind: MoveKind,
    /// The greatest is tried first.
    promise: i64,
}

struct Frame {
    goal: i128,
    /// The most that the moves dealt with so far can be worth.
    best: i128,
    floor: usize,
    key_floor: usize,
    tried_floor: usize,
    nodes_before: u64,
    /// The move being searched.
    trying: Option<Candidate>,
}

pub struct Cutoff {
    pub bounds: Bounds,
    history: History,
    frames: Vec<Frame>,
    pub trail: Trail,
    candidates: Vec<Candidate>,
    keys: Vec<u64>,
    kinds: Vec<MoveKind>,
    /// The moves that each frame has searched.
    tried: Vec<MoveKind>,
    children: Children,
    scout: Scout,
    scratch: Children,
    /// For each depth, a running mean of the nodes that a position there takes, times 16.
    effort: Vec<u64>,
    /// The count of nodes at which the search starts again from the root.
    next_restart: u64,
    nodes: u64,
    work: u64,
}

/// The effort is known for this many plies from the root.
const TRACKED_DEPTH: usize = 256;
/// Random plays get a small share of the nodes that hang on a move, and too few of them tell nothing.
const NODES_FOR_A_PLAY: u64 = 40;
const PLAYS: std::ops::RangeInclusive<u64> = 40..=4000;

impl Turn {
    /// The bounds on a move, from those on the position after it.
    pub(crate) fn through(self, after: Window) -> Result<Window> {
        let (a, b) = (self.carry(after.low)?, self.carry(after.high)?);
        Ok(Window {
            low: a.min(b),
            high: a.max(b),
        })
    }

    /// A bound on a move, from one on the position after it.
    #[inline]
    fn carry(self, bound: i128) -> Result<i128> {
        match i64::try_from(bound) {
            Ok(score) => self.back_up(score).map(i128::from),
            Err(_) => Ok(if self.again { bound } else { -bound }),
        }
    }

    /// The goal to test after this move, to learn whether the move reaches `goal`.
    pub(crate) fn goal_after(self, goal: i128) -> i128 {
        if self.again {
            goal - i128::from(self.gain)
        } else {
            i128::from(self.gain) - goal + 1
        }
    }
}

impl Window {
    /// The bound that settles whether the worth reaches the goal, if one does.
    #[inline]
    pub fn settles(self, goal: i128) -> Option<i128> {
        if self.low >= goal {
            Some(self.low)
        } else {
            (self.high < goal).then_some(self.high)
        }
    }
}

impl Cutoff {
    pub fn new(search: Search, most_entries: usize) -> Result<Self> {
        Ok(Self {
            bounds: Bounds::new(
                search.machine.bits(),
                search.machine.is_scoring(),
                most_entries,
                search.budget,
            )?,
            history: History::new(),
            frames: Vec::new(),
            trail: Trail::new(search.width()),
            candidates: Vec::new(),
            keys: Vec::new(),
            kinds: Vec::new(),
            tried: Vec::new(),
            children: search.children(),
            scout: Scout::new(search),
            scratch: search.children(),
            effort: vec![0; TRACKED_DEPTH],
            next_restart: 0,
            nodes: 0,
            work: 0,
        })
    }

    /// A lower bound that reaches `goal`, or an upper bound that doesn't. `None` if `work` runs
    /// out first; the same question then goes on from there.
    pub fn test(
        &mut self,
        search: Search,
        solved: &Table,
        root: &[u64],
        goal: i128,
        work: u64,
    ) -> Result<Option<i128>, Halt> {
        let goes_on = self.frames.first().is_some_and(|frame| frame.goal == goal)
            && self.trail.positions().next() == Some(root);
        // The first moves were chosen before anyone knew how much hangs on them. So each time that the search has
        // grown fourfold, they are chosen again with more care. What is proved stays.
        let restarts = goes_on && self.nodes >= self.next_restart;
        for (frame, mean) in self
            .frames
            .iter()
            .zip(&mut self.effort)
            .filter(|_| restarts)
        {
            *mean = (*mean).max(16 * 4 * (self.nodes - frame.nodes_before));
        }
        if restarts || !goes_on {
            self.next_restart = 4 * self.nodes;
        }
        let goes_on = goes_on && !restarts;
        self.work = 0;
        let result = self
            .run(search, solved, (!goes_on).then_some((root, goal)), work)
            .map_err(|halt| halt.along(&self.trail));
        if result.is_err() {
            self.abandon();
        }
        result
    }

    /// Drops the line in hand, and keeps what was proved.
    pub fn abandon(&mut self) {
        (self.frames, self.candidates, self.keys) = (Vec::new(), Vec::new(), Vec::new());
        self.tried.clear();
        self.trail = Trail::new(self.children.width());
    }

    fn run(
        &mut self,
        search: Search,
        solved: &Table,
        start: Option<(&[u64], i128)>,
        work: u64,
    ) -> Result<Option<i128>, Halt> {
        let (width, mut result, mut reported) = (search.width(), None, self.nodes);
        if let Some((root, goal)) = start {
            self.abandon();
            self.trail.push(root, search.budget)?;
            result = self.enter(search, solved, goal)?;
        }
        while let (depth, Some(frame)) =
            (self.frames.len().saturating_sub(1), self.frames.last_mut())
        {
            if let (Some(bound), Some(tried)) = (result.take(), frame.trying.take()) {
                let worth = tried.turn.carry(bound)?;
                frame.best = frame.best.max(worth);
                // Where every move fails their order doesn't matter, so only a success teaches something.
                self.tried.push(tried.kind);
                if worth >= frame.goal {
                    let (nodes, usual) = (
                        self.nodes - frame.nodes_before,
                        self.effort.get(depth).map_or(0, |mean| mean / 16),
                    );
                    self.history
                        .record(&self.tried[frame.tried_floor..], nodes, usual);
                }
            }
            if frame.best >= frame.goal || self.candidates.len() == frame.floor {
                result = Some(self.leave(search));
                continue;
            }
            if self.nodes - reported >= 64 || self.work >= work {
                search
                    .budget
                    .spend(self.nodes - std::mem::replace(&mut reported, self.nodes))?;
                if self.work >= work {
                    return Ok(None);
                }
            }
            let Some(next) = self.candidates.pop() else {
                continue;
            };
            frame.trying = Some(next);
            let goal = next.turn.goal_after(frame.goal);
            self.trail
                .push(&self.keys[next.at..][..width], search.budget)?;
            result = self.enter(search, solved, goal)?;
        }
        search.budget.spend(self.nodes - reported)?;
        Ok(result)
    }

    /// Records the result of the top frame, and removes it.
    fn leave(&mut self, search: Search) -> i128 {
        let Some(Frame {
            goal,
            best,
            floor,
            key_floor,
            tried_floor,
            nodes_before,
            ..
        }) = self.frames.pop()
        else {
            crate::base::broken("the cut-off search left a frame that it never entered");
        };
        let (open, nodes) = (
            Window::open(search.machine.is_scoring()),
            self.nodes - nodes_before,
        );
        let window = if best >= goal {
            Window { low: best, ..open }
        } else {
            Window { high: best, ..open }
        };
        // What took a node or two is found again quicker than it is fetched.
        if nodes > 2 || self.frames.len() < 2 {
            self.bounds
                .narrow(self.trail.last(), window, nodes, search.budget);
        }
        if let Some(mean) = self.effort.get_mut(self.frames.len()) {
            *mean = (*mean * 15 + nodes * 16) / 16;
        }
        self.candidates.truncate(floor);
        self.keys.truncate(key_floor);
        self.tried.truncate(tried_floor);
        self.trail.pop();
        best
    }

    #[inline]
    pub fn known(&self, solved: &Table, position: &[u64], scoring: bool) -> Option<Window> {
        let exact = if solved.len() > 0 {
            decode(solved.get(position), scoring)
        } else {
            None
        };
        exact
            .map(|verdict| Window::exactly(verdict.worth()))
            .or_else(|| self.bounds.get(position))
    }

    /// Settles the trail's last position if that is easy, and otherwise gives it a frame.
    fn enter(&mut self, search: Search, solved: &Table, goal: i128) -> Result<Option<i128>> {
        let (scoring, position) = (search.machine.is_scoring(), self.trail.last());
        let mut settled = self
            .known(solved, position, scoring)
            .unwrap_or(Window::open(scoring))
            .settles(goal);
        if settled.is_none() {
            settled = self
                .children
                .of(search.machine, position)?
                .map(|ending| Verdict::of_ending(ending, scoring).worth().into());
        }
        if settled.is_some() {
            self.trail.pop();
            return Ok(settled);
        }
        self.kinds.clear();
        self.kinds.extend(
            self.children
                .positions()
                .map(|child| MoveKind::between(position, child)),
        );
        search.machine.canonicalize(self.children.words_mut())?;

        search
            .budget
            .grow(&mut self.keys, self.children.words().len())?;
        search.budget.grow(&mut self.frames, 1)?;
        let (floor, key_floor, nodes_before) = (self.candidates.len(), self.keys.len(), self.nodes);
        self.nodes += 1;
        self.work += 4 * work_of(&self.children);
        let best = self.sift(search, solved, goal)?;
        if best < goal {
            self.rank(search, floor)?;
        }
        self.frames.push(Frame {
            goal,
            best,
            floor,
            key_floor,
            tried_floor: self.tried.len(),
            nodes_before,
            trying: None,
        });
        Ok(None)
    }

    /// Makes candidates of the children that aren't ends or already settled, and gives the best of those that are.
    fn sift(&mut self, search: Search, solved: &Table, goal: i128) -> Result<i128> {
        let (scoring, floor, mut best) = (
            search.machine.is_scoring(),
            self.candidates.len(),
            -UNBOUNDED,
        );
        for (index, child) in self.children.positions().enumerate() {
            let turn = self.children.turn(index);
            match search.machine.ending(child, &mut self.scratch)? {
                Some(ending) => {
                    best = best.max(
                        turn.back_up(Verdict::of_ending(ending, scoring).worth())?
                            .into(),
                    )
                }
                None => self.candidates.push(Candidate {
                    at: index,
                    turn,
                    kind: self.kinds[index],
                    promise: 0,
                }),
            }
            if best >= goal {
                return Ok(best);
            }
        }
        self.candidates[floor..]
            .iter()
            .for_each(|candidate| self.bounds.prefetch(self.children.position(candidate.at)));
        let mut kept = floor;
        for index in floor..self.candidates.len() {
            let candidate = self.candidates[index];
            let child = self.children.position(candidate.at);
            let after = self
                .known(solved, child, scoring)
                .map(|window| candidate.turn.through(window))
                .transpose()?;
            match after.and_then(|window| window.settles(goal)) {
                Some(bound) if bound >= goal => return Ok(bound),
                Some(bound) => best = best.max(bound),
                None => {
                    self.candidates[kept] = Candidate {
                        at: self.keys.len(),
                        ..candidate
                    };
                    child.iter().for_each(|&word| self.keys.push(word));
                    kept += 1;
                }
            }
        }
        self.candidates.truncate(kept);
        Ok(best)
    }

    /// Puts the new candidates in order. The more nodes a position at this depth takes, the more care that is worth.
    fn rank(&mut self, search: Search, floor: usize) -> Result<()> {
        let (machine, width, count) = (
            search.machine,
            search.width(),
            (self.candidates.len() - floor) as u64,
        );
        if count < 2 {
            return Ok(());
        }
        let nodes = self
            .effort
            .get(self.frames.len())
            .map_or(0, |mean| mean / 16);
        for index in floor..self.candidates.len() {
            let Candidate { at, turn, kind, .. } = self.candidates[index];
            let child = &self.keys[at..][..width];
            let estimate = machine.estimate(child)?.unwrap_or(0);
            let worth = turn.gain.saturating_add(if turn.again {
                estimate
            } else {
                estimate.saturating_neg()
            });
            let points = worth.clamp(-1 << 30, 1 << 30) + 2 * i64::from(turn.again);
            let mut promise = self.history.promise(kind) + points * History::POINT;
            if !turn.again && nodes >= 2 * count {
                // A move that leaves few replies is quick to prove.
                let replies = self.scout.replies(search, child)? as u128;
                promise -= i64::from((replies + 1).saturating_pow(8).ilog2()) * History::REPLY;
            }
            let plays = nodes / count / NODES_FOR_A_PLAY;
            if plays >= *PLAYS.start() && !machine.is_scoring() {
                promise += (self
                    .scout
                    .success(search, child, turn, plays.min(*PLAYS.end()))?
                    * History::PLAYS) as i64;
            }
            self.candidates[index].promise = promise;
        }
        self.work += std::mem::take(&mut self.scout.work);
        self.candidates[floor..]
            .sort_unstable_by_key(|candidate| (candidate.promise, std::cmp::Reverse(candidate.at)));
        Ok(())
    }
}
