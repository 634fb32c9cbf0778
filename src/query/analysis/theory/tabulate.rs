//! Solved positions, as the table that formulas are fitted to.

use super::examiner::Solved;
use crate::check::Checker;
use crate::logic::Attempt;
use crate::program::{Type, Value};
use crate::syntax::ast::DeclarationKind;
use crate::theorem::Sampler;
use crate::theorem::guess::{Column, Table};

/// A position with a larger number is left out, since the formulas multiply them.
const LARGEST: u64 = 1 << 40;

/// The numbers of the positions, or how far each is from its goal; and the answers.
pub fn tabulate(
    checker: &Checker,
    sampler: &mut Sampler,
    solved: &[Solved],
) -> Attempt<(Table, Vec<i64>)> {
    let goals = sampler.goals().to_vec();
    let columns = sampler
        .unknowns()
        .iter()
        .zip(&goals)
        .map(|(unknown, &goal)| Column {
            name: match goal {
                0 => unknown.name.clone(),
                _ => format!("({} - {})", written(checker, goal), unknown.name),
            },
            ty: unknown.ty.clone(),
            values: Vec::new(),
        });
    let mut columns: Vec<Column> = columns.collect();
    let mut answers = Vec::new();
    for Solved { position, answer } in solved {
        let mut numbers = sampler.numbers(position)?;
        for (number, &goal) in numbers
            .iter_mut()
            .zip(&goals)
            .filter(|(_, goal)| **goal != 0)
        {
            *number = goal.saturating_sub(*number);
        }
        if numbers.iter().all(|n| n.unsigned_abs() <= LARGEST) {
            for (column, number) in columns.iter_mut().zip(numbers) {
                column.values.push(number);
            }
            answers.push(answer.int());
        }
    }
    let rows = answers.len();
    Ok((Table { columns, rows }, answers))
}

/// By its name, if a param or a constant has this value.
fn written(checker: &Checker, number: i64) -> String {
    let mut names = checker.book.declarations().filter_map(|it| match &it.kind {
        DeclarationKind::Param(binding) | DeclarationKind::Const(binding) => {
            Some(&binding.name.text)
        }
        _ => None,
    });
    let has_it = |name: &&String| {
        let typed = checker.declared_value(name);
        typed.is_some_and(|it| matches!(it.ty, Type::Int(_)) && it.value == Value::Int(number))
    };
    names
        .find(has_it)
        .map_or_else(|| number.to_string(), String::clone)
}
