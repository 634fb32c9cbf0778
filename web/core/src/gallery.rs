//! The bundled games.

use serde::Serialize;
use zug::Error;
use zug::api::{Bundled, Lang};

use crate::workshop::Workshop;

/// An empty board says little, so a cover may show a game after up to so many plies.
const PLIES_ON_COVER: usize = 7;

#[derive(Serialize)]
pub struct Entry {
    name: &'static str,
    family: &'static str,
    en: Description,
    ru: Description,
    rules: &'static str,
}

#[derive(Serialize)]
struct Description {
    title: String,
    about: String,
}

impl Description {
    fn of(game: &Bundled, lang: Lang) -> Self {
        Self {
            title: lang.describe(&game.title()).to_owned(),
            about: lang.describe(&game.rules()).to_owned(),
        }
    }
}

pub fn games() -> Vec<Entry> {
    let games = Bundled::all().into_iter().map(|game| Entry {
        name: game.name(),
        family: game.family(),
        en: Description::of(&game, Lang::En),
        ru: Description::of(&game, Lang::Ru),
        rules: game.text(),
    });
    games.collect()
}

pub fn cover(shop: &mut Workshop, name: &str) -> Result<Option<String>, Error> {
    let Some(game) = Bundled::find(name) else {
        return Ok(None);
    };
    let session = shop.session();
    let mut line = vec![session.load(name, game.text())?];
    while line.len() <= 2 * PLIES_ON_COVER {
        let mut moves = match session.moves(&line[line.len() - 1]) {
            // They may be endless.
            Err(error) if error.is_limit() => break,
            moves => moves?,
        };
        if moves.is_empty() {
            break;
        }
        // Any spread of the choices will do, so long as it is the same each time.
        let choice = (moves.len() * 2 / 3 + line.len() * line.len()) % moves.len();
        line.push(moves.swap_remove(choice).to);
    }
    let first_half = line[..=line.len() / 2].iter();
    let sketches: Vec<Option<String>> = first_half
        .map(|position| session.sketch(position))
        .collect::<Result<_, _>>()?;
    // The longest has the most to look at.
    Ok(sketches.into_iter().flatten().max_by_key(String::len))
}
