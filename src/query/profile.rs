//! Which lines of a file a search spends its time on, from a sample of positions.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::search::random_play::RandomPlay;
use super::search::widening::{search, widening};
use crate::base::{Budget, Instant, Limits, Result, Span};
use crate::compile::{Backend, Engine, Options};
use crate::game::Machine;
use crate::interp::{Rules, Tally};
use crate::program::{Program, State};

/// The sample ends at so many positions, or at so much work on expressions.
const MOST_POSITIONS: usize = 300;
const MOST_WORK: u64 = 2_000_000;
const LONGEST_PLAY: usize = 100;

/// What a job has searched.
#[derive(Clone)]
pub struct Searched {
    pub program: Arc<Program>,
    pub start: State,
    pub options: Options,
}

/// A line, with its part of the time that the rules and the symmetries take.
pub struct HotLine {
    pub line: Span,
    pub share: f64,
}

impl Searched {
    /// The lines that take any time, the dearest first.
    ///
    /// The engine's own times split the whole between the rules and the symmetries. Compiled code
    /// keeps no lines, so the interpreter's count of work splits the rules' part among them.
    pub fn hot_lines(&self, is_compiled: bool, limits: Limits) -> Result<Vec<HotLine>> {
        // The job's own budget may be used up, which is when this is of most use.
        let budget = Budget::new(Limits {
            time: None,
            ..limits
        });
        let mut tally = Tally::default();
        let sample = self.sample(&budget, &mut tally);
        let of_symmetries = self.share_of_symmetries(&sample, is_compiled, &budget)?;
        let total: u64 = tally.values().sum();
        let of_rules = tally
            .into_iter()
            .map(|(at, work)| (at, (1.0 - of_symmetries) * work as f64 / total as f64));
        let symmetry = self
            .program
            .symmetries
            .first()
            .map(|symmetry| (symmetry.span.start(), of_symmetries));
        let source = &self.program.families[0].span.source;
        let mut shares: BTreeMap<usize, f64> = BTreeMap::new();
        for (at, share) in of_rules.chain(symmetry) {
            *shares.entry(source.line_around(at).start).or_default() += share;
        }
        let hot_line = |(start, share)| HotLine {
            line: source.span(source.line_around(start)),
            share,
        };
        let mut lines: Vec<HotLine> = shares.into_iter().map(hot_line).collect();
        lines.sort_by(|a, b| b.share.total_cmp(&a.share));
        Ok(lines)
    }

    /// The positions of some random plays, up to any in which the rules fail.
    fn sample(&self, budget: &Budget, tally: &mut Tally) -> Vec<State> {
        let rules = Rules {
            program: &self.program,
            budget,
        };
        let mut play = RandomPlay::new(&self.start, LONGEST_PLAY);
        let mut sample = Vec::new();
        while sample.len() < MOST_POSITIONS && tally.values().sum::<u64>() < MOST_WORK {
            let state = play.state.clone();
            if rules
                .at(&state)
                .tallying(tally)
                .expand(&mut |_| Ok(()))
                .is_err()
                || play.step(rules).is_err()
            {
                break;
            }
            sample.push(state);
        }
        sample
    }

    fn share_of_symmetries(
        &self,
        sample: &[State],
        is_compiled: bool,
        budget: &Budget,
    ) -> Result<f64> {
        if self.program.symmetries.is_empty() || self.options.no_symmetry {
            return Ok(0.0);
        }
        let backend = if is_compiled {
            Backend::Jit
        } else {
            Backend::Interpreter
        };
        let mut engine = Engine::new(
            &self.program,
            &self.start,
            Options {
                backend,
                ..self.options
            },
            budget,
        )?;
        let pass = |engine: &mut Arc<Engine>| -> Result<[Duration; 2]> {
            let mut children = search(engine).children();
            let mut times = [Duration::ZERO; 2];
            for state in sample {
                let key = engine.pack(state)?;
                let began = Instant::now();
                children.of(&**engine, &key)?;
                let of_rules = began.elapsed();
                engine.canonicalize(children.words_mut())?;
                times = [times[0] + of_rules, times[1] + began.elapsed()];
            }
            Ok(times)
        };
        // The first pass pays for widening and compiling.
        widening(&mut engine, pass)?;
        let [of_rules, whole] = widening(&mut engine, pass)?;
        Ok(if whole.is_zero() {
            0.0
        } else {
            1.0 - of_rules.div_duration_f64(whole)
        })
    }
}
