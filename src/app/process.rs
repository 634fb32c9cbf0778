//! An outside program that plays. Threads do all its reading and writing, so nothing that it does
//! can block the match.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use super::lookup::locate;
use crate::base::{Budget, Result};
use crate::command::{Process, Silence};

/// An answer is one move. A line of this many bytes is a flood.
const LONGEST_LINE: u64 = 1 << 20;
/// The characters of a program's last words that a message quotes.
const LONGEST_QUOTE: usize = 200;
/// How long a wait goes on between two looks at the budget.
const GLANCE: Duration = Duration::from_millis(50);
/// The threads only copy lines, and a match has several for each program.
const STACK: usize = 256 << 10;

pub struct Program {
    child: Child,
    questions: Sender<String>,
    answers: Receiver<Result<String, Silence>>,
    /// The last line of its standard error, once that is closed.
    last_words: Receiver<String>,
}

struct Line {
    bytes: Vec<u8>,
    /// Whether more had already been written after it.
    has_more: bool,
}

/// The lines of a stream; one that is too long comes in pieces without a line break.
fn lines(stream: impl Read) -> impl Iterator<Item = Line> {
    let mut reader = BufReader::new(stream);
    std::iter::from_fn(move || {
        let mut bytes = Vec::new();
        let count = reader
            .by_ref()
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut bytes)
            .ok()?;
        let has_more = !reader.buffer().is_empty();
        (count > 0).then_some(Line { bytes, has_more })
    })
}

fn write_questions(questions: Receiver<String>, mut stdin: impl Write) {
    for question in questions {
        if stdin.write_all((question + "\n").as_bytes()).is_err() {
            return;
        }
    }
}

fn read_answers(stdout: impl Read, answers: SyncSender<Result<String, Silence>>) {
    for line in lines(stdout) {
        let answer = if line.has_more || line.bytes.len() as u64 == LONGEST_LINE {
            Err(Silence::Flood)
        } else {
            Ok(String::from_utf8_lossy(&line.bytes).into_owned())
        };
        if answers.send(answer).is_err() {
            return;
        }
    }
}

/// Reads to the end, so that a talkative program never blocks, and sends the last line with words.
fn read_last_words(stderr: impl Read, last_words: Sender<String>) {
    let last = lines(stderr)
        .map(|line| line.bytes)
        .filter(|bytes| !bytes.trim_ascii().is_empty())
        .last()
        .unwrap_or_default();
    let words = String::from_utf8_lossy(last.trim_ascii());
    _ = last_words.send(words.chars().take(LONGEST_QUOTE).collect());
}

fn in_background(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().stack_size(STACK).spawn(work)?;
    Ok(())
}

pub fn command(words: &[String]) -> io::Result<Command> {
    let (name, args) = words.split_first().ok_or(io::ErrorKind::NotFound)?;
    let mut command = Command::new(locate(name));
    command.args(args);
    Ok(command)
}

impl Program {
    pub fn start(words: &[String]) -> io::Result<Self> {
        let mut command = command(words)?;
        // Python would otherwise use the local code page on Windows.
        command
            .env("PYTHONIOENCODING", "utf-8")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let child = command.spawn()?;
        let (questions, question_receiver) = channel();
        // Bounded, so that a flood waits in the pipe and not in our memory.
        let (answer_sender, answers) = sync_channel(1);
        let (last_words_sender, last_words) = channel();
        // From here on, a failure drops the program, and that ends it.
        let mut program = Self {
            child,
            questions,
            answers,
            last_words,
        };
        let child = &mut program.child;
        let stdin = child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let stdout = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let stderr = child.stderr.take().ok_or(io::ErrorKind::BrokenPipe)?;
        in_background(move || write_questions(question_receiver, stdin))?;
        in_background(move || read_answers(stdout, answer_sender))?;
        in_background(move || read_last_words(stderr, last_words_sender))?;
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
        // It has spoken without being asked.
        if self.answers.try_recv().is_ok() {
            return Ok(Err(Silence::Flood));
        }
        _ = self.questions.send(line);
        let asked = Instant::now();
        loop {
            budget.check()?;
            let left = time.saturating_sub(asked.elapsed());
            match self.answers.recv_timeout(left.min(GLANCE)) {
                Ok(answer) => return Ok(answer),
                Err(RecvTimeoutError::Timeout) if asked.elapsed() < time => {}
                Err(RecvTimeoutError::Timeout) => return Ok(Err(Silence::Late)),
                Err(RecvTimeoutError::Disconnected) => {
                    let last_words = self.last_words.recv_timeout(GLANCE).unwrap_or_default();
                    return Ok(Err(Silence::Gone(last_words)));
                }
            }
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
