//! `zug guess`.

use std::path::Path;

use serde_json::Value;

use crate::support::{files_under, project, read, zug, zug_with_input};

/// The line that `guess` prints, which must then be proved as a claim of the file.
#[track_caller]
fn guessed(game: &str, arguments: &str) -> String {
    let line = zug_with_input(&format!("guess - {arguments}"), game)
        .exits(0)
        .out;
    let name = line.split(' ').nth(1).unwrap();
    zug_with_input(&format!("prove - {name}"), &format!("{game}\n{line}")).exits(0);
    line.trim_end().split_once(": ").unwrap().1.to_owned()
}

fn one_heap(amounts: &str) -> String {
    format!("state n: int = 9\nmove take(k in {amounts}) when k <= n {{ n -= k }}\n")
}

/// The formulas are the textbook ones: Bachet's, Bouton's, and those of Ferguson's "Game Theory".
#[test]
fn the_classic_rules_are_found_as_a_person_would_write_them() {
    assert_eq!(guessed(&one_heap("1..4"), "n=0.."), "loss == (n % 5 == 0)");
    assert_eq!(
        guessed(&one_heap("1..4"), "n=0.. grundy"),
        "grundy == n % 5"
    );
    assert_eq!(
        guessed(&one_heap("[1, 3, 4]"), "n=0.."),
        "loss == (n % 7 in [0, 2])"
    );
    assert_eq!(
        guessed(&one_heap("1..n // 2"), "n=1.."),
        "loss == is_power_of_two(n + 1)"
    );
    let nim = "state heaps: list of int = [3, 4, 5]\n\
               move take(i in 1..len(heaps), n in 1..heaps[i]) { heaps[i] -= n }\n";
    assert_eq!(
        guessed(nim, "'heaps=[0.., 0.., 0..]'"),
        "loss == (xor(heaps) == 0)"
    );
    assert_eq!(guessed(nim, "grundy"), "grundy == xor(heaps)");
    let split = "state a: int = 3\nstate b: int = 5\n\
                 move split_a(k in 1..a - 1) { a, b = k, a - k }\n\
                 move split_b(k in 1..b - 1) { a, b = k, b - k }\n";
    assert_eq!(
        guessed(split, "a=1.. b=1.."),
        "loss == (a % 2 == 1 and b % 2 == 1)"
    );
}

#[test]
fn a_guess_that_is_not_proved_is_not_shown() {
    // Every small position suits "the multiples of 5", and one end far away doesn't.
    let spoilt = format!("{}end when n == 10**12: draw\n", one_heap("1..4"));
    let wythoff = zug("games wythoff").out;
    for (game, range) in [(spoilt, "n=0.."), (wythoff, "a=0.. b=0..")] {
        let found = zug_with_input(&format!("guess - {range} --format json"), &game)
            .exits(3)
            .object();
        assert_eq!(
            [&found["result"], &found["claim"]],
            [&"unknown".into(), &Value::Null]
        );
        let text = zug_with_input(&format!("guess - {range}"), &game)
            .exits(3)
            .out;
        assert!(!text.contains("=="), "{text}");
    }
}

/// Whether a formula is found. Each file's `expect` comes from an independent solver.
fn is_solved(file: &Path) -> bool {
    let game = read(file);
    let range = game
        .lines()
        .find_map(|line| line.strip_prefix("# range: "))
        .unwrap();
    let found = zug_with_input(&format!("guess - '{range}'"), &game);
    let is_solved = found.code == Some(0);
    let run = found.exits(if is_solved { 0 } else { 3 });
    let claim = if is_solved { &run.out } else { "" };
    zug_with_input("check -", &format!("{game}{claim}")).exits(0);
    is_solved
}

#[test]
fn the_olympiad_games_are_solved_as_the_docs_say() {
    let files = files_under(&project("tests/olympiad"), "game");
    let solved = files.iter().filter(|file| is_solved(file)).count();
    let stated = format!("solves {solved} of the {}", files.len());
    assert!(
        read(&project("docs/proofs.md")).contains(&stated),
        "{stated}"
    );
}
