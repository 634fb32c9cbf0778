//! Warnings that only play can give: an `end` that an earlier one always catches, a move that is
//! never legal, and a player who can never win.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::starts::{Starts, Usage};
use crate::base::{Budget, Diagnostic, Result, Span, Warning, text};
use crate::check::{Checker, may_be_stuck, sole_winner};
use crate::interp::Rules;
use crate::program::tree::Family;
use crate::program::{Player, Program, State};

/// How much play is looked at, in steps of the interpreter.
#[derive(Clone, Copy)]
pub struct Scrutiny(u64);

impl Scrutiny {
    /// A few milliseconds' worth, which is enough for an exam problem.
    pub const IN_PASSING: Self = Self(150_000);
    pub const THOROUGH: Self = Self(3_000_000);
}

/// What a position or a move costs besides the steps that the rules count.
const STEPS_TO_VISIT: u64 = 4;
/// Copying and hashing a large position costs a further step for this much of its weight.
const WEIGHT_PER_STEP: u64 = 4;

/// What has come into play so far.
///
/// A part of a game proves nothing, so only the whole gives warnings.
struct Coverage {
    /// For each end, whether it has finished a game.
    applied: Vec<bool>,
    /// For each end, an earlier one that applied where it held too.
    caught_by: Vec<Option<usize>>,
    /// The ends that are worth a warning if they never apply.
    doubted_ends: Vec<usize>,
    /// For each family of moves, whether one has been legal.
    played: Vec<bool>,
    /// The families that are worth a warning if they are never played.
    doubted_moves: Vec<usize>,
    /// The player who has won every finished position, and whom all the ends name.
    sole_winner: Option<Player>,
    steps_left: u64,
}

/// Looks at play from the file's starts, and from the command's.
///
/// An error in the rules is left for a search to report.
pub fn play_warnings(
    checker: &Arc<Checker>,
    command: Option<Usage>,
    scrutiny: Scrutiny,
    budget: &Budget,
) -> Vec<Diagnostic> {
    let Ok(program) = checker.program() else {
        return Vec::new();
    };
    let mut coverage = Coverage::new(checker, program, scrutiny);
    let mut warnings = Vec::new();
    // Where a move is always legal, the text alone shows that only one player can win.
    if !may_be_stuck(program)
        && let Some(winner) = coverage.sole_winner.take()
    {
        warnings.extend(one_winner(program, winner));
    }
    if let Ok(true) = coverage.explore_all(checker, command, budget) {
        warnings.extend(coverage.warnings(program));
    }
    warnings
}

impl Coverage {
    fn new(checker: &Checker, program: &Program, scrutiny: Scrutiny) -> Self {
        // `stuck` holds in most finished positions, so it is often caught, and rightly there
        // all the same.
        let is_doubted = |&end: &usize| {
            !program.ends[end].uses_stuck && !checker.never_holds(&program.ends[end])
        };
        let families = 0..program.families.len();
        Self {
            applied: vec![false; program.ends.len()],
            caught_by: vec![None; program.ends.len()],
            doubted_ends: (1..program.ends.len()).filter(is_doubted).collect(),
            played: vec![false; program.families.len()],
            doubted_moves: families
                .filter(|&family| !checker.is_switched_off(&program.families[family]))
                .collect(),
            sole_winner: sole_winner(program),
            steps_left: scrutiny.0,
        }
    }

    fn unapplied_ends(&self) -> impl Iterator<Item = usize> {
        self.doubted_ends
            .iter()
            .copied()
            .filter(|&end| !self.applied[end])
    }

    fn unplayed_moves(&self) -> impl Iterator<Item = usize> {
        self.doubted_moves
            .iter()
            .copied()
            .filter(|&family| !self.played[family])
    }

    fn has_doubts(&self) -> bool {
        self.sole_winner.is_some()
            || self.unapplied_ends().next().is_some()
            || self.unplayed_moves().next().is_some()
    }

    /// Says whether doubts are left after all play has been seen.
    fn explore_all(
        &mut self,
        checker: &Arc<Checker>,
        command: Option<Usage>,
        budget: &Budget,
    ) -> Result<bool> {
        let program = checker.program()?;
        // The file's own start settles most doubts, and the others take work to gather.
        if !self.explore(Rules { program, budget }, vec![program.start.clone()])? {
            return Ok(false);
        }
        let mut starts = Starts::of(checker, command, budget)?;
        let own_start = starts.groups[0].states.remove(0);
        debug_assert!(own_start == program.start);
        for group in starts.groups {
            let program = group.checker.program()?;
            if !self.explore(Rules { program, budget }, group.states)? {
                return Ok(false);
            }
        }
        // The ranges of claims are starts too, and can't all be tried.
        Ok(starts.is_whole && checker.book.claims().next().is_none())
    }

    /// Says whether doubts are left after all play from these starts has been seen.
    fn explore(&mut self, rules: Rules, starts: Vec<State>) -> Result<bool> {
        let mut seen: FxHashSet<State> = starts.iter().cloned().collect();
        let mut waiting = VecDeque::from(starts);
        while self.has_doubts() && self.steps_left > 0 {
            let Some(state) = waiting.pop_front() else {
                return Ok(true);
            };
            for mut next in self.visit(rules, &state)? {
                // Who moves makes no difference there, so a position is visited only once.
                if rules.program.impartial {
                    next.mover = Player::First;
                }
                if seen.insert(next.clone()) {
                    waiting.push_back(next);
                }
            }
        }
        Ok(false)
    }

    /// Notes what comes into play in one position, and gives those after it.
    fn visit(&mut self, rules: Rules, state: &State) -> Result<Vec<State>> {
        let mut interp = rules.at(state).with_steps(self.steps_left);
        let allowed = interp.steps_left();
        let mut first_end = None;
        for (number, end) in rules.program.ends.iter().enumerate() {
            if first_end.is_none() {
                if interp.meets(end)? {
                    first_end = Some(number);
                }
            } else if !end.uses_stuck && interp.meets(end).unwrap_or(false) {
                // Play never tries this end here, so an error in it is no fault.
                self.caught_by[number] = first_end;
            }
        }

        let mut after = Vec::new();
        match first_end {
            Some(end) => self.applied[end] = true,
            None => {
                interp.expand(&mut |made| {
                    self.played[made.family] = true;
                    after.push(made.state.clone());
                    Ok(())
                })?;
                // A player who is stuck loses, so the other can win after all.
                if after.is_empty() && self.sole_winner == Some(state.mover) {
                    self.sole_winner = None;
                }
            }
        }

        let steps_to_copy: u64 = state
            .fields
            .iter()
            .map(|field| field.weight() / WEIGHT_PER_STEP)
            .sum();
        let positions = after.len() as u64 + 1;
        let counted = allowed - interp.steps_left();
        let spent = counted + (STEPS_TO_VISIT + steps_to_copy) * positions;
        self.steps_left = self.steps_left.saturating_sub(spent);
        Ok(after)
    }

    fn warnings(&self, program: &Program) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for end in self.unapplied_ends() {
            if let Some(earlier) = self.caught_by[end] {
                warnings.extend(caught_end(
                    &program.ends[end].span,
                    &program.ends[earlier].span,
                ));
            }
        }
        if let Some(end) = self.applied.iter().position(|&applied| applied)
            && !self.played.contains(&true)
        {
            // The warnings below would only follow from this one.
            warnings.extend(over_at_start(&program.ends[end].span));
            return warnings;
        }
        for family in self.unplayed_moves() {
            warnings.extend(never_legal(&program.families[family]));
        }
        if let Some(winner) = self.sole_winner {
            warnings.extend(one_winner(program, winner));
        }
        warnings
    }
}

fn caught_end(end: &Span, earlier: &Span) -> Option<Diagnostic> {
    let message = text!(
        "this `end` never applies, because the one on line {line} catches it first",
        line = earlier.line()
    );
    Diagnostic::at(end, message)
        .hint(text!("ends are tried from the top: put this one first"))
        .warn(Warning::UnreachedEnd)
}

fn over_at_start(end: &Span) -> Option<Diagnostic> {
    let message = text!("this `end` holds at the start, so no move is ever made");
    Diagnostic::at(end, message)
        .hint(text!("look at its condition, and at the start values"))
        .warn(Warning::UnplayedMove)
}

fn never_legal(family: &Family) -> Option<Diagnostic> {
    let message = text!("the move `{name}` is never legal", name = family.name);
    let hint = text!("look at its `when`, and at the values that its parameters run over");
    Diagnostic::at(&family.span, message)
        .hint(hint)
        .warn(Warning::UnplayedMove)
}

fn one_winner(program: &Program, winner: Player) -> Option<Diagnostic> {
    let loser = program.player(winner.other());
    let message = text!("{loser} can never win, whoever makes the last move", loser);
    let hint = text!("if whoever ends the game wins it, write `last_mover wins`");
    Diagnostic::at(&program.ends.first()?.span, message)
        .hint(hint)
        .warn(Warning::OneWinner)
}
