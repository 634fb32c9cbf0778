//! `--from` with a table, and CSV for Excel. In take-away the multiples of five are lost (Bachet).

use serde_json::json;

use crate::support::{Run, Sandbox, project, zug};

fn ask_from(table: impl AsRef<[u8]>, flags: &str) -> Run {
    let sandbox = Sandbox::new();
    sandbox.write("starts.csv", table);
    sandbox.run(&format!("ask take-away loss --from starts.csv {flags}"))
}

#[test]
fn other_columns_are_carried_through() {
    let workbook = std::fs::read(project("tests/fixtures/class.xlsx")).unwrap();
    for table in [
        b"note,stones\na,20\nb,21\n".as_slice(),
        b"Homework;\r\n;\r\nnote;STONES\r\na;20\r\n;\r\nb;21\r\n",
        b"Stones\tnote\n20\ta\n21\tb",
        &workbook,
    ] {
        let run = ask_from(table, "--format csv").exits(0);
        assert_eq!(run.out, "note,stones,loss\na,20,true\nb,21,false\n");
        let first = &ask_from(table, "--format json").exits(0).objects()[0];
        assert_eq!(first["columns"], json!({"note": "a"}));
    }
}

#[test]
fn lines_of_settings_are_read_whatever_the_file_is_called() {
    let run = ask_from("stones=20\nstones=21\n", "--format csv").exits(0);
    assert_eq!(run.out, "stones,loss\n20,true\n21,false\n");
}

#[test]
fn zug_s_own_csv_is_read() {
    for line in [
        "solve take-away stones=20..21 --excel",
        "list take-away 'stones >= 20' --format csv",
    ] {
        let rows = ask_from(zug(line).exits(0).out, "--format json")
            .exits(0)
            .objects();
        assert_eq!(rows.len(), 2);
        for row in rows {
            assert_eq!(
                row["answers"]["loss"],
                row["settings"]["stones"] == 20,
                "{line}"
            );
        }
    }
}

#[test]
fn a_bad_row_is_named_and_the_rest_are_answered() {
    ask_from("stones\n20\nmany\n21\n", "--format csv")
        .exits(2)
        .remarks("starts.csv:3")
        .prints("20,true")
        .prints("21,false");
    ask_from("heap,note\n20,a\n", "")
        .exits(2)
        .remarks("no column of starts.csv");
}

#[test]
fn excel_is_kept_from_retyping_a_cell() {
    ask_from(
        "note,stones\n1-2,20\n123456789012345678,21\n12,22\n",
        "--excel",
    )
    .exits(0)
    .prints("\"=\"\"1-2\"\"\";20;")
    .prints("\"=\"\"123456789012345678\"\"\";21;")
    .prints("\n12;22;");
    zug("ask take-away 2**60 --excel")
        .exits(0)
        .prints("\"=\"\"1152921504606846976\"\"\"");
}

#[test]
fn numbers_are_read_as_a_spreadsheet_shows_them() {
    let run = ask_from(
        "sep=;\nstones;note\n20.0;a\n21,00;b\n1\u{a0}000;c\n",
        "--format csv",
    )
    .exits(0);
    assert_eq!(
        run.out,
        "note,stones,loss\na,20,true\nb,21,false\nc,1000,true\n"
    );
}

#[test]
fn a_title_that_nearly_names_a_setting_is_warned_of() {
    ask_from("stones,mosst\n20,3\n", "")
        .exits(0)
        .remarks("did you mean `most`?");
}
