//! Games given outright as graphs.

use std::sync::Arc;

use fastrand::Rng;

use crate::base::Result;
use crate::game::{Children, Ending, Machine, Outlook, Turn, words_for};

/// Sizes of keys for each kind of table: direct, hashed and then direct, with the code in the
/// key's word, with no room for it there, and of several words.
pub const WIDTHS: [usize; 9] = [9, 18, 40, 56, 60, 63, 64, 65, 150];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// No cycles, no `again` and no ends but being stuck.
    Normal,
    Acyclic,
    Cyclic,
    /// With gains up to this size.
    Scoring(i64),
}

pub const KINDS: [Kind; 5] = [
    Kind::Normal,
    Kind::Acyclic,
    Kind::Cyclic,
    Kind::Scoring(3),
    Kind::Scoring(1 << 40),
];

#[derive(Clone, Default)]
pub struct Node {
    pub ending: Option<Ending>,
    pub moves: Vec<(usize, Turn)>,
}

/// Node 0 is the start. Without cycles, every move leads to a later node.
#[derive(Clone)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub kind: Kind,
    pub bits: usize,
    /// If set, a node's number without so many bits is offered as a measure.
    pub level_bits: Option<usize>,
}

impl Graph {
    pub fn new(nodes: Vec<Node>, kind: Kind, bits: usize) -> Arc<Self> {
        let bits = bits.max(nodes.len().next_power_of_two().ilog2() as usize);
        Arc::new(Self {
            nodes,
            kind,
            bits,
            level_bits: None,
        })
    }

    pub fn random(seed: u64, size: usize, kind: Kind, bits: usize) -> Arc<Self> {
        let mut rng = Rng::with_seed(seed);
        let (span, again_odds) = (size / rng.usize(2..20) + 2, [0, 3, 8][rng.usize(..3)]);
        let most_moves = if size > 1000 { 6 } else { rng.usize(2..7) };
        let nodes = (0..size).map(|from| {
            let may_end = from > size / 10;
            let ending = match kind {
                _ if !may_end || rng.u8(..10) > 0 => None,
                Kind::Normal => None,
                Kind::Scoring(most) => Some(Ending::Score(rng.i64(-most..=most))),
                _ => Some([Ending::Win, Ending::Loss, Ending::Draw][rng.usize(..3)]),
            };
            let count = if ending.is_some() {
                0
            } else {
                rng.usize(usize::from(!may_end) * 2..=most_moves)
            };
            let moves = (0..count).map(|_| {
                let goes_back = kind == Kind::Cyclic && rng.u8(..4) == 0;
                let to = if goes_back {
                    rng.usize(..=from)
                } else {
                    from + rng.usize(1..span)
                };
                let gain = if let Kind::Scoring(most) = kind {
                    rng.i64(-most..=most)
                } else {
                    0
                };
                (
                    to,
                    Turn {
                        gain,
                        again: kind != Kind::Normal && rng.u8(..16) < again_odds,
                    },
                )
            });
            Node {
                ending,
                moves: moves.filter(|&(to, _)| to < size).collect(),
            }
        });
        Self::new(nodes.collect(), kind, bits)
    }

    /// In levels of 2 to the `level_bits` nodes. A move goes up by no more than `stride` levels.
    pub fn layered(
        seed: u64,
        [levels, level_bits, stride]: [usize; 3],
        kind: Kind,
        bits: usize,
    ) -> Arc<Self> {
        let mut rng = Rng::with_seed(seed);
        let width = 1 << level_bits;
        let mut graph = Arc::unwrap_or_clone(Self::random(seed, levels * width, kind, bits));
        for (from, node) in graph.nodes.iter_mut().enumerate() {
            for (to, _) in &mut node.moves {
                *to = (from / width + rng.usize(1..=stride)) * width + rng.usize(..width);
            }
            node.moves.retain(|&(to, _)| to < levels * width);
        }
        graph.level_bits = Some(level_bits);
        Arc::new(graph)
    }

    /// Each node leads to the next, and the last has no move.
    pub fn line(plies: usize) -> Vec<Node> {
        let step = |from| Node {
            ending: None,
            moves: vec![(from + 1, Turn::default())],
        };
        (0..plies).map(step).chain([Node::default()]).collect()
    }

    /// Small graphs of each kind and width, with a name for each.
    pub fn samples() -> impl Iterator<Item = (String, Arc<Self>)> {
        (0..360).map(|seed: usize| {
            let (kind, bits) = (KINDS[seed % KINDS.len()], WIDTHS[seed % WIDTHS.len()]);
            let graph = Self::random(seed as u64, 2 + seed * 37 % 400, kind, bits);
            (format!("seed {seed}, {kind:?}, {bits} bits"), graph)
        })
    }

    fn number_bits(&self) -> usize {
        self.nodes.len().next_power_of_two().ilog2() as usize
    }

    /// The node's number is in the highest bits. Those below are zeros, ones or noise, so that
    /// keys may differ only at their top, and the keys of all zeros and all ones occur.
    pub fn key(&self, node: usize) -> Vec<u64> {
        let (mut rng, mut key) = (Rng::with_seed(node as u64), vec![0; words_for(self.bits)]);
        let low = self.bits - self.number_bits();
        for (index, word) in key.iter_mut().enumerate() {
            let filler = [0, u64::MAX, rng.u64(..), u64::MAX][node % 4];
            *word = filler & ((1u128 << low.saturating_sub(64 * index).min(64)) - 1) as u64;
        }
        (low..self.bits)
            .for_each(|bit| key[bit / 64] |= (node as u64 >> (bit - low) & 1) << (bit % 64));
        key
    }

    pub fn node(&self, key: &[u64]) -> usize {
        let top = (self.bits - self.number_bits()..self.bits).rev();
        let node = top.fold(0, |node, bit| {
            node << 1 | (key[bit / 64] >> (bit % 64) & 1) as usize
        });
        assert_eq!(key, self.key(node), "no position has this key");
        node
    }
}

impl Machine for Graph {
    fn bits(&self) -> usize {
        self.bits
    }

    fn expand(&self, position: &[u64], children: &mut Children) -> Result<Option<Ending>> {
        let node = &self.nodes[self.node(position)];
        node.moves
            .iter()
            .for_each(|&(to, turn)| children.push_turn(&self.key(to), turn));
        Ok(node.ending)
    }

    fn is_scoring(&self) -> bool {
        matches!(self.kind, Kind::Scoring(_))
    }

    /// By the width, so that searches are tested both with and without them.
    fn has_sudden_wins(&self) -> bool {
        !self.is_scoring() && self.bits.is_multiple_of(2)
    }

    fn look_ahead(
        &self,
        positions: &[u64],
        _: &mut Children,
        outlooks: &mut Vec<Outlook>,
    ) -> Result<()> {
        for position in positions.chunks_exact(words_for(self.bits)) {
            let node = &self.nodes[self.node(position)];
            let wins = |&(to, turn): &(usize, Turn)| {
                !turn.again && self.nodes[to].ending == Some(Ending::Loss)
            };
            outlooks.push(match node.ending {
                Some(ending) => Outlook::Ended(ending),
                None if node.moves.is_empty() => {
                    Outlook::Ended(Ending::when_stuck(self.is_scoring()))
                }
                None if self.has_sudden_wins() && node.moves.iter().any(wins) => {
                    Outlook::WinsAtOnce
                }
                None => Outlook::Moves(node.moves.len() as u32),
            });
        }
        Ok(())
    }

    fn tallies(&self) -> Vec<Vec<i64>> {
        let tally = |level_bits| {
            let lowest = self.bits - self.number_bits() + level_bits;
            (0..self.bits)
                .map(|bit| bit.checked_sub(lowest).map_or(0, |digit| 1 << digit))
                .collect()
        };
        self.level_bits.map(tally).into_iter().collect()
    }
}
