//! Saves what an analysis has proved, and takes in what was saved.

use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::Arc;

use super::Analysis;
use super::saved::{Header, Reader, SavedTable, Section, Writer, damaged};
use super::searcher::Searcher;
use crate::base::{Diagnostic, Result, text};
use crate::compile::Engine;
use crate::game::{Machine, Verdict, words_for};
use crate::program::{Player, State};
use crate::solve::{Fact, Method, Window};

impl Analysis {
    fn description(&self) -> Result<String> {
        let words = [self.program.title.clone()].into_iter().chain(self.checker.param_settings()?);
        Ok(words.collect::<Vec<_>>().join(" ").trim().chars().take(200).collect())
    }

    /// Never looks at the budget, so that it works after a limit or an interrupt.
    pub fn save(&self, out: &mut dyn Write) -> Result<io::Result<()>> {
        let rests_on_symmetry = self.rests_on_symmetry();
        let mut writer = Writer::new(
            out,
            &Header { fingerprint: self.checker.fingerprint()?, description: self.description()?, rests_on_symmetry },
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
        if table.header.fingerprint != self.checker.fingerprint()? {
            return Err(Diagnostic::new(text!(
                "the table {name} was saved for other rules or params",
                name = table.name
            ))
            .note(text!(
                "it is for {saved}; this is {asked}",
                saved = table.header.description,
                asked = self.description()?
            ))
            .hint(text!("make it again with --save"))
            .into());
        }
        self.trusts_symmetry |= table.header.rests_on_symmetry;
        let (mut reader, damaged) = (table.reader(), || damaged(&table.name));
        for is_items in [false, true] {
            if !reader.has_section().ok_or_else(damaged)? {
                continue;
            }
            let program = if is_items { Arc::new(self.program.loosened()) } else { self.program.clone() };
            let section =
                reader.section(&program).filter(|_| !is_items || program.independent.is_some()).ok_or_else(damaged)?;
            let searcher = match if is_items { &mut self.items } else { &mut self.whole } {
                Some(searcher) => searcher,
                empty => empty.insert(Searcher::new(Arc::new(Engine::with_layout(
                    &program,
                    section.layout.clone(),
                    self.options,
                    &self.budget,
                )))?),
            };
            let is_alike =
                searcher.solver.solved() == 0 && searcher.engine.has_symmetry() == table.header.rests_on_symmetry;
            searcher.take_in(&section, &mut reader, &table.name)?;
            searcher.solver.used(Method::Saved);
            if let Some(origin) = section.origin.filter(|_| is_alike) {
                searcher.origin = Some((section.layout.unpack(&origin), searcher.solver.solved()));
                searcher.solver.cyclic = section.has_cycles;
            }
        }
        if reader.is_done() { Ok(()) } else { Err(damaged()) }
    }

    /// Proves who wins, or the score, in every position within some plies. The deepest come first, since they help the others.
    pub fn prove_opening(&mut self, start: &State, plies: usize) -> Result<()> {
        let (mut seen, mut layers) = (HashSet::from([start.clone()]), vec![vec![start.clone()]]);
        while let Some(last) = layers.last().filter(|last| layers.len() <= plies && !last.is_empty()) {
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
        self.origin.as_ref().filter(|(_, count)| *count == self.solver.solved()).map(|(state, _)| state)
    }

    pub fn is_origin(&self, state: &State) -> bool {
        let plain = |state: &State| State {
            mover: if self.engine.program.impartial { Player::First } else { state.mover },
            ..state.clone()
        };
        self.origin().map(plain) == Some(plain(state))
    }

    fn section(&self) -> Section {
        let (mut counts, origin) = ([0; 3], self.origin().and_then(|state| self.engine.pack(state).ok()));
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
        let (mut saved, mut key, mut is_same_layout) =
            (vec![0; words_for(bits)], Vec::new(), self.engine.layout == section.layout);
        let examples = [Fact::Value(Verdict::Draw), Fact::Worth(Window::exactly(0)), Fact::Grundy(0)];
        for (kind, (&count, like)) in section.counts.iter().zip(examples).enumerate() {
            for taken in 0..count {
                self.engine.budget.check()?;
                if taken == SAMPLE.min(count - 1) {
                    self.solver.expect(like, count - taken)?;
                }
                let fact = reader
                    .key(&mut saved, bits)
                    .and_then(|()| reader.fact(kind, scoring))
                    .ok_or_else(|| damaged(name))?;
                loop {
                    key.resize(words_for(self.engine.bits()), 0);
                    let packed = if is_same_layout {
                        key.copy_from_slice(&saved);
                        Ok(())
                    } else {
                        self.engine.pack_into(&section.layout.unpack(&saved), &mut key)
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
