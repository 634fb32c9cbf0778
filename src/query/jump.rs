//! Finds where a play jumps past an `end` that tests with `==`.

use std::cmp::Ordering;
use std::collections::{HashSet, VecDeque};

use crate::base::{Error, Text, listing, text};
use crate::interp::Rules;
use crate::program::builtins::overflow;
use crate::program::tree::{Comparison, Expr, ExprKind, Rooted};
use crate::program::{State, Type};

/// A search that deep has already seen many more.
const MOST_POSITIONS: usize = 20_000;
const SHOWN: usize = 3;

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
    let message = |error: &Error| {
        error
            .diagnostics()
            .pop()
            .map(|diagnostic| diagnostic.message)
    };
    match if message(&error) == message(&overflow()) {
        past_an_end(rules, root)
    } else {
        Vec::new()
    } {
        past if past.is_empty() => error,
        past => error.note(keep_coming(rules, &past)).hint(jump_hint()),
    }
}

/// The nearest unfinished positions in which the two sides of such an `==` have changed order.
pub fn past_an_end(rules: Rules, root: &State) -> Vec<State> {
    let sides = rules
        .program
        .ends
        .iter()
        .filter_map(|end| match &end.condition.kind {
            ExprKind::Compare(left, rest)
                if matches!(left.ty, Type::Int(_)) && rest[0].0 == Comparison::Equal =>
            {
                Some([&**left, &rest[0].1].map(|side: &Expr| Rooted {
                    code: side.clone(),
                    slots: end.slots,
                }))
            }
            _ => None,
        });
    let sides: Vec<_> = sides.collect();
    let orders = |state: &State| -> Vec<Option<Ordering>> {
        let value = |side| rules.at(state).value(side).ok();
        sides
            .iter()
            .map(|[left, right]| Some(value(left)?.cmp(&value(right)?)))
            .collect()
    };
    let (at_root, mut found) = (orders(root), Vec::new());
    let (mut seen, mut waiting) = (HashSet::new(), VecDeque::from([root.clone()]));
    while let Some(state) = waiting
        .pop_front()
        .filter(|_| !sides.is_empty() && found.len() < SHOWN && seen.len() < MOST_POSITIONS)
    {
        let moves = rules
            .expand(&state)
            .map(|expansion| expansion.moves)
            .unwrap_or_default();
        found.extend((!moves.is_empty() && orders(&state) != at_root).then_some(state));
        waiting.extend(
            moves
                .into_iter()
                .map(|next| next.state)
                .filter(|next| seen.insert(next.fields.clone())),
        );
    }
    found
}
