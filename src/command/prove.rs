//! `prove`: the winner's strategy, or the trial of a strategy or a claim that the file declares.

use super::cli::ProveFlags;
use super::job::Job;
use super::subject::Subject;
use crate::api::{Prove, Task};
use crate::base::{Result, text};
use crate::report::Content;

impl Job<'_> {
    pub fn prove(&mut self, mut subject: Subject, flags: &ProveFlags) -> Result<()> {
        if subject.words.others.len() == 1 {
            let strategy = subject.words.others.remove(0);
            return self.try_strategy(subject, strategy.text(), flags);
        }
        subject.expect_no_query()?;
        let task = Task::prove(Prove {
            player: flags.player.clone(),
            depth: flags.depth,
            targets: flags.targets,
        });
        self.rows(subject, task, self.format(Content::Strategy)?)
    }

    fn try_strategy(&mut self, subject: Subject, strategy: &str, flags: &ProveFlags) -> Result<()> {
        if flags.depth.is_some() || flags.targets {
            let message = text!(
                "--depth and --targets shape the winner's strategy, and don't go with the name of one"
            );
            return Err(message.into());
        }
        if subject.position.claim_names().contains(&strategy) {
            if flags.player.is_some() {
                return Err(
                    text!("a claim is about both players, so --for doesn't go with one").into(),
                );
            }
            return self.rows(
                subject,
                Task::claim(strategy),
                self.format(Content::Records)?,
            );
        }
        let format = match self.format(Content::Records) {
            Err(error) if self.format(Content::Strategy).is_ok() => {
                return Err(error.note(text!(
                    "without a strategy's name, `prove` draws the winner's strategy"
                )));
            }
            format => format?,
        };
        let task = Task::trial(strategy, flags.player.as_deref());
        self.rows(subject, task, format)
    }
}
