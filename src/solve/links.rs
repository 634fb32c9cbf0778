//! What a solver is told of a game's chains: the families of moves whose children are the nearest
//! one, and that one's own children in the family.

use std::sync::Arc;

use super::records::Records;
use super::search::Search;
use crate::base::Result;
use crate::game::Machine;

pub struct Links {
    /// The same game with only the nearest move of each chain. A move's gain is the number of its
    /// chain, or `count` if it is in none. It has no symmetries, and the mover loses who is stuck.
    pub machine: Arc<dyn Machine>,
    pub count: usize,
    pub has_other_moves: bool,
    /// About how many times less work a search takes along them. At least 1.
    pub saving: u64,
    /// Whether they are proved for all play from a position.
    pub serves: RootTest,
}

type RootTest = Box<dyn Fn(&[u64]) -> bool + Send + Sync>;

pub enum Offer {
    /// They wouldn't pay from this position.
    NotHere,
    Never,
    Links(Links),
}

/// Is given the root of a search that is turning out long.
pub type ChainFinder = Box<dyn FnMut(&[u64]) -> Result<Offer> + Send>;

#[derive(Default)]
pub enum Chaining {
    #[default]
    Unsought,
    /// There are none, or the search along them has given up.
    Absent,
    Found(Box<Chained>),
}

pub struct Chained {
    pub links: Links,
    /// Each position that has a record has its value in the table too.
    pub records: Records,
    /// How many values that table held when this was last so.
    pub values: usize,
}

impl Chained {
    pub fn new(links: Links, search: Search) -> Result<Self> {
        Ok(Self {
            records: Records::new(links.count + usize::from(links.has_other_moves), search)?,
            links,
            values: 0,
        })
    }
}

impl Chaining {
    pub fn links_from(&self, root: &[u64]) -> Option<&Links> {
        match self {
            Self::Found(found) if (found.links.serves)(root) => Some(&found.links),
            _ => None,
        }
    }
}
