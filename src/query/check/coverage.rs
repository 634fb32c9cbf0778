//! Warnings that only play can give: an `end` that an earlier one always catches, a move that is
//! never legal, and a player who can never win.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::starts::{Starts, Usage};
use crate::base::{Budget, Diagnostic, Result, Warning, text};
use crate::check::{Checker, may_be_stuck, sole_winner};
use crate::interp::Rules;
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

/// What has come into play so far. A part of a game proves nothing, so only the whole gives warnings.
struct Coverage {
    applied: Vec<bool>,
    /// For each end, an earlier one that applied where it held too.
    caught_by: Vec<Option<usize>>,
    /// The ends that are worth a warning if they never apply.
    doubted_ends: Vec<usize>,
    played: Vec<bool>,
    doubted_moves: Vec<usize>,
    /// The player who has won every finished position, and whom all the ends name.
    sole_winner: Option<Player>,
    steps_left: u64,
}

/// Looks at play from the file's starts, and from the command's. An error in the rules is left for a search to report.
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
    // Where a move is always legal, the text alone shows that only one player can win.
    let evident_winner = if may_be_stuck(program) {
        None
    } else {
        coverage.sole_winner.take()
    };
    let mut warnings: Vec<Diagnostic> = evident_winner
        .and_then(|winner| one_winner(program, winner))
        .into_iter()
        .collect();
    if let Ok(true) = coverage.explore_all(checker, command, budget) {
        warnings.extend(coverage.warnings(program));
    }
    warnings
}

impl Coverage {
    fn new(checker: &Checker, program: &Program, scrutiny: Scrutiny) -> Self {
        // `stuck` holds in most finished positions, so it is often caught and rightly there all the same.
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

    fn has_doubts(&self) -> bool {
        self.sole_winner.is_some()
            || self.doubted_ends.iter().any(|&end| !self.applied[end])
            || self
                .doubted_moves
                .iter()
                .any(|&family| !self.played[family])
    }

    /// Says whether doubts are left after all play has been seen.
    fn explore_all(
        &mut self,
        checker: &Arc<Checker>,
        command: Option<Usage>,
        budget: &Budget,
    ) -> Result<bool> {
        let program = checker.program()?;
        if !self.explore(Rules { program, budget }, vec![program.start.clone()])? {
            return Ok(false);
        }
        let mut starts = Starts::of(checker, command, budget)?;
        starts.groups[0].states.remove(0);
        for group in starts.groups {
            if !self.explore(
                Rules {
                    program: group.checker.program()?,
                    budget,
                },
                group.states,
            )? {
                return Ok(false);
            }
        }
        Ok(starts.is_whole)
    }

    /// The same for the play from some starts.
    fn explore(&mut self, rules: Rules, starts: Vec<State>) -> Result<bool> {
        let mut seen: FxHashSet<State> = starts.iter().cloned().collect();
        let mut waiting = VecDeque::from(starts);
        while self.has_doubts() && self.steps_left > 0 {
            let Some(state) = waiting.pop_front() else {
                return Ok(true);
            };
            for mut next in self.visit(rules, &state)? {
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
            match first_end {
                None if interp.meets(end)? => first_end = Some(number),
                Some(_) if !end.uses_stuck && interp.meets(end).unwrap_or(false) => {
                    self.caught_by[number] = first_end
                }
                _ => {}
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
                if after.is_empty() && self.sole_winner == Some(state.mover) {
                    self.sole_winner = None;
                }
            }
        }
        let size: u64 = state.fields.iter().map(|field| field.weight() / 4).sum();
        let spent =
            allowed - interp.steps_left() + (STEPS_TO_VISIT + size) * (after.len() as u64 + 1);
        self.steps_left = self.steps_left.saturating_sub(spent);
        Ok(after)
    }

    fn warnings(&self, program: &Program) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for &end in self.doubted_ends.iter().filter(|&&end| !self.applied[end]) {
            let Some(earlier) = self.caught_by[end] else {
                continue;
            };
            let line = program.ends[earlier].span.line();
            let message = text!(
                "this `end` never applies, because the one on line {line} catches it first",
                line
            );
            let warning = Diagnostic::at(&program.ends[end].span, message);
            warnings.extend(
                warning
                    .hint(text!("ends are tried from the top: put this one first"))
                    .warn(Warning::UnreachedEnd),
            );
        }
        if let Some(end) = self.applied.iter().position(|&applied| applied)
            && !self.played.contains(&true)
        {
            let message = text!("this `end` holds at the start, so no move is ever made");
            let warning = Diagnostic::at(&program.ends[end].span, message);
            warnings.extend(
                warning
                    .hint(text!("look at its condition, and at the start values"))
                    .warn(Warning::UnplayedMove),
            );
            return warnings;
        }
        for &family in self
            .doubted_moves
            .iter()
            .filter(|&&family| !self.played[family])
        {
            let family = &program.families[family];
            let warning = Diagnostic::at(
                &family.span,
                text!("the move `{name}` is never legal", name = family.name),
            )
            .hint(text!(
                "look at its `when`, and at the values that its parameters run over"
            ));
            warnings.extend(warning.warn(Warning::UnplayedMove));
        }
        warnings.extend(
            self.sole_winner
                .and_then(|winner| one_winner(program, winner)),
        );
        warnings
    }
}

fn one_winner(program: &Program, winner: Player) -> Option<Diagnostic> {
    let loser = program.player_name(winner.other());
    Diagnostic::at(
        &program.ends.first()?.span,
        text!("{loser} can never win, whoever makes the last move", loser),
    )
    .hint(text!(
        "if whoever ends the game wins it, write `last_mover wins`"
    ))
    .warn(Warning::OneWinner)
}
