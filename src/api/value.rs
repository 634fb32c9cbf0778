//! The values of games, apart from any game.

use std::cmp::Ordering;
use std::fmt;

use super::questions::too_long;
use super::session::Session;
use crate::base::{Lang, Result};
use crate::report::{Look, draw_thermograph};
use crate::values::{Canonical, Dyadic};

/// The canonical form of a short game. It displays as `canonical` prints it.
///
/// ```
/// use std::cmp::Ordering;
///
/// let mut session = zug::api::Session::default();
/// let value = session.value("{3 || 2* | 1*} + {0 | 1}")?;
/// assert_eq!(value.to_string(), "{7/2|{5/2*|3/2*}}");
/// assert_eq!([value.temperature(), value.mean()], ["3/4", "11/4"]);
/// assert_eq!(value.sign(), Some(Ordering::Greater));
/// assert_eq!(session.value("^ - *")?.sign(), None);
/// # Ok::<(), zug::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameValue {
    form: Canonical,
    sign: Option<Ordering>,
    temperature: String,
    mean: String,
}

impl GameValue {
    /// How it compares with 0. `None` if whoever moves first wins.
    pub fn sign(&self) -> Option<Ordering> {
        self.sign
    }

    /// Such as `3/4`. That of an integer is -1.
    pub fn temperature(&self) -> &str {
        &self.temperature
    }

    /// Such as `9/4`.
    pub fn mean(&self) -> &str {
        &self.mean
    }

    /// An `svg` element.
    pub fn thermograph(&self, lang: Lang) -> String {
        draw_thermograph(&self.form, Look::plain(lang))
    }
}

impl fmt::Display for GameValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.form.fmt(f)
    }
}

impl Session {
    /// Reads a value as a query does. It may be a sum or a difference, with round brackets.
    pub fn value(&mut self, text: &str) -> Result<GameValue> {
        self.job(|session| {
            let budget = session.budget();
            let form = Canonical::read(text, budget)?;
            if form.chars() > Canonical::MOST_CHARS {
                return Err(too_long().into());
            }
            let zero = Canonical::from(Dyadic::default());
            let sign = match (
                form.is_at_most(&zero, budget)?,
                zero.is_at_most(&form, budget)?,
            ) {
                (true, true) => Some(Ordering::Equal),
                (true, false) => Some(Ordering::Less),
                (false, true) => Some(Ordering::Greater),
                (false, false) => None,
            };
            let heat = form.thermograph(|| budget.check())?;
            Ok(GameValue {
                sign,
                temperature: heat.temperature.to_string(),
                mean: heat.mean.to_string(),
                form,
            })
        })
    }
}
