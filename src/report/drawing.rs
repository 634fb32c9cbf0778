//! Boards and other blocks of lines, for a terminal.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::Look;
use crate::game::Outcome;
use crate::query::{Board, View};

/// Whether a terminal would obey the character, or turn the text round for it.
pub fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Text from a file or a user, with nothing left in it that a terminal would obey.
pub fn clean(text: &str) -> String {
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return text.to_owned();
    }
    text.chars()
        .map(|c| {
            if c == '\t' {
                ' '
            } else if is_unsafe(c) {
                char::REPLACEMENT_CHARACTER
            } else {
                c
            }
        })
        .collect()
}

/// The columns that a line takes, without its colours.
pub fn width(line: &str) -> usize {
    if line.contains('\x1b') {
        anstream::adapter::strip_str(line)
            .map(UnicodeWidthStr::width)
            .sum()
    } else {
        line.width()
    }
}

pub fn pad(line: &str, columns: usize) -> String {
    format!("{line}{}", " ".repeat(columns.saturating_sub(width(line))))
}

pub fn outcome_style(outcome: Option<Outcome>) -> Style {
    match outcome {
        Some(Outcome::Win) => AnsiColor::Green.on_default(),
        Some(Outcome::Loss) => AnsiColor::Red.on_default(),
        Some(Outcome::Draw) => AnsiColor::Yellow.on_default(),
        None => Style::new().dimmed(),
    }
}

pub fn column_name(index: usize, cols: usize) -> String {
    if cols <= 26 {
        char::from(b'a' + index as u8).to_string()
    } else {
        ((index + 1) % 10).to_string()
    }
}

fn board_lines(board: &Board, look: Look) -> Vec<String> {
    let (margin, faint) = (board.size.rows.to_string().len(), Style::new().dimmed());
    let row = |(from_top, marks): (usize, &[char])| {
        let number = format!("{:>margin$}", board.size.rows - from_top);
        let mark = |&mark: &char| {
            look.paint(
                if mark == '.' {
                    faint
                } else {
                    Style::new().bold()
                },
                &clean(&mark.to_string()),
            )
        };
        format!(
            "{} {}",
            look.paint(faint, &number),
            marks.iter().map(mark).collect::<Vec<_>>().join(" ")
        )
    };
    let letters: Vec<String> = (0..board.size.cols)
        .map(|index| column_name(index, board.size.cols))
        .collect();
    board
        .rows()
        .enumerate()
        .map(row)
        .chain([look.paint(faint, &format!("{:margin$} {}", "", letters.join(" ")))])
        .collect()
}

/// The boards with their coordinates, and the caption under them.
pub fn draw(view: &View, look: Look) -> Vec<String> {
    let boards: Vec<Vec<String>> = view
        .boards
        .iter()
        .map(|board| board_lines(board, look))
        .collect();
    let mut lines = side_by_side(&boards, usize::MAX);
    lines.extend((!view.caption.is_empty()).then(|| clean(&view.caption)));
    lines
}

/// Blocks of lines next to each other, as many to a band as fit in `columns`.
pub fn side_by_side(blocks: &[Vec<String>], columns: usize) -> Vec<String> {
    const GAP: usize = 4;
    let widest = blocks
        .iter()
        .flatten()
        .map(|line| width(line))
        .max()
        .unwrap_or(0)
        + GAP;
    let mut lines = Vec::new();
    for band in blocks.chunks((columns.saturating_add(GAP) / widest).max(1)) {
        lines.extend((!lines.is_empty()).then(String::new));
        for row in 0..band.iter().map(Vec::len).max().unwrap_or(0) {
            let parts = band
                .iter()
                .map(|block| pad(block.get(row).map_or("", String::as_str), widest));
            lines.push(parts.collect::<String>().trim_end().to_owned());
        }
    }
    lines
}
