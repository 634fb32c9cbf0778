//! Storing a value as another type: the checks and changes that a `Conversion` stands for.

use std::sync::Arc;

use super::grid::Grid;
use super::picture::read_picture;
use super::{Blank, Conversion, Members, Printer, Style, Type, Value};
use crate::base::{Diagnostic, Error, Result, listing, text};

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
