//! The cut-off search: fail-soft alpha-beta with a null window.
//!
//! It asks whether the root's worth reaches a goal. A position does as soon as one move does, and
//! its other moves are then cut off; it doesn't if every move falls short. Either way the search
//! learns a bound: a lower one that reaches the goal, or an upper one that doesn't. A win within so
//! many plies is a goal too, and a value is found by asking for several.
//!
//! Unless the goal limits the plies it needs a game without cycles, and says so when it meets one.

mod busy;
mod ordering;
mod worker;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::halt::Halt;
use super::method::{Claim, Finding, Method, MethodName, Odds, Question, Role, Side, Task};
use super::scale::{Scale, WON};
use super::search::Work;
use super::table::{MOST_DIRECT_BITS, Writers};
use super::transposition::MOST_PLIES;
use super::window::{Bound, Goal, Window};
use crate::base::{broken, fork_join};
use crate::game::Verdict;
use busy::Busy;
use worker::{Round, Worker};

/// With short keys, the most work that it gets before an exhaustive search joins in: about 0.1 s.
const HEAD_START: u64 = 1 << 23;

/// A win within so few plies is left to the depth-limited search, which keeps no table for it.
const FEW_PLIES: u64 = 8;

/// The search starts again from the root each time that its nodes have grown so many times over.
/// They count over all questions, as does what the ordering has learnt.
const RESTART_FACTOR: u64 = 4;

/// Threads pay only in a search that has already taken this many nodes.
const WORTH_THREADS: u64 = 10_000;

#[derive(Default)]
pub struct AlphaBeta {
    /// The first is always at work.
    workers: Vec<Worker>,
    nodes: u64,
    next_restart: u64,
    quest: Quest,
}

/// The search at one root.
#[derive(Default)]
struct Quest {
    /// Of the lines in hand.
    goal: Option<Goal>,
    /// What the goals so far have shown.
    window: Option<Window>,
    busy: Option<Busy>,
    nodes: u64,
    /// The nodes since the table could no longer grow.
    crowded_nodes: u64,
    /// Set after an error, so that the one reported is the one that a single worker meets.
    is_alone: bool,
}

fn goal_of(claim: Claim) -> Goal {
    let won = WON - Bound::from(claim.plies);
    Goal(match claim.winner {
        Side::Mover => won,
        Side::Opponent => 1 - won,
    })
}

/// The next step to a value, from bounds that haven't met: first who wins, and then how soon.
fn next_goal(window: Window) -> Goal {
    if window.low <= 0 && window.high > 0 {
        return Goal::WIN;
    }
    if window.low < 0 && window.high == 0 {
        return Goal::NO_LOSS;
    }
    let [fewest, most] = [
        window.low.abs().max(window.high.abs()),
        window.low.abs().min(window.high.abs()),
    ]
    .map(|size| (WON - size) as u64);
    // A short win is quickly ruled out, and a long one may be far too long.
    let plies = fewest.midpoint(most).min(2 * fewest + FEW_PLIES);
    let winner = if window.low > 0 {
        Side::Mover
    } else {
        Side::Opponent
    };
    goal_of(Claim { winner, plies })
}

impl Method for AlphaBeta {
    fn name(&self) -> MethodName {
        MethodName::AlphaBeta
    }

    fn role(&self, task: &Task) -> Option<Role> {
        const AGAINST_DIRECT: u64 = 64;
        const AGAINST_SHORT_KEYS: u64 = 16;
        /// The plies take far more cut-off search than who wins does, and no more of any other.
        const AGAINST_FOR_PLIES: u64 = 4;
        let scoring = task.knowledge.scoring;
        // With short keys an exhaustive search is likely to get a direct table, where a move costs
        // a tenth of what it does here.
        let has_short_keys = task.search.machine.bits() <= MOST_DIRECT_BITS;
        let against = if task.knowledge.values.is_direct() {
            AGAINST_DIRECT
        } else {
            AGAINST_SHORT_KEYS
        };
        // A cycle below the root doesn't rule it out, since cut-offs may keep it away from that.
        let odds = match task.question {
            // Its bounds are scores, and a win by endless play is none.
            Question::Reaches(..) if scoring && task.favours_a_player() => return None,
            Question::Reaches(..) if has_short_keys => Odds {
                head_start: HEAD_START,
                against,
            },
            Question::Reaches(..) => Odds::EVEN,
            _ if scoring => return None,
            Question::Wins(claim) if (FEW_PLIES + 1..=MOST_PLIES).contains(&claim.plies) => {
                Odds::EVEN
            }
            Question::Value if task.favours_a_player() || self.is_too_deep() => return None,
            // A table that is saved is to hold the plies of what follows too.
            Question::Value if task.search.budget.is_saving() => return None,
            Question::Value if has_short_keys => Odds {
                head_start: 0,
                against,
            },
            Question::Value => Odds {
                against: AGAINST_FOR_PLIES,
                ..Odds::EVEN
            },
            _ => return None,
        };
        Some(Role::Shortcut(odds))
    }

    fn advance(&mut self, task: &mut Task, work: &mut Work) -> Result<Option<Finding>, Halt> {
        let scale = task.knowledge.scale();
        let finding = match task.question {
            Question::Reaches(goal, _) => self.reaches(task, goal, work)?,
            Question::Wins(claim) => {
                let goal = goal_of(claim);
                let holds = |bound| goal.is_reached_by(bound) == (claim.winner == Side::Mover);
                self.settle(task, goal, work)?
                    .map(holds)
                    .map(Finding::Holds)
            }
            Question::Value => self.value(task, scale, work)?.map(Finding::Value),
            _ => broken("alpha-beta has no goal"),
        };
        if let Some(worker) = self.workers.first() {
            task.report_depth(worker.trail.len(), &mut worker.trail.positions().rev());
        }
        Ok(finding)
    }

    fn rest(&mut self) {
        self.quest = Quest::default();
        self.workers.iter_mut().for_each(Worker::abandon);
    }
}

impl AlphaBeta {
    fn reaches(
        &mut self,
        task: &mut Task,
        goal: Goal,
        work: &mut Work,
    ) -> Result<Option<Finding>, Halt> {
        let scale = task.knowledge.scale();
        // A goal beyond a win or a loss would be taken for one on the plies.
        let bound = match scale.coarse(scale.open()).settles(goal) {
            Some(_) if scale == Scale::Plies => {
                return Ok(Some(Finding::Worth(Window::open(false))));
            }
            _ => self.settle(task, goal, work)?,
        };
        Ok(bound.map(|bound| Finding::Worth(scale.coarse(scale.one_sided(bound, goal)))))
    }

    /// Whether the value has more plies than the table can tell.
    fn is_too_deep(&self) -> bool {
        let is_long = |bound: Bound| bound != 0 && WON - bound.abs() > Bound::from(MOST_PLIES / 4);
        self.quest.window.is_some_and(|it| {
            it.low.signum() == it.high.signum() && is_long(it.low) && is_long(it.high)
        })
    }

    fn value(
        &mut self,
        task: &mut Task,
        scale: Scale,
        work: &mut Work,
    ) -> Result<Option<Verdict>, Halt> {
        loop {
            let window = *self.quest.window.get_or_insert(scale.open());
            if window.low == window.high {
                let plies = (WON - window.low.abs()) as u64;
                let value = match window.low.signum() {
                    1 => Verdict::Win(plies),
                    -1 => Verdict::Loss(plies),
                    _ => Verdict::Draw,
                };
                // Without room to remember it, it is still the answer.
                _ = task.knowledge.set_value(task.root, value, task.search);
                return Ok(Some(value));
            }
            if self.is_too_deep() {
                return Ok(None);
            }
            let goal = next_goal(window);
            let Some(bound) = self.settle(task, goal, work)? else {
                return Ok(None);
            };
            self.quest.window = Some(window.intersection(scale.one_sided(bound, goal)));
        }
    }

    /// The bound that settles a goal for the root, or `None` if the work runs out first.
    fn settle(
        &mut self,
        task: &mut Task,
        goal: Goal,
        work: &mut Work,
    ) -> Result<Option<Bound>, Halt> {
        if self.workers.is_empty() {
            self.workers.push(Worker::new(task.search));
        }
        self.resume_or_restart(goal);
        loop {
            let outcomes = self.round(task, goal, work)?;
            let has_rivals = outcomes.len() > 1;
            if let Some(bound) = outcomes.iter().find_map(|outcome| *outcome.as_ref().ok()?) {
                self.quest.goal = None;
                return Ok(Some(bound));
            }
            match outcomes.into_iter().find_map(Result::err) {
                Some(halt) if has_rivals && halt.is_error_in_rules() => {
                    self.quest.is_alone = true;
                    self.abandon_lines();
                }
                Some(halt) => return Err(halt),
                None if work.is_used_up() => return Ok(None),
                None => {}
            }
        }
    }

    fn abandon_lines(&mut self) {
        self.quest.busy = None;
        self.workers.iter_mut().for_each(Worker::abandon);
    }

    /// The first moves of the lines in hand were chosen before anyone knew how much hangs on them.
    /// So now and then the search starts afresh, and chooses them with more care. What is proved
    /// stays in the table.
    fn resume_or_restart(&mut self, goal: Goal) {
        let is_same = self.quest.goal.replace(goal) == Some(goal);
        if is_same && self.nodes < self.next_restart {
            return;
        }
        if is_same {
            for worker in &mut self.workers {
                worker.expect_more(RESTART_FACTOR);
            }
        }
        self.next_restart = RESTART_FACTOR * self.nodes;
        self.abandon_lines();
    }

    /// Makes room in the table, and runs all threads until one of them comes back.
    fn round(
        &mut self,
        task: &mut Task,
        goal: Goal,
        work: &mut Work,
    ) -> Result<Vec<Result<Option<Bound>, Halt>>, Halt> {
        /// A round with less room than this part of the table isn't worth starting threads for.
        const LEAST_PART: usize = 64;
        let search = task.search;
        let is_large = self.quest.nodes >= WORTH_THREADS && !self.quest.is_alone;
        let threads = if is_large { search.budget.threads() } else { 1 };
        while self.workers.len() < threads {
            self.workers
                .push(self.workers[0].helper(search, self.workers.len()));
        }
        if threads > 1 {
            self.quest.busy.get_or_insert_with(Busy::new);
        } else {
            self.quest.busy = None;
        }
        let bounds = task.knowledge.bounds_mut(search)?;
        bounds.make_room(threads + bounds.len() / LEAST_PART, search.budget);
        // Who wins may be worth hours in a table that forgets, and is what the others fall back on.
        let is_swamped = self.quest.crowded_nodes > 2 * bounds.capacity() as u64;
        if is_swamped && !matches!(task.question, Question::Reaches(..)) {
            return Err(search.budget.out_of_memory().into());
        }
        let room = bounds.room();
        let knowledge = &*task.knowledge;
        let round = Round {
            search,
            knowledge,
            bounds: knowledge
                .bounds
                .as_ref()
                .unwrap_or_else(|| broken("the table of bounds is gone")),
            scale: knowledge.scale(),
            root: task.root,
            goal,
            busy: self.quest.busy.as_ref(),
            writers: if threads > 1 {
                Writers::Several
            } else {
                Writers::One
            },
            room: room.map_or(usize::MAX, |room| room / threads),
            work: work.left(),
            is_over: &AtomicBool::new(false),
        };
        let outcomes = fork_join(&mut self.workers[..threads], |worker| {
            let outcome = worker.run(&round).map_err(|halt| halt.along(&worker.trail));
            round.is_over.store(true, Relaxed);
            outcome
        });
        let bounds = task.knowledge.bounds_mut(search)?;
        for worker in &mut self.workers[..threads] {
            let tally = std::mem::take(&mut worker.tally);
            bounds.count(tally.added);
            work.add(tally.work / threads as u64);
            self.nodes += tally.nodes;
            self.quest.nodes += tally.nodes;
            if room.is_none() {
                self.quest.crowded_nodes += tally.nodes;
            }
        }
        Ok(outcomes)
    }
}
