//! Formulas for Grundy numbers.

use super::forms::{Form, Table};
use super::sequence::Sequence;

/// Ints that may have these values, the plainest first.
pub fn numbers(table: &Table, wanted: &[i64]) -> Vec<String> {
    if wanted.iter().all(|&n| n == wanted[0]) {
        return wanted.iter().take(1).map(i64::to_string).collect();
    }
    let mut forms = table.forms();
    forms.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let mut formulas: Vec<String> = forms
        .iter()
        .filter_map(|form| function_of(form, wanted))
        .collect();
    formulas.extend(nim_sum(table, wanted));
    formulas.sort_by_key(String::len);
    formulas
}

/// Where rows in which a form has one value have one number too.
fn function_of(form: &Form, wanted: &[i64]) -> Option<String> {
    let mut pairs: Vec<[i64; 2]> = form
        .values
        .iter()
        .zip(wanted)
        .map(|(&n, &number)| [n, number])
        .collect();
    pairs.sort_unstable();
    pairs.dedup();
    if pairs.windows(2).any(|two| two[0][0] == two[1][0]) {
        return None;
    }
    Sequence::of(pairs)?.formula(form)
}

/// Where each heap is a game of its own. Its numbers are those where the others are least.
fn nim_sum(table: &Table, wanted: &[i64]) -> Option<String> {
    let ints = table.ints();
    let least: Vec<i64> = ints
        .iter()
        .filter_map(|form| form.values.iter().copied().min())
        .collect();
    let mut parts = Vec::new();
    for (own, form) in ints.iter().enumerate() {
        let is_alone = |&row: &usize| {
            (0..ints.len()).all(|other| other == own || ints[other].values[row] == least[other])
        };
        let pairs = (0..table.rows)
            .filter(is_alone)
            .map(|row| [form.values[row], wanted[row]]);
        parts.push(Sequence::of(pairs.collect())?.formula(form)?);
    }
    parts.retain(|part| part != "0");
    (parts.len() > 1).then(|| format!("xor({})", parts.join(", ")))
}
