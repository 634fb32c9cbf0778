//! Grundy numbers, depth first. A position that splits is worth the nim-sum of its parts.

use super::halt::Halt;
use super::keys::Keys;
use super::method::{Finding, Method, MethodName, Question, Role, Task};
use super::search::{Search, Work, work_of};
use super::table::{GrundyNumber, Table};
use super::trail::Trail;
use crate::base::Result;
use crate::game::{Children, Ending};

#[derive(Default)]
pub struct Grundy(Option<Box<Searcher>>);

/// The table and the stacks hold only parts. A part is expanded twice: to find the unsolved parts
/// of its children, and again when those have their numbers.
struct Searcher {
    trail: Trail,
    /// For each position of the trail, how many waiting parts belong to those before it.
    floors: Vec<usize>,
    waiting: Keys,
    children: Children,
    /// Of one position, end to end.
    parts: Vec<u64>,
    /// For each number, whether a child has it.
    is_taken: Vec<bool>,
}

impl Method for Grundy {
    fn name(&self) -> MethodName {
        MethodName::Grundy
    }

    fn role(&self, task: &Task) -> Option<Role> {
        (task.question == Question::Grundy).then_some(Role::Exhaustive)
    }

    fn advance(&mut self, task: &mut Task, work: &mut Work) -> Result<Option<Finding>, Halt> {
        let search = task.search;
        let table = task.knowledge.grundy_numbers_mut(search)?;
        let searcher = self
            .0
            .get_or_insert_with(|| Box::new(Searcher::new(search)));
        while !work.is_used_up() {
            if searcher.is_idle() {
                searcher.parts.clear();
                search.machine.split(task.root, &mut searcher.parts)?;
                if let Some(sum) = searcher.sum_of_parts(search, table) {
                    return Ok(Some(Finding::Grundy(sum)));
                }
            }
            searcher
                .step(search, table, work)
                .map_err(|halt| halt.along(&searcher.trail))?;
        }
        Ok(None)
    }

    fn rest(&mut self) {
        if let Some(searcher) = &mut self.0 {
            searcher.trail.clear();
            searcher.floors.clear();
            searcher.waiting.clear();
        }
    }
}

impl Searcher {
    fn new(search: Search) -> Self {
        Self {
            trail: Trail::new(search.width()),
            floors: Vec::new(),
            waiting: Keys::new(search.width()),
            children: search.children(),
            parts: Vec::new(),
            is_taken: Vec::new(),
        }
    }

    fn is_idle(&self) -> bool {
        self.waiting.is_empty() && self.floors.is_empty()
    }

    /// The nim-sum of the `parts`. `None` if some are unsolved, and those then wait.
    #[inline]
    fn sum_of_parts(&mut self, search: Search, table: &Table<GrundyNumber>) -> Option<u64> {
        let mut sum = 0;
        let mut is_whole = true;
        for part in self.parts.chunks_exact(search.width()) {
            match table.get(part) {
                Some(GrundyNumber(number)) => sum ^= number,
                None => {
                    is_whole = false;
                    self.waiting.push(part);
                }
            }
        }
        is_whole.then_some(sum)
    }

    /// Takes up a waiting part, or else the last of the trail, for which nothing waits any more.
    fn step(
        &mut self,
        search: Search,
        table: &mut Table<GrundyNumber>,
        work: &mut Work,
    ) -> Result<(), Halt> {
        if self.waiting.len() > self.floors.last().copied().unwrap_or(0) {
            if table.get(self.waiting.last()).is_some() {
                self.waiting.pop();
                return Ok(());
            }
            self.trail.push_new(self.waiting.last(), search.budget)?;
            self.waiting.pop();
            self.floors.push(self.waiting.len());
        }
        let number = self.mex(search, table)?;
        work.add(work_of(&self.children));
        if let Some(number) = number {
            table.set(self.trail.last(), GrundyNumber(number), search.budget)?;
            self.trail.pop();
            self.floors.pop();
        }
        Ok(())
    }

    /// The least number that no child of the trail's last position has, or `None` if it must wait.
    fn mex(&mut self, search: Search, table: &Table<GrundyNumber>) -> Result<Option<u64>, Halt> {
        search.budget.spend(1)?;
        match self
            .children
            .canonical_of(search.machine, self.trail.last())?
        {
            Some(Ending::Loss) => return Ok(Some(0)),
            Some(_) => return Err(Halt::NotLost(Box::new(self.trail.clone()))),
            None => {}
        }
        let floor = self.waiting.len();
        // Among n children, one of the numbers up to n is missing.
        self.is_taken.clear();
        self.is_taken.resize(self.children.len() + 1, false);
        for index in 0..self.children.len() {
            self.parts.clear();
            search
                .machine
                .split(self.children.position(index), &mut self.parts)?;
            self.waiting.reserve(self.parts.len(), search.budget)?;
            if let Some(sum) = self.sum_of_parts(search, table)
                && sum < self.is_taken.len() as u64
            {
                self.is_taken[sum as usize] = true;
            }
        }
        if self.waiting.len() == floor {
            return Ok(Some(
                self.is_taken
                    .iter()
                    .take_while(|&&is_taken| is_taken)
                    .count() as u64,
            ));
        }
        if let Some(parts) = self.waiting.as_numbers_from(floor) {
            // Small parts first: the larger ones then find all that they need solved.
            parts.sort_unstable_by(|a, b| b.cmp(a));
        }
        Ok(None)
    }
}
