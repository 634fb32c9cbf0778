//! Columns of text. Rows are held back for a moment so that they line up, and then stream.

use std::io::{self, Write};
use std::time::Duration;

use crate::base::Instant;

use super::drawing::{pad, width};

pub struct Table {
    widths: Vec<usize>,
    held: Vec<Vec<String>>,
    began: Instant,
}

/// One long cell doesn't push every row apart.
const WIDEST: usize = 120;

impl Table {
    pub fn new() -> Self {
        Self {
            widths: Vec::new(),
            held: Vec::new(),
            began: Instant::now(),
        }
    }

    pub fn add(&mut self, row: Vec<String>) {
        self.widths.resize(self.widths.len().max(row.len()), 0);
        self.widths
            .iter_mut()
            .zip(&row)
            .for_each(|(widest, cell)| *widest = width(cell).min(WIDEST).max(*widest));
        self.held.push(row);
    }

    /// Adds a row, and writes what is held if there is much of it, or if a person has been kept waiting.
    pub fn stream(
        &mut self,
        row: Vec<String>,
        is_watched: bool,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        self.add(row);
        if self.held.len() >= 4096 || is_watched && self.began.elapsed() > Duration::from_secs(1) {
            self.write(out)
        } else {
            Ok(())
        }
    }

    /// Takes the rows that are held.
    pub fn lines(&mut self) -> Vec<String> {
        let line = |row: Vec<String>| {
            let line: String = row
                .iter()
                .zip(&self.widths)
                .map(|(cell, &columns)| pad(cell, columns) + "  ")
                .collect();
            line.trim_end().to_owned()
        };
        self.held.drain(..).map(line).collect()
    }

    pub fn write(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.lines()
            .iter()
            .try_for_each(|line| writeln!(out, "{line}"))
    }
}
