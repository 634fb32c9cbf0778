//! The simplest conditions, with the positions where each holds.

use rustc_hash::FxHashMap;

use super::forms::{Column, Form, Table, shifted, tight, written_list};
use super::rows::Rows;
use crate::program::{Printer, Style, Type, Value};

#[derive(Clone)]
pub struct Atom {
    pub written: String,
    /// The opposite condition.
    pub negation: String,
    pub cost: f64,
    pub rows: Rows,
}

/// A form with few values, of which a condition may list some.
pub struct Key {
    pub form: Form,
    /// All its values, if it is a remainder.
    pub modulus: Option<i64>,
}

pub struct Vocabulary {
    /// With their negations. No two hold in the same rows.
    pub atoms: Vec<Atom>,
    pub keys: Vec<Key>,
    pub all: Rows,
    by_rows: FxHashMap<Rows, usize>,
}

fn cost_of(constant: i64) -> f64 {
    0.25 * (1.0 + constant.abs() as f64).log2()
}

impl Key {
    /// The condition that it is one of some values, which rise.
    pub fn among(&self, values: &[i64]) -> Atom {
        let written = self.form.written();
        let others: Option<Vec<i64>> = self
            .modulus
            .map(|modulus| (0..modulus).filter(|n| !values.contains(n)).collect());
        let (listed, is_negated) = match &others {
            Some(others) if others.len() < values.len() => (&others[..], true),
            _ => (values, false),
        };
        let mut both = match listed {
            [only] => ["==", "!="].map(|sign| format!("{written} {sign} {only}")),
            _ => ["in", "not in"]
                .map(|sign| format!("{written} {sign} {}", written_list(listed.iter().copied()))),
        };
        both.rotate_left(is_negated.into());
        let [written, negation] = both;
        // A list of remainders is a rule, and a list of numbers only exceptions.
        let each = if self.modulus.is_some() { 0.6 } else { 1.2 };
        Atom {
            written,
            negation,
            cost: self.form.cost + each * listed.len() as f64,
            rows: self
                .form
                .values
                .iter()
                .map(|n| values.binary_search(n).is_ok())
                .collect(),
        }
    }
}

impl Vocabulary {
    pub fn of(table: &Table) -> Self {
        let mut words = Self {
            atoms: Vec::new(),
            keys: Vec::new(),
            all: (0..table.rows).map(|_| true).collect(),
            by_rows: FxHashMap::default(),
        };
        for column in table
            .columns
            .iter()
            .filter(|column| !matches!(column.ty, Type::Int(_)))
        {
            words.add_names(column);
        }
        let is_single = table.ints().len() == 1;
        for form in table.forms() {
            words.add_form(&form, is_single);
        }
        words
    }

    pub fn with_rows(&self, rows: &Rows) -> Option<&Atom> {
        self.by_rows.get(rows).map(|&index| &self.atoms[index])
    }

    /// The words are made only if no cheaper atom says the same.
    fn add(&mut self, rows: Rows, cost: f64, words: impl FnOnce() -> [String; 2]) {
        if rows.is_empty()
            || rows == self.all
            || self
                .with_rows(&rows)
                .is_some_and(|known| known.cost <= cost)
        {
            return;
        }
        let [written, negation] = words();
        let opposite = Atom {
            written: negation.clone(),
            negation: written.clone(),
            cost,
            rows: self.all.without(&rows),
        };
        for atom in [
            Atom {
                written,
                negation,
                cost,
                rows,
            },
            opposite,
        ] {
            let index = *self
                .by_rows
                .entry(atom.rows.clone())
                .or_insert(self.atoms.len());
            match self.atoms.get_mut(index) {
                Some(known) => *known = atom,
                None => self.atoms.push(atom),
            }
        }
    }

    fn add_names(&mut self, Column { name, ty, values }: &Column) {
        let mut seen = values.clone();
        seen.sort_unstable();
        seen.dedup();
        for value in seen.into_iter().rev() {
            let rows = values.iter().map(|&n| n == value).collect();
            self.add(rows, 1.0, || match ty {
                Type::Bool => [name.clone(), format!("not {name}")],
                _ => {
                    let value = Printer::bare(ty).write(&Value::Int(value), ty, Style::Source);
                    ["==", "!="].map(|sign| format!("{name} {sign} {value}"))
                }
            });
        }
    }

    fn add_form(&mut self, form: &Form, is_single: bool) {
        let is_plain = form.cost <= 1.0;
        let constants = match (is_plain, form.is_quantity) {
            (true, _) => -2..=200,
            (_, true) if form.cost <= 2.0 => -6..=100,
            (_, true) => -4..=6,
            _ => -1..=1,
        };
        let [added, taken] = &form.sides;
        for constant in constants {
            let cost = form.cost + 0.2 + cost_of(constant);
            let against =
                |sign: &str, by: i64| format!("{added} {sign} {}", shifted(taken, constant + by));
            self.add(
                form.values.iter().map(|&n| n == constant).collect(),
                cost,
                || [against("==", 0), against("!=", 0)],
            );
            self.add(
                form.values.iter().map(|&n| n <= constant).collect(),
                cost + 0.1,
                || [against("<=", 0), against(">", 0)],
            );
            self.add(
                form.values.iter().map(|&n| n < constant).collect(),
                cost + 0.1,
                || [against("<", 0), against(">=", 0)],
            );
        }
        if !form.is_quantity {
            return;
        }
        if is_plain {
            self.keys.push(Key {
                form: form.clone(),
                modulus: None,
            });
        }
        let largest_modulus = match form.cost {
            _ if is_single => 40,
            ..=2.5 => 16,
            _ => 8,
        };
        for modulus in 2..=largest_modulus {
            self.add_remainders(form.modulo(modulus), modulus);
        }
        if form.cost <= 3.0 {
            self.add_powers(form);
        }
    }

    fn add_remainders(&mut self, form: Form, modulus: i64) {
        for remainder in 0..modulus {
            let rows = form.values.iter().map(|&n| n == remainder).collect();
            self.add(rows, form.cost + 0.3, || match modulus {
                2 => [remainder, 1 - remainder]
                    .map(|parity| format!("{} == {parity}", form.written())),
                _ => ["==", "!="].map(|sign| format!("{} {sign} {remainder}", form.written())),
            });
        }
        if modulus > 3 {
            self.keys.push(Key {
                form,
                modulus: Some(modulus),
            });
        }
    }

    fn add_powers(&mut self, form: &Form) {
        let is_power = |n: i64| n > 0 && n.count_ones() == 1;
        for by in [0, 1, -1, 2, -2, 3] {
            let form = form.plus(by);
            let written = form.written();
            let rows = form.values.iter().map(|&n| is_power(n)).collect();
            self.add(rows, form.cost + 1.2, || {
                ["", "not "].map(|not| format!("{not}is_power_of_two({written})"))
            });
            for factor in [3, 5] {
                let rows = form
                    .values
                    .iter()
                    .map(|&n| n % factor == 0 && is_power(n / factor))
                    .collect();
                self.add(rows, form.cost + 3.5, || {
                    let n = tight(&written);
                    let both = format!("{n} % {factor} == 0 and is_power_of_two({n} // {factor})");
                    [both.clone(), format!("not ({both})")]
                });
            }
            // This tells whether it has an even number of factors 2.
            if by.abs() < 2 {
                self.add_remainders(form.lowest_bit().modulo(3), 3);
            }
        }
    }
}
