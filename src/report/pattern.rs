//! Finds an eventual period in the answers of a sweep. It is only observed, unless the game is of
//! a kind for which a theorem says how far is far enough.

use super::survey::{Detail, Mark, Survey};
use crate::base::{Text, listing, text};
use crate::game::Outcome;
use crate::query::period_grounds;
use crate::theorem::matching_tails;

#[derive(Debug, PartialEq)]
struct Period {
    length: usize,
    /// The index from which it holds without exception.
    from: usize,
}

/// A shorter sweep repeats by chance too often.
const FEWEST_VALUES: usize = 12;
/// So does a period that is seen fewer times than this.
const FEWEST_ROUNDS: usize = 4;

/// The period that explains the longest tail, if the evidence for it isn't thin.
fn eventual_period<T: PartialEq>(values: &[T]) -> Option<Period> {
    let count = values.len();
    if count < FEWEST_VALUES {
        return None;
    }
    let matched = matching_tails(values);
    // How many values at the end repeat with this period.
    let tail = |length: usize| length + matched[length];
    let is_evident = |length: usize| {
        // A long stretch of one value is common in a sequence that merely thins out, so that must
        // cover three quarters of the sweep, where a longer period must cover half.
        let quarters = if length == 1 { 3 } else { 2 };
        tail(length) >= FEWEST_ROUNDS * length && 4 * tail(length) >= quarters * count
    };
    let is_one_value_in_disguise = |length: usize| length > 1 && tail(1) >= tail(length);
    (1..count)
        .filter(|&length| is_evident(length) && !is_one_value_in_disguise(length))
        .map(|length| Period {
            length,
            from: count - tail(length),
        })
        .min_by_key(|period| (period.from, period.length))
}

/// The results that repeat.
struct Cycle<'a> {
    survey: &'a Survey,
    /// Of the swept setting.
    name: &'a str,
    /// The result for each remainder of the setting.
    by_remainder: Vec<Mark>,
    /// The result with which the repeating begins.
    opening: Mark,
}

impl<'a> Cycle<'a> {
    /// `round` has the results of one period, from the value `start` on.
    fn new(survey: &'a Survey, name: &'a str, round: &[Mark], start: i64) -> Self {
        let mut by_remainder = round.to_vec();
        by_remainder.rotate_right(start.rem_euclid(round.len() as i64) as usize);
        Self {
            survey,
            name,
            by_remainder,
            opening: round[0],
        }
    }

    fn length(&self) -> usize {
        self.by_remainder.len()
    }

    fn at(&self, value: i64) -> Mark {
        self.by_remainder[value.rem_euclid(self.length() as i64) as usize]
    }

    fn label(&self, mark: Mark) -> String {
        match mark {
            Mark::Truth(truth) => truth.to_string(),
            _ => self.survey.label(mark, Detail::Full),
        }
    }

    fn is_wins_and_losses(&self) -> bool {
        self.by_remainder
            .iter()
            .all(|mark| matches!(mark, Mark::Value(Outcome::Win | Outcome::Loss, None)))
    }

    /// Where the result is `wanted`, in the language's own terms.
    fn condition(&self, wanted: Mark) -> String {
        let length = self.length();
        let (inside, outside): (Vec<usize>, Vec<usize>) =
            (0..length).partition(|&remainder| self.by_remainder[remainder] == wanted);
        let test = match (&inside[..], &outside[..]) {
            ([only], _) => format!("== {only}"),
            (_, [only]) => format!("!= {only}"),
            _ => {
                let remainders: Vec<String> = inside.iter().map(usize::to_string).collect();
                format!("in [{}]", remainders.join(", "))
            }
        };
        format!("{} % {length} {test}", self.name)
    }

    /// A rule that tells every result, if there is a short one.
    fn rule(&self, subject: Option<&str>) -> Option<Text> {
        if self.length() == 1 {
            return Some(text!("always {value}", value = self.label(self.opening)));
        }
        if let Mark::Truth(_) = self.opening {
            let condition = self.condition(Mark::Truth(true));
            return Some(match subject {
                Some(subject) => text!("`{subject}` is true where {condition}", subject, condition),
                None => Text::Verbatim(condition),
            });
        }
        if self.is_wins_and_losses() {
            let condition = self.condition(Mark::Value(Outcome::Loss, None));
            return Some(text!("the mover loses where {condition}", condition));
        }
        None
    }

    /// The results one by one.
    fn values(&self) -> Text {
        let labels: Vec<String> = self
            .by_remainder
            .iter()
            .map(|&mark| self.label(mark))
            .collect();
        text!(
            "  for {name} % {length} = 0, 1, …: {values}",
            name = self.name,
            length = self.length(),
            values = labels.join(" ")
        )
    }
}

/// `subject` is the query that was asked, unless it is that of `--where`.
pub fn pattern(survey: &Survey, subject: Option<&str>) -> Option<Text> {
    let [name] = &survey.axes[..] else {
        return None;
    };
    let first = survey.points.first()?.at[0];
    let last = survey.points.last()?.at[0];
    let is_unbroken = survey
        .points
        .windows(2)
        .all(|pair| pair[0].at[0].checked_add(1) == Some(pair[1].at[0]));
    let marks: Vec<Mark> = survey.marks().map(|mark| survey.coarse(mark)).collect();
    if !is_unbroken || marks.contains(&Mark::Unknown) || marks.contains(&Mark::Failed) {
        return None;
    }
    let proved = survey
        .recurrence
        .as_deref()
        .and_then(|it| Some((it, it.period(&marks, first)?)));
    let Period { length, from } = match proved {
        Some((_, period)) => Period {
            length: period.length as usize,
            from: (period.from - first) as usize,
        },
        None => eventual_period(&marks)?,
    };
    let start = first + from as i64;
    let cycle = Cycle::new(survey, name, &marks[from..from + length], start);

    let short_rule = cycle.rule(subject);
    let needs_values = short_rule.is_none();
    let mut rule = short_rule.unwrap_or_else(|| text!("period {length}", length));
    if from > 0 {
        rule = text!("{rule} from {name}={start}", rule, name, start);
    }
    let mut lines = vec![match proved {
        Some((recurrence, period)) => text!(
            "pattern: {rule} (proved: {grounds})",
            rule,
            grounds = period_grounds(recurrence, period)
        ),
        None => text!(
            "pattern: {rule}, as far as was looked (observed for {name}={first}..{last}, not proved)",
            rule,
            name,
            first,
            last
        ),
    }];
    if needs_values {
        lines.push(cycle.values());
    }
    let exceptions: Vec<i64> = (first..start)
        .zip(marks)
        .filter(|&(value, mark)| cycle.at(value) != mark)
        .map(|(value, _)| value)
        .collect();
    if !exceptions.is_empty() {
        let exceptions = listing(&exceptions);
        lines.push(text!("  exceptions before that: {exceptions}", exceptions));
    }
    Some(Text::Joined(lines, "\n"))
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
