//! What is known of a value in every position at once: which leaf each part of it depends on.

use std::sync::Arc;

use crate::program::{Grid, Members, Type, Value};

/// The one leaf that something depends on. `None` if it is the same in every position.
pub type Source = Option<usize>;

#[derive(Clone)]
pub enum Form {
    Known(Value),
    /// Any function of this leaf alone.
    On(usize),
    Items(Vec<Form>),
    /// With a grid of the same shape.
    Cells(Arc<Grid>, Vec<Form>),
    /// A list in which each item may be missing. A set has an entry for each value of its domain.
    Sparse(Vec<Entry>),
}

#[derive(Clone)]
pub struct Entry {
    pub is_there: Form,
    pub item: Form,
}

/// `None` for two different leaves.
pub fn common(a: Source, b: Source) -> Option<Source> {
    (a.is_none() || b.is_none() || a == b).then(|| a.or(b))
}

/// `None` if the forms depend on several leaves.
pub fn common_source<'f>(forms: impl IntoIterator<Item = &'f Form>) -> Option<Source> {
    forms
        .into_iter()
        .try_fold(None, |so_far, form| common(so_far, form.source()?))
}

impl Form {
    pub fn truth(truth: bool) -> Self {
        Form::Known(truth.into())
    }

    pub fn known(&self) -> Option<&Value> {
        if let Form::Known(value) = self {
            Some(value)
        } else {
            None
        }
    }

    /// `None` if it depends on several leaves.
    pub fn source(&self) -> Option<Source> {
        match self {
            Form::Known(_) => Some(None),
            Form::On(leaf) => Some(Some(*leaf)),
            Form::Items(parts) | Form::Cells(_, parts) => common_source(parts),
            Form::Sparse(entries) => common_source(
                entries
                    .iter()
                    .flat_map(|entry| [&entry.is_there, &entry.item]),
            ),
        }
    }

    /// A value that is right in all the parts that are known.
    pub fn sample(&self) -> Value {
        match self {
            Form::Known(value) => value.clone(),
            Form::On(_) => Value::None,
            Form::Items(items) => Value::list(items.iter().map(Form::sample)),
            Form::Cells(shape, cells) => {
                let mut grid = Grid::clone(shape);
                for (index, cell) in cells.iter().enumerate() {
                    grid.put(index, cell.known().map_or(0, Value::int));
                }
                grid.into()
            }
            Form::Sparse(entries) => {
                let present = entries
                    .iter()
                    .filter(|entry| entry.is_there.sample().is_true());
                Value::list(present.map(|entry| entry.item.sample()))
            }
        }
    }

    pub fn set_of(
        members: &Members,
        mut is_there: impl FnMut(&Value) -> Option<Form>,
    ) -> Option<Self> {
        let entry = |member: &Value| {
            Some(Entry {
                is_there: is_there(member)?,
                item: Form::Known(member.clone()),
            })
        };
        members
            .values
            .iter()
            .map(entry)
            .collect::<Option<_>>()
            .map(Form::Sparse)
    }

    /// The same with its outermost parts apart, if it is a constant that has some.
    pub fn spread(self, ty: &Type) -> Option<Self> {
        Some(match (self, ty) {
            (Form::Known(set), Type::Set(members)) => Self::set_of(members, |member| {
                Some(Form::truth(set.items().contains(member)))
            })?,
            (Form::Known(Value::List(items)), _) => {
                Form::Items(items.iter().cloned().map(Form::Known).collect())
            }
            (Form::Known(Value::Grid(grid)), _) => {
                let cells = grid
                    .cells
                    .iter()
                    .map(|&held| Form::Known(Value::Int(held.into())));
                Form::Cells(grid.clone(), cells.collect())
            }
            (form, _) => form,
        })
    }

    /// The items of a list whose length is known.
    pub fn items(self) -> Option<Vec<Form>> {
        let is_sure = |entry: Entry| Some(entry.is_there.known()?.is_true().then_some(entry.item));
        let sure: Option<Vec<_>> = self.entries()?.into_iter().map(is_sure).collect();
        Some(sure?.into_iter().flatten().collect())
    }

    pub fn entries(self) -> Option<Vec<Entry>> {
        match self.spread(&Type::Unknown)? {
            Form::Items(items) => Some(
                items
                    .into_iter()
                    .map(|item| Entry {
                        is_there: Form::truth(true),
                        item,
                    })
                    .collect(),
            ),
            Form::Sparse(entries) => Some(entries),
            _ => None,
        }
    }

    /// Whether a list has a value as an item. Its items must be known.
    pub fn has(entries: &[Entry], sought: &Value) -> Option<Form> {
        let mut matching = Vec::new();
        for entry in entries {
            if entry.item.known()? == sought {
                matching.push(&entry.is_there);
            }
        }
        Some(match common_source(matching.iter().copied())? {
            Some(leaf) => Form::On(leaf),
            None => Form::truth(matching.iter().any(|is_there| is_there.sample().is_true())),
        })
    }
}
