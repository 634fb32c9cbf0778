//! Domains, comprehensions, and the names that a `for` binds.

use super::expression::{list_type, node};
use super::hints::mismatch;
use super::scope::{Context, Scope};
use super::symbol::SymbolKind;
use crate::base::{Diagnostic, Result, text};
use crate::program::tree::{Binder, Clause, Expr, ExprKind};
use crate::program::{Conversion, Type, Value};
use crate::syntax::ast::{self, DeclarationKind, Name};

impl Scope<'_> {
    /// Something to run over. A grid gives its cells.
    pub fn domain(&mut self, ast: &ast::Expr, want: Option<&Type>) -> Result<Expr> {
        let expr = self.wanting(ast, want)?;
        self.as_domain(expr)
            .map_err(|error| match ast.as_dashed_range() {
                Some([low, high]) => {
                    error.hint(text!("write `{line}`", line = format!("{low}..{high}")))
                }
                None => error,
            })
    }

    pub fn as_domain(&self, expr: Expr) -> Result<Expr> {
        match &expr.ty {
            Type::Grid(size, _) => Ok(node(
                ExprKind::Const(Value::list(size.cells().map(Value::Cell))),
                Type::list_of(Type::CELL),
                &expr.span,
            )),
            Type::Int(_) => {
                let hint = text!("write `{line}`", line = format!("1..{}", expr.span.quote()));
                Err(mismatch(&expr, text!("a range or a list"))
                    .hint(hint)
                    .into())
            }
            Type::Cell(_) => Err(mismatch(&expr, text!("a range or a list"))
                .hint(text!("a list goes in square brackets: [1, 2, 3]"))
                .into()),
            ty if ty.item().is_none() => Err(mismatch(&expr, text!("a range or a list")).into()),
            _ => Ok(expr),
        }
    }

    pub(super) fn comprehension(
        &mut self,
        item: &ast::Expr,
        clauses: &[ast::Clause],
        want: Option<&Type>,
    ) -> Result<(ExprKind, Type)> {
        self.deeper(3 * clauses.len(), &item.span, |scope| {
            let mut checked = Vec::new();
            for clause in clauses {
                match clause {
                    ast::Clause::If(condition) => {
                        checked.push(Clause::If(scope.condition(condition)?))
                    }
                    ast::Clause::For(names, domain) => {
                        scope.for_clause(names, domain, &mut checked)?
                    }
                }
            }
            let item = scope.wanting(item, want.and_then(Type::item))?;
            let ty = list_type(item.ty.plain(), &item.span)?;
            Ok((ExprKind::Comprehension(Box::new(item), checked), ty))
        })
    }

    fn for_clause(
        &mut self,
        names: &[Name],
        domain: &ast::Expr,
        clauses: &mut Vec<Clause>,
    ) -> Result<()> {
        let domain = self.domain(domain, None)?;
        if names.len() == 1 || !names.iter().any(|name| self.sets_position(name)) {
            clauses.push(Clause::For(self.binder(names, &domain)?, domain));
            return Ok(());
        }
        let (slot, span) = (self.new_slot(), domain.span.clone());
        clauses.push(Clause::For(
            Binder::Local(slot),
            self.convert(domain, &Type::list_of(Type::CELL))?,
        ));
        for (name, part) in names.iter().zip([ExprKind::Col, ExprKind::Row]) {
            let part = node(
                part(Box::new(node(ExprKind::Local(slot), Type::CELL, &span))),
                Type::INT,
                &span,
            );
            let only = node(ExprKind::List(vec![part]), Type::list_of(Type::INT), &span);
            clauses.push(Clause::For(
                self.binder(std::slice::from_ref(name), &only)?,
                only,
            ));
        }
        Ok(())
    }

    fn sets_position(&self, name: &Name) -> bool {
        let declared = self
            .checker
            .book
            .declaration(&name.text)
            .map(|declaration| &declaration.kind);
        self.context == Context::Query
            && (matches!(declared, Some(DeclarationKind::State(_)))
                || name.text == "mover" && declared.is_none())
    }

    /// Declares the names of a `for`.
    pub fn binder(&mut self, names: &[Name], domain: &Expr) -> Result<Binder> {
        let (book, item) = (
            &self.checker.book,
            domain.ty.item().map_or(Type::Unknown, Type::plain),
        );
        match names {
            [col, row] if item.join(&Type::CELL).is_some() => Ok(Binder::Apart(
                self.declare(col, Type::INT)?,
                self.declare(row, Type::INT)?,
            )),
            [name] if self.sets_position(name) => {
                let field = book
                    .index_of(&name.text)
                    .map(|index| self.checker.symbol(index))
                    .transpose()?;
                let (number, ty) = match field.map(|symbol| &symbol.kind) {
                    Some(SymbolKind::Field(number, start)) => (Some(*number), start.ty.clone()),
                    _ => (None, self.player_type()),
                };
                let how = Conversion::between(&item, &ty)
                    .filter(|how| number.is_some() || *how == Conversion::Keep);
                let how =
                    how.ok_or_else(|| mismatch(domain, text!("values of type `{ty}`", ty)))?;
                Ok(number.map_or(Binder::Mover, |number| Binder::Field(number, how, ty)))
            }
            [name] => match book
                .declaration(&name.text)
                .map(|declaration| &declaration.kind)
            {
                Some(DeclarationKind::Param(_)) if self.context == Context::Query => {
                    Err(Diagnostic::at(
                        &name.span,
                        text!(
                            "a query can't run over the param `{name}`",
                            name = name.text
                        ),
                    )
                    .hint(text!(
                        "sweep it with a setting: `{name}={values}`",
                        name = name.text,
                        values = domain.span.quote()
                    ))
                    .into())
                }
                _ => self.declare(name, item).map(Binder::Local),
            },
            _ => Err(mismatch(domain, text!("a list of cells to take apart")).into()),
        }
    }
}
