//! An editor counts UTF-16 units in the text as it was typed; zug counts bytes in that text tidied.

use std::ops::Range;

use serde_json::{Value as Json, json};

use crate::base::tidy;

pub struct Positions {
    /// Each as it was typed, with the offset at which it starts in the tidy text.
    lines: Vec<(String, usize)>,
}

impl Positions {
    /// With the tidy text.
    pub fn of(typed: &str) -> (Self, String) {
        let (mut lines, mut text) = (Vec::new(), String::new());
        for line in typed.replace("\r\n", "\n").split(['\n', '\r']) {
            text += if lines.is_empty() { "" } else { "\n" };
            lines.push((line.to_owned(), text.len()));
            text += &tidy(line);
        }
        (Self { lines }, text)
    }

    /// A position past the end of its line, or of the file, is that end.
    pub fn offset(&self, position: &Json) -> usize {
        let [row, column] =
            ["line", "character"].map(|key| position[key].as_u64().unwrap_or(0) as usize);
        let (line, start) = &self.lines[row.min(self.lines.len() - 1)];
        let mut units = 0;
        let end = line.find(|c: char| {
            units += c.len_utf16();
            units > column && row < self.lines.len()
        });
        start + tidy(&line[..end.unwrap_or(line.len())]).len()
    }

    fn position(&self, offset: usize) -> Json {
        let row = self.lines.partition_point(|line| line.1 <= offset) - 1;
        let (line, start) = &self.lines[row];
        let ends: Vec<usize> = line
            .char_indices()
            .map(|(at, _)| at)
            .chain([line.len()])
            .collect();
        // The last place with that offset lies after any accent that tidying joined to its letter.
        let end = ends[ends.partition_point(|&end| start + tidy(&line[..end]).len() <= offset) - 1];
        json!({"line": row, "character": line[..end].encode_utf16().count()})
    }

    pub fn range(&self, range: Range<usize>) -> Json {
        json!({"start": self.position(range.start), "end": self.position(range.end)})
    }

    pub fn whole(&self) -> Json {
        json!({"start": {"line": 0, "character": 0}, "end": self.position(usize::MAX)})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_utf16_units_of_the_text_as_typed() {
        let (positions, text) = Positions::of("\u{feff}a\r\n\"😀\" и\u{306}\u{200b} куча\rz");
        let (start, last) = (text.find("куча").unwrap(), text.len() - 1);
        for (offset, line, character) in
            [(start, 1, 9), (start + "куча".len(), 1, 13), (last, 2, 0)]
        {
            let position = json!({"line": line, "character": character});
            assert_eq!(
                (positions.position(offset), positions.offset(&position)),
                (position, offset)
            );
        }
        assert_eq!(
            positions.offset(&json!({"line": 7, "character": 0})),
            text.len()
        );
    }
}
