//! The games that are built into the binary.

use include_dir::{Dir, DirEntry, include_dir};

use crate::base::{Source, tidy};
use crate::report::GameEntry;
use crate::syntax::ast::DeclarationKind;
use crate::syntax::parse_file;

static GAMES: Dir = include_dir!("$CARGO_MANIFEST_DIR/games");

const LONGEST_SUMMARY: usize = 92;

#[derive(Clone, Copy)]
pub struct Bundled {
    pub name: &'static str,
    /// The name of its folder.
    pub family: &'static str,
    pub text: &'static str,
}

fn gather(folder: &'static Dir, games: &mut Vec<Bundled>) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => gather(inner, games),
            DirEntry::File(file) => {
                let name = file
                    .path()
                    .file_name()
                    .and_then(|name| name.to_str()?.strip_suffix(".game"));
                let family = folder.path().to_str().unwrap_or_default();
                games.extend(name.zip(file.contents_utf8()).map(|(name, text)| Bundled {
                    name,
                    family,
                    text,
                }));
            }
        }
    }
}

pub fn bundled() -> Vec<Bundled> {
    let mut games = Vec::new();
    gather(&GAMES, &mut games);
    games.sort_by_key(|game| (game.family, game.name));
    games
}

/// A game by its name, with or without `.game`.
pub fn find_bundled(name: &str) -> Option<Bundled> {
    let name = tidy(name).to_lowercase();
    bundled()
        .into_iter()
        .find(|game| game.name == name.strip_suffix(".game").unwrap_or(&name))
}

impl Bundled {
    /// The comment that opens the file.
    pub fn rules(self) -> String {
        self.text
            .lines()
            .map_while(|line| line.strip_prefix('#'))
            .map(str::trim)
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// With the title, and as many sentences of the rules as fit on a line.
    pub fn entry(self) -> GameEntry {
        let (file, _) = parse_file(&Source::new(self.name, tidy(self.text)));
        let title = file.declarations.into_iter().find_map(|it| {
            if let DeclarationKind::Game(title) = it.kind {
                Some(title)
            } else {
                None
            }
        });
        let (rules, mut summary) = (self.rules(), String::new());
        for sentence in rules.split_inclusive(". ") {
            if !summary.is_empty()
                && summary.chars().count() + sentence.chars().count() > LONGEST_SUMMARY
            {
                break;
            }
            summary += sentence;
        }
        summary.truncate(summary.trim_end().len());
        GameEntry {
            name: self.name.to_owned(),
            family: self.family.to_owned(),
            title: title.unwrap_or_default(),
            summary,
        }
    }
}
