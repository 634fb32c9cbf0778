//! Settings: what they set, to which values, and whether they sweep.

use std::collections::HashSet;

use super::expression::node;
use super::given::{as_meant, misfit};
use super::hints::{cannot_store, needs_both_ends};
use super::scope::{Context, Scope};
use super::statement::storage;
use super::{Checker, Typed};
use crate::base::{Diagnostic, Error, Result, closest, did_you_mean, listing, text};

use crate::program::tree::{Block, Expr, ExprKind, Rooted, Statement};
use crate::program::{Conversion, Kind, Type, Value};
use crate::syntax::ast::{Binding, DeclarationKind, Name, Origin, Setting};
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
        self.target_named(&setting.name)
            .ok_or_else(|| self.not_settable(&setting.name, setting.origin))
    }

    pub(super) fn target_named(&self, name: &Name) -> Option<Target> {
        let name = name.text.as_str();
        let Some(index) = self.book.index_of(name) else {
            return (name == "mover").then_some(Target::Mover);
        };
        match self.book.file.declarations[index].kind {
            DeclarationKind::Param(_) => Some(Target::Param),
            DeclarationKind::State(_) => Some(Target::Field(self.book.field_number(index))),
            _ => None,
        }
    }

    pub fn settable_names(&self) -> impl Iterator<Item = &str> {
        let declared = self
            .book
            .declarations()
            .filter_map(|declaration| settable(&declaration.kind));
        declared
            .map(|binding| binding.name.text.as_str())
            .chain(["mover"])
    }

    pub(super) fn not_settable(&self, written: &Name, origin: Origin) -> Error {
        let name = written.text.as_str();
        let hint = if let Some(DeclarationKind::Const(_)) = self.book.kind_of(name) {
            text!("it is a `const`; declare it as a `param` to set it")
        } else if let Some(meant) = closest(name, self.settable_names()) {
            did_you_mean(name, meant)
        } else if matches!(origin, Origin::Value | Origin::Values) {
            text!("declare it as a `param` or a `state`")
        } else {
            text!("to compare, write `==`")
        };
        let message = text!("`{name}` is nothing that can be set", name);
        let names = listing(self.settable_names());
        Diagnostic::at(&written.span, message)
            .note(text!("this game's settings are {names}", names))
            .hint(hint)
            .into()
    }

    /// Fails if a setting reads what only a later one sets.
    pub fn check_order(&self, settings: &[Setting]) -> Result<()> {
        let names = Vec::from_iter(settings.iter().map(|setting| &setting.name));
        for (at, setting) in settings.iter().enumerate() {
            let (so_far, later) = names.split_at(at + 1);
            self.check_reads(setting, so_far, later)?;
        }
        Ok(())
    }

    /// The same for one setting, whose own name is the last of `so_far`.
    pub(super) fn check_reads(
        &self,
        setting: &Setting,
        so_far: &[&Name],
        later: &[&Name],
    ) -> Result<()> {
        let read = self.defaults_read(setting, so_far);
        let is_read = |other: &Name| {
            let index = self.book.index_of(&other.text);
            index.is_some_and(|index| read.contains(&index))
        };
        let Some(late) = later.iter().find(|other| is_read(other)) else {
            return Ok(());
        };
        let message = text!("this uses `{name}`, which is set later", name = late.text);
        let hint = text!("settings are read from left to right: put that one first");
        Err(Diagnostic::at(&setting.value.span, message)
            .hint(hint)
            .into())
    }

    /// The declarations that a setting reads, at any remove, and that none of `so_far` sets.
    fn defaults_read(&self, setting: &Setting, so_far: &[&Name]) -> HashSet<usize> {
        let direct = self.book.needs_of(|found| {
            for expr in setting.indices.iter().chain([&setting.value]) {
                expr.mentions(found);
            }
        });
        let is_set = |index: usize| {
            so_far
                .iter()
                .any(|earlier| self.book.index_of(&earlier.text) == Some(index))
        };
        let mut read = HashSet::new();
        let enter = |index: usize, _: &[_]| !is_set(index) && read.insert(index);
        self.book.visit_needs(&direct, enter, drop);
        read
    }

    /// Whether a `task` reads this param or state, and so tells a pupil its value.
    pub fn is_in_wording(&self, name: &str) -> bool {
        let direct = self.book.needs_of(|found| {
            for declaration in self.book.declarations() {
                if let DeclarationKind::Task(_) = declaration.kind {
                    declaration.mentions(found);
                }
            }
        });
        let mut read = HashSet::new();
        self.book
            .visit_needs(&direct, |index, _| read.insert(index), drop);
        self.book
            .index_of(name)
            .is_some_and(|index| read.contains(&index))
    }

    /// The place that a setting sets, inside local 0.
    fn place(&self, scope: &mut Scope, setting: &Setting) -> Result<Expr> {
        let whole = match self.book.kind_of(&setting.name.text).and_then(settable) {
            Some(binding) => Scope::new(self, Context::Constant).binding_type(binding)?,
            None => self.book.players.ty(),
        };
        let place = node(ExprKind::Local(scope.new_slot()), whole, &setting.name.span);
        let place = scope.in_context(Context::Constant, |scope| {
            scope.indexed(place, &setting.indices, &setting.name.span)
        })?;
        match place.root().kind {
            ExprKind::Local(_) => Ok(place),
            _ => Err(no_place(setting)),
        }
    }

    /// A right side that can be stored is one value. Otherwise it is a sweep, if its items can be.
    pub fn setting_source(&self, setting: &Setting) -> Result<Source> {
        let stored_as = storage(&self.place(&mut Scope::new(self, Context::Reading), setting)?);
        let mut scope = Scope::new(self, Context::Reading);
        scope.bare_words = setting.origin == Origin::Typed;
        let expr = scope.right_side(setting, &stored_as)?;
        let span = &setting.value.span;
        // `1..` reads as a picture, which only a grid can store.
        if span.text().ends_with("..")
            && !matches!(stored_as, Type::Grid(..))
            && Conversion::between(&expr.ty, &stored_as).is_none()
        {
            return Err(needs_both_ends(span));
        }
        // A param whose default is `empty` takes its kind from the setting.
        let is_open = matches!(stored_as, Type::Symbol(Kind::Any, _));
        let fits = |ty: &Type| {
            Conversion::between(ty, &stored_as).is_some()
                || is_open && matches!(ty, Type::Symbol(..))
        };
        let sweeps = match setting.origin {
            Origin::File | Origin::Typed => !fits(&expr.ty),
            Origin::Value => false,
            Origin::Values => true,
        };
        let (ty, expr) = if !sweeps && fits(&expr.ty) {
            (expr.ty.clone(), expr)
        } else if let Ok(domain) = scope.as_domain(expr.clone())
            && domain.ty.item().is_some_and(fits)
        {
            if !sweeps {
                let message = text!("`{name}` takes one value here", name = setting.name.text);
                let hint = text!("to try each of several, give a list of them to a sweep");
                return Err(Diagnostic::at(span, message).hint(hint).into());
            }
            (domain.ty.plain_item(), domain)
        } else if setting.is_from_program() {
            return Err(misfit(setting, &stored_as));
        } else {
            return Err(cannot_store(&expr, &stored_as));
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
        // The value must be local 1, so an index may have no locals of its own.
        if scope.slots() > 1 {
            return Err(no_place(setting));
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
        let whole = if setting.indices.is_empty() {
            None
        } else {
            self.declared_value(&setting.name.text)
        };
        let Some(whole) = whole else {
            return Ok(Typed {
                value,
                ty: ty.clone(),
            });
        };
        let value = self.with_blank(|interp| {
            interp.returned_by(&self.setting_store(setting, ty)?, [whole.value, value])
        })?;
        // The items of `[]` have no type, until a setting gives one.
        let mut settled = whole.ty;
        if settled.any(&|part| *part == Type::Unknown) {
            let given = (setting.indices.iter()).fold(ty.clone(), |item, _| Type::list_of(item));
            settled = settled.join(&given).unwrap_or(settled);
        }
        Ok(Typed { value, ty: settled })
    }
}

impl Scope<'_> {
    fn right_side(&mut self, setting: &Setting, stored_as: &Type) -> Result<Expr> {
        let ast = &setting.value;
        if let Some(meant) = as_meant(setting, stored_as) {
            return self.wanting(&meant, Some(stored_as));
        }
        let error = match self.wanting(ast, Some(stored_as)) {
            Ok(expr) => return Ok(expr),
            Err(error) => error,
        };
        // A picture without its quotes may read as a wrong expression, such as `XO/OX`.
        if matches!(stored_as, Type::Grid(..)) && could_be_picture(ast.span.text()) {
            let picture = ExprKind::Const(ast.span.text().into());
            return Ok(node(picture, Type::list_of(Type::Letter), &ast.span));
        }
        if setting.origin != Origin::Typed {
            return Err(error);
        }
        // It may be a sweep over bare words.
        let domain = Type::list_of(stored_as.clone());
        self.wanting(ast, Some(&domain)).map_err(|_| error)
    }
}

fn settable(kind: &DeclarationKind) -> Option<&Binding> {
    match kind {
        DeclarationKind::Param(binding) | DeclarationKind::State(binding) => Some(binding),
        _ => None,
    }
}

fn no_place(setting: &Setting) -> Error {
    let message = text!("only a name or one of its items can be set");
    Error::at(&setting.name.span, message)
}
