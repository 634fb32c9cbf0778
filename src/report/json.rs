//! JSON: one object a line. Its keys are a contract, and no language changes it.

use std::io::{self, Write};

use serde_json::{Map, Value as Json, json};

use super::drawing::is_unsafe;
use super::{Body, FileReport, Heading, Renderer, Report, Row};
use crate::base::{Diagnostic, Text};
use crate::game::Outcome;
use crate::play::{Score, Standings};
use crate::program::{Player, Program, State, Style, Type, Value};
use crate::proof::{Node, Proof, Trial};
use crate::query::{Assumption, Depth, Judgement, MoveReport, Solution};

pub struct JsonRenderer {
    pub heading: Heading,
}

pub fn value(program: &Program, held: &Value, ty: &Type) -> Json {
    match (held, ty) {
        (Value::None, _) => Json::Null,
        (Value::Int(_), Type::Bool) => held.is_true().into(),
        (Value::Int(n), Type::Int(_) | Type::Unknown) => (*n).into(),
        (Value::List(items), _) => items
            .iter()
            .map(|item| value(program, item, ty.item().unwrap_or(&Type::Unknown)))
            .collect(),
        _ => program.printer().write(held, ty, Style::Plain).into(),
    }
}

/// Adds the keys of a value. Plies that weren't looked for are left out.
fn judgement(object: &mut Json, value: Judgement, winner: Option<Json>, with_plies: bool) {
    if let Judgement::Unknown(stop) = value {
        return object["unknown"] = stop.reason().english().into();
    }
    object["value"] = value.outcome().map(|outcome| outcome.name()).into();
    winner
        .into_iter()
        .for_each(|winner| object["winner"] = winner);
    if with_plies && matches!(value, Judgement::Exact(_)) {
        object["plies"] = value.plies().into();
    }
    object["score"] = value.score().into();
}

pub fn solution(object: &mut Json, program: &Program, solution: &Solution) {
    object["position"] = solution.position.as_str().into();
    object["mover"] = program.player_name(solution.mover).into();
    let winner = solution
        .value
        .winner(solution.mover)
        .map(|winner| program.player_name(winner));
    judgement(
        object,
        solution.value,
        Some(winner.into()),
        solution.depth != Depth::Quick,
    );
    let move_object = |report: &MoveReport| {
        let mut object = json!({"move": report.name, "to": report.to});
        judgement(&mut object, report.value, None, true);
        object
    };
    match solution.depth {
        Depth::Quick => {
            object["move"] = solution
                .moves
                .first()
                .map(|keeper| keeper.name.as_str())
                .into()
        }
        Depth::Moves => object["moves"] = solution.moves.iter().map(move_object).collect(),
        Depth::Value => {}
    }
    if let Some(census) = solution.census {
        object["census"] = json!({
            "classes": census.classes, "won": census.won, "lost": census.lost, "drawn": census.drawn,
            "longest": census.longest, "cycles": census.cycles,
        });
    }
}

fn proof(object: &mut Json, program: &Program, proof: &Proof) {
    let node = |node: &Node| {
        let moves: Vec<Json> = node
            .moves
            .iter()
            .map(|edge| json!({"move": edge.name, "to": edge.to}))
            .collect();
        let mut object = json!({"position": program.describe(&node.state), "mover": program.player_name(node.state.mover), "moves": moves});
        if node.is_cut() {
            object["cut"] = true.into();
        }
        object
    };
    object["for"] = program.player_name(proof.player).into();
    object["value"] = Outcome::of_sign(proof.worth()).name().into();
    object["score"] = program.scoring.then(|| proof.worth()).into();
    object["plies"] = proof.longest.into();
    object["nodes"] = proof.graph.nodes.iter().map(node).collect();
    if proof.by_targets {
        object["targets"] = proof
            .targets()
            .map(|node| program.describe(&node.state))
            .collect();
    }
}

fn trial(object: &mut Json, program: &Program, Trial { name, result, .. }: &Trial) {
    let failure = result.as_ref().err();
    object["strategy"] = name.as_str().into();
    object["holds"] = result.is_ok().into();
    object["for"] = result
        .as_ref()
        .ok()
        .map(|&player| program.player_name(player))
        .into();
    object["counterexample"] = failure
        .map(|failure| {
            failure
                .moves
                .iter()
                .map(|step| step.name.as_str())
                .collect::<Json>()
        })
        .into();
    if let Some(failure) = failure {
        object["against"] = program.player_name(failure.player).into();
        object["reason"] = failure.breach.name().into();
    }
}

fn score(Score { won, drawn, lost }: Score) -> Json {
    json!({"won": won, "drawn": drawn, "lost": lost})
}

fn standings(program: &Program, standings: &Standings) -> Json {
    let by_side = |of: &dyn Fn(Player) -> Score| {
        Player::BOTH
            .map(|side| (program.player_name(side).to_owned(), score(of(side))))
            .into_iter()
            .collect::<Map<_, _>>()
    };
    let player = |(own, name): (usize, &String)| {
        let (Score { won, drawn, lost }, against) = (
            standings.total(own),
            standings.cross[own]
                .iter()
                .copied()
                .map(score)
                .collect::<Json>(),
        );
        let sides = by_side(&|side| standings.by_side[own][side.index()]);
        json!({"name": name, "won": won, "drawn": drawn, "lost": lost, "forfeits": standings.forfeits[own], "against": against, "sides": sides})
    };
    json!({"players": standings.names.iter().enumerate().map(player).collect::<Json>(), "sides": by_side(&|side| standings.of_side(side)), "seed": standings.seed})
}

/// What an outside program reads on its turn.
pub fn turn_line(program: &Program, state: &State, moves: &[String]) -> String {
    let fields: Map<_, _> = program
        .fields
        .iter()
        .zip(&state.fields)
        .map(|(field, held)| (field.name.clone(), value(program, held, &field.ty)))
        .collect();
    let turn = json!({"mover": program.player_name(state.mover), "state": fields, "position": program.describe(state), "moves": moves});
    line(&turn)
}

fn diagnostic(diagnostic: &Diagnostic) -> Json {
    let mut object = json!({
        "severity": if diagnostic.warning.is_some() { "warning" } else { "error" },
        "code": diagnostic.warning.map(|kind| kind.name()),
        "message": diagnostic.message.english(),
        "notes": diagnostic.notes.iter().map(Text::english).collect::<Vec<_>>(),
        "hint": diagnostic.hint.as_ref().map(Text::english),
    });
    let ends = [
        (
            "line",
            "column",
            diagnostic.span.as_ref().map(|span| (span, span.start())),
        ),
        (
            "end_line",
            "end_column",
            diagnostic.span.as_ref().map(|span| (span, span.end())),
        ),
    ];
    for (line, column, place) in ends {
        let place = place.map(|(span, offset)| span.source.locate(offset));
        object[line] = place.map(|place| place.line).into();
        object[column] = place.map(|place| place.column).into();
    }
    object
}

fn file(FileReport { name, tally }: &FileReport) -> Json {
    let errors = tally
        .problems
        .iter()
        .flat_map(|problem| problem.diagnostics());
    let diagnostics: Vec<Json> = errors
        .chain(tally.warnings.iter().cloned())
        .map(|each| diagnostic(&each))
        .collect();
    json!({"file": name, "ok": tally.problems.is_empty(), "expects": tally.expects, "passed": tally.passed, "diagnostics": diagnostics})
}

fn row(
    heading: &Heading,
    Row {
        program,
        settings,
        body,
        rests_on,
    }: &Row,
) -> Option<Json> {
    if matches!(body, Body::Skipped) {
        return None;
    }
    let settings: Map<_, _> = settings
        .iter()
        .map(|it| {
            (
                it.name.to_string(),
                value(program, &it.value.value, &it.value.ty),
            )
        })
        .collect();
    let mut object = json!({});
    object["settings"] = settings.into();
    match body {
        Body::Skipped | Body::Graph(_) => {}
        Body::Failed(message) => object["error"] = message.english().into(),
        Body::Proof(found) => proof(&mut object, program, found),
        Body::Trial(tried) => trial(&mut object, program, tried),
        Body::Answers(_, Some(stop)) => object["unknown"] = stop.reason().english().into(),
        Body::Answers(answers, None) => {
            let keyed =
                heading.questions.iter().zip(answers).map(|(question, it)| {
                    (question.key.clone(), value(program, &it.value, &it.ty))
                });
            object["answers"] = keyed.collect::<Map<_, _>>().into();
        }
        Body::Solution(solved) if let Judgement::Unknown(stop) = solved.value => {
            object["unknown"] = stop.reason().english().into()
        }
        Body::Solution(solved) => solution(&mut object, program, solved),
    }
    if !rests_on.is_empty() && object.get("unknown").is_none() {
        let name = |assumption: &Assumption| match assumption {
            Assumption::Symmetry => "symmetry",
        };
        object["rests_on"] = rests_on.iter().map(name).collect();
    }
    Some(object)
}

/// The object for a report, unless it is left out.
pub fn object(heading: &Heading, report: &Report) -> Option<Json> {
    Some(match report {
        Report::Row(each) => return row(heading, each),
        Report::Position(listed) => json!({"position": listed.position}),
        Report::Match(program, result) => standings(program, result),
        Report::File(checked) => file(checked),
        Report::Game(game) => {
            json!({"name": game.name, "title": game.title, "summary": game.summary, "family": game.family})
        }
    })
}

/// JSON leaves some controls as they are, and a terminal would obey them.
pub fn line(object: &Json) -> String {
    let text = object.to_string();
    match text.contains(is_unsafe) {
        true => text
            .chars()
            .map(|c| {
                if is_unsafe(c) {
                    format!("\\u{:04x}", u32::from(c))
                } else {
                    c.to_string()
                }
            })
            .collect(),
        false => text,
    }
}

impl Renderer for JsonRenderer {
    fn add(&mut self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        object(&self.heading, report).map_or(Ok(()), |object| writeln!(out, "{}", line(&object)))
    }
}
