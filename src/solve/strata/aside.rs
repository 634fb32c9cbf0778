//! The values of a depth-first search that has had to give its memory to the layers. If those are
//! never solved, these can still be saved.

use bytemuck::{cast_slice, cast_slice_mut};

use super::shelf::{unreadable, unwritten};
use crate::base::{Budget, Depot, Result};
use crate::game::words_for;
use crate::solve::table::{Code, Table, ValueCode};

/// They are written and read so many at a time.
const AT_A_TIME: usize = 1 << 14;

/// A file that goes with the process. An entry is a key, and then its code.
pub struct Aside {
    depot: Depot,
    entry_words: usize,
    len: usize,
}

impl Aside {
    pub fn write(values: &Table<ValueCode>, budget: &Budget) -> Result<Self> {
        let unwritten = |error| unwritten(&Depot::place("").unwrap_or_default(), &error);
        let depot = Depot::unlisted().map_err(unwritten)?;
        let entry_words = words_for(values.key_bits()) + 1;
        let mut at = 0;
        let mut flush = |words: &mut Vec<u64>| {
            budget.check_unless_full()?;
            depot.write(at, cast_slice(words)).map_err(unwritten)?;
            at += size_of_val(&words[..]) as u64;
            words.clear();
            Ok(())
        };
        let mut words = Vec::new();
        values.for_each(|key, code| {
            words.extend(key.iter().copied().chain([code.to_number()]));
            if words.len() < AT_A_TIME * entry_words {
                Ok(())
            } else {
                flush(&mut words)
            }
        })?;
        flush(&mut words)?;
        Ok(Self {
            depot,
            entry_words,
            len: values.len(),
        })
    }

    pub fn for_each(&self, mut visit: impl FnMut(&[u64], ValueCode) -> Result<()>) -> Result<()> {
        for done in (0..self.len).step_by(AT_A_TIME) {
            let mut words = vec![0u64; AT_A_TIME.min(self.len - done) * self.entry_words];
            let at = done as u64 * (self.entry_words * size_of::<u64>()) as u64;
            self.depot
                .read(at, cast_slice_mut(&mut words))
                .map_err(|_| unreadable())?;
            for entry in words.chunks_exact(self.entry_words) {
                let (key, code) = entry.split_at(self.entry_words - 1);
                visit(key, ValueCode::from_number(code[0]))?;
            }
        }
        Ok(())
    }
}
