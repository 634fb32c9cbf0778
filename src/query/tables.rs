//! Saves what an analysis has proved, and takes in what was saved.

use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::Arc;

use super::Analysis;
use super::saved::{Header, Reader, SavedTable, Section, Writer, damaged};
use super::searcher::Searcher;
use crate::base::{Diagnostic, Result, Warning, listing, text};
use crate::check::Checker;
use crate::compile::Engine;
use crate::game::{Machine, Verdict, words_for};
use crate::program::{Player, State};
use crate::solve::{Fact, Method, Window};

fn description(checker: &Checker) -> Result<String> {
    let words = [checker.program()?.title.clone()]
        .into_iter()
        .chain(checker.param_settings()?);
    Ok(words
        .collect::<Vec<_>>()
        .join(" ")
        .trim()
        .chars()
        .take(200)
        .collect())
}

impl SavedTable {
    /// Fails if the table is for other rules or params.
    pub fn suits(&self, checker: &Checker) -> Result<()> {
        let fingerprint = if self.is_first_version() {
            checker.untyped_fingerprint()?
        } else {
            checker.fingerprint()?
        };
        if self.header.fingerprint == fingerprint {
            return Ok(());
        }
        let saved = &self.header.description;
        let asked = description(checker)?;
        let note = match *saved == asked {
            true => text!(
                "the title and the params' values are the same, so a rule or a param's type has changed"
            ),
            false => text!("it is for {saved}; this is {asked}", saved, asked),
        };
        let message = text!(
            "the table {name} was saved for other rules or params",
            name = self.name
        );
        Err(Diagnostic::new(message)
            .note(note)
            .hint(text!("make it again with --save"))
            .into())
    }
}

impl Analysis {
    /// Never looks at the budget, so that it works after a limit or an interrupt.
    pub fn save(&self, out: &mut dyn Write) -> Result<io::Result<()>> {
        let rests_on_symmetry = self.uses_symmetry();
        let mut writer = Writer::new(
            out,
            &Header {
                fingerprint: self.checker.fingerprint()?,
                description: description(&self.checker)?,
                rests_on_symmetry,
                has_untyped_facts: self.has_untyped_facts,
            },
        );
        let mut written = Ok(());
        for searcher in [&self.whole, &self.items] {
            writer.section(searcher.as_ref().map(Searcher::section).as_ref());
            if let Some(Searcher { engine, solver, .. }) = searcher {
                solver.for_each_fact(|key, fact| {
                    if written.is_ok() {
                        written = writer.fact(key, engine.bits(), fact);
                    }
                });
            }
        }
        Ok(written.and_then(|()| writer.finish()))
    }

    pub(super) fn take_in(&mut self, table: &Arc<SavedTable>) -> Result<()> {
        table.suits(&self.checker)?;
        let may_differ = table.is_first_version() || table.header.has_untyped_facts;
        if may_differ
            && !self.checker.params_of_hidden_type().is_empty()
            && !self.admits_untyped(table)?
        {
            return Ok(());
        }
        self.read_facts(table)
    }

    /// Warns that a table may be for params of other types, and says whether it agrees with the rules all the same.
    fn admits_untyped(&mut self, table: &Arc<SavedTable>) -> Result<bool> {
        let mut alone = Analysis::new(&self.checker, self.options, &self.budget)?;
        alone.read_facts(table)?;
        let mut agrees = true;
        for searcher in alone.whole.iter().chain(&alone.items) {
            agrees &= searcher.solver.agrees_with_rules()?;
        }
        let name = &table.name;
        let names = listing(
            self.checker
                .params_of_hidden_type()
                .iter()
                .map(|name| format!("`{name}`")),
        );
        let message = text!(
            "the table {name} comes from an older zug, and doesn't show the type of {names}",
            name,
            names
        );
        let warning = match agrees {
            true => Diagnostic::new(message)
                .note(text!("if that has changed since, the answers may be wrong")),
            false => Diagnostic::new(message)
                .note(text!("it disagrees with these rules, so it is not used")),
        };
        let warning = warning.hint(text!("make it again with --save, and without --table"));
        self.warnings.extend(warning.warn(Warning::OldTable));
        self.has_untyped_facts |= agrees;
        Ok(agrees)
    }

    fn read_facts(&mut self, table: &Arc<SavedTable>) -> Result<()> {
        self.trusts_symmetry |= table.header.rests_on_symmetry;
        let (mut reader, damaged) = (table.reader(), || damaged(&table.name));
        for is_items in [false, true] {
            if !reader.has_section().ok_or_else(damaged)? {
                continue;
            }
            let program = if is_items {
                Arc::new(self.program.loosened())
            } else {
                self.program.clone()
            };
            let section = reader
                .section(&program)
                .filter(|_| !is_items || program.independent.is_some())
                .ok_or_else(damaged)?;
            let searcher = match if is_items {
                &mut self.items
            } else {
                &mut self.whole
            } {
                Some(searcher) => searcher,
                empty => empty.insert(Searcher::new(Arc::new(Engine::with_layout(
                    &program,
                    section.layout.clone(),
                    self.options,
                    &self.budget,
                )))?),
            };
            let is_alike = searcher.solver.solved() == 0
                && searcher.engine.has_symmetry() == table.header.rests_on_symmetry;
            searcher.take_in(&section, &mut reader, &table.name)?;
            searcher.solver.used(Method::Saved);
            if let Some(origin) = section.origin.filter(|_| is_alike) {
                searcher.origin = Some((section.layout.unpack(&origin), searcher.solver.solved()));
                searcher.solver.cyclic = section.has_cycles;
            }
        }
        if reader.is_done() {
            Ok(())
        } else {
            Err(damaged())
        }
    }

    /// Proves who wins, or the score, in every position within some plies. The deepest come first, since they help the others.
    pub fn prove_opening(&mut self, start: &State, plies: usize) -> Result<()> {
        let (mut seen, mut layers) = (HashSet::from([start.clone()]), vec![vec![start.clone()]]);
        while let Some(last) = layers
            .last()
            .filter(|last| layers.len() <= plies && !last.is_empty())
        {
            let mut next = Vec::new();
            for state in last {
                next.extend(
                    self.moves_for_value(state)?
                        .into_iter()
                        .map(|next| next.state)
                        .filter(|state| seen.insert(state.clone())),
                );
            }
            layers.push(next);
        }
        for state in layers.iter().rev().flatten() {
            let worth = self.worth(state, true)?;
            if self.program.independent.is_none() {
                self.solve(state, |solver, key| Ok(solver.keep(key, worth)?))?;
            }
        }
        Ok(())
    }
}

impl Searcher {
    /// The position from which every value in the table was solved by a census, whole or cut short.
    pub fn origin(&self) -> Option<&State> {
        self.origin
            .as_ref()
            .filter(|(_, count)| *count == self.solver.solved())
            .map(|(state, _)| state)
    }

    pub fn is_origin(&self, state: &State) -> bool {
        let plain = |state: &State| State {
            mover: if self.engine.program.impartial {
                Player::First
            } else {
                state.mover
            },
            ..state.clone()
        };
        self.origin().map(plain) == Some(plain(state))
    }

    fn section(&self) -> Section {
        let (mut counts, origin) = (
            [0; 3],
            self.origin().and_then(|state| self.engine.pack(state).ok()),
        );
        self.solver.for_each_fact(|_, fact| {
            counts[match fact {
                Fact::Value(_) => 0,
                Fact::Worth(_) => 1,
                Fact::Grundy(_) => 2,
            }] += 1;
        });
        Section {
            layout: self.engine.layout.clone(),
            has_cycles: self.solver.cyclic,
            origin: origin.map(|key| key.to_vec()),
            counts,
        }
    }

    fn take_in(&mut self, section: &Section, reader: &mut Reader, name: &str) -> Result<()> {
        /// So many facts show whether the keys suit a direct table.
        const SAMPLE: usize = 1 << 12;
        let (bits, scoring) = (section.layout.bits(), self.engine.program.scoring);
        let (mut saved, mut key, mut is_same_layout) = (
            vec![0; words_for(bits)],
            Vec::new(),
            self.engine.layout == section.layout,
        );
        let examples = [
            Fact::Value(Verdict::Draw),
            Fact::Worth(Window::exactly(0)),
            Fact::Grundy(0),
        ];
        for (kind, (&count, like)) in section.counts.iter().zip(examples).enumerate() {
            for taken in 0..count {
                self.engine.budget.check()?;
                if taken == SAMPLE.min(count - 1) {
                    self.solver.expect(like, count - taken)?;
                }
                let fact = reader
                    .key(&mut saved, &section.layout)
                    .and_then(|()| reader.fact(kind, scoring))
                    .ok_or_else(|| damaged(name))?;
                loop {
                    key.resize(words_for(self.engine.bits()), 0);
                    let packed = if is_same_layout {
                        key.copy_from_slice(&saved);
                        Ok(())
                    } else {
                        self.engine
                            .pack_into(&section.layout.unpack(&saved), &mut key)
                    };
                    match packed.and_then(|()| self.engine.canonicalize(&mut key)) {
                        Err(error) if error.is_narrow() => self.widen()?,
                        result => break result?,
                    }
                    is_same_layout = false;
                    self.solver.expect(like, count - taken)?;
                }
                self.solver.learn(&key, fact, count - taken - 1)?;
            }
        }
        Ok(())
    }
}
