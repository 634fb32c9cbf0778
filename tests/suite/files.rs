//! Files as people save them, arguments as shells deliver them, and text that must stay text.

use crate::support::{COUNTDOWN, Sandbox, zug, zug_with_input};

const GAME: &str = "state край: int = 3\nmove ход when край > 0 { край -= 1 }\n";

/// The same text, saved in each way.
fn forms(text: &str) -> Vec<Vec<u8>> {
    let texts = [
        format!("\u{feff}{text}"),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace(' ', "\u{a0}\t\u{200b}"),
        text.replace('й', "и\u{306}"),
        text.trim_end().to_owned(),
        format!("\n\n{}", text.replace('\n', "\n \n\n")),
    ];
    let marked = format!("\u{feff}{text}");
    let wide = [u16::to_le_bytes, u16::to_be_bytes]
        .map(|order| marked.encode_utf16().flat_map(order).collect());
    let legacy = encoding_rs::WINDOWS_1251.encode(text).0.into_owned();
    texts
        .map(String::into_bytes)
        .into_iter()
        .chain(wide)
        .chain([legacy])
        .collect()
}

#[test]
fn every_form_reads_as_the_clean_file() {
    let sandbox = Sandbox::new();
    sandbox.write("clean.game", GAME);
    for bytes in forms(GAME) {
        sandbox.write("моя игра.game.txt", bytes);
        assert_eq!(
            sandbox
                .run("solve 'моя игра.game.txt' --format json")
                .exits(0)
                .object()["plies"],
            3
        );
    }
    let plies = |run: crate::support::Run| {
        run.exits(0)
            .objects()
            .iter()
            .map(|row| row["answers"]["plies"].as_i64())
            .collect::<Vec<_>>()
    };
    for bytes in forms("край = 4\nкрай = 7\n") {
        sandbox.write("starts.txt", bytes);
        assert_eq!(
            plies(sandbox.run("ask clean.game plies --from starts.txt --format json")),
            [Some(4), Some(7)]
        );
    }
    for bytes in forms("край = 4\nplies\nход\nplies\n") {
        assert_eq!(
            plies(sandbox.pipe("clean.game --format json", bytes)),
            [Some(4), Some(3)]
        );
    }
}

#[test]
fn a_code_page_is_named_and_a_document_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("folder/OLD.GAME", encoding_rs::WINDOWS_1251.encode(GAME).0);
    sandbox.run("check folder").exits(0).remarks("windows-1251");
    sandbox.write(
        "french.game",
        encoding_rs::WINDOWS_1252
            .encode(&format!("game \"Jeu à deux\"\n{COUNTDOWN}"))
            .0,
    );
    sandbox
        .run("solve french.game")
        .exits(0)
        .prints("Jeu à deux")
        .remarks("windows-1252");
    for (bytes, kind) in [
        (&b"PK\x03\x04\x14\0"[..], ".docx"),
        (b"{\\rtf1 state}", ".rtf"),
        (b"\x7fELF\0\0\x01\0\0\0\0", "binary"),
    ] {
        sandbox.write("a.game", bytes);
        sandbox.run("solve a.game").exits(2).remarks(kind);
        sandbox
            .run("ask nim win --from a.game")
            .exits(2)
            .remarks(kind);
    }
}

#[test]
fn short_russian_files_are_read_as_windows_1251() {
    let sandbox = Sandbox::new();
    for (line, shown) in [
        ("game \"Ним\"", "Ним"),
        ("game \"ход\"", "ход"),
        ("game \"КАМНИ\"", "КАМНИ"),
        ("game \"Задание 19\"", "Задание 19"),
        ("players Петя, Ваня", "Петя"),
        ("players П, В", "П"),
    ] {
        let game = format!("{line}\n{COUNTDOWN}");
        sandbox.write("a.game", encoding_rs::WINDOWS_1251.encode(&game).0);
        sandbox
            .run("solve a.game")
            .exits(0)
            .prints(shown)
            .remarks("windows-1251");
    }
}

#[test]
fn utf16_with_no_mark_is_refused_with_advice() {
    let sandbox = Sandbox::new();
    for text in [GAME, COUNTDOWN] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = text.encode_utf16().flat_map(order).collect();
            sandbox.write("a.game", bytes);
            sandbox
                .run("solve a.game")
                .exits(2)
                .remarks("a.game is not plain text")
                .remarks("save it as plain text in UTF-8");
        }
    }
}

#[test]
fn a_saved_table_named_as_a_game_leads_to_the_flag() {
    let sandbox = Sandbox::new();
    sandbox.run("solve nim --save t").exits(0);
    for line in ["solve t", "ask nim win --from t"] {
        sandbox.run(line).exits(2).remarks("`--table t`");
    }
}

#[test]
fn settings_work_with_their_quotes_on_or_off() {
    for setting in [
        "heaps=[1, 2]",
        r#""'heaps=[1," "2]'""#,
        r#"'"heaps=[1,2]"'"#,
        r#""heaps='[1,2]'""#,
        "heaps = [1,2]",
    ] {
        assert_eq!(
            zug(&format!("ask nim {setting} grundy")).exits(0).out,
            "3\n",
            "{setting}"
        );
    }
    zug(r#"ask tic-tac-toe --after "'a1" "b1'" win"#)
        .exits(0)
        .prints("true");
    zug("ask слова запись=ВО 'len(запись)'")
        .exits(0)
        .prints("2");
}

#[test]
fn slips_on_the_command_line_lead_to_the_fix() {
    for (line, fix) in [
        ("solve nim heap=[1,2]", "`heaps`"),
        ("solve nmi", "`nim`"),
        ("solve take-away --after take(9)", "take(1), take(2)"),
        ("run nim", "`solve`"),
        ("nim solve", "zug solve GAME"),
        ("solve take-away 7", "stones=7"),
        ("prove nim first", "--for first"),
        ("ask take-away stones=1..9 where loss", "--where"),
        ("solve nim --quik", "--quick"),
        ("solve nim --format pdf", "json"),
        ("solve nim --time soon --lang ru", "например, 30s"),
    ] {
        zug(line).exits(2).remarks(fix);
    }
    zug("ask take-away stones=1-19 stones")
        .exits(0)
        .remarks("1..19");
    zug("ask take-away '[n for n in 1..9 if loss]'")
        .exits(0)
        .remarks("for stones in 1..9");
    zug_with_input("take-away", "zug solve take-away")
        .exits(2)
        .remarks(":solve");
}

#[test]
fn columns_count_characters() {
    let game = format!("{COUNTDOWN}const слово = нет\n");
    let found = &zug_with_input("check - --format json", &game)
        .exits(2)
        .object()["diagnostics"][0];
    assert_eq!(
        ["line", "column", "end_column"].map(|key| found[key].as_i64()),
        [3, 15, 18].map(Some)
    );
    zug_with_input("check - --lang ru", &game)
        .remarks("stdin:3:15")
        .remarks("ошибка")
        .remarks("подсказка");
}

#[test]
fn a_shared_file_sends_nothing_to_the_terminal() {
    let evil = "\x1b[2J\u{9b}\x07\u{202e}";
    let rules = format!(
        "game \"{evil}\"\nstate s: int = 2\nmove m when s > 0 as \"{evil}\" {{ s -= 1 }}\nshow \"{evil}\"\nask \"{evil}\": \"{evil}\"\nexpect \"{evil}\" == \"a\"\n"
    );
    for line in [
        "solve -",
        "ask -",
        "prove -",
        "list - true",
        "check -",
        "ask - --format json",
        "ask - --format csv",
        "prove - --format dot",
        "prove - --format html",
    ] {
        let run = zug_with_input(line, &rules);
        let said = run.out + &run.err;
        assert!(
            said.contains("[2J") && !said.contains(['\x1b', '\u{9b}', '\x07', '\u{202e}']),
            "{line}: {said:?}"
        );
    }
}
