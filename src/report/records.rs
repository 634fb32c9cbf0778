//! The records of a CSV file, with cells that a spreadsheet neither runs nor retypes.

use std::io::{self, Write};

use super::{Look, clean};

/// Excel shows a longer int as `1,23E+11`, and saves it so.
const MOST_DIGITS: usize = 11;
/// The longest text that a formula may hold.
const LONGEST_QUOTED: usize = 255;
#[rustfmt::skip]
const MONTHS: [&str; 25] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
    "янв", "фев", "мар", "апр", "май", "мая", "июн", "июл", "авг", "сен", "окт", "ноя", "дек",
];

pub struct Records {
    writer: csv_core::Writer,
    for_excel: bool,
    has_begun: bool,
}

/// Whether Excel might take a text for a number, a date or a time, as it does `1-2` and `007`.
fn looks_numeric(text: &str) -> bool {
    let text = text
        .trim_start_matches([' ', '(', '.', ',', '$'])
        .to_lowercase();
    let is_month = |word: &str| MONTHS.iter().any(|month| word.starts_with(month));
    let mut words = text.split(|sign: char| !sign.is_alphabetic());
    text.contains(|sign: char| sign.is_ascii_digit())
        && text
            .chars()
            .all(|sign| sign.is_alphanumeric() || " -+/.,:()%$₽".contains(sign))
        && words.all(|word| ["", "e", "е", "am", "pm", "р", "г"].contains(&word) || is_month(word))
}

impl Records {
    pub fn new(look: Look) -> Self {
        let mut builder = csv_core::WriterBuilder::new();
        if look.for_excel {
            builder
                .delimiter(b';')
                .terminator(csv_core::Terminator::CRLF);
        }
        Self {
            writer: builder.build(),
            for_excel: look.for_excel,
            has_begun: false,
        }
    }

    pub fn has_begun(&self) -> bool {
        self.has_begun
    }

    /// A text that starts like a formula gets an apostrophe. One that Excel would retype becomes a
    /// formula that is just that text, and holds no quote.
    pub fn text(&self, text: &str) -> String {
        let text = clean(text);
        if text.trim_start().starts_with(['=', '+', '-', '@']) {
            format!("'{text}")
        } else if self.for_excel && text.len() <= LONGEST_QUOTED && looks_numeric(&text) {
            format!("=\"{text}\"")
        } else {
            text
        }
    }

    pub fn int(&self, digits: String) -> String {
        if self.for_excel && digits.trim_start_matches('-').len() > MOST_DIGITS {
            format!("=\"{digits}\"")
        } else {
            digits
        }
    }

    /// A cell of another table, which is an int if it is written as one.
    pub fn cell(&self, cell: &str) -> String {
        match cell.parse::<i128>() {
            Ok(n) if n.to_string() == cell => self.int(cell.to_owned()),
            _ => self.text(cell),
        }
    }

    pub fn write(&mut self, fields: &[String], out: &mut dyn Write) -> io::Result<()> {
        // Without a byte-order mark Excel reads the local code page.
        if !std::mem::replace(&mut self.has_begun, true) && self.for_excel {
            write!(out, "\u{FEFF}")?;
        }
        // At worst each byte is doubled, and each field gets two quotes and a delimiter. The end
        // of the line is CRLF, after `""` if the record is empty.
        let room: usize = fields.iter().map(|field| 2 * field.len() + 3).sum();
        let mut line = vec![0; room + 4];
        let mut end = 0;
        for (index, field) in fields.iter().enumerate() {
            if index > 0 {
                let (_, written) = self.writer.delimiter(&mut line[end..]);
                end += written;
            }
            let (_, read, written) = self.writer.field(field.as_bytes(), &mut line[end..]);
            debug_assert_eq!(read, field.len(), "the line has room for every field");
            end += written;
        }
        let (_, written) = self.writer.terminator(&mut line[end..]);
        out.write_all(&line[..end + written])
    }
}
