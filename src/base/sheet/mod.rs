//! Tables as a spreadsheet or a web form saves them.

mod delimited;
mod number;
#[cfg(not(target_family = "wasm"))]
mod xlsx;

use std::sync::Arc;

use super::{Budget, Diagnostic, Result, Source, text, tidy};

pub use number::int_in_cell;

/// One way to read a table: a text cut at one delimiter, or one sheet of a workbook.
#[derive(Clone)]
pub enum Sheet {
    Delimited(Arc<Source>, u8),
    /// With its name.
    Cells(String, Arc<[SheetRow]>),
}

/// A row that isn't blank.
#[derive(Clone, Debug)]
pub struct SheetRow {
    /// As a spreadsheet counts, from 1.
    pub number: usize,
    pub cells: Vec<String>,
    /// Whether it opens a quote that is never closed.
    pub is_broken: bool,
}

impl SheetRow {
    /// A cell past the end is blank.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// The columns up to the last that isn't blank.
    pub fn width(&self) -> usize {
        let last = self.cells.iter().rposition(|cell| !cell.is_empty());
        last.map_or(0, |last| last + 1)
    }
}

/// What a cell says, without the guards that keep a spreadsheet from running or retyping it.
fn unguarded(cell: &str) -> String {
    let cell = tidy(cell).replace('\n', " ");
    let cell = cell.trim();
    let as_formula = cell
        .strip_prefix("=\"")
        .and_then(|rest| rest.strip_suffix('"'));
    let after_apostrophe = cell
        .strip_prefix('\'')
        .filter(|rest| rest.starts_with(['=', '+', '-', '@']) && !rest.ends_with('\''));
    as_formula.or(after_apostrophe).unwrap_or(cell).to_owned()
}

impl Sheet {
    /// A text under each delimiter, the one that cells are least likely to hold first.
    pub fn readings_of(text: &Arc<Source>) -> Vec<Self> {
        let delimiters = b"\t;,".iter();
        delimiters
            .map(|&each| Self::Delimited(text.clone(), each))
            .collect()
    }

    /// The first of the readings whose top rows make the most sense to the caller, unless none
    /// makes any. Counting delimiters wouldn't do, since an answer such as `18, 21` has its own.
    pub fn best_of(readings: &[Self], sense: impl Fn(&[SheetRow]) -> usize) -> Option<&Self> {
        let judged = readings
            .iter()
            .rev()
            .map(|sheet| (sense(&sheet.top()), sheet));
        let (sense, best) = judged.max_by_key(|&(sense, _)| sense)?;
        (sense > 0).then_some(best)
    }

    /// Enough rows to tell what kind of table it is.
    pub fn top(&self) -> Vec<SheetRow> {
        self.rows().take(200).collect()
    }

    pub fn rows(&self) -> Box<dyn Iterator<Item = SheetRow> + '_> {
        match self {
            Self::Delimited(source, delimiter) => {
                Box::new(delimited::Rows::new(&source.text, *delimiter))
            }
            Self::Cells(_, rows) => Box::new(rows.iter().cloned()),
        }
    }
}

/// Whether the bytes are a zip archive, as `.xlsx` is, or the older `.xls`.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0")
}

/// The sheets of an `.xlsx` file.
pub fn workbook(name: &str, bytes: Vec<u8>, budget: &Budget) -> Result<Vec<Sheet>> {
    #[cfg(not(target_family = "wasm"))]
    let read = budget.wait_for(move || xlsx::sheets(bytes))?;
    #[cfg(target_family = "wasm")]
    let read = {
        drop((bytes, budget));
        Err(text!("only the command line reads workbooks"))
    };
    read.map_err(|cause| {
        let error = Diagnostic::new(text!("can't read {name}: {cause}", name, cause));
        error
            .hint(text!("save it as .xlsx with no password, or as CSV"))
            .into()
    })
}
