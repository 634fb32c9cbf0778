//! What lasts from one request to the next: the rules in hand, and what is solved of them.

use std::time::Duration;

use zug::api::{Lang, Play, Position, Session};
use zug::console::Console;
use zug::{Error, Limits};

use crate::host;
use crate::request::{File, Game, Request};

pub struct Workshop {
    pub console: Console,
    pub lang: Lang,
    /// The time that the request in hand has.
    pub time: Duration,
    opened: Option<(File, Position)>,
}

impl Workshop {
    pub fn new() -> Self {
        let mut console = Console::new(Limits::default());
        host::watch(console.session().handle());
        Self {
            console,
            lang: Lang::En,
            time: Duration::ZERO,
            opened: None,
        }
    }

    pub fn prepare(&mut self, request: &Request) {
        self.lang = Lang::named(&request.lang);
        self.time = Duration::try_from_secs_f64(request.seconds).unwrap_or_default();
        let mut limits = Limits::default();
        limits.time = Some(self.time);
        limits.memory = Some(u64::from(request.mebibytes) << 20);
        self.console.limit(limits);
    }

    pub fn session(&mut self) -> &mut Session {
        self.console.session()
    }

    /// The same file gives the same position, for which the session keeps its tables.
    pub fn open(&mut self, file: &File) -> Result<Position, Error> {
        if let Some((opened, start)) = &self.opened
            && opened == file
        {
            return Ok(start.clone());
        }
        let start = self.session().load(&file.name, &file.rules)?;
        self.opened = Some((file.clone(), start.clone()));
        Ok(start)
    }

    pub fn start(&mut self, game: &Game) -> Result<Position, Error> {
        let mut position = self.open(&game.file)?;
        for settings in &game.settings {
            position = self.session().set(&position, settings)?;
        }
        Ok(position)
    }

    /// As far as the moves are legal.
    pub fn play(&mut self, game: &Game) -> Result<Play, Error> {
        let start = self.start(game)?;
        self.session().replay(&start, &game.moves)
    }

    pub fn position(&mut self, game: &Game) -> Result<Position, Error> {
        Ok(self.play(game)?.position().clone())
    }
}
