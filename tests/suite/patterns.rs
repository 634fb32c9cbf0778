//! The periods of sweeps, observed and proved.

use crate::support::{answer, zug, zug_with_input};

#[test]
fn a_period_is_reported_as_observed() {
    // The multiples of 6 are lost, but no theorem of periods is about moves of any size.
    let primes =
        "state n: int = 0\nmove take(k in 1..n) when k in 1..5 or is_prime(k) { n -= k }\n";
    zug_with_input("ask - n=0..40 --where loss", primes)
        .exits(0)
        .prints("pattern: n % 6 == 0,")
        .prints("0..40, not proved");
    // Guy and Smith's values for Kayles.
    zug("ask kayles pins=1..150 grundy")
        .exits(0)
        .prints("period 12 from pins=71")
        .prints("not proved")
        .prints(": 4 1 2 8 1 4 7 2 1 8 2 7\n")
        .prints(": 3, 6, 9, 11, 15, 18, 21, 22, 28, 34, 39, 57, 70\n");
}

#[test]
fn thin_evidence_gives_no_pattern() {
    let squares = "state n: int = 0\nmove take(k in 1..isqrt(n)) { n -= k * k }\n";
    for last in [50, 100, 300, 1000] {
        let run = zug_with_input(&format!("ask - n=0..{last} --where loss"), squares).exits(0);
        let run = run.prints("n: 0, 2, 5, 7, 10, 12, 15, 17, 20, 22, 34, 39, 44");
        assert!(!run.out.contains("pattern"), "{}", run.out);
    }
    for sweep in ["0..7", "'[5 * k for k in 0..30]'"] {
        assert!(
            !zug(&format!("ask take-away stones={sweep} --where loss"))
                .exits(0)
                .out
                .contains("pattern"),
            "{sweep}"
        );
    }
}

#[test]
fn a_period_is_proved_once_the_sweep_reaches_the_bound() {
    // Guy and Smith's bound is 2 * 71 + 2 * 12 + 2 - 1.
    zug("ask kayles pins=1..166 grundy").prints("not proved");
    zug("ask kayles pins=1..167 grundy")
        .prints("period 12 from pins=71 (proved: this is the octal game 0.77")
        .prints("up to 167");
    // Dawson's Chess, from OEIS A002187.
    zug("ask octal stones=1..200 grundy").prints("period 34 from stones=52 (proved");
    zug("ask octal stones=1..200 --where loss").prints("whose Grundy numbers have the period 34");
}

#[test]
fn a_subtraction_game_is_known_however_it_is_written() {
    for rules in [
        "move take(k in [1, 3, 4]) when k <= n { n -= k }",
        "move leave(m in 0..n - 1) when n - m <= 4 and n - m != 2 { n = m }",
        "move one when n > 0 { n -= 1 }\nmove more(k in 3..4) { n -= k; require n >= 0 }",
    ] {
        zug_with_input(
            "ask - n=0..40 --where loss",
            &format!("state n: int = 0\n{rules}\n"),
        )
        .exits(0)
        .prints("proved: this is a subtraction game that takes at most 4");
    }
}

#[test]
fn one_odd_rule_far_away_keeps_a_period_unproved() {
    let subtraction = zug("games take-away").out;
    let kayles = zug("games kayles").out;
    for (game, oddity, sweep) in [
        (
            &subtraction,
            "move odd when stones == 10**6 { stones -= 5 }",
            "stones=0..40 loss",
        ),
        (
            &subtraction,
            "end when stones == 10**12: mover wins",
            "stones=0..40 loss",
        ),
        (
            &kayles,
            "move odd(r in 1..len(rows)) when rows[r] == 10**6 { rows[r] = 9 }",
            "pins=1..200 grundy",
        ),
    ] {
        zug_with_input(&format!("ask - {sweep}"), &format!("{game}{oddity}\n"))
            .exits(0)
            .prints("not proved");
    }
}

/// Whether each heap below `count` is lost.
fn lost_heaps(amounts: &[usize], is_misere: bool, count: usize) -> Vec<bool> {
    let mut lost: Vec<bool> = Vec::new();
    for heap in 0..count {
        let mut left = amounts
            .iter()
            .filter_map(|&amount| heap.checked_sub(amount));
        let is_stuck = left.clone().next().is_none();
        let is_won = left.any(|rest| lost[rest]) || is_stuck && is_misere;
        lost.push(!is_won);
    }
    lost
}

#[test]
fn a_proved_period_answers_for_any_heap() {
    // Guy and Smith's values for Kayles: 10^15 leaves 4 when divided by 12.
    assert_eq!(answer("kayles pins=10**15", "grundy"), 1);
    assert_eq!(answer("kayles pins=10**15+3", "grundy"), 2);

    const HUGE: usize = 1_000_000_000_000_000;
    const SETTLED: usize = 2000;
    let mut random = fastrand::Rng::with_seed(1);
    for is_misere in [false, true].repeat(5) {
        let amounts: Vec<usize> = (0..3).map(|_| random.usize(1..20)).collect();
        let lost = lost_heaps(&amounts, is_misere, 2 * SETTLED);
        let repeats =
            |&period: &usize| lost[SETTLED..] == lost[SETTLED - period..2 * SETTLED - period];
        let period = (1..SETTLED).find(repeats).unwrap();
        let wanted: Vec<bool> = (HUGE..HUGE + 12)
            .map(|heap| lost[SETTLED + (heap - SETTLED) % period])
            .collect();
        let game = format!("subtraction 'amounts={amounts:?}' misere={is_misere}");
        let found = answer(&game, &format!("[loss for stones in {HUGE}..{HUGE} + 11]"));
        assert_eq!(found, serde_json::json!(wanted), "{game}");
    }
}
