//! Positions that only a theorem can answer for.

use serde_json::json;

use crate::support::{answer, zug, zug_with_input};

const HALVES: &str = "state n: int = 9\nmove take(k in 1..n // 2) { n -= k }\n";

#[test]
fn a_claim_of_the_file_answers_and_is_named() {
    // Bachet's and Bouton's theorems.
    zug("ask take-away stones=10**18+3 winner grundy winning_moves")
        .exits(0)
        .prints("winner: first\ngrundy: 3\nwinning_moves: [take(3)]\n")
        .remarks("by the claim `bachet`, which zug has proved");
    let heaps = "'heaps=[2**60, 2**60 + 1, 3]'";
    assert_eq!(
        answer(&format!("nim {heaps}"), "winning_moves"),
        json!(["take(3,2)"])
    );
    assert_eq!(
        answer("misere-nim 'heaps=[10**18, 10**18, 0]'", "loss"),
        true
    );
}

#[test]
fn without_a_claim_one_is_guessed_and_proved() {
    // The lost heaps are one below the powers of two.
    let wanted = format!("[take({})]", 10_i64.pow(18) - ((1 << 59) - 1));
    zug_with_input("ask - n=10**18 winning_moves", HALVES)
        .exits(0)
        .prints(&wanted)
        .remarks("guessed and proved")
        .remarks("is_power_of_two(n + 1)");
}

#[test]
fn a_race_to_a_huge_number_is_counted_back_from_its_end() {
    // Bachet's game on what is left to go.
    let race = "state s: int = 0\nmove add(k in 1..9) { s += k }\nend when s >= 10**18 + 7: last_mover wins\n";
    zug_with_input("ask - winning_moves", race)
        .exits(0)
        .prints("[add(7)]");
}

#[test]
fn a_huge_position_with_no_theorem_says_so() {
    zug("ask wythoff a=10**18 b=5 win --steps 2000000")
        .exits(2)
        .remarks("no theorem was found");
}

#[test]
fn a_claim_answers_only_inside_its_range_and_if_it_is_true() {
    let game = "param most = 4\nstate n: int = 9\nmove take(k in 1..min(most, n)) { n -= k }\n\
                claim wrong for n=0..: loss == (n % 5 == 0 and n != 10**18)\n\
                claim fives for most=4, n=0..: loss == (n % 5 == 0)\n";
    let ask = |settings| zug_with_input(&format!("ask - {settings} loss"), game).exits(0);
    ask("n=10**18").prints("true").remarks("`fives`");
    // 10^18 leaves 1 when divided by 3.
    let other = ask("most=2 n=10**18").prints("false");
    assert!(!other.err.contains("fives"), "{}", other.err);
}

#[test]
fn solve_gives_what_quick_would_and_the_plies_are_unknown() {
    let [plain, quick] = ["", "--quick"].map(|flag| {
        zug(&format!(
            "solve take-away stones=10**18+2 {flag} --format json"
        ))
        .exits(0)
        .object()
    });
    assert_eq!(plain, quick);
    assert_eq!([&plain["value"], &plain["move"]], ["win", "take(2)"]);
    zug("ask take-away stones=10**18 plies loss")
        .exits(3)
        .prints("plies: unknown\nloss: true\n")
        .remarks("a theorem tells only who wins");
}

#[test]
fn the_perfect_player_wins_where_it_could_not_list_the_moves() {
    let result = zug_with_input(
        "match - n=10**18 perfect random --games 1 --seed 1 --format json",
        HALVES,
    );
    assert_eq!(
        result.exits(0).object()["players"][0]["sides"]["first"]["won"],
        1
    );
}

#[test]
fn endlessly_many_moves_need_a_claim() {
    assert_eq!(answer("chomp-endless-rows", "winner"), "second");
    assert_eq!(
        answer("chomp-endless-arms --after 'cut(2,77)'", "winning_moves"),
        json!(["cut(1,77)"])
    );
    let game = "state n: int = -1\nmove name(k in 0..) when n < 0 or k * k < n { n = k }\n";
    for command in ["solve -", "ask - win", "ask - moves", "prove -"] {
        let run = zug_with_input(command, game)
            .exits(3)
            .remarks("endlessly many moves");
        assert!(!run.err.contains("--quick"), "{}", run.err);
    }
}
