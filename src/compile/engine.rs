//! The rules under one layout. They are interpreted until that has taken about as long as
//! compiling them would.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use smallvec::{SmallVec, smallvec};

use super::run::Run;
use super::symmetry::Group;
use super::tier::{Entry, Tier};
use crate::base::{Budget, Error, Problem, Result};
use crate::game::{Children, Ending, Machine, words_for};
use crate::interp::{Interp, Rules};
use crate::program::tree::{Block, Rooted};
use crate::program::{Layout, Program, State};

/// What runs the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Backend {
    /// Compile them when the job is long enough
    #[default]
    Auto,
    Interpreter,
    Jit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Options {
    pub backend: Backend,
    pub no_symmetry: bool,
}

pub type Key = SmallVec<[u64; 4]>;

pub struct Engine {
    pub program: Arc<Program>,
    pub layout: Layout,
    pub budget: Budget,
    pub options: Options,
    bits: usize,
    pub(super) group: Group,
    /// The items of the state, if each is a game of its own.
    parts: Option<Run>,
    pub(super) expand: Tier,
    pub(super) ending: Tier,
    estimate: Tier,
    /// One for each symmetry.
    blocks: Vec<Tier>,
    /// The layout that would have held the positions that didn't fit.
    wanted: Mutex<Layout>,
    /// The last position that failed. Failing may take seconds, and it is tried again to explain it.
    failure: Mutex<Option<(Key, Error)>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Engine {
    /// An engine that is wide enough for `state`.
    pub fn new(
        program: &Arc<Program>,
        state: &State,
        options: Options,
        budget: &Budget,
    ) -> Result<Arc<Self>> {
        let mut layout = Layout::narrowest(program);
        layout.cover(&state.fields)?;
        Ok(Arc::new(Self::with_layout(
            program, layout, options, budget,
        )))
    }

    pub fn with_layout(
        program: &Arc<Program>,
        layout: Layout,
        options: Options,
        budget: &Budget,
    ) -> Self {
        Self {
            group: Group::new(
                if options.no_symmetry {
                    &[]
                } else {
                    &program.symmetries
                },
                &layout,
            ),
            parts: Run::of_items(&layout, 0).filter(|_| program.splits),
            bits: layout.bits(),
            expand: Tier::new(Entry::Expand),
            ending: Tier::new(Entry::Ending),
            estimate: Tier::new(Entry::Estimate),
            blocks: (0..program.symmetries.len())
                .map(|index| Tier::new(Entry::Symmetry(index)))
                .collect(),
            wanted: Mutex::new(layout.clone()),
            failure: Mutex::new(None),
            program: program.clone(),
            budget: budget.clone(),
            layout,
            options,
        }
    }

    /// An engine that holds all that didn't fit this one.
    pub fn widened(&self) -> Arc<Self> {
        Arc::new(Self::with_layout(
            &self.program,
            lock(&self.wanted).clone(),
            self.options,
            &self.budget,
        ))
    }

    pub fn rules(&self) -> Rules<'_> {
        Rules {
            program: &self.program,
            budget: &self.budget,
        }
    }

    pub fn is_compiled(&self) -> bool {
        self.expand.is_compiled() || self.ending.is_compiled()
    }

    pub fn pack(&self, state: &State) -> Result<Key> {
        let mut key: Key = smallvec![0; words_for(self.bits)];
        self.pack_into(state, &mut key).map(|()| key)
    }

    /// Fails as narrow if the position doesn't fit.
    pub fn pack_into(&self, state: &State, key: &mut [u64]) -> Result<()> {
        if self.layout.pack(state, key) {
            return Ok(());
        }
        // A position that is too large must leave no trace in the layout.
        let mut wanted = lock(&self.wanted);
        let mut wider = wanted.clone();
        wider.cover(&state.fields)?;
        *wanted = wider;
        Err(Problem::Narrow.into())
    }

    pub fn unpack(&self, key: &[u64]) -> State {
        self.layout.unpack(key)
    }

    fn interp(&self, key: &[u64]) -> Interp<'_> {
        Interp::new(&self.program, &self.budget, self.unpack(key))
    }

    /// Interprets what compiled code failed at, or what isn't compiled. That code keeps the position packed all
    /// through a move, so it may have failed at a value that a field had only for a moment.
    #[inline(never)]
    fn replay<T>(
        &self,
        tier: &Tier,
        key: &[u64],
        work: impl FnOnce(Interp) -> Result<T>,
    ) -> Result<T> {
        if !tier.is_compiled() {
            return tier.interpret(self, || work(self.interp(key)));
        }
        let mut layout = lock(&self.wanted).clone();
        let result = work(self.interp(key).watching(&mut layout))?;
        if layout == self.layout {
            return Ok(result);
        }
        *lock(&self.wanted) = layout;
        Err(Problem::Narrow.into())
    }

    #[inline(never)]
    fn interpret(&self, position: &[u64], children: &mut Children) -> Result<Option<Ending>> {
        if let Some((_, error)) = lock(&self.failure)
            .as_ref()
            .filter(|(failed, _)| failed[..] == *position)
        {
            return Err(error.clone());
        }
        let (mut key, mut narrow): (Key, _) = (position.into(), None);
        children.clear();
        let ending = self.replay(&self.expand, position, |mut interp| {
            interp.expand(&mut |made| {
                match self.pack_into(made.state, &mut key) {
                    Ok(()) => children.push_turn(&key, made.turn),
                    // The other moves are still made, so that the layout is widened for all at once.
                    Err(error) if error.is_narrow() => narrow = Some(error),
                    Err(error) => return Err(error),
                }
                Ok(())
            })
        });
        if let Some(error) = ending.as_ref().err().filter(|error| error.is_invalid()) {
            *lock(&self.failure) = Some((position.into(), error.clone()));
        }
        narrow.map_or(ending.clone(), |narrow| ending.and(Err(narrow)))
    }

    /// Replaces a position by its image under a `symmetry` block.
    pub(super) fn apply_block(
        &self,
        symmetry: usize,
        block: &Rooted<Block>,
        key: &mut [u64],
    ) -> Result<()> {
        let (tier, position) = (&self.blocks[symmetry], Key::from_slice(key));
        match tier
            .code(self)
            .and_then(|code| code.image(&position, key, &self.budget))
        {
            Some(()) => Ok(()),
            None => self.pack_into(
                &self.replay(tier, &position, |interp| interp.changed_by(block))?,
                key,
            ),
        }
    }

    /// Forgets a failure, since a new job may allow more steps.
    pub fn forget_failure(&self) {
        *lock(&self.failure) = None;
    }
}

impl Machine for Engine {
    fn bits(&self) -> usize {
        self.bits
    }

    fn is_scoring(&self) -> bool {
        self.program.scoring
    }

    fn expand(&self, position: &[u64], children: &mut Children) -> Result<Option<Ending>> {
        self.budget.check()?;
        let compiled = self
            .expand
            .code(self)
            .and_then(|code| code.expand(position, children, &self.budget));
        compiled.map_or_else(|| self.interpret(position, children), Ok)
    }

    fn ending(&self, position: &[u64], scratch: &mut Children) -> Result<Option<Ending>> {
        let compiled = self
            .ending
            .code(self)
            .and_then(|code| code.ending(position, scratch, &self.budget));
        compiled.map_or_else(
            || self.replay(&self.ending, position, |mut interp| interp.finished()),
            Ok,
        )
    }

    fn canonicalize(&self, positions: &mut [u64]) -> Result<()> {
        self.group.canonicalize(self, positions)
    }

    fn split(&self, position: &[u64], parts: &mut Vec<u64>) -> Result<()> {
        match &self.parts {
            Some(items) => items.split(position, parts),
            None => parts.extend_from_slice(position),
        }
        Ok(())
    }

    fn estimate(&self, position: &[u64]) -> Result<Option<i64>> {
        let Some(estimate) = &self.program.estimate else {
            return Ok(None);
        };
        let compiled = self
            .estimate
            .code(self)
            .and_then(|code| code.estimate(position, &self.budget));
        // An estimate never changes an exact answer, so an error in it can't either.
        Ok(compiled.or_else(|| {
            self.estimate
                .interpret(self, || self.interp(position).value(estimate))
                .ok()
                .map(|worth| worth.int())
        }))
    }
}
