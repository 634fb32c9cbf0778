//! `zug fmt`.

use crate::support::{COUNTDOWN, Sandbox, project, read, zug, zug_with_input};

const UNTIDY: &str = "

# Rules.   
players X , O;param n=3
enum Piece{
king,
    rook, }
state board:grid[ n,n ]of player=empty   #all free



state held : Piece ?=king
fn f( x:int )=-x*- 2**n//(1 .. 4)[ 1 ]
move put(c in board)
when board [c]==empty and
not(c.col>n)
{

board[c]=mover;
if f (1)>0 {held=rook
}
else{held=empty;}
      # The end.

}
ask[x for x in[
1,
2,
]]
expect n = 1 .. 2 , mover = O :win or(loss)";

const TIDY: &str = "# Rules.
players X, O
param n = 3
enum Piece {
  king,
  rook,
}
state board: grid[n, n] of player = empty  #all free

state held: Piece? = king
fn f(x: int) = -x * -2 ** n // (1..4)[1]
move put(c in board)
  when board[c] == empty and
  not (c.col > n)
{
  board[c] = mover
  if f(1) > 0 {
    held = rook
  } else { held = empty }
  # The end.
}
ask [x for x in [
  1,
  2,
]]
expect n=1..2, mover=O: win or (loss)
";

#[test]
fn there_is_one_style() {
    assert_eq!(zug_with_input("fmt -", UNTIDY).exits(0).out, TIDY);
}

#[test]
fn the_library_is_formatted() {
    zug(&format!("fmt --check '{}'", project("games").display())).exits(0);
}

#[test]
fn check_changes_nothing_and_a_file_with_errors_is_left_alone() {
    let sandbox = Sandbox::new();
    let files = [
        ("a/broken.game", "state s:int=("),
        ("a/unknown.game", "move  m { s=1 }"),
        ("a/untidy.game", UNTIDY),
    ];
    for (name, text) in files {
        sandbox.write(name, text);
    }
    sandbox
        .run("fmt --check a/untidy.game")
        .exits(1)
        .prints("untidy.game");
    assert_eq!(read(&sandbox.path("a/untidy.game")), UNTIDY);
    sandbox
        .run("fmt a")
        .exits(2)
        .remarks("never closed")
        .remarks("not declared");
    assert_eq!(
        files.map(|(name, _)| read(&sandbox.path(name))),
        [files[0].1, files[1].1, TIDY]
    );
}

#[test]
fn a_file_keeps_its_encoding_and_its_line_ends() {
    let tidy = format!("# Игра в камни\n{COUNTDOWN}");
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.replace('\n', "\r").into_bytes(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| encoding_rs::WINDOWS_1251.encode(text).0.into_owned(),
    ];
    let sandbox = Sandbox::new();
    for form in forms {
        sandbox.write("a.game", form(&tidy.replace(" = ", "=")));
        sandbox.run("fmt a.game").exits(0);
        assert_eq!(std::fs::read(sandbox.path("a.game")).unwrap(), form(&tidy));
        sandbox.run("fmt --check a.game").exits(0);
    }
}

#[test]
fn comments_texts_and_names_keep_every_character() {
    let odd = "10\u{a0}км, пере\u{ad}нос\u{200b}, e\u{301}, 👩\u{200d}💻, \u{212b}\u{200f}\u{a0}";
    let name = "кра\u{ad}и\u{306}";
    let tidy = format!(
        "# {odd}\ngame \"{odd}\"\nstate {name}: int = 3  #{odd}\n\
         move m when край > 0 as \"{odd}{{{name}}}\" {{ {name} -= 1 }}\n"
    );
    let untidy = tidy
        .replace(" = 3  ", "=\u{a0}\u{200b}3;")
        .replace('\n', " \n");
    let sandbox = Sandbox::new();
    sandbox.write("a.game", &untidy);
    sandbox.run("fmt --check a.game").exits(1);
    sandbox.run("fmt a.game").exits(0);
    assert_eq!(read(&sandbox.path("a.game")), tidy);
    sandbox.run("fmt --check a.game").exits(0);
    for text in [&untidy, &tidy] {
        assert_eq!(zug_with_input("fmt -", text).exits(0).out, tidy);
    }
}

#[test]
fn a_file_with_broken_bytes_is_left_alone() {
    let bytes = [b"\xEF\xBB\xBF#  \xFF\n\n\n", COUNTDOWN.as_bytes()].concat();
    let sandbox = Sandbox::new();
    sandbox.write("a.game", &bytes);
    sandbox.run("fmt a.game").exits(2).remarks("would lose");
    assert_eq!(std::fs::read(sandbox.path("a.game")).unwrap(), bytes);
}
