//! Calls of functions and built-ins.

use std::sync::Arc;

use super::expression::node;
use super::hints::mismatch;
use super::scope::{Context, Scope};
use crate::base::{Diagnostic, Error, Result, Span, text};
use crate::program::builtins::{Action, Arg, Builtin, Gives, find_builtins};
use crate::program::tree::{Expr, ExprKind, Function};
use crate::program::{Blank, Kind, OUTSIDE, Type, Value};
use crate::syntax::ast;

pub fn wrong_count(name: &str, needed: usize, given: usize, span: &Span) -> Diagnostic {
    Diagnostic::at(
        span,
        text!(
            "`{name}` takes {needed} {needed|argument|arguments}, but is given {given}",
            name,
            needed,
            given
        ),
    )
}

pub fn wrong_form(signature: &str, span: &Span) -> Error {
    let name = signature.split('(').next().unwrap_or(signature);
    Diagnostic::at(span, text!("this is not how `{name}` is used", name))
        .hint(text!("write `{line}`", line = signature))
        .into()
}

impl Scope<'_> {
    pub fn call_function(
        &mut self,
        name: &str,
        function: &Arc<Function>,
        args: Option<&[ast::Expr]>,
        span: &Span,
    ) -> Result<Expr> {
        let args = args.ok_or_else(|| {
            wrong_form(
                &format!(
                    "{name}({})",
                    if function.params.is_empty() {
                        ""
                    } else {
                        "…"
                    }
                ),
                span,
            )
        })?;
        if args.len() != function.params.len() {
            let hides = find_builtins(name).next().map(|_| {
                text!(
                    "your `{name}` hides the built-in of that name: rename yours",
                    name
                )
            });
            return Err(Diagnostic {
                hint: hides,
                ..wrong_count(name, function.params.len(), args.len(), span)
            }
            .into());
        }
        let args = args
            .iter()
            .zip(&function.params)
            .map(|(arg, ty)| self.stored(arg, ty))
            .collect::<Result<_>>()?;
        Ok(node(
            ExprKind::Call(function.clone(), args),
            function.result.clone(),
            span,
        ))
    }

    pub fn builtin(&mut self, name: &str, args: Option<&[ast::Expr]>, span: &Span) -> Result<Expr> {
        let is_called = args.is_some();
        let args = args
            .unwrap_or_default()
            .iter()
            .map(|arg| self.expr(arg))
            .collect::<Result<Vec<_>>>()?;
        let starts_with_grid = matches!(
            args.first(),
            Some(Expr {
                ty: Type::Grid(..),
                ..
            })
        );
        let rows = find_builtins(name);
        let row = rows
            .clone()
            .find(|row| (row.takes.first() == Some(&Arg::Grid)) == starts_with_grid)
            .or(rows.last());
        let row = row.ok_or_else(super::follow_on)?;
        let is_fold = matches!(row.action, Action::Fold(_));
        if is_called != row.is_called()
            || (args.len() != row.takes.len() && !is_fold)
            || (is_fold && args.is_empty())
        {
            let error = wrong_form(row.signature, span);
            return Err(if row.is_called() {
                error.hint(text!(
                    "write `{line}`, as in `{example}`",
                    line = row.signature,
                    example = row.example
                ))
            } else {
                error
            });
        }
        let mut checked: Vec<Expr> = Vec::new();
        let args = if is_fold && args.len() > 1 {
            vec![self.gathered(args, span)?]
        } else {
            args
        };
        for (arg, kind) in args.into_iter().zip(row.takes) {
            let arg = self.argument(arg, *kind, checked.first().map(|first| &first.ty))?;
            checked.push(arg);
        }
        let ty = self.result_type(
            row,
            checked.first().map_or(&Type::Unknown, |first| &first.ty),
        );
        Ok(node(self.builtin_kind(row, checked, span)?, ty, span))
    }

    fn gathered(&mut self, args: Vec<Expr>, span: &Span) -> Result<Expr> {
        let (args, item) = self.of_one_type(args)?;
        Ok(node(ExprKind::List(args), Type::list_of(item), span))
    }

    fn argument(&mut self, arg: Expr, kind: Arg, first: Option<&Type>) -> Result<Expr> {
        let (wanted, fits): (_, &dyn Fn(&Type) -> bool) = match (kind, first) {
            (Arg::Int, _) => return self.convert(arg, &Type::INT),
            (Arg::Player, _) => return self.convert(arg, &self.player_type()),
            (Arg::Cell, _) => return self.convert(arg, &Type::CELL),
            (Arg::Grid, _) if matches!(arg.ty, Type::Grid(..)) => return Ok(arg),
            (Arg::Content, Some(Type::Grid(_, kind))) => {
                return self.convert(arg, &Type::Symbol(kind.clone(), Blank::EmptyOrOutside));
            }
            (Arg::Grid | Arg::Content, _) => return Err(mismatch(&arg, text!("a grid")).into()),
            (Arg::Domain, _) => return self.as_domain(arg),
            (Arg::Cells, _) => (text!("a list of cells"), &|item| {
                matches!(item, Type::Cell(_))
            }),
            (Arg::SameDomain, _) => (text!("a list like the first"), &|item| {
                first
                    .and_then(Type::item)
                    .and_then(|ty| ty.join(item))
                    .is_some()
            }),
            (Arg::Domains, _) => (text!("a list of ranges or lists"), &|item| {
                item.item().is_some()
            }),
            (Arg::Ints, _) => (text!("ints"), &|item| matches!(item, Type::Int(_))),
            (Arg::Ordered, _) => (text!("ints"), &|item| {
                matches!(item, Type::Int(_) | Type::Letter)
            }),
            (Arg::Bools, _) => (text!("conditions"), &|item| *item == Type::Bool),
        };
        let domain = self.as_domain(arg)?;
        let hint = match (domain.ty.item(), kind) {
            (Some(item), _) if *item == Type::Unknown || fits(item) => return Ok(domain),
            (Some(Type::Bool), Arg::Ints) => {
                Some(text!("`count(…)` counts the conditions that hold"))
            }
            (_, Arg::Bools) => Some(text!(
                "give a condition for each item, as in `count(x > 0 for x in xs)`; `len(…)` counts all items"
            )),
            _ => None,
        };
        Err(Diagnostic {
            hint,
            ..mismatch(&domain, wanted)
        }
        .into())
    }

    fn result_type(&self, row: &Builtin, first: &Type) -> Type {
        let item = |ty: &Type| ty.item().map_or(Type::Unknown, Type::plain);
        match row.gives {
            Gives::Int => Type::INT,
            Gives::Bool => Type::Bool,
            Gives::Player => self.player_type(),
            Gives::Ints => Type::list_of(Type::INT),
            Gives::Cells => Type::list_of(Type::CELL),
            Gives::Blank => {
                let is_outside =
                    matches!(row.action, Action::Constant(make) if make() == Value::Int(OUTSIDE));
                Type::Symbol(
                    Kind::Any,
                    if is_outside {
                        Blank::EmptyOrOutside
                    } else {
                        Blank::Empty
                    },
                )
            }
            Gives::Filled => Type::Symbol(Kind::Fill, Blank::Empty),
            Gives::None => Type::Unknown,
            Gives::Same => first.clone(),
            Gives::Item => Some(item(first))
                .filter(|ty| *ty != Type::Unknown)
                .unwrap_or(Type::INT),
            Gives::Items => Type::list_of(item(first)),
            Gives::Choices => Type::list_of(Type::list_of(item(&item(first)))),
        }
    }

    fn builtin_kind(
        &mut self,
        row: &'static Builtin,
        mut args: Vec<Expr>,
        span: &Span,
    ) -> Result<ExprKind> {
        let in_query = self.context == Context::Query;
        if matches!(
            row.action,
            Action::Mover | Action::Opponent | Action::LastMover | Action::Stuck
        ) {
            self.read_position(row.name(), span)?;
        }
        Ok(match row.action {
            Action::Constant(_) if row.gives == Gives::None && !in_query => {
                return Err(
                    Diagnostic::at(span, text!("`none` can be used only in a query"))
                        .hint(text!("an empty cell is `empty`"))
                        .into(),
                );
            }
            Action::Constant(make) => ExprKind::Const(make()),
            Action::Mover => ExprKind::Mover,
            Action::LastMover if self.context == Context::Strategy => ExprKind::Local(0),
            Action::LastMover if self.checker.book.uses_again => {
                return Err(Diagnostic::at(
                    span,
                    text!("`last_mover` is not known in a game that uses `again`"),
                )
                .hint(text!(
                    "keep it in the state: `state last: player`, and `last = mover` in each move"
                ))
                .into());
            }
            Action::Opponent | Action::LastMover => ExprKind::Opponent,
            Action::Stuck if self.context == Context::Condition => ExprKind::Stuck,
            Action::Stuck => {
                let error = Diagnostic::at(
                    span,
                    text!("`stuck` can be used only in the `when` of a move or an end"),
                );
                return Err(Diagnostic {
                    hint: in_query.then(|| text!("write `{line}`", line = "over")),
                    ..error
                }
                .into());
            }
            Action::Fold(fold) => ExprKind::Fold {
                fold,
                domain: Box::new(args.remove(0)),
                in_query,
            },
            Action::Len => ExprKind::Len(Box::new(args.remove(0))),
            Action::Choices => ExprKind::Choices(Box::new(args.remove(0))),
            Action::Turn(transform)
                if transform.needs_square()
                    && matches!(args[0].ty, Type::Grid(size, _) if size.cols != size.rows) =>
            {
                return Err(mismatch(&args[0], text!("a square grid")).into());
            }
            Action::Turn(_) | Action::Run(_) => ExprKind::Builtin(row, args),
        })
    }
}
