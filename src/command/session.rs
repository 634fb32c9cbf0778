//! What lasts from one command to the next: the game, the position, and all that is solved.

use std::path::Path;

use super::subject::Subject;

use super::job::Job;
use super::repl::Loaded;
use super::words::Words;
use super::{Command, Flags, Host, Parting, Status};
use crate::base::{Budget, Diagnostic, Error, Result, catching_faults, text};
use crate::query::{Base, Cache};
use crate::report::symmetry_note;

pub struct Session {
    pub(super) cache: Cache,
    /// The flags that the REPL was started with.
    pub(super) standing: Flags,
    pub(super) game: Option<Loaded>,
    /// The game that `:edit` opens, and the line of its first error if it failed to load.
    pub(super) last_named: Option<(String, Option<usize>)>,
    pub(super) has_noted_symmetry: bool,
}

pub fn no_game() -> Error {
    Diagnostic::new(text!("no game is given"))
        .hint(text!("name a file or a bundled game; `zug games` lists those, and in the REPL `:load` opens one"))
        .into()
}

impl Session {
    pub fn new(standing: Flags, budget: &Budget) -> Self {
        Self {
            cache: Cache::new(standing.options(), budget),
            standing,
            game: None,
            last_named: None,
            has_noted_symmetry: false,
        }
    }

    /// Whether a game was found, even if it has errors.
    pub fn has_named_game(&self) -> bool {
        self.last_named.is_some()
    }

    /// Runs work as a job of its own, and tells of whatever goes wrong in it.
    pub(super) fn job(
        &mut self,
        flags: Flags,
        host: &mut dyn Host,
        work: impl FnOnce(&mut Self, &mut Job) -> Result<()>,
    ) -> Status {
        let budget = self.cache.budget.clone();
        budget.restart(flags.limits());
        self.cache.options = flags.options();
        let mut job = Job {
            host,
            flags,
            budget,
            status: Status::Answered,
            has_warned: self.game.is_some(),
            has_failed: false,
            owes_symmetry_note: false,
        };
        if let Err(error) = catching_faults(|| self.with_tables(&mut job, work)) {
            if error.is_fault() {
                self.cache = Cache::new(self.cache.options, &job.budget);
            }
            job.fail(&error);
        }
        job.budget
            .take_notices()
            .iter()
            .for_each(|notice| job.diagnose(notice));
        let stats = self.cache.take_stats();
        stats
            .warnings
            .iter()
            .for_each(|warning| job.diagnose(warning));
        if job.owes_symmetry_note && !std::mem::replace(&mut self.has_noted_symmetry, true) {
            job.remark(&symmetry_note());
        }
        if job.flags.stats {
            job.print_stats(&stats);
        }
        job.status
    }

    /// All of standard input. It takes as long as it takes: the limit on time is for each line.
    pub fn read_script(&mut self, host: &mut dyn Host) -> Result<String, Status> {
        let (mut script, flags) = (
            None,
            Flags {
                time: None,
                stats: false,
                ..Flags::default().over(&self.standing)
            },
        );
        let status = self.job(flags, host, |_, job| {
            job.read_lines(Path::new("-"))
                .map(|source| script = Some(source.text.clone()))
        });
        script.ok_or(status)
    }

    /// Ends the REPL, and saves what it proved if it was started with `--save`.
    pub fn close(&mut self, host: &mut dyn Host) -> Status {
        self.job(
            Flags {
                save: self.standing.save.clone(),
                lang: self.standing.lang,
                engine: self.standing.engine,
                no_symmetry: self.standing.no_symmetry,
                ..Flags::default()
            },
            host,
            |_, _| Ok(()),
        )
    }

    /// Runs a command of the command line, which names its game first.
    pub fn run(&mut self, command: &Command, host: &mut dyn Host) -> Status {
        self.job(self.standing.clone(), host, |session, job| {
            session.dispatch(command, job)
        })
    }

    pub(super) fn dispatch(&mut self, command: &Command, job: &mut Job) -> Result<()> {
        match command {
            Command::Solve {
                words,
                quick,
                all,
                opening,
            } => self
                .subject(words, job)
                .and_then(|subject| job.solve(subject, *quick, *all, *opening)),
            Command::Ask { words, filter } => self
                .subject(words, job)
                .and_then(|subject| job.ask(subject, filter.as_deref())),
            Command::List { words, limit } => self
                .subject(words, job)
                .and_then(|subject| job.list(subject, *limit)),
            Command::Prove {
                words,
                targets,
                player,
                depth,
            } => self
                .subject(words, job)
                .and_then(|subject| job.prove(subject, player.as_deref(), *depth, *targets)),
            Command::Play {
                words,
                against,
                side,
                clock,
            } => self
                .subject(words, job)
                .and_then(|subject| job.play(subject, against.as_deref(), side.as_deref(), *clock)),
            Command::Match {
                words,
                games,
                log,
                clock,
            } => self
                .subject(words, job)
                .and_then(|subject| job.hold_match(subject, *games, log.as_deref(), *clock)),
            Command::Check { paths } => {
                let mut own = Cache::new(self.cache.options, &job.budget);
                let cache = if self.game.is_some() {
                    &mut own
                } else {
                    &mut self.cache
                };
                let result = job.check(paths, self.game.as_ref().map(|game| &game.checker), cache);
                self.cache.tested = own.tested.or(self.cache.tested.take());
                result
            }
            Command::Games { name } => job.games(name.as_deref()),
            Command::Fmt { paths, check } => job.format_files(paths, *check),
            Command::Lsp { .. } => {
                let parting = job
                    .host
                    .serve_editor(job.flags.lang)
                    .map_err(|error| job.read_error("stdin", &error))?;
                // The protocol asks for the exit code 1.
                job.status = if parting == Parting::Abrupt {
                    Status::Refuted
                } else {
                    Status::Answered
                };
                Ok(())
            }
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(
                    *shell,
                    &mut <super::Cli as clap::CommandFactory>::command(),
                    "zug",
                    &mut script,
                );
                job.print(String::from_utf8_lossy(&script).lines().map(str::to_owned))
            }
        }
    }

    /// The loaded game at its position; or else the game that the first word names.
    fn subject(&mut self, words: &[String], job: &mut Job) -> Result<Subject<'_>> {
        let (base, words) = match (&self.game, words) {
            (Some(game), _) => (game.base(), words),
            (None, [name, rest @ ..]) => (
                Base {
                    checker: job.load(name)?,
                    state: None,
                },
                rest,
            ),
            (None, []) => return Err(no_game()),
        };
        Ok(Subject {
            base,
            words: Words::read(words)?,
            cache: &mut self.cache,
        })
    }
}
