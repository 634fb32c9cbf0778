//! Turns a file, however it was saved, into clean text.

use std::sync::Arc;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{
    Encoding, IBM866, KOI8_U, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1251, WINDOWS_1252,
};
use unicode_normalization::UnicodeNormalization;

use super::{Diagnostic, Result, Source, Text, Warning, text};

pub const FILE_LIMIT: usize = 4 << 20;
/// How a saved table begins.
pub const TABLE_MAGIC: &[u8; 8] = b"zugtable";

/// The text of a file, and a warning if its encoding had to be guessed.
pub struct Decoded {
    pub source: Arc<Source>,
    pub warning: Option<Diagnostic>,
    pub form: Form,
}

/// How a file was saved, so that it can be saved that way again.
#[derive(Clone, Copy)]
pub struct Form {
    encoding: &'static Encoding,
    has_mark: bool,
    has_crlf: bool,
    is_damaged: bool,
}

impl Form {
    /// `None` if something would be lost.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let text = [if self.has_mark { "\u{FEFF}" } else { "" }, text]
            .concat()
            .replace('\n', if self.has_crlf { "\r\n" } else { "\n" });
        // The library reads UTF-16, but doesn't write it.
        let (bytes, is_lossy) = match self.encoding {
            wide if wide == UTF_16LE => (
                text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                false,
            ),
            wide if wide == UTF_16BE => (
                text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                false,
            ),
            narrow => {
                let (bytes, _, is_lossy) = narrow.encode(&text);
                (bytes.into_owned(), is_lossy)
            }
        };
        (!is_lossy && !self.is_damaged).then_some(bytes)
    }
}

pub fn decode(name: &str, bytes: &[u8]) -> Result<Decoded> {
    let refuse = |kind: Text| {
        let message = text!("{name} is {kind}, not plain text", name, kind);
        Err(Diagnostic::new(message)
            .hint(text!(
                "save it as plain text in UTF-8, for example with Notepad"
            ))
            .into())
    };
    if bytes.starts_with(TABLE_MAGIC) {
        return Err(Diagnostic::new(text!("{name} is a saved table", name))
            .hint(text!("name the game, and add `--table {name}`", name))
            .into());
    }
    if let Some(kind) = foreign_format(bytes) {
        return refuse(kind);
    }
    let unicode = Encoding::for_bom(bytes)
        .map(|(encoding, _)| encoding)
        .or_else(|| unmarked_unicode(bytes));
    let encoding = unicode.unwrap_or_else(|| legacy_code_page(bytes));
    let (text, damaged) = encoding.decode_with_bom_removal(bytes);
    if text.contains('\0') {
        return refuse(text!("a binary file"));
    }
    let page = encoding.name();
    let doubt = match unicode {
        None => Some(text!(
            "{name} is not in UTF-8, and was read as {page}",
            name,
            page
        )),
        Some(_) => damaged.then(|| text!("{name} has bytes that are not {page}", name, page)),
    };
    let warning = doubt.and_then(|doubt| {
        Diagnostic::new(doubt)
            .hint(text!("save it as UTF-8"))
            .warn(Warning::Encoding)
    });
    let form = Form {
        encoding,
        has_mark: Encoding::for_bom(bytes).is_some(),
        has_crlf: text.contains("\r\n"),
        is_damaged: damaged,
    };
    Ok(Decoded {
        source: Source::new(name, tidy(&text)),
        warning,
        form,
    })
}

fn foreign_format(bytes: &[u8]) -> Option<Text> {
    Some(match bytes {
        [b'P', b'K', 3, 4, ..] => text!("a Word document (.docx) or another zip archive"),
        [0xD0, 0xCF, 0x11, 0xE0, ..] => text!("an old Word or Excel document"),
        [b'{', b'\\', b'r', b't', b'f', ..] => text!("a rich text document (.rtf)"),
        [b'%', b'P', b'D', b'F', ..] => text!("a PDF document"),
        [0x89, b'P', b'N', b'G', ..] | [0xFF, 0xD8, 0xFF, ..] => text!("a picture"),
        _ => return None,
    })
}

/// UTF-16 gives itself away by the zero half of each space and line break.
fn unmarked_unicode(bytes: &[u8]) -> Option<&'static Encoding> {
    let zeros = |side| {
        bytes
            .iter()
            .skip(side)
            .step_by(2)
            .filter(|&&byte| byte == 0)
            .count()
    };
    let plenty = |here: usize, there: usize| here > bytes.len() / 40 && there <= here / 16;
    match (zeros(0), zeros(1)) {
        (even, odd) if plenty(odd, even) => Some(UTF_16LE),
        (even, odd) if plenty(even, odd) => Some(UTF_16BE),
        _ => str::from_utf8(bytes).is_ok().then_some(UTF_8),
    }
}

fn legacy_code_page(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let guess = detector.guess(None, Utf8Detection::Deny);
    // A few words are too little for the detector. Cyrillic letters come in runs; accents come alone.
    let has_runs = bytes
        .windows(3)
        .any(|run| run.iter().all(|&byte| byte >= 0xC0));
    match guess {
        _ if [WINDOWS_1251, IBM866, KOI8_U].contains(&guess) => guess,
        _ if has_runs => WINDOWS_1251,
        _ => WINDOWS_1252,
    }
}

/// One kind of line break, one kind of space, nothing invisible, and accents composed.
pub fn tidy(text: &str) -> String {
    let unix = text.replace("\r\n", "\n");
    let plain = unix.chars().filter_map(|c| match c {
        '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' | '\u{AD}' | '\u{1A}' => None,
        '\n' | '\t' => Some(c),
        _ if c.is_whitespace() => Some(' '),
        _ => Some(c),
    });
    if text.is_ascii() {
        plain.collect()
    } else {
        plain.nfc().collect()
    }
}
