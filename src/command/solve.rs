//! `solve`.

use super::job::Job;
use super::rows::RowWork;
use super::subject::Subject;
use crate::base::{Result, text};
use crate::program::State;
use crate::proof::whole_graph;
use crate::query::{Analysis, Combination, Depth};
use crate::report::{Body, Content, Format, Heading};

struct Solving {
    format: Format,
    is_batch: bool,
    quick: bool,
    all: bool,
    opening: Option<usize>,
}

impl RowWork for Solving {
    fn answer(&self, analysis: &mut Analysis, state: &State, row: &Combination) -> Result<Body> {
        if let Some(plies) = self.opening {
            analysis.prove_opening(state, plies)?;
        }
        if self.format == Format::Dot {
            return Ok(Body::Graph(Box::new(whole_graph(analysis, state)?)));
        }
        let is_alone = self.format == Format::Text && !self.is_batch && !row.is_swept();
        let depth = if self.quick {
            Depth::Quick
        } else if is_alone || self.format == Format::Json {
            Depth::Moves
        } else {
            Depth::Value
        };
        Ok(Body::Solution(Box::new(
            analysis.solution(state, depth, self.all, is_alone)?,
        )))
    }
}

impl Job<'_> {
    pub fn solve(
        &mut self,
        subject: Subject,
        quick: bool,
        all: bool,
        opening: Option<usize>,
    ) -> Result<()> {
        subject.expect_no_query()?;
        let format = self.format(Content::Solutions)?;
        let solving = Solving {
            format,
            is_batch: self.flags.from.is_some(),
            quick,
            all,
            opening,
        };
        self.rows(
            subject,
            format,
            Heading {
                solves: true,
                has_census: all,
                ..Heading::default()
            },
            &solving,
        )
        .unwrap_or_else(|error| self.fail(&error));
        if self.status == super::Status::Unknown && !quick {
            self.remark(&text!(
                "`--quick` asks only who wins, which takes far fewer positions"
            ));
        }
        Ok(())
    }
}
