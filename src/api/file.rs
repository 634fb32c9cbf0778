//! The bytes of a file as text.

use super::bundle::Bundled;
use super::message::Message;
use crate::base::{
    Decoded, Diagnostic, FILE_LIMIT, Result, decode, not_plain_text, text, too_large,
};
use crate::query::SavedTable;

/// The endings under which people save a game, Notepad's included.
const ENDINGS: [&str; 4] = ["", ".game", ".game.txt", ".txt"];

/// What a `.game` file says.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FileText {
    /// With `\n` at the end of each line, and no byte-order mark.
    pub text: String,
    /// If the encoding had to be guessed, or some bytes are damaged.
    pub warning: Option<Message>,
}

impl FileText {
    /// The most bytes that a `.game` file may have.
    pub const LIMIT: usize = FILE_LIMIT;

    /// The paths that a game's name may stand for, in order. If none is a file, it may be a
    /// [bundled](Bundled::named) game, over which only a file of exactly that name wins.
    pub fn paths(name: &str) -> Vec<String> {
        let endings = if Bundled::find(name).is_some() && !name.contains('.') {
            &ENDINGS[..2]
        } else {
            &ENDINGS[..]
        };
        let with_ending = |ending| format!("{name}{ending}");
        endings.iter().map(with_ending).collect()
    }

    /// Reads a file in any form that the command would. Messages call it `name`.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self> {
        if bytes.len() > Self::LIMIT {
            return Err(too_large(name));
        }
        let decoded = text_of(name, bytes)?;
        let typed = decoded.typed.trim_start_matches('\u{FEFF}');
        Ok(Self {
            text: typed.replace("\r\n", "\n").replace('\r', "\n"),
            warning: decoded.warning.map(Message),
        })
    }
}

/// A saved table and a rich text document are named by mistake, and get advice of their own.
pub fn text_of(name: &str, bytes: &[u8]) -> Result<Decoded> {
    if bytes.starts_with(SavedTable::MAGIC) {
        return Err(Diagnostic::new(text!("{name} is a saved table", name))
            .hint(text!("name the game, and add `--table {name}`", name))
            .into());
    }
    if bytes.starts_with(br"{\rtf") {
        let kind = text!("it is a rich text document (.rtf)");
        return Err(not_plain_text(name).note(kind).into());
    }
    decode(name, bytes)
}
