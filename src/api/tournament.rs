//! A match in which the caller moves for some of the players.

use std::time::Duration;

use super::menu::Menu;
use super::position::Position;
use super::report::Report;
use super::session::Session;
use crate::base::{Diagnostic, Lang, Result, Text, closest, parse_duration, text, tidy};
use crate::check::Checker;
use crate::play::{
    Builtin, Cause, Choice, MOST_PLIES, Played, RoundRobin, Stage, Standings, any_seed,
};
use crate::program::{Player, Program};
use crate::query::Analysis;
use crate::report::{self, Body, Content, Look, clean};

/// A player of a [`Match`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Entrant {
    /// `perfect`, `search`, `search:TIME`, `random` or `strategy:NAME`.
    BuiltIn(String),
    /// One of this name, for whom the caller moves.
    Caller(String),
}

/// The options of `zug match`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MatchRules {
    /// For each pair. Sides are swapped after each game.
    pub games: u64,
    /// The time for a move of `search`.
    pub move_time: Duration,
    /// A game that lasts this long is drawn, or decided by its points.
    pub max_plies: usize,
    /// Makes random choices repeat.
    pub seed: Option<u64>,
}

impl Default for MatchRules {
    fn default() -> Self {
        Self {
            games: 10,
            move_time: Duration::from_secs(1),
            max_plies: MOST_PLIES,
            seed: None,
        }
    }
}

/// A round robin. The session is free between its moves, so a player may use it too.
///
/// ```
/// use zug::api::{Bundled, Entrant, Lang, MatchEvent, MatchRules, Session};
///
/// let mut session = Session::default();
/// let start = session.load("game", Bundled::named("take-away")?.text())?;
/// let entrants = [Entrant::Caller("timid".into()), Entrant::BuiltIn("perfect".into())];
/// let mut round = session.begin_match(&start, &entrants, MatchRules::default())?;
/// while let Some(event) = session.advance(&mut round, Lang::En)? {
///     if let MatchEvent::Request(_) = event {
///         session.answer(&mut round, "take(1)")?;
///     }
/// }
/// let standings = serde_json::to_value(round.standings()?).unwrap();
/// assert_eq!(standings["players"][1]["won"], 10);
/// # Ok::<(), zug::Error>(())
/// ```
pub struct Match {
    start: Position,
    /// `None` for the caller's.
    players: Vec<Option<Builtin>>,
    round: RoundRobin,
    /// The names of the moves of the game in hand, as far as a request has needed them.
    names: Vec<String>,
}

/// What a [`Match`] has come to.
#[derive(Debug)]
#[non_exhaustive]
pub enum MatchEvent {
    /// It waits for [`Session::answer`] or [`Match::forfeit`].
    Request(Request),
    /// A game has ended.
    Played {
        /// Its line for `--log`.
        line: String,
        /// Who has forfeited it, and why.
        forfeit: Option<String>,
    },
}

/// The turn of one of the caller's players.
#[derive(Debug)]
#[non_exhaustive]
pub struct Request {
    /// Its index among the entrants.
    pub entrant: usize,
    /// It has a legal move.
    pub position: Position,
    /// The moves that lead there from the start, as [`Session::play`] takes them.
    pub moves: String,
}

impl Match {
    /// The player who was asked for a move loses the game, for this reason.
    pub fn forfeit(&mut self, reason: &str) {
        self.make(Choice::Forfeit(text!(
            "it crashed, saying: {last_words}",
            last_words = reason
        )));
    }

    /// The table of the games that have ended.
    pub fn standings(&self) -> Result<Report> {
        let program = self.start.checker().program()?.clone();
        let row = report::Row {
            program,
            settings: Vec::new(),
            carried: Vec::new(),
            body: Body::Match(Box::new(self.round.standings.clone()), None),
            rests_on: Vec::new(),
            citation: None,
            recurrence: None,
        };
        Ok(Report::plain(Content::Matches, report::Report::Row(row)))
    }

    fn make(&mut self, choice: Choice) {
        if let Some(bout) = &mut self.round.bout {
            bout.make(choice);
        }
    }

    fn advance(&mut self, analysis: &mut Analysis, lang: Lang) -> Result<Option<MatchEvent>> {
        loop {
            let bout = match self.round.stage(analysis.rules())? {
                Stage::Turn(bout) => bout,
                Stage::Played(played) => {
                    self.names.clear();
                    let names = &self.round.standings.names;
                    let forfeit = forfeit_notice(names, &played);
                    return Ok(Some(MatchEvent::Played {
                        line: log_line(&analysis.program, names, &played),
                        forfeit: forfeit.map(|notice| Look::plain(lang).say(&notice)),
                    }));
                }
                Stage::Over => return Ok(None),
            };
            let entrant = bout.entrants[bout.mover().index()];
            if let Some(player) = &mut self.players[entrant] {
                bout.ask(player, analysis)?;
                continue;
            }
            let record = &bout.record;
            for next in &record.moves[self.names.len()..] {
                self.names.push(analysis.rules().name(&next.made));
            }
            let checker = self.start.checker().clone();
            let points = [0, 1].map(|side| self.start.points[side] + record.points[side]);
            return Ok(Some(MatchEvent::Request(Request {
                entrant,
                position: self.start.at(checker, record.state().clone(), points),
                moves: self.names.join(" "),
            })));
        }
    }
}

impl Session {
    /// Gets a round robin ready. Nothing is played yet.
    pub fn begin_match(
        &mut self,
        start: &Position,
        entrants: &[Entrant],
        rules: MatchRules,
    ) -> Result<Match> {
        if entrants.len() < 2 {
            return Err(text!("a match needs two players or more").into());
        }
        self.at(start, |analysis, state| {
            let mut names = Vec::new();
            let mut players = Vec::new();
            for entrant in entrants {
                let (Entrant::BuiltIn(name) | Entrant::Caller(name)) = entrant;
                names.push(name.clone());
                players.push(match entrant {
                    Entrant::BuiltIn(_) => Some(built_in_player(
                        name,
                        &analysis.checker,
                        rules.move_time,
                        &[],
                    )?),
                    Entrant::Caller(_) => None,
                });
            }
            let standings = Standings::new(names, rules.games, rules.seed.unwrap_or_else(any_seed));
            Ok(Match {
                start: start.clone(),
                players,
                round: RoundRobin::new(standings, state, rules.max_plies),
                names: Vec::new(),
            })
        })
    }

    /// Plays on until the caller is to move or a game ends. Gives nothing once the match is over.
    pub fn advance(&mut self, round: &mut Match, lang: Lang) -> Result<Option<MatchEvent>> {
        self.at(&round.start.clone(), |analysis, _| {
            round.advance(analysis, lang)
        })
    }

    /// Makes the move that was asked for, as people type it. Any other answer forfeits the game.
    pub fn answer(&mut self, round: &mut Match, typed: &str) -> Result<()> {
        let Some(bout) = &round.round.bout else {
            return Err(text!("the game is over").into());
        };
        let choice = self.at(&round.start, |analysis, _| {
            match Menu::new(analysis, bout.record.state())?.find(&tidy(typed)) {
                Ok(Some(next)) => Ok(Choice::Move(next)),
                Err(error) if !error.is_invalid() => Err(error),
                Ok(None) | Err(_) => Ok(illegal_answer(typed)),
            }
        })?;
        round.make(choice);
        Ok(())
    }
}

/// One of zug's own players. The error names them, and the `others` that the caller knows.
pub fn built_in_player(
    name: &str,
    checker: &Checker,
    move_time: Duration,
    others: &[&str],
) -> Result<Builtin> {
    match name.split_once(':').unwrap_or((name, "")) {
        ("perfect", "") => return Ok(Builtin::Perfect),
        ("search", "") => return Ok(Builtin::Search(move_time)),
        ("search", time) => {
            let misfit = || {
                Diagnostic::new(text!("`{time}` is no time", time))
                    .hint(text!("write `{line}`", line = "search:200ms"))
            };
            return Ok(Builtin::Search(parse_duration(time).ok_or_else(misfit)?));
        }
        ("random", "") => return Ok(Builtin::Random),
        ("strategy", name) => return Ok(Builtin::Strategy(checker.strategy(name)?)),
        _ => {}
    }
    let mut known = [&["perfect", "search", "random", "strategy:NAME"], others].concat();
    known.sort_by_key(|each| each.contains(':'));
    let words = known.iter().copied().filter(|each| !each.contains(':'));
    let hint = match closest(name, words) {
        Some(meant) => text!("did you mean `{meant}`?", meant),
        None => text!("type one of {names}", names = known.join(", ")),
    };
    let error = Diagnostic::new(text!("there is no player `{name}`", name));
    Err(error.hint(hint).into())
}

pub fn illegal_answer(answer: &str) -> Choice {
    /// In characters.
    const LONGEST_QUOTE: usize = 60;
    let answer: String = answer.trim().chars().take(LONGEST_QUOTE).collect();
    Choice::Forfeit(text!(
        "it answered `{answer}`, which is an illegal move",
        answer
    ))
}

pub fn forfeit_notice(names: &[String], played: &Played) -> Option<Text> {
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
pub fn log_line(program: &Program, names: &[String], played: &Played) -> String {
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
        Cause::CutShort(reason) | Cause::Endless(reason) | Cause::Forfeit(reason) => {
            format!(" ({})", reason.english())
        }
    };
    let moves = moves.join(" ");
    let sides = sides.join(", ");
    clean(&format!("{moves} # {sides}; {result}{reason}"))
}
