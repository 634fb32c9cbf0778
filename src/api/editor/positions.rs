//! An editor counts UTF-16 units in the text as it was typed; zug counts bytes in that text tidied.

use serde::{Deserialize, Serialize};

use crate::base::tidy;

/// A place between two characters. Both numbers count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    /// The line.
    pub line: u32,
    /// The UTF-16 units before it in the line.
    pub column: u32,
}

impl Cursor {
    /// The place in that line, after so many units.
    pub fn new(line: u32, column: u32) -> Self {
        Self { line, column }
    }
}

/// The text between two places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Stretch {
    /// Before its first character.
    pub start: Cursor,
    /// After its last.
    pub end: Cursor,
}

pub struct Positions {
    /// Never empty, and the first starts at 0.
    lines: Vec<Line>,
}

struct Line {
    typed: String,
    /// Its offset in the tidy text.
    start: usize,
}

impl Line {
    /// The offset in the tidy text of a place in the typed line.
    fn offset(&self, place: usize) -> usize {
        self.start + tidy(&self.typed[..place]).len()
    }
}

impl Positions {
    /// With the tidy text.
    pub fn of(typed: &str) -> (Self, String) {
        let mut lines = Vec::new();
        let mut text = String::new();
        for line in typed.replace("\r\n", "\n").split(['\n', '\r']) {
            if !lines.is_empty() {
                text.push('\n');
            }
            lines.push(Line {
                typed: line.to_owned(),
                start: text.len(),
            });
            text += &tidy(line);
        }
        (Self { lines }, text)
    }

    /// The text as it was typed, apart from its line ends.
    pub fn typed(&self) -> String {
        let lines: Vec<&str> = self.lines.iter().map(|line| line.typed.as_str()).collect();
        lines.join("\n")
    }

    /// A position past the end of its line, or of the file, is that end.
    pub fn offset(&self, position: Cursor) -> usize {
        let Some(line) = self.lines.get(position.line as usize) else {
            let last = &self.lines[self.lines.len() - 1];
            return last.offset(last.typed.len());
        };
        let mut units = 0;
        for (place, c) in line.typed.char_indices() {
            units += c.len_utf16();
            if units > position.column as usize {
                return line.offset(place);
            }
        }
        line.offset(line.typed.len())
    }

    fn position(&self, offset: usize) -> Cursor {
        let row = self.lines.partition_point(|line| line.start <= offset) - 1;
        let line = &self.lines[row];
        let starts = line.typed.char_indices().map(|(place, _)| place);
        let places: Vec<usize> = starts.chain([line.typed.len()]).collect();
        // The last place with that offset lies after any accent that tidying joined to its letter.
        let place = places[places.partition_point(|&place| line.offset(place) <= offset) - 1];
        let units = line.typed[..place].encode_utf16().count();
        Cursor::new(row as u32, units as u32)
    }

    pub fn range(&self, range: std::ops::Range<usize>) -> Stretch {
        Stretch {
            start: self.position(range.start),
            end: self.position(range.end),
        }
    }

    pub fn whole(&self) -> Stretch {
        Stretch {
            start: Cursor::new(0, 0),
            end: self.position(usize::MAX),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_utf16_units_of_the_text_as_typed() {
        let (positions, text) = Positions::of("\u{feff}a\r\n\"😀\" и\u{306}\u{200b} куча\rz");
        let start = text.find("куча").unwrap();
        for (offset, position) in [
            (start, Cursor::new(1, 9)),
            (start + "куча".len(), Cursor::new(1, 13)),
            (text.len() - 1, Cursor::new(2, 0)),
        ] {
            assert_eq!(positions.position(offset), position);
            assert_eq!(positions.offset(position), offset);
        }
        assert_eq!(positions.offset(Cursor::new(7, 0)), text.len());
    }
}
