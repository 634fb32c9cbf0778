//! What is proved to be a chain is one when the interpreter makes the moves.

use std::collections::HashSet;

use crate::base::{Budget, Limits, Source};
use crate::check::{Checker, Params, Rulebook};
use crate::interp::Rules;
use crate::program::{State, Value};
use crate::theorem::chain_rules;

fn random_game(random: &mut fastrand::Rng) -> String {
    let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
    let mut family = |name: &str| {
        let range = pick(&[
            "1..a",
            "1..b",
            "0..a - 1",
            "1..min(a, b)",
            "2..a",
            "1..a // 2",
            "a - 3..a - 1",
        ]);
        let guard = pick(&[
            "true",
            "true",
            "true",
            "n != 3",
            "n <= b",
            "n > 1",
            "a != 5",
            "n % 2 == 1",
        ]);
        let body = pick(&[
            "a -= n",
            "a -= n",
            "a = n",
            "a -= n; b -= n",
            "a = n; b = min(b, n)",
            "a -= n; b += 1",
            "b -= n",
        ]);
        format!("move {name}(n in {range}) when {guard} {{ {body} }}\n")
    };
    let moves = family("one") + &family("other");
    let end = pick(&[
        "",
        "",
        "end when a == 4: draw",
        "end when a <= 0: mover wins",
        "end when stuck: mover wins",
    ]);
    format!("state a: int = 9\nstate b: int = 9\n{moves}{end}")
}

/// The children that the nearest moves give, when each chain is followed to its end.
fn along_chains(rules: Rules, count: usize, state: &State) -> HashSet<Vec<Value>> {
    let mut children = HashSet::new();
    for mut next in rules.expand(state).unwrap().moves {
        let chain = next.turn.gain;
        let mut seen = HashSet::new();
        while seen.insert(next.state.fields.clone()) && chain < count as i64 {
            let mut later = rules.expand(&next.state).unwrap().moves.into_iter();
            match later.find(|it| it.turn.gain == chain) {
                Some(later) => next = later,
                None => break,
            }
        }
        children.extend(seen);
    }
    children
}

#[test]
fn a_chain_gives_just_the_children_that_its_family_has() {
    let budget = Budget::new(Limits::default());
    let mut random = fastrand::Rng::with_seed(1);
    let mut with_chains = 0;
    for _ in 0..300 {
        let text = random_game(&mut random);
        let checker = Checker::new(
            Rulebook::read(&Source::new("game", &*text)),
            Params::default(),
            &budget,
        );
        let program = checker.program().unwrap();
        let Some(chains) = chain_rules(program, &budget, &program.start).unwrap() else {
            continue;
        };
        with_chains += 1;
        for (a, b) in (-2..10).flat_map(|a| (-2..10).map(move |b| (a, b))) {
            let state = State {
                fields: vec![Value::Int(a), Value::Int(b)],
                ..program.start.clone()
            };
            let [whole, nearest] = [&**program, &chains.program].map(|program| Rules {
                program,
                budget: &budget,
            });
            let moves = whole.expand(&state).unwrap().moves;
            let children: HashSet<_> = moves.into_iter().map(|next| next.state.fields).collect();
            assert_eq!(
                along_chains(nearest, chains.count, &state),
                children,
                "a={a} b={b}\n{text}"
            );
        }
    }
    assert!((30..270).contains(&with_chains), "{with_chains}");
}
