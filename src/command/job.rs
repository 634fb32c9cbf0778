//! One command while it runs: its flags, its output, and how it has gone so far.

use std::io::{self, Write};
use std::sync::Arc;

use super::{ColorChoice, Flags, Host, Output, Status, Stream};
use crate::base::{
    Budget, Diagnostic, Error, Problem, Result, Text, Warning, resident_bytes, text,
};
use crate::check::Checker;
use crate::query::{Scrutiny, Stats, Usage, play_warnings};
use crate::report::{Look, render_diagnostic};

pub struct Job<'a> {
    pub host: &'a mut dyn Host,
    pub flags: Flags,
    pub budget: Budget,
    pub status: Status,
    /// Whether the warnings of the game have been shown.
    pub has_warned: bool,
    /// Whether something has gone wrong after which no table is saved.
    pub has_failed: bool,
    /// Whether an answer rests on a symmetry, and its format has no place to say so.
    pub owes_symmetry_note: bool,
}

/// Whether an error casts doubt on the rules or on what was solved.
pub fn spoils_table(error: &Error) -> bool {
    matches!(
        Status::of(error),
        Status::Invalid | Status::Refuted | Status::Fault
    ) && !matches!(error.problem(), Problem::Unwritten(_))
}

/// Why a file couldn't be read or written, in plain words.
pub fn cause(error: &io::Error) -> Text {
    match error.kind() {
        io::ErrorKind::NotFound => text!("there is no such file or folder"),
        io::ErrorKind::PermissionDenied => text!("permission is denied"),
        io::ErrorKind::IsADirectory => text!("it is a folder"),
        io::ErrorKind::StorageFull => text!("the disk is full"),
        _ => Text::Verbatim(error.to_string()),
    }
}

pub fn write_error(name: &str, error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Problem::PipeClosed.into(),
        _ => Problem::Unwritten(Diagnostic::new(text!(
            "can't write {name}: {cause}",
            name,
            cause = cause(error)
        )))
        .into(),
    }
}

impl Job<'_> {
    pub fn look(&self, stream: Stream) -> Look {
        let to_file = stream == Stream::Results && self.flags.output.is_some();
        let color = match self.flags.color.unwrap_or_default() {
            ColorChoice::Auto => !to_file && self.host.wants_color(stream),
            choice => choice == ColorChoice::Always,
        };
        Look {
            lang: self.flags.lang.unwrap_or_default(),
            color,
            screen: self.host.screen(stream).filter(|_| !to_file),
            is_file: to_file,
            for_excel: self.flags.excel,
        }
    }

    pub fn output_name(&self) -> String {
        self.flags
            .output
            .as_ref()
            .map_or("stdout".to_owned(), |path| path.display().to_string())
    }

    pub fn output(&mut self) -> Result<Box<dyn Output>> {
        let path = self.flags.output.as_deref().filter(|path| *path != "-");
        self.host
            .output(path)
            .map_err(|error| write_error(&self.output_name(), &error))
    }

    /// Writes finished lines as the result.
    pub fn print(&mut self, lines: impl IntoIterator<Item = String>) -> Result<()> {
        let mut out = self.output()?;
        let written = lines
            .into_iter()
            .try_for_each(|line| writeln!(out, "{line}"))
            .and_then(|()| out.commit());
        written.map_err(|error| write_error(&self.output_name(), &error))
    }

    pub fn say(&mut self, message: &Text) -> Result<()> {
        self.print([self.look(Stream::Results).say(message)])
    }

    /// Writes to a person in the middle of a game, wherever the results go.
    pub fn tell(&mut self, lines: impl IntoIterator<Item = String>) -> Result<()> {
        let file = self.flags.output.take();
        let result = self.print(lines);
        self.flags.output = file;
        result
    }

    pub fn announce(&mut self, message: &Text) -> Result<()> {
        self.tell([self.look(Stream::Results).say(message)])
    }

    pub fn remark(&mut self, message: &Text) {
        self.host
            .remark(&(self.look(Stream::Remarks).say(message) + "\n"));
    }

    pub fn diagnose(&mut self, diagnostic: &Diagnostic) {
        self.host
            .remark(&render_diagnostic(diagnostic, self.look(Stream::Remarks)));
    }

    /// `file` has the file's own params, and `checker` those in use. Without `usage`, the command's starts aren't known.
    pub fn warn_once(&mut self, file: &Arc<Checker>, checker: &Checker, usage: Option<Usage>) {
        if std::mem::replace(&mut self.has_warned, true) {
            return;
        }
        let mut of_play = play_warnings(file, usage, Scrutiny::IN_PASSING, &self.budget);
        of_play.retain(|it| usage.is_some() || it.warning != Some(Warning::UnplayedMove));
        checker
            .warnings()
            .iter()
            .chain(&of_play)
            .for_each(|warning| self.diagnose(warning));
    }

    /// Tells of an error, and lets it count for the exit code.
    pub fn fail(&mut self, error: &Error) {
        self.status = self.status.max(Status::of(error));
        self.has_failed |= spoils_table(error);
        self.budget
            .take_notices()
            .iter()
            .for_each(|notice| self.diagnose(notice));
        let Some(stop) = error.stop() else {
            return error
                .diagnostics()
                .iter()
                .for_each(|diagnostic| self.diagnose(diagnostic));
        };
        let progress = self.budget.progress();
        let (reason, positions, seconds) = (
            stop.reason(),
            progress.positions,
            format!("{:.1}", progress.elapsed.as_secs_f64()),
        );
        let stopped = match positions {
            0 => text!("stopped: {reason}, after {seconds} s", reason, seconds),
            _ => text!(
                "stopped: {reason}, after {positions} {positions|position|positions} in {seconds} s",
                reason,
                positions,
                seconds
            ),
        };
        self.remark(&Text::Joined(
            [stopped].into_iter().chain(stop.remedy()).collect(),
            "; ",
        ));
    }

    pub fn print_stats(&mut self, stats: &Stats) {
        let progress = self.budget.progress();
        let methods = match &stats.methods[..] {
            [] => text!("no search, or only a walk through the moves"),
            methods => Text::Joined(
                methods.iter().map(|method| method.explain()).collect(),
                "; ",
            ),
        };
        let mut lines = vec![
            text!(
                "engine: {engine}",
                engine = if stats.compiled { "jit" } else { "interpreter" }
            ),
            text!("method: {methods}", methods),
            text!("positions: {positions}", positions = progress.positions),
        ];
        if let Some(form) = stats.table {
            let table = if form.is_direct {
                text!("indexed directly")
            } else {
                text!("hashed")
            };
            lines.push(text!(
                "table: {table}, {bits} {bits|bit|bits} a position",
                table,
                bits = form.bits
            ));
        }
        lines.push(text!(
            "time: {seconds} s",
            seconds = format!("{:.3}", progress.elapsed.as_secs_f64())
        ));
        lines.push(text!(
            "memory: {size}",
            size = bytesize::ByteSize(progress.peak_memory.max(resident_bytes()))
        ));
        self.remark(&Text::Joined(lines, "\n"));
    }
}
