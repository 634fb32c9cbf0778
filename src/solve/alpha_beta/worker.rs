//! One thread's line of play in the cut-off search.
//!
//! All threads start at the root, and share the table. Where one is trying a position's first move
//! the others follow it, since that move may be the only one needed. Once it has failed they each
//! take another, and leave those that are being searched for last. This is a form of ABDADA.

use std::cmp::Reverse;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::busy::{Busy, Errand, Mark};
use super::ordering::{Care, Move, MoveKind, MoveOrdering};
use crate::base::{Result, broken};
use crate::game::{Children, Outlook, Turn, Verdict};
use crate::solve::halt::Halt;
use crate::solve::keys::Keys;
use crate::solve::knowledge::Knowledge;
use crate::solve::scale::Scale;
use crate::solve::search::{Search, work_of};
use crate::solve::table::Writers;
use crate::solve::trail::Trail;
use crate::solve::transposition::TranspositionTable;
use crate::solve::window::{Bound, Goal, UNBOUNDED, Window};

/// Looking at each child and ordering the moves make a node so much dearer than listing them.
const WORK_FACTOR: u64 = 4;

/// With no more moves than this, it pays to look a ply past each before any is tried.
const FEW_MOVES: usize = 8;

/// Threads take note of each other only where a position usually takes so many nodes.
const WORTH_SHARING: u64 = 48;

const NODES_BETWEEN_REPORTS: u64 = 128;

/// The time between two growths of the table, and what it allows.
pub struct Round<'a> {
    pub search: Search<'a>,
    pub knowledge: &'a Knowledge,
    pub bounds: &'a TranspositionTable,
    pub scale: Scale,
    pub root: &'a [u64],
    pub goal: Goal,
    /// If there are several threads.
    pub busy: Option<&'a Busy>,
    pub writers: Writers,
    /// The entries that each thread may add, and the work that it may take.
    pub room: usize,
    pub work: u64,
    /// Raised by the first thread to come back.
    pub is_over: &'a AtomicBool,
}

/// A move that is still to be searched.
#[derive(Clone, Copy)]
struct Candidate {
    /// The index of the position after it, among the `keys`.
    child: usize,
    turn: Turn,
    kind: MoveKind,
    /// How many moves it leaves, if it is known not to end the game or lose at once.
    replies: Option<u32>,
    /// The greatest is tried first.
    promise: i64,
}

/// A position on the trail.
struct Frame {
    goal: Goal,
    /// Once it reaches the goal, a lower bound on the worth. Until then, an upper bound on every
    /// move that has been dealt with.
    best: Bound,
    /// The move being searched, and the mark that tells the other threads so.
    trying: Option<Candidate>,
    mark: Option<Mark>,
    /// How many of the `candidates`, `keys` and `tried` belong to the frames below.
    candidate_floor: usize,
    key_floor: usize,
    tried_floor: usize,
    nodes_before: u64,
}

/// What a worker has done in this round.
#[derive(Default)]
pub struct Tally {
    pub nodes: u64,
    pub added: usize,
    pub work: u64,
}

#[repr(align(128))]
pub struct Worker {
    frames: Vec<Frame>,
    /// The position of each frame, and for a moment that of the child being entered.
    pub trail: Trail,
    /// For each frame in turn, its moves that are left, with the most promising last.
    candidates: Vec<Candidate>,
    keys: Keys,
    /// For each frame in turn, the moves that it has searched.
    tried: Vec<MoveKind>,
    /// Of the position being entered.
    children: Children,
    outlooks: Vec<Outlook>,
    scratch: Children,
    has_sudden_wins: bool,
    /// What was learnt of good moves, which outlasts any one question.
    ordering: MoveOrdering,
    /// The positions that have been given a frame.
    nodes: u64,
    pub tally: Tally,
}

impl Round<'_> {
    /// The bound that settles a position's goal, if the tables have one.
    #[inline(always)]
    fn recall(&self, key: &[u64], goal: Goal) -> Option<Bound> {
        let window = match self.knowledge.value(key) {
            Some(verdict) => self.scale.exactly(verdict),
            None => self.bounds.get(key)?,
        };
        window.settles(goal)
    }

    #[inline]
    fn window_of(&self, outlook: Outlook) -> Window {
        match outlook {
            Outlook::Ended(ending) => self
                .scale
                .exactly(Verdict::of_ending(ending, self.knowledge.scoring)),
            Outlook::WinsAtOnce => self.scale.exactly(Verdict::Win(1)),
            Outlook::Moves(_) => self.scale.unfinished(),
        }
    }

    /// Whether the goal is a win or a loss within so many plies, which no line outlasts.
    fn limits_plies(&self) -> bool {
        self.scale == Scale::Plies && self.goal.0.abs() > 1
    }
}

impl Worker {
    pub fn new(search: Search) -> Self {
        Self {
            frames: Vec::new(),
            trail: Trail::new(search.width()),
            candidates: Vec::new(),
            keys: Keys::new(search.width()),
            tried: Vec::new(),
            children: search.children(),
            outlooks: Vec::new(),
            scratch: search.children(),
            has_sudden_wins: search.machine.has_sudden_wins(),
            ordering: MoveOrdering::new(search),
            nodes: 0,
            tally: Tally::default(),
        }
    }

    /// Another, which starts with what this one has learnt.
    pub fn helper(&self, search: Search, number: usize) -> Self {
        Self {
            ordering: self.ordering.fork(number as u64),
            ..Self::new(search)
        }
    }

    /// Drops the line in hand.
    pub fn abandon(&mut self) {
        if self.trail.len() > 0 {
            self.frames = Vec::new();
            self.candidates = Vec::new();
            self.keys.clear();
            self.tried.clear();
            self.trail.clear();
        }
    }

    /// Takes each position of the line in hand to need so many times the nodes that it has had.
    pub fn expect_more(&mut self, factor: u64) {
        for (depth, frame) in self.frames.iter().enumerate() {
            self.ordering
                .expect_at_least(depth, factor * (self.nodes - frame.nodes_before));
        }
    }

    /// The bound that settles the root's goal, or `None` if the round ends first.
    pub fn run(&mut self, round: &Round) -> Result<Option<Bound>, Halt> {
        let mut reported = self.nodes;
        // The bound of the position that has just left the trail, for its own mover.
        let mut settled = None;
        if self.frames.is_empty() {
            self.trail.push(round.root, round.search.budget)?;
            settled = self.enter(round, round.goal)?;
        }
        while let Some(frame) = self.frames.last() {
            debug_assert_eq!(self.frames.len(), self.trail.len());
            if let Some(bound) = settled.take() {
                self.hear(round, bound)?;
            } else if frame.goal.is_reached_by(frame.best)
                || self.candidates.len() == frame.candidate_floor
            {
                settled = Some(self.leave(round));
            } else if self.tally.work >= round.work || self.tally.added >= round.room {
                break;
            } else if self.nodes - reported < NODES_BETWEEN_REPORTS {
                settled = self.try_next_move(round)?;
            } else if round.is_over.load(Relaxed) {
                break;
            } else {
                round.search.budget.spend(self.nodes - reported)?;
                reported = self.nodes;
                settled = self.drop_what_is_settled(round);
            }
        }
        let spent = round.search.budget.spend(self.nodes - reported);
        // A stop can wait if this is the answer.
        Ok(settled.map_or_else(|| spent.map(|()| None), |bound| Ok(Some(bound)))?)
    }

    /// If another thread has settled a position of the trail, takes that off it, and gives its bound.
    fn drop_what_is_settled(&mut self, round: &Round) -> Option<Bound> {
        /// Deeper positions are soon done anyway, and a line may be a million plies long.
        const WATCHED: usize = 64;
        let busy = round.busy?;
        let line = self.frames.iter().zip(self.trail.positions()).take(WATCHED);
        let (depth, bound) = line.enumerate().find_map(|(depth, (frame, position))| {
            let is_shared = self.ordering.usual_nodes(depth) >= WORTH_SHARING;
            Some((
                depth,
                is_shared.then(|| round.recall(position, frame.goal))??,
            ))
        })?;
        while self.frames.len() > depth {
            if let Some(mark) = self.pop_frame().mark {
                busy.unmark(mark);
            }
        }
        Some(bound)
    }

    #[inline]
    fn try_next_move(&mut self, round: &Round) -> Result<Option<Bound>, Halt> {
        let Search { machine, budget } = round.search;
        let depth = self.frames.len() - 1;
        if let Some(busy) = round.busy
            && self.ordering.usual_nodes(depth) >= WORTH_SHARING
        {
            self.heed_others(busy);
        }
        let frame = &mut self.frames[depth];
        let Some(next) = self.candidates.pop() else {
            broken("alpha-beta has no move left to try");
        };
        frame.trying = Some(next);
        let goal = round.scale.after(frame.goal, next.turn);
        let child = self.keys.get(next.child);
        if next.replies.is_none() {
            self.outlooks.clear();
            machine.look_ahead(child, &mut self.scratch, &mut self.outlooks)?;
            self.tally.work += work_of_outlooks(&self.outlooks);
            if let Some(bound) = round.window_of(self.outlooks[0]).settles(goal) {
                return Ok(Some(bound));
            }
        }
        if round.limits_plies() {
            self.trail.push(child, budget)?;
        } else {
            self.trail.push_new(child, budget)?;
        }
        Ok(self.enter(round, goal)?)
    }

    /// Puts the move that this thread should take last among the top frame's, and marks it.
    fn heed_others(&mut self, busy: &Busy) {
        let depth = self.frames.len() - 1;
        let frame = &mut self.frames[depth];
        let moves = &mut self.candidates[frame.candidate_floor..];
        let errand_of = |candidate: &Candidate| busy.errand(self.keys.get(candidate.child));
        let is_fresh = self.tried.len() == frame.tried_floor;
        let followed = moves
            .iter()
            .position(|it| is_fresh && errand_of(it) == Some(Errand::First));
        let free = moves.iter().rposition(|it| errand_of(it).is_none());
        if followed.is_none()
            && let Some(free) = free
        {
            let is_first = is_fresh && moves.iter().all(|it| errand_of(it).is_none());
            let errand = if is_first {
                Errand::First
            } else {
                Errand::Later
            };
            frame.mark = busy.mark(self.keys.get(moves[free].child), errand);
        }
        if let Some(chosen) = followed.or(free) {
            moves[chosen..].rotate_left(1);
        }
    }

    /// Tells the top frame the bound on the position after the move that it is trying.
    #[inline]
    fn hear(&mut self, round: &Round, bound: Bound) -> Result<()> {
        let depth = self.frames.len() - 1;
        let frame = &mut self.frames[depth];
        let Some(tried) = frame.trying.take() else {
            broken("a bound came for no move")
        };
        if let Some((busy, mark)) = round.busy.zip(frame.mark.take()) {
            busy.unmark(mark);
        }
        let worth = round.scale.before(bound, tried.turn)?;
        frame.best = frame.best.max(worth);
        self.tried.push(tried.kind);
        let moves = &self.tried[frame.tried_floor..];
        let had_choice = moves.len() > 1 || self.candidates.len() > frame.candidate_floor;
        // Where every move fails their order doesn't matter, so only a success teaches something.
        if frame.goal.is_reached_by(worth) && had_choice {
            let nodes = self.nodes - frame.nodes_before;
            self.ordering
                .note_cut_off(self.trail.last(), depth, moves, nodes);
        }
        Ok(())
    }

    /// Removes the top frame, whose `best` settles its goal, and records that bound.
    #[inline]
    fn leave(&mut self, round: &Round) -> Bound {
        let depth = self.frames.len() - 1;
        let frame = &self.frames[depth];
        let nodes = self.nodes - frame.nodes_before;
        // What took one node is found again as quickly as it is fetched. The root and its children
        // are kept in any case, since the best move is read from them.
        if nodes > 1 || depth < 2 {
            let window = round.scale.one_sided(frame.best, frame.goal);
            let is_added = round
                .bounds
                .put(self.trail.last(), window, nodes, round.writers);
            self.tally.added += usize::from(is_added);
        }
        self.ordering.note_size(depth, nodes);
        self.pop_frame().best
    }

    #[inline]
    fn pop_frame(&mut self) -> Frame {
        let Some(frame) = self.frames.pop() else {
            broken("alpha-beta left a frame that it never entered");
        };
        self.candidates.truncate(frame.candidate_floor);
        self.keys.truncate(frame.key_floor);
        self.tried.truncate(frame.tried_floor);
        self.trail.pop();
        frame
    }

    /// Gives the trail's last position a frame; or, if it is finished or known well enough, takes
    /// it off the trail and gives its bound.
    #[inline]
    fn enter(&mut self, round: &Round, goal: Goal) -> Result<Option<Bound>> {
        let Search { machine, budget } = round.search;
        let position = self.trail.last();
        let mut settled = round.recall(position, goal);
        if settled.is_none()
            && let Some(ending) = self.children.of(machine, position)?
        {
            settled = Some(round.window_of(Outlook::Ended(ending)).low);
        }
        if settled.is_some() {
            self.trail.pop();
            return Ok(settled);
        }
        self.keys.reserve(self.children.len(), budget)?;
        budget.grow(&mut self.frames, 1)?;
        let mut frame = Frame {
            goal,
            best: -UNBOUNDED,
            trying: None,
            mark: None,
            candidate_floor: self.candidates.len(),
            key_floor: self.keys.len(),
            tried_floor: self.tried.len(),
            nodes_before: self.nodes,
        };
        self.nodes += 1;
        self.tally.nodes += 1;
        self.tally.work += WORK_FACTOR * work_of(&self.children);
        // The children stay as they are, since a symmetry would disguise the kind of each move.
        self.keys
            .push_all(self.children.words(), self.children.len());
        machine.canonicalize(self.keys.words_from_mut(frame.key_floor))?;
        for child in self.keys.iter_from(frame.key_floor) {
            round.bounds.prefetch(child);
        }
        self.look_at_children(round)?;
        self.sift(round, &mut frame)?;
        if !goal.is_reached_by(frame.best) {
            self.rank(round, frame.candidate_floor)?;
        }
        self.frames.push(frame);
        Ok(None)
    }

    /// Finds the outlook of each child, or of none if that is left until its move is tried.
    #[inline]
    fn look_at_children(&mut self, round: &Round) -> Result<()> {
        let machine = round.search.machine;
        let moves = self.children.len();
        self.outlooks.clear();
        if self.ordering.counts_replies(self.frames.len(), moves)
            || self.has_sudden_wins && moves <= FEW_MOVES
        {
            machine.look_ahead(self.children.words(), &mut self.scratch, &mut self.outlooks)?;
            self.tally.work += work_of_outlooks(&self.outlooks);
        } else if !self.has_sudden_wins || self.frames.is_empty() {
            for child in self.children.positions() {
                let ending = machine.ending(child, &mut self.scratch)?;
                self.outlooks
                    .push(ending.map_or(Outlook::Moves(0), Outlook::Ended));
            }
        }
        Ok(())
    }

    /// Deals with the moves that their outlooks or the tables settle, and makes candidates of the
    /// others.
    #[inline]
    fn sift(&mut self, round: &Round, frame: &mut Frame) -> Result<()> {
        for (index, child) in self.keys.iter_from(frame.key_floor).enumerate() {
            let turn = self.children.turn(index);
            let goal = round.scale.after(frame.goal, turn);
            let outlook = self.outlooks.get(index);
            let evident = outlook.and_then(|&outlook| round.window_of(outlook).settles(goal));
            if let Some(bound) = evident.or_else(|| round.recall(child, goal)) {
                frame.best = frame.best.max(round.scale.before(bound, turn)?);
                if frame.goal.is_reached_by(frame.best) {
                    break;
                }
                continue;
            }
            self.candidates.push(Candidate {
                child: frame.key_floor + index,
                turn,
                kind: MoveKind::between(self.trail.last(), self.children.position(index)),
                replies: match outlook {
                    Some(&Outlook::Moves(replies)) => Some(replies),
                    _ => None,
                },
                promise: 0,
            });
        }
        Ok(())
    }

    /// Puts the new candidates in order. Among equals, the move that was listed first goes first.
    fn rank(&mut self, round: &Round, floor: usize) -> Result<()> {
        let candidates = &mut self.candidates[floor..];
        if candidates.len() < 2 {
            return Ok(());
        }
        let work_left = round.work.saturating_sub(self.tally.work);
        let mut care = self
            .ordering
            .care_at(self.frames.len(), candidates.len(), work_left);
        // Another thread has taken that care, and is about to be followed.
        if care.has_plays()
            && let Some(busy) = round.busy
            && candidates
                .iter()
                .any(|it| busy.errand(self.keys.get(it.child)).is_some())
        {
            care = Care::NONE;
        }
        for candidate in candidates.iter_mut() {
            let made = Move {
                parent: self.trail.last(),
                child: self.keys.get(candidate.child),
                turn: candidate.turn,
                kind: candidate.kind,
                replies: candidate.replies.unwrap_or(0),
            };
            candidate.promise = self.ordering.promise(round.search, made, care)?;
        }
        self.tally.work += self.ordering.take_work();
        candidates.sort_unstable_by_key(|candidate| (candidate.promise, Reverse(candidate.child)));
        Ok(())
    }
}

#[inline]
fn work_of_outlooks(outlooks: &[Outlook]) -> u64 {
    let moves = |outlook: &Outlook| match outlook {
        Outlook::Moves(moves) => u64::from(*moves),
        _ => 0,
    };
    outlooks.iter().map(|outlook| 1 + moves(outlook)).sum()
}
