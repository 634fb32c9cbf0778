//! Builds what an author says of a game: claims and strategies.

use super::ast::{Claim, Extent, Name, Plan, Reply};
use super::builder::{Builder, Parsed};
use super::grammar::{Pair, Rule, parts};

impl Builder<'_> {
    pub(super) fn claim(&mut self, name: Name, mut pairs: Vec<Pair>) -> Parsed<Claim> {
        let query = self.need(pairs.pop())?;
        let mut ranges = Vec::new();
        let mut condition = None;
        for pair in pairs {
            match pair.as_rule() {
                Rule::guard => condition = Some(self.last_expression(pair)?),
                Rule::setting => ranges.push(Extent::Given(self.setting(pair)?)),
                _ => ranges.push(Extent::Whole(self.name(&pair))),
            }
        }
        Ok(Claim {
            name,
            ranges,
            condition,
            query: self.expression(query)?,
        })
    }

    pub(super) fn plan(&mut self, pair: Pair) -> Parsed<Plan> {
        if pair.as_rule() != Rule::replies {
            return self.expression(pair).map(Plan::Condition);
        }
        let replies = parts(pair).map(|line| self.reply(line));
        replies.collect::<Parsed<_>>().map(Plan::Replies)
    }

    fn reply(&mut self, pair: Pair) -> Parsed<Reply> {
        let span = self.span(&pair);
        let mut rest = parts(pair);
        let mut next_name = || {
            let name = rest.next_if(|part| part.as_rule() == Rule::name)?;
            Some(self.name(&name))
        };
        let family = next_name();
        let names = std::iter::from_fn(next_name).collect();
        let guard = match rest.next_if(|part| part.as_rule() == Rule::guard) {
            Some(guard) => Some(self.last_expression(guard)?),
            None => None,
        };
        let answer = self.expression(self.need(rest.next())?)?;
        Ok(Reply {
            span,
            family,
            names,
            guard,
            answer,
        })
    }
}
