//! One hard position, shared among sessions that may be on other machines.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::position::Position;
use super::report::Report;
use super::row::Row;
use super::session::Session;
use super::task::{Detail, Solve, Task};
use crate::base::{Result, text};
use crate::query::{Assumption, Bounds, Depth, Inquiry, OpeningTree};
use crate::report::{self, Body};

/// The openings of a position, and what is known of them so far.
///
/// ```
/// use zug::api::{Bundled, Detail, Session};
///
/// let mut session = Session::default();
/// let start = session.load("game", Bundled::named("take-away")?.text())?;
/// let mut openings = session.openings(&start, Detail::Moves, 8)?.unwrap();
/// while let Some(opening) = openings.needed().pop() {
///     // Any session may do this, with the same rules at the same position.
///     openings.record(&session.solve_opening(&start, &opening)?)?;
/// }
/// assert_eq!(session.conclude(&openings)?.verdict(), Some(zug::Verdict::Win(9)));
/// # Ok::<(), zug::Error>(())
/// ```
pub struct Openings {
    start: Position,
    tree: OpeningTree,
    rests_on: BTreeSet<Assumption>,
}

/// A question about the position after some moves. Its serialised form is for this release only.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    number: usize,
    path: Vec<usize>,
    inquiry: Inquiry,
}

/// The answer for an [`Opening`]. Its serialised form is for this release only.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    number: usize,
    bounds: Bounds,
    rests_on: BTreeSet<Assumption>,
}

impl Openings {
    /// Those that the value depends on now. One that was in an earlier list, and isn't in this,
    /// can be called off. There are none once the value is known.
    pub fn needed(&self) -> Vec<Opening> {
        let needed = self.tree.needed().into_iter().map(|each| Opening {
            number: each.number,
            path: each.path.to_vec(),
            inquiry: each.inquiry,
        });
        needed.collect()
    }

    /// Takes in a finding, needed or not.
    pub fn record(&mut self, finding: &Finding) -> Result<()> {
        self.rests_on.extend(&finding.rests_on);
        self.tree.record(finding.number, finding.bounds)
    }
}

impl Session {
    /// Cuts a position into `least` openings or more, if it has so many. They find only who wins
    /// for [`Detail::Winner`], and otherwise the plies too.
    ///
    /// A game of `independent` items has none: it is solved by its parts, which all openings share.
    pub fn openings(
        &mut self,
        start: &Position,
        detail: Detail,
        least: usize,
    ) -> Result<Option<Openings>> {
        let depth = match detail {
            Detail::Winner => Depth::Quick,
            _ => Depth::Moves,
        };
        self.at(start, |analysis, state| {
            if !analysis.may_be_solved_whole() {
                return Ok(None);
            }
            analysis.take_assumptions();
            Ok(Some(Openings {
                start: start.clone(),
                tree: OpeningTree::new(analysis, state, depth, least)?,
                rests_on: analysis.take_assumptions().into_iter().collect(),
            }))
        })
    }

    /// Answers one of the openings of `start`. A limit is an error here.
    pub fn solve_opening(&mut self, start: &Position, opening: &Opening) -> Result<Finding> {
        self.at(start, |analysis, state| {
            let mut state = state.clone();
            for &place in &opening.path {
                let next = analysis.moves(&state)?.into_iter().nth(place);
                state = next.ok_or(text!("this opening is of another game"))?.state;
            }
            analysis.take_assumptions();
            Ok(Finding {
                number: opening.number,
                bounds: opening.inquiry.answer(analysis, &state)?,
                rests_on: analysis.take_assumptions().into_iter().collect(),
            })
        })
    }

    /// The solution, once no opening is needed. At least one best move has its value. A move that
    /// wasn't needed is unknown, unless it is easy.
    pub fn conclude(&mut self, openings: &Openings) -> Result<Row> {
        self.at(&openings.start, |analysis, state| {
            analysis.take_assumptions();
            let solution = openings.tree.solution(analysis, state)?;
            let mut rests_on = openings.rests_on.clone();
            rests_on.extend(analysis.take_assumptions());
            Ok(Row(Report {
                header: Arc::new(Task::solve(Solve::default()).header()),
                found: report::Report::Row(report::Row {
                    citation: None,
                    recurrence: None,
                    program: analysis.program.clone(),
                    settings: Vec::new(),
                    carried: Vec::new(),
                    body: Body::Solution(Box::new(solution)),
                    rests_on: rests_on.into_iter().collect(),
                }),
            }))
        })
    }
}
