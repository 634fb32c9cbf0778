//! The facts of one solver, as a section of a saved table.

use super::format::{Reader, SavedTable, Section, Writer, damaged};
use crate::base::Result;
use crate::game::{Machine, words_for};
use crate::program::Layout;
use crate::query::search::searcher::Searcher;
use crate::query::search::widening::widening;
use crate::solve::{FactKind, MethodName};

impl Searcher {
    /// The outer result is the game's, and the inner one the file's.
    pub fn write_section(&self, writer: &mut Writer) -> Result<std::io::Result<()>> {
        let mut counts = [0; FactKind::ALL.len()];
        self.solver.for_each_fact(|_, fact| {
            counts[fact.kind() as usize] += 1;
            Ok(())
        })?;
        writer.section(Some(&Section {
            layout: self.engine.layout.clone(),
            has_cycles: self.solver.has_cycles(),
            origin: self.solver.origin().map(<[u64]>::to_vec),
            counts,
        }));
        let mut written = Ok(());
        self.solver.for_each_fact(|key, fact| {
            if written.is_ok() {
                written = writer.fact(key, self.engine.bits(), fact, self.engine.program.scoring);
            }
            Ok(())
        })?;
        Ok(written)
    }

    /// Takes in the facts that follow a section's head.
    pub fn read_section(
        &mut self,
        section: &Section,
        reader: &mut Reader,
        table: &SavedTable,
    ) -> Result<()> {
        let is_alike = self.solver.solved() == 0
            && self.engine.has_symmetry() == table.header.rests_on_symmetry;
        self.solver.rest();
        for kind in FactKind::ALL {
            self.read_facts(kind, section, reader, &table.name)?;
        }
        self.solver.note_use(MethodName::Saved);
        if is_alike && let Some(origin) = &section.origin {
            let origin = section.layout.unpack(origin);
            self.with(&origin, |solver, key| {
                Ok(solver.set_origin(key, section.has_cycles)?)
            })?;
        }
        Ok(())
    }

    fn read_facts(
        &mut self,
        kind: FactKind,
        section: &Section,
        reader: &mut Reader,
        name: &str,
    ) -> Result<()> {
        let count = section.counts[kind as usize];
        let scoring = self.engine.program.scoring;
        let mut saved = vec![0; words_for(section.layout.bits())];
        let mut key = Vec::new();
        let mut is_same_layout = self.engine.layout == section.layout;
        for taken in 0..count {
            self.engine.budget.check()?;
            reader
                .key(&mut saved, &section.layout)
                .ok_or_else(|| damaged(name))?;
            let fact = reader.fact(kind, scoring).ok_or_else(|| damaged(name))?;
            let mut tries = 0;
            widening(self, |searcher| {
                tries += 1;
                is_same_layout &= tries == 1;
                let other_layout = (!is_same_layout).then_some(&section.layout);
                searcher.rekey(&saved, other_layout, &mut key)
            })?;
            let has_widened = tries > 1;
            if has_widened || taken == FactKind::SAMPLE.min(count - 1) {
                self.solver.make_room(kind, count - taken)?;
            }
            self.solver.learn(&key, fact, count - taken - 1)?;
        }
        Ok(())
    }

    /// Writes the canonical form of a saved key, which may be in another layout.
    fn rekey(
        &self,
        saved: &[u64],
        other_layout: Option<&Layout>,
        key: &mut Vec<u64>,
    ) -> Result<()> {
        key.resize(words_for(self.engine.bits()), 0);
        match other_layout {
            Some(layout) => self.engine.pack_into(&layout.unpack(saved), key)?,
            None => key.copy_from_slice(saved),
        }
        self.engine.canonicalize(key)
    }
}
