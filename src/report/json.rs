//! JSON: one object a line. Its keys are a contract, and no language changes it.
//!
//! Each object is a struct here, with its fields in the order of its keys. The API's results
//! serialise through these too, so they can't differ from what a command prints.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::Value as Json;

use super::claim::RulingKeys;
use super::drawing::is_unsafe;
use super::json_graph::{ProofKeys, TreeKeys};
use super::json_match::MatchKeys;
use super::keyed::Keyed;
use super::{Body, FileReport, GameEntry, Heading, Renderer, Report, Row};
use crate::base::{Diagnostic, Stop, Text, broken};
use crate::check::Typed;
use crate::game::Outcome;

use crate::program::{Blank, Kind, Program, State, Style, Type, Value, picture_marks, rows_of};
use crate::proof::Trial;
use crate::query::{Assumption, Depth, Judgement, MoveReport, Parts, Solution};

pub struct JsonRenderer {
    pub heading: Heading,
}

impl Renderer for JsonRenderer {
    fn add(&mut self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        match Line::of(&self.heading, report) {
            Some(object) => writeln!(out, "{}", line(&object)),
            None => Ok(()),
        }
    }
}

/// The object for a report as a tree, unless it is left out.
pub fn object(heading: &Heading, report: &Report) -> Option<Json> {
    let tree = serde_json::to_value(Line::of(heading, report)?);
    Some(tree.unwrap_or_else(|_| broken("a result has no JSON form")))
}

/// JSON leaves some controls as they are, and a terminal would obey them.
pub fn line(object: &impl Serialize) -> String {
    let Ok(text) = serde_json::to_string(object) else {
        broken("a result has no JSON form")
    };
    if !text.contains(is_unsafe) {
        return text;
    }
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_unsafe(letter) {
            escaped += &format!("\\u{:04x}", u32::from(letter));
        } else {
            escaped.push(letter);
        }
    }
    escaped
}

/// What an outside program reads on its turn.
pub fn turn_line(program: &Program, state: &State, moves: &[String]) -> String {
    #[derive(Serialize)]
    struct Turn<'a> {
        mover: &'a str,
        state: Keyed<'a, Datum<'a>>,
        position: String,
        moves: &'a [String],
    }
    let fields = program.fields.iter().zip(&state.fields);
    line(&Turn {
        mover: program.player_name(state.mover),
        state: fields
            .map(|(field, value)| (field.name.as_str(), Datum::new(program, value, &field.ty)))
            .collect(),
        position: program.describe(state),
        moves,
    })
}

/// A value of the language. What JSON has no form for is written as text.
pub struct Datum<'a> {
    program: &'a Program,
    value: &'a Value,
    ty: &'a Type,
}

impl<'a> Datum<'a> {
    pub fn new(program: &'a Program, value: &'a Value, ty: &'a Type) -> Self {
        Self { program, value, ty }
    }

    fn of(program: &'a Program, typed: &'a Typed) -> Self {
        Self::new(program, &typed.value, &typed.ty)
    }
}

impl Serialize for Datum<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { program, value, ty } = *self;
        match (value, ty) {
            (Value::None, _) => serializer.serialize_none(),
            (Value::Int(_), Type::Bool) => serializer.serialize_bool(value.is_true()),
            (Value::Int(n), Type::Int(_) | Type::Unknown) => serializer.serialize_i64(*n),
            (&Value::Int(code @ 1..), Type::Symbol(Kind::Number(bounds), _)) => {
                serializer.serialize_i64(bounds.low + (code - 1))
            }
            (Value::Grid(grid), Type::Grid(_, kind, _)) if picture_marks(kind).is_none() => {
                let row = Type::list_of(Type::Symbol(kind.clone(), Blank::EmptyOrOutside));
                Datum::new(program, &rows_of(grid), &Type::list_of(row)).serialize(serializer)
            }
            (Value::List(items), _) => {
                let ty = ty.item().unwrap_or(&Type::Unknown);
                serializer.collect_seq(items.iter().map(|item| Datum::new(program, item, ty)))
            }
            _ => serializer.serialize_str(&program.printer().write(value, ty, Style::Plain)),
        }
    }
}

/// The object for one report.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Line<'a>(Object<'a>);

#[derive(Serialize)]
#[serde(untagged)]
enum Object<'a> {
    Row(Box<RowObject<'a>>),
    Position {
        position: &'a str,
    },

    File(FileObject<'a>),
    Game(&'a GameEntry),
    Variant {
        variant: usize,
        #[serde(flatten)]
        row: Box<RowObject<'a>>,
        task: String,
    },
    Pupil {
        name: &'a str,
        variant: u64,
        marks: Vec<bool>,
        total: usize,
    },
}

impl<'a> Line<'a> {
    /// `None` for a row that `--where` leaves out.
    pub fn of(heading: &'a Heading, report: &'a Report) -> Option<Self> {
        Some(Self(match report {
            Report::Row(row) => Object::Row(Box::new(RowObject::of(heading, row)?)),
            Report::Position(listed) => Object::Position {
                position: &listed.position,
            },

            Report::File(file) => Object::File(FileObject::of(file)),
            Report::Game(game) => Object::Game(game),
            Report::Variant(variant) => Object::Variant {
                variant: variant.number,
                row: Box::new(RowObject::of(heading, &variant.row)?),
                task: variant.paragraphs.join("\n"),
            },
            Report::Pupil(pupil) => Object::Pupil {
                name: &pupil.name,
                variant: pupil.variant,
                marks: pupil.answers.iter().map(|answer| answer.is_right).collect(),
                total: pupil.total(),
            },
        }))
    }
}

#[derive(Serialize)]
struct RowObject<'a> {
    settings: Keyed<'a, Datum<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    columns: Option<Keyed<'a, &'a str>>,
    #[serde(flatten)]
    finding: Finding<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rests_on: Vec<&'static str>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Finding<'a> {
    Nothing {},
    Failed { error: String },
    Unknown { unknown: String },
    Answers { answers: Keyed<'a, Datum<'a>> },
    Solution(SolutionKeys<'a>),
    Proof(ProofKeys<'a>),
    Tree(TreeKeys<'a>),
    Trial(TrialKeys<'a>),
    Ruling(RulingKeys<'a>),
    Match(MatchKeys<'a>),
}

impl<'a> RowObject<'a> {
    fn of(heading: &'a Heading, row: &'a Row) -> Option<Self> {
        let program = &*row.program;
        let unknown = |stop: Stop| Finding::Unknown {
            unknown: stop.reason().english(),
        };
        let finding = match &row.body {
            Body::Skipped => return None,
            Body::Graph(_) => Finding::Nothing {},
            Body::Failed(message) => Finding::Failed {
                error: message.english(),
            },
            Body::Answers(_, Some(stop)) => unknown(*stop),
            Body::Answers(answers, None) => {
                let keys = heading.questions.iter().map(|question| &*question.key);
                let values = answers
                    .iter()
                    .flatten()
                    .map(|answer| Datum::of(program, answer));
                Finding::Answers {
                    answers: keys.zip(values).collect(),
                }
            }
            Body::Solution(solution) => match solution.value {
                Judgement::Unknown(stop) => unknown(stop),
                _ => Finding::Solution(SolutionKeys::of(program, solution)),
            },
            Body::Proof(proof, _) => Finding::Proof(ProofKeys::of(program, proof)),
            Body::Tree(tree) => tree
                .limit
                .map_or_else(|| Finding::Tree(TreeKeys::of(program, tree)), unknown),
            Body::Trial(trial) => Finding::Trial(TrialKeys::of(program, trial)),
            Body::Ruling(ruling) => Finding::Ruling(RulingKeys::of(ruling)),
            Body::Match(standings, _) => Finding::Match(MatchKeys::of(program, standings)),
        };
        let rests_on = match finding {
            Finding::Unknown { .. } => Vec::new(),
            _ => row.rests_on.iter().map(assumption_name).collect(),
        };
        let settings = row.settings.iter();
        Some(Self {
            settings: settings
                .map(|setting| (&*setting.name, Datum::of(program, &setting.value)))
                .collect(),
            columns: (!row.carried.is_empty()).then(|| {
                let cells = heading.carried.iter().zip(&row.carried);
                cells
                    .map(|(title, cell)| (title.as_str(), cell.as_str()))
                    .collect()
            }),
            finding,
            rests_on,
        })
    }
}

fn assumption_name(assumption: &Assumption) -> &'static str {
    match assumption {
        Assumption::Symmetry => "symmetry",
        Assumption::Regions => "regions",
    }
}

/// A key that is either left out, or there and perhaps `null`.
#[derive(Serialize)]
#[serde(untagged)]
enum Optional<T> {
    Absent,
    Present(Option<T>),
}

impl<T> Optional<T> {
    fn is_absent(&self) -> bool {
        matches!(self, Optional::Absent)
    }
}

/// Plies that weren't looked for are left out.
fn plies_of(value: Judgement) -> Optional<u64> {
    match value {
        Judgement::Exact(_) => Optional::Present(value.plies()),
        _ => Optional::Absent,
    }
}

#[derive(Serialize)]
struct SolutionKeys<'a> {
    position: &'a str,
    mover: &'a str,
    value: Option<&'static str>,
    winner: Option<&'a str>,
    #[serde(skip_serializing_if = "Optional::is_absent")]
    plies: Optional<u64>,
    score: Option<i64>,
    #[serde(rename = "move", skip_serializing_if = "Optional::is_absent")]
    keeper: Optional<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<MoveObject<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    census: Option<CensusObject>,
    #[serde(flatten)]
    sum: Option<SumKeys<'a>>,
}

/// A value is `null` if it was too hard to find in passing.
#[derive(Serialize)]
struct SumKeys<'a> {
    parts: Vec<PartObject<'a>>,
    canonical: Option<String>,
}

#[derive(Serialize)]
struct PartObject<'a> {
    position: &'a str,
    canonical: Option<String>,
}

impl<'a> SumKeys<'a> {
    fn of(sum: &'a Parts) -> Self {
        let parts = sum.parts.iter().map(|part| PartObject {
            position: &part.position,
            canonical: part.value.as_ref().map(ToString::to_string),
        });
        Self {
            parts: parts.collect(),
            canonical: sum.total.as_ref().map(ToString::to_string),
        }
    }
}

#[derive(Serialize)]
struct CensusObject {
    classes: u64,
    won: u64,
    lost: u64,
    drawn: u64,
    longest: Option<u64>,
    cycles: bool,
}

impl<'a> SolutionKeys<'a> {
    fn of(program: &'a Program, solution: &'a Solution) -> Self {
        let value = solution.value;
        let winner = value.winner(solution.mover);
        let mut keys = Self {
            position: &solution.position,
            mover: program.player_name(solution.mover),
            value: value.outcome().map(Outcome::name),
            winner: winner.map(|winner| program.player_name(winner)),
            plies: plies_of(value),
            score: value.score(),
            keeper: Optional::Absent,
            moves: None,
            sum: solution.parts.as_ref().map(SumKeys::of),
            census: solution.census.map(|census| CensusObject {
                classes: census.classes,
                won: census.won,
                lost: census.lost,
                drawn: census.drawn,
                longest: census.longest,
                cycles: census.cycles,
            }),
        };
        match solution.depth {
            Depth::Quick => {
                keys.plies = Optional::Absent;
                keys.keeper = Optional::Present(solution.moves.first().map(|first| &*first.name));
            }
            Depth::Moves => keys.moves = Some(solution.moves.iter().map(MoveObject::of).collect()),
            Depth::Value => {}
        }
        keys
    }
}

#[derive(Serialize)]
struct MoveObject<'a> {
    #[serde(rename = "move")]
    name: &'a str,
    to: &'a str,
    #[serde(flatten)]
    value: MoveValue,
}

#[derive(Serialize)]
#[serde(untagged)]
enum MoveValue {
    Unknown {
        unknown: String,
    },
    Known {
        value: Option<&'static str>,
        #[serde(skip_serializing_if = "Optional::is_absent")]
        plies: Optional<u64>,
        score: Option<i64>,
    },
}

impl<'a> MoveObject<'a> {
    fn of(report: &'a MoveReport) -> Self {
        let value = match report.value {
            Judgement::Unknown(stop) => MoveValue::Unknown {
                unknown: stop.reason().english(),
            },
            known => MoveValue::Known {
                value: known.outcome().map(Outcome::name),
                plies: plies_of(known),
                score: known.score(),
            },
        };
        Self {
            name: &report.name,
            to: &report.to,
            value,
        }
    }
}

#[derive(Serialize)]
struct TrialKeys<'a> {
    strategy: &'a str,
    holds: bool,
    #[serde(rename = "for")]
    player: Option<&'a str>,
    counterexample: Option<Vec<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
}

impl<'a> TrialKeys<'a> {
    fn of(program: &'a Program, trial: &'a Trial) -> Self {
        let holder = trial.result.as_ref().ok();
        let failure = trial.result.as_ref().err();
        Self {
            strategy: &trial.name,
            holds: holder.is_some(),
            player: holder.map(|&player| program.player_name(player)),
            counterexample: failure
                .map(|failure| failure.moves.iter().map(|step| &*step.name).collect()),
            against: failure.map(|failure| program.player_name(failure.player)),
            reason: failure.map(|failure| failure.breach.name()),
        }
    }
}

#[derive(Serialize)]
struct FileObject<'a> {
    file: &'a str,
    ok: bool,
    expects: usize,
    passed: usize,
    #[serde(flatten)]
    claims: Option<ClaimCounts>,
    diagnostics: Vec<DiagnosticObject>,
}

#[derive(Serialize)]
struct ClaimCounts {
    claims: usize,
    proved: usize,
}

impl<'a> FileObject<'a> {
    fn of(file: &'a FileReport) -> Self {
        Self {
            file: &file.name,
            ok: file.tally.problems.is_empty(),
            expects: file.tally.expects,
            passed: file.tally.passed,
            claims: (file.tally.claims > 0).then_some(ClaimCounts {
                claims: file.tally.claims,
                proved: file.tally.proved,
            }),
            diagnostics: file
                .diagnostics()
                .iter()
                .map(DiagnosticObject::of)
                .collect(),
        }
    }
}

/// The object for an error or a warning.
#[derive(Serialize)]
pub struct DiagnosticObject {
    severity: &'static str,
    code: Option<&'static str>,
    message: String,
    notes: Vec<String>,
    hint: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    end_line: Option<usize>,
    end_column: Option<usize>,
}

impl DiagnosticObject {
    pub fn of(diagnostic: &Diagnostic) -> Self {
        let span = diagnostic.span.as_ref();
        let start = span.map(|span| span.source.locate(span.start()));
        let end = span.map(|span| span.source.locate(span.end()));
        Self {
            severity: match diagnostic.warning {
                Some(_) => "warning",
                None => "error",
            },
            code: diagnostic.warning.map(|kind| kind.name()),
            message: diagnostic.message.english(),
            notes: diagnostic.notes.iter().map(Text::english).collect(),
            hint: diagnostic.hint.as_ref().map(Text::english),
            line: start.map(|place| place.line),
            column: start.map(|place| place.column),
            end_line: end.map(|place| place.line),
            end_column: end.map(|place| place.column),
        }
    }
}
