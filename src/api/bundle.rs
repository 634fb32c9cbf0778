//! The games that are built in.

use include_dir::{Dir, DirEntry, include_dir};

use super::report::Report;
use crate::base::{Diagnostic, Error, Result, Source, closest, listing, text, tidy};
use crate::classroom::opening_comment;
use crate::report::{self, Content, GameEntry, summary};
use crate::syntax::ast::DeclarationKind;
use crate::syntax::parse_file;

static GAMES: Dir = include_dir!("$CARGO_MANIFEST_DIR/games");

/// A game that comes with zug.
#[derive(Clone, Copy, Debug)]
pub struct Bundled {
    name: &'static str,
    family: &'static str,
    text: &'static str,
}

/// The hint may name one of `other_words`, if that is what was most likely meant.
pub fn unknown_game(name: &str, other_words: &[String]) -> Error {
    let games: Vec<&str> = Bundled::all().into_iter().map(Bundled::name).collect();
    let others = other_words.iter().map(String::as_str);
    let known = games.iter().copied().chain(others);
    let hint = match closest(name.strip_suffix(".game").unwrap_or(name), known) {
        Some(meant) => text!("did you mean `{meant}`?", meant),
        None => text!("give the path to your file, or see `zug games`"),
    };
    let names = listing(&games);
    Diagnostic::new(text!("there is no file or bundled game `{name}`", name))
        .note(text!("the bundled games are {names}", names))
        .hint(hint)
        .into()
}

fn gather(folder: &'static Dir, games: &mut Vec<Bundled>) {
    let family = folder.path().to_str().unwrap_or_default();
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => gather(inner, games),
            DirEntry::File(file) => {
                let file_name = file.path().file_name().and_then(|name| name.to_str());
                if let Some(name) = file_name.and_then(|name| name.strip_suffix(".game"))
                    && let Some(text) = file.contents_utf8()
                {
                    games.push(Bundled { name, family, text });
                }
            }
        }
    }
}

impl Bundled {
    /// All of them, by family and then by name.
    pub fn all() -> Vec<Self> {
        let mut games = Vec::new();
        gather(&GAMES, &mut games);
        games.sort_by_key(|game| (game.family, game.name));
        games
    }

    /// A game by its name, in any case, with or without `.game`.
    pub fn find(name: &str) -> Option<Self> {
        let name = tidy(name).to_lowercase();
        let name = name.strip_suffix(".game").unwrap_or(&name);
        Self::all().into_iter().find(|game| game.name == name)
    }

    /// As [`find`](Self::find), for a name that is no file. The error says what may be meant.
    pub fn named(name: &str) -> Result<Self> {
        Self::find(name).ok_or_else(|| unknown_game(name, &[]))
    }

    /// Its name, such as `nim`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The kind of game, such as `heaps` or `boards`.
    pub fn family(self) -> &'static str {
        self.family
    }

    /// The text of its `.game` file.
    pub fn text(self) -> &'static str {
        self.text
    }

    /// The rules in words: the comment that opens the file.
    pub fn rules(self) -> String {
        opening_comment(self.text)
    }

    /// The title that its `game` line gives.
    pub fn title(self) -> String {
        // A gallery wants all the titles at once, so the rest isn't read.
        let line = self.text.lines().find(|line| line.starts_with("game "));
        let (file, _) = parse_file(&Source::new(self.name, tidy(line.unwrap_or_default())));
        for declaration in file.declarations {
            if let DeclarationKind::Game(title) = declaration.kind {
                return title;
            }
        }
        String::new()
    }

    /// As many sentences of the rules as fit on a line, and at least one.
    pub fn summary(self) -> String {
        summary(&self.rules())
    }

    /// Its line in `zug games`.
    pub fn entry(self) -> Report {
        let entry = GameEntry {
            name: self.name.to_owned(),
            title: self.title(),
            summary: self.summary(),
            family: self.family.to_owned(),
            rules: self.rules(),
        };
        Report::plain(Content::Records, report::Report::Game(entry))
    }
}
