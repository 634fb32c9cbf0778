//! `match`.

use std::cell::RefCell;
use std::io::Write;
use std::path::Path;

use super::Output;
use super::cli::Clock;
use super::job::{Job, write_error};
use super::players::Entrant;
use super::subject::Subject;
use crate::api::Report;
use crate::base::{Error, Result, Text, text};
use crate::play::{Cause, Played, Standings, round_robin};
use crate::program::{Player, Program};
use crate::report::{self, Content, clean};

/// A seed that zug picks is below this, and so easy to type again.
const SEEDS: u64 = 1_000_000;

/// The file of `--log`.
struct Log {
    name: String,
    out: Box<dyn Output>,
}

impl Log {
    fn open(job: &mut Job, path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let opened = job.host.output((path != "-").then_some(path));
        let out = opened.map_err(|error| write_error(&name, &error))?;
        Ok(Self { name, out })
    }

    fn add(&mut self, line: &str) -> Result<()> {
        writeln!(self.out, "{line}").map_err(|error| write_error(&self.name, &error))
    }

    fn commit(self) -> Result<()> {
        let committed = self.out.commit();
        committed.map_err(|error| write_error(&self.name, &error))
    }
}

impl Job<'_> {
    pub fn hold_match(
        &mut self,
        mut subject: Subject,
        games: u64,
        log: Option<&Path>,
        clock: Clock,
    ) -> Result<()> {
        let others = subject.words.others.iter();
        let names: Vec<String> = others.map(|name| name.text().to_owned()).collect();
        if names.len() < 2 {
            let line = "zug match tic-tac-toe perfect random";
            let error = Error::from(text!("a match needs two players or more"));
            return Err(error.hint(text!("write `{line}`", line)));
        }
        let format = self.format(Content::Records)?;
        let start = subject.single(self)?;
        let analysis = subject.api.analysis(&start)?;
        let program = analysis.program.clone();
        let entrants = names
            .iter()
            .map(|name| Entrant::named(name, analysis, clock.move_time))
            .collect::<Result<Vec<_>>>()?;
        let mut log = log.map(|path| Log::open(self, path)).transpose()?;
        let mut sink = self.plain_sink(format)?;
        let seed = clock.seed.unwrap_or_else(|| fastrand::u64(..SEEDS));
        let mut standings = Standings::new(names.clone(), games, seed);

        // A person among the players needs the job too.
        let job = RefCell::new(self);
        let enter = |entrant: usize| entrants[entrant].contestant(&job, clock.move_time);
        let mut hear = |played: &Played| {
            if let Some(notice) = forfeit_notice(&names, played) {
                job.borrow_mut().remark(&notice);
            }
            match &mut log {
                Some(log) => log.add(&log_line(&program, &names, played)),
                None => Ok(()),
            }
        };
        let result = round_robin(
            analysis,
            start.state()?,
            clock.max_plies,
            &mut standings,
            &enter,
            &mut hear,
        );
        if result.as_ref().is_err_and(|error| error.stop().is_none()) {
            return result;
        }

        // The games that were finished before a limit or an interrupt still count.
        if let Some(log) = log {
            log.commit()?;
        }
        let standings = report::Report::Match(program, Box::new(standings));
        let added = sink.add(&Report::plain(Content::Records, standings));
        sink.close(added.and(result))
    }
}

fn forfeit_notice(names: &[String], played: &Played) -> Option<Text> {
    let Cause::Forfeit(reason) = &played.finish.cause else {
        return None;
    };
    let loser = played.entrants[played.finish.winner?.other().index()];
    let mut name = names[loser].clone();
    if names.iter().filter(|other| **other == name).count() > 1 {
        name += &format!(" ({})", loser + 1);
    }
    let reason = reason.clone();
    Some(text!("{name} forfeits a game: {reason}", name, reason))
}

/// The moves, then who played and how it ended as a comment, which `--after` skips.
fn log_line(program: &Program, names: &[String], played: &Played) -> String {
    let moves = played.record.moves.iter();
    let moves: Vec<String> = moves
        .map(|next| program.printer().name_move(&next.made))
        .collect();
    let sides = Player::BOTH.map(|side| {
        let entrant = &names[played.entrants[side.index()]];
        format!("{}: {entrant}", program.player_name(side))
    });
    let result = match played.finish.winner {
        Some(winner) => format!("{} wins", program.player_name(winner)),
        None => "draw".to_owned(),
    };
    let reason = match &played.finish.cause {
        Cause::Rules => String::new(),
        Cause::CutShort(reason) | Cause::Forfeit(reason) => format!(" ({})", reason.english()),
    };
    let moves = moves.join(" ");
    let sides = sides.join(", ");
    clean(&format!("{moves} # {sides}; {result}{reason}"))
}
