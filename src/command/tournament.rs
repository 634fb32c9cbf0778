//! `match`.

use super::cli::Clock;
use super::job::{Job, write_error};
use super::players::Entrant;
use super::subject::Subject;
use crate::base::{Error, Result, text};
use crate::play::{Cause, Finish, Played, Standings, round_robin};
use crate::program::{Player, Program};
use crate::report::{Content, Heading, Report, clean};
use std::cell::RefCell;
use std::io::Write;
use std::path::Path;

impl Job<'_> {
    pub fn hold_match(
        &mut self,
        mut subject: Subject,
        games: u64,
        log: Option<&Path>,
        clock: Clock,
    ) -> Result<()> {
        let names: Vec<String> = subject
            .words
            .others
            .iter()
            .map(|name| name.text().to_owned())
            .collect();
        if names.len() < 2 {
            return Err(
                Error::from(text!("a match needs two players or more")).hint(text!(
                    "write `{line}`",
                    line = "zug match tic-tac-toe perfect random"
                )),
            );
        }
        let (format, start) = (self.format(Content::Records)?, subject.single(self)?);
        let analysis = subject.cache.analysis(&start.checker)?;
        let entrants = names
            .iter()
            .map(|name| Entrant::named(name, analysis, clock.move_time))
            .collect::<Result<Vec<_>>>()?;
        let log_error = |error: std::io::Error| {
            write_error(&log.unwrap_or(Path::new("")).display().to_string(), &error)
        };
        let mut log = log
            .map(|path| self.host.output(Some(path).filter(|path| *path != "-")))
            .transpose()
            .map_err(log_error)?;
        let (mut sink, program) = (
            self.sink(format, Heading::default())?,
            analysis.program.clone(),
        );
        let (mut standings, job) = (
            Standings::new(
                names.clone(),
                games,
                clock.seed.unwrap_or_else(|| fastrand::u64(..1_000_000)),
            ),
            RefCell::new(self),
        );
        let is_shared =
            |entrant: usize| names.iter().filter(|name| **name == names[entrant]).count() > 1;
        let numbered = |entrant: usize| {
            names[entrant].clone()
                + &if is_shared(entrant) {
                    format!(" ({})", entrant + 1)
                } else {
                    String::new()
                }
        };
        let mut hear = |played: &Played| {
            if let Finish {
                winner: Some(winner),
                cause: Cause::Forfeit(reason),
            } = &played.finish
            {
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
        let result = round_robin(
            analysis,
            &start.state,
            clock.max_plies,
            &mut standings,
            &enter,
            &mut hear,
        );
        if result.as_ref().is_err_and(|error| error.stop().is_none()) {
            return result;
        }
        // The games that were finished before a limit or an interrupt still count.
        log.into_iter()
            .try_for_each(|log| log.commit())
            .map_err(log_error)?;
        let result = sink
            .add(&Report::Match(program, Box::new(standings)))
            .and(result);
        sink.close(result)
    }
}

/// The moves, then who played and how it ended as a comment, which `--after` skips.
fn log_line(
    program: &Program,
    names: &[String],
    Played {
        entrants,
        record,
        finish,
    }: &Played,
) -> String {
    let moves: Vec<String> = record
        .moves
        .iter()
        .map(|next| program.printer().name_move(&next.made))
        .collect();
    let sides = Player::BOTH.map(|side| {
        format!(
            "{}: {}",
            program.player_name(side),
            names[entrants[side.index()]]
        )
    });
    let result = finish.winner.map_or("draw".to_owned(), |winner| {
        format!("{} wins", program.player_name(winner))
    });
    let reason = match &finish.cause {
        Cause::Rules => String::new(),
        Cause::CutShort(reason) | Cause::Forfeit(reason) => format!(" ({})", reason.english()),
    };
    clean(&format!(
        "{} # {}; {result}{reason}",
        moves.join(" "),
        sides.join(", ")
    ))
}
