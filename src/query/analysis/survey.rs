//! Counts positions by their values, for a query that reads nothing else of them.
//!
//! Such a query is then run once for each value, and not once for each position.

use rustc_hash::FxHashMap;

use super::Analysis;
use crate::base::Result;
use crate::compile::Engine;
use crate::game::{Children, Machine, Verdict};
use crate::interp::Alike;
use crate::program::State;
use crate::program::tree::{Expr, ExprKind};
use crate::program::words::Word;
use crate::query::search::searcher::Searcher;
use crate::query::search::walker::Walker;
use crate::solve::{Counting, Solver};

/// Whether this part of a query may tell apart two positions that have the same value and are
/// both over, or both not.
fn reads_more_than_value(part: &Expr) -> bool {
    use ExprKind::{And, Arithmetic, Compare, Const, Convert, If, Local, Not, Or};
    match &part.kind {
        ExprKind::Word(word, _) => !matches!(
            word,
            Word::Win
                | Word::Loss
                | Word::Draw
                | Word::Plies
                | Word::Score
                | Word::Over
                | Word::WinWithin
                | Word::LossWithin
                | Word::WinIn
                | Word::LossIn
        ),
        Const(_) | Local(_) | Not(_) | Arithmetic(..) | Compare(..) | And(_) | Or(_) | If(..)
        | Convert(..) => false,
        _ => true,
    }
}

fn counts_turns(part: &Expr) -> bool {
    matches!(
        part.kind,
        ExprKind::Word(
            Word::WinWithin | Word::LossWithin | Word::WinIn | Word::LossIn,
            _
        )
    )
}

/// Whether this part of a query has a position solved to the end.
fn needs_solving(part: &Expr) -> bool {
    matches!(
        part.kind,
        ExprKind::Word(
            Word::Win | Word::Loss | Word::Draw | Word::Plies | Word::Score,
            _
        )
    )
}

#[derive(PartialEq, Eq, Hash)]
struct Look {
    value: Verdict,
    /// Always false if the query doesn't ask.
    is_over: bool,
}

struct Tally<'a> {
    engine: &'a Engine,
    asks_if_over: bool,
    scratch: Children,
    groups: FxHashMap<Look, Alike>,
}

impl Tally<'_> {
    fn add(&mut self, key: &[u64], value: Verdict) -> Result<()> {
        let engine = self.engine;
        engine.budget.check()?;
        let is_over = self.asks_if_over && engine.ending(key, &mut self.scratch)?.is_some();
        let group = self.groups.entry(Look { value, is_over });
        group
            .or_insert_with(|| Alike {
                example: engine.unpack(key),
                count: 0,
            })
            .count += 1;
        Ok(())
    }
}

impl Analysis {
    /// `None` if the positions must be gone through one by one.
    pub(super) fn group_by_value(
        &mut self,
        state: &State,
        query: &Expr,
    ) -> Result<Option<Vec<Alike>>> {
        // A value has the plies, which don't tell the turns.
        let needs_turns = self.program.uses_again && query.contains(&counts_turns);
        if !self.may_be_solved_whole() || needs_turns || query.contains(&reads_more_than_value) {
            return Ok(None);
        }
        match self.try_grouping(state, query) {
            // The walk finds the nearest position where the rules fail, if the query meets it at all.
            Err(error) if error.is_invalid() || error.is_narrow() => Ok(None),
            groups => groups,
        }
    }

    fn try_grouping(&mut self, state: &State, query: &Expr) -> Result<Option<Vec<Alike>>> {
        let searcher = self.searcher(state)?;
        let is_origin = searcher.is_origin(state);
        let is_solved = is_origin && searcher.known(state).is_some();
        let is_worth_solving =
            query.contains(&needs_solving) && (is_origin || searcher.solver.solved() == 0);
        if !is_solved && !is_worth_solving {
            return Ok(None);
        }
        // What leans on no symmetry now must not start to.
        if searcher.engine.has_symmetry() && !query.contains(&needs_solving) {
            return Ok(None);
        }
        self.solve(state, Solver::solve_all)?;
        let searcher = self.searcher(state)?;
        if !searcher.is_origin(state) {
            return Ok(None);
        }
        let asks_if_over =
            query.contains(&|part| matches!(part.kind, ExprKind::Word(Word::Over, _)));
        searcher.tally(state, asks_if_over)
    }
}

impl Searcher {
    /// The table must hold just the classes that `root` reaches.
    fn tally(&self, root: &State, asks_if_over: bool) -> Result<Option<Vec<Alike>>> {
        let engine = &self.engine;
        let mut tally = Tally {
            engine,
            asks_if_over,
            scratch: Children::new(engine.bits()),
            groups: FxHashMap::default(),
        };
        if !engine.has_symmetry() {
            self.solver
                .for_each_value(|key, value| tally.add(key, value))?;
        } else {
            // Play need not reach every position of a class, so they are listed.
            let mut walker = Walker::new(engine, root, Counting::Positions)?;
            walker.count()?;
            if walker.engine.layout != engine.layout {
                return Ok(None);
            }
            for key in walker.keys() {
                // Only a false symmetry leaves a position out.
                let Some(value) = self.solver.known(key)? else {
                    return Ok(None);
                };
                tally.add(key, value)?;
            }
        }
        Ok(Some(tally.groups.into_values().collect()))
    }
}
