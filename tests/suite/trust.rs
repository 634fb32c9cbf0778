//! What zug tells people to trust: proofs, symmetries, saved tables, scores and the rows of a sweep.

use serde_json::{Value, json};

use crate::support::{COUNTDOWN, Sandbox, answer, project, read, zug, zug_with_input};

fn game(name: &str) -> String {
    format!(
        "'{}'",
        project(&format!("tests/games/{name}.game")).display()
    )
}

fn table(name: &str) -> String {
    format!(
        "--table '{}'",
        project(&format!("tests/fixtures/{name}.table")).display()
    )
}

/// Every play of the game takes four plies, so the second player makes the last move.
#[test]
fn a_false_symmetry_yields_no_proof_and_fails_the_check() {
    let game = game("false-symmetry");
    for flags in ["", "--targets", "--depth 9"] {
        zug(&format!("prove {game} {flags}"))
            .exits(1)
            .remarks("fails its check");
    }
    zug(&format!("prove {game} --no-symmetry"))
        .exits(0)
        .prints("second wins in 4 plies");
    let checked = zug(&format!("check {game}"))
        .exits(1)
        .remarks("this symmetry is false")
        .prints("1 of 1 expect");
    assert!(!checked.out.contains("proved"));
}

#[test]
fn the_starts_that_a_query_sets_have_their_symmetry_tested() {
    let rules = read(&project("tests/games/false-symmetry.game"))
        .replace("phase: 0..5 = 0", "phase: 0..5 = 5");
    let rules = rules.replace("expect most=10: loss", "");
    zug_with_input("check -", &rules)
        .exits(0)
        .prints("symmetry proved from 1 start");
    zug_with_input("check -", &(rules + "ask [win for phase in [0]]"))
        .exits(1)
        .remarks("this symmetry is false");
}

#[test]
fn answers_say_what_they_rest_on() {
    let rests_on =
        |line: &str| zug(&format!("{line} --format json")).exits(0).object()["rests_on"].take();
    let doubtful = game("false-symmetry") + " most=30";
    for line in ["solve", "solve --quick", "ask win", "ask classes", "prove"] {
        let (command, rest) = line.split_once(' ').unwrap_or((line, ""));
        let line = format!("{command} {doubtful} {rest}");
        assert_eq!(rests_on(&line), json!(["symmetry"]), "{line}");
        assert_eq!(
            rests_on(&format!("{line} --no-symmetry")),
            Value::Null,
            "{line}"
        );
        let run = zug(&line).exits(0);
        assert_eq!(
            [&run.out, &run.err].map(|text| text.matches("rests on").count()),
            [0, 1],
            "{line}"
        );
    }
    assert_eq!(
        rests_on(&format!("ask {doubtful} positions moves")),
        Value::Null
    );
    assert_eq!(
        rests_on(&format!("ask {} win", game("merge-heaps"))),
        Value::Null
    );
    assert_eq!(
        zug("ask connect-four rows=3 cols=3..4 win --format csv")
            .err
            .matches("rests on")
            .count(),
        1
    );
}

#[test]
fn a_symmetry_that_check_has_proved_is_not_listed() {
    let script = "draw\n:check\ndraw\nboard=XXX/XX./...\ndraw\n";
    let lines = zug_with_input("tic-tac-toe --format json", script)
        .exits(0)
        .objects();
    let listed: Vec<bool> = lines
        .iter()
        .map(|line| line.get("rests_on").is_some())
        .collect();
    assert_eq!(listed, [true, false, false, true]);
}

#[test]
fn check_proves_a_plain_sort_by_its_form() {
    zug(&format!("check {} --time 60s", game("merge-heaps")))
        .exits(0)
        .prints("1 of 1")
        .prints("by the form");
}

/// The plies come from a separate minimax of each game: the two lose in 14 and win in 13.
#[test]
fn a_table_is_not_used_for_a_param_of_another_type() {
    let (sandbox, saved, misread) = (Sandbox::new(), game("table-saved"), game("table-misread"));
    sandbox
        .run(&format!("solve {saved} --all --save t"))
        .exits(0)
        .prints("second wins in 14");
    sandbox
        .run(&format!("solve {misread} --table t"))
        .exits(2)
        .remarks("param's type");
    let old = table("version-1-array");
    sandbox
        .run(&format!("solve {misread} {old}"))
        .exits(0)
        .remarks("it is not used")
        .prints("first wins in 13");
    let run = sandbox
        .run(&format!("solve {saved} {old} --stats --save new"))
        .exits(0);
    run.remarks("warning[old-table]")
        .remarks("`most`")
        .remarks("a saved table")
        .prints("second wins in 14");
    sandbox
        .run(&format!("solve {saved} --table new"))
        .exits(0)
        .remarks("warning[old-table]");
}

#[test]
fn all_that_a_params_value_hides_is_in_the_fingerprint() {
    let pairs = [
        ("param p: array[0..1] of int = [1, 2]", "param p = [1, 2]"),
        (
            "param p: array[2] of array[1] of int = [[1], [2]]",
            "param p: array[2] of array[0..0] of int = [[1], [2]]",
        ),
        (
            "param p: set of [1, 2, 3] = [1]",
            "param p: set of [3, 2, 1] = [1]",
        ),
        ("param p = [1]", "param p = [1 if first == first else 1]"),
    ];
    for (one, other) in pairs {
        let sandbox = Sandbox::new();
        for (name, param) in [("one", one), ("other", other)] {
            sandbox.write(
                name,
                format!("{param}\nstate s: int = 3\nmove take when s > len(p) {{ s -= 1 }}"),
            );
        }
        sandbox.run("solve one --save t").exits(0);
        assert_eq!(sandbox.run("solve one --table t").exits(0).err, "");
        sandbox
            .run("solve other --table t")
            .exits(2)
            .remarks("other rules");
    }
}

#[test]
fn released_tables_open() {
    for (game, name) in [
        ("убывающая-куча", "version-1-bundled"),
        ("coins-in-a-row", "version-1-bounds"),
    ] {
        let helped = zug(&format!("ask {game} winner score {} --stats", table(name)))
            .exits(0)
            .remarks("a saved table");
        assert_eq!(helped.out, zug(&format!("ask {game} winner score")).out);
        assert!(!helped.err.contains("not used"), "{}", helped.err);
    }
    let line = format!(
        "solve {} {} --stats",
        game("table-saved"),
        table("version-2")
    );
    assert!(
        !zug(&line)
            .exits(0)
            .remarks("a saved table")
            .prints("second wins in 14")
            .err
            .contains("warning")
    );
}

/// After `skip`, the first player has 9 points and the second, who is to move at the end, gets `top`.
#[test]
fn an_extreme_score_is_exact() {
    for top in [i64::MAX, i64::MAX - 1, 1 << 62, 100] {
        for flags in ["--quick", ""] {
            let line = format!(
                "solve {} top={top} {flags} --format json",
                game("extreme-score")
            );
            let run = zug(&line);
            // The table of a full solve has no code for the least score.
            if top == i64::MAX && flags.is_empty() {
                run.exits(2).remarks("doesn't fit");
            } else {
                assert_eq!(run.exits(0).object()["score"], 9 - top, "{line}");
            }
        }
    }
    let beyond =
        read(&project("tests/games/extreme-score.game")).replace("mover scores", "opponent scores");
    zug_with_input("solve - --quick", &beyond)
        .exits(2)
        .remarks("doesn't fit");
}

#[test]
fn the_points_decide_a_game_that_is_cut_short() {
    let rules = "players A, B\nstate s: 0..1 = 0\nmove flip { s = 1 - s; gain 3 if mover == A else 1 }\nend when s > 1: draw";
    for limit in ["", "--max-plies 3"] {
        let run = zug_with_input(
            &format!("match - random random --games 2 --format json {limit}"),
            rules,
        )
        .exits(0);
        assert_eq!(
            run.object()["sides"]["A"],
            json!({"won": 2, "drawn": 0, "lost": 0})
        );
        assert_eq!(run.object()["players"][0]["forfeits"], 0);
        assert!(!run.err.contains("forfeit"));
    }
}

#[test]
fn a_query_with_none_gives_no_made_up_value() {
    for query in [
        "board[none]",
        "line(board, X, 3) or board[(1, plies)] == X",
        "len(after(none, moves))",
    ] {
        zug(&format!("ask tic-tac-toe '{query}'"))
            .exits(2)
            .remarks("error");
    }
    assert_eq!(answer("tic-tac-toe", "max(plies, 3)"), Value::Null);
}

#[test]
fn an_error_in_one_row_ends_no_sweep() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "g.game",
        "param k = 1\nconst c = 6 // k\nstate s: 0..9 = 3\nmove take when s > c - 6 and s > 0 { s -= 1 }",
    );
    let sweeps = [
        ("ask g s=0..3 '6 // (s - 1)'", 1, "division by zero"),
        ("ask g k=-1..2 win", 1, "division by zero"),
        ("solve g k=-1..2 --threads 1", 1, "division by zero"),
        ("ask g s=7..10 win", 3, "doesn't fit"),
        ("prove g s=0..3 --after take", 0, "not a legal move"),
        ("ask g s=0..3 'k=1 // s + 1' win", 0, "division by zero"),
    ];
    for (line, failing, message) in sweeps {
        let rows = sandbox
            .run(&format!("{line} --format json"))
            .exits(2)
            .remarks(message)
            .objects();
        assert_eq!(rows.len(), 4, "{line}");
        for (number, row) in rows.iter().enumerate() {
            assert_eq!(
                row["error"]
                    .as_str()
                    .is_some_and(|error| error.contains(message)),
                number == failing,
                "{row}"
            );
        }
        sandbox.run(line).exits(2).prints(message);
    }
    sandbox
        .run("ask g s=0..2 '6 // (s - 1)' -o rows.csv --save t")
        .exits(2);
    assert_eq!(
        read(&sandbox.path("rows.csv")),
        "s,6 // (s - 1)\n0,-6\n1,error: division by zero\n2,6\n"
    );
    assert!(sandbox.path("t").exists());
}

#[test]
fn an_error_of_the_whole_command_is_told_once() {
    for line in [
        "ask - s=1..50 wnner",
        "ask - k=1..50 wnner",
        "prove - s=1..50 nothing",
        "ask - s=1..50 k=foo win",
    ] {
        let run = zug_with_input(line, &format!("param k = 1\n{COUNTDOWN}")).exits(2);
        assert_eq!(
            (run.out.as_str(), run.err.matches("error:").count()),
            ("", 1),
            "{line}"
        );
    }
}
