//! Moves as people type them: by name, by label, or by their arguments alone.

use super::words::{split, typed};
use crate::base::{Diagnostic, Result, listing, text, tidy};
use crate::interp::Successor;
use crate::program::{Cell, State, Style, Value};
use crate::query::Analysis;
use crate::syntax::parse_expression;

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

/// The legal moves of one position, with what they may be called.
pub struct Menu<'a> {
    analysis: &'a mut Analysis,
    state: &'a State,
    moves: Vec<Successor>,
}

impl<'a> Menu<'a> {
    pub fn new(analysis: &'a mut Analysis, state: &'a State) -> Result<Self> {
        Ok(Self {
            moves: analysis.moves(state)?,
            analysis,
            state,
        })
    }

    fn only(
        &self,
        text: &str,
        mut fits: impl FnMut(&Successor) -> bool,
    ) -> Result<Option<Successor>> {
        let found: Vec<&Successor> = self.moves.iter().filter(|next| fits(next)).collect();
        if found.len() < 2 {
            return Ok(found.first().copied().cloned());
        }
        let names = listing(
            found
                .iter()
                .map(|next| self.analysis.rules().name(&next.made)),
        );
        Err(
            Diagnostic::new(text!("`{text}` could be several moves", text))
                .hint(text!("type one of {names}", names))
                .into(),
        )
    }

    fn by_name_or_label(&mut self, text: &str) -> Result<Option<Successor>> {
        let written = parse_expression(&typed("move", text))
            .ok()
            .and_then(|ast| self.analysis.checker.typed_move(&ast)?.ok());
        if let Some(Ok(Value::Move(made))) =
            written.map(|query| self.analysis.ask(&query, self.state))
            && let Some(next) = self.moves.iter().find(|next| next.made == *made)
        {
            return Ok(Some(next.clone()));
        }
        let (rules, sought) = (self.analysis.rules(), squeezed(text));
        match self.only(text, |next| squeezed(&rules.name(&next.made)) == sought)? {
            None => self.only(text, |next| {
                rules
                    .label(self.state, &next.made)
                    .is_ok_and(|label| squeezed(&label) == sought)
            }),
            named => Ok(named),
        }
    }

    /// `b2`, `2 5`, `a2-a3`, or with the name in front: `take 3`.
    fn by_arguments(&self, text: &str) -> Result<Option<Successor>> {
        let spaced = if text.contains(['(', '[']) {
            text.to_owned()
        } else {
            text.replace(',', " ")
        };
        let is_step = |(from, to): &(&str, &str)| Cell::named(from).and(Cell::named(to)).is_some();
        let spaced = spaced
            .split_once('-')
            .filter(is_step)
            .map_or(spaced.clone(), |(from, to)| format!("{from} {to}"));
        let (program, words) = (&self.analysis.program, split(&spaced));
        self.only(text, |next| {
            let family = &program.families[next.made.family];
            let given = if words.len() > next.made.args.len() && words[0] == family.name {
                &words[1..]
            } else {
                &words[..]
            };
            let mut args = next.made.args.iter().zip(&family.params).zip(given);
            !given.is_empty()
                && given.len() == next.made.args.len()
                && args.all(|((arg, param), word)| {
                    [Style::Source, Style::Plain].iter().any(|&style| {
                        squeezed(&program.printer().write(arg, &param.ty, style)) == squeezed(word)
                    })
                })
        })
    }

    /// The move that the text stands for, if it is a legal one.
    pub fn find(&mut self, text: &str) -> Result<Option<Successor>> {
        self.by_name_or_label(text)?
            .map_or_else(|| self.by_arguments(text), |next| Ok(Some(next)))
    }

    /// The move that the first words stand for, and how many words that is.
    fn find_first(&mut self, words: &[String]) -> Result<(Successor, usize)> {
        const LONGEST: usize = 8;
        let counts = 1..=words.len().min(LONGEST);
        for count in counts
            .clone()
            .rev()
            .filter(|&count| count == 1 || !words[0].ends_with(')'))
        {
            if let Some(next) = self.by_name_or_label(&words[..count].join(" "))? {
                return Ok((next, count));
            }
        }
        for count in counts {
            if let Some(next) = self.by_arguments(&words[..count].join(" "))? {
                return Ok((next, count));
            }
        }
        Err(self.analysis.rules().illegal(self.state, &words[0]))
    }
}

/// Plays the moves of a line, one after another.
pub fn play_all(analysis: &mut Analysis, start: &State, line: &str) -> Result<Vec<Successor>> {
    let words: Vec<String> = split(&tidy(line))
        .into_iter()
        .take_while(|word| word != "#")
        .map(|word| word.trim_end_matches([',', ';']).to_owned())
        .collect();
    let (mut played, mut rest) = (Vec::<Successor>::new(), &words[..]);
    while !rest.is_empty() {
        let (next, count) = Menu::new(analysis, played.last().map_or(start, |last| &last.state))?
            .find_first(rest)?;
        played.push(next);
        rest = &rest[count..];
    }
    Ok(played)
}

/// The position after the moves of `--after`.
pub fn after(analysis: &mut Analysis, start: &State, line: Option<&str>) -> Result<State> {
    let last = line
        .map(|line| play_all(analysis, start, line))
        .transpose()?
        .and_then(|mut played| played.pop());
    Ok(last.map_or_else(|| start.clone(), |last| last.state))
}
