//! An outside program that plays. Threads do all its reading and writing, so nothing that it does can block the match.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use crate::base::{Budget, Result};
use crate::command::{Process, Silence};

const LONGEST_LINE: u64 = 1 << 20;

pub struct Program {
    child: Child,
    questions: Sender<String>,
    answers: Receiver<Result<String, Silence>>,
    /// The last line of its standard error, once that is closed.
    last_words: Receiver<String>,
}

/// The lines of a stream; one that is too long comes in pieces without a line break.
/// With each comes whether more had already been written after it.
fn lines(stream: impl Read) -> impl Iterator<Item = (Vec<u8>, bool)> {
    let mut reader = BufReader::new(stream);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        reader
            .by_ref()
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut line)
            .ok()
            .filter(|&count| count > 0)?;
        Some((line, !reader.buffer().is_empty()))
    })
}

fn in_background(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(work)
        .map(drop)
}

/// On Windows many programs are `.cmd` files, which `Command` doesn't look for.
pub fn spawn(words: &[String], prepare: impl Fn(&mut Command)) -> io::Result<Child> {
    let (name, args) = words.split_first().ok_or(io::ErrorKind::NotFound)?;
    let attempt = |name: &str| {
        let mut command = Command::new(name);
        prepare(command.args(args));
        command.spawn()
    };
    match attempt(name) {
        Err(error) if cfg!(windows) && error.kind() == io::ErrorKind::NotFound => {
            attempt(&format!("{name}.cmd"))
        }
        result => result,
    }
}

impl Program {
    pub fn start(words: &[String]) -> io::Result<Self> {
        let child = spawn(words, |command| {
            // Python would otherwise use the local code page on Windows.
            command
                .env("PYTHONIOENCODING", "utf-8")
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(command, 0);
        })?;
        let ((questions, asked), (answer, answers), (say, last_words)) =
            (channel::<String>(), sync_channel(1), channel());
        let mut program = Self {
            child,
            questions,
            answers,
            last_words,
        };
        let child = &mut program.child;
        let ((mut stdin, stdout), stderr) = child
            .stdin
            .take()
            .zip(child.stdout.take())
            .zip(child.stderr.take())
            .ok_or(io::ErrorKind::BrokenPipe)?;
        let text = |line: &[u8]| String::from_utf8_lossy(line).into_owned();
        in_background(move || {
            _ = asked
                .iter()
                .try_for_each(|line| stdin.write_all((line + "\n").as_bytes()))
        })?;
        in_background(move || {
            let mut answers = lines(stdout).map(|(line, has_more)| {
                if has_more || line.len() as u64 == LONGEST_LINE {
                    Err(Silence::Flood)
                } else {
                    Ok(text(&line))
                }
            });
            _ = answers.try_for_each(|line| answer.send(line));
        })?;
        in_background(move || {
            let last = lines(stderr)
                .map(|(line, _)| line)
                .filter(|line| !line.trim_ascii().is_empty())
                .last()
                .unwrap_or_default();
            _ = say.send(text(last.trim_ascii()).chars().take(200).collect());
        })?;
        Ok(program)
    }
}

impl Process for Program {
    fn exchange(
        &mut self,
        line: String,
        time: Duration,
        budget: &Budget,
    ) -> Result<Result<String, Silence>> {
        const GLANCE: Duration = Duration::from_millis(50);
        if self.answers.try_recv().is_ok() {
            return Ok(Err(Silence::Flood));
        }
        _ = self.questions.send(line);
        let asked = Instant::now();
        loop {
            budget.check()?;
            return Ok(
                match self
                    .answers
                    .recv_timeout(time.saturating_sub(asked.elapsed()).min(GLANCE))
                {
                    Ok(answer) => answer,
                    Err(RecvTimeoutError::Timeout) if asked.elapsed() < time => continue,
                    Err(RecvTimeoutError::Timeout) => Err(Silence::Late),
                    Err(RecvTimeoutError::Disconnected) => Err(Silence::Gone(
                        self.last_words.recv_timeout(GLANCE).unwrap_or_default(),
                    )),
                },
            );
        }
    }
}

impl Drop for Program {
    /// Whatever the program has started goes with it.
    fn drop(&mut self) {
        #[cfg(unix)]
        {
            _ = rustix::process::kill_process_group(
                rustix::process::Pid::from_child(&self.child),
                rustix::process::Signal::KILL,
            );
        }
        #[cfg(windows)]
        {
            _ = Command::new("taskkill")
                .args(["/T", "/F", "/PID", &self.child.id().to_string()])
                .output();
        }
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
