//! Picks a good move by the clock, in a game too large to solve. Nothing found here is ever kept as a value.

use super::ordering::playout;
use super::{Halt, Search, Solver};
use crate::base::{Instant, Result};
use crate::game::{Children, Turn, Verdict};

/// A guess at what a position is worth to its mover.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Guess(f64);

/// A proved win is worth this, less its plies. No estimate comes near it.
const WON: f64 = 1e15;
const DEEPEST: usize = 60;

struct Lookahead<'a> {
    solver: &'a Solver,
    search: Search<'a>,
    deadline: Instant,
    nodes: u64,
    /// Whether the last pass had to guess anywhere.
    has_guessed: bool,
    spare: Vec<Children>,
}

impl Guess {
    fn before(self, turn: Turn) -> Self {
        Guess(turn.gain as f64 + if turn.again { self.0 } else { -self.0 })
    }

    fn of(verdict: Verdict, plies_so_far: usize) -> Self {
        let won = |plies: u64| WON - (plies as f64).min(WON / 4.0) - plies_so_far as f64;
        Guess(verdict.plies().map_or(verdict.worth() as f64, |plies| {
            won(plies) * verdict.worth() as f64
        }))
    }

    fn is_decided(self) -> bool {
        self.0.abs() > WON / 2.0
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
        let search = Search {
            machine: &*self.machine,
            budget: &self.budget,
        };
        let (mut children, began) = (search.children(), Instant::now());
        children.of(search.machine, position)?;
        let has_estimate = search.machine.estimate(position)?.is_some();
        let for_tactics = if has_estimate {
            deadline
        } else {
            began + deadline.saturating_duration_since(began) / 3
        };
        let mut ahead = Lookahead {
            solver: self,
            search,
            deadline: for_tactics,
            nodes: 0,
            has_guessed: true,
            spare: Vec::new(),
        };
        let mut moves: Vec<(usize, Guess)> = (0..children.len())
            .map(|index| (index, Guess(0.0)))
            .collect();
        random.shuffle(&mut moves);
        for depth in 0..DEEPEST {
            if moves.len() < 2
                || !ahead.has_guessed
                || moves[0].1.is_decided()
                || !ahead.rank(&children, &mut moves, depth, has_estimate)?
            {
                break;
            }
        }
        let Some(&(best, guess)) = moves.first() else {
            return Ok(0);
        };
        if has_estimate || !ahead.has_guessed || guess.is_decided() || moves.len() == 1 {
            return Ok(best);
        }
        ahead.deadline = deadline;
        let safe: Vec<usize> = moves
            .into_iter()
            .filter(|(_, guess)| !guess.is_decided())
            .map(|(index, _)| index)
            .collect();
        Ok(ahead.by_playouts(&children, &safe, random)?)
    }
}

impl Lookahead<'_> {
    /// Sorts the moves from the best, unless the time runs out. Unless `only_best`, a losing one is sure to show as lost.
    fn rank(
        &mut self,
        children: &Children,
        moves: &mut Vec<(usize, Guess)>,
        depth: usize,
        only_best: bool,
    ) -> Result<bool> {
        let (mut ranked, mut floor) = (Vec::new(), f64::NEG_INFINITY);
        self.has_guessed = false;
        for &(index, _) in moves.iter() {
            let Some(guess) = self.through(children, index, depth, 1, [floor, f64::INFINITY])?
            else {
                self.has_guessed = true;
                return Ok(false);
            };
            floor = if only_best { floor.max(guess.0) } else { floor };
            ranked.push((index, guess));
        }
        ranked.sort_by(|a, b| b.1.0.total_cmp(&a.1.0));
        *moves = ranked;
        Ok(true)
    }

    fn through(
        &mut self,
        children: &Children,
        index: usize,
        depth: usize,
        plies: usize,
        [low, high]: [f64; 2],
    ) -> Result<Option<Guess>> {
        let turn = children.turn(index);
        let [low, high] = [low - turn.gain as f64, high - turn.gain as f64];
        let after = self.guess(
            children.position(index),
            depth,
            plies,
            if turn.again {
                [low, high]
            } else {
                [-high, -low]
            },
        )?;
        Ok(after.map(|after| after.before(turn)))
    }

    /// Alpha-beta to a fixed depth. `None` if the time is up; the first two plies are always finished.
    fn guess(
        &mut self,
        position: &[u64],
        depth: usize,
        plies: usize,
        [mut low, high]: [f64; 2],
    ) -> Result<Option<Guess>> {
        let (machine, scoring) = (self.search.machine, self.search.machine.is_scoring());
        self.nodes += 1;
        if self.nodes.is_multiple_of(16) && depth + plies > 2 && Instant::now() >= self.deadline {
            return Ok(None);
        }
        if let Some(known) = self.solver.recall(position)? {
            return Ok(Some(Guess::of(known, plies)));
        }
        let mut children = self.spare.pop().unwrap_or_else(|| self.search.children());
        let ending = if depth == 0 {
            machine.ending(position, &mut children)?
        } else {
            children.of(machine, position)?
        };
        let mut best = ending.map_or(Guess(f64::NEG_INFINITY), |ending| {
            Guess::of(Verdict::of_ending(ending, scoring), plies)
        });
        if ending.is_none() && depth == 0 {
            self.has_guessed = true;
            best = Guess(
                (machine.estimate(position)?.unwrap_or(0) as f64).clamp(-WON / 4.0, WON / 4.0),
            );
        }
        for index in (0..children.len()).filter(|_| ending.is_none() && depth > 0) {
            let Some(guess) = self.through(&children, index, depth - 1, plies + 1, [low, high])?
            else {
                return Ok(None);
            };
            (best, low) = (Guess(best.0.max(guess.0)), low.max(guess.0));
            if low >= high {
                break;
            }
        }
        self.spare.push(children);
        Ok(Some(best))
    }

    /// Shares random plays out among the moves by the UCB1 rule, and picks the one that got most.
    fn by_playouts(
        &mut self,
        children: &Children,
        moves: &[usize],
        random: &mut fastrand::Rng,
    ) -> Result<usize> {
        let (mut plays, mut wins, mut scratch) = (
            vec![1e-9; moves.len()],
            vec![0.0; moves.len()],
            self.search.children(),
        );
        let best_by = |measure: &dyn Fn(usize) -> f64| {
            (0..moves.len())
                .rev()
                .max_by(|&a, &b| measure(a).total_cmp(&measure(b)))
                .unwrap_or(0)
        };
        let deadline = self.deadline;
        for total in (2u32..u32::MAX).take_while(|_| Instant::now() < deadline) {
            let doubt = f64::from(total).ln() / 2.0;
            let tried = best_by(&|arm| wins[arm] / plays[arm] + (doubt / plays[arm]).sqrt());
            let after = playout(
                self.search,
                children.position(moves[tried]),
                &mut scratch,
                random,
                &mut 0,
            )?;
            let points = Guess(after).before(children.turn(moves[tried])).0;
            plays[tried] += 1.0;
            wins[tried] += (points.clamp(-1.0, 1.0) + 1.0) / 2.0;
        }
        Ok(moves
            .get(best_by(&|arm| plays[arm] + wins[arm] / plays[arm]))
            .copied()
            .unwrap_or(0))
    }
}
