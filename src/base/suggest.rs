//! Finds the name that a slip was meant to be.

use super::{Text, text};

/// The candidate that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 64;
    let retyped = in_latin_layout(typed);
    let typed = skeleton(typed);
    let length = typed.chars().count();
    let allowed = match length {
        0..=2 => 0,
        3..=5 => 1,
        6..=LONGEST => 2,
        _ => return None,
    };
    let near = candidates
        .into_iter()
        .filter(|name| name.len() <= 4 * LONGEST);
    let scored = near.map(|name| {
        let is_retyped = retyped.as_deref() == Some(name);
        (
            if is_retyped {
                0
            } else {
                strsim::osa_distance(&typed, &skeleton(name))
            },
            name,
        )
    });
    scored
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, name)| name)
}

/// A name in lower case, with Cyrillic letters replaced by the Latin ones that they look like.
fn skeleton(name: &str) -> String {
    let latin = |letter| {
        "авекмнорстухі"
            .chars()
            .zip("abekmhopctyxi".chars())
            .find(|pair| pair.0 == letter)
    };
    name.to_lowercase()
        .chars()
        .map(|letter| latin(letter).map_or(letter, |pair| pair.1))
        .collect()
}

/// What the same keys give in the English layout, if some of the text was typed in the Russian one.
pub fn in_latin_layout(typed: &str) -> Option<String> {
    const RUSSIAN: &str = "йцукенгшщзхъфывапролджэячсмитьбюЙЦУКЕНГШЩЗХЪФЫВАПРОЛДЖЭЯЧСМИТЬБЮ";
    const ENGLISH: &str = "qwertyuiop[]asdfghjkl;'zxcvbnm,.QWERTYUIOP{}ASDFGHJKL:\"ZXCVBNM<>";
    let on_same_key = |letter| {
        RUSSIAN
            .chars()
            .zip(ENGLISH.chars())
            .find(|key| key.0 == letter)
            .map_or(letter, |key| key.1)
    };
    let retyped: String = typed.chars().map(on_same_key).collect();
    (retyped != typed).then_some(retyped)
}

pub fn wrong_layout(meant: &str) -> Text {
    text!(
        "the keyboard is in the Russian layout: did you mean `{meant}`?",
        meant
    )
}

/// Names the one that was meant, and says how the two differ where the eye can't see it.
pub fn did_you_mean(typed: &str, meant: &str) -> Text {
    if typed.chars().count() > 1 && in_latin_layout(typed).as_deref() == Some(meant) {
        return wrong_layout(meant);
    }
    let is_cyrillic = |letter: char| ('\u{400}'..='\u{4FF}').contains(&letter);
    let lookalike = typed
        .chars()
        .zip(meant.chars())
        .find(|(a, b)| is_cyrillic(*a) != is_cyrillic(*b));
    match lookalike.filter(|_| typed.chars().count() == meant.chars().count()) {
        Some((letter, _)) if is_cyrillic(letter) => {
            text!(
                "did you mean `{meant}`? Here `{letter}` is a Cyrillic letter, and there a Latin one",
                meant,
                letter
            )
        }
        Some((letter, _)) => {
            text!(
                "did you mean `{meant}`? Here `{letter}` is a Latin letter, and there a Cyrillic one",
                meant,
                letter
            )
        }
        None if typed.to_lowercase() == meant.to_lowercase() => {
            text!(
                "did you mean `{meant}`? Capital and small letters differ",
                meant
            )
        }
        None => text!("did you mean `{meant}`?", meant),
    }
}
