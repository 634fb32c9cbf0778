//! The cut-off search: fail-soft alpha-beta with a null window, for the worth alone.
//!
//! It asks whether the root's worth reaches a goal. A position does as soon as one move does, and
//! its other moves are then cut off; it doesn't if every move falls short. Either way the search
//! learns a bound: a lower one that reaches the goal, or an upper one that doesn't. It needs a game
//! without cycles, and says so when it meets one.

use std::cmp::Reverse;

use super::halt::Halt;
use super::keys::Keys;
use super::knowledge::Knowledge;
use super::method::{Finding, Method, MethodName, Odds, Question, Role, Task};
use super::ordering::{MoveKind, MoveOrdering};
use super::search::{Search, Work, work_of};
use super::table::MOST_DIRECT_BITS;
use super::trail::Trail;
use super::window::{Bound, Goal, UNBOUNDED, Window, bound_before};
use crate::base::{Result, broken};
use crate::game::{Children, Turn, Verdict};

/// Testing each child's ends and ordering the moves make a node so much dearer than listing them.
const WORK_FACTOR: u64 = 4;
/// With short keys, the most work that it gets before an exhaustive search joins in: about 0.1 s.
const HEAD_START: u64 = 1 << 23;
/// The search starts again from the root each time that its nodes have grown so many times over.
/// They count over all questions, as does what the ordering has learnt.
const RESTART_FACTOR: u64 = 4;

#[derive(Default)]
pub struct AlphaBeta(Option<Box<Searcher>>);

/// A move that is still to be searched.
#[derive(Clone, Copy)]
struct Candidate {
    /// The index of the position after it: among the `children` while its parent is entered, and
    /// among the `keys` once the parent's moves are in order.
    child: usize,
    turn: Turn,
    kind: MoveKind,
    /// The greatest is tried first.
    promise: i64,
}

/// A position on the trail.
struct Frame {
    goal: Goal,
    /// Once it reaches the goal, a lower bound on the worth. Until then, an upper bound on every
    /// move that has been dealt with.
    best: Bound,
    /// The move being searched.
    trying: Option<Candidate>,
    /// How many of the `candidates`, `keys` and `tried` belong to the frames below.
    candidate_floor: usize,
    key_floor: usize,
    tried_floor: usize,
    nodes_before: u64,
}

struct Searcher {
    frames: Vec<Frame>,
    /// The position of each frame, and for a moment that of the child being entered.
    trail: Trail,
    /// For each frame in turn, its moves that are left, with the most promising last.
    candidates: Vec<Candidate>,
    keys: Keys,
    /// For each frame in turn, the moves that it has searched.
    tried: Vec<MoveKind>,
    /// Of the position being entered, with the kind of each move.
    children: Children,
    kinds: Vec<MoveKind>,
    scratch: Children,
    /// What was learnt of good moves, which outlasts any one question.
    ordering: MoveOrdering,
    /// The positions that have been given a frame.
    nodes: u64,
    next_restart: u64,
}

impl Method for AlphaBeta {
    fn name(&self) -> MethodName {
        MethodName::AlphaBeta
    }

    fn role(&self, task: &Task) -> Option<Role> {
        let Question::Reaches(..) = task.question else {
            return None;
        };
        // Its bounds are scores, and a win by endless play is none.
        if task.knowledge.scoring && task.favours_a_player() {
            return None;
        }
        const AGAINST_DIRECT: u64 = 64;
        const AGAINST_SHORT_KEYS: u64 = 16;
        // A cycle below the root doesn't rule it out, since cut-offs may keep it away from that.
        // With short keys an exhaustive search is likely to get a direct table, where a move costs
        // a tenth of what it does here.
        if task.search.machine.bits() > MOST_DIRECT_BITS {
            return Some(Role::Shortcut(Odds::EVEN));
        }
        let against = if task.knowledge.values.is_direct() {
            AGAINST_DIRECT
        } else {
            AGAINST_SHORT_KEYS
        };
        Some(Role::Shortcut(Odds {
            head_start: HEAD_START,
            against,
        }))
    }

    fn advance(&mut self, task: &mut Task, work: &mut Work) -> Result<Option<Finding>, Halt> {
        let Question::Reaches(goal, _) = task.question else {
            broken("alpha-beta has no goal")
        };
        task.knowledge.bounds_mut(task.search)?;
        let searcher = self
            .0
            .get_or_insert_with(|| Box::new(Searcher::new(task.search)));
        let bound = searcher
            .run(task, goal, work)
            .map_err(|halt| halt.along(&searcher.trail))?;
        task.report_depth(searcher.trail.len(), &mut searcher.trail.positions().rev());
        let scoring = task.knowledge.scoring;
        Ok(bound.map(|bound| Finding::Worth(Window::one_sided(bound, goal, scoring))))
    }

    fn rest(&mut self) {
        if let Some(searcher) = &mut self.0 {
            searcher.abandon();
        }
    }
}

impl Searcher {
    fn new(search: Search) -> Self {
        Self {
            frames: Vec::new(),
            trail: Trail::new(search.width()),
            candidates: Vec::new(),
            keys: Keys::new(search.width()),
            tried: Vec::new(),
            children: search.children(),
            kinds: Vec::new(),
            scratch: search.children(),
            ordering: MoveOrdering::new(search),
            nodes: 0,
            next_restart: 0,
        }
    }

    /// Drops the line in hand.
    fn abandon(&mut self) {
        self.frames = Vec::new();
        self.candidates = Vec::new();
        self.keys.clear();
        self.tried.clear();
        self.trail.clear();
    }

    /// Says whether the line in hand is taken up again. If not, sets the time of the next restart.
    ///
    /// Its first moves were chosen before anyone knew how much hangs on them. So now and then the
    /// search starts afresh, and chooses them with more care. What is proved stays in the table.
    fn resume_or_restart(&mut self, goal: Goal) -> bool {
        let is_same = self.frames.first().is_some_and(|root| root.goal == goal);
        if is_same && self.nodes < self.next_restart {
            return true;
        }
        if is_same {
            for (depth, frame) in self.frames.iter().enumerate() {
                let so_far = self.nodes - frame.nodes_before;
                self.ordering
                    .expect_at_least(depth, RESTART_FACTOR * so_far);
            }
        }
        self.next_restart = RESTART_FACTOR * self.nodes;
        false
    }

    /// The bound that settles the root's goal, or `None` if the work runs out first.
    fn run(&mut self, task: &mut Task, goal: Goal, work: &mut Work) -> Result<Option<Bound>, Halt> {
        const BETWEEN_REPORTS: u64 = 64;
        let search = task.search;
        let mut reported = self.nodes;
        // The bound of the position that has just left the trail, for its own mover.
        let mut settled = None;
        if !self.resume_or_restart(goal) {
            self.abandon();
            self.trail.push(task.root, search.budget)?;
            settled = self.enter(search, task.knowledge, goal, work)?;
        }
        while !self.frames.is_empty() {
            debug_assert_eq!(self.frames.len(), self.trail.len());
            if let Some(bound) = settled.take() {
                self.hear(bound)?;
            }
            let frame = &self.frames[self.frames.len() - 1];
            if frame.goal.is_reached_by(frame.best)
                || self.candidates.len() == frame.candidate_floor
            {
                settled = Some(self.leave(search, task.knowledge));
                continue;
            }
            if work.is_used_up() {
                break;
            }
            if self.nodes - reported >= BETWEEN_REPORTS {
                search.budget.spend(self.nodes - reported)?;
                reported = self.nodes;
            }
            settled = self.try_next_move(search, task.knowledge, work)?;
        }
        search.budget.spend(self.nodes - reported)?;
        Ok(settled)
    }

    #[inline]
    fn try_next_move(
        &mut self,
        search: Search,
        knowledge: &Knowledge,
        work: &mut Work,
    ) -> Result<Option<Bound>, Halt> {
        let (Some(frame), Some(next)) = (self.frames.last_mut(), self.candidates.pop()) else {
            broken("alpha-beta has no move left to try");
        };
        frame.trying = Some(next);
        let goal = frame.goal.after(next.turn);
        self.trail
            .push_new(self.keys.get(next.child), search.budget)?;
        Ok(self.enter(search, knowledge, goal, work)?)
    }

    /// Tells the top frame the bound on the position after the move that it is trying.
    #[inline]
    fn hear(&mut self, bound: Bound) -> Result<()> {
        let depth = self.frames.len() - 1;
        let frame = &mut self.frames[depth];
        let Some(tried) = frame.trying.take() else {
            broken("a bound came for no move")
        };
        let worth = bound_before(bound, tried.turn)?;
        frame.best = frame.best.max(worth);
        self.tried.push(tried.kind);
        // Where every move fails their order doesn't matter, so only a success teaches something.
        if frame.goal.is_reached_by(worth) {
            let nodes = self.nodes - frame.nodes_before;
            self.ordering
                .note_cut_off(depth, &self.tried[frame.tried_floor..], nodes);
        }
        Ok(())
    }

    /// Removes the top frame, whose `best` settles its goal, and records that bound.
    #[inline]
    fn leave(&mut self, search: Search, knowledge: &mut Knowledge) -> Bound {
        /// What took no more nodes than this is found again quicker than it is fetched.
        const CHEAP_NODES: u64 = 2;
        let (Some(frame), Some(bounds)) = (self.frames.pop(), &mut knowledge.bounds) else {
            broken("alpha-beta left a frame that it never entered");
        };
        let depth = self.frames.len();
        let nodes = self.nodes - frame.nodes_before;
        // The root and its children are kept in any case, since the best move is read from them.
        if nodes > CHEAP_NODES || depth < 2 {
            let window = Window::one_sided(frame.best, frame.goal, knowledge.scoring);
            bounds.narrow(self.trail.last(), window, nodes, search.budget);
        }
        self.ordering.note_size(depth, nodes);
        self.candidates.truncate(frame.candidate_floor);
        self.keys.truncate(frame.key_floor);
        self.tried.truncate(frame.tried_floor);
        self.trail.pop();
        frame.best
    }

    /// Gives the trail's last position a frame; or, if it is finished or known well enough, takes
    /// it off the trail and gives its bound.
    fn enter(
        &mut self,
        search: Search,
        knowledge: &Knowledge,
        goal: Goal,
        work: &mut Work,
    ) -> Result<Option<Bound>> {
        let position = self.trail.last();
        let known = knowledge
            .window(position)
            .unwrap_or(Window::open(knowledge.scoring));
        let mut settled = known.settles(goal);
        if settled.is_none()
            && let Some(ending) = self.children.of(search.machine, position)?
        {
            settled = Some(Verdict::of_ending(ending, knowledge.scoring).worth().into());
        }
        if settled.is_some() {
            self.trail.pop();
            return Ok(settled);
        }

        // A move's kind is read off before a symmetry disguises it.
        self.kinds.clear();
        self.kinds.extend(
            self.children
                .positions()
                .map(|child| MoveKind::between(position, child)),
        );
        search.machine.canonicalize(self.children.words_mut())?;
        self.keys.reserve(self.children.len(), search.budget)?;
        search.budget.grow(&mut self.frames, 1)?;
        let mut frame = Frame {
            goal,
            best: -UNBOUNDED,
            trying: None,
            candidate_floor: self.candidates.len(),
            key_floor: self.keys.len(),
            tried_floor: self.tried.len(),
            nodes_before: self.nodes,
        };
        self.nodes += 1;
        work.add(WORK_FACTOR * work_of(&self.children));

        self.sift_finished(search, &mut frame, knowledge.scoring)?;
        if !goal.is_reached_by(frame.best) {
            self.sift_known(knowledge, &mut frame)?;
        }
        if !goal.is_reached_by(frame.best) {
            self.rank(search, frame.candidate_floor, work)?;
        }
        self.frames.push(frame);
        Ok(None)
    }

    /// Deals with the moves that end the game, and makes candidates of the others.
    #[inline]
    fn sift_finished(&mut self, search: Search, frame: &mut Frame, scoring: bool) -> Result<()> {
        for (index, child) in self.children.positions().enumerate() {
            let turn = self.children.turn(index);
            let Some(ending) = search.machine.ending(child, &mut self.scratch)? else {
                let kind = self.kinds[index];
                self.candidates.push(Candidate {
                    child: index,
                    turn,
                    kind,
                    promise: 0,
                });
                continue;
            };
            let worth = turn.back_up(Verdict::of_ending(ending, scoring).worth())?;
            frame.best = frame.best.max(worth.into());
            if frame.goal.is_reached_by(worth) {
                break;
            }
        }
        Ok(())
    }

    /// Deals with the candidates that the tables settle, and keeps the keys of the others.
    #[inline]
    fn sift_known(&mut self, knowledge: &Knowledge, frame: &mut Frame) -> Result<()> {
        if let Some(bounds) = &knowledge.bounds {
            for candidate in &self.candidates[frame.candidate_floor..] {
                bounds.prefetch(self.children.position(candidate.child));
            }
        }
        let mut kept = frame.candidate_floor;
        for index in frame.candidate_floor..self.candidates.len() {
            let candidate = self.candidates[index];
            let child = self.children.position(candidate.child);
            if let Some(window) = knowledge.window(child)
                && let Some(bound) = window.before(candidate.turn)?.settles(frame.goal)
            {
                frame.best = frame.best.max(bound);
                if frame.goal.is_reached_by(bound) {
                    break;
                }
                continue;
            }
            self.candidates[kept] = Candidate {
                child: self.keys.len(),
                ..candidate
            };
            self.keys.push(child);
            kept += 1;
        }
        self.candidates.truncate(kept);
        Ok(())
    }

    /// Puts the new candidates in order. Among equals, the move that was listed first goes first.
    fn rank(&mut self, search: Search, floor: usize, work: &mut Work) -> Result<()> {
        let candidates = &mut self.candidates[floor..];
        if candidates.len() < 2 {
            return Ok(());
        }
        let care = self
            .ordering
            .care_at(self.frames.len(), candidates.len(), work.left());
        for candidate in candidates.iter_mut() {
            let child = self.keys.get(candidate.child);
            candidate.promise =
                self.ordering
                    .promise(search, child, candidate.turn, candidate.kind, care)?;
        }
        work.add(self.ordering.take_work());
        candidates.sort_unstable_by_key(|candidate| (candidate.promise, Reverse(candidate.child)));
        Ok(())
    }
}
