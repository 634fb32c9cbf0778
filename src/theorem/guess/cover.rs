//! Puts atoms together into a condition that holds in just some rows.
//!
//! The condition is an `or` of `and`s, each found by a beam search for one that takes many of the
//! rows still wanted, and no other, for its length.

use super::atoms::{Atom, Vocabulary};
use super::forms::Table;
use super::rows::Rows;
use super::sequence::{Guess, periodic_condition};
use crate::base::{Budget, Result};

/// A longer formula is most likely fitted to the rows, and is no rule that a person would state.
const LONGEST: f64 = 45.0;
/// No two atoms could be plainer than one of this cost.
const PLAIN: f64 = 4.0;
const MOST_CASES: usize = 8;
const MOST_ATOMS: usize = 4;
const BEAM: usize = 8;
/// What a case costs besides its atoms. The higher it is, the longer the cases and the fewer.
const CASE_COSTS: [f64; 2] = [2.0, 12.0];

/// An `and` of atoms.
#[derive(Clone)]
struct Case {
    atoms: Vec<Atom>,
    rows: Rows,
}

impl Case {
    fn cost(&self) -> f64 {
        self.atoms.iter().map(|atom| atom.cost).sum()
    }

    fn with(&self, atom: Atom) -> Self {
        Self {
            rows: self.rows.and(&atom.rows),
            atoms: self.atoms.iter().cloned().chain([atom]).collect(),
        }
    }
}

/// Conditions that hold in just the wanted rows, the shortest first.
pub fn conditions(table: &Table, wanted: &[bool], budget: &Budget) -> Result<Vec<String>> {
    if let Some(constant) = [false, true]
        .into_iter()
        .find(|&truth| wanted.iter().all(|&each| each == truth))
    {
        return Ok(vec![constant.to_string()]);
    }
    let words = Vocabulary::of(table);
    let rows: Rows = wanted.iter().copied().collect();
    if let Some(atom) = words.with_rows(&rows)
        && atom.cost <= PLAIN
    {
        return Ok(vec![atom.written.clone()]);
    }
    let mut guesses = Vec::from_iter(periodic_condition(table, wanted));
    guesses.extend(agreement(&words, &rows));
    for case_cost in CASE_COSTS {
        let search = Search {
            words: &words,
            case_cost,
            budget,
        };
        guesses.extend(search.cover(&rows)?.map(|cases| any_of(&cases)));
        guesses.extend(
            search
                .cover(&words.all.without(&rows))?
                .map(|cases| none_of(&cases)),
        );
    }
    guesses.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let mut written: Vec<String> = guesses.into_iter().map(|guess| guess.written).collect();
    written.dedup();
    Ok(written)
}

/// `(A) == (B)`
fn agreement(words: &Vocabulary, wanted: &Rows) -> Option<Guess> {
    let unwanted = words.all.without(wanted);
    let pairs = words
        .atoms
        .iter()
        .filter_map(|a| Some([a, words.with_rows(&a.rows.either(&unwanted))?]));
    let guesses = pairs.map(|[a, b]| Guess {
        written: format!("({}) == ({})", a.written, b.written),
        cost: a.cost + b.cost + 4.0,
    });
    guesses.min_by(|a, b| a.cost.total_cmp(&b.cost))
}

fn any_of(cases: &[Case]) -> Guess {
    let written = |case: &Case| {
        case.atoms
            .iter()
            .map(|atom| &*atom.written)
            .collect::<Vec<_>>()
            .join(" and ")
    };
    let bracketed = |case: &Case| match written(case) {
        all if cases.len() > 1 && all.contains(" and ") => format!("({all})"),
        all => all,
    };
    Guess {
        written: cases.iter().map(bracketed).collect::<Vec<_>>().join(" or "),
        cost: cases.iter().map(|case| case.cost() + 0.5).sum(),
    }
}

fn none_of(cases: &[Case]) -> Guess {
    let written = |case: &Case| {
        let some = case
            .atoms
            .iter()
            .map(|atom| &*atom.negation)
            .collect::<Vec<_>>()
            .join(" or ");
        if cases.len() > 1 && case.atoms.len() > 1 {
            format!("({some})")
        } else {
            some
        }
    };
    // A list of cases is easier to read than a list of what isn't one.
    let brackets = cases
        .iter()
        .filter(|case| cases.len() > 1 && case.atoms.len() > 1)
        .count();
    Guess {
        written: cases.iter().map(written).collect::<Vec<_>>().join(" and "),
        cost: any_of(cases).cost + 0.1 + brackets as f64,
    }
}

struct Search<'s> {
    words: &'s Vocabulary,
    case_cost: f64,
    budget: &'s Budget,
}

/// The best case so far.
#[derive(Default)]
struct Best {
    worth: f64,
    case: Option<Case>,
}

/// An atom that could be added to a case of the beam.
struct Extension {
    promise: f64,
    case: usize,
    atom: usize,
}

impl Search<'_> {
    fn cover(&self, wanted: &Rows) -> Result<Option<Vec<Case>>> {
        let unwanted = self.words.all.without(wanted);
        let mut left = wanted.clone();
        let mut cases: Vec<Case> = Vec::new();
        while !left.is_empty() {
            let Some(case) = self.best_case(&left, &unwanted)? else {
                return Ok(None);
            };
            left = left.without(&case.rows);
            cases.push(self.trimmed(case, &unwanted));
            if cases.len() > MOST_CASES || any_of(&cases).cost > LONGEST {
                return Ok(None);
            }
        }
        // Later cases may have taken all the rows of an earlier one.
        for index in (0..cases.len()).rev() {
            let others = cases
                .iter()
                .enumerate()
                .filter(|(other, _)| *other != index);
            if others
                .fold(wanted.clone(), |left, (_, case)| left.without(&case.rows))
                .is_empty()
            {
                cases.remove(index);
            }
        }
        Ok(Some(cases))
    }

    /// Without the atoms that keep out no unwanted row.
    fn trimmed(&self, mut case: Case, unwanted: &Rows) -> Case {
        for index in (0..case.atoms.len()).rev() {
            let others = case
                .atoms
                .iter()
                .enumerate()
                .filter(|(other, _)| *other != index);
            let rows = others.fold(self.words.all.clone(), |rows, (_, atom)| {
                rows.and(&atom.rows)
            });
            if rows.shared(unwanted) == 0 {
                case.atoms.remove(index);
                case.rows = rows;
            }
        }
        // The rule comes before its exceptions.
        case.atoms.sort_by_key(|atom| {
            (
                atom.rows.len() > self.words.all.len() * 3 / 4,
                atom.written.clone(),
            )
        });
        case
    }

    fn best_case(&self, left: &Rows, unwanted: &Rows) -> Result<Option<Case>> {
        let mut best = Best::default();
        let mut beam = vec![Case {
            atoms: Vec::new(),
            rows: self.words.all.clone(),
        }];
        for _ in 0..MOST_ATOMS {
            let mut extensions = Vec::new();
            for (number, case) in beam.iter().enumerate() {
                self.budget.check_now()?;
                let [good, bad] = [left, unwanted].map(|rows| case.rows.and(rows));
                self.close_by_keys(case, &good, &bad, &mut best);
                self.extend(case, number, [&good, &bad], &mut best, &mut extensions);
            }
            extensions.sort_by(|a, b| b.promise.total_cmp(&a.promise));
            let mut next: Vec<Case> = Vec::new();
            for Extension { case, atom, .. } in extensions {
                let case = beam[case].with(self.words.atoms[atom].clone());
                if next.iter().all(|known| known.rows != case.rows) {
                    next.push(case);
                }
                if next.len() == BEAM {
                    break;
                }
            }
            beam = next;
        }
        Ok(best.case)
    }

    /// Tries each atom after a case that has these wanted and unwanted rows.
    fn extend(
        &self,
        case: &Case,
        number: usize,
        [good, bad]: [&Rows; 2],
        best: &mut Best,
        extensions: &mut Vec<Extension>,
    ) {
        let purity = |good: f64, bad: f64| (good / (good + bad)).log2();
        let before = purity(good.len().into(), bad.len().into());
        let cost = case.cost() + self.case_cost;
        for (index, atom) in self.words.atoms.iter().enumerate() {
            let taken = f64::from(atom.rows.shared(good));
            let worth = taken / (cost + atom.cost);
            // More atoms could only take fewer rows, at a higher cost.
            if worth <= best.worth {
                continue;
            }
            match atom.rows.shared(bad) {
                0 => {
                    *best = Best {
                        worth,
                        case: Some(case.with(atom.clone())),
                    }
                }
                wrong => extensions.push(Extension {
                    // Quinlan's gain, for its cost.
                    promise: worth * (purity(taken, wrong.into()) - before),
                    case: number,
                    atom: index,
                }),
            }
        }
    }

    /// Tries to finish a case by listing the values of a key that no unwanted row has.
    fn close_by_keys(&self, case: &Case, good: &Rows, bad: &Rows, best: &mut Best) {
        /// Only so small a number is listed as an exception. It also bounds every modulus.
        const LISTED: usize = 128;

        let [good, bad] = [good, bad].map(|rows| rows.iter().collect::<Vec<_>>());
        for key in &self.words.keys {
            let cost = case.cost() + self.case_cost + key.form.cost;
            if good.len() as f64 / cost <= best.worth {
                continue;
            }
            let value = |row: &usize| {
                usize::try_from(key.form.values[*row])
                    .ok()
                    .filter(|&n| n < LISTED)
            };
            let mut counts = [0u32; LISTED];
            for n in good.iter().filter_map(value) {
                counts[n] += 1;
            }
            for n in bad.iter().filter_map(value) {
                counts[n] = 0;
            }
            let taken = f64::from(counts.iter().sum::<u32>());
            if taken / cost <= best.worth {
                continue;
            }
            let values: Vec<i64> = (0..)
                .zip(counts)
                .filter(|pair| pair.1 > 0)
                .map(|pair| pair.0)
                .collect();
            let atom = key.among(&values);
            let worth = taken / (case.cost() + self.case_cost + atom.cost);
            if worth > best.worth {
                *best = Best {
                    worth,
                    case: Some(case.with(atom)),
                };
            }
        }
    }
}
