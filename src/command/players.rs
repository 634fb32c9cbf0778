//! Players by their names, and those that live outside: people and programs.

use std::cell::RefCell;
use std::time::Duration;

use super::job::{Job, cause};
use super::moves::Menu;
use super::repl::in_full;
use super::{Process, Silence, Stream};
use crate::base::{Diagnostic, Problem, Result, closest, listing, text, tidy};
use crate::interp::{Rules, Successor};
use crate::play::{Builtin, Choice, Contestant, Record};
use crate::program::State;
use crate::query::{Analysis, View};
use crate::report::{clean, position_lines, standing, turn_line};

#[derive(Clone)]
pub enum Entrant {
    Builtin(Builtin),
    Human,
    /// A program and its arguments.
    Exec(Vec<String>),
}

/// A command line as words. On Windows a backslash is part of a path, and escapes nothing.
pub fn command_words(line: &str) -> Option<Vec<String>> {
    shlex::split(&if cfg!(windows) {
        line.replace('\\', "\\\\")
    } else {
        line.to_owned()
    })
    .filter(|words| !words.is_empty())
}

impl Entrant {
    pub fn named(name: &str, analysis: &Analysis, move_time: Duration) -> Result<Self> {
        Ok(match name.split_once(':').unwrap_or((name, "")) {
            ("perfect", "") => Entrant::Builtin(Builtin::Perfect),
            ("search", "") => Entrant::Builtin(Builtin::Search(move_time)),
            ("random", "") => Entrant::Builtin(Builtin::Random),
            ("human", "") => Entrant::Human,
            ("strategy", strategy) => {
                Entrant::Builtin(Builtin::Strategy(analysis.checker.strategy(strategy)?))
            }
            ("exec", command) => Entrant::Exec(command_words(command).ok_or_else(|| {
                text!(
                    "`{name}` has no command, or a quote that is never closed",
                    name
                )
            })?),
            _ => {
                let hint = closest(name, ["perfect", "search", "random", "human"]).map_or(
                    text!(
                        "type one of {names}",
                        names = "perfect, search, random, human, strategy:NAME, exec:COMMAND"
                    ),
                    |meant| text!("did you mean `{meant}`?", meant),
                );
                return Err(Diagnostic::new(text!("there is no player `{name}`", name))
                    .hint(hint)
                    .into());
            }
        })
    }

    pub fn contestant<'a>(
        &self,
        job: &'a RefCell<&mut Job>,
        move_time: Duration,
    ) -> Box<dyn Contestant + 'a> {
        match self {
            Entrant::Builtin(builtin) => Box::new(*builtin),
            Entrant::Human => Box::new(Person(Box::new(move |analysis, state| {
                job.borrow_mut().person_in_match(analysis, state)
            }))),
            Entrant::Exec(words) => Box::new(Bot {
                process: job.borrow_mut().host.spawn(words),
                move_time,
            }),
        }
    }
}

type Ask<'a> = dyn FnMut(&mut Analysis, &State) -> Result<Choice> + 'a;

struct Person<'a>(Box<Ask<'a>>);

impl Contestant for Person<'_> {
    fn choose(
        &mut self,
        analysis: &mut Analysis,
        state: &State,
        _: &mut fastrand::Rng,
    ) -> Result<Choice> {
        self.0(analysis, state)
    }
}

struct Bot {
    process: std::io::Result<Box<dyn Process>>,
    move_time: Duration,
}

impl Contestant for Bot {
    fn choose(
        &mut self,
        analysis: &mut Analysis,
        state: &State,
        _: &mut fastrand::Rng,
    ) -> Result<Choice> {
        let process = match &mut self.process {
            Ok(process) => process,
            Err(error) => {
                return Ok(Choice::Forfeit(text!(
                    "it couldn't be started: {cause}",
                    cause = cause(error)
                )));
            }
        };
        let mut moves = analysis.moves(state)?;
        let names: Vec<String> = moves
            .iter()
            .map(|next| analysis.rules().name(&next.made))
            .collect();
        Ok(Choice::Forfeit(
            match process.exchange(
                turn_line(&analysis.program, state, &names),
                self.move_time,
                &analysis.budget,
            )? {
                Ok(line) => match names.iter().position(|name| name == tidy(&line).trim()) {
                    Some(index) => return Ok(Choice::Move(moves.swap_remove(index))),
                    None => text!(
                        "it answered `{answer}`, which is an illegal move",
                        answer = line.trim().chars().take(60).collect::<String>()
                    ),
                },
                Err(Silence::Late) => text!(
                    "it gave no move within its time of {limit}",
                    limit = humantime::format_duration(self.move_time)
                ),
                Err(Silence::Flood) => text!("it wrote more than one short line a turn"),
                Err(Silence::Gone(last_words)) if last_words.is_empty() => {
                    text!("it crashed, or ended before the game did")
                }
                Err(Silence::Gone(last_words)) => {
                    text!("it crashed, saying: {last_words}", last_words)
                }
            },
        ))
    }
}

/// What a person asks for.
pub enum Wish {
    Move(Successor),
    Hint,
    Undo,
    Quit,
}

impl Job<'_> {
    /// The position, the points so far, and the result if the game is over.
    pub fn describe(&self, rules: Rules, state: &State, points: [i128; 2]) -> Result<Vec<String>> {
        let (look, ending) = (self.look(Stream::Results), rules.ending(state)?);
        let mut lines = position_lines(
            rules.program,
            &View::of(rules, state)?,
            ending.is_none().then_some(state.mover),
            look,
        );
        lines.extend(
            standing(rules.program, state.mover, points, ending)
                .iter()
                .map(|line| look.say(line)),
        );
        Ok(lines)
    }

    pub fn show_board(&mut self, analysis: &Analysis, record: &Record) -> Result<()> {
        self.tell([String::new()].into_iter().chain(self.describe(
            analysis.rules(),
            record.state(),
            record.points,
        )?))
    }

    /// Reads lines until one makes sense. A word that is also a move is the move; with a colon it is the word.
    pub fn wish(&mut self, analysis: &mut Analysis, state: &State) -> Result<Wish> {
        let prompt = format!("{}> ", clean(analysis.program.player_name(state.mover)));
        loop {
            let line = self
                .host
                .read_line(&prompt)
                .map_err(|error| self.read_error("stdin", &error))?;
            let line = line.map(|line| tidy(&line).trim().to_owned());
            let Some(line) = line else {
                return Ok(Wish::Quit);
            };
            let error = match (
                Menu::new(analysis, state)?.find(&line),
                in_full(line.trim_start_matches(':')),
            ) {
                (Ok(Some(next)), _) => return Ok(Wish::Move(next)),
                (_, "") => continue,
                (_, "hint") => return Ok(Wish::Hint),
                (_, "undo") => return Ok(Wish::Undo),
                (_, "quit") => return Ok(Wish::Quit),
                (_, "help") => {
                    self.announce(&text!("Type a move, or `moves`, `hint`, `undo` or `quit`."))?;
                    continue;
                }
                (_, "moves") => {
                    let names = listing(
                        analysis
                            .moves(state)?
                            .iter()
                            .map(|next| analysis.rules().name(&next.made)),
                    );
                    self.announce(&text!("the legal moves are {moves}", moves = names))?;
                    continue;
                }
                (Err(error), _) => error,
                (Ok(None), _) => analysis.rules().illegal(state, &line),
            };
            match error.problem() {
                Problem::Invalid(diagnostics) => diagnostics
                    .iter()
                    .for_each(|diagnostic| self.diagnose(diagnostic)),
                _ => return Err(error),
            }
        }
    }

    fn person_in_match(&mut self, analysis: &mut Analysis, state: &State) -> Result<Choice> {
        self.show_board(analysis, &Record::new(state, usize::MAX))?;
        loop {
            match self.wish(analysis, state)? {
                Wish::Move(next) => return Ok(Choice::Move(next)),
                Wish::Quit => return Ok(Choice::Forfeit(text!("they left"))),
                Wish::Hint | Wish::Undo => {
                    self.announce(&text!("A match has no hints, and no move is taken back."))?
                }
            }
        }
    }
}
