//! Storing a value as another type: which stores are allowed, and what they check and do.

use std::sync::Arc;

use super::grid::Grid;
use super::{Blank, Bounds, EMPTY, Kind, Members, Printer, Size, Style, Type, Value};
use crate::base::{Diagnostic, Error, Result, listing, text};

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

fn misfit(value: &Value, to: &Type) -> Error {
    let value = Printer::bare(to).write(value, to, Style::Plain);
    let error = Diagnostic::new(text!("{value} doesn't fit the type `{to}`", value, to));
    match to {
        Type::Int(_) => error
            .hint(text!(
                "widen the bounds, or declare it as `int`, which has none"
            ))
            .into(),
        Type::Symbol(..) => error
            .hint(text!("test the cell before you use what it holds"))
            .into(),
        _ => error.into(),
    }
}

pub fn convert(value: Value, how: &Conversion, to: &Type) -> Result<Value> {
    Ok(match (how, to) {
        (Conversion::Keep, _) => value,
        _ if value.is_none() => return Err(misfit(&value, to)),
        (Conversion::Bound, _) if to.bounds().contains(value.int()) => value,
        (Conversion::OnBoard, Type::Cell(Some(size))) if size.index(value.cell()).is_some() => {
            value
        }
        (Conversion::Picture | Conversion::Fill(_), Type::Grid(..)) if value.holds_none() => {
            return Err(misfit(&Value::None, to));
        }
        (Conversion::Picture, Type::Grid(size, kind)) => {
            read_picture(&value.letters(), *size, kind)?.into()
        }
        (Conversion::Fill(each), Type::Grid(size, kind)) => Grid::filled(
            *size,
            convert(value, each, &Type::Symbol(kind.clone(), Blank::Empty))?.int(),
        )
        .into(),
        (Conversion::Fill(each), Type::Array(dimension, item)) => {
            Value::List(Arc::new(vec![convert(value, each, item)?; dimension.len]))
        }
        (Conversion::FillOrItems(fill, each), Type::Array(dimension, item)) => {
            match convert(value.clone(), fill, item) {
                Ok(filler) => Value::List(Arc::new(vec![filler; dimension.len])),
                Err(error) if value.items().len() != dimension.len => return Err(error),
                Err(_) => convert_items(value, each, to)?,
            }
        }
        (Conversion::Items(each), _) => convert_items(value, each, to)?,
        _ => return Err(misfit(&value, to)),
    })
}

fn convert_items(mut value: Value, each: &Conversion, to: &Type) -> Result<Value> {
    let count = value.items().len();
    match to {
        Type::Array(dimension, _) if count != dimension.len => {
            let needed = dimension.len;
            return Err(text!(
                "`{to}` needs {needed} {needed|item|items}, but this has {count}",
                to,
                needed,
                count
            )
            .into());
        }
        Type::List(Some(most), _) if count > *most => return Err(to.overfull()),
        _ => {}
    }
    if *each != Conversion::Keep
        && let Some(ty) = to.item()
    {
        for item in value.items_mut() {
            *item = convert(std::mem::take(item), each, ty)?;
        }
    }
    let Type::Set(members) = to else {
        return Ok(value);
    };
    let mut places = value
        .items()
        .iter()
        .map(|item| members.place_of(item))
        .collect::<Result<Vec<_>>>()?;
    places.sort_unstable();
    places.dedup();
    Ok(Value::list(
        places
            .into_iter()
            .map(|place| members.values[place].clone()),
    ))
}

impl Type {
    /// The error for one item more than a list has room for.
    pub fn overfull(&self) -> Error {
        Diagnostic::new(text!(
            "there are too many items for the type `{to}`",
            to = self
        ))
        .hint(text!(
            "raise the list's capacity; room that isn't used costs nothing"
        ))
        .into()
    }
}

impl Members {
    pub fn place_of(&self, value: &Value) -> Result<usize> {
        self.place(value).ok_or_else(|| {
            let write = |value| Printer::bare(&self.ty).write(value, &self.ty, Style::Source);
            let domain = listing(self.values.iter().map(write));
            text!(
                "{value} is not among the values that this set may hold: {domain}",
                value = write(value),
                domain
            )
            .into()
        })
    }
}

/// The character for `empty`, then for each value: its first letter, or its number if the
/// first letters don't differ.
pub fn picture_marks(kind: &Kind) -> Vec<char> {
    let Kind::Named(names) = kind else {
        return vec!['.', '#'];
    };
    let mut marks: Vec<char> = names
        .values
        .iter()
        .filter_map(|name| name.chars().next())
        .collect();
    if marks
        .iter()
        .enumerate()
        .any(|(at, mark)| marks[..at].contains(mark))
    {
        marks = ('1'..='9')
            .chain('A'..='Z')
            .chain('a'..='z')
            .chain('Ā'..)
            .take(marks.len())
            .collect();
    }
    std::iter::once('.').chain(marks).collect()
}

fn read_picture(picture: &str, size: Size, kind: &Kind) -> Result<Grid> {
    let (rows, marks) = (picture.split('/').collect::<Vec<_>>(), picture_marks(kind));
    if rows.len() != size.rows || rows.iter().any(|row| row.chars().count() != size.cols) {
        let Size { cols, rows } = size;
        let message = text!(
            "the picture must have {rows} {rows|row|rows} of {cols} {cols|cell|cells}",
            rows,
            cols
        );
        return Err(Diagnostic::new(message)
            .hint(text!("write the top row first, with `/` between the rows"))
            .into());
    }
    let mut grid = Grid::filled(size, EMPTY);
    for (cell, mark) in grid
        .cells
        .iter_mut()
        .zip(rows.iter().rev().flat_map(|row| row.chars()))
    {
        *cell = marks
            .iter()
            .position(|&known| known == mark)
            .ok_or_else(|| {
                let hint = match kind {
                    Kind::Named(names) if marks.get(1) == Some(&'1') => {
                        text!(
                            "the first letters of {names} must differ for a picture to use them",
                            names = listing(&names.values)
                        )
                    }
                    _ => text!(
                        "this board's cells are written as {marks}",
                        marks = listing(marks.iter().map(|mark| format!("`{mark}`")))
                    ),
                };
                Diagnostic::new(text!("`{mark}` stands for nothing in this picture", mark))
                    .hint(hint)
            })? as u8;
    }
    Ok(grid)
}
