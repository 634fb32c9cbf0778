//! Types as they are written, to types.

use std::sync::Arc;

use super::rulebook::Meaning;
use super::scope::Scope;
use crate::base::{Diagnostic, Error, Result, Span, closest, text};
use crate::program::grid::MOST_VALUES;
use crate::program::{
    Blank, Bounds, Dimension, Enum, Kind, LIST_LIMIT, Members, Meter, Size, Type,
    position_too_large,
};
use crate::syntax::ast::{self, ExprKind, Name, TYPE_WORDS, TypeKind};

impl Type {
    /// Whether this is the type of `[]`'s items or of `empty`, which their context must settle.
    pub(super) fn is_open(&self) -> bool {
        matches!(self, Type::Unknown | Type::Symbol(Kind::Any, _))
    }

    /// The bits that a value takes if its lists are empty, and the plain values in it.
    pub(super) fn footprint(&self) -> Footprint {
        let (bits, items) = match self {
            Type::Array(dimension, item) => {
                let Footprint { bits, items } = item.footprint();
                (
                    bits.max(1).saturating_mul(dimension.len),
                    items.max(1).saturating_mul(dimension.len),
                )
            }
            Type::List(..) => (0, 1),
            Type::Set(members) => (members.values.len(), 1),
            Type::Grid(size, kind) => (size.area().saturating_mul(kind.len()), size.area()),
            Type::Cell(None) => (128, 1),
            Type::Cell(Some(size)) => ((size.cols.ilog2() + size.rows.ilog2() + 2) as usize, 1),
            _ => (self.bounds().bits() as usize, 1),
        };
        Footprint { bits, items }
    }
}

pub(super) struct Footprint {
    pub bits: usize,
    pub items: usize,
}

impl Scope<'_> {
    pub fn resolve_type(&mut self, written: &ast::Type) -> Result<Type> {
        let span = &written.span;
        let ty = match &written.kind {
            TypeKind::Named { name, optional } => self.named_type(name, *optional)?,
            TypeKind::Range(ast::Expr {
                kind: ExprKind::Index(base, _) | ExprKind::Call(base, _),
                ..
            }) if let Some(name) = base.as_name() => {
                return Err(self.unknown_type(&Name {
                    text: name.to_owned(),
                    span: span.clone(),
                }));
            }
            TypeKind::Range(range) => {
                let bounds = self
                    .bounds(range)?
                    .filter(|bounds| bounds.low <= bounds.high);
                Type::Int(Some(bounds.ok_or_else(|| {
                    Diagnostic::at(span, text!("this is no type, or a range with no values"))
                        .hint(text!("a type for ints is `int` or `0..9`"))
                })?))
            }
            TypeKind::Cell(sizes) => Type::Cell(Some(self.size(sizes, span)?)),
            TypeKind::Array(dimensions, item) => {
                let dimensions = dimensions
                    .iter()
                    .map(|dimension| self.dimension(dimension))
                    .collect::<Result<Vec<_>>>()?;
                dimensions
                    .into_iter()
                    .rfold(self.resolve_type(item)?, |item, dimension| {
                        Type::Array(dimension, Arc::new(item))
                    })
            }
            TypeKind::List(sizes, item) => {
                let [most] = &sizes[..] else {
                    return Err(Error::at(
                        span,
                        text!("a list has one capacity: `list[8] of int`"),
                    ));
                };
                Type::List(
                    Some(self.count(most, 0)?),
                    Arc::new(self.resolve_type(item)?),
                )
            }
            TypeKind::Set(domain) => {
                let (values, ty) = match self.enum_named(domain.as_name()) {
                    Some(names) => (super::name::all_values(&names), Type::list_of(names.ty())),
                    None => self.constant(domain, |scope, domain| scope.domain(domain, None))?,
                };
                Type::Set(Arc::new(Members::new(
                    ty.item().map_or(Type::Unknown, Type::plain),
                    values.items(),
                )))
            }
            TypeKind::Grid(sizes, item) => {
                let kind = item
                    .as_ref()
                    .map_or(Ok(Kind::Fill), |item| self.grid_kind(item))?;
                Type::Grid(self.size(sizes, span)?, kind)
            }
        };
        if ty.footprint().items > LIST_LIMIT {
            return Err(self.too_large(span));
        }
        Ok(ty)
    }

    fn too_large(&self, span: &Span) -> Error {
        (if self.is_state {
            position_too_large().into()
        } else {
            Meter::too_long()
        })
        .or_at(span)
    }

    fn enum_named(&self, name: Option<&str>) -> Option<Arc<Enum>> {
        match (name?, self.checker.book.names.get(name?)) {
            ("player", _) => Some(self.checker.book.players.clone()),
            (_, Some(Meaning::Enum(names))) => Some(names.clone()),
            _ => None,
        }
    }

    fn named_type(&mut self, name: &Name, optional: bool) -> Result<Type> {
        let ty = match (name.text.as_str(), self.enum_named(Some(&name.text))) {
            (_, Some(names)) => {
                return Ok(Type::Symbol(
                    Kind::Named(names),
                    if optional { Blank::Empty } else { Blank::Never },
                ));
            }
            ("int", _) => Type::INT,
            ("bool", _) => Type::Bool,
            ("letter", _) => Type::Letter,
            ("cell", _) => Type::CELL,
            _ => return Err(self.unknown_type(name)),
        };
        if optional {
            return Err(Diagnostic::at(
                &name.span,
                text!("only a player or an enum can be `empty`"),
            )
            .hint(text!(
                "let a value such as 0 stand for nothing, or add a `bool`"
            ))
            .into());
        }
        Ok(ty)
    }

    fn unknown_type(&self, name: &Name) -> Error {
        let book = &self.checker.book;
        if book.file.unread_names.contains(&name.text) && name.text.starts_with(char::is_uppercase)
        {
            return super::follow_on();
        }
        let enums = book
            .names
            .iter()
            .filter(|entry| matches!(entry.1, Meaning::Enum(_)))
            .map(|entry| entry.0.as_str());
        let meant = match name.text.to_lowercase().as_str() {
            "integer" | "number" | "long" | "float" | "nat" | "число" => Some("int"),
            "boolean" => Some("bool"),
            "char" => Some("letter"),
            "str" | "string" | "text" => Some("list[20] of letter"),
            "list" | "vec" | "vector" => Some("list[20] of int"),
            "array" | "tuple" => Some("array[3] of int"),
            "range" => Some("0..9"),
            "set" => Some("set of 1..9"),
            "grid" | "board" => Some("grid[3, 3] of player"),
            _ => closest(&name.text, enums.chain(TYPE_WORDS)),
        };
        let hint = match meant {
            Some(meant) => text!("did you mean `{meant}`?", meant),
            None => {
                text!(
                    "the types are int, lo..hi, bool, player, letter, cell, array, list, set, grid and your enums"
                )
            }
        };
        Diagnostic::at(
            &name.span,
            text!("there is no type `{name}`", name = name.span.quote()),
        )
        .hint(hint)
        .into()
    }

    fn grid_kind(&mut self, item: &ast::Type) -> Result<Kind> {
        match self.resolve_type(item)? {
            Type::Symbol(kind, _) if kind.len() <= MOST_VALUES => Ok(kind),
            _ => Err(Diagnostic::at(
                &item.span,
                text!("a grid holds players, or an enum of up to {most} values", most = MOST_VALUES),
            )
            .hint(text!("for numbers, use `array[cols, rows] of int`; for empty and filled cells, leave out `of`"))
            .into()),
        }
    }

    fn constant_int(&mut self, ast: &ast::Expr) -> Result<i64> {
        Ok(self
            .constant(ast, |scope, ast| scope.stored(ast, &Type::INT))?
            .0
            .int())
    }

    /// The ends of a range, if this is one.
    fn bounds(&mut self, ast: &ast::Expr) -> Result<Option<Bounds>> {
        let ExprKind::Range(low, high) = &ast.kind else {
            return Ok(None);
        };
        Ok(Some(Bounds {
            low: self.constant_int(low)?,
            high: self.constant_int(high)?,
        }))
    }

    fn count(&mut self, ast: &ast::Expr, least: usize) -> Result<usize> {
        let n = self.constant_int(ast)?;
        let count = usize::try_from(n).ok().filter(|&count| count >= least);
        count.ok_or_else(|| {
            Error::at(
                &ast.span,
                text!("this size is {n}, and must be at least {least}", n, least),
            )
        })
    }

    fn size(&mut self, sizes: &[ast::Expr], span: &Span) -> Result<Size> {
        let [cols, rows] = sizes else {
            return Err(Error::at(
                span,
                text!("a board has two sizes: its columns and its rows"),
            ));
        };
        let size = Size {
            cols: self.count(cols, 1)?,
            rows: self.count(rows, 1)?,
        };
        size.cols
            .checked_mul(size.rows)
            .map(|_| size)
            .ok_or_else(|| self.too_large(span))
    }

    fn dimension(&mut self, ast: &ast::Expr) -> Result<Dimension> {
        if let Some(names) = self.enum_named(ast.as_name()) {
            return Ok(Dimension {
                first: 1,
                len: names.values.len(),
                names: Some(names),
            });
        }
        Ok(match self.bounds(ast)? {
            Some(Bounds { low, high }) => {
                let len = (i128::from(high) - i128::from(low) + 1)
                    .max(0)
                    .try_into()
                    .unwrap_or(usize::MAX);
                Dimension {
                    first: low,
                    len,
                    names: None,
                }
            }
            None => Dimension {
                first: 1,
                len: self.count(ast, 0)?,
                names: None,
            },
        })
    }
}
