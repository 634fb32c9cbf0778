//! The trees of `prove`. They are replayed under rules that are written out here.

use std::fmt::Debug;

use serde_json::{Value, json};

use crate::support::zug;

/// A position. Players are 0 and 1, and all points are player 0's.
trait Rules: Clone + Debug + PartialEq {
    const PLAYERS: [&str; 2];
    fn mover(&self) -> usize;
    fn settings(&self) -> String;
    /// 1, 0 or -1, or the closing points, once the game is over.
    fn result(&self) -> Option<i64>;
    /// The name of each move, where it leads, and what it gains.
    fn moves(&self) -> Vec<(String, Self, i64)>;
}

fn sign(player: usize) -> i64 {
    [1, -1][player]
}

/// The heaps, and the mover.
#[derive(Clone, Debug, PartialEq)]
struct Heaps(i64, i64, usize);

impl Rules for Heaps {
    const PLAYERS: [&str; 2] = ["first", "second"];

    fn mover(&self) -> usize {
        self.2
    }

    fn settings(&self) -> String {
        format!("a={} b={}", self.0, self.1)
    }

    fn result(&self) -> Option<i64> {
        (self.0 + self.1 >= 16).then_some(-sign(self.2))
    }

    fn moves(&self) -> Vec<(String, Self, i64)> {
        let &Heaps(a, b, mover) = self;
        let moves = [
            ("add_a", a + 1, b),
            ("add_b", a, b + 1),
            ("triple_a", 3 * a, b),
            ("triple_b", a, 3 * b),
        ];
        moves
            .map(|(name, a, b)| (name.to_owned(), Heaps(a, b, 1 - mover), 0))
            .into()
    }
}

impl Heaps {
    /// The plies under best play, which are odd if the mover wins.
    fn plies(&self) -> usize {
        if self.result().is_some() {
            return 0;
        }
        let all: Vec<usize> = self.moves().iter().map(|next| next.1.plies() + 1).collect();
        *all.iter()
            .filter(|&plies| plies % 2 == 1)
            .min()
            .or(all.iter().max())
            .unwrap()
    }
}

/// The cells a1, b1, … c3.
#[derive(Clone, Debug, Default, PartialEq)]
struct Noughts([Option<usize>; 9]);

impl Rules for Noughts {
    const PLAYERS: [&str; 2] = ["X", "O"];

    fn mover(&self) -> usize {
        self.0.iter().flatten().count() % 2
    }

    fn settings(&self) -> String {
        let row = |cells: &[Option<usize>]| {
            cells
                .iter()
                .map(|cell| cell.map_or(".", |p| Self::PLAYERS[p]))
                .collect()
        };
        let rows: Vec<String> = self.0.chunks(3).rev().map(row).collect();
        format!(
            "board={} mover={}",
            rows.join("/"),
            Self::PLAYERS[self.mover()]
        )
    }

    fn result(&self) -> Option<i64> {
        let lines = [
            (0, 1),
            (3, 1),
            (6, 1),
            (0, 3),
            (1, 3),
            (2, 3),
            (0, 4),
            (2, 2),
        ];
        let owner = |(at, step): (usize, usize)| {
            self.0[at].filter(|&p| (1..3).all(|i| self.0[at + i * step] == Some(p)))
        };
        lines
            .into_iter()
            .find_map(owner)
            .map(sign)
            .or((!self.0.contains(&None)).then_some(0))
    }

    fn moves(&self) -> Vec<(String, Self, i64)> {
        let place = |at: usize| {
            let mut next = self.clone();
            next.0[at] = Some(self.mover());
            (
                format!("place({}{})", ["a", "b", "c"][at % 3], at / 3 + 1),
                next,
                0,
            )
        };
        (0..9)
            .filter(|&at| self.0[at].is_none())
            .map(place)
            .collect()
    }
}

/// The eight points of the rim and then the hub, and the mover.
#[derive(Clone, Debug, PartialEq)]
struct Torere([Option<usize>; 9], usize);

impl Rules for Torere {
    const PLAYERS: [&str; 2] = ["Black", "White"];

    fn mover(&self) -> usize {
        self.1
    }

    fn settings(&self) -> String {
        let names = self
            .0
            .map(|point| point.map_or("empty", |p| Self::PLAYERS[p]));
        format!(
            "rim=[{}] hub={} mover={}",
            names[..8].join(","),
            names[8],
            Self::PLAYERS[self.1]
        )
    }

    fn result(&self) -> Option<i64> {
        self.moves().is_empty().then_some(-sign(self.1))
    }

    fn moves(&self) -> Vec<(String, Self, i64)> {
        let &Torere(points, mover) = self;
        let free = points.iter().position(Option::is_none).unwrap();
        let slide = |from: usize| {
            let beside = [(from + 1) % 8, (from + 7) % 8];
            let name = match (from, free) {
                (8, _) => format!("leave({})", free + 1),
                (_, 8) if beside.iter().any(|&at| points[at] == Some(1 - mover)) => {
                    format!("enter({})", from + 1)
                }
                _ if beside.contains(&free) => format!("slide({},{})", from + 1, free + 1),
                _ => return None,
            };
            let mut next = points;
            next.swap(from, free);
            Some((name, Torere(next, 1 - mover), 0))
        };
        (0..9)
            .filter(|&from| points[from] == Some(mover))
            .filter_map(slide)
            .collect()
    }
}

/// Three pits a side, and the mover.
#[derive(Clone, Debug, PartialEq)]
struct Kalah([[i64; 3]; 2], usize);

impl Rules for Kalah {
    const PLAYERS: [&str; 2] = ["South", "North"];

    fn mover(&self) -> usize {
        self.1
    }

    fn settings(&self) -> String {
        format!("pit={} mover={}", json!(self.0), Self::PLAYERS[self.1])
    }

    fn result(&self) -> Option<i64> {
        let [south, north] = self.0.map(|side| side.iter().sum::<i64>());
        (south == 0 || north == 0).then_some(south - north)
    }

    fn moves(&self) -> Vec<(String, Self, i64)> {
        const STORE: usize = 3;
        let &Kalah(pits, mover) = self;
        let sow = |start: usize| {
            let mut ring = [&pits[mover][..], &[0], &pits[1 - mover]].concat();
            let hand = std::mem::take(&mut ring[start]) as usize;
            (1..=hand).for_each(|step| ring[(start + step) % 7] += 1);
            let last = (start + hand) % 7;
            if last < STORE && ring[last] == 1 && ring[6 - last] > 0 {
                ring[STORE] += ring[last] + ring[6 - last];
                (ring[last], ring[6 - last]) = (0, 0);
            }
            let mut next = Kalah(pits, if last == STORE { mover } else { 1 - mover });
            next.0[mover].copy_from_slice(&ring[..STORE]);
            next.0[1 - mover].copy_from_slice(&ring[STORE + 1..]);
            (
                format!("sow({})", start + 1),
                next,
                sign(mover) * ring[STORE],
            )
        };
        (0..3)
            .filter(|&start| pits[mover][start] > 0)
            .map(sow)
            .collect()
    }
}

/// What a strategy secures for its player, and its longest play unless one is endless.
type Secured = (i64, Option<usize>);

/// Fails unless each node has the position, and the moves, that the rules give it.
struct Replay<'a, R> {
    nodes: &'a [Value],
    player: usize,
    seen: Vec<Option<(R, Secured)>>,
}

impl<R: Rules> Replay<'_, R> {
    fn visit(&mut self, index: usize, state: R) -> Secured {
        if let Some((known, secured)) = &self.seen[index] {
            assert_eq!(*known, state, "node {index}");
            return *secured;
        }
        // A play that comes back here is endless, and so drawn.
        self.seen[index] = Some((state.clone(), (0, None)));
        let node = &self.nodes[index];
        assert_eq!(node["position"], state.settings());
        assert_eq!(node["mover"], R::PLAYERS[state.mover()]);
        let (edges, result) = (node["moves"].as_array().unwrap(), state.result());
        let mut legal = if result.is_some() {
            Vec::new()
        } else {
            state.moves()
        };
        let due = if state.mover() == self.player {
            legal.len().min(1)
        } else {
            legal.len()
        };
        assert_eq!(edges.len(), due, "{node}");
        let mut secured = (
            result.map_or(i64::MAX, |result| sign(self.player) * result),
            Some(0),
        );
        for edge in edges {
            let (_, next, gain) = legal.remove(
                legal
                    .iter()
                    .position(|it| edge["move"] == it.0)
                    .expect("a legal move"),
            );
            let (worth, plies) = self.visit(edge["to"].as_u64().unwrap() as usize, next);
            secured.0 = secured.0.min(worth + sign(self.player) * gain);
            secured.1 = secured
                .1
                .zip(plies)
                .map(|(longest, plies)| longest.max(plies + 1));
        }
        self.seen[index] = Some((state, secured));
        secured
    }
}

/// The states of the nodes too.
fn replay<R: Rules>(arguments: &str, start: R, player: usize) -> (Secured, Vec<R>) {
    let proof = zug(&format!("prove {arguments} --format json"))
        .exits(0)
        .object();
    assert_eq!(proof["for"], R::PLAYERS[player], "{arguments}");
    let nodes = proof["nodes"].as_array().unwrap();
    let mut replay = Replay {
        nodes,
        player,
        seen: vec![None; nodes.len()],
    };
    let (worth, plies) = replay.visit(0, start);
    assert_eq!(
        proof["value"],
        ["loss", "draw", "win"][(worth.signum() + 1) as usize],
        "{arguments}"
    );
    assert_eq!(proof["plies"], json!(plies), "{arguments}");
    assert!(
        proof["score"].is_null() || proof["score"] == worth,
        "{arguments}: {}",
        proof["score"]
    );
    (
        (worth, plies),
        replay
            .seen
            .into_iter()
            .map(|node| node.expect("a node that is reached").0)
            .collect(),
    )
}

#[test]
fn the_winner_makes_the_first_of_the_quickest_moves() {
    for (a, b) in [(3, 2), (1, 1), (2, 2), (3, 1), (4, 3), (5, 5), (9, 9)] {
        let plies = Heaps(a, b, 0).plies();
        let winner = 1 - plies % 2;
        let arguments = format!("two-heaps a={a} b={b}");
        let (secured, states) = replay(&arguments, Heaps(a, b, 0), winner);
        assert_eq!(secured, (1, Some(plies)));
        let proof = zug(&format!("prove {arguments} --format json")).object();
        for (index, state) in states
            .iter()
            .enumerate()
            .filter(|(_, state)| state.mover() == winner)
        {
            let first = state
                .moves()
                .into_iter()
                .find(|next| next.1.plies() + 1 == state.plies())
                .unwrap();
            assert_eq!(
                proof["nodes"][index]["moves"][0]["move"], first.0,
                "{state:?}"
            );
        }
    }
}

#[test]
fn the_table_marks_repeats_and_counts_its_positions() {
    let ((_, plies), states) = replay("two-heaps", Heaps(3, 2, 0), 1);
    let finals = states
        .iter()
        .filter(|state| state.result().is_some())
        .count();
    let extent = format!(
        "{} positions, {finals} of them final, and takes at most {} plies",
        states.len(),
        plies.unwrap()
    );
    zug("prove two-heaps")
        .exits(0)
        .prints("(4, 3), as above")
        .prints(&extent);
    zug("prove two-heaps --for first")
        .exits(2)
        .remarks("first loses");
}

#[test]
fn neither_side_loses_tic_tac_toe() {
    for (arguments, player) in [
        ("tic-tac-toe", 0),
        ("tic-tac-toe --for O", 1),
        ("tic-tac-toe --for O --targets", 1),
    ] {
        assert_eq!(
            replay(arguments, Noughts::default(), player).0,
            (0, Some(9))
        );
    }
}

#[test]
fn a_draw_may_be_held_by_endless_play() {
    let start = Torere(std::array::from_fn(|at| (at < 8).then_some(at / 4)), 0);
    for (player, name) in Torere::PLAYERS.into_iter().enumerate() {
        assert_eq!(
            replay(&format!("mu-torere --for {name}"), start.clone(), player).0,
            (0, None)
        );
    }
}

/// Two strategies that secure opposite scores prove that neither can be bettered.
#[test]
fn both_sides_secure_the_score_of_kalah() {
    for seeds in 1..=3 {
        let secured = |player: usize| {
            let arguments = format!("kalah seeds={seeds} --for {}", Kalah::PLAYERS[player]);
            replay(&arguments, Kalah([[seeds; 3]; 2], 0), player).0.0
        };
        assert_eq!(secured(0), -secured(1), "seeds={seeds}");
    }
}

#[test]
fn depth_cuts_only_unfinished_plays() {
    let proof = zug("prove two-heaps --depth 2 --format json")
        .exits(0)
        .object();
    let nodes = proof["nodes"].as_array().unwrap();
    // The start, four moves, and three answers: two of the four meet in (4, 3).
    assert_eq!(nodes.len(), 8);
    let cut: Vec<_> = nodes.iter().filter(|node| node["cut"] == true).collect();
    assert_eq!(
        (cut.len(), &cut[0]["position"], &cut[0]["moves"]),
        (1, &json!("a=4 b=3"), &json!([]))
    );
    assert_eq!(proof["plies"], Value::Null);
    assert!(
        !zug("prove two-heaps --depth 2")
            .exits(0)
            .prints("(4, 3) …")
            .out
            .contains("(5, 3)")
    );
}

#[test]
fn targets_are_the_lost_positions_that_are_handed_over() {
    let run = zug("prove take-away --targets")
        .exits(0)
        .prints("one of 5 positions");
    let list = run
        .out
        .lines()
        .skip_while(|line| !line.contains("one of"))
        .nth(1)
        .unwrap();
    assert!(
        list.split_whitespace().eq([
            "stones=20",
            "stones=15",
            "stones=10",
            "stones=5",
            "stones=0"
        ]),
        "{list}"
    );

    let (secured, states) = replay("two-heaps --targets", Heaps(3, 2, 0), 1);
    assert_eq!(secured.0, 1);
    let listed = zug("prove two-heaps --targets").exits(0).out;
    for state in &states[1..] {
        assert_eq!(
            listed.contains(&format!("({}, {})", state.0, state.1)),
            state.mover() == 0,
            "{state:?}"
        );
    }
    // From (12, 3) it goes to (12, 4), which is listed already, and not to (13, 3).
    assert!(states.len() < replay("two-heaps", Heaps(3, 2, 0), 1).1.len());
}
