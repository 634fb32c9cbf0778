//! The bundled games against theorems and published values.

use serde_json::json;

use crate::support::{Sandbox, answer, project, read, zug, zug_with_input};

#[test]
fn every_expect_in_games_holds() {
    let run = zug(&format!(
        "check '{}' --format json",
        project("games").display()
    ))
    .exits(0);
    assert!(!run.objects().is_empty());
    for file in run.objects() {
        assert!(
            file["expects"] != 0
                && file["passed"] == file["expects"]
                && file["diagnostics"] == json!([]),
            "{file}"
        );
    }
}

/// A random game of each is replayed on both engines, and what is printed of it is pasted back.
#[test]
fn every_game_survives_random_play() {
    for game in zug("games --format json").exits(0).objects() {
        let (name, sandbox) = (game["name"].as_str().unwrap(), Sandbox::new());
        assert!(
            game["title"] != "" && game["summary"].as_str().unwrap().ends_with('.'),
            "{game}"
        );
        sandbox
            .run(&format!(
                "match {name} random random --games 2 --seed 1 --max-plies 60 --log log"
            ))
            .exits(0);
        for line in read(&sandbox.path("log")).lines() {
            let moves = shlex::split(&line.replace('\'', "\\'").replace('"', "\\\"")).unwrap();
            let half = shlex::try_quote(&moves[..moves.len() / 2].join(" "))
                .unwrap()
                .into_owned();
            let ask = |start: &str, engine: &str| {
                sandbox
                    .run(&format!(
                        "ask {name} {start} moves over 'perft(2)' --engine {engine}"
                    ))
                    .exits(0)
                    .out
            };
            let listed = sandbox
                .run(&format!(
                    "list {name} true --limit 1 --after {half} --format json"
                ))
                .exits(0)
                .object();
            let pasted = shlex::try_quote(listed["position"].as_str().unwrap()).unwrap();
            assert_eq!(
                ask(&format!("--after {half}"), "interpreter"),
                ask(&pasted, "jit"),
                "{name}: {line}"
            );
        }
    }
}

#[test]
fn a_false_expect_exits_with_1() {
    let game = read(&project("games/heaps/take-away.game")) + "expect stones=1..9: win\n";
    zug_with_input("check -", &game)
        .exits(1)
        .remarks("stones=5");
}

#[test]
fn symmetry_changes_no_answer() {
    let games = [
        "tic-tac-toe",
        "tic-tac-toe --after 'place(c1) place(b1)'",
        "connect-four cols=4 rows=3",
        "hex n=3",
        "mu-torere",
        "kayles pins=1..9",
        "misere-nim heaps=[4,1,3]",
        "breakthrough cols=2 rows=5",
    ];
    for game in games {
        for line in [
            format!("solve {game}"),
            format!("ask {game} positions best_moves 'count_positions(loss)'"),
        ] {
            let [with, without] = ["", "--no-symmetry"]
                .map(|flag| zug(&format!("{line} --format json {flag}")).exits(0));
            assert!(!with.out.is_empty());
            assert_eq!(with.results(), without.results(), "{line}");
        }
    }
}

#[test]
fn independent_changes_no_answer() {
    for (name, sweep) in [
        ("nim", "heaps[1]=0..6 heaps[3]=0..5"),
        ("kayles", "pins=0..12"),
    ] {
        let whole = read(&project(&format!("games/heaps/{name}.game")));
        let plain = whole.replace("\nindependent ", "\n# ");
        assert_ne!(whole, plain);
        let line = format!("ask - {sweep} win winner grundy winning_moves --format json");
        let [with, without] =
            [whole, plain].map(|game| zug_with_input(&line, &game).exits(0).objects());
        assert!(with.len() > 10);
        assert_eq!(with, without, "{name}");
    }
}

#[test]
fn the_second_player_wins_two_heaps_in_4_plies() {
    zug("solve two-heaps")
        .exits(0)
        .prints("second wins in 4 plies");
}

#[test]
fn multiples_of_5_lose_take_away() {
    assert_eq!(
        answer("take-away", "[stones for stones in 0..30 if loss]"),
        json!([0, 5, 10, 15, 20, 25, 30])
    );
}

#[test]
fn nim_has_a_position_for_each_choice_of_heaps() {
    for (heaps, stones) in [(1, 9), (2, 7), (4, 5), (7, 2)] {
        let game = format!("nim 'heaps={:?}'", vec![stones; heaps]);
        assert_eq!(
            answer(&game, "positions"),
            u64::pow(stones + 1, heaps as u32)
        );
    }
}

#[test]
fn chomp_has_its_known_winning_bites() {
    assert_eq!(
        answer("chomp rows=3 cols=8", "winning_moves"),
        json!(["bite(2,5)"])
    );
    assert_eq!(
        answer("chomp rows=8 cols=10", "winning_moves"),
        json!(["bite(4,9)", "bite(5,6)"])
    );
    assert_eq!(
        answer("chomp rows=6 cols=13", "winning_moves"),
        json!(["bite(4,12)", "bite(5,9)"])
    );
}

#[test]
fn the_exam_problem_prints_its_answer_key() {
    let line = zug("ask exam-one-heap --format json").exits(0).object();
    let answers: Vec<_> = line["answers"].as_object().unwrap().values().collect();
    assert_eq!(json!(answers), json!([8, [22], [18, 21], 17]));
}

#[test]
fn large_nim_follows_boutons_theorem() {
    let heaps = [2000, 1999, 1500, 1234, 1024, 777, 512, 300, 41, 7];
    let sum = heaps.iter().fold(0, |sum, heap| sum ^ heap);
    let winning = (1..).zip(heaps).filter(|(_, heap)| heap ^ sum < *heap);
    let moves: Vec<_> = winning
        .map(|(index, heap)| format!("take({index},{})", heap - (heap ^ sum)))
        .collect();
    assert_eq!(
        answer(&format!("nim 'heaps={heaps:?}'"), "winning_moves"),
        json!(moves)
    );
}

#[test]
fn large_kayles_matches_the_mex_rule() {
    const PINS: usize = 2000;
    let bowls = |pins: usize| {
        (1..=pins.min(2)).flat_map(move |n| (0..=pins - n).map(move |left| (n, left)))
    };
    let mut grundy: Vec<u32> = Vec::new();
    for pins in 0..=PINS {
        let seen = bowls(pins).fold(0u64, |seen, (n, left)| {
            seen | 1 << (grundy[left] ^ grundy[pins - n - left])
        });
        grundy.push(seen.trailing_ones());
    }
    let winning = bowls(PINS).filter(|&(n, left)| grundy[left] == grundy[PINS - n - left]);
    let moves: Vec<_> = winning
        .map(|(n, left)| format!("bowl(1,{n},{left})"))
        .collect();
    let line = zug(&format!(
        "ask kayles pins={PINS} grundy winning_moves --format json"
    ))
    .exits(0)
    .object();
    assert_eq!(
        line["answers"],
        json!({"grundy": grundy[PINS], "winning_moves": moves})
    );
}

#[test]
fn connect_four_has_its_known_census() {
    let line = zug("solve connect-four cols=4 rows=4 --all --no-symmetry --format json")
        .exits(0)
        .object();
    let figures = ["classes", "won", "lost", "drawn"].map(|key| &line["census"][key]);
    assert_eq!(json!(figures), json!([161_029, 38_675, 32_234, 90_120]));
}
