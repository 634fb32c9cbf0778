//! The real files and terminal.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, BufRead, BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use tempfile::NamedTempFile;

use super::progress;
use crate::base::{Budget, Stop};
use crate::command::{Host, Output, Process, Status, Stream, command_words};

/// A blocked read never looks at the budget, so Ctrl-C must end the process itself.
static IS_READING: AtomicBool = AtomicBool::new(false);
static PIPE_CLOSED: AtomicBool = AtomicBool::new(false);

pub struct System {
    /// The rest of a piped script, from which a game in it reads its moves too.
    pub script: Option<VecDeque<String>>,
    budget: Budget,
}

impl System {
    pub fn new(budget: &Budget) -> Self {
        let watched = budget.clone();
        _ = ctrlc::set_handler(move || {
            watched.interrupt();
            if IS_READING.load(Relaxed) {
                std::process::exit(Status::Interrupted.exit_code().into());
            }
        });
        Self { script: None, budget: budget.clone() }
    }

    pub fn is_pipe_closed(&self) -> bool {
        PIPE_CLOSED.load(Relaxed)
    }
}

struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let write = || {
            let mut out = anstream::AutoStream::always(io::stdout().lock());
            out.write_all(bytes).and_then(|()| out.flush())
        };
        let written = if io::stdout().is_terminal() { progress::around(bytes, write) } else { write() };
        written
            .map(|()| bytes.len())
            .inspect_err(|error| PIPE_CLOSED.store(error.kind() == io::ErrorKind::BrokenPipe, Relaxed))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Something that is written in place: standard output, a pipe or a device.
struct Direct<W: Write>(BufWriter<W>);

/// A file that is written beside its place, and then takes it.
struct Replacement {
    draft: BufWriter<NamedTempFile>,
    path: PathBuf,
}

impl<W: Write> Write for Direct<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl<W: Write> Output for Direct<W> {
    fn commit(mut self: Box<Self>) -> io::Result<()> {
        self.flush()
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}

impl Output for Replacement {
    fn commit(self: Box<Self>) -> io::Result<()> {
        let draft = self.draft.into_inner()?;
        draft.as_file().sync_all()?;
        Ok(_ = draft.persist(self.path)?)
    }
}

fn open_output(path: &Path) -> io::Result<Box<dyn Output>> {
    let old = fs::metadata(path).ok();
    if let Some(old) = &old {
        // Opening it shows whether it may be written at all.
        let file = File::options().append(true).open(path)?;
        if !old.is_file() {
            return Ok(Box::new(Direct(BufWriter::new(file))));
        }
    }
    // A link keeps pointing at the file.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let draft = tempfile::Builder::new()
        .prefix(".zug-")
        .make_in(path.parent().unwrap_or(&path), |draft| File::create_new(draft))?;
    old.into_iter().try_for_each(|old| draft.as_file().set_permissions(old.permissions()))?;
    Ok(Box::new(Replacement { draft: BufWriter::new(draft), path }))
}

fn gather_files(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        match entry.file_type()?.is_dir() {
            _ if entry.file_name().as_encoded_bytes().starts_with(b".") => {}
            true => gather_files(&entry.path(), files)?,
            false => files.push(entry.path()),
        }
    }
    Ok(())
}

fn waiting<T>(read: impl FnOnce() -> T) -> T {
    IS_READING.store(true, Relaxed);
    let result = progress::paused(read);
    IS_READING.store(false, Relaxed);
    result
}

impl Host for System {
    fn read(&mut self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let result = waiting(|| match path == "-" {
            true => io::stdin().take(most).read_to_end(&mut bytes),
            false => File::open(path)?.take(most).read_to_end(&mut bytes),
        });
        result.map(|_| bytes)
    }

    fn is_file(&self, path: &Path) -> bool {
        fs::metadata(path).is_ok_and(|found| !found.is_dir())
    }

    fn files_in(&self, folder: &Path) -> Option<io::Result<Vec<PathBuf>>> {
        let mut files = Vec::new();
        let gathered = folder.is_dir().then(|| gather_files(folder, &mut files))?;
        files.sort();
        Some(gathered.map(|()| files))
    }

    fn output(&mut self, path: Option<&Path>) -> io::Result<Box<dyn Output>> {
        path.map_or_else(|| Ok(Box::new(Direct(BufWriter::with_capacity(1 << 16, Stdout))) as _), open_output)
    }

    fn remark(&mut self, text: &str) {
        _ = progress::around(text.as_bytes(), || progress::stderr().write_all(text.as_bytes()));
    }

    fn screen(&self, stream: Stream) -> Option<usize> {
        let (is_terminal, size) = match stream {
            Stream::Results => (io::stdout().is_terminal(), terminal_size::terminal_size_of(io::stdout())),
            Stream::Remarks => (io::stderr().is_terminal(), terminal_size::terminal_size_of(io::stderr())),
        };
        is_terminal.then(|| size.map_or(80, |(width, _)| width.0.into()))
    }

    fn wants_color(&self, stream: Stream) -> bool {
        let choice = match stream {
            Stream::Results => anstream::AutoStream::choice(&io::stdout()),
            Stream::Remarks => anstream::AutoStream::choice(&io::stderr()),
        };
        choice != anstream::ColorChoice::Never
    }

    fn read_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        if let Some(script) = &mut self.script {
            return Ok(script.pop_front());
        }
        if io::stdin().is_terminal() {
            return progress::paused(|| super::editor::read_one(prompt));
        }
        // A thread does the waiting, so that after Ctrl-C the game can still end its programs and save its table.
        let (send, lines) = channel();
        std::thread::Builder::new().stack_size(256 << 10).spawn(move || {
            let mut line = Vec::new();
            let count = io::stdin().lock().take(1 << 20).read_until(b'\n', &mut line);
            _ = send.send(count.map(|count| (count > 0).then(|| String::from_utf8_lossy(&line).into_owned())));
        })?;
        progress::paused(|| {
            loop {
                match lines.recv_timeout(Duration::from_millis(50)) {
                    Err(RecvTimeoutError::Timeout) => {}
                    line => return line.map_err(io::Error::other)?,
                }
                if self.budget.check().is_err_and(|error| error.stop() == Some(Stop::Interrupted)) {
                    return Err(io::ErrorKind::Interrupted.into());
                }
            }
        })
    }

    fn spawn(&mut self, words: &[String]) -> io::Result<Box<dyn Process>> {
        Ok(Box::new(super::process::Program::start(words)?))
    }

    fn edit(&mut self, path: &Path, line: Option<usize>) -> io::Result<()> {
        let named = ["EDITOR", "VISUAL"].into_iter().find_map(|name| command_words(&std::env::var(name).ok()?));
        let words = named.unwrap_or_else(|| vec![if cfg!(windows) { "notepad" } else { "vi" }.to_owned()]);
        let mut editor = std::process::Command::new(&words[0]);
        editor.args(&words[1..]);
        let program =
            Path::new(&words[0]).file_stem().map(|stem| stem.to_string_lossy().to_lowercase()).unwrap_or_default();
        match (program.as_str(), line) {
            ("notepad", _) | (_, None) => editor.arg(path),
            ("code" | "codium", Some(line)) => editor.arg("--goto").arg(format!("{}:{line}", path.display())),
            ("subl" | "hx" | "zed", Some(line)) => editor.arg(format!("{}:{line}", path.display())),
            (_, Some(line)) => editor.arg(format!("+{line}")).arg(path),
        };
        progress::paused(|| editor.status()).map(drop)
    }
}
