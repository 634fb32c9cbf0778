//! Gives formatted text back the characters that its author typed.
//!
//! The formatter sees tidied text, in which a no-break space is a space, a soft hyphen is gone and
//! accents are composed. But only what lies between tokens is the formatter's to change.

use unicode_normalization::UnicodeNormalization;

use super::token::{Kind, Token, tokens};
use crate::base::{broken, plain_char, tidy};

const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// `formatted`, with each token spelled as in `typed`.
///
/// `formatted` must be what `format` made of `tidy(typed)`. Then it has the same tokens in the same
/// order, apart from line breaks and some `;`.
pub fn respell(formatted: &str, typed: &str) -> String {
    let mut out = String::with_capacity(formatted.len());
    if typed.starts_with(BYTE_ORDER_MARK) {
        out.push(BYTE_ORDER_MARK);
    }
    let mut rest = typed;
    let mut copied = 0;
    for token in tokens(formatted, 0..formatted.len()) {
        if token.kind == Kind::Newline || token.text == ";" {
            continue;
        }
        rest = rest.trim_start_matches(is_layout);
        let (spelling, after) = rest.split_at(typed_length(token, rest));
        if tidy(spelling).trim_end() != token.text {
            broken("formatting has changed a token");
        }
        out += &formatted[copied..token.start];
        out += spelling.trim_end_matches([' ', '\t']);
        copied = token.end();
        rest = after;
    }
    out + &formatted[copied..]
}

fn is_layout(typed: char) -> bool {
    // The Greek question mark is tidied to a `;`.
    plain_char(typed).is_none_or(|c| matches!(c, ' ' | '\t' | '\n' | ';' | '\u{37E}'))
}

/// How many bytes at the start of `typed` were tidied to the token.
fn typed_length(token: Token, typed: &str) -> usize {
    if token.kind == Kind::Comment {
        return typed
            .find(|c| plain_char(c) == Some('\n'))
            .unwrap_or(typed.len());
    }
    // With their accents taken apart, both spellings have as many visible characters.
    let mut missing = token.text.nfd().count();
    for (at, c) in typed.char_indices() {
        if missing == 0 {
            return at;
        }
        missing = missing.saturating_sub(plain_char(c).into_iter().nfd().count());
    }
    typed.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Source;
    use crate::syntax::format;

    fn reformat(typed: &str) -> Option<String> {
        let formatted = format(&Source::new("a.game", tidy(typed))).ok()?;
        Some(respell(&formatted, typed))
    }

    /// The comments and the quoted texts, cut from the text as it was typed.
    fn prose(typed: &str) -> Vec<&str> {
        tokens(typed, 0..typed.len())
            .filter(|token| matches!(token.kind, Kind::Comment | Kind::Quoted))
            .map(|token| token.text.trim_end_matches([' ', '\t']))
            .collect()
    }

    #[test]
    fn odd_characters_anywhere_are_kept_in_prose_and_leave_the_meaning_alone() {
        const GAME: &str = "game \"a b\" #c d \nstate ий:int=3;state t:int=0\n\
                            move m when ий>0 as \"x{ий}\"{;ий-=1;t+=1;}# e\n";
        const ODD: &str = "\u{A0}\u{200B}\u{200D}\u{AD}\u{FEFF}\u{1A}\u{C}\u{306}\u{323}\u{338}\
                           \u{344}\u{37E}\u{1100}\u{1161}\u{212B}\u{958}\u{2000}; \t";
        let odd: Vec<char> = ODD.chars().collect();
        let mut dice = fastrand::Rng::with_seed(1);
        let mut valid = 0;
        for _ in 0..3000 {
            let mut letters: Vec<char> = GAME.chars().collect();
            let at = dice.usize(..=letters.len());
            for _ in 0..dice.usize(1..4) {
                letters.insert(at, odd[dice.usize(..odd.len())]);
            }
            let typed = String::from_iter(letters);
            let Some(once) = reformat(&typed) else {
                continue;
            };
            valid += 1;
            assert_eq!(prose(&once), prose(&typed));
            assert_eq!(reformat(&tidy(&once)), reformat(&tidy(&typed)), "{typed:?}");
            assert_eq!(reformat(&once).as_ref(), Some(&once), "{typed:?}");
        }
        assert!(valid > 500, "{valid}");
    }
}
