//! Pieces, numbers and shaped boards: how they are drawn, set, written and saved.

use serde_json::json;

use crate::support::Sandbox;

const FILL: &str = "move fill(c in cells(board, empty)) { board[c] = mover }\n";

fn with_game(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("g.game", text);
    sandbox
}

#[test]
fn hexagons_lean_and_holes_are_blank() {
    let board = "players X, O\nstate board: grid[3, 3] of player within [a1, b1, c1, a2, b2, a3] = \"X../.O./...\"\n";
    let sandbox = with_game(&format!("{board}{FILL}show board as hexagons"));
    sandbox
        .run("solve g.game")
        .prints("3   X\n2  . O\n1 . . .\n  a b c\n");
    let sandbox = with_game(&format!("{board}{FILL}"));
    sandbox
        .run("solve g.game")
        .prints("3 X\n2 . O\n1 . . .\n  a b c\n");
}

#[test]
fn lines_join_points() {
    let sandbox = with_game(&format!(
        "players X, O\nstate board: grid[3, 2] of player within [a1, c1, a2, b2] = \"X../...\"\n{FILL}
        show board as lines([[a1, c1], [a1, a2], [a1, b2], [b2, c1]])"
    ));
    sandbox
        .run("solve g.game")
        .prints("2 X   .\n  | /   \\\n1 .-------.\n  a   b   c\n");
}

#[test]
fn several_shows_stand_one_under_another() {
    let sandbox = with_game(&format!(
        "state board: grid[2, 1] of player = \"f.\"\n{FILL}show \"over\"\nshow board\nshow mirror(board)\nshow \"under\""
    ));
    sandbox
        .run("solve g.game")
        .prints("over\n1 f .\n  a b\n1 . f\n  a b\nunder\n");
}

const NUMBERS: &str = "enum Kind { king, knight }
    state board: grid[2, 2] of 0..12 = [[12, empty], [0, 1]]
    state men: grid[2, 1] of (player, Kind) = [[(first, king), (second, knight)]]
    state last: cell? = empty
    move lower(c in board) when board[c] in 1..12 { board[c] -= 1; last = c }";

#[test]
fn a_grid_with_no_picture_is_its_rows() {
    let sandbox = with_game(NUMBERS);
    sandbox
        .run("solve g.game")
        .prints("2 12  .    1 KI kn\n1  0  1       a  b\n   a  b\n");
    let ask = |query: &str| {
        sandbox
            .run(&format!("ask g.game {query} --format json"))
            .object()["answers"][query]
            .clone()
    };
    assert_eq!(ask("board"), json!([[12, "empty"], [0, 1]]));
    assert_eq!(ask("board[a2]"), json!(12));
    assert_eq!(ask("men"), json!([["(first, king)", "(second, knight)"]]));
    assert_eq!(ask("last"), json!("empty"));
}

#[test]
fn a_position_reads_back_as_settings() {
    let sandbox = with_game(NUMBERS);
    let solution = sandbox
        .run("solve g.game --after b1 --format json")
        .object();
    let position = solution["position"].as_str().unwrap();
    assert_eq!(
        position,
        "board=[[12,empty],[0,0]] men=[[(first,king),(second,knight)]] last=b1 mover=second"
    );
    assert_eq!(
        sandbox
            .run(&format!("solve g.game {position} --format json"))
            .object()["position"],
        position
    );
}

#[test]
fn a_table_keeps_the_new_kinds_of_state() {
    let sandbox = with_game(NUMBERS);
    sandbox.run("solve g.game --all --save t.table").exits(0);
    // There are 13 stones, and each move takes one.
    sandbox
        .run("ask g.game plies --table t.table --stats")
        .prints("13")
        .remarks("a saved table");
}

#[test]
fn the_formatter_spaces_the_new_forms() {
    let sandbox = with_game(
        "enum K{a,b}\nstate g:grid[2,2]of(player,K)within[a1,b2]=empty\nstate e:cell[2,2] ?=empty\n\
         move m(c in g,let d=-c,when d.col<0){e=c}\nend when endless:draw\nshow g as lines([[a1,b2]])\n",
    );
    sandbox.run("fmt g.game").exits(0);
    assert_eq!(
        crate::support::read(&sandbox.path("g.game")),
        "enum K { a, b }\nstate g: grid[2, 2] of (player, K) within [a1, b2] = empty\nstate e: cell[2, 2]? = empty\n\
         move m(c in g, let d = -c, when d.col < 0) { e = c }\nend when endless: draw\nshow g as lines([[a1, b2]])\n"
    );
}

#[test]
fn stats_name_the_line_where_the_work_is() {
    let sandbox = with_game(
        "state s: int = 40\nfn slow() = sum(k % 7 for k in 1..s + 500)\nmove take(n in 1..3) when n <= s and slow() > 0 { s -= n }",
    );
    sandbox
        .run("ask g.game win --stats")
        .remarks("% in line 2: fn slow()");
}

#[test]
fn a_long_word_list_is_answered() {
    let word = |n: u32| {
        String::from_iter(
            (0..5).map(|place| char::from_u32(0x410 + (n >> (3 * place) & 7)).unwrap()),
        )
    };
    let words = Vec::from_iter((0..1 << 15).map(|n| format!("\"{}\"", word(n))));
    let game = crate::support::read(&crate::support::project("games/exams/слова.game"));
    let default = game.lines().find(|line| line.starts_with("param")).unwrap();
    let sandbox =
        with_game(&game.replace(default, &format!("param слова = [{}]", words.join(", "))));
    // All words have five letters, so the first player ends each.
    sandbox.run("ask g.game plies").prints("5");
    sandbox.run("ask g.game positions").prints(
        &(0..=5)
            .map(|length| 8u32.pow(length))
            .sum::<u32>()
            .to_string(),
    );
}
