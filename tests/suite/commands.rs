//! What scripts rely on: commands, flags, JSON keys and exit codes.

use serde_json::{Value, json};

use crate::support::{COUNTDOWN, Sandbox, answer, project, read, zug, zug_with_input};

/// Keys may be added, so only those that are given are compared.
#[track_caller]
fn assert_has(actual: &Value, expected: Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(actual.get(key), Some(value), "`{key}` in {actual}");
    }
}

fn column(lines: &[Value], pointer: &str) -> Value {
    lines
        .iter()
        .map(|line| {
            line.pointer(pointer)
                .unwrap_or_else(|| panic!("no {pointer} in {line}"))
                .clone()
        })
        .collect()
}

#[test]
fn solve_gives_the_worth_of_each_move() {
    let line = zug("solve two-heaps --format json").exits(0).object();
    assert_has(
        &line,
        json!({"settings": {}, "position": "a=3 b=2", "mover": "first", "value": "loss"}),
    );
    assert_has(
        &line,
        json!({"winner": "second", "plies": 4, "score": null}),
    );
    assert_has(
        &line["moves"][0],
        json!({"move": "add_a", "to": "a=4 b=2", "value": "loss", "score": null}),
    );
    assert_eq!(
        column(line["moves"].as_array().unwrap(), "/plies"),
        json!([4, 4, 2, 2])
    );
}

#[test]
fn quick_names_a_move_only_where_one_keeps_the_value() {
    let lines = zug("solve take-away stones=[0,10,13] --quick --format json")
        .exits(0)
        .objects();
    assert_eq!(column(&lines, "/move"), json!([null, null, "take(3)"]));
    assert_has(
        &lines[2],
        json!({"settings": {"stones": 13}, "value": "win", "winner": "first", "score": null}),
    );
}

#[test]
fn all_adds_a_census() {
    let line = zug("solve take-away stones=10 --all --format json")
        .exits(0)
        .object();
    assert_has(
        &line["census"],
        json!({"classes": 11, "won": 8, "lost": 3, "drawn": 0, "longest": 4, "cycles": false}),
    );
}

#[test]
fn a_sum_leaves_out_plies() {
    assert_eq!(
        zug("solve nim --format json")
            .exits(0)
            .object()
            .get("plies"),
        None
    );
    assert_eq!(
        zug("solve nim heaps=[1,1] --all --format json")
            .exits(0)
            .object()["plies"],
        2
    );
}

#[test]
fn answers_are_keyed_in_the_order_asked() {
    let line = zug("ask take-away stones=5 plies loss --format json")
        .exits(0)
        .object();
    assert_eq!(
        line.to_string(),
        r#"{"settings":{"stones":5},"answers":{"plies":2,"loss":true}}"#
    );
}

#[test]
fn values_are_written_as_json() {
    let game = "tic-tac-toe board=XX./OO./...";
    assert_eq!(answer(game, "board"), "XX./OO./...");
    assert_eq!(answer(game, "cells(board, X)"), json!(["a3", "b3"]));
    assert_eq!(answer(game, "best_moves"), json!(["place(c3)"]));
    assert_eq!(answer(game, "winner"), "X");
    assert_eq!(answer(game, "score"), Value::Null);
    assert_eq!(answer(game, "\"ab\"[2]"), "b");
}

#[test]
fn sweeps_multiply_and_use_earlier_settings() {
    let lines = zug("ask two-heaps a=1..2 b=a..3 'a * 10 + b' --format json")
        .exits(0)
        .objects();
    assert_eq!(
        column(&lines, "/answers/a * 10 + b"),
        json!([11, 12, 13, 22, 23])
    );
    zug("ask chomp cols=rows rows=2 win")
        .exits(2)
        .remarks("rows");
    zug("ask chomp length=[1,1] win").exits(2);
}

#[test]
fn where_keeps_the_matching_rows() {
    zug("ask take-away stones=0..30 --where loss")
        .exits(0)
        .prints("0, 5, 10, 15, 20, 25, 30")
        .prints("7 of 31");
    let lines = zug("ask take-away most=2..3 stones=1..8 plies --where loss --format json")
        .exits(0)
        .objects();
    assert_eq!(column(&lines, "/settings/stones"), json!([3, 6, 4, 8]));
}

#[test]
fn after_plays_moves_first() {
    assert_eq!(
        answer("two-heaps --after 'add_a triple_b'", "[a, b]"),
        json!([4, 6])
    );
    assert_eq!(answer("exam-one-heap --after '+4 *3'", "s"), 15);
    zug("solve take-away --after 'take(9)'")
        .exits(2)
        .remarks("take(4)");
}

#[test]
fn list_gives_the_nearest_first() {
    let lines = zug("list take-away loss --limit 3 --format json")
        .exits(0)
        .objects();
    assert_eq!(
        column(&lines, "/position"),
        json!(["stones=20", "stones=15", "stones=10"])
    );
}

#[test]
fn a_batch_goes_on_past_a_bad_line() {
    let run = zug_with_input(
        "ask take-away loss --from - --format json",
        "stones=5\nstnoes=1\nmost=2, stones=4\n",
    );
    let run = run.exits(2).remarks("stnoes").remarks("2");
    assert_eq!(
        column(&run.objects(), "/answers/loss"),
        json!([true, false])
    );
}

#[test]
fn output_takes_its_format_from_the_extension() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox
            .run("ask take-away stones=4..5 loss plies -o out.csv")
            .exits(0)
            .out,
        ""
    );
    let written = read(&sandbox.path("out.csv"));
    assert_eq!(
        written.lines().collect::<Vec<_>>(),
        ["stones,loss,plies", "4,false,1", "5,true,2"]
    );
    sandbox.run("ask take-away nowhere -o out.csv").exits(2);
    assert_eq!(read(&sandbox.path("out.csv")), written);
    sandbox.run("solve two-heaps -o out.json").exits(0);
    assert_eq!(
        serde_json::from_str::<Value>(&read(&sandbox.path("out.json"))).unwrap()["plies"],
        4
    );
}

#[test]
fn csv_quotes_commas() {
    zug("ask two-heaps 'max(a, b)' --format csv")
        .exits(0)
        .prints("\"max(a, b)\"");
}

#[test]
fn games_are_bundled_and_a_file_wins_over_a_name() {
    zug("games").exits(0).prints("tic-tac-toe").prints("слова");
    assert_eq!(
        zug("games nim").exits(0).out,
        read(&project("games/heaps/nim.game"))
    );
    let sandbox = Sandbox::new();
    sandbox.write("nim", COUNTDOWN);
    assert_eq!(
        sandbox.run("solve nim --format json").exits(0).object()["position"],
        "s=3"
    );
}

#[test]
fn bad_usage_exits_with_2_and_says_what_there_is() {
    for (line, remark) in [
        ("solve nmi", "nim"),
        ("solve nim heap=[1,2]", "heaps"),
        ("solve nim --nonsense", "--nonsense"),
        ("solve nim --time soon", "soon"),
        ("ask nim 'win and'", "error"),
        ("check missing.game", "missing.game"),
    ] {
        zug(line).exits(2).remarks(remark);
    }
}

#[test]
fn an_error_outranks_a_false_claim() {
    let sandbox = Sandbox::new();
    sandbox.write("all/false.game", format!("{COUNTDOWN}expect loss\n"));
    sandbox.run("check all").exits(1);
    sandbox.write("all/broken.game", "state s");
    sandbox.run("check all").exits(2);
}

#[test]
fn a_limit_gives_unknown() {
    for limit in ["--time 200ms", "--memory 24MiB"] {
        let line = zug(&format!("ask connect-four positions {limit} --format json"))
            .exits(3)
            .object();
        assert!(
            line["unknown"].is_string() && line.get("answers").is_none(),
            "{line}"
        );
    }
    let run = zug("solve connect-four --time 200ms").exits(3);
    assert!((run.out + &run.err).contains("unknown"));
}

#[test]
fn stats_go_to_stderr() {
    let run = zug("solve two-heaps --stats").exits(0).remarks("positions");
    assert_eq!(run.out, zug("solve two-heaps --threads 1").exits(0).out);
}

#[test]
fn printed_moves_and_positions_paste_back() {
    for game in [
        "tic-tac-toe",
        "nim",
        "chomp",
        "kalah",
        "mu-torere",
        "слова",
        "divisor-chomp",
        "hex",
        "graph",
    ] {
        let first = zug(&format!("solve {game} --format json"))
            .exits(0)
            .object()["moves"][0]
            .take();
        let (name, to) = (
            first["move"].as_str().unwrap(),
            first["to"].as_str().unwrap(),
        );
        let quoted = shlex::try_quote(name).unwrap();
        let played = zug(&format!("solve {game} --after {quoted} --format json"))
            .exits(0)
            .object();
        let pasted = zug_with_input(&format!("solve {game} --from - --format json"), to)
            .exits(0)
            .object();
        assert_eq!(
            [&played["position"], &pasted["position"]],
            [to, to],
            "{game}"
        );
        assert_eq!(played["moves"], pasted["moves"], "{game}");
    }
}

#[test]
fn a_piped_script_runs_until_its_first_error() {
    let script = "take(1)\n:undo\n:best\n:best\n:reset\n2\nstones * 1001\nnowhere\n111 * 111\n";
    let run = zug_with_input("take-away", script)
        .exits(2)
        .prints("19019")
        .remarks("nowhere");
    assert!(!run.out.contains("12321"));
    zug_with_input("", ":load two-heaps\nadd_a\n:solve\n")
        .exits(0)
        .prints("second wins in 3 plies");
}

#[test]
fn games_without_an_answer_are_refused() {
    let ring = "state s: int = 0\nmove turn when s < 5 { s = (s + 1) % 3; gain 1 }\n";
    zug_with_input("solve -", ring).exits(2).remarks("cycle");
    let sum = "state h: list[2] of int = [1]\nmove turn(i in 1..len(h)) when h[i] > 0 { h[i] = 3 - h[i] }\nindependent h";
    zug_with_input("ask - win", sum).exits(2).remarks("itself");
    zug("ask tic-tac-toe grundy").exits(2).remarks("impartial");
    zug_with_input("solve -", "").exits(2).remarks("move");
}

#[test]
fn an_error_in_the_rules_shows_the_way_there() {
    let game = "state s: 1..9 = 1\nmove double when s < 20 { s *= 2 }\n";
    zug_with_input("solve -", game)
        .exits(2)
        .remarks("16")
        .remarks("s=8")
        .remarks("double");
}

#[test]
fn each_command_has_examples_and_completions() {
    let scripts = ["bash", "zsh", "fish", "powershell"]
        .map(|shell| zug(&format!("completions {shell}")).exits(0).out);
    let help = zug("--help").exits(0).prints("Examples:").out;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&name| name != "help")
        .collect();
    assert!(commands.len() > 10);
    for command in commands {
        zug(&format!("{command} --help"))
            .exits(0)
            .prints("Examples:");
        assert!(
            scripts
                .iter()
                .all(|script| script.contains(command) && script.contains("no-symmetry"))
        );
    }
}
