//! Saves what an analysis has proved, and takes in what was saved.

use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::Arc;

use super::Analysis;
use crate::base::{Diagnostic, Result, Warning, listing, text};
use crate::compile::Engine;
use crate::program::{Program, State};
use crate::query::saved::fit::description;
use crate::query::saved::format::{Header, Reader, SavedTable, Writer, damaged};
use crate::query::search::searcher::Searcher;
use crate::solve::Opening;

/// A table has a section for each of an analysis's searchers.
#[derive(Clone, Copy)]
enum Solved {
    Whole,
    Parts,
}

impl Analysis {
    /// Never looks at the budget, so that it works after a limit or an interrupt.
    pub fn save(&self, out: &mut dyn Write) -> Result<io::Result<()>> {
        let has_symmetry = |searcher: &Searcher| searcher.engine.has_symmetry();
        let header = Header {
            fingerprint: self.checker.fingerprint()?,
            description: description(&self.checker)?,
            rests_on_symmetry: self.trusts_symmetry
                || self.whole.iter().chain(&self.parts).any(has_symmetry),
            has_untyped_facts: self.has_untyped_facts,
        };
        let mut writer = Writer::new(out, &header);
        for searcher in [&self.whole, &self.parts] {
            let Some(searcher) = searcher else {
                writer.section(None);
                continue;
            };
            if let Err(error) = searcher.write_section(&mut writer)? {
                return Ok(Err(error));
            }
        }
        Ok(writer.finish())
    }

    pub fn has_taken_in(&self, tables: &[Arc<SavedTable>]) -> bool {
        let is_taken = |table| self.tables.iter().any(|taken| Arc::ptr_eq(taken, table));
        tables.iter().all(is_taken)
    }

    pub(in crate::query) fn use_table(&mut self, table: &Arc<SavedTable>) -> Result<()> {
        if self.has_taken_in(std::slice::from_ref(table)) {
            return Ok(());
        }
        table.suits(&self.checker)?;
        let is_untyped = table.is_first_version() || table.header.has_untyped_facts;
        let is_doubtful = is_untyped && !self.checker.params_of_hidden_type().is_empty();
        if !is_doubtful || self.admits_untyped(table)? {
            self.read_table(table)?;
        }
        self.tables.push(table.clone());
        Ok(())
    }

    /// Warns that a table may be for params of other types, and says whether it agrees with the
    /// rules all the same.
    fn admits_untyped(&mut self, table: &SavedTable) -> Result<bool> {
        let mut alone = Analysis::new(&self.checker, self.options, &self.budget)?;
        alone.read_table(table)?;
        let mut agrees = true;
        for searcher in alone.whole.iter().chain(&alone.parts) {
            agrees &= searcher.solver.agrees_with_rules()?;
        }
        let hidden = self.checker.params_of_hidden_type();
        let message = text!(
            "the table {name} comes from an older zug, and doesn't show the type of {names}",
            name = table.name,
            names = listing(hidden.iter().map(|name| format!("`{name}`")))
        );
        let note = if agrees {
            text!("if that has changed since, the answers may be wrong")
        } else {
            text!("it disagrees with these rules, so it is not used")
        };
        let warning = Diagnostic::new(message)
            .note(note)
            .hint(text!("make it again with --save, and without --table"));
        self.warnings.extend(warning.warn(Warning::OldTable));
        self.has_untyped_facts |= agrees;
        Ok(agrees)
    }

    fn read_table(&mut self, table: &SavedTable) -> Result<()> {
        self.trusts_symmetry |= table.header.rests_on_symmetry;
        let mut reader = table.reader();
        for part in [Solved::Whole, Solved::Parts] {
            if reader.has_section().ok_or_else(|| damaged(&table.name))? {
                self.read_part(part, &mut reader, table)?;
            }
        }
        if !reader.is_done() {
            return Err(damaged(&table.name));
        }
        Ok(())
    }

    fn read_part(&mut self, part: Solved, reader: &mut Reader, table: &SavedTable) -> Result<()> {
        let (program, place): (Arc<Program>, _) = match part {
            Solved::Whole => (self.program.clone(), &mut self.whole),
            Solved::Parts => (self.in_parts().clone(), &mut self.parts),
        };
        let section = reader
            .section(&program)
            .ok_or_else(|| damaged(&table.name))?;
        let searcher = match place {
            Some(searcher) => searcher,
            None => {
                let layout = section.layout.clone();
                let engine = Engine::with_layout(&program, layout, self.options, &self.budget);
                let engine = Arc::new(engine);
                place.insert(match part {
                    Solved::Whole => Searcher::of_whole(engine, &self.checker)?,
                    Solved::Parts => Searcher::new(engine)?,
                })
            }
        };
        searcher.read_section(&section, reader, table)
    }

    /// Proves who wins, or the score, in every position within some plies.
    pub fn prove_opening(&mut self, start: &State, plies: usize) -> Result<()> {
        // The deepest come first, since they help the others.
        for state in self.layers(start, plies)?.iter().rev().flatten() {
            let worth = self.worth(state, Opening::Shortcut)?;
            if !self.is_sum() && !self.may_lack_score() {
                self.solve(state, |solver, key| Ok(solver.keep(key, worth)?))?;
            }
        }
        Ok(())
    }

    /// The positions that are first reached after no ply, one ply, and so on.
    fn layers(&mut self, start: &State, plies: usize) -> Result<Vec<Vec<State>>> {
        let mut seen = HashSet::from([start.clone()]);
        let mut layers = vec![vec![start.clone()]];
        while layers.len() <= plies
            && let Some(last) = layers.last()
            && !last.is_empty()
        {
            let mut layer = Vec::new();
            for state in last {
                for next in self.moves_for_value(state)? {
                    if seen.insert(next.state.clone()) {
                        layer.push(next.state);
                    }
                }
            }
            layers.push(layer);
        }
        Ok(layers)
    }
}
