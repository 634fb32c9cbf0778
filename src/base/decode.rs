//! Turns a file's bytes into text, and text back into bytes of the same form.

use std::sync::Arc;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::{Diagnostic, Error, Result, Source, Warning, text, tidy};

pub const FILE_LIMIT: usize = 4 << 20;

/// The detector's hint, as a top-level domain. Without it, a few Russian words pass for Hebrew.
const LIKELY_ORIGIN: &[u8] = b"ru";

/// The text of a file, and a warning if its encoding had to be guessed.
pub struct Decoded {
    /// Tidied.
    pub source: Arc<Source>,
    /// With every character that the file has, its byte-order mark included.
    pub typed: String,
    pub warning: Option<Diagnostic>,
    pub form: Form,
}

/// How a file was saved, so that it can be saved that way again.
#[derive(Clone, Copy)]
pub struct Form {
    encoding: &'static Encoding,
    line_end: &'static str,
    is_damaged: bool,
}

impl Form {
    /// `None` if something would be lost.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        if self.is_damaged {
            return None;
        }
        let text = text.replace('\n', self.line_end);
        // The library reads UTF-16, but doesn't write it.
        if self.encoding == UTF_16LE {
            return Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        }
        if self.encoding == UTF_16BE {
            return Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        let (bytes, _, is_lossy) = self.encoding.encode(&text);
        (!is_lossy).then(|| bytes.into_owned())
    }
}

pub fn decode(name: &str, bytes: &[u8]) -> Result<Decoded> {
    let encoding = encoding_of(bytes);
    let (typed, is_damaged) = encoding.decode_without_bom_handling(bytes);
    if typed.contains('\0') {
        return Err(not_plain_text(name)
            .note(text!(
                "it may be a document such as .docx, a binary file, or UTF-16 with no \
                 byte-order mark"
            ))
            .into());
    }
    let form = Form {
        encoding,
        line_end: line_end_of(&typed),
        is_damaged,
    };
    Ok(Decoded {
        source: Source::new(name, tidy(&typed)),
        typed: typed.into_owned(),
        warning: doubt_about(name, form),
        form,
    })
}

pub fn too_large(name: &str) -> Error {
    text!("{name} is larger than 4 MiB, which is the limit", name).into()
}

pub fn not_plain_text(name: &str) -> Diagnostic {
    Diagnostic::new(text!("{name} is not plain text", name)).hint(text!(
        "save it as plain text in UTF-8, for example with Notepad"
    ))
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if let Some((marked, _)) = Encoding::for_bom(bytes) {
        return marked;
    }
    // The detector would say the same, but it scores every code page on the way.
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(LIKELY_ORIGIN), Utf8Detection::Allow)
}

fn line_end_of(text: &str) -> &'static str {
    ["\r\n", "\n", "\r"]
        .into_iter()
        .find(|end| text.contains(end))
        .unwrap_or("\n")
}

fn doubt_about(name: &str, form: Form) -> Option<Diagnostic> {
    let page = form.encoding.name();
    let doubt = if ![UTF_8, UTF_16LE, UTF_16BE].contains(&form.encoding) {
        text!("{name} is not in UTF-8, and was read as {page}", name, page)
    } else if form.is_damaged {
        text!("{name} has bytes that are not {page}", name, page)
    } else {
        return None;
    };
    Diagnostic::new(doubt)
        .hint(text!("save it as UTF-8"))
        .warn(Warning::Encoding)
}
