//! Each target on seeded changes to good input.

use fastrand::Rng;

use crate::api::Bundled;
use crate::syntax::token::{Kind, Token, tokens};

/// The fuzzer's dictionary: one quoted word on each line.
fn words() -> Vec<String> {
    let word = |line: &str| {
        line[1..line.len() - 1]
            .replace("\\\"", "\"")
            .replace("\\x1b", "\x1b")
            .replace("\\x0a", "\n")
    };
    include_str!("words.txt").lines().map(word).collect()
}

/// Drops, repeats and replaces a few tokens, and sometimes a byte.
fn mutated(text: &str, words: &[String], rng: &mut Rng) -> Vec<u8> {
    let all: Vec<Token> = tokens(text, 0..text.len()).collect();
    let mut bytes = text.as_bytes().to_vec();
    let mut places = rng.choose_multiple(
        all.iter().map(|token| token.range()),
        rng.clone().usize(1..4),
    );
    places.sort_by_key(|place| std::cmp::Reverse(place.start));
    for place in places {
        let new = match rng.u8(..9) {
            0 => Vec::new(),
            1 => vec![rng.u8(..)],
            2..5 => rng.choice(&all).unwrap().text.into(),
            5 => format!("{} {}", &text[place.clone()], rng.choice(words).unwrap()).into(),
            _ => rng.choice(words).unwrap().as_bytes().to_vec(),
        };
        bytes.splice(place, new);
    }
    bytes
}

fn try_each(count: u64, target: fn(&[u8]), input: impl Fn(&mut Rng) -> Vec<u8>) {
    for seed in 0..count {
        let bytes = input(&mut Rng::with_seed(seed));
        assert!(
            std::panic::catch_unwind(|| target(&bytes)).is_ok(),
            "seed {seed}:\n{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

fn noise(rng: &mut Rng, most: usize) -> Vec<u8> {
    (0..rng.usize(..most)).map(|_| rng.u8(..)).collect()
}

#[test]
fn changed_games() {
    let games = Bundled::all();
    let words = words();
    try_each(1500, super::rules, |rng| {
        mutated(rng.choice(&games).unwrap().text(), &words, rng)
    });
}

#[test]
fn games_in_any_layout() {
    let games = Bundled::all();
    let scrambled = |rng: &mut Rng| {
        let text = rng.choice(&games).unwrap().text();
        let mut gap = |token: Token| match rng.u8(..12) {
            _ if token.kind == Kind::Comment => "",
            0..4 if matches!(token.text, "," | "(" | "[" | "{" | "\n" | "=" | "and") => rng
                .choice(["\n", "\n\n\n\t", " # note\n", "\n# note \n"])
                .unwrap(),
            4 if token.text == "}" => ";",
            5..8 => "   ",
            _ => " ",
        };
        tokens(text, 0..text.len())
            .flat_map(|token| [token.text, gap(token)])
            .collect::<String>()
    };
    let texts: Vec<String> = (0..1500)
        .map(|seed| scrambled(&mut Rng::with_seed(seed)))
        .collect();
    for text in &texts {
        super::formats_well(text);
    }
    let sound = texts
        .iter()
        .filter(|text| crate::syntax::format(&crate::base::Source::new("", *text)).is_ok());
    assert!(sound.count() > texts.len() / 2);
}

#[test]
fn changed_settings_moves_and_queries() {
    let lines: Vec<&str> = include_str!("typed.txt").lines().collect();
    let words = words();
    try_each(600, super::typed, |rng| {
        let (game, line) = rng.choice(&lines).unwrap().split_at(1);
        [game.as_bytes(), &mutated(line, &words, rng)].concat()
    });
}

#[test]
fn changed_tables() {
    try_each(300, super::table, |rng| noise(rng, 14));
}

#[cfg(feature = "jit")]
#[test]
fn steered_programs() {
    try_each(30, super::engines, |rng| noise(rng, 200));
}
