//! Depth-limited search: can one side force a win within so many plies? It looks no deeper, so it
//! answers in games with cycles or with endless positions.

use super::halt::Halt;
use super::keys::Keys;
use super::knowledge::Knowledge;
use super::method::{Claim, Finding, Method, MethodName, Odds, Question, Role, Side, Task};
use super::search::{Search, Work, work_of};
use super::table::WinDepth;
use super::trail::Trail;
use crate::base::{Result, broken};
use crate::game::{Children, Verdict};

/// The most that a [`WinDepth`] can count.
pub const MOST_PLIES: u64 = u32::MAX as u64 - 3;
/// Shallower searches are quicker done again than remembered, so a sweep of them takes no memory.
const REMEMBERED_FROM: u64 = 5;

/// Tests the claim that is asked about.
pub struct DepthLimited(Prover);

/// Iterative deepening: tests ever longer wins of either side, and the first that holds is the value.
pub struct Deepening {
    prover: Prover,
    /// Every claim before this one has failed.
    next: Claim,
}

const SHORTEST_CLAIM: Claim = Claim {
    winner: Side::Mover,
    plies: 0,
};

/// A position on the trail.
struct Frame {
    claim: Claim,
    /// How many of the waiting children belong to the frames below.
    floor: usize,
}

struct Prover {
    frames: Vec<Frame>,
    /// The position of each frame, and for a moment that of the child being entered.
    trail: Trail,
    /// The children that are still to be looked at, with who the claimed winner is in each.
    waiting: Keys,
    winners: Vec<Side>,
    children: Children,
}

impl DepthLimited {
    pub fn new(search: Search) -> Self {
        Self(Prover::new(search))
    }
}

impl Method for DepthLimited {
    fn name(&self) -> MethodName {
        MethodName::DepthLimited
    }

    fn role(&self, task: &Task) -> Option<Role> {
        matches!(task.question, Question::Wins(_)).then_some(Role::Shortcut(Odds::EVEN))
    }

    fn advance(&mut self, task: &mut Task, work: &mut Work) -> Result<Option<Finding>, Halt> {
        const KEPT_BETWEEN_QUESTIONS: usize = 1 << 20;
        let Question::Wins(claim) = task.question else {
            broken("there is no claim to test")
        };
        if self.0.frames.is_empty() {
            let is_large = |[a, b]: &mut [super::table::Table<WinDepth>; 2]| {
                a.len() + b.len() > KEPT_BETWEEN_QUESTIONS
            };
            task.knowledge.win_depths.take_if(is_large);
        }
        Ok(self.0.test(task, claim, work)?.map(Finding::Holds))
    }

    fn rest(&mut self) {
        self.0.abandon();
    }
}

impl Deepening {
    pub fn new(search: Search) -> Self {
        Self {
            prover: Prover::new(search),
            next: SHORTEST_CLAIM,
        }
    }
}

impl Method for Deepening {
    fn name(&self) -> MethodName {
        MethodName::DepthLimited
    }

    fn role(&self, task: &Task) -> Option<Role> {
        let has_prospects = match task.question {
            Question::Everything | Question::Grundy | Question::SumIsWon | Question::Canonical => {
                false
            }
            _ if task.knowledge.scoring => false,
            // A win far shorter than asked is missed by a search that always goes the full depth.
            Question::Wins(claim) => self.next.plies <= claim.plies,
            Question::Value | Question::Reaches(..) => self.next.plies < MOST_PLIES,
        };
        has_prospects.then_some(Role::LongShot)
    }

    fn advance(&mut self, task: &mut Task, work: &mut Work) -> Result<Option<Finding>, Halt> {
        while !work.is_used_up() && self.role(task).is_some() {
            let Claim { winner, plies } = self.next;
            let (value, after) = match winner {
                Side::Mover => (
                    Verdict::Win(plies),
                    Claim {
                        winner: Side::Opponent,
                        plies,
                    },
                ),
                Side::Opponent => (
                    Verdict::Loss(plies),
                    Claim {
                        winner: Side::Mover,
                        plies: plies + 1,
                    },
                ),
            };
            match self.prover.test(task, self.next, work)? {
                Some(true) => {
                    // Without room to remember it, it is still the answer.
                    _ = task.knowledge.set_value(task.root, value, task.search);
                    return Ok(Some(Finding::Value(value)));
                }
                Some(false) => self.next = after,
                None => {}
            }
        }
        Ok(None)
    }

    fn rest(&mut self) {
        self.prover.abandon();
        self.next = SHORTEST_CLAIM;
    }
}

impl Prover {
    fn new(search: Search) -> Self {
        Self {
            frames: Vec::new(),
            trail: Trail::new(search.width()),
            waiting: Keys::new(search.width()),
            winners: Vec::new(),
            children: search.children(),
        }
    }

    fn abandon(&mut self) {
        self.frames.clear();
        self.trail.clear();
        self.waiting.clear();
        self.winners.clear();
    }

    /// Whether the claim holds for the root. `None` if the work runs out first; the same claim then
    /// goes on from there.
    fn test(
        &mut self,
        task: &mut Task,
        claim: Claim,
        work: &mut Work,
    ) -> Result<Option<bool>, Halt> {
        self.run(task, claim, work).map_err(|error| {
            let halt = Halt::from(error).along(&self.trail);
            if halt.is_out_of_memory() {
                task.knowledge.win_depths = None;
            }
            halt
        })
    }

    fn run(&mut self, task: &mut Task, claim: Claim, work: &mut Work) -> Result<Option<bool>> {
        const BETWEEN_REPORTS: u64 = 64;
        let search = task.search;
        let mut unreported = 0;
        // Whether the claim holds in the position that has just left the trail.
        let mut settled = None;
        if self.frames.first().is_none_or(|root| root.claim != claim) {
            self.abandon();
            self.trail.push(task.root, search.budget)?;
            settled = self.enter(search, task.knowledge, claim, work)?;
            unreported += 1;
        }
        while let Some(&Frame { claim, floor }) = self.frames.last() {
            // One good move proves the mover's win, and one good defence refutes the opponent's.
            // When the moves run out without one, the opposite is true.
            let decisive = claim.winner == Side::Mover;
            let is_decided = settled == Some(decisive);
            if is_decided || self.waiting.len() == floor {
                let holds = if is_decided { decisive } else { !decisive };
                self.leave(search, task.knowledge, holds)?;
                settled = Some(holds);
                continue;
            }
            if work.is_used_up() {
                settled = None;
                break;
            }
            let Some(winner) = self.winners.pop() else {
                broken("a child has no claim")
            };
            self.trail.push(self.waiting.last(), search.budget)?;
            self.waiting.pop();
            let claim = Claim {
                winner,
                plies: claim.plies - 1,
            };
            settled = self.enter(search, task.knowledge, claim, work)?;
            unreported += 1;
            if unreported == BETWEEN_REPORTS {
                search.budget.spend(std::mem::take(&mut unreported))?;
            }
        }
        search.budget.spend(unreported)?;
        Ok(settled)
    }

    /// Gives the trail's last position a frame; or takes it off, and says whether the claim holds.
    #[inline]
    fn enter(
        &mut self,
        search: Search,
        knowledge: &Knowledge,
        claim: Claim,
        work: &mut Work,
    ) -> Result<Option<bool>> {
        self.children.clear();
        let settled = self.settle_or_expand(search, knowledge, claim)?;
        work.add(work_of(&self.children));
        if settled.is_some() {
            self.trail.pop();
            return Ok(settled);
        }
        self.waiting.reserve(self.children.len(), search.budget)?;
        self.frames.push(Frame {
            claim,
            floor: self.waiting.len(),
        });
        for index in (0..self.children.len()).rev() {
            self.waiting.push(self.children.position(index));
            self.winners
                .push(claim.winner.after(self.children.turn(index)));
        }
        Ok(None)
    }

    /// `None` only if the position has plies left and moves, which are then in `children`.
    #[inline]
    fn settle_or_expand(
        &mut self,
        search: Search,
        knowledge: &Knowledge,
        claim: Claim,
    ) -> Result<Option<bool>> {
        let position = self.trail.last();
        if let Some(value) = knowledge.value(position) {
            return Ok(Some(claim.is_met_by(value)));
        }
        if claim.plies >= REMEMBERED_FROM
            && let Some(depths) = &knowledge.win_depths
            && let Some(depth) = depths[claim.winner as usize].get(position)
        {
            if claim.plies >= depth.enough.into() {
                return Ok(Some(true));
            }
            if claim.plies < depth.least.into() {
                return Ok(Some(false));
            }
        }
        let is_met = |ending| claim.is_met_by(Verdict::of_ending(ending, false));
        if claim.plies == 0 {
            let ending = search.machine.ending(position, &mut self.children)?;
            return Ok(Some(ending.is_some_and(is_met)));
        }
        Ok(self
            .children
            .canonical_of(search.machine, position)?
            .map(is_met))
    }

    /// Removes the top frame, and remembers whether its claim holds.
    #[inline]
    fn leave(&mut self, search: Search, knowledge: &mut Knowledge, holds: bool) -> Result<()> {
        let Some(Frame { claim, floor }) = self.frames.pop() else {
            broken("there is no frame")
        };
        if claim.plies >= REMEMBERED_FROM {
            debug_assert!(claim.plies <= MOST_PLIES);
            let table = &mut knowledge.win_depths_mut(search)?[claim.winner as usize];
            let mut depth = table.get(self.trail.last()).unwrap_or(WinDepth::UNKNOWN);
            if holds {
                depth.enough = depth.enough.min(claim.plies as u32);
            } else {
                depth.least = depth.least.max(claim.plies as u32 + 1);
            }
            table.set(self.trail.last(), depth, search.budget)?;
        }
        self.waiting.truncate(floor);
        self.winners.truncate(floor);
        self.trail.pop();
        Ok(())
    }
}
