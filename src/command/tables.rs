//! `--table` and `--save`, which go with any command.

use std::sync::Arc;

use super::Session;
use super::job::{Job, spoils_table, write_error};
use crate::base::Result;
use crate::query::SavedTable;

impl Session {
    pub(super) fn with_tables(
        &mut self,
        job: &mut Job,
        work: impl FnOnce(&mut Self, &mut Job) -> Result<()>,
    ) -> Result<()> {
        let tables = job.flags.table.clone().into_iter().map(|path| {
            let bytes = job
                .read_bytes(&path, job.budget.room())?
                .ok_or_else(|| job.budget.out_of_memory())?;
            job.budget.reserve(bytes.len() / 16)?;
            SavedTable::read(path.display().to_string(), bytes).map(Arc::new)
        });
        self.cache.tables = tables.collect::<Result<_>>()?;
        // The file is opened first, so that hours of work don't end in finding that it can't be written.
        let (path, name) = (
            job.flags.save.clone(),
            job.flags
                .save
                .clone()
                .unwrap_or_default()
                .display()
                .to_string(),
        );
        let out = path
            .map(|path| job.host.output(Some(&path)))
            .transpose()
            .map_err(|error| write_error(&name, &error))?;
        job.budget.set_saving(out.is_some());
        let result = work(self, job);
        let is_sound = !job.has_failed && !result.as_ref().is_err_and(spoils_table);
        // If the work was stopped while it read the tables, a new file would hold less than the old.
        let analysis = self
            .cache
            .current
            .as_ref()
            .filter(|analysis| is_sound && analysis.has_taken_in(&self.cache.tables));
        let saved = out.zip(analysis).map_or(Ok(()), |(mut out, analysis)| {
            analysis
                .save(&mut out)?
                .and_then(|()| out.commit())
                .map_err(|error| write_error(&name, &error))
        });
        self.cache.tables.clear();
        saved.and(result)
    }
}
