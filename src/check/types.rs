//! Types as they are written, to types.

use std::sync::Arc;

use super::follow_on;
use super::name::all_values;
use super::rulebook::Meaning;
use super::scope::Scope;
use crate::base::{Diagnostic, Error, Result, Span, closest, text};

use crate::program::{
    ANY_NUMBER, Blank, Bounds, Coding, Dimension, Enum, Kind, LIST_LIMIT, Members, Meter, Pieces,
    Size, Type, position_too_large,
};

use crate::syntax::ast::{self, ExprKind, Name, TYPE_WORDS, TypeKind};

impl Type {
    /// Whether this is the type of `[]`'s items or of `empty`, which their context must settle.
    pub(super) fn is_open(&self) -> bool {
        matches!(self, Type::Unknown | Type::Symbol(Kind::Any, _))
    }

    /// The room that a value takes if its lists are empty. The counts saturate.
    pub(super) fn footprint(&self) -> Footprint {
        let single = |bits: u32| Footprint {
            bits: bits as usize,
            items: 1,
        };
        match self {
            Type::Array(dimension, item) => {
                let each = item.footprint();
                Footprint {
                    bits: each.bits.max(1).saturating_mul(dimension.len),
                    items: each.items.max(1).saturating_mul(dimension.len),
                }
            }
            Type::List(..) => single(0),
            Type::Set(members) => Footprint {
                bits: members.values.len(),
                items: 1,
            },
            Type::Grid(size, kind, _) => Footprint {
                bits: size.area().saturating_mul(Coding::of(kind).planes()),
                items: size.area(),
            },
            Type::Cell(None) => single(2 * i64::BITS),
            Type::Cell(Some(size)) => single((size.cols.ilog2() + 1) + (size.rows.ilog2() + 1)),
            _ => single(self.bounds().bits()),
        }
    }
}

pub(super) struct Footprint {
    pub bits: usize,
    /// The plain values in it.
    pub items: usize,
}

impl Scope<'_> {
    /// No value of the type that this gives, nor of one inside it, has more than [`LIST_LIMIT`]
    /// plain values. So filling one needs no check.
    pub fn resolve_type(&mut self, written: &ast::Type) -> Result<Type> {
        let span = &written.span;
        let ty = match &written.kind {
            TypeKind::Named {
                name,
                optional: false,
            } => self.named_type(name)?,
            TypeKind::Named {
                name,
                optional: true,
            } => self.optional_type(name)?,
            // A claim keeps these limits beside the type.
            TypeKind::Range(range) if self.is_state && self.checker.varies(range) => Type::INT,
            TypeKind::Range(range) => self.range_type(range, span)?,
            TypeKind::OptionalRange(range) => match self.range_type(range, span)?.bounds() {
                bounds
                    if ANY_NUMBER.contains(bounds.low)
                        && ANY_NUMBER.contains(bounds.high)
                        && bounds != ANY_NUMBER =>
                {
                    Type::Symbol(Kind::Number(bounds), Blank::Empty)
                }
                _ => {
                    return Err(Error::at(
                        span,
                        text!("this range is too wide to be `empty` as well"),
                    ));
                }
            },
            TypeKind::Cell {
                sizes,
                optional: false,
            } => Type::Cell(Some(self.size(sizes, span)?)),
            TypeKind::Cell {
                sizes,
                optional: true,
            } => Type::Symbol(Kind::Cell(Some(self.size(sizes, span)?)), Blank::Empty),
            TypeKind::Piece {
                owner,
                kind,
                optional,
            } => {
                let blank = if *optional {
                    Blank::Empty
                } else {
                    Blank::Never
                };
                Type::Symbol(Kind::Piece(self.pieces(owner, kind, span)?), blank)
            }
            TypeKind::Array(dimensions, item) => {
                let dimensions = dimensions
                    .iter()
                    .map(|dimension| self.dimension(dimension))
                    .collect::<Result<Vec<_>>>()?;
                let mut ty = self.resolve_type(item)?;
                let mut items = ty.footprint().items;
                for dimension in dimensions.into_iter().rev() {
                    // Each level is checked: `array[0, n]` is empty, but filling it makes one row.
                    items = items.max(1).saturating_mul(dimension.len);
                    if items > LIST_LIMIT {
                        return Err(self.too_large(span));
                    }
                    ty = Type::Array(dimension, Arc::new(ty));
                }
                ty
            }
            TypeKind::List(sizes, item) => {
                let capacity = match &sizes[..] {
                    [] => None,
                    [capacity] if self.is_state && self.checker.varies(capacity) => None,
                    // No list gets as long as a capacity that saturates.
                    [capacity] => Some(saturated(self.count(capacity, 0)?)),
                    _ => {
                        return Err(Error::at(
                            span,
                            text!("a list has one capacity: `list[8] of int`"),
                        ));
                    }
                };
                Type::List(capacity, Arc::new(self.resolve_type(item)?))
            }
            TypeKind::Set(domain) => {
                let (values, ty) = match self.enum_named(domain.as_name()) {
                    Some(names) => (all_values(&names), Type::list_of(names.ty())),
                    None => self.constant(domain, |scope, domain| scope.domain(domain, None))?,
                };
                Type::Set(Arc::new(Members::new(ty.plain_item(), values.items())))
            }
            TypeKind::Grid {
                sizes,
                item,
                within,
            } => {
                let kind = match item {
                    Some(item) => self.grid_kind(item)?,
                    None => Kind::Fill,
                };
                let size = self.size(sizes, span)?;
                Type::Grid(size, kind, self.holes(size, within.as_ref())?)
            }
        };
        if ty.footprint().items > LIST_LIMIT {
            return Err(self.too_large(span));
        }
        Ok(ty)
    }

    fn range_type(&mut self, range: &ast::Expr, span: &Span) -> Result<Type> {
        // `vector[3]` and `str(5)` are read as expressions, but are meant as types.
        if let ExprKind::Index(base, _) | ExprKind::Call(base, _) = &range.kind
            && let Some(name) = base.as_name()
        {
            return Err(self.unknown_type(&Name {
                text: name.to_owned(),
                span: span.clone(),
            }));
        }
        match self.bounds(range)? {
            Some(bounds) if bounds.low <= bounds.high => Ok(Type::Int(Some(bounds))),
            _ => {
                let message = text!("this is no type, or a range with no values");
                let hint = text!("a type for ints is `int` or `0..9`");
                Err(Diagnostic::at(span, message).hint(hint).into())
            }
        }
    }

    fn too_large(&self, span: &Span) -> Error {
        let error = if self.is_state {
            position_too_large().into()
        } else {
            Meter::too_long()
        };
        error.or_at(span)
    }

    fn enum_named(&self, name: Option<&str>) -> Option<Arc<Enum>> {
        let book = &self.checker.book;
        match name? {
            "player" => Some(book.players.clone()),
            name => match book.names.get(name)? {
                Meaning::Enum(names) => Some(names.clone()),
                _ => None,
            },
        }
    }

    fn named_type(&self, name: &Name) -> Result<Type> {
        if let Some(names) = self.enum_named(Some(&name.text)) {
            return Ok(names.ty());
        }
        match name.text.as_str() {
            "int" => Ok(Type::INT),
            "bool" => Ok(Type::Bool),
            "letter" => Ok(Type::Letter),
            "cell" => Ok(Type::CELL),
            _ => Err(self.unknown_type(name)),
        }
    }

    /// `player?`
    fn optional_type(&self, name: &Name) -> Result<Type> {
        match self.named_type(name)? {
            Type::Symbol(kind, _) => Ok(Type::Symbol(kind, Blank::Empty)),
            Type::Cell(size) => Ok(Type::Symbol(Kind::Cell(size), Blank::Empty)),
            _ => {
                let message =
                    text!("only a player, an enum, a piece, a cell or a range can be `empty`");
                let hint = text!(
                    "give it bounds, as in `0..9?`; or let a value such as 0 stand for nothing"
                );
                Err(Diagnostic::at(&name.span, message).hint(hint).into())
            }
        }
    }

    /// `(player, Kind)`
    fn pieces(&self, owner: &Name, kind: &Name, span: &Span) -> Result<Pieces> {
        match (self.named_type(owner)?, self.named_type(kind)?) {
            (Type::Symbol(Kind::Named(players), _), Type::Symbol(Kind::Named(kinds), _))
                if players.is_player && !kinds.is_player =>
            {
                Ok(Pieces { players, kinds })
            }
            _ => Err(
                Diagnostic::at(span, text!("a piece is a player and a value of an enum"))
                    .hint(text!("write `(player, Kind)`; a pair of ints is a `cell`"))
                    .into(),
            ),
        }
    }

    fn unknown_type(&self, name: &Name) -> Error {
        let book = &self.checker.book;
        if book.file.unread_names.contains(&name.text) && name.text.starts_with(char::is_uppercase)
        {
            return follow_on();
        }
        let enums = book
            .names
            .iter()
            .filter(|(_, meaning)| matches!(meaning, Meaning::Enum(_)))
            .map(|(name, _)| name.as_str());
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

    fn constant_int(&mut self, ast: &ast::Expr) -> Result<i64> {
        let (value, _) = self.constant(ast, |scope, ast| scope.stored(ast, &Type::INT))?;
        Ok(value.int())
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

    /// A size as it is written, which a `usize` may be too narrow for.
    fn count(&mut self, ast: &ast::Expr, least: u64) -> Result<u64> {
        let n = self.constant_int(ast)?;
        match u64::try_from(n) {
            Ok(count) if count >= least => Ok(count),
            _ => {
                let message = text!("this size is {n}, and must be at least {least}", n, least);
                Err(Error::at(&ast.span, message))
            }
        }
    }

    fn size(&mut self, sizes: &[ast::Expr], span: &Span) -> Result<Size> {
        let [cols, rows] = sizes else {
            return Err(Error::at(
                span,
                text!("a board has two sizes: its columns and its rows"),
            ));
        };
        let cols = usize::try_from(self.count(cols, 1)?);
        let rows = usize::try_from(self.count(rows, 1)?);
        match (cols, rows) {
            (Ok(cols), Ok(rows)) if cols.checked_mul(rows).is_some() => Ok(Size { cols, rows }),
            _ => Err(self.too_large(span)),
        }
    }

    fn dimension(&mut self, ast: &ast::Expr) -> Result<Dimension> {
        if let Some(names) = self.enum_named(ast.as_name()) {
            return Ok(Dimension {
                first: 1,
                len: names.values.len(),
                names: Some(names),
            });
        }
        // A length that saturates is refused with the type's footprint.
        let (first, len) = match self.bounds(ast)? {
            Some(Bounds { low, high }) if high < low => (low, 0),
            Some(Bounds { low, high }) => (low, high.abs_diff(low).saturating_add(1)),
            None => (1, self.count(ast, 0)?),
        };
        Ok(Dimension {
            first,
            len: saturated(len),
            names: None,
        })
    }
}

fn saturated(count: u64) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX)
}
