//! `check`.

use super::Status;
use super::job::Job;
use super::sink::Sink;
use crate::api::{self, Checked, Format, Position};
use crate::base::{Result, text};
use crate::report::Content;

impl Job<'_> {
    /// Checks the files, or with none the loaded game.
    pub fn check(
        &mut self,
        api: &mut api::Session,
        paths: &[String],
        loaded: Option<&Position>,
    ) -> Result<()> {
        if paths.is_empty() {
            let loaded = loaded.ok_or_else(|| text!("name the files or folders to check"))?;
            let mut sink = self.plain_sink(Content::CheckedFiles)?;
            let result = self.add_checked(&api.check(loaded)?, &mut sink);
            return sink.close(result);
        }
        let names = self.games_at(paths)?;
        let mut sink = self.plain_sink(Content::CheckedFiles)?;
        let result = self.check_files(api, names, &mut sink);
        sink.close(result)
    }

    fn check_files(
        &mut self,
        api: &mut api::Session,
        names: Vec<String>,
        sink: &mut Sink,
    ) -> Result<()> {
        for name in names {
            // A stop has been told for one file, and needn't be for the rest.
            if self.budget.check().is_err() && self.status != Status::Answered {
                continue;
            }
            let checked = match self.read_game(&name) {
                Ok(file) => {
                    let opened = api.open_source(&file.source)?;
                    api.check_as(name, &opened, file.warning)?
                }
                Err(error) => Checked::unread(name, error),
            };
            self.add_checked(&checked, sink)?;
        }
        Ok(())
    }

    /// JSON holds the messages itself. Text has only a line for each file.
    fn add_checked(&mut self, checked: &Checked, sink: &mut Sink) -> Result<()> {
        self.status = self.status.max(checked.status());
        for error in checked.errors() {
            if sink.format == Format::Text || error.stop().is_some() {
                self.fail(error);
            }
        }
        if sink.format == Format::Text {
            for warning in checked.warnings() {
                self.diagnose(&warning.0);
            }
        }
        sink.add(checked)
    }
}
