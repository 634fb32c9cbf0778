//! Declared strategies.

use serde_json::{Value, json};

use crate::support::{project, read, zug, zug_with_input};

const STRATEGIES: &str = "state s: int = 21\nmove take(n in 1..min(4, s)) { s -= n }\n\
                          strategy fives: s % 5 == 0\nstrategy not_five: s % 5 == 0 and s != 5\nstrategy anything: true\n";

fn trial(arguments: &str, code: i32) -> Vec<Value> {
    zug_with_input(&format!("prove - {arguments} --format json"), STRATEGIES)
        .exits(code)
        .objects()
}

#[test]
fn a_true_strategy_holds_for_the_winner() {
    let lines = trial("s=1..30 fives", 0);
    assert_eq!(lines.len(), 30);
    for (stones, line) in (1..).zip(lines) {
        let winner = if stones % 5 == 0 { "second" } else { "first" };
        assert_eq!(
            [&line["holds"], &line["for"], &line["counterexample"]],
            [&json!(true), &json!(winner), &Value::Null]
        );
    }
    assert_eq!(trial("fives --for second", 1)[0]["holds"], false);
}

#[test]
fn a_false_strategy_gets_its_shortest_counterexample() {
    let taken = |line: &Value| -> Vec<i64> {
        assert_eq!(
            [&line["holds"], &line["for"]],
            [&json!(false), &Value::Null]
        );
        let moves = line["counterexample"].as_array().unwrap();
        moves
            .iter()
            .map(|name| (1..=4).find(|n| *name == format!("take({n})")).unwrap())
            .collect()
    };
    // It leaves 20, 15 and 10, and has no answer to the next move.
    let play = taken(&trial("not_five", 1)[0]);
    assert_eq!(
        (play.len(), play[0], play[1] + play[2], play[3] + play[4]),
        (6, 1, 5, 5)
    );
    zug_with_input("prove - not_five", STRATEGIES)
        .exits(1)
        .prints("first has no move that follows");

    // Five moves take at most 20 stones, so the second player can't take the last before the sixth.
    let play = taken(&trial("anything", 1)[0]);
    assert_eq!((play.len(), play.iter().sum()), (6, 21));
    zug_with_input("prove - anything", STRATEGIES)
        .exits(1)
        .prints("first has followed the strategy and lost");
}

#[test]
fn a_strategy_of_replies_is_verified_refuted_and_played() {
    zug("prove take-away stones=1..30 complete")
        .exits(0)
        .prints("holds from 30 of 30 starts");
    let game = format!("{STRATEGIES}strategy four {{ start: take(1); on take(n): take(4 - n) }}\n");
    let broken = zug_with_input("prove - four --format json", &game)
        .exits(1)
        .object();
    // There is no taking 0 stones.
    assert_eq!(broken["counterexample"], json!(["take(1)", "take(4)"]));
    assert_eq!(broken["reason"], "no move");

    let result = zug("match take-away strategy:complete random --games 6 --format json").exits(0);
    assert_eq!(result.object()["players"][0]["sides"]["first"]["won"], 3);
}

#[test]
fn both_engines_judge_a_strategy_alike() {
    let bishops = read(&project("tests/games/bishops.game"));
    let game = format!("{bishops}strategy echo {{ on put(c): put((n + 1 - c.col, c.row)) }}\n");
    for strategy in ["copy", "echo"] {
        let [interpreted, compiled] = ["interpreter", "jit"].map(|engine| {
            let line =
                format!("prove - n=3..6 {strategy} --for second --engine {engine} --format json");
            zug_with_input(&line, &game).exits(1).objects()
        });
        assert_eq!(interpreted, compiled);
        // On an odd board the middle column is its own mirror image.
        let holds: Vec<&Value> = compiled.iter().map(|line| &line["holds"]).collect();
        assert_eq!(holds, [false, true, false, true]);
    }
}
