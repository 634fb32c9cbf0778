//! The lines of the REPL: moves, settings, queries and `:commands`.

mod commands;
mod completion;
mod history;

use clap::Parser;

use commands::{Action, ReplCommand, command_named, is_command};
pub use commands::{COMMANDS, in_full};
pub use completion::complete;
pub use history::Loaded;

use crate::command::subject::Subject;

use crate::base::{Diagnostic, Error, Result, Text, text, tidy};
use crate::command::help::{help, overview};
use crate::command::job::Job;
use crate::command::moves::{Menu, play_all};
use crate::command::session::no_game;
use crate::command::words::{Words, rejoin, split, typed, unquoted};
use crate::command::{Command, Flags, Host, Session, Status, Stream, job, usage_error};
use crate::program::{Cell, Type};
use crate::query::{Base, Start, View};
use crate::report::{Format, Table, clean};
use crate::syntax::keywords::find_declaration;
use crate::syntax::{is_setting, parse_expression, parse_settings};

/// A command that the REPL shares with the command line.
#[derive(Parser)]
#[command(name = "", no_binary_name = true, disable_help_subcommand = true)]
struct Shared {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Next {
    Continue(Status),
    Quit,
}

fn is_literal(line: &str) -> bool {
    line.parse::<i64>().is_ok() || Cell::named(line).is_some()
}

/// For a line that belongs in a shell or in a file.
fn misplaced(line: &str) -> Option<Text> {
    let mut words = line.split_whitespace();
    match (words.next()?, words.next()?) {
        ("zug", command) => Some(text!("you are in zug already: type `:{command}`", command)),
        (_, "+=" | "-=" | "*=") => Some(text!(
            "play a move, or give a setting such as `s=7`; `:moves` lists the moves"
        )),
        (first, _) if find_declaration(first).is_some() => {
            Some(text!("rules go in the file: `:edit` opens it"))
        }
        _ => None,
    }
}

impl Session {
    /// Opens the game that the REPL was started with.
    pub fn open(&mut self, words: &[String], host: &mut dyn Host, is_interactive: bool) -> Status {
        self.job(
            Flags {
                save: None,
                ..self.standing.clone()
            },
            host,
            |session, job| {
                if is_interactive {
                    job.say(&text!(
                        "zug {version}. Type `:help` for help, and `:quit` to leave.",
                        version = env!("CARGO_PKG_VERSION")
                    ))?;
                }
                if !words.is_empty() {
                    session.load(words, job)?;
                }
                if is_interactive && session.game.is_some() {
                    session.echo(job)
                } else {
                    Ok(())
                }
            },
        )
    }

    pub fn line(&mut self, line: &str, host: &mut dyn Host) -> Next {
        let line = tidy(line);
        let line = line.trim();
        let flags = Flags::default().over(&self.standing);
        let Some(command) = line.strip_prefix(':') else {
            let is_blank = line.is_empty() || line.starts_with('#');
            return Next::Continue(if is_blank {
                Status::Answered
            } else {
                self.job(flags, host, |session, job| session.bare_line(line, job))
            });
        };
        let (name, rest) = command
            .split_once(char::is_whitespace)
            .unwrap_or((command, ""));
        let words: Vec<String> = split(rest)
            .into_iter()
            .take_while(|word| !word.starts_with('#'))
            .collect();
        Next::Continue(match command_named(name) {
            Ok(command) if command.action == Action::Quit => return Next::Quit,
            Ok(command) if command.action == Action::Shared => {
                self.shared_command(command.name(), words, host)
            }
            command => self.job(flags, host, |session, job| {
                session.own_command(
                    command?,
                    &words.into_iter().map(unquoted).collect::<Vec<_>>(),
                    job,
                )
            }),
        })
    }

    fn shared_command(&mut self, name: &str, words: Vec<String>, host: &mut dyn Host) -> Status {
        let words = if name == "check" {
            words
        } else {
            rejoin(words)
        };
        match Shared::try_parse_from(
            [name.to_owned()]
                .into_iter()
                .chain(words.into_iter().map(unquoted)),
        ) {
            Ok(Shared { command, flags }) => {
                self.job(flags.over(&self.standing), host, |session, job| {
                    let needs_game =
                        !matches!(command, Command::Check { .. } | Command::Games { .. });
                    if needs_game && session.game.is_none() {
                        Err(no_game())
                    } else {
                        session.dispatch(&command, job)
                    }
                })
            }
            Err(usage) => self.job(
                Flags::default().over(&self.standing),
                host,
                |_, job| match usage.use_stderr() {
                    true => Err(usage_error(&usage).into()),
                    false => job.print(usage.to_string().lines().map(str::to_owned)),
                },
            ),
        }
    }

    fn loaded(&mut self) -> Result<&mut Loaded> {
        self.game.as_mut().ok_or_else(no_game)
    }

    fn own_command(
        &mut self,
        command: &ReplCommand,
        words: &[String],
        job: &mut Job,
    ) -> Result<()> {
        match (command.action, words) {
            (Action::Help, []) => return job.print(overview(job.look(Stream::Results))),
            (Action::Help, [topic, ..]) => {
                return job.print(help(topic, job.look(Stream::Results))?);
            }
            (Action::Load, _) => self.load(words, job)?,
            (_, [_, ..]) => {
                return Err(text!("`:{name}` takes no arguments", name = command.name()).into());
            }
            (Action::Reload, _) => self.reload(job)?,
            (Action::Edit, _) => self.edit(job)?,
            (Action::Moves, _) => return self.list_moves(job),
            (Action::History, _) => return job.print(self.loaded()?.lines().map(clean)),
            (Action::Best, _) => self.play_best(job)?,
            (Action::Undo, _) => self.loaded()?.undo()?,
            (Action::Reset, _) => self.loaded()?.reset(),
            (Action::Show | Action::Shared | Action::Quit, _) => return self.show(job),
        }
        self.echo(job)
    }

    fn load(&mut self, words: &[String], job: &mut Job) -> Result<()> {
        let (name, rest) = words.split_first().ok_or_else(no_game)?;
        // A path may have spaces in it, and no quotes.
        let whole = [words.join(" ")];
        let (words, name, rest) = if job.find_file(&whole[0]).is_some() {
            (&whole[..], &whole[0], &[][..])
        } else {
            (words, name, rest)
        };
        (job.has_warned, self.has_noted_symmetry) = (false, false);
        let checker = job.load(name).map_err(|error| {
            match rest
                .first()
                .filter(|next| job.names_game(next) && !job.names_game(name))
            {
                Some(_) => crate::command::load::unknown_command(name),
                None => error,
            }
        })?;
        let loaded = self.start(
            Base {
                checker,
                state: None,
            },
            Words::read(rest)?,
            job,
        );
        let first_error = loaded.as_ref().err().and_then(|error| {
            error
                .diagnostics()
                .first()?
                .span
                .as_ref()
                .map(|span| span.line())
        });
        self.last_named = Some((name.clone(), first_error));
        self.game = Some(Loaded::new(words, loaded?));
        Ok(())
    }

    fn start(&mut self, base: Base, words: Words, job: &mut Job) -> Result<Start> {
        let mut subject = Subject {
            base,
            words,
            cache: &mut self.cache,
        };
        subject.expect_no_query()?;
        let start = subject.single(job)?;
        let analysis = self.cache.analysis(&start.checker)?;
        View::of(analysis.rules(), &start.state)
            .and(analysis.rules().ending(&start.state))
            .map(|_| start)
    }

    /// Reads the file again, and repeats as much of the history as still makes sense.
    fn reload(&mut self, job: &mut Job) -> Result<()> {
        let (name, _) = self.last_named.clone().ok_or_else(no_game)?;
        let Some(old) = self.game.clone().filter(|old| old.words[0] == name) else {
            return self.load(&[name], job);
        };
        if job.read_game(&name)?.source.text == old.checker.book.file.span.source.text {
            self.last_named = Some((name, None));
            return Ok(());
        }
        self.load(&old.words, job)?;
        if let Some(step) = old
            .lines()
            .find(|step| !matches!(self.change(step, job), Ok(true)))
        {
            job.remark(&text!(
                "the history stops before `{step}`, which no longer works",
                step
            ));
        }
        Ok(())
    }

    fn edit(&mut self, job: &mut Job) -> Result<()> {
        let (name, line) = self.last_named.clone().ok_or_else(no_game)?;
        let path = job
            .find_file(&name)
            .filter(|path| path != "-")
            .ok_or_else(|| {
                Diagnostic::new(text!("`{name}` is no file that can be edited", name)).hint(text!(
                    "copy it first: `:games {name} -o my.game`, then `:load my.game`",
                    name
                ))
            })?;
        job.host.edit(&path, line).map_err(|error| {
            Diagnostic::new(text!(
                "the editor didn't run: {cause}",
                cause = job::cause(&error)
            ))
            .hint(text!("set EDITOR to the command that starts it"))
        })?;
        job.budget.restart(job.flags.limits());
        self.reload(job)
    }

    /// Plays a move or applies settings. False if the line is neither.
    fn change(&mut self, line: &str, job: &mut Job) -> Result<bool> {
        let game = self.game.as_mut().ok_or_else(no_game)?;
        let menu = Menu::new(self.cache.analysis(&game.checker)?, &game.state);
        // Rules that fail here must not keep a setting or a query from being read.
        if let Some(next) = menu.map_or(Ok(None), |mut menu| menu.find(line))? {
            return game.play(next).map(|()| true);
        }
        if !is_setting(line) {
            return Ok(false);
        }
        let (base, settings) = (game.base(), parse_settings(&typed("setting", line))?);
        let start = self.start(
            base,
            Words {
                settings,
                others: Vec::new(),
            },
            job,
        )?;
        self.loaded()?.set(line, start);
        Ok(true)
    }

    fn bare_line(&mut self, line: &str, job: &mut Job) -> Result<()> {
        let without_comment = line
            .split_once(" #")
            .map(|(before, _)| before)
            .filter(|before| !before.contains(['"', '\'']));
        if self.change(line, job)?
            || without_comment.map_or(Ok(false), |line| self.change(line, job))?
        {
            return self.echo(job);
        }
        let game = self.game.as_mut().ok_or_else(no_game)?;
        let (span, analysis) = (
            typed("query", without_comment.unwrap_or(line)),
            self.cache.analysis(&game.checker)?,
        );
        let parsed = parse_expression(&span).map_err(Error::from);
        let names_move = parsed
            .as_ref()
            .is_ok_and(|ast| game.checker.typed_move(ast).is_some());
        match parsed.and_then(|ast| game.checker.query(&ast)) {
            // A bare number or cell is a move that isn't legal: nobody asks what 7 is.
            Ok(query)
                if names_move && query.code.ty == Type::Move
                    || is_literal(line) && game.checker.book.declaration(line).is_none() =>
            {
                Err(analysis.rules().illegal(&game.state, line))
            }
            Ok(_) => job.ask(
                Subject {
                    base: game.base(),
                    words: Words {
                        settings: Vec::new(),
                        others: vec![span],
                    },
                    cache: &mut self.cache,
                },
                None,
            ),
            Err(error) => match play_all(analysis, &game.state, line) {
                Ok(moves) => moves
                    .into_iter()
                    .try_for_each(|next| game.play(next))
                    .and_then(|()| self.echo(job)),
                Err(_) if is_command(line.split(' ').next().unwrap_or(line)) => {
                    Err(error.hint(text!("commands start with a colon: `:{line}`", line)))
                }
                Err(illegal)
                    if names_move
                        || parse_expression(&span).is_err()
                            && split(line).iter().all(|word| is_literal(word)) =>
                {
                    Err(illegal)
                }
                Err(_) => Err(misplaced(line).into_iter().fold(error, Error::hint)),
            },
        }
    }

    /// Shows the position after a change, unless a program is reading.
    fn echo(&mut self, job: &mut Job) -> Result<()> {
        if job.flags.format.is_none_or(|format| format == Format::Text) {
            self.show(job)
        } else {
            Ok(())
        }
    }

    fn show(&mut self, job: &mut Job) -> Result<()> {
        let game = self.game.as_ref().ok_or_else(no_game)?;
        let rules = self.cache.analysis(&game.checker)?.rules();
        job.print(job.describe(rules, &game.state, game.points)?)
    }

    fn list_moves(&mut self, job: &mut Job) -> Result<()> {
        let game = self.game.as_ref().ok_or_else(no_game)?;
        let (rules, mut table) = (self.cache.analysis(&game.checker)?.rules(), Table::new());
        for next in rules.expand(&game.state)?.moves {
            let (name, label) = (
                rules.name(&next.made),
                rules.label(&game.state, &next.made)?,
            );
            let called = if label == name {
                name
            } else {
                format!("{name} ({label})")
            };
            table.add(vec![
                clean(&called),
                clean(&View::of(rules, &next.state)?.line),
            ]);
        }
        let lines = table.lines();
        if lines.is_empty() {
            job.say(&text!("the game is over"))
        } else {
            job.print(lines)
        }
    }

    fn play_best(&mut self, job: &mut Job) -> Result<()> {
        let game = self.game.as_mut().ok_or_else(no_game)?;
        let analysis = self.cache.analysis(&game.checker)?;
        let next = analysis
            .best_move(&game.state)?
            .ok_or_else(|| text!("the game is over"))?;
        let (player, name) = (
            analysis.program.player_name(game.state.mover),
            analysis.rules().label(&game.state, &next.made)?,
        );
        job.say(&text!("{player} plays {name}", player, name))?;
        game.play(next)
    }
}
