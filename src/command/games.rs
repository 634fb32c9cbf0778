//! `games`.

use super::bundle::{bundled, find_bundled};
use super::job::Job;
use super::load::unknown_game;
use crate::base::Result;
use crate::report::{Content, Heading, Report};

impl Job<'_> {
    pub fn games(&mut self, name: Option<&str>) -> Result<()> {
        if let Some(name) = name {
            return self.print(
                find_bundled(name)
                    .ok_or_else(|| unknown_game(name))?
                    .text
                    .lines()
                    .map(str::to_owned),
            );
        }
        let mut sink = self.sink(self.format(Content::Records)?, Heading::default())?;
        let result = bundled()
            .into_iter()
            .try_for_each(|game| sink.add(&Report::Game(game.entry())));
        sink.close(result)
    }
}
