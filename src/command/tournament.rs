//! `match`.

use std::cell::RefCell;
use std::io::Write;
use std::path::Path;

use super::Output;
use super::cli::Clock;
use super::job::{Job, write_error};
use super::players::Entrant;
use super::subject::Subject;
use crate::api::{Report, forfeit_notice, log_line};
use crate::base::{Error, Result, text};
use crate::play::{RoundRobin, Stage, Standings};
use crate::query::Analysis;
use crate::report::{self, Content};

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
        self.format(Content::Records)?;
        let start = subject.single(self)?;
        let analysis = subject.api.analysis(&start)?;
        let program = analysis.program.clone();
        let entrants = names
            .iter()
            .map(|name| Entrant::named(name, analysis, clock.move_time))
            .collect::<Result<Vec<_>>>()?;
        let mut log = log.map(|path| Log::open(self, path)).transpose()?;
        let mut sink = self.plain_sink(Content::Records)?;
        let standings = Standings::new(names, games, clock.seed);
        let mut round = RoundRobin::new(standings, start.state()?, clock.max_plies);
        let result = self.play_round(&mut round, analysis, &entrants, log.as_mut(), clock);
        if result.as_ref().is_err_and(|error| error.stop().is_none()) {
            return result;
        }

        // The games that were finished before a limit or an interrupt still count.
        if let Some(log) = log {
            log.commit()?;
        }
        let standings = report::Report::Match(program, Box::new(round.standings));
        let added = sink.add(&Report::plain(Content::Records, standings));
        sink.close(added.and(result))
    }

    fn play_round(
        &mut self,
        round: &mut RoundRobin,
        analysis: &mut Analysis,
        entrants: &[Entrant],
        mut log: Option<&mut Log>,
        clock: Clock,
    ) -> Result<()> {
        // A person among the players needs the job too.
        let job = RefCell::new(self);
        let enter = |entrant: usize| entrants[entrant].contestant(&job, clock.move_time);
        let mut seats = None;
        loop {
            match round.stage(analysis.rules())? {
                Stage::Turn(bout) => {
                    let seats = seats.get_or_insert_with(|| bout.entrants.map(enter));
                    bout.ask(&mut *seats[bout.mover().index()], analysis)?;
                }
                Stage::Played(played) => {
                    // This stops an outside program.
                    seats = None;
                    let names = &round.standings.names;
                    if let Some(notice) = forfeit_notice(names, &played) {
                        job.borrow_mut().remark(&notice);
                    }
                    if let Some(log) = &mut log {
                        log.add(&log_line(&analysis.program, names, &played))?;
                    }
                }
                Stage::Over => return Ok(()),
            }
        }
    }
}
