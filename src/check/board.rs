//! Boards and their pieces: their types, and the expressions that make and take apart a piece.

use super::expression::node;
use super::hints::{mismatch, write_instead};
use super::scope::Scope;
use crate::base::{Diagnostic, Error, Result, Span, text};
use crate::program::grid::{MOST_VALUES, Transform};
use crate::program::tree::{Arithmetic, Comparison, Expr, ExprKind};
use crate::program::{
    ANY_NUMBER, Blank, Conversion, Holes, Kind, LIST_LIMIT, OUTSIDE, Part, Pieces, Size, Type,
    Value,
};
use crate::syntax::ast;

/// A member of a piece, or the grid of that member of each piece.
pub fn part_of(whole: Expr, pieces: &Pieces, part: Part, span: &Span) -> Expr {
    let kind = Kind::Named(pieces.names_of(part).clone());
    let ty = match &whole.ty {
        Type::Grid(size, _, holes) => Type::Grid(*size, kind, holes.clone()),
        Type::Symbol(_, blank) => Type::Symbol(kind, *blank),
        other => other.clone(),
    };
    node(
        ExprKind::Convert(Box::new(whole), Conversion::Part(part)),
        ty,
        span,
    )
}

/// The grid in which to look for a value: that of the owners or the kinds, if the value is one.
pub fn searched_for(grid: Expr, sought: &Type) -> Expr {
    if let (Type::Grid(_, Kind::Piece(pieces), _), Type::Symbol(Kind::Named(names), _)) =
        (&grid.ty, sought)
        && let Some(part) = [Part::Owner, Part::Kind]
            .into_iter()
            .find(|&part| pieces.names_of(part) == names)
    {
        let pieces = pieces.clone();
        let span = grid.span.clone();
        return part_of(grid, &pieces, part, &span);
    }
    grid
}

/// Fails if the turn would take a cell of the board onto a hole.
pub fn check_turn(grid: &Expr, transform: Transform) -> Result<()> {
    match &grid.ty {
        Type::Grid(size, _, holes) if !holes.are_none() && !transform.keeps(*size, holes) => {
            let message = text!(
                "this turn doesn't keep the shape of `{name}`",
                name = grid.span.quote()
            );
            Err(Error::at(&grid.span, message))
        }
        _ => Ok(()),
    }
}

impl Scope<'_> {
    pub(super) fn grid_kind(&mut self, item: &ast::Type) -> Result<Kind> {
        let kind = match self.resolve_type(item)? {
            Type::Symbol(kind, _) => Some(kind),
            Type::Int(Some(bounds)) if ANY_NUMBER.contains(bounds.low) => {
                Some(Kind::Number(bounds))
            }
            _ => None,
        };
        kind.filter(|kind| kind.len() <= MOST_VALUES).ok_or_else(|| {
            let message = text!(
                "a grid holds players, an enum, pieces or a range of numbers, with up to {most} values",
                most = MOST_VALUES
            );
            let hint = text!(
                "for more numbers, use `array[cols, rows] of int`; for empty and filled cells, leave out `of`"
            );
            Diagnostic::at(&item.span, message).hint(hint).into()
        })
    }

    /// The cells that `within` leaves out.
    pub(super) fn holes(&mut self, size: Size, within: Option<&ast::Expr>) -> Result<Holes> {
        let Some(within) = within else {
            return Ok(Holes::default());
        };
        // A board that is too large is refused as that.
        if size.area() > LIST_LIMIT {
            return Ok(Holes::default());
        }
        let (cells, _) = self.constant(within, |scope, cells| {
            let cells = scope.domain(cells, None)?;
            scope.convert(cells, &Type::list_of(Type::Cell(Some(size))))
        })?;
        let mut flags = vec![true; size.area()];
        for index in cells
            .items()
            .iter()
            .filter_map(|cell| size.index(cell.cell()))
        {
            flags[index] = false;
        }
        Ok(Holes::new(flags))
    }

    /// `(a, b)`: a piece if it starts with a player, and otherwise a cell.
    pub(super) fn pair(
        &mut self,
        first: &ast::Expr,
        second: &ast::Expr,
        span: &Span,
    ) -> Result<Expr> {
        let first = self.expr(first)?;
        if !matches!(&first.ty, Type::Symbol(Kind::Named(names), _) if names.is_player) {
            let hint = match &first.ty {
                Type::Symbol(Kind::Named(_), _) => Some(text!(
                    "a piece has an owner and a kind: `(mover, {kind})`",
                    kind = first.span.quote()
                )),
                Type::Cell(_) => Some(write_instead(format!(
                    "[{}, {}]",
                    first.span.quote(),
                    second.span.quote()
                ))),
                _ => None,
            };
            let col = self
                .convert(first, &Type::INT)
                .map_err(|error| match hint {
                    Some(hint) => error.hint(hint),
                    None => error,
                })?;
            let col = Box::new(col);
            return Ok(node(
                ExprKind::Pair(col, self.int(second)?),
                Type::CELL,
                span,
            ));
        }
        let owner = self.convert(first, &self.player_type())?;
        let kind = self.expr(second)?;
        let kinds = match &kind.ty {
            Type::Symbol(Kind::Named(kinds), _) if !kinds.is_player => kinds.clone(),
            _ => {
                return Err(mismatch(
                    &kind,
                    text!("the kind of a piece, which is a value of an enum"),
                )
                .into());
            }
        };
        let kind = self.convert(kind, &kinds.ty())?;
        let int = |n| node(ExprKind::Const(Value::Int(n)), Type::INT, span);
        let code = vec![
            (Arithmetic::Subtract, int(1)),
            (Arithmetic::Multiply, int(2)),
            (Arithmetic::Add, owner),
        ];
        let players = self.checker.book.players.clone();
        let ty = Type::Symbol(Kind::Piece(Pieces { players, kinds }), Blank::Never);
        Ok(node(ExprKind::Arithmetic(Box::new(kind), code), ty, span))
    }

    /// What to look for in a grid of this kind. A number that no cell can hold is found nowhere.
    pub(super) fn content(&mut self, sought: Expr, kind: &Kind) -> Result<Expr> {
        let ty = Type::Symbol(kind.clone(), Blank::EmptyOrOutside);
        let (Kind::Number(bounds), Type::Int(_)) = (kind, &sought.ty) else {
            return self.convert(sought, &ty);
        };
        let span = sought.span.clone();
        let constant = |n, ty| node(ExprKind::Const(Value::Int(n)), ty, &span);
        let links = vec![
            (Comparison::LessOrEqual, sought.clone()),
            (Comparison::LessOrEqual, constant(bounds.high, Type::INT)),
        ];
        let fits = ExprKind::Compare(Box::new(constant(bounds.low, Type::INT)), links);
        let arm = (node(fits, Type::Bool, &span), self.convert(sought, &ty)?);
        let nowhere = Box::new(constant(OUTSIDE, ty.clone()));
        Ok(node(ExprKind::If(vec![arm], nowhere), ty, &span))
    }
}
