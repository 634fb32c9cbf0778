//! What can be set in a game, for a front end to offer.

use serde::Serialize;

use super::position::Position;
use crate::base::Result;
use crate::check::{Checker, Typed};
use crate::program::{Blank, Bounds, Kind, Program, Type, Value};
use crate::syntax::ast::DeclarationKind;

/// Of a longer list, only the first items are offered one by one.
const MOST_ITEMS: usize = 8;

/// A param, a state or the mover, with its value in one position.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Control {
    /// What stands before the `=` of a setting.
    pub name: String,
    /// What stands after it.
    pub value: String,
    /// Whether it is a param, whose setting leads back to the start.
    pub is_param: bool,
    /// Whether it takes a setting to have this value.
    pub is_set: bool,
    /// The values that it can take.
    pub input: Input,
    /// If it is a list of ints, its first items, under names such as `heaps[1]`.
    pub items: Vec<Control>,
}

/// The values of a [`Control`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Input {
    /// An int, within the bounds if its type has any.
    Int {
        /// The least.
        low: Option<i64>,
        /// The greatest.
        high: Option<i64>,
    },
    /// `true` or `false`.
    Bool,
    /// One of some names.
    Choice {
        /// The names.
        options: Vec<String>,
    },
    /// Anything else, as it would be typed.
    Text,
}

impl Input {
    fn of(ty: &Type) -> Self {
        match ty {
            Type::Int(bounds) => Input::Int {
                low: bounds.map(|Bounds { low, .. }| low),
                high: bounds.map(|Bounds { high, .. }| high),
            },
            Type::Bool => Input::Bool,
            Type::Symbol(Kind::Named(names), blank) => {
                let mut options = names.values.clone();
                if *blank != Blank::Never {
                    options.push("empty".to_owned());
                }
                Input::Choice { options }
            }
            _ => Input::Text,
        }
    }
}

impl Control {
    fn of_state(program: &Program, name: &str, value: &Value, ty: &Type) -> Self {
        let mut items = Vec::new();
        let has_numbered_items = match ty {
            Type::Array(dimension, _) => dimension.names.is_none(),
            _ => matches!(ty, Type::List(..)),
        };
        if has_numbered_items && let Some(item_type @ Type::Int(_)) = ty.item() {
            for (item, index) in value.items().iter().take(MOST_ITEMS).zip(0..) {
                let name = format!("{name}[{}]", i128::from(ty.first_index()) + index);
                items.push(Self::of_state(program, &name, item, item_type));
            }
        }
        Self {
            name: name.to_owned(),
            value: program.printer().setting(value, ty),
            is_param: false,
            is_set: false,
            input: Input::of(ty),
            items,
        }
    }

    fn of_param(checker: &Checker, program: &Program, name: &str) -> Option<Self> {
        let Typed { value, ty } = checker.declared_value(name)?;
        Some(Self {
            is_param: true,
            is_set: checker.params.iter().any(|(set, _)| set == name),
            items: Vec::new(),
            ..Self::of_state(program, name, &value, &ty)
        })
    }

    /// The setting that gives it this value.
    pub fn setting(&self) -> String {
        format!("{}={}", self.name, self.value)
    }
}

impl Position {
    /// The params, the states, and last the mover. The settings of those that are set lead here
    /// from the file's start.
    ///
    /// ```
    /// use zug::api::{Bundled, Session};
    ///
    /// let mut session = Session::default();
    /// let start = session.load("game", Bundled::find("take-away").unwrap().text())?;
    /// let later = session.play(&start, "take(3)")?;
    /// let controls = later.controls()?;
    /// let set = controls.iter().filter(|it| it.is_set).map(|it| it.setting());
    /// assert_eq!(Vec::from_iter(set), ["stones=18", "mover=second"]);
    /// # Ok::<(), zug::Error>(())
    /// ```
    pub fn controls(&self) -> Result<Vec<Control>> {
        let checker = self.checker();
        let program = checker.program()?;
        let state = self.state()?;
        let mut controls = Vec::new();
        for declaration in checker.book.declarations() {
            if let DeclarationKind::Param(binding) = &declaration.kind {
                controls.extend(Control::of_param(checker, program, &binding.name.text));
            }
        }
        for (number, field) in program.fields.iter().enumerate() {
            let value = &state.fields[number];
            controls.push(Control {
                is_set: *value != program.start.fields[number],
                ..Control::of_state(program, &field.name, value, &field.ty)
            });
        }
        controls.push(Control {
            is_set: state.mover != program.start.mover,
            ..Control::of_state(program, "mover", &state.mover.into(), &program.players.ty())
        });
        Ok(controls)
    }
}
