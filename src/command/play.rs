//! `play`.

use std::cell::RefCell;
use std::time::Duration;

use super::subject::Subject;

use super::cli::Clock;
use super::job::Job;
use super::players::{Entrant, Wish};
use super::prove::player_named;
use crate::base::{Result, Text, text};
use crate::interp::Successor;
use crate::play::{Builtin, Cause, Choice, Finish, Record, review};
use crate::program::Player;
use crate::query::Analysis;
use crate::report::{Content, mistake};

/// How long zug tries to solve a game before it settles for searching; and to review one.
const PATIENCE: Duration = Duration::from_secs(3);

/// A person's game against an entrant.
struct Sitting<'a, 'j> {
    job: &'a RefCell<&'a mut Job<'j>>,
    analysis: &'a mut Analysis,
    record: Record,
    people: Vec<Player>,
    adviser: Builtin,
    random: fastrand::Rng,
}

impl Job<'_> {
    pub fn play(
        &mut self,
        mut subject: Subject,
        against: Option<&str>,
        side: Option<&str>,
        clock: Clock,
    ) -> Result<()> {
        subject.expect_no_query()?;
        let start = self
            .format(Content::Dialogue)
            .and_then(|_| subject.single(self))?;
        let analysis = subject.cache.analysis(&start.checker)?;
        let side = side.map_or(Ok(start.state.mover), |name| {
            player_named(&analysis.program, name)
        })?;
        let named = against
            .map(|name| Entrant::named(name, analysis, clock.move_time))
            .transpose()?;
        let is_solved = match &named {
            Some(entrant) => {
                matches!(entrant, Entrant::Builtin(Builtin::Perfect))
                    || analysis.is_easy(&start.state)
            }
            None => analysis.solves_within(&start.state, PATIENCE)?,
        };
        let adviser = if is_solved {
            Builtin::Perfect
        } else {
            Builtin::Search(clock.move_time)
        };
        let (player, opponent) = (
            analysis.program.player_name(side),
            against.unwrap_or(if is_solved { "perfect" } else { "search" }),
        );
        let why = match (against, is_solved) {
            (Some(_), _) => None,
            (None, true) => Some(text!("The game is solved, so it makes no mistake.")),
            (None, false) => Some(text!(
                "The game is too large to solve at once, so it only looks ahead."
            )),
        };
        self.announce(&Text::Joined(
            [text!(
                "You play {player} against `{opponent}`.",
                player,
                opponent
            )]
            .into_iter()
            .chain(why)
            .collect(),
            " ",
        ))?;
        self.announce(&text!("Type a move, or `moves`, `hint`, `undo` or `quit`."))?;
        let opponent = named.unwrap_or(Entrant::Builtin(adviser));
        let people = if matches!(opponent, Entrant::Human) {
            Player::BOTH.to_vec()
        } else {
            vec![side]
        };
        let (record, random) = (
            Record::new(&start.state, clock.max_plies),
            clock
                .seed
                .map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed),
        );
        Sitting {
            job: &RefCell::new(self),
            analysis,
            record,
            people,
            adviser,
            random,
        }
        .run(&opponent, clock)
    }
}

impl Sitting<'_, '_> {
    fn announce(&self, message: &Text) -> Result<()> {
        self.job.borrow_mut().announce(message)
    }

    fn run(mut self, opponent: &Entrant, clock: Clock) -> Result<()> {
        let mut opponent = opponent.contestant(self.job, clock.move_time);
        let finish = loop {
            if let Some(finish) = self.record.finish(self.analysis.rules())? {
                break finish;
            }
            let state = self.record.state().clone();
            if self.people.contains(&state.mover) {
                self.job
                    .borrow_mut()
                    .show_board(self.analysis, &self.record)?;
                if !self.take_turn()? {
                    return Ok(());
                }
                continue;
            }
            match opponent.choose(self.analysis, &state, &mut self.random)? {
                Choice::Move(next) => {
                    self.announce(&text!(
                        "{player} plays {name}",
                        player = self.analysis.program.player_name(state.mover),
                        name = self.label(&next)?
                    ))?;
                    self.record.play(next);
                }
                Choice::Forfeit(reason) => break Finish::forfeit(state.mover, reason),
            }
        };
        drop(opponent);
        self.job
            .borrow_mut()
            .show_board(self.analysis, &self.record)?;
        let program = self.analysis.program.clone();
        match (finish.cause, finish.winner) {
            (Cause::Rules, _) => {}
            (Cause::Forfeit(reason), _) => {
                let name = program.player_name(self.record.state().mover);
                return self.announce(&text!("{name} forfeits a game: {reason}", name, reason));
            }
            (Cause::CutShort(reason), None) => {
                self.announce(&text!("It is a draw: {reason}.", reason))?
            }
            (Cause::CutShort(reason), Some(winner)) => {
                let player = program.player_name(winner);
                self.announce(&text!("{player} wins on points: {reason}.", player, reason))?;
            }
        }
        self.review()
    }

    fn label(&self, next: &Successor) -> Result<String> {
        self.analysis.rules().label(self.record.state(), &next.made)
    }

    /// Waits for a move, or for one to be taken back. False if the person leaves.
    fn take_turn(&mut self) -> Result<bool> {
        loop {
            let wish = self
                .job
                .borrow_mut()
                .wish(self.analysis, self.record.state())?;
            match wish {
                Wish::Quit => return Ok(false),
                Wish::Move(next) => self.record.play(next),
                Wish::Undo
                    if let Some(plies) = (0..self.record.moves.len())
                        .rfind(|&plies| self.people.contains(&self.record.after(plies).mover)) =>
                {
                    self.record.rewind(plies);
                }
                Wish::Undo => {
                    self.announce(&text!("there is nothing to undo"))?;
                    continue;
                }
                Wish::Hint => {
                    self.hint()?;
                    continue;
                }
            }
            return Ok(true);
        }
    }

    fn hint(&mut self) -> Result<()> {
        let state = self.record.state().clone();
        let adviser = if self.analysis.is_easy(&state) {
            Builtin::Perfect
        } else {
            self.adviser
        };
        let name = adviser
            .pick(self.analysis, &state, &mut self.random)
            .and_then(|next| self.label(&next))?;
        let Builtin::Perfect = adviser else {
            return self.announce(&text!(
                "Hint: {name} looks good, but that is not proved.",
                name
            ));
        };
        let worth = self.analysis.worth(&state, false)?;
        self.announce(&match worth {
            score if self.analysis.program.scoring => {
                text!(
                    "Hint: {name} is best, and the score from here is {score}.",
                    name,
                    score
                )
            }
            1 => text!("Hint: {name} wins.", name),
            0 => text!("Hint: {name} keeps the draw.", name),
            _ => text!(
                "Hint: every move loses against best play; try {name}.",
                name
            ),
        })
    }

    fn review(&mut self) -> Result<()> {
        let review = review(self.analysis, &self.record, &self.people, PATIENCE)?;
        review
            .mistakes
            .iter()
            .try_for_each(|each| self.announce(&mistake(&self.analysis.program, each)))?;
        match review.unjudged {
            0 if review.mistakes.is_empty() => self.announce(&text!(
                "No move of yours changed the result that best play gives."
            )),
            0 => Ok(()),
            plies => self.announce(&text!(
                "The first {plies} {plies|move was|moves were} too hard to judge.",
                plies
            )),
        }
    }
}
