//! Which types can be stored as which.

use super::{Blank, Bounds, Kind, Part, Type};

/// What storing a value of one type as another does to it.
#[derive(Clone, Debug, PartialEq)]
pub enum Conversion {
    Keep,
    /// Checks a scalar against the bounds of the new type.
    Bound,
    OnBoard,
    /// Fills an array or a grid with one value.
    Fill(Box<Conversion>),
    /// Converts the items one by one, into an array, a list or a set.
    Items(Box<Conversion>),
    /// Fills if the value will do for an item, and otherwise goes item by item.
    FillOrItems(Box<Conversion>, Box<Conversion>),
    Picture,
    /// Makes a grid of its rows, and converts each of their items.
    Rows(Box<Conversion>),
    /// Gives an int or a cell its code as a symbol.
    Encode,
    /// The inverse, for a symbol of this kind. It fails for `empty`.
    Decode(Kind),
    /// Both in turn, unless the symbol is `empty` or `outside`.
    Recode(Kind),
    /// Takes a member of a piece, or of each piece of a grid. No store does this.
    Part(Part),
    /// Reads the ints or the texts at this depth as values of games. Only a query does this.
    Canonical(usize),
}

impl Conversion {
    /// `None` if no value of type `from` can be stored as `to`.
    pub fn between(from: &Type, to: &Type) -> Option<Conversion> {
        use Conversion::*;
        let inner = |from, to| Self::between(from, to).map(Box::new);
        let within = |from: Bounds, to: Bounds| {
            if to.low <= from.low && from.high <= to.high {
                Keep
            } else {
                Bound
            }
        };
        match (from, to) {
            _ if from == to => Some(Keep),
            (Type::Unknown, _) | (_, Type::Unknown) => Some(Keep),
            (Type::Int(_), Type::Int(_)) => Some(within(from.bounds(), to.bounds())),
            (Type::Symbol(Kind::Any, _), Type::Symbol(_, Blank::Never)) => None,
            (Type::Symbol(a, _), Type::Symbol(b, _)) if a == b || *a == Kind::Any => {
                Some(within(from.bounds(), to.bounds()))
            }
            (Type::Symbol(Kind::Cell(_), _), Type::Symbol(Kind::Cell(None), _)) => {
                Some(within(from.bounds(), to.bounds()))
            }
            (Type::Symbol(kind @ Kind::Cell(_), _), Type::Symbol(Kind::Cell(_), _))
            | (Type::Symbol(kind @ Kind::Number(_), _), Type::Symbol(Kind::Number(_), _)) => {
                Some(Recode(kind.clone()))
            }
            (Type::Int(_), Type::Symbol(Kind::Number(_), _))
            | (Type::Cell(_), Type::Symbol(Kind::Cell(_), _)) => Some(Encode),
            (Type::Symbol(kind @ Kind::Number(_), _), Type::Int(_))
            | (Type::Symbol(kind @ Kind::Cell(_), _), Type::Cell(_)) => Some(Decode(kind.clone())),
            (Type::Cell(_), Type::Cell(size)) => Some(if size.is_some() { OnBoard } else { Keep }),
            (_, Type::Grid(..)) if from.is_text() => Some(Picture),
            (_, Type::Grid(_, kind, _)) if let Some(row) = from.item() => inner(
                row.item()?,
                &Type::Symbol(kind.clone(), Blank::EmptyOrOutside),
            )
            .map(Rows),
            (_, Type::Grid(_, kind, _)) => {
                inner(from, &Type::Symbol(kind.clone(), Blank::Empty)).map(Fill)
            }
            (Type::Array(a, x), Type::Array(b, y)) if a == b && x.depth() == y.depth() => {
                Self::between(x, y).map(Self::of_each_item)
            }
            (_, Type::Array(_, item)) => {
                // A list of lists is far more likely to be the items than one grid for them all.
                let fill = inner(from, item).filter(|fill| !fill.reads_rows());
                let each = from.item().and_then(|each| inner(each, item));
                match (fill, each) {
                    (Some(fill), Some(each)) => Some(FillOrItems(fill, each)),
                    (Some(fill), None) => Some(Fill(fill)),
                    (None, Some(each)) => Some(Items(each)),
                    (None, None) => None,
                }
            }
            (_, Type::List(None, item)) => {
                Self::between(from.item()?, item).map(Self::of_each_item)
            }
            (_, Type::List(Some(_), item)) => inner(from.item()?, item).map(Items),
            (_, Type::Set(members)) => inner(from.item()?, &members.ty).map(Items),
            _ => None,
        }
    }

    fn reads_rows(&self) -> bool {
        match self {
            Conversion::Fill(each) | Conversion::Items(each) | Conversion::FillOrItems(_, each) => {
                each.reads_rows()
            }
            _ => matches!(self, Conversion::Rows(_)),
        }
    }

    /// This conversion for each item, where their number needs no check.
    fn of_each_item(self) -> Conversion {
        match self {
            Conversion::Keep => Conversion::Keep,
            each => Conversion::Items(Box::new(each)),
        }
    }
}
