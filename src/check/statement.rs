//! Statements and places.

use super::Errors;
use super::call::wrong_form;
use super::expression::node;
use super::hints::mismatch;
use super::operator::combine;
use super::scope::{Context, Local, Scope};
use crate::base::{Diagnostic, Error, Result, Span, closest, text};
use crate::program::tree::{Block, Edit, Expr, ExprKind, Statement};
use crate::program::{Blank, Type};
use crate::syntax::ast::{
    self, Binding, DeclarationKind, ExprKind as Ast, Name, StatementKind as Kind,
};

/// The name that a place is part of.
fn root_name(place: &ast::Expr) -> Option<&str> {
    match &place.kind {
        Ast::Index(base, _) | Ast::Member(base, _) | Ast::Call(base, _) => root_name(base),
        _ => place.as_name(),
    }
}

fn changes(block: &ast::Block, name: &str) -> bool {
    ast::any_statement(block, &mut |kind| match kind {
        Kind::Assign(places, _) => places.iter().any(|place| root_name(place) == Some(name)),
        Kind::Update(place, ..) | Kind::Expr(place) => root_name(place) == Some(name),
        _ => false,
    })
}

/// The type of what may be stored at a place.
pub fn storage(place: &Expr) -> Type {
    match (&place.kind, &place.ty) {
        (ExprKind::Index(base, _), Type::Symbol(kind, _)) if matches!(base.ty, Type::Grid(..)) => {
            Type::Symbol(kind.clone(), Blank::Empty)
        }
        _ => place.ty.clone(),
    }
}

impl Scope<'_> {
    /// A block with parameters or loop names. One that it changes is copied first, so only a
    /// `let` ever changes.
    pub fn body(&mut self, params: &[&Name], block: &ast::Block) -> Result<Block> {
        let (mut statements, mut originals) = (Vec::new(), Vec::new());
        for name in params.iter().filter(|name| changes(block, &name.text)) {
            let slot = self.new_slot();
            if let Some(local @ Local { ty: Some(_), .. }) = self.locals.get_mut(&name.text) {
                originals.push((name.text.clone(), local.clone()));
                let ty = local.ty.clone().unwrap_or(Type::Unknown);
                statements.push(Statement::Let(
                    slot,
                    node(ExprKind::Local(local.slot), ty, &name.span),
                ));
                local.slot = slot;
            }
        }
        let block = self.block(block);
        self.locals.extend(originals);
        statements.extend(block?);
        Ok(statements)
    }

    pub fn block(&mut self, block: &ast::Block) -> Result<Block> {
        self.enclosed(|scope| {
            let (mut errors, mut checked) = (Errors::default(), Vec::new());
            for statement in block {
                errors.keep(scope.deeper(3, &statement.span, |scope| {
                    scope.statement(statement, &mut checked)
                }));
                if errors.is_full() {
                    break;
                }
            }
            errors.finish().map(|()| checked)
        })
    }

    fn statement(
        &mut self,
        ast::Statement { kind, span }: &ast::Statement,
        out: &mut Block,
    ) -> Result<()> {
        let only_in = |allowed: bool, place| {
            let word = span
                .text()
                .split(|c: char| !c.is_alphabetic())
                .next()
                .unwrap_or("");
            if allowed {
                Ok(())
            } else {
                Err(Error::at(
                    span,
                    text!("`{word}` can be used only in {place}", word, place),
                ))
            }
        };
        match kind {
            Kind::Break | Kind::Continue => only_in(self.loops > 0, text!("a loop"))?,
            Kind::Again | Kind::Require(_) | Kind::Gain(_) => {
                only_in(self.context == Context::Move, text!("a `move`"))?
            }
            Kind::Return(_) => only_in(self.context == Context::Function, text!("a function"))
                .map_err(|error| error.hint(text!("a move changes the state: `s += 1`")))?,
            _ => {}
        }
        let statement = match kind {
            Kind::Let(binding) => self.binding(binding)?,
            Kind::Assign(places, values) => return self.assignment(places, values, out),
            Kind::Update(place, operator, value) => {
                let place = self.place(place)?;
                let operand = self.wanting(value, Some(&place.ty))?;
                let value = combine(place.clone(), vec![(*operator, operand)], span)?;
                let value = self.convert(value, &storage(&place))?;
                self.store(place, value)?
            }
            Kind::If(arms, otherwise) => {
                let mut errors = Errors::default();
                let mut arm = |(condition, body): &(ast::Expr, ast::Block)| {
                    errors
                        .keep(self.condition(condition))
                        .zip(errors.keep(self.block(body)))
                };
                let arms = arms.iter().filter_map(&mut arm).collect();
                let otherwise = errors.keep(self.block(otherwise));
                errors.finish()?;
                Statement::If(arms, otherwise.unwrap_or_default())
            }
            Kind::For(names, domain, body) => self
                .enclosed(|scope| {
                    let domain = scope.domain(domain, None)?;
                    let binder = scope.binder(names, &domain)?;
                    scope
                        .loop_body(&names.iter().collect::<Vec<_>>(), body)
                        .map(|body| Statement::For(binder, domain, body))
                })
                .map_err(|error| super::hints::blame_brackets([domain].into_iter(), error))?,
            Kind::While(condition, body) => {
                Statement::While(self.condition(condition)?, self.loop_body(&[], body)?)
            }
            Kind::Break => Statement::Break,
            Kind::Continue => Statement::Continue,
            Kind::Again => Statement::Again,
            Kind::Require(condition) => Statement::Require(self.condition(condition)?),
            Kind::Gain(points) => Statement::Gain(*self.int(points)?),
            Kind::Return(value) => {
                let earlier = self.returns.get_or_insert(Type::Unknown).clone();
                let value = self.expr(value)?;
                self.returns = Some(earlier.join(&value.ty).ok_or_else(|| {
                    mismatch(&value, text!("`{ty}`, as before it", ty = earlier))
                })?);
                Statement::Return(value)
            }
            Kind::Expr(expr) => self.edit(expr)?,
        };
        out.push(statement);
        Ok(())
    }

    fn loop_body(&mut self, names: &[&Name], body: &ast::Block) -> Result<Block> {
        self.loops += 1;
        let body = self.body(names, body);
        self.loops -= 1;
        body
    }

    fn binding(&mut self, Binding { name, ty, value }: &Binding) -> Result<Statement> {
        let checked = match ty {
            Some(ty) => self
                .resolve_type(ty)
                .and_then(|ty| Ok((self.stored(value, &ty)?, ty))),
            None => self.expr(value).and_then(|value| match value.ty.plain() {
                ty if ty.any(&Type::is_open) => {
                    let ty = if ty.is_open() {
                        "player?"
                    } else {
                        "list[20] of int"
                    };
                    Err(Diagnostic::at(
                        &name.span,
                        text!(
                            "`{name}` needs a type, since its value doesn't show one",
                            name = name.text
                        ),
                    )
                    .hint(text!(
                        "write `{line}`",
                        line = format!("let {}: {ty} = {}", name.text, value.span.quote())
                    ))
                    .into())
                }
                ty => Ok((value, ty)),
            }),
        };
        let slot = self.declare_maybe(name, checked.as_ref().ok().map(|(_, ty)| ty.clone()));
        Ok(Statement::Let(slot?, checked?.0))
    }

    fn assignment(
        &mut self,
        places: &[ast::Expr],
        values: &[ast::Expr],
        out: &mut Block,
    ) -> Result<()> {
        let mut stores = Vec::new();
        for (place, value) in places.iter().zip(values) {
            let place = self.place(place)?;
            let mut value = self.stored(value, &storage(&place))?;
            if places.len() > 1 {
                let slot = self.new_slot();
                let kept = node(ExprKind::Local(slot), value.ty.clone(), &value.span);
                out.push(Statement::Let(slot, std::mem::replace(&mut value, kept)));
            }
            stores.push(self.store(place, value)?);
        }
        out.extend(stores);
        Ok(())
    }

    /// A store to `c.col` is a store to all of `c`.
    fn store(&mut self, place: Expr, value: Expr) -> Result<Statement> {
        let part = |part: fn(Box<Expr>) -> ExprKind, cell: &Expr| {
            Box::new(node(part(Box::new(cell.clone())), Type::INT, &cell.span))
        };
        let (pair, cell) = match place.kind {
            ExprKind::Col(cell) => (
                ExprKind::Pair(Box::new(value), part(ExprKind::Row, &cell)),
                *cell,
            ),
            ExprKind::Row(cell) => (
                ExprKind::Pair(part(ExprKind::Col, &cell), Box::new(value)),
                *cell,
            ),
            _ => return Ok(Statement::Assign(place, value)),
        };
        let value = self.convert(node(pair, Type::CELL, &place.span), &cell.ty)?;
        Ok(Statement::Assign(cell, value))
    }

    pub fn place(&mut self, ast: &ast::Expr) -> Result<Expr> {
        let (book, name) = (&self.checker.book, root_name(ast).unwrap_or(""));
        let place = self.expr(ast).map_err(|error| match &ast.kind {
            Ast::Name(_)
                if !book.names.contains_key(name)
                    && closest(
                        name,
                        book.all_names()
                            .chain(book.file.unread_names.iter().map(String::as_str)),
                    )
                    .is_none() =>
            {
                error.hint(text!(
                    "make a local with `let {name} = …`, or declare `state {name}: int = 0`",
                    name
                ))
            }
            _ => error,
        })?;
        let whole = if let ExprKind::Col(cell) | ExprKind::Row(cell) = &place.kind {
            cell
        } else {
            &place
        };
        let hint = match (
            &whole.root().kind,
            book.declaration(name).map(|declaration| &declaration.kind),
        ) {
            (ExprKind::Field(_), _) if self.context == Context::Function => {
                text!("a function only reads the state; changes belong in a move")
            }
            (ExprKind::Field(_) | ExprKind::Local(_), _) => return Ok(place),
            (ExprKind::Const(_), Some(DeclarationKind::Param(_) | DeclarationKind::Const(_))) => {
                text!(
                    "what moves change is a `state s: int = 1`; what stays fixed is a `param n = 5`"
                )
            }
            (ExprKind::Mover, _) => text!("the turn passes by itself; `again` keeps it"),
            _ => text!("only the state and locals can be changed, whole or an item at a time"),
        };
        Err(Diagnostic::at(
            &ast.span,
            text!("`{name}` can't be changed here", name = ast.span.quote()),
        )
        .hint(hint)
        .into())
    }

    fn edit(&mut self, ast: &ast::Expr) -> Result<Statement> {
        let Ast::Call(head, args) = &ast.kind else {
            return Err(self.no_effect(ast));
        };
        let Ast::Member(base, method) = &head.kind else {
            return Err(self.no_effect(ast));
        };
        let place = self.place(base)?;
        let form = |args: &str| {
            wrong_form(
                &format!("{}.{}({args})", base.span.quote(), method.text),
                &ast.span,
            )
        };
        let edit = match (&place.ty, method.text.as_str(), &args[..]) {
            (Type::List(_, item), "append", [value]) => Edit::Append(self.stored(value, item)?),
            (Type::List(_, item), "insert", [index, value]) => {
                Edit::Insert(*self.int(index)?, self.stored(value, item)?)
            }
            (Type::List(..), "pop", [index]) => Edit::Pop(*self.int(index)?),
            (Type::Set(members), "add", [value]) => Edit::Add(self.stored(value, &members.ty)?),
            (Type::Set(members), "remove", [value]) => {
                Edit::Remove(self.stored(value, &members.ty)?)
            }
            (Type::List(..), "append", _) | (Type::Set(_), "add" | "remove", _) => {
                return Err(form("x"));
            }
            (Type::List(..), "insert", _) => return Err(form("i, x")),
            (Type::List(..), "pop", _) => return Err(form(&format!("len({})", base.span.quote()))),
            (ty, member, _) => {
                let hint = match ty {
                    Type::Array(..) => text!(
                        "an array keeps its size; declare a `list[20] of …` for one that changes"
                    ),
                    _ if member == "sort" => {
                        text!(
                            "write `{line}`",
                            line = format!("{0} = sorted({0})", base.span.quote())
                        )
                    }
                    _ => text!(
                        "a list has `append`, `insert` and `pop`; a set has `add` and `remove`"
                    ),
                };
                return Err(Diagnostic::at(
                    &method.span,
                    text!("`{ty}` has no `.{member}`", ty = ty.plain(), member),
                )
                .hint(hint)
                .into());
            }
        };
        Ok(Statement::Edit(place, edit, ast.span.clone()))
    }

    fn no_effect(&mut self, ast: &ast::Expr) -> Error {
        if let Err(error) = self.expr(ast) {
            return error;
        }
        let between =
            |left: &Span, right: &Span| left.source.span(left.end()..right.start()).quote();
        let hint = match &ast.kind {
            _ if self.context == Context::Function => {
                text!(
                    "write `{line}`",
                    line = format!("return {}", ast.span.quote())
                )
            }
            Ast::Arithmetic(first, rest) if root_name(first).is_some() && rest.len() == 1 => {
                let (operand, name) = (&rest[0].1, first.span.quote());
                text!(
                    "write `{line}`",
                    line = format!(
                        "{name} {}= {}",
                        between(&first.span, &operand.span),
                        operand.span.quote()
                    )
                )
            }
            Ast::Compare(first, rest) if rest[0].0 == ast::Comparison::Equal => {
                text!(
                    "write `{line}`",
                    line = format!("{} = {}", first.span.quote(), rest[0].1.span.quote())
                )
            }
            Ast::Compare(..) | Ast::And(_) | Ast::Or(_) => {
                text!("a condition on a move goes after `when` or `require`")
            }
            _ => text!(
                "store it somewhere: `s = {value}`",
                value = ast.span.quote()
            ),
        };
        Diagnostic::at(
            &ast.span,
            text!("this works out a value, and changes nothing"),
        )
        .hint(hint)
        .into()
    }
}
