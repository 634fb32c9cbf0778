//! `play` and `match`.

use std::cell::RefCell;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use super::ask::Subject;
use super::cli::Clock;
use super::job::{Job, write_error};
use super::players::{Entrant, Wish};
use super::prove::player_named;
use crate::base::{Error, Result, Text, text};
use crate::interp::Successor;
use crate::play::{Builtin, Choice, Finish, Played, Record, Standings, review, round_robin};
use crate::program::{Player, Program};
use crate::query::Analysis;
use crate::report::{Format, Heading, Report, clean, mistake};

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
        let start = self.format(&[Format::Text]).and_then(|_| subject.single(self))?;
        let analysis = subject.cache.analysis(&start.checker)?;
        let side = side.map_or(Ok(start.state.mover), |name| player_named(&analysis.program, name))?;
        let named = against.map(|name| Entrant::named(name, analysis, clock.move_time)).transpose()?;
        let is_solved = match &named {
            Some(entrant) => matches!(entrant, Entrant::Builtin(Builtin::Perfect)) || analysis.is_easy(&start.state),
            None => analysis.solves_within(&start.state, PATIENCE)?,
        };
        let adviser = if is_solved { Builtin::Perfect } else { Builtin::Search(clock.move_time) };
        let (player, opponent) =
            (analysis.program.player_name(side), against.unwrap_or(if is_solved { "perfect" } else { "search" }));
        let why = match (against, is_solved) {
            (Some(_), _) => None,
            (None, true) => Some(text!("The game is solved, so it makes no mistake.")),
            (None, false) => Some(text!("The game is too large to solve at once, so it only looks ahead.")),
        };
        self.announce(&Text::Joined(
            [text!("You play {player} against `{opponent}`.", player, opponent)].into_iter().chain(why).collect(),
            " ",
        ))?;
        self.announce(&text!("Type a move, or `moves`, `hint`, `undo` or `quit`."))?;
        let opponent = named.unwrap_or(Entrant::Builtin(adviser));
        let people = if matches!(opponent, Entrant::Human) { Player::BOTH.to_vec() } else { vec![side] };
        let (record, random) = (
            Record::new(&start.state, clock.max_plies),
            clock.seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed),
        );
        Sitting { job: &RefCell::new(self), analysis, record, people, adviser, random }.run(&opponent, clock)
    }

    pub fn hold_match(&mut self, mut subject: Subject, games: u64, log: Option<&Path>, clock: Clock) -> Result<()> {
        let names: Vec<String> = subject.words.others.iter().map(|name| name.text().to_owned()).collect();
        if names.len() < 2 {
            return Err(Error::from(text!("a match needs two players or more"))
                .hint(text!("write `{line}`", line = "zug match tic-tac-toe perfect random")));
        }
        let (format, start) = (self.format(&[Format::Text, Format::Json, Format::Csv])?, subject.single(self)?);
        let analysis = subject.cache.analysis(&start.checker)?;
        let entrants =
            names.iter().map(|name| Entrant::named(name, analysis, clock.move_time)).collect::<Result<Vec<_>>>()?;
        let log_error =
            |error: std::io::Error| write_error(&log.unwrap_or(Path::new("")).display().to_string(), &error);
        let mut log =
            log.map(|path| self.host.output(Some(path).filter(|path| *path != "-"))).transpose().map_err(log_error)?;
        let (mut sink, program) = (self.sink(format, Heading::default())?, analysis.program.clone());
        let (mut standings, job) = (
            Standings::new(names.clone(), games, clock.seed.unwrap_or_else(|| fastrand::u64(..1_000_000))),
            RefCell::new(self),
        );
        let is_shared = |entrant: usize| names.iter().filter(|name| **name == names[entrant]).count() > 1;
        let numbered = |entrant: usize| {
            names[entrant].clone() + &if is_shared(entrant) { format!(" ({})", entrant + 1) } else { String::new() }
        };
        let mut hear = |played: &Played| {
            if let Finish { winner: Some(winner), reason: Some(reason) } = &played.finish {
                job.borrow_mut().remark(&text!(
                    "{name} forfeits a game: {reason}",
                    name = numbered(played.entrants[winner.other().index()]),
                    reason = *reason
                ));
            }
            log.iter_mut()
                .try_for_each(|log| writeln!(log, "{}", log_line(&program, &names, played)))
                .map_err(log_error)
        };
        let enter = |entrant: usize| entrants[entrant].contestant(&job, clock.move_time);
        let result = round_robin(analysis, &start.state, clock.max_plies, &mut standings, &enter, &mut hear);
        if result.as_ref().is_err_and(|error| error.stop().is_none()) {
            return result;
        }
        // The games that were finished before a limit or an interrupt still count.
        log.into_iter().try_for_each(|log| log.commit()).map_err(log_error)?;
        let result = sink.add(&Report::Match(program, Box::new(standings))).and(result);
        sink.close(result)
    }
}

/// The moves, then who played and how it ended as a comment, which `--after` skips.
fn log_line(program: &Program, names: &[String], Played { entrants, record, finish }: &Played) -> String {
    let moves: Vec<String> = record.moves.iter().map(|next| program.printer().name_move(&next.made)).collect();
    let sides = Player::BOTH.map(|side| format!("{}: {}", program.player_name(side), names[entrants[side.index()]]));
    let result = finish.winner.map_or("draw".to_owned(), |winner| format!("{} wins", program.player_name(winner)));
    let reason = finish.reason.as_ref().map_or(String::new(), |reason| format!(" ({})", reason.english()));
    clean(&format!("{} # {}; {result}{reason}", moves.join(" "), sides.join(", ")))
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
                self.job.borrow_mut().show_board(self.analysis, &self.record)?;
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
                Choice::Forfeit(reason) => break Finish { winner: Some(state.mover.other()), reason: Some(reason) },
            }
        };
        drop(opponent);
        self.job.borrow_mut().show_board(self.analysis, &self.record)?;
        match (finish.winner, finish.reason) {
            (Some(winner), Some(reason)) => self.announce(&text!(
                "{name} forfeits a game: {reason}",
                name = self.analysis.program.player_name(winner.other()),
                reason
            )),
            (None, Some(reason)) => {
                self.announce(&text!("It is a draw: {reason}.", reason)).and_then(|()| self.review())
            }
            (_, None) => self.review(),
        }
    }

    fn label(&self, next: &Successor) -> Result<String> {
        self.analysis.rules().label(self.record.state(), &next.made)
    }

    /// Waits for a move, or for one to be taken back. False if the person leaves.
    fn take_turn(&mut self) -> Result<bool> {
        loop {
            let wish = self.job.borrow_mut().wish(self.analysis, self.record.state())?;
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
        let adviser = if self.analysis.is_easy(&state) { Builtin::Perfect } else { self.adviser };
        let name = adviser.pick(self.analysis, &state, &mut self.random).and_then(|next| self.label(&next))?;
        let Builtin::Perfect = adviser else {
            return self.announce(&text!("Hint: {name} looks good, but that is not proved.", name));
        };
        let worth = self.analysis.worth(&state, false)?;
        self.announce(&match worth {
            score if self.analysis.program.scoring => {
                text!("Hint: {name} is best, and the score from here is {score}.", name, score)
            }
            1 => text!("Hint: {name} wins.", name),
            0 => text!("Hint: {name} keeps the draw.", name),
            _ => text!("Hint: every move loses against best play; try {name}.", name),
        })
    }

    fn review(&mut self) -> Result<()> {
        let review = review(self.analysis, &self.record, &self.people, PATIENCE)?;
        review.mistakes.iter().try_for_each(|each| self.announce(&mistake(&self.analysis.program, each)))?;
        match review.unjudged {
            0 if review.mistakes.is_empty() => {
                self.announce(&text!("No move of yours changed the result that best play gives."))
            }
            0 => Ok(()),
            plies => self.announce(&text!("The first {plies} {plies|move was|moves were} too hard to judge.", plies)),
        }
    }
}
