//! Depth-limited search: can a player force a win within so many plies? It looks no deeper, so
//! it answers in games with endless positions.

use super::code::decode;
use super::table::Table;
use super::{Halt, Search, Trail, work_of};
use crate::base::Result;
use crate::game::{Children, Ending, Verdict};

/// That one side wins within a number of plies.
#[derive(Clone, Copy)]
pub struct Claim {
    /// Whether it is the mover who is to win.
    pub for_mover: bool,
    pub plies: u32,
}

/// What is known of a claim in one position: it fails below `least` plies, and holds from `enough`.
#[derive(Clone, Copy)]
struct Known {
    least: u32,
    enough: u32,
}

struct Frame {
    claim: Claim,
    floor: usize,
}

pub struct Horizon {
    /// For the opponent's claims, and the mover's.
    known: [Table; 2],
    frames: Vec<Frame>,
    trail: Trail,
    waiting: Vec<u64>,
    /// For each waiting child, whether the same player moves there.
    again: Vec<bool>,
    children: Children,
}

/// Shallower searches are quicker done again than remembered, so a sweep of them takes no memory.
const REMEMBERED_FROM: u32 = 5;
pub const MOST_PLIES: u32 = u32::MAX - 2;

impl Known {
    fn from_code(code: u64) -> Self {
        Self {
            least: code as u32,
            enough: !((code >> 32) as u32),
        }
    }

    fn code(self) -> u64 {
        u64::from(!self.enough) << 32 | u64::from(self.least)
    }
}

impl Claim {
    pub fn is_met_by(self, verdict: Verdict) -> bool {
        matches!((verdict, self.for_mover), (Verdict::Win(plies), true) | (Verdict::Loss(plies), false) if plies <= self.plies.into())
    }

    fn is_met_at(self, ending: Ending) -> bool {
        self.is_met_by(Verdict::of_ending(ending, false))
    }
}

impl Horizon {
    pub fn new(search: Search) -> Result<Self> {
        let table = || Table::new(search.machine.bits(), 64, search.budget);
        let (trail, children) = (Trail::new(search.width()), search.children());
        Ok(Self {
            known: [table()?, table()?],
            frames: Vec::new(),
            trail,
            waiting: Vec::new(),
            again: Vec::new(),
            children,
        })
    }

    pub fn remembered(&self) -> usize {
        self.known[0].len() + self.known[1].len()
    }

    /// Takes from `work`. `None` if that runs out first.
    pub fn test(
        &mut self,
        search: Search,
        solved: &Table,
        root: &[u64],
        claim: Claim,
        work: &mut u64,
    ) -> Result<Option<bool>, Halt> {
        self.frames.clear();
        self.waiting.clear();
        self.again.clear();
        self.trail.clear();
        self.trail.extend(root, search.budget)?;
        self.run(search, solved, claim, work)
            .map_err(|error| Halt::from(error).along(&self.trail))
    }

    fn run(
        &mut self,
        search: Search,
        solved: &Table,
        claim: Claim,
        work: &mut u64,
    ) -> Result<Option<bool>> {
        let (width, mut looked_at) = (search.width(), 1);
        let mut result = self.enter(search, solved, claim)?;
        while let Some(&Frame { claim, floor }) = self.frames.last() {
            // One good move proves the mover's claim; one good defence refutes the opponent's.
            let is_settled = result == Some(claim.for_mover);
            if is_settled || self.again.len() == floor {
                let holds = is_settled == claim.for_mover;
                self.remember(search, claim, holds)?;
                self.again.truncate(floor);
                self.waiting.truncate(floor * width);
                self.frames.pop();
                self.trail.pop();
                result = Some(holds);
                continue;
            }
            if *work == 0 {
                search.budget.spend(looked_at)?;
                return Ok(None);
            }
            let again = self.again.pop() == Some(true);
            self.trail
                .extend(&self.waiting[self.again.len() * width..], search.budget)?;
            self.waiting.truncate(self.again.len() * width);
            result = self.enter(
                search,
                solved,
                Claim {
                    for_mover: claim.for_mover == again,
                    plies: claim.plies - 1,
                },
            )?;
            *work = work.saturating_sub(work_of(&self.children));
            looked_at += 1;
            if looked_at == 64 {
                search.budget.spend(std::mem::take(&mut looked_at))?;
            }
        }
        search.budget.spend(looked_at)?;
        Ok(result)
    }

    /// Settles the claim for the last position of the trail, or gives that a frame.
    #[inline]
    fn enter(&mut self, search: Search, solved: &Table, claim: Claim) -> Result<Option<bool>> {
        let position = self.trail.last();
        self.children.clear();
        let mut result = if solved.len() > 0 {
            decode(solved.get(position), false).map(|verdict| claim.is_met_by(verdict))
        } else {
            None
        };
        if result.is_none() && claim.plies >= REMEMBERED_FROM {
            let known = Known::from_code(self.known[usize::from(claim.for_mover)].get(position));
            result = if claim.plies >= known.enough {
                Some(true)
            } else {
                (claim.plies < known.least).then_some(false)
            };
        }
        if result.is_none() && claim.plies == 0 {
            result = Some(
                search
                    .machine
                    .ending(position, &mut self.children)?
                    .is_some_and(|ending| claim.is_met_at(ending)),
            );
        }
        if result.is_none() {
            result = self
                .children
                .canonical_of(search.machine, position)?
                .map(|ending| claim.is_met_at(ending));
        }
        if result.is_some() {
            self.trail.pop();
            return Ok(result);
        }
        search
            .budget
            .grow(&mut self.waiting, self.children.words().len())?;
        self.frames.push(Frame {
            claim,
            floor: self.again.len(),
        });
        for index in (0..self.children.len()).rev() {
            self.children
                .position(index)
                .iter()
                .for_each(|&word| self.waiting.push(word));
            self.again.push(self.children.turn(index).again);
        }
        Ok(None)
    }

    fn remember(&mut self, search: Search, claim: Claim, holds: bool) -> Result<()> {
        if claim.plies < REMEMBERED_FROM {
            return Ok(());
        }
        let (table, position) = (
            &mut self.known[usize::from(claim.for_mover)],
            self.trail.last(),
        );
        let mut known = Known::from_code(table.get(position));
        match holds {
            true => known.enough = known.enough.min(claim.plies),
            false => known.least = known.least.max(claim.plies + 1),
        }
        table.set(position, known.code(), search.budget)
    }
}
