//! Sees when a sweep goes through the sizes of one heap, in a game with a theorem on periods.

use super::start::{Base, Combination};
use crate::base::{Budget, Result, Source};
use crate::check::Target;
use crate::program::Type;
use crate::query::analysis::theory::{Need, lone_heap};
use crate::syntax::ast::{ExprKind, Setting};
use crate::syntax::parse_claim;
use crate::theorem::{Recurrence, recurrence_of, recurrence_over_param};

/// `row` is any row of the sweep.
pub fn recurrence_of_sweep(
    base: &Base,
    row: &Combination,
    settings: &[Setting],
    need: Need,
    budget: &Budget,
) -> Result<Option<Recurrence>> {
    let checker = &row.checker;
    let program = checker.program()?;
    let Some(place) = row.settings.iter().position(|setting| setting.is_swept) else {
        return Ok(None);
    };
    let swept = &settings[place];
    // A later setting could follow the swept one, or overwrite it.
    let is_constant = |later: &Setting| {
        let mut names_one = later.name.text == swept.name.text || !later.indices.is_empty();
        later
            .value
            .walk(&mut |part| names_one |= matches!(part.kind, ExprKind::Name(_)));
        !names_one
    };
    let sets_state = |setting: &Setting| matches!(checker.target(setting), Ok(Target::Field(_)));
    let other_states = settings
        .iter()
        .filter(|setting| sets_state(setting))
        .count()
        - usize::from(sets_state(swept));
    let start = base.state.as_ref().unwrap_or(&program.start);
    if other_states > 0
        || !settings[place + 1..].iter().all(is_constant)
        || lone_heap(start).is_none()
    {
        return Ok(None);
    }

    let is_sum = checker.is_sum_by_form();
    let recurrence = match checker.target(swept)? {
        // An int fills an array, and so is its one heap too.
        Target::Field(_) if lone_heap(&program.start).is_some() => {
            recurrence_of(program, budget, start, is_sum)?
        }
        Target::Param if swept.indices.is_empty() => {
            let heap = &program.fields[0];
            let items = if matches!(heap.ty, Type::List(..)) {
                "=[0..]"
            } else {
                ""
            };
            let line = format!(
                "claim heap for {}=0.., {}{items}: true",
                swept.name.text, heap.name
            );
            let checked = checker.check_claim(&parse_claim(&Source::new("sweep", line))?)?;
            recurrence_over_param(&checked.claim, budget, is_sum)?
        }
        _ => None,
    };
    match recurrence {
        Some(recurrence) if need == Need::Outcome => recurrence.for_outcomes(budget),
        _ => Ok(recurrence),
    }
}
