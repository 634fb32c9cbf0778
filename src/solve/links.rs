//! What a solver is told of a game's chains: the families of moves whose children are the nearest
//! one, and that one's own children in the family.

use std::sync::Arc;

use super::records::{Liking, Records};
use super::search::Search;
use super::table::ValueCode;
use crate::base::{Result, broken};
use crate::game::{Ending, Machine, Verdict};

pub struct Links {
    /// The same game with only the nearest move of each chain. A move's gain is the number of its
    /// chain, or `count` if it is in none. It has no symmetries.
    pub machine: Arc<dyn Machine>,
    pub count: usize,
    pub has_other_moves: bool,
    /// If the game's symmetry is a sort that turns chains into chains.
    pub sorter: Option<Sorter>,
    /// Whether [`follow`](Self::follow) gives canonical forms.
    pub is_canonical: bool,
    /// About how many times less work a search takes along them. At least 1.
    pub saving: u64,
    /// Whether they are proved for all play from a position.
    pub serves: RootTest,
}

type RootTest = Box<dyn Fn(&[u64]) -> bool + Send + Sync>;

/// Sorts a position, and gives the number that one of its chains has afterwards.
pub type Sorter = Box<dyn Fn(&mut [u64], usize) -> usize + Send + Sync>;

/// For each chain, the best [`Liking`] among some of a position's children; 0 before the first.
pub type Record = [Liking; 32];

impl Links {
    /// The likings in a record.
    pub fn length(&self) -> usize {
        self.count + usize::from(self.has_other_moves)
    }

    /// Puts a child of the machine in the form that has a record, and gives its chain there.
    #[inline(always)]
    pub fn follow(&self, child: &mut [u64], chain: usize) -> usize {
        self.sorter
            .as_ref()
            .map_or(chain, |sort| sort(child, chain))
    }

    /// Turns the best of a position's children into its own record, in which it counts too, and
    /// gives its value. `None` if that has too many plies.
    #[inline(always)]
    pub fn complete(&self, record: &mut Record, ending: Option<Ending>) -> Option<ValueCode> {
        let own = match ending {
            Some(Ending::Win) => QUICKEST_WIN,
            Some(Ending::Loss) => Liking::MAX,
            Some(_) => DRAWN,
            None => match record.iter().copied().fold(0, Liking::max) {
                0 => broken("a position has neither an ending nor a solved child"),
                DRAWN => DRAWN,
                // A loss in n for the child is a win in n + 1, and the other way round.
                best @ ..DRAWN => Some(Liking::MAX - best).filter(|&own| own > DRAWN + 1)?,
                best => Some(Liking::MAX - best + 2).filter(|&own| own < DRAWN)?,
            },
        };
        for best in record.iter_mut() {
            *best = own.max(*best);
        }
        record[self.count] = own;
        Some(ValueCode::of(match own {
            DRAWN => Verdict::Draw,
            ..DRAWN => Verdict::Win((own - QUICKEST_WIN).into()),
            _ => Verdict::Loss((Liking::MAX - own).into()),
        }))
    }
}

/// A position's liking when its mover has won, and when it is drawn. That of a loss is the greatest.
const QUICKEST_WIN: Liking = 1;
const DRAWN: Liking = 1 << 15;

pub enum Offer {
    /// They wouldn't pay from this position.
    NotHere,
    Never,
    Links(Links),
}

/// Is given the root of a search that is turning out long, and the least [saving](Links::saving)
/// that would pay.
pub type ChainFinder = Box<dyn FnMut(&[u64], u64) -> Result<Offer> + Send>;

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
            records: Records::new(links.length(), search)?,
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
