//! Real proofs, spoilt in every way. Whether a spoilt one is still true is settled by a plain recursive check.

use super::{Finding, verify};
use crate::base::{Budget, Limits, Source};
use crate::check::{Checker, Params, Rulebook};
use crate::game::{Ending, Verdict};
use crate::interp::Rules;
use crate::proof::{Graph, Proof, Request, prove};
use crate::query::{Analysis, Cache};

const TAKE_AWAY: &str = "state s: int = 9\nmove take(n in 1..min(3, s)) { s -= n }";
const WITH_AGAIN: &str =
    "state s: int = 8\nmove take(n in 1..min(3, s)) { s -= n; if n == 3 { again } }";
const FOR_POINTS: &str = "state coins: list[6] of int = [4, 1, 9, 7, 1, 2]
move take(i in [1, len(coins)]) when len(coins) > 0 { gain coins[i]; if coins[i] == 1 { again }; coins.pop(i) }
end when len(coins) == 0: mover scores 2";
/// The winner could also dawdle for ever.
const WON_WITH_CYCLES: &str = "players A, B\nstate s: int = 4
move step when s > 0 { s -= 1 }\nmove back when mover == A and s < 4 { s += 1 }\nend when s == 0: A wins";
const DRAWN: &str = "state s: int = 3\nmove step(n in [-1, 1]) when s + n in 0..4 { s += n }";
const ENDLESS_DRAW: &str = "state s: int = 3
move step(n in [-1, 1]) when s + n <= 4 { s += n }\nend when s == 0: last_mover wins";
const GAMES: [&str; 6] = [
    TAKE_AWAY,
    WITH_AGAIN,
    FOR_POINTS,
    WON_WITH_CYCLES,
    DRAWN,
    ENDLESS_DRAW,
];

fn with_game(rules: &str, test: impl FnOnce(&mut Analysis)) {
    let budget = Budget::new(Limits::default());
    let checker = Checker::new(
        Rulebook::read(&Source::new("test", rules)),
        Params::default(),
        &budget,
    );
    test(
        Cache::new(Default::default(), &budget)
            .analysis(&checker)
            .unwrap(),
    );
}

fn proof_of(analysis: &mut Analysis, depth: Option<usize>) -> Proof {
    let start = analysis.program.start.clone();
    prove(
        analysis,
        &start,
        Request {
            player: None,
            depth,
            by_targets: false,
        },
    )
    .unwrap()
}

fn is_sound(analysis: &Analysis, proof: &Proof) -> bool {
    matches!(
        verify(analysis.rules(), &analysis.program.start, proof).unwrap(),
        Finding::Sound { .. }
    )
}

/// Spoils each node of each game's proof in turn. `spoil` says whether it changed anything.
fn assert_refused(what: &str, spoil: impl Fn(&mut Proof, usize) -> bool) {
    let mut tried = 0;
    for rules in GAMES {
        with_game(rules, |analysis| {
            for node in 0..proof_of(analysis, None).graph.nodes.len() {
                let mut proof = proof_of(analysis, None);
                if spoil(&mut proof, node) {
                    tried += 1;
                    assert!(
                        !is_sound(analysis, &proof),
                        "{what} at node {node} of\n{rules}"
                    );
                }
            }
        });
    }
    assert!(tried > 0, "{what}");
}

#[test]
fn a_spoilt_node_is_refused() {
    assert_refused("a cut", |proof, node| {
        !std::mem::take(&mut proof.graph.nodes[node].moves).is_empty()
    });
    assert_refused("a cut before --depth", |proof, node| {
        proof.depth = Some(proof.graph.nodes[node].depth + 1);
        !std::mem::take(&mut proof.graph.nodes[node].moves).is_empty()
    });
    assert_refused("a cut that claims to lie deep", |proof, node| {
        proof.depth = Some(99);
        proof.graph.nodes[node].depth = 99;
        !std::mem::take(&mut proof.graph.nodes[node].moves).is_empty()
    });
    assert_refused("a missing move", |proof, node| {
        proof.graph.nodes[node].moves.pop().is_some()
    });
    assert_refused("another ending", |proof, node| {
        let ending = &mut proof.graph.nodes[node].ending;
        *ending = if ending.is_some() {
            None
        } else {
            Some(Ending::Loss)
        };
        true
    });
    assert_refused("the other mover", |proof, node| {
        let state = &mut proof.graph.nodes[node].state;
        state.mover = state.mover.other();
        true
    });
}

#[test]
fn a_spoilt_move_is_refused() {
    let each = |what: &str, spoil: fn(&mut super::Edge)| {
        assert_refused(what, |proof, node| {
            proof.graph.nodes[node]
                .moves
                .first_mut()
                .map(spoil)
                .is_some()
        });
    };
    each("a move to the next node", |edge| edge.to += 1);
    each("a move out of the graph", |edge| edge.to = usize::MAX);
    each("another gain", |edge| edge.turn.gain += 1);
    each("another turn", |edge| edge.turn.again ^= true);
    each("another name", |edge| edge.name.push('x'));
}

#[test]
fn another_claim_is_refused() {
    let values = (0..12).flat_map(|n| [Verdict::Win(n), Verdict::Loss(n)]);
    for value in values
        .chain((-30..30).map(Verdict::Score))
        .chain([Verdict::Draw])
    {
        assert_refused("another value", |proof, node| {
            node == 0 && std::mem::replace(&mut proof.value, value) != value
        });
    }
    assert_refused("the other player", |proof, node| {
        proof.player = proof.player.other();
        node == 0 && proof.graph.nodes.iter().any(|node| node.moves.len() > 1)
    });
}

/// The whole tree in which the player's moves are picked at random.
fn random_strategy(rules: Rules, like: &Proof, seed: u64) -> Graph {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut graph = Graph::starting_at(rules, &rules.program.start).unwrap();
    let mut from = 0;
    while let Some(node) = graph.nodes.get(from) {
        let mut moves = rules.expand(&node.state).unwrap().moves;
        if node.state.mover == like.player {
            moves = random.choice(moves).into_iter().collect();
        }
        moves
            .into_iter()
            .for_each(|next| graph.connect(rules, from, next).unwrap());
        from += 1;
    }
    graph
}

/// The worst result for the player, and the longest play, by trying every play. A repetition is a draw.
fn worst_play(proof: &Proof, scoring: bool, path: &mut Vec<usize>) -> (i64, u64) {
    let number = *path.last().unwrap();
    let node = &proof.graph.nodes[number];
    let side = if node.state.mover == proof.player {
        1
    } else {
        -1
    };
    if path[..path.len() - 1].contains(&number) {
        return (0, 0);
    }
    let mut worst = node.ending.map_or(i64::MAX, |ending| {
        side * Verdict::of_ending(ending, scoring).worth()
    });
    let mut longest = 0;
    for edge in &node.moves {
        path.push(edge.to);
        let (result, plies) = worst_play(proof, scoring, path);
        path.pop();
        worst = worst.min(result + side * edge.turn.gain);
        longest = longest.max(plies + 1);
    }
    (worst, longest)
}

#[test]
fn a_legal_tree_passes_just_when_it_secures_the_claim() {
    let mut passed = [0; 2];
    for rules in GAMES {
        with_game(rules, |analysis| {
            for seed in 0..200 {
                let mut proof = proof_of(analysis, None);
                proof.graph = random_strategy(analysis.rules(), &proof, seed);
                let (worst, longest) = worst_play(&proof, analysis.program.scoring, &mut vec![0]);
                let is_true = worst == proof.worth()
                    && proof.value.plies().is_none_or(|plies| plies == longest);
                assert_eq!(
                    is_sound(analysis, &proof),
                    is_true,
                    "seed {seed} of\n{rules}"
                );
                passed[usize::from(is_true)] += 1;
            }
        });
    }
    assert!(passed.iter().all(|&count| count > 100), "{passed:?}");
}

#[test]
fn a_cut_passes_only_where_it_was_asked_for() {
    for rules in GAMES {
        with_game(rules, |analysis| {
            let mut proof = proof_of(analysis, Some(1));
            assert!(is_sound(analysis, &proof));
            proof.depth = None;
            assert!(!is_sound(analysis, &proof), "{rules}");
        });
    }
}
