//! The language cases in `tests/cases/`.
//!
//! A comment `# error: TEXT` or `# warning: TEXT` says that the next line of code gets such a
//! diagnostic, whose message holds the text. `# hint: TEXT` and `# note: TEXT` add to it. Any other
//! error fails the case, so a case without these comments must pass its `expect`s. Other warnings
//! count only in a case that names one. A line `# ---` starts a new game in the same file.

use serde_json::Value;

use crate::support::{Sandbox, assert_none, files_under, project, read};

#[derive(Debug)]
struct Expected<'a> {
    line: usize,
    severity: &'a str,
    /// Keys of the diagnostic, and the text that each must hold.
    parts: Vec<(&'a str, &'a str)>,
}

impl Expected<'_> {
    fn matches(&self, found: &Value) -> bool {
        let holds = |value: &Value, text| {
            value
                .as_str()
                .is_some_and(|whole| whole.contains::<&str>(text))
        };
        let has_part = |&(key, text): &(&str, _)| match &found[key] {
            Value::Array(items) => items.iter().any(|item| holds(item, text)),
            value => holds(value, text),
        };
        found["line"] == self.line
            && found["severity"] == self.severity
            && self.parts.iter().all(has_part)
    }
}

fn expectations(game: &str) -> Vec<Expected<'_>> {
    let (mut all, mut placed) = (Vec::<Expected>::new(), 0);
    for (index, line) in game.lines().enumerate() {
        match line
            .trim()
            .strip_prefix("# ")
            .and_then(|comment| comment.split_once(": "))
        {
            Some((severity @ ("error" | "warning"), text)) => {
                all.push(Expected {
                    line: 0,
                    severity,
                    parts: vec![("message", text)],
                });
            }
            Some((key @ ("hint" | "note"), text)) => {
                let last = all
                    .last_mut()
                    .expect("a hint or note follows an error or warning");
                last.parts
                    .push((if key == "note" { "notes" } else { key }, text));
            }
            _ => {
                all[placed..]
                    .iter_mut()
                    .for_each(|expected| expected.line = index + 1);
                placed = all.len();
            }
        }
    }
    all
}

/// Each game of a file, after enough blank lines to keep its line numbers.
fn games_in(text: &str) -> Vec<String> {
    let mut games = vec![String::new()];
    for (index, line) in text.lines().enumerate() {
        match line {
            "# ---" => games.push("\n".repeat(index + 1)),
            _ => games.last_mut().unwrap().extend([line, "\n"]),
        }
    }
    games
}

fn problems_of(game: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.write("case.game", game);
    let run = sandbox.run("check case.game --format json --time 60s");
    let start = game.len() - game.trim_start_matches('\n').len() + 1;
    let Some(report) = run.objects().pop() else {
        return vec![format!("{start}: no report: {}", run.err)];
    };
    let (mut missing, mut problems) = (expectations(game), Vec::new());
    let names = |severity| missing.iter().any(|expected| expected.severity == severity);
    let (fails, warns) = (names("error"), names("warning"));
    if missing.is_empty() && report["expects"] == 0 {
        problems.push(format!("{start}: the case expects nothing"));
    }
    if !matches!((fails, run.code), (false, Some(0)) | (true, Some(1 | 2))) {
        problems.push(format!("{start}: exit code {:?} {}", run.code, run.err));
    }
    for found in report["diagnostics"].as_array().unwrap() {
        match missing.iter().position(|expected| expected.matches(found)) {
            Some(index) => _ = missing.remove(index),
            None if found["severity"] == "warning" && !warns => {}
            None => problems.push(format!(
                "{}: unexpected {}, hint {}, notes {}",
                found["line"], found["message"], found["hint"], found["notes"]
            )),
        }
    }
    problems.extend(
        missing
            .iter()
            .map(|expected| format!("{}: missing {:?}", expected.line, expected.parts)),
    );
    problems
}

#[test]
fn every_case_gives_what_it_expects() {
    let (files, mut problems) = (files_under(&project("tests/cases"), "game"), Vec::new());
    assert!(!files.is_empty());
    for file in files {
        for game in games_in(&read(&file)) {
            problems.extend(
                problems_of(&game)
                    .iter()
                    .map(|problem| format!("{}:{problem}", file.display())),
            );
        }
    }
    assert_none(&problems);
}

#[test]
fn a_wrong_case_is_caught() {
    let game = "state s: int = 1\nmove take when s > 0 { s -= 1 }\n";
    assert!(problems_of(&format!("{game}expect win\n")).is_empty());
    for ending in [
        "",
        "expect loss\n",
        "# error: anything\nexpect win\n",
        "# error: other words\nexpect nowhere\n",
    ] {
        assert!(
            !problems_of(&format!("{game}{ending}")).is_empty(),
            "{ending}"
        );
    }
}
