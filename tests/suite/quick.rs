//! `solve --quick` against the full solve.

use serde_json::{Value, json};

use crate::support::{files_under, project, zug};

/// Settings for each bundled game that is large by default, or has starts with other values.
fn settings(game: &str) -> &'static [&'static str] {
    match game {
        "breakthrough" => &["cols=2 rows=5", "cols=3 rows=4"],
        "chess" => &[
            "board=k......./......../......../......../......../......../......../.......K rooks=[]",
        ],
        "chomp" => &["", "length=[3,1,1]", "length=[1,0,0]"],
        "chomp-endless-arms" => &["is_endless=false arm=3"],
        "chomp-endless-rows" => &["endless_rows=0 length=[4,2]"],
        "coins-in-a-row" => &["", "worth=[10,100,10]"],
        "connect-four" => &[
            "cols=4 rows=4",
            "cols=5 rows=3",
            "cols=4 rows=4 --after '1 2 1 2 1'",
        ],
        "dobutsu" => &["board=.l./.../.../.L."],
        "exam-one-heap" | "exam-overshoot" => &["s=1..45"],
        "go" => &["cols=3 rows=1", "cols=2 rows=2"],
        "graph" => &["at=1..6", "at=1..6 won=[6]", "at=1..6 drawn=[4] lost=[5]"],
        "kalah" => &["pits=2 seeds=1..5", "pits=3 seeds=2"],
        "minichess" => &["board=k..../p..../P..../...../....K"],
        "rook-ending" => &["n=4", "n=4 mover=Black"],
        "take-away" => &["stones=0..11"],
        "tic-tac-toe" => &["", "--after 'a1 b1'", "--after 'a1 b1 b2'"],
        _ => &[""],
    }
}

#[test]
fn quick_agrees_with_the_full_solve_and_its_move_keeps_the_value() {
    let files = files_under(&project("games"), "game");
    assert!(files.len() > 20);
    for game in files
        .iter()
        .map(|file| file.file_stem().unwrap().to_str().unwrap())
    {
        for settings in settings(game) {
            let [quick, full] = ["--quick", "--all"].map(|how| {
                zug(&format!("solve {game} {settings} {how} --format json"))
                    .exits(0)
                    .objects()
            });
            assert!(
                !quick.is_empty() && quick.len() == full.len(),
                "{game} {settings}"
            );
            quick
                .iter()
                .zip(&full)
                .for_each(|(quick, full)| compare(game, quick, full));
        }
    }
}

fn compare(game: &str, quick: &Value, full: &Value) {
    for key in ["settings", "position", "mover", "value", "winner", "score"] {
        assert_eq!(quick.get(key), Some(&full[key]), "{key} of {game}: {quick}");
    }
    let moves = full["moves"].as_array().unwrap();
    // A score is worth keeping even where it loses.
    if moves.is_empty() || full["value"] == "loss" && full["score"].is_null() {
        return assert_eq!(quick.get("move"), Some(&json!(null)), "{game}: {quick}");
    }
    let named = moves
        .iter()
        .find(|each| each["move"] == quick["move"])
        .unwrap_or_else(|| panic!("{game}: {quick}"));
    assert_eq!(
        (&named["value"], &named["score"]),
        (&full["value"], &full["score"]),
        "{game}: {quick}"
    );
}
