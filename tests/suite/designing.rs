//! What `match` tells a designer, over one start and over a sweep.

use serde_json::{Value, json};

use crate::support::{COUNTDOWN, Sandbox, read, zug};

fn matches(line: &str) -> Vec<Value> {
    zug(&format!("match {line} --format json"))
        .exits(0)
        .objects()
}

/// With best play Bachet's game is lost from the multiples of five.
#[test]
fn a_sweep_has_a_row_for_each_start() {
    let rows = matches("take-away stones=9..11 perfect perfect --games 2");
    let shares = rows
        .iter()
        .map(|row| (&row["settings"]["stones"], &row["first_share"][1]));
    assert_eq!(
        json!(Vec::from_iter(shares)),
        json!([[9, 1.0], [10, 0.0], [11, 1.0]])
    );
    let csv = zug("match take-away most=3..4 perfect random --games 2 --format csv")
        .exits(0)
        .out;
    assert!(csv.starts_with("most,first_won,drawn,second_won,share_low,"));
    assert_eq!(csv.lines().count(), 3);
}

/// From 3 the first has two moves, and then the second has two or one.
#[test]
fn lengths_and_branching_are_those_of_the_log() {
    let sandbox = Sandbox::new();
    let line = "match take-away most=2 stones=3 random random --games 40 --log log --format json";
    let row = sandbox.run(line).exits(0).object();
    let log = read(&sandbox.path("log"));
    let mut lengths = Vec::from_iter(log.lines().map(|game| game.matches("take(").count()));
    lengths.sort();
    let median = (lengths[19] + lengths[20]) as f64 / 2.0;
    assert_eq!(
        row["length"],
        json!({"median": median, "most": lengths[39]})
    );
    let choices = log
        .lines()
        .map(|game| match game.split(" #").next().unwrap() {
            "take(1) take(1) take(1)" => 5,
            "take(1) take(2)" => 4,
            _ => 3,
        });
    let mean = f64::from(choices.sum::<u32>()) / lengths.iter().sum::<usize>() as f64;
    assert!((row["branching"].as_f64().unwrap() - mean).abs() < 1e-9);
}

/// Wilson's interval for 0 of 20 is 0 to 0.1611 (Newcombe, Statistics in Medicine 17, 1998).
#[test]
fn the_interval_is_wilson_s() {
    let row = &matches("take-away stones=5 perfect perfect --games 20")[0];
    let [low, share, high] = [0, 1, 2].map(|place| row["first_share"][place].as_f64().unwrap());
    assert_eq!([low, share, (high * 1e4).round()], [0.0, 0.0, 1611.0]);
}

#[test]
fn threads_do_not_change_a_match() {
    let with = |threads| {
        zug(&format!(
            "match tic-tac-toe random random random --games 50 --seed 3 --log - --threads {threads}"
        ))
        .exits(0)
        .out
    };
    assert_eq!(with(1), with(4));
}

#[test]
fn a_player_may_have_a_name_and_a_clock() {
    let row = &matches(
        "take-away stones=6 Аня=perfect 'team 2=search:5ms' random --games 2 --move-time 1h",
    )[0];
    let names = row["players"]
        .as_array()
        .unwrap()
        .iter()
        .map(|player| &player["name"]);
    assert_eq!(Vec::from_iter(names), ["Аня", "team 2", "random"]);
    assert_eq!(row["settings"], json!({"stones": 6}));
    zug("match take-away search:soon random")
        .exits(2)
        .remarks("`soon` is no time");
}

#[test]
fn a_name_of_the_game_s_is_a_setting() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.game",
        format!("enum Mode {{ fixed, random }}\nparam mode = fixed\n{COUNTDOWN}"),
    );
    let row = sandbox
        .run("match a.game mode=random random random --format json")
        .exits(0)
        .object();
    assert_eq!(
        (
            &row["settings"]["mode"],
            row["players"].as_array().unwrap().len()
        ),
        (&json!("random"), 2)
    );
}

#[test]
fn a_start_with_an_error_spoils_only_its_row() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.game",
        "param d = 1\nstate s: int = 3\nmove take when s > 0 { s -= d // d }\n",
    );
    let rows = sandbox
        .run("match a.game d=-1..1 random random --format json")
        .exits(2)
        .objects();
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| row["error"].is_string())),
        [false, true, false]
    );
}

#[test]
fn the_games_before_a_limit_still_count() {
    for threads in [1, 2] {
        let line = format!(
            "match take-away random random --games 1000000000 --time 1s --threads {threads} --format json"
        );
        let row = zug(&line).exits(3).object();
        assert!(row["sides"]["first"]["won"].as_u64().unwrap() > 0);
    }
}
