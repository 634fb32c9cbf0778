//! Which types can be stored as which.

use super::{Blank, Bounds, Kind, Type};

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
            (Type::Cell(_), Type::Cell(size)) => Some(if size.is_some() { OnBoard } else { Keep }),
            (_, Type::Grid(..)) if from.is_text() => Some(Picture),
            (_, Type::Grid(_, kind)) => {
                inner(from, &Type::Symbol(kind.clone(), Blank::Empty)).map(Fill)
            }
            (Type::Array(a, x), Type::Array(b, y)) if a == b && x.depth() == y.depth() => {
                inner(x, y).map(|each| if *each == Keep { Keep } else { Items(each) })
            }
            (_, Type::Array(_, item)) => {
                match (
                    inner(from, item),
                    from.item().and_then(|each| Self::between(each, item)),
                ) {
                    (Some(fill), Some(each)) => Some(FillOrItems(fill, Box::new(each))),
                    (fill, each) => fill.map(Fill).or(each.map(|each| Items(Box::new(each)))),
                }
            }
            (_, Type::List(most, item)) => inner(from.item()?, item).map(|each| {
                if most.is_none() && *each == Keep {
                    Keep
                } else {
                    Items(each)
                }
            }),
            (_, Type::Set(members)) => inner(from.item()?, &members.ty).map(Items),
            _ => None,
        }
    }
}
