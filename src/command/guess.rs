//! `guess`.

use super::job::Job;
use super::subject::Subject;
use super::words::unquoted;
use crate::api::Task;
use crate::base::{Result, tidy};
use crate::program::words::find_word;
use crate::report::Content;
use crate::syntax::token::{Kind, Token, tokens};
use crate::syntax::{is_setting, is_unfinished};

/// What follows the game: the range as a claim would have it, and what to find a formula for.
pub struct Wanted {
    range: String,
    query: String,
}

impl Wanted {
    pub fn read(words: &[String]) -> Self {
        let line = words
            .iter()
            .map(|word| unquoted(tidy(word)))
            .collect::<Vec<_>>()
            .join(" ");
        let mut line = line.trim();
        let mut query = "loss";
        let last = line.rsplit(' ').next().unwrap_or(line);
        if find_word(last).is_some() {
            query = last;
            line = line[..line.len() - last.len()].trim_end_matches([' ', ':']);
        }
        Self {
            range: with_commas(line),
            query: query.to_owned(),
        }
    }
}

/// Puts commas between ranges that only spaces separate.
fn with_commas(line: &str) -> String {
    let mut range = String::new();
    let mut copied = 0;
    let mut previous = None;
    for token in tokens(line, 0..line.len()).take_while(|token| token.text != "when") {
        let end_before = previous.as_ref().map_or(0, |it: &Token| it.end());
        let follows_whole = previous.is_some_and(|it| {
            matches!(
                it.kind,
                Kind::Name | Kind::Number | Kind::Close | Kind::Quoted
            ) || it.text == ".."
        });
        let is_word = |text| matches!(text, "if" | "else" | "not" | "and" | "or" | "in");
        let starts_one = is_setting(&line[token.start..])
            || token.kind == Kind::Name
                && !is_word(token.text)
                && !previous.is_some_and(|it| is_word(it.text));
        if follows_whole
            && starts_one
            && end_before < token.start
            && !is_unfinished(&line[..token.start])
        {
            range += &line[copied..end_before];
            range.push(',');
            copied = end_before;
        }
        previous = Some(token);
    }
    range + &line[copied..]
}

impl Job<'_> {
    pub fn guess(&mut self, subject: Subject, wanted: Wanted) -> Result<()> {
        let task = Task::guess(&wanted.range, &wanted.query)?;
        self.rows(subject, task, self.format(Content::Records)?)
    }
}
