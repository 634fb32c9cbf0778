//! A strategy that a pupil fills in, judged move by move.

use serde::{Deserialize, Serialize};

use super::menu::Menu;
use super::position::Position;
use super::session::Session;
use crate::base::{Lang, Result, text, tidy};
use crate::classroom::{Fault, Fork, Twig, judge_attempt};
use crate::program::{Player, State};
use crate::query::Analysis;
use crate::report::{Look, fault};

/// A move of a pupil's tree. Fork 0 is the start, and move `n` of the list leads to fork `n + 1`.
#[derive(Clone, Debug, Deserialize)]
pub struct TypedMove {
    /// The fork where it is made, which an earlier move leads to.
    pub from: usize,
    /// As [`Session::play`] takes it.
    pub typed: String,
}

/// What [`Session::judge_tree`] gives.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct JudgedTree {
    /// Whose strategy it is to be: the winner's, and in a draw the mover's.
    pub player: String,
    /// The start, and then the position after each move.
    pub forks: Vec<JudgedFork>,
}

/// A position of a pupil's tree.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct JudgedFork {
    /// The label of the move that leads here; empty at the start.
    pub label: String,
    /// The position on one line.
    pub position: String,
    /// Who is to move, unless the game is over.
    pub mover: Option<String>,
    /// Whether that is the strategy's player, who needs one move. The other needs all.
    pub is_own: bool,
    /// Whether its moves are given where the same position came before.
    pub is_repeat: bool,
    /// What is wrong here. A tree with none of these is a whole strategy.
    pub shortcoming: Option<Shortcoming>,
}

/// What is wrong at a fork, in words.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", content = "words", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Shortcoming {
    /// The move that leads here throws something away. What follows it isn't judged.
    Spoils(String),
    /// The strategy's player has no reply here.
    Unanswered(String),
    /// A move of the other player is missing.
    Missed(String),
}

impl Session {
    /// Judges a strategy that is written as a tree of moves. A move that isn't legal is an error.
    ///
    /// ```
    /// use zug::api::{Bundled, Lang, Session, Shortcoming, TypedMove};
    ///
    /// let mut session = Session::default();
    /// let start = session.load("game", Bundled::named("take-away")?.text())?;
    /// // From 21 stones, the win lies in leaving a multiple of five.
    /// let moves = [TypedMove { from: 0, typed: "take 2".into() }];
    /// let tree = session.judge_tree(&start, &moves, Lang::En)?;
    /// assert!(matches!(tree.forks[1].shortcoming, Some(Shortcoming::Spoils(_))));
    /// # Ok::<(), zug::Error>(())
    /// ```
    pub fn judge_tree(
        &mut self,
        start: &Position,
        moves: &[TypedMove],
        lang: Lang,
    ) -> Result<JudgedTree> {
        self.at(start, |analysis, start| {
            let mut twigs: Vec<Twig> = Vec::new();
            let mut labels = vec![String::new()];
            for TypedMove { from, typed } in moves {
                let state = match from.checked_sub(1) {
                    None => start,
                    Some(twig) => {
                        &twigs
                            .get(twig)
                            .ok_or_else(|| text!("a move comes before its position"))?
                            .made
                            .state
                    }
                };
                let found = Menu::new(analysis, state)?.find(tidy(typed).trim())?;
                let made = found.ok_or_else(|| analysis.rules().illegal(state, typed))?;
                labels.push(analysis.rules().label(state, &made.made)?);
                twigs.push(Twig { from: *from, made });
            }
            let (player, forks) = judge_attempt(analysis, start, &twigs)?;
            let look = Look::plain(lang);
            let states = std::iter::once(start).chain(twigs.iter().map(|twig| &twig.made.state));
            let forks = (forks.iter().zip(states).zip(labels))
                .map(|((fork, state), label)| worded(analysis, fork, state, label, player, look));
            Ok(JudgedTree {
                player: look.say(&analysis.program.player(player)),
                forks: forks.collect::<Result<_>>()?,
            })
        })
    }
}

fn worded(
    analysis: &Analysis,
    fork: &Fork,
    state: &State,
    label: String,
    player: Player,
    look: Look,
) -> Result<JudgedFork> {
    let program = &analysis.program;
    let is_over = analysis.rules().ending(state)?.is_some();
    let shortcoming = fork.fault.as_ref().map(|found| {
        let words = look.say(&fault(program, found));
        match found {
            Fault::Spoils(..) => Shortcoming::Spoils(words),
            Fault::Unanswered => Shortcoming::Unanswered(words),
            Fault::Missed(..) => Shortcoming::Missed(words),
        }
    });
    Ok(JudgedFork {
        label,
        position: analysis.view(state)?.line,
        mover: (!is_over).then(|| look.say(&program.player(state.mover))),
        is_own: state.mover == player,
        is_repeat: fork.is_repeat,
        shortcoming,
    })
}
