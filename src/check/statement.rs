//! Statements and places.

use super::blank::{as_stored, meet_blank};
use super::call::wrong_form;
use super::errors::{Errors, kept};
use super::expression::node;
use super::hints::{blame_brackets, mismatch, write_instead};

use super::scope::{Context, LEVELS_PER_STEP, Scope};
use crate::base::{Diagnostic, Error, Result, Span, closest, text};
use crate::program::tree::{Binder, Block, Comparison, Edit, Expr, ExprKind, Statement};
use crate::program::{Blank, Conversion, Part, Type, Value};
use crate::syntax::any_statement;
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
    any_statement(block, &mut |kind| match kind {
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
        let mut statements = Vec::new();
        let mut originals = Vec::new();
        for name in params.iter().filter(|name| changes(block, &name.text)) {
            let slot = self.new_slot();
            if let Some(local) = self.locals.get_mut(&name.text)
                && let Some(ty) = &local.ty
            {
                originals.push((name.text.clone(), local.clone()));
                let original = node(ExprKind::Local(local.slot), ty.clone(), &name.span);
                statements.push(Statement::Let(slot, original));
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
            let mut errors = Errors::default();
            let mut checked = Vec::new();
            for statement in block {
                errors.keep(scope.deeper(LEVELS_PER_STEP, &statement.span, |scope| {
                    scope.statement(statement, &mut checked)
                }));
                if errors.is_full() {
                    break;
                }
            }
            errors.finish().map(|()| checked)
        })
    }

    /// Fails for a statement that has no meaning where it stands. The interpreter relies on that.
    fn check_allowed(&self, kind: &Kind, span: &Span) -> Result<()> {
        let only_in = |place| {
            let written = span.text();
            let end = written.find(|letter: char| !letter.is_alphabetic());
            let word = &written[..end.unwrap_or(written.len())];
            Error::at(
                span,
                text!("`{word}` can be used only in {place}", word, place),
            )
        };
        match kind {
            Kind::Break | Kind::Continue if self.loops == 0 => Err(only_in(text!("a loop"))),
            Kind::Again | Kind::Require(_) | Kind::Gain(_) if self.context != Context::Move => {
                Err(only_in(text!("a `move`")))
            }
            Kind::Return(_) if !matches!(self.context, Context::Function | Context::Query) => {
                Err(only_in(text!("a function")).hint(text!("a move changes the state: `s += 1`")))
            }
            _ => Ok(()),
        }
    }

    fn statement(&mut self, statement: &ast::Statement, out: &mut Block) -> Result<()> {
        let ast::Statement { kind, span } = statement;
        self.check_allowed(kind, span)?;
        let statement = match kind {
            Kind::Let(binding) => {
                let (slot, value) = self.binding(binding)?;
                Statement::Let(slot, value)
            }
            Kind::Assign(places, values) => return self.assignment(places, values, out),
            Kind::Update(place, operator, value) => {
                let place = self.place(place)?;
                let operand = self.wanting(value, Some(&place.ty))?;
                let value = self.combine(place.clone(), vec![(*operator, operand)], span)?;
                let value = self.convert(value, &storage(&place))?;
                self.store(place, value)?
            }
            Kind::If(arms, otherwise) => self.branches(arms, otherwise)?,
            Kind::For(names, domain, body) => self
                .enclosed(|scope| scope.for_loop(names, domain, body))
                .map_err(|error| blame_brackets([domain], error))?,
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
                let both = earlier
                    .join(&value.ty)
                    .or_else(|| meet_blank(&earlier, &value.ty));
                self.returns = Some(both.ok_or_else(|| {
                    mismatch(&value, text!("`{ty}`, as before it", ty = earlier))
                })?);
                Statement::Return(value)
            }
            Kind::Expr(expr) => self.edit(expr)?,
        };
        out.push(statement);
        Ok(())
    }

    /// Gives each `return` of a function the type of them all, where some may be `empty`.
    pub(super) fn settle_returns(&mut self, block: &mut Block, ty: &Type) -> Result<()> {
        for statement in block {
            match statement {
                Statement::Return(value) => *value = self.coerce(value.clone(), ty)?,
                Statement::If(arms, otherwise) => {
                    for body in arms.iter_mut().map(|arm| &mut arm.1).chain([otherwise]) {
                        self.settle_returns(body, ty)?;
                    }
                }
                Statement::For(_, _, body) | Statement::While(_, body) => {
                    self.settle_returns(body, ty)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn branches(
        &mut self,
        arms: &[(ast::Expr, ast::Block)],
        otherwise: &ast::Block,
    ) -> Result<Statement> {
        let mut errors = Errors::default();
        let mut checked = Vec::new();
        for (condition, body) in arms {
            let condition = errors.keep(self.condition(condition));
            let body = errors.keep(self.block(body));
            if let (Some(condition), Some(body)) = (condition, body) {
                checked.push((condition, body));
            }
        }
        let otherwise = errors.keep(self.block(otherwise));
        errors.finish()?;
        Ok(Statement::If(checked, kept(otherwise)))
    }

    fn for_loop(
        &mut self,
        names: &[Name],
        domain: &ast::Expr,
        body: &ast::Block,
    ) -> Result<Statement> {
        let domain = self.domain(domain, None)?;
        let binder = self.binder(names, &domain)?;
        let names: Vec<&Name> = names.iter().collect();
        let body = self.loop_body(&names, body)?;
        Ok(Statement::For(binder, domain, body))
    }

    fn loop_body(&mut self, names: &[&Name], body: &ast::Block) -> Result<Block> {
        self.loops += 1;
        let body = self.body(names, body);
        self.loops -= 1;
        body
    }

    /// Declares the name of a `let`, and gives its slot and its value.
    pub(super) fn binding(&mut self, binding: &Binding) -> Result<(usize, Expr)> {
        // The name is declared even if its value is wrong, so that its uses give no more errors.
        let checked = self.local_value(binding);
        let ty = checked.as_ref().ok().map(|(_, ty)| ty.clone());
        let slot = self.declare_maybe(&binding.name, ty)?;
        let (value, _) = checked?;
        Ok((slot, value))
    }

    /// The value of a `let`, and the type of its name.
    fn local_value(&mut self, Binding { name, ty, value }: &Binding) -> Result<(Expr, Type)> {
        if let Some(written) = ty {
            let ty = self.resolve_type(written)?;
            return Ok((self.stored(value, &ty)?, ty));
        }
        let value = self.expr(value)?;
        let ty = value.ty.plain();
        if !ty.any(&Type::is_open) {
            return Ok((value, ty));
        }
        let likely = if ty.is_open() {
            "player?"
        } else {
            "list[20] of int"
        };
        let line = format!("let {}: {likely} = {}", name.text, value.span.quote());
        let message = text!(
            "`{name}` needs a type, since its value doesn't show one",
            name = name.text
        );
        Err(Diagnostic::at(&name.span, message)
            .hint(write_instead(line))
            .into())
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
                // All values are worked out before any is stored, so `a, b = b, a` swaps.
                let slot = self.new_slot();
                let held = node(ExprKind::Local(slot), value.ty.clone(), &value.span);
                out.push(Statement::Let(slot, value));
                value = held;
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

    /// Whether a name is neither declared nor a likely slip for one that is.
    fn is_like_no_name(&self, name: &str) -> bool {
        let book = &self.checker.book;
        let unread = book.file.unread_names.iter().map(String::as_str);
        !book.names.contains_key(name) && closest(name, book.all_names().chain(unread)).is_none()
    }

    /// Something that may be changed: a local or a field, an item of one, or a part of such a cell.
    pub fn place(&mut self, ast: &ast::Expr) -> Result<Expr> {
        let place = self.expr(ast).map_err(|error| match ast.as_name() {
            Some(name) if self.is_like_no_name(name) => error.hint(text!(
                "make a local with `let {name} = …`, or declare `state {name}: int = 0`",
                name
            )),
            _ => error,
        })?;
        let place = as_stored(place);
        let whole = match &place.kind {
            ExprKind::Col(cell) | ExprKind::Row(cell) => cell,
            _ => &place,
        };
        let declared = root_name(ast).and_then(|name| self.checker.book.kind_of(name));
        let hint = match (&whole.root().kind, declared) {
            (ExprKind::Field(_), _) if self.context == Context::Function => {
                text!("a function only reads the state; changes belong in a move")
            }
            (ExprKind::Field(_) | ExprKind::Local(_), _) => return Ok(place),
            (ExprKind::Const(_), Some(DeclarationKind::Param(_) | DeclarationKind::Const(_))) => {
                text!(
                    "what moves change is a `state s: int = 1`; what stays fixed is a `param n = 5`"
                )
            }
            (ExprKind::Convert(whole, how), _) if let Some(example) = whole_store(whole, how) => {
                text!("store the whole value: `{example}`", example)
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
            (Type::List(_, item), "remove", [value]) => {
                let value = self.stored(value, &item.plain())?;
                return Ok(self.removal(place, value, &ast.span));
            }
            (Type::Set(members), "add", [value]) => Edit::Add(self.stored(value, &members.ty)?),
            (Type::Set(members), "remove", [value]) => {
                Edit::Remove(self.stored(value, &members.ty)?)
            }
            (Type::List(..), "append" | "remove", _) | (Type::Set(_), "add" | "remove", _) => {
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
                        write_instead(format!("{0} = sorted({0})", base.span.quote()))
                    }
                    _ => text!(
                        "a list has `append`, `insert`, `pop` and `remove`; a set has `add` and `remove`"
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

    /// `xs.remove(x)`, as the loop that pops the first item equal to `x`.
    fn removal(&mut self, list: Expr, value: Expr, span: &Span) -> Statement {
        let slot = self.new_slot();
        let part = |kind, ty: &Type| Box::new(node(kind, ty.clone(), span));
        let index = part(ExprKind::Local(slot), &Type::INT);
        let ends = [
            ExprKind::Const(Value::Int(1)),
            ExprKind::Len(Box::new(list.clone())),
        ];
        let [first, last] = ends.map(|end| part(end, &Type::INT));
        let item = part(
            ExprKind::Index(Box::new(list.clone()), index.clone()),
            &list.ty.plain_item(),
        );
        let is_it = part(
            ExprKind::Compare(item, vec![(Comparison::Equal, value)]),
            &Type::Bool,
        );
        let pop = vec![
            Statement::Edit(list, Edit::Pop(*index), span.clone()),
            Statement::Break,
        ];
        let indices = part(ExprKind::Range(first, last), &Type::list_of(Type::INT));
        Statement::For(
            Binder::Local(slot),
            *indices,
            vec![Statement::If(vec![(*is_it, pop)], Vec::new())],
        )
    }

    fn no_effect(&mut self, ast: &ast::Expr) -> Error {
        if let Err(error) = self.expr(ast) {
            return error;
        }
        let between =
            |left: &Span, right: &Span| left.source.span(left.end()..right.start()).quote();
        let hint = match &ast.kind {
            _ if self.context == Context::Function => {
                write_instead(format!("return {}", ast.span.quote()))
            }
            Ast::Arithmetic(first, rest) if root_name(first).is_some() && rest.len() == 1 => {
                let operand = &rest[0].1.span;
                let operator = between(&first.span, operand);
                write_instead(format!(
                    "{} {operator}= {}",
                    first.span.quote(),
                    operand.quote()
                ))
            }
            Ast::Compare(first, rest) if rest[0].0 == ast::Comparison::Equal => write_instead(
                format!("{} = {}", first.span.quote(), rest[0].1.span.quote()),
            ),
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

/// How to change a piece, or a cell that may be `empty`, of which `how` reads a part.
fn whole_store(whole: &Expr, how: &Conversion) -> Option<String> {
    let name = whole.span.quote();
    match how {
        Conversion::Part(Part::Owner) => Some(format!("{name} = (…, {name}.kind)")),
        Conversion::Part(Part::Kind) => Some(format!("{name} = ({name}.owner, …)")),
        Conversion::Decode(_) => Some(format!("{name} = (…, …)")),
        _ => None,
    }
}
