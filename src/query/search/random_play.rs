//! Seeded random plays from one position, one after another.

use crate::base::Result;
use crate::interp::Rules;
use crate::program::{Move, State};

pub struct RandomPlay<'a> {
    root: &'a State,
    longest: usize,
    random: fastrand::Rng,
    pub state: State,
    /// From the root to the state.
    pub moves: Vec<Move>,
    /// The positions and moves that have been listed.
    pub work: usize,
}

impl<'a> RandomPlay<'a> {
    pub fn new(root: &'a State, longest: usize) -> Self {
        Self {
            root,
            longest,
            random: fastrand::Rng::with_seed(1),
            state: root.clone(),
            moves: Vec::new(),
            work: 0,
        }
    }

    /// Makes a move, or goes back to the root if the play is over or long enough.
    pub fn step(&mut self, rules: Rules) -> Result<()> {
        let mut legal = rules.expand(&self.state)?.moves;
        self.work += legal.len() + 1;
        if legal.is_empty() || self.moves.len() == self.longest {
            self.state = self.root.clone();
            self.moves.clear();
        } else {
            let next = legal.swap_remove(self.random.usize(..legal.len()));
            self.moves.push(next.made);
            self.state = next.state;
        }
        Ok(())
    }
}
