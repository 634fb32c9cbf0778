//! Layers on disk. One file holds their tables as they lie in memory, and the notes say where.
//!
//! A kill may come at any time. The notes are replaced whole, and speak only of what is written. A
//! layer that is being solved changes in place, but only in its codes, which count for nothing
//! until the notes say that it is solved. What a crash of the machine spoils fails its checksum.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use bytemuck::{cast_slice, cast_slice_mut};

use super::layer::{Image, Layer, PIECE, Stage, forget_codes};
use crate::base::{Budget, Depot, Diagnostic, Error, Instant, Problem, Result, broken, text};
use crate::solve::table::Hashed;

pub struct Shelf {
    depot: Depot,
    place: String,
    key_bits: usize,
    /// Where the next layer goes.
    end: u64,
    notes_written: Option<Instant>,
    /// Whether an earlier run has left layers there.
    pub was_left: bool,
}

impl Shelf {
    /// With the layers that an earlier run has left there.
    pub fn open(name: &str, key_bits: usize) -> Result<(Self, BTreeMap<i64, Layer>)> {
        let place = Depot::place(name).unwrap_or_default();
        let depot = Depot::open(name).map_err(|error| unwritten(&place, &error))?;
        let layers: BTreeMap<i64, Layer> = depot
            .notes()
            .and_then(|notes| read_notes(&notes))
            .unwrap_or_default();
        let end_of = |layer: &Layer| Some(layer.image.as_ref()?.at + layer.bytes(key_bits) as u64);
        let end = layers.values().filter_map(end_of).max().unwrap_or(0);
        Ok((
            Self {
                depot,
                place,
                key_bits,
                end,
                notes_written: None,
                was_left: !layers.is_empty(),
            },
            layers,
        ))
    }

    pub fn place(&self) -> &str {
        &self.place
    }

    /// From now on no later run finds it.
    pub fn unlist(&mut self) {
        self.depot.unlist();
    }

    /// Older notes stay true, and thousands of small layers would each rewrite them all.
    pub fn are_notes_due(&self) -> bool {
        const BETWEEN_NOTES: Duration = Duration::from_millis(200);
        self.notes_written
            .is_none_or(|written| written.elapsed() >= BETWEEN_NOTES)
    }

    pub fn write_notes(&mut self, layers: &BTreeMap<i64, Layer>) -> Result<()> {
        self.notes_written = Some(Instant::now());
        let written: BTreeMap<_, _> = layers
            .iter()
            .filter(|(_, layer)| layer.stage > Stage::Open)
            .collect();
        // After a stop on the way to the disk, the older notes say more.
        if written.values().any(|layer| layer.image.is_none()) {
            return Ok(());
        }
        let mut notes =
            serde_json::to_vec(&written).unwrap_or_else(|_| broken("notes on layers have no JSON"));
        notes.extend(crc32fast::hash(&notes).to_le_bytes());
        self.depot
            .set_notes(&notes)
            .map_err(|error| unwritten(&self.place, &error))
    }

    /// Writes a layer that is in memory, unless that has been done, and frees the memory.
    pub fn put_away(&mut self, layer: &mut Layer, budget: &Budget) -> Result<()> {
        if layer.image.is_none()
            && let Some(table) = &layer.table
        {
            let mut checks = Vec::new();
            for number in 0..layer.pieces() {
                budget.check_unless_full()?;
                let piece = layer.piece(number);
                if layer.stage < Stage::Solved {
                    forget_codes(table, piece.clone());
                }
                let at = self.end + (piece.start * layer.slot_bytes(self.key_bits)) as u64;
                checks.push(self.write(table, piece, at)?);
            }
            layer.image = Some(Image {
                at: self.end,
                checks,
            });
            self.end += table.bytes() as u64;
        }
        layer.table = None;
        Ok(())
    }

    /// Gives the checksum.
    fn write(&self, table: &Hashed, slots: Range<usize>, at: u64) -> Result<u32> {
        let words: Vec<u64> = table
            .words_of(slots)
            .iter()
            .map(|word| word.load(Relaxed))
            .collect();
        self.depot
            .write(at, cast_slice(&words))
            .map_err(|error| unwritten(&self.place, &error))?;
        Ok(crc32fast::hash(cast_slice(&words)))
    }

    fn image_of<'l>(&self, layer: &'l Layer, slot: usize) -> (&'l Image, u64) {
        let Some(image) = &layer.image else {
            broken("a layer is neither in memory nor on disk")
        };
        (
            image,
            image.at + (slot * layer.slot_bytes(self.key_bits)) as u64,
        )
    }

    /// Replaces a piece of a layer by the start of a table, and gives its checksum.
    pub fn write_piece(&self, layer: &Layer, number: usize, table: &Hashed) -> Result<u32> {
        assert!(
            layer.table.is_none(),
            "a layer in memory has its pieces elsewhere"
        );
        let piece = layer.piece(number);
        self.write(table, 0..piece.len(), self.image_of(layer, piece.start).1)
    }

    /// Copies some slots of a layer to those of a table, from `to` on.
    fn read(&self, layer: &Layer, slots: Range<usize>, table: &Hashed, to: usize) -> Result<()> {
        let targets = table.words_of(to..to + slots.len());
        let mut words = vec![0u64; targets.len()];
        let at = self.image_of(layer, slots.start).1;
        self.depot
            .read(at, cast_slice_mut(&mut words))
            .map_err(|_| self.damaged())?;
        for (target, word) in targets.iter().zip(words) {
            target.store(word, Relaxed);
        }
        Ok(())
    }

    /// The same for a piece, which is checked.
    fn read_piece(&self, layer: &Layer, number: usize, table: &Hashed, to: usize) -> Result<()> {
        let slots = to..to + layer.piece(number).len();
        self.read(layer, layer.piece(number), table, to)?;
        if layer.stage < Stage::Solved {
            forget_codes(table, slots.clone());
        }
        let words: Vec<u64> = table
            .words_of(slots)
            .iter()
            .map(|word| word.load(Relaxed))
            .collect();
        if self.image_of(layer, 0).0.checks.get(number)
            != Some(&crc32fast::hash(cast_slice(&words)))
        {
            return Err(self.damaged());
        }
        Ok(())
    }

    /// A table that starts with a piece of a layer. It can be scanned, and not probed.
    pub fn piece(&self, layer: &Layer, number: usize, budget: &Budget) -> Result<Hashed> {
        let table = Hashed::new(
            self.key_bits,
            layer.code_bits,
            layer.slots.min(PIECE),
            budget,
        )?;
        self.read_piece(layer, number, &table, 0)?;
        Ok(table)
    }

    pub fn load(&self, layer: &mut Layer, budget: &Budget) -> Result<()> {
        if layer.table.is_none() {
            budget.reserve(layer.bytes(self.key_bits))?;
            let table = Hashed::new(self.key_bits, layer.code_bits, layer.slots, budget)?;
            for number in 0..layer.pieces() {
                budget.check()?;
                self.read_piece(layer, number, &table, number * PIECE)?;
            }
            layer.table = Some(table);
        }
        Ok(())
    }

    /// The number of a key's code in a solved layer, or 0.
    pub fn code_of(&self, layer: &Layer, key: &[u64]) -> Result<u64> {
        /// Enough for nearly every probe.
        const SLOTS: usize = 64;
        let entry_words = Hashed::stride(self.key_bits, layer.code_bits);
        let mut from = Hashed::home_among(layer.slots, entry_words, key);
        let mut words = Vec::new();
        for _ in 0..=layer.slots / SLOTS + 1 {
            let count = SLOTS.min(layer.slots - from);
            words.resize(count * entry_words, 0u64);
            self.depot
                .read(self.image_of(layer, from).1, cast_slice_mut(&mut words))
                .map_err(|_| self.damaged())?;
            let mut entries = words.chunks_exact(entry_words);
            if let Some(code) = entries.find_map(|entry| Hashed::code_in(entry, self.key_bits, key))
            {
                return Ok(code);
            }
            from = (from + count) % layer.slots;
        }
        Err(self.damaged())
    }

    fn damaged(&self) -> Error {
        let message = text!(
            "the layers in {folder} are damaged, and have been deleted",
            folder = self.place
        );
        let error = Diagnostic::new(message).hint(text!("run the command again"));
        Problem::Unwritten(error).into()
    }
}

fn read_notes(notes: &[u8]) -> Option<BTreeMap<i64, Layer>> {
    let (json, check) = notes.split_last_chunk()?;
    if crc32fast::hash(json) != u32::from_le_bytes(*check) {
        return None;
    }
    serde_json::from_slice(json).ok()
}

pub fn unreadable() -> Error {
    let message = text!("the layers of positions can't be read from the disk");
    Problem::Unwritten(Diagnostic::new(message)).into()
}

pub(super) fn unwritten(folder: &str, error: &io::Error) -> Error {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    let message = match error.kind() {
        StorageFull | QuotaExceeded | FileTooLarge => {
            text!(
                "the memory is short, and the disk is full: there is no room for more layers in {folder}",
                folder
            )
        }
        _ => text!(
            "the memory is short, and layers can't be written to {folder}: {error}",
            folder,
            error = error.to_string()
        ),
    };
    let hint = text!("give it more with --memory, or name a folder on another disk in ZUG_DISK");
    Problem::Unwritten(Diagnostic::new(message).hint(hint)).into()
}
