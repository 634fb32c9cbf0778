//! Picks a good move by the clock, in a game too large to solve. It reads what is proved and writes
//! nothing back, so a guess can't become an answer.

use super::halt::Halt;
use super::playout::playout;
use super::search::Search;
use super::solver::Solver;
use crate::base::{Instant, Result};
use crate::game::{Children, Turn, Verdict};

/// A guess at what a position is worth to its mover.
#[derive(Clone, Copy)]
struct Guess(f64);

/// A proved win is worth this, less its plies.
const WON: f64 = 1e15;
/// No estimate counts for more, so none is taken for a proof.
const GREATEST_ESTIMATE: f64 = WON / 4.0;
/// The search recurses, so its depth is bounded.
const DEEPEST: usize = 60;

/// Only guesses between these two matter.
#[derive(Clone, Copy)]
struct AlphaBeta {
    alpha: f64,
    beta: f64,
}

/// How far a position lies from the root, and how much further the search goes.
#[derive(Clone, Copy)]
struct Depth {
    so_far: usize,
    left: usize,
}

/// A move of the root, by its number.
#[derive(Clone, Copy)]
struct Rated {
    index: usize,
    guess: Guess,
}

struct Lookahead<'a> {
    solver: &'a Solver,
    search: Search<'a>,
    deadline: Instant,
    /// With an estimate only the best move's guess is needed. Without one, every losing move must
    /// show as lost, since random plays choose among the rest.
    has_estimate: bool,
    nodes: u64,
    /// Whether the last pass had to guess anywhere.
    has_guessed: bool,
    spare: Vec<Children>,
}

impl Guess {
    fn before(self, turn: Turn) -> Self {
        Guess(turn.gain as f64 + if turn.again { self.0 } else { -self.0 })
    }

    fn of(verdict: Verdict, depth: Depth) -> Self {
        let worth = verdict.worth() as f64;
        Guess(match verdict.plies() {
            Some(plies) => {
                worth * (WON - (plies as f64).min(GREATEST_ESTIMATE) - depth.so_far as f64)
            }
            None if verdict.is_endless() => worth * (WON - GREATEST_ESTIMATE),
            None => worth,
        })
    }

    fn is_decided(self) -> bool {
        self.0.abs() > WON / 2.0
    }
}

impl AlphaBeta {
    fn after(self, turn: Turn) -> Self {
        let alpha = self.alpha - turn.gain as f64;
        let beta = self.beta - turn.gain as f64;
        if turn.again {
            Self { alpha, beta }
        } else {
            Self {
                alpha: -beta,
                beta: -alpha,
            }
        }
    }
}

impl Solver {
    /// The number of the move to play in a position that has some.
    pub fn suggest(
        &self,
        position: &[u64],
        deadline: Instant,
        random: &mut fastrand::Rng,
    ) -> Result<usize, Halt> {
        /// Without an estimate, looking ahead finds only tactics, and gets this part of the time.
        const TACTICS_SHARE: u32 = 3;
        let began = Instant::now();
        let search = Search {
            machine: &*self.machine,
            budget: &self.budget,
        };
        let mut children = search.children();
        children.of(search.machine, position)?;
        let has_estimate = search.machine.estimate(position)?.is_some();
        let for_tactics = began + deadline.saturating_duration_since(began) / TACTICS_SHARE;
        let mut ahead = Lookahead {
            solver: self,
            search,
            deadline: if has_estimate { deadline } else { for_tactics },
            has_estimate,
            nodes: 0,
            has_guessed: true,
            spare: Vec::new(),
        };

        let unrated = |index| Rated {
            index,
            guess: Guess(0.0),
        };
        let mut moves: Vec<Rated> = (0..children.len()).map(unrated).collect();
        random.shuffle(&mut moves);
        let is_clear = |ahead: &Lookahead, moves: &[Rated]| {
            moves.len() < 2 || !ahead.has_guessed || moves[0].guess.is_decided()
        };
        for depth in 0..DEEPEST {
            if is_clear(&ahead, &moves) {
                break;
            }
            match ahead.rate(&children, &moves, depth)? {
                Some(rated) => moves = rated,
                None => break,
            }
        }
        if has_estimate || is_clear(&ahead, &moves) {
            return Ok(moves.first().map_or(0, |best| best.index));
        }
        ahead.deadline = deadline;
        moves.retain(|rated| !rated.guess.is_decided());
        Ok(ahead.by_playouts(&children, &moves, random)?)
    }

    /// The value of a position as far as it is proved, with some plies where those aren't known.
    fn recall(&self, position: &[u64]) -> Result<Option<Verdict>> {
        const SOME_PLIES: u64 = 1 << 20;
        if self.solved() == 0 && self.knowledge.bounds.is_none() {
            return Ok(None);
        }
        let key = self.canonical(position)?;
        if let Some(verdict) = self.knowledge.value(&key) {
            return Ok(Some(verdict));
        }
        let worth = self
            .knowledge
            .window(&key)
            .and_then(|window| window.exact());
        Ok(worth.map(|worth| match worth {
            _ if self.knowledge.scoring => Verdict::Score(worth),
            ..0 => Verdict::Loss(SOME_PLIES),
            0 => Verdict::Draw,
            1.. => Verdict::Win(SOME_PLIES),
        }))
    }
}

impl Lookahead<'_> {
    /// The moves from the best, after a search to this depth. `None` if the time runs out.
    fn rate(
        &mut self,
        children: &Children,
        moves: &[Rated],
        depth: usize,
    ) -> Result<Option<Vec<Rated>>> {
        let mut rated = Vec::new();
        let mut window = AlphaBeta {
            alpha: f64::NEG_INFINITY,
            beta: f64::INFINITY,
        };
        let depth = Depth {
            so_far: 0,
            left: depth + 1,
        };
        self.has_guessed = false;
        for &Rated { index, .. } in moves {
            let Some(guess) = self.guess_move(children, index, depth, window)? else {
                self.has_guessed = true;
                return Ok(None);
            };
            if self.has_estimate {
                window.alpha = window.alpha.max(guess.0);
            }
            rated.push(Rated { index, guess });
        }
        rated.sort_by(|a, b| b.guess.0.total_cmp(&a.guess.0));
        Ok(Some(rated))
    }

    fn guess_move(
        &mut self,
        children: &Children,
        index: usize,
        depth: Depth,
        window: AlphaBeta,
    ) -> Result<Option<Guess>> {
        let turn = children.turn(index);
        let deeper = Depth {
            so_far: depth.so_far + 1,
            left: depth.left - 1,
        };
        let after = self.guess(children.position(index), deeper, window.after(turn))?;
        Ok(after.map(|after| after.before(turn)))
    }

    /// Alpha-beta to a fixed depth. `None` if the time is up.
    fn guess(
        &mut self,
        position: &[u64],
        depth: Depth,
        window: AlphaBeta,
    ) -> Result<Option<Guess>> {
        const NODES_BETWEEN_LOOKS: u64 = 16;
        /// So that no move that loses at once is ever played.
        const ALWAYS_FINISHED: usize = 2;
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_BETWEEN_LOOKS)
            && depth.so_far + depth.left > ALWAYS_FINISHED
            && Instant::now() >= self.deadline
        {
            return Ok(None);
        }
        if let Some(known) = self.solver.recall(position)? {
            return Ok(Some(Guess::of(known, depth)));
        }
        let machine = self.search.machine;
        let mut children = self.spare.pop().unwrap_or_else(|| self.search.children());
        let ending = match depth.left {
            0 => machine.ending(position, &mut children)?,
            _ => children.of(machine, position)?,
        };
        let guess = if let Some(ending) = ending {
            Some(Guess::of(
                Verdict::of_ending(ending, machine.is_scoring()),
                depth,
            ))
        } else if depth.left == 0 {
            self.has_guessed = true;
            let estimate = machine.estimate(position)?.unwrap_or(0) as f64;
            Some(Guess(estimate.clamp(-GREATEST_ESTIMATE, GREATEST_ESTIMATE)))
        } else {
            self.best_of(&children, depth, window)?
        };
        self.spare.push(children);
        Ok(guess)
    }

    fn best_of(
        &mut self,
        children: &Children,
        depth: Depth,
        mut window: AlphaBeta,
    ) -> Result<Option<Guess>> {
        let mut best = f64::NEG_INFINITY;
        for index in 0..children.len() {
            let Some(guess) = self.guess_move(children, index, depth, window)? else {
                return Ok(None);
            };
            best = best.max(guess.0);
            window.alpha = window.alpha.max(guess.0);
            if window.alpha >= window.beta {
                break;
            }
        }
        Ok(Some(Guess(best)))
    }

    /// Shares random plays out among the moves by the UCB1 rule, and picks the one that got most.
    fn by_playouts(
        &mut self,
        children: &Children,
        moves: &[Rated],
        random: &mut fastrand::Rng,
    ) -> Result<usize> {
        /// In place of 0, so that a move with no play yet is the most doubtful and divides safely.
        const NEXT_TO_NONE: f64 = 1e-9;
        let mut plays = vec![NEXT_TO_NONE; moves.len()];
        let mut wins = vec![0.0; moves.len()];
        let mut scratch = self.search.children();
        let best_by = |measure: &dyn Fn(usize) -> f64| {
            (0..moves.len())
                .rev()
                .max_by(|&a, &b| measure(a).total_cmp(&measure(b)))
                .unwrap_or(0)
        };
        let mut total: f64 = 2.0;
        while Instant::now() < self.deadline {
            let doubt = total.ln() / 2.0;
            let arm = best_by(&|arm| wins[arm] / plays[arm] + (doubt / plays[arm]).sqrt());
            let index = moves[arm].index;
            let play = playout(self.search, children.position(index), &mut scratch, random)?;
            let points = Guess(play.worth).before(children.turn(index)).0;
            plays[arm] += 1.0;
            wins[arm] += (points.clamp(-1.0, 1.0) + 1.0) / 2.0;
            total += 1.0;
        }
        Ok(moves[best_by(&|arm| plays[arm] + wins[arm] / plays[arm])].index)
    }
}
