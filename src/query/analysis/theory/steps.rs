//! A proof, as steps to copy out.

use super::wording::{bare, lost_and_won, own_settings, range_text};
use crate::base::{Text, text};
use crate::check::{CheckedClaim, Typed};
use crate::program::Style;
use crate::syntax::ast::{self, DeclarationKind};
use crate::theorem::{Argument, Direction, Measure, Recipe, Statement};

/// The steps, and the definitions of what they name.
pub fn proof_steps(
    checked: &CheckedClaim,
    written: &ast::Claim,
    argument: &Argument,
) -> (Vec<Text>, Vec<Text>) {
    let mut steps = match Statement::of(&checked.claim) {
        Statement::Direct => {
            let steps = vec![
                text!(
                    "The claim looks only a fixed number of moves ahead, so the rules turn it into a condition on the numbers of the position."
                ),
                text!(
                    "No position of the range fails that condition: an automaton that reads the numbers' binary digits finds none."
                ),
                text!("No rule fails on the way."),
            ];
            return (steps, definitions(checked, written));
        }
        Statement::Outcome { formula, lost_if } => {
            let [lost, won] = lost_and_won(formula, lost_if);
            vec![
                at_the_end(
                    checked,
                    argument,
                    text!("the formula gives the real result"),
                ),
                text!("From {lost}, every move leads to {won}.", lost, won),
                winning_move(checked, argument, &lost),
            ]
        }
        Statement::Grundy(formula) => {
            let formula = bare(&formula.span);
            vec![
                text!("The formula {formula} is never negative.", formula),
                at_the_end(
                    checked,
                    argument,
                    text!("the mover has lost, and the formula is 0"),
                ),
                text!("No move keeps the formula's value."),
                text!("For each smaller value, some move leads to it."),
            ]
        }
    };
    steps.push(stays_in_range(checked, written, argument));
    steps.push(play_ends(&argument.measures));
    (steps, definitions(checked, written))
}

fn at_the_end(checked: &CheckedClaim, argument: &Argument, mut fact: Text) -> Text {
    let Some(finished) = &argument.finished else {
        return text!("Where the game is over, {fact}.", fact);
    };
    if finished.positions.is_empty() {
        return text!("No position of the range is finished.");
    }
    if let Statement::Outcome { .. } = Statement::of(&checked.claim) {
        fact = match (finished.has_lost, finished.has_won) {
            (true, false) => text!("the formula says lost"),
            (false, true) => text!("the mover has won, and the formula says won"),
            _ => fact,
        };
    }
    let positions: Vec<String> = finished
        .positions
        .iter()
        .map(|each| own_settings(checked, each).join(", ").replace('=', " = "))
        .collect();
    text!(
        "Where the game is over ({positions}), {fact}.",
        positions = positions.join("; "),
        fact
    )
}

fn winning_move(checked: &CheckedClaim, argument: &Argument, lost: &str) -> Text {
    match &argument.recipe {
        Some(Recipe::Moves(moves)) if let [only] = &moves[..] => {
            text!("Otherwise {only} leads to {lost}.", only, lost)
        }
        Some(Recipe::Moves(moves)) => {
            text!(
                "Otherwise one of these moves is legal and leads to {lost}: {moves}.",
                lost,
                moves = moves.join("; ")
            )
        }
        Some(Recipe::Examples(examples)) if !examples.is_empty() => {
            let examples = examples.iter().map(|(position, made)| {
                let made = checked.claim.program.printer().name_move(made);
                text!(
                    "{made} from {position}",
                    made,
                    position = own_settings(checked, position).join(" ")
                )
            });
            let examples = Text::Joined(examples.collect(), "; ");
            text!(
                "Otherwise some move leads to {lost}. For example: {examples}.",
                lost,
                examples
            )
        }
        _ => text!("Otherwise some move leads to {lost}.", lost),
    }
}

fn stays_in_range(checked: &CheckedClaim, written: &ast::Claim, argument: &Argument) -> Text {
    if argument.may_leave {
        return text!(
            "Every move stays in the range or finishes the game, and no rule fails. A game that is finished outside the range counts by its real result."
        );
    }
    match range_text(checked, written) {
        Text::Verbatim(range) if range.contains(">=") && !range.contains(',') => {
            text!("Every move keeps {range}, and no rule fails.", range)
        }
        _ => text!("Every move stays in the range, and no rule fails."),
    }
}

fn play_ends(measures: &[Measure]) -> Text {
    let change = |Measure { written, direction }: &Measure| match direction {
        Direction::Falls => text!("lowers {written}", written),
        Direction::Rises => text!("raises {written}, which has a ceiling", written),
    };
    let Some((last, earlier)) = measures.split_last() else {
        return text!("Play ends, since no move stays in the range.");
    };
    let changes = earlier
        .iter()
        .rev()
        .fold(change(last), |otherwise, measure| {
            text!(
                "{first}, or else keeps that and {otherwise}",
                first = change(measure),
                otherwise
            )
        });
    text!("Play ends, since every move {changes}.", changes)
}

/// What a reader of the proof needs besides: what the query names, and what is held fixed.
fn definitions(checked: &CheckedClaim, written: &ast::Claim) -> Vec<Text> {
    let mut names = Vec::new();
    written.query.mentions(&mut |name| names.push(name));
    let mut definitions = Vec::new();
    let mut next = 0;
    while let Some(&name) = names.get(next) {
        if !names[..next].contains(&name)
            && let Some(declaration) = checked.fixed.book.declaration(name)
            && let DeclarationKind::Function(_) | DeclarationKind::Const(_) = declaration.kind
            && let Some((_keyword, rest)) = declaration.span.on_one_line().split_once(' ')
        {
            declaration.mentions(&mut |name| names.push(name));
            definitions.push(rest.to_owned());
        }
        next += 1;
    }
    let fixed = unnamed_values(checked, written);
    definitions.extend((!fixed.is_empty()).then(|| fixed.join(", ")));
    let sentence = |definition| text!("Here {definition}.", definition);
    definitions.into_iter().map(sentence).collect()
}

/// Such as `most = 4`, for each param and state with one value that the statement doesn't give.
fn unnamed_values(
    CheckedClaim { claim, fixed }: &CheckedClaim,
    written: &ast::Claim,
) -> Vec<String> {
    let is_named = |name: &str| written.ranges.iter().any(|range| range.name().text == name);
    let value_of = |name: &str| match claim
        .program
        .fields
        .iter()
        .position(|field| field.name == name)
    {
        Some(index) if claim.setup.is_none() => Some(Typed {
            value: claim.parts[index].start.code.constant()?.clone(),
            ty: claim.program.fields[index].ty.clone(),
        }),
        None if fixed.params.iter().all(|(set, _)| set != name) => fixed.declared_value(name),
        _ => None,
    };
    let mut values = Vec::new();
    for declaration in fixed.book.declarations() {
        if let DeclarationKind::Param(binding) | DeclarationKind::State(binding) = &declaration.kind
            && let name = &binding.name.text
            && !is_named(name)
            && let Some(Typed { value, ty }) = value_of(name)
        {
            values.push(format!(
                "{name} = {}",
                claim.program.printer().write(&value, &ty, Style::Source)
            ));
        }
    }
    values
}
