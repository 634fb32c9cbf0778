//! Text for people.

use std::io::{self, Write};

use anstyle::AnsiColor;

use super::drawing::side_by_side;
use super::proof::{write_proof, write_trial};
use super::solution::write_solution;
use super::sweep::SweepText;
use super::{
    Body, FileReport, Heading, Listed, Look, Renderer, Report, Row, Table, clean, draw, phrase,
};
use crate::base::{Text, text};

pub struct TextRenderer {
    heading: Heading,
    look: Look,
    sweep: Option<SweepText>,
    /// Drawn positions that wait to stand side by side.
    boards: Vec<Vec<String>>,
    table: Table,
}

impl TextRenderer {
    pub fn new(heading: Heading, look: Look) -> Self {
        Self {
            heading,
            look,
            sweep: None,
            boards: Vec::new(),
            table: Table::new(),
        }
    }

    fn single(&self, row: &Row, out: &mut dyn Write) -> io::Result<()> {
        let (look, questions) = (self.look, &self.heading.questions);
        let unknown = || look.say(&text!("unknown"));
        match &row.body {
            Body::Solution(solution) => write_solution(&row.program, solution, look, out),
            Body::Proof(proof) => write_proof(&row.program, proof, look, out),
            Body::Trial(trial) => write_trial(&row.program, trial, look, out),
            Body::Graph(_) => Ok(()),
            Body::Failed(message) => writeln!(out, "{}", look.say(&phrase::failure(message))),
            Body::Skipped => writeln!(
                out,
                "{}",
                look.say(&text!("({kept} of {rows})", kept = 0, rows = 1))
            ),
            Body::Answers(_, Some(_)) if questions.is_empty() => writeln!(out, "{}", unknown()),
            Body::Answers(..) if questions.is_empty() => {
                let settings = row.settings.iter().map(|setting| {
                    format!(
                        "{}={} ",
                        clean(&setting.name),
                        phrase::setting(&row.program, setting)
                    )
                });
                writeln!(
                    out,
                    "{}{}",
                    settings.collect::<String>(),
                    look.say(&text!("({kept} of {rows})", kept = 1, rows = 1))
                )
            }
            Body::Answers(answers, _) => {
                questions
                    .iter()
                    .enumerate()
                    .try_for_each(|(index, question)| {
                        let answer = answers
                            .get(index)
                            .map_or_else(unknown, |answer| phrase::answer(&row.program, answer));
                        match questions.len() == 1 && !question.is_label {
                            true => writeln!(out, "{answer}"),
                            false => writeln!(out, "{}: {answer}", clean(&question.key)),
                        }
                    })
            }
        }
    }

    fn position(&mut self, listed: &Listed, out: &mut dyn Write) -> io::Result<()> {
        const HELD: usize = 120;
        let Listed {
            program,
            view,
            mover,
            ..
        } = listed;
        let turn = (!program.impartial).then(|| {
            self.look.say(&text!(
                "{player} to move",
                player = program.player_name(*mover)
            ))
        });
        if view.boards.is_empty() {
            return self.table.stream(
                [clean(&view.line)].into_iter().chain(turn).collect(),
                self.look.screen.is_some(),
                out,
            );
        }
        if self.boards.len() == HELD {
            self.write_boards(out)?;
            writeln!(out)?;
        }
        self.boards
            .push(draw(view, self.look).into_iter().chain(turn).collect());
        Ok(())
    }

    fn write_boards(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let lines = side_by_side(
            &std::mem::take(&mut self.boards),
            self.look.screen.unwrap_or(100),
        );
        lines.iter().try_for_each(|line| writeln!(out, "{line}"))
    }

    fn file(&self, FileReport { name, tally }: &FileReport, out: &mut dyn Write) -> io::Result<()> {
        let (word, color) = match () {
            _ if tally.problems.is_empty() => (text!("ok"), AnsiColor::Green),
            _ if tally
                .problems
                .iter()
                .all(|problem| problem.stop().is_some()) =>
            {
                (text!("unknown"), AnsiColor::Yellow)
            }
            _ => (text!("FAILED"), AnsiColor::Red),
        };
        let (expects, passed) = (tally.expects, tally.passed);
        let symmetry = &tally.symmetry;
        let facts = [
            (expects > 0).then(|| {
                text!(
                    "{passed} of {expects} {expects|expect holds|expects hold}",
                    passed,
                    expects
                )
            }),
            symmetry
                .is_by_form
                .then(|| text!("symmetry proved by the form of the rules")),
            (symmetry.proved > 0 && !symmetry.is_by_form).then(|| {
                text!(
                    "symmetry proved from {n} {n|start|starts}",
                    n = symmetry.proved
                )
            }),
            (symmetry.unproved > 0).then(|| {
                text!(
                    "symmetry only spot-checked from {n} {n|start|starts} with too many positions",
                    n = symmetry.unproved
                )
            }),
        ];
        let facts = self
            .look
            .say(&Text::Joined(facts.into_iter().flatten().collect(), "; "));
        let word = self.look.paint(
            color.on_default(),
            &super::drawing::pad(
                &self.look.say(&word),
                self.look.say(&text!("FAILED")).chars().count(),
            ),
        );
        writeln!(
            out,
            "{word} {}{}{facts}",
            clean(name),
            if facts.is_empty() { "" } else { ": " }
        )
    }
}

impl Renderer for TextRenderer {
    fn add(&mut self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        match report {
            Report::Row(
                row @ Row {
                    body: Body::Proof(_),
                    ..
                },
            ) if self.heading.is_batch || row.settings.iter().any(|setting| setting.is_swept) => {
                self.single(row, out).and_then(|()| writeln!(out))
            }
            Report::Row(row)
                if self.heading.is_batch || row.settings.iter().any(|setting| setting.is_swept) =>
            {
                self.sweep
                    .get_or_insert_with(|| SweepText::new(self.heading.clone(), row, self.look))
                    .add(row, out)
            }
            Report::Row(row) => self.single(row, out),
            Report::Position(listed) => self.position(listed, out),
            Report::Match(program, standings) => {
                super::standings::write_standings(program, standings, self.look, out)
            }
            Report::File(file) => self.file(file, out),
            Report::Game(game) => {
                self.table.add(vec![
                    clean(&game.name),
                    clean(&game.family),
                    clean(&game.summary),
                ]);
                Ok(())
            }
        }
    }

    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.sweep
            .iter_mut()
            .try_for_each(|sweep| sweep.finish(out))?;
        self.write_boards(out)?;
        self.table.write(out)
    }
}
