//! A program's value for a setting has only the forms of JSON. The type of what is set says which
//! of its texts are names, letters or cells.

use crate::base::{Diagnostic, Error, text};
use crate::program::{Blank, Cell, Kind, Type};
use crate::syntax::ast::{Expr, ExprKind, Origin, Setting};

/// The value as a file would write it, if it comes from a program.
pub fn as_meant(setting: &Setting, stored_as: &Type) -> Option<Expr> {
    match setting.origin {
        Origin::File | Origin::Typed => None,
        Origin::Value => Some(shaped(&setting.value, stored_as)),
        Origin::Values => Some(shaped(&setting.value, &Type::list_of(stored_as.clone()))),
    }
}

/// The usual hints would suggest expressions, which a program can't give.
pub fn misfit(setting: &Setting, ty: &Type) -> Error {
    let name = &setting.name.text;
    let message = text!("`{name}` takes a value of the type `{ty}`", name, ty);
    let hint = text!("give the value itself: a text is never read as a number or a range");
    let error = Diagnostic::at(&setting.value.span, message);
    error.hint(hint).into()
}

/// What doesn't suit the type stays as it is, for the checker to refuse.
fn shaped(given: &Expr, ty: &Type) -> Expr {
    let with = |kind| Expr {
        kind,
        span: given.span.clone(),
    };
    if let Type::Cell(_) | Type::Symbol(Kind::Cell(_), _) = ty
        && let Some([col, row]) = coordinates(given)
    {
        let int = |n| Box::new(with(ExprKind::Int(n)));
        return with(ExprKind::Pair(int(col), int(row)));
    }
    match (&given.kind, ty) {
        (ExprKind::List(_), Type::Grid(_, kind, _)) => {
            let row = Type::list_of(Type::Symbol(kind.clone(), Blank::EmptyOrOutside));
            shaped(given, &Type::list_of(row))
        }
        (ExprKind::Text(text), Type::Symbol(Kind::Piece(_), _)) if let Some(parts) = pair(text) => {
            let [owner, kind] = parts.map(|name| Box::new(with(ExprKind::Name(name.to_owned()))));
            with(ExprKind::Pair(owner, kind))
        }
        (ExprKind::List(items), _) => {
            let item_type = ty.item().unwrap_or(ty);
            let items = items.iter().map(|item| shaped(item, item_type));
            with(ExprKind::List(items.collect()))
        }
        (ExprKind::Text(name), Type::Symbol(..)) => with(ExprKind::Name(name.clone())),
        (ExprKind::Text(text), Type::Letter) if let Ok(letter) = text.parse() => {
            with(ExprKind::Letter(letter))
        }
        // One value fills an array.
        (ExprKind::Text(_), Type::Array(_, item_type)) => shaped(given, item_type),
        _ => given.clone(),
    }
}

/// The column and the row of `[2, 3]`, `"b3"` or `"(2,3)"`.
fn coordinates(given: &Expr) -> Option<[i64; 2]> {
    match &given.kind {
        ExprKind::List(items) => match &items[..] {
            [col, row] => match (&col.kind, &row.kind) {
                (&ExprKind::Int(col), &ExprKind::Int(row)) => Some([col, row]),
                _ => None,
            },
            _ => None,
        },
        ExprKind::Text(text) => {
            if let Some(Cell { col, row }) = Cell::named(text) {
                return Some([col, row]);
            }
            let [col, row] = pair(text)?;
            Some([col.parse().ok()?, row.parse().ok()?])
        }
        _ => None,
    }
}

/// The two parts of `"(a, b)"`.
fn pair(text: &str) -> Option<[&str; 2]> {
    let (first, second) = text.strip_prefix('(')?.strip_suffix(')')?.split_once(',')?;
    Some([first.trim(), second.trim()])
}
