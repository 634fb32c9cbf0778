//! Outside programs as players.

use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::playing::tally;
use crate::support::{Run, Sandbox, project, read};

/// Starts a child, and notes both processes in `pids`.
const PROLOGUE: &str = "sleep 60 >/dev/null 2>&1 </dev/null &\necho $$ $! >>pids\n";

/// Leaves a multiple of five whenever it can.
const EXPERT: &str = r#"
while read -r turn; do
  printf '%s\n' "$turn" >>turns
  stones=${turn#*stones=}
  n=$((${stones%%[!0-9]*} % 5))
  echo "take($((n > 0 ? n : 1)))"
done
"#;

fn with_bot(script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("my bot.sh", format!("{PROLOGUE}{script}\n"));
    sandbox
}

/// Two games of take-away against `perfect`, after which nothing may be left running.
#[track_caller]
fn face(sandbox: &Sandbox, flags: &str) -> Run {
    let run = sandbox.run(&format!(
        "match take-away \"exec:sh 'my bot.sh'\" perfect --games 2 --format json {flags}"
    ));
    assert_all_gone(sandbox);
    run
}

/// An orphan may stay a zombie for as long as nobody reaps it.
fn is_running(pid: &str) -> bool {
    let state = match std::fs::read_to_string(format!("/proc/{pid}/stat")) {
        Ok(stat) => stat.rsplit(") ").next().unwrap().to_owned(),
        Err(_) if cfg!(target_os = "linux") => String::new(),
        Err(_) => String::from_utf8(
            Command::new("ps")
                .args(["-o", "stat=", "-p", pid])
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap(),
    };
    state
        .trim()
        .chars()
        .next()
        .is_some_and(|state| !"ZX".contains(state))
}

#[track_caller]
fn assert_all_gone(sandbox: &Sandbox) {
    for pid in read(&sandbox.path("pids")).split_whitespace() {
        // A signal takes a moment to arrive.
        let mut looks = (0..500).map(|round| sleep(Duration::from_millis(round.min(10))));
        assert!(
            looks.any(|()| !is_running(pid)),
            "process {pid} was left running"
        );
    }
}

#[track_caller]
fn forfeits(script: &str, move_time: &str, reason: &str) {
    let sandbox = with_bot(script);
    let run = face(&sandbox, &format!("--move-time {move_time} --log log"))
        .exits(0)
        .remarks("forfeits a game");
    let bot = &run.object()["players"][0];
    assert_eq!(
        (tally(bot), &bot["forfeits"]),
        (json!([0, 0, 2]), &json!(2)),
        "{}",
        run.err
    );
    assert_eq!(run.err.matches(reason).count(), 2, "{}", run.err);
    assert_eq!(read(&sandbox.path("log")).matches(reason).count(), 2);
}

#[test]
fn a_good_bot_wins_what_can_be_won_and_is_started_once_a_game() {
    let sandbox = with_bot(EXPERT);
    let run = face(&sandbox, "--move-time 30s").exits(0);
    let bot = &run.object()["players"][0];
    assert_eq!(
        (tally(bot), &bot["forfeits"]),
        (json!([1, 0, 1]), &json!(0)),
        "{}",
        run.err
    );
    assert_eq!(read(&sandbox.path("pids")).lines().count(), 2);
    let turn: Value =
        serde_json::from_str(read(&sandbox.path("turns")).lines().next().unwrap()).unwrap();
    let moves = ["take(1)", "take(2)", "take(3)", "take(4)"];
    assert_eq!(
        turn,
        json!({"mover": "first", "state": {"stones": 21}, "position": "stones=21", "moves": moves})
    );
}

#[test]
fn chatter_on_stderr_and_a_carriage_return_do_no_harm() {
    let sandbox = with_bot(
        "while read -r turn; do yes thinking | head -n 20000 >&2; printf 'take(1)\\r\\n'; done",
    );
    assert_eq!(
        face(&sandbox, "--move-time 30s").exits(0).object()["players"][0]["forfeits"],
        0
    );
}

#[test]
fn a_slow_start_is_allowed_for() {
    let sandbox = with_bot("sleep 1; read -r turn; echo 'take(1)'");
    let run = face(&sandbox, "stones=2 most=1 --move-time 100ms").exits(0);
    assert_eq!(run.object()["players"][0]["forfeits"], 0, "{}", run.err);
}

#[test]
fn a_bot_that_hangs_forfeits() {
    forfeits(
        "trap '' TERM INT HUP; read -r turn; echo 'take(1)'; sleep 60",
        "500ms",
        "it gave no move within its time of 500ms",
    );
}

#[test]
fn a_bot_that_floods_forfeits() {
    forfeits(
        "yes | tr -d '\\n'",
        "30s",
        "more than one short line a turn",
    );
}

#[test]
fn a_bot_that_floods_with_legal_moves_forfeits() {
    forfeits("yes 'take(1)'", "30s", "more than one short line a turn");
    // In the first game this would be the winning move, so there is no later turn at which to notice.
    let sandbox = with_bot("printf 'take(1)\\ntake(1)\\n' >two; read -r turn; cat two; sleep 60");
    face(&sandbox, "stones=1 --move-time 30s")
        .exits(0)
        .remarks("more than one short line a turn");
}

#[test]
fn a_bot_that_dies_forfeits() {
    forfeits("exit 0", "30s", "it crashed, or ended before the game did");
    forfeits(
        "read -r turn; echo 'out of ideas' >&2; exit 1",
        "30s",
        "it crashed, saying: out of ideas",
    );
}

#[test]
fn a_bot_that_cheats_forfeits() {
    forfeits(
        "read -r turn; echo 'take(21)'; sleep 60",
        "30s",
        "`take(21)`, which is an illegal move",
    );
    forfeits(
        "read -r turn; printf '\\377\\n'; sleep 60",
        "30s",
        "which is an illegal move",
    );
}

#[test]
fn a_bot_cannot_write_escapes_to_the_terminal() {
    let sandbox = with_bot("read -r turn; printf '\\033[2Jx\\n'; sleep 60");
    let run = face(&sandbox, "--move-time 30s --log log")
        .exits(0)
        .remarks("illegal move");
    assert!(!(run.err + &read(&sandbox.path("log"))).contains('\x1b'));
}

#[test]
fn a_bot_that_cannot_start_forfeits() {
    let run = Sandbox::new()
        .run("match nim exec:./absent random --format json")
        .exits(0)
        .remarks("couldn't be started");
    assert_eq!(tally(&run.object()["players"][0]), json!([0, 0, 10]));
}

#[test]
fn an_interrupt_ends_the_bots_and_saves_what_was_proved() {
    let sandbox = with_bot("read -r turn; kill -INT $PPID; sleep 60");
    face(&sandbox, "--move-time 30s --after 'take(1)' --save t").exits(130);
    sandbox
        .run("ask take-away stones=5 loss --table t")
        .exits(0)
        .prints("true");
}

#[test]
fn a_person_can_play_a_bot() {
    let (sandbox, line) = (
        with_bot(EXPERT),
        "play take-away stones=8 --against \"exec:sh 'my bot.sh'\" --move-time 30s",
    );
    sandbox
        .pipe(line, "1\n1\n")
        .exits(0)
        .prints("second plays take(2)")
        .prints("second has won");
    sandbox
        .pipe(line, "1\n")
        .exits(0)
        .prints("second plays take(2)");
    assert_all_gone(&sandbox);
}

#[test]
fn an_interrupt_at_the_prompt_ends_the_bot_and_saves() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process};

    let sandbox = with_bot(EXPERT);
    let mut command = sandbox
        .command("play take-away --against \"exec:sh 'my bot.sh'\" --move-time 30s --save t");
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let (mut typed, mut shown) = (
        child.stdin.take().unwrap(),
        BufReader::new(child.stdout.take().unwrap()).lines(),
    );
    typed.write_all(b"1\nhint\n").unwrap();
    assert!(shown.any(|line| line.unwrap().starts_with("Hint")));
    // Either way must work, but the case of interest is that zug already waits for a line.
    sleep(Duration::from_millis(100));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(crate::support::shell_code(child.wait().unwrap()), Some(130));
    assert_all_gone(&sandbox);
    sandbox
        .run("ask take-away stones=5 loss --table t --stats")
        .exits(0)
        .prints("true")
        .remarks("a saved table");
}

#[test]
fn the_sample_bot_plays_legal_moves() {
    if !Command::new("python3")
        .arg("--version")
        .output()
        .is_ok_and(|output| output.status.success())
    {
        return eprintln!("skipped: there is no python3");
    }
    let sandbox = Sandbox::new();
    sandbox.write("bot.py", read(&project("bots/first_steps.py")));
    for game in ["tic-tac-toe", "слова"] {
        let line = format!(
            "match {game} 'exec:python3 bot.py' random --games 2 --move-time 30s --format json"
        );
        let run = sandbox.run(&line).exits(0);
        assert_eq!(run.object()["players"][0]["forfeits"], 0, "{}", run.err);
    }
}
