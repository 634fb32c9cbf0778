//! `canonical`, `temperature` and `mean`, as a user meets them.

use serde_json::json;

use crate::support::{answer, zug, zug_with_input};

#[test]
fn published_values_print_as_in_cgsuite() {
    // All are from the tests of CGSuite.
    for (game, value) in [
        ("domineering cols=3 rows=3", "+-1"),
        ("domineering", "+-{0,{{2|0},2Tiny(2)|{2|0},Miny(2)}}"),
        ("domineering cols=5 rows=5", "0"),
        ("clobber cols=3 rows=2 board=BWB/WB.", "{^^*|*,v}"),
        (
            "amazons rows=2 whites=[a2] blacks=[a1]",
            "+-{3,{4|0,{1|0,*}},{4|{0,{1/2|0}|v},+-1,+-{1,{2|0}}}}",
        ),
        ("hackenbush", "77/128"),
    ] {
        assert_eq!(answer(game, "canonical"), value, "{game}");
    }
}

#[test]
fn left_is_the_first_player_whoever_is_to_move() {
    let lines = zug(
        "ask domineering cols=1 rows=4 mover=[Vertical,Horizontal] canonical mean temperature --format json",
    );
    let lines = lines.exits(0).objects();
    assert_eq!(lines.len(), 2);
    for line in lines {
        assert_eq!(
            line["answers"],
            json!({"canonical": "2", "mean": "2", "temperature": "-1"})
        );
    }
}

const RACE: &str =
    "param n = 1\nstate s: int = n\nmove take when s > 0 and mover == first { s -= 1 }";

#[test]
fn a_game_a_million_deep_has_a_value() {
    zug_with_input("ask - n=1000000 canonical", RACE)
        .exits(0)
        .prints("1000000");
    // Left may cash in at any time, for less each time that Right has put it off.
    let nested = "state s: int = 50000
        move cash when s > 0 and mover == first { s = -2 * s }
        move delay when s > 0 and mover == second { s -= 1 }
        move spend when s < 0 and mover == first { s += 1 }";
    let run = zug_with_input("ask - canonical", nested).exits(0);
    assert!(run.out.starts_with("{100000|{99998|{99996|"));
    assert_eq!(run.out.matches('{').count(), 50_000);
}

#[test]
fn values_heed_the_budget() {
    zug("ask clobber cols=60 rows=1 canonical --time 300ms").exits(3);
    zug("ask clobber cols=60 rows=1 canonical --memory 48MiB").exits(3);
    zug("ask nim '\"*4000000000\" -  \"+-1\"' --memory 48MiB").exits(3);
}

#[test]
fn a_value_that_is_too_long_to_write_is_refused() {
    // Each level holds the one below twice, so the text doubles.
    let doubling = "state s: int = 40\nstate owed: int = 0
        move down when s > 0 { owed += (1 if mover == first else -1) * (s + 1); s -= 1 }
        move pay when s == 0 and owed != 0 and (owed > 0) == (mover == first) { owed += -1 if owed > 0 else 1 }";
    zug_with_input("ask - canonical", doubling)
        .exits(2)
        .remarks("characters, which is the limit");
    zug_with_input("ask - mean", doubling).exits(0).prints("0");
}

#[test]
fn a_value_is_drawn_as_its_thermograph() {
    let run = zug("ask nim '\"{3||2*|1*}\" - 0' --format svg").exits(0);
    assert_eq!(run.out.matches("<polyline").count(), 3);
    run.prints("temperature 3/4").prints("mean 9/4");
}
