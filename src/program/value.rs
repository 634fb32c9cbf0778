//! Values as the interpreter holds them. They carry no types: the tree does.

use std::sync::Arc;

use super::cell::Cell;
use super::grid::Grid;
use crate::base::broken;
use crate::game::Outcome;
use crate::values::Canonical;

/// Copying or comparing this many items or cells takes about as long as a step of the rules.
pub const ITEMS_PER_STEP: u64 = 8;
/// A grid's cells are bytes, so far more of them are copied in that time.
const CELLS_COPIED_PER_STEP: u64 = 128;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    #[default]
    None,
    /// Also a bool, a letter, a player or an enum's value.
    Int(i64),
    Cell(Cell),
    /// Also an array, or a set's members in the order of its domain.
    List(Arc<Vec<Value>>),
    Grid(Arc<Grid>),
    Move(Arc<Move>),
    Canonical(Arc<Canonical>),
}

/// One move: the index of its `move` declaration, and its arguments.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    pub family: usize,
    pub args: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Player {
    First = 1,
    Second = 2,
}

/// A position, unpacked.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub fields: Vec<Value>,
    pub mover: Player,
}

impl Player {
    pub const BOTH: [Player; 2] = [Player::First, Player::Second];

    pub fn other(self) -> Self {
        if self == Player::First {
            Player::Second
        } else {
            Player::First
        }
    }

    /// Who wins, if this player is to move.
    pub fn winner(self, outcome: Outcome) -> Option<Self> {
        match outcome {
            Outcome::Win => Some(self),
            Outcome::Draw => None,
            Outcome::Loss => Some(self.other()),
        }
    }

    pub fn index(self) -> usize {
        self as usize - 1
    }
}

impl Value {
    pub fn list(items: impl IntoIterator<Item = Value>) -> Self {
        Value::List(Arc::new(items.into_iter().collect()))
    }

    /// Stops the work, since the checker has promised another kind of value here.
    #[cold]
    #[inline(never)]
    #[track_caller]
    fn is_no(&self, wanted: &str) -> ! {
        broken(&format!(
            "{wanted} was needed, and {found:.60} was found",
            found = format!("{self:?}")
        ))
    }

    #[inline]
    #[track_caller]
    pub fn int(&self) -> i64 {
        if let Value::Int(n) = *self {
            n
        } else {
            self.is_no("an int")
        }
    }

    /// As a condition, a query's `none` doesn't hold.
    #[inline]
    #[track_caller]
    pub fn is_true(&self) -> bool {
        !self.is_none() && self.int() != 0
    }

    pub fn is_none(&self) -> bool {
        matches!(self, Value::None)
    }

    /// Whether this is `none`, or a list with a `none` in it at any depth.
    pub fn holds_none(&self) -> bool {
        match self {
            Value::List(items) => items.iter().any(Value::holds_none),
            _ => self.is_none(),
        }
    }

    #[inline]
    #[track_caller]
    pub fn cell(&self) -> Cell {
        if let Value::Cell(cell) = *self {
            cell
        } else {
            self.is_no("a cell")
        }
    }

    #[track_caller]
    pub fn player(&self) -> Player {
        match self {
            Value::Int(1) => Player::First,
            Value::Int(2) => Player::Second,
            _ => self.is_no("a player"),
        }
    }

    #[inline]
    #[track_caller]
    pub fn items(&self) -> &[Value] {
        if let Value::List(items) = self {
            items
        } else {
            self.is_no("a list")
        }
    }

    #[track_caller]
    pub fn items_mut(&mut self) -> &mut Vec<Value> {
        match self {
            Value::List(items) => Arc::make_mut(items),
            other => other.is_no("a list"),
        }
    }

    #[inline]
    #[track_caller]
    pub fn grid(&self) -> &Grid {
        if let Value::Grid(grid) = self {
            grid
        } else {
            self.is_no("a grid")
        }
    }

    #[track_caller]
    pub fn grid_mut(&mut self) -> &mut Grid {
        match self {
            Value::Grid(grid) => Arc::make_mut(grid),
            other => other.is_no("a grid"),
        }
    }

    pub fn letters(&self) -> String {
        self.items().iter().map(Value::letter).collect()
    }

    /// A letter's bounds take in the surrogates, so a saved table may hold a code that is none.
    pub fn letter(&self) -> char {
        let Ok(code) = u32::try_from(self.int()) else {
            self.is_no("a letter")
        };
        char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
    }

    /// The steps that it takes to change the item at the end of a path. The first shared list on
    /// the way is copied, and that makes all below it shared.
    pub fn steps_to_change(&self, path: &[usize]) -> u64 {
        let mut places = path.iter();
        let way = std::iter::successors(Some(self), |value| {
            let at = *places.next()?;
            // Compiled code may ask before it has checked the path, which then ends early.
            match value {
                Value::List(items) => items.get(at),
                _ => None,
            }
        });
        let mut is_shared = false;
        let mut steps = 0;
        for value in way {
            let (holders, copying) = match value {
                Value::List(items) => (
                    Arc::strong_count(items),
                    items.len() as u64 / ITEMS_PER_STEP,
                ),
                Value::Grid(grid) => (
                    Arc::strong_count(grid),
                    grid.cells.len() as u64 / CELLS_COPIED_PER_STEP,
                ),
                _ => break,
            };
            is_shared |= holders > 1;
            if is_shared {
                steps += copying;
            }
        }
        steps
    }

    /// How many plain values are inside, which is the work of comparing or printing this.
    pub fn weight(&self) -> u64 {
        match self {
            Value::List(items)
                if matches!(
                    items.first(),
                    Some(Value::List(_) | Value::Grid(_) | Value::Canonical(_))
                ) =>
            {
                items.iter().map(|item| item.weight().max(1)).sum()
            }
            Value::List(items) => items.len() as u64,
            Value::Grid(grid) => grid.size.area() as u64 / ITEMS_PER_STEP + 1,
            Value::Canonical(value) => {
                value.chars().min(Canonical::MOST_CHARS) / ITEMS_PER_STEP + 1
            }
            _ => 1,
        }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Value::Int(truth.into())
    }
}

impl From<Player> for Value {
    fn from(player: Player) -> Self {
        Value::Int(player as i64)
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Value::Int(count as i64)
    }
}

impl From<Grid> for Value {
    fn from(grid: Grid) -> Self {
        Value::Grid(Arc::new(grid))
    }
}

impl From<Canonical> for Value {
    fn from(value: Canonical) -> Self {
        Value::Canonical(Arc::new(value))
    }
}

impl From<Move> for Value {
    fn from(made: Move) -> Self {
        Value::Move(Arc::new(made))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Value::list(
            text.chars()
                .map(|letter| Value::Int(u32::from(letter).into())),
        )
    }
}
