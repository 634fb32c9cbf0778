//! The laws of values on random games, against a naive search; and published values.

use std::collections::HashMap;

use super::{Canonical, Dyadic, Form, Forms, Hand};
use crate::base::{Budget, Limits, Result};

fn budget() -> Budget {
    Budget::new(Limits::default())
}

fn read(text: &str) -> Canonical {
    Canonical::read(text, &budget()).unwrap()
}

fn heat(value: &Canonical) -> [Dyadic; 2] {
    let graph = value.thermograph(|| Result::<()>::Ok(())).unwrap();
    [graph.temperature, graph.mean]
}

/// Games as they were made, with nothing simplified. The options of each are earlier ones.
struct Trees {
    options: Vec<[Vec<usize>; 2]>,
    forms: Vec<Form>,
    store: Forms,
    /// Of sums in which each game is taken as it is, or negated.
    wins: HashMap<(Vec<(usize, bool)>, Hand), bool>,
}

impl Trees {
    fn random(seed: u64, count: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut store = Forms::new(&budget());
        let mut options = vec![[vec![], vec![]]];
        let mut forms = vec![Form::ZERO];
        // Without a move for one player alone, all values are infinitesimal.
        let least = usize::from(seed.is_multiple_of(3));
        while options.len() < count {
            let side = |_| {
                let moves = 0..random.usize(least..=3);
                moves.map(|_| random.usize(..options.len())).collect()
            };
            let own: [Vec<usize>; 2] = Hand::BOTH.map(side);
            let of_forms = |side: &Vec<usize>| side.iter().map(|&it| forms[it]).collect();
            forms.push(store.of_options(own.each_ref().map(of_forms)).unwrap());
            options.push(own);
        }
        Self {
            options,
            forms,
            store,
            wins: HashMap::new(),
        }
    }

    fn wins(&mut self, sum: Vec<(usize, bool)>, hand: Hand) -> bool {
        if let Some(&known) = self.wins.get(&(sum.clone(), hand)) {
            return known;
        }
        let wins = sum.iter().enumerate().any(|(place, &(game, is_negated))| {
            let side = if is_negated { hand.other() } else { hand };
            let options = self.options[game][side as usize].clone();
            options.into_iter().any(|option| {
                let mut next = sum.clone();
                next[place].0 = option;
                !self.wins(next, hand.other())
            })
        });
        self.wins.insert((sum, hand), wins);
        wins
    }
}

#[test]
fn the_order_agrees_with_who_wins_the_difference() {
    for seed in 0..60 {
        let mut trees = Trees::random(seed, 30);
        for (a, b) in (0..30).flat_map(|a| (0..30).map(move |b| (a, b))) {
            let [at_most, at_least] =
                Hand::BOTH.map(|hand| !trees.wins(vec![(a, false), (b, true)], hand));
            let [a, b] = [trees.forms[a], trees.forms[b]];
            assert_eq!(trees.store.is_at_most(a, b).unwrap(), at_most);
            assert_eq!(a == b, at_most && at_least);
        }
    }
}

#[test]
fn a_sum_compares_as_its_terms_are_played() {
    for seed in 0..30 {
        let mut trees = Trees::random(seed, 18);
        let mut random = fastrand::Rng::with_seed(seed);
        for _ in 0..150 {
            let games = [(); 3].map(|()| random.usize(..18));
            let [a, b, c] = games.map(|game| trees.forms[game]);
            let sum = trees.store.add(a, b).unwrap();
            let whole = trees.store.subtract(sum, c).unwrap();
            let played = vec![(games[0], false), (games[1], false), (games[2], true)];
            for hand in Hand::BOTH {
                let wins = trees.wins(played.clone(), hand);
                assert_eq!(
                    trees
                        .store
                        .is_as_good(hand, [Form::ZERO, whole], None)
                        .unwrap(),
                    !wins
                );
            }
            assert_eq!(trees.store.subtract(sum, b).unwrap(), a);
        }
    }
}

#[test]
fn a_game_and_its_negative_cancel_and_all_that_prints_reads_back() {
    for seed in 0..60 {
        let mut trees = Trees::random(seed, 25);
        for pair in trees.forms.windows(2) {
            let store = &mut trees.store;
            let negative = store.negate(pair[0]).unwrap();
            assert_eq!(store.add(pair[0], negative).unwrap(), Form::ZERO);
            let switch = store.of_options([vec![pair[0]], vec![negative]]).unwrap();
            for form in [pair[0], switch, store.add(pair[0], pair[1]).unwrap()] {
                let value = store.export(form).unwrap();
                let text = value.to_string();
                assert_eq!(read(&text), value, "{text}");
                assert_eq!(value.chars(), text.len() as u64);
            }
        }
    }
}

/// Theorems of *On Numbers and Games*, chapter 9.
#[test]
fn means_add_and_a_sum_is_no_hotter_than_its_terms() {
    for seed in 0..60 {
        let mut trees = Trees::random(seed, 40);
        for pair in trees.forms.windows(2) {
            let sum = trees.store.add(pair[0], pair[1]).unwrap();
            let [a, b, sum] =
                [pair[0], pair[1], sum].map(|it| heat(&trees.store.export(it).unwrap()));
            assert_eq!(sum[1], &a[1] + &b[1]);
            let hotter = (&a[0]).max(&b[0]);
            assert!(sum[0] == *hotter || a[0] == b[0] && sum[0] < *hotter);
        }
    }
}

/// From *Winning Ways*, chapters 2, 3 and 5, and the tests of CGSuite.
#[test]
fn published_identities_hold() {
    for (written, printed) in [
        ("{|}", "0"),
        ("{0|1}", "1/2"),
        ("{-5|-1/2}", "-1"),
        ("{1/4|1}", "1/2"),
        ("{5/4|2}", "3/2"),
        ("{*|*}", "0"),
        ("{0,*|0,*}", "*2"),
        ("{0|*}", "^"),
        ("{0|^}", "^^*"),
        ("{^|v}", "*"),
        ("{0|0,*}", "v*"),
        ("{0|*7}", "^*6"),
        ("{73/16v8*9|73/16}", "73/16v9*8"),
        ("1 + ^ + ^^ + *2", "1^3*2"),
        ("{1|-1}", "+-1"),
        ("{3|2||-2|-3}", "+-{3|2}"),
        ("{0||0|-3/2}", "Tiny(3/2)"),
        ("{2||2|0}", "2Tiny(2)"),
        ("-Tiny(1/2)", "Miny(1/2)"),
        ("{ 3 || 2* | 1* }", "{3|{2*|1*}}"),
        ("{0|*||*|||*||||*}", "{{{^|*}|*}|*}"),
        ("1 +-1", "{2|0}"),
        ("2 - 1^", "1v"),
        ("−2⇓∗", "-2vv*"),
        ("2 + -1^", "1^"),
        ("-1^", "-1^"),
        ("±1 + ↑ + ↓", "+-1"),
    ] {
        assert_eq!(read(written).to_string(), printed, "{written}");
    }
    for (written, expected) in [
        ("{3||2*|1*}", ["3/4", "9/4"]),
        ("25/16", ["-1/16", "25/16"]),
        ("Tiny(3/2)", ["0", "0"]),
        ("-7", ["-1", "-7"]),
        ("{2|-1/2}", ["5/4", "3/4"]),
    ] {
        assert_eq!(heat(&read(written)).map(|it| it.to_string()), expected);
    }
}

#[test]
fn what_is_no_value_is_refused() {
    let mistakes = [
        "",
        "1/3",
        "1/0",
        "{1}",
        "{1|2|3}",
        "{1,|2}",
        "{,|}",
        "1 2",
        "(1",
        "1)",
        "Tiny",
        "Tiny()",
        "x",
        "+",
        "1+",
        "{|",
        "}",
        "()",
        "^v^",
        "*99999999999999999999",
        "{1|2}}",
        "-",
        "+-",
        "(1,2)",
        "1|2",
    ];
    for text in mistakes {
        let error = Canonical::read(text, &budget()).unwrap_err();
        assert!(error.to_string().contains("is no value"), "{text}");
    }
}

#[test]
fn a_deep_value_needs_no_deep_stack() {
    let work = || {
        const DEPTH: usize = 30_000;
        let opening: String = (0..DEPTH)
            .rev()
            .map(|n| format!("{{{}|", 3 * n + 3))
            .collect();
        let text = opening + "0" + &"}".repeat(DEPTH);
        let value = read(&text);
        assert_eq!(value.to_string(), text);
        let shifted = value.plus(&read("1/2"), &budget()).unwrap();
        assert!(value.is_at_most(&shifted, &budget()).unwrap());
        assert_eq!(&heat(&shifted)[1] - &heat(&value)[1], Dyadic::new(1, 1));
    };
    let thread = std::thread::Builder::new().stack_size(256 << 10);
    thread.spawn(work).unwrap().join().unwrap();
}
