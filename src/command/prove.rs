//! `prove`: the winner's strategy, or the trial of one that the file declares.

use std::sync::Arc;

use super::job::Job;
use super::rows::RowWork;
use super::subject::Subject;
use crate::base::{Diagnostic, Result, Span, listing, text, tidy};
use crate::check::Checker;
use crate::program::{Player, Program, State};
use crate::proof::{Request, prove, try_strategy};
use crate::query::{Analysis, Combination};
use crate::report::{Body, Content, Heading};

/// The player of that name. `first` and `second` always work, and so does any case.
pub fn player_named(program: &Program, name: &str) -> Result<Player> {
    let name = tidy(name);
    let find =
        |fits: &dyn Fn(Player) -> bool| Player::BOTH.into_iter().find(|&player| fits(player));
    let found = find(&|player| program.player_name(player) == name)
        .or_else(|| {
            find(&|player| program.player_name(player).to_lowercase() == name.to_lowercase())
        })
        .or_else(|| find(&|player| ["first", "second"][player.index()] == name));
    found.ok_or_else(|| {
        Diagnostic::new(text!("there is no player `{name}`", name))
            .hint(text!(
                "type one of {names}",
                names = listing(&program.players.values)
            ))
            .into()
    })
}

struct Proving<'a> {
    strategy: Option<&'a str>,
    player: Option<&'a str>,
    depth: Option<usize>,
    by_targets: bool,
}

impl Proving<'_> {
    fn player(&self, program: &Program) -> Result<Option<Player>> {
        self.player
            .map(|name| player_named(program, name))
            .transpose()
    }
}

impl RowWork for Proving<'_> {
    fn suits(&self, checker: &Arc<Checker>) -> Result<()> {
        self.player(checker.program()?)?;
        self.strategy
            .map_or(Ok(()), |name| checker.strategy(name).map(drop))
    }

    fn answer(&self, analysis: &mut Analysis, state: &State, _: &Combination) -> Result<Body> {
        let player = self.player(&analysis.program)?;
        Ok(match self.strategy {
            Some(name) => Body::Trial(Box::new(try_strategy(analysis, state, name, player)?)),
            None => {
                let request = Request {
                    player,
                    depth: self.depth,
                    by_targets: self.by_targets,
                };
                Body::Proof(Box::new(prove(analysis, state, request)?))
            }
        })
    }
}

impl Job<'_> {
    pub fn prove(
        &mut self,
        mut subject: Subject,
        player: Option<&str>,
        depth: Option<usize>,
        by_targets: bool,
    ) -> Result<()> {
        let strategy = (subject.words.others.len() == 1).then(|| subject.words.others.remove(0));
        subject.expect_no_query()?;
        let proving = Proving {
            strategy: strategy.as_ref().map(Span::text),
            player,
            depth,
            by_targets,
        };
        if strategy.is_none() {
            return self.rows(
                subject,
                self.format(Content::Strategy)?,
                Heading::default(),
                &proving,
            );
        }
        if depth.is_some() || by_targets {
            return Err(
                text!("--depth and --targets shape the winner's strategy, and don't go with the name of one").into()
            );
        }
        let is_drawn = self.format(Content::Strategy).is_ok();
        let format = self
            .format(Content::Records)
            .map_err(|error| match is_drawn {
                true => error.note(text!(
                    "without a strategy's name, `prove` draws the winner's strategy"
                )),
                false => error,
            })?;
        self.rows(
            subject,
            format,
            Heading {
                tries_strategy: true,
                ..Heading::default()
            },
            &proving,
        )
    }
}
