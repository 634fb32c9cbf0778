//! The value of a query.

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::base::Lang;
use crate::check::Typed;
use crate::program::{Program, Style, Type, Value};
use crate::report::{Datum, Look, draw_thermograph};

/// The value of a query. It displays as the `zug` command prints it, and serialises as it stands
/// in the command's JSON.
#[derive(Clone)]
pub struct Answer {
    program: Arc<Program>,
    typed: Typed,
    text: String,
}

impl Answer {
    pub(super) fn new(program: &Arc<Program>, typed: Typed) -> Self {
        Self {
            text: program
                .printer()
                .write(&typed.value, &typed.ty, Style::Plain),
            program: program.clone(),
            typed,
        }
    }

    /// The answer, if it is true or false.
    pub fn as_bool(&self) -> Option<bool> {
        let Typed { value, ty } = &self.typed;
        (*ty == Type::Bool).then(|| value.is_true())
    }

    /// The answer, if it is an int and not `none`.
    pub fn as_int(&self) -> Option<i64> {
        let Typed { value, ty } = &self.typed;
        let is_int = matches!(ty, Type::Int(_)) && !value.is_none();
        is_int.then(|| value.int())
    }

    /// Whether it is the value of a game, such as `canonical` gives, or a list of them. In JSON each is
    /// a text.
    pub fn has_game_values(&self) -> bool {
        self.typed.ty.any(&|ty| *ty == Type::Canonical)
    }

    /// An `svg` element, if the answer is the value of a game.
    pub fn thermograph(&self, lang: Lang) -> Option<String> {
        match &self.typed.value {
            Value::Canonical(value) => Some(draw_thermograph(value, Look::plain(lang))),
            _ => None,
        }
    }

    /// Whether the answer is `none`.
    pub fn is_none(&self) -> bool {
        self.typed.value.is_none()
    }
}

impl PartialEq for Answer {
    fn eq(&self, other: &Self) -> bool {
        self.typed == other.typed && self.text == other.text
    }
}

impl fmt::Debug for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Answer").field(&self.text).finish()
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Datum::new(&self.program, &self.typed.value, &self.typed.ty).serialize(serializer)
    }
}
