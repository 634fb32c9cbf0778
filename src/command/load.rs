//! Finds a game by path or by name, and reads it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bundle::{bundled, find_bundled};
use super::job::{Job, cause};
use crate::base::{Diagnostic, Error, FILE_LIMIT, Result, Source, closest, decode, listing, text};
use crate::check::{Checker, Params, Rulebook};

/// The endings under which people save a game, Notepad's included.
const ENDINGS: [&str; 4] = ["", ".game", ".game.txt", ".txt"];

pub fn is_game_file(path: &Path) -> bool {
    let name = path.file_name().map(|name| name.to_string_lossy().to_lowercase()).unwrap_or_default();
    name.ends_with(".game") || name.ends_with(".game.txt")
}

pub fn unknown_game(name: &str) -> Error {
    let names = || bundled().into_iter().map(|game| game.name);
    let commands = ["solve", "ask", "list", "prove", "play", "match", "check", "games"];
    let error = Diagnostic::new(text!("there is no file or bundled game `{name}`", name));
    let error = error.note(text!("the bundled games are {names}", names = listing(names())));
    match closest(name.strip_suffix(".game").unwrap_or(name), names().chain(commands)) {
        Some(meant) => error.hint(text!("did you mean `{meant}`?", meant)).into(),
        None => error.hint(text!("give the path to your file, or see `zug games`")).into(),
    }
}

impl Job<'_> {
    /// The file that a name stands for. Only one of exactly that name wins over a bundled game.
    pub fn find_file(&self, name: &str) -> Option<PathBuf> {
        let endings = if find_bundled(name).is_some() && !name.contains('.') { &ENDINGS[..2] } else { &ENDINGS[..] };
        endings
            .iter()
            .map(|ending| PathBuf::from(format!("{name}{ending}")))
            .find(|path| path == "-" || self.host.is_file(path))
    }

    /// The text of a file, and a warning if its encoding was guessed.
    pub fn read_text(&mut self, path: &Path, limit: Option<usize>) -> Result<(Arc<Source>, Option<Diagnostic>)> {
        let name = if path == "-" { "stdin".to_owned() } else { path.display().to_string() };
        let most = limit.map_or(u64::MAX, |limit| limit as u64 + 1);
        let bytes = self
            .host
            .read(path, most)
            .map_err(|error| text!("can't read {name}: {cause}", name, cause = cause(&error)))?;
        if bytes.len() as u64 == most {
            return Err(text!("{name} is larger than 4 MiB, which is the limit", name).into());
        }
        let decoded = decode(&name, &bytes)?;
        Ok((Source::new(name, decoded.text), decoded.warning))
    }

    pub fn read_game(&mut self, name: &str) -> Result<(Arc<Source>, Option<Diagnostic>)> {
        match (self.find_file(name), find_bundled(name)) {
            (Some(path), _) => self.read_text(&path, Some(FILE_LIMIT)),
            (None, Some(game)) => Ok((Source::new(format!("{}.game", game.name), crate::base::tidy(game.text)), None)),
            _ if self.host.files_in(Path::new(name)).is_some() => {
                Err(text!("can't read {name}: {cause}", name, cause = text!("it is a folder")).into())
            }
            _ => Err(unknown_game(name)),
        }
    }

    pub fn checker(&self, source: &Arc<Source>) -> Arc<Checker> {
        Checker::new(Rulebook::read(source), Params::default(), &self.budget)
    }

    /// Reads a game. Its rules are checked when its params are known.
    pub fn load(&mut self, name: &str) -> Result<Arc<Checker>> {
        let (source, warning) = self.read_game(name)?;
        warning.iter().for_each(|warning| self.diagnose(warning));
        Ok(self.checker(&source))
    }
}
