//! Shows that every play ends, by numbers that moves lower and that can't fall for ever.
//!
//! A measure that no move raises can fall only so often, if it has a floor. So an endless play
//! would in the end make only the moves that keep it, and the next measure need serve only those.

use super::range::{Range, Unknown};
use crate::logic::{Attempt, Formula, Interval, Logic, Term, Var};
use crate::program::Type;

/// More than so many measures in order make a proof that nobody would read.
const MOST_MEASURES: usize = 8;

/// The moves of one step that no measure has dealt with yet.
pub(super) struct Transition {
    pub when: Formula,
    /// The step's own variables.
    pub vars: Vec<Var>,
    /// What each unknown becomes.
    pub after: Vec<Term>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Falls,
    /// Towards a ceiling.
    Rises,
}

pub struct Measure {
    /// In the language.
    pub written: String,
    pub direction: Direction,
}

/// A weight for each unknown, or for its absolute value.
#[derive(Clone)]
struct Weighting {
    weights: Vec<i128>,
    is_absolute: bool,
}

/// What the unknowns are before and after some move.
type Sample = [Vec<i128>; 2];

struct Stage<'s> {
    logic: &'s mut Logic,
    unknowns: &'s [Unknown],
    transitions: &'s mut [Transition],
    /// Those that no move of this stage changes. A floor may depend on them.
    steady: Vec<Var>,
    samples: Vec<Sample>,
}

/// If there are none, the transitions are left with the moves that are to blame.
pub(super) fn find_measures(
    range: &mut Range,
    transitions: &mut [Transition],
) -> Attempt<Option<Vec<Measure>>> {
    let logic = &mut range.run.logic;
    let mut measures = Vec::new();
    loop {
        let any_move = logic.any(transitions.iter().map(|it| it.when));
        if !logic.can_hold(any_move)? {
            return Ok(Some(measures));
        }
        if measures.len() == MOST_MEASURES {
            return Ok(None);
        }
        let mut stage = Stage {
            logic,
            unknowns: &range.unknowns,
            transitions,
            steady: Vec::new(),
            samples: Vec::new(),
        };
        let Some(weighting) = stage.take_one()? else {
            return Ok(None);
        };
        measures.push(weighting.as_measure(&range.unknowns));
    }
}

impl Stage<'_> {
    /// Finds a measure, and drops the moves that lower it.
    fn take_one(&mut self) -> Attempt<Option<Weighting>> {
        let mut moving = Vec::new();
        for (index, unknown) in self.unknowns.iter().enumerate() {
            let changes = |logic: &mut Logic, it: &Transition| {
                !logic.equal(&it.after[index], &unknown.var.into())
            };
            if !self.sample_where(changes)? {
                self.steady.push(unknown.var);
            } else if unknown.field.is_some() {
                moving.push(index);
            }
        }
        let candidates = candidates(self.unknowns, &moving);
        // One that every move lowers makes the shortest proof.
        for must_fall in [true, false] {
            for weighting in &candidates {
                if self.serves(weighting, must_fall)? {
                    return Ok(Some(weighting.clone()));
                }
            }
        }
        Ok(None)
    }

    /// Keeps a move that meets the condition as a sample, if there is one.
    fn sample_where(
        &mut self,
        condition: impl Fn(&mut Logic, &Transition) -> Formula,
    ) -> Attempt<bool> {
        let own: Vec<Var> = self.unknowns.iter().map(|unknown| unknown.var).collect();
        for transition in self.transitions.iter() {
            let meets = condition(self.logic, transition);
            let both = self.logic.and(transition.when, meets);
            if let Some(point) = self
                .logic
                .example(&[&own[..], &transition.vars].concat(), both)?
            {
                let after = transition
                    .after
                    .iter()
                    .map(|term| self.logic.value_at(term, &point));
                let after = after.collect::<Attempt<_>>()?;
                self.samples
                    .push([own.iter().map(|var| point[var]).collect(), after]);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn serves(&mut self, weighting: &Weighting, must_fall: bool) -> Attempt<bool> {
        let least_fall = i128::from(must_fall);
        let suits = |[before, after]: &Sample| {
            weighting.of_numbers(before) - weighting.of_numbers(after) >= least_fall
        };
        if !self.samples.iter().all(suits) {
            return Ok(false);
        }
        let own: Vec<Term> = self
            .unknowns
            .iter()
            .map(|unknown| unknown.var.into())
            .collect();
        let before = weighting.of_terms(self.logic, &own);
        let falls_by = |logic: &mut Logic, transition: &Transition, least: i128| {
            let after = weighting.of_terms(logic, &transition.after);
            let fall = logic.subtract(&before, &after);
            logic.at_most(&Term::of(least), &fall)
        };
        if self.sample_where(|logic, it| !falls_by(logic, it, least_fall))? {
            return Ok(false);
        }

        let falls: Vec<Formula> = self
            .transitions
            .iter()
            .map(|it| falls_by(self.logic, it, 1))
            .collect();
        let mut can_fall = Formula::FALSE;
        for (transition, &falls) in self.transitions.iter().zip(&falls) {
            let both = self.logic.and(transition.when, falls);
            let somehow = self.logic.exists(&transition.vars, both);
            can_fall = self.logic.or(can_fall, somehow);
        }
        if !self.logic.can_hold(can_fall)? || !self.has_floor(&before, can_fall)? {
            return Ok(false);
        }
        for (transition, falls) in self.transitions.iter_mut().zip(falls) {
            transition.when = self.logic.and(transition.when, !falls);
        }
        Ok(true)
    }

    /// Whether, for each value of the steady unknowns, a term has a floor where a formula holds.
    fn has_floor(&mut self, term: &Term, formula: Formula) -> Attempt<bool> {
        let floor = self.logic.variable(Interval::default());
        let is_below = self.logic.less(term, &floor.into());
        let both = self.logic.and(formula, is_below);
        let is_passed = self
            .logic
            .only_of(&[&self.steady[..], &[floor]].concat(), both)?;
        let has_one = self.logic.exists(&[floor], !is_passed);
        Ok(!self.logic.can_hold(!has_one)?)
    }
}

/// The weightings to try, the plainest first.
fn candidates(unknowns: &[Unknown], moving: &[usize]) -> Vec<Weighting> {
    let over = |indices: &[usize], weight: &dyn Fn(usize) -> i128| {
        let mut weights = vec![0; unknowns.len()];
        for (place, &index) in indices.iter().enumerate() {
            weights[index] = weight(place);
        }
        weights
    };
    let mut groups: Vec<&[usize]> = moving
        .chunk_by(|&a, &b| unknowns[a].field == unknowns[b].field)
        .collect();
    groups.push(moving);
    let mut all = Vec::new();
    for group in &groups {
        all.push(over(group, &|_| 1));
    }
    all.extend(moving.iter().map(|&index| over(&[index], &|_| 1)));
    for group in &groups {
        all.push(over(group, &|place| place as i128 + 1));
        all.push(over(group, &|place| (group.len() - place) as i128));
    }
    let negated = |weights: &Vec<i128>| weights.iter().map(|weight| -weight).collect();
    all.extend(all.iter().map(negated).collect::<Vec<_>>());

    let reach: i128 = match moving.len() {
        ..=2 => 10,
        3 => 4,
        4 => 2,
        5..=6 => 1,
        _ => 0,
    };
    let choices = 2 * reach + 1;
    let mut small: Vec<Vec<i128>> = (0..choices.pow(moving.len() as u32))
        .map(|number| {
            over(moving, &|place| {
                number / choices.pow(place as u32) % choices - reach
            })
        })
        .collect();
    small.sort_by_key(|weights| weights.iter().map(|weight| weight.abs()).sum::<i128>());
    all.extend(small);

    let mut weightings: Vec<Weighting> = all
        .into_iter()
        .map(|weights| Weighting {
            weights,
            is_absolute: false,
        })
        .collect();
    weightings.extend(groups.iter().map(|group| Weighting {
        weights: over(group, &|_| 1),
        is_absolute: true,
    }));
    weightings.retain(|weighting| weighting.weights.iter().any(|&weight| weight != 0));
    weightings
}

impl Weighting {
    fn of_numbers(&self, numbers: &[i128]) -> i128 {
        let size = |n: i128| if self.is_absolute { n.abs() } else { n };
        self.weights
            .iter()
            .zip(numbers)
            .map(|(weight, &n)| weight * size(n))
            .sum()
    }

    fn of_terms(&self, logic: &mut Logic, terms: &[Term]) -> Term {
        let pairs = self
            .weights
            .iter()
            .zip(terms)
            .filter(|(weight, _)| **weight != 0);
        pairs.fold(Term::of(0), |sum, (&weight, term)| {
            let size = if self.is_absolute {
                logic.abs(term)
            } else {
                term.clone()
            };
            logic.plus(&sum, weight, &size)
        })
    }

    fn as_measure(&self, unknowns: &[Unknown]) -> Measure {
        let rises = self.weights.iter().all(|&weight| weight <= 0);
        let pairs: Vec<(&Unknown, i128)> = unknowns
            .iter()
            .zip(&self.weights)
            .map(|(unknown, &weight)| (unknown, if rises { -weight } else { weight }))
            .collect();
        let mut parts = Vec::new();
        for field in pairs.chunk_by(|a, b| a.0.field == b.0.field) {
            let (first, weight) = field[0];
            let is_even = field.len() > 1 && field.iter().all(|pair| pair.1 == weight);
            match first.name.split_once('[') {
                Some((list, index))
                    if is_even && !self.is_absolute && !index.contains(['[', '.']) =>
                {
                    let fold = if first.ty == Type::Bool {
                        "count"
                    } else {
                        "sum"
                    };
                    parts.push((weight, format!("{fold}({list})")));
                }
                _ => parts.extend(
                    field
                        .iter()
                        .map(|&(unknown, weight)| (weight, self.size_of(unknown))),
                ),
            }
        }
        Measure {
            written: written_sum(parts),
            direction: if rises {
                Direction::Rises
            } else {
                Direction::Falls
            },
        }
    }

    fn size_of(&self, Unknown { name, ty, .. }: &Unknown) -> String {
        match ty {
            Type::Bool => format!("(1 if {name} else 0)"),
            _ if self.is_absolute => format!("abs({name})"),
            _ => name.clone(),
        }
    }
}

/// Such as `2 * a - b`. What is added comes first.
pub(super) fn written_sum(mut parts: Vec<(i128, String)>) -> String {
    parts.retain(|part| part.0 != 0);
    parts.sort_by_key(|part| part.0 < 0);
    let mut written = String::new();
    for (weight, name) in parts {
        written += match (written.is_empty(), weight < 0) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        if weight.abs() != 1 {
            written += &format!("{} * ", weight.abs());
        }
        written += &name;
    }
    written
}
