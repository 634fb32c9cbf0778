//! The library gives what the binary gives, byte for byte.

use std::time::Duration;

use serde::Serialize;
use serde_json::json;
use zug::api::{
    Bundled, Detail, Event, Flow, Format, Lang, Position, Prove, Row, Session, Solve, Starts,
    Status, Task, render,
};
use zug::{Limits, Outcome, Verdict};

use crate::support::{COUNTDOWN, Sandbox, zug, zug_with_input};

fn bundled(name: &str) -> (Session, Position) {
    let mut session = Session::default();
    let text = Bundled::find(name).unwrap().text();
    let start = session.load(&format!("{name}.game"), text).unwrap();
    (session, start)
}

fn json_lines<T: Serialize>(results: impl IntoIterator<Item = T>) -> String {
    let line = |result| serde_json::to_string(&result).unwrap() + "\n";
    results.into_iter().map(line).collect()
}

fn events(session: &mut Session, from: &Position, starts: Starts, task: Task) -> Vec<Event> {
    let sweep = session.plan(from, starts, task).unwrap();
    let mut events = Vec::new();
    let reader = |event| {
        events.push(event);
        Ok(Flow::Continue)
    };
    session.sweep(&sweep, reader).unwrap();
    events
}

fn rows_of(events: Vec<Event>) -> Vec<Row> {
    let row = |event| match event {
        Event::Row(row) => Some(row),
        _ => None,
    };
    events.into_iter().filter_map(row).collect()
}

fn rows(game: &str, settings: &str, task: Task) -> Vec<Row> {
    let (mut session, start) = bundled(game);
    let starts = Starts::new(settings).unwrap();
    rows_of(events(&mut session, &start, starts, task))
}

fn solving(detail: Detail, census: bool) -> Task {
    let mut options = Solve::default();
    options.detail = detail;
    options.census = census;
    Task::solve(options)
}

#[test]
fn one_position_in_json_and_in_text() {
    for game in ["tic-tac-toe", "nim", "coins-in-a-row", "mu-torere", "слова"] {
        let (mut session, start) = bundled(game);
        let solved = session.solve(&start).unwrap();
        let printed = zug(&format!("solve {game} --format json")).out;
        assert_eq!(json_lines([&solved]), printed);
        assert_eq!(solved.render(Format::Json, Lang::Ru).unwrap(), printed);
        for (lang, name) in [(Lang::En, "en"), (Lang::Ru, "ru")] {
            let printed = zug(&format!("solve {game} --lang {name}")).out;
            assert_eq!(solved.render(Format::Text, lang).unwrap(), printed);
        }
        let asked = session.ask(&start, &["win", "best_moves", "win"]).unwrap();
        let printed = zug(&format!("ask {game} win best_moves win --format json")).out;
        assert_eq!(json_lines([asked]), printed);
    }
}

#[test]
fn every_kind_of_row_in_json() {
    let mut cut = Prove::default();
    cut.depth = Some(2);
    let mut by_targets = Prove::default();
    by_targets.targets = true;
    let tasks = [
        ("solve", "", Task::solve(Solve::default())),
        ("solve", "--quick", solving(Detail::Winner, false)),
        ("solve", "--all", solving(Detail::Moves, true)),
        ("prove", "--depth 2", Task::prove(cut)),
        ("prove", "--targets", Task::prove(by_targets)),
        ("prove", "round_off", Task::trial("round_off", None)),
    ];
    for (command, rest, task) in tasks {
        let line = format!("{command} take-away stones=3..9 {rest} --format json");
        let found = rows("take-away", "stones=3..9", task);
        assert_eq!(json_lines(found), zug(&line).out, "{line}");
    }
}

#[test]
fn the_keys_keep_their_order() {
    let mut session = Session::default();
    let start = session.load("a.game", COUNTDOWN).unwrap();
    let starts = Starts::new("s=2 s=1").unwrap();
    let task = Task::solve(Solve::default());
    let found = rows_of(events(&mut session, &start, starts, task));
    let expected = json!({
        "settings": {"s": 1}, "position": "s=1", "mover": "first", "value": "win",
        "winner": "first", "plies": 1, "score": null,
        "moves": [
            {"move": "take", "to": "s=0", "value": "win", "plies": 1, "score": null}
        ],
    });
    assert_eq!(json_lines(found), json_lines([expected]));
}

#[test]
fn the_same_rows_render_in_every_format() {
    let (mut session, start) = bundled("chomp");
    let task = session.questions(&start, &["plies"], None).unwrap();
    let starts = Starts::new("rows=1..3 cols=1..4").unwrap();
    let map = rows_of(events(&mut session, &start, starts, task));
    let proof = [session.prove(&start).unwrap()];
    let graph = [session.run(&start, solving(Detail::Graph, false)).unwrap()];
    let of_map = [Format::Text, Format::Json, Format::Csv, Format::Svg];
    let cases: [(&str, &[Row], &[Format]); 3] = [
        ("ask chomp rows=1..3 cols=1..4 plies", &map, &of_map),
        ("prove chomp", &proof, &[Format::Dot, Format::Html]),
        ("solve chomp", &graph, &[Format::Dot]),
    ];
    for (command, found, formats) in cases {
        for &format in formats {
            let line = format!("{command} --lang ru --format {}", format.name());
            let rendered = render(found, format, Lang::Ru).unwrap();
            assert_eq!(rendered, zug(&line).exits(0).out, "{line}");
        }
    }
    assert!(proof[0].render(Format::Csv, Lang::En).is_err());
    assert!(graph[0].render(Format::Json, Lang::En).is_err());
    let solved = session.solve(&start).unwrap();
    assert!(solved.render(Format::Dot, Lang::En).is_err());
}

#[test]
fn a_batch_goes_on_past_its_bad_rows_and_lines() {
    let lines = "stones=4..6\nstone=1\n# a comment\nstones=9..1\nstones=8\n";
    let query = "10 // (stones - 4)";
    let (mut session, start) = bundled("take-away");
    let task = session.questions(&start, &[query], None).unwrap();
    let starts = Starts::default().batch("stdin", lines).after("1");
    let events = events(&mut session, &start, starts, task);
    let count = |fits: fn(&Event) -> bool| events.iter().filter(|event| fits(event)).count();
    assert_eq!(count(|event| matches!(event, Event::RowFailed(_))), 1);
    assert_eq!(count(|event| matches!(event, Event::LineFailed(_))), 1);
    assert_eq!(count(|event| matches!(event, Event::NoStarts)), 1);
    let found = rows_of(events);
    assert_eq!(found[1].status(), Status::Invalid);
    assert!(found[1].error(Lang::En).is_some());
    let line = format!("ask take-away '{query}' --from - --after 1 --format json");
    assert_eq!(json_lines(found), zug_with_input(&line, lines).exits(2).out);
}

#[test]
fn lists_checks_and_games_in_json() {
    let (mut session, start) = bundled("chomp");
    let mut listed = Vec::new();
    let reader = |report| {
        listed.push(report);
        Ok(Flow::Continue)
    };
    assert_eq!(session.list(&start, "loss", Some(3), reader).unwrap(), 3);
    let printed = zug("list chomp loss --limit 3 --format json").out;
    assert_eq!(json_lines(listed), printed);

    let entries = Bundled::all().into_iter().map(Bundled::entry);
    assert_eq!(json_lines(entries), zug("games --format json").out);

    let rules = format!("param spare = 1\n{COUNTDOWN}expect win\nexpect loss\n");
    let opened = session.open("a.game", &rules).unwrap();
    let checked = session.check(&opened).unwrap();
    assert_eq!(checked.status(), Status::Refuted);
    assert_eq!([checked.passed(), checked.expects()], [1, 2]);
    let sandbox = Sandbox::new();
    sandbox.write("a.game", rules);
    let printed = sandbox.run("check a.game --format json").out;
    assert_eq!(json_lines([checked]), printed);
}

#[test]
fn errors_are_told_in_full() {
    let rules = "state stones: int = 3\nmove take when stones > 0 { stone -= 1 }\n";
    let sandbox = Sandbox::new();
    sandbox.write("a.game", rules);
    let mut session = Session::default();
    let error = session.load("a.game", rules).unwrap_err();
    let printed = sandbox.run("solve a.game --lang ru").err;
    assert_eq!(error.render(Lang::Ru), printed);
    let checked = sandbox.run("check a.game --format json").object();
    let expected = json!({"status": "invalid", "diagnostics": checked["diagnostics"]});
    assert_eq!(json!(error), expected);
    let diagnosed = session.diagnose("a.game", rules).unwrap();
    assert_eq!(json!(diagnosed), checked["diagnostics"]);
}

#[test]
fn warnings_about_the_rules_come_once() {
    let mut session = Session::default();
    let rules = format!("param spare = 1\n{COUNTDOWN}");
    let start = session.load("a.game", &rules).unwrap();
    assert_eq!(session.take_warnings()[0].warning(), Some("unused"));
    session.solve(&start).unwrap();
    assert!(session.take_warnings().is_empty());
}

#[test]
fn a_game_is_played_by_its_moves() {
    let mut session = Session::default();
    let start = session.load("a.game", COUNTDOWN).unwrap();
    let solved = session.solve(&start).unwrap();
    assert_eq!(solved.verdict(), Some(Verdict::Win(3)));
    assert_eq!(solved.moves()[0].outcome, Some(Outcome::Win));
    let mut position = start.clone();
    while let Some(best) = session.best_move(&position).unwrap() {
        position = best.to;
    }
    let drawing = session.draw(&position).unwrap();
    assert_eq!(drawing.winner(), solved.winner());
    assert_eq!(json!(drawing)["over"], true);
    assert!(session.moves(&position).unwrap().is_empty());
    assert!(!session.draw(&start).unwrap().is_over());
}

#[test]
fn a_reader_stops_a_sweep_over_a_param() {
    let (mut session, start) = bundled("chomp");
    let task = session.questions(&start, &["win"], None).unwrap();
    let starts = Starts::new("rows=1..60 cols=12").unwrap();
    let sweep = session.plan(&start, starts, task).unwrap();
    let mut seen = 0;
    let reader = |event| {
        seen += usize::from(matches!(event, Event::Row(_)));
        Ok(if seen < 2 { Flow::Continue } else { Flow::Stop })
    };
    session.sweep(&sweep, reader).unwrap();
    assert_eq!(seen, 2);
    assert_eq!(session.solve(&start).unwrap().status(), Status::Answered);
}

#[test]
fn a_session_outlives_a_cancel_and_a_limit() {
    let (mut session, start) = bundled("connect-four");
    let hard = session.set(&start, "cols=7 rows=6").unwrap();
    let handle = session.handle();
    let error = std::thread::scope(|scope| {
        scope.spawn(|| {
            while handle.progress().positions < 10_000 {
                std::thread::yield_now();
            }
            handle.cancel();
        });
        session.solve(&hard).unwrap_err()
    });
    assert_eq!(error.status(), Status::Interrupted);

    let mut limits = Limits::default();
    limits.time = Some(Duration::from_millis(300));
    session.limit(limits);
    let row = session.ask(&hard, &["win"]).unwrap();
    assert!(row.is_unknown() && row.limit().unwrap().is_limit());
    assert!(json!(row)["unknown"].is_string());

    session.limit(Limits::default());
    let answer = session.evaluate(&hard, "len(moves)").unwrap();
    assert_eq!(answer.as_int(), Some(7));
}

#[test]
fn sessions_and_results_can_change_threads() {
    fn sends<T: Send>() {}
    sends::<(Session, Position, Row, zug::Game, zug::Answer)>();
}
