//! Claims, and what is wrong with their proofs, in words.

use crate::base::{Span, Text, text};
use crate::check::CheckedClaim;
use crate::program::tree::{Comparison, Expr, ExprKind};
use crate::program::{State, Type};
use crate::syntax::ast::{self, ExprKind as Ast, Extent};
use crate::theorem::{Fault, Gap, Period, Recurrence, Statement};

/// Code on one line, without any brackets around all of it.
pub fn bare(span: &Span) -> String {
    let mut written = span.on_one_line();
    while let Some(inside) = written
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
    {
        let mut depth = 0;
        let closes_early = inside.chars().any(|letter| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            depth < 0
        });
        if closes_early {
            break;
        }
        written = inside.trim().to_owned();
    }
    written
}

/// The opposite of a condition.
fn negation(condition: &Expr) -> String {
    let written = bare(&condition.span);
    match &condition.kind {
        ExprKind::Not(inner) => bare(&inner.span),
        ExprKind::Compare(left, rest)
            if let [(operator, right)] = &rest[..]
                && !written.ends_with("..") =>
        {
            let sign = match operator {
                Comparison::Equal => "!=",
                Comparison::NotEqual => "==",
                Comparison::Less => ">=",
                Comparison::LessOrEqual => ">",
                Comparison::Greater => "<=",
                Comparison::GreaterOrEqual => "<",
                Comparison::In => "not in",
                Comparison::NotIn => "in",
            };
            format!(
                "{} {sign} {}",
                left.span.on_one_line(),
                right.span.on_one_line()
            )
        }
        ExprKind::Call(..) | ExprKind::Builtin(..) | ExprKind::Fold { .. } | ExprKind::Field(_) => {
            format!("not {written}")
        }
        _ => format!("not ({written})"),
    }
}

/// The conditions under which a claim of outcomes says that the mover loses, and wins.
pub fn lost_and_won(formula: Option<&Expr>, lost_if: bool) -> [String; 2] {
    let mut both = match formula {
        Some(formula) => [bare(&formula.span), negation(formula)],
        None => ["true", "false"].map(str::to_owned),
    };
    both.rotate_left((!lost_if).into());
    both
}

/// The params that are set, and don't range.
fn fixed_settings(checked: &CheckedClaim) -> Vec<String> {
    let CheckedClaim { claim, fixed } = checked;
    let is_constant = |name: &str| claim.program.fields.iter().all(|field| field.name != name);
    let printer = claim.program.printer();
    let constants = fixed.params.iter().filter(|(name, _)| is_constant(name));
    constants
        .map(|(name, typed)| format!("{name}={}", printer.setting(&typed.value, &typed.ty)))
        .collect()
}

/// A position of the range, as settings that lead to it.
pub fn describe(checked: &CheckedClaim, position: &State) -> String {
    [fixed_settings(checked), own_settings(checked, position)]
        .concat()
        .join(" ")
}

/// The settings that tell it from the other positions of the range.
pub fn own_settings(checked: &CheckedClaim, position: &State) -> Vec<String> {
    let claim = &checked.claim;
    let program = &claim.program;
    let mut settings = Vec::new();
    for index in (claim.states..program.fields.len()).chain(0..claim.states) {
        let field = &program.fields[index];
        settings.push(format!(
            "{}={}",
            field.name,
            program
                .printer()
                .setting(&position.fields[index], &field.ty)
        ));
    }
    if claim.mover.is_some() {
        settings.push(format!("mover={}", program.player_name(position.mover)));
    }
    settings
}

/// What a range says of one name, as a condition.
fn condition_on(name: &str, value: &ast::Expr, ty: Option<&Type>) -> String {
    let item = ty.and_then(Type::item);
    let has_range = |value: &ast::Expr| {
        let mut found = false;
        value.walk(&mut |part| found |= matches!(part.kind, Ast::Range(..) | Ast::OpenRange(_)));
        found
    };
    match &value.kind {
        Ast::OpenRange(low) if item.is_none() => format!("{name} >= {}", low.span.on_one_line()),
        Ast::Range(low, high) if item.is_none() => format!(
            "{} <= {name} <= {}",
            low.span.on_one_line(),
            high.span.on_one_line()
        ),
        Ast::List(_) if item.is_none() => format!("{name} in {}", value.span.on_one_line()),
        Ast::List(items) if item.is_some_and(|item| item.item().is_none()) && has_range(value) => {
            let first = ty.map_or(1, Type::first_index);
            let names: Vec<String> = (first..)
                .zip(items)
                .map(|(index, _)| format!("{name}[{index}]"))
                .collect();
            let is_even = items.iter().all(|each| {
                matches!(each.kind, Ast::OpenRange(_)) && each.span.text() == items[0].span.text()
            });
            if is_even {
                return condition_on(&names.join(", "), &items[0], item);
            }
            let each = names
                .iter()
                .zip(items)
                .map(|(name, value)| condition_on(name, value, item));
            each.collect::<Vec<_>>().join(", ")
        }
        _ => format!("{name}={}", value.span.on_one_line()),
    }
}

/// The range, as conditions and bare names.
pub fn range_text(checked: &CheckedClaim, written: &ast::Claim) -> Text {
    let fields = &checked.claim.program.fields;
    let mut parts = Vec::new();
    for range in &written.ranges {
        let name = &range.name().text;
        let field = fields.iter().find(|field| field.name == *name);
        match range {
            Extent::Whole(_) => parts.push(name.clone()),
            Extent::Given(setting) if !setting.indices.is_empty() => {
                parts.push(setting.name.span.to(&setting.value.span).on_one_line());
            }
            Extent::Given(setting) if field.is_some() || name == "mover" => {
                parts.push(condition_on(
                    name,
                    &setting.value,
                    field.map(|field| &field.ty),
                ));
            }
            // It is among the params that are set.
            Extent::Given(_) => {}
        }
    }
    let ranges = Text::Verbatim(parts.join(", "));
    match &written.condition {
        Some(condition) => text!(
            "{ranges} with {condition}",
            ranges,
            condition = bare(&condition.span)
        ),
        None => ranges,
    }
}

/// Such as "for all n >= 0: the mover loses just when n % 5 == 0".
pub fn statement_text(checked: &CheckedClaim, written: &ast::Claim) -> Text {
    let says = match Statement::of(&checked.claim) {
        Statement::Outcome { formula, lost_if } => {
            let [lost, _] = lost_and_won(formula, lost_if);
            text!("the mover loses just when {lost}", lost)
        }
        Statement::Grundy(formula) => text!(
            "the Grundy number is {formula}",
            formula = bare(&formula.span)
        ),
        Statement::Direct => Text::Verbatim(bare(&written.query.span)),
    };
    let range = range_text(checked, written);
    match fixed_settings(checked).join(" ") {
        settings if settings.is_empty() => text!("for all {range}: {says}", range, says),
        settings if range == Text::Verbatim(String::new()) => {
            text!("for {settings}: {says}", settings, says)
        }
        settings => text!(
            "for {settings} and all {range}: {says}",
            settings,
            range,
            says
        ),
    }
}

pub fn check_note(tried: usize) -> Text {
    text!(
        "The exact solver agrees in {tried} small {tried|position|positions}.",
        tried
    )
}

/// The step of a proof that fails, and where.
pub fn gap_text(checked: &CheckedClaim, gap: &Gap) -> Text {
    let fault = match gap.fault {
        Fault::EmptyRange => {
            return text!("no position is in the range, so the claim says nothing");
        }
        Fault::RuleFails(_) => text!("a rule or the formula may fail"),
        Fault::False => text!("the prover finds it false, and the exact solver can't confirm that"),
        Fault::Drawn => text!("the game can end in a draw, which induction doesn't allow"),
        Fault::Leaves => text!("a move leaves the range and doesn't finish the game"),
        Fault::WrongAtEnd => text!("the formula disagrees with a finished game"),
        Fault::WonAtEnd => {
            text!("a finished game is won for the mover, so there are no Grundy numbers")
        }
        Fault::LostToLost => text!("a move leads from a lost position to another lost one"),
        Fault::NoWinningMove => text!("no move leads from a won position to a lost one"),
        Fault::Negative => text!("the formula is negative"),
        Fault::KeepsNumber => text!("a move keeps the formula's value"),
        Fault::MissesNumber => text!("some smaller value is reached by no move"),
        Fault::NoMeasure => {
            text!("nothing was found that every move lowers, so play may never end")
        }
    };
    let Some(position) = gap
        .position
        .as_ref()
        .map(|position| describe(checked, position))
    else {
        return text!("{fault}, at numbers too large for an int", fault);
    };
    let made = gap
        .made
        .as_ref()
        .map(|made| checked.claim.program.printer().name_move(made));
    match (made, &gap.next) {
        (Some(made), Some(next)) => {
            let next = own_settings(checked, next).join(" ");
            text!(
                "{fault}: at {position}, the move {made} leads to {next}",
                fault,
                position,
                made,
                next
            )
        }
        _ => text!("{fault}, at {position}", fault, position),
    }
}

/// Why a period holds for ever.
pub fn period_grounds(recurrence: &Recurrence, period: Period) -> Text {
    let bound = period.checked_to;
    match recurrence {
        Recurrence::Subtraction { largest, .. } => text!(
            "this is a subtraction game that takes at most {largest}, so it is enough that the period holds up to {bound}",
            largest,
            bound
        ),
        Recurrence::Outcomes(octal, numbers) => text!(
            "this is the octal game {code}, whose Grundy numbers have the period {length} up to {bound}, and so for ever by the theorem of Guy and Smith",
            code = octal.code(),
            length = numbers.length,
            bound = numbers.checked_to
        ),
        Recurrence::Octal(octal) => text!(
            "this is the octal game {code}, so by the theorem of Guy and Smith it is enough that the period holds up to {bound}",
            code = octal.code(),
            bound
        ),
    }
}
