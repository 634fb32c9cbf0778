//! What a name stands for, and what to say when it stands for nothing.

use std::sync::Arc;

use super::follow_on;
use super::rulebook::Meaning;
use super::scope::{Context, Local, Scope};
use super::symbol::{Symbol, SymbolKind};
use crate::base::{Diagnostic, Error, Result, Span, closest, did_you_mean, listing, text};
use crate::program::builtins::{BUILTINS, find_builtins};
use crate::program::tree::{Expr, ExprKind};
use crate::program::words::{WORDS, find_word};
use crate::program::{Cell, Enum, Type, Value};
use crate::syntax::ast;

pub fn all_values(names: &Enum) -> Value {
    Value::list((1..=names.values.len()).map(Value::from))
}

fn constant(value: Value, ty: Type, span: &Span) -> Result<Expr> {
    Ok(Expr {
        kind: ExprKind::Const(value),
        ty,
        span: span.clone(),
    })
}

impl<'a> Scope<'a> {
    /// A name, with its arguments if it is called.
    pub fn named(
        &mut self,
        name: &str,
        at: &Span,
        args: Option<&[ast::Expr]>,
        span: &Span,
        want: Option<&Type>,
    ) -> Result<Expr> {
        let book = &self.checker.book;
        let holds_move = self
            .locals
            .get(name)
            .is_some_and(|local| local.ty == Some(Type::Move));
        let as_move = book
            .moves
            .get(name)
            .filter(|_| self.context == Context::Query && !holds_move);
        if let (Some(&family), Some(Type::Move)) = (as_move, want) {
            return self.move_value(family, args.unwrap_or_default(), span);
        }
        if let Some(Meaning::Declaration(index)) = book
            .names
            .get(name)
            .filter(|_| !self.locals.contains_key(name))
        {
            let symbol = self.use_symbol(*index, name, at)?;
            if let SymbolKind::Function(function) = &symbol.kind {
                return self.call_function(name, function, args, span);
            }
        }
        if self.locals.contains_key(name) || book.names.contains_key(name) {
            self.locals
                .get(name)
                .into_iter()
                .for_each(|local| self.checker.note_local(at, local));
            return if args.is_some() {
                Err(self.not_a_function(name, at))
            } else {
                self.declared(name, span)
            };
        }
        if let Some(expr) = self.undeclared(name, args, span)? {
            return Ok(expr);
        }
        match (as_move, want) {
            (Some(&family), _) => self.move_value(family, args.unwrap_or_default(), span),
            (_, Some(Type::Letter)) if self.bare_words && name.chars().count() == 1 => {
                constant(Value::from(name).items()[0].clone(), Type::Letter, span)
            }
            (_, Some(ty)) if self.bare_words && ty.is_text() => {
                constant(name.into(), Type::list_of(Type::Letter), span)
            }
            _ => Err(self.unknown(name, at, args.is_some())),
        }
    }

    pub fn use_symbol(&mut self, index: usize, name: &str, at: &Span) -> Result<&'a Symbol> {
        let symbol = self.checker.symbol(index)?;
        let is_field = matches!(symbol.kind, SymbolKind::Field(..));
        if is_field || symbol.uses.position {
            self.read_position(name, at)?;
        }
        self.uses.player |= symbol.uses.player;
        if let SymbolKind::Function(_) = symbol.kind {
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
        Err(Diagnostic::at(at, text!("`{name}` depends on the position, and a constant is needed here", name))
            .hint(text!(
                "use a param; or a function, for a value that changes; or `setup { … }`, to finish the start position"
            ))
            .into())
    }

    fn declared(&mut self, name: &str, span: &Span) -> Result<Expr> {
        if let Some(Local { slot, ty, .. }) = self.locals.get(name) {
            return Ok(Expr {
                kind: ExprKind::Local(*slot),
                ty: ty.clone().ok_or_else(follow_on)?,
                span: span.clone(),
            });
        }
        match self.checker.book.names.get(name).ok_or_else(follow_on)? {
            Meaning::Enum(names) => constant(all_values(names), Type::list_of(names.ty()), span),
            Meaning::Member(names, number) => constant(Value::Int(*number), names.ty(), span),
            Meaning::Declaration(index) => match &self.checker.symbol(*index)?.kind {
                SymbolKind::Constant(typed) => {
                    constant(typed.value.clone(), typed.ty.clone(), span)
                }
                SymbolKind::Field(number, typed) => Ok(Expr {
                    kind: ExprKind::Field(*number),
                    ty: typed.ty.clone(),
                    span: span.clone(),
                }),
                SymbolKind::Function(_) => Err(follow_on()),
            },
        }
    }

    /// The names that every game has, unless it hides them.
    fn undeclared(
        &mut self,
        name: &str,
        args: Option<&[ast::Expr]>,
        span: &Span,
    ) -> Result<Option<Expr>> {
        let book = &self.checker.book;
        let players: &Arc<Enum> = &book.players;
        let player = players.values.iter().position(|player| player == name);
        let is_unread = book.file.unread_names.contains(name);
        let expr = match (args, player, Cell::named(name), find_word(name)) {
            _ if find_builtins(name).any(|row| row.is_called() == args.is_some() || !is_unread) => {
                self.builtin(name, args, span)
            }
            (None, Some(index), ..) => constant((index + 1).into(), players.ty(), span),
            (None, ..) if name == "player" => {
                constant(all_values(players), Type::list_of(players.ty()), span)
            }
            (None, _, Some(cell), _) if book.names_cells => {
                constant(Value::Cell(cell), Type::CELL, span)
            }
            (.., Some(row)) if self.context == Context::Query || !is_unread => {
                self.word(row, args, span)
            }
            _ => return Ok(None),
        };
        expr.map(Some)
    }

    fn not_a_function(&self, name: &str, at: &Span) -> Error {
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

    pub fn unknown(&self, name: &str, at: &Span, is_called: bool) -> Error {
        let book = &self.checker.book;
        if book.file.unread_names.contains(name) {
            return follow_on();
        }
        if self
            .out_of_reach
            .is_some_and(|locals| locals.contains_key(name))
        {
            return Error::at(
                at,
                text!("`{name}` is a local, and a constant is needed here", name),
            );
        }
        let own = self
            .locals
            .keys()
            .chain(book.names.keys())
            .chain(&book.players.values)
            .chain(&book.file.unread_names)
            .map(String::as_str);
        let in_query = self.context == Context::Query;
        let words = WORDS
            .iter()
            .map(|row| row.name())
            .chain(book.moves.keys().map(String::as_str))
            .filter(|_| in_query);
        let meant = closest(name, own)
            .or_else(|| closest(name, BUILTINS.iter().map(|row| row.name()).chain(words)));
        let before = at.source.text[..at.start()].trim_end();
        let hint = super::hints::habit(at, in_query).or(meant.map(|meant| did_you_mean(name, meant))).unwrap_or_else(
            || match () {
                _ if before.ends_with("//") => text!("a comment starts with `#`"),
                _ if book.moves.contains_key(name) => {
                    text!("`{name}` is a move, and rules can't name moves; keep what they need in the state", name)
                }
                _ if book.strategies.contains_key(name) => text!("write `{line}`", line = format!("holds({name})")),
                _ if Cell::named(name).is_some() && !is_called => {
                    text!("a name such as `b2` is a cell only in a game with a grid or a bounded cell")
                }
                _ if in_query
                    && Cell::named(name).is_none()
                    && !book.moves.is_empty()
                    && before.ends_with("after(") =>
                {
                    text!("the moves are {names}", names = listing(book.move_names()))
                }
                _ if !is_called
                    && name.starts_with(char::is_uppercase)
                    && book.players.values[0] == "first"
                    && !in_query =>
                {
                    text!("if it is a player, name both: `{line}`", line = format!("players {name}, …"))
                }
                _ if self.bare_words => text!("a setting takes a value, such as a number or a list in square brackets"),
                _ if is_called => text!("declare it first: `{line}`", line = format!("fn {name}(x: int) = …")),
                _ if in_query => text!("`:help` in the REPL lists the words that a query can use"),
                _ => text!("declare it first: `{line}`", line = format!("state {name}: int = 1")),
            },
        );
        Diagnostic::at(at, text!("`{name}` is not declared", name = at.quote()))
            .hint(hint)
            .into()
    }
}
