//! Settings to start positions, one for each combination of their values.
//!
//! The settings are nested loops, the first outermost, and each may depend on those before it.

use std::sync::Arc;

use super::start::{Assigned, Attempt, Base, Combination, Start};
use super::urn::Urn;
use crate::base::{Budget, Diagnostic, Error, Result, Warning, text};
use crate::check::{Checker, SettingSource, Target, Typed};
use crate::interp::Interp;
use crate::program::tree::{Block, Rooted};
use crate::program::{Conversion, State, Type, Value, convert};
use crate::syntax::ast::Setting;

type Visit<'v> = &'v mut dyn FnMut(Attempt) -> Result<()>;

/// What was worked out for a checker, and holds until it is another.
struct Cached<T>(Option<(Arc<Checker>, Arc<T>)>);

impl<T> Cached<T> {
    fn get(&mut self, checker: &Arc<Checker>, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        if let Some((owner, value)) = &self.0
            && Arc::ptr_eq(owner, checker)
        {
            return Ok(value.clone());
        }
        let value = Arc::new(make()?);
        self.0 = Some((checker.clone(), value.clone()));
        Ok(value)
    }
}

/// The loop over one setting's values.
struct Level<'a> {
    setting: &'a Setting,
    name: Arc<str>,
    target: Target,
    source: Cached<SettingSource>,
    store: Cached<Rooted<Block>>,
    /// For a param: the checker that it gave last.
    made: Option<Arc<Checker>>,
}

impl<'a> Level<'a> {
    fn new(setting: &'a Setting, checker: &Checker) -> Result<Self> {
        Ok(Self {
            setting,
            name: setting_name(setting).into(),
            target: checker.target(setting)?,
            source: Cached(None),
            store: Cached(None),
            made: None,
        })
    }
}

/// The value that a level has now, as it was written.
struct Choice {
    value: Value,
    source: Arc<SettingSource>,
}

impl Choice {
    /// A picture or a list of rows is shown as its grid; other values as they were written.
    fn as_shown(&self) -> Typed {
        let Self { value, source } = self;
        if let Some(how @ (Conversion::Picture | Conversion::Rows(_))) =
            Conversion::between(&source.ty, &source.stored_as)
            && let Ok(grid) = convert(value.clone(), &how, &source.stored_as)
        {
            return Typed {
                value: grid,
                ty: source.stored_as.clone(),
            };
        }
        Typed {
            value: value.clone(),
            ty: source.ty.clone(),
        }
    }
}

pub struct Sweep<'a> {
    base: &'a Base,
    budget: &'a Budget,
    levels: Vec<Level<'a>>,
    /// One for each of the outer levels, so its length is the number of the next.
    chosen: Vec<Choice>,
    /// If there is one, each setting takes only the value that it gives.
    urn: Option<&'a mut Urn>,
}

/// A setting's name with its indices, as a key of JSON has it.
pub fn setting_name(setting: &Setting) -> String {
    let indices: Vec<&str> = setting
        .indices
        .iter()
        .map(|index| index.span.text())
        .collect();
    if indices.is_empty() {
        setting.name.text.clone()
    } else {
        format!("{}[{}]", setting.name.text, indices.join(","))
    }
}

impl<'a> Sweep<'a> {
    pub fn new(base: &'a Base, settings: &'a [Setting], budget: &'a Budget) -> Result<Self> {
        if base.checker.book.has_syntax_errors() {
            base.checker.program()?;
        }
        base.checker.check_order(settings)?;
        for setting in settings {
            if let Some(warning) = dashed_range_warning(setting) {
                budget.notify(warning);
            }
        }
        let levels = settings
            .iter()
            .map(|setting| Level::new(setting, &base.checker))
            .collect::<Result<_>>()?;
        Ok(Self {
            base,
            budget,
            levels,
            chosen: Vec::new(),
            urn: None,
        })
    }

    /// Stops at the first combination that has no start.
    pub fn run(self, visit: &mut dyn FnMut(Start) -> Result<()>) -> Result<()> {
        self.attempt_all(&mut |Attempt { combination, state }| {
            let state = state.map_err(|error| combination.blame(error))?;
            visit(Start {
                checker: combination.checker,
                state,
                settings: combination.settings,
            })
        })
    }

    /// Visits the combinations that have no start too.
    pub fn attempt_all(mut self, visit: Visit) -> Result<()> {
        self.descend(&self.base.checker.clone(), visit)
    }

    /// One combination at random, unless a setting has no value after those drawn before it.
    pub fn draw(mut self, urn: &'a mut Urn) -> Result<Option<Attempt>> {
        self.urn = Some(urn);
        let mut drawn = None;
        self.attempt_all(&mut |attempt| {
            drawn = Some(attempt);
            Ok(())
        })?;
        Ok(drawn)
    }

    /// Fails if the settings sweep.
    pub fn single(self) -> Result<Start> {
        let mut found = None;
        self.run(&mut |start| {
            if start.is_swept() {
                return Err(not_one_start());
            }
            found = Some(start);
            Ok(())
        })?;
        found.ok_or_else(not_one_start)
    }

    /// Visits every combination that begins with the values chosen, and leaves those as they were.
    fn descend(&mut self, checker: &Arc<Checker>, visit: Visit) -> Result<()> {
        let depth = self.chosen.len();
        let Some(level) = self.levels.get_mut(depth) else {
            let state = self.state(checker);
            return visit(self.attempt(checker, state));
        };
        let setting = level.setting;
        let is_sound_by_default = || self.base.checker.setting_source(setting).is_ok();
        let source = match level
            .source
            .get(checker, || checker.setting_source(setting))
        {
            Ok(source) => source,
            // The params of this row alone may have spoilt the type of what is set.
            Err(error) if self.is_within_sweep() && is_sound_by_default() => {
                return visit(self.attempt(checker, Err(error)));
            }
            Err(error) => return Err(error),
        };

        // An error further down is no fault of this setting's values.
        let mut has_failed_below = false;
        let result = self.each_value(checker, &source, &mut |sweep, value| {
            let next = sweep.checker_after(checker, &value, &source.ty);
            sweep.chosen.push(Choice {
                value,
                source: source.clone(),
            });
            let result = match next {
                Ok(next) => sweep.descend(&next, visit),
                Err(error) => visit(sweep.attempt(checker, Err(error))),
            };
            sweep.chosen.pop();
            has_failed_below = result.is_err();
            result
        });
        debug_assert_eq!(self.chosen.len(), depth);

        match result {
            // The values may be missing for this row alone, so the outer loops go on.
            Err(error) if !has_failed_below && self.is_within_sweep() => {
                visit(self.attempt(checker, Err(error)))
            }
            result => result,
        }
    }

    fn is_within_sweep(&self) -> bool {
        self.chosen.iter().any(|choice| choice.source.sweeps)
    }

    /// Gives each value of the next setting.
    fn each_value(
        &mut self,
        checker: &Arc<Checker>,
        source: &SettingSource,
        choose: &mut impl FnMut(&mut Self, Value) -> Result<()>,
    ) -> Result<()> {
        let blank = checker.blank_program();
        let mut interp = if source.reads_position {
            Interp::new(checker.program()?, self.budget, self.state(checker)?)
        } else {
            Interp::new(&blank, self.budget, blank.start.clone())
        };
        match &mut self.urn {
            _ if !source.sweeps => choose(self, interp.value(&source.expr)?),
            None => interp.sweep(&source.expr, &mut |value| choose(self, value)),
            Some(urn) => match urn.pick(|| interp.indexed(&source.expr))? {
                Some(value) => choose(self, value),
                None => Ok(()),
            },
        }
    }

    /// The row of the values chosen.
    fn attempt(&self, checker: &Arc<Checker>, state: Result<State>) -> Attempt {
        let settings = self
            .levels
            .iter()
            .zip(&self.chosen)
            .map(|(level, choice)| Assigned {
                name: level.name.clone(),
                value: choice.as_shown(),
                is_swept: choice.source.sweeps,
            })
            .collect();
        let combination = Combination {
            checker: checker.clone(),
            settings,
        };
        Attempt { combination, state }
    }

    /// The checker once the next setting has this value. Only a param makes it another.
    fn checker_after(
        &mut self,
        checker: &Arc<Checker>,
        value: &Value,
        ty: &Type,
    ) -> Result<Arc<Checker>> {
        let level = &mut self.levels[self.chosen.len()];
        if level.target != Target::Param {
            return Ok(checker.clone());
        }
        let setting = level.setting;
        let param = checker.param_after(setting, value.clone(), ty)?;
        let mut params = checker.params.clone();
        params.set(&setting.name.text, param, &setting.value.span);

        level.made.take_if(|made| made.params != params);
        let made = level
            .made
            .get_or_insert_with(|| Checker::new(checker.book.clone(), params, self.budget));
        Ok(made.clone())
    }

    /// The position that the settings read so far give.
    fn state(&mut self, checker: &Arc<Checker>) -> Result<State> {
        let program = checker.program()?;
        let mut state = match &self.base.state {
            Some(kept) if Arc::ptr_eq(checker, &self.base.checker) => kept.clone(),
            _ => program.start.clone(),
        };
        for (level, Choice { value, source }) in self.levels.iter_mut().zip(&self.chosen) {
            let mover = state.mover;
            // A setting with indices changes only a part of the old value.
            let mut stored_in = |old: Value| {
                let store = level
                    .store
                    .get(checker, || checker.setting_store(level.setting, &source.ty))?;
                let no_fields = State {
                    fields: Vec::new(),
                    mover,
                };
                let mut interp = Interp::new(program, self.budget, no_fields);
                interp.returned_by(&store, [old, value.clone()])
            };
            match level.target {
                Target::Param => {}
                Target::Field(index) => {
                    let old = std::mem::take(&mut state.fields[index]);
                    state.fields[index] = stored_in(old)?;
                }
                Target::Mover => state.mover = stored_in(Value::None)?.player(),
            }
        }
        Ok(state)
    }
}

pub fn not_one_start() -> Error {
    Diagnostic::new(text!("this takes one position, and not a sweep or a batch"))
        .hint(text!("sweeps go with `ask` and `solve`"))
        .into()
}

/// `n=1-9` is a subtraction, where a range was most likely meant.
fn dashed_range_warning(setting: &Setting) -> Option<Diagnostic> {
    let [low, high] = setting.value.as_dashed_range()?;
    if low < 0 {
        return None;
    }
    let message = text!("this is the one number {n}", n = low - high);
    Diagnostic::at(&setting.value.span, message)
        .hint(text!("a range is `{low}..{high}`", low, high))
        .warn(Warning::Slip)
}
