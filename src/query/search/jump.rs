//! Finds where a play jumps past an `end` that tests with `==`.

use std::cmp::Ordering;
use std::collections::{HashSet, VecDeque};

use crate::base::{Error, Text, listing, text};
use crate::interp::Rules;
use crate::program::builtins::overflow;
use crate::program::tree::{Comparison, Expr, ExprKind, Rooted};
use crate::program::{Program, State, Type};

/// A search that deep has already seen many more.
const MOST_POSITIONS: usize = 20_000;
pub const SHOWN: usize = 3;

pub fn jump_hint() -> Text {
    text!(
        "can a play jump past an `end`? Then test with `<=` or `>=` instead of `==`, or give the move a `when`"
    )
}

pub fn keep_coming<'a>(rules: Rules, states: impl IntoIterator<Item = &'a State>) -> Text {
    let positions = states
        .into_iter()
        .map(|state| format!("`{}`", rules.program.describe_fields(state)));
    text!(
        "these positions keep coming: {positions}, …",
        positions = listing(positions)
    )
}

/// A number that overflows may have jumped past an `end` long before.
pub fn blame_jump(rules: Rules, root: &State, error: Error) -> Error {
    let message = |error: &Error| error.diagnostics().pop().map(|it| it.message);
    if message(&error) != message(&overflow()) {
        return error;
    }
    let past = past_an_end(rules, root);
    if past.is_empty() {
        return error;
    }
    error.note(keep_coming(rules, &past)).hint(jump_hint())
}

/// The two sides of each `end` that tests two numbers with `==`.
fn equations(program: &Program) -> Vec<[Rooted<Expr>; 2]> {
    let mut equations = Vec::new();
    for end in &program.ends {
        if let ExprKind::Compare(left, rest) = &end.condition.kind
            && let Type::Int(_) = left.ty
            && let Some((Comparison::Equal, right)) = rest.first()
        {
            let rooted = |side: &Expr| Rooted {
                code: side.clone(),
                slots: end.slots,
            };
            equations.push([rooted(left), rooted(right)]);
        }
    }
    equations
}

/// The nearest unfinished positions in which the two sides of such an `==` have changed order.
pub fn past_an_end(rules: Rules, root: &State) -> Vec<State> {
    let equations = equations(rules.program);
    if equations.is_empty() {
        return Vec::new();
    }
    let orders = |state: &State| -> Vec<Option<Ordering>> {
        let value = |side| rules.at(state).value(side).ok();
        equations
            .iter()
            .map(|[left, right]| Some(value(left)?.cmp(&value(right)?)))
            .collect()
    };
    let at_root = orders(root);
    let mut found = Vec::new();
    let mut seen = HashSet::new();
    let mut waiting = VecDeque::from([root.clone()]);
    while found.len() < SHOWN
        && seen.len() < MOST_POSITIONS
        && let Some(state) = waiting.pop_front()
    {
        let Ok(expansion) = rules.expand(&state) else {
            continue;
        };
        if !expansion.moves.is_empty() && orders(&state) != at_root {
            found.push(state);
        }
        for next in expansion.moves {
            if seen.insert(next.state.fields.clone()) {
                waiting.push_back(next.state);
            }
        }
    }
    found
}
