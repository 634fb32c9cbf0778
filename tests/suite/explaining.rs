//! The exam's notation, trees and pictures, `best_line`, typed moves, and the review.

use std::io::Write;
use std::process::Stdio;
use std::time::Duration;

use serde_json::json;
use zug::api::{Bundled, Lang, Session, Shortcoming, TypedMove};

use crate::support::{Sandbox, answer, zug, zug_with_input};

/// Worked by hand: 15 and more are doubled to the end, so 14 is lost. 7 and 13 lead to 14, and 12
/// leads only to 13 and 24.
const DOUBLING: &str = "players Петя, Ваня
state s: int = 1
move add as \"+1\" { s += 1 }
move double as \"*2\" { s *= 2 }
end when s >= 29: last_mover wins
";

fn with_doubling() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("heap.game", DOUBLING);
    sandbox
}

fn assert_in_order(text: &str, pieces: &[&str]) {
    let mut rest = text;
    for piece in pieces {
        rest = rest
            .split_once(piece)
            .unwrap_or_else(|| panic!("no `{piece}` in its place:\n{text}"))
            .1;
    }
}

#[test]
fn the_exam_s_notation_counts_the_winner_s_moves() {
    let sandbox = with_doubling();
    let solve = |flags: &str| {
        sandbox
            .run(&format!("solve heap.game s=12..15 {flags}"))
            .exits(0)
            .out
    };
    for format in ["text", "csv", "svg", "html"] {
        let shown = solve(&format!("--notation exam --format {format}"));
        assert_in_order(&shown, &["В2", "П2", "В1", "П1"]);
        assert_eq!(
            shown.contains("wins with their first move"),
            format != "csv"
        );
    }
    assert_eq!(
        solve("--notation exam --format json"),
        solve("--format json")
    );
}

/// With the first heap going down, (9, 37) ends the first row, and (10, 36) begins the second.
#[test]
fn a_table_has_one_orientation_in_every_format() {
    for format in ["text", "svg", "html"] {
        let line =
            format!("solve две-кучи первая=9..10 вторая=36..37 --notation exam --format {format}");
        assert_in_order(&zug(&line).exits(0).out, &["П2", "П1", "В1", "П1"]);
    }
}

#[test]
fn trees_are_drawn_with_no_other_program() {
    let sandbox = with_doubling();
    let draw = |line: &str| {
        sandbox
            .run(&format!("{line} --format svg"))
            .exits(0)
            .prints("<svg")
            .out
    };
    let game = draw("solve heap.game s=12 --depth 2");
    let strategy = draw("prove heap.game s=12");
    for (stones, in_game, in_strategy) in [
        (13, true, true),
        (14, true, true),
        (26, true, false),
        (30, false, true),
    ] {
        let node = format!(">s={stones}<");
        assert_eq!(
            [game.contains(&node), strategy.contains(&node)],
            [in_game, in_strategy],
            "{node}"
        );
    }
}

#[test]
fn a_strategy_s_page_has_the_rules_and_numbers_the_moves() {
    zug("prove две-кучи --format html")
        .exits(0)
        .prints("становится не меньше 83")
        .prints("move 2, Петя");
}

#[test]
fn listed_positions_are_drawn() {
    for format in ["svg", "html"] {
        let page = zug(&format!("list take-away loss --format {format}"))
            .exits(0)
            .out;
        for stones in 0..=21 {
            assert_eq!(
                page.contains(&format!(">stones={stones}<")),
                stones % 5 == 0
            );
        }
    }
}

#[test]
fn the_best_line_is_a_best_play_to_the_end() {
    assert_eq!(
        answer("take-away stones=3", "best_line"),
        json!(["take(3)"])
    );
    assert_eq!(answer("take-away stones=0", "best_line"), json!([]));
    // Tic-tac-toe is drawn, so it fills the board.
    assert_eq!(answer("tic-tac-toe", "len(best_line)"), 9);
    for game in ["chomp", "две-кучи вторая=20", "wythoff a=9 b=12"] {
        assert_eq!(answer(game, "len(best_line) == plies"), true);
    }
    let ring = "state at: 0..3 = 0\nmove step when at >= 0 { at = (at + 1) % 4 }\n";
    assert_eq!(
        zug_with_input("ask - best_line", ring).exits(0).out.trim(),
        "none"
    );
}

#[test]
fn a_move_is_typed_as_a_position_or_a_cell() {
    for typed in ["(18, 32)", "(18;32)", "1: *2"] {
        assert_eq!(
            answer(&format!("две-кучи --after '{typed}'"), "[первая, вторая]"),
            json!([18, 32])
        );
    }
    let after = |typed: &str| {
        zug(&format!("solve chomp --after {typed} --format json"))
            .exits(0)
            .out
    };
    assert_eq!(after("e2"), after("bite(2,5)"));
    // In Cyrillic.
    assert_eq!(after("е2"), after("e2"));
    zug("solve две-кучи --after '(18, 33)'")
        .exits(2)
        .remarks("1: *2");
}

#[test]
fn a_lost_game_is_refuted_or_was_lost_from_the_start() {
    let sandbox = with_doubling();
    let spoilt = sandbox.pipe("play heap.game s=13", "*2\n").exits(0);
    assert_in_order(
        &spoilt.out,
        &["threw away the win", "The refutation", "Ваня: *2 → s=52"],
    );
    sandbox
        .pipe("play heap.game s=14", "+1\n")
        .exits(0)
        .prints("the start was lost");
}

#[test]
fn time_spent_thinking_is_not_the_solver_s() {
    let sandbox = with_doubling();
    let mut command = sandbox.command("play heap.game s=13 --time 2s");
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    std::thread::sleep(Duration::from_secs(3));
    child.stdin.take().unwrap().write_all(b"+1\n*2\n").unwrap();
    assert!(child.wait().unwrap().success());
}

/// The kinds of the shortcomings, with their forks.
fn judged(moves: &[(usize, &str)]) -> Vec<(usize, String)> {
    let mut session = Session::default();
    let start = session.load("heap", DOUBLING).unwrap();
    let start = session.set(&start, "s=13").unwrap();
    let moves = moves.iter().map(|&(from, typed)| TypedMove {
        from,
        typed: typed.into(),
    });
    let tree = session
        .judge_tree(&start, &Vec::from_iter(moves), Lang::En)
        .unwrap();
    let words = |found| match found {
        Shortcoming::Spoils(words)
        | Shortcoming::Unanswered(words)
        | Shortcoming::Missed(words) => words,
        _ => unreachable!(),
    };
    let forks = tree.forks.into_iter().enumerate();
    forks
        .filter_map(|(number, fork)| Some((number, words(fork.shortcoming?))))
        .collect()
}

#[test]
fn a_pupil_s_tree_is_told_what_it_lacks() {
    let whole = [(0, "14"), (1, "15"), (2, "30"), (1, "28"), (4, "29")];
    assert_eq!(judged(&whole), []);
    assert_eq!(
        judged(&whole[..4]),
        [(4, "There is no reply here yet.".into())]
    );
    assert_eq!(
        judged(&whole[..3]),
        [(
            1,
            "A branch is missing: Ваня may also play *2 → s=28.".into()
        )]
    );
    let spoilt = judged(&[(0, "26")]);
    assert_eq!(
        spoilt,
        [(1, "This move loses. Ваня answers *2 → s=52.".into())]
    );
}

#[test]
fn a_template_s_wording_tells_every_param() {
    let templates = Bundled::all()
        .into_iter()
        .filter(|game| game.name().starts_with("шаблон-"));
    let templates: Vec<_> = templates.collect();
    assert_eq!(templates.len(), 5);
    for game in templates {
        let mut session = Session::default();
        let start = session.load(game.name(), game.text()).unwrap();
        let mut position = start.clone();
        // The last come first, since a param may have to stay below a later one.
        for (name, value) in start.params().unwrap().into_iter().rev() {
            let before = session.wording(&position).unwrap();
            let setting = format!("{name}={}", value.as_int().unwrap() + 1);
            position = session.set(&position, &setting).unwrap();
            assert_ne!(
                session.wording(&position).unwrap(),
                before,
                "{} {name}",
                game.name()
            );
        }
    }
}

#[test]
fn a_tree_counts_moves_and_points_from_the_start() {
    let tree = with_doubling()
        .run("solve heap.game s=14 --depth 2 --notation exam")
        .exits(0)
        .out;
    assert_in_order(&tree, &["s=15", "В1", "s=30", "В1"]);
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.game",
        "state s: int = 2\nmove take when s > 0 { gain s * s; s -= 1 }\n",
    );
    // The first takes four points, and the second one.
    let tree = sandbox.run("solve a.game --depth 2").exits(0).out;
    assert_eq!(tree.matches("first wins by 3").count(), 3, "{tree}");
}
