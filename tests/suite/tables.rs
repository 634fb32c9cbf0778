//! Saved tables: `--save`, `--table` and `--opening`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, assert_none, project};

const RULES: &str = "\
game \"Pile\"
param most = 3
const last = 0
state stones: int = 10
fn allowed(n: int) = n <= stones
move take(n in 1..most) when allowed(n) { stones -= n }
end when stones == last: last_mover wins
";

/// The magic word, the version and the fingerprint.
const HEAD: usize = 8 + 4 + 32;

/// A sandbox in which the command has saved the table `t`.
#[track_caller]
fn saved(line: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pile.game", RULES);
    sandbox.run(&format!("{line} --save t")).exits(0);
    sandbox
}

fn bytes(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    fs::read(sandbox.path(name)).unwrap()
}

fn names(sandbox: &Sandbox) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path("")).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

fn with_checksum(mut body: Vec<u8>) -> Vec<u8> {
    body.extend(crc32fast::hash(&body).to_le_bytes());
    body
}

/// The count of positions that `--stats` gave.
fn searched(run: &Run) -> u64 {
    run.err
        .lines()
        .find_map(|line| line.strip_prefix("positions: ")?.parse().ok())
        .expect("a count of positions")
}

/// The answer of a command that must not solve anything again.
#[track_caller]
fn looked_up(sandbox: &Sandbox, line: &str) -> Vec<Value> {
    let run = sandbox
        .run(&format!("{line} --format json --stats"))
        .exits(0)
        .remarks("method: a saved table\n");
    run.objects()
}

fn census(line: &Value) -> Value {
    json!(["classes", "won", "lost", "drawn"].map(|key| &line["census"][key]))
}

fn is_refusal(run: &Run, name: &str) -> bool {
    run.code == Some(2) && run.err.contains(name) && run.out.is_empty()
}

#[test]
fn ask_searches_nothing_that_is_saved() {
    let sandbox = saved("solve take-away stones=200 --all");
    let run = sandbox
        .run("ask take-away stones=0..200 loss --table t --format json --stats")
        .exits(0);
    let losses: Vec<_> = run
        .objects()
        .iter()
        .map(|line| line["answers"]["loss"] == true)
        .collect();
    assert_eq!(
        losses,
        (0..=200).map(|stones| stones % 5 == 0).collect::<Vec<_>>()
    );
    assert_eq!(searched(&run), 0);
}

#[test]
fn solve_prove_and_match_use_a_table() {
    let sandbox = saved("solve chomp --all");
    for line in [
        "solve chomp",
        "prove chomp",
        "match chomp perfect random --seed 1",
    ] {
        let afresh = sandbox
            .run(&format!("{line} --format json --stats"))
            .exits(0);
        let again = sandbox
            .run(&format!("{line} --table t --format json --stats"))
            .exits(0)
            .remarks("a saved table");
        assert_eq!(again.out, afresh.out, "{line}");
        assert!(
            afresh.err.contains("every position"),
            "{line}: {}",
            afresh.err
        );
        assert!(
            !again.err.contains("every position") && !again.err.contains("alpha-beta"),
            "{line}: {}",
            again.err
        );
    }
    assert_eq!(
        looked_up(&sandbox, "ask chomp winning_moves --table t")[0]["answers"]["winning_moves"][0],
        "bite(2,5)"
    );
}

#[test]
fn several_tables_add_up_and_can_be_saved_as_one() {
    let sandbox = saved("solve chomp length=[8,1,1] --all");
    sandbox
        .run("solve chomp length=[3,3,3] --all --save u")
        .exits(0);
    sandbox
        .run("ask chomp length=[1,0,0] loss --table t --table u --save both")
        .exits(0);
    for tables in [
        "--table t --table u",
        "--table u --table t --table u",
        "--table both",
    ] {
        // Two arms are a lost position just when they are equally long.
        for (length, loss) in [
            ("[7,1,1]", false),
            ("[3,1,1]", true),
            ("[3,3,3]", false),
            ("[3,2,0]", true),
        ] {
            let lines = looked_up(
                &sandbox,
                &format!("ask chomp length={length} loss {tables}"),
            );
            assert_eq!(lines[0]["answers"]["loss"], loss, "{length} {tables}");
        }
    }
}

#[test]
fn tables_of_different_layouts_work_together() {
    let sandbox = saved("solve take-away stones=7 --all");
    sandbox
        .run("solve take-away stones=70001 --all --save wide")
        .exits(0);
    for tables in [
        "--table t",
        "--table t --table wide",
        "--table wide --table t",
    ] {
        for stones in [6, 70_001, 300_002] {
            let line = sandbox
                .run(&format!(
                    "solve take-away stones={stones} {tables} --format json"
                ))
                .exits(0)
                .object();
            assert_eq!(
                (&line["value"], &line["plies"]),
                (&json!("win"), &json!(stones / 5 * 2 + 1)),
                "{tables}"
            );
        }
    }
    assert_eq!(
        looked_up(
            &sandbox,
            "ask take-away stones=70000 loss --table t --table wide"
        )[0]["answers"]["loss"],
        true
    );
}

#[test]
fn an_endgame_table_spares_work_and_spoils_no_census() {
    let game = "connect-four cols=4 rows=4 --no-symmetry";
    let sandbox = saved(&format!("solve {game} --after '1 2 3' --all"));
    let late = format!("ask {game} --after '1 2 3 4 4' winner plies");
    assert_eq!(
        looked_up(&sandbox, &format!("{late} --table t")),
        sandbox.run(&format!("{late} --format json")).objects()
    );
    let [afresh, helped] = ["", "--table t"].map(|table| {
        sandbox
            .run(&format!("solve {game} {table} --threads 1 --stats"))
            .exits(0)
    });
    assert_eq!(helped.out, afresh.out);
    assert!(
        searched(&helped) < searched(&afresh),
        "{}{}",
        helped.err,
        afresh.err
    );
    let whole = sandbox
        .run(&format!("solve {game} --all --table t --format json"))
        .exits(0)
        .object();
    assert_eq!(census(&whole), json!([161_029, 38_675, 32_234, 90_120]));
}

#[test]
fn a_census_counts_only_what_its_start_reaches() {
    let sandbox = saved("solve take-away stones=100 --all");
    let line = sandbox
        .run("solve take-away stones=10 --all --table t --format json")
        .exits(0)
        .object();
    assert_eq!(census(&line), json!([11, 8, 3, 0]));
}

#[test]
fn an_opening_book_knows_every_position_within_its_plies() {
    let game = "connect-four cols=4 rows=4";
    let sandbox = saved(&format!("solve {game} --quick --opening 2"));
    let pairs = (1..=4).flat_map(|first| (1..=4).map(move |second| format!("{first} {second}")));
    for moves in pairs.chain(["1".into(), "3".into()]) {
        let book = looked_up(
            &sandbox,
            &format!("ask {game} --after '{moves}' winner --table t"),
        );
        let full = sandbox
            .run(&format!("solve {game} --after '{moves}' --format json"))
            .exits(0)
            .object();
        assert_eq!(book[0]["answers"]["winner"], full["winner"], "{moves}");
    }
}

#[test]
fn scores_are_saved() {
    for (game, score) in [
        ("kalah pits=2 seeds=4", -10),
        ("coins-in-a-row worth=[9000000000,1,2]", 8_999_999_999_i64),
    ] {
        for how in ["--all", "--quick"] {
            let sandbox = saved(&format!("solve {game} {how}"));
            let run = sandbox
                .run(&format!("ask {game} score --table t --format json --stats"))
                .exits(0);
            assert_eq!(
                (&run.object()["answers"]["score"], searched(&run)),
                (&json!(score), 0),
                "{game} {how}"
            );
        }
    }
}

#[test]
fn draws_by_endless_play_are_saved() {
    let sandbox = saved("solve graph --all");
    let lines = looked_up(&sandbox, "ask graph at=1..6 winner --table t");
    let winners: Vec<_> = lines
        .iter()
        .map(|line| &line["answers"]["winner"])
        .collect();
    assert_eq!(
        json!(winners),
        json!(["first", "second", null, "first", null, "second"])
    );
    let line = sandbox
        .run("solve graph --all --table t --format json")
        .exits(0)
        .object();
    assert_eq!(
        (census(&line), &line["census"]["cycles"]),
        (json!([6, 2, 2, 2]), &json!(true))
    );
}

#[test]
fn the_grundy_numbers_of_a_sum_are_saved() {
    let sandbox = saved("ask nim heaps=[40] grundy");
    let run = sandbox
        .run("ask nim heaps=[39,17,5] grundy --table t --format json --stats")
        .exits(0);
    assert_eq!(
        (&run.object()["answers"]["grundy"], searched(&run)),
        (&json!(39 ^ 17 ^ 5), 0)
    );
    let beyond = sandbox
        .run("ask nim heaps=[700,3] grundy --table t --format json")
        .exits(0)
        .object();
    assert_eq!(beyond["answers"]["grundy"], 700 ^ 3);
}

#[test]
fn a_table_works_with_and_without_symmetry() {
    for (game, counts) in [("tic-tac-toe", [765, 5478]), ("mu-torere", [86, 1180])] {
        for saving in ["", "--no-symmetry"] {
            let sandbox = saved(&format!("solve {game} --all {saving}"));
            for (using, classes) in ["", "--no-symmetry"].into_iter().zip(counts) {
                let line = format!("solve {game} --all {using} --format json");
                let helped = sandbox.run(&format!("{line} --table t")).exits(0).results();
                assert_eq!(
                    helped[0]["census"]["classes"], classes,
                    "{line}, saved with `{saving}`"
                );
                assert_eq!(
                    helped,
                    sandbox.run(&line).results(),
                    "{line}, saved with `{saving}`"
                );
            }
        }
    }
}

#[test]
fn an_answer_from_a_table_that_used_symmetry_says_so() {
    saved("solve tic-tac-toe --all")
        .run("solve tic-tac-toe --no-symmetry --table t")
        .exits(0)
        .remarks("declared symmetry");
}

#[test]
fn what_is_no_rule_leaves_the_fingerprint_alone() {
    let sandbox = saved("solve pile.game --all");
    let variants = [
        format!("# A comment.\n\n{}", RULES.replace('\n', "  # more\n\n")),
        RULES.replace("{ stones -= n }", "{\n\tstones-=n\n}"),
        RULES.replace('\n', "\r\n"),
        RULES.replace("Pile", "Another title"),
        format!("{RULES}ask \"Who?\": winner\nexpect win\n"),
        format!(
            "{RULES}fn round() = stones % 4 == 0\nexpect always(loss == round())\nshow \"{{stones}}\"\n"
        ),
    ];
    for rules in variants {
        assert_ne!(rules, RULES);
        sandbox.write("other.game", &rules);
        assert_eq!(
            looked_up(&sandbox, "ask other.game stones=8 loss --table t")[0]["answers"]["loss"],
            true,
            "{rules}"
        );
    }
    sandbox.write("other.game", RULES.replace("most = 3", "most = 9"));
    assert_eq!(
        looked_up(&sandbox, "ask other.game most=3 win --table t")[0]["answers"]["win"],
        true
    );
}

#[test]
fn a_table_for_other_rules_or_params_is_refused() {
    let sandbox = saved("solve pile.game --all");
    let changes = [
        ("most = 3", "most = 4"),
        ("last = 0", "last = 1"),
        ("n <= stones", "n < stones"),
        ("1..most", "2..most"),
        ("stones -= n", "stones -= 1"),
        ("last_mover wins", "last_mover loses"),
        ("end when", "move sweep { stones = 0 }\nend when"),
    ];
    for (old, new) in changes {
        sandbox.write("other.game", RULES.replace(old, new));
        let run = sandbox.run("solve other.game --table t").exits(2);
        assert!(
            is_refusal(&run, "the table t was saved for other rules or params"),
            "{new}: {}",
            run.err
        );
    }
    sandbox
        .run("solve pile.game most=2 --table t")
        .exits(2)
        .remarks("the table t ")
        .remarks("most=3")
        .remarks("most=2");
    for line in [
        "ask nim win",
        "list nim win",
        "prove nim",
        "play nim",
        "match nim random random",
    ] {
        assert!(
            is_refusal(&sandbox.run(&format!("{line} --table t")), "the table t "),
            "{line}"
        );
    }
}

#[test]
fn a_newer_version_a_foreign_file_and_a_missing_one_are_refused() {
    let sandbox = saved("solve pile.game --all");
    let mut newer = bytes(&sandbox, "t");
    newer.truncate(newer.len() - 4);
    newer[8..12].copy_from_slice(&99_u32.to_le_bytes());
    sandbox.write("newer", with_checksum(newer));
    sandbox
        .run("solve pile.game --table newer")
        .exits(2)
        .remarks("the table newer has format version 99");
    sandbox
        .run("solve pile.game --table pile.game")
        .exits(2)
        .remarks("pile.game is no saved table");
    sandbox
        .run("solve pile.game --table absent")
        .exits(2)
        .remarks("can't read absent");
}

#[test]
fn every_truncation_and_every_flipped_byte_is_refused() {
    let sandbox = saved("solve pile.game --all");
    let whole = bytes(&sandbox, "t");
    let mut problems = Vec::new();
    for at in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[at] ^= 1 << (at % 8);
        for (what, content) in [("cut", &whole[..at]), ("flipped", &flipped)] {
            sandbox.write("broken.table", content);
            let run = sandbox.run("solve pile.game --table broken.table");
            if !is_refusal(&run, "broken.table") {
                problems.push(format!("{what} at {at}: {:?} {}", run.code, run.err));
            }
        }
    }
    assert_none(&problems);
}

#[test]
fn nonsense_with_a_right_checksum_never_panics() {
    let games = [
        ("pile.game", "--all"),
        ("tic-tac-toe --after 'a1 b2 c3 a2'", "--all"),
        ("coins-in-a-row", "--all"),
        ("kalah pits=2 seeds=2", "--quick"),
        ("kayles pins=5", "--quick"),
        ("misere-nim heaps=[2,3]", "--all"),
        ("graph", "--all"),
    ];
    let (mut random, mut problems) = (fastrand::Rng::with_seed(1), Vec::new());
    for (game, how) in games {
        let sandbox = saved(&format!("solve {game} {how} --threads 1"));
        let whole = bytes(&sandbox, "t");
        let sections = HEAD + 2 + usize::from(whole[HEAD + 1]);
        for round in 0..40 {
            let mut body = whole[..whole.len() - 4].to_vec();
            // Half of the changes hit the layout and the counts.
            let at = random.usize(
                sections..if round % 2 == 0 {
                    body.len().min(sections + 12)
                } else {
                    body.len()
                },
            );
            match random.u8(..4) {
                0 => body[at] = random.u8(..),
                1 => body[at] ^= 1 << random.u8(..8),
                2 => _ = body.remove(at),
                _ => {
                    _ = body.splice(
                        at..=at,
                        vec![0xFF; random.usize(1..10)]
                            .into_iter()
                            .chain([random.u8(..2)]),
                    )
                }
            }
            sandbox.write("odd", with_checksum(body));
            let run = sandbox.run(&format!(
                "solve {game} {how} --table odd --time 2s --memory 200MiB"
            ));
            if !matches!(run.code, Some(0 | 2 | 3)) || run.err.contains("panicked") {
                problems.push(format!(
                    "{game}, round {round}, byte {at}: {:?} {}",
                    run.code, run.err
                ));
            }
        }
    }
    assert_none(&problems);
}

#[test]
fn a_census_that_a_limit_stopped_can_be_taken_up_again() {
    let (sandbox, line) = (
        Sandbox::new(),
        "solve connect-four cols=4 rows=5 --all --no-symmetry --format json",
    );
    sandbox
        .run(&format!("{line} --memory 1MiB --save t"))
        .exits(3);
    let part = bytes(&sandbox, "t").len();
    assert!(part > 1000, "only {part} bytes were saved");
    let whole = sandbox
        .run(&format!("{line} --table t --save t"))
        .exits(0)
        .object();
    // The published number of positions on this board.
    assert_eq!(
        (&whole["census"]["classes"], &whole["value"]),
        (&json!(1_706_255), &json!("draw"))
    );
    let old = bytes(&sandbox, "t");
    assert!(old.len() > part);
    // A limit that is reached while the table is read must lose none of it.
    sandbox
        .run(&format!("{line} --table t --save t --memory 1MiB"))
        .exits(3);
    assert!(bytes(&sandbox, "t") == old);
}

#[test]
fn a_table_too_large_for_the_memory_is_not_called_damaged() {
    let sandbox = saved("solve pile.game");
    fs::File::options()
        .append(true)
        .open(sandbox.path("t"))
        .unwrap()
        .set_len(40 << 20)
        .unwrap();
    sandbox
        .run("solve pile.game --table t --memory 1MiB")
        .exits(3)
        .remarks("memory limit");
}

#[cfg(unix)]
#[test]
fn an_interrupt_still_saves() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process};

    // The complaint about the second line shows that the first is solved. The third would take for ever.
    let sandbox = Sandbox::new();
    sandbox.write(
        "starts",
        "length=[3,3,3]\nnonsense=1\nlength=[9000,9000,9000]\n",
    );
    let mut command =
        sandbox.command("solve chomp cols=9000 --from starts --save t --threads 1 --time 20s");
    let mut child = command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut remarks = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(remarks.any(|line| line.unwrap().contains("nonsense")));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    remarks.for_each(drop);
    assert_eq!(crate::support::shell_code(child.wait().unwrap()), Some(130));
    assert_eq!(
        looked_up(
            &sandbox,
            "ask chomp cols=9000 length=[3,1,1] loss --table t"
        )[0]["answers"]["loss"],
        true
    );
}

#[test]
fn a_save_that_cannot_be_written_is_refused_before_the_work() {
    let sandbox = saved("solve pile.game");
    let old = bytes(&sandbox, "t");
    sandbox.write("folder/file", "");
    for path in ["absent/t", "t/t", "folder"] {
        let run = sandbox.run(&format!("solve pile.game --table t --save {path}"));
        assert!(
            is_refusal(&run, &format!("can't write {path}")),
            "{path}: {}{}",
            run.out,
            run.err
        );
    }
    assert_eq!(bytes(&sandbox, "t"), old);
}

#[test]
fn an_error_leaves_the_old_file_whole_and_no_other() {
    let sandbox = saved("solve pile.game --all");
    let old = bytes(&sandbox, "t");
    sandbox.write(
        "fails.game",
        RULES.replace("stones -= n", "stones -= n + 0 // (stones - 2)"),
    );
    sandbox.write("unread.game", RULES.replace("move", "mvoe"));
    let before = names(&sandbox);
    for line in [
        "fails.game --all",
        "unread.game",
        "pile.game most=2 --table t",
        "pile.game --after 'take(9)'",
    ] {
        sandbox.run(&format!("solve {line} --save t")).exits(2);
        assert_eq!(
            (&bytes(&sandbox, "t"), &names(&sandbox)),
            (&old, &before),
            "{line}"
        );
    }
}

#[test]
fn a_table_of_version_1_still_loads() {
    let [game, table] =
        ["game", "table"].map(|kind| project(&format!("tests/fixtures/version-1.{kind}")));
    assert!(fs::read(&table).unwrap().starts_with(b"zugtable\x01\0\0\0"));
    let line = format!(
        "ask '{}' a=0..12 b=0..12 loss --table '{}'",
        game.display(),
        table.display()
    );
    let lines = looked_up(&Sandbox::new(), &line);
    let lost = lines.iter().filter(|line| line["answers"]["loss"] == true);
    let pairs: Vec<_> = lost
        .map(|line| [&line["settings"]["a"], &line["settings"]["b"]])
        .collect();
    // Wythoff's pairs.
    assert_eq!(
        json!(pairs),
        json!([
            [0, 0],
            [1, 2],
            [2, 1],
            [3, 5],
            [4, 7],
            [5, 3],
            [6, 10],
            [7, 4],
            [10, 6]
        ])
    );
}

#[test]
fn a_table_with_pieces_and_endless_play_still_loads() {
    let [game, table] =
        ["game", "table"].map(|kind| project(&format!("tests/fixtures/version-2-pieces.{kind}")));
    let answers = |settings: &str| {
        let (game, table) = (game.display(), table.display());
        let line = format!("ask '{game}' {settings} winner plies --table '{table}'");
        looked_up(&Sandbox::new(), &line)[0]["answers"].clone()
    };
    // One cop can't catch a robber on a ring of four or more (Nowakowski and Winkler, 1983),
    // unless the robber stands next to them.
    assert_eq!(answers(""), json!({"winner": "Robber", "plies": null}));
    assert_eq!(
        answers("ring=Ww... last=0"),
        json!({"winner": "Cop", "plies": 1})
    );
}
