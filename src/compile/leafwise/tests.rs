//! Canonical forms by a shortcut, against the list of all images.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Shortcut;
use crate::base::{Budget, Limits};
use crate::compile::differential::check;
use crate::compile::{Engine, Key, Options};
use crate::game::Machine;

const HEAPS: &str =
    "state h: array[6] of 0..7 = 7\nmove take(i in 1..6, k in 1..h[i]) { h[i] -= k }\n";
const LINES: &str = "const pairs = [(a, b) for a in 1..5 for b in a + 1..5]
    state red: set of pairs = []
    move join(e in pairs) when e not in red { red.add(e) }
    fn renamed(e: cell, to: list of int) = (min(to[e.col], to[e.row]), max(to[e.col], to[e.row]))\n";
const NUMBERS: &str = "state g: grid[3, 3] of 0..3 = empty
    state held: 0..3 = 0
    move put(c in cells(g, empty), next in 0..3) { g[c] = held; held = next }\n";
const STONES: &str =
    "state g: grid[4, 4] of player within [c for c in cells(4, 4) if c.col != c.row] = empty
    state at: cell[4, 4] = a1
    move put(c in cells(g, empty)) { g[c] = mover; at = c }\n";

/// Rules, symmetries, and the way that they must take.
#[rustfmt::skip]
const CASES: [(&str, &str, &str); 12] = [
    (HEAPS, "symmetry { h = h[2..6] + [h[1]] }; symmetry { h = reversed(h) }", "turns"),
    (HEAPS, "symmetry { h[1], h[2] = h[2], h[1] }; symmetry { h = [h[i % len(h) + 1] for i in 1..6] }", "search"),
    (HEAPS, "symmetry sort(h); symmetry { h = [7 - x for x in h] }", "search"),
    (HEAPS, "symmetry { h[1] = (h[1] + h[2]) % 8 }", "orbit"),
    (HEAPS, "symmetry { if h[1] == 0 { h[2], h[3] = h[3], h[2] } }", "orbit"),
    (HEAPS, "symmetry { if mover == first { h = reversed(h) } }\nend when h[1] == 9: first wins", "orbit"),
    (LINES, "symmetry { red = [renamed(e, [2, 1, 3, 4, 5]) for e in red] }
        symmetry { let old = red; red = []; for e in old { red.add(renamed(e, [2, 3, 4, 5, 1])) } }", "search"),
    (LINES, "symmetry { red = [e for e in pairs if renamed(e, [5, 4, 3, 2, 1]) in red] }", "turns"),
    (NUMBERS, "symmetry mirror(g), rotate(g)
        symmetry { for c in g { if g[c] != empty { g[c] = xor(g[c], 1) } }; held = xor(held, 1) }
        symmetry { let old = g; for v in 0..3 { for c in cells(old, v) { g[c] = [0, 2, 1, 3][v + 1] } }; held = [0, 2, 1, 3][held + 1] }", "search"),
    (NUMBERS, "symmetry mirror(g), rotate(g)
        symmetry { for c in g { if g[c] != empty { g[c] = xor(g[c], 1) } }; held = xor(held, 1) }
        symmetry { for c in g { g[c] = empty if g[c] == empty else [0, 2, 1, 3][g[c] + 1] }; held = [0, 2, 1, 3][held + 1] }", "search"),
    (STONES, "symmetry { g = transpose(g); at = (at.row, at.col) }", "search"),
    (STONES, "symmetry { let old = g; g = empty; for p in player { for c in cells(old, p) { g[(5, 5) - c] = p } } }", "turns"),
];

fn orbit(engine: &Engine, key: &Key) -> FxHashSet<Key> {
    let mut all = FxHashSet::from_iter([key.clone()]);
    let mut waiting = vec![key.clone()];
    while let Some(key) = waiting.pop() {
        for symmetry in 0..engine.program.symmetries.len() {
            let images = engine.images(symmetry, &key).unwrap();
            waiting.extend(images.into_iter().filter(|image| all.insert(image.clone())));
        }
    }
    all
}

fn way(engine: &Engine, key: &Key) -> &'static str {
    let members = Vec::from_iter(0..engine.program.symmetries.len());
    let shuffle = |symmetry: usize, key: &[u64]| engine.images(symmetry, key);
    match Shortcut::find(engine.rules(), &engine.layout, &members, key, &shuffle).unwrap() {
        Some(Shortcut::Turns(_)) => "turns",
        Some(Shortcut::Search(_)) => "search",
        None => "orbit",
    }
}

#[test]
fn all_images_have_one_canonical_form_which_is_among_them() {
    let budget = Budget::new(Limits::default());
    let mut rng = fastrand::Rng::with_seed(1);
    for (rules, symmetries, expected) in CASES {
        let program = check(&format!("{rules}{symmetries}"), &budget).unwrap();
        let engine: Arc<Engine> =
            Engine::new(&program, &program.start, Options::default(), &budget).unwrap();
        assert_eq!(
            way(&engine, &engine.pack(&program.start).unwrap()),
            expected,
            "{symmetries}"
        );
        let mut state = program.start.clone();
        for _ in 0..40 {
            let images = orbit(&engine, &engine.pack(&state).unwrap());
            let mut forms: Vec<u64> = images.iter().take(60).flatten().copied().collect();
            engine.canonicalize(&mut forms).unwrap();
            let forms: FxHashSet<Key> = forms
                .chunks(engine.bits().div_ceil(64))
                .map(Key::from_slice)
                .collect();
            assert!(forms.len() == 1 && forms.is_subset(&images), "{symmetries}");
            let next = rng.choice(engine.rules().expand(&state).unwrap().moves);
            state = next.map_or(program.start.clone(), |next| next.state);
        }
    }
}
