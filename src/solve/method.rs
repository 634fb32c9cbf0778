//! What a search method is: a type that says which questions it serves, and advances by some work.

use super::halt::Halt;
use super::knowledge::Knowledge;
use super::links::{ChainFinder, Chained, Chaining, Offer};

use super::search::{Search, Work};
use super::table::MOST_DIRECT_BITS;
use super::window::{Goal, Window};
use crate::base::{Text, text};
use crate::game::{Outcome, Verdict};
use crate::values::Form;

/// Something to find out about one position, the root.
#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    /// Its value, by way of the value of every position that it reaches.
    Everything,
    /// Its value, with the plies.
    Value,
    /// Whether its worth reaches a goal. The value would tell.
    Reaches(Goal, Opening),
    /// Whether one side wins within so many plies. The value would tell.
    Wins(Claim),
    Grundy,
    /// Whether the mover wins a sum under normal play. The Grundy number would tell.
    SumIsWon,
    /// Its canonical form as a game, in which the first player is Left.
    Canonical,
}

impl Question {
    /// Whether only the root's exact value answers it.
    pub fn needs_value(self) -> bool {
        matches!(self, Self::Everything | Self::Value)
    }

    /// Whether the root is a sum, which is valued by its parts and must have no cycle.
    pub fn is_of_sum(self) -> bool {
        matches!(self, Self::Grundy | Self::SumIsWon | Self::Canonical)
    }
}

/// Which method opens the scheduler's turns, where only the worth is asked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Opening {
    /// That settles a small game for all the questions to come.
    Exhaustive,
    /// For a game that is likely to be large.
    Shortcut,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Opponent,
    Mover,
}

/// That one side can force a win within a number of plies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Claim {
    pub winner: Side,
    pub plies: u64,
}

impl Side {
    /// The same player, as seen from the position after a move that does or doesn't keep the turn.
    #[inline]
    pub fn after(self, turn: crate::game::Turn) -> Self {
        if (self == Side::Mover) == turn.again {
            Side::Mover
        } else {
            Side::Opponent
        }
    }
}

impl Claim {
    #[inline]
    pub fn is_met_by(self, verdict: Verdict) -> bool {
        match (verdict, self.winner) {
            (Verdict::Win(plies), Side::Mover) | (Verdict::Loss(plies), Side::Opponent) => {
                plies <= self.plies
            }
            _ => false,
        }
    }
}

/// What a method has found of the root. It is always enough to answer the question.
#[derive(Clone, Copy)]
pub enum Finding {
    Value(Verdict),
    Worth(Window),
    Holds(bool),
    Grundy(u64),
    Canonical(Form),
}

/// How a method stands to a question, which decides its share of the work.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It visits every position that the root reaches, and so costs the same whatever is asked.
    Exhaustive,
    /// It answers just this question, mostly sooner than an exhaustive method and at times far later.
    Shortcut(Odds),
    /// It answers only with luck, but may do so in a game of any size.
    LongShot,
}

/// How likely a shortcut is to beat an exhaustive method.
#[derive(Clone, Copy, PartialEq)]
pub struct Odds {
    /// The most work that it may take on the strength of the game's estimated size.
    pub head_start: u64,
    /// After that it gets one part of work for so many of the exhaustive method's. At least 1.
    pub against: u64,
}

impl Odds {
    pub const EVEN: Self = Self {
        head_start: u64::MAX,
        against: 1,
    };
}

/// Hears of the root and the newest positions of a search that keeps going deeper.
pub type Alarm = Box<dyn FnMut(&[u64], &mut dyn Iterator<Item = &[u64]>) + Send>;

/// Gives a text that is the same only for the same rules and layout, in any run.
pub type Namer = Box<dyn Fn() -> Option<String> + Send>;

/// A question, with all that a method needs to work on it.
pub struct Task<'a> {
    pub search: Search<'a>,
    /// A canonical form. For a question of a sum, any number of them.
    pub root: &'a [u64],
    pub question: Question,
    pub knowledge: &'a mut Knowledge,
    /// Whether some method has met a cycle below this root.
    pub has_met_cycle: bool,
    pub alarm: Option<&'a mut Alarm>,
    pub chain_finder: Option<&'a mut ChainFinder>,
    pub namer: Option<&'a Namer>,
}

impl Task<'_> {
    /// Whether Grundy numbers answer the question.
    pub fn is_of_nimbers(&self) -> bool {
        match self.question {
            Question::SumIsWon => self.search.machine.sums().turn_bit.is_none(),
            question => question == Question::Grundy,
        }
    }

    pub fn favours_a_player(&self) -> bool {
        matches!(
            self.search.machine.endless(self.root),
            Some(Outcome::Win | Outcome::Loss)
        )
    }

    /// Whether a play that never ends is just a draw, in a game without points.
    pub fn is_endless_play_plain(&self) -> bool {
        !self.knowledge.scoring && !self.favours_a_player()
    }

    /// Asks for the game's chains, unless that has been settled. Says whether it has found them.
    pub fn seek_chains(&mut self) -> Result<bool, Halt> {
        // Records take several times the memory, and those of long keys are slow too, unless they
        // are in layers.
        let is_quick =
            self.search.machine.bits() <= MOST_DIRECT_BITS || self.question == Question::Everything;
        let least_saving = if is_quick { 2 } else { 4 };
        let Some(finder) = &mut self.chain_finder else {
            return Ok(false);
        };
        if !matches!(self.knowledge.chains, Chaining::Unsought) {
            return Ok(false);
        }
        self.knowledge.chains = match finder(self.root, least_saving)? {
            Offer::NotHere => Chaining::Unsought,
            Offer::Never => Chaining::Absent,
            Offer::Links(links) => Chaining::Found(Box::new(Chained::new(links, self.search)?)),
        };
        Ok(matches!(self.knowledge.chains, Chaining::Found(_)))
    }

    pub fn report_depth(&mut self, depth: usize, newest: &mut dyn Iterator<Item = &[u64]>) {
        const SUSPICIOUS_DEPTH: usize = 1 << 20;
        if depth > SUSPICIOUS_DEPTH
            && let Some(alarm) = &mut self.alarm
        {
            alarm(self.root, newest);
        }
    }
}

/// A resumable search. It keeps its own stack, since games can be a million plies deep.
///
/// Between two calls of [`rest`](Self::rest) the root stays the same, though the question may not.
pub trait Method: Send {
    fn name(&self) -> MethodName;

    /// `None` if it can't answer the question.
    fn role(&self, task: &Task) -> Option<Role>;

    /// Goes on from where it was, adding what it proves to the knowledge. Gives `None` if the work
    /// runs out first. After anything else, it is rested.
    fn advance(&mut self, task: &mut Task, work: &mut Work) -> Result<Option<Finding>, Halt>;

    /// Drops the search that is under way.
    fn rest(&mut self);
}

/// How an answer was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MethodName {
    Saved,
    Descent,
    Chains,
    Layers,
    Retrograde,
    Rescan,
    DepthLimited,
    AlphaBeta,
    Grundy,
    Couples,
    CanonicalForms,
    Partizan,
}

impl MethodName {
    /// Its name, and why it is chosen.
    pub fn explain(self) -> Text {
        match self {
            Self::Saved => text!("a saved table"),
            Self::Descent => text!("depth-first search of every position (no cycle was met)"),
            Self::Chains => text!(
                "depth-first search of every position, with one look-up for each chain of moves"
            ),
            Self::Layers => text!("every position, layer by layer (each move raises a measure)"),
            Self::Retrograde => text!("retrograde analysis (the game has cycles)"),
            Self::Rescan => text!(
                "retrograde analysis by rescanning (the game has cycles, and its moves aren't stored)"
            ),
            Self::DepthLimited => {
                text!("depth-limited search (the answer lies within a few plies)")
            }
            Self::AlphaBeta => {
                text!("alpha-beta search with cut-offs (not every position is needed)")
            }
            Self::Grundy => text!("Grundy numbers (they are asked for, or the game is a sum)"),
            Self::Couples => text!("search of a sum, with only the Grundy numbers that it needs"),
            Self::CanonicalForms => text!("canonical forms (they are asked for)"),
            Self::Partizan => text!("search of a sum, with canonical forms for its small parts"),
        }
    }
}
