//! Finds an eventual period in the answers of a sweep. It is only ever observed, never proved.

use super::survey::{Mark, Survey};
use crate::base::{Text, listing, text};
use crate::game::Outcome;

#[derive(Debug, PartialEq)]
struct Period {
    length: usize,
    /// The index from which it holds without exception.
    from: usize,
}

/// The period that explains the longest tail, if the evidence for it isn't thin.
fn eventual_period<T: PartialEq>(values: &[T]) -> Option<Period> {
    const FEWEST_VALUES: usize = 12;
    const FEWEST_ROUNDS: usize = 4;
    let count = values.len();
    let back = |distance: usize| &values[count - 1 - distance];
    // The Z-algorithm, from the end: `matched[p]` values equal those `p` before them.
    let (mut matched, mut window) = (vec![0; count], 0..0);
    for length in 1..count {
        let mut run = if window.contains(&length) {
            matched[length - window.start].min(window.end - length)
        } else {
            0
        };
        while length + run < count && back(run) == back(length + run) {
            run += 1;
        }
        matched[length] = run;
        window = if length + run > window.end {
            length..length + run
        } else {
            window
        };
    }
    // A long stretch of one value is common in a sequence that merely thins out, so that needs more.
    let is_enough = |length: usize, tail: usize| {
        tail >= FEWEST_ROUNDS * length && 4 * tail >= count * if length == 1 { 3 } else { 2 }
    };
    let is_constant = |length: usize| length > 1 && matched[1] + 1 >= length + matched[length];
    let periods = (1..count).filter(|&length| {
        count >= FEWEST_VALUES
            && is_enough(length, length + matched[length])
            && !is_constant(length)
    });
    periods
        .map(|length| Period {
            length,
            from: count - length - matched[length],
        })
        .min_by_key(|period| (period.from, period.length))
}

/// `subject` is the query that was asked, unless it is that of `--where`.
pub fn pattern(survey: &Survey, subject: Option<&str>) -> Option<Text> {
    let ([name], &([first, _], _), &([last, _], _)) = (
        &survey.axes[..],
        survey.points.first()?,
        survey.points.last()?,
    ) else {
        return None;
    };
    let is_unbroken = survey
        .points
        .windows(2)
        .all(|pair| pair[0].0[0].checked_add(1) == Some(pair[1].0[0]));

    let marks: Vec<Mark> = survey
        .points
        .iter()
        .map(|point| survey.coarse(point.1))
        .collect();
    let Period { length, from } = eventual_period(&marks).filter(|_| {
        is_unbroken && !marks.contains(&Mark::Unknown) && !marks.contains(&Mark::Failed)
    })?;
    let (start, cycle) = (first + from as i64, &marks[from..from + length]);
    let at = |n: i128| cycle[(n - i128::from(start)).rem_euclid(length as i128) as usize];
    let by_remainder: Vec<Mark> = (0..length as i128).map(at).collect();
    let label = |mark: Mark| {
        if let Mark::Truth(truth) = mark {
            truth.to_string()
        } else {
            survey.label(mark, false)
        }
    };
    let condition = |wanted: Mark| {
        let remainders: Vec<String> = (0..length)
            .filter(|&at| by_remainder[at] == wanted)
            .map(|at| at.to_string())
            .collect();
        match &remainders[..] {
            [only] => format!("{name} % {length} == {only}"),
            _ if remainders.len() + 1 == length => {
                format!(
                    "{name} % {length} != {}",
                    by_remainder
                        .iter()
                        .position(|&mark| mark != wanted)
                        .unwrap_or(0)
                )
            }
            _ => format!("{name} % {length} in [{}]", remainders.join(", ")),
        }
    };
    let only_decisive = cycle
        .iter()
        .all(|mark| matches!(mark, Mark::Value(Outcome::Win | Outcome::Loss, None)));
    let rule = match (cycle[0], subject) {
        (mark, _) if length == 1 => text!("always {value}", value = label(mark)),
        (Mark::Truth(_), None) => Text::Verbatim(condition(Mark::Truth(true))),
        (Mark::Truth(_), Some(subject)) => {
            text!(
                "`{subject}` is true where {condition}",
                subject,
                condition = condition(Mark::Truth(true))
            )
        }
        _ if only_decisive => {
            text!(
                "the mover loses where {condition}",
                condition = condition(Mark::Value(Outcome::Loss, None))
            )
        }
        _ => text!("period {length}", length),
    };
    let rule = if from == 0 {
        rule
    } else {
        text!("{rule} from {name}={start}", rule, name, start)
    };
    let exceptions: Vec<i64> = (first..start)
        .zip(&marks)
        .filter(|&(n, mark)| at(n.into()) != *mark)
        .map(|found| found.0)
        .collect();
    let shows_values = length > 1 && !only_decisive && !matches!(cycle[0], Mark::Truth(_));
    let lines = [
        Some(text!(
            "pattern: {rule}, as far as was looked (observed for {name}={first}..{last}, not proved)",
            rule,
            name,
            first,
            last
        )),
        shows_values.then(|| {
            text!(
                "  for {name} % {length} = 0, 1, …: {values}",
                name,
                length,
                values = by_remainder
                    .iter()
                    .map(|&mark| label(mark))
                    .collect::<Vec<_>>()
                    .join(" ")
            )
        }),
        (!exceptions.is_empty()).then(|| {
            text!(
                "  exceptions before that: {exceptions}",
                exceptions = listing(&exceptions)
            )
        }),
    ];
    Some(Text::Joined(lines.into_iter().flatten().collect(), "\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_planted_period_is_found_and_thin_evidence_gives_none() {
        let planted: Vec<usize> = (0..60).map(|n| if n == 8 { 99 } else { n % 7 }).collect();
        assert_eq!(
            eventual_period(&planted),
            Some(Period { length: 7, from: 9 })
        );
        assert_eq!(eventual_period(&planted[..24]), None, "not four rounds");
        for count in 12..600u32 {
            assert_eq!(
                eventual_period(&(1..=count).map(|n| n.is_power_of_two()).collect::<Vec<_>>()),
                None,
                "{count}"
            );
        }
    }
}
