//! Russian beyond the messages: help, names, and the REPL's commands.

use crate::support::{zug, zug_with_input};

#[test]
fn help_is_in_russian() {
    zug("--lang ru --help").exits(0).prints("Команды:");
    zug("variants --help --lang=ru")
        .exits(0)
        .prints("ИГРА")
        .prints("--count");
}

#[test]
fn bundled_games_and_default_players_have_russian_names() {
    zug("games --lang ru")
        .exits(0)
        .prints("Возьмите от одного до четырёх камней");
    let solved = zug("solve take-away --lang ru")
        .exits(0)
        .prints("Игра Баше")
        .prints("Первый игрок");
    assert!(!solved.out.contains("first"));
    for line in ["games", "solve take-away"] {
        let json = |lang| {
            zug(&format!("{line} --format json --lang {lang}"))
                .exits(0)
                .out
        };
        assert_eq!(json("ru"), json("en"));
    }
}

#[test]
fn the_repl_takes_russian_commands() {
    let english = zug_with_input("take-away", "take(2)\n:moves\n:undo\n:solve\n:quit\n").exits(0);
    let russian = zug_with_input("take-away", "take(2)\n:ходы\n:назад\n:решить\n:выход\n").exits(0);
    assert_eq!(russian.out, english.out);
}

#[cfg(target_os = "linux")]
#[test]
fn a_russian_locale_counts_only_on_a_terminal() {
    let sandbox = crate::support::Sandbox::new();
    let command = || {
        let mut command = sandbox.command("solve take-away");
        command
            .env_remove("ZUG_LANG")
            .env_remove("LANGUAGE")
            .env("LC_ALL", "ru_RU.UTF-8");
        command
    };
    assert!(
        String::from_utf8(command().output().unwrap().stdout)
            .unwrap()
            .contains("wins")
    );
    let mut terminal = rexpect::session::spawn_command(command(), Some(60_000)).unwrap();
    let shown = terminal.exp_eof().unwrap();
    assert!(
        shown.contains("take(1)") && !shown.contains("wins"),
        "{shown}"
    );
}
