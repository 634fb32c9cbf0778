//! Params, constants, the state and functions.

use std::sync::Arc;

use super::scope::{Context, Scope, Uses};
use super::{Checker, Typed, follow_on};
use crate::base::{Diagnostic, Error, Result, text};
use crate::program::tree::{Expr, ExprKind, Function, Rooted};
use crate::program::{Player, Program, State, Type, Value};
use crate::syntax::ast::{self, Binding, DeclarationKind};
use crate::syntax::{NESTING_LIMIT, too_deep};

pub struct Symbol {
    pub kind: SymbolKind,
    pub uses: Uses,
}

pub enum SymbolKind {
    Constant(Typed),
    /// Its number among the fields, and its start value.
    Field(usize, Typed),
    Function(Arc<Function>),
}

impl Checker {
    /// The symbol of a declaration, checked after all that it needs.
    pub(super) fn symbol(&self, index: usize) -> Result<&Symbol> {
        let is_due = |index: usize, _: &[_]| {
            self.symbols[index].get().is_none() && !self.book.in_ring.contains(&index)
        };
        self.book.visit_needs(&[index], is_due, |index| {
            _ = self.symbols[index].set(self.check_symbol(index))
        });
        self.symbols[index]
            .get()
            .ok_or_else(follow_on)?
            .as_ref()
            .map_err(Error::clone)
    }

    /// A program without rules, in which constants are worked out.
    pub fn blank_program(&self) -> Program {
        Program {
            title: String::new(),
            players: self.book.players.clone(),
            fields: Vec::new(),
            start: State {
                fields: Vec::new(),
                mover: Player::First,
            },
            families: Vec::new(),
            ends: Vec::new(),
            show: None,
            symmetries: Vec::new(),
            is_evidently_symmetric: true,
            strategies: Vec::new(),
            estimate: None,
            independent: None,
            splits: false,
            impartial: false,
            has_same_moves: true,
            scoring: self.book.scoring,
            uses_again: self.book.uses_again,
            names_cells: self.book.names_cells,
        }
    }

    /// The value of an expression that reads no position.
    pub(super) fn evaluate(&self, expr: &Rooted<Expr>) -> Result<Value> {
        if let Some(value) = expr.code.constant() {
            return Ok(value.clone());
        }
        self.with_blank(|interp| interp.value(expr))
    }

    /// The type and the value of a param, a constant or a state's start.
    pub fn declared_value(&self, name: &str) -> Option<Typed> {
        match &self.symbol(self.book.index_of(name)?).ok()?.kind {
            SymbolKind::Constant(typed) | SymbolKind::Field(_, typed) => Some(typed.clone()),
            SymbolKind::Function(_) => None,
        }
    }

    pub fn result_type(&self, function: &str) -> Option<&Type> {
        if let SymbolKind::Function(function) =
            &self.symbol(self.book.index_of(function)?).ok()?.kind
        {
            Some(&function.result)
        } else {
            None
        }
    }

    fn check_symbol(&self, index: usize) -> Result<Symbol> {
        self.budget.check()?;
        let mut scope = Scope::new(self, Context::Constant);
        let kind = match &self.book.file.declarations[index].kind {
            DeclarationKind::Param(binding) | DeclarationKind::Const(binding) => {
                SymbolKind::Constant(scope.binding_value(binding)?)
            }
            DeclarationKind::State(binding) => {
                scope.is_state = true;
                let number = self.book.fields.partition_point(|&earlier| earlier < index);
                SymbolKind::Field(number, scope.binding_value(binding)?)
            }
            DeclarationKind::Function(function) => {
                scope.context = Context::Function;
                SymbolKind::Function(Arc::new(scope.function(function)?))
            }
            _ => return Err(follow_on()),
        };
        Ok(Symbol {
            kind,
            uses: scope.uses,
        })
    }
}

impl Scope<'_> {
    /// The type of a declared name, before any value is worked out.
    pub fn binding_type(&mut self, binding: &Binding) -> Result<Type> {
        match &binding.ty {
            Some(ty) => self.resolve_type(ty),
            None => Ok(self.expr(&binding.value)?.ty.plain()),
        }
    }

    fn binding_value(&mut self, binding: &Binding) -> Result<Typed> {
        let declared = binding
            .ty
            .as_ref()
            .map(|ty| self.resolve_type(ty))
            .transpose()?;
        let mut expr = match &declared {
            Some(ty @ Type::Int(_)) if let Some(hint) = super::hints::several_values(binding) => {
                self.stored(&binding.value, ty)
                    .map_err(|error| error.hint(hint))?
            }
            Some(ty) => self.stored(&binding.value, ty)?,
            None => self.expr(&binding.value)?,
        };
        let mut ty = declared.unwrap_or_else(|| expr.ty.plain());
        if let Some((set, at)) = self.checker.params.0.get(&binding.name.text) {
            if binding.ty.is_none() {
                ty = ty
                    .join(&set.ty)
                    .filter(|_| ty.any(&|part| part.is_open()))
                    .unwrap_or(ty);
            }
            expr = self.convert(
                Expr {
                    kind: ExprKind::Const(set.value.clone()),
                    ty: set.ty.clone(),
                    span: at.clone(),
                },
                &ty,
            )?;
        }
        self.uses.player |= ty.involves_player();
        Ok(Typed {
            value: self.checker.evaluate(&self.rooted(expr))?,
            ty,
        })
    }

    fn function(&mut self, function: &ast::Function) -> Result<Function> {
        let mut params = Vec::new();
        for (name, ty) in &function.params {
            let ty = self.resolve_type(ty)?;
            self.declare(name, ty.clone())?;
            params.push(ty);
        }
        let names: Vec<&ast::Name> = function.params.iter().map(|param| &param.0).collect();
        let body = self.body(&names, &function.body)?;
        let result = self.returns.take().ok_or_else(|| {
            Diagnostic::at(&function.name.span, text!("`{name}` returns nothing", name = function.name.text)).hint(
                text!("a function gives a value with `return`, and can't change the state; changes belong in a move"),
            )
        })?;
        self.uses.calls += 1;
        if self.uses.calls > NESTING_LIMIT {
            return Err(too_deep(&function.name.span).into());
        }
        Ok(Function {
            params,
            result,
            reads_position: self.uses.position,
            body: self.rooted(body),
        })
    }
}
