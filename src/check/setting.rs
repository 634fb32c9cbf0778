//! Settings: what they set, to which values, and whether they sweep.

use std::collections::HashSet;

use super::expression::node;
use super::scope::{Context, Scope};
use super::statement::storage;
use super::{Checker, Typed};
use crate::base::{Diagnostic, Error, Result, closest, did_you_mean, listing, text};
use crate::interp::Interp;
use crate::program::tree::{Block, Expr, ExprKind, Rooted, Statement};
use crate::program::{Conversion, Kind, Program, Type, Value};
use crate::syntax::ast::{self, Binding, DeclarationKind, Setting};
use crate::syntax::could_be_picture;

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Param,
    Field(usize),
    Mover,
}

/// The right side of a setting.
pub struct Source {
    /// The value, or the domain of a sweep.
    pub expr: Rooted<Expr>,
    pub sweeps: bool,
    /// The type of one value.
    pub ty: Type,
    /// The type of what is set.
    pub stored_as: Type,
    pub reads_position: bool,
}

impl Checker {
    pub fn target(&self, setting: &Setting) -> Result<Target> {
        let name = setting.name.text.as_str();
        match self
            .book
            .index_of(name)
            .map(|index| (index, &self.book.file.declarations[index].kind))
        {
            Some((_, DeclarationKind::Param(_))) => Ok(Target::Param),
            Some((index, DeclarationKind::State(_))) => Ok(Target::Field(
                self.book.fields.partition_point(|&earlier| earlier < index),
            )),
            None if name == "mover" => Ok(Target::Mover),
            other => {
                let is_settable = |declaration: &&ast::Declaration| {
                    matches!(
                        declaration.kind,
                        DeclarationKind::Param(_) | DeclarationKind::State(_)
                    )
                };
                let names = || {
                    self.book
                        .declarations()
                        .filter(is_settable)
                        .filter_map(|it| Some(it.name()?.text.as_str()))
                        .chain(["mover"])
                };
                let hint = match (other, closest(name, names())) {
                    (Some((_, DeclarationKind::Const(_))), _) => {
                        text!("it is a `const`; declare it as a `param` to set it")
                    }
                    (_, Some(meant)) => did_you_mean(name, meant),
                    _ => text!("to compare, write `==`"),
                };
                Err(Diagnostic::at(
                    &setting.name.span,
                    text!("`{name}` is nothing that can be set", name),
                )
                .note(text!(
                    "this game's settings are {names}",
                    names = listing(names())
                ))
                .hint(hint)
                .into())
            }
        }
    }

    /// Fails if a setting reads what only a later one sets.
    pub fn check_order(&self, settings: &[Setting]) -> Result<()> {
        for (at, setting) in settings.iter().enumerate() {
            let mut read = HashSet::new();
            let direct = self.book.needs_of(|found| {
                setting
                    .indices
                    .iter()
                    .chain([&setting.value])
                    .for_each(|expr| expr.mentions(found))
            });
            let is_set = |index: usize| {
                settings[..=at]
                    .iter()
                    .any(|earlier| self.book.index_of(&earlier.name.text) == Some(index))
            };
            self.book.visit_needs(
                &direct,
                |index, _| !is_set(index) && read.insert(index),
                drop,
            );
            if let Some(later) = settings[at + 1..].iter().find(|later| {
                self.book
                    .index_of(&later.name.text)
                    .is_some_and(|index| read.contains(&index))
            }) {
                return Err(Diagnostic::at(
                    &setting.value.span,
                    text!(
                        "this uses `{name}`, which is set later",
                        name = later.name.text
                    ),
                )
                .hint(text!(
                    "settings are read from left to right: put that one first"
                ))
                .into());
            }
        }
        Ok(())
    }

    fn binding(&self, setting: &Setting) -> Option<&Binding> {
        match &self.book.declaration(&setting.name.text)?.kind {
            DeclarationKind::Param(binding) | DeclarationKind::State(binding) => Some(binding),
            _ => None,
        }
    }

    /// The place that a setting sets, inside local 0.
    fn place(&self, scope: &mut Scope, setting: &Setting) -> Result<Expr> {
        let whole = match self.binding(setting) {
            Some(binding) => Scope::new(self, Context::Constant).binding_type(binding)?,
            None => self.book.players.ty(),
        };
        let place = node(ExprKind::Local(scope.new_slot()), whole, &setting.name.span);
        let place = scope.in_context(Context::Constant, |scope| {
            scope.indexed(place, &setting.indices, &setting.name.span)
        })?;
        match place.root().kind {
            ExprKind::Local(_) => Ok(place),
            _ => Err(Error::at(
                &setting.name.span,
                text!("only a name or one of its items can be set"),
            )),
        }
    }

    pub fn setting_source(&self, setting: &Setting) -> Result<Source> {
        let stored_as = storage(&self.place(&mut Scope::new(self, Context::Reading), setting)?);
        let mut scope = Scope::new(self, Context::Reading);
        scope.bare_words = setting.from_outside;
        let (ast, span) = (&setting.value, &setting.value.span);
        let expr = match scope.wanting(ast, Some(&stored_as)) {
            Ok(expr) => expr,
            Err(_) if matches!(stored_as, Type::Grid(..)) && could_be_picture(span.text()) => node(
                ExprKind::Const(span.text().into()),
                Type::list_of(Type::Letter),
                span,
            ),
            Err(error) if setting.from_outside => scope
                .wanting(ast, Some(&Type::list_of(stored_as.clone())))
                .map_err(|_| error)?,
            Err(error) => return Err(error),
        };
        // `1..` reads as a picture, which only a grid can store.
        if span.text().ends_with("..")
            && !matches!(stored_as, Type::Grid(..))
            && Conversion::between(&expr.ty, &stored_as).is_none()
        {
            let line = format!("{}100", span.text());
            let error = Diagnostic::at(span, text!("a range needs both its ends"));
            return Err(error.hint(text!("write `{line}`", line)).into());
        }
        let fits = |ty: &Type| {
            Conversion::between(ty, &stored_as).is_some()
                || matches!(
                    (&stored_as, ty),
                    (Type::Symbol(Kind::Any, _), Type::Symbol(..))
                )
        };
        let domain = if fits(&expr.ty) {
            None
        } else {
            Some(
                scope
                    .as_domain(expr.clone())
                    .ok()
                    .filter(|domain| domain.ty.item().is_some_and(fits)),
            )
        };
        let (expr, ty, sweeps) = match domain {
            None => (expr.clone(), expr.ty, false),
            Some(Some(domain)) => (
                domain.clone(),
                domain.ty.item().map_or(Type::Unknown, Type::plain),
                true,
            ),
            Some(None) => {
                return Err(scope
                    .convert(expr, &stored_as)
                    .err()
                    .unwrap_or_else(super::follow_on));
            }
        };
        Ok(Source {
            expr: scope.rooted(expr),
            sweeps,
            ty,
            stored_as,
            reads_position: scope.uses.position,
        })
    }

    /// Code that takes the old value of the whole name and a value of type `ty`, and returns the
    /// new value of the whole.
    pub fn setting_store(&self, setting: &Setting, ty: &Type) -> Result<Rooted<Block>> {
        let mut scope = Scope::new(self, Context::Reading);
        let place = self.place(&mut scope, setting)?;
        if scope.rooted(()).slots > 1 {
            return Err(Error::at(
                &setting.name.span,
                text!("only a name or one of its items can be set"),
            ));
        }
        let value = node(
            ExprKind::Local(scope.new_slot()),
            ty.clone(),
            &setting.value.span,
        );
        let value = scope.convert(value, &storage(&place))?;
        let whole = place.root().clone();
        Ok(scope.rooted(vec![
            Statement::Assign(place, value),
            Statement::Return(whole),
        ]))
    }

    /// What a param is after a setting gives it, or one of its items, a value.
    pub fn param_after(&self, setting: &Setting, value: Value, ty: &Type) -> Result<Typed> {
        let Some(whole) = Some(setting)
            .filter(|it| !it.indices.is_empty())
            .and_then(|it| self.declared_value(&it.name.text))
        else {
            return Ok(Typed {
                value,
                ty: ty.clone(),
            });
        };
        let value = self.with_blank(|interp| {
            interp.returned_by(&self.setting_store(setting, ty)?, [whole.value, value])
        })?;
        Ok(Typed {
            value,
            ty: whole.ty,
        })
    }

    /// Runs code that reads no position.
    pub fn with_blank<T>(&self, work: impl FnOnce(&mut Interp) -> T) -> T {
        let program: Program = self.blank_program();
        work(&mut Interp::new(
            &program,
            &self.budget,
            program.start.clone(),
        ))
    }
}
