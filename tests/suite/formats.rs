//! Errors and users' text in each format.

use serde_json::{Value, json};

use crate::support::{Sandbox, zug, zug_with_input};

/// The rules divide by zero where `s` is 2.
const FAILS_AT_TWO: &str =
    "state s: int = 1\nstate t: int = 0\nmove take when s > 0 { s -= 1 + 0 // (s - 2) }\n";

#[test]
fn a_start_that_meets_an_error_shows_among_the_strategies() {
    let page = zug_with_input("prove - s=1..2 --format html", FAILS_AT_TWO)
        .exits(2)
        .prints("Branch by branch")
        .prints("<div>s=2</div><p><b>error: division by zero</b></p>");
    assert!(page.out.ends_with("</html>\n"), "{}", page.out);
    let only_errors = zug_with_input("prove - s=2..3 --format html", FAILS_AT_TWO).exits(2);
    assert!(only_errors.out.starts_with("<!DOCTYPE html>"));
    zug_with_input("prove - s=1..2 --format dot", FAILS_AT_TWO)
        .exits(2)
        .prints("n0 -> n1")
        .prints(r#"label="s=2\nerror: division by zero""#);
}

#[test]
fn a_legend_explains_an_error_only_where_there_is_one() {
    zug_with_input("ask - s=0..2 t=0..1 win", FAILS_AT_TWO)
        .exits(2)
        .prints("# marks where `win` is true; !: error\n");
    zug_with_input("ask - s=0..1 t=0..1 win", FAILS_AT_TWO)
        .exits(0)
        .prints("# marks where `win` is true\n");
}

#[test]
fn excel_gets_a_byte_order_mark_and_semicolons() {
    let expected = "\u{FEFF}stones;loss;winner\r\n4;false;first\r\n5;true;second\r\n";
    assert_eq!(
        zug("ask take-away stones=4..5 loss winner --excel")
            .exits(0)
            .out,
        expected
    );
    let sandbox = Sandbox::new();
    sandbox.write(
        "one.game",
        "state s: int = 1\nmove take when s > 0 { s -= 1 }\nask \"да; нет\": -s\n",
    );
    sandbox.run("ask one.game --excel -o one.csv").exits(0);
    assert_eq!(
        std::fs::read_to_string(sandbox.path("one.csv")).unwrap(),
        "\u{FEFF}\"да; нет\"\r\n-1\r\n"
    );
}

/// Runs a command on a game whose title, labels and `show` are all `=<x>"\&`, an escape character and `[1m`.
fn with_awkward_text(command: &str, arguments: &str) -> String {
    let text = "\"=<x>\\\"\\\\&\u{1b}[1m\"";
    let game = format!(
        "game {text}\nstate s: int = 2\nstate word: list[9] of letter = {}\n\
         move take when s > 0 as {text} {{ s -= 1 }}\nshow {text}\nask {text}: s\nstrategy none_left: false\n",
        r#""=<x>\"\\&""#
    );
    let run = zug_with_input(&format!("{command} - {arguments}"), &game)
        .exits(arguments.contains("none_left").into());
    assert!(
        !run.out
            .contains(|c: char| c.is_control() && !"\r\n".contains(c)),
        "{command} {arguments}: {:?}",
        run.out
    );
    run.out
}

#[test]
fn awkward_text_stays_text_on_a_terminal() {
    let commands = [
        ("solve", ""),
        ("ask", ""),
        ("list", "true"),
        ("prove", ""),
        ("prove", "--targets"),
    ];
    for (command, arguments) in commands.into_iter().chain([("prove", "none_left")]) {
        let out = with_awkward_text(command, arguments);
        assert!(out.contains("=<x>\"\\&\u{FFFD}[1m"), "{out}");
    }
}

#[test]
fn awkward_text_stays_text_in_json_and_csv() {
    let parse = |out: String| serde_json::from_str::<Value>(&out).unwrap();
    assert_eq!(
        parse(with_awkward_text("ask", "--format json"))["answers"],
        json!({"=<x>\"\\&\u{1b}[1m": 2})
    );
    assert_eq!(
        parse(with_awkward_text("prove", "--format json"))["nodes"][0]["position"],
        r#"s=2 word="=<x>\"\\&""#
    );
    assert_eq!(
        with_awkward_text("ask", "--format csv"),
        "\"'=<x>\"\"\\&\u{FFFD}[1m\"\n2\n"
    );
    assert_eq!(
        with_awkward_text("ask", "--excel"),
        "\u{FEFF}\"'=<x>\"\"\\&\u{FFFD}[1m\"\r\n2\r\n"
    );
}

#[test]
fn awkward_text_stays_text_in_dot() {
    for command in ["solve", "prove"] {
        let out = with_awkward_text(command, "--format dot");
        // Graphviz reads entities in labels, so `&` needs one.
        let escaped = out.matches(r#"label="=<x>\"\\&amp;"#).count();
        assert!(
            escaped >= 6 && escaped == out.matches("<x>").count(),
            "a title, three nodes and two edges:\n{out}"
        );
    }
}

#[test]
fn awkward_text_stays_text_in_svg_and_html() {
    let pictures = [
        ("ask", "s=0..9 --format svg"),
        ("solve", "s=0..9 --format svg"),
    ];
    let pages = [
        ("prove", "--format html"),
        ("prove", "--targets --format html"),
    ];
    for (command, arguments) in pictures.into_iter().chain(pages) {
        let out = with_awkward_text(command, arguments);
        assert!(
            out.contains("=&lt;x&gt;&quot;\\&amp;") && !out.contains("<x"),
            "{out}"
        );
    }
}
