//! `fmt`.

use std::io::Write;
use std::path::Path;

use super::Status;
use super::job::{Job, write_error};
use crate::base::{Result, text};
use crate::syntax::format;

impl Job<'_> {
    /// Formats each file in place, or with `only_checks` names those that it would change.
    pub fn format_files(&mut self, paths: &[String], only_checks: bool) -> Result<()> {
        for name in self.games_at(paths)? {
            match self.format_file(&name, only_checks) {
                Err(error) if Status::of(&error) == Status::Invalid => self.fail(&error),
                result => result?,
            }
        }
        Ok(())
    }

    fn format_file(&mut self, name: &str, only_checks: bool) -> Result<()> {
        let path = self.find_file(name).unwrap_or_else(|| name.into());
        let file = self.read_rules(&path)?;
        self.checker(&file.source).program()?;
        let formatted = format(&file.source)?;
        let damaged = || {
            text!(
                "{name} has bytes that are no text, and would lose them",
                name
            )
        };
        let bytes = file.form.encode(&formatted).ok_or_else(damaged)?;
        let is_formatted = formatted == file.source.text;
        if only_checks && !is_formatted {
            self.status = self.status.max(Status::Refuted);
            return self.say(&text!("{name} is not formatted", name = file.source.name));
        }
        let target = Some(path.as_path()).filter(|path| *path != Path::new("-"));
        if only_checks || is_formatted && target.is_some() {
            return Ok(());
        }
        let written = self
            .host
            .output(target)
            .and_then(|mut out| out.write_all(&bytes).and_then(|()| out.commit()));
        written.map_err(|error| write_error(name, &error))
    }
}
