//! `zug variants`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Sandbox, read, zug};

/// By Bachet's rule the winning move takes `stones % 5`, and there is none from a multiple of five.
const STONES: &str = r#"state stones: int = 21
move take(n in 1..4) when n <= stones { stones -= n }
task "The heap has {stones} <stones>."
ask "How many to take?": min(n for n in 1..4 if n <= stones and (stones - n) % 5 == 0 and win)
"#;

fn with_stones() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("stones.game", STONES);
    sandbox
}

fn drawn(line: &str) -> Vec<Value> {
    zug(&format!("variants {line} --format json"))
        .exits(0)
        .objects()
}

#[test]
fn every_variant_has_an_answer_of_its_own() {
    let run = with_stones().run("variants stones.game stones=1..100 --count 4 --format json");
    let mut answers = BTreeSet::new();
    for (number, variant) in (1..).zip(run.exits(0).remarks("--seed").objects()) {
        let stones = variant["settings"]["stones"].as_i64().unwrap();
        assert_eq!(variant["variant"], number);
        assert_eq!(variant["task"], format!("The heap has {stones} <stones>."));
        assert_eq!(variant["answers"], json!({"How many to take?": stones % 5}));
        answers.insert(stones % 5);
    }
    assert_eq!(Vec::from_iter(answers), [1, 2, 3, 4]);
}

#[test]
fn too_few_variants_are_counted_and_nothing_is_written() {
    let sandbox = with_stones();
    sandbox.write("key.csv", "kept");
    sandbox
        .run("variants stones.game stones=1..100 --count 5 --key key.csv -o sheets.html")
        .exits(2)
        .remarks("only 4 variants")
        .remarks("with no answer to `How many to take?`: 20");
    assert_eq!(read(&sandbox.path("key.csv")), "kept");
    assert!(!sandbox.path("sheets.html").exists());
}

#[test]
fn a_filter_narrows_the_draw() {
    let line = "variants stones.game stones=1..100 --where 'stones % 5 > 2' --format json --count";
    for variant in with_stones().run(&format!("{line} 2")).exits(0).objects() {
        assert!(variant["settings"]["stones"].as_i64().unwrap() % 5 > 2);
    }
    with_stones()
        .run(&format!("{line} 3"))
        .exits(2)
        .remarks("only 2 variants");
}

#[test]
fn a_seed_repeats_the_variants() {
    let with_seed = |seed| drawn(&format!("две-кучи цель=60..160 --count 30 --seed {seed}"));
    assert_eq!(with_seed(1), with_seed(1));
    assert_ne!(with_seed(1), with_seed(2));
    for variant in with_seed(3) {
        let mut answers = variant["answers"].as_object().unwrap().values();
        assert!(answers.all(|answer| !answer.is_null() && *answer != json!([])));
    }
}

#[test]
fn a_sweep_too_long_to_list_is_sampled() {
    let sandbox = Sandbox::new();
    let rules = "param a = 1\nparam b = 1\nstate s: int = 0\nmove m when s > 0 { s -= 1 }\nask \"sum\": a + b\n";
    sandbox.write("sum.game", rules);
    let run = sandbox.run("variants sum.game a=1..10**12 b=a..10**15 --count 20 --format json");
    let variants = run.exits(0).objects();
    assert_eq!(variants.len(), 20);
    for variant in variants {
        let [a, b] = ["a", "b"].map(|name| variant["settings"][name].as_i64().unwrap());
        assert!(a <= b && b > 1_000_000);
        assert_eq!(variant["answers"]["sum"], a + b);
    }
}

#[test]
fn the_sheets_are_one_to_a_page_and_the_key_is_apart() {
    let sandbox = with_stones();
    sandbox
        .run("variants stones.game stones=[7,13,20] --count 2 --key key.csv -o sheets.html")
        .exits(0);
    let sheets = read(&sandbox.path("sheets.html"));
    assert_eq!(sheets.matches("page-break-before").count(), 1);
    assert!(sheets.contains("The heap has 13 &lt;stones&gt;."));
    let key = read(&sandbox.path("key.csv"));
    let header = "variant,stones,How many to take?\n";
    assert!(
        [
            format!("{header}1,7,2\n2,13,3\n"),
            format!("{header}1,13,3\n2,7,2\n")
        ]
        .contains(&key),
        "{key}"
    );
}

#[test]
fn a_game_with_no_question_has_no_variants() {
    zug("variants take-away stones=1..9 --count 2")
        .exits(2)
        .remarks("`ask`");
}

#[test]
fn the_key_does_not_replace_the_rules_or_the_sheets() {
    let sandbox = with_stones();
    for flags in ["--key stones.game", "--key a.csv -o a.csv"] {
        sandbox
            .run(&format!(
                "variants stones.game stones=1..9 --count 2 {flags}"
            ))
            .exits(2)
            .remarks("write over");
    }
    assert_eq!(read(&sandbox.path("stones.game")), STONES);
}

#[test]
fn a_batch_s_other_cells_go_to_the_key_and_not_to_the_sheets() {
    let sandbox = with_stones();
    sandbox.write("class.csv", "note,stones\nsecret,7\nunused,10\n");
    let sheets = sandbox
        .run("variants stones.game --from class.csv --count 1 --key key.csv")
        .exits(0);
    assert!(!sheets.out.contains("secret"));
    assert_eq!(
        read(&sandbox.path("key.csv")),
        "variant,note,stones,How many to take?\n1,secret,7,2\n"
    );
}
