//! Settings whose values come from a program, and so are never read as text.

use serde::{Deserialize, Serialize};

use super::position::Position;
use super::session::Session;
use crate::base::{Result, Source, Span, broken, tidy};
use crate::syntax::ast::{self, ExprKind, Origin};
use crate::syntax::{NESTING_LIMIT, setting_of, too_deep};

/// A value in the form that JSON gives it, so an answer can be set again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// The language's `empty`, which JSON has as `null` here.
    Empty,
    /// `true` or `false`.
    Bool(bool),
    /// An int.
    Int(i64),
    /// By the type of what is set: a text, a letter, a picture, a cell, a player or an enum's value.
    Text(String),
    /// By the type of what is set: a list, an array, a set, or a cell's column and row.
    List(Vec<Value>),
}

/// A name with a value, or with values to sweep over.
///
/// ```
/// use zug::api::{Bundled, Session, Setting, Value};
///
/// let mut session = Session::default();
/// let nim = session.load("nim", Bundled::named("nim")?.text())?;
/// let heaps = Value::List(vec![Value::Int(3), Value::Int(5)]);
/// let settings = [Setting::one("heaps", heaps)?, Setting::one("heaps[2]", Value::Int(3))?];
/// let start = session.set_values(&nim, &settings)?;
/// assert_eq!(session.evaluate(&start, "loss")?.as_bool(), Some(true));
/// # Ok::<(), zug::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Setting(ast::Setting);

pub(super) fn parsed(settings: &[Setting]) -> Vec<ast::Setting> {
    settings.iter().map(|setting| setting.0.clone()).collect()
}

impl Value {
    /// Every part has the place of the whole.
    fn literal(&self, span: &Span, depth: usize) -> Result<ast::Expr> {
        let kind = match self {
            Value::Empty => ExprKind::Name("empty".to_owned()),
            Value::Bool(truth) => ExprKind::Bool(*truth),
            Value::Int(n) => ExprKind::Int(*n),
            Value::Text(text) => ExprKind::Text(tidy(text)),
            Value::List(_) if depth == NESTING_LIMIT => return Err(too_deep(span).into()),
            Value::List(items) => {
                let items = items.iter().map(|item| item.literal(span, depth + 1));
                ExprKind::List(items.collect::<Result<_>>()?)
            }
        };
        let span = span.clone();
        Ok(ast::Expr { kind, span })
    }
}

impl Setting {
    /// Gives a param, a state, one of their items or `mover` this value.
    pub fn one(name: &str, value: Value) -> Result<Self> {
        Self::new(name, &value, Origin::Value)
    }

    /// Sweeps it over these values, even if there is only one.
    pub fn each(name: &str, values: Vec<Value>) -> Result<Self> {
        Self::new(name, &Value::List(values), Origin::Values)
    }

    fn new(name: &str, value: &Value, origin: Origin) -> Result<Self> {
        /// A message shows so many characters of the value.
        const SHOWN: usize = 100;
        let name = tidy(name);
        let json = serde_json::to_string(value).unwrap_or_else(|_| broken("a value isn't JSON"));
        let mut shown: String = json.chars().take(SHOWN).collect();
        if shown.len() < json.len() {
            shown.push('…');
        }
        // Only the name is parsed. The rest is there for messages to point at.
        let source = Source::new("setting", format!("{name}={shown}"));
        let value = value.literal(&source.span(name.len() + 1..source.text.len()), 0)?;
        Ok(Self(setting_of(
            &source.span(0..name.len()),
            value,
            origin,
        )?))
    }
}

impl Position {
    /// Whether a setting names something that this game can set.
    pub fn can_set(&self, setting: &Setting) -> bool {
        self.checker().target(&setting.0).is_ok()
    }
}

impl Session {
    /// As [`set`](Self::set), with values.
    pub fn set_values(&mut self, position: &Position, settings: &[Setting]) -> Result<Position> {
        self.apply(position, &parsed(settings))
    }

    /// Fails unless a setting's values have the type of what it sets. Bounds aren't looked at.
    pub fn check_setting(&mut self, position: &Position, setting: &Setting) -> Result<()> {
        self.job(|_| {
            position.checker().target(&setting.0)?;
            position.checker().setting_source(&setting.0).map(drop)
        })
    }
}
