//! Finds the name that a slip was meant to be.

use super::{Text, text};

/// Longer names aren't compared, since the distance takes quadratic time.
const LONGEST_NAME: usize = 64;

/// The candidate that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let retyped = in_latin_layout(typed);
    let typed = skeleton(typed);
    // Any short name is an edit or two away from any other.
    let most_edits = match typed.chars().count() {
        0..=2 => 0,
        3..=5 => 1,
        6..=LONGEST_NAME => 2,
        _ => return None,
    };
    let edits = |name: &str| {
        if retyped.as_deref() == Some(name) {
            0
        } else {
            strsim::osa_distance(&typed, &skeleton(name))
        }
    };
    let (fewest, nearest) = candidates
        .into_iter()
        .filter(|name| name.len() <= LONGEST_NAME * char::MAX.len_utf8())
        .map(|name| (edits(name), name))
        .min()?;
    (fewest <= most_edits).then_some(nearest)
}

/// Replaces each letter of `from` by the letter at the same place in `to`.
fn substitute(text: &str, from: &str, to: &str) -> String {
    let replacement = |letter| {
        let mut pairs = from.chars().zip(to.chars());
        pairs
            .find(|&(old, _)| old == letter)
            .map_or(letter, |(_, new)| new)
    };
    text.chars().map(replacement).collect()
}

/// A name in lower case, with Cyrillic letters replaced by the Latin ones that they look like.
pub fn skeleton(name: &str) -> String {
    substitute(&name.to_lowercase(), "авекмнорстухі", "abekmhopctyxi")
}

/// What the same keys give in the English layout, if some of the text was typed in the Russian one.
pub fn in_latin_layout(typed: &str) -> Option<String> {
    const RUSSIAN: &str = "йцукенгшщзхъфывапролджэячсмитьбюЙЦУКЕНГШЩЗХЪФЫВАПРОЛДЖЭЯЧСМИТЬБЮ";
    const ENGLISH: &str = "qwertyuiop[]asdfghjkl;'zxcvbnm,.QWERTYUIOP{}ASDFGHJKL:\"ZXCVBNM<>";
    let retyped = substitute(typed, RUSSIAN, ENGLISH);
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
    match letter_of_other_script(typed, meant) {
        Some(letter) if is_cyrillic(letter) => text!(
            "did you mean `{meant}`? Here `{letter}` is a Cyrillic letter, and there a Latin one",
            meant,
            letter
        ),
        Some(letter) => text!(
            "did you mean `{meant}`? Here `{letter}` is a Latin letter, and there a Cyrillic one",
            meant,
            letter
        ),
        None if typed.to_lowercase() == meant.to_lowercase() => text!(
            "did you mean `{meant}`? Capital and small letters differ",
            meant
        ),
        None => text!("did you mean `{meant}`?", meant),
    }
}

fn is_cyrillic(letter: char) -> bool {
    ('\u{400}'..='\u{4FF}').contains(&letter)
}

/// The first typed letter whose script is not that of the letter meant, in names of one length.
fn letter_of_other_script(typed: &str, meant: &str) -> Option<char> {
    if typed.chars().count() != meant.chars().count() {
        return None;
    }
    let mut pairs = typed.chars().zip(meant.chars());
    let (letter, _) = pairs.find(|&(typed, meant)| is_cyrillic(typed) != is_cyrillic(meant))?;
    Some(letter)
}
