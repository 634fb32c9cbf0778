//! `games`.

use super::job::Job;
use super::load::unknown_game;
use crate::api::Bundled;
use crate::base::Result;
use crate::report::Content;

impl Job<'_> {
    pub fn games(&mut self, name: Option<&str>) -> Result<()> {
        if let Some(name) = name {
            let game = Bundled::find(name).ok_or_else(|| unknown_game(name))?;
            return self.print(game.text().lines().map(str::to_owned));
        }
        let mut sink = self.plain_sink(Content::Records)?;
        let mut games = Bundled::all().into_iter();
        let result = games.try_for_each(|game| sink.add(&game.entry()));
        sink.close(result)
    }
}
