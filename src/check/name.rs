//! What a name stands for.

use super::expression::node;
use super::follow_on;
use super::rulebook::Meaning;
use super::scope::{Context, Local, Scope};
use super::symbol::{Symbol, SymbolKind};
use crate::base::{Diagnostic, Error, Result, Span, broken, text};
use crate::program::builtins::find_builtins;
use crate::program::tree::{Expr, ExprKind};
use crate::program::words::find_word;
use crate::program::{Cell, Enum, Type, Value};
use crate::syntax::ast;

pub fn all_values(names: &Enum) -> Value {
    Value::list((1..=names.values.len()).map(Value::from))
}

fn constant(value: Value, ty: Type, span: &Span) -> Result<Expr> {
    Ok(node(ExprKind::Const(value), ty, span))
}

impl<'a> Scope<'a> {
    /// A name, with its arguments if it is called. It is the first of these that there is: a move,
    /// where one is wanted; a local; what the file declares; what every game has; a move; a bare
    /// word.
    pub fn named(
        &mut self,
        name: &str,
        at: &Span,
        args: Option<&[ast::Expr]>,
        span: &Span,
        want: Option<&Type>,
    ) -> Result<Expr> {
        let family = self.move_named(name);
        if let (Some(family), Some(Type::Move)) = (family, want) {
            return self.move_value(family, args.unwrap_or_default(), span);
        }
        if let Some(local) = self.locals.get(name) {
            self.checker.note_local(at, local);
            if args.is_some() {
                return Err(not_a_function(name, at));
            }
            let ty = local.ty.clone().ok_or_else(follow_on)?;
            return Ok(node(ExprKind::Local(local.slot), ty, span));
        }
        if let Some(meaning) = self.checker.book.names.get(name) {
            return self.declared(name, meaning, at, args, span);
        }
        if let Some(expr) = self.undeclared(name, args, span)? {
            return Ok(expr);
        }
        match (family, want) {
            (Some(family), _) => self.move_value(family, args.unwrap_or_default(), span),
            (_, Some(Type::Letter)) if self.bare_words && name.chars().count() == 1 => {
                constant(Value::from(name).items()[0].clone(), Type::Letter, span)
            }
            (_, Some(ty)) if self.bare_words && ty.is_text() => {
                constant(name.into(), Type::list_of(Type::Letter), span)
            }
            _ => Err(self.unknown(name, at, args)),
        }
    }

    /// The move that a name may stand for. Only a query or a strategy's reply can name one, and a
    /// local that holds a move hides it.
    fn move_named(&self, name: &str) -> Option<usize> {
        let is_hidden = |local: &Local| local.ty == Some(Type::Move);
        let names_moves = self.in_query() || self.families.is_some();
        if !names_moves || self.locals.get(name).is_some_and(is_hidden) {
            return None;
        }
        self.checker.book.moves.get(name).copied()
    }

    pub fn use_symbol(&mut self, index: usize, name: &str, at: &Span) -> Result<&'a Symbol> {
        let mut symbol = self.checker.symbol(index)?;
        if let SymbolKind::Query = symbol.kind {
            if !self.in_query() {
                let message = text!("`{name}` is a `query`, and only a query can call it", name);
                let hint = text!("if it uses no query word, declare it with `fn`");
                return Err(Diagnostic::at(at, message).hint(hint).into());
            }
            symbol = self.checker.query_symbol(index)?;
        }
        if self.context == Context::Constant && self.checker.ranges(index) {
            let message = text!("`{name}` sets a size, so it can't range in a claim", name);
            return Err(Diagnostic::at(at, message)
                .hint(text!("give it one value in the claim"))
                .into());
        }
        let is_field = matches!(symbol.kind, SymbolKind::Field(..));
        if is_field || symbol.uses.position {
            self.read_position(name, at)?;
        }
        self.uses.player |= symbol.uses.player;
        if let SymbolKind::Function(_) | SymbolKind::Derived(_) = symbol.kind {
            self.uses.calls = self.uses.calls.max(symbol.uses.calls);
            self.deeper(symbol.uses.height, at, |_| Ok(()))?;
        }
        Ok(symbol)
    }

    pub fn read_position(&mut self, name: &str, at: &Span) -> Result<()> {
        self.uses.position = true;
        if self.context != Context::Constant {
            return Ok(());
        }
        let message = text!(
            "`{name}` depends on the position, and a constant is needed here",
            name
        );
        let hint = text!(
            "use a param; or a function, for a value that changes; or `setup { … }`, to finish the start position"
        );
        Err(Diagnostic::at(at, message).hint(hint).into())
    }

    fn declared(
        &mut self,
        name: &str,
        meaning: &Meaning,
        at: &Span,
        args: Option<&[ast::Expr]>,
        span: &Span,
    ) -> Result<Expr> {
        let (kind, ty) = match meaning {
            Meaning::Enum(names) => (
                ExprKind::Const(all_values(names)),
                Type::list_of(names.ty()),
            ),
            Meaning::Member(names, number) => (ExprKind::Const(Value::Int(*number)), names.ty()),
            Meaning::Declaration(index) => match &self.use_symbol(*index, name, at)?.kind {
                SymbolKind::Constant(typed) => {
                    (ExprKind::Const(typed.value.clone()), typed.ty.clone())
                }
                SymbolKind::Field(number, typed) => (ExprKind::Field(*number), typed.ty.clone()),
                SymbolKind::Function(function) => {
                    return self.call_function(name, function, args, span);
                }
                SymbolKind::Derived(function) => (
                    ExprKind::Call(function.clone(), Vec::new()),
                    function.result.clone(),
                ),
                SymbolKind::Query => broken("a query was used before it was checked"),
            },
        };
        if args.is_some() {
            return Err(not_a_function(name, at));
        }
        Ok(node(kind, ty, span))
    }

    /// The names that every game has, unless it hides them.
    fn undeclared(
        &mut self,
        name: &str,
        args: Option<&[ast::Expr]>,
        span: &Span,
    ) -> Result<Option<Expr>> {
        let book = &self.checker.book;
        // A declaration that couldn't be read may have been meant to hide the name.
        let is_unread = book.file.unread_names.contains(name);
        if find_builtins(name).any(|row| row.is_called() == args.is_some() || !is_unread) {
            return self.builtin(name, args, span).map(Some);
        }
        if args.is_none()
            && let Some((value, ty)) = self.player_or_cell(name)
        {
            return constant(value, ty, span).map(Some);
        }
        match find_word(name) {
            Some(row) if self.in_query() || !is_unread => self.word(row, args, span).map(Some),
            _ => Ok(None),
        }
    }

    /// `first`, `player` or `b2`.
    fn player_or_cell(&self, name: &str) -> Option<(Value, Type)> {
        let book = &self.checker.book;
        let players = &book.players;
        if let Some(index) = players.values.iter().position(|player| player == name) {
            Some(((index + 1).into(), players.ty()))
        } else if name == "player" {
            Some((all_values(players), Type::list_of(players.ty())))
        } else if book.names_cells {
            Some((Value::Cell(Cell::named(name)?), Type::CELL))
        } else {
            None
        }
    }
}

fn not_a_function(name: &str, at: &Span) -> Error {
    let error = Diagnostic::at(at, text!("`{name}` is no function", name));
    let hint = match (find_builtins(name).next(), find_word(name)) {
        (Some(_), _) => text!(
            "your `{name}` hides the built-in of that name: rename yours",
            name
        ),
        (_, Some(_)) => text!(
            "your `{name}` hides the query word: write `game.{name}`",
            name
        ),
        _ => text!(
            "an item is `{name}[i]`, and a product is `{name} * (…)`",
            name
        ),
    };
    error.hint(hint).into()
}
