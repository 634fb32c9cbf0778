//! Runs the binary in a folder of its own.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// The smallest game, for other declarations to be added to.
pub const COUNTDOWN: &str = "state s: int = 3\nmove take when s > 0 { s -= 1 }\n";

/// A path in the repository.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files with this extension at any depth, sorted.
pub fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_under(&path, extension));
        } else if path.extension().is_some_and(|found| found == extension) {
            files.push(path);
        }
    }
    files.sort();
    files
}

pub fn read(path: &Path) -> String {
    fs::read_to_string(path)
        .unwrap_or_else(|error| panic!("can't read {}: {error}", path.display()))
}

/// Fails with all the problems at once.
#[track_caller]
pub fn assert_none(problems: &[String]) {
    assert!(problems.is_empty(), "\n{}\n", problems.join("\n"));
}

/// The exit code as a shell reports it: 128 more than the signal, for a command that died of one.
pub fn shell_code(status: ExitStatus) -> Option<i32> {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Some(128 + signal);
    }
    status.code()
}

/// A temporary working folder, which is also the home folder.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_zug"));
        command.args(shlex::split(line).unwrap_or_else(|| panic!("unbalanced quotes in `{line}`")));
        command
            .current_dir(self.0.path())
            .env("HOME", self.0.path())
            .env("XDG_DATA_HOME", self.path("data"))
            .env("ZUG_DISK", self.path("disk"));
        command
            .env("ZUG_LANG", "en")
            .env("NO_COLOR", "1")
            .env_remove("CLICOLOR_FORCE")
            .env_remove("COLUMNS");
        command
    }

    pub fn run(&self, line: &str) -> Run {
        self.pipe(line, "")
    }

    pub fn pipe(&self, line: &str, input: impl AsRef<[u8]>) -> Run {
        let input = input.as_ref();
        let mut command = self.command(line);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // The command may end without reading it all.
            scope.spawn(move || _ = stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            line: line.to_owned(),
            code: shell_code(output.status),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

/// Runs `zug` with these arguments, split as a shell would.
pub fn zug(line: &str) -> Run {
    Sandbox::new().run(line)
}

pub fn zug_with_input(line: &str, input: &str) -> Run {
    Sandbox::new().pipe(line, input)
}

/// The answer of `zug ask` to one query about one position.
#[track_caller]
pub fn answer(game: &str, query: &str) -> Value {
    zug(&format!("ask {game} '{query}' --format json"))
        .exits(0)
        .object()["answers"][query]
        .take()
}

pub struct Run {
    line: String,
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(
            self.code,
            Some(code),
            "zug {}\n{}{}",
            self.line,
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.out.contains(text),
            "zug {}: no `{text}` on stdout:\n{}",
            self.line,
            self.out
        );
        self
    }

    #[track_caller]
    pub fn remarks(self, text: &str) -> Self {
        assert!(
            self.err.contains(text),
            "zug {}: no `{text}` on stderr:\n{}",
            self.line,
            self.err
        );
        self
    }

    /// Each line of the output as JSON.
    pub fn objects(&self) -> Vec<Value> {
        let parse = |line| {
            serde_json::from_str(line)
                .unwrap_or_else(|_| panic!("zug {}: not JSON: {line}", self.line))
        };
        self.out.lines().map(parse).collect()
    }

    /// The same, without what they rest on.
    pub fn results(&self) -> Vec<Value> {
        let mut objects = self.objects();
        objects
            .iter_mut()
            .for_each(|object| _ = object.as_object_mut().unwrap().remove("rests_on"));
        objects
    }

    #[track_caller]
    pub fn object(&self) -> Value {
        let mut objects = self.objects();
        assert_eq!(
            objects.len(),
            1,
            "zug {}\n{}{}",
            self.line,
            self.out,
            self.err
        );
        objects.remove(0)
    }
}
