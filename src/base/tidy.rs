//! Text as zug reads it: without the differences that the eye can't see.

use unicode_normalization::UnicodeNormalization;

/// One kind of line break, one kind of space, nothing invisible, and accents composed.
pub fn tidy(text: &str) -> String {
    let unix = text.replace("\r\n", "\n");
    let plain = unix.chars().filter_map(plain_char);
    if text.is_ascii() {
        plain.collect()
    } else {
        plain.nfc().collect()
    }
}

/// What a character counts as, before accents are composed. An invisible one counts as nothing.
pub fn plain_char(c: char) -> Option<char> {
    match c {
        '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' | '\u{AD}' | '\u{1A}' => None,
        '\n' | '\t' => Some(c),
        _ if c.is_whitespace() => Some(' '),
        _ => Some(c),
    }
}
