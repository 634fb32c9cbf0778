//! Settings to start positions, one for each combination of their values.

use std::sync::Arc;

use crate::base::{Budget, Diagnostic, Error, Result, Warning, text};
use crate::check::{Checker, SettingSource, Target, Typed};
use crate::interp::Interp;
use crate::program::tree::{Block, Rooted};
use crate::program::{Conversion, State, Type, Value, convert};
use crate::syntax::ast::Setting;

/// What settings are applied to.
#[derive(Clone)]
pub struct Base {
    pub checker: Arc<Checker>,
    /// The position so far. It gives way to the game's start if a param is set.
    pub state: Option<State>,
}

/// The value that a setting has in one combination.
#[derive(Clone, Debug)]
pub struct Assigned {
    /// As it was written, with its indices.
    pub name: Arc<str>,
    pub value: Typed,
    pub is_swept: bool,
}

#[derive(Clone)]
pub struct Start {
    pub checker: Arc<Checker>,
    pub state: State,
    pub settings: Vec<Assigned>,
}

/// The values of a sweep's settings in one row.
pub struct Combination {
    pub checker: Arc<Checker>,
    /// Those after one that has no value are missing.
    pub settings: Vec<Assigned>,
}

/// A combination with its start, or with why it has none.
pub struct Attempt {
    pub combination: Combination,
    pub state: Result<State>,
}

type Visit<'v> = &'v mut dyn FnMut(Attempt) -> Result<()>;

/// What was worked out for a checker, and holds until it is another.
struct Cached<T>(Option<(Arc<Checker>, Arc<T>)>);

impl<T> Cached<T> {
    fn get(&mut self, checker: &Arc<Checker>, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        match &self.0 {
            Some((owner, value)) if Arc::ptr_eq(owner, checker) => Ok(value.clone()),
            _ => Ok(self
                .0
                .insert((checker.clone(), Arc::new(make()?)))
                .1
                .clone()),
        }
    }
}

struct Level<'a> {
    setting: &'a Setting,
    name: Arc<str>,
    target: Target,
    source: Cached<SettingSource>,
    store: Cached<Rooted<Block>>,
    /// For a param: the checker that it gave last.
    made: Option<Arc<Checker>>,
}

pub struct Sweep<'a> {
    base: &'a Base,
    budget: &'a Budget,
    levels: Vec<Level<'a>>,
    /// The values of the settings read so far, as they were written.
    chosen: Vec<(Value, Arc<SettingSource>)>,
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
        for value in settings.iter().map(|setting| &setting.value) {
            let Some([low, high]) = value.as_dashed_range().filter(|&[low, _]| low >= 0) else {
                continue;
            };
            let message = text!("this is the one number {n}", n = low - high);
            let warning = Diagnostic::at(&value.span, message).hint(text!(
                "a range is `{low}..{high}`",
                low,
                high
            ));
            warning
                .warn(Warning::Slip)
                .into_iter()
                .for_each(|warning| budget.notify(warning));
        }
        let level = |setting| {
            let (name, target) = (setting_name(setting).into(), base.checker.target(setting)?);
            Ok(Level {
                setting,
                name,
                target,
                source: Cached(None),
                store: Cached(None),
                made: None,
            })
        };
        Ok(Self {
            base,
            budget,
            levels: settings.iter().map(level).collect::<Result<_>>()?,
            chosen: Vec::new(),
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

    pub fn attempt_all(mut self, visit: Visit) -> Result<()> {
        self.descend(&self.base.checker.clone(), visit)
    }

    /// Fails if the settings sweep.
    pub fn single(self) -> Result<Start> {
        let mut found = None;
        self.run(&mut |start| match start.is_swept() {
            true => Err(not_one_start()),
            false => {
                found = Some(start);
                Ok(())
            }
        })?;
        found.ok_or_else(not_one_start)
    }

    fn descend(&mut self, checker: &Arc<Checker>, visit: Visit) -> Result<()> {
        let Some(level) = self.levels.get_mut(self.chosen.len()) else {
            let state = self.state(checker);
            return visit(Attempt {
                combination: self.combination(checker),
                state,
            });
        };
        let source = level
            .source
            .get(checker, || checker.setting_source(level.setting))?;
        // An error further down is no fault of this setting's values.
        let mut has_failed_below = false;
        let result = self.each_value(checker, &source, &mut |sweep, next, value| {
            sweep.chosen.push((value, source.clone()));
            let result = match next {
                Ok(next) => sweep.descend(&next, visit),
                Err(error) => visit(Attempt {
                    combination: sweep.combination(checker),
                    state: Err(error),
                }),
            };
            sweep.chosen.pop();
            has_failed_below = result.is_err();
            result
        });
        match result {
            Err(error)
                if !has_failed_below && self.chosen.iter().any(|(_, source)| source.sweeps) =>
            {
                visit(Attempt {
                    combination: self.combination(checker),
                    state: Err(error),
                })
            }
            result => result,
        }
    }

    /// Gives each value of the next setting, with the checker that it leads to.
    fn each_value(
        &mut self,
        checker: &Arc<Checker>,
        source: &SettingSource,
        choose: &mut impl FnMut(&mut Self, Result<Arc<Checker>>, Value) -> Result<()>,
    ) -> Result<()> {
        let blank = checker.blank_program();
        let mut interp = match source.reads_position {
            true => Interp::new(checker.program()?, self.budget, self.state(checker)?),
            false => Interp::new(&blank, self.budget, blank.start.clone()),
        };
        let mut choose = |value: Value| {
            let next = self.checker_after(checker, &value, &source.ty);
            choose(self, next, value)
        };
        if source.sweeps {
            interp.sweep(&source.expr, &mut choose)
        } else {
            choose(interp.value(&source.expr)?)
        }
    }

    fn combination(&self, checker: &Arc<Checker>) -> Combination {
        let assigned =
            |(level, (value, source)): (&Level, &(Value, Arc<SettingSource>))| Assigned {
                name: level.name.clone(),
                value: as_shown(value, source),
                is_swept: source.sweeps,
            };
        Combination {
            checker: checker.clone(),
            settings: self.levels.iter().zip(&self.chosen).map(assigned).collect(),
        }
    }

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
        let mut params = checker.params.clone();
        params.set(
            &level.setting.name.text,
            checker.param_after(level.setting, value.clone(), ty)?,
            &level.setting.value.span,
        );
        level.made.take_if(|made| made.params != params);
        Ok(level
            .made
            .get_or_insert_with(|| Checker::new(checker.book.clone(), params, self.budget))
            .clone())
    }

    /// The position that the settings read so far give.
    fn state(&mut self, checker: &Arc<Checker>) -> Result<State> {
        let program = checker.program()?;
        let kept = self
            .base
            .state
            .as_ref()
            .filter(|_| Arc::ptr_eq(checker, &self.base.checker));
        let mut state = kept.unwrap_or(&program.start).clone();
        for (level, (value, source)) in self.levels.iter_mut().zip(&self.chosen) {
            let mut store = |old: Value| {
                let store = level
                    .store
                    .get(checker, || checker.setting_store(level.setting, &source.ty))?;
                Interp::new(
                    program,
                    self.budget,
                    State {
                        fields: Vec::new(),
                        mover: state.mover,
                    },
                )
                .returned_by(&store, [old, value.clone()])
            };
            match level.target {
                Target::Param => {}
                Target::Field(index) => {
                    state.fields[index] = store(std::mem::take(&mut state.fields[index]))?
                }
                Target::Mover => state.mover = store(Value::None)?.player(),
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

/// A picture is shown as the grid that it stands for; other values as they were written.
fn as_shown(value: &Value, source: &SettingSource) -> Typed {
    let is_picture = source.ty.is_text() && matches!(source.stored_as, Type::Grid(..));
    match is_picture.then(|| convert(value.clone(), &Conversion::Picture, &source.stored_as)) {
        Some(Ok(grid)) => Typed {
            value: grid,
            ty: source.stored_as.clone(),
        },
        _ => Typed {
            value: value.clone(),
            ty: source.ty.clone(),
        },
    }
}

impl Combination {
    pub fn is_swept(&self) -> bool {
        self.settings.iter().any(|setting| setting.is_swept)
    }

    /// Says with which values of a sweep an error came.
    pub fn blame(&self, error: Error) -> Error {
        if self.is_swept() {
            with_settings(error, &self.checker, &self.settings)
        } else {
            error
        }
    }
}

impl Start {
    pub fn is_swept(&self) -> bool {
        self.settings.iter().any(|setting| setting.is_swept)
    }
}

/// Adds the settings to an error, as they could be typed.
pub fn with_settings(error: Error, checker: &Checker, settings: &[Assigned]) -> Error {
    let program = checker.blank_program();
    let typed = |it: &Assigned| {
        format!(
            "{}={}",
            it.name,
            program.printer().setting(&it.value.value, &it.value.ty)
        )
    };
    match settings {
        [] => error,
        _ => error.note(text!(
            "with {settings}",
            settings = settings.iter().map(typed).collect::<Vec<_>>().join(" ")
        )),
    }
}
